include!("../support/complete.rs");

isel_macros::patterns! { rules:
    rule xor: xor(a, b) => XOR(a, b);
    rule store16: store<i16>(x, address) => STORE16(x, address);
    op mix(x: i32) -> i32;
    rule mixed: xor(a, 1) => XOR(a, mix(a));
}

isel_macros::target! { static TOY = "toy" { nearly_complete, rules } }

fn main() {
    println!("{}", TOY.name());
}
