//! The forms of address that instructions take, and the addresses of symbols.

use isel_core::ThreadModel;

isel_macros::patterns! { addresses:
    imm Displacement: i64 in -0x8_0000..=0x7_ffff;
    imm Short: i64 in 0..=4095;
    // The second half of a pair lies 8 bytes further, which must also be a displacement.
    imm PairDisplacement: i64 in -0x8_0000..=0x7_fff7;

    for (PLACE, OFFSET) in [(Place, Displacement), (NearPlace, Short), (PairPlace, PairDisplacement)] {
        operand PLACE(base: addr64bit | slot, offset: OFFSET = 0, index: addr64bit = noreg) means add(add(base, index), offset);
        rule element: PLACE(add(base, shl(add(index, const c), const n))) => PLACE(base, { c << n }, shl(index, n));
        rule sum: PLACE(add(add(base, index), const offset)) => PLACE(base, offset, index);
        rule inner_sum: PLACE(add(add(base, const offset), index)) => PLACE(base, offset, index);
        rule displaced: PLACE(add(base, const offset)) => PLACE(base, offset);
        rule far: PLACE(whole @ add(_, const offset)) if offset.fits_signed(20) => PLACE(whole);
        rule in_slot: PLACE(add(slot s, index)) => PLACE(s, index = index);
        rule indexed: PLACE(add(base, index)) => PLACE(base, index = index);
        rule based: PLACE(base) => PLACE(base);
    }
    for (BASED, OFFSET) in [(Based, Displacement), (NearBased, Short)] {
        operand BASED(base: addr64bit | slot, offset: OFFSET = 0) means add(base, offset);
        rule only_displaced: BASED(add(base, const offset)) => BASED(base, offset);
        rule only_based: BASED(base) => BASED(base);
    }

    inst LAY(m: Place) -> gr64bit means m;
    rule slot_address: slot s => LAY(Place(s));
    rule address_in_slot: add(slot s, const offset) => LAY(Place(s, offset));
    rule add_three: add(add(base, index), const offset) => LAY(Place(base, offset, index));

    inst LARL(address: Int64) -> addr64bit means address;
    // MIR has no way to write `@GOT`.
    #[assembly("lgrl $0, $1@GOT")]
    inst LISTED_ADDRESS(address: Int64) -> addr64bit means address;
    rule near_address: symbol s if s.is_block() || (s.is_local() && s.is_aligned(2)) => LARL(s);
    rule address: symbol s => LISTED_ADDRESS(s);

    #[intrinsic("llvm.thread.pointer")]
    op thread_pointer() -> ptr opaque "it reads access registers";
    #[assembly("ear $0, %a0\nsllg $0, $0, 32\near $0, %a1")]
    inst THREAD_POINTER() -> gr64bit = thread_pointer();
    #[assembly("lgrl $0, 1f\nj 2f\n.balign 8\n1: .quad $1@NTPOFF\n2:")]
    inst THREAD_OFFSET(variable: Int64) -> gr64bit opaque "the linker lays out thread-local storage";
    rule local_exec: thread_local(symbol s) if s.thread_model() == Some(ThreadModel::LocalExec)
        => AGRK(THREAD_POINTER(), THREAD_OFFSET(s)).0;
    #[assembly("larl $0, $1@INDNTPOFF\nlg $0, 0($0)")]
    inst LISTED_THREAD_OFFSET(variable: Int64) -> addr64bit opaque "the linker lays out thread-local storage";
    rule initial_exec: thread_local(symbol s) if s.thread_model() == Some(ThreadModel::InitialExec)
        => AGRK(THREAD_POINTER(), LISTED_THREAD_OFFSET(s)).0;
    unsupported dynamic: thread_local(_) => "a shared library needs `-ftls-model=initial-exec`";

    // The C library keeps the secret of stack protectors with each thread.
    #[intrinsic("stack guard")]
    op stack_guard() -> ptr;
    rule stack_guard: stack_guard() => LAY(Place(THREAD_POINTER(), 40));
}
