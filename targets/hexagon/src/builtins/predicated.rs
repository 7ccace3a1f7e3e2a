//! Intrinsics that are one instruction on predicates each, and whose meanings are not stated. In the IR
//! a predicate is a number, and one of HVX is a mask.

isel_macros::patterns! { predicated:
    op predicate_from(bits: i32) -> flags means bitcast(eight_bits(bits));
    inst C2_tfrrp(bits: intregs) -> predregs = predicate_from(bits);
    op bits_of(p: flags) -> i32 means predicate_bits(p);
    inst C2_tfrpr(p: predregs) -> intregs = bits_of(p);

    for (OUTER, GIVEN, BACK, CONVERTED, OPERANDS, RESULT, FIELDS, CLASS, ARGUMENTS, READ, CLOBBERED, NAMES) in [
        ((a: f32, b: f32, c: f32, d: i32), f32, unchanged, (a, b, c, predicate_from(d)),
         (a: f32, b: f32, c: f32, d: flags), f32, (a: intregs, b: intregs, c: intregs, d: predregs), tied a, (a, b, c, d), (usr), (), [
            F2_sffma_sc,
        ]),
        ((a: i32), i64, unchanged, (predicate_from(a)),
         (a: flags), i64, (a: predregs), doubleregs, (a), (), (), [C2_mask]),
        ((a: i32, b: const i32), i32, bits_of, (a, b),
         (a: i32, b: const i32), flags, (a: intregs, b: Int32), predregs, (a, b), (), (), [
            A4_cmpbgtui, A4_cmpheqi, A4_cmphgti, A4_cmphgtui,
        ]),
        ((a: i32, b: i32), i32, bits_of, (a, b),
         (a: i32, b: i32), flags, (a: intregs, b: intregs), predregs, (a, b), (), (), [
            A4_cmpbeq, A4_cmpbgt, A4_cmpbgtu, A4_cmpheq, A4_cmphgt, A4_cmphgtu, S2_tstbit_r, S4_ntstbit_r,
        ]),
        ((a: i32, b: i32), i32, bits_of, (predicate_from(a), predicate_from(b)),
         (a: flags, b: flags), flags, (a: predregs, b: predregs), predregs, (a, b), (), (), [C4_fastcorner9, C4_fastcorner9_not]),
        ((a: i32, b: i32), i32, unchanged, (predicate_from(a), predicate_from(b)),
         (a: flags, b: flags), i32, (a: predregs, b: predregs), intregs, (a, b), (), (), [C2_vitpack]),
        ((a: i32, b: i64), i32, bits_of, (a, b),
         (a: i32, b: i64), flags, (a: intregs, b: doubleregs), predregs, (a, b), (), (), [A4_boundscheck]),
        ((a: i32, b: i64, c: i64), i64, unchanged, (predicate_from(a), b, c),
         (a: flags, b: i64, c: i64), i64, (a: predregs, b: doubleregs, c: doubleregs), doubleregs, (a, b, c), (), (), [C2_vmux]),
        ((a: i64, b: i64), i32, bits_of, (a, b),
         (a: i64, b: i64), flags, (a: doubleregs, b: doubleregs), predregs, (a, b), (), (), [
            A2_vcmpbeq, A2_vcmpbgtu, A2_vcmpheq, A2_vcmphgt, A2_vcmphgtu, A2_vcmpweq, A2_vcmpwgt, A2_vcmpwgtu, A4_vcmpbeq_any,
            A4_vcmpbgt, A6_vcmpbeq_notany,
        ]),
        ((a: i64, b: i64, c: i32), i64, unchanged, (a, b, predicate_from(c)),
         (a: i64, b: i64, c: flags), i64, (a: doubleregs, b: doubleregs, c: predregs), doubleregs, (a, b, c), (), (), [
            S2_valignrb, S2_vsplicerb,
        ]),
    ] {
        for NAME in NAMES {
            #[intrinsic("llvm.hexagon", NAME)]
            op [<builtin_ NAME>] OUTER -> GIVEN = BACK([<on_predicates_ NAME>] CONVERTED);
            op [<on_predicates_ NAME>] OPERANDS -> RESULT;
            #[reads READ] #[clobbers CLOBBERED]
            inst [<BUILTIN_ NAME>] as NAME FIELDS -> CLASS = [<on_predicates_ NAME>] ARGUMENTS;
        }
    }

    for (OUTER, GIVEN, BACK, CONVERTED, OPERANDS, RESULT, FIELDS, CLASS, ARGUMENTS, READ, CLOBBERED, NAMES) in [
        ((a: f32, b: const i32), i32, bits_of, (a, b),
         (a: f32, b: const i32), flags, (a: intregs, b: U5), predregs, (a, b), (usr), (), [F2_sfclass]),
        ((a: f64, b: const i32), i32, bits_of, (a, b),
         (a: f64, b: const i32), flags, (a: doubleregs, b: U5), predregs, (a, b), (usr), (), [F2_dfclass]),
        ((a: i32, b: const i32), i32, bits_of, (a, b),
         (a: i32, b: const i32), flags, (a: intregs, b: S8), predregs, (a, b), (), (), [A4_cmpbgti]),
        ((a: i32, b: const i32), i32, bits_of, (a, b),
         (a: i32, b: const i32), flags, (a: intregs, b: U8), predregs, (a, b), (), (), [A4_cmpbeqi]),
        ((a: i64, b: const i32), i32, bits_of, (a, b),
         (a: i64, b: const i32), flags, (a: doubleregs, b: S8), predregs, (a, b), (), (), [
            A4_vcmpbgti, A4_vcmpheqi, A4_vcmphgti, A4_vcmpweqi, A4_vcmpwgti,
        ]),
        ((a: i64, b: const i32), i32, bits_of, (a, b),
         (a: i64, b: const i32), flags, (a: doubleregs, b: U7), predregs, (a, b), (), (), [A4_vcmpbgtui, A4_vcmphgtui, A4_vcmpwgtui]),
        ((a: i64, b: const i32), i32, bits_of, (a, b),
         (a: i64, b: const i32), flags, (a: doubleregs, b: U8), predregs, (a, b), (), (), [A4_vcmpbeqi]),
    ] {
        for NAME in NAMES {
            #[intrinsic("llvm.hexagon", NAME)]
            op [<builtin_ NAME>] OUTER -> GIVEN = BACK([<on_predicates_ NAME>] CONVERTED);
            op [<on_predicates_ NAME>] OPERANDS -> RESULT;
            #[reads READ] #[clobbers CLOBBERED]
            inst [<BUILTIN_ NAME>] as NAME FIELDS -> CLASS = [<on_predicates_ NAME>] ARGUMENTS;
            unsupported range: [<on_predicates_ NAME>] ARGUMENTS => "its constant is out of range";
        }
    }

    for (OUTER, GIVEN, BACK, CONVERTED, OPERANDS, RESULT, FIELDS, CLASS, ARGUMENTS, READ, CLOBBERED, NAMES) in [
        ((a: i32), v128i8, mask_of, (a),
         (a: i32), v2i512, (a: intregs), hvxqr, (a), (), (), [pred_scalar2, pred_scalar2v2]),
        ((a: v128i8), v128i8, mask_of, (predicate_of_b(a)),
         (a: v2i512), v2i512, (a: hvxqr), hvxqr, (a), (), (), [pred_not]),
        ((a: v128i8), v32i32, unchanged, (predicate_of_b(a)),
         (a: v2i512), v32i32, (a: hvxqr), hvxvr, (a), (), (), [vprefixqb, vprefixqh, vprefixqw]),
        ((a: v128i8, b: i32), v32i32, unchanged, (predicate_of_b(a), b),
         (a: v2i512, b: i32), v32i32, (a: hvxqr, b: intregs), hvxvr, (a, b), (), (), [vandnqrt, vandqrt]),
        ((a: v128i8, b: v128i8), v128i8, mask_of, (predicate_of_b(a), predicate_of_b(b)),
         (a: v2i512, b: v2i512), v2i512, (a: hvxqr, b: hvxqr), hvxqr, (a, b), (), (), [
            pred_and, pred_and_n, pred_or, pred_or_n, pred_xor, shuffeqh, shuffeqw,
        ]),
        ((a: v128i8, b: v32i32), v32i32, unchanged, (predicate_of_b(a), b),
         (a: v2i512, b: v32i32), v32i32, (a: hvxqr, b: hvxvr), hvxvr, (a, b), (), (), [vandvnqv, vandvqv]),
        ((a: v128i8, b: v32i32, c: i32), v128i8, mask_of, (predicate_of_b(a), b, c),
         (a: v2i512, b: v32i32, c: i32), v2i512, (a: hvxqr, b: hvxvr, c: intregs), tied a, (a, b, c), (), (), [vandvrt_acc]),
        ((a: v128i8, b: v32i32, c: v32i32), v128i8, mask_of, (predicate_of_b(a), b, c),
         (a: v2i512, b: v32i32, c: v32i32), v2i512, (a: hvxqr, b: hvxvr, c: hvxvr), tied a, (a, b, c), (), (), [
            veqb_and, veqb_or, veqb_xor, veqh_and, veqh_or, veqh_xor, veqw_and, veqw_or, veqw_xor, vgtb_and, vgtb_or, vgtb_xor,
            vgth_and, vgth_or, vgth_xor, vgtub_and, vgtub_or, vgtub_xor, vgtuh_and, vgtuh_or, vgtuh_xor, vgtuw_and, vgtuw_or, vgtuw_xor,
            vgtw_and, vgtw_or, vgtw_xor,
        ]),
        ((a: v128i8, b: v32i32, c: v32i32), v32i32, unchanged, (predicate_of_b(a), b, c),
         (a: v2i512, b: v32i32, c: v32i32), v32i32, (a: hvxqr, b: hvxvr, c: hvxvr), tied b, (a, b, c), (), (), [
            vaddbnq, vaddbq, vaddhnq, vaddhq, vaddwnq, vaddwq, vsubbnq, vsubbq, vsubhnq, vsubhq, vsubwnq, vsubwq,
        ]),
        ((a: v128i8, b: v32i32, c: v32i32), v64i32, unchanged, (predicate_of_b(a), b, c),
         (a: v2i512, b: v32i32, c: v32i32), v64i32, (a: hvxqr, b: hvxvr, c: hvxvr), hvxwr, (a, b, c), (), (), [vswap]),
        ((a: v32i32, b: i32), v128i8, mask_of, (a, b),
         (a: v32i32, b: i32), v2i512, (a: hvxvr, b: intregs), hvxqr, (a, b), (), (), [vandvrt]),
        ((a: v32i32, b: v128i8, c: i32), v32i32, unchanged, (a, predicate_of_b(b), c),
         (a: v32i32, b: v2i512, c: i32), v32i32, (a: hvxvr, b: hvxqr, c: intregs), tied a, (a, b, c), (), (), [vandnqrt_acc, vandqrt_acc]),
        ((a: v32i32, b: v32i32, c: v128i8), v32i32, unchanged, (a, b, predicate_of_b(c)),
         (a: v32i32, b: v32i32, c: v2i512), v32i32, (a: hvxvr, b: hvxvr, c: hvxqr), hvxvr, (a, b, c), (), (), [vaddcarrysat]),
    ] {
        for NAME in NAMES {
            #[intrinsic("llvm.hexagon.V6", NAME, "128B")] #[needs(hvx)]
            op [<builtin_ V6_ NAME>] OUTER -> GIVEN = BACK([<on_predicates_ V6_ NAME>] CONVERTED);
            op [<on_predicates_ V6_ NAME>] OPERANDS -> RESULT;
            #[reads READ] #[clobbers CLOBBERED]
            inst [<BUILTIN_ V6_ NAME>] as [<V6_ NAME>] FIELDS -> CLASS = [<on_predicates_ V6_ NAME>] ARGUMENTS;
        }
    }
}
