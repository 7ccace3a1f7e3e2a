//! Integers of 32 bits: on the scalar unit where they are uniform, and else on the vector unit.

isel_macros::patterns! { integers:
    inst S_MOV_B32(value: Int) -> sgpr_32 = value;
    rule float_constant: const c: f32 => S_MOV_B32({ c });
    rule same_bits: bitcast(x: T): U => x;

    fragment amount(n) = and(n, 31);
    fragment unsigned24(x) = and(x, 0xff_ffff);
    fragment signed24(x) = sra(shl(x, 8), 8);
    fragment unsigned_field(x, start, length) = and(srl(x, start), sub(shl(1, length), 1));
    fragment signed_field(x, start, length) = sra(shl(srl(x, start), sub(32, length)), sub(32, length));
    // These give -1 for zero.
    op first_high_bit(x: i32) -> i32 means select(icmp<eq>(x, 0), -1, ctlz(x));
    op first_low_bit(x: i32) -> i32 means select(icmp<eq>(x, 0), -1, cttz(x));
    expand leading_zeros: ctlz(x: i32) => umin(first_high_bit(x), 32);
    expand trailing_zeros: cttz(x: i32) => umin(first_low_bit(x), 32);

    #[clobbers(scc)] {
        for (OP, NAME) in [
            (add, S_ADD_I32), (sub, S_SUB_I32), (and, S_AND_B32), (or, S_OR_B32), (xor, S_XOR_B32),
            (smin, S_MIN_I32), (smax, S_MAX_I32), (umin, S_MIN_U32), (umax, S_MAX_U32),
        ] {
            inst NAME(a: sgpr_32, b: sgpr_32) -> sgpr_32 means OP(a, b);
            rule scalar: OP<uniform>(a: i32, b) => NAME(a, b);
        }
        for (OP, NAME) in [(shl, S_LSHL_B32), (srl, S_LSHR_B32), (sra, S_ASHR_I32)] {
            inst NAME(x: sgpr_32, n: sgpr_32) -> sgpr_32 means OP(x, amount(n));
            rule scalar_masked_shift: OP<uniform>(x: i32, amount(n)) => NAME(x, n);
            rule scalar_shift: OP<uniform>(x: i32, n) => NAME(x, n);
        }
        for (OP, NAME) in [(abs, S_ABS_I32), (ctpop, S_BCNT1_I32_B32)] {
            inst NAME(x: sgpr_32) -> sgpr_32 means OP(x);
            rule scalar_unary: OP<uniform>(x: i32) => NAME(x);
        }
        inst S_ANDN2_B32(a: sgpr_32, b: sgpr_32) -> sgpr_32 means and(a, not(b));
        inst S_BFE_U32(x: sgpr_32, field: Int) -> sgpr_32 means unsigned_field(x, amount(field), srl(field, 16));
    }
    rule scalar_and_not: and<uniform>(a: i32, not(b)) => S_ANDN2_B32(a, b);
    rule scalar_field: and<uniform>(srl(x: i32, const start), const mask) if mask.is_low_mask() && mask != -1
        => S_BFE_U32(x, { start.unsigned() | (mask.count_ones() as u64) << 16 });
    for (OP, NAME) in [(mul, S_MUL_I32), (mulhu, S_MUL_HI_U32), (mulhs, S_MUL_HI_I32)] {
        inst NAME(a: sgpr_32, b: sgpr_32) -> sgpr_32 means OP(a, b);
        rule scalar_product: OP<uniform>(a: i32, b) => NAME(a, b);
    }
    for (OP, NAME) in [(bitreverse, S_BREV_B32), (first_high_bit, S_FLBIT_I32_B32), (first_low_bit, S_FF1_I32_B32)] {
        inst NAME(x: sgpr_32) -> sgpr_32 means OP(x);
        rule scalar_bits: OP<uniform>(x: i32) => NAME(x);
    }
    for (NARROW, NAME, BITS) in [(i8, S_SEXT_I32_I8, 8), (i16, S_SEXT_I32_I16, 16)] {
        inst NAME(x: sgpr_32) -> sgpr_32 means sext_in<NARROW>(x);
        rule scalar_extension: sext_in<NARROW, uniform>(x: i32) => NAME(x);
        rule extension: sext_in<NARROW>(x: i32) => V_BFE_I32_e64(x, 0, BITS);
        rule extended_field: sext_in<NARROW, divergent>(srl(x: i32, const start)) if start.unsigned() + BITS <= 32
            => V_BFE_I32_e64(x, start, BITS);
    }

    for (SHORT, FITS, HIGH, NAME, T) in [(unsigned24, fits_unsigned, mulhu, u24, U32_U24), (signed24, fits_signed, mulhs, i24, I32_I24)] {
        #[intrinsic("llvm.amdgcn.mul", NAME, "i32")]
        op [<mul_ NAME>](a: i32, b: i32) -> i32 means mul(SHORT(a), SHORT(b));
        #[intrinsic("llvm.amdgcn.mulhi", NAME)]
        op [<mulhi_ NAME>](a: i32, b: i32) -> i32 means HIGH(SHORT(a), SHORT(b));
        #[intrinsic("llvm.amdgcn.mul", NAME, "i64")]
        op [<wide_mul_ NAME>](a: i32, b: i32) -> i64 means build_pair([<mul_ NAME>](a, b), [<mulhi_ NAME>](a, b));
        expand wide_short_product: [<wide_mul_ NAME>](a, b) => build_pair([<mul_ NAME>](a, b), [<mulhi_ NAME>](a, b));
        #[reads(exec)] {
            inst [<V_MUL_ T _e64>](a: vgpr_32, b: vgpr_32, clamp: Int = 0) -> vgpr_32 = [<mul_ NAME>](a, b);
            inst [<V_MUL_HI_ T _e64>](a: vgpr_32, b: vgpr_32) -> vgpr_32 = [<mulhi_ NAME>](a, b);
            inst [<V_MAD_ T _e64>](a: vgpr_32, b: vgpr_32, c: vgpr_32, clamp: Int = 0) -> vgpr_32 = add([<mul_ NAME>](a, b), c);
        }
        rule short_product: mul<divergent>(a: i32, b) if a.FITS(24) && b.FITS(24) => [<V_MUL_ T _e64>](a, b);
        rule short_product_sum: add(mul<divergent>(a: i32, b), c) if a.FITS(24) && b.FITS(24) => [<V_MAD_ T _e64>](a, b, c);
    }

    #[reads(exec)] {
        for (OP, NAME) in [(add, V_ADD_U32_e64), (sub, V_SUB_U32_e64)] {
            inst NAME(a: vgpr_32, b: vgpr_32, clamp: Int = 0) -> vgpr_32 = OP(a, b);
        }
        for (OP, NAME) in [(uadd_sat, V_ADD_U32_e64), (usub_sat, V_SUB_U32_e64), (sadd_sat, V_ADD_I32_e64), (ssub_sat, V_SUB_I32_e64)] {
            inst [<CLAMPED_ NAME>] as NAME(a: vgpr_32, b: vgpr_32, clamp: Int = 1) -> vgpr_32 = OP(a, b);
        }
        for (OP, NAME) in [
            (and, AND_B32), (or, OR_B32), (xor, XOR_B32), (smin, MIN_I32), (smax, MAX_I32), (umin, MIN_U32), (umax, MAX_U32),
            (mul, MUL_LO_U32), (mulhu, MUL_HI_U32), (mulhs, MUL_HI_I32),
        ] {
            inst [<V_ NAME _e64>](a: vgpr_32, b: vgpr_32) -> vgpr_32 = OP(a, b);
        }
        for (OP, NAME) in [(shl, V_LSHLREV_B32_e64), (srl, V_LSHRREV_B32_e64), (sra, V_ASHRREV_I32_e64)] {
            inst NAME(n: vgpr_32, x: vgpr_32) -> vgpr_32 = OP(x, amount(n));
            rule shift: OP(x: i32, n) => NAME(n, x);
        }
        for (OP, NAME) in [(bitreverse, V_BFREV_B32_e64), (first_high_bit, V_FFBH_U32_e64), (first_low_bit, V_FFBL_B32_e64)] {
            inst NAME(x: vgpr_32) -> vgpr_32 = OP(x);
        }
        inst V_BCNT_U32_B32_e64(x: vgpr_32, addend: Int = 0) -> vgpr_32 = ctpop(x);
        inst V_BFE_U32_e64(x: vgpr_32, start: InlineInt, length: InlineInt) -> vgpr_32 means unsigned_field(x, amount(start), amount(length));
        inst V_BFE_I32_e64(x: vgpr_32, start: InlineInt, length: InlineInt) -> vgpr_32 means signed_field(x, start, length);
        inst V_BFI_B32_e64(mask: vgpr_32, a: vgpr_32, b: vgpr_32) -> vgpr_32 means or(and(mask, a), and(not(mask), b));
        inst V_ALIGNBIT_B32_opsel_e64(
            am: Int = 0, a: vgpr_32, bm: Int = 0, b: vgpr_32, nm: Int = 0, n: vgpr_32, clamp: Int = 0, halves: Int = 0,
        ) -> vgpr_32 = fshr(a, b, n);

        for (NAME, OUTER, INNER) in [
            (V_ADD3_U32_e64, add, add), (V_OR3_B32_e64, or, or), (V_AND_OR_B32_e64, or, and), (V_XAD_U32_e64, add, xor),
            (V_MIN3_I32_e64, smin, smin), (V_MAX3_I32_e64, smax, smax), (V_MIN3_U32_e64, umin, umin), (V_MAX3_U32_e64, umax, umax),
        ] {
            inst NAME(a: vgpr_32, b: vgpr_32, c: vgpr_32) -> vgpr_32 means OUTER(INNER(a, b), c);
            rule three_sources: OUTER(INNER<divergent>(a: i32, b), c) => NAME(a, b, c);
        }
        for (NAME, OP) in [(V_LSHL_ADD_U32_e64, add), (V_LSHL_OR_B32_e64, or)] {
            inst NAME(x: vgpr_32, n: vgpr_32, c: vgpr_32) -> vgpr_32 means OP(shl(x, amount(n)), c);
            rule shifted_source: OP(shl<divergent>(x: i32, n), c) => NAME(x, n, c);
        }
    }
    rule field: and(srl(x: i32, const start), const mask) if mask.is_low_mask() && mask != -1
        => V_BFE_U32_e64(x, start, { mask.count_ones() });
    rule signed_field: sra<divergent>(shl(x: i32, const up), const down) if up.unsigned() <= down.unsigned()
        => V_BFE_I32_e64(x, { down - up }, { 32 - down.unsigned() });
    rule choice: or<divergent>(and(mask, a: i32), and(not(mask), b)) => V_BFI_B32_e64(mask, a, b);
    rule choice_by_difference: xor<divergent>(b: i32, and(mask, xor(a, b))) => V_BFI_B32_e64(mask, a, b);
    rule rotation: rotr(x: i32, n) => V_ALIGNBIT_B32_opsel_e64(x, x, n);
    expand left_rotation: rotl(x: i32, n) => rotr(x, neg(n));
    rule byte_swap: bswap(x: i32) => V_PERM_B32_e64(x, x, S_MOV_B32(0x0001_0203));
    for (LEAST, MOST, NAME, VALUE) in [(smin, smax, V_MED3_I32_e64, signed), (umin, umax, V_MED3_U32_e64, unsigned)] {
        #[reads(exec)]
        inst NAME(a: vgpr_32, b: vgpr_32, c: vgpr_32) -> vgpr_32 means MOST(LEAST(a, b), LEAST(MOST(a, b), c)): i32;
        rule median: MOST<divergent>(LEAST(a: i32, b), LEAST(MOST(a, b), c)) => NAME(a, b, c);
        rule clamp: LEAST<divergent>(MOST(x: i32, const least), const most) if least.VALUE() <= most.VALUE()
            => NAME(x, const least, const most);
    }
    rule magnitude: abs(x: i32) => V_MAX_I32_e64(x, neg(x));
}
