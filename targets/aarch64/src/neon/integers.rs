//! Arithmetic, logic and compares on integer lanes.

use super::formats::formats;
use isel_core::encode::Encoder;

isel_macros::patterns! { integers: #[feature(neon)] {
    format Blend(shape, d, mask, a, b) = { blend(out, shape.value(), [d, mask, a, b].map(|register| register.value())) };
    codes Reduce { ADDV = 0b0_00_11011, SMAXV = 0b0_00_01010, SMINV = 0b0_00_11010, UMAXV = 0b1_00_01010, UMINV = 0b1_00_11010 }

    fragment vnot(x) = xor(x, splat(-1));
    fragment vneg(x) = sub(splat(0), x);
    for BITS in [8, 16, 32] {
        imm [<Left BITS>]: i32 in 0..=BITS - 1;
        imm [<Right BITS>]: i32 in 1..=BITS - 1;
    }
    imm Left64: i64 in 0..=63;
    imm Right64: i64 in 1..=63;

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
        inst [<CNT BYTES>](x: CLASS) -> CLASS = ctpop(x): BYTES encodes TwoMisc(Shape.BYTES + Misc.CNT, d, x);
        inst [<RBIT BYTES>](x: CLASS) -> CLASS = bitreverse(x): BYTES encodes TwoMisc(Shape.BYTES + Misc.RBIT, d, x);
    }

    for (V, CLASS, BITS) in [
        (v8i8, fpr64, 8), (v4i16, fpr64, 16), (v2i32, fpr64, 32),
        (v16i8, fpr128, 8), (v8i16, fpr128, 16), (v4i32, fpr128, 32), (v2i64, fpr128, 64),
    ] {
        for (NAME, OP) in [
            (ADD, add), (SUB, sub), (SQADD, sadd_sat), (UQADD, uadd_sat), (SQSUB, ssub_sat), (UQSUB, usub_sat),
        ] {
            inst [<NAME V>](a: CLASS, b: CLASS) -> CLASS = OP(a, b): V encodes ThreeSame(Shape.V + Same.NAME, d, a, b);
        }
        #[priority(1)]
        inst [<NEG V>](x: CLASS) -> CLASS = vneg(x): V encodes TwoMisc(Shape.V + Misc.NEG, d, x);
        inst [<ABS V>](x: CLASS) -> CLASS = abs(x): V encodes TwoMisc(Shape.V + Misc.ABS, d, x);

        inst [<SHL V _shift>](x: CLASS, n: [<Left BITS>]) -> CLASS = shl(x, splat(n)): V
            encodes ShiftLanes(Whole.CLASS, 0b01010, d, x, { BITS + n.value() });
        for (SIGN, SHIFT) in [(U, srl), (S, sra)] {
            inst [<SIGN SHR V _shift>](x: CLASS, n: [<Right BITS>]) -> CLASS = SHIFT(x, splat(n)): V
                encodes ShiftLanes(Whole.CLASS, Sign.SIGN, d, x, { 2 * BITS - n.value() });
            inst [<SIGN SRA V _shift>](sum: CLASS, x: CLASS, n: [<Right BITS>]) -> tied sum = add(sum, SHIFT(x, splat(n))): V
                encodes ShiftLanes(Whole.CLASS, Sign.SIGN + 0b00010, d, x, { 2 * BITS - n.value() });
            rule shift_lanes_right: SHIFT(x, n): V => [<SIGN SHL V>](x, [<NEG V>](n));
        }
        rule shift_lanes_left: shl(x, n): V => [<USHL V>](x, n);
        rule funnel: or(high @ shl(_, splat(const left)), srl(low, splat(const right))): V if left + right == BITS
            => [<USRA V _shift>](high, low, right);

        // The amount is the low byte of a lane, with its sign. A negative one shifts right.
        fragment [<low_byte V>](by) = sra(shl(by, splat(BITS - 8)), splat(BITS - 8));
        fragment [<unless_far V>](shifted, n) = and(shifted, icmp_mask<ult>(n, splat(BITS)));
        inst [<USHL V>](x: CLASS, by: CLASS) -> CLASS means {
            let n = [<low_byte V>](by: V);
            or([<unless_far V>](shl(x, n), n), [<unless_far V>](srl(x, vneg(n)), vneg(n)))
        } encodes ThreeSame(Shape.V + Same.USHL, d, x, by);
        inst [<SSHL V>](x: CLASS, by: CLASS) -> CLASS means {
            let n = [<low_byte V>](by: V);
            or([<unless_far V>](shl(x, n), n), and(sra(x, umin(vneg(n), splat(BITS - 1))), icmp_mask<slt>(n, splat(0))))
        } encodes ThreeSame(Shape.V + Same.SSHL, d, x, by);

        inst [<CMEQ V>](a: CLASS, b: CLASS) -> CLASS = icmp_mask<eq>(a: V, b) encodes ThreeSame(Shape.V + Same.CMEQ, d, a, b);
        inst [<CMTST V>](a: CLASS, b: CLASS) -> CLASS = icmp_mask<ne>(and(a: V, b), splat(0))
            encodes ThreeSame(Shape.V + Same.CMTST, d, a, b);
        expand differ: icmp_mask<ne>(a: V, b) => vnot(icmp_mask<eq>(a, b));
        for (NAME, COND, SWAPPED) in [(CMGE, sge, sle), (CMGT, sgt, slt), (CMHS, uge, ule), (CMHI, ugt, ult)] {
            inst [<NAME V>](a: CLASS, b: CLASS) -> CLASS = icmp_mask<COND>(a: V, b) encodes ThreeSame(Shape.V + Same.NAME, d, a, b);
            rule swapped: icmp_mask<SWAPPED>(a: V, b) => [<NAME V>](b, a);
        }
        for (NAME, COND) in [(CMEQ, eq), (CMGT, sgt), (CMLT, slt)] {
            inst [<NAME V rz>](x: CLASS) -> CLASS = icmp_mask<COND>(x: V, splat(0)) encodes TwoMisc(Shape.V + Misc.NAME, d, x);
        }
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
    }

    for (NAME, OP) in [(ADDV, reduce_add), (SMINV, reduce_smin), (SMAXV, reduce_smax), (UMINV, reduce_umin), (UMAXV, reduce_umax)] {
        for (V, CLASS) in [(v4i16, fpr64), (v8i16, fpr128)] {
            #[zeroes(fpr32)]
            inst [<NAME V v>](x: CLASS) -> fpr16 means bitcast(trunc(OP(x: V)): i16) encodes Across(Shape.V + Reduce.NAME, 0, d, x);
            rule reduce: OP(x: V) => FMOVSWr(fpr32 { hsub: [<NAME V v>](x), ..zero });
        }
        inst [<NAME v4i32v>](x: fpr128) -> fpr32 means bitcast(OP(x: v4i32)) encodes Across(Shape.v4i32 + Reduce.NAME, 0, d, x);
        rule reduce_words: OP(x: v4i32) => FMOVSWr([<NAME v4i32v>](x));
    }
    inst ADDPv2i64p(x: fpr128) -> fpr64 means bitcast(reduce_add(x: v2i64)): f64 encodes Across(Shape.v2i64 + Reduce.ADDV, 1, d, x);
    rule sum_longs: reduce_add(x: v2i64) => FMOVDXr(ADDPv2i64p(x));
    for (V, CLASS, WIDE) in [(v8i8, fpr64, v8i16), (v16i8, fpr128, v16i16)] {
        #[zeroes(fpr32)]
        inst [<UADDLV V v>](x: CLASS) -> fpr16 means bitcast(trunc(reduce_add(zext(x: V): WIDE)): i16)
            encodes Across(Shape.V + Sign.U + 0b00011, 0, d, x);
        rule sum_bytes: reduce_add(x: V) => UMOVvi8(fpr128 { hsub: [<UADDLV V v>](x), ..undef }, 0);
    }
    rule count_ones32: ctpop(x) => FMOVSWr(fpr32 { hsub: UADDLVv8i8v(CNTv8i8(fpr64 { ssub: FMOVWSr(x), ..zero })), ..zero });
    rule count_ones64: ctpop(x) => gpr64 { sub_32: FMOVSWr(fpr32 { hsub: UADDLVv8i8v(CNTv8i8(FMOVXDr(x))), ..zero }), ..zero };

    for (NAME, OP) in [
        (sqadd, sadd_sat), (uqadd, uadd_sat), (sqsub, ssub_sat), (uqsub, usub_sat),
        (smin, smin), (smax, smax), (umin, umin), (umax, umax),
    ] {
        #[intrinsic("llvm.aarch64.neon", NAME)]
        op [<neon_ NAME>]<T: int>(a: T, b: T) -> T means OP(a, b);
        expand generic: [<neon_ NAME>](a, b) => OP(a, b);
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
