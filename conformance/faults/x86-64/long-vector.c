typedef int Long __attribute__((vector_size(BYTES)));
Long twice(Long x) { return x + x; }
