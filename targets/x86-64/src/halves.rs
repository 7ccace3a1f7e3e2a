//! `_Float16`, in the lowest lane of a vector register. Its arithmetic is done in single precision.

isel_macros::patterns! { halves:
    inst WIDEN_SH as COPY(x: fr16) -> vr128 means first_lane(bitcast(x): i16): v8i16 encodes move;
    inst NARROW_SH as COPY(v: vr128) -> fr16 means bitcast(extract(v: v8i16, 0): i16) encodes move;
    for (V, FEATURE) in [(V, avx), ("", sse2)] {
        #[feature(FEATURE)] {
            rule bits: bitcast(x: f16): i16 => [<V MOVSS2DIrr>](NARROW_SS(WIDEN_SH(x))).sub_16bit;
            rule from_bits: bitcast(x: i16): f16 => NARROW_SH(WIDEN_SS([<V MOVDI2SSrr>](anyext(x))));
            rule constant: const c: f16 => NARROW_SH(WIDEN_SS([<V MOVDI2SSrr>](const { c.unsigned() })));
        }
    }
    expand load: load(address): f16 => bitcast(load<i16>(address): i16);
    expand store: store(x: f16, address) => store<i16>(bitcast(x): i16, address);

    inst CMOV_FR16(otherwise: fr16, then: fr16, cc: Code, f: eflags) -> fr16 means select(holds(cc, f), then, otherwise)
        encodes [Unless(d, otherwise, then, cc, done), Otherwise(d, otherwise, then), done:];
    rule select: select(Condition(cc, f), a, b) => CMOV_FR16(b, a, cc, f);

    #[feature(f16c)] {
        #[reads(mxcsr)] {
            inst VCVTPH2PSrr(v: vr128) -> vr128 means fpext(bitcast(low_half(v: v8i16): v4i16): v4f16): v4f32
                encodes Sse(0x66_0f_38_13, d, noreg, v);
            // With 4, it rounds as other instructions do.
            inst VCVTPS2PHrr(v: vr128, mode: Imm32 = 4) -> vr128
                means concat(bitcast(fptrunc(v: v4f32): v4f16): v4i16, splat(0)): v8i16
                encodes [Sse(0x66_0f_3a_1d, v, noreg, d), Byte(mode)];
        }
        rule widen: fpext(x: f16): f32 => NARROW_SS(VCVTPH2PSrr(WIDEN_SH(x)));
        rule narrow: fptrunc(x: f32): f16 => NARROW_SH(VCVTPS2PHrr(WIDEN_SS(x)));
    }
}
