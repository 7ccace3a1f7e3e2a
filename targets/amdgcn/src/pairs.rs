//! Integers of 64 bits, mostly by their halves.

isel_macros::patterns! { pairs:
    fragment low(x) = trunc(x: i64): i32;
    fragment high(x) = trunc(srl(x: i64, 32)): i32;

    imm Inline: i64 in -16..=64;
    inst S_MOV_B64(value: Inline) -> sgpr_64 = value;
    inst S_MOV_B64_IMM_PSEUDO(value: Long) -> sgpr_64 = value;
    rule double_constant: const c: f64 => S_MOV_B64_IMM_PSEUDO({ c });

    rule scalar_pair: build_pair<uniform>(a: i32, b) => sgpr_64 { sub0: a, sub1: b };
    rule pair: build_pair(a: i32, b) => vreg_64 { sub0: a, sub1: b };
    rule low_half: low(x) => x.sub0;
    rule high_half: high(x) => x.sub1;
    rule zero_extension: zext(x: i32) => build_pair(x, 0);
    rule sign_extension: sext(x: i32) => build_pair(x, sra(x, 31));
    expand extended_pair: build_pair(x: i32, 0) => zext(x);
    expand low_of_pair: low(build_pair(a, _)) => a;
    expand high_of_pair: srl(build_pair(_, b: i32), 32) => zext(b);
    for NARROW in [i8, i16] {
        expand narrow_extension: sext_in<NARROW>(x: i64) => sext(sext_in<NARROW>(low(x)));
    }
    expand word_extension: sext_in<i32>(x: i64) => sext(low(x));

    for (OP, NAME) in [(add, ADD), (sub, SUB)] {
        #[clobbers(scc)]
        inst [<S_ NAME _U64_PSEUDO>](a: sgpr_64, b: sgpr_64) -> sgpr_64 means OP(a, b): i64;
        rule scalar_with_carry: OP<uniform>(a: i64, b) => [<S_ NAME _U64_PSEUDO>](a, b);
        #[clobbers(vcc)] #[reads(exec)]
        inst [<V_ NAME _U64_PSEUDO>](a: vreg_64, b: vreg_64) -> vreg_64 = OP(a, b): i64;
    }
    for (OP, NAME) in [(and, AND), (or, OR), (xor, XOR)] {
        #[clobbers(scc)]
        inst [<S_ NAME _B64>](a: sgpr_64, b: sgpr_64) -> sgpr_64 means OP(a, b): i64;
        expand logic_with_constant: OP(x: i64, const c) => build_pair(OP(low(x), low(c)), OP(high(x), high(c)));
        rule scalar_logic: OP<uniform>(a: i64, b) => [<S_ NAME _B64>](a, b);
        rule logic: OP(a: i64, b)
            => vreg_64 { sub0: [<V_ NAME _B32_e64>](a.sub0, b.sub0), sub1: [<V_ NAME _B32_e64>](a.sub1, b.sub1) };
    }

    // An index that stays within 32 bits can be the offset of an access.
    expand short_shift: shl(zext(x: i32), const n) if n.unsigned() < 32 && x.fits_unsigned(32 - n.unsigned() as u32)
        => zext(shl(x, low(n)));
    expand far_left: shl(x: i64, const n) if n.unsigned() >= 32 => build_pair(0, shl(low(x), add(low(n), -32)));
    expand far_right: srl(x: i64, const n) if n.unsigned() > 32 => zext(srl(high(x), add(low(n), -32)));
    expand far_right_signed: sra(x: i64, const n) if n.unsigned() >= 32 => sext(sra(high(x), add(low(n), -32)));
    rule scalar_high_alone: srl<uniform>(x: i64, 32) => sgpr_64 { sub0: x.sub1, sub1: S_MOV_B32(0) };
    rule high_alone: srl(x: i64, 32) => vreg_64 { sub0: x.sub1, sub1: S_MOV_B32(0) };
    for (OP, SCALAR, VECTOR) in [
        (shl, S_LSHL_B64, V_LSHLREV_B64_e64), (srl, S_LSHR_B64, V_LSHRREV_B64_e64), (sra, S_ASHR_I64, V_ASHRREV_I64_e64),
    ] {
        #[clobbers(scc)]
        inst SCALAR(x: sgpr_64, n: sgpr_32) -> sgpr_64 means OP(x, zext(and(n: i32, 63))): i64;
        #[reads(exec)]
        inst VECTOR(n: vgpr_32, x: vreg_64) -> vreg_64 means OP(x, zext(and(n: i32, 63))): i64;
        rule scalar_long_shift_by: OP<uniform>(x: i64, const n) => SCALAR(x, S_MOV_B32({ n }));
        rule long_shift_by: OP(x: i64, const n) => VECTOR(S_MOV_B32({ n }), x);
        rule scalar_long_shift: OP<uniform>(x: i64, n) => SCALAR(x, n.sub0);
        rule long_shift: OP(x: i64, n) => VECTOR(n.sub0, x);
    }

    for (OP, EXTEND, HIGH, NAME) in [
        (unsigned_product, zext, S_MUL_HI_U32, V_MAD_U64_U32_e64), (signed_product, sext, S_MUL_HI_I32, V_MAD_I64_I32_e64),
    ] {
        op OP(a: i32, b: i32) -> i64 means mul(EXTEND(a), EXTEND(b));
        #[reads(exec)]
        inst NAME(a: vgpr_32, b: vgpr_32, c: vreg_64, clamp: Int = 0) -> (vreg_64, _: sgpr_64) means add(OP(a, b), c);
        rule scalar_wide_product: OP<uniform>(a, b) => sgpr_64 { sub0: S_MUL_I32(a, b), sub1: HIGH(a, b) };
        rule wide_product: OP(a, b) => NAME(a, b, S_MOV_B64(0));
        rule wide_product_sum: add(OP<divergent>(a, b), c) => NAME(a, b, c);
    }
    expand unsigned_factors: mul(a: i64, b) if a.fits_unsigned(32) && b.fits_unsigned(32) => unsigned_product(low(a), low(b));
    expand signed_factors: mul(a: i64, b) if a.fits_signed(32) && b.fits_signed(32) => signed_product(low(a), low(b));
    expand long_product: mul(a: i64, b) => {
        let product = unsigned_product(low(a), low(b));
        build_pair(low(product), add(add(mul(low(a), high(b)), mul(high(a), low(b))), high(product)))
    };

    expand long_count: ctpop(x: i64) => zext(add(ctpop(low(x)), ctpop(high(x))));
    expand long_leading_zeros: ctlz(x: i64) => zext(umin(first_high_bit(high(x)), add(ctlz(low(x)), 32)));
    expand long_trailing_zeros: cttz(x: i64) => zext(umin(first_low_bit(low(x)), add(cttz(high(x)), 32)));
    for OP in [bswap, bitreverse] {
        expand long_reversal: OP(x: i64) => build_pair(OP(high(x)), OP(low(x)));
    }
}
