//! Conversions between floats and integers.

isel_macros::patterns! { conversions:
    // The core computes with halves in single precision, and converts with these.
    #[intrinsic("__extendhfsf2")]
    op from_half(bits: i32) -> f32 means fpext(bitcast(trunc(bits): i16): f16);
    #[intrinsic("__truncsfhf2")]
    op to_half(x: f32) -> i32 means zext(bitcast(fptrunc(x): f16): i16);
    #[intrinsic("__truncdfhf2")]
    op half_of_double(x: f64) -> i32 means zext(bitcast(fptrunc(x): f16): i16);
    // The first step goes towards zero and sets the last bit if it is inexact, so only the second rounds.
    expand half_of_double: half_of_double(x) => {
        let single = fptrunc(x): f32;
        let kept = fpext(single): f64;
        to_half(bitcast(or(sub(bitcast(single): i32, fcmp<ogt>(fabs(kept), fabs(x))), fcmp<one>(kept, x))))
    };

    #[reads(mode, exec)] {
        for (NAME, OP, TO, T, FROM, U) in [
            (F32_F64, fptrunc, vgpr_32, f32, vreg_64, f64), (F64_F32, fpext, vreg_64, f64, vgpr_32, f32),
            (I32_F32, fptosi, vgpr_32, i32, vgpr_32, f32), (U32_F32, fptoui, vgpr_32, i32, vgpr_32, f32),
            (I32_F64, fptosi, vgpr_32, i32, vreg_64, f64), (U32_F64, fptoui, vgpr_32, i32, vreg_64, f64),
            (F32_F16, from_half, vgpr_32, f32, vgpr_32, i32), (F16_F32, to_half, vgpr_32, i32, vgpr_32, f32),
        ] {
            inst [<V_CVT_ NAME _e64>](how: Int = 0, x: FROM, clamp: Int = 0, scale: Int = 0) -> TO = OP(x: U): T;
        }
        for (NAME, OP, TO, T) in [
            (F32_I32, sitofp, vgpr_32, f32), (F32_U32, uitofp, vgpr_32, f32), (F64_I32, sitofp, vreg_64, f64), (F64_U32, uitofp, vreg_64, f64),
        ] {
            inst [<V_CVT_ NAME _e64>](x: vgpr_32, clamp: Int = 0, scale: Int = 0) -> TO = OP(x: i32): T;
        }
    }

    for (TO_FLOAT, TO_INT) in [(sitofp, fptosi), (uitofp, fptoui)] {
        expand double_of_long: TO_FLOAT(x: i64): f64 => fma(TO_FLOAT(high(x)), 4294967296.0, uitofp(low(x)));
        expand long_of_single: TO_INT(x: f32): i64 => TO_INT(fpext(x): f64);
        expand long_of_double: TO_INT(x: f64): i64 => {
            let whole = ftrunc(x);
            let upper = ffloor(fmul(whole, 2.3283064365386963e-10));
            build_pair(fptoui(fma(upper, -4294967296.0, whole)): i32, TO_INT(upper))
        };
    }
    // A half is below 2¹⁶.
    for (TO_INT, EXTEND) in [(fptosi, sext), (fptoui, zext)] {
        expand long_of_half: TO_INT(x @ from_half(_)): i64 => EXTEND(TO_INT(x): i32);
    }
    // The leading word is rounded, with a sticky bit for the rest, and then scaled.
    expand single_of_unsigned: uitofp(x: i64): f32 => {
        let spare = ctlz(high(x));
        let raised = shl(x, zext(spare));
        fmul(uitofp(or(high(raised), umin(low(raised), 1))), bitcast(shl(sub(159, spare), 23)))
    };
    expand single_of_signed: sitofp(x: i64): f32 => bitcast(or(bitcast(uitofp(abs(x)): f32), and(high(x), 0x8000_0000)));
}
