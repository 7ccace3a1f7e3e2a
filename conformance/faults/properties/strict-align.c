// With strict alignment, these need accesses of single bytes.
struct __attribute__((packed)) P { char c; long long x; };
long long get(struct P *p) { return p->x; }
void cp(char *a, char *b) { __builtin_memcpy(a, b, 7); }
