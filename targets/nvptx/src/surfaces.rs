//! Surfaces, through the handles of surface objects. `BEYOND` is what an access outside one does.

isel_macros::patterns! { surfaces:
    for (SHAPE, NAME, AXES) in [
        ("1d", "1D", [x]), ("1d.array", "1D_ARRAY", [layer, x]), ("2d", "2D", [x, y]), ("2d.array", "2D_ARRAY", [layer, x, y]), ("3d", "3D", [x, y, z]),
    ] {
        for (DATA, T, CLASS, CHANNELS, VIA) in [
            (i8, i16, b16, [r], MOVE), (i16, i16, b16, [r], whole), (i32, i32, b32, [r], whole), (i64, i64, b64, [r], whole),
            (v2i8, i16, b16, [r, g], MOVE), (v2i16, i16, b16, [r, g], whole), (v2i32, i32, b32, [r, g], whole), (v2i64, i64, b64, [r, g], whole),
            (v4i8, i16, b16, [r, g, b, a], MOVE), (v4i16, i16, b16, [r, g, b, a], whole), (v4i32, i32, b32, [r, g, b, a], whole),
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
                    means [<write_ NAME:lower _ DATA _ BEYOND>](surface, for X in AXES { X }, for C in CHANNELS { C });
                rule write_surface: [<write_ NAME:lower _ DATA _ BEYOND>](surface, for X in AXES { X }, for C in CHANNELS { C })
                    => [<SUST_B_ NAME _ DATA:upper _ BEYOND:upper _R>](surface, for X in AXES { X }, for C in CHANNELS { [<VIA _ T>](C) });
            }
        }
    }
}
