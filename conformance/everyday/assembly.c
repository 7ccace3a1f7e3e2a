// Each kind of operand. ADD and its kin are the machine's words for the same work.
int printf(const char *, ...);

#if defined __x86_64__
#define ADD(to, a, b) "leal (%q" #a ",%q" #b "), %" #to "\n"
#define ADD_NUMBER(to, n) "addl %" #n ", %" #to "\n"
#define LOAD(to, from) "movl %" #from ", %" #to "\n"
#define STORE(from, to) "movl %" #from ", %" #to "\n"
#define JUMP_IF_ZERO(a, label) "testl %" #a ", %" #a "\njz %l[" #label "]\n"
#define NAMED "r10"
#define DOUBLE_NAMED "addl %%r10d, %%r10d"
#define SPOIL "xorl %%ebx, %%ebx\nxorl %%r12d, %%r12d"
#define SPOILT "rbx", "r12"
#define FLOAT "x"
#define DOUBLE_FLOAT "addsd %0, %0"
#define COMPARE "cmpl %3, %2"
#define LESS "=@ccl"
#define EQUAL "=@cce"
#elif defined __aarch64__
#define ADD(to, a, b) "add %w" #to ", %w" #a ", %w" #b "\n"
#define ADD_NUMBER(to, n) "add %w" #to ", %w" #to ", %" #n "\n"
#define LOAD(to, from) "ldr %w" #to ", %" #from "\n"
#define STORE(from, to) "str %w" #from ", %" #to "\n"
#define JUMP_IF_ZERO(a, label) "cbz %w" #a ", %l[" #label "]\n"
#define NAMED "x10"
#define DOUBLE_NAMED "add w10, w10, w10"
#define SPOIL "mov x19, #0\nmov x20, #0\nmovi v8.2d, #0"
#define SPOILT "x19", "x20", "v8"
#define FLOAT "w"
#define DOUBLE_FLOAT "fadd %d0, %d0, %d0"
#define COMPARE "cmp %w2, %w3"
#define LESS "=@cclt"
#define EQUAL "=@cceq"
#elif defined __arm__
#define ADD(to, a, b) "add %" #to ", %" #a ", %" #b "\n"
#define ADD_NUMBER(to, n) ADD(to, to, n)
#define LOAD(to, from) "ldr %" #to ", %" #from "\n"
#define STORE(from, to) "str %" #from ", %" #to "\n"
#define JUMP_IF_ZERO(a, label) "cmp %" #a ", #0\nbeq %l[" #label "]\n"
#define NAMED "r6"
#define DOUBLE_NAMED "add r6, r6, r6"
#define SPOIL "mov r4, #0\nmov r5, #0"
#define SPOILT "r4", "r5"
#define FLOAT "w"
#define DOUBLE_FLOAT "vadd.f64 %P0, %P0, %P0"
#define WIDE unsigned long long
#define SWAP_HALVES "mov %Q0, %R1\nmov %H0, %Q1\n"
#define ADD_HALVES "add %Q1, %Q1, %R1"
#elif defined __powerpc__
#define ADD(to, a, b) "add %" #to ", %" #a ", %" #b "\n"
#define ADD_NUMBER(to, n) "addic %" #to ", %" #to ", %" #n "\n"
#define LOAD(to, from) "lwz%U" #from "%X" #from " %" #to ", %" #from "\n"
#define STORE(from, to) "stw %" #from ", %" #to "\n"
#define JUMP_IF_ZERO(a, label) "cmpwi %" #a ", 0\nbeq %l[" #label "]\n"
#define NAMED "r9"
#define DOUBLE_NAMED "add 9, 9, 9"
#define SPOIL "li 29, 0\nli 28, 0"
#define SPOILT "r29", "r28", "xer", "ctr"
#define FLOAT "d"
#define DOUBLE_FLOAT "fadd %0, %0, %0"
#elif defined __s390x__
#define ADD(to, a, b) "ark %" #to ", %" #a ", %" #b "\n"
#define ADD_NUMBER(to, n) "ahi %" #to ", %" #n "\n"
#define LOAD(to, from) "ly %" #to ", %" #from "\n"
#define STORE(from, to) "sty %" #from ", %" #to "\n"
#define JUMP_IF_ZERO(a, label) "cije %" #a ", 0, %l[" #label "]\n"
#define NAMED "r4"
#define DOUBLE_NAMED "ar %%r4, %%r4"
#define SPOIL "lghi %%r12, 0\nlghi %%r13, 0"
#define SPOILT "r12", "r13"
#define FLOAT "f"
#define DOUBLE_FLOAT "adbr %0, %0"
#define WIDE unsigned __int128
#define SWAP_HALVES "lgr %0, %N1\nlgr %N0, %1\n"
#define ADD_HALVES "agr %N1, %1"
#elif defined __sparc__
#define ADD(to, a, b) "add %" #a ", %" #b ", %" #to "\n"
#define ADD_NUMBER(to, n) ADD(to, to, n)
#define LOAD(to, from) "ld %" #from ", %" #to "\n"
#define STORE(from, to) "st %" #from ", %" #to "\n"
#define JUMP_IF_ZERO(a, label) "cmp %" #a ", 0\nbe %l[" #label "]\nnop\n"
#define NAMED "g2"
#define DOUBLE_NAMED "add %%g2, %%g2, %%g2"
#define SPOIL "mov 0, %%l0\nmov 0, %%i0"
#define SPOILT "l0", "i0"
#define FLOAT "e"
#define DOUBLE_FLOAT "faddd %0, %0, %0"
#define WIDE unsigned long long
#define SWAP_HALVES "mov %H1, %L0\nmov %L1, %H0\n"
#define ADD_HALVES "add %H1, %L1, %L1"
#elif defined __hexagon__
#define ADD(to, a, b) "%" #to " = add(%" #a ", %" #b ")\n"
#define ADD_NUMBER(to, n) "%" #to " = add(%" #to ", #%" #n ")\n"
#define LOAD(to, from) "%" #to " = memw(%" #from ")\n"
#define STORE(from, to) "memw(%" #to ") = %" #from "\n"
#define JUMP_IF_ZERO(a, label) "p0 = cmp.eq(%" #a ", #0)\nif (p0) jump %l[" #label "]\n"
#define FLAGS "p0"
#define NAMED "r6"
#define DOUBLE_NAMED "r6 = add(r6, r6)"
#define SPOIL "r16 = #0\nr17 = #0"
#define SPOILT "r16", "r17"
#elif defined __wasm__
#define ADD(to, a, b) "local.get %" #a "\nlocal.get %" #b "\ni32.add\nlocal.set %" #to "\n"
#define ADD_NUMBER(to, n) "local.get %" #to "\ni32.const %" #n "\ni32.add\nlocal.set %" #to "\n"
#endif

