//! Arithmetic in Altivec and VSX.

isel_macros::patterns! { vectors:
    fragment inverse(x) = xor(x, splat(-1));
    fragment lanes_nor(a, b) = inverse(or(a, b));
    fragment lanes_nand(a, b) = inverse(and(a, b));
    fragment lanes_same(a, b) = inverse(xor(a, b));
    fragment lanes_and_not(a, b) = and(a, inverse(b));
    fragment lanes_or_not(a, b) = or(a, inverse(b));
    for (NAME, OP) in [(XXLAND, and), (XXLOR, or), (XXLXOR, xor)] {
        inst NAME(a: vsrc, b: vsrc) -> vsrc = OP(a, b);
    }
    for (NAME, OP) in [(XXLNOR, lanes_nor), (XXLNAND, lanes_nand), (XXLEQV, lanes_same), (XXLANDC, lanes_and_not), (XXLORC, lanes_or_not)] {
        inst NAME(a: vsrc, b: vsrc) -> vsrc means OP(a, b): v16i8;
        for V in [v16i8, v8i16, v4i32, v2i64] {
            rule with_inverse: OP(a, b): V => NAME(a, b);
        }
    }
    inst XXSEL(b: vsrc, a: vsrc, mask: vsrc) -> vsrc means blend(mask, a, b): v16i8;

    for (L, V, LAST) in [(B, v16i8, 7), (H, v8i16, 15), (W, v4i32, 31), (D, v2i64, 63)] {
        rule invert: inverse(x): V => XXLNOR(x, x);
        rule blend: blend(mask, a, b): V => XXSEL(b, a, mask);
        inst [<VADDU L M>](a: vrrc, b: vrrc) -> vrrc = add(a, b): V;
        inst [<VSUBU L M>](a: vrrc, b: vrrc) -> vrrc = sub(a, b): V;
        for (NAME, OP) in [(VMINS, smin), (VMAXS, smax), (VMINU, umin), (VMAXU, umax), (VRL, rotl)] {
            inst [<NAME L>](a: vrrc, b: vrrc) -> vrrc = OP(a, b): V;
        }
        for (NAME, SHIFT) in [(VSL, shl), (VSR, srl), (VSRA, sra)] {
            inst [<NAME L>](x: vrrc, n: vrrc) -> vrrc = SHIFT(x, and(n, splat(LAST))): V;
            rule shift: SHIFT(x, n): V => [<NAME L>](x, n);
        }
        inst [<VPOPCNT L>](x: vrrc) -> vrrc = ctpop(x): V;
        inst [<VCLZ L>](x: vrrc) -> vrrc = ctlz(x): V;
        for (NAME, COND) in [(VCMPEQU, eq), (VCMPGTS, sgt), (VCMPGTU, ugt)] {
            inst [<NAME L>](a: vrrc, b: vrrc) -> vrrc = icmp_mask<COND>(a: V, b);
        }

        // Lanes of `i1` are the lowest bits of wider ones, so logic on them need not make masks.
        op [<low_bits L>](x: V) -> V means sra(shl(x, splat(LAST)), splat(LAST));
        rule low_bits: [<low_bits L>](x) => {
            let last = VSPLTISB(-1);
            [<VSRA L>]([<VSL L>](x, last), last)
        };
        combine test_low_bits: icmp_mask<eq>(and(x: V, splat(1)), splat(0)): V => inverse([<low_bits L>](x));
        combine only_low_bits: and([<low_bits L>](x), splat(1)) => and(x, splat(1));
        combine only_clear_bits: and(inverse([<low_bits L>](x)), splat(1)) => and(inverse(x), splat(1));
        for OP in [and, or, xor, lanes_and_not, lanes_or_not] {
            combine join_low_bits: OP([<low_bits L>](a), [<low_bits L>](b)) => [<low_bits L>](OP(a, b));
        }
    }
    // Only the lowest bits of an amount count, so a small constant often serves.
    for (NAME, SHIFT) in [(VSL, shl), (VSR, srl), (VSRA, sra), (VRL, rotl)] {
        rule shift_words: SHIFT(x, splat(const n)): v4i32 if n.unsigned() >= 16 && n.unsigned() < 32 => [<NAME W>](x, VSPLTISW({ n - 32 }));
        rule shift_longs: SHIFT(x, splat(const n)): v2i64 if n.unsigned() < 16 => [<NAME D>](x, VSPLTISW({ n }));
        rule shift_longs_far: SHIFT(x, splat(const n)): v2i64 if n.unsigned() >= 48 && n.unsigned() < 64 => [<NAME D>](x, VSPLTISW({ n - 64 }));
    }
    for (L, V) in [(B, v16i8), (H, v8i16), (W, v4i32)] {
        for (NAME, OP) in [(VADDU, uadd_sat), (VSUBU, usub_sat), (VADDS, sadd_sat), (VSUBS, ssub_sat)] {
            inst [<NAME L S>](a: vrrc, b: vrrc) -> vrrc = OP(a, b): V;
        }
    }

    inst VMULUWM(a: vrrc, b: vrrc) -> vrrc = mul(a, b): v4i32;
    inst VMLADDUHM(a: vrrc, b: vrrc, c: vrrc) -> vrrc = add(mul(a, b), c): v8i16;
    rule multiply_halves: mul(a, b): v8i16 => VMLADDUHM(a, b, VSPLTISH(0));
    expand multiply_bytes: mul(a, b): v16i8 => transpose_products(vmuloub(a, b), vmuleub(a, b));
    fragment transpose_products(even, odd) = unzip_even(bitcast(zip_low(even, odd)), bitcast(zip_high(even, odd)));
    expand unsigned_products: umul_halves(a, b): v2i64 => vmulouw(bitcast(a), bitcast(b));
    expand signed_products: smul_halves(a, b): v2i64 => vmulosw(bitcast(a), bitcast(b));

    for (P, V, INTS, I) in [(SP, v4f32, v4i32, W), (DP, v2f64, v2i64, D)] {
        #[reads(rm)] {
            for (NAME, OP) in [(XVADD, fadd), (XVSUB, fsub), (XVMUL, fmul), (XVDIV, fdiv), (XVMIN, fminnum), (XVMAX, fmaxnum)] {
                inst [<NAME P>](a: vsrc, b: vsrc) -> vsrc = OP(a, b): V;
            }
            inst [<XVCPSGN P>](sign: vsrc, x: vsrc) -> vsrc = fcopysign(x, sign): V;
            for (NAME, OP) in [(XVNEG, fneg), (XVABS, fabs), (XVNABS, negative_float), (XVSQRT, fsqrt)] {
                inst [<NAME P>](x: vsrc) -> vsrc = OP(x): V;
            }
            inst [<XVR P IC>](x: vsrc) -> vsrc = frint(x): V;
            for (NAME, COND) in [(XVCMPEQ, oeq), (XVCMPGT, ogt), (XVCMPGE, oge)] {
                inst [<NAME P>](a: vsrc, b: vsrc) -> vsrc = fcmp_mask<COND>(a: V, b);
            }
            for (SIGN, TO_FLOAT, TO_INT) in [(SX, sitofp, fptosi), (UX, uitofp, fptoui)] {
                inst [<XVCV SIGN I P>](x: vsrc) -> vsrc = TO_FLOAT(x: INTS): V;
                inst [<XVCV P SIGN I S>](x: vsrc) -> vsrc = TO_INT(x: V): INTS;
            }
            inst [<XVMADDA P>](c: vsrc, a: vsrc, b: vsrc) -> tied c means fma(a, b, c): V;
            inst [<XVMSUBA P>](c: vsrc, a: vsrc, b: vsrc) -> tied c means fma(a, b, fneg(c)): V;
            inst [<XVNMADDA P>](c: vsrc, a: vsrc, b: vsrc) -> tied c means fneg(fma(a, b, c)): V;
            inst [<XVNMSUBA P>](c: vsrc, a: vsrc, b: vsrc) -> tied c means fneg(fma(a, b, fneg(c))): V;
        }
        rule fused: Fused(a, b, c): V => [<XVMADDA P>](c, a, b);
        rule fused_difference: FusedDifference(a, b, c): V => [<XVMSUBA P>](c, a, b);
        rule negated_sum: fneg(Fused(a, b, c)): V => [<XVNMADDA P>](c, a, b);
        rule negated_difference: NegatedDifference(a, b, c): V => [<XVNMSUBA P>](c, a, b);
    }
    for (P, V) in [(XVRSP, v4f32), (XVRDP, v2f64)] {
        for (MODE, OP) in [(I, fround), (IM, ffloor), (IP, fceil), (IZ, ftrunc)] {
            inst [<P MODE>](x: vsrc) -> vsrc = OP(x): V;
        }
    }
}
