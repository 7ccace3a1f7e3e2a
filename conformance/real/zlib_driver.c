/* Compresses and restores text, records and noise, at several levels and with each strategy. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "zlib.h"

enum { SIZE = 192 << 10, GZIP = 16, RAW = -1 };
static unsigned char plain[SIZE], packed[2 * SIZE], restored[SIZE];

#define REQUIRE(condition) ((condition) ? (void)0 : (printf("failed: %s\n", #condition), exit(1)))

static uint32_t random_below(uint32_t limit) {
    static uint32_t state = 1;
    state = state * 1664525 + 1013904223;
    return (state >> 8) % limit;
}

static void make_input(void) {
    static const char *const words[] = {"the ",   "selector ", "matches ", "a ",       "pattern ", "and ",
                                        "emits ", "one ",      "load ",    "branch, ", "done.\n",  "register "};
    size_t n = 0;
    while (n < SIZE / 2)
        for (const char *word = words[random_below(1 + random_below(12))]; *word; word++) plain[n++] = *word;
    for (; n < SIZE * 3 / 4; n++) plain[n] = n % 16 < 4 ? n >> n % 4 * 8 : random_below(40) == 0;
    for (; n < SIZE * 7 / 8; n++) plain[n] = random_below(256);
    for (; n < SIZE; n++) plain[n] = n / 700;
}

static void report(const char *way, int setting, uLong size) {
    REQUIRE(memcmp(plain, restored, SIZE) == 0);
    printf("%s %d: %lu bytes, crc %08lx, adler %08lx\n", way, setting, size, crc32(0, packed, size),
           adler32(1, packed, size));
    memset(restored, 0, SIZE);
}

static void at_once(int level) {
    uLong packed_size = sizeof packed, restored_size = SIZE;
    REQUIRE(compress2(packed, &packed_size, plain, SIZE, level) == Z_OK);
    REQUIRE(uncompress(restored, &restored_size, packed, packed_size) == Z_OK);
    report("level", level, packed_size);

    packed[packed_size / 2] ^= 0x10;
    printf("damaged: %d\n", uncompress(restored, &restored_size, packed, packed_size));
}

/* Small output buffers make both directions stop and resume in every state. */
static void in_pieces(int strategy, int window_bits) {
    z_stream out = {.next_in = plain, .avail_in = SIZE, .next_out = packed};
    REQUIRE(deflateInit2(&out, 5, Z_DEFLATED, window_bits, 7, strategy) == Z_OK);
    int status;
    do out.avail_out = 1 + random_below(900);
    while ((status = deflate(&out, Z_FINISH)) == Z_OK);
    REQUIRE(status == Z_STREAM_END && deflateEnd(&out) == Z_OK);

    z_stream in = {.next_in = packed, .avail_in = out.total_out, .next_out = restored};
    REQUIRE(inflateInit2(&in, window_bits) == Z_OK);
    do {
        uInt piece = 1 + random_below(600), room = SIZE - in.total_out;
        in.avail_out = piece < room ? piece : room;
    } while ((status = inflate(&in, Z_NO_FLUSH)) == Z_OK);
    REQUIRE(status == Z_STREAM_END && inflateEnd(&in) == Z_OK);
    report("strategy", strategy, out.total_out);
}

int main(void) {
    make_input();
    static const int levels[] = {0, 1, 3, 4, 6, 9};
    for (size_t i = 0; i < sizeof levels / sizeof *levels; i++) at_once(levels[i]);
    in_pieces(Z_DEFAULT_STRATEGY, 15 + GZIP);
    in_pieces(Z_FILTERED, 12);
    in_pieces(Z_HUFFMAN_ONLY, 15 * RAW);
    in_pieces(Z_RLE, 9);
    in_pieces(Z_FIXED, 10 * RAW);

    uLong front = 1000, back = SIZE - front;
    printf("combined: crc %08lx, adler %08lx\n",
           crc32_combine(crc32(0, plain, front), crc32(0, plain + front, back), back),
           adler32_combine(adler32(1, plain, front), adler32(1, plain + front, back), back));
    return 0;
}
