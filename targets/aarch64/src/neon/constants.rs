//! Vectors with one constant in all lanes. Others come from a register or from memory.

use crate::immediates::{byte_mask, shifted_byte};

isel_macros::patterns! { constants: #[feature(neon)] {
    format ShiftedByte(q, op, is_half, d, imm, shift)
        = [0b0, q: 1, op: 1, 0b0111100000, imm[5..8], is_half: 1, shift[3..5], 0b001, imm[0..5], d: 5];
    format WithShiftedByte(q, op, is_half, d, imm, shift)
        = [0b0, q: 1, op: 1, 0b0111100000, imm[5..8], is_half: 1, shift[3..5], 0b101, imm[0..5], d: 5];

    imm Byte(c): i32 in -128..=127 => { c & 255 };
    imm ByteMask(c): i64 if byte_mask(c).is_some() => { byte_mask(c).unwrap_or(0) };
    for BITS in [16, 32] {
        imm [<Shifted BITS>](c): i32 if shifted_byte(c, BITS).is_some()
            => { shifted_byte(c, BITS).unwrap_or_default().0 }, { shifted_byte(c, BITS).unwrap_or_default().1 };
        imm [<Inverted BITS>](c): i32 if shifted_byte(!c, BITS).is_some()
            => { shifted_byte(!c, BITS).unwrap_or_default().0 }, { shifted_byte(!c, BITS).unwrap_or_default().1 };
    }

    for (CLASS, BYTES, BY_BYTE, WORDS, BY_MASK) in [
        (fpr64, v8i8, MOVIv8b_ns, v1i64, MOVID), (fpr128, v16i8, MOVIv16b_ns, v2i64, MOVIv2d_ns),
    ] {
        inst BY_BYTE(c: Byte) -> CLASS = splat(c): BYTES encodes LaneImmediate(Whole.CLASS, 0, 0b1110, d, c);
        inst BY_MASK(c: ByteMask) -> CLASS = splat(c): WORDS encodes LaneImmediate(Whole.CLASS, 1, 0b1110, d, c);
        // Processors treat this form of zero as free.
        #[priority(1)]
        rule zeros: splat(0): T => BY_MASK(0);
    }
    for (V, CLASS, BITS) in [(v4i16, fpr64, 16), (v8i16, fpr128, 16), (v2i32, fpr64, 32), (v4i32, fpr128, 32)] {
        inst [<MOVI V>](c: [<Shifted BITS>]) -> CLASS = splat(c): V
            encodes ShiftedByte(Whole.CLASS, 0, { BITS == 16 }, d, c.0, c.1);
        inst [<MVNI V>](c: [<Inverted BITS>]) -> CLASS = splat(c): V
            encodes ShiftedByte(Whole.CLASS, 1, { BITS == 16 }, d, c.0, c.1);
        inst [<ORR V>](x: CLASS, c: [<Shifted BITS>]) -> tied x = or(x, splat(c)): V
            encodes WithShiftedByte(Whole.CLASS, 0, { BITS == 16 }, d, c.0, c.1);
        inst [<BIC V>](x: CLASS, c: [<Inverted BITS>]) -> tied x = and(x, splat(c)): V
            encodes WithShiftedByte(Whole.CLASS, 1, { BITS == 16 }, d, c.0, c.1);
    }
    for (V, INTS, CLASS, F) in [(v2f32, v2i32, fpr64, S), (v4f32, v4i32, fpr128, S), (v2f64, v2i64, fpr128, D)] {
        inst [<FMOV V _ns>](bits: [<Float F>]) -> CLASS means splat(bits): INTS
            encodes LaneImmediate(Whole.CLASS, Precision.F, 0b1111, d, bits);
        rule small_floats: splat(const c): V => [<FMOV V _ns>]({ c });
    }
    // A byte with ones below it.
    for (NAME, OP, FLIP) in [(MOVI, 0, 0), (MVNI, 1, -1)] {
        imm [<Filled NAME>](c): i32 if (c ^ FLIP).fits_unsigned(16) && (c ^ FLIP) & 0xff == 0xff || (c ^ FLIP).fits_unsigned(24) && (c ^ FLIP) & 0xffff == 0xffff
            => { (c ^ FLIP) >> if (c ^ FLIP).fits_unsigned(16) { 8 } else { 16 } }, { if (c ^ FLIP).fits_unsigned(16) { 264 } else { 272 } };
        for (V, SHAPE, CLASS) in [(v2i32, v2s, fpr64), (v4i32, v4s, fpr128)] {
            inst [<NAME SHAPE _msl>](c: [<Filled NAME>]) -> CLASS = splat(c): V
                encodes LaneImmediate(Whole.CLASS, OP, { 0b1100 + c.parts()[1].value() / 272 }, d, c.0);
        }
    }
}}
