//! Registers and the runtime.

isel_macros::patterns! { machine:
    architectures "powerpc64le", "ppc64le";
    stack x1, align 16;
    jump_tables "label-difference32", min_cases 8;

    runtime {
        llc_flags ["-start-after=ppc-isel"];
        exception_registers [x3, x4];
        frame_register x1;
        needs [vectors];
        excludes [pc_relative];
        back_chain;
        fixed_alignment;
        symbol_step 0;
        pinned x2;
    }

    subreg sub_32 = 0..32;
    subreg sub_64 = 64..128;
    register zero8 = 0;
    flags carry;
    register rm;
    register ctr8;
    register lr8;

    // Some operands read register 0 as zero.
    class gprc: [i32] = [r0..=r31];
    class gprc_and_gprc_nor0: [i32] = [r1..=r31];
    class g8rc: [i64] = [x0..=x31] { sub_32: gprc }
    class g8rc_and_g8rc_nox0: [i64] = [x1..=x31] { sub_32: gprc_and_gprc_nor0 }
    class g8rc_nox0: [i64] = [x1..=x31, zero8];
    class crrc: [flags] = [cr0..=cr7];
    // A single float is held as a double one.
    class f4rc: [f32] = [f0..=f31];
    class f8rc: [f64] = [f0..=f31];
    class vfrc: [i64] = [vf0..=vf31];
    class vrrc: [v16i8, v8i16, v4i32, v2i64, v4f32, v2f64, f128] = [v0..=v31] { sub_64: vfrc }
    // VSX also reaches the vectors whose upper halves are the float registers.
    class vsfrc: [f64] = [f0..=f31, vf0..=vf31];
    class vsrc: [v16i8, v8i16, v4i32, v2i64, v4f32, v2f64, f128] = [vsl0..=vsl31, v0..=v31] { sub_64: vsfrc }

    numbers [x0..=x31];
    numbers [zero8];
    numbers [cr0..=cr7];
    numbers [f0..=f31];
    numbers [v0..=v31];
    // The table of contents and the thread pointer.
    reserved [x2, x13];
    order [x3..=x12, x0, x14..=x31];
    order [cr0, cr1, cr5..=cr7, cr2..=cr4];

    imm Int32: i32;
    imm Int64: i64;
}
