//! Ordered accesses and atomic updates. Updates always both acquire and release.

isel_macros::patterns! { atomics:
    for (K, MEMORY, BITS, GPR) in [(B, i8, 8, gpr32), (H, i16, 16, gpr32), (W, i32, 32, gpr32), (X, i64, 64, gpr64)] {
        inst [<LDAR K>](address: gpr64sp) -> GPR means load<MEMORY, seq_cst>(address);
        inst [<STLR K>](x: GPR, address: gpr64sp) means store<MEMORY, seq_cst>(x, address);
        rule load_acquire: load<MEMORY, acquire | seq_cst>(address) => [<LDAR K>](address);
        rule store_release: store<MEMORY, release | seq_cst>(x, address) => [<STLR K>](x, address);

        #[feature(lse)] {
            inst [<CASAL K>](expected: GPR, new: GPR, address: gpr64sp) -> GPR = cmpxchg<MEMORY>(address, expected, new);
            for (NAME, OP) in [
                (SWP, atomic_swap), (LDADD, atomic_add), (LDSET, atomic_or), (LDEOR, atomic_xor),
                (LDSMIN, atomic_smin), (LDSMAX, atomic_smax), (LDUMIN, atomic_umin), (LDUMAX, atomic_umax),
            ] {
                inst [<NAME AL K>](x: GPR, address: gpr64sp) -> GPR = OP<MEMORY>(address, x);
            }
            inst [<LDCLRAL K>](x: GPR, address: gpr64sp) -> GPR means atomic_and<MEMORY>(address, not(x));
            rule atomic_and: atomic_and<MEMORY>(address, x) => [<LDCLRAL K>](not(x), address);
            rule atomic_sub: atomic_sub<MEMORY>(address, x) => [<LDADDAL K>](neg(x), address);
        }

        // `llc` turns this into a loop after register allocation, so no spill can break the reservation.
        #[clobbers(nzcv)]
        inst [<CMP_SWAP_ BITS>](address: gpr64common, expected: GPR, new: GPR) -> (GPR, gpr32)
            means (cmpxchg<MEMORY>(address, expected, new), undef);
        // The loop reads both results. Without a use, `llc` would put the zero register there.
        inst [<KEEP K>] as FAKE_USE(old: GPR, status: gpr32) means ();
        rule exchange_in_loop: cmpxchg<MEMORY>(address, expected, new) => {
            let (old, status) = [<CMP_SWAP_ BITS>](address, expected, new);
            [<KEEP K>](old, status);
            old
        };
    }

    #[clobbers(nzcv)]
    inst CMP_SWAP_128(address: gpr64common, old_low: gpr64, old_high: gpr64, low: gpr64, high: gpr64)
        -> (gpr64common, gpr64common, _: gpr32common)
        = cmpxchg_pair(address, old_low, old_high, low, high);

    inst DMB_loads as DMB(domain: Int32 = 9) = fence<acquire>();
    inst DMB(domain: Int32 = 11) = fence();

    // Rust waits in a spin loop with `isb`, and C mostly with the hint `yield`.
    for (NAME, OPCODE) in [(isb, ISB), (dsb, DSB), (dmb, DMB), (hint, HINT)] {
        #[intrinsic("llvm.aarch64", NAME)] #[effect(other)]
        op NAME(option: const i32);
        inst [<OPCODE _stated>] as OPCODE(option: Int32) = NAME(option);
    }
}
