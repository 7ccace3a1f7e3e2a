//! Raw and structured buffers, with or without a format, and exports.
//!
//! The opcode says what the vector address holds: nothing, an offset, an index, or both.

isel_macros::patterns! { buffers:
    // The cache policy, and whether the buffer is swizzled.
    imm Policy(bits): i32 in 0..=15 => { bits.unsigned() & 3 }, { bits.unsigned() >> 3 };
    // An update that gives the old value is globally coherent.
    imm UpdatePolicy(bits): i32 in 0..=3 => { bits.unsigned() | 1 };
    imm BufferOffset: i32 in 0..=4095;
    fragment Within(at, offset) = add(at, const offset) | at with offset = 0;

    for (PLAIN, TYPED, CLASS, F, I) in [
        (DWORD, X, vgpr_32, f32, i32), (DWORDX2, XY, vreg_64, v2f32, v2i32), (DWORDX4, XYZW, vreg_128, v4f32, v4i32),
    ] {
        #[reads(exec)] {
            #[effect(load)] {
                inst [<BUFFER_LOAD_ PLAIN _OFFSET>](buffer: sgpr_128, base: sgpr_32, offset: BufferOffset, policy: Policy) -> CLASS;
                inst [<TBUFFER_LOAD_FORMAT_ TYPED _OFFSET>](buffer: sgpr_128, base: sgpr_32, offset: BufferOffset, format: Int, policy: Policy) -> CLASS;
            }
            #[effect(store)] {
                inst [<BUFFER_STORE_ PLAIN _OFFSET_exact>](x: CLASS, buffer: sgpr_128, base: sgpr_32, offset: BufferOffset, policy: Policy);
                inst [<TBUFFER_STORE_FORMAT_ TYPED _OFFSET_exact>](x: CLASS, buffer: sgpr_128, base: sgpr_32, offset: BufferOffset, format: Int, policy: Policy);
            }
            for (FORM, ADDRESS) in [(OFFEN, vgpr_32), (IDXEN, vgpr_32), (BOTHEN, vreg_64)] {
                #[effect(load)] {
                    inst [<BUFFER_LOAD_ PLAIN _ FORM>](at: ADDRESS, buffer: sgpr_128, base: sgpr_32, offset: BufferOffset, policy: Policy) -> CLASS;
                    inst [<TBUFFER_LOAD_FORMAT_ TYPED _ FORM>](at: ADDRESS, buffer: sgpr_128, base: sgpr_32, offset: BufferOffset, format: Int, policy: Policy) -> CLASS;
                }
                #[effect(store)] {
                    inst [<BUFFER_STORE_ PLAIN _ FORM _exact>](x: CLASS, at: ADDRESS, buffer: sgpr_128, base: sgpr_32, offset: BufferOffset, policy: Policy);
                    inst [<TBUFFER_STORE_FORMAT_ TYPED _ FORM _exact>](x: CLASS, at: ADDRESS, buffer: sgpr_128, base: sgpr_32, offset: BufferOffset, format: Int, policy: Policy);
                }
            }
        }
        for T in [F, I] {
            #[uniform(buffer, base)] {
                #[effect(load)] {
                    #[intrinsic("llvm.amdgcn.raw.buffer.load", T)]
                    op [<raw_load_ T>](buffer: v4i32, at: i32, base: i32, policy: const i32) -> T;
                    #[intrinsic("llvm.amdgcn.struct.buffer.load", T)]
                    op [<struct_load_ T>](buffer: v4i32, index: i32, at: i32, base: i32, policy: const i32) -> T;
                    #[intrinsic("llvm.amdgcn.raw.tbuffer.load", T)]
                    op [<raw_typed_load_ T>](buffer: v4i32, at: i32, base: i32, format: const i32, policy: const i32) -> T;
                    #[intrinsic("llvm.amdgcn.struct.tbuffer.load", T)]
                    op [<struct_typed_load_ T>](buffer: v4i32, index: i32, at: i32, base: i32, format: const i32, policy: const i32) -> T;
                }
                #[effect(store)] {
                    #[intrinsic("llvm.amdgcn.raw.buffer.store", T)]
                    op [<raw_store_ T>](x: T, buffer: v4i32, at: i32, base: i32, policy: const i32);
                    #[intrinsic("llvm.amdgcn.struct.buffer.store", T)]
                    op [<struct_store_ T>](x: T, buffer: v4i32, index: i32, at: i32, base: i32, policy: const i32);
                    #[intrinsic("llvm.amdgcn.raw.tbuffer.store", T)]
                    op [<raw_typed_store_ T>](x: T, buffer: v4i32, at: i32, base: i32, format: const i32, policy: const i32);
                    #[intrinsic("llvm.amdgcn.struct.tbuffer.store", T)]
                    op [<struct_typed_store_ T>](x: T, buffer: v4i32, index: i32, at: i32, base: i32, format: const i32, policy: const i32);
                }
            }
            rule load_offset: [<raw_load_ T>](b, const offset, s, p) => [<BUFFER_LOAD_ PLAIN _OFFSET>](b, s, offset, p);
            rule load_offen: [<raw_load_ T>](b, Within(at, offset), s, p) => [<BUFFER_LOAD_ PLAIN _OFFEN>](at, b, s, offset, p);
            rule load_idxen: [<struct_load_ T>](b, i, const offset, s, p) => [<BUFFER_LOAD_ PLAIN _IDXEN>](i, b, s, offset, p);
            rule load_bothen: [<struct_load_ T>](b, i, Within(at, offset), s, p)
                => [<BUFFER_LOAD_ PLAIN _BOTHEN>](vreg_64 { sub0: i, sub1: at }, b, s, offset, p);
            rule store_offset: [<raw_store_ T>](x, b, const offset, s, p) => [<BUFFER_STORE_ PLAIN _OFFSET_exact>](x, b, s, offset, p);
            rule store_offen: [<raw_store_ T>](x, b, Within(at, offset), s, p) => [<BUFFER_STORE_ PLAIN _OFFEN_exact>](x, at, b, s, offset, p);
            rule store_idxen: [<struct_store_ T>](x, b, i, const offset, s, p) => [<BUFFER_STORE_ PLAIN _IDXEN_exact>](x, i, b, s, offset, p);
            rule store_bothen: [<struct_store_ T>](x, b, i, Within(at, offset), s, p)
                => [<BUFFER_STORE_ PLAIN _BOTHEN_exact>](x, vreg_64 { sub0: i, sub1: at }, b, s, offset, p);
            rule typed_load_offset: [<raw_typed_load_ T>](b, const offset, s, f, p)
                => [<TBUFFER_LOAD_FORMAT_ TYPED _OFFSET>](b, s, offset, f, p);
            rule typed_load_offen: [<raw_typed_load_ T>](b, Within(at, offset), s, f, p)
                => [<TBUFFER_LOAD_FORMAT_ TYPED _OFFEN>](at, b, s, offset, f, p);
            rule typed_load_idxen: [<struct_typed_load_ T>](b, i, const offset, s, f, p)
                => [<TBUFFER_LOAD_FORMAT_ TYPED _IDXEN>](i, b, s, offset, f, p);
            rule typed_load_bothen: [<struct_typed_load_ T>](b, i, Within(at, offset), s, f, p)
                => [<TBUFFER_LOAD_FORMAT_ TYPED _BOTHEN>](vreg_64 { sub0: i, sub1: at }, b, s, offset, f, p);
            rule typed_store_offset: [<raw_typed_store_ T>](x, b, const offset, s, f, p)
                => [<TBUFFER_STORE_FORMAT_ TYPED _OFFSET_exact>](x, b, s, offset, f, p);
            rule typed_store_offen: [<raw_typed_store_ T>](x, b, Within(at, offset), s, f, p)
                => [<TBUFFER_STORE_FORMAT_ TYPED _OFFEN_exact>](x, at, b, s, offset, f, p);
            rule typed_store_idxen: [<struct_typed_store_ T>](x, b, i, const offset, s, f, p)
                => [<TBUFFER_STORE_FORMAT_ TYPED _IDXEN_exact>](x, i, b, s, offset, f, p);
            rule typed_store_bothen: [<struct_typed_store_ T>](x, b, i, Within(at, offset), s, f, p)
                => [<TBUFFER_STORE_FORMAT_ TYPED _BOTHEN_exact>](x, vreg_64 { sub0: i, sub1: at }, b, s, offset, f, p);
            for REFUSED in [
                [<raw_load_ T>](_, _, _, _), [<struct_load_ T>](_, _, _, _, _),
                [<raw_store_ T>](_, _, _, _, _), [<struct_store_ T>](_, _, _, _, _, _),
                [<raw_typed_load_ T>](_, _, _, _, _), [<struct_typed_load_ T>](_, _, _, _, _, _),
                [<raw_typed_store_ T>](_, _, _, _, _, _), [<struct_typed_store_ T>](_, _, _, _, _, _, _),
            ] {
                #[priority(-1)]
                unsupported other_policy: REFUSED => "a policy may only be coherent, streaming or swizzled";
            }
        }
    }

    for (NAME, INTRINSIC) in [
        (SWAP, swap), (ADD, add), (SUB, sub), (SMIN, smin), (UMIN, umin), (SMAX, smax), (UMAX, umax), (AND, and), (OR, or), (XOR, xor),
    ] {
        #[effect(update)] #[reads(exec)] #[uniform(buffer, base)] {
            #[intrinsic("llvm.amdgcn.raw.buffer.atomic", INTRINSIC, "i32")]
            op [<raw_ INTRINSIC>](x: i32, buffer: v4i32, at: i32, base: i32, policy: const i32) -> i32;
            #[intrinsic("llvm.amdgcn.struct.buffer.atomic", INTRINSIC, "i32")]
            op [<struct_ INTRINSIC>](x: i32, buffer: v4i32, index: i32, at: i32, base: i32, policy: const i32) -> i32;
            inst [<BUFFER_ATOMIC_ NAME _OFFSET_RTN>](x: vgpr_32, buffer: sgpr_128, base: sgpr_32, offset: BufferOffset, policy: UpdatePolicy) -> vgpr_32;
            for (FORM, ADDRESS) in [(OFFEN, vgpr_32), (IDXEN, vgpr_32), (BOTHEN, vreg_64)] {
                inst [<BUFFER_ATOMIC_ NAME _ FORM _RTN>](x: vgpr_32, at: ADDRESS, buffer: sgpr_128, base: sgpr_32, offset: BufferOffset, policy: UpdatePolicy) -> vgpr_32;
            }
        }
        rule update_offset: [<raw_ INTRINSIC>](x, b, const offset, s, p) => [<BUFFER_ATOMIC_ NAME _OFFSET_RTN>](x, b, s, offset, p);
        rule update_offen: [<raw_ INTRINSIC>](x, b, Within(at, offset), s, p) => [<BUFFER_ATOMIC_ NAME _OFFEN_RTN>](x, at, b, s, offset, p);
        rule update_idxen: [<struct_ INTRINSIC>](x, b, i, const offset, s, p) => [<BUFFER_ATOMIC_ NAME _IDXEN_RTN>](x, i, b, s, offset, p);
        rule update_bothen: [<struct_ INTRINSIC>](x, b, i, Within(at, offset), s, p)
            => [<BUFFER_ATOMIC_ NAME _BOTHEN_RTN>](x, vreg_64 { sub0: i, sub1: at }, b, s, offset, p);
        for REFUSED in [[<raw_ INTRINSIC>](_, _, _, _, _), [<struct_ INTRINSIC>](_, _, _, _, _, _)] {
            #[priority(-1)]
            unsupported other_update_policy: REFUSED => "a policy may only be streaming";
        }
    }

    // The new value comes first in the pair, and the old one takes its place.
    #[effect(update)] #[reads(exec)] #[uniform(buffer, base)] {
        #[intrinsic("llvm.amdgcn.raw.buffer.atomic.cmpswap.i32")]
        op raw_exchange(new: i32, expected: i32, buffer: v4i32, at: i32, base: i32, policy: const i32) -> i32;
        #[intrinsic("llvm.amdgcn.struct.buffer.atomic.cmpswap.i32")]
        op struct_exchange(new: i32, expected: i32, buffer: v4i32, index: i32, at: i32, base: i32, policy: const i32) -> i32;
        for (FORM, ADDRESS) in [(OFFEN, vgpr_32), (BOTHEN, vreg_64)] {
            inst [<BUFFER_ATOMIC_CMPSWAP_ FORM _RTN>](both: vreg_64, at: ADDRESS, buffer: sgpr_128, base: sgpr_32, offset: BufferOffset, policy: UpdatePolicy) -> vreg_64;
        }
    }
    rule exchange_offen: raw_exchange(new, expected, b, Within(at, offset), s, p)
        => BUFFER_ATOMIC_CMPSWAP_OFFEN_RTN(vreg_64 { sub0: new, sub1: expected }, at, b, s, offset, p).sub0;
    rule exchange_bothen: struct_exchange(new, expected, b, i, Within(at, offset), s, p)
        => BUFFER_ATOMIC_CMPSWAP_BOTHEN_RTN(vreg_64 { sub0: new, sub1: expected }, vreg_64 { sub0: i, sub1: at }, b, s, offset, p).sub0;
    for REFUSED in [raw_exchange(_, _, _, _, _, _), struct_exchange(_, _, _, _, _, _, _)] {
        #[priority(-1)]
        unsupported other_exchange_policy: REFUSED => "a policy may only be streaming";
    }

    #[effect(other)] #[reads(exec)] {
        for NAME in [EXP, EXP_DONE] {
            inst NAME(to: Int, x: vgpr_32, y: vgpr_32, z: vgpr_32, w: vgpr_32, valid: Int, packed: Int = 0, enabled: Int)
                opaque "it feeds the next stage";
        }
    }
    for T in [f32, i32] {
        #[intrinsic("llvm.amdgcn.exp", T)]
        op [<export_ T>](to: const i32, enabled: const i32, x: T, y: T, z: T, w: T, done: const i32, valid: const i32)
            opaque "it feeds the next stage";
        rule export: [<export_ T>](to, enabled, x, y, z, w, 0, valid) => EXP(to, x, y, z, w, valid, enabled);
        rule last_export: [<export_ T>](to, enabled, x, y, z, w, _, valid) => EXP_DONE(to, x, y, z, w, valid, enabled);
    }
}
