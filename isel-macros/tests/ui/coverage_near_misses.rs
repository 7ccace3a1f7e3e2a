include!("../support/complete.rs");

isel_macros::patterns! { rules:
    #[feature(logic)]
    rule xor: xor(a, b) => XOR(a, b);
    unsupported narrow: store<i16, plain>(_, _) => "no memory";
    #[intrinsic("toy.wait")]
    op wait(cycles: const i32);
    imm Short: i32 in 0..=255;
    #[effect(other)]
    inst WAIT(cycles: Short) = wait(cycles);
}

isel_macros::target! { static TOY = "toy" { nearly_complete, rules } }

fn main() {}
