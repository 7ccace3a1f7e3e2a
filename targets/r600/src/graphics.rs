//! What shaders do: dot products, textures, exports and discarding pixels.

isel_macros::patterns! { graphics:
    #[intrinsic("llvm.r600.dot4")]
    op dot(a: v4f32, b: v4f32) -> f32 opaque "the order of its sums is not specified";
    inst DOT_4(
        out_x: Out2 = 0, ax: r600_treg32_x, ax_sign: Source = 0, bx: r600_treg32_x, bx_sign: Source = 0, if_x: r600_predicate = pred_sel_off,
        out_y: Out2 = 0, ay: r600_treg32_y, ay_sign: Source = 0, by: r600_treg32_y, by_sign: Source = 0, if_y: r600_predicate = pred_sel_off,
        out_z: Out2 = 0, az: r600_treg32_z, az_sign: Source = 0, bz: r600_treg32_z, bz_sign: Source = 0, if_z: r600_predicate = pred_sel_off,
        out_w: Out2 = 0, aw: r600_treg32_w, aw_sign: Source = 0, bw: r600_treg32_w, bw_sign: Source = 0, if_w: r600_predicate = pred_sel_off,
        first_literal: Int = 0, second_literal: Int = 0,
    ) -> r600_reg32 opaque "the order of its sums is not specified";
    rule dot: dot(a, b) => DOT_4(a.sub0, b.sub0, a.sub1, b.sub1, a.sub2, b.sub2, a.sub3, b.sub3);

    #[intrinsic("llvm.r600.cube")]
    op cube(direction: v4f32) -> v4f32 opaque "it finds the face of a cube map";
    for (NAME, FEATURE) in [(CUBE_r600_pseudo, r6xx), (CUBE_eg_pseudo, evergreen)] {
        #[feature(FEATURE)]
        inst NAME(direction: r600_reg128) -> r600_reg128 = cube(direction);
    }

    // The channels X, Y, Z and W, each in its place.
    imm Swizzle(first): i32 => { first }, { first + 1 }, { first + 2 }, { first + 3 };
    for (OP, INTRINSIC, T, NAME) in [
        (sample, "llvm.r600.tex", v4f32, TEX_SAMPLE),
        (sample_compare, "llvm.r600.texc", v4f32, TEX_SAMPLE_C),
        (sample_level, "llvm.r600.txl", v4f32, TEX_SAMPLE_L),
        (sample_level_compare, "llvm.r600.txlc", v4f32, TEX_SAMPLE_C_L),
        (sample_bias, "llvm.r600.txb", v4f32, TEX_SAMPLE_LB),
        (sample_bias_compare, "llvm.r600.txbc", v4f32, TEX_SAMPLE_C_LB),
        (texel, "llvm.r600.txf", v4i32, TEX_LD),
        (texture_size, "llvm.r600.txq", v4i32, TEX_GET_TEXTURE_RESINFO),
        (gradient_across, "llvm.r600.ddx", v4f32, TEX_GET_GRADIENTS_H),
        (gradient_down, "llvm.r600.ddy", v4f32, TEX_GET_GRADIENTS_V),
    ] {
        #[intrinsic(INTRINSIC)]
        op OP(
            at: T, dx: const i32, dy: const i32, dz: const i32, resource: const i32, sampler: const i32,
            scaled_x: const i32, scaled_y: const i32, scaled_z: const i32, scaled_w: const i32,
        ) -> v4f32 opaque "it asks the texture unit";
        inst NAME(
            at: r600_reg128, from: Swizzle = 0, dx: Int, dy: Int, dz: Int, to: Swizzle = 0, resource: Int, sampler: Int,
            scaled_x: Int, scaled_y: Int, scaled_z: Int, scaled_w: Int,
        ) -> r600_reg128 = OP(at, dx, dy, dz, resource, sampler, scaled_x, scaled_y, scaled_z, scaled_w);
    }

    #[intrinsic("llvm.r600.store.swizzle")]
    op export(value: v4f32, base: const i32, kind: const i32) opaque "it feeds the next stage";
    #[intrinsic("llvm.r600.store.stream.output")]
    op stream(value: v4f32, base: const i32, buffer: const i32, channels: const i32) opaque "it writes a stream";
    for (PREFIX, FEATURE, EXPORT, FIRST_STREAM) in [(R600, r6xx, 39, 32), (EG, evergreen, 83, 64)] {
        imm [<Stream PREFIX>](buffer): i32 in 0..=3 => { buffer + FIRST_STREAM };
        #[feature(FEATURE)] {
            inst [<PREFIX _ExportSwz>](
                value: r600_reg128, kind: Int, base: Int, from: Swizzle = 0, opcode: Int = EXPORT, ends_program: Int = 0,
            ) = export(value, base, kind);
            inst [<PREFIX _ExportBuf>](
                value: r600_reg128, kind: Int = 0, base: Int, size: Int = 4095, channels: Int,
                buffer: [<Stream PREFIX>], ends_program: Int = 0,
            ) = stream(value, base, buffer, channels);
        }
    }
    unsupported other_stream: stream(_, _, _, _) => "the stream buffers are 0 to 3";

    #[intrinsic("llvm.r600.rat.store.typed")]
    op store_image(value: v4i32, at: v4i32, image: const i32) opaque "it writes an image";
    #[feature(five_units)]
    inst RAT_STORE_TYPED_eg(value: r600_reg128, at: r600_reg128, image: Int, ends_program: Int = 0) = store_image(value, at, image);
    #[feature(cayman)]
    inst RAT_STORE_TYPED_cm(value: r600_reg128, at: r600_reg128, image: Int, ends_program: Int = 0) = store_image(value, at, image);
    #[feature(r6xx)]
    unsupported early_image_store: store_image(_, _, _) => "writing an image needs Evergreen";

    #[intrinsic("llvm.r600.kill")]
    op discard_if_negative(x: f32) opaque "it discards a pixel";
    #[effect(other)] {
        inst KILLGT(
            out: Out2 = 0, a: r600_reg32, a_sign: Source = 0, b: r600_reg32, b_sign: Source = 0,
            last: Int = 1, predicate: r600_predicate = pred_sel_off, literal: Int = 0, bank: Int = 0,
        ) -> r600_reg32 opaque "it discards a pixel";
        inst MASK_WRITE(unwanted: r600_reg32) opaque "it keeps another instruction from writing its result";
    }
    rule discard: discard_if_negative(x) => MASK_WRITE(KILLGT(zero, x));
}
