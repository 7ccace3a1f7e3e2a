//! `long double`, in pairs of float registers.

isel_macros::patterns! { quads:
    inst LX(m: PairPlace) -> fp128bit = load(m);
    inst STX(x: fp128bit, m: PairPlace) = store(x, m);

    #[clobbers(cc)] {
        inst LCXBR(x: fp128bit) -> fp128bit = fneg(x);
        inst LPXBR(x: fp128bit) -> fp128bit = fabs(x);
        inst LNXBR(x: fp128bit) -> fp128bit = negative_float(x);
    }
    rule copy_sign: fcopysign(x, sign): f128 => fp128bit { subreg_h64: CPSDRdd(x.subreg_h64, sign.subreg_h64), subreg_l64: x.subreg_l64 };
    #[reads(fpc)] {
        inst MXBR(a: fp128bit, b: fp128bit) -> tied a = fmul(a, b);
        inst DXBR(a: fp128bit, b: fp128bit) -> tied a = fdiv(a, b);
        inst SQXBR(x: fp128bit) -> fp128bit = fsqrt(x);
        #[clobbers(cc)] {
            inst AXBR(a: fp128bit, b: fp128bit) -> tied a = fadd(a, b);
            inst SXBR(a: fp128bit, b: fp128bit) -> tied a = fsub(a, b);
        }
        for (P, T, FPR) in [(E, f32, fp32bit), (D, f64, fp64bit)] {
            inst [<LX P BR>](x: FPR) -> fp128bit = fpext(x);
            inst [<LX P B>](m: NearPlace) -> fp128bit = fpext(load(m): T);
            inst [<L P XBR>](x: fp128bit) -> fp128bit opaque "it writes only the first part of its result";
        }
    }
    rule to_double: fptrunc(x: f128): f64 => LDXBR(x).subreg_h64;
    rule to_single: fptrunc(x: f128): f32 => LEXBR(x).subreg_h64.subreg_h32;

    rule from_vector: bitcast(v: v2i64): f128 => fp128bit { subreg_h64: (v as vf128bit).subreg_h64, subreg_l64: (VREPG(v, 1) as vf128bit).subreg_h64 };
    rule to_vector: bitcast(x: f128): v2i64 => VMRHG(vf128bit { subreg_h64: x.subreg_h64, ..undef }, vf128bit { subreg_h64: x.subreg_l64, ..undef });
}
