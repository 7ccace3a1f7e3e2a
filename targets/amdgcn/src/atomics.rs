//! Atomic updates and fences. All have the scope of the whole system.

isel_macros::patterns! { atomics:
    for (T, CLASS, BITS, WIDE, SUFFIX) in [(i32, vgpr_32, 32, vreg_64, _RTN), (i64, vreg_64, 64, vreg_128, _X2_RTN)] {
        for (OP, GLOBAL, LOCAL, KIND) in [
            (atomic_swap, SWAP, WRXCHG, B), (atomic_add, ADD, ADD, U), (atomic_sub, SUB, SUB, U),
            (atomic_and, AND, AND, B), (atomic_or, OR, OR, B), (atomic_xor, XOR, XOR, B),
            (atomic_smin, SMIN, MIN, I), (atomic_smax, SMAX, MAX, I), (atomic_umin, UMIN, MIN, U), (atomic_umax, UMAX, MAX, U),
        ] {
            #[reads(exec)] {
                inst [<GLOBAL_ATOMIC_ GLOBAL SUFFIX>](base: vreg_64, x: CLASS, offset: GlobalOffset, returns: Int = 1) -> CLASS
                    means OP<space = 1>(add(base, offset), x: T);
                inst [<DS_ LOCAL _RTN_ KIND BITS _gfx9>](base: vgpr_32, x: CLASS, offset: LocalOffset, global: Int = 0) -> CLASS
                    means OP<space = 3>(add(base, offset), x: T);
            }
            rule global_update: OP<space = 1>(Place(base, offset), x: T) => [<GLOBAL_ATOMIC_ GLOBAL SUFFIX>](base, x, offset);
            rule local_update: OP<space = 3>(Place(base, offset), x: T) => [<DS_ LOCAL _RTN_ KIND BITS _gfx9>](base, x, offset);
            #[reads(exec, flat_scr)]
            inst [<FLAT_ATOMIC_ GLOBAL SUFFIX>](address: vreg_64, x: CLASS, offset: Int = 0, returns: Int = 1) -> CLASS = OP(address, x: T);
        }
        #[reads(exec)]
        inst [<DS_CMPST_RTN_B BITS _gfx9>](address: vgpr_32, expected: CLASS, new: CLASS, offset: Int = 0, global: Int = 0) -> CLASS
            = cmpxchg<space = 3>(address, expected: T, new);
    }
    fragment counted_up(old, bound) = select(icmp<uge>(old, bound), 0, add(old, 1));
    fragment counted_down(old, bound) = select(or(icmp<eq>(old, 0), icmp<ugt>(old, bound)), bound, add(old, -1));
    for (T, CLASS, BITS, SUFFIX) in [(i32, vgpr_32, 32, _RTN), (i64, vreg_64, 64, _X2_RTN)] {
        for (UPDATE, NAME, NEXT) in [(uinc_wrap, INC, counted_up), (udec_wrap, DEC, counted_down)] {
            for (P, SPACE, POINTER) in [(p0, 0, i64), (p1, 1, i64), (p3, 3, i32)] {
                #[intrinsic(UPDATE, P, T)] #[effect(update)]
                op [<UPDATE _ P _ T>](address: POINTER, bound: T) -> T means {
                    let old = load<space = SPACE>(address): T;
                    store<space = SPACE>(NEXT(old, bound), address);
                    old
                };
            }
            #[reads(exec, flat_scr)]
            inst [<FLAT_ATOMIC_ NAME SUFFIX>](address: vreg_64, bound: CLASS, offset: Int = 0, returns: Int = 1) -> CLASS
                = [<UPDATE _p0_ T>](address, bound);
            #[reads(exec)] {
                inst [<GLOBAL_ATOMIC_ NAME SUFFIX>](address: vreg_64, bound: CLASS, offset: Int = 0, returns: Int = 1) -> CLASS
                    = [<UPDATE _p1_ T>](address, bound);
                inst [<DS_ NAME _RTN_U BITS _gfx9>](address: vgpr_32, bound: CLASS, offset: Int = 0, global: Int = 0) -> CLASS
                    = [<UPDATE _p3_ T>](address, bound);
            }
        }
    }
    // Preparation makes loops of the other updates of floats.
    for (UPDATE, OP, NAME, T, CLASS) in [
        (fadd, fadd, ADD_RTN_F32, f32, vgpr_32), (fmin, fminnum, MIN_RTN_F32, f32, vgpr_32), (fmax, fmaxnum, MAX_RTN_F32, f32, vgpr_32),
        (fmin, fminnum, MIN_RTN_F64, f64, vreg_64), (fmax, fmaxnum, MAX_RTN_F64, f64, vreg_64),
    ] {
        #[intrinsic(UPDATE, p3, T)] #[effect(update)]
        op [<UPDATE _p3_ T>](address: i32, x: T) -> T means {
            let old = load<space = 3>(address): T;
            store<space = 3>(OP(old, x), address);
            old
        };
        #[reads(exec)]
        inst [<DS_ NAME _gfx9>](address: vgpr_32, x: CLASS, offset: Int = 0, global: Int = 0) -> CLASS = [<UPDATE _p3_ T>](address, x);
    }
    // The new value comes first in the pair.
    for (T, CLASS, WIDE, PAIR, FIRST, SECOND, SUFFIX) in [
        (i32, vgpr_32, vreg_64, v2i32, sub0, sub1, _RTN), (i64, vreg_64, vreg_128, v2i64, sub0_sub1, sub2_sub3, _X2_RTN),
    ] {
        #[reads(exec)]
        inst [<GLOBAL_ATOMIC_CMPSWAP SUFFIX>](address: vreg_64, both: WIDE, offset: Int = 0, returns: Int = 1) -> CLASS
            means cmpxchg<space = 1>(address, extract(both: PAIR, 1): T, extract(both, 0));
        #[reads(exec, flat_scr)]
        inst [<FLAT_ATOMIC_CMPSWAP SUFFIX>](address: vreg_64, both: WIDE, offset: Int = 0, returns: Int = 1) -> CLASS
            means cmpxchg(address, extract(both: PAIR, 1): T, extract(both, 0));
        for (SPACE, NAME) in [(0, FLAT), (1, GLOBAL)] {
            rule exchange: cmpxchg<space = SPACE>(address, expected: T, new)
                => [<NAME _ATOMIC_CMPSWAP SUFFIX>](address, WIDE { FIRST: new, SECOND: expected });
        }
    }
    for OP in [
        atomic_swap, atomic_add, atomic_sub, atomic_and, atomic_or, atomic_xor, atomic_nand,
        atomic_smin, atomic_smax, atomic_umin, atomic_umax,
    ] {
        unsupported other_update: OP<_, space = _>(_, _: T) => "it needs a loop, which preparing the IR makes";
    }
    unsupported other_exchange: cmpxchg<_, space = _>(_, _: T, _) => "it needs a loop, which preparing the IR makes";
    unsupported exchange_pair: cmpxchg_pair<space = _>(_, _, _, _, _) => "atomic operations have up to 64 bits";

    for (ORDERING, CODE) in [(acquire, 4), (release, 5), (acq_rel, 6), (seq_cst, 7)] {
        inst [<FENCE_ ORDERING>] as ATOMIC_FENCE(ordering: Int = CODE, system: Int = 1) = fence<ORDERING>();
    }
}
