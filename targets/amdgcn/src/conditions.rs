//! Compares and selects.
//!
//! A condition is made anew where it is used: as a lane mask for the vector unit, or in SCC for the
//! scalar one. So no mask outlives the execution mask under which it was made. A truth value that
//! must be kept, as for a phi, is 0 or 1 in a register.

isel_macros::patterns! { conditions:
    #[intrinsic("llvm.amdgcn.ballot.i64")] #[wave(ballot)]
    op ballot(holds: bool) -> i64 means zext(icmp<ne>(holds, 0));
    #[wave(own_bit)]
    op own_bit(mask: i64) -> bool means and(trunc(mask), 1);
    op in_scc(holds: bool) -> flags means bitcast(icmp<ne>(holds, 0));
    fragment is_set(flag) = icmp<ne>(bitcast(flag): i32, 0);

    // Masks combine on the scalar unit, to this depth.
    for (MASK, INNER) in [(lanes, lanes1), (lanes1, lanes2), (lanes2, ballot)] {
        op MASK(holds: bool) -> i64 means ballot(holds);
        for (OP, NAME) in [(and, S_AND_B64), (or, S_OR_B64), (xor, S_XOR_B64)] {
            rule combined_masks: MASK(OP(a, b)) if a.fits_unsigned(1) && b.fits_unsigned(1) => NAME(INNER(a), INNER(b));
        }
        rule one_mask: MASK(holds) => ballot(holds);
    }
    rule mask_of_value: ballot(holds) => INLINE_V_CMP_NE_U(holds, 0);
    rule scc_of_value: in_scc(holds) => INLINE_S_CMP_LG_U(holds, 0);

    #[reads(exec)] {
        inst V_CNDMASK_B32_e64(am: Int = 0, a: vgpr_32, bm: Int = 0, b: vgpr_32, mask: sgpr_64) -> vgpr_32
            means select(own_bit(mask), b, a): i32;
        inst MASK_BIT as V_CNDMASK_B32_e64(am: Int = 0, a: Int = 0, bm: Int = 0, b: Int = 1, mask: sgpr_64) -> vgpr_32
            means own_bit(mask);
    }
    inst S_CSELECT_B32(a: sgpr_32, b: sgpr_32, flag: scc) -> sgpr_32 means select(is_set(flag), a, b): i32;
    inst SCC_BIT as S_CSELECT_B32(a: Int = 1, b: Int = 0, flag: scc) -> sgpr_32 means is_set(flag);
    inst S_CMP_LG_U64(mask: sgpr_64, zero: Int = 0) -> scc means in_scc(icmp<ne>(mask: i64, 0));

    for (COND, SCALAR, VECTOR, SIGN) in [
        (eq, EQ, EQ, U), (ne, LG, NE, U), (ult, LT, LT, U), (ule, LE, LE, U), (ugt, GT, GT, U), (uge, GE, GE, U),
        (slt, LT, LT, I), (sle, LE, LE, I), (sgt, GT, GT, I), (sge, GE, GE, I),
    ] {
        inst [<S_CMP_ SCALAR _ SIGN 32>](a: sgpr_32, b: sgpr_32) -> scc = in_scc(icmp<COND>(a: i32, b));
        rule scalar_truth: icmp<COND, uniform>(a: i32, b) => SCC_BIT([<S_CMP_ SCALAR _ SIGN 32>](a, b));
        for (BITS, T, CLASS) in [(32, i32, vgpr_32), (64, i64, vreg_64)] {
            #[reads(exec)]
            inst [<V_CMP_ VECTOR _ SIGN BITS _e64>](a: CLASS, b: CLASS) -> sgpr_64 = ballot(icmp<COND>(a: T, b));
            rule truth: icmp<COND>(a: T, b) => MASK_BIT([<V_CMP_ VECTOR _ SIGN BITS _e64>](a, b));
        }
        rule scc_of_long_compare: in_scc(icmp<COND>(a: i64, b)) => S_CMP_LG_U64([<V_CMP_ VECTOR _ SIGN 64 _e64>](a, b));
    }
    for (COND, NAME) in [
        (oeq, EQ), (one, LG), (olt, LT), (ole, LE), (ogt, GT), (oge, GE), (ord, O),
        (une, NEQ), (ueq, NLG), (uge, NLT), (ugt, NLE), (ule, NGT), (ult, NGE), (uno, U),
    ] {
        for (F, T, CLASS) in [(F32, f32, vgpr_32), (F64, f64, vreg_64)] {
            #[reads(mode, exec)]
            inst [<V_CMP_ NAME _ F _e64>](am: Int = 0, a: CLASS, bm: Int = 0, b: CLASS, clamp: Int = 0) -> sgpr_64
                = ballot(fcmp<COND>(a: T, b));
            rule float_truth: fcmp<COND>(a: T, b) => MASK_BIT([<V_CMP_ NAME _ F _e64>](a, b));
            rule scc_of_float_compare: in_scc(fcmp<COND>(a: T, b)) => S_CMP_LG_U64([<V_CMP_ NAME _ F _e64>](a, b));
        }
    }

    rule scalar_select: select<uniform>(holds, a: i32, b) => S_CSELECT_B32(a, b, in_scc(holds));
    rule scalar_negated_truth: sub<uniform>(0, holds @ icmp(_: i32, _))
        => S_CSELECT_B32(S_MOV_B32(-1), S_MOV_B32(0), in_scc(holds));
    rule negated_truth: sub(0, holds @ icmp(_: T, _)) => INLINE_CHOICE(0, -1, ballot(holds));
    rule negated_float_truth: sub(0, holds @ fcmp(_: T, _)) => INLINE_CHOICE(0, -1, ballot(holds));
    inst S_CSELECT_B64(a: sgpr_64, b: sgpr_64, flag: scc) -> sgpr_64 means select(is_set(flag), a, b): i64;
    rule scalar_long_select: select<uniform>(holds, a: i64, b) => S_CSELECT_B64(a, b, in_scc(holds));
    for (WORD, LONG) in [(i32, i64), (f32, f64)] {
        rule select: select(holds, a: WORD, b) => V_CNDMASK_B32_e64(b, a, lanes(holds));
        rule long_select: select(holds, a: LONG, b) => {
            let mask = lanes(holds) as sgpr_64;
            vreg_64 { sub0: V_CNDMASK_B32_e64(b.sub0, a.sub0, mask), sub1: V_CNDMASK_B32_e64(b.sub1, a.sub1, mask) }
        };
    }
}
