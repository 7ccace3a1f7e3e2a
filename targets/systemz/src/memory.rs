//! Addresses, loads and stores.

use isel_core::ThreadModel;

isel_macros::patterns! { memory:
    inst LARL(address: Int64) -> addr64bit means address;
    // MIR has no way to write `@GOT`.
    #[assembly("lgrl $0, $1@GOT")]
    inst LISTED_ADDRESS(address: Int64) -> addr64bit means address;
    rule near_address: symbol s if s.is_local() && s.is_aligned(2) => LARL(s);
    rule address: symbol s => LISTED_ADDRESS(s);

    #[assembly("ear $0, %a0\nsllg $0, $0, 32\near $0, %a1")]
    inst THREAD_POINTER() -> gr64bit opaque "it reads access registers";
    #[assembly("lgrl $0, 1f\nj 2f\n.balign 8\n1: .quad $1@NTPOFF\n2:")]
    inst THREAD_OFFSET(variable: Int64) -> gr64bit opaque "the linker lays out thread-local storage";
    rule local_exec: thread_local(symbol s) if s.thread_model() == Some(ThreadModel::LocalExec)
        => AGRK(THREAD_POINTER(), THREAD_OFFSET(s));
    #[assembly("larl $0, $1@INDNTPOFF\nlg $0, 0($0)")]
    inst LISTED_THREAD_OFFSET(variable: Int64) -> addr64bit opaque "the linker lays out thread-local storage";
    rule initial_exec: thread_local(symbol s) if s.thread_model() == Some(ThreadModel::InitialExec)
        => AGRK(THREAD_POINTER(), LISTED_THREAD_OFFSET(s));
    unsupported dynamic: thread_local(_) => "a shared library needs `-ftls-model=initial-exec`";

    // The C library keeps the secret of stack protectors with each thread.
    #[intrinsic("stack guard")]
    op stack_guard() -> ptr;
    rule stack_guard: stack_guard() => LAY(THREAD_POINTER(), 40);

    fragment Place(base, offset, index) =
        | add(add(base, index), const offset)
        | add(base, const offset) with index = noreg
        | add(base, index) with offset = 0
        | base with offset = 0, index = noreg;
    fragment at(base, offset, index) = add(add(base, index), offset);

    for (NAME, CLASS, LOAD) in [
        (LLC, gr32bit, load_u8), (LB, gr32bit, load_s8), (LLH, gr32bit, load_u16), (LHY, gr32bit, load_s16), (LY, gr32bit, load),
        (LLGC, gr64bit, load_u8), (LGB, gr64bit, load_s8), (LLGH, gr64bit, load_u16), (LGH, gr64bit, load_s16),
        (LLGF, gr64bit, load_u32), (LGF, gr64bit, load_s32), (LG, gr64bit, load), (LEY, fp32bit, load), (LDY, fp64bit, load),
        (LRV, gr32bit, load_reversed), (LRVG, gr64bit, load_reversed),
    ] {
        inst NAME(base: addr64bit | slot, offset: Displacement, index: addr64bit) -> CLASS means LOAD(at(base, offset, index));
        rule load: LOAD(Place(base, offset, index)) => NAME(base, offset, index);
    }
    fragment load_reversed(address) = bswap(load(address));
    for (NAME, EXTEND, LOAD) in [(LLGC, zext, load_u8), (LLGH, zext, load_u16), (LLGF, zext, load), (LGF, sext, load)] {
        rule load_wide: EXTEND(LOAD(Place(base, offset, index)): i32) => NAME(base, offset, index);
    }
    for (NAME, CLASS, STORE) in [
        (STCY, gr32bit, store_8), (STHY, gr32bit, store_16), (STY, gr32bit, store), (STG, gr64bit, store),
        (STEY, fp32bit, store), (STDY, fp64bit, store),
    ] {
        inst NAME(x: CLASS, base: addr64bit | slot, offset: Displacement, index: addr64bit) means STORE(x, at(base, offset, index));
        rule store: STORE(x, Place(base, offset, index)) => NAME(x, base, offset, index);
    }
    for (NARROW, STORE) in [(i8, store_8), (i16, store_16), (i32, store)] {
        expand store_part: store<NARROW>(x: i64, address) => STORE(trunc(x): i32, address);
    }
    imm Short: i64 in 0..=4095;
    for (NAME, FIELD, STORE) in [(MVHHI, Half, store_16), (MVHI, Half, store), (MVGHI, HalfG, store)] {
        inst NAME(base: addr64bit | slot, offset: Short, c: FIELD) means STORE(c, add(base, offset));
        rule store_constant: STORE(const c, Displaced(base, offset)) => NAME(base, offset, c);
    }
    for (LOAD, STORE, GPR, BYTES) in [(LRL, STRL, gr32bit, 4), (LGRL, STGRL, gr64bit, 8)] {
        inst LOAD(address: Int64) -> GPR means load(address);
        inst STORE(x: GPR, address: Int64) means store(x, address);
        rule load_global: load(symbol s) if s.is_local() && s.is_aligned(BYTES) => LOAD(s);
        rule store_global: store(x, symbol s) if s.is_local() && s.is_aligned(BYTES) => STORE(x, s);
    }

    inst Serialize() = fence();
    #[clobbers(cc)] {
        for (NAME, GPR) in [(CSY, gr32bit), (CSG, gr64bit)] {
            inst NAME(expected: GPR, new: GPR, address: addr64bit, offset: Int32 = 0) -> tied expected = cmpxchg(address, expected, new);
        }
        for (WORD, LONG, OP) in [(LAA, LAAG, atomic_add), (LAN, LANG, atomic_and), (LAO, LAOG, atomic_or), (LAX, LAXG, atomic_xor)] {
            inst WORD(x: gr32bit, address: addr64bit, offset: Int32 = 0) -> gr32bit = OP(address, x);
            inst LONG(x: gr64bit, address: addr64bit, offset: Int32 = 0) -> gr64bit = OP(address, x);
        }
    }
}
