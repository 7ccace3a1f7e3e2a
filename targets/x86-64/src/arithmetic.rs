//! Sums, differences, logic and compares, on registers and on memory.

isel_macros::patterns! { arithmetic:
    for (N, T, GPR, I, LOAD) in [
        (8, i8, gr8, i, load8), (16, i16, gr16, i, load16), (32, i32, gr32, i, load32), (64, i64, gr64, i32, load64),
    ] {
        #[zeroes(gr64)] #[prefer(1)]
        inst [<NOT N r>](x: GPR) -> tied x = not(x);
        #[zeroes(gr64)] #[flags(examine)] {
            #[prefer(1)] {
                inst [<INC N r>](x: GPR) -> (tied x, _: eflags) = add(x, 1);
                inst [<DEC N r>](x: GPR) -> (tied x, _: eflags) = add(x, -1);
            }
            inst [<NEG N r>](x: GPR) -> (tied x, eflags) means (neg(x), compare(0, x));
            rule negate: neg(x) => [<NEG N r>](x).0;

            inst [<ADD N r I>](a: GPR, c: [<Imm N>]) -> (tied a, eflags) = (add(a, c), compare_sum(a, c));
            inst [<ADD N rr>](a: GPR, b: GPR) -> (tied a, eflags) = (add(a, b), compare_sum(a, b));
            inst [<SUB N rr>](a: GPR, b: GPR) -> (tied a, _: eflags) = sub(a, b);
            for (NAME, OP) in [(AND, and), (OR, or), (XOR, xor)] {
                inst [<NAME N r I>](a: GPR, c: [<Imm N>]) -> (tied a, _: eflags) = OP(a, c);
                inst [<NAME N rr>](a: GPR, b: GPR) -> (tied a, _: eflags) = OP(a, b);
            }
            // A constant in the place of a register is better still.
            #[prefer(-1)]
            for (NAME, OP) in [(ADD, add), (SUB, sub), (AND, and), (OR, or), (XOR, xor)] {
                inst [<NAME N rm>](a: GPR, m: Memory) -> (tied a, _: eflags) = OP(a, LOAD(m));
            }
        }

        inst [<INC N m>](m: Memory) -> _: eflags = store(add(LOAD(m), 1), m);
        inst [<DEC N m>](m: Memory) -> _: eflags = store(add(LOAD(m), -1), m);
        inst [<NOT N m>](m: Memory) = store(not(LOAD(m)), m);
        inst [<NEG N m>](m: Memory) -> _: eflags = store(neg(LOAD(m)), m);
        for (NAME, OP) in [(ADD, add), (AND, and), (OR, or), (XOR, xor)] {
            inst [<NAME N m I>](m: Memory, c: [<Imm N>]) -> _: eflags = store(OP(LOAD(m), c), m);
        }
        for (NAME, OP) in [(ADD, add), (SUB, sub), (AND, and), (OR, or), (XOR, xor)] {
            inst [<NAME N mr>](m: Memory, b: GPR) -> _: eflags = store(OP(LOAD(m), b), m);
        }

        inst [<TEST N m I>](m: Memory, c: [<Imm N>]) -> eflags means compare(and(LOAD(m), c), 0);
        inst [<TEST N mr>](m: Memory, b: GPR) -> eflags means compare(and(LOAD(m), b), 0);
        inst [<TEST N r I>](a: GPR, c: [<Imm N>]) -> eflags means compare(and(a, c), 0);
        inst [<TEST N rr>](a: GPR, b: GPR) -> eflags means compare(and(a, b), 0);
        inst [<CMP N m I>](m: Memory, c: [<Imm N>]) -> eflags = compare(LOAD(m), c);
        rule compare_with_zero: compare(x, 0) => [<TEST N rr>](x, x);
        inst [<CMP N r I>](a: GPR, c: [<Imm N>]) -> eflags = compare(a, c);
        inst [<CMP N rm>](a: GPR, m: Memory) -> eflags = compare(a, LOAD(m));
        inst [<CMP N mr>](m: Memory, b: GPR) -> eflags = compare(LOAD(m), b);
        inst [<CMP N rr>](a: GPR, b: GPR) -> eflags = compare(a, b);

        rule examine_masked_memory: examine(and(LOAD(m), const c)) => [<TEST N m I>](m, c);
        rule examine_common_memory: examine(and(LOAD(m), b)) => [<TEST N mr>](m, b);
        rule examine_masked: examine(and(a, const c)) => [<TEST N r I>](a, c);
        rule examine_common: examine(and(a, b)) => [<TEST N rr>](a, b);
        rule examine_memory: examine(LOAD(m)) => [<CMP N m I>](m, 0);
        rule examine: examine(x) => [<TEST N rr>](x, x);
    }

    #[prefer(1)]
    rule mask_low_word: and(x, const mask: i64) if mask.fits_unsigned(32) => gr64 { sub_32bit: AND32ri(x.sub_32bit, { mask }), ..zero };

    // The upper words of a wide sum or difference.
    inst ADC64rr(a: gr64, b: gr64, f: eflags) -> (tied a, _: eflags) means add(add(a, b), zext(holds(2, f)));
    inst SBB64rr(a: gr64, b: gr64, f: eflags) -> (tied a, eflags) means (sub(sub(a, b), zext(holds(2, f))), compare_upper(a, b, f));
    rule compare_upper: compare_upper(a, b, f) => SBB64rr(a, b, f).1;
    for (N, T, GPR, I) in [(32, i32, gr32, i), (64, i64, gr64, i32)] {
        #[zeroes(gr64)] {
            inst [<ADC N r I>](a: GPR, c: [<Imm N>], f: eflags) -> (tied a, _: eflags) means add(add(a, c), zext(holds(2, f)));
            inst [<SBB N r I>](a: GPR, c: [<Imm N>], f: eflags) -> (tied a, _: eflags) means sub(sub(a, c), zext(holds(2, f)));
        }
        #[priority(1)] {
            rule count_carry: add(a, zext(Carry(f))) => [<ADC N r I>](a, 0, f);
            rule count_borrow: sub(a, zext(Carry(f))) => [<SBB N r I>](a, 0, f);
        }
    }
    fragment Carry(f) =
        | uadd_overflow(x, y) with f = compare_sum(x, y)
        | usub_overflow(x, y) with f = compare(x, y)
        | icmp<ult>(x, y) with f = compare(x, y);
    #[priority(1)] {
        rule add_carry: add(add(a, b), zext(uadd_overflow(x: i64, y))) => ADC64rr(a, b, compare_sum(x, y));
        rule sub_borrow: sub(sub(a, b), zext(usub_overflow(x: i64, y))) => SBB64rr(a, b, compare(x, y)).0;
    }
}
