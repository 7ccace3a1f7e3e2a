//! Registers and the runtime.

isel_macros::patterns! { machine:
    architectures "x86_64", "amd64";
    byte_order little;
    pointer 0: i64;
    boolean i8;
    stack rsp, align 16;
    #[feature(pic)]
    jump_tables "label-difference32", min_cases 4;
    #[feature(absolute)]
    jump_tables "block-address", min_cases 4;

    runtime {
        needs [sse2];
        llc_flags ["-start-after=x86-isel"];
        exception_registers [rax, rdx];
        frame_register rbp;
        frame_records;
    }

    subreg sub_8bit = 0..8;
    subreg sub_16bit = 0..16;
    subreg sub_32bit = 0..32;
    subreg sub_xmm = 0..128;

    flags eflags;
    register mxcsr;
    register fpsw;
    register fpcw;
    register ssp;
    // A displacement from it is written as the address that it leads to.
    register rip = 0;

    class gr8: [i8] = [al, cl, dl, bl, spl, bpl, sil, dil, r8b..=r15b];
    class gr16: [i16] = [ax, cx, dx, bx, sp, bp, si, di, r8w..=r15w] { sub_8bit: gr8 }
    class gr32: [i32] = [eax, ecx, edx, ebx, esp, ebp, esi, edi, r8d..=r15d] { sub_8bit: gr8, sub_16bit: gr16 }
    class gr64: [i64] = [rax, rcx, rdx, rbx, rsp, rbp, rsi, rdi, r8..=r15, rip] { sub_32bit: gr32 }
    // What can be an index.
    class gr64_nosp: [i64] = [rax, rcx, rdx, rbx, rbp, rsi, rdi, r8..=r15] { sub_32bit: gr32 }
    // The registers that a function's epilogue leaves alone.
    class gr64_tc: [i64] = [rax, rcx, rdx, rsi, rdi, r8, r9, r11] { sub_32bit: gr32 }
    // Each stands for the base of its segment.
    class segment_reg: [i64] = [fs, gs];

    class vr128: [v16i8, v8i16, v4i32, v2i64, v4f32, v2f64, f128] = [xmm0..=xmm15];
    #[feature(avx)]
    class vr256: [v32i8, v16i16, v8i32, v4i64, v8f32, v4f64] = [ymm0..=ymm15] { sub_xmm: vr128 }
    class fr16: [f16] = [xmm0..=xmm15];
    class fr32: [f32] = [xmm0..=xmm15];
    class fr64: [f64] = [xmm0..=xmm15];
    #[feature(x87)]
    class rfp80: [f80] = [fp0..=fp6];

    subregisters [rax, rcx, rdx, rbx, rsp, rbp, rsi, rdi, r8..=r15] {
        sub_32bit: [eax, ecx, edx, ebx, esp, ebp, esi, edi, r8d..=r15d],
    }
    numbers [rax, rcx, rdx, rbx, rsp, rbp, rsi, rdi, r8..=r15];
    numbers [ax, cx, dx, bx, sp, bp, si, di, r8w..=r15w];
    numbers [al, cl, dl, bl, spl, bpl, sil, dil, r8b..=r15b];
    numbers [fs, gs] from 4;
    numbers [xmm0..=xmm15];
    numbers [fp0..=fp6];
    // Those that need no saving come first, and among them those that need no prefix.
    order [rax, rcx, rdx, rsi, rdi, r8..=r11, rbx, r14, r15, r12, r13, rbp];
    reserved [fs, gs, ssp];

    imm Imm8: i8;
    imm Imm16: i16;
    imm Imm32: i32;
    // Instructions extend it with its sign.
    imm Imm64: i64 in -0x8000_0000..=0x7fff_ffff;
    imm Address: i64;
}
