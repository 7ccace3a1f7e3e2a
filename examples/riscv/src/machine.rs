//! Registers and the calling convention.

isel_macros::patterns! { machine:
    architectures "riscv64";
    stack x2, align 16;
    jump_tables "block-address", min_cases 5;

    register x0 = 0;
    register frm;
    class gpr: [i64] = [x0..=x31];
    // Jumps avoid the registers that hint at a return, and tail calls those that an epilogue restores.
    class gprjalr: [i64] = [x6..=x31];
    class gprtc: [i64] = [x6, x7, x10..=x17, x28..=x31];
    class fpr32: [f32] = [f0_f..=f31_f];
    subreg sub_32 = 0..32;
    class fpr64: [f64] = [f0_d..=f31_d] { sub_32: fpr32 }

    numbers [x0..=x31];
    numbers [f0_d..=f31_d];
    reserved [x3, x4];
    // Those that need no saving come first.
    order [x5..=x7, x28..=x31, x10..=x17, x9, x18..=x27, x8, x1];
    order [f0_d..=f7_d, f28_d..=f31_d, f10_d..=f17_d];

    runtime {
        llc_flags ["-start-after=riscv-isel"];
    }

    convention c {
        words [x10..=x17];
        arguments f32: [f10_f..=f17_f], f64: [f10_d..=f17_d];
        results i64: [x10, x11];
        results f32: [f10_f, f11_f], f64: [f10_d, f11_d];
        overflow_to_words;
        unnamed_skip_banks;
        unnamed_even_pairs;
        refuses [f16];
        refuses_split_vectors;
        preserved csr_ilp32d_lp64d [x8, x9, x18..=x27, f8_d, f9_d, f18_d..=f27_d];
        va_list [stack];
    }

    imm Any: i64;
    imm Small: i64 in -2048..=2047;
}
