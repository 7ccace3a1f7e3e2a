//! Parameters, branches, calls and traps.

isel_macros::patterns! { control:
    for (T, R) in [(i32, I32), (i64, I64), (f32, F32), (f64, F64), (v16i8, V128)] {
        #[duty(parameter)] #[reads(arguments)]
        inst [<ARGUMENT_ T>](position: Int32) -> R;
    }

    #[clobbers(arguments)] {
        inst BR(to: label) = br(to);
        inst BR_IF(to: label, x: I32) = brcond(icmp<ne>(x, 0), to);
        inst BR_UNLESS(to: label, x: I32) = brcond(icmp<eq>(x, 0), to);
        rule branch: brcond(truth, to) => BR_IF(to, truth);
        inst BR_TABLE_I32(index: I32, table: Int32) means br_table(index, table);
        rule branch_by_table: br_table(index, table) => BR_TABLE_I32(index, table);

        #[reads(sp32, sp64)] {
            inst CALL_PARAMS(callee: Int32) means call(callee);
            inst CALL_indirect as CALL_PARAMS(callee: I32) = call(callee);
            #[duty(results)]
            inst CALL_RESULTS();
            #[feature(tail_call)] {
                inst JUMP_PARAMS as CALL_PARAMS(callee: Int32) means tail_call(callee);
                inst JUMP_indirect as CALL_PARAMS(callee: I32) means tail_call(callee);
                #[duty(tail_results)] #[effect(branch)]
                inst RET_CALL_RESULTS();
            }
        }
        inst RETURN() = ret();
        inst UNREACHABLE() = trap();
        inst DEBUG_UNREACHABLE() = debug_trap();
    }
    rule call_symbol: call(symbol callee) => CALL_PARAMS(callee);
    expand call_begin: call_begin(_) => ();
    expand call_end: call_end(_) => ();
    #[feature(tail_call)] {
        rule tail_call_symbol: tail_call(symbol callee) => JUMP_PARAMS(callee);
        rule jump: tail_call(callee) => JUMP_indirect(callee);
    }
    unsupported no_jump: tail_call(_) => "it needs the feature `tail-call`";
    unsupported computed_jump: br_indirect(_) => "a block has no address";

    // At the end of a call sequence, `llc` tells other functions where the stack pointer is.
    #[duty(dynamic_area)] #[effect(other)]
    op dynamic_area(anchor: ptr) -> ptr;
    #[reads(sp32, sp64)] #[clobbers(sp32, sp64, arguments)] {
        inst ADJCALLSTACKDOWN(bytes: Int32 = 0, pushed: Int32 = 0) means ();
        #[effect(other)]
        inst ADJCALLSTACKUP(bytes: Int32 = 0, popped: Int32 = 0) opaque "`llc` lays out the frame";
    }
    rule dynamic_area: dynamic_area(_) => {
        ADJCALLSTACKDOWN();
        ADJCALLSTACKUP();
        sp32 as I32
    };
}
