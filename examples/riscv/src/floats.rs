//! Floating point. The rounding mode 7 is the one in `frm`, and 1 rounds towards zero.

isel_macros::patterns! { floats:
    codes Precision { S = 0, D = 1 }
    codes Fp {
        FADD = 0b00000_1010011, FSUB = 0b00001_1010011, FMUL = 0b00010_1010011, FDIV = 0b00011_1010011,
        FSGNJ = 0b00100_1010011, FCVT = 0b01000_1010011, FSQRT = 0b01011_1010011, FCMP = 0b10100_1010011,
        TO_INT = 0b11000_1010011, FROM_INT = 0b11010_1010011, TO_BITS = 0b11100_1010011, FROM_BITS = 0b11110_1010011,
    }
    codes Order { FLE = 0, FLT = 1, FEQ = 2 }
    inst MV_FPR32 as COPY(x: fpr32) -> fpr32 means x encodes FSGNJ_S(d, x, x);
    inst MV_FPR64 as COPY(x: fpr64) -> fpr64 means x encodes FSGNJ_D(d, x, x);

    for (P, T, FPR, LOAD) in [(S, f32, fpr32, FLW), (D, f64, fpr64, FLD)] {
        rule float_constant: const c: T => LOAD(PseudoLLA(pool(c)), 0);

        #[reads(frm)] {
            for (NAME, OP) in [(FADD, fadd), (FSUB, fsub), (FMUL, fmul), (FDIV, fdiv)] {
                inst [<NAME _ P>](a: FPR, b: FPR, rounding: Any = 7) -> FPR = OP(a, b)
                    encodes Float(Fp.NAME, Precision.P, d, a, b, rounding);
            }
            inst [<FSQRT_ P>](x: FPR, rounding: Any = 7) -> FPR = fsqrt(x) encodes Float(Fp.FSQRT, Precision.P, d, x, 0, rounding);
            inst [<FMADD_ P>](a: FPR, b: FPR, c: FPR, rounding: Any = 7) -> FPR = fma(a, b, c)
                encodes Float({ c.value() << 7 | 0b1000011 }, Precision.P, d, a, b, rounding);
            inst [<FCVT_ P _L>](x: gpr, rounding: Any = 7) -> FPR = sitofp(x)
                encodes Float(Fp.FROM_INT, Precision.P, d, x, 2, rounding);
            inst [<FCVT_ P _LU>](x: gpr, rounding: Any = 7) -> FPR = uitofp(x)
                encodes Float(Fp.FROM_INT, Precision.P, d, x, 3, rounding);
        }
        rule multiply_add: fmuladd(a, b, c) => [<FMADD_ P>](a, b, c);
        inst [<FCVT_L_ P>](x: FPR, rounding: Any = 1) -> gpr = fptosi(x) encodes Float(Fp.TO_INT, Precision.P, d, x, 2, rounding);
        inst [<FCVT_LU_ P>](x: FPR, rounding: Any = 1) -> gpr = fptoui(x) encodes Float(Fp.TO_INT, Precision.P, d, x, 3, rounding);

        inst [<FSGNJ_ P>](x: FPR, sign: FPR) -> FPR = fcopysign(x, sign) encodes Float(Fp.FSGNJ, Precision.P, d, x, sign, 0);
        inst [<FSGNJN_ P>](x: FPR, sign: FPR) -> FPR = fcopysign(x, fneg(sign)) encodes Float(Fp.FSGNJ, Precision.P, d, x, sign, 1);
        rule negate: fneg(x) => [<FSGNJN_ P>](x, x);

        for (NAME, COND) in [(FEQ, oeq), (FLT, olt), (FLE, ole)] {
            inst [<NAME _ P>](a: FPR, b: FPR) -> gpr = fcmp<COND>(a, b) encodes Float(Fp.FCMP, Precision.P, d, a, b, Order.NAME);
        }
        rule float_greater: fcmp<ogt>(a, b) => [<FLT_ P>](b, a);
        rule float_at_least: fcmp<oge>(a, b) => [<FLE_ P>](b, a);
        rule ordered: fcmp<ord>(a, b) => AND([<FEQ_ P>](a, a), [<FEQ_ P>](b, b));
        for (COND, OPPOSITE) in [(une, oeq), (uge, olt), (ugt, ole), (ule, ogt), (ult, oge), (uno, ord)] {
            rule unordered_or: fcmp<COND>(a: T, b) => XORI(fcmp<OPPOSITE>(a, b), 1);
        }
    }

    inst FCVT_D_S(x: fpr32, rounding: Any = 0) -> fpr64 = fpext(x) encodes Float(Fp.FCVT, Precision.D, d, x, 0, rounding);
    #[reads(frm)]
    inst FCVT_S_D(x: fpr64, rounding: Any = 7) -> fpr32 = fptrunc(x) encodes Float(Fp.FCVT, Precision.S, d, x, 1, rounding);
    inst FMV_D_X(x: gpr) -> fpr64 = bitcast(x) encodes Float(Fp.FROM_BITS, Precision.D, d, x, 0, 0);
    inst FMV_X_D(x: fpr64) -> gpr = bitcast(x) encodes Float(Fp.TO_BITS, Precision.D, d, x, 0, 0);
}
