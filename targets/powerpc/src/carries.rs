//! The carry. A difference sets it where it does not borrow.

isel_macros::patterns! { carries:
    fragment carried(f) = and(bitcast(f): i32, 1);
    #[commutative]
    op carry_of_sum(a: i64, b: i64) -> flags means bitcast(uadd_overflow(a, b));
    op carry_of_difference(a: i64, b: i64) -> flags means bitcast(icmp<uge>(a, b));

    inst ADDIC8(a: g8rc, c: SignedD) -> (g8rc, carry) means (add(a, c), carry_of_sum(a, c));
    inst ADDC8(a: g8rc, b: g8rc) -> (g8rc, carry) means (add(a, b), carry_of_sum(a, b));
    inst SUBFC8(b: g8rc, a: g8rc) -> (g8rc, carry) means (sub(a, b), carry_of_difference(a, b));
    rule carry_of_constant: carry_of_sum(a, const c) => ADDIC8(a, c).1;
    rule carry: carry_of_sum(a, b) => ADDC8(a, b).1;
    rule no_borrow: carry_of_difference(a, b) => SUBFC8(b, a).1;
    #[clobbers(carry)] {
        inst ADDE8(a: g8rc, b: g8rc, f: carry) -> g8rc means add(add(a, b), zext(carried(f)));
        inst SUBFE8(b: g8rc, a: g8rc, f: carry) -> g8rc means add(add(a, not(b)), zext(carried(f)));
        inst ADDZE8(a: g8rc, f: carry) -> g8rc means add(a, zext(carried(f)));
        inst ADDZE(a: gprc, f: carry) -> gprc means add(a, carried(f));
    }

    // The low word and the carry come from equal instructions, of which one is left.
    #[priority(2)] {
        rule low_sum_of_constant: add<paired>(a, const c) => ADDIC8(a, c).0;
        rule low_sum: add<paired>(a, b) => ADDC8(a, b).0;
        rule low_difference: sub<paired>(a, b) => SUBFC8(b, a).0;
    }
    #[priority(3)] {
        rule add_carry: add(add(a, b), zext(uadd_overflow(x: i64, y))) => ADDE8(a, b, carry_of_sum(x, y));
        rule only_carry: add(a, zext(uadd_overflow(x: i64, y))) => ADDZE8(a, carry_of_sum(x, y));
        rule sub_borrow: sub(sub(a, b), zext(usub_overflow(x: i64, y))) => SUBFE8(b, a, carry_of_difference(x, y));
    }
    rule set_by_carry: uadd_overflow(a: i64, b) => ADDZE8(LI8(0), carry_of_sum(a, b)).sub_32;
    rule set_by_borrow: usub_overflow(a: i64, b) => NEG8(SUBFE8(a, a, carry_of_difference(a, b))).sub_32;
    rule mask_by_borrow: neg(zext(icmp<ult>(a: i64, b))) => SUBFE8(a, a, carry_of_difference(a, b));
    rule set_unless_zero: icmp<ne>(x: i64, 0) => {
        let (less, f) = ADDIC8(x, -1);
        SUBFE8(less, x, f).sub_32
    };

    for (SHIFT, ROUND, T) in [(SRAWI, ADDZE, i32), (SRADI, ADDZE8, i64)] {
        rule divide_by_power: sdiv(x, const d: T) if d.is_power_of_two() && d.signed() > 1 => {
            let (floor, f) = SHIFT(x, { d.trailing_zeros() });
            ROUND(floor, f)
        };
    }
}
