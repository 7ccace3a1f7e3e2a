//! The operations whose instructions heed the rounding mode, and raise the right exceptions and no others.

isel_macros::patterns! { strict:
    for T in [f32, f64, v4f32, v2f64] {
        for STEM in [floor, ceil, trunc, round, rint] {
            #[intrinsic("strict", STEM, T)]
            op [<strict_ STEM T>](x: T) -> T = [<f STEM>](x);
        }
    }
    for T in [f32, f64, v4f32, v2f64] {
        for STEM in [minnum, maxnum] {
            #[intrinsic("strict", STEM, T)]
            op [<strict_ STEM T>](a: T, b: T) -> T = [<f STEM>](a, b);
        }
    }
    for (T, INT) in [(f32, i64), (f64, i64), (v4f32, v4i32), (v2f64, v2i64)] {
        for (TO_FLOAT, TO_INT) in [(sitofp, fptosi), (uitofp, fptoui)] {
            #[intrinsic("strict", TO_FLOAT, T, INT)]
            op [<strict_ TO_FLOAT T INT>](x: INT) -> T = TO_FLOAT(x);
            #[intrinsic("strict", TO_INT, INT, T)]
            op [<strict_ TO_INT INT T>](x: T) -> INT = TO_INT(x);
        }
    }
    for V in [v4f32, v2f64] {
        for OP in [fadd, fsub, fmul, fdiv] {
            #[intrinsic("strict", OP, V)]
            op [<strict_ OP V>](a: V, b: V) -> V = OP(a, b);
        }
        for STEM in [fma, fmuladd] {
            #[intrinsic("strict", STEM, V)]
            op [<strict_ STEM V>](a: V, b: V, c: V) -> V = fma(a, b, c);
        }
        #[intrinsic("strict.sqrt", V)]
        op [<strict_sqrt V>](x: V) -> V = fsqrt(x);
    }
}
