//! The intrinsics of Altivec, up to POWER8. Each is one instruction, which numbers lanes from the highest.

isel_macros::patterns! { altivec:
    fragment unchanged(x) = x;
    fragment any_lane(mask) = icmp<ne>(or(extract(mask: v2i64, 0): i64, extract(mask, 1)), 0);
    fragment all_lanes(mask) = icmp<eq>(and(extract(mask: v2i64, 0): i64, extract(mask, 1)), -1);
    // From 0 up, `which` asks whether a compare holds for no lane, for any, for all, or not for all.
    fragment predicate_of(which, mask) = xor(select(icmp<ult>(which, 2), xor(any_lane(mask), 1), all_lanes(mask)), and(which, 1));

    for (L, V, LAST, AS_LONGS) in [(b, v16i8, 7, bitcast), (h, v8i16, 15, bitcast), (w, v4i32, 31, bitcast), (d, v2i64, 63, unchanged)] {
        for (NAME, OP) in [(vmins, smin), (vmaxs, smax), (vminu, umin), (vmaxu, umax), (vrl, rotl)] {
            #[intrinsic("llvm.ppc.altivec", [<NAME L>])]
            op [<NAME L>](x: V, y: V) -> V = OP(x, y);
        }
        for (NAME, SHIFT) in [(vsl, shl), (vsr, srl), (vsra, sra)] {
            #[intrinsic("llvm.ppc.altivec", [<NAME L>])]
            op [<NAME L>](x: V, n: V) -> V = SHIFT(x, and(n, splat(LAST)));
        }
        for (NAME, COND) in [(vcmpequ, eq), (vcmpgts, sgt), (vcmpgtu, ugt)] {
            #[intrinsic("llvm.ppc.altivec", [<NAME L>])]
            op [<NAME L>](x: V, y: V) -> V = icmp_mask<COND>(x, y);
            #[intrinsic("llvm.ppc.altivec", [<NAME L>], p)]
            op [<NAME L _p>](which: const i32, x: V, y: V) -> i32 = predicate_of(which, AS_LONGS(icmp_mask<COND>(x, y): V));
        }
        #[intrinsic("llvm.ppc.altivec.crypto", [<vpmsum L>])]
        op [<vpmsum L>](x: V, y: V) -> V opaque "it sums products without carries";
        inst [<VPMSUM L:upper>](x: vrrc, y: vrrc) -> vrrc = [<vpmsum L>](x, y);
    }

    for (L, V, WIDE, BITS) in [(b, v16i8, v8i16, 8), (h, v8i16, v4i32, 16), (w, v4i32, v2i64, 32)] {
        for (SIGN, SHIFT) in [(s, sra), (u, srl)] {
            for NAME in [add, sub] {
                #[intrinsic("llvm.ppc.altivec", [<v NAME SIGN L s>])]
                op [<v NAME SIGN L s>](x: V, y: V) -> V = [<SIGN NAME _sat>](x, y);
            }
            #[intrinsic("llvm.ppc.altivec", [<vavg SIGN L>])]
            op [<vavg SIGN L>](x: V, y: V) -> V means sub(or(x, y), SHIFT(xor(x, y), splat(1)));
            inst [<VAVG SIGN:upper L:upper>](x: vrrc, y: vrrc) -> vrrc = [<vavg SIGN L>](x, y);

            fragment [<e_ SIGN L>](x) = SHIFT(bitcast(x: V): WIDE, splat(BITS));
            fragment [<o_ SIGN L>](x) = SHIFT(shl(bitcast(x: V): WIDE, splat(BITS)), splat(BITS));
            for HALF in [e, o] {
                #[intrinsic("llvm.ppc.altivec", [<vmul HALF SIGN L>])]
                op [<vmul HALF SIGN L>](x: V, y: V) -> WIDE means mul([<HALF _ SIGN L>](x), [<HALF _ SIGN L>](y));
                inst [<VMUL HALF:upper SIGN:upper L:upper>](x: vrrc, y: vrrc) -> vrrc = [<vmul HALF SIGN L>](x, y);
            }
        }
        for (NAME, ZIP) in [(vupkhs, zip_high), (vupkls, zip_low)] {
            #[intrinsic("llvm.ppc.altivec", [<NAME L>])]
            op [<NAME L>](x: V) -> WIDE = bitcast(ZIP(x, sra(x, splat(BITS - 1))));
        }
    }
    for (NAME, SIGN) in [(vmsumshm, s), (vmsumuhm, u)] {
        #[intrinsic("llvm.ppc.altivec", NAME)]
        op NAME(x: v8i16, y: v8i16, z: v4i32) -> v4i32 means add(add([<vmule SIGN h>](x, y), [<vmulo SIGN h>](x, y)), z);
        inst [<NAME:upper>](x: vrrc, y: vrrc, z: vrrc) -> vrrc = NAME(x, y, z);
    }
    for (NAME, MEANING) in [(vaddcuw, icmp_mask<ult>(add(x, y), x)), (vsubcuw, icmp_mask<uge>(x, y))] {
        #[intrinsic("llvm.ppc.altivec", NAME)]
        op NAME(x: v4i32, y: v4i32) -> v4i32 means and(MEANING, splat(1));
        inst [<NAME:upper>](x: vrrc, y: vrrc) -> vrrc = NAME(x, y);
    }
    #[intrinsic("llvm.ppc.altivec.vmladduhm")]
    op vmladduhm(x: v8i16, y: v8i16, z: v8i16) -> v8i16 = add(mul(x, y), z);
    #[intrinsic("llvm.ppc.altivec.vmuluwm")]
    op vmuluwm(x: v4i32, y: v4i32) -> v4i32 = mul(x, y);
    #[intrinsic("llvm.ppc.altivec.vsel")]
    op vsel(b: v4i32, a: v4i32, mask: v4i32) -> v4i32 = blend(mask, a, b);
    #[intrinsic("llvm.ppc.altivec.vperm")]
    op vperm(b: v4i32, a: v4i32, i: v16i8) -> v4i32 = bitcast(permute_backwards(bitcast(a), bitcast(b), i));

    // Those that saturate note it in the status register, so they stay in order.
    for (L, V, NARROW, MOST) in [(h, v8i16, v16i8, 0x7f), (w, v4i32, v8i16, 0x7fff), (d, v2i64, v4i32, 0x7fff_ffff)] {
        fragment [<s L ss>](x) = bitcast(smax(smin(x: V, splat(MOST)), inverse(splat(MOST)))): NARROW;
        fragment [<s L us>](x) = bitcast(smax(smin(x: V, splat(2 * MOST + 1)), splat(0))): NARROW;
        fragment [<u L us>](x) = bitcast(umin(x: V, splat(2 * MOST + 1))): NARROW;
        for (FROM, TO) in [(s, ss), (s, us), (u, us)] {
            #[intrinsic("llvm.ppc.altivec", [<vpk FROM L TO>])] #[effect(other)]
            op [<vpk FROM L TO>](b: V, a: V) -> NARROW means unzip_even([<FROM L TO>](a), [<FROM L TO>](b));
            inst [<VPK FROM:upper L:upper TO:upper>](b: vrrc, a: vrrc) -> vrrc = [<vpk FROM L TO>](b, a);
        }
    }
    for (NAME, V) in [(vsumsws, v4i32), (vsum2sws, v4i32), (vsum4shs, v8i16), (vsum4sbs, v16i8), (vsum4ubs, v16i8)] {
        #[intrinsic("llvm.ppc.altivec", NAME)] #[effect(other)]
        op NAME(x: V, y: v4i32) -> v4i32 opaque "it notes a saturation";
        inst [<NAME:upper>](x: vrrc, y: vrrc) -> vrrc = NAME(x, y);
    }
    for (NAME, SUM) in [(vmhaddshs, v8i16), (vmhraddshs, v8i16), (vmsumshs, v4i32), (vmsumuhs, v4i32)] {
        #[intrinsic("llvm.ppc.altivec", NAME)] #[effect(other)]
        op NAME(x: v8i16, y: v8i16, z: SUM) -> SUM opaque "it notes a saturation";
        inst [<NAME:upper>](x: vrrc, y: vrrc, z: vrrc) -> vrrc = NAME(x, y, z);
    }
    #[intrinsic("llvm.ppc.altivec.mfvscr")] #[effect(other)]
    op vector_status() -> v8i16;
    inst MFVSCR() -> vrrc = vector_status();
    #[intrinsic("llvm.ppc.altivec.mtvscr")] #[effect(other)]
    op set_vector_status(x: v4i32);
    inst MTVSCR(x: vrrc) = set_vector_status(x);

    for (NAME, V, RESULT, REASON) in [
        (vsl, v4i32, v4i32, "it shifts the whole register"), (vsr, v4i32, v4i32, "it shifts the whole register"),
        (vslo, v4i32, v4i32, "it shifts the whole register"), (vsro, v4i32, v4i32, "it shifts the whole register"),
        (vbpermq, v16i8, v2i64, "it gathers bits"), (vpkpx, v4i32, v8i16, "it packs pixels"),
        (vminfp, v4f32, v4f32, "it may flush denormals"), (vmaxfp, v4f32, v4f32, "it may flush denormals"),
        (vcmpbfp, v4f32, v4i32, "it may flush denormals"), (vcmpeqfp, v4f32, v4i32, "it may flush denormals"),
        (vcmpgefp, v4f32, v4i32, "it may flush denormals"), (vcmpgtfp, v4f32, v4i32, "it may flush denormals"),
    ] {
        #[intrinsic("llvm.ppc.altivec", NAME)]
        op NAME(x: V, y: V) -> RESULT opaque REASON;
        inst [<NAME:upper>](x: vrrc, y: vrrc) -> vrrc = NAME(x, y);
    }
    for NAME in [vcmpeqfp, vcmpgefp, vcmpgtfp] {
        #[intrinsic("llvm.ppc.altivec", NAME, p)]
        op [<NAME _p>](which: const i32, x: v4f32, y: v4f32) -> i32 = predicate_of(which, bitcast(NAME(x, y)));
    }
    for NAME in [vexptefp, vlogefp, vrefp, vrsqrtefp, vrfim, vrfin, vrfip, vrfiz] {
        #[intrinsic("llvm.ppc.altivec", NAME)]
        op NAME(x: v4f32) -> v4f32 opaque "it may flush denormals";
        inst [<NAME:upper>](x: vrrc) -> vrrc = NAME(x);
    }
    for (NAME, V, SUM, REASON) in [
        (vmaddfp, v4f32, v4f32, "it may flush denormals"), (vnmsubfp, v4f32, v4f32, "it may flush denormals"),
        (vmsumubm, v16i8, v4i32, "it sums products of bytes"), (vmsummbm, v16i8, v4i32, "it sums products of bytes"),
    ] {
        #[intrinsic("llvm.ppc.altivec", NAME)]
        op NAME(x: V, y: V, z: SUM) -> SUM opaque REASON;
        inst [<NAME:upper>](x: vrrc, y: vrrc, z: vrrc) -> vrrc = NAME(x, y, z);
    }
    for (NAME, V, RESULT) in [(vcfsx, v4i32, v4f32), (vcfux, v4i32, v4f32), (vctsxs, v4f32, v4i32), (vctuxs, v4f32, v4i32)] {
        #[intrinsic("llvm.ppc.altivec", NAME)]
        op NAME(x: V, scale: const i32) -> RESULT opaque "it may flush denormals";
        inst [<NAME:upper>](scale: FiveBits, x: vrrc) -> vrrc = NAME(x, scale);
    }
    #[intrinsic("llvm.ppc.altivec.vgbbd")]
    op vgbbd(x: v16i8) -> v16i8 opaque "it gathers bits";
    inst VGBBD(x: vrrc) -> vrrc = vgbbd(x);

    for NAME in [vcipher, vcipherlast, vncipher, vncipherlast] {
        #[intrinsic("llvm.ppc.altivec.crypto", NAME)]
        op NAME(x: v2i64, key: v2i64) -> v2i64 opaque "it is a step of AES";
        inst [<NAME:upper>](x: vrrc, key: vrrc) -> vrrc = NAME(x, key);
    }
    #[intrinsic("llvm.ppc.altivec.crypto.vsbox")]
    op vsbox(x: v2i64) -> v2i64 opaque "it is a step of AES";
    inst VSBOX(x: vrrc) -> vrrc = vsbox(x);
    for (NAME, V) in [(vshasigmaw, v4i32), (vshasigmad, v2i64)] {
        #[intrinsic("llvm.ppc.altivec.crypto", NAME)]
        op NAME(x: V, kind: const i32, lanes: const i32) -> V opaque "it is a step of SHA-2";
        inst [<NAME:upper>](x: vrrc, kind: Int32, lanes: Int32) -> vrrc opaque "it is a step of SHA-2";
        rule sigma: NAME(x, const kind, const lanes) => [<NAME:upper>](x, { kind & 1 }, { lanes & 15 });
    }

    for (LOAD, STORE) in [(lvx, stvx), (lvxl, stvxl)] {
        #[intrinsic("llvm.ppc.altivec", LOAD)] #[effect(load)]
        op LOAD(address: ptr) -> v4i32 means load(and(address, -16));
        inst [<ROUNDED_ LOAD:upper>] as [<LOAD:upper>](base: g8rc_nox0 = zero8, address: g8rc) -> vrrc = LOAD(address);
        #[intrinsic("llvm.ppc.altivec", STORE)] #[effect(store)]
        op STORE(v: v4i32, address: ptr) means store(v, and(address, -16));
        inst [<ROUNDED_ STORE:upper>] as [<STORE:upper>](v: vrrc, base: g8rc_nox0 = zero8, address: g8rc) = STORE(v, address);
    }
    for (L, V) in [(b, v16i8), (h, v8i16), (w, v4i32)] {
        #[intrinsic("llvm.ppc.altivec", [<lve L x>])] #[effect(load)]
        op [<lve L x>](address: ptr) -> V opaque "the address picks the lane";
        inst [<LVE L:upper X>](base: g8rc_nox0 = zero8, address: g8rc) -> vrrc = [<lve L x>](address);
        #[intrinsic("llvm.ppc.altivec", [<stve L x>])] #[effect(store)]
        op [<stve L x>](v: V, address: ptr) opaque "the address picks the lane";
        inst [<STVE L:upper X>](v: vrrc, base: g8rc_nox0 = zero8, address: g8rc) = [<stve L x>](v, address);
    }
    for (NAME, HIGHEST) in [(lvsl, add(and(trunc(address): i32, 15), 15)), (lvsr, sub(31, and(trunc(address): i32, 15)))] {
        #[intrinsic("llvm.ppc.altivec", NAME)]
        op NAME(address: ptr) -> v16i8 means sub(splat(HIGHEST), count_from(0));
        inst [<NAME:upper>](base: g8rc_nox0 = zero8, address: g8rc) -> vrrc = NAME(address);
    }
}
