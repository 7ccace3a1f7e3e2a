//! The rule test catches planted faults, passes right rules, and says what it could not check.

mod targets;

use isel_eval::{RuleKind, Verdict, test_rules, try_rules};
use std::collections::BTreeSet;
use targets::{bare, planted};

#[test]
fn each_planted_fault_is_caught_and_its_repair_passes() {
    planted::check(&try_rules(&planted::PLANTED), &[Verdict::Tested]);
}

#[test]
fn every_shared_expansion_passes() {
    let reports = [&bare::BARE, &target::BITS].map(try_rules);
    let failures = reports.iter().flat_map(|report| report.failures());
    let failures: Vec<String> = failures.map(ToString::to_string).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));

    let written = isel_ops::SHARED_PATTERNS
        .lines()
        .filter_map(|line| Some(line.trim().strip_prefix("expand ")?.split_once(':')?.0));
    let findings = reports.iter().flat_map(|report| &report.findings);
    let shared = findings.filter(|finding| finding.kind == RuleKind::Shared);
    let checked = shared.filter_map(|finding| finding.name.split(['[', '#']).next());
    assert_eq!(checked.collect::<BTreeSet<_>>(), written.collect());
}

isel_macros::patterns! { unchecked:
    inst PASS(x: word) -> word means x;
    inst ESTIMATE(x: single) -> single opaque "it is approximate";
    imm Word: i32;
    inst LI(c: Word) -> word means c;

    rule approximate: fsqrt(x) => ESTIMATE(x);
    rule never: add(x, const c) if c.count_ones() > 32 => PASS(x);
    rule panics: const c: i32 => LI({ c.signed() * c.signed().checked_div(c.signed()).unwrap() });
}

// It has a class of single bits, addresses of two widths, and a compare of lanes with a promise.
isel_macros::patterns! { bits:
    class bit: [i1] = [b0..=b3];
    class word: [i32] = [r0..=r3];
    class long: [i64] = [p0..=p3];
    pointer 0: i32;
    pointer 1: i64;

    class pair: [v2i32, v2f32] = [v0..=v3];
    inst EQUAL(a: pair, b: pair) -> pair means fcmp_mask<oeq>(a: v2f32, b): v2i32;
    rule equal_numbers: fcmp_mask<ueq, nnan>(a: v2f32, b): v2i32 => EQUAL(a, b);
}

#[allow(deprecated)]
mod target {
    isel_macros::target! { #[under_construction] pub static BITS = "bits" { super::bits } }
    isel_macros::target! {
        #[under_construction]
        pub static UNCHECKED = "unchecked" { super::bare::machine, super::unchecked }
    }
}

#[test]
fn what_cannot_be_checked_is_told_apart() {
    let report = try_rules(&target::UNCHECKED);
    let verdict = |name| &report.findings.iter().find(|own| own.name == name).unwrap().verdict;
    assert_eq!(*verdict("approximate"), Verdict::Opaque("it is approximate".to_owned()));
    assert_eq!(*verdict("never"), Verdict::Unexercised);
    let example = "const c: i32 = 0x0 (0)\nits Rust code panics";
    assert_eq!(*verdict("panics"), Verdict::Wrong(example.to_owned()));
}

#[test]
#[should_panic(expected = "never: not exercised")]
fn a_rule_that_is_never_exercised_fails_the_test() {
    test_rules(&target::UNCHECKED);
}

#[test]
#[should_panic(expected = "swapped_operands: wrong\n    a: i32 = ")]
fn a_wrong_rule_fails_the_test() {
    test_rules(&planted::PLANTED);
}
