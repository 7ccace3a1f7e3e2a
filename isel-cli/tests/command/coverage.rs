//! `isel coverage`.

use super::*;
use std::collections::BTreeMap;

/// The rules that fired.
pub fn counts(report: &str) -> BTreeMap<&str, u64> {
    let mut counts = BTreeMap::new();
    for mut words in report.lines().map(str::split_whitespace) {
        if let Ok(count) = words.next().unwrap().parse::<u64>() {
            *counts.entry(words.next().unwrap()).or_default() += count;
        }
    }
    counts
}

#[test]
fn files_add_up_and_idle_rules_are_listed() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("sum.ll");
    std::fs::write(&file, format!("{TRIPLE}{SUM}")).unwrap();
    let report = printed(with_ir("coverage", &[file.to_str().unwrap()], SUM));
    assert_eq!(counts(&report)["ADDWrr"], 2);
    assert_has(&report, &["never  MADDWrrr  ", &format!("aarch64: {} of ", counts(&report).len())]);
}

#[test]
fn an_expansion_counts_and_a_folded_node_does_not() {
    let ir = "define i32 @f(i32 %a, i32 %b) {
        %q = udiv i32 %a, 7\n%m = mul i32 %q, %b\n%s = add i32 %m, %a\nret i32 %s\n}";
    let report = printed(with_ir("coverage", &[], ir));
    let counts = counts(&report);
    assert_eq!((counts["divide_by_constant[udiv]"], counts["MADDWrrr"]), (1, 1));
    assert!(!counts.keys().any(|name| name.starts_with("multiply[")), "{counts:?}");
}

#[test]
fn a_bad_file_is_named() {
    assert_has(&complaint(with_ir("coverage", &["missing.ll"], SUM)), &["cannot read missing.ll"]);
    let message = complaint(with_ir("coverage", &[], "define void @f() { nonsense }"));
    assert_has(&message, &["<stdin>:2: in function `f`"]);
}
