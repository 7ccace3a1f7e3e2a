/* Runs the cases in the file that is named first, and writes what each leaves in its area. */
#include <stdint.h>
#include <stdio.h>
#include <string.h>

extern void (*const functions[])(void *);

static _Alignas(16) unsigned char area[256];

int main(int argc, char **argv) {
    FILE *cases = argc > 1 ? fopen(argv[1], "rb") : NULL;
    if (!cases) return 1;
    /* The function, and the offset of the operand that is relative to the area, or -1. */
    int32_t head[2];
    while (fread(head, sizeof head, 1, cases) == 1 && fread(area, sizeof area, 1, cases) == 1) {
        if (head[1] >= 0) {
            uintptr_t address;
            memcpy(&address, area + head[1], sizeof address);
            address += (uintptr_t)area;
            memcpy(area + head[1], &address, sizeof address);
        }
        functions[head[0]](area);
        fwrite(area, sizeof area, 1, stdout);
    }
    return 0;
}
