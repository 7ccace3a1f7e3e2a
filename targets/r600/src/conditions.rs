//! Compares and selects. A compare gives a mask of all ones or none, which `icmp_eq` and its kin stand for.

isel_macros::patterns! { conditions:
    for (COMPARE, T, COND) in [
        (icmp, i32, eq), (icmp, i32, sgt), (icmp, i32, sge), (icmp, i32, slt), (icmp, i32, sle),
        (icmp, i32, ne), (icmp, i32, ugt), (icmp, i32, uge), (icmp, i32, ult), (icmp, i32, ule),
        (fcmp, f32, oeq), (fcmp, f32, ogt), (fcmp, f32, oge), (fcmp, f32, olt), (fcmp, f32, ole),
        (fcmp, f32, ueq), (fcmp, f32, ugt), (fcmp, f32, uge), (fcmp, f32, ult), (fcmp, f32, ule),
        (fcmp, f32, one), (fcmp, f32, une), (fcmp, f32, ord), (fcmp, f32, uno),
    ] {
        op [<COMPARE _ COND>](a: T, b: T) -> i32 means neg(COMPARE<COND>(a, b));
        rule truth: COMPARE<COND>(a, b) => AND_INT([<COMPARE _ COND>](a, b), one_int);
        rule negated_truth: neg(COMPARE<COND>(a, b)) => [<COMPARE _ COND>](a, b);
        #[priority(2)]
        rule select_mask: select(COMPARE<COND>(a, b), -1, 0): i32 => [<COMPARE _ COND>](a, b);
        rule select_by_mask: select(COMPARE<COND>(a, b), x, y): U => CNDE_INT([<COMPARE _ COND>](a, b), y, x);
        rule branch_by_mask: brcond(COMPARE<COND>(a, b), to) => BRANCH_COND_i32(to, [<COMPARE _ COND>](a, b));
    }
    for (MASK, NAME) in [
        (icmp_slt, SETGT_INT), (icmp_sle, SETGE_INT), (icmp_ult, SETGT_UINT), (icmp_ule, SETGE_UINT),
        (fcmp_olt, SETGT_DX10), (fcmp_ole, SETGE_DX10),
    ] {
        rule swapped: MASK(a, b) => NAME(b, a);
    }
    for (COND, OPPOSITE) in [(ult, oge), (ule, ogt), (ugt, ole), (uge, olt), (ueq, one)] {
        rule unordered: [<fcmp_ COND>](a, b) => NOT_INT([<fcmp_ OPPOSITE>](a, b));
    }
    rule differs: fcmp_one(a, b) => OR_INT(SETGT_DX10(a, b), SETGT_DX10(b, a));
    rule both_numbers: fcmp_ord(a, b) => AND_INT(SETE_DX10(a, a), SETE_DX10(b, b));
    rule either_nan: fcmp_uno(a, b) => OR_INT(SETNE_DX10(a, a), SETNE_DX10(b, b));

    #[priority(2)]
    for (COND, NAME) in [(oeq, SETE), (une, SNE), (ogt, SGT), (oge, SGE)] {
        rule select_float_truth: select(fcmp<COND>(a, b), 1.0, 0.0): f32 => NAME(a, b);
    }

    for COND in [oeq, une, ogt, oge, olt, ole] {
        expand negated_float_truth: fptosi(fneg(select(truth @ fcmp<COND>(_: f32, _), 1.0, 0.0): f32)): i32 => neg(truth);
    }

    op first_if_less(a: f32, b: f32) -> f32 means select(fcmp<olt>(a, b), a, b);
    op first_unless_less(a: f32, b: f32) -> f32 means select(fcmp<oge>(a, b), a, b);
    for (OP, COND, SWAPPED, OPPOSITE) in [(first_if_less, olt, ogt, uge), (first_unless_less, oge, ole, ult)] {
        #[priority(1)] {
            rule extreme: select(fcmp<COND>(a, b), a, b) => OP(a, b);
            rule extreme_swapped: select(fcmp<SWAPPED>(b, a), a, b) => OP(a, b);
            rule extreme_opposite: select(fcmp<OPPOSITE>(a, b), b, a) => OP(a, b);
        }
    }

    fragment Nonzero(word) = icmp<ne>(word: i32, 0) | word: bool;
    for T in [i32, f32] {
        for (COND, BOUND, NAME) in [(slt, 0, CNDGE_INT), (sle, 0, CNDGT_INT), (slt, 1, CNDGT_INT)] {
            rule select_unless_sign: select(icmp<COND>(x, BOUND), a, b): T => NAME(x, b, a);
        }
        rule select_if_sign: select(icmp<sgt>(x, -1), a, b): T => CNDGE_INT(x, a, b);
        for (GENERATION, FEATURE) in [(r600, r6xx), (eg, evergreen)] {
            for (COND, NAME) in [(une, CNDE), (ule, CNDGT), (ult, CNDGE)] {
                #[feature(FEATURE)]
                rule select_unless_float_sign: select(fcmp<COND>(x, 0.0), a, b): T => [<NAME _ GENERATION>](x, b, a);
            }
        }
        rule select: select(Nonzero(word), a, b): T => CNDE_INT(word, b, a);
    }
}
