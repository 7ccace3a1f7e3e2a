/* The carry, inserts of bits, and accesses by way of the table of contents. */
// selects: ADDC8 ADDE8 SUBFE8 ADDZE ADDZE8 RLDIMI RLWIMI STDBRX STHBRX toc

#include "../carries_and_fields.h"
