//! Textures, through the handles of texture objects.

isel_macros::patterns! { textures:
    for (TEXEL, T) in [(f32, f32), (s32, i32), (u32, i32)] {
        for (SHAPE, NAME, LAYER, AXES, TYPES) in [
            ("1d", "1D", [], [x], [(s32, i32), (f32, f32)]), ("1d.array", "1D_ARRAY", [layer], [x], [(s32, i32), (f32, f32)]),
            ("2d", "2D", [], [x, y], [(s32, i32), (f32, f32)]), ("2d.array", "2D_ARRAY", [layer], [x, y], [(s32, i32), (f32, f32)]),
            ("3d", "3D", [], [x, y, z], [(s32, i32), (f32, f32)]),
            (cube, CUBE, [], [x, y, z], [(f32, f32)]), ("cube.array", CUBE_ARRAY, [layer], [x, y, z], [(f32, f32)]),
        ] {
            for (PLACE, U) in TYPES {
                #[intrinsic("llvm.nvvm.tex.unified", SHAPE, [<v4 TEXEL>], PLACE)] #[effect(load)]
                op [<sample_ NAME:lower _ TEXEL _ PLACE>](texture: i64, for L in LAYER { L: i32 }, for X in AXES { X: U })
                    -> (T, T, T, T) opaque "it samples a texture";
                inst [<TEX_UNIFIED_ NAME _ TEXEL:upper _ PLACE:upper _R>](texture: b64, for L in LAYER { L: b32 }, for X in AXES { X: b32 })
                    -> (b32, b32, b32, b32) = [<sample_ NAME:lower _ TEXEL _ PLACE>](texture, for L in LAYER { L }, for X in AXES { X });
            }
            for (DETAIL, LEVEL, SLOPES) in [(level, [level], []), (grad, [], AXES)] {
                #[intrinsic("llvm.nvvm.tex.unified", SHAPE, DETAIL, [<v4 TEXEL>], f32)] #[effect(load)]
                op [<sample_ NAME:lower _ TEXEL _ DETAIL>](
                    texture: i64, for L in LAYER { L: i32 }, for X in AXES { X: f32 },
                    for L in LEVEL { L: f32 }, for X in SLOPES { [<across_ X>]: f32 }, for X in SLOPES { [<down_ X>]: f32 },
                ) -> (T, T, T, T) opaque "it samples a texture";
                inst [<TEX_UNIFIED_ NAME _ TEXEL:upper _F32_ DETAIL:upper _R>](
                    texture: b64, for L in LAYER { L: b32 }, for X in AXES { X: b32 },
                    for L in LEVEL { L: b32 }, for X in SLOPES { [<across_ X>]: b32 }, for X in SLOPES { [<down_ X>]: b32 },
                ) -> (b32, b32, b32, b32) = [<sample_ NAME:lower _ TEXEL _ DETAIL>](
                    texture, for L in LAYER { L }, for X in AXES { X },
                    for L in LEVEL { L }, for X in SLOPES { [<across_ X>] }, for X in SLOPES { [<down_ X>] },
                );
            }
        }
        for CHANNEL in [r, g, b, a] {
            #[intrinsic("llvm.nvvm.tld4.unified", CHANNEL, "2d", [<v4 TEXEL>], f32)] #[effect(load)]
            op [<gather_ CHANNEL _ TEXEL>](texture: i64, x: f32, y: f32) -> (T, T, T, T) opaque "it samples a texture";
            inst [<TLD4_UNIFIED_ CHANNEL:upper _2D_ TEXEL:upper _F32_R>](texture: b64, x: b32, y: b32) -> (b32, b32, b32, b32)
                = [<gather_ CHANNEL _ TEXEL>](texture, x, y);
        }
    }

    #[intrinsic("llvm.nvvm.texsurf.handle.internal.p1")]
    op handle(variable: symbol) -> i64 opaque "the driver gives out handles";
    inst texsurf_handles(variable: Any_i64) -> b64 opaque "the driver gives out handles";
    rule handle: handle(symbol variable) => texsurf_handles(variable);

    for KIND in [txq, suq] {
        for (PROPERTY, NAME) in [
            (width, WIDTH), (height, HEIGHT), (depth, DEPTH), ("array.size", ARRAY_SIZE),
            ("channel.order", CHANNEL_ORDER), ("channel.data.type", CHANNEL_DATA_TYPE),
        ] {
            #[intrinsic("llvm.nvvm", KIND, PROPERTY)]
            op [<KIND _ NAME:lower>](handle: i64) -> i32 opaque "it asks about a texture or a surface";
            inst [<KIND:upper _ NAME _R>](handle: b64) -> b32 = [<KIND _ NAME:lower>](handle);
        }
    }
}
