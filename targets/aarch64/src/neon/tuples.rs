//! Instructions on runs of registers: interleaving loads and stores, and table lookups.

isel_macros::patterns! { tuples: #[feature(neon)] {
    codes Run { Two = 0b1000, Three = 0b0100, Four = 0b0000 }
    codes Interleaving { LD1 = 0b10, LD2 = 0, LD3 = 0, LD4 = 0, ST1 = 0b10, ST2 = 0, ST3 = 0, ST4 = 0 }
    format Structures(loads, kind, t, n) = [0b0, kind[8], 0b0011000, loads: 1, 0b000000, kind[0..4], kind[5..7], n: 5, t: 5];
    format Table(q, more, keeps, d, n, m) = [0b0, q: 1, 0b001110000, m: 5, 0b0, more: 2, keeps: 1, 0b00, n: 5, d: 5];

    tuple dd = [dsub0, dsub1] of fpr64, wrapping;
    tuple ddd = [dsub0..=dsub2] of fpr64, wrapping;
    tuple dddd = [dsub0..=dsub3] of fpr64, wrapping;
    tuple qq = [qsub0, qsub1] of fpr128, wrapping;
    tuple qqq = [qsub0..=qsub2] of fpr128, wrapping;
    tuple qqqq = [qsub0..=qsub3] of fpr128, wrapping;

    for (R, MEMBER, BYTES2, BYTES3, BYTES4, RUN2, RUN3, RUN4, TWO, THREE, FOUR, SHAPES, TYPES) in [
        (
            d, i64, v16i8, v24i8, v32i8, v2i64, v3i64, v4i64, dd, ddd, dddd,
            [(v8b, 8, 1, LD2, LD3, LD4, ST2, ST3, ST4), (v4h, 4, 2, LD2, LD3, LD4, ST2, ST3, ST4),
             (v2s, 2, 4, LD2, LD3, LD4, ST2, ST3, ST4), (v1d, 1, 8, LD1, LD1, LD1, ST1, ST1, ST1)],
            [(v8i8, v8b), (v4i16, v4h), (v4f16, v4h), (v2i32, v2s), (v2f32, v2s), (v1i64, v1d), (v1f64, v1d)]
        ),
        (
            q, i128, v32i8, v48i8, v64i8, v2i128, v3i128, v4i128, qq, qqq, qqqq,
            [(v16b, 16, 1, LD2, LD3, LD4, ST2, ST3, ST4), (v8h, 8, 2, LD2, LD3, LD4, ST2, ST3, ST4),
             (v4s, 4, 4, LD2, LD3, LD4, ST2, ST3, ST4), (v2d, 2, 8, LD2, LD3, LD4, ST2, ST3, ST4)],
            [(v16i8, v16b), (v8i16, v8h), (v8f16, v8h), (v4i32, v4s), (v4f32, v4s), (v2i64, v2d), (v2f64, v2d)]
        ),
    ] {
        for (SHAPE, LANES, SIZE, L2, L3, L4, S2, S3, S4) in SHAPES {
            for (N, COUNT, LOAD, STORE, CLASS, BYTES, RUN) in [
                (2, Two, L2, S2, TWO, BYTES2, RUN2), (3, Three, L3, S3, THREE, BYTES3, RUN3), (4, Four, L4, S4, FOUR, BYTES4, RUN4),
            ] {
                fragment [<loaded N SHAPE>](p) = bitcast(transposed(load(p): BYTES, splat(LANES), splat(N), splat(SIZE))): RUN;
                fragment [<stored N SHAPE>](run, p) = store(transposed(bitcast(run: RUN): BYTES, splat(N), splat(LANES), splat(SIZE)), p);
                inst [<LD N SHAPE>] as [<LOAD COUNT SHAPE>](p: gpr64sp) -> CLASS means [<loaded N SHAPE>](p)
                    encodes Structures(1, Shape.SHAPE + Run.COUNT + Interleaving.LOAD, d, p);
                inst [<ST N SHAPE>] as [<STORE COUNT SHAPE>](run: CLASS, p: gpr64sp) means [<stored N SHAPE>](run, p)
                    encodes Structures(0, Shape.SHAPE + Run.COUNT + Interleaving.STORE, run, p);
            }
        }
        for (V, SHAPE) in TYPES {
            #[effect(load)] {
                #[intrinsic("llvm.aarch64.neon.ld2", V, p0)]
                op [<ld2 V>](p: ptr) -> (V, V) means {
                    let run = [<loaded2 SHAPE>](p);
                    (tuple_member(run, 0), tuple_member(run, 1))
                };
                #[intrinsic("llvm.aarch64.neon.ld3", V, p0)]
                op [<ld3 V>](p: ptr) -> (V, V, V) means {
                    let run = [<loaded3 SHAPE>](p);
                    (tuple_member(run, 0), tuple_member(run, 1), tuple_member(run, 2))
                };
                #[intrinsic("llvm.aarch64.neon.ld4", V, p0)]
                op [<ld4 V>](p: ptr) -> (V, V, V, V) means {
                    let run = [<loaded4 SHAPE>](p);
                    (tuple_member(run, 0), tuple_member(run, 1), tuple_member(run, 2), tuple_member(run, 3))
                };
            }
            rule ld2: [<ld2 V>](p) => {
                let run = [<LD2 SHAPE>](p);
                (run.[<R sub0>], run.[<R sub1>])
            };
            rule ld3: [<ld3 V>](p) => {
                let run = [<LD3 SHAPE>](p);
                (run.[<R sub0>], run.[<R sub1>], run.[<R sub2>])
            };
            rule ld4: [<ld4 V>](p) => {
                let run = [<LD4 SHAPE>](p);
                (run.[<R sub0>], run.[<R sub1>], run.[<R sub2>], run.[<R sub3>])
            };

            #[effect(store)] {
                #[intrinsic("llvm.aarch64.neon.st2", V, p0)]
                op [<st2 V>](a: V, b: V, p: ptr) means [<stored2 SHAPE>](build_vector(bitcast(a), bitcast(b)), p);
                #[intrinsic("llvm.aarch64.neon.st3", V, p0)]
                op [<st3 V>](a: V, b: V, c: V, p: ptr) means [<stored3 SHAPE>](build_vector(bitcast(a), bitcast(b), bitcast(c)), p);
                #[intrinsic("llvm.aarch64.neon.st4", V, p0)]
                op [<st4 V>](a: V, b: V, c: V, d: V, p: ptr)
                    means [<stored4 SHAPE>](build_vector(bitcast(a), bitcast(b), bitcast(c), bitcast(d)), p);
            }
            rule st2: [<st2 V>](a, b, p) => [<ST2 SHAPE>](TWO { [<R sub0>]: a, [<R sub1>]: b }, p);
            rule st3: [<st3 V>](a, b, c, p) => [<ST3 SHAPE>](THREE { [<R sub0>]: a, [<R sub1>]: b, [<R sub2>]: c }, p);
            rule st4: [<st4 V>](a, b, c, d, p)
                => [<ST4 SHAPE>](FOUR { [<R sub0>]: a, [<R sub1>]: b, [<R sub2>]: c, [<R sub3>]: d }, p);
        }
    }

    // An index beyond the table gives zero.
    fragment entries(table, i) = and(lookup(table: v16i8, and(i, splat(15))), icmp_mask<ult>(i, splat(16)));
    fragment entries2(a, b, i) = or(entries(a, i), entries(b, sub(i, splat(16))));
    fragment entries3(a, b, c, i) = or(entries2(a, b, i), entries(c, sub(i, splat(32))));
    fragment entries4(a, b, c, d, i) = or(entries3(a, b, c, i), entries(d, sub(i, splat(48))));
    fragment twice(i) = concat(i, i);

    for (V, CLASS, WIDEN, NARROW) in [(v8i8, fpr64, twice, low_half), (v16i8, fpr128, unchanged, unchanged)] {
        inst [<TBL V One>](t: fpr128, i: CLASS) -> CLASS means NARROW(entries(t, WIDEN(i: V)))
            encodes Table(Whole.CLASS, 0, 0, d, t, i);
        inst [<TBL V Two>](t: qq, i: CLASS) -> CLASS means NARROW(entries2(tuple_member(t: v2i128, 0), tuple_member(t, 1), WIDEN(i: V)))
            encodes Table(Whole.CLASS, 1, 0, d, t, i);
        inst [<TBL V Three>](t: qqq, i: CLASS) -> CLASS
            means NARROW(entries3(tuple_member(t: v3i128, 0), tuple_member(t, 1), tuple_member(t, 2), WIDEN(i: V)))
            encodes Table(Whole.CLASS, 2, 0, d, t, i);
        inst [<TBL V Four>](t: qqqq, i: CLASS) -> CLASS
            means NARROW(entries4(tuple_member(t: v4i128, 0), tuple_member(t, 1), tuple_member(t, 2), tuple_member(t, 3), WIDEN(i: V)))
            encodes Table(Whole.CLASS, 3, 0, d, t, i);

        #[intrinsic("llvm.aarch64.neon.tbl1", V)]
        op [<tbl1 V>](a: v16i8, i: V) -> V means NARROW(entries(a, WIDEN(i)));
        #[intrinsic("llvm.aarch64.neon.tbl2", V)]
        op [<tbl2 V>](a: v16i8, b: v16i8, i: V) -> V means NARROW(entries2(a, b, WIDEN(i)));
        #[intrinsic("llvm.aarch64.neon.tbl3", V)]
        op [<tbl3 V>](a: v16i8, b: v16i8, c: v16i8, i: V) -> V means NARROW(entries3(a, b, c, WIDEN(i)));
        #[intrinsic("llvm.aarch64.neon.tbl4", V)]
        op [<tbl4 V>](a: v16i8, b: v16i8, c: v16i8, d: v16i8, i: V) -> V means NARROW(entries4(a, b, c, d, WIDEN(i)));
        rule tbl1: [<tbl1 V>](a, i) => [<TBL V One>](a, i);
        rule tbl2: [<tbl2 V>](a, b, i) => [<TBL V Two>](qq { qsub0: a, qsub1: b }, i);
        rule tbl3: [<tbl3 V>](a, b, c, i) => [<TBL V Three>](qqq { qsub0: a, qsub1: b, qsub2: c }, i);
        rule tbl4: [<tbl4 V>](a, b, c, d, i) => [<TBL V Four>](qqqq { qsub0: a, qsub1: b, qsub2: c, qsub3: d }, i);

        // These keep a lane whose index is beyond the table.
        fragment [<kept V>](old, found, i, size) = blend(icmp_mask<ult>(i: V, splat(size)), found, old);
        inst [<TBX V One>](old: CLASS, t: fpr128, i: CLASS) -> tied old means [<kept V>](old, [<tbl1 V>](t, i), i, 16)
            encodes Table(Whole.CLASS, 0, 1, d, t, i);
        #[intrinsic("llvm.aarch64.neon.tbx1", V)]
        op [<tbx1 V>](old: V, a: v16i8, i: V) -> V means [<kept V>](old, [<tbl1 V>](a, i), i, 16);
        rule tbx1: [<tbx1 V>](old, a, i) => [<TBX V One>](old, a, i);
        for (N, COUNT, TABLE, RUN, MEMBERS) in [(2, Two, qq, v2i128, [0, 1]), (3, Three, qqq, v3i128, [0, 1, 2]), (4, Four, qqqq, v4i128, [0, 1, 2, 3])] {
            inst [<TBX V COUNT>](old: CLASS, t: TABLE, i: CLASS) -> tied old
                means [<kept V>](old, [<tbl N V>](for M in MEMBERS { tuple_member(t: RUN, M) }, i), i, 16 * N)
                encodes Table(Whole.CLASS, N - 1, 1, d, t, i);
            #[intrinsic("llvm.aarch64.neon", [<tbx N>], V)]
            op [<tbx N V>](old: V, for M in MEMBERS { [<t M>]: v16i8 }, i: V) -> V
                means [<kept V>](old, [<tbl N V>](for M in MEMBERS { [<t M>] }, i), i, 16 * N);
        }
        rule tbx2: [<tbx2 V>](old, a, b, i) => [<TBX V Two>](old, qq { qsub0: a, qsub1: b }, i);
        rule tbx3: [<tbx3 V>](old, a, b, c, i) => [<TBX V Three>](old, qqq { qsub0: a, qsub1: b, qsub2: c }, i);
        rule tbx4: [<tbx4 V>](old, a, b, c, d, i) => [<TBX V Four>](old, qqqq { qsub0: a, qsub1: b, qsub2: c, qsub3: d }, i);
    }
    rule lookup: lookup(a, i): v16i8 => TBLv16i8One(a, i);
    rule permute: permute(a, b, i): v16i8 => TBLv16i8Two(qq { qsub0: a, qsub1: b }, i);
    rule lookup_in_half: lookup(a, i): v8i8 => TBLv8i8One(fpr128 { dsub: a, ..undef }, i);
    rule permute_halves: permute(a, b, i): v8i8
        => TBLv8i8One(INSvi64lane(fpr128 { dsub: a, ..undef }, 1, fpr128 { dsub: b, ..undef }, 0), i);
}}
