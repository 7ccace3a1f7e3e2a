//! Shifts and rotations. An amount in a register counts modulo 32, or for 64 bits modulo 64.

use crate::formats::{immediate, integer};

isel_macros::patterns! { shifts:
    codes Shift { ROL = 0, ROR = 1, SHL = 4, SHR = 5, SAR = 7 }
    codes ShiftAny { SHL = 0x66_0f_38_f7, SHR = 0xf2_0f_38_f7, SAR = 0xf3_0f_38_f7 }
    format ByConstant(bits, digit, rm, n) = {
        integer(out, bits.value(), if n.value() == 1 { 0xd1 } else { 0xc1 }, *digit, rm);
        if n.value() != 1 {
            immediate(out, 8, *n)
        }
    };

    // The lowest byte of an amount, without a mask that the instruction applies itself.
    for (N, T, KEPT) in [(8, i8, 31), (16, i16, 31), (32, i32, 31), (64, i64, 63)] {
        fragment [<Unmasked N>](n) = and(n, const mask: T) if mask & KEPT == KEPT | n: T;
    }
    fragment Amount8(count) = Unmasked8(count);
    fragment Amount16(count) = Unmasked16(n) with count = trunc(n);
    fragment Amount32(count) = zext(Unmasked8(count)) | Unmasked32(n) with count = trunc(n);
    fragment Amount64(count) =
        | zext(and(n, const mask: i32)) if mask & 63 == 63 with count = trunc(n)
        | zext(n: i32) with count = trunc(n)
        | zext(count: i8)
        | Unmasked64(n) with count = trunc(n);

    // A narrow value can be shifted by more than its width.
    for (NAME, SHIFT, EXTEND) in [(SHL, shl, zext), (SHR, srl, zext), (SAR, sra, sext)] {
        for (N, GPR) in [(8, gr8), (16, gr16)] {
            inst [<NAME N rCL>](x: GPR, n: cl) -> (tied x, _: eflags) means trunc(SHIFT(EXTEND(x): i32, zext(and(n, 31))))
                encodes Int(N, 0xd3, Shift.NAME, x);
            rule shift_narrow: SHIFT(x, [<Amount N>](n)) => [<NAME N rCL>](x, n);
        }
        for (N, T, TOP, GPR) in [(32, i32, 31, gr32), (64, i64, 63, gr64)] {
            #[feature(bmi2)] {
                #[zeroes(gr64)]
                inst [<NAME X N rr>](x: GPR, n: GPR) -> GPR means SHIFT(x, and(n, TOP)) encodes Vex(N, ShiftAny.NAME, d, n, x);
                rule shift_by_any: SHIFT(x, [<Count N>](n)) => [<NAME X N rr>](x, n);
            }
            #[zeroes(gr64)]
            inst [<NAME N rCL>](x: GPR, n: cl) -> (tied x, _: eflags) means SHIFT(x, zext(and(n, TOP)))
                encodes Int(N, 0xd3, Shift.NAME, x);
            rule shift: SHIFT(x, [<Amount N>](n)) => [<NAME N rCL>](x, n);
        }
    }
    fragment Count32(count) = zext(Unmasked8(n)) with count = anyext(n) | Unmasked32(count);
    fragment Count64(count) =
        | zext(and(n, const mask: i32)) if mask & 63 == 63 with count = anyext(n)
        | zext(n: i32) with count = anyext(n)
        | zext(n: i8) with count = anyext(n)
        | Unmasked64(count);

    for (N, T, TOP, GPR, LOAD) in [
        (8, i8, 7, gr8, load8), (16, i16, 15, gr16, load16), (32, i32, 31, gr32, load32), (64, i64, 63, gr64, load64),
    ] {
        imm [<Bit N>]: T in 0..=TOP;
        // A shift by nothing would leave the flags alone.
        imm [<Distance N>]: T in 1..=TOP;
        #[zeroes(gr64)] #[prefer(1)] {
            // A sum can have a result of its own, with `LEA`.
            rule double: shl(x, 1) => [<ADD N rr>](x, x).0;
            #[flags(examine)]
            for (NAME, OP) in [(SHL, shl), (SHR, srl), (SAR, sra)] {
                inst [<NAME N ri>](x: GPR, n: [<Distance N>]) -> (tied x, _: eflags) = OP(x, n)
                    encodes ByConstant(N, Shift.NAME, x, n);
            }
            for (NAME, OP) in [(ROL, rotl), (ROR, rotr)] {
                inst [<NAME N ri>](x: GPR, n: [<Bit N>]) -> (tied x, _: eflags) = OP(x, n) encodes ByConstant(N, Shift.NAME, x, n);
            }
        }
        for (NAME, OP) in [(SHL, shl), (SHR, srl), (SAR, sra)] {
            inst [<NAME N mi>](m: Memory, n: [<Bit N>]) -> _: eflags = store(OP(LOAD(m), n), m)
                encodes ByConstant(N, Shift.NAME, m, n);
        }
    }
    for (NAME, ROTATE) in [(ROL, rotl), (ROR, rotr)] {
        inst [<NAME 8rCL>](x: gr8, n: cl) -> (tied x, _: eflags) = ROTATE(x, n) encodes Int(8, 0xd3, Shift.NAME, x);
        for (N, GPR) in [(16, gr16), (32, gr32), (64, gr64)] {
            #[zeroes(gr64)]
            inst [<NAME N rCL>](x: GPR, n: cl) -> (tied x, _: eflags) means ROTATE(x, zext(n)) encodes Int(N, 0xd3, Shift.NAME, x);
            rule rotate: ROTATE(x, [<Amount N>](n)) => [<NAME N rCL>](x, n);
        }
    }
    #[prefer(1)]
    rule swap_two_bytes: bswap(x) => ROL16ri(x, 8);

    for (N, T, GPR) in [(32, i32, gr32), (64, i64, gr64)] {
        #[zeroes(gr64)] {
            #[feature(bmi2)] #[prefer(2)] {
                inst [<RORX N ri>](x: GPR, n: [<Bit N>]) -> GPR = rotr(x, n) encodes [Vex(N, 0xf2_0f_3a_f0, d, noreg, x), Byte(n)];
                rule rotate_left_anywhere: rotl(x, const n: T) => [<RORX N ri>](x, { -n & (N - 1) });
            }
            #[prefer(1)]
            inst [<SHRD N rri8>](low: GPR, high: GPR, n: [<Bit N>]) -> (tied low, _: eflags) = fshr(high, low, n)
                encodes [Int(N, 0x0f_ac, high, low), Byte(n)];
            inst [<SHRD N rrCL>](low: GPR, high: GPR, n: cl) -> (tied low, _: eflags) means fshr(high, low, zext(n))
                encodes Int(N, 0x0f_ad, high, low);
            inst [<SHLD N rrCL>](high: GPR, low: GPR, n: cl) -> (tied high, _: eflags) means fshl(high, low, zext(n))
                encodes Int(N, 0x0f_a5, low, high);
        }
        rule funnel_right: fshr(high, low, [<Amount N>](n)) => [<SHRD N rrCL>](low, high, n);
        rule funnel_left: fshl(high, low, [<Amount N>](n)) => [<SHLD N rrCL>](high, low, n);
    }
}
