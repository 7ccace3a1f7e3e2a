//! What `isel prove` says before it needs Z3. The conformance tests have the rest.

use super::{assert_has, command, complaint};

fn refusal(arguments: &[&str]) -> String {
    complaint(command().env("PATH", "").arg("prove").args(arguments).output().unwrap())
}

#[test]
fn without_z3_it_says_how_to_install_it() {
    assert_has(&refusal(&["--target", "aarch64", "shift_twice"]), &["`z3`", "apt install z3"]);
}

#[test]
fn an_unknown_rule_gets_a_suggestion() {
    let message = refusal(&["--target", "aarch64", "shift_twize"]);
    assert_eq!(message, "error: aarch64 has no rule `shift_twize`; did you mean `shift_twice`?\n");
    assert_eq!(refusal(&["--target", "aarch64", "qqq"]), "error: aarch64 has no rule `qqq`\n");
}

#[test]
fn an_unknown_target_gets_the_list() {
    assert_has(&refusal(&["--target", "vax"]), &["no target `vax`", "aarch64"]);
}
