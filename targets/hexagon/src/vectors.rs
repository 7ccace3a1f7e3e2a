//! Short vectors, in single registers and in pairs. The core does in a pair what only a pair can.

isel_macros::patterns! { vectors:
    for (V, ADD, SUB) in [(v8i8, vaddub, vsubub), (v4i16, vaddh, vsubh), (v2i32, vaddw, vsubw)] {
        inst [<A2_ ADD>](a: doubleregs, b: doubleregs) -> doubleregs = add(a, b): V;
        inst [<A2_ SUB>](a: doubleregs, b: doubleregs) -> doubleregs = sub(a, b): V;
    }
    for OP in [add, sub] {
        inst [<A2_sv OP h>](a: intregs, b: intregs) -> intregs = OP(a, b): v2i16;
        #[clobbers(usr_ovf)] {
            for (L, V, SIGN) in [(ub, v8i8, u), (h, v4i16, s), (uh, v4i16, u), (w, v2i32, s)] {
                inst [<A2_v OP L s>](a: doubleregs, b: doubleregs) -> doubleregs = [<SIGN OP _sat>](a, b): V;
            }
            for (L, SIGN) in [(h, s), (uh, u)] {
                inst [<A2_sv OP L s>](a: intregs, b: intregs) -> intregs = [<SIGN OP _sat>](a, b): v2i16;
            }
        }
    }
    for (L, V) in [(b, v8i8), (h, v4i16), (w, v2i32)] {
        for (NAME, OP) in [(vmin, smin), (vmax, smax), (vminu, umin), (vmaxu, umax)] {
            inst [<A2_ NAME L>](a: doubleregs, b: doubleregs) -> doubleregs = OP(a, b): V;
        }
    }
    for (NOT, TYPES) in [(A2_subri(-1, a), [v4i8, v2i16]), (A2_notp(a), [v8i8, v4i16, v2i32])] {
        for V in TYPES {
            rule invert: xor(a, splat(-1)): V => NOT;
        }
    }
    for OP in [and, or, xor] {
        for (NAME, TYPES) in [([<A2_ OP>], [v4i8, v2i16]), ([<A2_ OP p>], [v8i8, v4i16, v2i32])] {
            for V in TYPES {
                rule logic: OP(a, b): V => NAME(a, b);
            }
        }
    }
    imm Amount16: i32 in 0..=15;
    for (L, V, BY) in [(h, v4i16, Amount16), (w, v2i32, Amount)] {
        inst [<A2_vabs L>](v: doubleregs) -> doubleregs = abs(v): V;
        for (NAME, SHIFT) in [(asl, shl), (lsr, srl), (asr, sra)] {
            inst [<S2_ NAME _i_v L>](v: doubleregs, n: BY) -> doubleregs = SHIFT(v, splat(n)): V;
        }
    }
    for (NAME, SHIFT) in [(asl, shl), (lsr, srl), (asr, sra)] {
        inst [<S2_ NAME _r_vh>](v: doubleregs, n: intregs) -> doubleregs = SHIFT(v, splat(n)): v4i16;
    }
    inst M5_vmpybuu(a: intregs, b: intregs) -> doubleregs = mul(zext(a: v4i8), zext(b: v4i8)): v4i16;
    expand byte_products: mul(a, b): v4i8 => trunc(mul(zext(a): v4i16, zext(b)));

    for (NAME, NARROW, WIDE) in [(bh, v4i8, v4i16), (hw, v2i16, v2i32)] {
        inst [<S2_vzxt NAME>](v: intregs) -> doubleregs = zext(v: NARROW): WIDE;
        inst [<S2_vsxt NAME>](v: intregs) -> doubleregs = sext(v: NARROW): WIDE;
    }
    inst S2_vtrunehb(v: doubleregs) -> intregs = trunc(v: v4i16): v4i8;

    // A compare of lanes sets the bits of the predicate that stand for their bytes.
    inst C2_mask(p: predregs) -> doubleregs means bytes_set_in(p);
    for (L, V) in [(b, v8i8), (h, v4i16)] {
        for (NAME, COND) in [(eq, eq), (gt, sgt), (gtu, ugt)] {
            rule compare: icmp_mask<COND>(a: V, b): V => C2_mask([<VCMP L NAME>](a, b));
            rule choose: select_lanes(icmp_mask<COND>(a: V, b), x, y): V => C2_vmux([<VCMP L NAME>](a, b), x, y);
        }
        rule choose_by_mask: select_lanes(mask, x, y): V => C2_vmux(VCMPbeq(mask, A2_tfrpi(0)), y, x);
    }
    fragment unchanged(x) = x;
    fragment as_eight_bytes(v) = bitcast(v): v8i8;
    for (NAME, OPCODE, V, BYTES, COND) in [
        (beq, A2_vcmpbeq, v8i8, unchanged, eq), (bgt, A4_vcmpbgt, v8i8, unchanged, sgt), (bgtu, A2_vcmpbgtu, v8i8, unchanged, ugt),
        (heq, A2_vcmpheq, v4i16, as_eight_bytes, eq), (hgt, A2_vcmphgt, v4i16, as_eight_bytes, sgt), (hgtu, A2_vcmphgtu, v4i16, as_eight_bytes, ugt),
    ] {
        inst [<VCMP NAME>] as OPCODE(a: doubleregs, b: doubleregs) -> predregs means bitcast(sign_bits(BYTES(icmp_mask<COND>(a: V, b): V)));
    }

    inst S2_vsplatrb(x: intregs) -> intregs = splat(x): v4i8;
    inst S6_vsplatrbp(x: intregs) -> doubleregs = splat(x): v8i8;
    inst S2_vsplatrh(x: intregs) -> doubleregs = splat(x): v4i16;
    rule splat_halves: splat(x): v2i16 => A2_combine_ll(x, x);
    rule splat_words: splat(x): v2i32 => doubleregs { isub_lo: x, isub_hi: x };
    rule constant_bytes: splat(const c): v4i8 => A2_tfrsi({ (c & 0xff) * 0x0101_0101 });
    rule constant_halves: splat(const c): v2i16 => A2_tfrsi({ (c & 0xffff) * 0x1_0001 });
    for V in [v8i8, v4i16] {
        rule zeros_or_ones: splat(const c): V if c == 0 || c == -1 => A2_tfrpi({ c.signed() });
    }

    // A constant lane folds into the word that holds it.
    op two_halves(low: i32, high: i32) -> i32 means or(and(low, 0xffff), shl(high, 16));
    op four_bytes(a: i32, b: i32, c: i32, d: i32) -> i32
        means two_halves(or(and(a, 0xff), shl(b, 8)), or(and(c, 0xff), shl(d, 8)));
    rule two_halves: two_halves(low, high) => A2_combine_ll(high, low);
    rule two_constants: two_halves(const low, const high) => A2_tfrsi({ low & 0xffff | high << 16 });
    rule four_bytes: four_bytes(a, b, c, d) => A2_combine_ll(S2_insert(c, d, 0xff, 8), S2_insert(a, b, 0xff, 8));
    rule four_constants: four_bytes(const a, const b, const c, const d)
        => A2_tfrsi({ a & 0xff | (b & 0xff) << 8 | (c & 0xff) << 16 | d << 24 });
    rule build_v2i16: build_vector(a, b): v2i16 => two_halves(a, b) as intregs;
    rule build_v4i8: build_vector(a, b, c, d): v4i8 => four_bytes(a, b, c, d) as intregs;
    rule build_v4i16: build_vector(a, b, c, d): v4i16 => doubleregs { isub_lo: two_halves(a, b), isub_hi: two_halves(c, d) };
    rule build_v8i8: build_vector(a, b, c, d, e, f, g, h): v8i8
        => doubleregs { isub_lo: four_bytes(a, b, c, d), isub_hi: four_bytes(e, f, g, h) };

    for (HALF, WHOLE, NARROW, BITS, MASK, COUNT) in [(v4i8, v8i8, i8, 8, 0xff, 4), (v2i16, v4i16, i16, 16, 0xffff, 2)] {
        rule extract: extract(v: HALF, const i) if i.unsigned() < COUNT => S2_extractu(v, MASK, { i * BITS });
        rule insert: insert(v, x, const i): HALF if i.unsigned() < COUNT => S2_insert(v, x, MASK, { i * BITS });
        for (PART, FIRST) in [(isub_lo, 0), (isub_hi, COUNT)] {
            rule extract_from_half: extract(v: WHOLE, const i) if (i - FIRST).unsigned() < COUNT
                => S2_extractu(v.PART, MASK, { (i - FIRST) * BITS });
            rule insert_in_half: insert(v, x, const i): WHOLE if (i - FIRST).unsigned() < COUNT
                => doubleregs { PART: S2_insert(v.PART, x, MASK, { (i - FIRST) * BITS }), ..v };
        }
    }

    for (V, EVEN, ODD, FIRSTS, SECONDS, SIZE, LAST) in [
        (v8i8, S6_vtrunehb_ppp, S6_vtrunohb_ppp, S2_shuffeb, S2_shuffob, 1, 7), (v4i16, S2_vtrunewh, S2_vtrunowh, S2_shuffeh, S2_shuffoh, 2, 3),
    ] {
        for (NAME, OP) in [(EVEN, unzip_even), (ODD, unzip_odd), (FIRSTS, transpose_even), (SECONDS, transpose_odd)] {
            inst NAME(high: doubleregs, low: doubleregs) -> doubleregs = OP(low, high): V;
        }
        rule slide: slide(low, high, const n): V if n.unsigned() <= LAST => S2_valignib(high, low, { n * SIZE });
    }
    inst S2_valignib(high: doubleregs, low: doubleregs, n: FewBytes) -> doubleregs means slide(low, high, n): v8i8;
    inst S2_packhl(high: intregs, low: intregs) -> doubleregs means concat(zip_low(low: v2i16, high), zip_high(low, high)): v4i16;
    for (OP, PART) in [(zip_low, isub_lo), (zip_high, isub_hi)] {
        rule zip_halves: OP(a, b): v4i16 => S2_packhl(b.PART, a.PART);
    }
}
