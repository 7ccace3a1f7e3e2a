// flags: -O2 -fstack-clash-protection. Right: compiles, with a probing loop.
void fill(char *);
void scratch(int n) { char buf[n]; fill(buf); }
