//! Branches, calls and barriers.

isel_macros::patterns! { control:
    inst S_BRANCH(to: label) = br(to);
    inst S_CBRANCH_SCC1(to: label, flag: scc) means brcond(is_set(flag), to);
    rule branch: brcond(holds, to) => S_CBRANCH_SCC1(to, in_scc(holds));

    // Preparation leaves these around each divergent region. Their masks hold the work items that wait.
    fragment is_outside(mask) = icmp<eq>(own_bit(mask), 0);
    #[effect(branch)] {
        #[wave(skip)]
        op enter(mask: i64, skip: label) -> i64 means {
            let waiting = ballot(is_outside(mask));
            brcond(is_outside(mask), skip);
            waiting
        };
        #[intrinsic("llvm.amdgcn.if")] #[wave(skip)]
        op enter_if(holds: bool, skip: label) -> i64 means enter(ballot(holds), skip);
        #[intrinsic("llvm.amdgcn.else")] #[wave(skip)]
        op enter_else(waiting: i64, skip: label) -> i64 means enter(waiting, skip);
        #[intrinsic("llvm.amdgcn.loop")] #[wave(repeat)]
        op repeat(waiting: i64, header: label) means brcond(is_outside(waiting), header);
    }
    #[effect(other)] #[wave(mask)] {
        #[intrinsic("llvm.amdgcn.if.break")]
        op leave_if(holds: bool, waiting: i64) -> i64 means or(ballot(holds), waiting);
        #[intrinsic("llvm.amdgcn.end.cf")]
        op rejoin(waiting: i64) means ();
    }
    #[clobbers(exec, scc)] #[reads(exec)] {
        inst SI_IF(mask: sgpr_64, skip: label) -> sgpr_64 means enter(mask, skip);
        inst SI_ELSE(waiting: sgpr_64, skip: label) -> sgpr_64 = enter_else(waiting, skip);
        inst SI_LOOP(waiting: sgpr_64, header: label) = repeat(waiting, header);
        inst SI_END_CF(waiting: sgpr_64) = rejoin(waiting);
    }
    #[clobbers(scc)]
    inst SI_IF_BREAK(mask: sgpr_64, waiting: sgpr_64) -> sgpr_64 means leave_if(own_bit(mask), waiting);
    rule enter_if: enter_if(holds, skip) => SI_IF(lanes(holds), skip);
    rule leave_if: leave_if(holds, waiting) => SI_IF_BREAK(lanes(holds), waiting);

    #[feature(epilog)]
    inst SI_RETURN_TO_EPILOG() = ret();
    #[feature(entry_point)]
    inst S_ENDPGM(code: Int = 0) = ret();
    inst SI_RETURN() = ret();

    #[clobbers(scc)] {
        inst ADJCALLSTACKUP(bytes: Int, kept: Int = 0) = call_begin(bytes);
        inst ADJCALLSTACKDOWN(bytes: Int, kept: Int = 0) = call_end(bytes);
    }
    // `llc` adds up the registers and the stack of a callee that is named.
    inst SI_CALL_ISEL(address: sgpr_64, callee: Long) means call(address);
    rule direct_call: call(symbol s) => SI_CALL_ISEL(symbol s, s);
    // Where the address is divergent, `llc` makes a loop over its values.
    rule indirect_call: call(address) => SI_CALL_ISEL(address, 0);
    // The epilogue restores none of these.
    class ccr_sgpr_64: [i64];
    inst SI_TCRETURN(address: ccr_sgpr_64, callee: Long, stack_change: Int = 0) means tail_call(address);
    rule direct_tail_call: tail_call(symbol s) => SI_TCRETURN(symbol s, s);
    unsupported indirect_tail_call: tail_call(_) => "a tail call must name its callee";
    unsupported computed_branch: br_indirect(_) => "there are no computed branches";

    #[feature(trap_handler)]
    inst S_TRAP(code: Int = 2) = trap();
    inst ENDPGM_TRAP() = trap();
    #[feature(trap_handler)]
    inst DEBUG_TRAP as S_TRAP(code: Int = 3) = debug_trap();

    #[intrinsic("llvm.amdgcn.s.barrier")] #[kernel(barrier)]
    op wait_for_group() opaque "it waits for the other work items";
    inst S_BARRIER() = wait_for_group();
    #[intrinsic("llvm.amdgcn.unreachable")]
    op divergent_unreachable() means ();
    inst SI_MASKED_UNREACHABLE() = divergent_unreachable();
}
