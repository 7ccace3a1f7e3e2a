include!("../support/complete.rs");

isel_macros::patterns! { rules:
    rule xor: xor(a, b) => XOR(a, b);
    rule store16: store<i16>(x, address) => STORE16(x, address);
    unsupported no_product: mul(_, _) => "no multiplier";
    rule square: shl(a, 3) => XOR(mul(a, a), a);
}

isel_macros::target! { static TOY = "toy" { nearly_complete, rules } }

fn main() {}
