// The vectorizer makes two constants of equal bits and different types.
void init(long *a, int *b) { a[0] = 1; a[1] = 2; b[0] = 1; b[1] = 0; b[2] = 2; b[3] = 0; }
