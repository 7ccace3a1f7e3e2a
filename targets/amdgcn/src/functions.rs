//! Functions of floats that need a library elsewhere, and the steps that libraries take with intrinsics.

isel_macros::patterns! { functions:
    fragment power_of_two(whole, fraction) = scale_f32(rough_exp2(fraction), fptosi(whole));
    // Each constant is the sum of two floats, and what the first product loses is kept.
    #[intrinsic("exp10f")]
    op power_of_ten(x: f32) -> f32 means fpow(10.0, x);
    #[approximate] {
        for (OP, FIRST, SECOND, LEAST, MOST) in [
            (fexp, 1.4426950216293335, 1.925963033500011e-8, -103.97208404541016, 88.72283935546875),
            (power_of_ten, 3.321928024291992, 7.059536955011936e-8, -45.154502868652344, 38.53184127807617),
        ] {
            expand exponential: OP(x: f32) => {
                let product = fmul(x, FIRST);
                let whole = froundeven(product);
                let rest = fadd(fsub(product, whole), fma(x, SECOND, fma(x, FIRST, fneg(product))));
                let power = select(fcmp<olt>(x, LEAST), 0.0, power_of_two(whole, rest));
                select(fcmp<ogt>(x, MOST), bitcast(0x7f80_0000: i32), power)
            };
        }
        for (OP, FIRST, SECOND) in [(flog, 0.6931471228599548, 5.7699988786907856e-8), (flog10, 0.3010299801826477, 1.5481333491607074e-8)] {
            expand scaled_logarithm: OP(x: f32) => {
                let binary = flog2(x);
                let product = fmul(binary, FIRST);
                let exact = fadd(product, fma(binary, SECOND, fma(binary, FIRST, fneg(product))));
                select(fcmp<ole>(fabs(binary), 256.0), exact, binary)
            };
        }
        // A negative base needs a whole exponent, and an odd one keeps the sign.
        expand power: fpow(x: f32, y) => {
            let magnitude = fexp2(product_or_zero(y, flog2(fabs(x))));
            let half = fmul(y, 0.5);
            let signed = select(fcmp<oeq>(fsub(half, ffloor(half)), 0.5), fcopysign(magnitude, x), magnitude);
            select(and(fcmp<olt>(x, 0.0), fcmp<une>(ftrunc(y), y)), rough_log2(-1.0), signed)
        };
        #[prefer(1)]
        expand loose_root: fsqrt<afn>(x: f32) => rough_root_f32(x);
        #[priority(2)]
        rule loose_quotient: fdiv<afn>(a: f32, b) => fmul(a, reciprocal_f32(b));
    }
    #[intrinsic("__powisf2")]
    op whole_power(x: f32, n: i32) -> f32 = {
        let magnitude = fexp2(product_or_zero(sitofp(n), flog2(fabs(x))));
        select(icmp<eq>(and(n, 1), 0), magnitude, fcopysign(magnitude, x))
    };
    for (T, LDEXP, FREXP) in [(f32, ldexpf, frexpf), (f64, ldexp, frexp)] {
        #[intrinsic(LDEXP)]
        op LDEXP(x: T, exponent: i32) -> T opaque "no operation scales a float";
        expand library_scale: LDEXP(x, exponent) => [<scale_ T>](x, exponent);
        #[intrinsic(FREXP)]
        op FREXP(x: T) -> (T, i32) opaque "no operation takes a float apart";
        expand library_take_apart: FREXP(x) => ([<mantissa_ T>](x), [<exponent_ T>](x));
    }
    for T in [f32, f64] {
        for (NAME, ROUND, INT) in [
            (lrint, froundeven, i32), (lrint, froundeven, i64), (llrint, froundeven, i64), (lround, fround, i32), (lround, fround, i64), (llround, fround, i64),
        ] {
            #[intrinsic("llvm", NAME, INT, T)]
            op [<NAME _ INT _ T>](x: T) -> INT = fptosi(ROUND(x));
        }
    }

    #[intrinsic("llvm.amdgcn.fmul.legacy")]
    op product_or_zero(a: f32, b: f32) -> f32 means select(or(fcmp<oeq>(a, 0.0), fcmp<oeq>(b, 0.0)), 0.0, fmul(a, b));
    #[intrinsic("llvm.amdgcn.trig.preop.f64")]
    op digits_of_turn(x: f64, segment: i32) -> f64 opaque "it reads a table";
    #[reads(mode, exec)] {
        inst V_MUL_LEGACY_F32_e64(am: Int = 0, a: vgpr_32, bm: Int = 0, b: vgpr_32, clamp: Int = 0, scale: Int = 0) -> vgpr_32 = product_or_zero(a, b);
        inst V_TRIG_PREOP_F64_e64(xm: Int = 0, x: vreg_64, sm: Int = 0, segment: vgpr_32, clamp: Int = 0, scale: Int = 0) -> vreg_64
            = digits_of_turn(x, segment);
        for (OP, INTRINSIC, NAME, REASON) in [
            (median, "fmed3.f32", MED3, "its result for a NaN depends on the mode"),
            (cube_face, cubeid, CUBEID, "it finds the face of a cube map"), (cube_axis, cubema, CUBEMA, "it finds the face of a cube map"),
            (cube_s, cubesc, CUBESC, "it finds the face of a cube map"), (cube_t, cubetc, CUBETC, "it finds the face of a cube map"),
        ] {
            #[intrinsic("llvm.amdgcn", INTRINSIC)]
            op OP(a: f32, b: f32, c: f32) -> f32 opaque REASON;
            inst [<V_ NAME _F32_e64>](
                am: Int = 0, a: vgpr_32, bm: Int = 0, b: vgpr_32, cm: Int = 0, c: vgpr_32, clamp: Int = 0, scale: Int = 0,
            ) -> vgpr_32 = OP(a, b, c);
        }
    }

    // The classes are two of NaNs, and then the others from the least up.
    for (T, F, CLASS, BITS, MAGNITUDE, NORMAL, INFINITY, QUIET) in [
        (i32, F16, vgpr_32, (sext_in<i16>(x)), 0x7fff, 0x400, 0x7c00, 0x7e00),
        (f32, F32, vgpr_32, (bitcast(x): i32), 0x7fff_ffff, 0x80_0000, 0x7f80_0000, 0x7fc0_0000),
        (f64, F64, vreg_64, (bitcast(x): i64), 0x7fff_ffff_ffff_ffff, 0x10_0000_0000_0000, 0x7ff0_0000_0000_0000, 0x7ff8_0000_0000_0000),
    ] {
        #[intrinsic("llvm.amdgcn.class", [<F:lower>])]
        op [<is_in_classes_ F:lower>](x: T, classes: i32) -> bool means {
            let size = and(BITS, MAGNITUDE);
            let rank = add(add(icmp<ne>(size, 0), icmp<uge>(size, NORMAL)), icmp<eq>(size, INFINITY));
            let of_number = select(icmp<slt>(BITS, 0), sub(5, rank), add(rank, 6));
            and(srl(classes, select(icmp<ugt>(size, INFINITY), icmp<uge>(size, QUIET), of_number)), 1)
        };
        #[reads(exec)]
        inst [<V_CMP_CLASS_ F _e64>](how: Int = 0, x: CLASS, classes: vgpr_32) -> sgpr_64 = ballot([<is_in_classes_ F:lower>](x, classes));
        rule class_truth: [<is_in_classes_ F:lower>](x, classes) => MASK_BIT([<V_CMP_CLASS_ F _e64>](x, classes));
    }
    for (T, F, CLASS, MOST) in [(f32, F32, vgpr_32, 3.4028234663852886e38), (f64, F64, vreg_64, 1.7976931348623157e308)] {
        #[intrinsic("llvm.amdgcn.rsq.clamp", T)]
        op [<finite_inverse_root_ T>](x: T) -> T = fmaxnum(fminnum([<inverse_root_ T>](x), MOST), fneg(MOST));

        #[intrinsic("llvm.amdgcn.div.scale", T)]
        op [<scale_operand_ T>](a: T, b: T, of_dividend: const i32) -> (T, i32) opaque "it is a step of a division";
        for (WHICH, SCALED) in [(0, bottom), (_, top)] {
            rule scale_operand: [<scale_operand_ T>](a, b, WHICH) => {
                let top = a as CLASS;
                let bottom = b as CLASS;
                let (scaled, is_scaled) = [<V_DIV_SCALE_ F _e64>](SCALED, bottom, top);
                (scaled, MASK_BIT(is_scaled))
            };
        }
        #[intrinsic("llvm.amdgcn.div.fmas", T)]
        op [<unscale_ T>](a: T, b: T, c: T, is_scaled: bool) -> T opaque "it is a step of a division";
        rule unscale: [<unscale_ T>](a, b, c, is_scaled) => [<V_DIV_FMAS_ F _e64>](a, b, c, V_CMP_NE_U32_e32(is_scaled));
        #[intrinsic("llvm.amdgcn.div.fixup", T)]
        op [<settle_quotient_ T>](x: T, divisor: T, dividend: T) -> T opaque "it is a step of a division";
        rule settle_quotient: [<settle_quotient_ T>](x, divisor, dividend) => [<V_DIV_FIXUP_ F _e64>](x, divisor, dividend);
    }
}
