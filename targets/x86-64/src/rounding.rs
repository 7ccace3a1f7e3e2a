//! The rounding mode.

isel_macros::patterns! { rounding:
    #[effect(other)] {
        op sse_control() -> i32;
        op x87_control() -> i32;
        op set_controls(sse: i32, x87: i32);
        #[intrinsic("llvm.x86.sse.stmxcsr")]
        op store_sse_control(address: ptr);
        #[intrinsic("llvm.x86.sse.ldmxcsr")]
        op load_sse_control(address: ptr);
    }
    #[reads(mxcsr)]
    inst STMXCSR(m: Memory) = store_sse_control(m) encodes Int(0, 0x0f_ae, 3, m);
    #[writes(mxcsr)]
    inst LDMXCSR(m: Memory) = load_sse_control(m) encodes Int(0, 0x0f_ae, 2, m);
    #[effect(other)] #[clobbers(fpsw)] {
        #[reads(fpcw)]
        inst FNSTCW16m(m: Memory) opaque "it reads the control word" encodes Int(0, 0xd9, 7, m);
        #[writes(fpcw)]
        inst FLDCW16m(m: Memory) opaque "it writes the control word" encodes Int(0, 0xd9, 5, m);
    }
    rule sse_control: sse_control() => {
        STMXCSR(Memory(scratch));
        MOV32rm(Memory(scratch))
    };
    rule x87_control: x87_control() => {
        FNSTCW16m(Memory(scratch));
        MOVZX32rm16(Memory(scratch))
    };
    rule set_controls: set_controls(sse, x87) => {
        MOV32mr(Memory(scratch), sse);
        LDMXCSR(Memory(scratch));
        MOV32mr(Memory(scratch), x87);
        FLDCW16m(Memory(scratch))
    };

    // It is numbered as C's `FLT_ROUNDS` is.
    #[intrinsic("llvm.get.rounding")] #[effect(other)]
    op rounding_mode() -> i32;
    expand rounding_mode: rounding_mode() => and(srl(0b00_10_11_01, and(srl(sse_control(), 12), 6)), 3);
    #[intrinsic("llvm.set.rounding")] #[effect(other)]
    op set_rounding_mode(mode: i32);
    expand set_rounding_mode: set_rounding_mode(mode) => {
        let field = and(srl(0b01_10_00_11, shl(and(mode, 3), 1)), 3);
        set_controls(or(and(sse_control(), -0x6001), shl(field, 13)), or(and(x87_control(), -0xc01), shl(field, 10)))
    };
}
