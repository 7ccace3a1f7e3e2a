include!("../support/complete.rs");

isel_macros::patterns! { rules:
    rule xor: xor(a, b) => XOR(a, b);
    rule store16: store<i16>(x, address) => STORE16(x, address);
    expand invert: xor(a, -1) => xor(sub(0, a), -1);
}

isel_macros::target! { static TOY = "toy" { nearly_complete, rules } }

fn main() {
    println!("{}", TOY.name());
}
