//! Addresses, loads and stores. Register 2 points into the table of contents, which holds the
//! addresses that only the linker can reach.

use isel_core::ThreadModel;

isel_macros::patterns! { memory:
    inst ADDIStocHA8(toc: g8rc_nox0 = x2, address: Int64) -> g8rc_and_g8rc_nox0 means sub(address, sext_in<i16>(address));
    inst ADDItocL8(high: g8rc_and_g8rc_nox0, address: Int64) -> g8rc means add(high, sext_in<i16>(address));
    inst LDtocL(address: Int64, high: g8rc_and_g8rc_nox0) -> g8rc means add(high, sext_in<i16>(address));
    inst LDtoc(address: Int64, toc: g8rc = x2) -> g8rc means address;
    rule weak_address: symbol s if s.is_weak() => LDtoc(s);
    rule near_address: symbol s if s.is_local() && !s.is_block() => ADDItocL8(ADDIStocHA8(s), s);
    rule address: symbol s => LDtocL(s, ADDIStocHA8(s));
    rule slot_address: slot s => ADDI8(s, 0);

    // An operand cannot start with a name in quotes.
    #[assembly("addis $0, 13, 0+$1@tprel@ha\naddi $0, $0, 0+$1@tprel@l")]
    inst THREAD_ADDRESS(variable: Int64) -> g8rc_and_g8rc_nox0 opaque "the linker lays out thread-local storage";
    rule local_exec: thread_local(symbol s) if s.thread_model() == Some(ThreadModel::LocalExec) => THREAD_ADDRESS(s);
    #[assembly("addis $0, $2, 0+$1@got@tprel@ha\nld $0, 0+$1@got@tprel@l($0)\nadd $0, $0, ($1@tls)")]
    inst LISTED_THREAD_ADDRESS(variable: Int64, toc: g8rc_nox0 = x2) -> g8rc_and_g8rc_nox0 opaque "the linker lays out thread-local storage";
    rule initial_exec: thread_local(symbol s) if s.thread_model() == Some(ThreadModel::InitialExec)
        => LISTED_THREAD_ADDRESS(s);
    unsupported dynamic: thread_local(_) => "a shared library needs `-ftls-model=initial-exec`";

    #[intrinsic("llvm.thread.pointer")]
    op thread_pointer() -> ptr;
    rule thread_pointer: thread_pointer() => ADDI8(x13, 0);
    // On Linux, the C library keeps the secret of stack protectors with each thread.
    #[intrinsic("stack guard", "linux")]
    op stack_guard() -> ptr;
    rule stack_guard: stack_guard() => ADDI8(x13, -28688);

    imm Fours: i64 in -32768..=32764 step 4;
    for (NAME, INDEXED, CLASS, OFFSET, LOAD) in [
        (LBZ, LBZX, gprc, SignedD, load_u8), (LHZ, LHZX, gprc, SignedD, load_u16), (LHA, LHAX, gprc, SignedD, load_s16),
        (LWZ, LWZX, gprc, SignedD, load), (LBZ8, LBZX8, g8rc, SignedD, load_u8), (LHZ8, LHZX8, g8rc, SignedD, load_u16),
        (LHA8, LHAX8, g8rc, SignedD, load_s16), (LWZ8, LWZX8, g8rc, SignedD, load_u32), (LWA, LWAX, g8rc, Fours, load_s32),
        (LD, LDX, g8rc, Fours, load), (LFS, LFSX, f4rc, SignedD, load), (LFD, LFDX, f8rc, SignedD, load),
    ] {
        inst NAME(offset: OFFSET, base: g8rc_and_g8rc_nox0 | slot) -> CLASS means LOAD(add(base, offset));
        inst INDEXED(base: g8rc_and_g8rc_nox0, index: g8rc) -> CLASS = LOAD(add(base, index));
        rule load: LOAD(Displaced(base, offset)) => NAME(offset, base);
    }
    for (NAME, INDEXED, EXTEND, LOAD) in [
        (LBZ8, LBZX8, zext, load_u8), (LHZ8, LHZX8, zext, load_u16), (LWZ8, LWZX8, zext, load), (LHA8, LHAX8, sext, load_s16), (LWA, LWAX, sext, load),
    ] {
        rule load_wide: EXTEND(LOAD(Displaced(base, offset)): i32) => NAME(offset, base);
        rule load_wide_indexed: EXTEND(LOAD(add(base, index)): i32) => INDEXED(base, index);
    }
    for (NAME, INDEXED, CLASS, OFFSET, STORE) in [
        (STB, STBX, gprc, SignedD, store_8), (STH, STHX, gprc, SignedD, store_16), (STW, STWX, gprc, SignedD, store),
        (STB8, STBX8, g8rc, SignedD, store_8), (STH8, STHX8, g8rc, SignedD, store_16), (STW8, STWX8, g8rc, SignedD, store_32),
        (STD, STDX, g8rc, Fours, store), (STFS, STFSX, f4rc, SignedD, store), (STFD, STFDX, f8rc, SignedD, store),
    ] {
        inst NAME(x: CLASS, offset: OFFSET, base: g8rc_and_g8rc_nox0 | slot) means STORE(x, add(base, offset));
        inst INDEXED(x: CLASS, base: g8rc_and_g8rc_nox0, index: g8rc) = STORE(x, add(base, index));
        rule store: STORE(x, Displaced(base, offset)) => NAME(x, offset, base);
    }
    for (LOAD, STORE, GPR) in [(LWBRX, STWBRX, gprc), (LDBRX, STDBRX, g8rc)] {
        inst LOAD(base: g8rc_nox0 = zero8, address: g8rc) -> GPR = bswap(load(address));
        inst STORE(x: GPR, base: g8rc_nox0 = zero8, address: g8rc) = store(bswap(x), address);
    }
    inst LHBRX(base: g8rc_nox0 = zero8, address: g8rc) -> gprc = srl(bswap(load_u16(address)), 16);
    inst STHBRX(x: gprc, base: g8rc_nox0 = zero8, address: g8rc) = store_16(srl(bswap(x), 16), address);

    // An access takes the place of the instruction that adds the lower half of a near address.
    relocation toc_low(address) = "ppc-toc-lo" means sext_in<i16>(address);
    for (NAME, LOAD, BYTES) in [
        (LBZ, load_u8, 1), (LHZ, load_u16, 1), (LHA, load_s16, 1), (LWZ, load, 1), (LBZ8, load_u8, 1), (LHZ8, load_u16, 1), (LHA8, load_s16, 1),
        (LWZ8, load_u32, 1), (LWA, load_s32, 4), (LD, load, 4), (LFS, load, 1), (LFD, load, 1),
    ] {
        rule load_near: LOAD(symbol s) if s.is_local() && !s.is_block() && !s.is_weak() && s.is_aligned(BYTES) => NAME(toc_low(s), ADDIStocHA8(s));
    }
    for (NAME, STORE, BYTES) in [
        (STB, store_8, 1), (STH, store_16, 1), (STW, store, 1), (STB8, store_8, 1), (STH8, store_16, 1), (STW8, store_32, 1), (STD, store, 4),
        (STFS, store, 1), (STFD, store, 1),
    ] {
        rule store_near: STORE(x, symbol s) if s.is_local() && !s.is_block() && !s.is_weak() && s.is_aligned(BYTES) => NAME(x, toc_low(s), ADDIStocHA8(s));
    }
}
