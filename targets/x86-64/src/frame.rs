//! What the back half needs to make frames and objects.

use crate::formats::{address, in_opcode, integer, with_constant};
use crate::names::feature::KEEPS_UPPER_HALVES;
use isel_core::encode::{Encoder, Operand, Part};

isel_macros::patterns! { frame:
    native {
        elf_machine 62;
        dwarf [rax, rdx, rcx, rbx, rsi, rdi, rbp, rsp, r8..=r15, rip, xmm0..=xmm15];
        dwarf_thread_offset 17;
        return_address pushed rip;
        frame_pointer rbp;
        scratch [r11, r10];
        function_align 16;
        loop_align 16;
        property 0xc000_0002 [tracked_branches, shadow_stack];
    }

    step offset(to: gr64, base: gr64, bytes: Address, scratch: gr64) encodes { offset(out, to, *base, *bytes, *scratch) };
    step align(mask: Imm64, _scratch: gr64) encodes Alu(64, Alu.AND, rsp, mask);
    step probe(limit: gr64, bytes: Imm64) encodes [
        again: Alu(64, Alu.SUB, rsp, bytes),
        Bytes(0xc6_04_24_00), // mov byte [rsp], 0
        Int(64, 0x39, limit, rsp),
        Short(0x75, again),
    ];
    step push(x: gr64) encodes Plus(0, 0x50, x);
    step pop(x: gr64) encodes Plus(0, 0x58, x);
    step fill(bytes: Imm32) encodes { fill(out, bytes.value() as usize) };

    #[feature(tracked_branches)] {
        step call_pad() encodes Bytes(0xf3_0f_1e_fa);
        step jump_pad() encodes Bytes(0xf3_0f_1e_fa);
    }

    // The x87's stack must be empty at a call or a return, but for the results.
    step release(x: rfp80) encodes Int(0, 0xdd, 0, x);
    // Code without AVX is slow while an upper half is in use.
    step release_all(_any: vr256) encodes {
        if !out.has_feature(KEEPS_UPPER_HALVES) {
            out.bytes(&[0xc5, 0xf8, 0x77])
        }
    };
}

fn offset(out: &mut Encoder, to: Operand, base: Part, bytes: Part, scratch: Part) {
    let (amount, zero) = (bytes.value(), Part::number(0));
    if amount.unsigned_abs() > i32::MAX as u64 {
        in_opcode(out, 64, 0xb8, scratch);
        out.integer::<8>(amount);
        integer(out, 64, 0x8d, *to, Operand(&address(base, scratch, zero)))
    } else if amount == 0 {
        integer(out, 64, 0x89, base, to)
    } else if to.value() == base.value() && out.flags_are_dead() {
        with_constant(out, 64, if amount < 0 { 5 } else { 0 }, to, Part::number(amount.abs()))
    } else {
        integer(out, 64, 0x8d, *to, Operand(&address(base, Part::ABSENT, bytes)))
    }
}

/// As few instructions that do nothing as will do.
fn fill(out: &mut Encoder, mut bytes: usize) {
    const BY_LENGTH: [&[u8]; 9] = [
        &[0x90],
        &[0x66, 0x90],
        &[0x0f, 0x1f, 0],
        &[0x0f, 0x1f, 0x40, 0],
        &[0x0f, 0x1f, 0x44, 0, 0],
        &[0x66, 0x0f, 0x1f, 0x44, 0, 0],
        &[0x0f, 0x1f, 0x80, 0, 0, 0, 0],
        &[0x0f, 0x1f, 0x84, 0, 0, 0, 0, 0],
        &[0x66, 0x0f, 0x1f, 0x84, 0, 0, 0, 0, 0],
    ];
    while bytes > 0 {
        let longest = BY_LENGTH[bytes.min(BY_LENGTH.len()) - 1];
        out.bytes(longest);
        bytes -= longest.len();
    }
}
