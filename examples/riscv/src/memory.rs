//! Addresses, loads and stores.

isel_macros::patterns! { memory:
    inst PseudoLLA(address: Any) -> gpr means address;
    inst PseudoLGA(address: Any) -> gpr means address;
    rule near_address: symbol s if s.is_local() => PseudoLLA(s);
    rule address: symbol s => PseudoLGA(s);
    rule slot_address: slot s => ADDI(s, 0);

    for (NAME, CLASS, LOAD) in [
        (LBU, gpr, load_u8), (LB, gpr, load_s8), (LHU, gpr, load_u16), (LH, gpr, load_s16),
        (LWU, gpr, load_u32), (LW, gpr, load_s32), (LD, gpr, load), (FLW, fpr32, load), (FLD, fpr64, load),
    ] {
        inst NAME(base: gpr | slot, offset: Small) -> CLASS means LOAD(add(base, offset));
        rule load: LOAD(Displaced(base, offset)) => NAME(base, offset);
    }
    for (NAME, CLASS, STORE) in [
        (SB, gpr, store_8), (SH, gpr, store_16), (SW, gpr, store_32), (SD, gpr, store),
        (FSW, fpr32, store), (FSD, fpr64, store),
    ] {
        inst NAME(x: CLASS, base: gpr | slot, offset: Small) means STORE(x, add(base, offset));
        rule store: STORE(x, Displaced(base, offset)) => NAME(x, base, offset);
    }

    inst FENCE(earlier: Any = 3, later: Any = 3) = fence();
    unsupported exchange: cmpxchg<_>(_, _, _) => "it needs the extension A";
    unsupported exchange_pair: cmpxchg_pair(_, _, _, _, _) => "it needs the extension A";
    unsupported threads: thread_local(_) => "thread-local storage is not supported";
}
