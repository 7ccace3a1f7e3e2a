//! Sums and differences, and the overflows and carries that they leave in the condition code.

isel_macros::patterns! { sums:
    fragment signed_code(x, overflows) = order_of(or(overflows, icmp<slt>(x, 0)), or(overflows, icmp<sgt>(x, 0)));
    fragment logical_code(x, carries) = order_of(icmp<ne>(x, 0), carries);
    fragment carry(f) = zext(order_is_in(3, f)): i64;
    fragment borrow(f) = zext(order_is_in(12, f)): i64;

    #[commutative]
    op signed_sum<T: int>(a: T, b: T) -> flags means signed_code(add(a, b), sadd_overflow(a, b));
    op signed_difference<T: int>(a: T, b: T) -> flags means signed_code(sub(a, b), ssub_overflow(a, b));
    #[commutative]
    op logical_sum<T: int>(a: T, b: T) -> flags means logical_code(add(a, b), uadd_overflow(a, b));
    op logical_difference<T: int>(a: T, b: T) -> flags means logical_code(sub(a, b), icmp<uge>(a, b));

    // A result and its condition code come from equal instructions, of which one is left.
    for (NAME, GPR, FIELD) in [(AHIK, gr32bit, Half), (AGHIK, gr64bit, HalfG)] {
        inst NAME(a: GPR, c: FIELD) -> (GPR, cc) means (add(a, c), signed_sum(a, c));
    }
    for (NAME, GPR, FIELD) in [(ALHSIK, gr32bit, Half), (ALGHSIK, gr64bit, HalfG)] {
        inst NAME(a: GPR, c: FIELD) -> (GPR, cc) means (add(a, c), logical_sum(a, c));
    }
    for (NAME, GPR, FIELD, CODE) in [
        (AFI, gr32bit, Int32, signed_sum), (AGFI, gr64bit, SignedG, signed_sum), (ALFI, gr32bit, Word, logical_sum), (ALGFI, gr64bit, LowerG, logical_sum),
    ] {
        inst NAME(a: GPR, c: FIELD) -> (tied a, cc) means (add(a, c), CODE(a, c));
    }
    for NAME in [AHIK, AGHIK, AFI, AGFI, ALGFI] {
        rule add_constant: add(a, const c) => NAME(a, c).0;
    }
    for NAME in [AHIK, AGHIK, AFI, AGFI] {
        rule overflow_of_constant: signed_sum(a, const c) => NAME(a, c).1;
    }
    for NAME in [ALHSIK, ALGHSIK, ALFI, ALGFI] {
        #[priority(2)]
        rule low_sum_of_constant: add<paired>(a, const c) => NAME(a, c).0;
        rule carry_of_constant: logical_sum(a, const c) => NAME(a, c).1;
    }
    #[clobbers(cc)]
    inst SLGFI(a: gr64bit, c: LowerG) -> tied a means sub(a, c);
    rule subtract_constant: add(a, const c) => SLGFI(a, { -c });

    for (G, GPR) in [(RK, gr32bit), (GRK, gr64bit)] {
        for (L, OP, SIGNED, LOGICAL) in [(A, add, signed_sum, logical_sum), (S, sub, signed_difference, logical_difference)] {
            inst [<L G>](a: GPR, b: GPR) -> (GPR, cc) means (OP(a, b), SIGNED(a, b));
            rule plain: OP(a, b) => [<L G>](a, b).0;
            rule overflow: SIGNED(a, b) => [<L G>](a, b).1;
        }
    }
    for (NAME, GPR, OP, CODE) in [
        (ALRK, gr32bit, add, logical_sum), (ALGRK, gr64bit, add, logical_sum), (SLRK, gr32bit, sub, logical_difference), (SLGRK, gr64bit, sub, logical_difference),
    ] {
        inst NAME(a: GPR, b: GPR) -> (GPR, cc) means (OP(a, b), CODE(a, b));
        #[priority(1)]
        rule low_word: OP<paired>(a, b) => NAME(a, b).0;
        rule carry: CODE(a, b) => NAME(a, b).1;
    }

    op upper_difference(a: i64, b: i64, f: flags) -> flags means {
        let borrows = or(usub_overflow(a, b), usub_overflow(sub(a, b), borrow(f)));
        logical_code(sub(sub(a, b), borrow(f)), xor(borrows, 1))
    };
    #[clobbers(cc)]
    inst ALCGR(a: gr64bit, b: gr64bit, f: cc) -> tied a means add(add(a, b), carry(f));
    inst SLBGR(a: gr64bit, b: gr64bit, f: cc) -> (tied a, cc) means (sub(sub(a, b), borrow(f)), upper_difference(a, b, f));
    rule upper_difference: upper_difference(a, b, f) => SLBGR(a, b, f).1;
    #[priority(3)] {
        rule add_carry: add(add(a, b), zext(uadd_overflow(x: i64, y))) => ALCGR(a, b, logical_sum(x, y));
        rule only_carry: add(a, zext(uadd_overflow(x: i64, y))) => ALCGR(a, LGHI(0), logical_sum(x, y));
        rule sub_borrow: sub(sub(a, b), zext(usub_overflow(x: i64, y))) => SLBGR(a, b, logical_difference(x, y)).0;
    }
}
