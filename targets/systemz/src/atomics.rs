//! Atomic accesses. The machine keeps all accesses in order, but for a load after a store.

isel_macros::patterns! { atomics:
    inst Serialize() = fence<seq_cst>();
    inst MEMBARRIER() means fence<acq_rel>();
    rule barrier: fence<acquire | release | acq_rel>() => MEMBARRIER();

    for (T, GPR, NARROW, LOAD, STORE) in [
        (i32, gr32bit, i8, LLC, STCY), (i32, gr32bit, i16, LLH, STHY), (i32, gr32bit, i32, LY, STY), (i64, gr64bit, i64, LG, STG),
    ] {
        inst [<ACQUIRE_ LOAD>] as LOAD(m: Place) -> GPR means load<NARROW, seq_cst>(m);
        inst [<RELEASE_ STORE>] as STORE(x: GPR, m: Place) = store<NARROW, release>(x, m);
        rule ordered_load: load<NARROW, acquire | seq_cst>(m): T => [<ACQUIRE_ LOAD>](m);
        rule ordered_store: store<NARROW, seq_cst>(x: T, m) => {
            [<RELEASE_ STORE>](x, m);
            Serialize()
        };
    }

    #[clobbers(cc)] {
        for (NAME, GPR) in [(CSY, gr32bit), (CSG, gr64bit)] {
            inst NAME(expected: GPR, new: GPR, m: Based) -> tied expected = cmpxchg(m, expected, new);
        }
        for (WORD, LONG, OP) in [(LAA, LAAG, atomic_add), (LAN, LANG, atomic_and), (LAO, LAOG, atomic_or), (LAX, LAXG, atomic_xor)] {
            inst WORD(x: gr32bit, m: Based) -> gr32bit = OP(m, x);
            inst LONG(x: gr64bit, m: Based) -> gr64bit = OP(m, x);
        }
    }
    for T in [i32, i64] {
        expand subtract: atomic_sub(address, x): T => atomic_add(address, neg(x));
    }

    // `llc` makes a loop of each of these. It rotates the word by `shift`, so that the field is its highest,
    // works on that, and rotates it back. The result is the old word.
    imm Width: i32;
    fragment field_address(word, shift) = add(word, zext(and(srl(shift: i32, 3), 3)));
    for (NARROW, BITS, OTHERS, ABOVE, EXTEND) in [(i8, 8, 0xff_ffff, -0x100, LLCR), (i16, 16, 0xffff, -0x10000, LLHR)] {
        fragment [<raised BITS>](x) = shl(x, 32 - BITS);
        fragment [<padded BITS>](x) = or([<raised BITS>](x), OTHERS);
        fragment [<lowered BITS>](x) = srl(x, 32 - BITS);
        fragment [<low BITS>](x) = x;
        for (NAME, OP, PLACED, FIELD) in [
            (ATOMIC_SWAPW, atomic_swap, low, low), (ATOMIC_LOADW_AR, atomic_add, raised, lowered), (ATOMIC_LOADW_SR, atomic_sub, raised, lowered),
            (ATOMIC_LOADW_OR, atomic_or, raised, lowered), (ATOMIC_LOADW_XR, atomic_xor, raised, lowered),
            (ATOMIC_LOADW_NR, atomic_and, padded, lowered), (ATOMIC_LOADW_NRi, atomic_nand, padded, lowered),
            (ATOMIC_LOADW_MIN, atomic_smin, raised, lowered), (ATOMIC_LOADW_MAX, atomic_smax, raised, lowered),
            (ATOMIC_LOADW_UMIN, atomic_umin, raised, lowered), (ATOMIC_LOADW_UMAX, atomic_umax, raised, lowered),
        ] {
            #[clobbers(cc)]
            inst [<NAME _ BITS>] as NAME(word: addr64bit, offset: Int32 = 0, x: gr32bit, shift: addr32bit, back: addr32bit, bits: Width = BITS) -> gr32bit
                means rotr(or(OP<NARROW>(field_address(word, shift), [<FIELD BITS>](x)), and(undef, ABOVE)), add(shift, BITS));
            rule update_field: OP<NARROW>(address, x: i32) => {
                let shift = SLLK(address.subreg_l32, 3);
                let old = [<NAME _ BITS>](word = RISBGN(undef, address, -4, 0), x = [<PLACED BITS>](x), shift = shift, back = LCR(shift));
                EXTEND(RLL_by(old, shift, BITS))
            };
        }
        #[clobbers(cc)]
        inst [<ATOMIC_CMP_SWAPW_ BITS>] as ATOMIC_CMP_SWAPW(
            word: addr64bit, offset: Int32 = 0, expected: gr32bit, new: gr32bit, shift: addr32bit, back: addr32bit, bits: Width = BITS,
        ) -> gr32bit means cmpxchg<NARROW>(field_address(word, shift), expected, new);
        rule exchange_field: cmpxchg<NARROW>(address, expected: i32, new) => {
            let shift = SLLK(address.subreg_l32, 3);
            [<ATOMIC_CMP_SWAPW_ BITS>](word = RISBGN(undef, address, -4, 0), expected = EXTEND(expected), new = new, shift = shift, back = LCR(shift))
        };
    }
}
