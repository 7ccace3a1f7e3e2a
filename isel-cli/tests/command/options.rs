//! The options of `isel select`.

use super::*;

const INCREMENT: &str =
    "define i32 @f(ptr %p) #0 { %old = atomicrmw add ptr %p, i32 1 monotonic ret i32 %old }\n";

fn increment(arguments: &[&str], attributes: &str) -> String {
    printed(select(arguments, &format!("{INCREMENT}attributes #0 = {{ {attributes} }}")))
}

#[test]
fn features_come_from_attributes() {
    let attributes = r#""target-cpu"="cortex-a53" "target-features"="+crc,+lse""#;
    assert_has(&increment(&[], attributes), &["LDADD"]);
    assert!(!increment(&[], "nounwind").contains("LDADD"));
}

#[test]
fn features_on_the_command_line_win_and_reach_llc() {
    let mir = increment(&["--features", "-lse"], r#""target-features"="+lse""#);
    assert!(!mir.contains("LDADD"), "{mir}");
    let group = r#"#1 = { "target-cpu"="generic" "target-features"="+lse,-lse" }"#;
    assert_has(&mir, &["#1 { unreachable", group]);
}

#[test]
fn the_target_may_be_named() {
    let header = "target triple = \"x86_64-pc-linux-gnu\"\ntarget datalayout = \"e\"\n";
    let mir = printed(select_text(&["--target", "aarch64"], format!("{header}{SUM}")));
    assert_has(&mir, &["\"aarch64-unknown-linux-gnu\"", "ADDW"]);
    assert!(!mir.contains("x86_64") && !mir.contains("datalayout"), "{mir}");
    let without_triple = printed(select_text(&["--target", "aarch64"], SUM));
    assert_has(&without_triple, &["triple = \"aarch64-unknown-linux-gnu\""]);
}

#[test]
fn unknown_names_get_the_known_ones() {
    for (option, known) in [("--target", "aarch64"), ("--cpu", "generic"), ("--features", "lse")] {
        assert_has(&complaint(select(&[option, "nonesuch"], SUM)), &["`nonesuch`", known]);
    }
}

#[test]
fn threads_change_neither_output_nor_errors() {
    let good = many_functions();
    let bad = good.replace("900(i32", "900(i8");
    let (mir, error) = (printed(select(&["-j1"], &good)), complaint(select(&["-j1"], &bad)));
    assert_has(&error, &["in function `sum900`"]);
    for jobs in ["-j2", "-j7"] {
        assert!(printed(select(&[jobs], &good)) == mir, "{jobs}");
        assert_eq!(complaint(select(&[jobs], &bad)), error);
    }
}

#[test]
fn stats_go_to_standard_error() {
    let output = select(&["--stats"], SUM);
    assert_has(str::from_utf8(&output.stderr).unwrap(), &["2 IR instructions", "parse", "match"]);
    assert_has(str::from_utf8(&output.stderr).unwrap(), &["peak pressure in gpr32: 2, in `"]);
    assert_eq!(printed(output), printed(select(&[], SUM)));
}

#[test]
fn help_has_examples() {
    assert_has(&printed(command().args(["select", "--help"]).output().unwrap()), &["Examples:"]);
}
