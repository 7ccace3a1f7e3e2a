include!("../support/complete.rs");

isel_macros::patterns! { rules:
    format One(x) -> u8 = [x: 8];
    inst NOTHING() encodes One(0);
    rule xor: xor(a, b) => XOR(a, b);
    rule store: store<i16>(x, address) => STORE16(x, address);
}

isel_macros::target! { static TOY = "toy" { nearly_complete, rules } }

fn main() {}
