/* Carries in the condition code, rotations, and operands in memory. */
// selects: ALCGR SLBGR ALGHSIK LOCGHI RISBGN IIHL64 POPCNT STRVG AGSI XIY STOC CLIY

#include "../carries_and_fields.h"

// only always_store: LY CLFI LOCR LOC STY Return
void always_store(s32 *word, s32 x, u32 limit) { s32 old = *word; *(volatile s32 *)word = limit < 42 ? old : x; }
