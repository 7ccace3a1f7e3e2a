//! Arithmetic on `float` in a function that takes denormal operands for zero.
//!
//! The meanings keep denormals. A conversion to an integer or to `half` gives zero for one anyway.

isel_macros::patterns! { flushing:
    #[feature(flushes_denormals)] {
        #[priority(2)] {
            for (OP, OPCODE) in [
                (fadd, FADD_rnf32rr), (fsub, FSUB_rnf32rr), (fmul, FMUL_rnf32rr), (fdiv, FDIV32rr_prec),
                (fminnum, MIN_f32_rr), (fmaxnum, MAX_f32_rr), (minimumnum_f32, MIN_f32_rr), (maximumnum_f32, MAX_f32_rr),
                (fminimum, MIN_NAN_f32_rr), (fmaximum, MAX_NAN_f32_rr),
            ] {
                inst [<FTZ_ OP>] as OPCODE(a: b32, b: b32, flush: Int = 1) -> b32 = OP(a: f32, b);
            }
            inst FTZ_fma as FMA_F32rrr(a: b32, b: b32, c: b32, flush: Int = 1) -> b32 = fma(a: f32, b, c);
            inst FTZ_fsqrt as FSQRTf32(x: b32, flush: Int = 1) -> b32 = fsqrt(x: f32);
            // The 16 in a conversion's mode flushes.
            for (OP, MODE) in [(froundeven, 17), (ftrunc, 18), (ffloor, 19), (fceil, 20)] {
                inst [<FTZ_ OP>] as CVT_f32_f32(x: b32, mode: Int = MODE) -> b32 = OP(x: f32);
            }
            inst FTZ_fpext as CVT_f64_f32(x: b32, mode: Int = 16) -> b64 = fpext(x: f32): f64;
            for (COND, CODE) in [
                (oeq, 0), (one, 1), (olt, 2), (ole, 3), (ogt, 4), (oge, 5), (ueq, 6), (une, 7), (ult, 8), (ule, 9), (ugt, 10), (uge, 11),
            ] {
                inst [<FTZ_ COND>] as SETP_f32rr(a: b32, b: b32, mode: Int = CODE, flush: Int = 1) -> b1 = fcmp<COND>(a: f32, b);
            }
            #[approximate]
            for (OP, ROUGH) in [(flog2, rough_log2_flushing), (fsin, rough_sine_flushing)] {
                expand loose_function: OP<afn>(x: f32) => ROUGH(x);
            }
        }
        #[priority(3)]
        rule contracted: fadd<contract>(fmul<contract>(a: f32, b), c) => FTZ_fma(a, b, c);
    }
}
