/* An interpreter's handlers jump to each other, and clang's code calls the first. */
#define HANDLER __attribute__((preserve_none, noinline))
typedef __attribute__((preserve_none)) long Handler(const char *code, long sum, __int128 wide, double scale);

extern Handler *handlers[];
#define NEXT(sum) __attribute__((musttail)) return handlers[*code](code + 1, sum, wide, scale)

HANDLER long stop(const char *code, long sum, __int128 wide, double scale) { return sum * scale + (wide >> 64); }
HANDLER long add(const char *code, long sum, __int128 wide, double scale) { NEXT(sum + 3); }
HANDLER long twice(const char *code, long sum, __int128 wide, double scale) { NEXT(2 * sum); }

Handler *handlers[] = {stop, add, twice};
