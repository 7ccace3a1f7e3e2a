//! Operations across the lanes of a wave.

isel_macros::patterns! { wave:
    #[intrinsic("llvm.amdgcn.readfirstlane.i32")] #[wave(first)]
    op first_active(x: i32) -> i32 means x;
    #[intrinsic("llvm.amdgcn.readlane.i32")] #[wave(chosen)] #[uniform(lane)]
    op of_lane(x: i32, lane: i32) -> i32 means x;
    #[intrinsic("llvm.amdgcn.writelane.i32")] #[divergent] #[uniform(x, lane)]
    op into_lane(x: i32, lane: i32, others: i32) -> i32 means select(own_bit(shl(1, zext(and(lane, 63)))), x, others);
    #[reads(exec)]
    inst V_READFIRSTLANE_B32(x: vgpr_32) -> sgpr_32 = first_active(x);
    inst V_READLANE_B32(x: vgpr_32, lane: sgpr_32) -> sgpr_32 = of_lane(x, lane);
    // V_WRITELANE_B32 would need M0, to stay within the constant bus.
    rule into_lane: into_lane(x, lane, others) => V_CNDMASK_B32_e64(others, x, S_LSHL_B64(S_MOV_B64(1), lane));

    #[intrinsic("llvm.amdgcn.readfirstlane.i64")] #[wave(first)]
    op long_first_active(x: i64) -> i64 means x;
    expand long_first_active: long_first_active(x) => build_pair(first_active(low(x)), first_active(high(x)));
    #[intrinsic("llvm.amdgcn.readlane.i64")] #[wave(chosen)]
    op long_of_lane(x: i64, lane: i32) -> i64 means x;
    expand long_of_lane: long_of_lane(x, lane) => build_pair(of_lane(low(x), lane), of_lane(high(x), lane));
    #[intrinsic("llvm.amdgcn.writelane.i64")]
    op long_into_lane(x: i64, lane: i32, others: i64) -> i64 means select(own_bit(shl(1, zext(and(lane, 63)))), x, others);
    expand long_into_lane: long_into_lane(x, lane, others)
        => build_pair(into_lane(low(x), lane, low(others)), into_lane(high(x), lane, high(others)));

    #[wave(below)]
    op below(mask: i64) -> i64 means and(mask, 0);
    for (HALF, NAME, START) in [(lo, LO, 0), (hi, HI, 32)] {
        #[intrinsic("llvm.amdgcn.mbcnt", HALF)] #[divergent]
        op [<count_below_ HALF>](mask: i32, addend: i32) -> i32 means add(trunc(ctpop(below(shl(zext(mask), START)))), addend);
        #[reads(exec)]
        inst [<V_MBCNT_ NAME _U32_B32_e64>](mask: vgpr_32, addend: vgpr_32) -> vgpr_32 = [<count_below_ HALF>](mask, addend);
    }
}
