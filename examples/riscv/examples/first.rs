//! The tutorial's first step: a target that can add.

// Rustc shows the list of what is still missing as a deprecation.
#![allow(deprecated)]

isel_macros::patterns! { first:
    architectures "riscv64";
    class gpr: [i64] = [x0..=x31];
    convention c {
        arguments i64: [x10..=x17];
        results i64: [x10, x11];
    }

    inst ADD(a: gpr, b: gpr) -> gpr = add(a, b);
    inst PseudoRET() = ret();
}

isel_macros::target! {
    #[under_construction]
    static RISCV = "riscv" { first }
}

fn main() -> std::process::ExitCode {
    isel_cli::run(&[&RISCV])
}
