#include <stdio.h>

enum Colour { RED, GREEN = 5, BLUE = -1 };
typedef struct Point { int x, y; } Point;
struct Shape {
    const char *name;
    Point corners[2];
    enum Colour colour;
    unsigned is_filled : 1, depth : 5;
    union { float ratio; unsigned bits; };
    struct Shape *next;
    int (*measure)(struct Shape, long);
};

int counts[2][3] = {{1, 2, 3}, {4, 5, 6}};
static double scale = 1.5;
_Thread_local long per_thread = 77;

static inline __attribute__((always_inline)) int squared(int side) {
    int area = side * side;
    return area;
}

static int measure(struct Shape shape, long extra) {
    static int calls = 40;
    int width = shape.corners[1].x - shape.corners[0].x;
    calls++;
    for (int step = 0; step < 2; step++) {
        long double part = step + scale;
        width += part;
    }
    return squared(width) + extra; // stop
}

static long many(char a, short b, int c, long d, float e, double f, _Bool g, Point h, int i, int j, int length) {
    _Alignas(64) int aligned = a + b;
    int varying[length];
    for (int index = 0; index < length; index++) {
        varying[index] = index * c;
    }
    return aligned + varying[1] + d + e + f + g + h.y + i + j; // stop
}

int main(void) {
    struct Shape shape = {"box", {{1, 2}, {4, 8}}, BLUE, 1, 17, {0.5f}, 0, measure};
    int area = shape.measure(shape, per_thread);
    long sum = many('a', -2, 3, 4, 5.5f, 6.25, 1, shape.corners[1], 9, 10, 3);
    switch (area & 1) {
    case 0:
        sum++;
        break;
    default:
        sum--;
    }
    printf("%d %ld\n", area, sum + counts[1][1]);
    return 0;
}
