//! Predicates as integers of one bit. They have only logic, and do all else in wider registers.

isel_macros::patterns! { predicates:
    inst MOV_B1_i(c: Any_i1) -> b1 = c;
    inst NOT_pred(p: b1) -> b1 = not(p);
    for (OP, NAME) in [(and, AND), (or, OR), (xor, XOR)] {
        inst [<NAME _predrr>](p: b1, q: b1) -> b1 = OP(p, q);
    }
    expand choose_predicate: select(holds, p: i1, q) => or(and(holds, p), and(not(holds), q));

    for (T, BITS) in [(i16, 16), (i32, 32), (i64, 64)] {
        rule truth: zext(p: i1): T => [<SELP_b BITS ii>](1, 0, p);
        rule mask: sext(p: i1): T => [<SELP_b BITS ii>](-1, 0, p);
        expand low_bit: trunc(x: T): i1 => icmp<ne>(and(x, 1), 0);
    }

    for T in [i16, i32, i64] { expand same_bit: zext(icmp<ne>(bit @ and(_: T, 1), 0)): T => bit; }
    for (T, WIDE) in [(i16, i32), (i16, i64), (i32, i64)] { expand wider_bit: zext(icmp<ne>(bit @ and(_: T, 1), 0)): WIDE => zext(bit); }

    for (OP, SAME) in [
        (add, xor), (sub, xor), (mul, and), (smin, or), (smax, and), (umin, and), (umax, or),
        (uadd_sat, or), (sadd_sat, or), (uadd_overflow, and), (sadd_overflow, and), (smul_overflow, and),
    ] {
        expand as_logic: OP(p: i1, q) => SAME(p, q);
    }
    for OP in [usub_sat, ssub_sat] { expand only_first: OP(p: i1, q) => and(p, not(q)); }
    for OP in [usub_overflow, ssub_overflow] { expand only_second: OP(p: i1, q) => and(not(p), q); }
    for OP in [mulhs, mulhu, srem, urem, umul_overflow] { expand never: OP(_: i1, _) => 0; }
    // The only amount is 0, and the only divisor 1.
    for OP in [shl, srl, sra, rotl, rotr, sshl_sat, ushl_sat, sdiv, udiv] { expand unchanged: OP(p: i1, _) => p; }
    for OP in [abs, ctpop, bitreverse] { expand itself: OP(p: i1) => p; }
    for OP in [ctlz, cttz] { expand is_clear: OP(p: i1) => not(p); }

    expand differs: icmp<ne>(p: i1, q) => xor(p, q);
    expand agrees: icmp<eq>(p: i1, q) => not(xor(p, q));
    expand rises: icmp<ult | sgt>(p: i1, q) => and(not(p), q);
    expand falls: icmp<ugt | slt>(p: i1, q) => and(p, not(q));
    expand does_not_fall: icmp<ule | sge>(p: i1, q) => or(not(p), q);
    expand does_not_rise: icmp<uge | sle>(p: i1, q) => or(p, not(q));

    for F in [f16, f32, f64] {
        for OP in [fptoui, fptosi] { expand nonzero_float: OP(x: F): i1 => trunc(fptosi(x): i32); }
    }
    for OP in [uitofp, sitofp] { expand half_of_predicate: OP(p: i1): f16 => fptrunc(OP(p): f32); }
    for OP in [fptoui_sat, fptosi_sat] { expand predicate_of_half: OP(x: f16): i1 => OP(fpext(x): f32); }
    for F in [f32, f64] {
        expand float_of_truth: uitofp(p: i1): F => select(p, 1.0, 0.0);
        expand float_of_mask: sitofp(p: i1): F => select(p, -1.0, 0.0);
        expand saturated_truth: fptoui_sat(x: F): i1 => fcmp<oge>(x, 1.0);
        expand saturated_mask: fptosi_sat(x: F): i1 => fcmp<ole>(x, -1.0);
    }
}
