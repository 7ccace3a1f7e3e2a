// Where the secret lies depends on the system.
void g(char *); void f(void) { char b[32]; g(b); }
