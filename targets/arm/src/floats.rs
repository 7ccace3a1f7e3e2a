//! Floating point. Integers pass through a single register on their way to and from floats.

use isel_core::conditions::nzcv::code;

isel_macros::patterns! { floats:
    // `one` and `ueq` take two condition codes.
    fragment FloatComparison(cond, f) =
        | fcmp<cc @ oeq | olt | ole | ogt | oge | ord | uno | une | ult | ule | ugt | uge>(a: f32, b)
            with cond = { code(cc) }, f = compare_floats(a, b)
        | fcmp<cc @ oeq | olt | ole | ogt | oge | ord | uno | une | ult | ule | ugt | uge>(a: f64, b)
            with cond = { code(cc) }, f = compare_floats(a, b);

    #[ends("14, $noreg")] {
        inst VMOVSR(x: gprnopc) -> spr = bitcast(x);
        inst VMOVRS(x: spr) -> gprnopc = bitcast(x);
        inst VMOVDRR(low: gprnopc, high: gprnopc) -> dpr_vfp2 means bitcast(build_pair(low, high): i64);
        inst FMSTAT(f: fpscr_nzcv) -> cpsr means f;
        #[reads(fpscr_rm)] {
            inst VCVTDS(x: spr) -> dpr_vfp2 = fpext(x);
            inst VCVTSD(x: dpr_vfp2) -> spr = fptrunc(x);
        }
    }

    for (F, T, FPR) in [(S, f32, spr), (D, f64, dpr_vfp2)] {
        #[ends("14, $noreg")] {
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
                #[feature(vfp4)]
                inst [<VFMA F>](c: FPR, a: FPR, b: FPR) -> tied c = fma(a, b, c);
                inst [<VCMP F>](a: FPR, b: FPR) -> fpscr_nzcv means compare_floats(a, b);
            }
        }
        for (SIGN, TO_FLOAT, TO_INT, SATURATING) in [(S, sitofp, fptosi, fptosi_sat), (U, uitofp, fptoui, fptoui_sat)] {
            rule to_float: TO_FLOAT(x) => [<V SIGN ITO F>](VMOVSR(x));
            rule to_int: TO_INT(x) => VMOVRS([<VTO SIGN IZ F>](x));
            rule to_int_saturating: SATURATING(x) => VMOVRS([<VTO SIGN IZ F>](x));
        }

        rule compare_floats: compare_floats(a: T, b) => FMSTAT([<VCMP F>](a, b));

        #[written(register_last)]
        inst [<VMOV F cc>](old: FPR, new: FPR, cond: Code, f: cpsr) -> tied old means select(flags_meet(cond, f), new, old);
        rule select_float: select(Condition(cond, f), a, b) => [<VMOV F cc>](b, a, cond, f);
    }

    rule single_constant: const c: f32 => VMOVSR(const { c });
    rule double_constant: const c: f64 => VMOVDRR(const { c.unsigned() as i32 }, const { (c >> 32).unsigned() as i32 });
}
