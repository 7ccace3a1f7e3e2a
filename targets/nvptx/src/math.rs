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
    #[intrinsic("llvm.nvvm.rsqrt.approx.d")]
    op rough_double_inverse_root(x: f64) -> f64 means fdiv(1.0, fsqrt(x));
    inst RSQRT_APPROX_f64(x: b64, flush: Int = 0) -> b64 = rough_double_inverse_root(x);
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
    for (SIGN, LESS) in [(i, slt), (ui, ult)] {
        #[intrinsic("llvm.nvvm.mul24", SIGN)]
        op [<short_product_ SIGN>](a: i32, b: i32) -> i32 means mul([<field_ SIGN>](a), [<field_ SIGN>](b));
        inst [<INT_NVVM_MUL24_ SIGN:upper>](a: b32, b: b32) -> b32 = [<short_product_ SIGN>](a, b);
        #[intrinsic("llvm.nvvm.sad", SIGN)]
        op [<add_distance_ SIGN>](a: i32, b: i32, sum: i32) -> i32 means add(select(icmp<LESS>(a, b), sub(b, a), sub(a, b)), sum);
        inst [<INT_NVVM_SAD_ SIGN:upper>](a: b32, b: b32, sum: b32) -> b32 = [<add_distance_ SIGN>](a, b, sum);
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
