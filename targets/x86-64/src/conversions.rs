//! Conversions between integers and floats, and between the precisions of floats.

isel_macros::patterns! { conversions:
    // The prefix, and REX.W for an integer of 64 bits.
    codes FromScalar { SS = 0xf3_0f_00, SD = 0xf2_0f_00, SS64 = 0xf3_48_0f_00, SD64 = 0xf2_48_0f_00 }

    for (S, T, FPR) in [(SS, f32, fr32), (SD, f64, fr64)] {
        for (R, INT, GPR, LEAST, LIMIT) in [
            ("", i32, gr32, 0x8000_0000, 2147483648.0), (64, i64, gr64, 0x8000_0000_0000_0000, 9223372036854775808.0),
        ] {
            // What does not fit becomes the least integer.
            op [<truncate_ T _ INT>](x: T) -> INT means select(fcmp<olt>(fabs(x), LIMIT), fptosi(x), LEAST);
            #[reads(mxcsr)] {
                #[feature(avx)]
                inst [<VCVTSI R 2 S rr>](upper: FPR = undef, x: GPR) -> FPR = sitofp(x)
                    encodes Sse(FromScalar.[<S R>] + 0x2a, d, upper, x);
                inst [<CVTSI R 2 S rr>](x: GPR) -> FPR = sitofp(x) encodes Sse(FromScalar.[<S R>] + 0x2a, d, d, x);
                for (V, FEATURE) in [(V, avx), ("", sse2)] {
                    #[feature(FEATURE)] {
                        #[zeroes(gr64)]
                        inst [<V CVTT S 2SI R rr>](x: FPR) -> GPR = [<truncate_ T _ INT>](x)
                            encodes Sse(FromScalar.[<S R>] + 0x2c, d, noreg, x);
                        rule to_int: fptosi(x) => [<V CVTT S 2SI R rr>](x);
                    }
                }
            }
        }

        expand from_unsigned: uitofp(x: i32): T => sitofp(zext(x): i64);
        expand from_small: uitofp(x: i64): T if x.fits_unsigned(63) => sitofp(x);
        // The lowest bit stays in the half, so that it rounds as the whole would.
        expand from_large: uitofp(x: i64): T => {
            let is_large = icmp<slt>(x, 0);
            let converted = sitofp(select(is_large, or(srl(x, 1), and(x, 1)), x)): T;
            select(is_large, fadd(converted, converted), converted)
        };
        expand to_unsigned: fptoui(x: T): i32 => trunc(fptosi(x): i64);
        expand to_large: fptoui(x: T): i64 => {
            let low = [<truncate_ T _i64>](x);
            or(low, and([<truncate_ T _i64>](fsub(x, 9223372036854775808.0)), sra(low, 63)))
        };
    }

    #[reads(mxcsr)] {
        #[feature(avx)] {
            inst VCVTSS2SDrr(upper: fr64 = undef, x: fr32) -> fr64 = fpext(x) encodes Sse(0xf3_0f_5a, d, upper, x);
            inst VCVTSD2SSrr(upper: fr32 = undef, x: fr64) -> fr32 = fptrunc(x) encodes Sse(0xf2_0f_5a, d, upper, x);
        }
        inst CVTSS2SDrr(x: fr32) -> fr64 = fpext(x) encodes Sse(0xf3_0f_5a, d, d, x);
        inst CVTSD2SSrr(x: fr64) -> fr32 = fptrunc(x) encodes Sse(0xf2_0f_5a, d, d, x);
    }
    for (V, FEATURE) in [(V, avx), ("", sse2)] {
        #[feature(FEATURE)] {
            inst [<V MOVDI2SSrr>](x: gr32) -> fr32 = bitcast(x) encodes Sse(0x66_0f_6e, d, noreg, x);
            inst [<V MOV64toSDrr>](x: gr64) -> fr64 = bitcast(x) encodes Sse(0x66_48_0f_6e, d, noreg, x);
            #[zeroes(gr64)]
            inst [<V MOVSS2DIrr>](x: fr32) -> gr32 = bitcast(x) encodes Sse(0x66_0f_7e, x, noreg, d);
            inst [<V MOVSDto64rr>](x: fr64) -> gr64 = bitcast(x) encodes Sse(0x66_48_0f_7e, x, noreg, d);
        }
    }
}
