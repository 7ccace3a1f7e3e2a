//! Addresses, loads and stores. Register 2 points into the table of contents, which holds the
//! addresses that only the linker can reach.

use isel_core::ThreadModel;

isel_macros::patterns! { memory:
    inst ADDIStocHA8(toc: g8rc_nox0 = x2, address: Int64) -> g8rc_and_g8rc_nox0 means and(address, -0x10000);
    inst ADDItocL8(high: g8rc_and_g8rc_nox0, address: Int64) -> g8rc means add(high, and(address, 0xffff));
    inst LDtocL(address: Int64, high: g8rc_and_g8rc_nox0) -> g8rc means add(high, and(address, 0xffff));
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
        (LBZ8, LBZX8, zext, load_u8), (LHZ8, LHZX8, zext, load_u16), (LWZ8, LWZX8, zext, load), (LWA, LWAX, sext, load),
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
    inst LWBRX(base: g8rc_nox0 = zero8, address: g8rc) -> gprc = bswap(load(address));
    inst LDBRX(base: g8rc_nox0 = zero8, address: g8rc) -> g8rc = bswap(load(address));

    inst SYNC(kind: Int32 = 0) = fence();
    // A spill within the loop would break the reservation.
    #[clobbers(cr0)] {
        #[assembly("sync\n1: lwarx $0, 0, $1\ncmpw $0, $2\nbne 2f\nstwcx. $3, 0, $1\nbne 1b\n2: sync")]
        inst EXCHANGE_WORD(address: g8rc, expected: gprc, new: gprc) -> gprc = cmpxchg(address, expected, new);
        #[assembly("sync\n1: ldarx $0, 0, $1\ncmpd $0, $2\nbne 2f\nstdcx. $3, 0, $1\nbne 1b\n2: sync")]
        inst EXCHANGE(address: g8rc, expected: g8rc, new: g8rc) -> g8rc = cmpxchg(address, expected, new);
    }
    unsupported exchange_pair: cmpxchg_pair(_, _, _, _, _) => "atomic accesses of 128 bits are not supported";
}
