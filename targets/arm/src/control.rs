//! Branches, calls and traps.

isel_macros::patterns! { control:
    inst B(to: label) = br(to);
    inst BX(address: gprnopc) = br_indirect(address);
    #[written(register_last)]
    inst Bcc(to: label, cond: Code, f: cpsr) means brcond(flags_meet(cond, f), to);
    rule branch: brcond(Condition(cond, f), to) => Bcc(to, cond, f);

    rule branch_by_table: br_table(index, table) => BX(LDRrs(MOVi32imm(table), index, 2));
    #[feature(pic)] #[priority(1)]
    unsupported absolute_table: br_table(_, _) => "its entries are absolute addresses";

    #[reads(sp)] {
        #[clobbers(sp)] #[ends("14, $noreg")] {
            inst ADJCALLSTACKDOWN(bytes: Int32, pushed: Int32 = 0) = call_begin(bytes);
            inst ADJCALLSTACKUP(bytes: Int32, popped: Int32 = -1) = call_end(bytes);
        }
        #[clobbers(lr)] #[writes(sp)] {
            inst BL(callee: Int32) means call(callee);
            inst BLX(callee: gprnopc) = call(callee);
        }
        inst TCRETURNdi(callee: Int32, adjustment: Int32 = 0) means tail_call(callee);
        inst TCRETURNri(callee: tcgpr, adjustment: Int32 = 0) = tail_call(callee);
    }
    #[feature(long_calls)] {
        rule long_call: call(symbol callee) => BLX(symbol callee);
        rule long_jump: tail_call(symbol callee) => TCRETURNri(symbol callee);
    }
    rule call_symbol: call(symbol callee) => BL(callee);
    rule tail_call_symbol: tail_call(symbol callee) => TCRETURNdi(callee);
    #[ends("14, $noreg")]
    inst BX_RET() = ret();

    inst TRAP() = trap();
    inst BKPT(reason: Int32 = 0) = debug_trap();
}
