//! Loads and stores in flat, global, constant, local and private memory.

isel_macros::patterns! { memory:
    merge [load, store] into [v2i32, v2f32, v4i32, v4f32], spaces [0, 1], align 4, max_pressure 64;
    merge [load] into [v2i32, v2f32, v4i32, v4f32], spaces [4], align 4, max_pressure 64;
    merge [load, store] into [v2i32, v2f32], spaces [3], align 8, max_pressure 64;

    imm ScalarOffset: i64 in 0..=1048572 step 4;
    imm GlobalOffset: i64 in -4096..=4095;
    imm LocalOffset: i32 in 0..=65535;
    imm PrivateOffset: i32 in 0..=4095;
    fragment Place(base, offset) = add(base, const offset) | base with offset = 0;
    fragment Indexed(base, index, offset) =
        | add(add(base, zext(index: i32)), const offset)
        | add(base, zext(index: i32)) with offset = 0;
    fragment indexed(base, index, offset) = add(add(base, zext(index: i32)), offset);

    // The scalar unit reads constant memory. A load of several words may be replayed after a page
    // fault, so it takes the form that does not overwrite its own base.
    for (NAME, CLASS) in [(DWORD_IMM, sgpr_32), (DWORDX2_IMM_ec, sgpr_64), (DWORDX4_IMM_ec, sgpr_128)] {
        inst [<S_LOAD_ NAME>](base: sgpr_64, offset: ScalarOffset, policy: Int = 0) -> CLASS
            means load<space = 4>(add(base, offset));
        #[priority(1)]
        rule scalar_load: loaded @ load<plain, uniform, space = 4>(Place(base, offset)): T if loaded.is_aligned_load(4)
            => [<S_LOAD_ NAME>](base, offset);
    }

    // `llc` orders each vector access as its memory operand asks, so the meanings have the strongest ordering.
    for SPACE in [1, 4] {
        for (NAME, CLASS, MEMORY) in [(UBYTE, vgpr_32, i8), (USHORT, vgpr_32, i16)] {
            #[reads(exec)] {
                inst [<LOAD_ NAME _ SPACE>] as [<GLOBAL_LOAD_ NAME>](base: vreg_64, offset: GlobalOffset, policy: Int = 0) -> CLASS
                    means load<seq_cst, MEMORY, space = SPACE>(add(base, offset));
                inst [<LOAD_ NAME _SADDR_ SPACE>] as [<GLOBAL_LOAD_ NAME _SADDR>](base: sgpr_64, index: vgpr_32, offset: GlobalOffset, policy: Int = 0) -> CLASS
                    means load<seq_cst, MEMORY, space = SPACE>(indexed(base, index, offset));
            }
            rule indexed_narrow_load: load<MEMORY, plain | relaxed | acquire | seq_cst, space = SPACE>(Indexed(base, index, offset)): i32 if !base.is_divergent()
                => [<LOAD_ NAME _SADDR_ SPACE>](base, index, offset);
            rule uniform_narrow_load: load<MEMORY, plain | relaxed | acquire | seq_cst, uniform, space = SPACE>(Place(base, offset)): i32
                => [<LOAD_ NAME _SADDR_ SPACE>](base, S_MOV_B32(0), offset);
            rule narrow_load: load<MEMORY, plain | relaxed | acquire | seq_cst, space = SPACE>(Place(base, offset)): i32 => [<LOAD_ NAME _ SPACE>](base, offset);
        }
        for (NAME, MEMORY) in [(SBYTE, i8), (SSHORT, i16)] {
            #[reads(exec)]
            inst [<LOAD_ NAME _ SPACE>] as [<GLOBAL_LOAD_ NAME>](base: vreg_64, offset: GlobalOffset, policy: Int = 0) -> vgpr_32
                means sext_in<MEMORY>(load<MEMORY, space = SPACE>(add(base, offset)));
            rule signed_load: sext_in<MEMORY>(load<MEMORY, space = SPACE>(Place(base, offset))): i32 => [<LOAD_ NAME _ SPACE>](base, offset);
        }
        for (NAME, CLASS) in [(DWORD, vgpr_32), (DWORDX2, vreg_64), (DWORDX3, vreg_96), (DWORDX4, vreg_128)] {
            #[reads(exec)] {
                inst [<LOAD_ NAME _ SPACE>] as [<GLOBAL_LOAD_ NAME>](base: vreg_64, offset: GlobalOffset, policy: Int = 0) -> CLASS
                    means load<seq_cst, space = SPACE>(add(base, offset));
                inst [<LOAD_ NAME _SADDR_ SPACE>] as [<GLOBAL_LOAD_ NAME _SADDR>](base: sgpr_64, index: vgpr_32, offset: GlobalOffset, policy: Int = 0) -> CLASS
                    means load<seq_cst, space = SPACE>(indexed(base, index, offset));
            }
            rule indexed_load: load<plain | relaxed | acquire | seq_cst, space = SPACE>(Indexed(base, index, offset)): T if !base.is_divergent()
                => [<LOAD_ NAME _SADDR_ SPACE>](base, index, offset);
            rule uniform_load: load<plain | relaxed | acquire | seq_cst, uniform, space = SPACE>(Place(base, offset)): T
                => [<LOAD_ NAME _SADDR_ SPACE>](base, S_MOV_B32(0), offset);
            rule load: load<plain | relaxed | acquire | seq_cst, space = SPACE>(Place(base, offset)): T => [<LOAD_ NAME _ SPACE>](base, offset);
        }
    }
    for (NAME, MEMORY) in [(BYTE, i8), (SHORT, i16)] {
        #[reads(exec)] {
            inst [<GLOBAL_STORE_ NAME>](base: vreg_64, x: vgpr_32, offset: GlobalOffset, policy: Int = 0)
                means store<seq_cst, MEMORY, space = 1>(x, add(base, offset));
            inst [<GLOBAL_STORE_ NAME _SADDR>](index: vgpr_32, x: vgpr_32, base: sgpr_64, offset: GlobalOffset, policy: Int = 0)
                means store<seq_cst, MEMORY, space = 1>(x, indexed(base, index, offset));
        }
        rule indexed_narrow_store: store<MEMORY, plain | relaxed | release | seq_cst, space = 1>(x: i32, Indexed(base, index, offset)) if !base.is_divergent()
            => [<GLOBAL_STORE_ NAME _SADDR>](index, x, base, offset);
        rule uniform_narrow_store: store<MEMORY, plain | relaxed | release | seq_cst, space = 1>(x: i32, Place(base, offset)) if !base.is_divergent()
            => [<GLOBAL_STORE_ NAME _SADDR>](S_MOV_B32(0), x, base, offset);
        rule narrow_store: store<MEMORY, plain | relaxed | release | seq_cst, space = 1>(x: i32, Place(base, offset)) => [<GLOBAL_STORE_ NAME>](base, x, offset);
    }
    for (NAME, CLASS) in [(DWORD, vgpr_32), (DWORDX2, vreg_64), (DWORDX3, vreg_96), (DWORDX4, vreg_128)] {
        #[reads(exec)] {
            inst [<GLOBAL_STORE_ NAME>](base: vreg_64, x: CLASS, offset: GlobalOffset, policy: Int = 0)
                means store<seq_cst, space = 1>(x, add(base, offset));
            inst [<GLOBAL_STORE_ NAME _SADDR>](index: vgpr_32, x: CLASS, base: sgpr_64, offset: GlobalOffset, policy: Int = 0)
                means store<seq_cst, space = 1>(x, indexed(base, index, offset));
        }
        rule indexed_store: store<plain | relaxed | release | seq_cst, space = 1>(x: T, Indexed(base, index, offset)) if !base.is_divergent()
            => [<GLOBAL_STORE_ NAME _SADDR>](index, x, base, offset);
        rule uniform_store: store<plain | relaxed | release | seq_cst, space = 1>(x: T, Place(base, offset)) if !base.is_divergent()
            => [<GLOBAL_STORE_ NAME _SADDR>](S_MOV_B32(0), x, base, offset);
        rule store: store<plain | relaxed | release | seq_cst, space = 1>(x: T, Place(base, offset)) => [<GLOBAL_STORE_ NAME>](base, x, offset);
    }
    for T in [i32, i64, f32, f64] {
        for SPACE in [4, 6] {
            unsupported constant_store: store<_, plain | relaxed | release | seq_cst, space = SPACE>(_: T, _) => "constant memory cannot be written";
        }
    }

    // Space 6 is the first 4 GiB of constant memory.
    for (NAME, CLASS, MEMORY, T) in [
        (UBYTE, vgpr_32, i8, i32), (USHORT, vgpr_32, i16, i32), (DWORD, vgpr_32, i32, i32), (DWORD, vgpr_32, f32, f32),
        (DWORDX2, vreg_64, i64, i64), (DWORDX2, vreg_64, f64, f64), (DWORDX4, vreg_128, v4i32, v4i32), (DWORDX4, vreg_128, v4f32, v4f32),
    ] {
        #[reads(exec)]
        inst [<LOAD_LOW_ MEMORY>] as [<GLOBAL_LOAD_ NAME>](address: vreg_64, offset: Int = 0, policy: Int = 0) -> CLASS
            means load<seq_cst, MEMORY, space = 6>(low(address)): T;
        rule low_load: load<MEMORY, plain | relaxed | acquire | seq_cst, space = 6>(address): T
            => [<LOAD_LOW_ MEMORY>](vreg_64 { sub0: address, sub1: S_MOV_B32(0) });
    }

    // A flat access picks its memory before it adds an offset, so none is folded.
    #[reads(exec, flat_scr)] {
        for (NAME, CLASS) in [(DWORD, vgpr_32), (DWORDX2, vreg_64), (DWORDX3, vreg_96), (DWORDX4, vreg_128)] {
            inst [<FLAT_LOAD_ NAME>](address: vreg_64, offset: Int = 0, policy: Int = 0) -> CLASS means load<seq_cst>(address);
            inst [<FLAT_STORE_ NAME>](address: vreg_64, x: CLASS, offset: Int = 0, policy: Int = 0) means store<seq_cst>(x, address);
            rule flat_load: load<plain | relaxed | acquire | seq_cst>(address): T => [<FLAT_LOAD_ NAME>](address);
            rule flat_store: store<plain | relaxed | release | seq_cst>(x: T, address) => [<FLAT_STORE_ NAME>](address, x);
        }
        for (NAME, MEMORY) in [(BYTE, i8), (SHORT, i16)] {
            inst [<FLAT_LOAD_U NAME>](address: vreg_64, offset: Int = 0, policy: Int = 0) -> vgpr_32 means load<seq_cst, MEMORY>(address);
            inst [<FLAT_STORE_ NAME>](address: vreg_64, x: vgpr_32, offset: Int = 0, policy: Int = 0) means store<seq_cst, MEMORY>(x, address);
            rule narrow_flat_load: load<MEMORY, plain | relaxed | acquire | seq_cst>(address): i32 => [<FLAT_LOAD_U NAME>](address);
            rule narrow_flat_store: store<MEMORY, plain | relaxed | release | seq_cst>(x: i32, address) => [<FLAT_STORE_ NAME>](address, x);
        }
    }

    #[reads(exec)] {
        for (READ, WRITE, CLASS, MEMORY, T) in [
            (U8, B8, vgpr_32, i8, i32), (U16, B16, vgpr_32, i16, i32), (B32, B32, vgpr_32, i32, i32), (B32, B32, vgpr_32, f32, f32),
            (B64, B64, vreg_64, i64, i64), (B64, B64, vreg_64, f64, f64), (B64, B64, vreg_64, v2i32, v2i32), (B64, B64, vreg_64, v2f32, v2f32),
            (B96, B96, vreg_96, v3i32, v3i32), (B96, B96, vreg_96, v3f32, v3f32), (B128, B128, vreg_128, v4i32, v4i32), (B128, B128, vreg_128, v4f32, v4f32),
            (B128, B128, vreg_128, v2i64, v2i64), (B128, B128, vreg_128, v2f64, v2f64),
        ] {
            inst [<READ_LOCAL_ MEMORY>] as [<DS_READ_ READ _gfx9>](base: vgpr_32, offset: LocalOffset, global: Int = 0) -> CLASS
                means load<seq_cst, MEMORY, space = 3>(add(base, offset)): T;
            inst [<WRITE_LOCAL_ MEMORY>] as [<DS_WRITE_ WRITE _gfx9>](base: vgpr_32, x: CLASS, offset: LocalOffset, global: Int = 0)
                means store<seq_cst, MEMORY, space = 3>(x: T, add(base, offset));
            rule local_load: load<MEMORY, plain | relaxed | acquire | seq_cst, space = 3>(Place(base, offset)): T => [<READ_LOCAL_ MEMORY>](base, offset);
            rule local_store: store<MEMORY, plain | relaxed | release | seq_cst, space = 3>(x: T, Place(base, offset)) => [<WRITE_LOCAL_ MEMORY>](base, x, offset);
        }
        // The words of the work items' stacks are interleaved, so no access has more than one.
        for (READ, WRITE, MEMORY, T) in [(UBYTE, BYTE, i8, i32), (USHORT, SHORT, i16, i32), (DWORD, DWORD, i32, i32), (DWORD, DWORD, f32, f32)] {
            inst [<READ_PRIVATE_ MEMORY>] as [<BUFFER_LOAD_ READ _OFFEN>](
                base: vgpr_32 | slot, resource: sgpr_128 = sgpr0_sgpr1_sgpr2_sgpr3, wave: Int = 0, offset: PrivateOffset, policy: Int = 0, swizzle: Int = 0,
            ) -> vgpr_32 means load<seq_cst, MEMORY, space = 5>(add(base, offset)): T;
            inst [<WRITE_PRIVATE_ MEMORY>] as [<BUFFER_STORE_ WRITE _OFFEN>](
                x: vgpr_32, base: vgpr_32 | slot, resource: sgpr_128 = sgpr0_sgpr1_sgpr2_sgpr3, wave: Int = 0, offset: PrivateOffset, policy: Int = 0, swizzle: Int = 0,
            ) means store<seq_cst, MEMORY, space = 5>(x: T, add(base, offset));
            rule private_load: load<MEMORY, plain | relaxed | acquire | seq_cst, space = 5>(Place(base, offset)): T => [<READ_PRIVATE_ MEMORY>](base, offset);
            rule private_store: store<MEMORY, plain | relaxed | release | seq_cst, space = 5>(x: T, Place(base, offset)) => [<WRITE_PRIVATE_ MEMORY>](x, base, offset);
        }
    }
    #[feature(shader)] #[priority(1)]
    for T in [i32, f32] {
        unsupported shader_load: load<_, plain | relaxed | acquire | seq_cst, space = 5>(_): T => "a shader cannot use private memory";
        unsupported shader_store: store<_, plain | relaxed | release | seq_cst, space = 5>(_: T, _) => "a shader cannot use private memory";
    }
    expand long_private_load: load<plain, space = 5>(address): i64 => build_pair(load<space = 5>(address): i32, load<space = 5>(add(address, 4)): i32);
    expand long_private_store: store<plain, space = 5>(x: i64, address) => {
        store<space = 5>(low(x), address);
        store<space = 5>(high(x), add(address, 4))
    };
    unsupported long_atomic_load: load<relaxed | acquire | seq_cst, space = 5>(_): i64 => "private memory has no atomic pairs";
    unsupported long_atomic_store: store<relaxed | release | seq_cst, space = 5>(_: i64, _) => "private memory has no atomic pairs";
    expand double_private_load: load<plain, space = 5>(address): f64 => bitcast(load<space = 5>(address): i64);
    expand double_private_store: store<plain, space = 5>(x: f64, address) => store<space = 5>(bitcast(x): i64, address);

    for MEMORY in [i8, i16, i32] {
        for SPACE in [0, 1, 3, 4, 5, 6] {
            expand extending_load: load<MEMORY, space = SPACE>(address): i64 => zext(load<MEMORY, space = SPACE>(address): i32);
        }
        for SPACE in [0, 1, 3, 5] {
            expand truncating_store: store<MEMORY, space = SPACE>(x: i64, address) => store<MEMORY, space = SPACE>(low(x), address);
        }
    }
}
