/* What freestanding programs use of the C library's header. */
#pragma once

#include <stdint.h>

#define PRIx64 __UINT64_FMTx__