#ifndef FLAGS
#define FLAGS "cc"
#endif

#define TEST static __attribute__((noinline)) int

static int cells[4] = {1, 2, 3, 4};

TEST registers(int a, int b) {
    int sum, again;
    __asm__(ADD(0, 1, 2) : "=r"(sum) : "r"(a), "r"(b) : FLAGS);
    __asm__(ADD(0, 1, 2) : "=r"(again) : "r"(sum), "r"(1000) : FLAGS);
    return sum * again;
}

TEST tied(int a, int b) {
    int before = a, other;
    __asm__(ADD_NUMBER(0, 1) : "+r"(a) : "i"(100) : FLAGS);
    __asm__(ADD_NUMBER(0, 2) : "=r"(other) : "0"(b), "n"(7) : FLAGS);
    return a * before + other * b;
}

TEST early(int a, int b) {
    int first, second;
    __asm__(ADD(0, 2, 2) ADD(1, 0, 3) ADD(1, 1, 2) : "=&r"(first), "=&r"(second) : "r"(a), "r"(b) : FLAGS);
    return first * 100 + second;
}

#ifndef __wasm__
TEST memory(int a, int b) {
    int local = b, loaded, from_local;
    cells[a & 3] += 10;
    __asm__(LOAD(0, 1) : "=r"(loaded) : "m"(cells[a & 3]));
    __asm__(LOAD(0, 1) : "=r"(from_local) : "m"(local));
    __asm__(STORE(1, 0) : "=m"(cells[1]) : "r"(b));
    __asm__(LOAD(1, 0) ADD_NUMBER(1, 2) STORE(1, 0) : "+m"(local), "=&r"(b) : "i"(5) : FLAGS);
    return loaded * 1000 + from_local * 100 + cells[1] * 10 + local;
}

