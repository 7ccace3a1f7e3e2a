/* Runs a freestanding program as a kernel of one thread, which prints into a buffer. */
static char *output;

int putchar(int c) { return *output++ = (char)c; }

int main(void);

__attribute__((nvptx_kernel)) void start(char *buffer) {
    output = buffer;
    main();
}
