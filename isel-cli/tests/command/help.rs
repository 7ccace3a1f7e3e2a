//! `isel targets`, and what all commands have in common.

use super::*;

#[test]
fn targets_have_their_cpus_and_features() {
    let targets = |names: &[&str]| command().arg("targets").args(names).output().unwrap();
    assert_has(&printed(targets(&[])), &["aarch64\n", "  cpus: generic", "lse"]);
    let one = printed(targets(&["aarch64"]));
    let has_atomics = |cpu| one.lines().find(|line| line.starts_with(cpu)).unwrap().contains("lse");
    assert!(has_atomics("  cpu neoverse-n1:") && !has_atomics("  cpu cortex-a53:"));
    assert_has(&complaint(targets(&["vax"])), &["no target `vax`"]);
}

#[test]
fn each_command_has_examples() {
    let help = |words: &[&str]| printed(command().args(words).arg("--help").output().unwrap());
    let overview = help(&[]);
    let lines = overview.lines().skip_while(|&line| line != "Commands:").skip(1);
    let names: Vec<&str> = lines.map_while(|line| line.split_whitespace().next()).collect();
    assert!(names.contains(&"explain"));
    for name in names.into_iter().filter(|&name| name != "help") {
        assert_has(&help(&[name]), &["Examples:\n", &format!("\n  isel {name} ")]);
    }
}

#[test]
fn a_closed_pipe_ends_each_tool_quietly() {
    for name in ["explain", "dag", "coverage"] {
        let mut child = command().args([name, "-"]).spawn().unwrap();
        drop(child.stdout.take());
        child.stdin.take().unwrap().write_all(format!("{TRIPLE}{SUM}").as_bytes()).unwrap();
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), &output.stderr[..]), (Some(0), &b""[..]), "{name}");
    }
}
