//! The intrinsics of VSX, up to POWER8.

isel_macros::patterns! { vsx:
    for (P, V, INTS, AS_LONGS) in [(sp, v4f32, v4i32, bitcast), (dp, v2f64, v2i64, unchanged)] {
        #[intrinsic("llvm.ppc.vsx", [<xvdiv P>])]
        op [<xvdiv P>](a: V, b: V) -> V = fdiv(a, b);
        #[intrinsic("llvm.ppc.vsx", [<xvr P ip>])]
        op [<xvr P ip>](x: V) -> V = fceil(x);
        for (NAME, OP) in [(xvmin, fminnum), (xvmax, fmaxnum)] {
            #[intrinsic("llvm.ppc.vsx", [<NAME P>])]
            op [<NAME P>](a: V, b: V) -> V = OP(a, b);
        }
        for (NAME, COND) in [(xvcmpeq, oeq), (xvcmpgt, ogt), (xvcmpge, oge)] {
            #[intrinsic("llvm.ppc.vsx", [<NAME P>])]
            op [<NAME P>](a: V, b: V) -> INTS = fcmp_mask<COND>(a, b);
            #[intrinsic("llvm.ppc.vsx", [<NAME P>], p)]
            op [<NAME P _p>](which: const i32, a: V, b: V) -> i32 = predicate_of(which, AS_LONGS(fcmp_mask<COND>(a, b): INTS));
        }
        for NAME in [xvre, xvrsqrte] {
            #[intrinsic("llvm.ppc.vsx", [<NAME P>])]
            op [<NAME P>](x: V) -> V opaque "it is an estimate";
            #[reads(rm)]
            inst [<NAME:upper P:upper>](x: vsrc) -> vsrc = [<NAME P>](x);
        }
    }
    for (NAME, OP) in [(xsmindp, fminnum), (xsmaxdp, fmaxnum)] {
        #[intrinsic("llvm.ppc.vsx", NAME)]
        op NAME(a: f64, b: f64) -> f64 = OP(a, b);
    }
    #[intrinsic("llvm.ppc.vsx.xxleqv")]
    op xxleqv(a: v4i32, b: v4i32) -> v4i32 = lanes_same(a, b);

    // The narrow lanes are the odd ones.
    for (NAME, V, PAIR, OP) in [
        (xvcvspdp, v4f32, v2f32, fpext), (xvcvsxwdp, v4i32, v2i32, sitofp), (xvcvuxwdp, v4i32, v2i32, uitofp),
    ] {
        #[intrinsic("llvm.ppc.vsx", NAME)]
        op NAME(x: V) -> v2f64 means OP(low_half(unzip_odd(x, x)): PAIR);
        #[reads(rm)]
        inst [<NAME:upper>](x: vsrc) -> vsrc = NAME(x);
    }
    for (NAME, V, RESULT) in [
        (xvcvdpsp, v2f64, v4f32), (xvcvsxdsp, v2i64, v4f32), (xvcvuxdsp, v2i64, v4f32), (xvcvdpsxws, v2f64, v4i32), (xvcvdpuxws, v2f64, v4i32),
        (xvcvspsxds, v4f32, v2i64), (xvcvspuxds, v4f32, v2i64),
    ] {
        #[intrinsic("llvm.ppc.vsx", NAME)]
        op NAME(x: V) -> RESULT opaque "it saturates, or its even lanes depend on the processor";
        #[reads(rm)]
        inst [<NAME:upper>](x: vsrc) -> vsrc = NAME(x);
    }
    rule first_doubles: insert(first_lane(fpext(extract(v: v4f32, 0))), fpext(extract(v, 1)), 1): v2f64 => XVCVSPDP(XXMRGLW(v, v));
    rule last_doubles: insert(first_lane(fpext(extract(v: v4f32, 2))), fpext(extract(v, 3)), 1): v2f64 => XVCVSPDP(XXMRGHW(v, v));

    for (LOAD, STORE, V) in [(lxvd2x, stxvd2x, v2f64), (lxvw4x, stxvw4x, v4i32)] {
        #[intrinsic("llvm.ppc.vsx", LOAD)] #[effect(load)]
        op LOAD(address: ptr) -> V means load(address);
        rule load: LOAD(address) => {
            let v = LXVD2X(address);
            XXPERMDI(v, v)
        };
        #[intrinsic("llvm.ppc.vsx", STORE)] #[effect(store)]
        op STORE(v: V, address: ptr) means store(v, address);
        rule store: STORE(v, address) => STXVD2X(XXPERMDI(v, v), address);
    }
    #[intrinsic("llvm.ppc.vsx.lxvd2x.be")] #[effect(load)]
    op load_swapped(address: ptr) -> v2f64 means {
        let v = load(address);
        bitcast(swapped(v))
    };
    rule load_swapped: load_swapped(address) => LXVD2X(address);
    #[intrinsic("llvm.ppc.vsx.stxvd2x.be")] #[effect(store)]
    op store_swapped(v: v2f64, address: ptr) means store(swapped(bitcast(v)), address);
    rule store_swapped: store_swapped(v, address) => STXVD2X(v, address);
    fragment reversed_words(v) = lookup(v: v4i32, sub(splat(3), count_from(0)));
    #[intrinsic("llvm.ppc.vsx.lxvw4x.be")] #[effect(load)]
    op load_reversed(address: ptr) -> v4i32 means reversed_words(load(address));
    inst LXVW4X(base: g8rc_nox0 = zero8, address: g8rc) -> vsrc = load_reversed(address);
    #[intrinsic("llvm.ppc.vsx.stxvw4x.be")] #[effect(store)]
    op store_reversed(v: v4i32, address: ptr) means store(reversed_words(v), address);
    inst STXVW4X(v: vsrc, base: g8rc_nox0 = zero8, address: g8rc) = store_reversed(v, address);
}
