//! NEON's intrinsics for arithmetic.

isel_macros::patterns! { intrinsics: #[feature(neon)] #[needs(neon)] #[ends("14, $noreg")] {
    for (V, CLASS, BITS) in [(v8i8, dpr, 8), (v4i16, dpr, 16), (v2i32, dpr, 32), (v16i8, qpr, 8), (v8i16, qpr, 16), (v4i32, qpr, 32)] {
        // The amount is the low byte of a lane, with its sign. A negative one shifts right.
        fragment [<low_byte V>](by) = sra(shl(by: V, splat(BITS - 8)), splat(BITS - 8));
        fragment [<unless_far V>](shifted, n) = and(shifted, icmp_mask<ult>(n, splat(BITS)));
        fragment [<goes_right V>](by) = icmp_mask<slt>([<low_byte V>](by), splat(0));
        fragment [<limit_s V>](x) = xor(sra(x, splat(BITS - 1)), srl(splat(-1), splat(1)));
        fragment [<limit_u V>](x) = or(x, splat(-1));
        fragment [<right_s V>](x, n) = and(sra(x, umin(vneg(n), splat(BITS - 1))), icmp_mask<slt>(n, splat(0)));
        fragment [<right_u V>](x, n) = [<unless_far V>](srl(x, vneg(n)), vneg(n));

        for (S, SHIFT, LEAST, MOST) in [(s, sra, smin, smax), (u, srl, umin, umax)] {
            for (NAME, OP) in [(vmin, LEAST), (vmax, MOST)] {
                #[intrinsic("llvm.arm.neon", [<NAME S>], V)]
                op [<NAME S V>](a: V, b: V) -> V = OP(a, b);
            }
            for (NAME, OPCODE, MEANING) in [
                (vabd, VABD, sub(MOST(a, b), LEAST(a, b))),
                (vhadd, VHADD, add(and(a, b), SHIFT(xor(a, b), splat(1)))),
                (vrhadd, VRHADD, sub(or(a, b), SHIFT(xor(a, b), splat(1)))),
                (vhsub, VHSUB, sub(SHIFT(xor(a, b), splat(1)), and(vnot(a), b))),
                (vshift, VSHL, or([<unless_far V>](shl(a, [<low_byte V>](b)), [<low_byte V>](b)), [<right_ S V>](a, [<low_byte V>](b)))),
                (vrshift, VRSHL, blend(
                    [<goes_right V>](b),
                    sub([<vshift S V>](a, add(b, splat(1))), SHIFT([<vshift S V>](a, add(b, splat(1))), splat(1))),
                    [<vshift S V>](a, b),
                )),
                (vqshift, VQSHL, blend(
                    or([<goes_right V>](b), icmp_mask<eq>([<vshift S V>]([<vshift S V>](a, b), vneg(b)), a)),
                    [<vshift S V>](a, b),
                    [<limit_ S V>](a),
                )),
                (vqrshift, VQRSHL, blend([<goes_right V>](b), [<vrshift S V>](a, b), [<vqshift S V>](a, b))),
            ] {
                #[intrinsic("llvm.arm.neon", [<NAME S>], V)]
                op [<NAME S V>](a: V, b: V) -> V means MEANING;
                inst [<OPCODE _ S _ V>] as [<OPCODE S V>](a: CLASS, b: CLASS) -> CLASS = [<NAME S V>](a, b);
            }
            #[prefer(-1)]
            inst [<VABA S V>](sum: CLASS, a: CLASS, b: CLASS) -> tied sum = add(sum, [<vabd S V>](a, b));
            inst [<VRSHR S V>](x: CLASS, n: [<Back BITS>]) -> CLASS = [<vrshift S V>](x, splat(n));
            inst [<VQSHL S i V>](x: CLASS, n: [<Amount BITS>]) -> CLASS = [<vqshift S V>](x, splat(n));
        }

        #[intrinsic("llvm.arm.neon.vabs", V)]
        op [<vabs V>](x: V) -> V = abs(x);
        for (NAME, MEANING) in [
            (vqneg, ssub_sat(splat(0), x)), (vqabs, smax(x, ssub_sat(splat(0), x))), (vcls, sub(ctlz(xor(x, icmp_mask<slt>(x, splat(0)))), splat(1))),
        ] {
            #[intrinsic("llvm.arm.neon", NAME, V)]
            op [<NAME V>](x: V) -> V means MEANING;
            inst [<NAME:upper V>](x: CLASS) -> CLASS = [<NAME V>](x);
        }
    }
    for BITS in [8, 16, 32] {
        imm [<Back BITS>](n): i32 in -BITS..=-1 => { -n };
    }
    for (V, CLASS) in [(v1i64, dpr), (v2i64, qpr)] {
        for S in [s, u] {
            for (NAME, OPCODE) in [(vshift, VSHL), (vrshift, VRSHL), (vqshift, VQSHL), (vqrshift, VQRSHL)] {
                #[intrinsic("llvm.arm.neon", [<NAME S>], V)]
                op [<NAME S V>](a: V, b: V) -> V;
                inst [<OPCODE _ S _ V>] as [<OPCODE S V>](a: CLASS, b: CLASS) -> CLASS = [<NAME S V>](a, b);
            }
        }
    }
    for (V, OTHER) in [
        (v8i8, v2i32), (v4i16, v2i32), (v2i32, v8i8), (v1i64, v8i8), (v16i8, v4i32), (v8i16, v4i32), (v4i32, v16i8), (v2i64, v16i8),
    ] {
        fragment [<ones V>]() = bitcast(splat(-1): OTHER): V;
        fragment [<choice V>](mask, a, b) = bitcast(blend(bitcast(mask: V): OTHER, bitcast(a), bitcast(b))): V;
        #[intrinsic("llvm.arm.neon.vbsl", V)]
        op [<vbsl V>](mask: V, a: V, b: V) -> V = [<choice V>](mask, a, b);
        #[intrinsic("llvm.arm.neon.vqshiftsu", V)]
        op [<vqshiftsu V>](x: V, by: V) -> V = and([<vqshiftu V>](x, by), icmp_mask<sgt>(x, [<ones V>]()));
        #[intrinsic("llvm.arm.neon.vshiftins", V)]
        op [<vshiftins V>](old: V, x: V, by: V) -> V = [<choice V>]([<vshiftu V>]([<ones V>](), by), [<vshiftu V>](x, by), old);
    }

    for (NARROW, WHOLE, WIDE, HALF, BITS) in [(v8i8, v16i8, v8i16, v4i16, 8), (v4i16, v8i16, v4i32, v2i32, 16), (v2i32, v4i32, v2i64, v1i64, 32)] {
        fragment [<sides WIDE>](x) = bitcast(x: WIDE): WHOLE;
        fragment [<upper WIDE>](x) = low_half(unzip_odd([<sides WIDE>](x), [<sides WIDE>](x))): NARROW;
        fragment [<widened_s WIDE>](x) = sext(x: NARROW): WIDE;
        fragment [<widened_u WIDE>](x) = zext(x: NARROW): WIDE;
        fragment [<most_s WIDE>]() = [<widened_u WIDE>](srl(splat(-1), splat(1)));
        fragment [<most_u WIDE>]() = [<widened_u WIDE>](splat(-1));
        for (S, FROM, MEANING) in [
            (s, s, smax(smin(x, [<most_s WIDE>]()), [<widened_s WIDE>](shl(splat(1), splat(BITS - 1))))),
            (u, u, umin(x, [<most_u WIDE>]())),
            (su, s, smin(smax(x, xor(x, x)), [<most_u WIDE>]())),
        ] {
            #[intrinsic("llvm.arm.neon", [<vqmovn S>], NARROW)]
            op [<vqmovn S NARROW>](x: WIDE) -> NARROW means trunc(MEANING);
            inst [<VQMOVN S NARROW>](x: qpr) -> dpr = [<vqmovn S NARROW>](x);
            for (NAME, SHIFT) in [(vqshiftn, vshift), (vqrshiftn, vrshift)] {
                #[intrinsic("llvm.arm.neon", [<NAME S>], NARROW)]
                op [<NAME S NARROW>](x: WIDE, by: WIDE) -> NARROW = [<vqmovn S NARROW>]([<SHIFT FROM WIDE>](x, by));
            }
        }
        #[intrinsic("llvm.arm.neon.vrshiftn", NARROW)]
        op [<vrshiftn NARROW>](x: WIDE, by: WIDE) -> NARROW = trunc([<vrshiftu WIDE>](x, by));
        for OP in [add, sub] {
            #[intrinsic("llvm.arm.neon", [<vr OP hn>], NARROW)]
            op [<vr OP hn NARROW>](a: WIDE, b: WIDE) -> NARROW means [<upper WIDE>](add(OP(a, b), [<widened_u WIDE>](shl(splat(1), splat(BITS - 1)))));
            inst [<VR OP:upper HN NARROW>](a: qpr, b: qpr) -> dpr = [<vr OP hn NARROW>](a, b);
        }

        for (NAME, OPCODE, OP) in [(vpadd, VPADDi, add), (vpmins, VPMINs, smin), (vpmaxs, VPMAXs, smax), (vpminu, VPMINu, umin), (vpmaxu, VPMAXu, umax)] {
            #[intrinsic("llvm.arm.neon", NAME, NARROW)]
            op [<NAME NARROW>](a: NARROW, b: NARROW) -> NARROW means OP(unzip_even(a, b), unzip_odd(a, b));
            inst [<OPCODE BITS>](a: dpr, b: dpr) -> dpr = [<NAME NARROW>](a, b);
        }
        for S in [s, u] {
            #[intrinsic("llvm.arm.neon", [<vmull S>], WIDE)]
            op [<vmull S WIDE>](a: NARROW, b: NARROW) -> WIDE = mul([<widened_ S WIDE>](a), [<widened_ S WIDE>](b));
            #[intrinsic("llvm.arm.neon", [<vpaddl S>], WIDE)]
            op [<vpaddl S WHOLE>](x: WHOLE) -> WIDE
                means add([<widened_ S WIDE>](low_half(unzip_even(x, x))), [<widened_ S WIDE>](low_half(unzip_odd(x, x))));
            #[intrinsic("llvm.arm.neon", [<vpaddl S>], HALF)]
            op [<vpaddl S NARROW>](x: NARROW) -> HALF means low_half([<vpaddl S WHOLE>](concat(x, x)));
            for (FROM, TO, CLASS) in [(NARROW, HALF, dpr), (WHOLE, WIDE, qpr)] {
                #[intrinsic("llvm.arm.neon", [<vpadal S>], TO)]
                op [<vpadal S FROM>](sum: TO, x: FROM) -> TO = add(sum, [<vpaddl S FROM>](x));
                inst [<VPADDL S FROM>](x: CLASS) -> CLASS = [<vpaddl S FROM>](x);
                #[prefer(-1)]
                inst [<VPADAL S FROM>](sum: CLASS, x: CLASS) -> tied sum = add(sum, [<vpaddl S FROM>](x));
            }
        }
    }

    for (NARROW, WHOLE, WIDE, BITS) in [(v4i16, v8i16, v4i32, 16), (v2i32, v4i32, v2i64, 32)] {
        #[intrinsic("llvm.arm.neon.vqdmull", WIDE)]
        op [<vqdmull WIDE>](a: NARROW, b: NARROW) -> WIDE means sadd_sat([<vmulls WIDE>](a, b), [<vmulls WIDE>](a, b));
        inst [<VQDMULL WIDE>](a: dpr, b: dpr) -> qpr = [<vqdmull WIDE>](a, b);
        for (NAME, ROUNDING) in [(vqdmulh, 0), (vqrdmulh, 1)] {
            #[intrinsic("llvm.arm.neon", NAME, NARROW)]
            op [<NAME NARROW>](a: NARROW, b: NARROW) -> NARROW
                means [<upper WIDE>](sadd_sat([<vqdmull WIDE>](a, b), [<widened_u WIDE>](shl(splat(ROUNDING), splat(BITS - 1)))));
            #[intrinsic("llvm.arm.neon", NAME, WHOLE)]
            op [<NAME WHOLE>](a: WHOLE, b: WHOLE) -> WHOLE means concat([<NAME NARROW>](low_half(a), low_half(b)), [<NAME NARROW>](high_half(a), high_half(b)));
            for (V, CLASS) in [(NARROW, dpr), (WHOLE, qpr)] {
                inst [<NAME:upper V>](a: CLASS, b: CLASS) -> CLASS = [<NAME V>](a, b);
            }
        }
    }
    #[intrinsic("llvm.arm.neon.vmullp.v8i16")]
    op vmullp(a: v8i8, b: v8i8) -> v8i16 means clmul(zext(a), zext(b));
    inst VMULLp8(a: dpr, b: dpr) -> qpr = vmullp(a, b);

    for (R, CLASS, BYTES, WORDS, FLOATS) in [(d, dpr, v8i8, v2i32, v2f32), (q, qpr, v16i8, v4i32, v4f32)] {
        #[intrinsic("llvm.arm.neon.vmulp", BYTES)]
        op [<vmulp BYTES>](a: BYTES, b: BYTES) -> BYTES = clmul(a, b);
        inst [<VMULp R>](a: CLASS, b: CLASS) -> CLASS = clmul(a, b): BYTES;
        #[intrinsic("llvm.arm.neon.vbsl", FLOATS)]
        op [<vbsl FLOATS>](mask: FLOATS, a: FLOATS, b: FLOATS) -> FLOATS = bitcast([<vbsl WORDS>](bitcast(mask), bitcast(a), bitcast(b)));
        for NAME in [vrecpe, vrsqrte] {
            for (V, FORM) in [(WORDS, R), (FLOATS, f R)] {
                #[intrinsic("llvm.arm.neon", NAME, V)]
                op [<NAME V>](x: V) -> V opaque "it is an estimate";
                inst [<NAME:upper FORM>](x: CLASS) -> CLASS = [<NAME V>](x);
            }
        }
        for (NAME, OPCODE, V) in [
            (vrecps, VRECPS, FLOATS), (vrsqrts, VRSQRTS, FLOATS), (vmins, VMIN, FLOATS), (vmaxs, VMAX, FLOATS), (vabds, VABD, FLOATS),
            (vacge, VACGE, WORDS), (vacgt, VACGT, WORDS),
        ] {
            #[intrinsic("llvm.arm.neon", NAME, V)]
            op [<NAME FLOATS>](a: FLOATS, b: FLOATS) -> V opaque "it flushes tiny numbers to zero";
            inst [<OPCODE f R>](a: CLASS, b: CLASS) -> CLASS = [<NAME FLOATS>](a, b);
        }
        for (NAME, OPCODE, FROM, TO) in [
            (vcvtfp2fxs, VCVTf2xs, FLOATS, WORDS), (vcvtfp2fxu, VCVTf2xu, FLOATS, WORDS), (vcvtfxs2fp, VCVTxs2f, WORDS, FLOATS), (vcvtfxu2fp, VCVTxu2f, WORDS, FLOATS),
        ] {
            #[intrinsic("llvm.arm.neon", NAME, TO)]
            op [<NAME TO>](x: FROM, bits: const i32) -> TO opaque "it flushes tiny numbers to zero";
            inst [<OPCODE R>](x: CLASS, bits: FractionBits) -> CLASS = [<NAME TO>](x, bits);
            unsupported range: [<NAME TO>](_, _) => "its constant is out of range";
        }
    }
    imm FractionBits: i32 in 1..=32;
    for (NAME, OPCODE) in [(vpadd, VPADDf), (vpmins, VPMINf), (vpmaxs, VPMAXf)] {
        #[intrinsic("llvm.arm.neon", NAME, v2f32)]
        op [<NAME v2f32>](a: v2f32, b: v2f32) -> v2f32 opaque "it flushes tiny numbers to zero";
        inst OPCODE(a: dpr, b: dpr) -> dpr = [<NAME v2f32>](a, b);
    }

    // An index beyond the table keeps the old lane.
    fragment within(i, count, found, old) = blend(icmp_mask<ult>(i: v8i8, splat(count)), found, old);
    #[intrinsic("llvm.arm.neon.vtbx1")]
    op tbx1(old: v8i8, a: v8i8, i: v8i8) -> v8i8 = within(i, 8, tbl1(a, i), old);
    #[intrinsic("llvm.arm.neon.vtbx2")]
    op tbx2(old: v8i8, a: v8i8, b: v8i8, i: v8i8) -> v8i8 = within(i, 16, tbl2(a, b, i), old);
    #[intrinsic("llvm.arm.neon.vtbx3")]
    op tbx3(old: v8i8, a: v8i8, b: v8i8, c: v8i8, i: v8i8) -> v8i8 = within(i, 24, tbl3(a, b, c, i), old);
    #[intrinsic("llvm.arm.neon.vtbx4")]
    op tbx4(old: v8i8, a: v8i8, b: v8i8, c: v8i8, d: v8i8, i: v8i8) -> v8i8 = within(i, 32, tbl4(a, b, c, d, i), old);
}}
