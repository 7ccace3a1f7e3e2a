//! Branches, choices, calls and traps.

isel_macros::patterns! { control:
    codes Test { BEQ = 0b000, BNE = 0b001, BLT = 0b100, BGE = 0b101, BLTU = 0b110, BGEU = 0b111 }

    inst PseudoBR(to: label) = br(to) encodes U(Op.JAL, x0, jump(to)) | [U(Op.AUIPC, x31, far(to)), I(Op.JALR, x0, x31, 0)];
    inst PseudoBRIND(address: gprjalr, offset: Any = 0) = br_indirect(address) encodes I(Op.JALR, x0, address, offset);
    rule branch_by_table: br_table(index, table) => PseudoBRIND(LD(ADD(PseudoLLA(table), SLLI(index, 3)), 0));

    for (NAME, COND) in [(BEQ, eq), (BNE, ne), (BLT, slt), (BGE, sge), (BLTU, ult), (BGEU, uge)] {
        inst NAME(a: gpr, b: gpr, to: label) = brcond(icmp<COND>(a, b), to)
            encodes S(128 * Test.NAME + 0b1100011, a, b, branch(to));
    }
    for (NAME, COND) in [(BLT, sgt), (BGE, sle), (BLTU, ugt), (BGEU, ule)] {
        rule branch_swapped: brcond(icmp<COND>(a, b), to) => NAME(b, a, to);
    }
    rule branch: brcond(truth, to) => BNE(truth, x0, to);

    // These become branches only after allocation. For `llc`, the code 1 stands for "not equal".
    for (KIND, CLASS) in [(GPR, gpr), (FPR32, fpr32), (FPR64, fpr64)] {
        inst [<Select_ KIND _Using_CC_GPR>](x: gpr, y: gpr, _code: Any = 1, a: CLASS, b: CLASS) -> CLASS
            = select(icmp<ne>(x, y), a, b)
            encodes [BNE(x, y, first), [<MV_ KIND>](d, b), U(Op.JAL, x0, jump(done)), first: [<MV_ KIND>](d, a), done:];
        rule select: select(truth, a, b) => [<Select_ KIND _Using_CC_GPR>](truth, x0, a, b);
    }

    relocation called(address) = "riscv-call" means address;
    #[reads(x2)] {
        #[clobbers(x2)] {
            inst ADJCALLSTACKDOWN(bytes: Bytes, pushed: Bytes = 0) = call_begin(bytes);
            inst ADJCALLSTACKUP(bytes: Bytes, popped: Bytes = 0) = call_end(bytes);
        }
        #[clobbers(x1)] #[writes(x2)] {
            inst PseudoCALL(callee: Any) means call(callee) encodes [U(Op.AUIPC, x1, far(callee)), I(Op.JALR, x1, x1, 0)];
            inst PseudoCALLIndirect(callee: gprjalr) = call(callee) encodes I(Op.JALR, x1, callee, 0);
        }
        inst PseudoTAIL(callee: Any) means tail_call(callee) encodes [U(Op.AUIPC, x6, far(callee)), I(Op.JALR, x0, x6, 0)];
        inst PseudoTAILIndirect(callee: gprtc) = tail_call(callee) encodes I(Op.JALR, x0, callee, 0);
    }
    imm Bytes: i32;
    rule call_symbol: call(symbol callee) => PseudoCALL(called(callee));
    rule tail_call_symbol: tail_call(symbol callee) => PseudoTAIL(called(callee));
    inst PseudoRET() = ret() encodes I(Op.JALR, x0, x1, 0);

    inst UNIMP() = trap() encodes I(0b001_1110011, x0, x0, -1024);
}
