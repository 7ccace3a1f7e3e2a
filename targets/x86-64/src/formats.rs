//! The forms of an instruction: prefixes, opcode, ModRM, SIB, displacement and immediate.
//!
//! An opcode is written as the manual has it, with its prefix and escapes: `0x66_0f_38_00`. A `48`
//! before the escape stands for REX.W, or for VEX.W.

use crate::names::feature::AVX;
use crate::names::register::{DIL, FP0, FP6, FS, RIP, SPL, YMM0, YMM15};
use crate::names::{fixup, relocation};
use isel_core::Register;
use isel_core::encode::{Encoder, Fixup, Operand, Part};

isel_macros::patterns! { formats:
    fixup absolute64 = 1, low [value: 64];
    fixup absolute32 = 10, absolute [value: 32];
    fixup signed32 = 11, signed [value: 32];
    fixup absolute16 = 12, absolute [value: 16];
    fixup absolute8 = 14, absolute [value: 8];
    fixup relative64 = 24, relative [value: 64];
    fixup relative32 = 2, relative [value: 32];
    fixup relative16 = 13, relative [value: 16];
    fixup relative8 = 15, relative [value: 8];
    fixup call32 = 4, relative [value: 32] for stub;
    fixup listed_call = 41, listed relative [value: 32];
    fixup listed_load = 42, listed relative [value: 32] for listed;
    fixup general_dynamic = 19 for listed_with_module;
    fixup local_dynamic = 20 for module_of;
    fixup module_offset = 21 for from_module;
    fixup listed_thread_offset = 22 for listed_from_thread;
    fixup thread_offset = 23 for from_thread;

    // `reg` is a register, or the digit that extends the opcode. For 8 bits, the opcode loses its lowest bit.
    format Int(bits, opcode, reg, rm) = { integer(out, bits.value(), opcode.value(), *reg, rm) };
    format Plus(bits, opcode, reg) = { in_opcode(out, bits.value(), opcode.value(), *reg) };
    format Imm(bits, c) = { immediate(out, bits.value(), *c) };
    format Alu(bits, operation, rm, c) = { with_constant(out, bits.value(), operation.value(), rm, *c) };
    // With AVX, each instruction has a VEX prefix, which also names `first`.
    format Sse(opcode, reg, first, rm) = { vector(out, opcode.value(), *reg, *first, rm) };
    format Vex(bits, opcode, reg, first, rm) = { vex(out, Opcode::new(opcode.value(), bits.value()), *reg, *first, rm) };
    // An immediate. A displacement before it counts from its end.
    format Byte(byte) = { immediate(out, 8, *byte) };
    format Bytes(all) = { out.bytes(&all.value().to_be_bytes()[all.value().leading_zeros() as usize / 8..]) };
    format Short(opcode, to) = { jump(out, opcode.value(), *to, fixup::RELATIVE8) };
    format Near(opcode, to) = { jump(out, opcode.value(), *to, fixup::CALL32) };

    // A choice without a conditional move: a branch to `done` past `Otherwise`.
    format Unless(d, otherwise, then, cc, done) = {
        let (kept, code) = if d.value() == then.value() { (then, cc.value()) } else { (otherwise, cc.value() ^ 1) };
        copy(out, *d, kept);
        jump(out, 0x70 + code, *done, fixup::RELATIVE8)
    };
    format Otherwise(d, otherwise, then) = { copy(out, *d, if d.value() == then.value() { otherwise } else { then }) };
}

const STACK: i64 = 4;
/// As a base, this number needs a displacement, since without one it stands for no base.
const FRAME: i64 = 5;

#[derive(Clone, Copy)]
pub struct Opcode {
    prefix: u8,
    /// 0 without an escape, and 1 to 3 after `0f`, `0f 38` and `0f 3a`.
    map: u8,
    byte: u8,
    is_wide: bool,
}

