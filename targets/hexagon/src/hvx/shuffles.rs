//! Shuffles. Those that no rule takes are [routed](super::routing).

isel_macros::patterns! { shuffles: #[feature(hvx)] {
    for (L, V) in [(b, v128i8), (h, v64i16)] {
        inst [<V6_vpacke L>](high: hvxvr, low: hvxvr) -> hvxvr = unzip_even(low, high): V;
        inst [<V6_vpacko L>](high: hvxvr, low: hvxvr) -> hvxvr = unzip_odd(low, high): V;
        inst [<V6_vdeal L>](v: hvxvr) -> hvxvr = [<dealt_ L>](v);
        inst [<V6_vshuff L>](v: hvxvr) -> hvxvr = [<shuffled_ L>](v);
    }
    op dealt_b(v: v128i8) -> v128i8 means unzip_both(v);
    op dealt_h(v: v128i8) -> v128i8 means bitcast(unzip_both(bitcast(v): v64i16));
    op shuffled_b(v: v128i8) -> v128i8 means zip_low(v, slide(v, v, 64));
    op shuffled_h(v: v128i8) -> v128i8 means bitcast(zip_low(bitcast(v): v64i16, bitcast(slide(v, v, 64))));
    for (EVEN, ODD, V) in [(V6_vshuffeb, V6_vshuffob, v128i8), (V6_vshufeh, V6_vshufoh, v64i16)] {
        inst EVEN(high: hvxvr, low: hvxvr) -> hvxvr = transpose_even(low, high): V;
        inst ODD(high: hvxvr, low: hvxvr) -> hvxvr = transpose_odd(low, high): V;
    }

    op bytes_from(high: v128i8, low: v128i8, start: i32) -> v128i8
        means permute(low, high, add(count_from(0), splat(and(start, 127))));
    inst V6_valignb(high: hvxvr, low: hvxvr, start: intregslow8) -> hvxvr = bytes_from(high, low, start);
    imm FewBytes: i32 in 0..=7;
    imm NearEnd(start): i32 in 121..=127 => { -start + 128 };
    inst V6_valignbi(high: hvxvr, low: hvxvr, start: FewBytes) -> hvxvr = bytes_from(high, low, start);
    inst V6_vlalignbi(high: hvxvr, low: hvxvr, start: NearEnd) -> hvxvr = bytes_from(high, low, start);
    expand slide_bytes: slide(a, b, n): v128i8 => bytes_from(b, a, n);
    for (V, SIZE) in [(v64i16, 2), (v32i32, 4)] {
        expand slide_lanes: slide(a, b, n): V => bitcast(bytes_from(bitcast(b), bitcast(a), mul(n, SIZE)));
    }

    // If `steps` has the bit, each byte changes places with the one whose index has that bit and the highest swapped.
    fragment exchanged(pair, steps, bit) = lookup(pair: v256i8, xor(count_from(0), and(
        xor(icmp_mask<ne>(and(count_from(0): v256i8, splat(bit)), splat(0)), icmp_mask<slt>(count_from(0): v256i8, splat(0))),
        splat(select(icmp<ne>(and(steps, bit), 0), or(bit, 128), 0)),
    )));
    for (NAME, OP, A, B, C, D, E, F, G) in [(V6_vshuffvdd, shuffled, 1, 2, 4, 8, 16, 32, 64), (V6_vdealvdd, dealt, 64, 32, 16, 8, 4, 2, 1)] {
        op OP(high: v128i8, low: v128i8, steps: i32) -> v256i8 means {
            let first = exchanged(exchanged(exchanged(concat(low, high), steps, A), steps, B), steps, C);
            exchanged(exchanged(exchanged(exchanged(first, steps, D), steps, E), steps, F), steps, G)
        };
        inst NAME(high: hvxvr, low: hvxvr, steps: intregslow8) -> hvxwr = OP(high, low, steps);
    }

    // From the highest bit down or from the lowest up, a byte whose control has the bit takes the one that far away.
    fragment crossed(v, control, bit) = blend(icmp_mask<ne>(and(control: v128i8, splat(bit)), splat(0)), lookup(v, xor(count_from(0), splat(bit))), v);
    for (NAME, OP, A, B, C, D, E, F, G) in [(V6_vdelta, delta, 64, 32, 16, 8, 4, 2, 1), (V6_vrdelta, reverse_delta, 1, 2, 4, 8, 16, 32, 64)] {
        op OP(v: v128i8, control: v128i8) -> v128i8 means {
            let first = crossed(v, control, A);
            let second = crossed(first, control, B);
            let third = crossed(second, control, C);
            let fourth = crossed(third, control, D);
            let fifth = crossed(fourth, control, E);
            let sixth = crossed(fifth, control, F);
            crossed(sixth, control, G)
        };
        inst NAME(v: hvxvr, control: hvxvr) -> hvxvr = OP(v, control);
    }

    // Only the indices in one run of 32 find their entries, in a table whose halves are interleaved.
    op entries(indices: v128i8, table: v128i8, run: i32) -> v128i8 means and(
        lookup(table, or(shl(and(indices, splat(63)), splat(1)), splat(and(srl(run, 1), 1)))),
        icmp_mask<eq>(srl(indices, splat(5)), splat(and(run, 7))),
    );
    inst V6_vlutvvb(indices: hvxvr, table: hvxvr, run: intregslow8) -> hvxvr = entries(indices, table, run);
    inst V6_vlutvvb_oracc(found: hvxvr, indices: hvxvr, table: hvxvr, run: intregslow8) -> tied found
        = or(found, entries(indices, table, run));

    expand route_one: lookup(v, indices): v128i8 => build super::routing::route_one(v, indices)
        emits [shuffled, dealt, shuffled_b, dealt_b, shuffled_h, dealt_h, delta, reverse_delta, entries, or];
    expand route_two: permute(a, b, indices): v128i8 => build super::routing::route_two(a, b, indices)
        emits [shuffled, dealt, shuffled_b, dealt_b, shuffled_h, dealt_h, delta, reverse_delta, entries, or, predicate_of_b, chosen];
}}
