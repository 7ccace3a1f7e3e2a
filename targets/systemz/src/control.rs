//! Branches, calls and traps.

isel_macros::patterns! { control:
    inst J(to: label) = br(to);
    inst BR(address: addr64bit) = br_indirect(address);
    inst BRC(valid: Possible, taken: Taken, to: label, f: cc) means brcond(order_is_in(taken, f), to);
    rule branch: brcond(Condition(valid, taken, f), to) => BRC(valid, taken, to, f);

    // An entry is four bytes long, and counts from the table.
    rule branch_by_table: br_table(index, table) => {
        let start = LARL(table);
        BR(AGRK(LGF(Place(start, index = SLLG(index, 2))), start).0)
    };

    // Each frame has 160 bytes for its callees to save registers in, which `llc` adds itself.
    imm Beyond(bytes): i32 => { bytes - 160 };
    inst ADJCALLSTACKDOWN(bytes: Beyond, pushed: Int32 = 0) = call_begin(bytes);
    inst ADJCALLSTACKUP(bytes: Beyond, popped: Int32 = 0) = call_end(bytes);
    #[clobbers(r14d, cc)] #[reads(fpc)] {
        inst CallBRASL(callee: Int64) means call(callee);
        inst CallBASR(callee: addr64bit) = call(callee);
    }
    inst CallJG(callee: Int64) means tail_call(callee);
    rule call_symbol: call(symbol callee) => CallBRASL(callee);
    rule tail_call_symbol: tail_call(symbol callee) => CallJG(callee);
    // The epilogue restores the registers from 6 on, and the arguments take those from 2 on.
    #[writes(r1d)] #[written(register_first)]
    inst SET_CALLEE as COPY(address: addr64bit) means ();
    #[written(without_last)]
    inst CallBR(held: addr64bit = r1d, callee: addr64bit) means tail_call(callee);
    rule jump: tail_call(callee) => {
        SET_CALLEE(callee);
        CallBR(callee)
    };
    inst Return() = ret();

    #[duty(dynamic_area)] #[effect(other)]
    op dynamic_area(anchor: ptr) -> ptr;
    #[effect(other)]
    inst ADJDYNALLOC(stack: addr64bit = r15d, offset: Int32 = 0, index: addr64bit = noreg) -> gr64bit opaque "`llc` lays out the frame";
    #[feature(back_chain)]
    unsupported broken_chain: dynamic_area(_) => "a dynamic `alloca` would break the back chain";
    rule dynamic_area: dynamic_area(_) => ADJDYNALLOC();

    inst Trap() = trap();
}
