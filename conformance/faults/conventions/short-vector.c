/* An unnamed vector of 4 bytes takes one slot, so the 9 lies in the next. */
typedef short Pair __attribute__((vector_size(4)));

int callee(int, ...);
int caller(void) { return callee(0, (Pair){1, 2}, 5, 6, 7, 8, 9) + 1; }
