// Values live across calls in the registers that only these conventions preserve.
__attribute__((preserve_most)) void most(long);
__attribute__((preserve_all)) void all(long);
extern long total;
volatile long source = 3;
int main(void) {
    long a = source, b = source, c = source, d = source, e = source, f = source, g = source, h = source;
    double x = source;
    most(a), all(b);
    return total + a + b + c + d + e + f + g + h + x;
}
