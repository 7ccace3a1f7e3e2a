//! Branches, calls and traps.

use crate::flags::{NOT_EQUAL, PARITY};
use crate::formats::{address, integer};
use crate::names::register::RAX;
use isel_core::encode::{Operand, Part};

isel_macros::patterns! { control:
    inst JMP_1(to: label) = br(to) encodes Short(0xeb, to) | Near(0xe9, to);
    #[inverse(cc, 1)]
    inst JCC_1(to: label, cc: Code, f: eflags) means brcond(holds(cc, f), to)
        encodes Short({ 0x70 + cc.value() }, to) | Near({ 0x0f_80 + cc.value() }, to);
    rule branch: brcond(Condition(cc, f), to) => JCC_1(to, cc, f);
    rule branch_if_different: brcond(Different(f), to) => {
        JCC_1(to, { NOT_EQUAL }, f);
        JCC_1(to, { PARITY }, f);
    };

    inst JMP64m(m: Memory) = br_indirect(load(m)) encodes Int(0, 0xff, 4, m);
    inst JMP64r(address: gr64) = br_indirect(address) encodes Int(0, 0xff, 4, address);
    // The blocks of a table have no landing pads.
    inst JMP64m_NT(m: Memory) means br_indirect(load(m)) encodes Int(0, 0x3e_ff, 4, m);
    inst JMP64r_NT(address: gr64) means br_indirect(address) encodes Int(0, 0x3e_ff, 4, address);
    for (FEATURE, JUMP) in [(tracked_branches, JMP64r_NT), (pic, JMP64r)] {
        #[feature(pic, FEATURE)]
        rule by_distance: br_table(index, table) => {
            let start = LEA64r(Memory(rip, displacement = table));
            JUMP(ADD64rr(MOVSX64rm32(Memory(start, 4, index)), start).0)
        };
    }
    for (FEATURE, JUMP) in [(tracked_branches, JMP64m_NT), (absolute, JMP64m)] {
        #[feature(absolute, FEATURE)]
        rule by_address: br_table(index, table) => JUMP(Memory(noreg, 8, index, table));
    }

    #[reads(rsp, ssp)] {
        #[clobbers(rsp, ssp, eflags)] {
            inst ADJCALLSTACKDOWN64(bytes: Imm32, pushed: Imm32 = 0, inner: Imm32 = 0) = call_begin(bytes);
            inst ADJCALLSTACKUP64(bytes: Imm32, popped: Imm32 = 0) = call_end(bytes);
        }
        #[writes(rsp, ssp)] {
            inst CALL64pcrel32(callee: Address) means call(callee) encodes Near(0xe8, callee);
            inst CALL64m(m: Memory) = call(load(m)) encodes Int(0, 0xff, 2, m);
            inst CALL64r(callee: gr64) = call(callee) encodes Int(0, 0xff, 2, callee);
            #[feature(tracked_branches)] #[priority(1)]
            inst CALL64r_NT(callee: gr64) = call(untracked(callee)) encodes Int(0, 0x3e_ff, 2, callee);
        }
        inst TCRETURNdi64(callee: Address, _adjustment: Imm32 = 0) means tail_call(callee) encodes Near(0xe9, callee);
        inst TCRETURNri64(callee: gr64_tc, _adjustment: Imm32 = 0) = tail_call(callee) encodes Int(0, 0xff, 4, callee);
    }
    relocation stub(address) = "x86-plt" means address;
    for (OP, DIRECT, INDIRECT) in [(call, CALL64pcrel32, CALL64r), (tail_call, TCRETURNdi64, TCRETURNri64)] {
        rule to_local: OP(symbol callee) if callee.is_local() => DIRECT(callee);
        #[feature(no_plt)]
        rule without_stub: OP(symbol callee) => INDIRECT(symbol callee);
        rule through_stub: OP(symbol callee) if !callee.is_eager() => DIRECT(stub(callee));
    }
    #[duty(untracked_callee)]
    op untracked(callee: ptr) -> ptr means callee;
    rule untracked: untracked(callee) => callee;
    #[feature(tracked_branches)] #[priority(1)]
    unsupported untracked_jump: tail_call(untracked(_)) => "llc has no tail call that goes without a landing pad";
    inst RET(_popped: Imm32 = 0) = ret() encodes Bytes(0xc3);

    inst TRAP() = trap() encodes Bytes(0x0f_0b);
    inst INT3() = debug_trap() encodes Bytes(0xcc);
    // That is how most programs spell it.
    #[intrinsic("asm int3")] #[effect(other)]
    op breakpoint() means debug_trap();
    rule breakpoint: breakpoint() => INT3();
    // A handler reads the kind of the check from the instruction.
    #[intrinsic("llvm.ubsantrap")] #[effect(other)]
    op sanitizer_trap(check: const i32) means trap();
    inst UBSAN_UD1(check: Imm32) = sanitizer_trap(check) encodes {
        integer(out, 0, 0x67_0f_b9, Part::number(0), Operand(&address(Part::of_register(RAX, 0), Part::ABSENT, *check)))
    };
}
