//! Arithmetic, logic and shifts. What no rule does on a pair, the core does on its halves.

isel_macros::patterns! { arithmetic: #[feature(hvx)] {
    fragment vnot(x) = xor(x, splat(-1));

    for (NAME, OP) in [(vand, and), (vor, or), (vxor, xor)] {
        inst [<V6_ NAME>](a: hvxvr, b: hvxvr) -> hvxvr = OP(a, b);
    }
    inst V6_vnot(v: hvxvr) -> hvxvr means vnot(v): v128i8;
    inst PS_vdd0() -> hvxwr means splat(0): v256i8;
    inst V6_vd0() -> hvxvr means splat(0): v128i8;

    for (L, V, PAIR) in [(b, v128i8, v256i8), (h, v64i16, v128i16), (w, v32i32, v64i32)] {
        rule invert: vnot(v): V => V6_vnot(v);
        rule zeros: splat(0): V => V6_vd0();
        inst [<V6_lvsplat L>](x: intregs) -> hvxvr = splat(x): V;
        rule zeros_in_pair: splat(0): PAIR => PS_vdd0();
        rule splat_pair: splat(x): PAIR => {
            let half = splat(x): V;
            hvxwr { vsub_lo: half, vsub_hi: half }
        };
        for (NAME, OP) in [
            (vadd L, add), (vsub L, sub), (vadd L sat, sadd_sat), (vsub L sat, ssub_sat),
            (vaddu L sat, uadd_sat), (vsubu L sat, usub_sat),
        ] {
            inst [<V6_ NAME>](a: hvxvr, b: hvxvr) -> hvxvr = OP(a, b): V;
            inst [<V6_ NAME _dv>](a: hvxwr, b: hvxwr) -> hvxwr = OP(a, b): PAIR;
        }
        inst [<V6_vmin L>](a: hvxvr, b: hvxvr) -> hvxvr = smin(a, b): V;
        inst [<V6_vmax L>](a: hvxvr, b: hvxvr) -> hvxvr = smax(a, b): V;
        inst [<V6_vabs L>](v: hvxvr) -> hvxvr = abs(v): V;
    }

    for (L, V, WIDE, PAIR, BITS) in [(b, v128i8, v64i16, v128i16, 8), (h, v64i16, v32i32, v64i32, 16)] {
        inst [<V6_vminu L>](a: hvxvr, b: hvxvr) -> hvxvr = umin(a, b): V;
        inst [<V6_vmaxu L>](a: hvxvr, b: hvxvr) -> hvxvr = umax(a, b): V;
        for (SIGN, EXTEND, HIGH) in [(L, sext, mulhs), (u L, zext, mulhu)] {
            inst [<V6_vunpack SIGN>](v: hvxvr) -> hvxwr = EXTEND(v: V): PAIR;
            // The products of the even lanes fill the lower register.
            op [<products_ SIGN>](a: V, b: V) -> PAIR
                means mul(EXTEND(unzip_both(a)): PAIR, EXTEND(unzip_both(b)));
            inst [<V6_vmpy SIGN v>](a: hvxvr, b: hvxvr) -> hvxwr = [<products_ SIGN>](a, b);
            expand high_products: HIGH(a, b): V => {
                let products = [<products_ SIGN>](a, b);
                transpose_odd(bitcast(low_half(products): WIDE): V, bitcast(high_half(products): WIDE))
            };
            expand whole_products: mul(EXTEND(a: V), EXTEND(b: V)): PAIR => {
                let products = [<products_ SIGN>](a, b);
                let (even, odd) = (low_half(products): WIDE, high_half(products): WIDE);
                concat(zip_low(even, odd), zip_high(even, odd))
            };
        }
    }
    // The even lanes, and then the odd ones.
    fragment unzip_both(v) = unzip_even(v, slide(v, v, 1));
    expand byte_products: mul(a, b): v128i8 => {
        let products = products_ub(a, b);
        transpose_even(bitcast(low_half(products): v64i16): v128i8, bitcast(high_half(products): v64i16))
    };
    inst V6_vmpyih(a: hvxvr, b: hvxvr) -> hvxvr = mul(a, b): v64i16;
    inst V6_vmpyih_acc(sum: hvxvr, a: hvxvr, b: hvxvr) -> tied sum = add(sum, mul(a, b)): v64i16;

    fragment low_halves(v) = and(v: v32i32, splat(0xffff));
    inst V6_vmpyieoh(a: hvxvr, b: hvxvr) -> hvxvr means mul(a, and(b, splat(-0x1_0000))): v32i32;
    inst V6_vmpyiewuh_acc(sum: hvxvr, a: hvxvr, b: hvxvr) -> tied sum means add(sum, mul(a, low_halves(b)));
    rule word_products: mul(a, b): v32i32 => V6_vmpyiewuh_acc(V6_vmpyieoh(a, b), a, b);

    // Whole products are made in two steps, and lie in a pair as their low and their high words.
    fragment long_words(v) = sext(v: v32i32): v32i64;
    fragment word_pair(longs) = concat(trunc(longs: v32i64): v32i32, trunc(sra(longs, splat(32))));
    inst V6_vmpyewuh_64(a: hvxvr, b: hvxvr) -> hvxwr means {
        let product = shl(mul(long_words(a), long_words(low_halves(b))), splat(16));
        word_pair(product)
    };
    inst V6_vmpyowh_64_acc(earlier: hvxwr, a: hvxvr, b: hvxvr) -> tied earlier means {
        let product = add(mul(long_words(a), long_words(sra(b, splat(16)))), long_words(high_half(earlier: v64i32)));
        let whole = or(shl(product, splat(16)), long_words(srl(low_half(earlier), splat(16))));
        word_pair(whole)
    };
    rule high_word_products: mulhs(a, b): v32i32 => V6_vmpyowh_64_acc(V6_vmpyewuh_64(a, b), a, b).vsub_hi;
    expand unsigned_high_word_products: mulhu(a, b): v32i32
        => add(add(mulhs(a, b), and(sra(a, splat(31)), b)), and(sra(b, splat(31)), a));

    for (L, V, TOP) in [(h, v64i16, 15), (w, v32i32, 31)] {
        for (NAME, SHIFT) in [(vasl, shl), (vlsr, srl), (vasr, sra)] {
            inst [<V6_ NAME L>](v: hvxvr, n: intregs) -> hvxvr means SHIFT(v, splat(and(n, TOP))): V;
            rule shift_lanes: SHIFT(v, splat(n)): V => [<V6_ NAME L>](v, n);
            inst [<V6_ NAME L v>](v: hvxvr, n: hvxvr) -> hvxvr = SHIFT(v, n): V;
        }
        for (NAME, SHIFT) in [(vasl, shl), (vasr, sra)] {
            inst [<V6_ NAME L _acc>](sum: hvxvr, v: hvxvr, n: intregs) -> tied sum means add(sum, SHIFT(v, splat(and(n, TOP)))): V;
            rule add_shifted: add(sum, SHIFT(v, splat(n))): V => [<V6_ NAME L _acc>](sum, v, n);
        }
        inst [<V6_vcl0 L>](v: hvxvr) -> hvxvr = ctlz(v): V;
    }
    inst V6_vlsrb(v: hvxvr, n: intregs) -> hvxvr means srl(v, splat(and(n, 7))): v128i8;
    rule shift_bytes: srl(v, splat(n)): v128i8 => V6_vlsrb(v, n);
    inst V6_vrotr(v: hvxvr, n: hvxvr) -> hvxvr = rotr(v, n): v32i32;

    inst V6_vpopcounth(v: hvxvr) -> hvxvr = ctpop(v): v64i16;
    expand count_in_words: ctpop(v): v32i32 => {
        let halves = bitcast(ctpop(bitcast(v): v64i16)): v32i32;
        add(low_halves(halves), srl(halves, splat(16)))
    };
    expand count_in_bytes: ctpop(v): v128i8 => trunc(ctpop(zext(v): v128i16));
}}
