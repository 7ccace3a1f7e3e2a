include!("../support/complete.rs");

isel_macros::target! { static TOY = "toy" { nearly_complete } }

fn main() {
    println!("{}", TOY.name());
}
