//! Addresses, loads and stores.

isel_macros::patterns! { memory:
    codes Access {
        LB = 0b000_0000011, LH = 0b001_0000011, LW = 0b010_0000011, LD = 0b011_0000011,
        LBU = 0b100_0000011, LHU = 0b101_0000011, LWU = 0b110_0000011, FLW = 0b010_0000111, FLD = 0b011_0000111,
        SB = 0b000_0100011, SH = 0b001_0100011, SW = 0b010_0100011, SD = 0b011_0100011,
        FSW = 0b010_0100111, FSD = 0b011_0100111,
    }

    inst PseudoLLA(address: Any) -> gpr means address encodes [U(Op.AUIPC, d, high(address)), I(Op.ADDI, d, d, low(address))];
    inst PseudoLGA(address: Any) -> gpr means address
        encodes [U(Op.AUIPC, d, listed_high(address)), I(Access.LD, d, d, low(address))];
    rule near_address: symbol s if s.is_local() => PseudoLLA(s);
    rule address: symbol s => PseudoLGA(s);
    rule slot_address: slot s => ADDI(s, 0);

    for (NAME, CLASS, LOAD) in [
        (LBU, gpr, load_u8), (LB, gpr, load_s8), (LHU, gpr, load_u16), (LH, gpr, load_s16),
        (LWU, gpr, load_u32), (LW, gpr, load_s32), (LD, gpr, load), (FLW, fpr32, load), (FLD, fpr64, load),
    ] {
        inst NAME(base: gpr | slot, offset: Small) -> CLASS means LOAD(add(base, offset)) encodes I(Access.NAME, d, base, offset);
        rule load: LOAD(Displaced(base, offset)) => NAME(base, offset);
    }
    for (NAME, CLASS, STORE) in [
        (SB, gpr, store_8), (SH, gpr, store_16), (SW, gpr, store_32), (SD, gpr, store),
        (FSW, fpr32, store), (FSD, fpr64, store),
    ] {
        inst NAME(x: CLASS, base: gpr | slot, offset: Small) means STORE(x, add(base, offset))
            encodes S(Access.NAME, base, x, offset);
        rule store: STORE(x, Displaced(base, offset)) => NAME(x, base, offset);
    }

    inst FENCE(earlier: Any = 3, later: Any = 3) = fence() encodes I(0b0001111, x0, x0, { earlier.value() << 4 | later.value() });
    unsupported exchange: cmpxchg<_>(_, _, _) => "it needs the extension A";
    unsupported exchange_pair: cmpxchg_pair(_, _, _, _, _) => "it needs the extension A";
    unsupported threads: thread_local(_) => "thread-local storage is not supported";
}
