/* The programs about floats, with `long double`, `_Float16` and `__float128` in their place. */
// build extended: hosted -DOTHER_FLOAT=extended
// build extended-intrinsics: hosted -DOTHER_FLOAT=extended -DINTRINSICS -DWITHOUT_IEEE_EXTREMES
// build half: hosted -DOTHER_FLOAT=_Float16 -fexcess-precision=16
// build half-intrinsics: hosted -DOTHER_FLOAT=_Float16 -fexcess-precision=16 -DINTRINSICS
// build half-f16c: hosted -DOTHER_FLOAT=_Float16 -fexcess-precision=16 -mf16c
// build quad: hosted -DOTHER_FLOAT=__float128
// build quad-intrinsics: hosted -DOTHER_FLOAT=__float128 -DINTRINSICS -DWITHOUT_IEEE_EXTREMES
// selects: CALL64pcrel32

typedef long double extended;

#ifdef INTRINSICS
#include "../../programs/float_intrinsics.c"
#else
#include "../../programs/floats.c"
#endif
