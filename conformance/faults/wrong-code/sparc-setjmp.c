// `kept` must not stay in the register window across `setjmp`.
int setjmp(long *) __attribute__((returns_twice)); void longjmp(long *, int) __attribute__((noreturn));
long buf[4]; volatile int in = 7, other = 90, sink;
__attribute__((noinline)) void step(void) { sink++; }
__attribute__((noinline)) void fail(int x) { sink = x; longjmp(buf, 1); }
int main(void) {
  int kept = in;
  if (setjmp(buf)) return kept;
  int x = other; step(); fail(x); return 0;
}
