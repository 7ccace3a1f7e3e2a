//! The `isel` command for RV64IMFD, with the calling convention lp64d and without atomics.

mod control;
mod floats;
mod formats;
mod frame;
mod integers;
mod machine;
mod memory;

isel_macros::target! {
    static RISCV = "riscv" {
        machine::machine,
        formats::formats,
        frame::frame,
        integers::integers,
        memory::memory,
        control::control,
        floats::floats,
    }
}

fn main() -> std::process::ExitCode {
    isel_cli::run(&[&RISCV])
}

#[test]
fn every_rule_keeps_the_meaning_of_its_pattern() {
    isel_eval::test_rules(&RISCV);
}

#[test]
fn every_operation_is_selected_or_refused_with_a_reason() {
    insta::assert_snapshot!("refusals", isel_eval::try_operations(&RISCV));
}
