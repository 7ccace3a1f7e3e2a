//! Integer constants and arithmetic.

isel_macros::patterns! { integers:
    for (T, BITS, CLASS) in [(i16, 16, b16), (i32, 32, b32), (i64, 64, b64)] {
        inst [<MOV_B BITS _i>](c: [<Any_ T>]) -> CLASS = c;
        inst [<NEG_S BITS>](x: CLASS) -> CLASS = neg(x: T);
        inst [<NOT_b BITS>](x: CLASS) -> CLASS = not(x: T);
        inst [<ABS_S BITS>](x: CLASS) -> CLASS = abs(x: T);
        for (OP, NAME) in [
            (add, ADD), (mul, MULT), (mulhs, MUL_HI_S), (mulhu, MUL_HI_U), (and, AND_b), (or, OR_b), (xor, XOR_b),
            (smin, SMIN), (smax, SMAX), (umin, UMIN), (umax, UMAX),
        ] {
            inst [<NAME BITS rr>](a: CLASS, b: CLASS) -> CLASS = OP(a: T, b);
            inst [<NAME BITS ri>](a: CLASS, c: [<Any_ T>]) -> CLASS = OP(a, c);
        }
        for (OP, NAME) in [(sub, SUB), (sdiv, SDIV), (udiv, UDIV), (srem, SREM), (urem, UREM)] {
            inst [<NAME BITS rr>](a: CLASS, b: CLASS) -> CLASS = OP(a: T, b);
            inst [<NAME BITS ir>](c: [<Any_ T>], b: CLASS) -> CLASS = OP(c, b);
        }
        inst [<MAD_LO_S BITS rir>](a: CLASS, b: [<Any_ T>], c: CLASS) -> CLASS = add(mul(a, b), c);
        inst [<MAD_LO_S BITS rri>](a: CLASS, b: CLASS, c: [<Any_ T>]) -> CLASS = add(mul(a, b), c);
        inst [<MAD_LO_S BITS rrr>](a: CLASS, b: CLASS, c: CLASS) -> CLASS = add(mul(a: T, b), c);
    }

    imm Factor_s: i64 in -0x8000_0000..=0x7fff_ffff;
    imm Factor_u: i64 in 0..=0xffff_ffff;
    for (SIGN, EXTEND) in [(s, sext), (u, zext)] {
        inst [<MUL_WIDE SIGN 16 _rr>](a: b16, b: b16) -> b32 = mul(EXTEND(a: i16), EXTEND(b: i16)): i32;
        inst [<MUL_WIDE SIGN 32 _rr>](a: b32, b: b32) -> b64 = mul(EXTEND(a: i32), EXTEND(b: i32)): i64;
        inst [<MUL_WIDE SIGN 32 _ri>](a: b32, c: [<Factor_ SIGN>]) -> b64 = mul(EXTEND(a: i32), c);
        rule scaled_index: shl(EXTEND(a: i32), const n): i64 if n.unsigned() < 31 => [<MUL_WIDE SIGN 32 _ri>](a, { 1i64 << n.unsigned() });
    }

    for (NARROW, NARROW_BITS, FROM, WIDE, WIDE_BITS, TO, MASK) in [
        (i16, 16, b16, i32, 32, b32, 0xffff), (i16, 16, b16, i64, 64, b64, 0xffff), (i32, 32, b32, i64, 64, b64, 0xffff_ffff),
    ] {
        inst [<CVT_u WIDE_BITS _u NARROW_BITS>](x: FROM, mode: Int = 0) -> TO = zext(x: NARROW): WIDE;
        inst [<CVT_s WIDE_BITS _s NARROW_BITS>](x: FROM, mode: Int = 0) -> TO = sext(x: NARROW): WIDE;
        inst [<CVT_u NARROW_BITS _u WIDE_BITS>](x: TO, mode: Int = 0) -> FROM = trunc(x: WIDE): NARROW;
        inst [<CVT_INREG_s WIDE_BITS _s NARROW_BITS>](x: TO) -> TO = sext_in<NARROW>(x: WIDE);
        expand extend_in_place: sext(trunc(x: WIDE): NARROW): WIDE => sext_in<NARROW>(x);
        expand mask_in_place: zext(trunc(x: WIDE): NARROW): WIDE => and(x, MASK);
    }
    inst CVT_INREG_s16_s8(x: b16) -> b16 = sext_in<i8>(x: i16);
    for (T, BITS, CLASS) in [(i32, 32, b32), (i64, 64, b64)] {
        inst [<CVT_INREG_s BITS _s8>](x: CLASS) -> CLASS = sext_in<i8>(x: T);
        expand extend_byte_in_place: sext(signed_byte(trunc(x: T))): T => sext_in<i8>(x);
        expand mask_byte_in_place: zext(and(trunc(x: T): i16, 0xff)): T => and(x, 0xff);
        inst [<CVT_s BITS _s8>](x: b16, mode: Int = 0) -> CLASS = sext(signed_byte(x)): T;
        inst [<CVT_u BITS _u8>](x: b16, mode: Int = 0) -> CLASS = zext(and(x: i16, 0xff)): T;
    }
}
