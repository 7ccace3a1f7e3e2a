//! Branches, calls and traps.

isel_macros::patterns! { control:
    inst BA(to: label) = br(to);
    inst BINDrr(address: intregs, offset: intregs = g0) = br_indirect(address);
    inst BCOND(to: label, cond: Code, f: icc) means brcond(holds(cond, f), to);
    inst FBCOND(to: label, mask: Orders, f: fcc0) means brcond(order_is_in(mask, f), to);
    rule branch: brcond(Condition(cond, f), to) => BCOND(to, cond, f);
    rule branch_by_floats: brcond(FloatComparison(mask, f), to) => FBCOND(to, mask, f);

    // Each frame has 92 bytes for its window and the first arguments, which `llc` adds itself.
    imm Beyond(bytes): i32 => { (bytes - 92 + 7) & -8 };
    #[duty(dynamic_area)] #[effect(other)]
    op dynamic_area(anchor: ptr) -> ptr;
    #[effect(other)]
    inst ABOVE_WINDOW as ADDri(stack: intregs = o6, bytes: Int32 = 96) -> intregs opaque "`llc` lays out the frame";
    rule dynamic_area: dynamic_area(_) => ABOVE_WINDOW();

    // A word with the size of a result in memory follows its call, and the callee returns past it.
    #[duty(call_for_result)] #[effect(call)]
    op call_for_result(callee: ptr, bytes: const i32) means call(callee);
    #[duty(return_with_result)] #[effect(branch)]
    op return_with_result() means ret();

    #[reads(o6)] {
        #[clobbers(o6)] {
            inst ADJCALLSTACKDOWN(bytes: Beyond, pushed: Int32 = 0) = call_begin(bytes);
            inst ADJCALLSTACKUP(bytes: Beyond, popped: Int32 = 0) = call_end(bytes);
        }
        #[clobbers(o7)] #[writes(o6)] {
            inst CALL(callee: Int32) means call(callee);
            inst CALLrr(callee: intregs, offset: intregs = g0) = call(callee);
            inst CALL_marked as CALL(callee: Int32, bytes: Int32) means call(callee);
            inst CALLrr_marked as CALLrr(callee: intregs, offset: intregs = g0, bytes: Int32) means call(callee);
        }
    }
    rule call_symbol: call(symbol callee) => CALL(callee);
    rule call_symbol_for_result: call_for_result(symbol callee, bytes) => CALL_marked(callee, bytes);
    rule call_for_result: call_for_result(callee, bytes) => CALLrr_marked(callee, bytes);
    inst TAIL_CALL(callee: Int32) means tail_call(callee);
    inst TAIL_CALLri(callee: intregs, offset: Int32 = 0) = tail_call(callee);
    rule tail_call_symbol: tail_call(symbol callee) => TAIL_CALL(callee);
    inst RETL(distance: Int32 = 8) = ret();
    inst RETL_past_mark as RETL(distance: Int32 = 12) means ret();
    rule return_with_result: return_with_result() => RETL_past_mark();

    inst TA5() = trap();
    inst TA1() = debug_trap();
}
