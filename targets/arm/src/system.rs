//! Barriers and hints.

isel_macros::patterns! { system: #[effect(other)] {
    for (NAME, ENDING) in [(dmb, ""), (dsb, ""), (isb, ""), (hint, "14, $noreg"), (dbg, "14, $noreg")] {
        #[intrinsic("llvm.arm", NAME)]
        op NAME(option: const i32);
        #[ends(ENDING)]
        inst [<NAME:upper _with>] as [<NAME:upper>](option: Int32) = NAME(option);
    }
    #[intrinsic("llvm.arm.undefined")]
    op permanently_undefined(reason: const i32);
    inst UDF(reason: Int32) = permanently_undefined(reason);
    #[intrinsic("llvm.arm.clrex")]
    op clear_reservation();
    inst CLEAR_RESERVATION as CLREX() = clear_reservation();
    #[intrinsic("llvm.arm.space")]
    op space(bytes: const i32, x: i32) -> i32 opaque "it only takes up room";
    inst SPACE(bytes: Int32, x: gprnopc) -> gprnopc = space(bytes, x);
}}
