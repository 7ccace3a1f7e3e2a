// Each kind of check has a code of its own, and each check a trap of its own.
int check(int a, int b, int c) { return (a + b) * c + 1; }
