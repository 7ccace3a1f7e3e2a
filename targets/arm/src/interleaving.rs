//! Instructions on runs of double registers: interleaving loads and stores, and table lookups.

isel_macros::patterns! { interleaving: #[feature(neon)] #[ends("14, $noreg")] {
    fragment run_of_three(run) = build_vector(extract(run: v4i64, 0), extract(run, 1), extract(run, 2));
    fragment run_with_gap(run) = build_vector(extract(run: v3i64, 0), extract(run, 1), extract(run, 2), undef);

    for (BITS, LANES, SIZE, TYPES) in [(8, 8, 1, [(v8i8, v16i8)]), (16, 4, 2, [(v4i16, v8i16)]), (32, 2, 4, [(v2i32, v4i32), (v2f32, v4f32)])] {
        for (R, WIDTH, N, BYTES, RUN) in [
            (d, 1, 2, v16i8, v2i64), (d, 1, 3, v24i8, v3i64), (d, 1, 4, v32i8, v4i64),
            (q, 2, 2, v32i8, v2i128), (q, 2, 3, v48i8, v3i128), (q, 2, 4, v64i8, v4i128),
        ] {
            fragment [<loaded N R BITS>](p) = bitcast(transposed(load(p): BYTES, splat(WIDTH * LANES), splat(N), splat(SIZE))): RUN;
            fragment [<stored N R BITS>](run, p)
                = store(transposed(bitcast(run: RUN): BYTES, splat(N), splat(WIDTH * LANES), splat(SIZE)), p);
        }
        inst [<VLD2d BITS>](p: gprnopc, alignment: Int32 = 0) -> qpr means [<loaded2d BITS>](p);
        inst [<VLD3d BITS Pseudo>](p: gprnopc, alignment: Int32 = 0) -> qqpr means {
            let run = [<loaded3d BITS>](p);
            run_with_gap(run)
        };
        inst [<VLD4d BITS Pseudo>](p: gprnopc, alignment: Int32 = 0) -> qqpr means [<loaded4d BITS>](p);
        inst [<VST2d BITS>](p: gprnopc, alignment: Int32 = 0, run: qpr) means [<stored2d BITS>](run, p);
        inst [<VST3d BITS Pseudo>](p: gprnopc, alignment: Int32 = 0, run: qqpr) means [<stored3d BITS>](run_of_three(run), p);
        inst [<VST4d BITS Pseudo>](p: gprnopc, alignment: Int32 = 0, run: qqpr) means [<stored4d BITS>](run, p);

        for (D, Q) in TYPES {
            for (R, V) in [(d, D), (q, Q)] {
                for (N, MEMBERS) in [(2, [0, 1]), (3, [0, 1, 2]), (4, [0, 1, 2, 3])] {
                    #[effect(load)] #[intrinsic("llvm.arm.neon", [<vld N>], V, p0)]
                    op [<ld N V>](p: ptr, alignment: const i32) -> (for M in MEMBERS { V }) means {
                        let run = [<loaded N R BITS>](p);
                        (for M in MEMBERS { tuple_member(run, M) })
                    };
                    #[effect(store)] #[intrinsic("llvm.arm.neon", [<vst N>], p0, V)]
                    op [<st N V>](p: ptr, for M in MEMBERS { [<row M>]: V }, alignment: const i32)
                        means [<stored N R BITS>](build_vector(for M in MEMBERS { bitcast([<row M>]) }), p);
                }
            }

            rule ld2: [<ld2 D>](p, _) => {
                let run = [<VLD2d BITS>](p);
                (run.dsub_0, run.dsub_1)
            };
            rule ld3: [<ld3 D>](p, _) => {
                let run = [<VLD3d BITS Pseudo>](p);
                (run.dsub_0, run.dsub_1, run.dsub_2)
            };
            rule ld4: [<ld4 D>](p, _) => {
                let run = [<VLD4d BITS Pseudo>](p);
                (run.dsub_0, run.dsub_1, run.dsub_2, run.dsub_3)
            };

            rule st2: [<st2 D>](p, a, b, _) => [<VST2d BITS>](p, qpr { dsub_0: a, dsub_1: b });
            rule st3: [<st3 D>](p, a, b, c, _) => [<VST3d BITS Pseudo>](p, qqpr { dsub_0: a, dsub_1: b, dsub_2: c, ..undef });
            rule st4: [<st4 D>](p, a, b, c, d, _) => [<VST4d BITS Pseudo>](p, qqpr { dsub_0: a, dsub_1: b, dsub_2: c, dsub_3: d });

            // Whole registers go in two halves.
            expand ld2_whole: [<ld2 Q>](p, _) => {
                let (a, b) = [<ld2 D>](p, 1);
                let (w, x) = [<ld2 D>](add(p, 16), 1);
                (concat(a, w), concat(b, x))
            };
            expand ld3_whole: [<ld3 Q>](p, _) => {
                let (a, b, c) = [<ld3 D>](p, 1);
                let (w, x, y) = [<ld3 D>](add(p, 24), 1);
                (concat(a, w), concat(b, x), concat(c, y))
            };
            expand ld4_whole: [<ld4 Q>](p, _) => {
                let (a, b, c, d) = [<ld4 D>](p, 1);
                let (w, x, y, z) = [<ld4 D>](add(p, 32), 1);
                (concat(a, w), concat(b, x), concat(c, y), concat(d, z))
            };
            expand st2_whole: [<st2 Q>](p, a, b, _) => {
                [<st2 D>](p, low_half(a), low_half(b), 1);
                [<st2 D>](add(p, 16), high_half(a), high_half(b), 1)
            };
            expand st3_whole: [<st3 Q>](p, a, b, c, _) => {
                [<st3 D>](p, low_half(a), low_half(b), low_half(c), 1);
                [<st3 D>](add(p, 24), high_half(a), high_half(b), high_half(c), 1)
            };
            expand st4_whole: [<st4 Q>](p, a, b, c, d, _) => {
                [<st4 D>](p, low_half(a), low_half(b), low_half(c), low_half(d), 1);
                [<st4 D>](add(p, 32), high_half(a), high_half(b), high_half(c), high_half(d), 1)
            };
        }
    }

    // An index beyond the table gives zero.
    fragment entries(table, i, first) = and(lookup(table: v8i8, and(i, splat(7))), icmp_mask<ult>(sub(i, splat(first)), splat(8)));
    fragment entries2(a, b, i) = or(entries(a, i, 0), entries(b, i, 8));
    fragment entries3(a, b, c, i) = or(entries2(a, b, i), entries(c, i, 16));
    fragment entries4(a, b, c, d, i) = or(entries3(a, b, c, i), entries(d, i, 24));

    inst VTBL1(t: dpr, i: dpr) -> dpr means entries(t, i, 0);
    inst VTBL2(t: qpr, i: dpr) -> dpr means entries2(tuple_member(t: v2i64, 0), tuple_member(t, 1), i);
    inst VTBL3Pseudo(t: qqpr, i: dpr) -> dpr means entries3(tuple_member(t: v4i64, 0), tuple_member(t, 1), tuple_member(t, 2), i);
    inst VTBL4Pseudo(t: qqpr, i: dpr) -> dpr
        means entries4(tuple_member(t: v4i64, 0), tuple_member(t, 1), tuple_member(t, 2), tuple_member(t, 3), i);

    #[intrinsic("llvm.arm.neon.vtbl1")]
    op tbl1(a: v8i8, i: v8i8) -> v8i8 means entries(a, i, 0);
    #[intrinsic("llvm.arm.neon.vtbl2")]
    op tbl2(a: v8i8, b: v8i8, i: v8i8) -> v8i8 means entries2(a, b, i);
    #[intrinsic("llvm.arm.neon.vtbl3")]
    op tbl3(a: v8i8, b: v8i8, c: v8i8, i: v8i8) -> v8i8 means entries3(a, b, c, i);
    #[intrinsic("llvm.arm.neon.vtbl4")]
    op tbl4(a: v8i8, b: v8i8, c: v8i8, d: v8i8, i: v8i8) -> v8i8 means entries4(a, b, c, d, i);
    rule tbl1: tbl1(a, i) => VTBL1(a, i);
    rule tbl2: tbl2(a, b, i) => VTBL2(qpr { dsub_0: a, dsub_1: b }, i);
    rule tbl3: tbl3(a, b, c, i) => VTBL3Pseudo(qqpr { dsub_0: a, dsub_1: b, dsub_2: c, ..undef }, i);
    rule tbl4: tbl4(a, b, c, d, i) => VTBL4Pseudo(qqpr { dsub_0: a, dsub_1: b, dsub_2: c, dsub_3: d }, i);

    rule lookup_in_half: lookup(a, i): v8i8 => VTBL1(a, i);
    rule permute_halves: permute(a, b, i): v8i8 => VTBL2(qpr { dsub_0: a, dsub_1: b }, i);
    rule lookup: lookup(a, i): v16i8 => qpr { dsub_0: VTBL2(a, i.dsub_0), dsub_1: VTBL2(a, i.dsub_1) };
    rule permute: permute(a, b, i): v16i8 => {
        let table = qqpr { dsub_0: a.dsub_0, dsub_1: a.dsub_1, dsub_2: b.dsub_0, dsub_3: b.dsub_1 };
        qpr { dsub_0: VTBL4Pseudo(table, i.dsub_0), dsub_1: VTBL4Pseudo(table, i.dsub_1) }
    };
}}
