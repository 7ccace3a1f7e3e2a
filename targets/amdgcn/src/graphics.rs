//! What only shaders do: interpolation, discarding pixels and exports.

isel_macros::patterns! { graphics:
    // M0 says where the attributes of the primitive lie.
    #[divergent] #[uniform(primitive)] {
        #[intrinsic("llvm.amdgcn.interp.mov")]
        op attribute(vertex: const i32, channel: const i32, number: const i32, primitive: i32) -> f32 opaque "it reads an attribute";
        #[intrinsic("llvm.amdgcn.interp.p1")]
        op begin_blend(i: f32, channel: const i32, number: const i32, primitive: i32) -> f32 opaque "it reads an attribute";
        #[intrinsic("llvm.amdgcn.interp.p2")]
        op end_blend(begun: f32, j: f32, channel: const i32, number: const i32, primitive: i32) -> f32 opaque "it reads an attribute";
    }
    #[reads(mode, exec)] {
        inst V_INTERP_MOV_F32(vertex: Int, number: Int, channel: Int, primitive: m0) -> vgpr_32 = attribute(vertex, channel, number, primitive);
        inst V_INTERP_P1_F32(i: vgpr_32, number: Int, channel: Int, primitive: m0) -> vgpr_32 = begin_blend(i, channel, number, primitive);
        inst V_INTERP_P2_F32(begun: vgpr_32, j: vgpr_32, number: Int, channel: Int, primitive: m0) -> vgpr_32
            = end_blend(begun, j, channel, number, primitive);
    }

    #[intrinsic("llvm.amdgcn.kill")] #[effect(other)]
    op discard_unless(holds: bool) opaque "it discards a pixel";
    #[effect(other)] #[clobbers(exec, scc)] #[reads(exec)]
    inst SI_KILL_I1_PSEUDO(mask: sgpr_64, inverted: Int = 0) opaque "it discards a pixel";
    rule discard: discard_unless(holds) => SI_KILL_I1_PSEUDO(lanes(holds));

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
    #[intrinsic("llvm.amdgcn.exp.compr")]
    op export_pairs(to: const i32, enabled: const i32, xy: i32, zw: i32, done: const i32, valid: const i32) opaque "it feeds the next stage";
    for (DONE, NAME) in [(0, EXP), (_, EXP_DONE)] {
        rule export_pairs: export_pairs(to, enabled, xy, zw, DONE, valid)
            => NAME(to, xy, zw, undef as vgpr_32, undef as vgpr_32, valid, enabled, packed = 1);
    }
}
