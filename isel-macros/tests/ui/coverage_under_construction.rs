// The warning is denied, so that it shows here.
#![deny(deprecated)]

include!("../support/complete.rs");

isel_macros::patterns! { rules:
    rule store16: store<i16>(x, address) => STORE16(x, address);
}

isel_macros::target! { #[under_construction] static TOY = "toy" { nearly_complete, rules } }

fn main() {
    println!("{}", TOY.name());
}
