// The least that a target with encodings has. The cases of `ui/encoding_*.rs` add to it.

isel_macros::patterns! { encoded:
    pointer 0: i32;
    stack r7, align 4;
    class gpr: [i32] = [r0..=r7];
    numbers [r0..=r7];
    imm Word: i32;
    imm Small: i32 in -8..=7;
    native {
        elf_machine 1;
        dwarf [r0..=r7];
        return_address r6;
        frame_pointer r5;
        scratch [r4];
    }
    format Two(op, d, a, signed c) -> u16 = [op: 6, d: 3, a: 3, c: 4];
    fixup near = 1, relative [_: 12, value[1..5]];

    inst MOVE(x: gpr) -> gpr means x encodes Two(0, d, x, 0);
    inst LOAD(base: gpr | slot, c: Small) -> gpr means load(add(base, c)) encodes Two(1, d, base, c);
    inst STORE(x: gpr, base: gpr | slot, c: Small) means store(x, add(base, c)) encodes Two(2, x, base, c);
    step offset(to: gpr, base: gpr, bytes: Word, _scratch: gpr) encodes Two(3, to, base, bytes);
    step align(mask: Word, _scratch: gpr) encodes Two(4, r7, r7, mask);
}
