// flags: -O2 -fsanitize=address. Right: compiles.
void use(char *);
int f(int n) { char b[40], v[n]; use(b); use(v); return b[n]; }
