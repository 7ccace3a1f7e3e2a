//! Operations across the lanes of a wave.

isel_macros::patterns! { wave:
    #[intrinsic("llvm.amdgcn.readfirstlane")] #[wave(first)]
    op first_active(x: i32) -> i32 means x;
    #[intrinsic("llvm.amdgcn.readlane")] #[wave(chosen)]
    op of_lane(x: i32, lane: i32) -> i32 means x;
    #[intrinsic("llvm.amdgcn.writelane")] #[divergent] #[uniform(x, lane)]
    op into_lane(x: i32, lane: i32, others: i32) -> i32 means select(own_bit(shl(1, zext(and(lane, 63)))), x, others);
    #[reads(exec)]
    inst V_READFIRSTLANE_B32(x: vgpr_32) -> sgpr_32 = first_active(x);
    inst V_READLANE_B32(x: vgpr_32, lane: sgpr_32) -> sgpr_32 = of_lane(x, lane);
    #[priority(1)]
    rule of_divergent_lane: of_lane(x, lane) if lane.is_divergent() => V_READLANE_B32(x, V_READFIRSTLANE_B32(lane));
    // V_WRITELANE_B32 would need M0, to stay within the constant bus.
    rule into_lane: into_lane(x, lane, others) => V_CNDMASK_B32_e64(others, x, S_LSHL_B64(S_MOV_B64(1), lane));

    #[intrinsic("llvm.amdgcn.wavefrontsize")]
    op wave_size() -> i32 = 64;
    #[intrinsic("llvm.amdgcn.inverse.ballot.i64")] #[uniform(mask)] #[divergent]
    op is_named_in(mask: i64) -> bool = own_bit(mask);
    rule own_bit: own_bit(mask) => MASK_BIT(mask);
    for (KIND, T) in [(icmp, i32), (icmp, i64), (fcmp, f32), (fcmp, f64)] {
        #[intrinsic("llvm.amdgcn", KIND, i64, T)]
        op [<compare_lanes_ T>](a: T, b: T, predicate: const i32) -> i64 opaque "its condition is a number";
        unsupported other_predicate: [<compare_lanes_ T>](_, _, _) => "that is no condition for this type";
    }
    for (CODE, COND) in [(32, eq), (33, ne), (34, ugt), (35, uge), (36, ult), (37, ule), (38, sgt), (39, sge), (40, slt), (41, sle)] {
        for T in [i32, i64] {
            #[prefer(1)]
            expand compare_lanes: [<compare_lanes_ T>](a, b, CODE) => ballot(icmp<COND>(a, b));
        }
    }
    for (CODE, COND) in [
        (1, oeq), (2, ogt), (3, oge), (4, olt), (5, ole), (6, one), (7, ord), (8, uno), (9, ueq), (10, ugt), (11, uge), (12, ult), (13, ule), (14, une),
    ] {
        for T in [f32, f64] {
            #[prefer(1)]
            expand compare_float_lanes: [<compare_lanes_ T>](a, b, CODE) => ballot(fcmp<COND>(a, b));
        }
    }

    // These depend on which work items are active, so they stay where they are.
    #[effect(other)] {
        for (OP, INTRINSIC, NAME) in [(send_to_lane, permute, DS_PERMUTE_B32), (fetch_from_lane, bpermute, DS_BPERMUTE_B32)] {
            #[intrinsic("llvm.amdgcn.ds", INTRINSIC)]
            op OP(position: i32, x: i32) -> i32 opaque "it reads other work items";
            #[reads(exec)]
            inst NAME(position: vgpr_32, x: vgpr_32, offset: Int = 0) -> vgpr_32 = OP(position, x);
        }
        #[intrinsic("llvm.amdgcn.ds.swizzle")]
        op swizzle_lanes(x: i32, pattern: const i32) -> i32 opaque "it reads other work items";
        #[intrinsic("llvm.amdgcn.update.dpp")]
        op move_lanes(old: i32, x: i32, control: const i32, rows: const i32, banks: const i32, zeroes: const i32) -> i32
            opaque "it reads other work items";
        #[intrinsic("llvm.amdgcn.mov.dpp")]
        op move_own_lanes(x: i32, control: const i32, rows: const i32, banks: const i32, zeroes: const i32) -> i32
            opaque "it reads other work items";
        #[intrinsic("llvm.amdgcn.set.inactive")]
        op fill_inactive(x: i32, others: i32) -> i32 opaque "it writes for work items that are not active";
        #[reads(exec)] {
            inst DS_SWIZZLE_B32(x: vgpr_32, pattern: Int, global: Int = 0) -> vgpr_32 = swizzle_lanes(x, pattern);
            inst V_MOV_B32_dpp(old: vgpr_32, x: vgpr_32, control: Int, rows: Int, banks: Int, zeroes: Int) -> vgpr_32
                = move_lanes(old, x, control, rows, banks, zeroes);
            inst V_SET_INACTIVE_B32(xm: Int = 0, x: vgpr_32, om: Int = 0, others: vgpr_32, mask: sgpr_64) -> vgpr_32
                opaque "it writes for work items that are not active";
        }
        // `llc` widens the execution mask around all that feeds these.
        for (OP, INTRINSIC, NAME) in [(of_whole_wave, wwm, STRICT_WWM), (of_whole_quads, "strict.wqm", STRICT_WQM)] {
            #[intrinsic("llvm.amdgcn", INTRINSIC)]
            op OP(x: i32) -> i32 opaque "work items that are not active compute it too";
            #[reads(exec)]
            inst NAME(x: vgpr_32) -> early vgpr_32 = OP(x);
        }
        for (OP, INTRINSIC, NAME) in [(with_helpers, wqm, WQM), (with_any_helpers, softwqm, SOFT_WQM)] {
            #[intrinsic("llvm.amdgcn", INTRINSIC)]
            op OP(x: i32) -> i32 opaque "work items that are not active compute it too";
            #[reads(exec)]
            inst NAME(x: vgpr_32) -> vgpr_32 = OP(x);
        }
    }
    expand move_own_lanes: move_own_lanes(x, const control, const rows, const banks, const zeroes) => move_lanes(x, x, control, rows, banks, zeroes);
    rule fill_inactive: fill_inactive(x, others) => V_SET_INACTIVE_B32(x, others, undef as sgpr_64);

    #[wave(below)]
    op below(mask: i64) -> i64 means and(mask, 0);
    for (HALF, NAME, START) in [(lo, LO, 0), (hi, HI, 32)] {
        #[intrinsic("llvm.amdgcn.mbcnt", HALF)] #[divergent]
        op [<count_below_ HALF>](mask: i32, addend: i32) -> i32 means add(trunc(ctpop(below(shl(zext(mask), START)))), addend);
        #[reads(exec)]
        inst [<V_MBCNT_ NAME _U32_B32_e64>](mask: vgpr_32, addend: vgpr_32) -> vgpr_32 = [<count_below_ HALF>](mask, addend);
    }
}
