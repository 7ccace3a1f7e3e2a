include!("../support/complete.rs");

isel_macros::patterns! { rules:
    rule store16: store<i16>(x, address) => STORE16(x, address);
    expand by_sum: xor(a, b) => uadd_sat(a, b);
    expand by_xor: uadd_sat(a, b) => xor(a, b);
}

isel_macros::target! { static TOY = "toy" { nearly_complete, rules } }

fn main() {
    println!("{}", TOY.name());
}
