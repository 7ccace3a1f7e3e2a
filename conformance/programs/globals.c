/* Symbols of every linkage and visibility. In the shared build, the peer is another module. */
// build: peer
// build pie: peer pie
// build shared: peer shared
#include "digest.h"

#define WEAK __attribute__((weak))

extern u64 theirs[4], ours[4];
extern const u16 their_constants[3];
u64 their_function(u64), our_function(u64), replaced_function(u64);
void *address_they_see(int function);

#ifdef PEER
u64 theirs[4] = {10, 20, 30, 40};
const u16 their_constants[3] = {0xffff, 2, 0x8000};
u32 replaced = 222;
u64 their_function(u64 x) { return x + ours[1]; }
u64 replaced_function(u64 x) { return x + 2000; }
void *address_they_see(int function) { return function ? (void *)our_function : ours; }
#else
u64 ours[4] = {1, 2, 3, 4};
static u32 private[3] = {7, 8, 9};
__attribute__((visibility("hidden"))) s16 hidden_half = -5;
__attribute__((visibility("protected"))) s8 protected_byte = -6;
#ifndef __wasm__
__attribute__((common))
#endif
u64 common;
__attribute__((section("own_section"))) u32 in_section = 11;
u8 huge[3 << 20];
struct __attribute__((packed)) { u8 first; u64 unaligned; u16 half; } packed = {1, 0x1122334455667788, 3};
extern u64 alias[4] __attribute__((alias("ours")));
u64 renamed __asm__("renamed.with$signs") = 12;

WEAK u32 replaced = 111, kept = 333;
WEAK u64 replaced_function(u64 x) { return x + 1000; }
WEAK u64 kept_function(u64 x) { return x + 3000; }
extern WEAK u32 absent[];
WEAK u64 absent_function(u64);

NOINLINE u64 our_function(u64 x) { return x * 5; }
u64 function_alias(u64) __attribute__((alias("our_function")));

u64 *pointers[] = {&ours[3], &theirs[2], &common};
u64 (*const functions[])(u64) = {our_function, their_function, replaced_function};

NOINLINE u64 defined_here(u64 a, u64 b) {
    ours[a % 4] += b, private[b % 3] ^= (u32)a, hidden_half += 3, protected_byte -= 7, common += a;
    return ours[1] + private[2] + (u64)hidden_half + (u64)protected_byte + common + in_section++ + renamed++;
}

NOINLINE u64 defined_there(u64 a, u64 b) {
    theirs[a % 4] ^= b;
    return theirs[3] + their_constants[2] + their_constants[b % 3] + their_function(a);
}

NOINLINE u64 offsets(u64 a, u64 b) {
    huge[sizeof huge - 1] += (u8)a, huge[1 << 20] ^= (u8)b, packed.unaligned += a, packed.half ^= (u16)b;
    const u8 *end = OPAQUE(huge + sizeof huge);
    return end[-1] + OPAQUE(&huge[0])[1 << 20] + packed.unaligned + packed.half + packed.first;
}

NOINLINE u64 aliases(u64 a, u64 b) {
    *OPAQUE(&alias[2]) = a;
    return *OPAQUE(&ours[2]) + function_alias(b);
}

NOINLINE u64 weak_definitions(u64 a, u64 b) { return replaced + kept + replaced_function(a) * kept_function(b); }

NOINLINE u64 weak_references(u64 a, u64 b) {
    note(OPAQUE((uintptr_t)absent)), note(OPAQUE((uintptr_t)absent_function));
    if (absent) return absent[1];
    return absent_function ? absent_function(a) : b;
}

NOINLINE u64 addresses(u64 a, u64 b) {
    note(address_they_see(0) == ours), note(address_they_see(1) == (void *)our_function);
    note(OPAQUE(a < b ? their_function : our_function)(a));
    return *pointers[a % 3] + functions[b % 3](a) + *(a & 1 ? &theirs[1] : &ours[1]);
}

int main(void) {
    TRY(defined_here);
    TRY(defined_there);
    TRY(offsets);
    TRY(aliases);
    TRY(weak_definitions);
    TRY(weak_references);
    TRY(addresses);
    return 0;
}
#endif
