//! Float arithmetic. Each instruction states its rounding, so that `ptxas` fuses nothing, and none flushes denormals.

isel_macros::patterns! { floats:
    for (T, F, CLASS) in [(f16, F16, b16), (f32, F32, b32), (f64, F64, b64)] {
        inst [<MOV_ F _i>](c: [<Any_ T>]) -> CLASS = c;
        for (OP, MODE) in [(froundeven, 1), (ftrunc, 2), (ffloor, 3), (fceil, 4)] {
            inst [<ROUND_ OP _ T>] as [<CVT_ T _ T>](x: CLASS, mode: Int = MODE) -> CLASS = OP(x: T);
        }
        for OP in [frint, fnearbyint] {
            expand round_to_even: OP(x: T) => froundeven(x);
        }
    }

    for (T, NAME, FMA, CLASS, FLUSH) in [
        (f16, f16, FMA_F16, b16, [flush]), (v2f16, f16x2, FMA_F16x2, b32, [flush]), (f32, f32, FMA_F32, b32, [flush]), (f64, f64, FMA_F64, b64, []),
    ] {
        for (OP, STEM) in [(fadd, FADD), (fsub, FSUB), (fmul, FMUL)] {
            inst [<STEM _rn NAME rr>](a: CLASS, b: CLASS, for F in FLUSH { F: Int = 0 }) -> CLASS = OP(a: T, b);
        }
        inst [<FMA rrr>](a: CLASS, b: CLASS, c: CLASS, for F in FLUSH { F: Int = 0 }) -> CLASS = fma(a: T, b, c);
        expand fused: fmuladd(a: T, b, c) => fma(a, b, c);
        #[priority(1)]
        rule contracted: fadd<contract>(fmul<contract>(a: T, b), c) => [<FMA rrr>](a, b, c);
        for (OP, STEM, NUMBER_WINS) in [(fminnum, MIN, minimumnum), (fmaxnum, MAX, maximumnum)] {
            // A signalling NaN loses against a number too.
            #[intrinsic("llvm", NUMBER_WINS, T)]
            op [<NUMBER_WINS _ T>](a: T, b: T) -> T means OP(fmaxnum(a, a), fmaxnum(b, b));
            inst [<STEM _ NAME _rr>](a: CLASS, b: CLASS, for F in FLUSH { F: Int = 0 }) -> CLASS = OP(a: T, b);
            inst [<NUMBER_ STEM _ T>] as [<STEM _ NAME _rr>](a: CLASS, b: CLASS, for F in FLUSH { F: Int = 0 }) -> CLASS = [<NUMBER_WINS _ T>](a, b);
        }
    }
    for (T, NAME, CLASS) in [(f16, f16, b16), (v2f16, f16x2, b32), (f32, f32, b32)] {
        for (OP, STEM) in [(fminimum, MIN), (fmaximum, MAX)] {
            inst [<STEM _NAN_ NAME _rr>](a: CLASS, b: CLASS, flush: Int = 0) -> CLASS = OP(a: T, b);
        }
    }

    for (T, BITS, CLASS, EXACT, FLUSH) in [(f32, 32, b32, _prec, [flush]), (f64, 64, b64, "", [])] {
        for (OP, STEM) in [(fadd, FADD), (fsub, FSUB), (fmul, FMUL)] {
            inst [<STEM _rn T ri>](a: CLASS, c: [<Any_ T>], for F in FLUSH { F: Int = 0 }) -> CLASS = OP(a, c);
        }
        for (OP, STEM) in [(fminnum, MIN), (fmaxnum, MAX)] {
            inst [<STEM _ T _ri>](a: CLASS, c: [<Any_ T>], for F in FLUSH { F: Int = 0 }) -> CLASS = OP(a, c);
        }
        inst [<FMA_F BITS rii>](a: CLASS, b: [<Any_ T>], c: [<Any_ T>], for F in FLUSH { F: Int = 0 }) -> CLASS = fma(a, b, c);
        inst [<FMA_F BITS rir>](a: CLASS, b: [<Any_ T>], c: CLASS, for F in FLUSH { F: Int = 0 }) -> CLASS = fma(a, b, c);
        inst [<FMA_F BITS rri>](a: CLASS, b: CLASS, c: [<Any_ T>], for F in FLUSH { F: Int = 0 }) -> CLASS = fma(a, b, c);
        inst [<FRCP BITS r EXACT>](x: CLASS, for F in FLUSH { F: Int = 0 }) -> CLASS = fdiv(1.0, x: T);
        inst [<FDIV BITS rr EXACT>](a: CLASS, b: CLASS, for F in FLUSH { F: Int = 0 }) -> CLASS = fdiv(a: T, b);
        inst [<FDIV BITS ri EXACT>](a: CLASS, c: [<Any_ T>], for F in FLUSH { F: Int = 0 }) -> CLASS = fdiv(a, c);
        inst [<FSQRT T>](x: CLASS, for F in FLUSH { F: Int = 0 }) -> CLASS = fsqrt(x: T);
        inst [<COPYSIGN_F BITS RT>](sign: CLASS, x: CLASS) -> CLASS = fcopysign(x: T, sign);
        expand round_away: fround(x: T) => {
            let whole = ftrunc(x);
            fadd(whole, fcopysign(select(fcmp<oge>(fabs(fsub(x, whole)), 0.5), 1.0, 0.0), x))
        };

        // `neg` may change a NaN in any way, so it only feeds arithmetic, where `ptxas` makes it a modifier.
        inst [<FNEG T>](x: CLASS, for F in FLUSH { F: Int = 0 }) -> CLASS means fsub(-0.0, x: T);
        rule subtract_product: fma(negated(a: T), b, c) => [<FMA_F BITS rrr>]([<FNEG T>](a), b, c);
        rule product_less: fma(a: T, b, negated(c)) => [<FMA_F BITS rrr>](a, b, [<FNEG T>](c));
        #[priority(1)] {
            rule contracted_difference: fsub<contract>(c, fmul<contract>(a: T, b)) => [<FMA_F BITS rrr>]([<FNEG T>](a), b, c);
            rule contracted_excess: fsub<contract>(fmul<contract>(a: T, b), c) => [<FMA_F BITS rrr>](a, b, [<FNEG T>](c));
        }
    }
    fragment negated(x) = fneg(x);
    for (T, INT, BITS, SIGN) in [(f16, i16, 16, 0x8000), (f32, i32, 32, 0x8000_0000), (f64, i64, 64, 0x8000_0000_0000_0000)] {
        rule flip_sign: fneg(x: T) => [<XOR_b BITS ri>](x, SIGN);
        rule clear_sign: fabs(x: T) => [<AND_b BITS ri>](x, SIGN - 1);
        rule float_bits: bitcast(x: T): INT => x;
        rule float_of_bits: bitcast(x: INT): T => x;
    }

    // Single precision has more than twice the digits of half, so rounding twice is harmless.
    expand half_quotient: fdiv(a: f16, b) => fptrunc(fdiv(fpext(a): f32, fpext(b)));
    for OP in [fsqrt, fround] { expand half_function: OP(x: f16) => fptrunc(OP(fpext(x): f32)); }

    rule pair: build_vector(a: f16, b): v2f16 => V2I16toI32(a, b);
    expand lane: extract(v: v2f16, index): f16 => bitcast(trunc(srl(bitcast(v): i32, shl(index, 4))): i16);
    expand with_lane: insert(v: v2f16, x: f16, index) => {
        let is_first = icmp<eq>(index, 0);
        build_vector(select(is_first, x, extract(v, 0): f16), select(is_first, extract(v, 1): f16, x))
    };
}
