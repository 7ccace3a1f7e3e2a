// Has a little of all that clang's flags for code generation act on. Macros add what some targets refuse.
struct __attribute__((packed)) Packed { char tag; int value; };
extern int outside;
int tentative, zero = 0;
const char *text = "text";
void use(void *);
int callee(int);
__attribute__((weak)) int weak(void) { return 1; }

int leaf(int a, int b) { return a + b; }
int divide(int a, int b) { return a / b; }
int packed(struct Packed *p) { return p->value; }
int global(void) { return outside + tentative; }
int direct(int x) { return callee(x); }
int nested(int x) { return callee(x) + leaf(x, 1); }
int indirect(int (*f)(int), int x) { return f(x) + 1; }
int jump(int (*f)(int), int x) { return f(x); }
void buffer(void) { char bytes[64]; use(bytes); }
void small(void) { int word; use(&word); }
void huge(void) { char bytes[1 << 18]; use(bytes); }
void copy(void *to, void *from) { __builtin_memcpy(to, from, 32); }
void stop(void) { __builtin_trap(); }
double product(double a, double b, double c) { return a * b + c; }
int choose(int x) {
  switch (x) {
  case 0: return callee(11) + 1;
  case 1: return leaf(x, outside);
  case 2: return callee(5) * 3;
  case 3: return zero;
  case 4: return weak() - 2;
  case 5: return callee(x) ^ 7;
  case 6: return tentative | 8;
  case 7: return outside << 2;
  case 8: return callee(outside) & 9;
  case 9: return callee(zero) - 9;
  case 10: return callee(tentative) * 5;
  case 11: return weak() | 3;
  case 12: return outside - tentative;
  case 13: return callee(2) ^ zero;
  case 14: return callee(14) >> 1;
  }
  return 0;
}
#ifdef THREADS
_Thread_local int own;
int local(void) { return own++; }
#endif
#ifdef ATOMICS
int bump(int *p) { return __atomic_fetch_add(p, 1, __ATOMIC_ACQUIRE); }
#endif
#ifdef DYNAMIC
void dynamic(int n) { char bytes[n]; use(bytes); }
#endif
