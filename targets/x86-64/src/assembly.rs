//! What the constraints of inline assembly stand for.

isel_macros::patterns! { assembly:
    runtime {
        constraint ["r", "q", "l"] [gr8, gr16, gr32, gr64];
        constraint ["Q"] [gr8, gr16, gr32, gr64] among [rax, rcx, rdx, rbx];
        constraint ["R"] [gr8, gr16, gr32, gr64] among [rax, rcx, rdx, rsi, rdi, rbx];
        constraint ["x", "v"] [fr16, fr32, fr64, vr128, vr256] among [xmm0..=xmm15];
        constraint ["Yz"] [fr16, fr32, fr64, vr128, vr256] among [xmm0];
        constraint ["t"] [rfp80] among [fp0];
        constraint ["m", "o"] [gr64] memory ["1", "$noreg", "0", "$noreg"];
        register_name "st" [fp0];
        register_name "st(" [fp0..=fp6];
        register_name "flags" [eflags];
        register_name "cc" [eflags];
        register_name "fpsr" [fpsw];
        register_name "fpcr" [fpcw];
        register_name "zmm" [ymm0..=ymm15];
        idle_registers ["dirflag", "k", "mm", "st(7)", "tmm", "xmm", "ymm", "zmm"];
        flag_output gr8 "set@1 $@0";
        assembly_exit gr32 "$(movl $$@1, $@0$|mov $@0, @1$)\njmp @2";
    }
}
