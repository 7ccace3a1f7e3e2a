//! Floating point. Integers pass through a single register on their way to and from floats.

use isel_core::conditions::nzcv::code;

isel_macros::patterns! { floats:
    // `one` and `ueq` take two condition codes.
    fragment FloatComparison(cond, f) =
        | fcmp<cc @ oeq | olt | ole | ogt | oge | ord | uno | une | ult | ule | ugt | uge>(a: f32, b)
            with cond = { code(cc) }, f = compare_floats(a, b)
        | fcmp<cc @ oeq | olt | ole | ogt | oge | ord | uno | une | ult | ule | ugt | uge>(a: f64, b)
            with cond = { code(cc) }, f = compare_floats(a, b);

    #[intrinsic("bitcast.f64.i64")]
    op double_of(low: i32, high: i32) -> f64 means bitcast(build_pair(low, high): i64);
    #[intrinsic("bitcast.i64.f64")]
    op words_of(x: f64) -> (i32, i32) means (low_word(bitcast(x)), high_word(bitcast(x)));

    // These stand in for the library's functions.
    #[feature(half_conversions)] #[needs(half_conversions)] {
        #[intrinsic("__extendhfsf2")]
        op from_half(bits: i32) -> f32 means fpext(bitcast(trunc(bits): i16): f16);
        #[intrinsic("__truncsfhf2")]
        op to_half(x: f32) -> i32 means anyext(bitcast(fptrunc(x): f16): i16);
        #[ends("14, $noreg")] #[reads(fpscr_rm)] {
            inst VCVTBHS(x: spr) -> spr means from_half(bitcast(x));
            inst VCVTBSH(old: spr, x: spr) -> tied old means bitcast(to_half(x));
        }
        rule from_half: from_half(bits) => VCVTBHS(VMOVSR(bits));
        rule to_half: to_half(x) => VMOVRS(VCVTBSH(undef, x));
    }

    // A sign, an exponent from -3 to 4, and four bits of a fraction.
    imm SmallS(c): f32 if c & 0x7ffff == 0 && (c >> 25 & 0x3f == 0x1f || c >> 25 & 0x3f == 0x20) => { c >> 24 & 0x80 | c >> 19 & 0x7f };
    imm SmallD(c): f64 if c & 0xffff_ffff_ffff == 0 && (c >> 54 & 0x1ff == 0xff || c >> 54 & 0x1ff == 0x100) => { c >> 56 & 0x80 | c >> 48 & 0x7f };

    #[ends("14, $noreg")] {
        inst VMOVSR(x: gprnopc) -> spr = bitcast(x);
        inst VMOVRS(x: spr) -> gprnopc = bitcast(x);
        inst VMOVDRR(low: gprnopc, high: gprnopc) -> dpr_vfp2 = double_of(low, high);
        inst VMOVRRD(x: dpr_vfp2) -> (gprnopc, gprnopc) = words_of(x);
        inst FMSTAT(f: fpscr_nzcv) -> cpsr means f;
        #[reads(fpscr_rm)] {
            inst VCVTDS(x: spr) -> dpr_vfp2 = fpext(x);
            inst VCVTSD(x: dpr_vfp2) -> spr = fptrunc(x);
        }
    }

    for (F, T, FPR) in [(S, f32, spr), (D, f64, dpr_vfp2)] {
        #[ends("14, $noreg")] {
            inst [<FCONST F>](c: [<Small F>]) -> FPR = c;
            inst [<POOLED F>] as [<VLDR F>](address: Int32, offset: Int32 = 0) -> FPR means load(address);
            inst [<VNEG F>](x: FPR) -> FPR = fneg(x);
            inst [<VABS F>](x: FPR) -> FPR = fabs(x);
            for (SIGN, TO_FLOAT, SATURATING) in [(S, sitofp, fptosi_sat), (U, uitofp, fptoui_sat)] {
                inst [<V SIGN ITO F>](x: spr) -> FPR means TO_FLOAT(bitcast(x): i32);
                inst [<VTO SIGN IZ F>](x: FPR) -> spr means bitcast(SATURATING(x): i32);
            }
            #[reads(fpscr_rm)] {
                for (NAME, OP) in [(VADD, fadd), (VSUB, fsub), (VMUL, fmul), (VDIV, fdiv)] {
                    inst [<NAME F>](a: FPR, b: FPR) -> FPR = OP(a, b);
                }
                inst [<VSQRT F>](x: FPR) -> FPR = fsqrt(x);
                inst [<VNMUL F>](a: FPR, b: FPR) -> FPR = fneg(fmul(a, b));
                // These round twice.
                inst [<VMLA F>](c: FPR, a: FPR, b: FPR) -> tied c = fadd(c, fmul(a, b));
                inst [<VMLS F>](c: FPR, a: FPR, b: FPR) -> tied c = fsub(c, fmul(a, b));
                #[prefer(-1)]
                inst [<VNMLS F>](c: FPR, a: FPR, b: FPR) -> tied c = fsub(fmul(a, b), c);
                inst [<VNMLA F>](c: FPR, a: FPR, b: FPR) -> tied c = fsub(fneg(fmul(a, b)), c);
                #[feature(vfp4)] {
                    inst [<VFMA F>](c: FPR, a: FPR, b: FPR) -> tied c = fma(a, b, c);
                    inst [<VFMS F>](c: FPR, a: FPR, b: FPR) -> tied c = fma(fneg(a), b, c);
                    inst [<VFNMS F>](c: FPR, a: FPR, b: FPR) -> tied c = fma(a, b, fneg(c));
                    inst [<VFNMA F>](c: FPR, a: FPR, b: FPR) -> tied c = fma(fneg(a), b, fneg(c));
                }
                inst [<VCMPZ F>](a: FPR) -> fpscr_nzcv means compare_floats(a, 0.0);
                inst [<VCMP F>](a: FPR, b: FPR) -> fpscr_nzcv means compare_floats(a, b);
            }
        }
        for (SIGN, TO_FLOAT, TO_INT, SATURATING) in [(S, sitofp, fptosi, fptosi_sat), (U, uitofp, fptoui, fptoui_sat)] {
            rule to_float: TO_FLOAT(x) => [<V SIGN ITO F>](VMOVSR(x));
            rule to_int: TO_INT(x) => VMOVRS([<VTO SIGN IZ F>](x));
            rule to_int_saturating: SATURATING(x) => VMOVRS([<VTO SIGN IZ F>](x));
        }

        rule pooled_constant: const c: T => [<POOLED F>](pool(c));
        rule compare_with_zero: compare_floats(a: T, 0.0) => FMSTAT([<VCMPZ F>](a));
        rule compare_floats: compare_floats(a: T, b) => FMSTAT([<VCMP F>](a, b));

        #[written(register_last)]
        inst [<VMOV F cc>](old: FPR, new: FPR, cond: Code, f: cpsr) -> tied old means select(flags_meet(cond, f), new, old);
        // Either zero may win, as the operations allow.
        #[approximate]
        for (OP, WINS) in [(fminnum, olt), (fmaxnum, ogt)] {
            expand extreme_of_numbers: OP<nnan>(a: T, b) => select(fcmp<WINS>(a, b), a, b);
        }
        rule select_float: select(Condition(cond, f), a, b) => [<VMOV F cc>](b, a, cond, f);
    }

    rule store_single_constant: store(const c: f32, Displaced(base, offset)) => STRi12(const { c }, base, offset);
    rule store_bits: store(bitcast(x: i32): f32, Displaced(base, offset)) => STRi12(x, base, offset);
}
