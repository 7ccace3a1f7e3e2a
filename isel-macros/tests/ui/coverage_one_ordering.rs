include!("../support/complete.rs");

isel_macros::patterns! { rules:
    rule xor: xor(a, b) => XOR(a, b);
    rule store16: store<i16, plain>(x, address) => STORE16(x, address);
}

isel_macros::target! { static TOY = "toy" { nearly_complete, rules } }

fn main() {
    println!("{}", TOY.name());
}
