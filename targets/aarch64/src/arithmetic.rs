//! Constants, extensions, sums, products and quotients.

use crate::bits::bits;
use crate::immediates::{is_arithmetic, logical};
use isel_core::Const;
use isel_core::encode::Encoder;

isel_macros::patterns! { arithmetic:
    codes Wide { W = 0, X = 1 }
    codes Sum { ADD = 0, ADDS = 1, SUB = 2, SUBS = 3 }
    codes Long { S = 0b0010, U = 0b1010 }
    format AddImmediate(sf, op, d, n, imm, is_shifted) = [sf: 1, op: 2, 0b100010, is_shifted: 1, imm: 12, n: 5, d: 5];
    format AddShifted(sf, op, d, n, m, by) = [sf: 1, op: 2, 0b01011, by[6..8], 0b0, m: 5, by[0..6], n: 5, d: 5];
    format AddExtended(sf, op, d, n, m, by) = [sf: 1, op: 2, 0b01011001, m: 5, by: 6, n: 5, d: 5];
    format TwoSources(sf, op, d, n, m) = [sf: 1, 0b0011010110, m: 5, op: 6, n: 5, d: 5];
    format ThreeSources(sf, op, d, n, m, a) = [sf: 1, 0b0011011, op[1..4], m: 5, op[0], a: 5, n: 5, d: 5];
    format MoveWide(sf, op, d, imm, place) = [sf: 1, op: 2, 0b100101, place: 2, imm: 16, d: 5];

    rule zero32: 0: i32 => wzr;
    rule zero64: 0: i64 => xzr;
    #[zeroes(gpr64)]
    inst MOVi32imm(c: Int32) -> gpr32 = c encodes { constant(out, 32, d.value(), c.value()) };
    // The narrow form has more masks, and fills its half with ones.
    rule narrow_constant: const c: i64 if c.fits_unsigned(32) && c.unsigned() >> 16 == 0xffff && c.trailing_zeros() < 16
        => gpr64 { sub_32: MOVi32imm({ c }), ..zero };
    inst MOVi64imm(c: Int64) -> gpr64 = c encodes { constant(out, 64, d.value(), c.value()) };

    #[zeroes(gpr64)]
    inst MOVW as ORRWrs(zero: gpr32 = wzr, x: gpr32, shift: Int32 = 0) -> gpr32 means x
        encodes LogicShifted(0, Logic.ORR, d, zero, x, shift);
    inst MOVX as ORRXrs(zero: gpr64 = xzr, x: gpr64, shift: Int32 = 0) -> gpr64 means x
        encodes LogicShifted(1, Logic.ORR, d, zero, x, shift);
    inst MOVXsp as ADDXri(x: gpr64sp, c: Int32 = 0, shift: Int32 = 0) -> gpr64sp means x
        encodes AddImmediate(1, Sum.ADD, d, x, c, shift);
    // `llc` drops the move where the instruction before it has zeroed the upper half already.
    rule zext: zext(x) => gpr64 { sub_32: MOVW(x), ..zero };
    rule anyext: anyext(x) => gpr64 { sub_32: x, ..undef };
    rule trunc: trunc(x): i32 => x.sub_32;

    fragment uxtb(x) = and(x, 0xff);
    fragment uxth(x) = and(x, 0xffff);
    fragment sxtb(x) = sext_in<i8>(x);
    fragment sxth(x) = sext_in<i16>(x);
    fragment uxtb64(x) = zext(uxtb(x: i32));
    fragment uxth64(x) = zext(uxth(x: i32));
    fragment sxtb64(x) = sext(sxtb(x: i32));
    fragment sxth64(x) = sext(sxth(x: i32));

    for (R, T, TOP, GPR, SP, ZR) in [(W, i32, 31, gpr32, gpr32sp, wzr), (X, i64, 63, gpr64, gpr64sp, xzr)] {
        imm [<Arithmetic R>](c): T if is_arithmetic(c)
            => { if c.fits_unsigned(12) { c } else { c >> 12 } }, { if c.fits_unsigned(12) { 0 } else { 12 } };
        for (SHIFT, KIND) in [(shl, 0), (srl, 1), (sra, 2), (rotr, 3)] {
            imm [<By_ SHIFT R>](n): T in 0..=TOP => { n | KIND << 6 };
        }

        inst [<ADD R rr>](a: GPR, b: GPR) -> GPR = add(a, b) encodes AddShifted(Wide.R, Sum.ADD, d, a, b, 0);
        inst [<ADDS R rr>](a: GPR, b: GPR) -> (GPR, nzcv) means (add(a, b), compare_sum(a, b))
            encodes AddShifted(Wide.R, Sum.ADDS, d, a, b, 0);
        rule carry: compare_sum(a, b) => [<ADDS R rr>](a, b).1;
        #[prefer(1)]
        rule low_sum: add<paired>(a, b) => [<ADDS R rr>](a, b).0;
        // As one instruction, a difference and a compare of the same values are merged later.
        inst [<SUBS R rr>](a: GPR, b: GPR) -> (GPR, nzcv) = (sub(a, b), compare(a, b))
            encodes AddShifted(Wide.R, Sum.SUBS, d, a, b, 0);

        inst [<ADDS R ri>](a: SP, c: [<Arithmetic R>]) -> (_: GPR, nzcv) = compare_sum(a, c)
            encodes AddImmediate(Wide.R, Sum.ADDS, d, a, c, { c.parts()[1].value() / 12 });
        inst [<SUBS R ri>](a: SP, c: [<Arithmetic R>]) -> (GPR, nzcv) means (sub(a, c), compare(a, c))
            encodes AddImmediate(Wide.R, Sum.SUBS, d, a, c, { c.parts()[1].value() / 12 });
        rule add_negative: add(a, const c) => [<SUBS R ri>](a, { -c }).0;
        rule compare_constant: compare(a, const c) => [<SUBS R ri>](a, c).1;
        rule compare_negative: compare(a, const c: T) if c != 0 => [<ADDS R ri>](a, { -c });

        for SHIFT in [shl, srl, sra] {
            inst [<ADD R _ SHIFT>] as [<ADD R rs>](a: GPR, b: GPR, n: [<By_ SHIFT R>]) -> GPR = add(a, SHIFT(b, n))
                encodes AddShifted(Wide.R, Sum.ADD, d, a, b, n);
            inst [<SUBS R _ SHIFT>] as [<SUBS R rs>](a: GPR, b: GPR, n: [<By_ SHIFT R>]) -> (GPR, nzcv)
                = (sub(a, SHIFT(b, n)), compare(a, SHIFT(b, n))) encodes AddShifted(Wide.R, Sum.SUBS, d, a, b, n);
        }

        inst [<MADD R rrr>](a: GPR, b: GPR, c: GPR) -> GPR = add(mul(a, b), c) encodes ThreeSources(Wide.R, 0, d, a, b, c);
        inst [<MSUB R rrr>](a: GPR, b: GPR, c: GPR) -> GPR = sub(c, mul(a, b)) encodes ThreeSources(Wide.R, 1, d, a, b, c);
        rule multiply: mul(a, b) => [<MADD R rrr>](a, b, ZR);
        rule multiply_negated: neg(mul(a, b)) => [<MSUB R rrr>](a, b, ZR);
        rule multiply_by_next: mul(a, add(b, 1)) => [<MADD R rrr>](a, b, a);
        rule multiply_by_complement: mul(a, sub(1, b)) => [<MSUB R rrr>](a, b, a);
        rule multiply_by_shift: mul(x, const c: T) if (c - 1).is_power_of_two()
            => [<ADD R _shl>](x, x, { (c - 1).trailing_zeros() });

        inst [<SDIV R r>](a: GPR, b: GPR) -> GPR = sdiv(a, b) encodes TwoSources(Wide.R, 3, d, a, b);
        inst [<UDIV R r>](a: GPR, b: GPR) -> GPR = udiv(a, b) encodes TwoSources(Wide.R, 2, d, a, b);
    }

    inst ADDWri(a: gpr32sp, c: ArithmeticW) -> gpr32sp = add(a, c)
        encodes AddImmediate(0, Sum.ADD, d, a, c, { c.parts()[1].value() / 12 });
    // Frame layout adds a slot's offset to the immediate, and ignores its shift.
    imm Low12: i64 in 0..=4095;
    inst ADDXri(a: gpr64sp | slot, c: Low12, shift: Int32 = 0) -> gpr64sp = add(a, c)
        encodes AddImmediate(1, Sum.ADD, d, a, c, shift);
    inst ADDXri_high as ADDXri(a: gpr64sp, c: ArithmeticX) -> gpr64sp = add(a, c)
        encodes AddImmediate(1, Sum.ADD, d, a, c, { c.parts()[1].value() / 12 });

    for (R, T, GPR, SP, EXTEND, KIND) in [
        (W, i32, gpr32, gpr32sp, uxtb, 0), (W, i32, gpr32, gpr32sp, uxth, 1),
        (W, i32, gpr32, gpr32sp, sxtb, 4), (W, i32, gpr32, gpr32sp, sxth, 5),
        (X, i64, gpr64, gpr64sp, uxtb64, 0), (X, i64, gpr64, gpr64sp, uxth64, 1),
        (X, i64, gpr64, gpr64sp, sxtb64, 4), (X, i64, gpr64, gpr64sp, sxth64, 5),
        (X, i64, gpr64, gpr64sp, zext, 2), (X, i64, gpr64, gpr64sp, sext, 6),
    ] {
        imm [<By_ EXTEND>](n): T in 0..=4 => { n | KIND << 3 };
        inst [<ADD_ EXTEND>] as [<ADD R rx>](a: SP, b: gpr32, n: [<By_ EXTEND>]) -> SP = add(a, shl(EXTEND(b), n))
            encodes AddExtended(Wide.R, Sum.ADD, d, a, b, n);
        inst [<SUBS_ EXTEND>] as [<SUBS R rx>](a: SP, b: gpr32, n: [<By_ EXTEND>]) -> (GPR, nzcv)
            = (sub(a, shl(EXTEND(b), n)), compare(a, shl(EXTEND(b), n))) encodes AddExtended(Wide.R, Sum.SUBS, d, a, b, n);
        rule add_extended: add(a, EXTEND(b)) => [<ADD_ EXTEND>](a, b, 0);
        rule sub_extended: sub(a, EXTEND(b)) => [<SUBS_ EXTEND>](a, b, 0).0;
        rule compare_extended: compare(a, EXTEND(b)) => [<SUBS_ EXTEND>](a, b, 0).1;
    }

    for (SIGN, EXTEND, FITS, HIGH) in [(S, sext, fits_signed, mulhs), (U, zext, fits_unsigned, mulhu)] {
        fragment [<Product SIGN>](a, b) =
            | mul(EXTEND(a), EXTEND(b))
            | mul(EXTEND(a), const c) if c.FITS(32) with b = const { c };
        inst [<SIGN MADDLrrr>](a: gpr32, b: gpr32, c: gpr64) -> gpr64 means add(mul(EXTEND(a), EXTEND(b)), c)
            encodes ThreeSources(1, Long.SIGN, d, a, b, c);
        inst [<SIGN MSUBLrrr>](a: gpr32, b: gpr32, c: gpr64) -> gpr64 means sub(c, mul(EXTEND(a), EXTEND(b)))
            encodes ThreeSources(1, Long.SIGN + 1, d, a, b, c);
        rule long_product: [<Product SIGN>](a, b) => [<SIGN MADDLrrr>](a, b, xzr);
        rule long_product_add: add([<Product SIGN>](a, b), c) => [<SIGN MADDLrrr>](a, b, c);
        rule long_product_sub: sub(c, [<Product SIGN>](a, b)) => [<SIGN MSUBLrrr>](a, b, c);
        inst [<SIGN MULHrr>](a: gpr64, b: gpr64) -> gpr64 = HIGH(a, b) encodes ThreeSources(1, Long.SIGN + 2, d, a, b, 31);
    }
    rule low_signed_product: mul(sext_in<i32>(a), sext_in<i32>(b)) => SMADDLrrr(a.sub_32, b.sub_32, xzr);
    fragment LowProduct(a, b) = mul(and(a, 0xffff_ffff), b) if b.fits_unsigned(32);
    rule low_product: LowProduct(a, b): i64 => UMADDLrrr(a.sub_32, b.sub_32, xzr);
    rule low_product_add: add(LowProduct(a, b), c): i64 => UMADDLrrr(a.sub_32, b.sub_32, c);
}

/// Puts a constant in a register, 16 bits at a time, but for the pieces that the first instruction gets right.
pub fn constant(out: &mut Encoder, width: u32, d: i64, value: i64) {
    const INVERTED: i64 = 0;
    const ZEROED: i64 = 2;
    const KEEPING: i64 = 3;
    let sf = i64::from(width == 64);
    let pieces = || (0..width as i64 / 16).map(|place| (place, value >> (16 * place) & 0xffff));
    let others = |background: i64| pieces().filter(move |piece| piece.1 != background);
    let background = if others(0xffff).count() < others(0).count() { 0xffff } else { 0 };
    if others(background).count() > 1
        && let Some(mask) = logical(Const::new(value, width))
    {
        return bits::LogicImmediate(out, sf, 2, d, 31, mask as i64);
    }
    let mut rest = others(background);
    let (place, first) = rest.next().unwrap_or((0, background));
    arithmetic::MoveWide(
        out,
        sf,
        if background == 0 { ZEROED } else { INVERTED },
        d,
        first ^ background,
        place,
    );
    rest.for_each(|(place, piece)| arithmetic::MoveWide(out, sf, KEEPING, d, piece, place));
}
