//! Intrinsics on scalars that are generic operations.

isel_macros::patterns! { plain:
    fragment all_or_none(truth) = select(truth, 0xff, 0): i32;
    fragment eight_bits(x) = and(x: i32, 0xff);

    for (OPERANDS, RESULT, ROWS) in [
        ((a: i32), i32, [
            (A2_tfr, a), (A2_abs, abs(a)), (A2_neg, neg(a)), (A2_not, not(a)), (A2_aslh, shl(a, 16)), (A2_asrh, sra(a, 16)),
            (A2_sxtb, sext_in<i8>(a)), (A2_sxth, sext_in<i16>(a)), (A2_zxtb, and(a, 0xff)), (A2_zxth, and(a, 0xffff)), (A2_swiz, bswap(a)),
            (S2_brev, bitreverse(a)), (S2_cl0, ctlz(a)), (S2_cl1, ctlz(not(a))), (S2_ct0, cttz(a)), (S2_ct1, cttz(not(a))),
            (A2_tfrsi, a), (C2_tfrpr, eight_bits(a)), (C2_tfrrp, eight_bits(a)), (C2_pxfer_map, eight_bits(a)), (C2_not, eight_bits(not(a))),
            (C2_any8, all_or_none(icmp<ne>(eight_bits(a), 0))), (C2_all8, all_or_none(icmp<eq>(eight_bits(a), 0xff))),
        ]),
        ((a: i32), i64, [(A2_sxtw, sext(a)), (A2_tfrpi, sext(a))]),
        ((a: i64), i64, [(A2_tfrp, a), (A2_absp, abs(a)), (A2_negp, neg(a)), (A2_notp, not(a)), (S2_brevp, bitreverse(a))]),
        ((a: i64), i32, [(S2_cl0p, trunc(ctlz(a))), (S2_ct0p, trunc(cttz(a))), (S5_popcountp, trunc(ctpop(a)))]),
        ((a: i32, b: i32), i32, [
            (A2_add, add(a, b)), (A2_addi, add(a, b)), (A2_sub, sub(a, b)), (A2_subri, sub(a, b)), (A2_and, and(a, b)), (A2_andir, and(a, b)),
            (A2_or, or(a, b)), (A2_orir, or(a, b)), (A2_xor, xor(a, b)), (A4_andn, and_not(a, b)), (A4_orn, or_not(a, b)),
            (A2_min, smin(a, b)), (A2_max, smax(a, b)), (A2_minu, umin(a, b)), (A2_maxu, umax(a, b)),
            (M2_mpyi, mul(a, b)), (M2_mpyui, mul(a, b)), (M2_mpysmi, mul(a, b)), (M2_mpy_up, mulhs(a, b)), (M2_mpyu_up, mulhu(a, b)),
            (S2_setbit_i, or(a, shl(1, b))), (S2_togglebit_i, xor(a, shl(1, b))), (S2_clrbit_i, and_not(a, shl(1, b))),
            (A4_rcmpeq, icmp<eq>(a, b)), (A4_rcmpeqi, icmp<eq>(a, b)), (A4_rcmpneq, icmp<ne>(a, b)), (A4_rcmpneqi, icmp<ne>(a, b)),
            (A2_combine_ll, or(shl(a, 16), unsigned_l(b))), (A2_combine_lh, or(shl(a, 16), unsigned_h(b))),
            (A2_combine_hl, or(and(a, -0x1_0000), unsigned_l(b))), (A2_combine_hh, or(and(a, -0x1_0000), unsigned_h(b))),
            (C2_and, eight_bits(and(a, b))), (C2_or, eight_bits(or(a, b))), (C2_xor, eight_bits(xor(a, b))),
            (C2_andn, eight_bits(and_not(a, b))), (C2_orn, eight_bits(or_not(a, b))),
        ]),
        ((a: i32, b: i32), i64, [
            (A2_combinew, build_pair(b, a)), (A2_combineii, build_pair(b, a)), (A4_combineir, build_pair(b, a)), (A4_combineri, build_pair(b, a)),
            (M2_dpmpyss_s0, mul(sext(a), sext(b))), (M2_dpmpyuu_s0, mul(zext(a), zext(b))),
        ]),
        ((a: i64, b: i64), i64, [
            (A2_addp, add(a, b)), (A2_subp, sub(a, b)), (A2_andp, and(a, b)), (A2_orp, or(a, b)), (A2_xorp, xor(a, b)),
            (A4_andnp, and_not(a, b)), (A4_ornp, or_not(a, b)),
            (A2_minp, smin(a, b)), (A2_maxp, smax(a, b)), (A2_minup, umin(a, b)), (A2_maxup, umax(a, b)),
        ]),
        ((a: i32, b: i64), i64, [(A2_addsp, add(sext(a), b))]),
        ((a: i32, b: i32, c: i32), i32, [
            (M2_acci, add(a, add(b, c))), (M2_accii, add(add(a, b), c)), (S4_addaddi, add(add(a, b), c)), (S4_subaddi, add(sub(a, c), b)),
            (M2_nacci, sub(a, add(b, c))), (M2_naccii, sub(a, add(b, c))), (M2_subacc, add(a, sub(b, c))),
            (M2_maci, add(a, mul(b, c))), (M2_macsip, add(a, mul(b, c))), (M2_mnaci, sub(a, mul(b, c))), (M2_macsin, sub(a, mul(b, c))),
            (M4_mpyri_addi, add(a, mul(b, c))), (M4_mpyrr_addi, add(a, mul(b, c))), (M4_mpyri_addr, add(a, mul(b, c))),
            (M4_mpyri_addr_u2, add(a, mul(b, c))), (M4_mpyrr_addr, add(a, mul(b, c))), (S2_addasl_rrri, add(a, shl(b, c))),
            (M2_xor_xacc, xor(a, xor(b, c))), (S4_or_andi, or(a, and(b, c))), (S4_or_andix, or(a, and(b, c))), (S4_or_ori, or(a, or(b, c))),
            (C2_mux, select(and(a, 1), b, c)), (C2_muxii, select(and(a, 1), b, c)), (C2_muxir, select(and(a, 1), b, c)), (C2_muxri, select(and(a, 1), b, c)),
        ]),
        ((a: i64, b: i64, c: i64), i64, [(M4_xor_xacc, xor(a, xor(b, c)))]),
        ((a: i64, b: i32, c: i32), i64, [
            (M2_dpmpyss_acc_s0, add(a, mul(sext(b), sext(c)))), (M2_dpmpyss_nac_s0, sub(a, mul(sext(b), sext(c)))),
            (M2_dpmpyuu_acc_s0, add(a, mul(zext(b), zext(c)))), (M2_dpmpyuu_nac_s0, sub(a, mul(zext(b), zext(c)))),
        ]),
        ((a: f32, b: f32), f32, [(F2_sfadd, fadd(a, b)), (F2_sfsub, fsub(a, b)), (F2_sfmpy, fmul(a, b))]),
        ((a: f64, b: f64), f64, [(F2_dfadd, fadd(a, b)), (F2_dfsub, fsub(a, b))]),
        ((a: f32, b: f32, c: f32), f32, [(F2_sffma, fma(b, c, a)), (F2_sffms, fma(fneg(b), c, a))]),
    ] {
        for (NAME, MEANING) in ROWS {
            #[intrinsic("llvm.hexagon", NAME)]
            op [<builtin_ NAME>] OPERANDS -> RESULT = MEANING;
        }
    }

    for (T, ROWS) in [
        (i32, [
            (C2_cmpeq, icmp<eq>(a, b)), (C2_cmpeqi, icmp<eq>(a, b)), (C4_cmpneq, icmp<ne>(a, b)), (C4_cmpneqi, icmp<ne>(a, b)),
            (C2_cmpgt, icmp<sgt>(a, b)), (C2_cmpgti, icmp<sgt>(a, b)), (C2_cmpgtu, icmp<ugt>(a, b)), (C2_cmpgtui, icmp<ugt>(a, b)),
            (C2_cmpgei, icmp<sge>(a, b)), (C2_cmpgeui, icmp<uge>(a, b)), (C2_cmplt, icmp<slt>(a, b)), (C2_cmpltu, icmp<ult>(a, b)),
            (C4_cmplte, icmp<sle>(a, b)), (C4_cmpltei, icmp<sle>(a, b)), (C4_cmplteu, icmp<ule>(a, b)), (C4_cmplteui, icmp<ule>(a, b)),
            (C2_bitsclr, icmp<eq>(and(a, b), 0)), (C2_bitsclri, icmp<eq>(and(a, b), 0)), (C2_bitsset, icmp<eq>(and(a, b), b)),
            (C4_nbitsclr, icmp<ne>(and(a, b), 0)), (C4_nbitsclri, icmp<ne>(and(a, b), 0)), (C4_nbitsset, icmp<ne>(and(a, b), b)),
            (S2_tstbit_i, icmp<ne>(and(a, shl(1, b)), 0)), (S4_ntstbit_i, icmp<eq>(and(a, shl(1, b)), 0)),
        ]),
        (i64, [(C2_cmpeqp, icmp<eq>(a, b)), (C2_cmpgtp, icmp<sgt>(a, b)), (C2_cmpgtup, icmp<ugt>(a, b))]),
        (f32, [(F2_sfcmpeq, fcmp<oeq>(a, b)), (F2_sfcmpgt, fcmp<ogt>(a, b)), (F2_sfcmpge, fcmp<oge>(a, b)), (F2_sfcmpuo, fcmp<uno>(a, b))]),
        (f64, [(F2_dfcmpeq, fcmp<oeq>(a, b)), (F2_dfcmpgt, fcmp<ogt>(a, b)), (F2_dfcmpge, fcmp<oge>(a, b)), (F2_dfcmpuo, fcmp<uno>(a, b))]),
    ] {
        for (NAME, TRUTH) in ROWS {
            #[intrinsic("llvm.hexagon", NAME)]
            op [<builtin_ NAME>](a: T, b: T) -> i32 = all_or_none(TRUTH);
        }
    }

    for (OUTER, INNERS) in [
        (and, [(and, and), (or, or), (xor, xor), (andn, and_not)]), (or, [(and, and), (or, or), (xor, xor), (andn, and_not)]),
        (xor, [(and, and), (or, or), (andn, and_not)]),
    ] {
        for (NAME, INNER) in INNERS {
            #[intrinsic("llvm.hexagon.M4", OUTER, NAME)]
            op [<builtin_M4_ OUTER _ NAME>](a: i32, b: i32, c: i32) -> i32 = OUTER(a, INNER(b, c));
        }
    }
    for OUTER in [and, or] {
        for (NAME, INNER) in [(and, and), (or, or), (andn, and_not), (orn, or_not)] {
            #[intrinsic("llvm.hexagon.C4", OUTER, NAME)]
            op [<builtin_C4_ OUTER _ NAME>](a: i32, b: i32, c: i32) -> i32 = eight_bits(OUTER(a, INNER(b, c)));
        }
    }

    for (R, T, WIDEN) in [(r, i32, unchanged), (p, i64, zext)] {
        for (STEM, SHIFT) in [(S2_asl, shl), (S2_lsr, srl), (S2_asr, sra), (S6_rol, rotl)] {
            #[intrinsic("llvm.hexagon", STEM, i, R)]
            op [<builtin_ STEM _i_ R>](x: T, n: const i32) -> T = SHIFT(x, WIDEN(n));
            for (ENDING, OP) in [(acc, add), (nac, sub), (and, and), (or, or), (xacc, xor)] {
                #[intrinsic("llvm.hexagon", STEM, i, R, ENDING)]
                op [<builtin_ STEM _i_ R _ ENDING>](a: T, x: T, n: const i32) -> T = OP(a, SHIFT(x, WIDEN(n)));
            }
        }
    }
    for (NAME, SHIFT) in [(asl, shl), (lsr, srl)] {
        for OP in [add, sub, and, or] {
            #[intrinsic("llvm.hexagon.S4", [<OP i>], NAME, ri)]
            op [<builtin_S4_ OP i_ NAME _ri>](c: const i32, x: i32, n: const i32) -> i32 = OP(c, SHIFT(x, n));
        }
    }
    #[intrinsic("llvm.hexagon.S2.extractu")]
    op builtin_S2_extractu(x: i32, width: const i32, start: const i32) -> i32 = and(srl(x, start), sub(shl(1, width), 1));
    #[intrinsic("llvm.hexagon.S2.extractup")]
    op builtin_S2_extractup(x: i64, width: const i32, start: const i32) -> i64 = and(srl(x, zext(start)), sub(shl(1, zext(width)), 1));
}
