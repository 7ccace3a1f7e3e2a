extern "C" int puts(const char *), printf(const char *, ...);

inline int next() {
    static int count;
    switch (count) {
    case 1: puts("one"); break;
    case 2: printf("%d\n", 2); break;
    case 3: return 30;
    case 4: puts("four");
    case 5: count += 2; break;
    case 6: count *= 3; break;
    case 7: puts("seven"); count--;
    }
    return ++count;
}

struct Announced {
    int length;
    Announced(const char *name) : length(puts(name) > 0) {}
};

template <class T> struct Once {
    static inline Announced value{"once"};
};

struct Shape {
    virtual int sides() { return 0; }
};

struct Square : Shape {
    int sides() override { return 4; }
};

int next_there(), count_there(), run();
Shape *make_shape();
