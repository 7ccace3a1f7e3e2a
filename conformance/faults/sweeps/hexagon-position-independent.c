/* Each kind of address: of a local variable, of a preemptible one, in a table, and of a block. */
int shared = 3;
static int table[4] = {1, 2, 4, 8};
static volatile int which = 2;

__attribute__((noinline)) static int step(int n) {
    switch (n) {
    case 0: table[0] += shared; __attribute__((fallthrough));
    case 1: table[1] += which; __attribute__((fallthrough));
    case 2: shared += table[which]; __attribute__((fallthrough));
    case 3: which = 3; __attribute__((fallthrough));
    case 4: table[3] += shared; __attribute__((fallthrough));
    case 5: which = 3;
    }
    return table[which];
}

int main(void) {
    void *volatile next = which ? &&run : &&fail;
    goto *next;
run:
    return step(which);
fail:
    return 1;
}
