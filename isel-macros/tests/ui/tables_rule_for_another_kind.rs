include!("../support/complete.rs");

isel_macros::patterns! { rules:
    rule xor: xor(a, b) => XOR(a, b);
    rule store16: store<i16>(x, address) => STORE16(x, address);
    #[feature(logic)]
    jump_tables "label-difference32", min_cases 4;
    jump_tables "block-address", min_cases 4;
    #[effect(branch)]
    inst JUMP(index: gpr, table: Word);
    rule by_address: br_table(index, table) => JUMP(index, table);
}

isel_macros::target! { static TOY = "toy" { nearly_complete, rules } }

fn main() {}
