// A jump table must not depend on llc's optional passes, its CPU or its relocation model.
int a[10]; extern int e; static int s; double d(double x) { return x * 1.2345678; }
__attribute__((noinline)) int g(int x) { return x + s++; }
int f(int x) { switch (x) { case 0: return g(1); case 1: return g(5)+1; case 2: return a[3]; case 3: return e; case 4: return g(7)*3; case 5: return 9; case 6: return g(2)-2; case 7: return g(3)^5; case 8: return g(9)|1; } return 0; }
int e = 4; int main(void) { volatile int i = 3, j = 1; return f(i) + f(j) + (int)d(i); }
