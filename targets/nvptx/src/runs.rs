//! Vector loads and stores, which have a register for each lane.

isel_macros::patterns! { runs:
    for (MEMORY, BITS, T, CLASS, N, LANES, VIA) in [
        (i8, 8, i16, b16, 2, [0, 1], MOVE), (i8, 8, i16, b16, 4, [0, 1, 2, 3], MOVE),
        (i16, 16, i16, b16, 2, [0, 1], whole), (i16, 16, i16, b16, 4, [0, 1, 2, 3], whole),
        (i32, 32, i32, b32, 2, [0, 1], whole), (i32, 32, i32, b32, 4, [0, 1, 2, 3], whole),
        (i64, 64, i64, b64, 2, [0, 1], whole),
    ] {
        for SPACE in [0, 1, 3, 4, 5, 101] {
            #[effect(load)]
            op [<load_ N _ MEMORY _p SPACE>](address: i64) -> (for K in LANES { T })
                means {
                    let vector = load<space = SPACE>(address): [<v N MEMORY>];
                    (for K in LANES { extract(vector, K): T })
                };
            inst [<LOAD_ N _ MEMORY _ SPACE>] as [<LDV_ T _v N>](
                order: Int = 0, scope: Int = 0, space: Int = SPACE, untyped: Int = 3, bits: Int = BITS, used: Int = -1,
                base: b64 | slot, offset: Offset,
            ) -> (for K in LANES { CLASS }) means [<load_ N _ MEMORY _p SPACE>](add(base, offset));
            rule load_run: [<load_ N _ MEMORY _p SPACE>](Place(base, offset)) => [<LOAD_ N _ MEMORY _ SPACE>](base, offset);
        }
        for SPACE in [0, 1, 3, 5, 101] {
            #[effect(store)]
            op [<store_ N _ MEMORY _p SPACE>](for K in LANES { [<x K>]: T }, address: i64)
                means store<space = SPACE>(build_vector(for K in LANES { [<x K>] }): [<v N MEMORY>], address);
            inst [<STORE_ N _ MEMORY _ SPACE>] as [<STV_ T _v N>](
                for K in LANES { [<x K>]: CLASS }, order: Int = 0, scope: Int = 0, space: Int = SPACE, bits: Int = BITS,
                base: b64 | slot, offset: Offset,
            ) means [<store_ N _ MEMORY _p SPACE>](for K in LANES { [<x K>] }, add(base, offset));
            rule store_run: [<store_ N _ MEMORY _p SPACE>](for K in LANES { [<x K>] }, Place(base, offset))
                => [<STORE_ N _ MEMORY _ SPACE>](for K in LANES { [<VIA _ T>]([<x K>]) }, base, offset);
        }
    }
}
