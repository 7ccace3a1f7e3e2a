// flags: -O2 (exceptions on, the default). Right: prints "ab".
#include <cstdio>
#include <string>
int main(int n, char **) { std::string s(n, 'a'); s += "b"; std::puts(s.c_str()); }
