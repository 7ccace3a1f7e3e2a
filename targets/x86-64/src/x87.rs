//! `long double`, on the x87.
//!
//! Its registers form a stack, and these instructions treat them as seven plain ones. Each encoding
//! pushes a copy of an operand, works on that, and pops it into the result's register. `llc` finds
//! exchanges and pops of its own. A value gets into or out of a register only through memory.

use crate::formats::integer;
use crate::names::feature::NO_RED_ZONE;
use isel_core::encode::{Encoder, Operand, Part};

isel_macros::patterns! { x87:
    codes X87 { ADD = 0, MUL = 1, SUB = 4, SUBR = 5, DIV = 6, DIVR = 7 }
    // The opcodes for floats and for integers in memory. That of arithmetic is one less.
    codes Real { 32 = 0xd9, 64 = 0xdd }
    codes Whole { 32 = 0xdb, 64 = 0xdf }
    codes Truncated { 32 = 0xdb, 64 = 0xdd }
    codes LoadWhole { 32 = 0, 64 = 5 }
    codes StoreWhole { 32 = 3, 64 = 7 }
    format Push(x) = { out.bytes(&[0xd9, 0xc0 + x.value() as u8]) };
    // A push has moved each register one place down.
    format Below(opcode, digit, x) = { integer(out, 0, opcode.value(), *digit, Operand(&[Part::number(x.value() + 1)])) };
    format Pop(d) = { out.bytes(&[0xdd, 0xd9 + d.value() as u8]) };

    inst MOV_Fp8080(x: rfp80) -> rfp80 means x encodes [Push(x), Pop(d)];

    #[clobbers(fpsw)] {
        inst CHS_Fp80(x: rfp80) -> rfp80 = fneg(x) encodes [Push(x), Bytes(0xd9_e0), Pop(d)];
        inst ABS_Fp80(x: rfp80) -> rfp80 = fabs(x) encodes [Push(x), Bytes(0xd9_e1), Pop(d)];
    }
    #[reads(fpcw)] #[clobbers(fpsw)] {
        inst LD_Fp080() -> rfp80 = fpext(0.0: f64) encodes [Bytes(0xd9_ee), Pop(d)];
        inst LD_Fp180() -> rfp80 = fpext(1.0: f64) encodes [Bytes(0xd9_e8), Pop(d)];
        inst LD_Fp80m(m: Memory) -> rfp80 = load(m) encodes [Int(0, 0xdb, 5, m), Pop(d)];
        inst ST_FpP80m(m: Memory, x: rfp80) = store(x, m) encodes [Push(x), Int(0, 0xdb, 7, m)];
        inst SQRT_Fp80(x: rfp80) -> rfp80 = fsqrt(x) encodes [Push(x), Bytes(0xd9_fa), Pop(d)];
        inst UCOM_FpIr80(a: rfp80, b: rfp80) -> eflags = compare_floats(a, b) encodes [Push(a), Below(0xdf, 5, b)];
        for (NAME, OP) in [(ADD, fadd), (SUB, fsub), (MUL, fmul), (DIV, fdiv)] {
            inst [<NAME _Fp80>](a: rfp80, b: rfp80) -> rfp80 = OP(a, b) encodes [Push(a), Below(0xd8, X87.NAME, b), Pop(d)];
        }
    }
    inst CMOV_RFP80(otherwise: rfp80, then: rfp80, cc: Code, f: eflags) -> rfp80 means select(holds(cc, f), then, otherwise)
        encodes [Unless(d, otherwise, then, cc, done), Otherwise(d, otherwise, then), done:];
    rule select: select(Condition(cc, f), a, b) => CMOV_RFP80(b, a, cc, f);

    fragment reverse_fsub(a, b) = fsub(b, a);
    fragment reverse_fdiv(a, b) = fdiv(b, a);
    for (N, T, S) in [(32, f32, SS), (64, f64, SD)] {
        #[reads(fpcw)] #[clobbers(fpsw)] {
            inst [<LD_Fp N m80>](m: Memory) -> rfp80 = fpext(load(m): T) encodes [Int(0, Real.N, 0, m), Pop(d)];
            inst [<ST_Fp80m N>](m: Memory, x: rfp80) = store(fptrunc(x): T, m) encodes [Push(x), Int(0, Real.N, 3, m)];
        }
        rule constant: fpext(const c: T) => [<LD_Fp N m80>](Memory(rip, displacement = pool(c)));
        for (NAME, OP) in [(ADD, fadd), (SUB, fsub), (SUBR, reverse_fsub), (MUL, fmul), (DIV, fdiv), (DIVR, reverse_fdiv)] {
            #[reads(fpcw)] #[clobbers(fpsw)]
            inst [<NAME _Fp80m N>](a: rfp80, m: Memory) -> rfp80 = OP(a, fpext(load(m): T))
                encodes [Push(a), Int(0, Real.N - 1, X87.NAME, m), Pop(d)];
            rule with_constant: OP(a, fpext(const c: T)) => [<NAME _Fp80m N>](a, Memory(rip, displacement = pool(c)));
        }
        for (V, FEATURE) in [(V, avx), ("", sse2)] {
            #[feature(FEATURE)] {
                rule widen: fpext(x) => {
                    [<V MOV S mr>](Memory(scratch), x);
                    [<LD_Fp N m80>](Memory(scratch))
                };
                rule narrow: fptrunc(x) => {
                    [<ST_Fp80m N>](Memory(scratch), x);
                    [<V MOV S rm_alt>](Memory(scratch))
                };
            }
        }
    }

    for (N, T) in [(32, i32), (64, i64)] {
        #[reads(fpcw)] #[clobbers(fpsw)] {
            inst [<ILD_Fp N m80>](m: Memory) -> rfp80 = sitofp(load(m): T) encodes [Int(0, Whole.N, LoadWhole.N, m), Pop(d)];
            #[feature(sse3)]
            inst [<ISTT_Fp N m80>](m: Memory, x: rfp80) = store(fptosi(x): T, m)
                encodes [Push(x), Int(0, Truncated.N, 1, m)];
        }
        // It sets the rounding mode around a store.
        #[clobbers(eflags)]
        inst [<FP80_TO_INT N _IN_MEM>](m: Memory, x: rfp80) = store(fptosi(x): T, m)
            encodes [{ truncating(out) }, Push(x), Int(0, Whole.N, StoreWhole.N, m), Bytes(0xd9_6c_24_fc)];

        rule from_integer: sitofp(x) => {
            [<MOV N mr>](Memory(scratch), x);
            [<ILD_Fp N m80>](Memory(scratch))
        };
        for (STORE, FEATURE) in [([<ISTT_Fp N m80>], sse3), ([<FP80_TO_INT N _IN_MEM>], x87)] {
            #[feature(FEATURE)]
            rule to_integer: fptosi(x) => {
                STORE(Memory(scratch), x);
                [<MOV N rm>](Memory(scratch))
            };
        }
    }

    // Every integer of 64 bits is exact here, and so are these sums.
    expand from_unsigned: uitofp(x: i32): f80 => sitofp(zext(x): i64);
    expand from_large: uitofp(x: i64): f80 => {
        let signed = sitofp(x): f80;
        select(icmp<slt>(x, 0), fadd(signed, fpext(18446744073709551616.0: f64)), signed)
    };
    expand to_unsigned: fptoui(x: f80): i32 => trunc(fptosi(x): i64);
    expand to_large: fptoui(x: f80): i64 => {
        let limit = fpext(9223372036854775808.0: f64);
        let is_large = fcmp<oge>(x, limit);
        xor(fptosi(select(is_large, fsub(x, limit), x)), shl(zext(is_large), 63))
    };
}

/// Makes the x87 round towards zero. The old control word is left at `[rsp - 4]`.
fn truncating(out: &mut Encoder) {
    if out.has_feature(NO_RED_ZONE) {
        out.refuse("without SSE3, converting a `long double` needs the red zone");
    }
    out.bytes(&[0xd9, 0x7c, 0x24, 0xfc]); // fnstcw [rsp - 4]
    out.bytes(&[0xd9, 0x7c, 0x24, 0xfe]); // fnstcw [rsp - 2]
    out.bytes(&[0x80, 0x4c, 0x24, 0xff, 0x0c]); // or byte [rsp - 1], 12
    out.bytes(&[0xd9, 0x6c, 0x24, 0xfe]); // fldcw [rsp - 2]
}
