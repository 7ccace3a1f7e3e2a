//! The instructions of the arithmetic units, each with its operands in registers and with a literal.

isel_macros::patterns! { alu:
    // Each of these stands for a run of operands.
    // Write, output modifier, relative, clamp; with two sources, two flags for predicates come first.
    imm Out1(clamp): i32 => { 1 }, { 0 }, { 0 }, { clamp };
    imm Out2(clamp): i32 => { 0 }, { 0 }, { 1 }, { 0 }, { 0 }, { clamp };
    imm Out3(clamp): i32 => { 0 }, { clamp };
    // Negate, relative, absolute, constant selector. With three sources there is no absolute.
    imm Source(sign): i32 => { sign & 1 }, { 0 }, { sign >> 1 }, { -1 };
    imm Source3(negate): i32 => { negate }, { 0 }, { -1 };
    imm Bits(value): f32 => { value };

    for (NAME, FEATURES, MEANING) in [
        (NOT_INT, (), not(a)),
        (BCNT_INT, (evergreen), ctpop(a)),
        (FFBH_UINT, (evergreen), first_high_bit(a)),
        (FFBL_INT, (evergreen), first_low_bit(a)),
        (RECIP_UINT_r600, (r6xx), reciprocal(a)),
        (RECIP_UINT_eg, (five_units), reciprocal(a)),
        (FLOOR, (), ffloor(a)),
        (CEIL, (), fceil(a)),
        (TRUNC, (), ftrunc(a)),
        (RNDNE, (), froundeven(a)),
        (FRACT, (), fraction(a)),
        (INT_TO_FLT_r600, (r6xx), sitofp(a)),
        (UINT_TO_FLT_r600, (r6xx), uitofp(a)),
        (FLT_TO_INT_r600, (r6xx), fptosi(a)),
        (FLT_TO_UINT_r600, (r6xx), fptoui(a)),
        (INT_TO_FLT_eg, (evergreen), sitofp(a)),
        (UINT_TO_FLT_eg, (evergreen), uitofp(a)),
        (FLT_TO_INT_eg, (evergreen), round_to_signed(a)),
        (FLT_TO_UINT_eg, (evergreen), round_to_unsigned(a)),
        (FLT16_TO_FLT32, (evergreen), from_half(a)),
        (FLT32_TO_FLT16, (evergreen), to_half(a)),
        (RECIP_IEEE_r600, (r6xx), fdiv(1.0, a)),
        (RECIP_IEEE_eg, (five_units), fdiv(1.0, a)),
        (RECIP_IEEE_cm, (cayman), fdiv(1.0, a)),
        (RECIPSQRT_IEEE_r600, (r6xx), inverse_root(a)),
        (RECIPSQRT_IEEE_eg, (five_units), inverse_root(a)),
        (RECIPSQRT_IEEE_cm, (cayman), inverse_root(a)),
        (RECIPSQRT_CLAMPED_r600, (r6xx), finite_inverse_root(a)),
        (RECIPSQRT_CLAMPED_eg, (five_units), finite_inverse_root(a)),
        (RECIPSQRT_CLAMPED_cm, (cayman), finite_inverse_root(a)),
        (EXP_IEEE_r600, (r6xx), fexp2(a)),
        (EXP_IEEE_eg, (five_units), fexp2(a)),
        (EXP_IEEE_cm, (cayman), fexp2(a)),
        (LOG_IEEE_r600, (r6xx), flog2(a)),
        (LOG_IEEE_eg, (five_units), flog2(a)),
        (LOG_IEEE_cm, (cayman), flog2(a)),
        (SIN_eg, (five_units), sine_of_turns(a)),
        (SIN_cm, (cayman), sine_of_turns(a)),
        (COS_r700, (r700), cosine_of_turns(a)),
        (COS_eg, (five_units), cosine_of_turns(a)),
        (COS_cm, (cayman), cosine_of_turns(a)),
        (SIN_r600, (r600), sine_of_radians(a)),
        (COS_r600, (r600), cosine_of_radians(a)),
        // `SIN_r700` has the same encoding, and `llc` writes this name for it.
        (SIN_turns as SIN_r600, (r700), sine_of_turns(a)),
    ] {
        #[feature FEATURES]
        inst NAME(
            out: Out1 = 0, a: r600_reg32, a_sign: Source = 0,
            last: Int = 1, predicate: r600_predicate = pred_sel_off, literal: Int = 0, bank: Int = 0,
        ) -> r600_reg32 = MEANING;
    }

    for (NAME, FEATURES, LITERAL, MEANING) in [
        (ADD_INT, (), Int, add(a, b)),
        (AND_INT, (), Int, and(a, b)),
        (OR_INT, (), Int, or(a, b)),
        (XOR_INT, (), Int, xor(a, b)),
        (MIN_INT, (), Int, smin(a, b)),
        (MAX_INT, (), Int, smax(a, b)),
        (MIN_UINT, (), Int, umin(a, b)),
        (MAX_UINT, (), Int, umax(a, b)),
        (ADDC_UINT, (evergreen), Int, uadd_overflow(a, b)),
        (SUBB_UINT, (evergreen), Int, usub_overflow(a, b)),
        (LSHL_r600, (r6xx), Int, shl(a, b)),
        (LSHR_r600, (r6xx), Int, srl(a, b)),
        (ASHR_r600, (r6xx), Int, sra(a, b)),
        (LSHL_eg, (evergreen), Int, shl(a, b)),
        (LSHR_eg, (evergreen), Int, srl(a, b)),
        (ASHR_eg, (evergreen), Int, sra(a, b)),
        (BFM_INT_eg, (evergreen), Int, field_mask(a, b)),
        (MULLO_INT_r600, (r6xx), Int, mul(a, b)),
        (MULHI_INT_r600, (r6xx), Int, mulhs(a, b)),
        (MULHI_UINT_r600, (r6xx), Int, mulhu(a, b)),
        (MULLO_INT_eg, (five_units), Int, mul(a, b)),
        (MULHI_INT_eg, (five_units), Int, mulhs(a, b)),
        (MULHI_UINT_eg, (five_units), Int, mulhu(a, b)),
        (MULLO_INT_cm, (cayman), Int, mul(a, b)),
        (MULHI_INT_cm, (cayman), Int, mulhs(a, b)),
        (MULHI_UINT_cm, (cayman), Int, mulhu(a, b)),
        (MUL_UINT24_eg, (evergreen), Int, mul_unsigned24(a, b)),
        (MUL_INT24_cm, (cayman), Int, mul_signed24(a, b)),
        (MULHI_UINT24_eg, (five_units), Int, mulhu_unsigned24(a, b)),
        (MULHI_UINT_cm24, (cayman), Int, mulhu_unsigned24(a, b)),
        (MULHI_INT_cm24, (cayman), Int, mulhs_signed24(a, b)),
        (SETE_INT, (), Int, icmp_eq(a, b)),
        (SETNE_INT, (), Int, icmp_ne(a, b)),
        (SETGT_INT, (), Int, icmp_sgt(a, b)),
        (SETGE_INT, (), Int, icmp_sge(a, b)),
        (SETGT_UINT, (), Int, icmp_ugt(a, b)),
        (SETGE_UINT, (), Int, icmp_uge(a, b)),
        (SETE_DX10, (), Bits, fcmp_oeq(a, b)),
        (SETNE_DX10, (), Bits, fcmp_une(a, b)),
        (SETGT_DX10, (), Bits, fcmp_ogt(a, b)),
        (SETGE_DX10, (), Bits, fcmp_oge(a, b)),
        (SETE, (), Bits, sitofp(fcmp<oeq>(a, b))),
        (SNE, (), Bits, sitofp(fcmp<une>(a, b))),
        (SGT, (), Bits, sitofp(fcmp<ogt>(a, b))),
        (SGE, (), Bits, sitofp(fcmp<oge>(a, b))),
        (MUL, (), Bits, product_or_zero(a, b)),
        (MIN, (), Bits, first_if_less(a, b)),
        (MAX, (), Bits, first_unless_less(a, b)),
        (MIN_DX10, (), Bits, fminnum(a, b)),
        (MAX_DX10, (), Bits, fmaxnum(a, b)),
    ] {
        #[feature FEATURES] {
            inst NAME(
                out: Out2 = 0, a: r600_reg32, a_sign: Source = 0, b: r600_reg32, b_sign: Source = 0,
                last: Int = 1, predicate: r600_predicate = pred_sel_off, literal: Int = 0, bank: Int = 0,
            ) -> r600_reg32 = MEANING;
            inst [<NAME _literal>] as NAME(
                out: Out2 = 0, a: r600_reg32, a_sign: Source = 0, from: r600_reg32 = alu_literal_x, b_sign: Source = 0,
                last: Int = 1, predicate: r600_predicate = pred_sel_off, b: LITERAL, bank: Int = 0,
            ) -> r600_reg32 = MEANING;
        }
    }

    inst SUB_INT(
        out: Out2 = 0, a: r600_reg32, a_sign: Source = 0, b: r600_reg32, b_sign: Source = 0,
        last: Int = 1, predicate: r600_predicate = pred_sel_off, literal: Int = 0, bank: Int = 0,
    ) -> r600_reg32 = sub(a, b);

    for (NAME, FEATURES, LITERAL, MEANING) in [
        (SUB_INT, (), Int, sub(a, b)),
        (LSHL_r600, (r6xx), Int, shl(a, b)),
        (LSHL_eg, (evergreen), Int, shl(a, b)),
        (SETGT_INT, (), Int, icmp_slt(b, a)),
        (SETGE_INT, (), Int, icmp_sle(b, a)),
        (SETGT_UINT, (), Int, icmp_ult(b, a)),
        (SETGE_UINT, (), Int, icmp_ule(b, a)),
        (SETGT_DX10, (), Bits, fcmp_olt(b, a)),
        (SETGE_DX10, (), Bits, fcmp_ole(b, a)),
    ] {
        #[feature FEATURES]
        inst [<NAME _literal_first>] as NAME(
            out: Out2 = 0, from: r600_reg32 = alu_literal_x, a_sign: Source = 0, b: r600_reg32, b_sign: Source = 0,
            last: Int = 1, predicate: r600_predicate = pred_sel_off, a: LITERAL, bank: Int = 0,
        ) -> r600_reg32 = MEANING;
    }

    // Rules choose the signs of these sources.
    op signed(x: f32, sign: i32) -> f32 means {
        let magnitude = select(icmp<ugt>(sign, 1), fabs(x), x);
        select(and(sign, 1), fneg(magnitude), magnitude)
    };
    for (NAME, OP) in [(ADD, fadd), (MUL_IEEE, fmul)] {
        inst NAME(
            out: Out2 = 0, a: r600_reg32, a_sign: Source, b: r600_reg32, b_sign: Source,
            last: Int = 1, predicate: r600_predicate = pred_sel_off, literal: Int = 0, bank: Int = 0,
        ) -> r600_reg32 means OP(signed(a, a_sign), signed(b, b_sign));
        inst [<NAME _literal>] as NAME(
            out: Out2 = 0, a: r600_reg32, a_sign: Source, from: r600_reg32 = alu_literal_x, b_sign: Source = 0,
            last: Int = 1, predicate: r600_predicate = pred_sel_off, b: Bits, bank: Int = 0,
        ) -> r600_reg32 means OP(signed(a, a_sign), b);
    }

    for (NAME, FEATURES, LITERAL, MEANING) in [
        (BFE_UINT_eg, (evergreen), Int, unsigned_field(a, b, c)),
        (BFE_INT_eg, (evergreen), Int, signed_field(a, b, c)),
        (BFI_INT_eg, (evergreen), Int, choose_bits(a, b, c)),
        (BIT_ALIGN_INT_eg, (evergreen), Int, fshr(a, b, c)),
        (MULADD_UINT24_eg, (evergreen), Int, mad_unsigned24(a, b, c)),
        (MULADD_INT24_cm, (cayman), Int, mad_signed24(a, b, c)),
        (MULADD_IEEE_r600, (r6xx), Bits, unfused(a, b, c)),
        (MULADD_IEEE_eg, (evergreen), Bits, unfused(a, b, c)),
        (FMA_eg, (fma), Bits, fma(a, b, c)),
    ] {
        #[feature FEATURES] {
            inst NAME(
                out: Out3 = 0, a: r600_reg32, a_sign: Source3 = 0, b: r600_reg32, b_sign: Source3 = 0,
                c: r600_reg32, c_sign: Source3 = 0,
                last: Int = 1, predicate: r600_predicate = pred_sel_off, literal: Int = 0, bank: Int = 0,
            ) -> r600_reg32 = MEANING;
            inst [<NAME _literal>] as NAME(
                out: Out3 = 0, a: r600_reg32, a_sign: Source3 = 0, b: r600_reg32, b_sign: Source3 = 0,
                from: r600_reg32 = alu_literal_x, c_sign: Source3 = 0,
                last: Int = 1, predicate: r600_predicate = pred_sel_off, c: LITERAL, bank: Int = 0,
            ) -> r600_reg32 = MEANING;
        }
    }
    #[feature(evergreen)]
    inst BFI_INT_eg_literal_first as BFI_INT_eg(
        out: Out3 = 0, from: r600_reg32 = alu_literal_x, a_sign: Source3 = 0, b: r600_reg32, b_sign: Source3 = 0,
        c: r600_reg32, c_sign: Source3 = 0,
        last: Int = 1, predicate: r600_predicate = pred_sel_off, a: Int, bank: Int = 0,
    ) -> r600_reg32 = choose_bits(a, b, c);

    for (NAME, FEATURES, TEST) in [
        (CNDE_INT, (), icmp<eq>(a, 0)),
        (CNDGT_INT, (), icmp<sgt>(a, 0)),
        (CNDGE_INT, (), icmp<sge>(a, 0)),
        (CNDE_r600, (r6xx), fcmp<oeq>(a, 0.0)),
        (CNDGT_r600, (r6xx), fcmp<ogt>(a, 0.0)),
        (CNDGE_r600, (r6xx), fcmp<oge>(a, 0.0)),
        (CNDE_eg, (evergreen), fcmp<oeq>(a, 0.0)),
        (CNDGT_eg, (evergreen), fcmp<ogt>(a, 0.0)),
        (CNDGE_eg, (evergreen), fcmp<oge>(a, 0.0)),
    ] {
        #[feature FEATURES]
        inst NAME(
            out: Out3 = 0, a: r600_reg32, a_sign: Source3 = 0, b: r600_reg32, b_sign: Source3 = 0,
            c: r600_reg32, c_sign: Source3 = 0,
            last: Int = 1, predicate: r600_predicate = pred_sel_off, literal: Int = 0, bank: Int = 0,
        ) -> r600_reg32 = select(TEST, b, c);
    }
}
