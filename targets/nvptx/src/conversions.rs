//! Conversions of floats. A `mode` of 2 rounds towards zero to an integer, and 5 to the nearest float.

isel_macros::patterns! { conversions:
    for (F, FLOATS) in [(f16, b16), (f32, b32), (f64, b64)] {
        for (T, BITS, INTEGERS) in [(i16, 16, b16), (i32, 32, b32), (i64, 64, b64)] {
            for (SIGN, TO_FLOAT, TO_INT) in [(s, sitofp, fptosi), (u, uitofp, fptoui)] {
                inst [<CVT_ F _ SIGN BITS>](x: INTEGERS, mode: Int = 5) -> FLOATS = TO_FLOAT(x: T): F;
                inst [<CVT_ SIGN BITS _ F>](x: FLOATS, mode: Int = 2) -> INTEGERS = TO_INT(x: F): T;
            }
        }
    }
    for (NARROW, FROM, WIDE, TO) in [(f16, b16, f32, b32), (f16, b16, f64, b64), (f32, b32, f64, b64)] {
        inst [<CVT_ WIDE _ NARROW>](x: FROM, mode: Int = 0) -> TO = fpext(x: NARROW): WIDE;
        inst [<CVT_ NARROW _ WIDE>](x: TO, mode: Int = 5) -> FROM = fptrunc(x: WIDE): NARROW;
    }
    // All conversions saturate, but a NaN gives 0 only if neither side has 64 bits.
    for (SIGN, OP) in [(s, fptosi_sat), (u, fptoui_sat)] {
        inst [<SATURATE_ SIGN>] as [<CVT_ SIGN 32 _f32>](x: b32, mode: Int = 2) -> b32 = OP(x: f32): i32;
    }
}
