//! Instructions that read a kernel's arguments straight from the constant cache.
//!
//! One may read two such words. Those that `llc` spreads over Cayman's four units cannot read any.

isel_macros::patterns! { arguments:
    // Like `Source` and `Source3`, with the selector of a word in buffer 0.
    imm Cached(address): i32 in 0..=65532 step 4 => { 0 }, { 0 }, { 0 }, { 2048 + address.unsigned() / 4 };
    imm Cached3(address): i32 in 0..=65532 step 4 => { 0 }, { 0 }, { 2048 + address.unsigned() / 4 };
    fragment argument(address) = load<plain, space = 7>(address);

    for (NAME, FEATURES, T, OP) in [
        (BCNT_INT, (evergreen), i32, ctpop),
        (FFBH_UINT, (evergreen), i32, first_high_bit), (FFBL_INT, (evergreen), i32, first_low_bit),
        (FLOOR, (), f32, ffloor), (CEIL, (), f32, fceil), (TRUNC, (), f32, ftrunc), (RNDNE, (), f32, froundeven),
        (INT_TO_FLT_eg, (evergreen), i32, sitofp), (UINT_TO_FLT_eg, (evergreen), i32, uitofp),
        (RECIPSQRT_IEEE_eg, (five_units), f32, inverse_root), (EXP_IEEE_eg, (five_units), f32, fexp2), (LOG_IEEE_eg, (five_units), f32, flog2),
    ] {
        #[feature FEATURES] #[no_memory_operand]
        inst [<NAME _cached>] as NAME(
            out: Out1 = 0, from: r600_reg32 = alu_const, a: Cached,
            last: Int = 1, predicate: r600_predicate = pred_sel_off, literal: Int = 0, bank: Int = 0,
        ) -> r600_reg32 = OP(argument(a): T);
    }

    // A form with the argument first is needed only where the operation does not commute.
    for (NAME, FEATURES, T, LITERAL, OP, FIRST) in [
        (ADD_INT, (), i32, Int, add, []), (AND_INT, (), i32, Int, and, []), (OR_INT, (), i32, Int, or, []), (XOR_INT, (), i32, Int, xor, []),
        (MIN_INT, (), i32, Int, smin, []), (MAX_INT, (), i32, Int, smax, []), (MIN_UINT, (), i32, Int, umin, []), (MAX_UINT, (), i32, Int, umax, []),
        (MULLO_INT_eg, (five_units), i32, Int, mul, []), (MULHI_INT_eg, (five_units), i32, Int, mulhs, []), (MULHI_UINT_eg, (five_units), i32, Int, mulhu, []),
        (ADDC_UINT, (evergreen), i32, Int, uadd_overflow, []), (SUBB_UINT, (evergreen), i32, Int, usub_overflow, [first]),
        (LSHL_eg, (evergreen), i32, Int, shl, [first]), (LSHR_eg, (evergreen), i32, Int, srl, [first]), (ASHR_eg, (evergreen), i32, Int, sra, [first]),
        (SETE_INT, (), i32, Int, icmp_eq, [first]), (SETNE_INT, (), i32, Int, icmp_ne, [first]),
        (SETGT_INT, (), i32, Int, icmp_sgt, [first]), (SETGE_INT, (), i32, Int, icmp_sge, [first]),
        (SETGT_UINT, (), i32, Int, icmp_ugt, [first]), (SETGE_UINT, (), i32, Int, icmp_uge, [first]),
        (SETE_DX10, (), f32, Bits, fcmp_oeq, [first]), (SETNE_DX10, (), f32, Bits, fcmp_une, [first]),
        (SETGT_DX10, (), f32, Bits, fcmp_ogt, [first]), (SETGE_DX10, (), f32, Bits, fcmp_oge, [first]),
        (ADD, (), f32, Bits, fadd, []), (MUL_IEEE, (), f32, Bits, fmul, []), (MIN_DX10, (), f32, Bits, fminnum, []), (MAX_DX10, (), f32, Bits, fmaxnum, []),
    ] {
        #[feature FEATURES] #[no_memory_operand] {
            inst [<NAME _both_cached>] as NAME(
                out: Out2 = 0, a_from: r600_reg32 = alu_const, a: Cached, b_from: r600_reg32 = alu_const, b: Cached,
                last: Int = 1, predicate: r600_predicate = pred_sel_off, literal: Int = 0, bank: Int = 0,
            ) -> r600_reg32 = OP(argument(a): T, argument(b));
            inst [<NAME _cached_literal>] as NAME(
                out: Out2 = 0, a_from: r600_reg32 = alu_const, a: Cached, b_from: r600_reg32 = alu_literal_x, b_sign: Source = 0,
                last: Int = 1, predicate: r600_predicate = pred_sel_off, b: LITERAL, bank: Int = 0,
            ) -> r600_reg32 means OP(argument(a): T, b);
            inst [<NAME _cached>] as NAME(
                out: Out2 = 0, a: r600_reg32, a_sign: Source = 0, from: r600_reg32 = alu_const, b: Cached,
                last: Int = 1, predicate: r600_predicate = pred_sel_off, literal: Int = 0, bank: Int = 0,
            ) -> r600_reg32 = OP(a: T, argument(b));
            for SIDE in FIRST {
                inst [<NAME _cached_ SIDE>] as NAME(
                    out: Out2 = 0, from: r600_reg32 = alu_const, a: Cached, b: r600_reg32, b_sign: Source = 0,
                    last: Int = 1, predicate: r600_predicate = pred_sel_off, literal: Int = 0, bank: Int = 0,
                ) -> r600_reg32 = OP(argument(a): T, b);
            }
        }
        #[feature FEATURES] #[priority(1)]
        rule argument_with_constant: OP(argument(const a): T, const b) => [<NAME _cached_literal>](a, b);
    }

    #[feature(evergreen)] #[no_memory_operand] {
        for (NAME, OP) in [(BFE_UINT_eg, unsigned_field), (BFE_INT_eg, signed_field), (BIT_ALIGN_INT_eg, fshr)] {
            inst [<NAME _cached_literal>] as NAME(
                out: Out3 = 0, a_from: r600_reg32 = alu_const, a: Cached3, b: r600_reg32, b_sign: Source3 = 0,
                c_from: r600_reg32 = alu_literal_x, c_sign: Source3 = 0,
                last: Int = 1, predicate: r600_predicate = pred_sel_off, c: Int, bank: Int = 0,
            ) -> r600_reg32 = OP(argument(a): i32, b, c);
        }
        inst BIT_ALIGN_INT_eg_both_cached as BIT_ALIGN_INT_eg(
            out: Out3 = 0, a_from: r600_reg32 = alu_const, a: Cached3, b_from: r600_reg32 = alu_const, b: Cached3, c: r600_reg32, c_sign: Source3 = 0,
            last: Int = 1, predicate: r600_predicate = pred_sel_off, literal: Int = 0, bank: Int = 0,
        ) -> r600_reg32 = fshr(argument(a): i32, argument(b), c);
    }
    #[no_memory_operand] {
        inst SUB_INT_both_cached as SUB_INT(
            out: Out2 = 0, a_from: r600_reg32 = alu_const, a: Cached, b_from: r600_reg32 = alu_const, b: Cached,
            last: Int = 1, predicate: r600_predicate = pred_sel_off, literal: Int = 0, bank: Int = 0,
        ) -> r600_reg32 = sub(argument(a), argument(b));
        inst SUB_INT_cached as SUB_INT(
            out: Out2 = 0, a: r600_reg32, a_sign: Source = 0, from: r600_reg32 = alu_const, b: Cached,
            last: Int = 1, predicate: r600_predicate = pred_sel_off, literal: Int = 0, bank: Int = 0,
        ) -> r600_reg32 = sub(a, argument(b));
    }
}
