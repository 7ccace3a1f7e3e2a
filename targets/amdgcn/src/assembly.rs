//! What the constraints of inline assembly stand for.

isel_macros::patterns! { assembly:
    // Only assembly names these. They start no tuples.
    class upper_sgprs: [i32] = [sgpr68..=sgpr103];
    #[divergent] {
        class upper_vgprs: [i32] = [vgpr32..=vgpr255];
        class agpr_32: [i32] = [agpr0..=agpr255];
    }
    for NAME in [vcc_lo, vcc_hi, exec_lo, exec_hi, flat_scr_lo, flat_scr_hi, xnack_mask] { register NAME; }

    runtime {
        // The first also has the halves of VCC, which a function with few SGPRs may need.
        constraint ["s", "r"] [sreg_32, sgpr_32, sgpr_64, sgpr_96, sgpr_128, sgpr_256, sgpr_512, sgpr_1024, upper_sgprs];
        constraint ["v"] [vgpr_32, vreg_64, vreg_96, vreg_128, vreg_256, vreg_512, vreg_1024, upper_vgprs];
        register_name "s" [sgpr0..=sgpr103];
        register_name "v" [vgpr0..=vgpr255];
        register_name "a" [agpr0..=agpr255];
        register_name "flat_scratch" [flat_scr];
        register_name "flat_scratch_lo" [flat_scr_lo];
        register_name "flat_scratch_hi" [flat_scr_hi];
    }
}
