//! The example prints the instructions that it is meant to show.

#[test]
fn folds_the_address_and_multiplies_instead_of_dividing() {
    let output =
        std::process::Command::new(env!("CARGO_BIN_EXE_library-example")).output().unwrap();
    let text = String::from_utf8(output.stdout).unwrap();
    assert!(output.status.success());
    for opcode in ["LDRSHXroW", "SMULHrr", "CSELXr", "RET_ReallyLR"] {
        assert!(text.contains(opcode), "{opcode} is missing from:\n{text}");
    }
    assert!(!text.contains("SDIV"));
}
