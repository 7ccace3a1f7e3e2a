// An atomic load of two words must not write.
static const _Atomic long long k[2] = {0, 1};
__attribute__((noinline)) long long get(const _Atomic long long *p) { return *p; }
int main(void) { const _Atomic long long *volatile p = k; return get(p); }
