/* What freestanding programs use of the C library's header. */
#pragma once

typedef long off_t;
