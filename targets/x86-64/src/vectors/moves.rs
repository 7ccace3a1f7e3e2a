//! Loads and stores of whole registers, and constants.

isel_macros::patterns! { moves:
    fragment aligned_load(address) = load<aligned>(address);

    for (V, Y, VR, FEATURE) in [(V, Y, vr256, avx), (V, "", vr128, avx), ("", "", vr128, sse2)] {
        #[feature(FEATURE)] {
            inst [<V MOVUPS Y rm>](m: Memory) -> VR = load(m);
            inst [<V MOVUPS Y mr>](m: Memory, v: VR) = store(v, m);
        }
    }

    inst V_SET0() -> vr128 means splat(0): v4i32;
    inst V_SETALLONES() -> vr128 means splat(-1): v4i32;
    inst AVX_SET0() -> vr256 means splat(0): v8i32;
    #[feature(avx2)]
    inst AVX2_SETALLONES() -> vr256 means splat(-1): v8i32;
    inst AVX1_SETALLONES() -> vr256 means splat(-1): v8i32;
    rule zeros: splat(0): T => V_SET0();
    rule ones: splat(-1): T => V_SETALLONES();
    rule long_zeros: splat(0): T => AVX_SET0();
    for (N, FEATURE) in [(2, avx2), (1, avx)] {
        #[feature(FEATURE)]
        rule long_ones: splat(-1): T => [<AVX N _SETALLONES>]();
    }
    // `llc` folds such a load into its user, or makes it a shorter one.
    for (V, Y, FEATURE) in [(V, Y, avx), (V, "", avx), ("", "", sse2)] {
        #[feature(FEATURE)]
        rule constant: all @ splat(const _): T => [<V MOVUPS Y rm>](Memory(rip, displacement = pool(all)));
    }

    // Only the chosen lanes can fault.
    for (P, Y, VR, INTS) in [(PS, "", vr128, v4i32), (PD, "", vr128, v2i64), (PS, Y, vr256, v8i32), (PD, Y, vr256, v4i64)] {
        #[duty(masked_load)] #[effect(load)]
        op [<masked_load_ INTS>](address: ptr, mask: INTS) -> INTS;
        #[duty(masked_store)] #[effect(store)]
        op [<masked_store_ INTS>](address: ptr, mask: INTS, v: INTS);
        #[feature(avx)] {
            #[effect(load)]
            inst [<VMASKMOV P Y rm>](mask: VR, m: Memory) -> VR opaque "it reads only some lanes";
            #[effect(store)]
            inst [<VMASKMOV P Y mr>](m: Memory, mask: VR, v: VR) opaque "it writes only some lanes";
            rule masked_load: [<masked_load_ INTS>](m, mask) => [<VMASKMOV P Y rm>](mask, m);
            rule masked_store: [<masked_store_ INTS>](m, mask, v) => [<VMASKMOV P Y mr>](m, mask, v);
        }
    }
    for INTS in [v4i32, v2i64] {
        unsupported no_masked_load: [<masked_load_ INTS>](_, _) => "it needs AVX";
        unsupported no_masked_store: [<masked_store_ INTS>](_, _, _) => "it needs AVX";
    }
}
