/* Only a body takes this function's address, and llc must still give it a landing pad. */
static int triple(int x) { return x * 3; }

void *get(void) { return triple; }
