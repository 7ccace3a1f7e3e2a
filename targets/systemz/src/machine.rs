//! Registers and the runtime.

isel_macros::patterns! { machine:
    architectures "s390x", "systemz";
    byte_order big;
    stack r15d, align 8;
    jump_tables "label-difference32", min_cases 5;

    runtime {
        llc_flags ["-start-after=systemz-isel"];
        exception_registers [r6d, r7d];
        frame_register r15d;
        return_register r14d;
        needs [vector, z13];
        fixed_alignment;
        symbol_step 2;
    }

    subreg subreg_l32 = 0..32;
    subreg subreg_h32 = 32..64;
    flags cc;
    register fpc;

    class gr32bit: [i32] = [r0l..=r15l];
    class addr32bit: [i32] = [r1l..=r15l];
    class gr64bit: [i64] = [r0d..=r15d] { subreg_l32: gr32bit }
    class addr64bit: [i64] = [r1d..=r15d] { subreg_l32: addr32bit }
    tuple gr128bit = [subreg_h64, subreg_l64] of gr64bit, align 2, high_first, registers [r0q, r2q, r4q, r6q, r8q, r10q, r12q, r14q];
    class fp32bit: [f32] = [f0s..=f15s];
    class fp64bit: [f64] = [f0d..=f15d] { subreg_h32: fp32bit }
    class fp128bit: [f128] = [f0q, f1q, f4q, f5q, f8q, f9q, f12q, f13q] { subreg_h64: fp64bit, subreg_l64: fp64bit }
    class vr128bit: [v16i8, v8i16, v4i32, v2i64, v4f32, v2f64] = [v0..=v31];
    class vf128bit: [v16i8, v8i16, v4i32, v2i64, v4f32, v2f64] = [v0..=v15] { subreg_h64: fp64bit }

    subregisters [f0q, f1q, f4q, f5q, f8q, f9q, f12q, f13q] {
        subreg_h64: [f0d, f1d, f4d, f5d, f8d, f9d, f12d, f13d],
        subreg_l64: [f2d, f3d, f6d, f7d, f10d, f11d, f14d, f15d],
    }
    numbers [r0d..=r15d];
    numbers [f0d..=f15d];
    numbers [v16..=v31] from 16;
    // One instruction saves all from some register to r15, so the highest are the cheapest.
    order [r0d..=r5d, r14d, r13d, r12d, r11d, r10d, r9d, r8d, r7d, r6d];
    order [v16..=v31, v0..=v15];

    imm Int32: i32;
    imm Int64: i64;
}
