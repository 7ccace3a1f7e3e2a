//! Constants, arithmetic, compares and conversions.

isel_macros::patterns! { numbers: #[clobbers(arguments)] {
    for (R, FIELD) in [(I32, Int32), (I64, Int64), (F32, Float32), (F64, Float64)] {
        inst [<CONST_ R>](c: FIELD) -> R = c;
        inst [<SELECT_ R>](a: R, b: R, condition: I32) -> R means select(icmp<ne>(condition, 0), a, b);
        rule select_if_set: select(icmp<ne>(x, 0), a, b) => [<SELECT_ R>](a, b, x);
        rule select_if_zero: select(icmp<eq>(x, 0), a, b) => [<SELECT_ R>](b, a, x);
        rule select: select(condition, a, b) => [<SELECT_ R>](a, b, condition);
    }

    for (R, T, TOP) in [(I32, i32, 31), (I64, i64, 63)] {
        for (NAME, OP) in [(ADD, add), (SUB, sub), (MUL, mul), (AND, and), (OR, or), (XOR, xor), (ROTL, rotl), (ROTR, rotr)] {
            inst [<NAME _ R>](a: R, b: R) -> R = OP(a, b);
        }
        for (NAME, OP) in [(DIV_S, sdiv), (DIV_U, udiv), (REM_S, srem), (REM_U, urem)] {
            inst [<NAME _ R>](a: R, b: R) -> R = OP(a, b);
        }
        // The engine knows better ways to do these, and they are shorter as they are.
        for (NAME, OP) in [(DIV_S, sdiv), (DIV_U, udiv), (REM_S, srem), (REM_U, urem), (ROTL, rotl), (ROTR, rotr)] {
            rule by_constant: OP(a, const c: T) => [<NAME _ R>](a, const c);
        }
        fragment [<Amount R>](n) = and(n, const mask: T) if mask & TOP == TOP | n;
        for (NAME, SHIFT) in [(SHL, shl), (SHR_U, srl), (SHR_S, sra)] {
            inst [<NAME _ R>](x: R, n: R) -> R means SHIFT(x, and(n, TOP));
            rule shift: SHIFT(x, [<Amount R>](n)) => [<NAME _ R>](x, n);
        }
        for (NAME, OP) in [(CLZ, ctlz), (CTZ, cttz), (POPCNT, ctpop)] {
            inst [<NAME _ R>](x: R) -> R = OP(x);
        }
        #[feature(sign_ext)] {
            inst [<R _EXTEND8_S_ R>](x: R) -> R = sext_in<i8>(x);
            inst [<R _EXTEND16_S_ R>](x: R) -> R = sext_in<i16>(x);
        }

        inst [<EQZ_ R>](x: R) -> I32 = icmp<eq>(x, 0);
        for (NAME, COND) in [
            (EQ, eq), (NE, ne), (LT_S, slt), (LE_S, sle), (GT_S, sgt), (GE_S, sge), (LT_U, ult), (LE_U, ule), (GT_U, ugt), (GE_U, uge),
        ] {
            inst [<NAME _ R>](a: R, b: R) -> I32 = icmp<COND>(a, b);
        }
    }
    #[feature(sign_ext)]
    inst I64_EXTEND32_S_I64(x: I64) -> I64 = sext_in<i32>(x);
    inst I32_WRAP_I64(x: I64) -> I32 = trunc(x);
    inst I64_EXTEND_U_I32(x: I32) -> I64 = zext(x);
    inst I64_EXTEND_S_I32(x: I32) -> I64 = sext(x);

    for (F, T, BITS) in [(F32, f32, I32), (F64, f64, I64)] {
        for (NAME, OP) in [(ADD, fadd), (SUB, fsub), (MUL, fmul), (DIV, fdiv), (MIN, fminimum), (MAX, fmaximum), (COPYSIGN, fcopysign)] {
            inst [<NAME _ F>](a: F, b: F) -> F = OP(a, b);
        }
        for (NAME, OP) in [(ABS, fabs), (NEG, fneg), (SQRT, fsqrt), (CEIL, fceil), (FLOOR, ffloor), (TRUNC, ftrunc), (NEAREST, froundeven)] {
            inst [<NAME _ F>](x: F) -> F = OP(x);
        }
        for OP in [frint, fnearbyint] {
            rule nearest: OP(x) => [<NEAREST_ F>](x);
        }

        for (NAME, COND) in [(EQ, oeq), (NE, une), (LT, olt), (LE, ole), (GT, ogt), (GE, oge)] {
            inst [<NAME _ F>](a: F, b: F) -> I32 = fcmp<COND>(a, b);
        }
        for (NAME, OPPOSITE) in [(LT, uge), (LE, ugt), (GT, ule), (GE, ult)] {
            rule unordered_or: fcmp<OPPOSITE>(a, b) => EQZ_I32([<NAME _ F>](a, b));
        }
        rule ordered: fcmp<ord>(a, b) => AND_I32([<EQ_ F>](a, a), [<EQ_ F>](b, b));
        rule unordered: fcmp<uno>(a, b) => OR_I32([<NE_ F>](a, a), [<NE_ F>](b, b));
        rule different: fcmp<one>(a, b) => OR_I32([<LT_ F>](a, b), [<GT_ F>](a, b));
        rule not_different: fcmp<ueq>(a, b) => EQZ_I32(OR_I32([<LT_ F>](a, b), [<GT_ F>](a, b)));

        inst [<F _REINTERPRET_ BITS>](x: BITS) -> F = bitcast(x);
        inst [<BITS _REINTERPRET_ F>](x: F) -> BITS = bitcast(x);
        for R in [I32, I64] {
            for (SIGN, TO_FLOAT, TO_INT, SATURATING, LETTER) in [(S, sitofp, fptosi, fptosi_sat, SINT), (U, uitofp, fptoui, fptoui_sat, UINT)] {
                inst [<F _CONVERT_ SIGN _ R>](x: R) -> F = TO_FLOAT(x);
                #[feature(saturating)] {
                    inst [<R _TRUNC_ SIGN _SAT_ F>](x: F) -> R = SATURATING(x);
                    rule to_int: TO_INT(x) => [<R _TRUNC_ SIGN _SAT_ F>](x);
                }
                // `llc` adds the branches that keep this one from trapping.
                inst [<FP_TO_ LETTER _ R _ F>](x: F) -> R = TO_INT(x);
            }
        }
    }
    inst F64_PROMOTE_F32(x: F32) -> F64 = fpext(x);
    inst F32_DEMOTE_F64(x: F64) -> F32 = fptrunc(x);
}}