impl Opcode {
    #[inline]
    pub fn new(written: i64, bits: i64) -> Opcode {
        let (map, before) = match written >> 8 {
            escape if escape & 0xffff == 0x0f38 => (2, escape >> 16),
            escape if escape & 0xffff == 0x0f3a => (3, escape >> 16),
            escape if escape & 0xff == 0x0f => (1, escape >> 8),
            prefix => (0, prefix),
        };
        let has_w = before & 0xff == 0x48;
        let prefix = (if has_w { before >> 8 } else { before }) as u8;
        Opcode { prefix, map, byte: written as u8, is_wide: has_w || bits == 64 }
    }
}

#[inline]
fn is_among(part: Part, first: Register, last: Register) -> bool {
    part.register()
        .is_some_and(|register| (first.index()..=last.index()).contains(&register.index()))
}

/// The bits R, X and B: the fourth of each register's number.
#[inline]
fn extensions(reg: Part, rm: Operand) -> u8 {
    let index = rm.parts().get(2).map_or(0, |index| index.value());
    (reg.value() >> 3 << 2 | index >> 3 << 1 | rm.value() >> 3) as u8
}

#[inline]
fn segment(out: &mut Encoder, rm: Operand) {
    if let Some(segment) = rm.parts().get(4).and_then(|segment| segment.register()) {
        out.byte(if segment == FS { 0x64 } else { 0x65 });
    }
}

#[inline]
fn prefixed(out: &mut Encoder, opcode: Opcode, reg: Part, rm: Operand) {
    if opcode.prefix != 0 {
        out.byte(opcode.prefix);
    }
    let rex = u8::from(opcode.is_wide) << 3 | extensions(reg, rm);
    // Without REX, the numbers of these four would name `ah` to `bh`.
    if rex != 0 || is_among(reg, SPL, DIL) || is_among(*rm, SPL, DIL) {
        out.byte(0x40 | rex);
    }
    match opcode.map {
        0 => out.byte(opcode.byte),
        1 => out.bytes(&[0x0f, opcode.byte]),
        map => out.bytes(&[0x0f, if map == 2 { 0x38 } else { 0x3a }, opcode.byte]),
    }
}

pub fn integer(out: &mut Encoder, bits: i64, opcode: i64, reg: Part, rm: Operand) {
    segment(out, rm);
    if bits == 16 {
        out.byte(0x66);
    }
    prefixed(out, Opcode::new(if bits == 8 { opcode & !1 } else { opcode }, bits), reg, rm);
    modrm(out, reg.value(), rm)
}

pub fn in_opcode(out: &mut Encoder, bits: i64, opcode: i64, reg: Part) {
    if bits == 16 {
        out.byte(0x66);
    }
    prefixed(out, Opcode::new(opcode + (reg.value() & 7), bits), Part::ABSENT, Operand(&[reg]))
}

pub fn vector(out: &mut Encoder, opcode: i64, reg: Part, first: Part, rm: Operand) {
    match out.has_feature(AVX) {
        true => vex(out, Opcode::new(opcode, 0), reg, first, rm),
        false => integer(out, 0, opcode, reg, rm),
    }
}

pub fn vex(out: &mut Encoder, opcode: Opcode, reg: Part, first: Part, rm: Operand) {
    segment(out, rm);
    let is_long = [reg, first, *rm].into_iter().any(|part| is_among(part, YMM0, YMM15));
    let prefix =
        [0, 0x66, 0xf3, 0xf2].iter().position(|&prefix| prefix == opcode.prefix).unwrap_or(0);
    let last = (!first.value() as u8 & 15) << 3 | u8::from(is_long) << 2 | prefix as u8;
    match !extensions(reg, rm) << 5 {
        inverted if inverted & 0x60 == 0x60 && opcode.map == 1 && !opcode.is_wide => {
            out.bytes(&[0xc5, inverted & 0x80 | last, opcode.byte])
        }
        inverted => out.bytes(&[
            0xc4,
            inverted | opcode.map,
            u8::from(opcode.is_wide) << 7 | last,
            opcode.byte,
        ]),
    }
    modrm(out, reg.value(), rm)
}

#[inline]
fn fields(high: i64, middle: i64, low: i64) -> u8 {
    (high << 6 | (middle & 7) << 3 | low & 7) as u8
}

