// clang's callees count on small arguments being extended, and its variadic ones on AL.
int widen(signed char, unsigned short, _Bool), sum(int, ...);
volatile int source = 0x12ff80;
int main(void) { return widen(source, source, source) - 0xff80 + 128 + sum(2, 20.5, 20.5); }
