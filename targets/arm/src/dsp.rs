//! Saturation, products of halves, and arithmetic on the bytes and halves of a word.

isel_macros::patterns! { dsp: #[ends("14, $noreg")] {
    fragment half_b(x) = sext_in<i16>(x: i32);
    fragment half_t(x) = sra(x: i32, 16);
    fragment long(x) = sext(x: i32): i64;
    fragment unchanged(x) = x;

    // An overflow also sets the flag Q, which only inline assembly can read.
    imm SignedLimit(most): i32 if most.is_low_mask() && most != -1 => { most.count_ones() };
    inst SSAT(most: SignedLimit, x: gprnopc, shift: Int32 = 0) -> gprnopc means smax(smin(x, most), not(most));
    inst USAT(most: SignedLimit, x: gprnopc, shift: Int32 = 0) -> gprnopc means smax(smin(x, most), 0);
    fragment Clamp(x, least, most) = smax(smin(x, const most: i32), const least) | smin(smax(x, const least: i32), const most);
    rule saturate: Clamp(x, const least, const most) if least == !most => SSAT(most, x);
    rule saturate_unsigned: Clamp(x, const least, const most) if least == 0 => USAT(most, x);
    #[intrinsic("llvm.arm.ssat")]
    op ssat(x: i32, bits: const i32) -> i32 = smax(smin(x, sub(shl(1, add(bits, -1)), 1)), shl(-1, add(bits, -1)));
    #[intrinsic("llvm.arm.usat")]
    op usat(x: i32, bits: const i32) -> i32 = smax(smin(x, sub(shl(1, bits), 1)), 0);
    for (NAME, OP) in [(qadd, sadd_sat), (qsub, ssub_sat)] {
        inst [<NAME:upper>](a: gprnopc, b: gprnopc) -> gprnopc = OP(a, b);
        #[intrinsic("llvm.arm", NAME)]
        op NAME(a: i32, b: i32) -> i32 = OP(a, b);
    }

    for (A, B) in [(b, b), (t, b), (t, t)] {
        inst [<SMUL A:upper B:upper>](x: gprnopc, y: gprnopc) -> gprnopc = mul([<half_ A>](x), [<half_ B>](y));
        inst [<SMLA A:upper B:upper>](x: gprnopc, y: gprnopc, sum: gprnopc) -> gprnopc = add(sum, mul([<half_ A>](x), [<half_ B>](y)));
    }
    for B in [b, t] {
        for A in [b, t] {
            #[intrinsic("llvm.arm", [<smul A B>])]
            op [<smul A B>](x: i32, y: i32) -> i32 = mul([<half_ A>](x), [<half_ B>](y));
            #[intrinsic("llvm.arm", [<smla A B>])]
            op [<smla A B>](x: i32, y: i32, sum: i32) -> i32 = add(sum, mul([<half_ A>](x), [<half_ B>](y)));
        }
        #[intrinsic("llvm.arm", [<smulw B>])]
        op [<smulw B>](x: i32, y: i32) -> i32 means or(srl(mul(x, [<half_ B>](y)), 16), shl(mulhs(x, [<half_ B>](y)), 16));
        #[intrinsic("llvm.arm", [<smlaw B>])]
        op [<smlaw B>](x: i32, y: i32, sum: i32) -> i32 = add(sum, [<smulw B>](x, y));
        inst [<SMULW B:upper>](x: gprnopc, y: gprnopc) -> gprnopc = [<smulw B>](x, y);
        #[prefer(2)]
        inst [<SMLAW B:upper>](x: gprnopc, y: gprnopc, sum: gprnopc) -> gprnopc = add(sum, [<smulw B>](x, y));
        combine middle_of_product: or(srl(mul(x, half @ [<half_ B>](y)), 16), shl(mulhs(x, half), 16)) => [<smulw B>](x, y);
    }

    for (D, OP) in [(ad, add), (sd, sub)] {
        for (X, FIRST, SECOND) in [(D, half_b, half_t), (D x, half_t, half_b)] {
            fragment [<products_ X>](a, b) = OP(long(mul(half_b(a), FIRST(b))), long(mul(half_t(a), SECOND(b))));
            #[intrinsic("llvm.arm", [<smu X>])]
            op [<smu X>](a: i32, b: i32) -> i32 means trunc([<products_ X>](a, b));
            #[intrinsic("llvm.arm", [<sml X>])]
            op [<sml X>](a: i32, b: i32, sum: i32) -> i32 means add(sum, [<smu X>](a, b));
        }
    }
    for (NAME, ACCUMULATING, LONG, PRODUCTS) in [
        (smuad, smlad, smlald, products_ad), (smuadx, smladx, smlaldx, products_adx), (smusd, smlsd, smlsld, products_sd), (smusdx, smlsdx, smlsldx, products_sdx),
    ] {
        inst [<NAME:upper>](a: gprnopc, b: gprnopc) -> gprnopc = NAME(a, b);
        inst [<ACCUMULATING:upper>](a: gprnopc, b: gprnopc, sum: gprnopc) -> gprnopc = ACCUMULATING(a, b, sum);
        #[intrinsic("llvm.arm", LONG)]
        op LONG(a: i32, b: i32, low: i32, high: i32) -> (i32, i32) means {
            let sum = add(build_pair(low, high): i64, PRODUCTS(a, b));
            (low_word(sum), high_word(sum))
        };
        inst [<LONG:upper>](a: gprnopc, b: gprnopc, low: gprnopc, high: gprnopc) -> (tied low, tied high) = LONG(a, b, low, high);
    }

    for (V, WIDE, BITS) in [(v4i8, v4i16, 8), (v2i16, v2i32, 16)] {
        for OP in [add, sub] {
            for (Q, H, SIGN, EXTEND) in [(q, sh, s, sext), (uq, uh, u, zext)] {
                #[intrinsic("llvm.arm", [<Q OP BITS>])]
                op [<Q OP BITS>](a: i32, b: i32) -> i32 means bitcast([<SIGN OP _sat>](bitcast(a): V, bitcast(b)));
                #[intrinsic("llvm.arm", [<H OP BITS>])]
                op [<H OP BITS>](a: i32, b: i32) -> i32 means bitcast(trunc(srl(OP(EXTEND(bitcast(a): V): WIDE, EXTEND(bitcast(b): V)), splat(1))): V);
                for K in [Q, H] {
                    inst [<K:upper OP:upper BITS>](a: gprnopc, b: gprnopc) -> gprnopc = [<K OP BITS>](a, b);
                }
            }
        }
    }
    for NAME in [qasx, qsax, uqasx, uqsax, shasx, shsax, uhasx, uhsax, usad8] {
        #[intrinsic("llvm.arm", NAME)]
        op NAME(a: i32, b: i32) -> i32;
        inst [<NAME:upper>](a: gprnopc, b: gprnopc) -> gprnopc = NAME(a, b);
    }
    #[intrinsic("llvm.arm.usada8")]
    op usada8(a: i32, b: i32, sum: i32) -> i32;
    inst USADA8(a: gprnopc, b: gprnopc, sum: gprnopc) -> gprnopc = usada8(a, b, sum);
    for NAME in [sadd8, sadd16, ssub8, ssub16, sasx, ssax, uadd8, uadd16, usub8, usub16, uasx, usax, sel] {
        #[intrinsic("llvm.arm", NAME)] #[effect(other)]
        op NAME(a: i32, b: i32) -> i32 opaque "it sets or reads the flags GE";
        inst [<NAME:upper>](a: gprnopc, b: gprnopc) -> gprnopc = NAME(a, b);
    }
    #[intrinsic("llvm.arm.uxtb16")]
    op uxtb16(x: i32) -> i32 = and(x, 0xff_00ff);
    #[intrinsic("llvm.arm.sxtb16")]
    op sxtb16(x: i32) -> i32 means bitcast(sra(shl(bitcast(x): v2i16, splat(8)), splat(8)));
    inst SXTB16(x: gprnopc, rotation: Int32 = 0) -> gprnopc = sxtb16(x);
    for S in [s, u] {
        #[intrinsic("llvm.arm", [<S xtab16>])]
        op [<S xtab16>](a: i32, b: i32) -> i32 means bitcast(add(bitcast(a): v2i16, bitcast([<S xtb16>](b))));
        inst [<S:upper XTAB16>](a: gprnopc, b: gprnopc, rotation: Int32 = 0) -> gprnopc = [<S xtab16>](a, b);
    }
    imm SignedBits(bits): i32 in 1..=16 => { bits - 1 };
    imm UnsignedBits: i32 in 0..=15;
    for (NAME, BITS) in [(ssat16, SignedBits), (usat16, UnsignedBits)] {
        #[intrinsic("llvm.arm", NAME)]
        op NAME(x: i32, bits: const i32) -> i32;
        inst [<NAME:upper>](bits: BITS, x: gprnopc) -> gprnopc = NAME(x, bits);
        unsupported range: NAME(_, _) => "its constant is out of range";
    }
    #[intrinsic("llvm.arm.cls")]
    op cls(x: i32) -> i32 = add(ctlz(xor(x, sra(x, 31))), -1);
}}
