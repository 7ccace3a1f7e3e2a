//! Branches, calls and traps.

isel_macros::patterns! { control:
    inst B(to: label) = br(to);
    inst BCC(test: Test, f: crrc, to: label) means brcond(order_is_in(test, f), to);
    rule branch: brcond(Condition(test, f), to) => BCC(test, f, to);

    // An indirect branch goes where the count register points.
    #[writes(ctr8)]
    inst MTCTR8(address: g8rc) means ();
    #[reads(ctr8)] #[written(without_last)]
    inst BCTR8(address: g8rc) means br_indirect(address);
    rule jump: br_indirect(address) => {
        MTCTR8(address);
        BCTR8(address)
    };
    // An entry is four bytes long, and counts from the table.
    inst TABLE_ENTRY as LWAX(table: g8rc_and_g8rc_nox0, offset: g8rc) -> g8rc means load_s32(add(table, offset));
    rule branch_by_table: br_table(index, table) => {
        let start = LDtocL(table, ADDIStocHA8(table));
        let address = ADD8(TABLE_ENTRY(start, RLDICR(index, 2, -4)), start);
        MTCTR8(address);
        BCTR8(address)
    };

    #[reads(r1)] #[clobbers(r1)] {
        inst ADJCALLSTACKDOWN(bytes: Int32, pushed: Int32 = 0) = call_begin(bytes);
        inst ADJCALLSTACKUP(bytes: Int32, popped: Int32 = 0) = call_end(bytes);
    }
    #[clobbers(lr8)] #[reads(rm, x2)] #[writes(r1)] {
        inst BL8_NOP(callee: Int64) means call(callee);
        // The callee finds its table of contents from register 12, and this reloads the caller's.
        #[reads(ctr8, x12)] #[clobbers(x2)] #[written(without_last)]
        inst BCTRL8_LDinto_toc(offset: Int32 = 24, stack: g8rc = x1, callee: g8rc) means call(callee);
    }
    #[no_memory_operand]
    inst SAVE_TOC as STD(toc: g8rc = x2, offset: Int32 = 24, stack: g8rc = x1) means ();
    #[writes(x12)] #[written(register_first)]
    inst SET_ENTRY as COPY(address: g8rc) means ();
    rule call_symbol: call(symbol callee) => BL8_NOP(callee);
    rule call: call(callee) => {
        SAVE_TOC();
        MTCTR8(callee);
        SET_ENTRY(callee);
        BCTRL8_LDinto_toc(callee)
    };
    #[reads(rm, x2)]
    inst TCRETURNdi8(callee: Int64, adjustment: Int32 = 0) means tail_call(callee);
    rule tail_call_symbol: tail_call(symbol callee) if callee.is_local() => TCRETURNdi8(callee);
    unsupported tail_jump: tail_call(_) => "the callee may have another table of contents";
    #[reads(lr8, rm)]
    inst BLR8() = ret();

    #[duty(return_address)] #[effect(other)]
    op return_address() -> ptr;
    #[reads(lr8)]
    inst MFLR8() -> g8rc = return_address();

    #[duty(dynamic_area)] #[effect(other)]
    op dynamic_area(anchor: ptr) -> ptr;
    #[effect(other)] #[reads(x1)] #[clobbers(x1)]
    inst DYNAREAOFFSET8(offset: Int32 = 0, anchor: g8rc | slot) -> g8rc opaque "`llc` lays out the frame";
    rule dynamic_area: dynamic_area(anchor) => ADD8(x1, DYNAREAOFFSET8(anchor));

    inst TRAP() = trap();
}
