//! Constants, loads, stores, and changes of width.

use crate::formats::{immediate, in_opcode, integer};
use crate::names::fixup;

isel_macros::patterns! { moves:
    codes Narrow { 8 = 0, 16 = 1 }
    format Constant(d, c) = {
        if c.value() == 0 && out.flags_are_dead() {
            return integer(out, 32, 0x31, *d, d);
        }
        in_opcode(out, 32, 0xb8, *d);
        immediate(out, 32, *c)
    };

    #[zeroes(gr64)] {
        inst MOV32r0() -> (gr32, _: eflags) = 0 encodes Int(32, 0x31, d, d);
        inst MOV32ri(c: Imm32) -> gr32 = c encodes Constant(d, c);
        inst MOV32rr(x: gr32) -> gr32 means x encodes Int(32, 0x89, x, d);
    }
    inst MOV64rr(x: gr64) -> gr64 means x encodes Int(64, 0x89, x, d);
    inst MOV8ri(c: Imm8) -> gr8 = c encodes [Plus(8, 0xb0, d), Imm(8, c)];
    inst MOV16ri(c: Imm16) -> gr16 = c encodes [Plus(16, 0xb8, d), Imm(16, c)];
    rule zero: 0: i64 => gr64 { sub_32bit: MOV32r0(), ..zero };
    // These spare the flags where that matters, so they can be made again anywhere.
    #[feature(native)] #[prefer(1)] {
        rule movable_zero: 0: i32 => MOV32ri(0);
        rule movable_wide_zero: 0: i64 => MOV32ri64(0);
    }
    rule unsigned_constant: const c: i64 => MOV32ri64(c);
    inst MOV64ri32(c: Imm64) -> gr64 = c encodes [Int(64, 0xc7, 0, d), Imm(64, c)];
    inst MOV64ri(c: Address) -> gr64 = c encodes [
        Plus(64, 0xb8, d),
        { let value = out.fix(fixup::ABSOLUTE64, *c, 0); out.integer::<8>(value) },
    ];

    rule zext: zext(x: i32) => gr64 { sub_32bit: MOV32rr(x), ..zero };
    rule anyext: anyext(x: i32) => gr64 { sub_32bit: x, ..undef };
    rule trunc: trunc(x: i64): i32 => x.sub_32bit;
    inst MOVSX64rr32(x: gr32) -> gr64 = sext(x) encodes Int(64, 0x63, d, x);
    inst MOVSX64rm32(m: Memory) -> gr64 = sext(load(m): i32) encodes Int(64, 0x63, d, m);
    rule sext_in_word: sext_in<i32>(x) => MOVSX64rr32(x.sub_32bit);
    #[prefer(2)]
    rule low_word: and(x, 0xffff_ffff): i64 => gr64 { sub_32bit: MOV32rr(x.sub_32bit), ..zero };

    // A narrow load fills its whole register, so that it waits for no earlier value and needs no extension.
    fragment load8(address) = trunc(load<i8>(address): i32): i8;
    fragment load16(address) = trunc(load<i16>(address): i32): i16;
    fragment load32(address) = load(address): i32;
    fragment load64(address) = load(address): i64;

    for (N, T, GPR, PART, MASK) in [(8, i8, gr8, sub_8bit, 0xff), (16, i16, gr16, sub_16bit, 0xffff)] {
        #[zeroes(gr64)] {
            inst [<MOVZX32rr N>](x: GPR) -> gr32 = zext(x) encodes Int(32, 0x0f_b6 + Narrow.N, d, x);
            inst [<MOVSX32rr N>](x: GPR) -> gr32 = sext(x) encodes Int(32, 0x0f_be + Narrow.N, d, x);
            inst [<MOVZX32rm N>](m: Memory) -> gr32 = load<T>(m) encodes Int(32, 0x0f_b6 + Narrow.N, d, m);
            inst [<MOVSX32rm N>](m: Memory) -> gr32 = sext([<load N>](m)) encodes Int(32, 0x0f_be + Narrow.N, d, m);
        }
        inst [<MOVSX64rr N>](x: GPR) -> gr64 = sext(x) encodes Int(64, 0x0f_be + Narrow.N, d, x);
        inst [<MOVSX64rm N>](m: Memory) -> gr64 = sext([<load N>](m)) encodes Int(64, 0x0f_be + Narrow.N, d, m);

        rule zext_wide: zext(x: T) => gr64 { sub_32bit: [<MOVZX32rr N>](x), ..zero };
        rule anyext_narrow: anyext(x: T) => gr32 { PART: x, ..undef };
        rule anyext_wide: anyext(x: T) => gr64 { sub_32bit: gr32 { PART: x, ..undef }, ..undef };
        rule trunc_narrow: trunc(x: i32): T => x.PART;
        rule trunc_wide: trunc(x: i64): T => x.sub_32bit.PART;
        #[prefer(2)] {
            rule mask: and(x, MASK): i32 => [<MOVZX32rr N>](x.PART);
            rule mask_wide: and(x, MASK): i64 => gr64 { sub_32bit: [<MOVZX32rr N>](x.sub_32bit.PART), ..zero };
        }
        rule sext_in: sext_in<T>(x: i32) => [<MOVSX32rr N>](x.PART);
        rule sext_in_wide: sext_in<T>(x: i64) => [<MOVSX64rr N>](x.sub_32bit.PART);

        expand load_narrow: load<plain | relaxed | acquire | seq_cst>(address): T => trunc(load<T>(address): i32);
    }
    rule zext_byte: zext(x: i8) => MOVZX32rr8(x).sub_16bit;
    rule sext_byte: sext(x: i8) => MOVSX32rr8(x).sub_16bit;
    rule anyext_byte: anyext(x: i8) => gr16 { sub_8bit: x, ..undef };
    rule trunc_byte: trunc(x: i16) => x.sub_8bit;

    #[zeroes(gr64)]
    inst MOV32rm(m: Memory) -> gr32 = load(m) encodes Int(32, 0x8b, d, m);
    inst MOV64rm(m: Memory) -> gr64 = load(m) encodes Int(64, 0x8b, d, m);
    expand load_byte: load<i8, plain | relaxed | acquire | seq_cst>(address): i16 => trunc(load<i8>(address): i32);
    for NARROW in [i8, i16, i32] {
        expand load_into_wide: load<NARROW, plain | relaxed | acquire | seq_cst>(address): i64 => zext(load<NARROW>(address): i32);
    }
    for (NARROW, WIDE) in [(i8, i16), (i8, i32), (i8, i64), (i16, i32), (i16, i64), (i32, i64)] {
        expand store_part: store<NARROW, plain | relaxed | release | seq_cst>(x: WIDE, address) => store(trunc(x): NARROW, address);
    }

    for (N, GPR, I) in [(8, gr8, i), (16, gr16, i), (32, gr32, i), (64, gr64, i32)] {
        inst [<MOV N mr>](m: Memory, x: GPR) = store(x, m) encodes Int(N, 0x89, x, m);
        inst [<MOV N m I>](m: Memory, c: [<Imm N>]) = store(c, m) encodes [Int(N, 0xc7, 0, m), Imm(N, c)];
    }

    #[feature(movbe)]
    for (N, GPR) in [(32, gr32), (64, gr64)] {
        #[zeroes(gr64)]
        inst [<MOVBE N rm>](m: Memory) -> GPR = bswap(load(m)) encodes Int(N, 0x0f_38_f0, d, m);
        inst [<MOVBE N mr>](m: Memory, x: GPR) = store(bswap(x), m) encodes Int(N, 0x0f_38_f1, x, m);
    }
    #[feature(movbe)] {
        inst MOVBE16rm(m: Memory) -> gr16 = bswap(load16(m)) encodes Int(16, 0x0f_38_f0, d, m);
        inst MOVBE16mr(m: Memory, x: gr16) = store(bswap(x), m) encodes Int(16, 0x0f_38_f1, x, m);
    }
}
