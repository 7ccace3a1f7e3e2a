//! Constants, extensions, sums, products and quotients.

use crate::encoding::is_arithmetic;

isel_macros::patterns! { arithmetic:
    rule zero32: 0: i32 => wzr;
    rule zero64: 0: i64 => xzr;
    inst MOVi32imm(c: Int32) -> gpr32 = c;
    inst MOVi64imm(c: Int64) -> gpr64 = c;

    #[zeroes(gpr64)]
    inst MOVW as ORRWrs(zero: gpr32 = wzr, x: gpr32, shift: Int32 = 0) -> gpr32 means x;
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

        inst [<ADD R rr>](a: GPR, b: GPR) -> GPR = add(a, b);
        inst [<ADDS R rr>](a: GPR, b: GPR) -> (_: GPR, nzcv) = compare_sum(a, b);
        // As one instruction, a difference and a compare of the same values are merged later.
        inst [<SUBS R rr>](a: GPR, b: GPR) -> (GPR, nzcv) = (sub(a, b), compare(a, b));

        inst [<ADDS R ri>](a: SP, c: [<Arithmetic R>]) -> (_: GPR, nzcv) = compare_sum(a, c);
        inst [<SUBS R ri>](a: SP, c: [<Arithmetic R>]) -> (GPR, nzcv) means (sub(a, c), compare(a, c));
        rule add_negative: add(a, const c) => [<SUBS R ri>](a, { -c }).0;
        rule compare_constant: compare(a, const c) => [<SUBS R ri>](a, c).1;
        rule compare_negative: compare(a, const c: T) if c != 0 => [<ADDS R ri>](a, { -c });

        for SHIFT in [shl, srl, sra] {
            inst [<ADD R _ SHIFT>] as [<ADD R rs>](a: GPR, b: GPR, n: [<By_ SHIFT R>]) -> GPR = add(a, SHIFT(b, n));
            inst [<SUBS R _ SHIFT>] as [<SUBS R rs>](a: GPR, b: GPR, n: [<By_ SHIFT R>]) -> (GPR, nzcv)
                = (sub(a, SHIFT(b, n)), compare(a, SHIFT(b, n)));
        }

        inst [<MADD R rrr>](a: GPR, b: GPR, c: GPR) -> GPR = add(mul(a, b), c);
        inst [<MSUB R rrr>](a: GPR, b: GPR, c: GPR) -> GPR = sub(c, mul(a, b));
        rule multiply: mul(a, b) => [<MADD R rrr>](a, b, ZR);
        rule multiply_by_shift: mul(x, const c: T) if (c - 1).is_power_of_two()
            => [<ADD R _shl>](x, x, { (c - 1).trailing_zeros() });

        inst [<SDIV R r>](a: GPR, b: GPR) -> GPR = sdiv(a, b);
        inst [<UDIV R r>](a: GPR, b: GPR) -> GPR = udiv(a, b);
    }

    inst ADDWri(a: gpr32sp, c: ArithmeticW) -> gpr32sp = add(a, c);
    // Frame layout adds a slot's offset to the immediate, and ignores its shift.
    imm Low12: i64 in 0..=4095;
    inst ADDXri(a: gpr64sp | slot, c: Low12, shift: Int32 = 0) -> gpr64sp = add(a, c);
    inst ADDXri_high as ADDXri(a: gpr64sp, c: ArithmeticX) -> gpr64sp = add(a, c);

    for (R, T, GPR, SP, EXTEND, KIND) in [
        (W, i32, gpr32, gpr32sp, uxtb, 0), (W, i32, gpr32, gpr32sp, uxth, 1),
        (W, i32, gpr32, gpr32sp, sxtb, 4), (W, i32, gpr32, gpr32sp, sxth, 5),
        (X, i64, gpr64, gpr64sp, uxtb64, 0), (X, i64, gpr64, gpr64sp, uxth64, 1),
        (X, i64, gpr64, gpr64sp, sxtb64, 4), (X, i64, gpr64, gpr64sp, sxth64, 5),
        (X, i64, gpr64, gpr64sp, zext, 2), (X, i64, gpr64, gpr64sp, sext, 6),
    ] {
        imm [<By_ EXTEND>](n): T in 0..=4 => { n | KIND << 3 };
        inst [<ADD_ EXTEND>] as [<ADD R rx>](a: SP, b: gpr32, n: [<By_ EXTEND>]) -> SP = add(a, shl(EXTEND(b), n));
        inst [<SUBS_ EXTEND>] as [<SUBS R rx>](a: SP, b: gpr32, n: [<By_ EXTEND>]) -> (GPR, nzcv)
            = (sub(a, shl(EXTEND(b), n)), compare(a, shl(EXTEND(b), n)));
        rule add_extended: add(a, EXTEND(b)) => [<ADD_ EXTEND>](a, b, 0);
        rule sub_extended: sub(a, EXTEND(b)) => [<SUBS_ EXTEND>](a, b, 0).0;
        rule compare_extended: compare(a, EXTEND(b)) => [<SUBS_ EXTEND>](a, b, 0).1;
    }

    for (SIGN, EXTEND, FITS, HIGH) in [(S, sext, fits_signed, mulhs), (U, zext, fits_unsigned, mulhu)] {
        fragment [<Product SIGN>](a, b) =
            | mul(EXTEND(a), EXTEND(b))
            | mul(EXTEND(a), const c) if c.FITS(32) with b = const { c };
        inst [<SIGN MADDLrrr>](a: gpr32, b: gpr32, c: gpr64) -> gpr64 means add(mul(EXTEND(a), EXTEND(b)), c);
        inst [<SIGN MSUBLrrr>](a: gpr32, b: gpr32, c: gpr64) -> gpr64 means sub(c, mul(EXTEND(a), EXTEND(b)));
        rule long_product: [<Product SIGN>](a, b) => [<SIGN MADDLrrr>](a, b, xzr);
        rule long_product_add: add([<Product SIGN>](a, b), c) => [<SIGN MADDLrrr>](a, b, c);
        rule long_product_sub: sub(c, [<Product SIGN>](a, b)) => [<SIGN MSUBLrrr>](a, b, c);
        inst [<SIGN MULHrr>](a: gpr64, b: gpr64) -> gpr64 = HIGH(a, b);
    }
}
