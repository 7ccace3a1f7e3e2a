//! Floating point. Integers pass through a float register on their way to and from floats.

isel_macros::patterns! { floats:
    inst WIDEN as COPY(x: f4rc) -> f8rc = fpext(x);
    inst MTVSRD(x: g8rc) -> f8rc = bitcast(x);
    inst MFVSRD(x: f8rc) -> g8rc = bitcast(x);
    inst XXLXORdpz() -> f8rc = 0.0;
    inst XXLXORspz() -> f4rc = 0.0;
    rule single_constant: const c: f32 => LFS(0, ADDItocL8(ADDIStocHA8(pool(c)), pool(c)));
    rule double_constant: const c: f64 => LFD(0, ADDItocL8(ADDIStocHA8(pool(c)), pool(c)));

    #[reads(rm)] {
        inst FRSP(x: f8rc) -> f4rc = fptrunc(x);
        for (P, FPR, NAMES, FUSED, ROOT, OF_SIGNED, OF_UNSIGNED) in [
            (S, f4rc, [(FADDS, fadd), (FSUBS, fsub), (FMULS, fmul), (FDIVS, fdiv)], FMADDS, FSQRTS, FCFIDS, FCFIDUS),
            (D, f8rc, [(FADD, fadd), (FSUB, fsub), (FMUL, fmul), (FDIV, fdiv)], FMADD, FSQRT, FCFID, FCFIDU),
        ] {
            for (NAME, OP) in NAMES {
                inst NAME(a: FPR, b: FPR) -> FPR = OP(a, b);
            }
            inst FUSED(a: FPR, b: FPR, c: FPR) -> FPR = fma(a, b, c);
            rule multiply_add: fmuladd(a, b, c) => FUSED(a, b, c);
            inst ROOT(x: FPR) -> FPR = fsqrt(x);
            for (NAME, OP) in [(FNEG, fneg), (FABS, fabs), (FRIM, ffloor), (FRIP, fceil), (FRIZ, ftrunc), (FRIN, fround)] {
                inst [<NAME P>](x: FPR) -> FPR = OP(x);
            }
            for (NAME, TO_FLOAT, EXTEND) in [(OF_SIGNED, sitofp, sext), (OF_UNSIGNED, uitofp, zext)] {
                inst NAME(bits: f8rc) -> FPR means TO_FLOAT(bitcast(bits): i64);
                rule to_float: TO_FLOAT(x) => NAME(MTVSRD(x));
                rule word_to_float: TO_FLOAT(x: i32) => NAME(MTVSRD(EXTEND(x)));
            }
        }
        for (NAME, TO_INT) in [(FCTIDZ, fptosi), (FCTIDUZ, fptoui)] {
            inst NAME(x: f8rc) -> f8rc means bitcast(TO_INT(x): i64);
            rule to_int: TO_INT(x) => MFVSRD(NAME(x));
            rule to_word: TO_INT(x): i32 => MFVSRD(NAME(x)).sub_32;
            expand single_to_int: TO_INT(x: f32): T => TO_INT(fpext(x): f64);
        }
    }
}
