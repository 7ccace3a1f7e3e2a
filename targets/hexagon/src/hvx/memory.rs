//! Loads and stores. `llc` picks the aligned form where the access says that it may.

isel_macros::patterns! { memory: #[feature(hvx)] {
    imm Vectors: i32 in -1024..=896 step 128;
    imm Pairs: i32 in -1024..=768 step 128;
    for (R, CLASS, OFFSET, BYTES, TYPES) in [
        (v, hvxvr, Vectors, v128i8, [v128i8, v64i16, v32i32]), (w, hvxwr, Pairs, v256i8, [v256i8, v128i16, v64i32]),
    ] {
        inst [<PS_vloadr R _ai>](base: intregs, offset: OFFSET) -> CLASS means load(add(base, offset)): BYTES;
        inst [<PS_vstorer R _ai>](base: intregs, offset: OFFSET, v: CLASS) means store(v: BYTES, add(base, offset));
        for V in TYPES {
            rule load_vector: load(Displaced(base, offset)): V => [<PS_vloadr R _ai>](base, offset);
            rule store_vector: store(v: V, Displaced(base, offset)) => [<PS_vstorer R _ai>](base, offset, v);
        }
    }

    // These ignore the low bits of their addresses.
    #[effect(load)]
    op block_around(address: ptr) -> v128i8 means load(and(address, -128));
    inst V6_vL32b_ai(address: intregs, offset: Int32 = 0) -> hvxvr = block_around(address);
    #[effect(store)] {
        op store_where(q: v2i512, address: ptr, v: v128i8);
        op store_next_where(q: v2i512, address: ptr, v: v128i8);
    }
    inst V6_vS32b_qpred_ai(q: hvxqr, address: intregs, offset: Int32 = 0, v: hvxvr) = store_where(q, address, v);
    inst STORE_NEXT as V6_vS32b_qpred_ai(q: hvxqr, address: intregs, offset: Int32 = 128, v: hvxvr) = store_next_where(q, address, v);

    // Each block that it reads holds a wanted byte, so neither can fault.
    #[duty(leading_load)] #[effect(load)]
    op leading_load(address: ptr, bytes: const i32) -> v128i8
        = bytes_from(block_around(add(address, add(bytes, -1))), block_around(address), address);

    op bytes_before(high: v128i8, low: v128i8, count: i32) -> v128i8
        means permute(low, high, sub(count_from(128), splat(and(count, 127))));
    inst V6_vlalignb(high: hvxvr, low: hvxvr, count: intregslow8) -> hvxvr = bytes_before(high, low, count);
    inst BYTES_BEFORE as V6_vlalignbi(high: hvxvr, low: hvxvr, count: FewBytes) -> hvxvr = bytes_before(high, low, count);
    #[duty(masked_store)] #[effect(store)]
    op masked_store_v128i8(address: ptr, mask: v128i8, v: v128i8) = {
        let turned = bytes_before(v, v, address);
        store_where(predicate_of_b(bytes_before(mask, splat(0), address)), address, turned);
        store_next_where(predicate_of_b(bytes_before(splat(0), mask, address)), address, turned)
    };
    op folded(v: v128i8, bytes: i32) -> v128i8 = or(v, bytes_from(v, v, bytes));
    op stack_top() -> i32 opaque "`llc` lays out the frame";
    inst STACK_TOP as A2_tfr(sp: intregs = r29) -> intregs = stack_top();
    // A block with no wanted byte may not exist, so one of the stack is read in its place.
    #[duty(masked_load)] #[effect(load)]
    op masked_load_v128i8(address: ptr, mask: v128i8) -> v128i8 = {
        let by_128 = bytes_before(and(mask, splat(1)), and(mask, splat(2)), address);
        let by_64 = folded(by_128, 64);
        let by_32 = folded(by_64, 32);
        let by_16 = folded(by_32, 16);
        let by_8 = folded(by_16, 8);
        let by_4 = folded(by_8, 4);
        let blocks = extract(bitcast(by_4): v32i32, 0): i32;
        let low = block_around(select(icmp<eq>(and(blocks, 0x0101_0101), 0), stack_top(), address));
        let high = block_around(select(icmp<eq>(and(blocks, 0x0202_0202), 0), stack_top(), add(address, 128)));
        and(bytes_from(high, low, address), mask)
    };
    for V in [v64i16, v32i32] {
        #[duty(masked_load)] #[effect(load)]
        op [<masked_load_ V>](address: ptr, mask: V) -> V = bitcast(masked_load_v128i8(address, bitcast(mask)));
        #[duty(masked_store)] #[effect(store)]
        op [<masked_store_ V>](address: ptr, mask: V, v: V) = masked_store_v128i8(address, bitcast(mask), bitcast(v));
    }

    unsupported load_predicate: load(_): v2i512 => "the type stands for HVX's predicates";
    unsupported store_predicate: store(_: v2i512, _) => "the type stands for HVX's predicates";
}}
