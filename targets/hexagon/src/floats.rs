//! Floating point, in the same registers as integers.

isel_macros::patterns! { floats:
    rule single_constant: const c: f32 => A2_tfrsi({ c });
    rule double_constant: const c: f64 => doubleregs {
        isub_lo: A2_tfrsi({ c.unsigned() as i32 }),
        isub_hi: A2_tfrsi({ (c >> 32).unsigned() as i32 }),
    };
    for (FLOAT, BITS) in [(f32, i32), (f64, i64)] {
        rule as_bits: bitcast(x: FLOAT): BITS => x;
        rule as_float: bitcast(x: BITS): FLOAT => x;
    }

    rule negate: fneg(x): f32 => S2_togglebit_i(x, -0x8000_0000);
    rule magnitude: fabs(x): f32 => S2_clrbit_i(x, 0x7fff_ffff);

    rule fused: fmuladd(a, b, c): f32 => F2_sffma(c, a, b);

    #[reads(usr)] {
        inst F2_sffms(c: intregs, a: intregs, b: intregs) -> tied c = fma(fneg(a), b, c): f32;
        inst F2_sfmpy(a: intregs, b: intregs) -> intregs = fmul(a, b): f32;
        inst F2_sffma(c: intregs, a: intregs, b: intregs) -> tied c = fma(a, b, c): f32;
        inst F2_conv_sf2df(x: intregs) -> doubleregs = fpext(x: f32): f64;
        inst F2_conv_df2sf(x: doubleregs) -> intregs = fptrunc(x: f64): f32;
        for (F, FLOAT, FPR) in [(sf, f32, intregs), (df, f64, doubleregs)] {
            inst [<F2_ F add>](a: FPR, b: FPR) -> FPR = fadd(a, b): FLOAT;
            inst [<F2_ F sub>](a: FPR, b: FPR) -> FPR = fsub(a, b): FLOAT;
            for (I, INT, GPR, TO_FLOAT, TO_INT) in [
                (w, i32, intregs, sitofp, fptosi), (uw, i32, intregs, uitofp, fptoui),
                (d, i64, doubleregs, sitofp, fptosi), (ud, i64, doubleregs, uitofp, fptoui),
            ] {
                inst [<F2_conv_ I 2 F>](x: GPR) -> FPR = TO_FLOAT(x: INT): FLOAT;
                inst [<F2_conv_ F 2 I _chop>](x: FPR) -> GPR = TO_INT(x: FLOAT): INT;
            }
        }
    }
}
