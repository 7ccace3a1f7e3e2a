/* Arithmetic on halves goes through the run-time library, which has a convention of its own. */
__attribute__((noinline)) _Float16 scale(_Float16 x, int times, _Float16 y) { return x * times + y; }

int main(void) {
    volatile double wide = 1.5;
    return scale(wide, 6, 2);
}
