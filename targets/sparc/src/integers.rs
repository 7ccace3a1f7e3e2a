//! Constants, arithmetic, logic and shifts.

isel_macros::patterns! { integers:
    imm Upper(c): i32 if c.trailing_zeros() >= 10 => { c >> 10 };
    imm Amount: i32 in 0..=31;

    rule zero: 0: i32 => g0;
    rule small_constant: const c: i32 => ORri(g0, c);
    inst SETHIi(c: Upper) -> intregs = c;
    rule constant: const c: i32 => OR_low(SETHIi_any({ c }), { c });
    imm AnyUpper(c): i32 => { c >> 10 };
    imm AnyLower(c): i32 => { c & 1023 };
    inst SETHIi_any as SETHIi(c: AnyUpper) -> intregs means and(c, -1024);
    inst OR_low as ORri(a: intregs, c: AnyLower) -> intregs means or(a, and(c, 1023));

    inst ADDri(a: intregs | slot, c: Small) -> intregs = add(a, c);
    rule slot_address: slot s => ADDri(s, 0);

    for (NAME, OP) in [(AND, and), (OR, or), (XOR, xor)] {
        inst [<NAME ri>](a: intregs, c: Small) -> intregs = OP(a, c);
    }
    for (NAME, OP) in [(ADD, add), (SUB, sub), (AND, and), (OR, or), (XOR, xor), (ANDN, and_not), (ORN, or_not)] {
        inst [<NAME rr>](a: intregs, b: intregs) -> intregs = OP(a, b);
    }
    rule and_inverse: and(a, const c) if !c.fits_signed(13) && (!c).trailing_zeros() >= 10 => ANDNrr(a, SETHIi({ !c }));
    inst XNORrr(a: intregs, b: intregs) -> intregs = not(xor(a, b));

    fragment Low5(n) = and(n, const mask) if mask & 31 == 31 | n;
    for (NAME, SHIFT) in [(SLL, shl), (SRL, srl), (SRA, sra)] {
        inst [<NAME ri>](x: intregs, n: Amount) -> intregs = SHIFT(x, n);
        inst [<NAME rr>](x: intregs, n: intregs) -> intregs means SHIFT(x, and(n, 31));
        rule shift: SHIFT(x, Low5(n)) => [<NAME rr>](x, n);
    }

    // The register Y holds the upper word of a product, and of a dividend.
    #[written(register_first)]
    inst WRITE_Y as COPY(x: intregs) -> y means bitcast(x);
    #[written(register_last)]
    inst READ_Y as COPY(upper: y) -> intregs means bitcast(upper);
    for (SIGN, HIGH) in [(S, mulhs), (U, mulhu)] {
        inst [<SIGN MULrr>](a: intregs, b: intregs) -> (intregs, y) means (mul(a, b), bitcast(HIGH(a, b)));
        rule high_product: HIGH(a, b) => READ_Y([<SIGN MULrr>](a, b).1);
    }
    #[clobbers(y)]
    inst SMULri(a: intregs, c: Small) -> intregs = mul(a, c);
    rule product: mul(a, b) => UMULrr(a, b).0;

    #[clobbers(y)] {
        inst SDIVrr(a: intregs, b: intregs, upper: y) -> intregs
            means select(icmp<eq>(bitcast(upper), sra(a, 31)), sdiv(a, b), undef);
        inst UDIVrr(a: intregs, b: intregs, upper: y) -> intregs
            means select(icmp<eq>(bitcast(upper): i32, 0), udiv(a, b), undef);
    }
    rule signed_quotient: sdiv(a, b) => SDIVrr(a, b, WRITE_Y(SRAri(a, 31)));
    rule quotient: udiv(a, b) => UDIVrr(a, b, WRITE_Y(g0));
}
