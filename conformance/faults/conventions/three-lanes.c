/* A variadic function returns three floats in core registers, and a struct of such vectors takes
   the vector registers that are left, member by member. Neither touches memory. */
typedef float Three __attribute__((ext_vector_type(3)));
typedef struct { Three a, b, c; } Triple;

Three constant(int count, ...) { return (Three){1, 2, 3}; }
float first(double a, double b, double c, Triple triple) { return triple.a.x; }
