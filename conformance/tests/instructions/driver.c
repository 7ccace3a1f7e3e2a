/* Runs the cases that it reads, and writes what each leaves in its area. */
#include <stdint.h>
#include <stdio.h>
#include <string.h>

extern void (*const functions[])(void *);

static _Alignas(16) unsigned char area[256];

int main(void) {
    /* The offset of the operand that is relative to the area, or 255, and then the function. */
    for (int base; (base = getchar()) >= 0;) {
        int function = getchar() << 8;
        function |= getchar();
        for (size_t i = 0; i < sizeof area; i++) area[i] = getchar();
        if (base != 255) {
            uintptr_t address;
            memcpy(&address, area + base, sizeof address);
            address += (uintptr_t)area;
            memcpy(area + base, &address, sizeof address);
        }
        functions[function](area);
        for (size_t i = 0; i < sizeof area; i++) putchar(area[i]);
    }
    return 0;
}
