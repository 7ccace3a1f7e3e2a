//! Registers and the runtime.

isel_macros::patterns! { machine:
    architectures "armv7a", "armv7";
    stack sp, align 8;
    // The entries of an inline table would depend on llc's `-relocation-model`.
    jump_tables "block-address", min_cases 4;
    device {
        space 0, aligned 4, only_floats;
    }

    runtime {
        llc_flags ["-start-after=arm-isel"];
        exception_registers [r0, r1];
        exception_index;
        frame_register r11;
        frame_records;
        return_register lr;
        triple_end "eabihf";
        needs [vfp3];
        excludes [thumb];
        strict_alignment [strict_align];
        symbol_step 0;
        library "__divsi3" as "__aeabi_idiv";
        library "__udivsi3" as "__aeabi_uidiv";
        library "__extendhfsf2" as "__gnu_h2f_ieee" in arm_aapcscc;
        library "__truncsfhf2" as "__gnu_f2h_ieee" in arm_aapcscc;
        library "__truncdfhf2" as "__gnu_d2h_ieee" in arm_aapcscc;
        library "__floatdidf" as "__aeabi_l2d" in arm_aapcscc;
        library "__floatdisf" as "__aeabi_l2f" in arm_aapcscc;
        library "__floatundidf" as "__aeabi_ul2d" in arm_aapcscc;
        library "__floatundisf" as "__aeabi_ul2f" in arm_aapcscc;
        library "__fixdfdi" as "__aeabi_d2lz" in arm_aapcscc;
        library "__fixsfdi" as "__aeabi_f2lz" in arm_aapcscc;
        library "__fixunsdfdi" as "__aeabi_d2ulz" in arm_aapcscc;
        library "__fixunssfdi" as "__aeabi_f2ulz" in arm_aapcscc;
    }

    flags cpsr;
    flags fpscr_nzcv;
    register fpscr_rm;
    register fpscr;

    class gprnopc: [i32] = [r0..=r12, sp, lr];
    // The registers that a function's epilogue leaves alone.
    class tcgpr: [i32] = [r0..=r3, r12];
    tuple gprpair = [gsub_0, gsub_1] of gprnopc, align 2;
    class spr: [f32] = [s0..=s31];
    // Only the first sixteen double registers are pairs of single ones.
    tuple dpr_vfp2: [f64] = [ssub_0, ssub_1] of spr, align 2, registers [d0..=d15];
    #[feature(neon)]
    class dpr: [v8i8, v4i16, v2i32, v1i64, v2f32, f64] = [d0..=d31];
    tuple qpr: [v16i8, v8i16, v4i32, v2i64, v4f32, v2f64] = [dsub_0, dsub_1] of dpr, align 2, registers [q0..=q15];
    tuple qqpr = [dsub_0..=dsub_3] of dpr, align 4;

    numbers [r0..=r12, sp, lr];
    numbers [s0..=s31];
    numbers [d0..=d31];
    numbers [q0..=q15];
    order [r0..=r3, r12, lr, r4..=r11];
    order [d16..=d31, d0..=d15];
    feature reserve_r9 = "reserve-r9";
    #[feature(reserve_r9)] reserved [r9];

    imm Int32: i32;
}
