__attribute__((preserve_none)) long add(const char *code, long sum, __int128 wide, double scale);

int main(void) { return add("\2\1\2", 1, (__int128)7 << 64, 1.5); }
