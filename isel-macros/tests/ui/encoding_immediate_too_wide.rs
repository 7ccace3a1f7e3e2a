include!("../support/encoded_case.rs");

patterns! { rules:
    imm Byte: i32 in 0..=255;
    inst ADDI(a: gpr, c: Byte) -> gpr = add(a, c) encodes Two(5, d, a, c);
}
