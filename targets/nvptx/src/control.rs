//! Branches, traps and the barriers of a work group.

isel_macros::patterns! { control:
    inst GOTO(to: label) = br(to);
    inst CBranch(p: b1, to: label) = brcond(p, to);
    unsupported computed_branch: br_indirect(_) => "there are no computed branches";

    inst trapexitinst() = trap();
    inst debugtrapinst() = debug_trap();
    // Preparation puts the second before each `unreachable`.
    for (OP, NAME) in [(end_thread, "llvm.nvvm.exit"), (end_unreachable, "asm exit;")] {
        #[intrinsic(NAME)] #[effect(other)]
        op OP() opaque "it ends the thread";
        inst [<EXIT_ OP>] as EXIT() = OP();
    }
    #[intrinsic("llvm.nvvm.nanosleep")] #[effect(other)]
    op sleep(_nanoseconds: i32) means ();
    inst INT_NVVM_NANOSLEEP_R(nanoseconds: b32) = sleep(nanoseconds);

    #[kernel(barrier)]
    op wait_for_group() opaque "it waits for the other work items";
    inst GROUP_BARRIER as BARRIER_CTA_SYNC_ALIGNED_ALL_i(number: Int = 0) = wait_for_group();
    #[effect(other)]
    for (ALL, COUNT, KIND) in [(all, count, ""), ("aligned.all", "aligned.count", _ALIGNED)] {
        #[intrinsic("llvm.nvvm.barrier.cta.sync", ALL)]
        op [<barrier KIND:lower>](_number: i32) means wait_for_group();
        inst [<BARRIER_CTA_SYNC KIND _ALL_i>](number: Int) = [<barrier KIND:lower>](number);
        inst [<BARRIER_CTA_SYNC KIND _ALL_r>](number: b32) = [<barrier KIND:lower>](number);
        for (ACTION, NAME) in [(sync, SYNC), (arrive, ARRIVE)] {
            #[intrinsic("llvm.nvvm.barrier.cta", ACTION, COUNT)]
            op [<barrier_ ACTION KIND:lower>](number: i32, threads: i32) opaque "only some threads take part";
            inst [<BARRIER_CTA_ NAME KIND _rr>](number: b32, threads: b32) = [<barrier_ ACTION KIND:lower>](number, threads);
        }
        for (REDUCTION, NAME, T, CLASS) in [(popc, POPC, i32, b32), (and, AND, i1, b1), (or, OR, i1, b1)] {
            #[intrinsic("llvm.nvvm.barrier.cta.red", REDUCTION, ALL)]
            op [<barrier_ REDUCTION KIND:lower>](number: i32, p: i1) -> T opaque "it combines the values of all threads";
            inst [<BARRIER_CTA_RED_ NAME KIND _ALL_rp>](number: b32, p: b1) -> CLASS = [<barrier_ REDUCTION KIND:lower>](number, p);
        }
    }

    #[effect(other)] {
        for (CACHE, NAME, BYTES) in [(ca, CA, 4), (ca, CA, 8), (ca, CA, 16), (cg, CG, 16)] {
            #[intrinsic("llvm.nvvm.cp.async", CACHE, "shared.global", BYTES)]
            op [<copy_ CACHE _ BYTES>](to: i64, from: i64) opaque "the copy ends later";
            inst [<CP_ASYNC_ NAME _SHARED_GLOBAL_ BYTES>](to: b64, to_offset: Int = 0, from: b64, from_offset: Int = 0) = [<copy_ CACHE _ BYTES>](to, from);
            #[intrinsic("llvm.nvvm.cp.async", CACHE, "shared.global", BYTES, s)]
            op [<copy_part_ CACHE _ BYTES>](to: i64, from: i64, size: i32) opaque "the copy ends later";
            inst [<CP_ASYNC_ NAME _SHARED_GLOBAL_ BYTES _s>](to: b64, to_offset: Int = 0, from: b64, from_offset: Int = 0, size: b32)
                = [<copy_part_ CACHE _ BYTES>](to, from, size);
        }
        for (OP, INTRINSIC, NAME) in [(group_copies, "commit.group", COMMIT_GROUP), (await_copies, "wait.all", WAIT_ALL)] {
            #[intrinsic("llvm.nvvm.cp.async", INTRINSIC)]
            op OP() means ();
            inst [<CP_ASYNC_ NAME>]() = OP();
        }
        #[intrinsic("llvm.nvvm.cp.async.wait.group")]
        op await_older_copies(_pending: const i32) means ();
        inst CP_ASYNC_WAIT_GROUP(pending: Int) = await_older_copies(pending);
    }
}
