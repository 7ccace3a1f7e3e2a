//! Surfaces, through the handles of surface objects. `BEYOND` is what an access outside one does.

isel_macros::patterns! { surfaces:
    for (SHAPE, NAME, AXES) in [
        ("1d", "1D", [x]), ("1d.array", "1D_ARRAY", [layer, x]), ("2d", "2D", [x, y]), ("2d.array", "2D_ARRAY", [layer, x, y]), ("3d", "3D", [x, y, z]),
    ] {
        for (DATA, T, CLASS, CHANNELS) in [
            (i8, i16, b16, [r]), (i16, i16, b16, [r]), (i32, i32, b32, [r]), (i64, i64, b64, [r]),
            (v2i8, i16, b16, [r, g]), (v2i16, i16, b16, [r, g]), (v2i32, i32, b32, [r, g]), (v2i64, i64, b64, [r, g]),
            (v4i8, i16, b16, [r, g, b, a]), (v4i16, i16, b16, [r, g, b, a]), (v4i32, i32, b32, [r, g, b, a]),
        ] {
            for BEYOND in [clamp, trap, zero] {
                #[intrinsic("llvm.nvvm.suld", SHAPE, DATA, BEYOND)] #[effect(load)]
                op [<read_ NAME:lower _ DATA _ BEYOND>](surface: i64, for X in AXES { X: i32 }) -> (for C in CHANNELS { T })
                    opaque "it reads a surface";
                inst [<SULD_ NAME _ DATA:upper _ BEYOND:upper _R>](surface: b64, for X in AXES { X: b32 }) -> (for C in CHANNELS { CLASS })
                    = [<read_ NAME:lower _ DATA _ BEYOND>](surface, for X in AXES { X });
                #[intrinsic("llvm.nvvm.sust.b", SHAPE, DATA, BEYOND)] #[effect(other)]
                op [<write_ NAME:lower _ DATA _ BEYOND>](surface: i64, for X in AXES { X: i32 }, for C in CHANNELS { C: T })
                    opaque "it writes a surface";
                inst [<SUST_B_ NAME _ DATA:upper _ BEYOND:upper _R>](surface: b64, for X in AXES { X: b32 }, for C in CHANNELS { C: CLASS })
                    = [<write_ NAME:lower _ DATA _ BEYOND>](surface, for X in AXES { X }, for C in CHANNELS { C });
            }
        }
    }
}
