// The two functions have the same code. A linker may merge them unless their addresses are marked as significant.
int first(int x) { return x * 7 + 1; }
int second(int x) { return x * 7 + 1; }

int main(void) {
    int (*volatile a)(int) = first, (*volatile b)(int) = second;
    return a == b;
}
