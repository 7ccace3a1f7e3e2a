//! Floating point. The rounding mode 7 is the one in `frm`, and 1 rounds towards zero.

isel_macros::patterns! { floats:
    for (P, T, FPR, LOAD) in [(S, f32, fpr32, FLW), (D, f64, fpr64, FLD)] {
        rule float_constant: const c: T => LOAD(PseudoLLA(pool(c)), 0);

        #[reads(frm)] {
            for (NAME, OP) in [(FADD, fadd), (FSUB, fsub), (FMUL, fmul), (FDIV, fdiv)] {
                inst [<NAME _ P>](a: FPR, b: FPR, rounding: Any = 7) -> FPR = OP(a, b);
            }
            inst [<FSQRT_ P>](x: FPR, rounding: Any = 7) -> FPR = fsqrt(x);
            inst [<FMADD_ P>](a: FPR, b: FPR, c: FPR, rounding: Any = 7) -> FPR = fma(a, b, c);
            inst [<FCVT_ P _L>](x: gpr, rounding: Any = 7) -> FPR = sitofp(x);
            inst [<FCVT_ P _LU>](x: gpr, rounding: Any = 7) -> FPR = uitofp(x);
        }
        rule multiply_add: fmuladd(a, b, c) => [<FMADD_ P>](a, b, c);
        inst [<FCVT_L_ P>](x: FPR, rounding: Any = 1) -> gpr = fptosi(x);
        inst [<FCVT_LU_ P>](x: FPR, rounding: Any = 1) -> gpr = fptoui(x);

        inst [<FSGNJ_ P>](x: FPR, sign: FPR) -> FPR = fcopysign(x, sign);
        inst [<FSGNJN_ P>](x: FPR, sign: FPR) -> FPR = fcopysign(x, fneg(sign));
        rule negate: fneg(x) => [<FSGNJN_ P>](x, x);

        for (NAME, COND) in [(FEQ, oeq), (FLT, olt), (FLE, ole)] {
            inst [<NAME _ P>](a: FPR, b: FPR) -> gpr = fcmp<COND>(a, b);
        }
        rule float_greater: fcmp<ogt>(a, b) => [<FLT_ P>](b, a);
        rule float_at_least: fcmp<oge>(a, b) => [<FLE_ P>](b, a);
        rule ordered: fcmp<ord>(a, b) => AND([<FEQ_ P>](a, a), [<FEQ_ P>](b, b));
        for (COND, OPPOSITE) in [(une, oeq), (uge, olt), (ugt, ole), (ule, ogt), (ult, oge), (uno, ord)] {
            rule unordered_or: fcmp<COND>(a: T, b) => XORI(fcmp<OPPOSITE>(a, b), 1);
        }
    }

    inst FCVT_D_S(x: fpr32, rounding: Any = 0) -> fpr64 = fpext(x);
    #[reads(frm)]
    inst FCVT_S_D(x: fpr64, rounding: Any = 7) -> fpr32 = fptrunc(x);
    inst FMV_D_X(x: gpr) -> fpr64 = bitcast(x);
    inst FMV_X_D(x: fpr64) -> gpr = bitcast(x);
}
