//! Floating point. A single float lies in the upper half of its register.

isel_macros::patterns! { floats:
    inst LDGR(x: gr64bit) -> fp64bit = bitcast(x);
    inst LGDR(x: fp64bit) -> gr64bit = bitcast(x);
    rule as_single: bitcast(x: i32): f32 => (VLVGF(undef, x, 0) as vf128bit).subreg_h64.subreg_h32;
    rule as_word: bitcast(x: f32): i32 => VLGVF(first_lane(x): v4f32, 0).subreg_l32;

    fragment negative_float(x) = fneg(fabs(x));
    fragment Fused(a, b, c) = fma(a, b, c) | fmuladd(a, b, c) | fadd<contract>(fmul<contract>(a, b), c);
    fragment FusedDifference(a, b, c) = fma(a, b, fneg(c)) | fmuladd(a, b, fneg(c)) | fsub<contract>(fmul<contract>(a, b), c);

    inst LZER() -> fp32bit = 0.0;
    inst LZDR() -> fp64bit = 0.0;
    rule single_mask: const c: f32 => (VGMF({ c }) as vf128bit).subreg_h64.subreg_h32;
    rule double_mask: const c: f64 => (VGMG({ c }) as vf128bit).subreg_h64;
    for (P, T, FPR, PRODUCT, SIGN, COPY_SIGN) in [(E, f32, fp32bit, MEE, DFR_32, CPSDRss), (D, f64, fp64bit, MD, DFR, CPSDRdd)] {
        rule float_constant: const c: T => [<L P Y>](Place(LARL(pool(c))));
        inst [<LC SIGN>](x: FPR) -> FPR = fneg(x);
        inst [<LP SIGN>](x: FPR) -> FPR = fabs(x);
        inst [<LN SIGN>](x: FPR) -> FPR = negative_float(x);
        inst COPY_SIGN(x: FPR, sign: FPR) -> FPR = fcopysign(x, sign);
        #[reads(fpc)] {
            inst [<SQ P BR>](x: FPR) -> FPR = fsqrt(x);
            inst [<SQ P B>](m: NearPlace) -> FPR = fsqrt(load(m));
            inst [<PRODUCT B>](a: FPR, m: NearPlace) -> tied a = fmul(a, load(m));
            inst [<D P B>](a: FPR, m: NearPlace) -> tied a = fdiv(a, load(m));
            #[clobbers(cc)] {
                inst [<A P B>](a: FPR, m: NearPlace) -> tied a = fadd(a, load(m));
                inst [<S P B>](a: FPR, m: NearPlace) -> tied a = fsub(a, load(m));
            }
            inst [<MA P B>](c: FPR, a: FPR, m: NearPlace) -> tied c means fma(a, load(m), c);
            inst [<MS P B>](c: FPR, a: FPR, m: NearPlace) -> tied c means fma(a, load(m), fneg(c));
            rule add_product_with_memory: Fused(a, load(m), c) => [<MA P B>](c, a, m);
            rule product_with_memory_less: FusedDifference(a, load(m), c) => [<MS P B>](c, a, m);
        }
    }

    // `llc` shortens the forms for doubles where a result takes the place of an operand.
    #[reads(fpc)] {
        #[clobbers(cc)] {
            inst AEBR(a: fp32bit, b: fp32bit) -> tied a = fadd(a, b);
            inst SEBR(a: fp32bit, b: fp32bit) -> tied a = fsub(a, b);
        }
        inst MEEBR(a: fp32bit, b: fp32bit) -> tied a = fmul(a, b);
        inst DEBR(a: fp32bit, b: fp32bit) -> tied a = fdiv(a, b);
        inst MAEBR(c: fp32bit, a: fp32bit, b: fp32bit) -> tied c means fma(a, b, c);
        inst MSEBR(c: fp32bit, a: fp32bit, b: fp32bit) -> tied c means fma(a, b, fneg(c));
        for (NAME, OP) in [(WFADB, fadd), (WFSDB, fsub), (WFMDB, fmul), (WFDDB, fdiv)] {
            inst NAME(a: fp64bit, b: fp64bit) -> fp64bit = OP(a, b);
        }
        inst WFMADB(a: fp64bit, b: fp64bit, c: fp64bit) -> fp64bit means fma(a, b, c);
        inst WFMSDB(a: fp64bit, b: fp64bit, c: fp64bit) -> fp64bit means fma(a, b, fneg(c));

        inst LDEBR(x: fp32bit) -> fp64bit = fpext(x);
        inst LDEB(m: NearPlace) -> fp64bit = fpext(load(m): f32);
        inst LEDBR(x: fp64bit) -> fp32bit = fptrunc(x);
    }
    for (SINGLE, DOUBLE, FORM) in [(MAEBR, WFMADB, Fused), (MSEBR, WFMSDB, FusedDifference)] {
        rule fused_singles: FORM(a, b, c) => SINGLE(c, a, b);
        rule fused_doubles: FORM(a, b, c) => DOUBLE(a, b, c);
    }

    #[reads(fpc)]
    for (P, FPR) in [(E, fp32bit), (D, fp64bit), (X, fp128bit)] {
        for (OP, MODE) in [(fnearbyint, 0), (fround, 1), (froundeven, 4), (ftrunc, 5), (fceil, 6), (ffloor, 7)] {
            inst [<FI P BRA_ OP>] as [<FI P BRA>](mode: Int32 = MODE, x: FPR, quiet: Int32 = 4) -> FPR = OP(x);
        }
        inst [<FI P BR>](mode: Int32 = 0, x: FPR) -> FPR = frint(x);
        for (I, GPR) in [(F, gr32bit), (G, gr64bit)] {
            inst [<C P I BR>](x: GPR) -> FPR = sitofp(x);
            inst [<C P L I BR>](mode: Int32 = 0, x: GPR, quiet: Int32 = 0) -> FPR = uitofp(x);
            #[clobbers(cc)] {
                inst [<C I P BR>](mode: Int32 = 5, x: FPR) -> GPR = fptosi(x);
                inst [<CL I P BR>](mode: Int32 = 5, x: FPR, quiet: Int32 = 0) -> GPR = fptoui(x);
            }
        }
    }
}
