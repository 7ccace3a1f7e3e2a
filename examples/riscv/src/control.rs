//! Branches, choices, calls and traps.

isel_macros::patterns! { control:
    inst PseudoBR(to: label) = br(to);
    inst PseudoBRIND(address: gprjalr, offset: Any = 0) = br_indirect(address);
    rule branch_by_table: br_table(index, table) => PseudoBRIND(LD(ADD(PseudoLLA(table), SLLI(index, 3)), 0));

    for (NAME, COND) in [(BEQ, eq), (BNE, ne), (BLT, slt), (BGE, sge), (BLTU, ult), (BGEU, uge)] {
        inst NAME(a: gpr, b: gpr, to: label) = brcond(icmp<COND>(a, b), to);
    }
    for (NAME, COND) in [(BLT, sgt), (BGE, sle), (BLTU, ugt), (BGEU, ule)] {
        rule branch_swapped: brcond(icmp<COND>(a, b), to) => NAME(b, a, to);
    }
    rule branch: brcond(truth, to) => BNE(truth, x0, to);

    // `llc` turns these into branches. The code 1 stands for "not equal".
    for (KIND, CLASS) in [(GPR, gpr), (FPR32, fpr32), (FPR64, fpr64)] {
        inst [<Select_ KIND _Using_CC_GPR>](x: gpr, y: gpr, code: Any = 1, a: CLASS, b: CLASS) -> CLASS
            = select(icmp<ne>(x, y), a, b);
        rule select: select(truth, a, b) => [<Select_ KIND _Using_CC_GPR>](truth, x0, a, b);
    }

    relocation called(address) = "riscv-call" means address;
    #[reads(x2)] {
        #[clobbers(x2)] {
            inst ADJCALLSTACKDOWN(bytes: Bytes, pushed: Bytes = 0) = call_begin(bytes);
            inst ADJCALLSTACKUP(bytes: Bytes, popped: Bytes = 0) = call_end(bytes);
        }
        #[clobbers(x1)] #[writes(x2)] {
            inst PseudoCALL(callee: Any) means call(callee);
            inst PseudoCALLIndirect(callee: gprjalr) = call(callee);
        }
        inst PseudoTAIL(callee: Any) means tail_call(callee);
        inst PseudoTAILIndirect(callee: gprtc) = tail_call(callee);
    }
    imm Bytes: i32;
    rule call_symbol: call(symbol callee) => PseudoCALL(called(callee));
    rule tail_call_symbol: tail_call(symbol callee) => PseudoTAIL(called(callee));
    inst PseudoRET() = ret();

    inst UNIMP() = trap();
}
