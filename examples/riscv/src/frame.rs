//! What the back half needs to make frames and objects.

isel_macros::patterns! { frame:
    native {
        elf_machine 243;
        elf_flags 4; // doubles pass in registers
        dwarf [x0..=x31, f0_d..=f31_d];
        return_address x1;
        frame_pointer x8;
        frame_bias 16;
        scratch [x31];
        function_align 4;
        instruction_bytes 4;
    }
    feature native;
    // Far jumps need it too.
    #[feature(native)]
    reserved [x31];

    step offset(to: gpr, base: gpr, bytes: Any, scratch: gpr)
        encodes ADDI(to, base, bytes) | [PseudoMovImm(scratch, bytes), ADD(to, base, scratch)];
    step align(mask: Any, scratch: gpr) encodes [PseudoMovImm(scratch, mask), AND(x2, x2, scratch)];
}
