//! Generations, registers, address spaces and conventions.

isel_macros::patterns! { machine:
    architectures "r600";

    feature r6xx;
    feature r600: [r6xx];
    feature r700: [r6xx];
    feature evergreen;
    // Before Cayman, a fifth unit does the transcendental functions.
    feature five_units: [evergreen];
    feature cayman: [evergreen];
    feature fma = "fmaf": [evergreen];
    for NAME in [r600, r630, rs880, rv670] { cpu NAME: [r600]; }
    for NAME in [rv710, rv730, rv770] { cpu NAME: [r700]; }
    for NAME in [cedar, redwood, sumo, juniper, barts, caicos, turks] { cpu NAME: [five_units]; }
    cpu cypress: [five_units, fma];
    cpu cayman: [cayman, fma];

    register zero = 0;
    register one_int = 1;
    register half = 0x3f00_0000;
    register one = 0x3f80_0000;
    register indirect_base_addr = 0;
    class r600_reg32: [i32, f32] = [
        t0_x..=t127_x, t0_y..=t127_y, t0_z..=t127_z, t0_w..=t127_w,
        zero, one_int, half, one, indirect_base_addr, alu_literal_x, alu_const,
    ];
    class r600_treg32_x: [i32, f32] = [t0_x..=t127_x];
    class r600_treg32_y: [i32, f32] = [t0_y..=t127_y];
    class r600_treg32_z: [i32, f32] = [t0_z..=t127_z];
    class r600_treg32_w: [i32, f32] = [t0_w..=t127_w];
    class r600_predicate: [i32] = [pred_sel_off, pred_sel_zero, pred_sel_one];

    for LANE in [0, 1, 2, 3] { subreg [<sub LANE>] = 32 * LANE..32 * LANE + 32; }
    class r600_reg64: [v2i32, v2f32] = [t0_xy..=t63_xy] { sub0: r600_reg32, sub1: r600_reg32 }
    class r600_reg128: [v4i32, v4f32] = [t0_xyzw..=t127_xyzw] {
        sub0: r600_reg32, sub1: r600_reg32, sub2: r600_reg32, sub3: r600_reg32,
    }
    // One channel of several registers, which can be indexed at run time.
    class r600_reg64vertical: [v2i32, v2f32] = [v01_x, v01_y, v01_z, v01_w, v23_x, v23_y, v23_z, v23_w] {
        sub0: r600_reg32, sub1: r600_reg32,
    }
    class r600_reg128vertical: [v4i32, v4f32] = [v0123_x, v0123_y, v0123_z, v0123_w] {
        sub0: r600_reg32, sub1: r600_reg32, sub2: r600_reg32, sub3: r600_reg32,
    }

    for SPACE in [0, 1, 3, 4, 5, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24] {
        pointer SPACE: i32;
    }
    runtime {
        llc_flags ["-start-before=finalize-isel"];
    }

    device {
        space 1, aligned 4;
        space 3, aligned 4, local;
        // Constant variables are fetched from the program's own buffer, and the rest from global memory.
        space 4, aligned 4, variables in 24;
        space 24, aligned 4;
        space 5, aligned 4, granule 4, stack;
        space 7, aligned 4, granule 4;
        space 8..=23, aligned 16, granule 16;
        frame_registers 2..=123;
        // LLVM takes these for R600's own.
        synonym ["amdgcn.workitem.id", "r600.read.tidig"];
        synonym ["amdgcn.workgroup.id", "r600.read.tgid"];
        no_library;
        structured;
        llc_passes [
            "-stop-after=stack-protector",
            // That comes after local variables have got their addresses.
            "-disable-promote-alloca-to-lds",
        ];
    }

    // There are no calls, so every function but a shader is a kernel.
    convention c, amdgpu_kernel, spir_kernel {
        buffer 7, offset 36;
        input local_id: [t0_x, t0_y, t0_z];
        input group_id: [t1_x, t1_y, t1_z];
        input group_count: 0;
        input global_size: 12;
        input local_size: 24;
        input dimensions: end + 0;
        input global_offset: end + 4;
        results i32: [t0_x..=t15_x], f32: [t0_x..=t15_x], v2i32: [t0_xy..=t15_xy], v2f32: [t0_xy..=t15_xy],
            v4i32: [t0_xyzw..=t15_xyzw], v4f32: [t0_xyzw..=t15_xyzw],
            v4i8: [t0_x..=t15_x], v2i16: [t0_x..=t15_x], v2f16: [t0_x..=t15_x];
    }
    convention amdgpu_vs, amdgpu_ps, amdgpu_gs, amdgpu_cs, amdgpu_hs, amdgpu_es, amdgpu_ls {
        inreg v4i32: [t0_xyzw..=t32_xyzw], v4f32: [t0_xyzw..=t32_xyzw];
    }

    imm Int: i32;
}
