//! Addresses, loads and stores. An offset is a multiple of the size of its access.

isel_macros::patterns! { memory:
    inst PS_fi(base: intregs | slot, offset: Int32) -> intregs means add(base, offset);
    rule slot_address: slot s => PS_fi(s, 0);
    rule in_slot: add(slot s, const offset) => PS_fi(s, offset);

    relocation relative(address) = "hexagon-pcrel" means address;
    relocation got(address) = "hexagon-got" means address;
    inst C4_addipc(address: Int32) -> intregs means address;
    #[feature(pic)] {
        // The linker lays out the global offset table, so only what an entry holds has a meaning.
        #[ends("target-flags(hexagon-pcrel) &_GLOBAL_OFFSET_TABLE_")]
        inst OFFSET_TABLE as C4_addipc() -> intregs means 0;
        inst LISTED_ADDRESS as L2_loadri_io(table: intregs, address: Int32) -> intregs means add(table, address);
        rule near_address: symbol s if s.is_local() => C4_addipc(relative(s));
        rule listed_address: symbol s => LISTED_ADDRESS(OFFSET_TABLE(), got(s));
    }
    rule address: symbol s => A2_tfrsi(s);
    unsupported threads: thread_local(_) => "thread-local storage is not supported";

    for BYTES in [1, 2, 4, 8] {
        imm [<Offset BYTES>]: i32 in -0x1000_0000..=0x1000_0000 step BYTES;
        imm [<Near BYTES>]: i32 in 0..=63 * BYTES step BYTES;
    }
    imm Shift: i32 in 0..=3;
    fragment Scaled(index, n) = shl(index, const n) | index with n = 0;

    for (NAME, CLASS, BYTES, LOAD, TYPES) in [
        (rub, intregs, 1, load_u8, [i32]), (rb, intregs, 1, load_s8, [i32]), (ruh, intregs, 2, load_u16, [i32]),
        (rh, intregs, 2, load_s16, [i32]), (ri, intregs, 4, load, [i32, f32, v4i8, v2i16]),
        (rd, doubleregs, 8, load, [i64, f64, v8i8, v4i16, v2i32]),
    ] {
        inst [<L2_load NAME _io>](base: intregs | slot, offset: [<Offset BYTES>]) -> CLASS means LOAD(add(base, offset));
        inst [<L4_load NAME _rr>](base: intregs, index: intregs, n: Shift) -> CLASS means LOAD(add(base, shl(index, n)));
        inst [<L4_load NAME _ur>](index: intregs, n: Shift, base: Int32) -> CLASS means LOAD(add(base, shl(index, n)));
        inst [<PS_load NAME abs>](address: Int32) -> CLASS means LOAD(address);
        for T in TYPES {
            rule load: LOAD(Displaced(base, offset)): T => [<L2_load NAME _io>](base, offset);
            #[feature(pic)] {
                rule load_movable: LOAD(symbol s): T => [<L2_load NAME _io>](symbol s, 0);
                rule load_from_movable: LOAD(add(symbol s, Scaled(index, n))): T => [<L4_load NAME _rr>](symbol s, index, n);
            }
            rule load_global: LOAD(symbol s): T => [<PS_load NAME abs>](s);
            rule load_absolute: LOAD(const address): T => [<PS_load NAME abs>](address);
            rule load_from_table: LOAD(add(symbol s, Scaled(index, n))): T => [<L4_load NAME _ur>](index, n, s);
            rule load_indexed: LOAD(add(base, Scaled(index, n))): T => [<L4_load NAME _rr>](base, index, n);
        }
    }
    for (NAME, CLASS, BYTES, STORE, TYPES) in [
        (rb, intregs, 1, store_8, [i32]), (rh, intregs, 2, store_16, [i32]), (ri, intregs, 4, store, [i32, f32, v4i8, v2i16]),
        (rd, doubleregs, 8, store, [i64, f64, v8i8, v4i16, v2i32]),
    ] {
        inst [<S2_store NAME _io>](base: intregs | slot, offset: [<Offset BYTES>], x: CLASS) means STORE(x, add(base, offset));
        inst [<S4_store NAME _rr>](base: intregs, index: intregs, n: Shift, x: CLASS) means STORE(x, add(base, shl(index, n)));
        inst [<S4_store NAME _ur>](index: intregs, n: Shift, base: Int32, x: CLASS) means STORE(x, add(base, shl(index, n)));
        inst [<PS_store NAME abs>](address: Int32, x: CLASS) means STORE(x, address);
        for T in TYPES {
            rule store: STORE(x: T, Displaced(base, offset)) => [<S2_store NAME _io>](base, offset, x);
            #[feature(pic)]
            rule store_movable: STORE(x: T, symbol s) => [<S2_store NAME _io>](symbol s, 0, x);
            rule store_global: STORE(x: T, symbol s) => [<PS_store NAME abs>](s, x);
            #[feature(pic)]
            rule store_in_movable: STORE(x: T, add(symbol s, Scaled(index, n))) => [<S4_store NAME _rr>](symbol s, index, n, x);
            rule store_in_table: STORE(x: T, add(symbol s, Scaled(index, n))) => [<S4_store NAME _ur>](index, n, s, x);
            rule store_absolute: STORE(x: T, const address) => [<PS_store NAME abs>](address, x);
            rule store_indexed: STORE(x: T, add(base, Scaled(index, n))) => [<S4_store NAME _rr>](base, index, n, x);
        }
    }
    imm Byte: i32 in -128..=127;
    for (NAME, SIZE, BYTES, LOAD, STORE) in [(rb, b, 1, load_u8, store_8), (rh, h, 2, load_u16, store_16), (ri, w, 4, load, store)] {
        inst [<S4_storei NAME _io>](base: intregs | slot, offset: [<Near BYTES>], c: Int32) means STORE(c, add(base, offset));
        // The constant is written with the sign that it has in memory.
        fragment [<Stored BYTES>](c) = const given: i32 with c = { (given << 32 - 8 * BYTES).shift_right_signed(32 - 8 * BYTES) };
        rule store_constant: STORE([<Stored BYTES>](c), Displaced(base, offset)) => [<S4_storei NAME _io>](base, offset, c);

        #[feature(memops)] {
            for OP in [add, sub, and, or] {
                inst [<L4_ OP _memop SIZE _io>](base: intregs | slot, offset: [<Near BYTES>], x: intregs)
                    means STORE(OP(LOAD(add(base, offset)), x): i32, add(base, offset));
                rule update: STORE(OP(LOAD(at @ Displaced(base, offset)), x): i32, at) => [<L4_ OP _memop SIZE _io>](base, offset, x);
            }
            for (OP, FIELD) in [(add, Amount), (sub, Amount), (and, [<AllButOne BYTES>]), (or, [<OneBit BYTES>])] {
                inst [<L4_i OP _memop SIZE _io>](base: intregs | slot, offset: [<Near BYTES>], c: FIELD)
                    means STORE(OP(LOAD(add(base, offset)), c): i32, add(base, offset));
            }
            for (OP, NAME, CONSTANT) in [(add, add, c), (add, sub, { -c }), (and, and, c), (or, or, { c & (1 << 8 * BYTES) - 1 })] {
                rule update_by_constant: STORE(OP(LOAD(at @ Displaced(base, offset)), [<Stored BYTES>](const c)), at)
                    => [<L4_i NAME _memop SIZE _io>](base, offset, CONSTANT);
            }
        }
        imm [<OneBit BYTES>](c): i32 if c.is_power_of_two() && c.trailing_zeros() < 8 * BYTES => { c.trailing_zeros() };
        imm [<AllButOne BYTES>](c): i32 if (!c).is_power_of_two() && (!c).trailing_zeros() < 8 * BYTES => { (!c).trailing_zeros() };
    }
    rule store_float_constant: store(const c: f32, Displaced(base, offset)) => S4_storeiri_io(base, offset, { c });
    inst S2_storerf_io(base: intregs | slot, offset: Offset2, x: intregs) means store_16(srl(x: i32, 16), add(base, offset));
    rule store_high_half: store_16(srl(x: i32, 16), Displaced(base, offset)) => S2_storerf_io(base, offset, x);
    for (NARROW, GET, PUT) in [(i8, load_u8, store_8), (i16, load_u16, store_16), (i32, load, store)] {
        expand load_into_pair: load<NARROW>(address): i64 => zext(GET(address): i32);
        expand store_from_pair: store<NARROW>(x: i64, address) => PUT(trunc(x): i32, address);
    }

    inst Y2_barrier() = fence();
    // A spill within the loop would break the reservation.
    #[clobbers(p3)] {
        #[assembly("1: $0 = memw_locked($1)\np3 = cmp.eq($0, $2)\nif (!p3) jump 2f\nmemw_locked($1, p3) = $3\nif (!p3) jump 1b\n2:")]
        inst EXCHANGE(address: intregs, expected: intregs, new: intregs) -> intregs = cmpxchg(address, expected: i32, new);
        #[assembly("1: $0 = memd_locked($1)\np3 = cmp.eq($0, $2)\nif (!p3) jump 2f\nmemd_locked($1, p3) = $3\nif (!p3) jump 1b\n2:")]
        inst EXCHANGE_PAIR(address: intregs, expected: doubleregs, new: doubleregs) -> doubleregs = cmpxchg(address, expected: i64, new);
    }
    unsupported exchange_pair: cmpxchg_pair(_, _, _, _, _) => "no access is wider than 64 bits";
}
