//! Loads and stores of whole registers, and constants.

isel_macros::patterns! { moves:
    codes MaskedLoad { PS = 0x66_0f_38_2c, PD = 0x66_0f_38_2d }

    fragment aligned_load(address) = load<aligned>(address);

    for (V, Y, VR, FEATURE) in [(V, Y, vr256, avx), (V, "", vr128, avx), ("", "", vr128, sse2)] {
        #[feature(FEATURE)] {
            inst [<V MOVAPS Y rr>](v: VR) -> VR means v encodes Sse(0x0f_28, d, noreg, v);
            inst [<V MOVUPS Y rm>](m: Memory) -> VR = load(m) encodes Sse(0x0f_10, d, noreg, m);
            inst [<V MOVUPS Y mr>](m: Memory, v: VR) = store(v, m) encodes Sse(0x0f_11, v, noreg, m);
        }
    }

    inst V_SET0() -> vr128 means splat(0): v4i32 encodes Sse(0x0f_57, d, d, d);
    inst V_SETALLONES() -> vr128 means splat(-1): v4i32 encodes Sse(0x66_0f_76, d, d, d);
    // With a plain number for its register, it has 128 bits, and clears the rest.
    inst AVX_SET0() -> vr256 means splat(0): v8i32 encodes Sse(0x0f_57, { d.value() }, { d.value() }, { d.value() });
    #[feature(avx2)]
    inst AVX2_SETALLONES() -> vr256 means splat(-1): v8i32 encodes Sse(0x66_0f_76, d, d, d);
    inst AVX1_SETALLONES() -> vr256 means splat(-1): v8i32 encodes [Sse(0x0f_c2, d, d, d), Byte(15)];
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
            inst [<VMASKMOV P Y rm>](mask: VR, m: Memory) -> VR opaque "it reads only some lanes"
                encodes Sse(MaskedLoad.P, d, mask, m);
            #[effect(store)]
            inst [<VMASKMOV P Y mr>](m: Memory, mask: VR, v: VR) opaque "it writes only some lanes"
                encodes Sse(MaskedLoad.P + 2, v, mask, m);
            rule masked_load: [<masked_load_ INTS>](m, mask) => [<VMASKMOV P Y rm>](mask, m);
            rule masked_store: [<masked_store_ INTS>](m, mask, v) => [<VMASKMOV P Y mr>](m, mask, v);
        }
    }
    for INTS in [v4i32, v2i64] {
        unsupported no_masked_load: [<masked_load_ INTS>](_, _) => "it needs AVX";
        unsupported no_masked_store: [<masked_store_ INTS>](_, _, _) => "it needs AVX";
    }
}
