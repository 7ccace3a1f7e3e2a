//! Floating point. Integers pass through a float register on their way to and from floats.

isel_macros::patterns! { floats:
    inst WIDEN as COPY(x: f4rc) -> f8rc = fpext(x);
    inst MTVSRD(x: g8rc) -> f8rc = bitcast(x);
    inst MFVSRD(x: f8rc) -> g8rc = bitcast(x);
    inst XXLXORdpz() -> f8rc = 0.0;
    inst XXLXORspz() -> f4rc = 0.0;
    rule single_constant: const c: f32 => LFS(toc_low(pool(c)), ADDIStocHA8(pool(c)));
    rule double_constant: const c: f64 => LFD(toc_low(pool(c)), ADDIStocHA8(pool(c)));
    // The copy keeps a NaN signalling.
    inst AS_DOUBLE as COPY(x: f4rc) -> f8rc
        means select(icmp<ult>(sub(and(bitcast(x): i32, 0x7fff_ffff), 0x7f80_0001), 0x3f_ffff), bitcast(0x7ff4_0000_0000_0000: i64), fpext(x));
    inst NARROW as COPY(x: f8rc) -> f4rc means {
        let is_quiet_nan = icmp<uge>(and(bitcast(x): i64, 0x7fff_ffff_ffff_ffff), 0x7ff8_0000_0000_0000);
        select(or(fcmp<oeq>(fpext(fptrunc(x): f32), x), is_quiet_nan), fptrunc(x), undef)
    };
    rule load_bits: bitcast(load(Displaced(base, offset)): i64): f64 => LFD(offset, base);
    #[prefer(-1)]
    rule store_bits: store(bitcast(x: f64): i64, Displaced(base, offset)) => STFD(x, offset, base);

    fragment negative_float(x) = fneg(fabs(x));
    fragment Fused(a, b, c) = fma(a, b, c) | fmuladd(a, b, c) | fadd<contract>(fmul<contract>(a, b), c);
    fragment FusedDifference(a, b, c) = fma(a, b, fneg(c)) | fmuladd(a, b, fneg(c)) | fsub<contract>(fmul<contract>(a, b), c);
    // Where the two are equal, `c - a * b` is +0 and `-(a * b - c)` is -0.
    fragment NegatedDifference(a, b, c) = fneg(FusedDifference(a, b, c)) | fma<nsz>(fneg(a), b, c) | fsub<contract, nsz>(c, fmul<contract>(a, b));
    for (P, FPR) in [(S, f4rc), (D, f8rc)] {
        inst [<FNABS P>](x: FPR) -> FPR = negative_float(x);
        inst [<FCPSGN P>](sign: FPR, x: FPR) -> FPR = fcopysign(x, sign);
    }
    #[reads(rm)]
    for (DIFFERENCE, NEGATED_SUM, NEGATED_DIFFERENCE, FPR) in [(FMSUBS, FNMADDS, FNMSUBS, f4rc), (FMSUB, FNMADD, FNMSUB, f8rc)] {
        inst DIFFERENCE(a: FPR, b: FPR, c: FPR) -> FPR means fma(a, b, fneg(c));
        inst NEGATED_SUM(a: FPR, b: FPR, c: FPR) -> FPR means fneg(fma(a, b, c));
        inst NEGATED_DIFFERENCE(a: FPR, b: FPR, c: FPR) -> FPR means fneg(fma(a, b, fneg(c)));
        rule fused_difference: FusedDifference(a, b, c) => DIFFERENCE(a, b, c);
        rule negated_sum: fneg(Fused(a, b, c)) => NEGATED_SUM(a, b, c);
        rule negated_difference: NegatedDifference(a, b, c) => NEGATED_DIFFERENCE(a, b, c);
    }
    #[reads(rm)] {
        for (NAME, OP) in [(XSMINDP, fminnum), (XSMAXDP, fmaxnum)] {
            inst NAME(a: f8rc, b: f8rc) -> f8rc = OP(a, b);
            rule of_singles: OP(a, b): f32 => NARROW(NAME(AS_DOUBLE(a), AS_DOUBLE(b)));
        }
        inst XSRDPIC(x: f8rc) -> f8rc = frint(x);
    }
    rule round_single: frint(x): f32 => NARROW(XSRDPIC(WIDEN(x)));
    inst MTVSRWA(x: gprc) -> f8rc = bitcast(sext(x): i64);
    inst MTVSRWZ(x: gprc) -> f8rc = bitcast(zext(x): i64);

    #[reads(rm)] {
        inst FRSP(x: f8rc) -> f4rc = fptrunc(x);
        for (P, FPR, NAMES, FUSED, ROOT, OF_SIGNED, OF_UNSIGNED) in [
            (S, f4rc, [(FADDS, fadd), (FSUBS, fsub), (FMULS, fmul), (FDIVS, fdiv)], FMADDS, FSQRTS, FCFIDS, FCFIDUS),
            (D, f8rc, [(FADD, fadd), (FSUB, fsub), (FMUL, fmul), (FDIV, fdiv)], FMADD, FSQRT, FCFID, FCFIDU),
        ] {
            for (NAME, OP) in NAMES {
                inst NAME(a: FPR, b: FPR) -> FPR = OP(a, b);
            }
            inst FUSED(a: FPR, b: FPR, c: FPR) -> FPR means fma(a, b, c);
            rule multiply_add: Fused(a, b, c) => FUSED(a, b, c);
            inst ROOT(x: FPR) -> FPR = fsqrt(x);
            for (NAME, OP) in [(FNEG, fneg), (FABS, fabs), (FRIM, ffloor), (FRIP, fceil), (FRIZ, ftrunc), (FRIN, fround)] {
                inst [<NAME P>](x: FPR) -> FPR = OP(x);
            }
            for (NAME, TO_FLOAT, MOVE) in [(OF_SIGNED, sitofp, MTVSRWA), (OF_UNSIGNED, uitofp, MTVSRWZ)] {
                inst NAME(bits: f8rc) -> FPR means TO_FLOAT(bitcast(bits): i64);
                rule to_float: TO_FLOAT(x) => NAME(MTVSRD(x));
                rule word_to_float: TO_FLOAT(x: i32) => NAME(MOVE(x));
                rule load_as_float: TO_FLOAT(load(Displaced(base, offset)): i64) => NAME(LFD(offset, base));
            }
        }
        for (NAME, TO_INT) in [(FCTIDZ, fptosi), (FCTIDUZ, fptoui)] {
            inst NAME(x: f8rc) -> f8rc means bitcast(TO_INT(x): i64);
            rule to_int: TO_INT(x) => MFVSRD(NAME(x));
            #[prefer(-1)]
            rule store_as_int: store(TO_INT(x): i64, Displaced(base, offset)) => STFD(NAME(x), offset, base);
            for (TO_FLOAT, OF_BITS) in [(sitofp, FCFID), (uitofp, FCFIDU)] {
                rule there_and_back: TO_FLOAT(TO_INT(x): i64) => OF_BITS(NAME(x));
            }
            rule to_word: TO_INT(x): i32 => MFVSRD(NAME(x)).sub_32;
            expand single_to_int: TO_INT(x: f32): T => TO_INT(fpext(x): f64);
        }
    }
}
