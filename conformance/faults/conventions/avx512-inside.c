typedef int wide __attribute__((vector_size(64)));
typedef int half __attribute__((vector_size(32)));

__attribute__((target("avx512f"))) half sum(wide *all, half more) {
    all[0] += all[1];
    return more + 1;
}
