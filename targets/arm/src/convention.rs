//! The calling conventions.

isel_macros::patterns! { conventions:
    convention c, arm_aapcs_vfpcc {
        words [r0..=r3];
        arguments f32: [s0..=s15], f64: [d0..=d7], v2f64: [q0..=q3];
        results i32: [r0..=r3];
        results f32: [s0..=s15], f64: [d0..=d7], v2f64: [q0..=q3];
        backfill;
        even_pairs;
        whole_arrays;
        whole_structs;
        refuses [f16, f128];
        preserved csr_aapcs [r4..=r11, lr, d8..=d15];
        va_list [stack];
        variadic arm_aapcscc;
    }

    convention arm_aapcscc {
        words [r0..=r3];
        results i32: [r0..=r3];
        even_pairs;
        whole_arrays;
        refuses [f16, f128];
        preserved csr_aapcs [r4..=r11, lr, d8..=d15];
        va_list [stack];
        // MIR cannot reserve the space below the arguments where the registers are saved. So the function starts
        // with `ldr ip, [pc]; add pc, pc, ip`, and is called back from a frame that unwinders know.
        variadic_prologue [0xe59fc000, 0xe08ff00c], pushes 24, through "
            .arm
            .weak __aeabi_unwind_cpp_pr0
            .fnstart
            1: .pad #16
            sub sp, sp, #16
            .save {r4, lr}
            push {r4, lr}
            adr lr, 1b
            sub ip, lr, ip
            blx ip
            pop {r4, lr}
            add sp, sp, #16
            bx lr
            .fnend";
    }
}
