//! Constants, arithmetic and compares.

use crate::formats::formats;
use isel_core::encode::Encoder;

isel_macros::patterns! { integers:
    codes Op {
        ADDI = 0b000_0010011, SLTI = 0b010_0010011, SLTIU = 0b011_0010011, ADDIW = 0b000_0011011,
        XORI = 0b100_0010011, ORI = 0b110_0010011, ANDI = 0b111_0010011,
        SLLI = 0b001_0010011, SRLI = 0b101_0010011, SRAI = 0b010000_101_0010011,
        ADD = 0b000_0110011, SLL = 0b001_0110011, SLT = 0b010_0110011, SLTU = 0b011_0110011,
        XOR = 0b100_0110011, SRL = 0b101_0110011, OR = 0b110_0110011, AND = 0b111_0110011,
        SUB = 0b0100000_000_0110011, SRA = 0b0100000_101_0110011,
        MUL = 0b1_000_0110011, MULH = 0b1_001_0110011, MULHU = 0b1_011_0110011,
        DIV = 0b1_100_0110011, DIVU = 0b1_101_0110011, REM = 0b1_110_0110011, REMU = 0b1_111_0110011,
        ADDW = 0b000_0111011, SUBW = 0b0100000_000_0111011, MULW = 0b1_000_0111011,
        AUIPC = 0b0010111, JAL = 0b1101111, JALR = 0b1100111,
    }

    rule zero: 0: i64 => x0;
    rule small_constant: const c: i64 => ADDI(x0, c);
    inst PseudoMovImm(c: Any) -> gpr = c encodes { constant(out, d.value(), c.value()) };

    inst MV_GPR as ADDI(x: gpr, zero: Small = 0) -> gpr means x encodes ADDI(d, x, zero);
    inst ADDI(a: gpr | slot, c: Small) -> gpr = add(a, c) encodes I(Op.ADDI, d, a, c);
    for (NAME, OP) in [(ANDI, and), (ORI, or), (XORI, xor)] {
        inst NAME(a: gpr, c: Small) -> gpr = OP(a, c) encodes I(Op.NAME, d, a, c);
    }
    for (NAME, OP) in [
        (ADD, add), (SUB, sub), (AND, and), (OR, or), (XOR, xor), (MUL, mul), (MULH, mulhs), (MULHU, mulhu),
        (DIV, sdiv), (DIVU, udiv), (REM, srem), (REMU, urem),
    ] {
        inst NAME(a: gpr, b: gpr) -> gpr = OP(a, b) encodes R(Op.NAME, d, a, b);
    }

    imm Amount: i64 in 0..=63;
    for (NAME, SHIFT) in [(SLL, shl), (SRL, srl), (SRA, sra)] {
        inst [<NAME I>](x: gpr, n: Amount) -> gpr = SHIFT(x, n) encodes Shift(Op.[<NAME I>], d, x, n);
        inst NAME(x: gpr, n: gpr) -> gpr = SHIFT(x, n) encodes R(Op.NAME, d, x, n);
    }
    rule low_bits: and(x, const mask) if mask.is_low_mask() && !mask.fits_signed(12)
        => SRLI(SLLI(x, { mask.leading_zeros() }), { mask.leading_zeros() });

    // An `i32` has no class, so the builder holds it in an `i64` and extends it where that matters.
    inst ADDIW(a: gpr, c: Small) -> gpr = sext_in<i32>(add(a, c)) encodes I(Op.ADDIW, d, a, c);
    rule sign_extend: sext_in<i32>(x) => ADDIW(x, 0);
    for (NAME, OP) in [(ADDW, add), (SUBW, sub), (MULW, mul)] {
        inst NAME(a: gpr, b: gpr) -> gpr = sext_in<i32>(OP(a, b)) encodes R(Op.NAME, d, a, b);
    }

    inst SLTI(a: gpr, c: Small) -> gpr = icmp<slt>(a, c) encodes I(Op.SLTI, d, a, c);
    inst SLTIU(a: gpr, c: Small) -> gpr = icmp<ult>(a, c) encodes I(Op.SLTIU, d, a, c);
    for (NAME, LESS, GREATER, AT_MOST, AT_LEAST) in [(SLT, slt, sgt, sle, sge), (SLTU, ult, ugt, ule, uge)] {
        inst NAME(a: gpr, b: gpr) -> gpr = icmp<LESS>(a, b) encodes R(Op.NAME, d, a, b);
        rule greater: icmp<GREATER>(a, b) => NAME(b, a);
        rule at_most: icmp<AT_MOST>(a, b) => XORI(NAME(b, a), 1);
        rule at_least: icmp<AT_LEAST>(a, b) => XORI(NAME(a, b), 1);
    }
    rule is_zero: icmp<eq>(x, 0) => SLTIU(x, 1);
    rule is_not_zero: icmp<ne>(x, 0) => SLTU(x0, x);
    rule equal: icmp<eq>(a, b) => SLTIU(xor(a, b), 1);
    rule unequal: icmp<ne>(a, b) => SLTU(x0, xor(a, b));
}

/// The upper bits come first, and then the lowest 12 are added.
fn constant(out: &mut Encoder, d: i64, value: i64) {
    const LUI: i64 = 0x37;
    const ADDI: i64 = 0x13;
    const SLLI: i64 = 0x93;
    let low = value << 52 >> 52;
    let rest = value.wrapping_sub(low);
    if rest == 0 {
        return formats::I(out, ADDI, d, 0, low);
    } else if i32::try_from(rest).is_ok() {
        formats::U(out, LUI, d, rest >> 12);
    } else {
        constant(out, d, rest >> rest.trailing_zeros());
        formats::Shift(out, SLLI, d, d, rest.trailing_zeros().into());
    }
    if low != 0 {
        formats::I(out, ADDI, d, d, low);
    }
}
