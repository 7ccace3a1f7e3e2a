//! Branches, calls and traps.

isel_macros::patterns! { control:
    #[clobbers(pc)] {
        inst J2_jump(to: label) = br(to);
        inst J2_jumpr(address: intregs) = br_indirect(address);
        inst J2_jumpt(p: predregs, to: label) means brcond(is_set(p), to);
        inst J2_jumpf(p: predregs, to: label) means brcond(xor(is_set(p), 1), to);
        inst PS_jmpret(address: intregs = r31) means ret();
    }
    rule branch: brcond(Affirms(p), to) => J2_jumpt(p, to);
    rule branch_unless: brcond(Refutes(p), to) => J2_jumpf(p, to);
    // An entry counts from the table.
    inst TABLE_ENTRY as L4_loadri_rr(table: intregs, index: intregs, n: Shift = 2) -> intregs
        means load(add(table, shl(index, n)));
    rule branch_by_table: br_table(index, table) => {
        let start = C4_addipc(relative(table));
        J2_jumpr(A2_add(start, TABLE_ENTRY(start, index)))
    };
    rule return_to_caller: ret() => PS_jmpret();

    #[reads(r31, r30, r29)] #[clobbers(r29, r30)]
    inst ADJCALLSTACKDOWN(bytes: Int32, pushed: Int32 = 0) = call_begin(bytes);
    #[reads(r29)] {
        #[clobbers(r29, r30, r31)]
        inst ADJCALLSTACKUP(bytes: Int32, popped: Int32 = 0) = call_end(bytes);
        #[clobbers(pc, r31)] #[writes(r29)] {
            inst J2_call(callee: Int32) means call(callee);
            inst J2_callr(callee: intregs) = call(callee);
        }
    }
    inst PS_tailcall_i(callee: Int32) means tail_call(callee);
    rule call_symbol: call(symbol callee) => J2_call(callee);
    rule tail_call_symbol: tail_call(symbol callee) => PS_tailcall_i(callee);
    // Register 7 holds no argument, and neither the epilogue nor a linker's stub overwrites it.
    #[writes(r7)] #[written(register_first)]
    inst SET_CALLEE as COPY(address: intregs) means ();
    #[written(without_last)]
    inst PS_tailcall_r(held: intregs = r7, callee: intregs) means tail_call(callee);
    rule jump: tail_call(callee) => {
        SET_CALLEE(callee);
        PS_tailcall_r(callee)
    };

    #[duty(dynamic_area)] #[effect(other)]
    op dynamic_area(anchor: ptr) -> ptr;
    #[effect(other)] #[clobbers(r29)]
    inst PS_alloca(bytes: intregs, alignment: Int32 = 8) -> intregs opaque "`llc` lays out the frame";
    rule dynamic_area: dynamic_area(_) => PS_alloca(A2_tfrsi(0));

    inst Y2_dcfetchbo(address: intregs, offset: Int32 = 0) means prefetch(address, 0, 3, 1);
    rule prefetch: prefetch(address, _, _, 1) => Y2_dcfetchbo(address);

    inst PS_crash() = trap();
    inst Y2_break() = debug_trap();
}
