/* What freestanding programs use of the C library's header. */
#pragma once

#define static_assert _Static_assert
#define assert(condition) ((void)0)
