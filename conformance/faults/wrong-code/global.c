// With `-relocation-model=pic`, llc reads `%hi` and `%lo` as offsets in the global offset table.
volatile int e = 9;
int main(void) { return e; }
