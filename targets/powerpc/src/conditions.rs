//! The condition registers, and what reads them to make a value.

use crate::encoding::{predicate, taken};

isel_macros::patterns! { conditions:
    imm Test(orders): i32 => { predicate(orders) };

    for (L, GPR) in [(W, gprc), (D, g8rc)] {
        inst [<CMP L I>](a: GPR, c: [<Signed L>]) -> crrc = compare_signed(a, c);
        inst [<CMPL L I>](a: GPR, c: [<Unsigned L>]) -> crrc = compare_unsigned(a, c);
        inst [<CMP L>](a: GPR, b: GPR) -> crrc = compare_signed(a, b);
        inst [<CMPL L>](a: GPR, b: GPR) -> crrc = compare_unsigned(a, b);
    }
    inst FCMPUS(a: f4rc, b: f4rc) -> crrc = compare_floats(a, b);
    inst FCMPUD(a: f8rc, b: f8rc) -> crrc = compare_floats(a, b);

    op compare_signed<T: int>(a: T, b: T) -> flags means signed_order(a, b);
    op compare_unsigned<T: int>(a: T, b: T) -> flags means unsigned_order(a, b);
    op compare_floats<T: f32 | f64>(a: T, b: T) -> flags means float_order(a, b);

    fragment Comparison(test, f) =
        | icmp<cc @ eq | ne>(a, const c: T) if c.fits_unsigned(16) && !c.fits_signed(16)
            with test = { taken(cc) }, f = compare_unsigned(a, c)
        | icmp<cc @ eq | ne | slt | sle | sgt | sge>(a: T, b) with test = { taken(cc) }, f = compare_signed(a, b)
        | icmp<cc @ ult | ule | ugt | uge>(a: T, b) with test = { taken(cc) }, f = compare_unsigned(a, b)
        | fcmp<cc @ oeq | olt | ogt | uno | une | uge | ule | ord>(a: T, b) with test = { taken(cc) }, f = compare_floats(a, b);
    fragment Condition(test, f) = Comparison(test, f) | truth: bool with test = 7, f = compare_signed(truth, 0);
    // These hold in two orders, and so in two bits.
    for (BOTH, FIRST, SECOND) in [(oge, ogt, oeq), (ole, olt, oeq), (ult, olt, uno), (ugt, ogt, uno)] {
        for T in [f32, f64] {
            expand two_orders: fcmp<BOTH>(a: T, b) => or(fcmp<FIRST>(a, b), fcmp<SECOND>(a, b));
        }
    }

    for (K, CLASS) in [(I4, gprc_and_gprc_nor0), (I8, g8rc_and_g8rc_nox0), (F4, f4rc), (F8, f8rc)] {
        inst [<SELECT_CC_ K>](f: crrc, a: CLASS, b: CLASS, test: Test) -> CLASS means select(order_is_in(test, f), a, b);
        rule select: select(Condition(test, f), a, b) => [<SELECT_CC_ K>](f, a, b, test);
    }
    rule select_vector: select(Condition(test, f), a, b) => SELECT_CC_VRRC(f, a, b, test);
    inst SELECT_CC_VRRC(f: crrc, a: vrrc, b: vrrc, test: Test) -> vrrc means select(order_is_in(test, f), a, b);

    fragment EitherOrder(first, second, f) = or(fcmp<this @ oeq | olt | ogt | uno>(a: T, b), fcmp<other @ oeq | olt | ogt | uno>(a, b))
        with first = { taken(this) }, second = { taken(other) }, f = compare_floats(a, b);
    for K in [I4, I8, F4, F8] {
        rule select_by_two_orders: select(EitherOrder(first, second, f), x, y) => [<SELECT_CC_ K>](f, x, [<SELECT_CC_ K>](f, x, y, second), first);
    }
    rule set_by_two_orders: EitherOrder(first, second, f) => {
        let one = LI(1);
        SELECT_CC_I4(f, one, SELECT_CC_I4(f, one, LI(0), second), first)
    };

    rule set_if_zero: icmp<eq>(x, 0) => RLWINM(CNTLZW(x), 27, 0x07ff_ffff);
    rule set_if_equal: icmp<eq>(a: i32, b) => RLWINM(CNTLZW(xor(a, b)), 27, 0x07ff_ffff);
    rule set_if_long_zero: icmp<eq>(x, 0) => RLDICL(CNTLZD(x), 58, 1).sub_32;
    rule set_if_longs_equal: icmp<eq>(a: i64, b) => RLDICL(CNTLZD(xor(a, b)), 58, 1).sub_32;
    rule set_if_negative: icmp<slt>(x, 0) => RLWINM(x, 1, 1);
    rule set_long_if_zero: zext(icmp<eq>(x: i32, 0)) => RLDICL(CNTLZW8(anyext(x)), 59, 1);
    rule set_long_if_equal: zext(icmp<eq>(a: i32, b)) => RLDICL(CNTLZW8(anyext(xor(a, b))), 59, 1);
    inst CNTLZW8(x: g8rc) -> g8rc means zext(ctlz(trunc(x): i32));

    // Words that lie extended in their registers compare by the sign of their difference.
    for (NAME, SLT, SGT, ULT, UGT) in [(Less, slt, sgt, ult, ugt), (NotLess, sge, sle, uge, ule)] {
        fragment NAME(difference) =
            | icmp<SLT>(difference: i64, 0)
            | icmp<SLT>(trunc(a: i64): i32, trunc(b: i64)) if a.fits_signed(32) && b.fits_signed(32) with difference = sub(a, b)
            | icmp<SGT>(trunc(a: i64): i32, trunc(b: i64)) if a.fits_signed(32) && b.fits_signed(32) with difference = sub(b, a)
            | icmp<ULT>(trunc(a: i64): i32, trunc(b: i64)) if a.fits_unsigned(32) && b.fits_unsigned(32) with difference = sub(a, b)
            | icmp<UGT>(trunc(a: i64): i32, trunc(b: i64)) if a.fits_unsigned(32) && b.fits_unsigned(32) with difference = sub(b, a);
    }
    rule set_by_sign: Less(difference) => RLDICL(difference, 1, 1).sub_32;
    rule set_long_by_sign: zext(Less(difference)) => RLDICL(difference, 1, 1);
    rule mask_by_sign: neg(Less(difference)) => SRADI(difference, 63).0.sub_32;
    rule long_mask_by_sign: neg(zext(Less(difference))) => SRADI(difference, 63).0;
    rule mask_by_no_sign: neg(NotLess(difference)) => ADDI8(RLDICL(difference, 1, 1), -1).sub_32;
    rule long_mask_by_no_sign: neg(zext(NotLess(difference))) => ADDI8(RLDICL(difference, 1, 1), -1);
    combine widen_mask: sext(neg(truth: i32)) if truth.fits_unsigned(1) => neg(zext(truth));

    rule set_if: Comparison(test, f) => SELECT_CC_I4(f, const 1, const 0, test);
    rule set_long_if: zext(Comparison(test, f)) => SELECT_CC_I8(f, const 1, const 0, test);
    rule mask_if: neg(Comparison(test, f)) => SELECT_CC_I4(f, const -1, const 0, test);
    #[prefer(-1)]
    rule long_mask_if: neg(zext(Comparison(test, f))) => SELECT_CC_I8(f, const -1, const 0, test);
}
