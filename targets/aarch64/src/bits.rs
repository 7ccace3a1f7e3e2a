//! Logic, shifts, bit fields and bit counts.

use crate::immediates::logical;

isel_macros::patterns! { bits:
    codes Logic { AND = 0b000, BIC = 0b001, ORR = 0b010, ORN = 0b011, EOR = 0b100, EON = 0b101, ANDS = 0b110 }
    codes Variable { LSLV = 8, LSRV = 9, ASRV = 10, RORV = 11 }
    format LogicImmediate(sf, op, d, n, mask) = [sf: 1, op[1..3], 0b100100, mask: 13, n: 5, d: 5];
    format LogicShifted(sf, op, d, n, m, by) = [sf: 1, op[1..3], 0b01010, by[6..8], op[0], m: 5, by[0..6], n: 5, d: 5];
    format BitField(sf, op, d, n, right, last) = [sf: 1, op: 2, 0b100110, sf: 1, right: 6, last: 6, n: 5, d: 5];
    format Extract(sf, d, n, m, lowest) = [sf: 1, 0b00100111, sf: 1, 0b0, m: 5, lowest: 6, n: 5, d: 5];
    format OneSource(sf, op, d, n) = [sf: 1, 0b1011010110_00000, op: 6, n: 5, d: 5];

    fragment bic(a, b) = and(a, not(b));
    fragment orn(a, b) = or(a, not(b));
    fragment eon(a, b) = xor(a, not(b));

    for (R, T, BITS, TOP, GPR, SP, ZR) in [
        (W, i32, 32, 31, gpr32, gpr32sp, wzr),
        (X, i64, 64, 63, gpr64, gpr64sp, xzr),
    ] {
        imm [<Logical R>](c): T if logical(c).is_some() => { logical(c).unwrap_or(0) };
        imm [<Bit R>]: T in 0..=TOP;

        for (NAME, OP) in [(AND, and), (ORR, or), (EOR, xor)] {
            inst [<NAME R ri>](a: GPR, c: [<Logical R>]) -> SP = OP(a, c) encodes LogicImmediate(Wide.R, Logic.NAME, d, a, c);
        }
        for (NAME, OP) in [(AND, and), (ORR, or), (EOR, xor), (BIC, bic), (ORN, orn), (EON, eon)] {
            inst [<NAME R rr>](a: GPR, b: GPR) -> GPR = OP(a, b) encodes LogicShifted(Wide.R, Logic.NAME, d, a, b, 0);
            for SHIFT in [shl, srl, sra, rotr] {
                inst [<NAME R _ SHIFT>] as [<NAME R rs>](a: GPR, b: GPR, n: [<By_ SHIFT R>]) -> GPR = OP(a, SHIFT(b, n))
                    encodes LogicShifted(Wide.R, Logic.NAME, d, a, b, n);
            }
        }
        rule not: not(x) => [<ORN R rr>](ZR, x);
        rule not_xor: not(xor(a, b)) => [<EON R rr>](a, b);
        for SHIFT in [shl, srl, sra] {
            rule not_shifted: not(SHIFT(x, const n)) => [<ORN R _ SHIFT>](ZR, x, n);
        }
        inst [<ANDS R ri>](a: GPR, c: [<Logical R>]) -> (_: GPR, nzcv) = test(a, c)
            encodes LogicImmediate(Wide.R, Logic.ANDS, d, a, c);
        inst [<ANDS R rr>](a: GPR, b: GPR) -> (_: GPR, nzcv) = test(a, b) encodes LogicShifted(Wide.R, Logic.ANDS, d, a, b, 0);

        for (NAME, SHIFT) in [(LSLV, shl), (LSRV, srl), (ASRV, sra), (RORV, rotr)] {
            inst [<NAME R r>](x: GPR, n: GPR) -> GPR means SHIFT(x, and(n, TOP)) encodes TwoSources(Wide.R, Variable.NAME, d, x, n);
            rule shift: SHIFT(x, [<Amount R>](n)) => [<NAME R r>](x, n);
        }
        inst [<EXTR R rri>](high: GPR, low: GPR, n: [<Bit R>]) -> GPR = fshr(high, low, n) encodes Extract(Wide.R, d, high, low, n);
        rule rotate: rotr(x, const n) => [<EXTR R rri>](x, x, n);

        // Bits `right..=last` go to the bottom; or, if `right` is greater, bits `0..=last` move up
        // by the width less `right`.
        fragment [<unsigned_field R>](x, right, last) = srl(shl(x, sub(TOP, last)), and(add(sub(TOP, last), right), TOP));
        fragment [<signed_field R>](x, right, last) = sra(shl(x, sub(TOP, last)), and(add(sub(TOP, last), right), TOP));
        #[zeroes(gpr64)]
        inst [<UBFM R ri>](x: GPR, right: [<Bit R>], last: [<Bit R>]) -> GPR means [<unsigned_field R>](x, right, last)
            encodes BitField(Wide.R, 2, d, x, right, last);
        inst [<SBFM R ri>](x: GPR, right: [<Bit R>], last: [<Bit R>]) -> GPR means [<signed_field R>](x, right, last)
            encodes BitField(Wide.R, 0, d, x, right, last);
        inst [<BFM R ri>](into: GPR, x: GPR, right: [<Bit R>], last: [<Bit R>]) -> tied into
            means or(bic(into, [<unsigned_field R>](-1, right, last)), [<unsigned_field R>](x, right, last))
            encodes BitField(Wide.R, 1, d, x, right, last);

        rule shift_left: shl(x, const n: T) => [<UBFM R ri>](x, { -n & TOP }, { -n + TOP });
        for (FIELD, RIGHT) in [(UBFM, srl), (SBFM, sra)] {
            rule shift_right: RIGHT(x, const n) => [<FIELD R ri>](x, n, TOP);
            rule shift_twice: RIGHT(shl(x, const up: T), const down) if down.unsigned() < BITS
                => [<FIELD R ri>](x, { (down - up) & TOP }, { -up + TOP });
        }
        rule extract: and(srl(x, const n: T), const mask) if mask.is_low_mask()
            => [<UBFM R ri>](x, n, { (n.unsigned().min(TOP) + mask.count_ones() as u64 - 1).min(TOP) });
        rule extract_masked: srl(and(x, const mask: T), const n) if (mask >> n).is_low_mask()
            => [<UBFM R ri>](x, n, { TOP - mask.leading_zeros() });
        rule place: shl(and(x, const mask: T), const n) if mask.is_low_mask() && n != 0 && n.unsigned() < BITS
            => [<UBFM R ri>](x, { -n & TOP }, { (mask << n).count_ones() - 1 });
        rule place_masked: and(shl(x, const n: T), const mask) if n != 0 && (mask >> n).is_low_mask()
            => [<UBFM R ri>](x, { -n & TOP }, { (mask >> n).count_ones() - 1 });
        for (NARROW, LAST) in [(i8, 7), (i16, 15)] {
            rule extend: sext_in<NARROW>(x) => [<SBFM R ri>](x, 0, LAST);
            rule extract_signed: sext_in<NARROW>(srl(x, const n: T)) => [<SBFM R ri>](x, n, { n + LAST });
            rule extract_after_signed_shift: sext_in<NARROW>(sra(x, const n: T)) if n.unsigned() <= TOP - LAST
                => [<SBFM R ri>](x, n, { n + LAST });
            rule place_signed: shl(sext_in<NARROW>(x), const n: T) if n != 0 && n.unsigned() < TOP - LAST => [<SBFM R ri>](x, { -n & TOP }, LAST);
            rule shift_extended: sra(sext_in<NARROW>(x), const n: T) if n.unsigned() <= LAST => [<SBFM R ri>](x, n, LAST);
        }

        rule insert_low: or(and(into, const keep: T), and(x, const mask)) if mask.is_low_mask() && keep == !mask
            => [<BFM R ri>](into, x, 0, { mask.count_ones() - 1 });
        rule insert: or(and(into, const keep: T), and(shl(x, const n), const mask))
            if n != 0 && (mask >> n).is_low_mask() && keep == !(mask >> n << n)
            => [<BFM R ri>](into, x, { -n & TOP }, { (mask >> n).count_ones() - 1 });

        inst [<CLZ R r>](x: GPR) -> GPR = ctlz(x) encodes OneSource(Wide.R, 4, d, x);
        inst [<RBIT R r>](x: GPR) -> GPR = bitreverse(x) encodes OneSource(Wide.R, 0, d, x);
        inst [<REV R r>](x: GPR) -> GPR = bswap(x) encodes OneSource(Wide.R, 2 + Wide.R, d, x);
        rule trailing_zeros: cttz(x) => [<CLZ R r>]([<RBIT R r>](x));
    }

    // A shift reads only the low bits of its amount.
    fragment AmountW(n) = and(n, const mask: i32) if mask & 31 == 31 | sub(31, and(x, 31)) with n = ORNWrr(wzr, x) | n;
    fragment AmountX(n) =
        | zext(and(low, const mask: i32)) if mask & 63 == 63 with n = gpr64 { sub_32: low, ..undef }
        | zext(low: i32) with n = gpr64 { sub_32: low, ..undef }
        | and(n, const mask: i64) if mask & 63 == 63
        | sub(63, and(x, 63)) with n = ORNXrr(xzr, x)
        | n;

    // Fields of a 32-bit value, in a 64-bit register.
    fragment Extended(wide, last) =
        | sext(sxtb(x)) with wide = gpr64 { sub_32: x, ..undef }, last = 7
        | sext(sxth(x)) with wide = gpr64 { sub_32: x, ..undef }, last = 15
        | sext(x) with wide = gpr64 { sub_32: x, ..undef }, last = 31;
    rule sext: Extended(wide, last) => SBFMXri(wide, 0, last);
    rule mask_widened: and(zext(x), const mask: i64) if mask.fits_unsigned(32) && logical(mask).is_some()
        => ANDXri(gpr64 { sub_32: x, ..undef }, mask);
    rule sext_in_word: sext_in<i32>(x) => SBFMXri(x, 0, 31);
    rule sext_shifted: shl(Extended(wide, const last), const n) if n != 0 && n.unsigned() < 32 => SBFMXri(wide, { -n & 63 }, last);
    rule zext_shifted: shl(zext(x), const n) if n != 0 && n.unsigned() <= 32 => UBFMXri(gpr64 { sub_32: x, ..undef }, { -n & 63 }, 31);
    rule sext_of_shift: sext(sra(x, const n: i32)) if n.unsigned() < 32 => SBFMXri(gpr64 { sub_32: x, ..undef }, { n }, 31);
    rule extract_narrowed: and(trunc(srl(x, const n: i64)), const mask: i32) if mask.is_low_mask()
        => UBFMXri(x, n, { (n.unsigned().min(63) + mask.count_ones() as u64 - 1).min(63) }).sub_32;
}
