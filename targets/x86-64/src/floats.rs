//! Single and double precision, in the lowest lane of a vector register.
//!
//! With AVX, each instruction has a form that leaves its first operand alone. Those come first.

use crate::flags::{NOT_EQUAL, PARITY, code};

isel_macros::patterns! { floats:
    codes Floats { PS = 0x0f_00, PD = 0x66_0f_00, SS = 0xf3_0f_00, SD = 0xf2_0f_00 }
    codes Float { SQRT = 0x51, ADD = 0x58, MUL = 0x59, SUB = 0x5c, MIN = 0x5d, DIV = 0x5e, MAX = 0x5f, CMP = 0xc2 }
    codes Unordered { SS = 0x0f_2e, SD = 0x66_0f_2e }
    codes Round { PS = 0x66_0f_3a_08, PD = 0x66_0f_3a_09, SS = 0x66_0f_3a_0a, SD = 0x66_0f_3a_0b }
    codes Fused { PS = 0x66_0f_38_00, PD = 0x66_48_0f_38_00, SS = 0x66_0f_38_01, SD = 0x66_48_0f_38_01 }

    fragment Compared(cc, a, b) =
        | fcmp<cond @ ogt | oge | one | ord | ult | ule | ueq | uno>(a, b) with cc = { code(cond) }
        | fcmp<cond @ olt | ole | ugt | uge>(b, a) with cc = { code(cond.swapped()) };
    fragment FloatComparison(cc, f) = Compared(cc, a, b) with f = compare_floats(a, b);
    fragment Different(f) = fcmp<une>(a, b) with f = compare_floats(a, b);

    // Both operands must be ordered, and equal.
    for T in [f32, f64, f80] {
        expand equal: fcmp<oeq>(a: T, b) => and(fcmp<ueq>(a, b), fcmp<ord>(a, b));
    }
    rule set_if_different: Different(f) => OR8rr(SETCCr({ NOT_EQUAL }, f), SETCCr({ PARITY }, f));

    for (S, T, FPR, VECTOR, WORDS, SIGN, MAGNITUDE, MOVE) in [
        (SS, f32, fr32, v4f32, v4i32, 0x8000_0000, 0x7fff_ffff, FR32),
        (SD, f64, fr64, v2f64, v2i64, 0x8000_0000_0000_0000, 0x7fff_ffff_ffff_ffff, FR64),
    ] {
        inst [<FsFLD0 S>]() -> FPR = 0.0 encodes Sse(0x0f_57, d, d, d);
        inst [<CMOV_ MOVE>](otherwise: FPR, then: FPR, cc: Code, f: eflags) -> FPR means select(holds(cc, f), then, otherwise)
            encodes [Unless(d, otherwise, then, cc, done), Otherwise(d, otherwise, then), done:];
        rule select_float: select(Condition(cc, f), a, b) => [<CMOV_ MOVE>](b, a, cc, f);

        for (V, FEATURE, RESULT) in [(V, avx, FPR), ("", sse2, tied a)] {
            #[feature(FEATURE)] {
                inst [<V MOV S rm_alt>](m: Memory) -> FPR = load(m) encodes Sse(Floats.S + 0x10, d, noreg, m);
                inst [<V MOV S mr>](m: Memory, x: FPR) = store(x, m) encodes Sse(Floats.S + 0x11, x, noreg, m);
                rule constant: const c: T => [<V MOV S rm_alt>](Memory(rip, displacement = pool(c)));
            }
            #[feature(FEATURE)] #[reads(mxcsr)] {
                for (NAME, OP) in [(ADD, fadd), (SUB, fsub), (MUL, fmul), (DIV, fdiv)] {
                    inst [<V NAME S rm>](a: FPR, m: Memory) -> RESULT = OP(a, load(m)) encodes Sse(Floats.S + Float.NAME, d, a, m);
                    inst [<V NAME S rr>](a: FPR, b: FPR) -> RESULT = OP(a, b) encodes Sse(Floats.S + Float.NAME, d, a, b);
                }
                #[priority(1)] {
                    inst [<V MIN S rr>](a: FPR, b: FPR) -> RESULT = select(fcmp<olt>(a, b), a, b)
                        encodes Sse(Floats.S + Float.MIN, d, a, b);
                    inst [<V MAX S rr>](a: FPR, b: FPR) -> RESULT = select(fcmp<olt>(b, a), a, b)
                        encodes Sse(Floats.S + Float.MAX, d, a, b);
                    rule least: select(fcmp<ogt>(b, a), a, b) => [<V MIN S rr>](a, b);
                    rule greatest: select(fcmp<ogt>(a, b), a, b) => [<V MAX S rr>](a, b);
                }
                inst [<V UCOMI S rm>](a: FPR, m: Memory) -> eflags = compare_floats(a, load(m))
                    encodes Sse(Unordered.S, a, noreg, m);
                inst [<V UCOMI S rr>](a: FPR, b: FPR) -> eflags = compare_floats(a, b) encodes Sse(Unordered.S, a, noreg, b);
            }
        }
        // LLVM allows a signalling NaN to lose like any other.
        #[approximate]
        for (OP, WINS) in [(fminnum, olt), (fmaxnum, ogt)] {
            expand extreme_number: OP(a: T, b) => select(fcmp<uno>(a, a), b, select(fcmp<WINS>(b, a), b, a));
        }

        // The upper lanes of a result come from an operand that nothing defines.
        #[reads(mxcsr)] {
            #[feature(avx)] {
                inst [<VSQRT S r>](upper: FPR = undef, x: FPR) -> FPR = fsqrt(x) encodes Sse(Floats.S + Float.SQRT, d, upper, x);
                for (OP, MODE) in [(froundeven, 8), (ffloor, 9), (fceil, 10), (ftrunc, 11), (fnearbyint, 12), (frint, 4)] {
                    inst [<VROUND S _ OP>] as [<VROUND S ri>](upper: FPR = undef, x: FPR, mode: Imm32 = MODE) -> FPR = OP(x)
                        encodes [Sse(Round.S, d, upper, x), Byte(mode)];
                }
            }
            inst [<SQRT S r>](x: FPR) -> FPR = fsqrt(x) encodes Sse(Floats.S + Float.SQRT, d, d, x);
            #[feature(sse41)]
            for (OP, MODE) in [(froundeven, 8), (ffloor, 9), (fceil, 10), (ftrunc, 11), (fnearbyint, 12), (frint, 4)] {
                inst [<ROUND S _ OP>] as [<ROUND S ri>](x: FPR, mode: Imm32 = MODE) -> FPR = OP(x)
                    encodes [Sse(Round.S, d, d, x), Byte(mode)];
            }
        }

        #[feature(fma)] {
            #[reads(mxcsr)] {
                inst [<VFMADD213 S r>](a: FPR, b: FPR, c: FPR) -> tied a = fma(a, b, c) encodes Sse(Fused.S + 0xa8, a, b, c);
                inst [<VFNMADD213 S r>](a: FPR, b: FPR, c: FPR) -> tied a = fma(fneg(a), b, c) encodes Sse(Fused.S + 0xac, a, b, c);
                inst [<VFMSUB213 S r>](a: FPR, b: FPR, c: FPR) -> tied a = fma(a, b, fneg(c)) encodes Sse(Fused.S + 0xaa, a, b, c);
                inst [<VFNMSUB213 S r>](a: FPR, b: FPR, c: FPR) -> tied a = fma(fneg(a), b, fneg(c))
                    encodes Sse(Fused.S + 0xae, a, b, c);
            }
            expand fuse: fmuladd(a, b, c): T => fma(a, b, c);
            rule contract_add: fadd<contract>(fmul<contract>(a, b), c) => [<VFMADD213 S r>](a, b, c);
            rule contract_sub: fsub<contract>(c, fmul<contract>(a, b)) => [<VFNMADD213 S r>](a, b, c);
            rule contract_sub_reversed: fsub<contract>(fmul<contract>(a, b), c) => [<VFMSUB213 S r>](a, b, c);
        }

        // Only whole registers have logic.
        inst [<WIDEN_ S>] as COPY(x: FPR) -> vr128 = first_lane(x): VECTOR encodes move;
        inst [<NARROW_ S>] as COPY(v: vr128) -> FPR = extract(v: VECTOR, 0) encodes move;
        fragment [<bits S>](x) = bitcast(first_lane(x): VECTOR): WORDS;
        fragment [<float S>](bits) = extract(bitcast(bits: WORDS): VECTOR, 0): T;
        expand magnitude: fabs(x: T) => [<float S>](and([<bits S>](x), splat(MAGNITUDE)));
        expand copy_sign: fcopysign(x: T, sign)
            => [<float S>](or(and([<bits S>](x), splat(MAGNITUDE)), and([<bits S>](sign), splat(SIGN))));
        // As a rule, it leaves a node that a product can fold.
        for (V, FEATURE) in [(V, avx), ("", sse2)] {
            #[feature(FEATURE)]
            rule negate: fneg(x: T) => [<NARROW_ S>]([<V PXORrr>]([<WIDEN_ S>](x), splat(SIGN): WORDS));
        }
    }
}
