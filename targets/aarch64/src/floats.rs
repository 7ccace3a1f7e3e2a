//! Floating point. Quadruple precision has registers but no arithmetic, and half precision needs a feature for that.

use crate::immediates::{pieces, small_float};
use isel_core::conditions::nzcv::code;

isel_macros::patterns! { floats:
    codes Precision { S = 0, D = 1, H = 3 }
    codes Unary {
        FMOV = 0, FABS = 1, FNEG = 2, FSQRT = 3, FCVT = 4,
        FRINTN = 8, FRINTP = 9, FRINTM = 10, FRINTZ = 11, FRINTA = 12, FRINTX = 14, FRINTI = 15,
    }
    codes Binary { FMUL = 0, FDIV = 1, FADD = 2, FSUB = 3, FMAX = 4, FMIN = 5, FMAXNM = 6, FMINNM = 7, FNMUL = 8 }
    codes Rounding { N = 0b00_000, A = 0b00_100, P = 0b01_000, M = 0b10_000 }
    codes Unsigned { S = 0, U = 1 }
    format FloatOne(kind, op, d, n) = [0b00011110, kind: 2, 0b1, op: 6, 0b10000, n: 5, d: 5];
    format FloatTwo(kind, op, d, n, m) = [0b00011110, kind: 2, 0b1, m: 5, op: 4, 0b10, n: 5, d: 5];
    format FloatThree(kind, op, d, n, m, a) = [0b00011111, kind: 2, op[1], m: 5, op[0], a: 5, n: 5, d: 5];
    format FloatCompare(kind, with_zero, n, m) = [0b00011110, kind: 2, 0b1, m: 5, 0b001000, n: 5, 0b0, with_zero: 1, 0b000];
    format FloatSelect(kind, d, n, m, cond) = [0b00011110, kind: 2, 0b1, m: 5, cond: 4, 0b11, n: 5, d: 5];
    format FloatImmediate(kind, d, imm) = [0b00011110, kind: 2, 0b1, imm: 8, 0b100_00000, d: 5];
    format Convert(sf, kind, op, d, n) = [sf: 1, 0b0011110, kind: 2, 0b1, op: 5, 0b000000, n: 5, d: 5];

    // `one` and `ueq` take two condition codes.
    fragment FloatComparison(cond, f) =
        | fcmp<cc @ oeq | olt | ole | ogt | oge | ord | uno | une | ult | ule | ugt | uge>(a: f32, b)
            with cond = { code(cc) }, f = compare_floats(a, b)
        | fcmp<cc @ oeq | olt | ole | ogt | oge | ord | uno | une | ult | ule | ugt | uge>(a: f64, b)
            with cond = { code(cc) }, f = compare_floats(a, b);

    for (F, T, FPR, R, INT, GPR) in [(S, f32, fpr32, W, i32, gpr32), (D, f64, fpr64, X, i64, gpr64)] {
        #[zeroes(fpr64)]
        inst [<FMOV R F r>](x: GPR) -> FPR = bitcast(x) encodes Convert(Wide.R, Precision.F, 0b00111, d, x);
        #[zeroes(gpr64)]
        inst [<FMOV F R r>](x: FPR) -> GPR = bitcast(x) encodes Convert(Wide.R, Precision.F, 0b00110, d, x);

        imm [<Float F>](bits): INT if small_float(bits).is_some() => { small_float(bits).unwrap_or(0) };
        inst [<FMOV F 0>]() -> FPR = 0.0 encodes LaneImmediate(0, 1, 0b1110, d, 0);
        inst [<FMOV F i>](bits: [<Float F>]) -> FPR means bitcast(bits) encodes FloatImmediate(Precision.F, d, bits);
        rule small_constant: const c: T => [<FMOV F i>]({ c });

        inst [<FMOV F r>](x: FPR) -> FPR means x encodes FloatOne(Precision.F, Unary.FMOV, d, x);
        inst [<FCSEL F rrr>](a: FPR, b: FPR, cond: Code, f: nzcv) -> FPR means select(holds(cond, f), a, b)
            encodes FloatSelect(Precision.F, d, a, b, cond);
        rule select_float: select(Condition(cond, f), a, b) => [<FCSEL F rrr>](a, b, cond, f);

        expand not_equal: fcmp<one>(a: T, b) => or(fcmp<olt>(a, b), fcmp<ogt>(a, b));
        expand equal_or_unordered: fcmp<ueq>(a: T, b) => or(fcmp<oeq>(a, b), fcmp<uno>(a, b));

        #[reads(fpcr)] {
            inst [<FCMP F rr>](a: FPR, b: FPR) -> nzcv = compare_floats(a, b) encodes FloatCompare(Precision.F, 0, a, b);
            inst [<FCMP F ri>](a: FPR) -> nzcv = compare_floats(a, 0.0) encodes FloatCompare(Precision.F, 1, a, 0);
            inst [<FCVT F Hr>](x: fpr16) -> FPR = fpext(x) encodes FloatOne(Precision.H, Unary.FCVT + Precision.F, d, x);
            inst [<FCVTH F r>](x: FPR) -> fpr16 = fptrunc(x) encodes FloatOne(Precision.F, Unary.FCVT + Precision.H, d, x);
        }
    }

    for (F, T, FPR, NEEDS) in [(H, f16, fpr16, half), (S, f32, fpr32, float), (D, f64, fpr64, float)] { #[feature(NEEDS)] {
        inst [<FNEG F r>](x: FPR) -> FPR = fneg(x) encodes FloatOne(Precision.F, Unary.FNEG, d, x);
        inst [<FABS F r>](x: FPR) -> FPR = fabs(x) encodes FloatOne(Precision.F, Unary.FABS, d, x);
        expand fuse: fmuladd(a, b, c): T => fma(a, b, c);

        #[reads(fpcr)] {
            for (NAME, OP) in [
                (FADD, fadd), (FSUB, fsub), (FMUL, fmul), (FDIV, fdiv),
                (FMINNM, fminnum), (FMAXNM, fmaxnum), (FMIN, fminimum), (FMAX, fmaximum),
            ] {
                inst [<NAME F rr>](a: FPR, b: FPR) -> FPR = OP(a, b) encodes FloatTwo(Precision.F, Binary.NAME, d, a, b);
            }
            for (NAME, OP) in [
                (FSQRT, fsqrt), (FRINTM, ffloor), (FRINTP, fceil), (FRINTZ, ftrunc),
                (FRINTA, fround), (FRINTN, froundeven), (FRINTX, frint), (FRINTI, fnearbyint),
            ] {
                inst [<NAME F r>](x: FPR) -> FPR = OP(x) encodes FloatOne(Precision.F, Unary.NAME, d, x);
            }
            inst [<FNMUL F rr>](a: FPR, b: FPR) -> FPR = fneg(fmul(a, b)) encodes FloatTwo(Precision.F, Binary.FNMUL, d, a, b);
            inst [<FMADD F rrr>](a: FPR, b: FPR, c: FPR) -> FPR = fma(a, b, c) encodes FloatThree(Precision.F, 0, d, a, b, c);
            inst [<FNMADD F rrr>](a: FPR, b: FPR, c: FPR) -> FPR = fma(fneg(a), b, fneg(c))
                encodes FloatThree(Precision.F, 2, d, a, b, c);
            inst [<FMSUB F rrr>](a: FPR, b: FPR, c: FPR) -> FPR = fma(fneg(a), b, c) encodes FloatThree(Precision.F, 1, d, a, b, c);
            inst [<FNMSUB F rrr>](a: FPR, b: FPR, c: FPR) -> FPR = fma(a, b, fneg(c))
                encodes FloatThree(Precision.F, 3, d, a, b, c);

            for (I, INTEGERS) in [(W, gpr32), (X, gpr64)] {
                for (SIGN, TO_FLOAT, TO_INT, SATURATING) in [(S, sitofp, fptosi, fptosi_sat), (U, uitofp, fptoui, fptoui_sat)] {
                    inst [<SIGN CVTFU I F ri>](x: INTEGERS) -> FPR = TO_FLOAT(x)
                        encodes Convert(Wide.I, Precision.F, 0b00010 + Unsigned.SIGN, d, x);
                    inst [<FCVTZ SIGN U I F r>](x: FPR) -> INTEGERS = SATURATING(x)
                        encodes Convert(Wide.I, Precision.F, 0b11000 + Unsigned.SIGN, d, x);
                    rule to_int: TO_INT(x) => [<FCVTZ SIGN U I F r>](x);
                    for (MODE, ROUND) in [(A, fround), (M, ffloor), (N, froundeven), (P, fceil)] {
                        inst [<FCVT MODE SIGN U I F r>](x: FPR) -> INTEGERS = SATURATING(ROUND(x))
                            encodes Convert(Wide.I, Precision.F, Rounding.MODE + Unsigned.SIGN, d, x);
                        rule round_to_int: TO_INT(ROUND(x)) => [<FCVT MODE SIGN U I F r>](x);
                    }
                }
            }
        }
        rule contract_add: fadd<contract>(fmul<contract>(a, b), c) => [<FMADD F rrr>](a, b, c);
        rule contract_sub: fsub<contract>(c, fmul<contract>(a, b)) => [<FMSUB F rrr>](a, b, c);
        rule contract_sub_reversed: fsub<contract>(fmul<contract>(a, b), c) => [<FNMSUB F rrr>](a, b, c);
    }}

    #[reads(fpcr)] {
        inst FCVTDSr(x: fpr32) -> fpr64 = fpext(x) encodes FloatOne(Precision.S, Unary.FCVT + Precision.D, d, x);
        inst FCVTSDr(x: fpr64) -> fpr32 = fptrunc(x) encodes FloatOne(Precision.D, Unary.FCVT + Precision.S, d, x);
    }

    rule half_constant: const c: f16 => FMOVWSr(const { c.unsigned() }).hsub;
    rule single_constant: const c: f32 => FMOVWSr(const { c });
    rule double_constant: const c: f64 if pieces(c) <= 2 => FMOVXDr(const { c });
    rule pooled_constant: const c: f64 => LDRDui(ADRP(page(pool(c))), page_offset(pool(c)));

    rule select_half: select(Condition(cond, f), a, b): f16
        => FCSELSrrr(fpr32 { hsub: a, ..undef }, fpr32 { hsub: b, ..undef }, cond, f).hsub;
    inst MOVQ as COPY(x: fpr128) -> fpr128 means x encodes ThreeSame(Shape.v16i8 + Same.ORR, d, x, x);
    inst F128CSEL(a: fpr128, b: fpr128, cond: Code, f: nzcv) -> fpr128 means select(holds(cond, f), a, b)
        encodes [Bcc(cond, first), MOVQ(d, b), Branch(0, jump26(done)), first: MOVQ(d, a), done:];
    rule select_quad: select(Condition(cond, f), a, b) => F128CSEL(a, b, cond, f);
}
