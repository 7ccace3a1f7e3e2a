//! Instructions for coprocessors. Those whose names end in 2 have no condition.

isel_macros::patterns! { coprocessors:
    for (CDP, MCR, MRC, MCRR, MRRC, ENDING) in [(cdp, mcr, mrc, mcrr, mrrc, "14, $noreg"), (cdp2, mcr2, mrc2, mcrr2, mrrc2, "")] {
        #[effect(other)] #[intrinsic("llvm.arm", CDP)]
        op CDP(unit: const i32, first: const i32, d: const i32, n: const i32, m: const i32, second: const i32);
        #[effect(other)] #[intrinsic("llvm.arm", MCR)]
        op MCR(unit: const i32, first: const i32, x: i32, n: const i32, m: const i32, second: const i32);
        #[effect(other)] #[intrinsic("llvm.arm", MRC)]
        op MRC(unit: const i32, first: const i32, n: const i32, m: const i32, second: const i32) -> i32;
        #[effect(other)] #[intrinsic("llvm.arm", MCRR)]
        op MCRR(unit: const i32, first: const i32, low: i32, high: i32, m: const i32);
        #[effect(other)] #[intrinsic("llvm.arm", MRRC)]
        op MRRC(unit: const i32, first: const i32, m: const i32) -> (i32, i32);

        #[ends(ENDING)] {
            inst [<CDP:upper>](unit: Int32, first: Int32, d: Int32, n: Int32, m: Int32, second: Int32) = CDP(unit, first, d, n, m, second);
            inst [<MCR:upper>](unit: Int32, first: Int32, x: gprnopc, n: Int32, m: Int32, second: Int32) = MCR(unit, first, x, n, m, second);
            inst [<MRC:upper>](unit: Int32, first: Int32, n: Int32, m: Int32, second: Int32) -> gprnopc = MRC(unit, first, n, m, second);
            inst [<MCRR:upper>](unit: Int32, first: Int32, low: gprnopc, high: gprnopc, m: Int32) = MCRR(unit, first, low, high, m);
            inst [<MRRC:upper>](unit: Int32, first: Int32, m: Int32) -> (gprnopc, gprnopc) = MRRC(unit, first, m);
        }
    }
    for (NAME, ENDING) in [
        (ldc, "14, $noreg"), (ldcl, "14, $noreg"), (stc, "14, $noreg"), (stcl, "14, $noreg"), (ldc2, ""), (ldc2l, ""), (stc2, ""), (stc2l, ""),
    ] {
        #[effect(other)] #[intrinsic("llvm.arm", NAME)]
        op NAME(unit: const i32, d: const i32, address: ptr);
        #[ends(ENDING)]
        inst [<NAME:upper _OFFSET>](unit: Int32, d: Int32, address: gprnopc, offset: Int32 = 0) = NAME(unit, d, address);
    }
}
