//! Arithmetic that only intrinsics and loose flags reach: approximations, directed rounding and packed products.

isel_macros::patterns! { math:
    for (OP, INTRINSIC, FLUSHING, NAME, MEANING) in [
        (rough_exp2, "ex2.approx.f32", "ex2.approx.ftz.f32", EX2_APPROX_f32, fexp2(x)),
        (rough_log2, "lg2.approx.f", "lg2.approx.ftz.f", LG2_APPROX_f32, flog2(x)),
        (rough_sine, "sin.approx.f", "sin.approx.ftz.f", SIN_APPROX_f32, fsin(x)),
        (rough_cosine, "cos.approx.f", "cos.approx.ftz.f", COS_APPROX_f32, fcos(x)),
        (rough_inverse_root, "rsqrt.approx.f", "rsqrt.approx.ftz.f", RSQRT_APPROX_f32, fdiv(1.0, fsqrt(x))),
    ] {
        #[intrinsic("llvm.nvvm", INTRINSIC)]
        op OP(x: f32) -> f32 means MEANING;
        inst NAME(x: b32, flush: Int = 0) -> b32 = OP(x);
        #[intrinsic("llvm.nvvm", FLUSHING)]
        op [<OP _flushing>](x: f32) -> f32 means MEANING;
        inst [<NAME _ftz>] as NAME(x: b32, flush: Int = 1) -> b32 = [<OP _flushing>](x);
    }
    for (INTRINSIC, FLUSH) in [("approx.d", 0), ("approx.ftz.d", 1)] {
        #[intrinsic("llvm.nvvm.rsqrt", INTRINSIC)]
        op [<rough_double_inverse_root_ FLUSH>](x: f64) -> f64 means fdiv(1.0, fsqrt(x));
        inst [<RSQRT_DOUBLE_ FLUSH>] as RSQRT_APPROX_f64(x: b64, flush: Int = FLUSH) -> b64 = [<rough_double_inverse_root_ FLUSH>](x);
    }
    for (OP, INTRINSIC, FLUSH) in [(rough_quotient, "div.approx.f", 0), (rough_quotient_flushing, "div.approx.ftz.f", 1)] {
        #[intrinsic("llvm.nvvm", INTRINSIC)]
        op OP(a: f32, b: f32) -> f32 means fdiv(a, b);
        inst [<DIVIDE_ FLUSH>] as DIV_APPROX_F32_rr(a: b32, b: b32, flush: Int = FLUSH) -> b32 = OP(a, b);
    }
    for (INTRINSIC, NAME, T, CLASS, MEANING) in [
        ("sqrt.approx.f", SQRT_APPROX_F, f32, b32, fsqrt(x)), ("sqrt.approx.ftz.f", SQRT_APPROX_FTZ_F, f32, b32, fsqrt(x)),
        ("rcp.approx.ftz.f", RCP_APPROX_FTZ_F, f32, b32, fdiv(1.0, x)), ("rcp.approx.ftz.d", RCP_APPROX_FTZ_D, f64, b64, fdiv(1.0, x)),
    ] {
        #[intrinsic("llvm.nvvm", INTRINSIC)]
        op [<NAME:lower>](x: T) -> T means MEANING;
        inst [<INT_NVVM_ NAME>](x: CLASS) -> CLASS = [<NAME:lower>](x);
    }
    #[approximate] {
        expand power_of_two: fexp2(x: f32) => rough_exp2(x);
        for (OP, ROUGH) in [(flog2, rough_log2), (fsin, rough_sine), (fcos, rough_cosine)] {
            expand loose_function: OP<afn>(x: f32) => ROUGH(x);
        }
    }

    for (SUFFIX, T, CLASS) in [(f, f32, b32), (d, f64, b64)] {
        for MODE in [rn, rz, rm, rp] {
            for (STEM, OPERANDS) in [(add, [a, b]), (mul, [a, b]), (div, [a, b]), (sqrt, [a]), (rcp, [a])] {
                #[intrinsic("llvm.nvvm", STEM, MODE, SUFFIX)]
                op [<STEM _ MODE _ T>](for X in OPERANDS { X: T }) -> T opaque "it has a rounding of its own";
                inst [<INT_NVVM_ STEM:upper _ MODE:upper _ SUFFIX:upper>](for X in OPERANDS { X: CLASS }) -> CLASS
                    = [<STEM _ MODE _ T>](for X in OPERANDS { X });
            }
            #[intrinsic("llvm.nvvm.fma", MODE, SUFFIX)]
            op [<fma_ MODE _ T>](a: T, b: T, c: T) -> T opaque "it has a rounding of its own";
            inst [<INT_NVVM_FMA_ MODE _ T>](a: CLASS, b: CLASS, c: CLASS) -> CLASS = [<fma_ MODE _ T>](a, b, c);
        }
        for (MODE, TO_INT, TO_FLOAT) in [(rn, 1, 5), (rz, 2, 6), (rm, 3, 7), (rp, 4, 8)] {
            for (WORD, NAME, INT, INTEGERS) in [(i, s32, i32, b32), (ui, u32, i32, b32), (ll, s64, i64, b64), (ull, u64, i64, b64)] {
                #[intrinsic("llvm.nvvm", [<SUFFIX 2 WORD>], MODE)]
                op [<NAME _of_ T _ MODE>](x: T) -> INT opaque "it has a rounding of its own";
                inst [<CVT_ NAME _ T _ MODE>] as [<CVT_ NAME _ T>](x: CLASS, mode: Int = TO_INT) -> INTEGERS = [<NAME _of_ T _ MODE>](x);
                #[intrinsic("llvm.nvvm", [<WORD 2 SUFFIX>], MODE)]
                op [<T _of_ NAME _ MODE>](x: INT) -> T opaque "it has a rounding of its own";
                inst [<CVT_ T _ NAME _ MODE>] as [<CVT_ T _ NAME>](x: INTEGERS, mode: Int = TO_FLOAT) -> CLASS = [<T _of_ NAME _ MODE>](x);
            }
        }
        #[intrinsic("llvm.nvvm.saturate", SUFFIX)]
        op [<saturate_ T>](x: T) -> T means select(fcmp<ogt>(x, 0.0), fminnum(x, 1.0), 0.0);
        inst [<SATURATE_ T>] as [<CVT_ T _ T>](x: CLASS, mode: Int = 32) -> CLASS = [<saturate_ T>](x);
    }
    for (MODE, TO_INT, TO_FLOAT) in [(rn, 17, 5), (rz, 18, 6), (rm, 19, 7), (rp, 20, 8)] {
        for (STEM, OPERANDS) in [(add, [a, b]), (mul, [a, b]), (div, [a, b]), (sqrt, [a]), (rcp, [a])] {
            #[intrinsic("llvm.nvvm", STEM, MODE, "ftz.f")]
            op [<STEM _ MODE _flushing>](for X in OPERANDS { X: f32 }) -> f32 opaque "it has a rounding of its own";
            inst [<INT_NVVM_ STEM:upper _ MODE:upper _FTZ_F>](for X in OPERANDS { X: b32 }) -> b32 = [<STEM _ MODE _flushing>](for X in OPERANDS { X });
        }
        #[intrinsic("llvm.nvvm.fma", MODE, "ftz.f")]
        op [<fma_ MODE _flushing>](a: f32, b: f32, c: f32) -> f32 opaque "it has a rounding of its own";
        inst [<INT_NVVM_FMA_ MODE _ftz_f32>](a: b32, b: b32, c: b32) -> b32 = [<fma_ MODE _flushing>](a, b, c);
        for (WORD, NAME, INT, CLASS) in [(i, s32, i32, b32), (ui, u32, i32, b32), (ll, s64, i64, b64), (ull, u64, i64, b64)] {
            #[intrinsic("llvm.nvvm", [<f2 WORD>], MODE, ftz)]
            op [<NAME _ MODE _flushing>](x: f32) -> INT opaque "it has a rounding of its own";
            inst [<CVT_ NAME _ MODE _ftz>] as [<CVT_ NAME _f32>](x: b32, mode: Int = TO_INT) -> CLASS = [<NAME _ MODE _flushing>](x);
        }
        #[intrinsic("llvm.nvvm.d2f", MODE)]
        op [<single_ MODE>](x: f64) -> f32 opaque "it has a rounding of its own";
        inst [<CVT_single_ MODE>] as CVT_f32_f64(x: b64, mode: Int = TO_FLOAT) -> b32 = [<single_ MODE>](x);
    }
    for (NAME, OP, MODE) in [(round, froundeven, 17), (trunc, ftrunc, 18), (floor, ffloor, 19), (ceil, fceil, 20)] {
        for (SUFFIX, T) in [(f, f32), (d, f64)] {
            #[intrinsic("llvm.nvvm", NAME, SUFFIX)]
            op [<NAME _ T>](x: T) -> T = OP(x);
        }
        #[intrinsic("llvm.nvvm", NAME, "ftz.f")]
        op [<NAME _flushing>](x: f32) -> f32 opaque "it flushes denormals";
        inst [<NAME:upper _FTZ>] as CVT_f32_f32(x: b32, mode: Int = MODE) -> b32 = [<NAME _flushing>](x);
    }
    for (KIND, STEM, NUMBER_WINS, NAN_WINS) in [(fmin, MIN, minimumnum, fminimum), (fmax, MAX, maximumnum, fmaximum)] {
        for (SUFFIX, T) in [(f, f32), (d, f64)] {
            #[intrinsic("llvm.nvvm", KIND, SUFFIX)]
            op [<KIND _ T>](a: T, b: T) -> T = [<NUMBER_WINS _ T>](a, b);
        }
        #[intrinsic("llvm.nvvm", KIND, "nan.f")]
        op [<KIND _or_nan>](a: f32, b: f32) -> f32 = NAN_WINS(a, b);
        for (INTRINSIC, TAG, OPCODE) in [("ftz.f", number, _f32_rr), ("ftz.nan.f", nan, _NAN_f32_rr)] {
            #[intrinsic("llvm.nvvm", KIND, INTRINSIC)]
            op [<KIND _flushing_ TAG>](a: f32, b: f32) -> f32 opaque "it flushes denormals";
            inst [<STEM _FTZ_ TAG>] as [<STEM OPCODE>](a: b32, b: b32, flush: Int = 1) -> b32 = [<KIND _flushing_ TAG>](a, b);
        }
    }
    for (INTRINSIC, NAME, T, CLASS) in [(f32, ABS_F32, f32, b32), ("ftz.f32", ABS_F32_FTZ, f32, b32), (f64, ABS_F64, f64, b64)] {
        #[intrinsic("llvm.nvvm.fabs", INTRINSIC)]
        op [<NAME:lower>](x: T) -> T opaque "it has a NaN of its own";
        inst NAME(x: CLASS) -> CLASS = [<NAME:lower>](x);
    }
    #[intrinsic("llvm.nvvm.lohi.i2d")]
    op double_of_words(low: i32, high: i32) -> f64 = bitcast(or(zext(low), shl(zext(high), 32)): i64);
    #[intrinsic("llvm.nvvm.d2i.hi")]
    op high_word(x: f64) -> i32 means trunc(srl(bitcast(x): i64, 32));
    inst HIGH_WORD as I64toI32H(x: b64) -> b32 = high_word(x);
    #[intrinsic("llvm.nvvm.d2i.lo")]
    op low_word(x: f64) -> i32 means trunc(bitcast(x): i64);
    inst I64toI32L(x: b64) -> b32 = low_word(x);
    #[intrinsic("llvm.nvvm.fns")]
    op nth_set_bit(mask: i32, base: i32, offset: i32) -> i32 opaque "it searches in either direction";
    inst INT_FNS_rrr(mask: b32, base: b32, offset: b32) -> b32 = nth_set_bit(mask, base, offset);
    #[intrinsic("llvm.nvvm.sqrt.f")]
    op exact_root(x: f32) -> f32 means fsqrt(x);
    expand exact_root: exact_root(x) => fsqrt(x);
    #[intrinsic("llvm.nvvm.f2tf32.rna")]
    op to_tf32(x: f32) -> i32 opaque "no type has its precision";
    inst CVT_to_tf32_rna(x: b32) -> b32 = to_tf32(x);

    for (INTRINSIC, OP, T) in [
        ("mulhi.s", mulhs, i16), ("mulhi.us", mulhu, i16), ("mulhi.i", mulhs, i32), ("mulhi.ui", mulhu, i32), ("mulhi.ll", mulhs, i64), ("mulhi.ull", mulhu, i64),
    ] {
        #[intrinsic("llvm.nvvm", INTRINSIC)]
        op [<OP _ T>](a: T, b: T) -> T means OP(a, b);
        expand high_half: [<OP _ T>](a, b) => OP(a, b);
    }
    fragment field_i(x) = sra(shl(x, 8), 8);
    fragment field_ui(x) = and(x, 0xff_ffff);
    for SIGN in [i, ui] {
        #[intrinsic("llvm.nvvm.mul24", SIGN)]
        op [<short_product_ SIGN>](a: i32, b: i32) -> i32 means mul([<field_ SIGN>](a), [<field_ SIGN>](b));
        inst [<INT_NVVM_MUL24_ SIGN:upper>](a: b32, b: b32) -> b32 = [<short_product_ SIGN>](a, b);
    }
    for (SIGN, LESS, T, CLASS) in [(s, slt, i16, b16), (us, ult, i16, b16), (i, slt, i32, b32), (ui, ult, i32, b32), (ll, slt, i64, b64), (ull, ult, i64, b64)] {
        #[intrinsic("llvm.nvvm.sad", SIGN)]
        op [<add_distance_ SIGN>](a: T, b: T, sum: T) -> T means add(select(icmp<LESS>(a, b), sub(b, a), sub(a, b)), sum);
        inst [<INT_NVVM_SAD_ SIGN:upper>](a: CLASS, b: CLASS, sum: CLASS) -> CLASS = [<add_distance_ SIGN>](a, b, sum);
    }
    fragment byte_s(x, start) = sext_in<i8>(srl(x, start));
    fragment byte_u(x, start) = and(srl(x, start), 0xff);
    for (A, B) in [(s, s), (s, u), (u, s), (u, u)] {
        fragment [<product_ A B>](a, b, start) = mul([<byte_ A>](a, start), [<byte_ B>](b, start));
        #[intrinsic("llvm.nvvm.idp4a", A, B)]
        op [<dot_ A B>](a: i32, b: i32, sum: i32) -> i32 means add(
            add(add([<product_ A B>](a, b, 0), [<product_ A B>](a, b, 8)), add([<product_ A B>](a, b, 16), [<product_ A B>](a, b, 24))),
            sum,
        );
        inst [<DOT4_ A B>](a: b32, b: b32, sum: b32) -> b32 = [<dot_ A B>](a, b, sum);
    }
}
