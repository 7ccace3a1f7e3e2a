//! Branches and barriers.

isel_macros::patterns! { control:
    inst BRANCH(to: label) = br(to);
    inst BRANCH_COND_f32(to: label, x: r600_reg32) = brcond(fcmp<une>(x, 0.0), to);
    inst BRANCH_COND_i32(to: label, word: r600_reg32) means brcond(icmp<ne>(word, 0), to);
    rule branch: brcond(Nonzero(word), to) => BRANCH_COND_i32(to, word);
    inst RETURN() = ret();

    #[intrinsic("llvm.r600.group.barrier")] #[kernel(barrier)]
    op wait_for_group() opaque "it waits for the other work items";
    #[feature(evergreen)]
    inst GROUP_BARRIER() = wait_for_group();
    #[feature(r6xx)]
    unsupported early_barrier: wait_for_group() => "a barrier needs Evergreen";

    for OP in [call_begin, call, call_end, tail_call] {
        unsupported call: OP(_) => "there are no calls";
    }
    unsupported computed_branch: br_indirect(_) => "there are no computed branches";
    unsupported trap: trap() => "there are no traps";
    unsupported thread_local: thread_local(_) => "there is no thread-local storage";
}
