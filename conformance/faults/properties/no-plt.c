// With `-fno-plt`, calls go through the global offset table.
int other(void);
int one_more(void) { return other() + 1; }
int last(void) { return other(); }
void copy(char *to, char *from, long n) { __builtin_memcpy(to, from, n); to[0] = 0; }