fn modrm(out: &mut Encoder, reg: i64, rm: Operand) {
    let &[base, scale, index, displacement, _] = rm.parts() else {
        return out.byte(fields(3, reg, rm.value()));
    };
    let is_indexed = index.register().is_some();
    if base.register() == Some(RIP) {
        out.byte(fields(0, reg, FRAME));
        return displaced(out, displacement, true);
    }
    let number = if base.register().is_some() { base.value() & 7 } else { FRAME };
    let mode = match displacement.value() {
        _ if base.register().is_none() => 0,
        0 if number != FRAME => 0,
        -128..=127 => 1,
        _ => 2,
    };
    if is_indexed || number == STACK || base.register().is_none() {
        let index = if is_indexed { index.value() } else { STACK };
        out.bytes(&[
            fields(mode, reg, STACK),
            fields(scale.value().trailing_zeros() as i64, index, number),
        ]);
    } else {
        out.byte(fields(mode, reg, number));
    }
    match mode {
        1 => out.byte(displacement.value() as u8),
        0 if base.register().is_some() => {}
        _ => displaced(out, displacement, false),
    }
}

/// Four bytes that are extended with their sign. If `is_relative`, they count from their end.
fn displaced(out: &mut Encoder, part: Part, is_relative: bool) {
    let fixup = match part.relocation() {
        Some(relocation::LISTED) => fixup::LISTED_LOAD,
        Some(relocation::LISTED_FROM_THREAD) => fixup::LISTED_THREAD_OFFSET,
        Some(relocation::FROM_THREAD) => fixup::THREAD_OFFSET,
        Some(relocation::FROM_MODULE) => fixup::MODULE_OFFSET,
        _ if is_relative => fixup::RELATIVE32,
        _ => fixup::SIGNED32,
    };
    let value = out.fix(fixup, part, if is_relative { -4 } else { 0 });
    out.integer::<4>(value)
}

pub fn immediate(out: &mut Encoder, bits: i64, part: Part) {
    out.lengthen(bits.min(32) as usize / 8);
    match bits {
        8 | 16 if !(-1 << (bits - 1)..1 << bits).contains(&part.value()) => {
            out.refuse("its immediate is too wide")
        }
        8 => out.byte(part.value() as u8),
        16 => out.integer::<2>(part.value()),
        32 => {
            let value = out.fix(fixup::ABSOLUTE32, part, 0);
            out.integer::<4>(value)
        }
        _ => displaced(out, part, false),
    }
}

/// One of the eight operations from `add` to `cmp`, in its shortest form.
pub fn with_constant(out: &mut Encoder, bits: i64, operation: i64, rm: Operand, c: Part) {
    let is_short = bits > 8 && i8::try_from(c.value()).is_ok();
    if !is_short && rm.parts().len() == 1 && rm.value() == 0 {
        in_opcode(out, bits, 8 * operation + 4 + i64::from(bits > 8), Part::ABSENT);
    } else {
        integer(out, bits, if is_short { 0x83 } else { 0x81 }, Part::number(operation), rm);
    }
    immediate(out, if is_short { 8 } else { bits }, c)
}

/// `base + index + displacement`, as the parts of a memory operand.
pub fn address(base: Part, index: Part, displacement: Part) -> [Part; 5] {
    let (base, index) = if index.value() == STACK { (index, base) } else { (base, index) };
    [base, Part::number(1), index, displacement, Part::ABSENT]
}

pub fn jump(out: &mut Encoder, opcode: i64, to: Part, fixup: Fixup) {
    prefixed(out, Opcode::new(opcode, 0), Part::ABSENT, Operand(&[Part::ABSENT]));
    let zeros = &[0; 4][..if fixup == fixup::RELATIVE8 { 1 } else { 4 }];
    out.fix(fixup, to, -(zeros.len() as i64));
    out.bytes(zeros)
}

fn copy(out: &mut Encoder, to: Part, from: Operand) {
    match is_among(to, FP0, FP6) {
        _ if to.value() == from.value() => {}
        true => out.bytes(&[0xd9, 0xc0 + from.value() as u8, 0xdd, 0xd9 + to.value() as u8]),
        false => vector(out, 0x0f_28, to, Part::ABSENT, from),
    }
}
