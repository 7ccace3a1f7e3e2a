/* Vectors that fill no register. clang's own caller does not put them where its `va_arg` looks. */
typedef char Two __attribute__((ext_vector_type(2)));
typedef float Three __attribute__((ext_vector_type(3)));
typedef short Five __attribute__((ext_vector_type(5)));
typedef long long Six __attribute__((ext_vector_type(6)));

int sum(int first, ...);
