//! Shifts, fields and counts of bits. An amount has 32 bits, whatever is shifted.

isel_macros::patterns! { bits:
    for (T, BITS) in [(i16, 16), (i32, 32), (i64, 64)] { imm [<Amount BITS>]: T in 0..=BITS - 1; }
    for (OP, NAME, EXTEND) in [(shl, SHL, zext), (srl, SRL, zext), (sra, SRA, sext)] {
        for (BITS, CLASS) in [(16, b16), (32, b32), (64, b64)] {
            inst [<NAME BITS _ri>](x: CLASS, n: [<Amount BITS>]) -> CLASS = OP(x, n);
        }
        inst [<NAME 16 _rr>](x: b16, n: b32) -> b16 means trunc(OP(EXTEND(x: i16): i32, n)): i16;
        inst [<NAME 32 _rr>](x: b32, n: b32) -> b32 = OP(x: i32, n);
        inst [<NAME 64 _rr>](x: b64, n: b32) -> b64 = OP(x: i64, zext(n: i32));
        rule shift_short: OP(x: i16, n) => [<NAME 16 _rr>](x, zext(n): i32);
        rule shift_long: OP(x: i64, n) => [<NAME 64 _rr>](x, trunc(n): i32);
    }

    inst SHF_L_WRAP_r(low: b32, high: b32, n: b32) -> b32 = fshl(high: i32, low, n);
    inst SHF_R_WRAP_r(low: b32, high: b32, n: b32) -> b32 = fshr(high: i32, low, n);
    inst SHF_R_WRAP_i(low: b32, high: b32, n: Amount32) -> b32 means fshr(high, low, n);
    rule funnel_by_constant: fshr(high: i32, low, const n) => SHF_R_WRAP_i(low, high, { n.unsigned() % 32 });
    for (OP, SIDE) in [(rotl, L), (rotr, R)] {
        rule rotate: OP(x: i32, n) => [<SHF_ SIDE _WRAP_r>](x, x, n);
    }
    rule rotate_right_by_constant: rotr(x: i32, const n) => SHF_R_WRAP_i(x, x, { n.unsigned() % 32 });
    rule rotate_left_by_constant: rotl(x: i32, const n) => SHF_R_WRAP_i(x, x, { (-n).unsigned() % 32 });

    for (T, BITS, CLASS) in [(i32, 32, b32), (i64, 64, b64)] {
        inst [<BFE_U BITS rii>](x: CLASS, start: [<Amount BITS>], length: [<Amount BITS>]) -> CLASS
            means and(srl(x, start), sub(shl(1, length), 1));
        rule field: and(srl(x: T, const start), const mask) if mask.is_low_mask() && mask != -1
            => [<BFE_U BITS rii>](x, start, { mask.count_ones() });
        inst [<BREV_b BITS>](x: CLASS) -> CLASS = bitreverse(x: T);
        expand trailing_zeros: cttz(x: T) => ctlz(bitreverse(x));
    }
    for (OP, NAME) in [(ctpop, POPC), (ctlz, CLZ)] {
        inst [<NAME r32>](x: b32) -> b32 = OP(x: i32);
        inst [<NAME r64>](x: b64) -> b32 = trunc(OP(x: i64)): i32;
        rule count_long: OP(x: i64) => CVT_u64_u32([<NAME r64>](x));
    }
    expand short_ones: ctpop(x: i16) => trunc(ctpop(zext(x): i32));
    expand short_leading_zeros: ctlz(x: i16) => trunc(add(ctlz(zext(x): i32), -16));
    expand short_reverse: bitreverse(x: i16) => trunc(srl(bitreverse(zext(x): i32), 16));

    // A digit of the selector names one of eight bytes, or with its high bit that byte's sign.
    op picked_byte(low: i32, high: i32, digit: i32) -> i32 means {
        let word = select(icmp<eq>(and(digit, 4), 0), low, high);
        let byte = srl(word, shl(and(digit, 3), 3));
        and(select(icmp<eq>(and(digit, 8), 0), byte, sra(sext_in<i8>(byte), 7)), 0xff)
    };
    #[intrinsic("llvm.nvvm.prmt")]
    op pick_bytes(low: i32, high: i32, selector: i32) -> i32 means or(
        or(picked_byte(low, high, selector), shl(picked_byte(low, high, srl(selector, 4)), 8)),
        or(shl(picked_byte(low, high, srl(selector, 8)), 16), shl(picked_byte(low, high, srl(selector, 12)), 24)),
    );
    inst PRMT_B32rrr(low: b32, high: b32, selector: b32, mode: Int = 0) -> b32 = pick_bytes(low, high, selector);
    inst PRMT_B32rri(low: b32, high: b32, selector: Int, mode: Int = 0) -> b32 = pick_bytes(low, high, selector);
    expand swap_short: bswap(x: i16) => or(srl(x, 8), shl(x, 8));
    expand swap_word: bswap(x: i32) => pick_bytes(x, x, 0x0123);
    expand swap_long: bswap(x: i64) => or(shl(zext(bswap(trunc(x): i32)), 32), zext(bswap(trunc(srl(x, 32)): i32)));

    for (NARROW, FROM, WIDE, TO, BITS, NAME) in [(i16, b16, i32, b32, 16, V2I16toI32), (i32, b32, i64, b64, 32, V2I32toI64)] {
        inst NAME(low: FROM, high: FROM) -> TO = or(zext(low: NARROW), shl(zext(high: NARROW), BITS)): WIDE;
    }
    inst I32toI16H(x: b32) -> b16 = trunc(srl(x: i32, 16)): i16;
    inst I64toI32H(x: b64) -> b32 = trunc(srl(x: i64, 32)): i32;
}
