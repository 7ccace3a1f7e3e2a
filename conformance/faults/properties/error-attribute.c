// A call that is left after optimization is an error, or with `-DWARNING` deserves a warning.
#ifdef WARNING
#define error warning
#endif
void too_big(void) __attribute__((error("too big")));
static inline void check(int n) { if (n > 8) too_big(); }
void use(void) { check(9); }
