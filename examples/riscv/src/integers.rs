//! Constants, arithmetic and compares.

isel_macros::patterns! { integers:
    rule zero: 0: i64 => x0;
    rule small_constant: const c: i64 => ADDI(x0, c);
    inst PseudoMovImm(c: Any) -> gpr = c;

    inst ADDI(a: gpr | slot, c: Small) -> gpr = add(a, c);
    for (NAME, OP) in [(ANDI, and), (ORI, or), (XORI, xor)] {
        inst NAME(a: gpr, c: Small) -> gpr = OP(a, c);
    }
    for (NAME, OP) in [
        (ADD, add), (SUB, sub), (AND, and), (OR, or), (XOR, xor), (MUL, mul), (MULH, mulhs), (MULHU, mulhu),
        (DIV, sdiv), (DIVU, udiv), (REM, srem), (REMU, urem),
    ] {
        inst NAME(a: gpr, b: gpr) -> gpr = OP(a, b);
    }

    imm Amount: i64 in 0..=63;
    for (NAME, SHIFT) in [(SLL, shl), (SRL, srl), (SRA, sra)] {
        inst [<NAME I>](x: gpr, n: Amount) -> gpr = SHIFT(x, n);
        inst NAME(x: gpr, n: gpr) -> gpr = SHIFT(x, n);
    }
    rule low_bits: and(x, const mask) if mask.is_low_mask() && !mask.fits_signed(12)
        => SRLI(SLLI(x, { mask.leading_zeros() }), { mask.leading_zeros() });

    // An `i32` has no class, so the builder holds it in an `i64` and extends it where that matters.
    inst ADDIW(a: gpr, c: Small) -> gpr = sext_in<i32>(add(a, c));
    rule sign_extend: sext_in<i32>(x) => ADDIW(x, 0);
    for (NAME, OP) in [(ADDW, add), (SUBW, sub), (MULW, mul)] {
        inst NAME(a: gpr, b: gpr) -> gpr = sext_in<i32>(OP(a, b));
    }

    inst SLTI(a: gpr, c: Small) -> gpr = icmp<slt>(a, c);
    inst SLTIU(a: gpr, c: Small) -> gpr = icmp<ult>(a, c);
    for (NAME, LESS, GREATER, AT_MOST, AT_LEAST) in [(SLT, slt, sgt, sle, sge), (SLTU, ult, ugt, ule, uge)] {
        inst NAME(a: gpr, b: gpr) -> gpr = icmp<LESS>(a, b);
        rule greater: icmp<GREATER>(a, b) => NAME(b, a);
        rule at_most: icmp<AT_MOST>(a, b) => XORI(NAME(b, a), 1);
        rule at_least: icmp<AT_LEAST>(a, b) => XORI(NAME(a, b), 1);
    }
    rule is_zero: icmp<eq>(x, 0) => SLTIU(x, 1);
    rule is_not_zero: icmp<ne>(x, 0) => SLTU(x0, x);
    rule equal: icmp<eq>(a, b) => SLTIU(xor(a, b), 1);
    rule unequal: icmp<ne>(a, b) => SLTU(x0, xor(a, b));
}
