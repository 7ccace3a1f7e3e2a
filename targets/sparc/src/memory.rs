//! Addresses, loads and stores.

isel_macros::patterns! { memory:
    // MIR has no way to write relocations. With `-relocation-model=pic`, llc would take `%hi` and `%lo` for
    // offsets in the global offset table. These two give the same bits, of which they share two.
    #[assembly("sethi %lm($1), $0\nor $0, %l44($1), $0")]
    inst ADDRESS(address: Int32) -> intregs means address;
    #[feature(pic)] {
        // In assembly, llc would print `%got22` and its kin as `%hi` and `%lo`.
        #[clobbers(o7)]
        #[assembly("call 1f
            .reloc ., R_SPARC_PC22, _GLOBAL_OFFSET_TABLE_+4; sethi 0, $0
            1: .reloc ., R_SPARC_PC10, _GLOBAL_OFFSET_TABLE_+8; or $0, 0, $0
            add $0, %o7, %o7
            .reloc ., R_SPARC_GOT22, $1; sethi 0, $0
            .reloc ., R_SPARC_GOT10, $1; or $0, 0, $0
            ld [%o7+$0], $0")]
        inst LISTED_ADDRESS(address: Int32) -> intregs means address;
        rule listed_address: symbol s => LISTED_ADDRESS(s);
    }
    rule address: symbol s => ADDRESS(s);
    // On Linux, the C library keeps the secret of stack protectors with each thread.
    #[intrinsic("stack guard", "linux")]
    op stack_guard() -> ptr;
    rule stack_guard: stack_guard() => ADDri(g7, 20);
    #[intrinsic("llvm.thread.pointer")]
    op thread_pointer() -> ptr;
    rule thread_pointer: thread_pointer() => ADDri(g7, 0);
    unsupported threads: thread_local(_) => "MIR cannot express its relocations";

    for (NAME, CLASS, LOAD) in [
        (LDUB, intregs, load_u8), (LDSB, intregs, load_s8), (LDUH, intregs, load_u16), (LDSH, intregs, load_s16),
        (LD, intregs, load), (LDD, intpair, load), (LDF, fpregs, load), (LDDF, lowdfpregs, load),
    ] {
        inst [<NAME ri>](base: intregs | slot, offset: Small) -> CLASS means LOAD(add(base, offset));
        inst [<NAME rr>](base: intregs, index: intregs) -> CLASS = LOAD(add(base, index));
        rule load: LOAD(Displaced(base, offset)) => [<NAME ri>](base, offset);
    }
    for (NAME, CLASS, STORE) in [
        (STB, intregs, store_8), (STH, intregs, store_16), (ST, intregs, store),
        (STD, intpair, store), (STF, fpregs, store), (STDF, lowdfpregs, store),
    ] {
        inst [<NAME ri>](base: intregs | slot, offset: Small, x: CLASS) means STORE(x, add(base, offset));
        inst [<NAME rr>](base: intregs, index: intregs, x: CLASS) = STORE(x, add(base, index));
        rule store: STORE(x, Displaced(base, offset)) => [<NAME ri>](base, offset, x);
    }

    // An atomic access below the stack waits for all stores.
    #[assembly("stbar\nldstub [%sp-1], %g0")]
    inst FENCE() = fence();
    inst SWAPri(address: intregs, offset: Int32 = 0, x: intregs) -> tied x = atomic_swap(address, x);
    unsupported exchange: cmpxchg<_>(_, _, _) => "V8 cannot compare and swap";
    unsupported exchange_pair: cmpxchg_pair(_, _, _, _, _) => "V8 cannot compare and swap";
}
