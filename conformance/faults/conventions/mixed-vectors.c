/* Vectors of one size make a homogeneous aggregate, whatever their lanes. With one register left,
   all of it goes to the stack. */
typedef int Words __attribute__((vector_size(8)));
typedef float Floats __attribute__((vector_size(8)));
typedef struct { Words words; Floats floats; } Mixed;

Floats second(double a, double b, double c, double d, double e, double f, double g, Mixed mixed) {
    return mixed.floats;
}
