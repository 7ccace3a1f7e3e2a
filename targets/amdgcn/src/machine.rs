//! Registers, address spaces and conventions.

isel_macros::patterns! { machine:
    architectures "amdgcn";
    boolean i32;

    // The plan of a launch turns these on for one function.
    feature entry_point;
    feature shader;
    feature epilog;
    feature trap_handler;
    feature absolute_addresses;
    feature flushes_denormals;
    feature unaligned_access;

    // `llc` allocates all registers of a class. The lists have those that conventions name,
    // and one longest tuple beyond the stack pointer.
    class sgpr_32: [i32, f32] = [sgpr0..=sgpr67];
    #[divergent]
    class vgpr_32: [i32, f32] = [vgpr0..=vgpr31];
    tuple sgpr_64: [i64, f64, v2i32, v2f32] = [sub0, sub1] of sgpr_32, align 2;
    tuple vreg_64: [i64, f64, v2i32, v2f32] = [sub0, sub1] of vgpr_32;
    tuple sgpr_96: [v3i32, v3f32] = [sub0..=sub2] of sgpr_32, align 4;
    tuple vreg_96: [v3i32, v3f32] = [sub0..=sub2] of vgpr_32;
    tuple sgpr_128: [v4i32, v4f32, v2i64, v2f64] = [sub0..=sub3] of sgpr_32, align 4, joined [2];
    tuple vreg_128: [v4i32, v4f32, v2i64, v2f64] = [sub0..=sub3] of vgpr_32, joined [2];
    tuple sgpr_256: [v8i32, v8f32] = [sub0..=sub7] of sgpr_32, align 4, joined [2, 4];
    tuple vreg_256: [v8i32, v8f32] = [sub0..=sub7] of vgpr_32, joined [2, 4];
    tuple sgpr_512: [v16i32, v16f32] = [sub0..=sub15] of sgpr_32, align 4, joined [2, 4];
    tuple vreg_512: [v16i32, v16f32] = [sub0..=sub15] of vgpr_32, joined [2, 4];
    tuple sgpr_1024: [v32i32, v32f32] = [sub0..=sub31] of sgpr_32, align 4, joined [2, 4];
    tuple vreg_1024: [v32i32, v32f32] = [sub0..=sub31] of vgpr_32, joined [2, 4];

    class sreg_32: [i32] = [sgpr_32, m0];
    flags scc;
    flags vcc;
    register exec;
    register mode;
    register flat_scr;
    class aperture: [i64] = [src_shared_base, src_private_base];
    stack sgpr32, align 16;
    // They describe the memory of the stack.
    reserved [sgpr0_sgpr1_sgpr2_sgpr3];

    for (SPACE, T) in [(0, i64), (1, i64), (3, i32), (4, i64), (5, i32), (6, i32)] {
        pointer SPACE: T;
    }
    runtime {
        llc_flags ["-start-after=amdgpu-isel"];
    }

    device {
        space 0, aligned 4;
        space 1, aligned 4, variables;
        space 3, aligned 16, local;
        space 4, aligned 4, variables;
        space 5, aligned 4, stack;
        space 6, aligned 4;
        unaligned_access [unaligned_access];
        descriptors 8;
        synonym ["raw.ptr.", "raw."];
        synonym ["struct.ptr.", "struct."];
        synonym ["llvm.is.fpclass", "llvm.amdgcn.class"];
        synonym ["strict.wwm", "wwm"];
        // An operation that only moves values is declared for integers.
        synonym ["bf16", "i16"];
        synonym ["f16", "i16"];
        synonym ["f32", "i32"];
        no_library;
        waves 64;
        passes_words;
        launch crate::calls::lowering;
        // libclc asks for the sizes with R600's intrinsics, and LLVM does not know that they need the packet.
        overrules "amdgpu-no-dispatch-ptr" for "llvm.r600.read.";
        llc_passes [
            "-stop-before=amdgpu-isel",
            // Its division through floats is off by one for some operands of 16 to 24 bits.
            "-amdgpu-codegenprepare-disable-idiv-expansion",
            // It would delete a function that asks for a feature that the CPU lacks.
            "-amdgpu-enable-remove-incompatible-functions=false",
            // It makes one update for a whole wave, though they be volatile or round differently.
            "-amdgpu-atomic-optimizer-strategy=None",
            // It would join the parts with `llvm.vector.insert`. The builder takes a phi apart itself.
            "-amdgpu-codegenprepare-break-large-phis=false",
            // That comes after local variables have got their addresses.
            "-disable-promote-alloca-to-lds",
        ] leaving ["llvm.amdgcn.if."];
    }

    convention c {
        arguments i32: [vgpr0..=vgpr30], f32: [vgpr0..=vgpr30];
        inreg i32: [sgpr16..=sgpr29], f32: [sgpr16..=sgpr29];
        results i32: [vgpr0..=vgpr31], f32: [vgpr0..=vgpr31];
        slot 4;
        preserved csr_amdgpu;
    }
    convention amdgpu_kernel, spir_kernel {
        buffer 4, offset 0;
    }
    for SHADER in [amdgpu_vs, amdgpu_ps, amdgpu_cs] {
        convention SHADER {
            arguments i32: [vgpr0..=vgpr31], f32: [vgpr0..=vgpr31];
            inreg i32: [sgpr0..=sgpr41], f32: [sgpr0..=sgpr41];
            results f32: [vgpr0..=vgpr31];
        }
    }

    imm Int: i32;
    imm Long: i64;
}
