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
    op compare_floats<T: float>(a: T, b: T) -> flags means float_order(a, b);

    fragment Comparison(test, f) =
        | icmp<cc @ eq | ne>(a, const c: T) if c.fits_unsigned(16) && !c.fits_signed(16)
            with test = { taken(cc) }, f = compare_unsigned(a, c)
        | icmp<cc @ eq | ne | slt | sle | sgt | sge>(a: T, b) with test = { taken(cc) }, f = compare_signed(a, b)
        | icmp<cc @ ult | ule | ugt | uge>(a: T, b) with test = { taken(cc) }, f = compare_unsigned(a, b)
        | fcmp<cc @ oeq | olt | ogt | uno | une | uge | ule | ord>(a: T, b) with test = { taken(cc) }, f = compare_floats(a, b);
    fragment Condition(test, f) = Comparison(test, f) | truth: bool with test = 7, f = compare_signed(truth, 0);
    // These hold in two orders, and so in two bits.
    for (BOTH, FIRST, SECOND) in [(oge, ogt, oeq), (ole, olt, oeq), (ult, olt, uno), (ugt, ogt, uno)] {
        expand two_orders: fcmp<BOTH>(a: T, b) => or(fcmp<FIRST>(a, b), fcmp<SECOND>(a, b));
    }

    for (K, CLASS) in [(I4, gprc_and_gprc_nor0), (I8, g8rc_and_g8rc_nox0), (F4, f4rc), (F8, f8rc)] {
        inst [<SELECT_CC_ K>](f: crrc, a: CLASS, b: CLASS, test: Test) -> CLASS means select(order_is_in(test, f), a, b);
        rule select: select(Condition(test, f), a, b) => [<SELECT_CC_ K>](f, a, b, test);
    }
    rule set_if_zero: icmp<eq>(x, 0) => RLWINM(CNTLZW(x), 27, 0x07ff_ffff);
    rule set_if: Comparison(test, f) => SELECT_CC_I4(f, const 1, const 0, test);
}
