//! The operations whose instructions heed the rounding mode, and raise the right exceptions and no others.

isel_macros::patterns! { strict:
    for T in [f32, f64, f128, v2f64] {
        for STEM in [floor, ceil, trunc, round, roundeven, rint, nearbyint] {
            #[intrinsic("strict", STEM, T)]
            op [<strict_ STEM T>](x: T) -> T = [<f STEM>](x);
        }
    }
    for (T, INT) in [(f32, i32), (f32, i64), (f64, i32), (f64, i64), (f128, i32), (f128, i64), (v2f64, v2i64)] {
        for (TO_FLOAT, TO_INT) in [(sitofp, fptosi), (uitofp, fptoui)] {
            #[intrinsic("strict", TO_FLOAT, T, INT)]
            op [<strict_ TO_FLOAT T INT>](x: INT) -> T = TO_FLOAT(x);
            #[intrinsic("strict", TO_INT, INT, T)]
            op [<strict_ TO_INT INT T>](x: T) -> INT = TO_INT(x);
        }
    }
    for OP in [fadd, fsub, fmul, fdiv] {
        #[intrinsic("strict", OP, v2f64)]
        op [<strict_ OP>](a: v2f64, b: v2f64) -> v2f64 = OP(a, b);
    }
    for STEM in [fma, fmuladd] {
        #[intrinsic("strict", STEM, v2f64)]
        op [<strict_ STEM>](a: v2f64, b: v2f64, c: v2f64) -> v2f64 = fma(a, b, c);
    }
    #[intrinsic("strict.sqrt.v2f64")]
    op strict_sqrt(x: v2f64) -> v2f64 = fsqrt(x);

    for (T, COMPARE) in [(f32, KEBR), (f64, KDBR), (f128, KXBR)] {
        #[intrinsic("strict.fcmps", T)]
        op [<signalling_compare T>](a: T, b: T, orders: const i32) -> i32 means order_is_in(orders, float_order(a, b));
        rule signalling_compare: [<signalling_compare T>](a, b, orders) => LOCHI(LHI(0), 1, 15, orders, COMPARE(a, b));
    }
}
