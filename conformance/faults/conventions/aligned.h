/* `va_arg` finds each of these by aligning an address to 32 bytes. */
#ifdef __wasm__
typedef int Aligned __attribute__((vector_size(32)));
#define LAST(value) value[7]
#define EIGHT {1, 2, 3, 4, 5, 6, 7, 8}
#else
typedef struct __attribute__((aligned(32))) { int words[8]; } Aligned;
#define LAST(value) value.words[7]
#define EIGHT {{1, 2, 3, 4, 5, 6, 7, 8}}
#endif

int sum(int first, ...);
