//! Floating point. A single float lies in the upper half of its register.

isel_macros::patterns! { floats:
    inst LDGR(x: gr64bit) -> fp64bit = bitcast(x);
    inst LGDR(x: fp64bit) -> gr64bit = bitcast(x);
    rule as_single: bitcast(x: i32): f32 => LDGR(SLLG(gr64bit { subreg_l32: x, ..undef }, 32)).subreg_h32;
    rule as_word: bitcast(x: f32): i32 => SRLG(LGDR(fp64bit { subreg_h32: x, ..undef }), 32).subreg_l32;

    for (P, T, FPR, PRODUCT, NEGATE, POSITIVE) in [(E, f32, fp32bit, MEEBR, LCDFR_32, LPDFR_32), (D, f64, fp64bit, MDBR, LCDFR, LPDFR)] {
        inst [<LZ P R>]() -> FPR = 0.0;
        rule float_constant: const c: T => [<L P Y>](LARL(pool(c)), 0, noreg);
        inst NEGATE(x: FPR) -> FPR = fneg(x);
        inst POSITIVE(x: FPR) -> FPR = fabs(x);
        #[reads(fpc)] {
            inst PRODUCT(a: FPR, b: FPR) -> tied a = fmul(a, b);
            inst [<D P BR>](a: FPR, b: FPR) -> tied a = fdiv(a, b);
            inst [<SQ P BR>](x: FPR) -> FPR = fsqrt(x);
            inst [<MA P BR>](c: FPR, a: FPR, b: FPR) -> tied c = fma(a, b, c);
            rule multiply_add: fmuladd(a, b, c) => [<MA P BR>](c, a, b);
            for (OP, MODE) in [(fnearbyint, 0), (fround, 1), (froundeven, 4), (ftrunc, 5), (fceil, 6), (ffloor, 7)] {
                inst [<FI P BRA_ OP>] as [<FI P BRA>](mode: Int32 = MODE, x: FPR, quiet: Int32 = 4) -> FPR = OP(x);
            }
            inst [<FI P BR>](mode: Int32 = 0, x: FPR) -> FPR = frint(x);
            for (I, GPR) in [(F, gr32bit), (G, gr64bit)] {
                inst [<C P I BR>](x: GPR) -> FPR = sitofp(x);
                inst [<C P L I BR>](mode: Int32 = 0, x: GPR, quiet: Int32 = 0) -> FPR = uitofp(x);
            }
            #[clobbers(cc)] {
                inst [<A P BR>](a: FPR, b: FPR) -> tied a = fadd(a, b);
                inst [<S P BR>](a: FPR, b: FPR) -> tied a = fsub(a, b);
                for (I, GPR) in [(F, gr32bit), (G, gr64bit)] {
                    inst [<C I P BR>](mode: Int32 = 5, x: FPR) -> GPR = fptosi(x);
                    inst [<CL I P BR>](mode: Int32 = 5, x: FPR, quiet: Int32 = 0) -> GPR = fptoui(x);
                }
            }
        }
    }
    #[reads(fpc)] {
        inst LDEBR(x: fp32bit) -> fp64bit = fpext(x);
        inst LEDBR(x: fp64bit) -> fp32bit = fptrunc(x);
    }
}
