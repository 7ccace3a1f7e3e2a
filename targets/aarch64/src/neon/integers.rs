//! Arithmetic, logic and compares on integer lanes.

use super::formats::formats;
use isel_core::encode::Encoder;

isel_macros::patterns! { integers: #[feature(neon)] {
    format Blend(shape, d, mask, a, b) = { blend(out, shape.value(), [d, mask, a, b].map(|register| register.value())) };

    fragment vnot(x) = xor(x, splat(-1));
    fragment vneg(x) = sub(splat(0), x);

    for (BYTES, CLASS) in [(v8i8, fpr64), (v16i8, fpr128)] {
        for (NAME, OP) in [(AND, and), (ORR, or), (EOR, xor)] {
            inst [<NAME BYTES>](a: CLASS, b: CLASS) -> CLASS = OP(a, b) encodes ThreeSame(Shape.BYTES + Same.NAME, d, a, b);
        }
        inst [<NOT BYTES>](x: CLASS) -> CLASS means vnot(x): BYTES encodes TwoMisc(Shape.BYTES + Misc.NOT, d, x);
        inst [<BIC BYTES>](a: CLASS, b: CLASS) -> CLASS means and(a, vnot(b)): BYTES
            encodes ThreeSame(Shape.BYTES + Same.BIC, d, a, b);
        inst [<ORN BYTES>](a: CLASS, b: CLASS) -> CLASS means or(a, vnot(b)): BYTES
            encodes ThreeSame(Shape.BYTES + Same.ORN, d, a, b);
        inst [<BSP BYTES>](mask: CLASS, a: CLASS, b: CLASS) -> CLASS means or(and(mask, a), and(vnot(mask), b)): BYTES
            encodes Blend(Shape.BYTES, d, mask, a, b);
        rule invert: vnot(x): T => [<NOT BYTES>](x);
        rule and_not: and(a, vnot(b)): T => [<BIC BYTES>](a, b);
        rule or_not: or(a, vnot(b)): T => [<ORN BYTES>](a, b);
        rule blend: or(and(mask, a), and(vnot(mask), b)): T => [<BSP BYTES>](mask, a, b);
        rule blend_by_difference: xor(and(xor(a, b), mask), b): T if T.is_vector() => [<BSP BYTES>](mask, a, b);
        inst [<CNT BYTES>](x: CLASS) -> CLASS = ctpop(x): BYTES encodes TwoMisc(Shape.BYTES + Misc.CNT, d, x);
        inst [<RBIT BYTES>](x: CLASS) -> CLASS = bitreverse(x): BYTES encodes TwoMisc(Shape.BYTES + Misc.RBIT, d, x);
    }
    #[priority(1)]
    rule select_vector: select(c, a, b): T if T.is_vector() && c.fits_unsigned(1) => BSPv16i8(splat(neg(c)): v4i32, a, b);

    for (V, CLASS) in [
        (v8i8, fpr64), (v4i16, fpr64), (v2i32, fpr64), (v1i64, fpr64), (v16i8, fpr128), (v8i16, fpr128), (v4i32, fpr128), (v2i64, fpr128),
    ] {
        for (NAME, OP) in [
            (ADD, add), (SUB, sub), (SQADD, sadd_sat), (UQADD, uadd_sat), (SQSUB, ssub_sat), (UQSUB, usub_sat),
        ] {
            inst [<NAME V>](a: CLASS, b: CLASS) -> CLASS = OP(a, b): V encodes ThreeSame(Shape.V + Same.NAME, d, a, b);
        }
        #[priority(1)]
        inst [<NEG V>](x: CLASS) -> CLASS = vneg(x): V encodes TwoMisc(Shape.V + Misc.NEG, d, x);
        inst [<ABS V>](x: CLASS) -> CLASS = abs(x): V encodes TwoMisc(Shape.V + Misc.ABS, d, x);

        inst [<CMEQ V>](a: CLASS, b: CLASS) -> CLASS = icmp_mask<eq>(a: V, b) encodes ThreeSame(Shape.V + Same.CMEQ, d, a, b);
        inst [<CMTST V>](a: CLASS, b: CLASS) -> CLASS = icmp_mask<ne>(and(a: V, b), splat(0))
            encodes ThreeSame(Shape.V + Same.CMTST, d, a, b);
        expand differ: icmp_mask<ne>(a: V, b) => vnot(icmp_mask<eq>(a, b));
        for (NAME, COND, SWAPPED) in [(CMGE, sge, sle), (CMGT, sgt, slt), (CMHS, uge, ule), (CMHI, ugt, ult)] {
            inst [<NAME V>](a: CLASS, b: CLASS) -> CLASS = icmp_mask<COND>(a: V, b) encodes ThreeSame(Shape.V + Same.NAME, d, a, b);
            rule swapped: icmp_mask<SWAPPED>(a: V, b) => [<NAME V>](b, a);
        }
        for (NAME, COND) in [(CMEQ, eq), (CMGT, sgt), (CMLT, slt), (CMGE, sge), (CMLE, sle)] {
            inst [<NAME V rz>](x: CLASS) -> CLASS = icmp_mask<COND>(x: V, splat(0)) encodes TwoMisc(Shape.V + Misc.NAME, d, x);
        }
        #[prefer(1)]
        rule not_negative: icmp_mask<sgt>(x: V, splat(-1)) => [<CMGE V rz>](x);
    }

    for (V, CLASS) in [(v8i8, fpr64), (v4i16, fpr64), (v2i32, fpr64), (v16i8, fpr128), (v8i16, fpr128), (v4i32, fpr128)] {
        for (NAME, OP) in [(MUL, mul), (SMIN, smin), (SMAX, smax), (UMIN, umin), (UMAX, umax)] {
            inst [<NAME V>](a: CLASS, b: CLASS) -> CLASS = OP(a, b): V encodes ThreeSame(Shape.V + Same.NAME, d, a, b);
        }
        inst [<CLZ V>](x: CLASS) -> CLASS = ctlz(x): V encodes TwoMisc(Shape.V + Misc.CLZ, d, x);
        for (NAME, OP) in [(addp, add), (sminp, smin), (smaxp, smax), (uminp, umin), (umaxp, umax)] {
            #[intrinsic("llvm.aarch64.neon", NAME, V)]
            op [<NAME V>](a: V, b: V) -> V means OP(unzip_even(a, b), unzip_odd(a, b));
            inst [<NAME:upper V>](a: CLASS, b: CLASS) -> CLASS = [<NAME V>](a, b) encodes ThreeSame(Shape.V + Same.NAME, d, a, b);
        }
        #[intrinsic("llvm.aarch64.neon.cls", V)]
        op [<cls V>](x: V) -> V means sub(ctlz(xor(x, icmp_mask<slt>(x, splat(0)))), splat(1));
        inst [<CLS V>](x: CLASS) -> CLASS = [<cls V>](x) encodes TwoMisc(Shape.V + Misc.CLS, d, x);
    }
    #[intrinsic("llvm.aarch64.neon.addp", v2i64)]
    op addpv2i64(a: v2i64, b: v2i64) -> v2i64 means add(unzip_even(a, b), unzip_odd(a, b));
    inst ADDPv2i64(a: fpr128, b: fpr128) -> fpr128 = addpv2i64(a, b) encodes ThreeSame(Shape.v2i64 + Same.addp, d, a, b);
    for (V, CLASS) in [(v2i32, fpr64), (v4i32, fpr128)] {
        for NAME in [urecpe, ursqrte] {
            #[intrinsic("llvm.aarch64.neon", NAME, V)]
            op [<NAME V>](x: V) -> V opaque "it is an estimate";
            inst [<NAME:upper V>](x: CLASS) -> CLASS = [<NAME V>](x) encodes TwoMisc(Shape.V - Shape.v2i32 + Misc.NAME, d, x);
        }
    }
    #[intrinsic("llvm.aarch64.neon.abs")]
    op neon_abs<T: int>(x: T) -> T = abs(x);
    for (CLASS, BYTES) in [(fpr64, v8i8), (fpr128, v16i8)] {
        inst [<PMUL BYTES>](a: CLASS, b: CLASS) -> CLASS = clmul(a, b): BYTES encodes ThreeSame(Shape.BYTES + Same.PMUL, d, a, b);
    }
    #[intrinsic("llvm.aarch64.neon.pmul")]
    op neon_pmul<T: int>(a: T, b: T) -> T = clmul(a, b);

    for (NAME, OP) in [
        (sqadd, sadd_sat), (uqadd, uadd_sat), (sqsub, ssub_sat), (uqsub, usub_sat),
        (smin, smin), (smax, smax), (umin, umin), (umax, umax),
    ] {
        #[intrinsic("llvm.aarch64.neon", NAME)]
        op [<neon_ NAME>]<T: int>(a: T, b: T) -> T = OP(a, b);
    }
}}

/// There is an instruction for each operand that the result may replace.
fn blend(out: &mut Encoder, shape: i64, [d, mask, a, b]: [i64; 4]) {
    const ORR: i64 = 0b0100_0011;
    const BSL: i64 = 0b1010_0011;
    const BIT: i64 = 0b1100_0011;
    const BIF: i64 = 0b1110_0011;
    if d == mask || (d != a && d != b) {
        if d != mask {
            formats::ThreeSame(out, shape + ORR, d, mask, mask);
        }
        formats::ThreeSame(out, shape + BSL, d, a, b)
    } else if d == b {
        formats::ThreeSame(out, shape + BIT, d, a, mask)
    } else {
        formats::ThreeSame(out, shape + BIF, d, b, mask)
    }
}
