//! `long double`, in pairs of float registers.

isel_macros::patterns! { quads:
    // The second half lies 8 bytes further, which must also be a displacement.
    inst LX(base: addr64bit | slot, offset: Short, index: addr64bit = noreg) -> fp128bit means load(add(base, offset));
    inst STX(x: fp128bit, base: addr64bit | slot, offset: Short, index: addr64bit = noreg) means store(x, add(base, offset));
    rule load: load(Displaced(base, offset)) => LX(base, offset);
    rule store: store(x, Displaced(base, offset)) => STX(x, base, offset);

    #[clobbers(cc)] {
        inst LCXBR(x: fp128bit) -> fp128bit = fneg(x);
        inst LPXBR(x: fp128bit) -> fp128bit = fabs(x);
    }
    #[reads(fpc)] {
        inst CXBR(a: fp128bit, b: fp128bit) -> cc = compare_floats(a, b);
        inst MXBR(a: fp128bit, b: fp128bit) -> tied a = fmul(a, b);
        inst DXBR(a: fp128bit, b: fp128bit) -> tied a = fdiv(a, b);
        #[clobbers(cc)] {
            inst AXBR(a: fp128bit, b: fp128bit) -> tied a = fadd(a, b);
            inst SXBR(a: fp128bit, b: fp128bit) -> tied a = fsub(a, b);
        }
        for (I, GPR) in [(F, gr32bit), (G, gr64bit)] {
            inst [<CX I BR>](x: GPR) -> fp128bit = sitofp(x);
            inst [<CXL I BR>](mode: Int32 = 0, x: GPR, quiet: Int32 = 0) -> fp128bit = uitofp(x);
            #[clobbers(cc)] {
                inst [<C I XBR>](mode: Int32 = 5, x: fp128bit) -> GPR = fptosi(x);
                inst [<CL I XBR>](mode: Int32 = 5, x: fp128bit, quiet: Int32 = 0) -> GPR = fptoui(x);
            }
        }
        for (P, FPR) in [(E, fp32bit), (D, fp64bit)] {
            inst [<LX P BR>](x: FPR) -> fp128bit = fpext(x);
            inst [<L P XBR>](x: fp128bit) -> fp128bit opaque "it writes only the first part of its result";
        }
    }
    rule to_double: fptrunc(x: f128): f64 => LDXBR(x).subreg_h64;
    rule to_single: fptrunc(x: f128): f32 => LEXBR(x).subreg_h64.subreg_h32;
}
