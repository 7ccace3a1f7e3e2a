// Without CMPXCHG16B, libatomic exchanges 16 bytes. This stands in for it.
typedef unsigned __int128 wide;
_Bool exchange(wide *place, wide *expected, wide new, int success, int failure) __asm__("__atomic_compare_exchange_16");
_Bool exchange(wide *place, wide *expected, wide new, int success, int failure) {
    if (*place == *expected && success == 5 && failure == 5) return *place = new, 1;
    return *expected = *place, 0;
}
