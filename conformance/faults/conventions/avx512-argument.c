typedef int wide __attribute__((vector_size(64)));

__attribute__((target("avx512f"))) wide twice(wide all) { return all + all; }
