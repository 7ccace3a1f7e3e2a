//! Floating point. Half and quadruple precision have registers, but next to no arithmetic.

use crate::encoding::{pieces, small_float};
use isel_core::conditions::nzcv::code;

isel_macros::patterns! { floats:
    // `one` and `ueq` take two condition codes.
    fragment FloatComparison(cond, f) =
        | fcmp<cc @ oeq | olt | ole | ogt | oge | ord | uno | une | ult | ule | ugt | uge>(a: f32, b)
            with cond = { code(cc) }, f = compare_floats(a, b)
        | fcmp<cc @ oeq | olt | ole | ogt | oge | ord | uno | une | ult | ule | ugt | uge>(a: f64, b)
            with cond = { code(cc) }, f = compare_floats(a, b);

    for (F, T, FPR, R, INT, GPR) in [(S, f32, fpr32, W, i32, gpr32), (D, f64, fpr64, X, i64, gpr64)] {
        #[zeroes(fpr64)]
        inst [<FMOV R F r>](x: GPR) -> FPR = bitcast(x);
        #[zeroes(gpr64)]
        inst [<FMOV F R r>](x: FPR) -> GPR = bitcast(x);

        imm [<Float F>](bits): INT if small_float(bits).is_some() => { small_float(bits).unwrap_or(0) };
        inst [<FMOV F 0>]() -> FPR = 0.0;
        inst [<FMOV F i>](bits: [<Float F>]) -> FPR means bitcast(bits);
        rule small_constant: const c: T => [<FMOV F i>]({ c });

        inst [<FNEG F r>](x: FPR) -> FPR = fneg(x);
        inst [<FABS F r>](x: FPR) -> FPR = fabs(x);
        inst [<FCSEL F rrr>](a: FPR, b: FPR, cond: Code, f: nzcv) -> FPR means select(holds(cond, f), a, b);
        rule select_float: select(Condition(cond, f), a, b) => [<FCSEL F rrr>](a, b, cond, f);

        expand not_equal: fcmp<one>(a: T, b) => or(fcmp<olt>(a, b), fcmp<ogt>(a, b));
        expand equal_or_unordered: fcmp<ueq>(a: T, b) => or(fcmp<oeq>(a, b), fcmp<uno>(a, b));
        expand fuse: fmuladd(a, b, c): T => fma(a, b, c);

        #[reads(fpcr)] {
            inst [<FCMP F rr>](a: FPR, b: FPR) -> nzcv = compare_floats(a, b);
            inst [<FCMP F ri>](a: FPR) -> nzcv = compare_floats(a, 0.0);

            for (NAME, OP) in [
                (FADD, fadd), (FSUB, fsub), (FMUL, fmul), (FDIV, fdiv),
                (FMINNM, fminnum), (FMAXNM, fmaxnum), (FMIN, fminimum), (FMAX, fmaximum),
            ] {
                inst [<NAME F rr>](a: FPR, b: FPR) -> FPR = OP(a, b);
            }
            for (NAME, OP) in [
                (FSQRT, fsqrt), (FRINTM, ffloor), (FRINTP, fceil), (FRINTZ, ftrunc),
                (FRINTA, fround), (FRINTN, froundeven), (FRINTX, frint), (FRINTI, fnearbyint),
            ] {
                inst [<NAME F r>](x: FPR) -> FPR = OP(x);
            }
            inst [<FNMUL F rr>](a: FPR, b: FPR) -> FPR = fneg(fmul(a, b));
            inst [<FMADD F rrr>](a: FPR, b: FPR, c: FPR) -> FPR = fma(a, b, c);
            inst [<FNMADD F rrr>](a: FPR, b: FPR, c: FPR) -> FPR = fma(fneg(a), b, fneg(c));
            inst [<FMSUB F rrr>](a: FPR, b: FPR, c: FPR) -> FPR = fma(fneg(a), b, c);
            inst [<FNMSUB F rrr>](a: FPR, b: FPR, c: FPR) -> FPR = fma(a, b, fneg(c));

            for (I, INTEGERS) in [(W, gpr32), (X, gpr64)] {
                for (SIGN, TO_FLOAT, TO_INT, SATURATING) in [(S, sitofp, fptosi, fptosi_sat), (U, uitofp, fptoui, fptoui_sat)] {
                    inst [<SIGN CVTFU I F ri>](x: INTEGERS) -> FPR = TO_FLOAT(x);
                    inst [<FCVTZ SIGN U I F r>](x: FPR) -> INTEGERS = SATURATING(x);
                    rule to_int: TO_INT(x) => [<FCVTZ SIGN U I F r>](x);
                }
            }
            inst [<FCVT F Hr>](x: fpr16) -> FPR = fpext(x);
            inst [<FCVTH F r>](x: FPR) -> fpr16 = fptrunc(x);
        }
        rule contract_add: fadd<contract>(fmul<contract>(a, b), c) => [<FMADD F rrr>](a, b, c);
        rule contract_sub: fsub<contract>(c, fmul<contract>(a, b)) => [<FMSUB F rrr>](a, b, c);
        rule contract_sub_reversed: fsub<contract>(fmul<contract>(a, b), c) => [<FNMSUB F rrr>](a, b, c);
    }

    #[reads(fpcr)] {
        inst FCVTDSr(x: fpr32) -> fpr64 = fpext(x);
        inst FCVTSDr(x: fpr64) -> fpr32 = fptrunc(x);
    }

    rule half_constant: const c: f16 => FMOVWSr(const { c.unsigned() }).hsub;
    rule single_constant: const c: f32 => FMOVWSr(const { c });
    rule double_constant: const c: f64 if pieces(c) <= 2 => FMOVXDr(const { c });
    rule pooled_constant: const c: f64 => LDRDui(ADRP(page(pool(c))), page_offset(pool(c)));

    rule select_half: select(Condition(cond, f), a, b): f16
        => FCSELSrrr(fpr32 { hsub: a, ..undef }, fpr32 { hsub: b, ..undef }, cond, f).hsub;
    inst F128CSEL(a: fpr128, b: fpr128, cond: Code, f: nzcv) -> fpr128 means select(holds(cond, f), a, b);
    rule select_quad: select(Condition(cond, f), a, b) => F128CSEL(a, b, cond, f);
}