TEST named(int a, int b) {
    register int own __asm__(NAMED) = a;
    __asm__(DOUBLE_NAMED : "+r"(own) : : FLAGS);
    __asm__(DOUBLE_NAMED : "=&r"(own) : "r"(own) : FLAGS);
    return own + b;
}

TEST clobbers(int a, int b) {
    int first = registers(a, b), second = tied(a, b);
    __asm__ volatile(SPOIL : : : SPOILT, FLAGS, "memory");
    return early(a, b) + first + second;
}

TEST jumps(int a, int b) {
    int sum = -1;
    __asm__ goto(ADD(0, 1, 2) JUMP_IF_ZERO(1, first) JUMP_IF_ZERO(2, second) : "=&r"(sum) : "r"(a), "r"(b) : FLAGS : first, second);
    return sum;
first:
    return sum + 100;
second:
    for (;; a--) {
        __asm__ goto(JUMP_IF_ZERO(0, done) : : "r"(a) : FLAGS : done);
        sum *= 2;
    }
done:
    return sum;
}
#endif

#ifdef FLOAT
TEST floats(int a, int b) {
    double value = a + 0.25;
    __asm__(DOUBLE_FLOAT : "+" FLOAT(value) : : FLAGS);
    return value * 10 + b;
}
#endif

#ifdef COMPARE
TEST conditions(int a, int b) {
    int is_less;
    _Bool is_equal;
    __asm__(COMPARE : LESS(is_less), EQUAL(is_equal) : "r"(a), "r"(b));
    return is_equal ? 7 : is_less;
}
#elif defined __s390x__
TEST conditions(int a, int b) {
    int code;
    __asm__("cr %1, %2" : "=@cc"(code) : "r"(a), "r"(b));
    return code;
}
#endif

#ifdef WIDE
TEST pairs(int a, int b) {
    WIDE value = (WIDE)(a + 1) << 4 * sizeof value | (b + 7), swapped;
    __asm__(SWAP_HALVES : "=&r"(swapped) : "r"(value));
    __asm__(SWAP_HALVES ADD_HALVES : "=&r"(value), "+r"(swapped) : : FLAGS);
    return (int)(value >> 4 * sizeof value) * 10000 + (int)value * 100 + (int)swapped;
}
#endif

#ifdef __x86_64__
TEST fixed(int a, int b) {
    unsigned long low, high;
    unsigned leaf = 0, vendor, c, d;
    char copy[8], *to = copy, byte = a;
    const char *from = "letters";
    long count = 8;
    long double root = a * a;
    __asm__("mulq %3" : "=a"(low), "=d"(high) : "0"(-1UL - a), "rm"(b + 2UL) : "cc");
    __asm__("cpuid" : "+a"(leaf), "=b"(vendor), "=c"(c), "=d"(d));
    __asm__ volatile("rep movsb" : "+D"(to), "+S"(from), "+c"(count) : : "memory");
    __asm__("rolb %%cl, %0" : "+q"(byte) : "c"(b) : "cc");
    __asm__("xchgb %h0, %b0" : "+Q"(a));
    __asm__("fsqrt" : "+t"(root));
    __asm__("fmulp" : "=t"(root) : "0"(root), "u"(b + 3.0L) : "st(1)");
    return low + high + (vendor != 0) + copy[b] + byte + a + root;
}
#endif

int main(void) {
    int (*tests[])(int, int) = {
        registers, tied, early,
#ifndef __wasm__
        memory, named, clobbers, jumps,
#endif
#ifdef FLOAT
        floats,
#endif
#if defined COMPARE || defined __s390x__
        conditions,
#endif
#ifdef WIDE
        pairs,
#endif
#ifdef __x86_64__
        fixed,
#endif
    };
    for (unsigned test = 0; test < sizeof tests / sizeof *tests; test++) {
        for (int pair = 0; pair < 9; pair++) {
            printf("%d ", tests[test](pair / 3 * 2, pair % 3 * 2));
        }
        printf("\n");
    }
    return 0;
}
