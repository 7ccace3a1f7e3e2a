//! Loads and stores in global, local and private memory.

isel_macros::patterns! { memory:
    fragment bit_in_word(address) = shl(and(address, 3), 3);

    inst MOV_IMM_GLOBAL_ADDR(address: Int) -> r600_reg32 means address;
    rule variable: symbol s => MOV_IMM_GLOBAL_ADDR(s);
    for (TO, FROM) in [(p4, p1), (p1, p0), (p0, p1), (p4, p0)] {
        #[intrinsic("addrspacecast", TO, FROM)]
        op [<cast_ TO _ FROM>](address: i32) -> i32 means address;
        expand same_address: [<cast_ TO _ FROM>](address) => address;
    }

    #[feature(evergreen)] {
        merge [load, store] into [v2i32, v2f32, v4i32, v4f32], spaces [1], align 4, max_pressure 96;
        merge [load] into [v2i32, v2f32, v4i32, v4f32], spaces [4, 24], align 4, max_pressure 96;
    }

    // The fetch unit reads global memory, constant variables and a kernel's arguments.
    imm Offset: i32 in 0..=32767;
    fragment Fetched(base, offset) = add(base, const offset) | base with offset = 0;
    for (GENERATION, FEATURE) in [(eg, five_units), (cm, cayman)] {
        for (SPACE, BUFFER) in [(1, 1), (4, 1), (24, 2), (7, 3)] {
            for (BITS, CLASS, T, MEMORY) in [
                (8, r600_treg32_x, i32, i8), (16, r600_treg32_x, i32, i16), (32, r600_treg32_x, i32, i32), (32, r600_treg32_x, f32, f32),
            ] {
                #[feature(FEATURE)] {
                    inst [<FETCH_ MEMORY _ SPACE _ GENERATION>] as [<VTX_READ_ BITS _ GENERATION>](
                        base: r600_treg32_x, offset: Offset, buffer: Int = BUFFER,
                    ) -> CLASS means load<MEMORY, space = SPACE>(add(base, offset)): T;
                    rule fetch: load<MEMORY, plain, space = SPACE>(Fetched(base, offset)): T
                        => [<FETCH_ MEMORY _ SPACE _ GENERATION>](base, offset);
                }
            }
        }
        for (SPACE, BUFFER) in [(1, 1), (4, 1), (24, 2)] {
            for (BITS, CLASS) in [(64, r600_reg64), (128, r600_reg128)] {
                #[feature(FEATURE)] {
                    inst [<FETCH_ BITS _ SPACE _ GENERATION>] as [<VTX_READ_ BITS _ GENERATION>](
                        base: r600_treg32_x, offset: Offset, buffer: Int = BUFFER,
                    ) -> CLASS means load<space = SPACE>(add(base, offset));
                    rule fetch_vector: load<plain, space = SPACE>(Fetched(base, offset)): T
                        => [<FETCH_ BITS _ SPACE _ GENERATION>](base, offset);
                }
            }
        }
    }

    // Global stores count in words.
    for (BITS, CLASS) in [(32, r600_treg32_x), (64, r600_reg64), (128, r600_reg128)] {
        #[feature(five_units)] {
            inst [<RAT_WRITE_CACHELESS_ BITS _eg>](x: CLASS, index: r600_treg32_x, ends_program: Int = 0)
                means store<space = 1>(x, shl(index, 2));
            rule store_global: store<space = 1>(x: T, address) => [<RAT_WRITE_CACHELESS_ BITS _eg>](x, srl(address, 2));
        }
        #[feature(cayman)] {
            inst [<RAT_STORE_DWORD BITS>](x: CLASS, index: r600_treg32_x) means store<space = 1>(x, shl(index, 2));
            rule store_global_cayman: store<space = 1>(x: T, address) => [<RAT_STORE_DWORD BITS>](x, srl(address, 2));
        }
    }
    // It clears the bits of `sub3` in a word, and sets those of `sub0`. The meaning covers one field.
    for (NARROW, MASK, SHIFTS) in [(i8, 0xff, 24), (i16, 0xffff, 16)] {
        #[feature(evergreen)] {
            inst [<RAT_MSKOR_ NARROW>] as RAT_MSKOR(data: r600_reg128, index: r600_treg32_x) means {
                let bits = extract(data: v4i32, 0);
                let mask = extract(data, 3);
                let shift = and(cttz(mask), SHIFTS);
                let is_field = icmp<eq>(or(bits, mask), shl(MASK, shift));
                let is_cleared = icmp<eq>(mask, shl(MASK, shift));
                let address = add(shl(index, 2), srl(shift, 3));
                store<NARROW, space = 1>(srl(bits, shift), select(and(is_field, is_cleared), address, undef))
            };
            rule store_global_field: store<NARROW, space = 1>(x: i32, address) => {
                let shift = bit_in_word(address) as r600_reg32;
                let bits = LSHL_eg(and(x, MASK), shift);
                let mask = LSHL_eg_literal_first(shift, MASK);
                [<RAT_MSKOR_ NARROW>](r600_reg128 { sub0: bits, sub1: zero, sub2: zero, sub3: mask }, srl(address, 2))
            };
        }
    }

    // Relative, constant selector.
    imm Plain(relative): i32 => { relative }, { -1 };
    #[feature(evergreen)] {
        fragment local_signed8(address) = sext_in<i8>(load<i8, space = 3>(address));
        fragment local_signed16(address) = sext_in<i16>(load<i16, space = 3>(address));
        for (NAME, MEANING) in [
            (LDS_READ_RET, (load<space = 3>(address))),
            (LDS_UBYTE_READ_RET, (load<i8, space = 3>(address))),
            (LDS_USHORT_READ_RET, (load<i16, space = 3>(address))),
            (LDS_BYTE_READ_RET, local_signed8(address)),
            (LDS_SHORT_READ_RET, local_signed16(address)),
        ] {
            inst NAME(
                address: r600_reg32, how: Plain = 0, last: Int = 1, predicate: r600_predicate = pred_sel_off, bank: Int = 0,
            ) -> r600_reg32 = MEANING;
        }
        for (NAME, MEANING) in [
            (LDS_WRITE, (store<space = 3>(x, address))),
            (LDS_BYTE_WRITE, (store<i8, space = 3>(x, address))),
            (LDS_SHORT_WRITE, (store<i16, space = 3>(x, address))),
        ] {
            inst NAME(
                address: r600_reg32, how: Plain = 0, x: r600_reg32, x_how: Plain = 0,
                last: Int = 1, predicate: r600_predicate = pred_sel_off, bank: Int = 0,
            ) = MEANING;
        }
    }

    // Private memory is the X channel of the registers. `llc` indexes it with an instruction of Evergreen's.
    imm Register(address): i32 in 0..=508 step 4 => { address.unsigned() / 4 };
    inst LOAD_REGISTER as R600_RegisterLoad(base: r600_reg32 = indirect_base_addr, address: Register, channel: Int = 0)
        -> r600_reg32 = load<space = 5>(address);
    inst STORE_REGISTER as R600_RegisterStore(x: r600_reg32, base: r600_reg32 = indirect_base_addr, address: Register, channel: Int = 0)
        = store<space = 5>(x, address);
    #[feature(evergreen)] {
        inst R600_RegisterLoad(index: r600_reg32, first: Int = 0, channel: Int = 0) -> r600_reg32
            means load<space = 5>(shl(index, 2));
        inst R600_RegisterStore(x: r600_reg32, index: r600_reg32, first: Int = 0, channel: Int = 0)
            means store<space = 5>(x, shl(index, 2));
        rule load_private: load<space = 5>(address): T => R600_RegisterLoad(srl(address, 2));
        rule store_private: store<space = 5>(x: T, address) => R600_RegisterStore(x, srl(address, 2));
    }
    for (NARROW, MASK) in [(i8, 0xff), (i16, 0xffff)] {
        expand load_private_field: load<NARROW, space = 5>(address): i32
            => and(srl(load(and(address, -4)): i32, bit_in_word(address)), MASK);
        expand store_private_field: store<NARROW, space = 5>(x: i32, address) => {
            let word = and(address, -4);
            let shift = bit_in_word(address);
            store(or(and(load(word), not(shl(MASK, shift))), shl(and(x, MASK), shift)), word)
        };
        expand load_argument_field: load<NARROW, plain, space = 7>(const address): i32
            => and(srl(load(and(address, -4)): i32, bit_in_word(address)), MASK);
    }

    for T in [i32, f32] {
        #[priority(-1)] {
            unsupported other_load: load<_, plain, space = _>(_): T => "this CPU cannot read that address space in this way";
            unsupported other_store: store<_, plain, space = _>(_: T, _) => "this CPU cannot write that address space in this way";
        }
    }
}
