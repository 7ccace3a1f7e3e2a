//! Z3 proves the rules of AArch64 and the shared expansions, and refutes planted faults.

mod support;
#[path = "../../isel-eval/tests/targets/mod.rs"]
mod targets;

use isel_aarch64::AARCH64;
use isel_core::Target;
use isel_eval::{Finding, Prover, Report, Verdict};
use libtest_mimic::{Arguments, Trial};
use std::process::{Command, ExitCode};
use std::time::Duration;
use support::listed;
use targets::{bare, planted};

fn main() -> ExitCode {
    // This program is also the `isel` command of the target with the planted faults.
    if std::env::args().nth(1).is_some_and(|first| first == "prove") {
        return isel_cli::run(&[&planted::PLANTED]);
    }
    let tests: [(&str, fn()); 5] = [
        ("aarch64_tested", aarch64_rules_are_tested_and_few_are_opaque),
        ("aarch64_proved", aarch64_integer_rules_are_proved),
        ("shared_expansions", shared_expansions_are_proved),
        ("planted_faults", each_planted_fault_is_refuted_and_its_repair_is_proved),
        ("command", the_command_fails_only_for_a_wrong_rule),
    ];
    let trials = tests.map(|(name, test)| {
        Trial::test(name, move || {
            test();
            Ok(())
        })
    });
    // Each test uses all cores.
    let arguments = Arguments { test_threads: Some(1), ..Arguments::from_args() };
    libtest_mimic::run(&arguments, trials.into()).exit_code()
}

fn prove(target: &'static Target) -> Report {
    // Long enough that a busy machine gives the same verdicts.
    let prover = Prover::new(target).timeout(Duration::from_secs(30));
    let report = prover.run(|_| {}).unwrap_or_else(|error| panic!("{error}"));
    println!("{}: {report}", target.name());
    report
}

fn aarch64_rules_are_tested_and_few_are_opaque() {
    let report = isel_eval::try_rules(&AARCH64);
    let (opaque, others): (Vec<&Finding>, Vec<&Finding>) =
        report.findings.iter().partition(|finding| matches!(finding.verdict, Verdict::Opaque(_)));
    assert_eq!(listed(others.into_iter().filter(|own| own.verdict != Verdict::Tested)), "");
    assert!(20 * opaque.len() < report.findings.len(), "{}{report}", listed(opaque.into_iter()));
}

fn aarch64_integer_rules_are_proved() {
    support::require_proofs(&prove(&AARCH64), &[]).unwrap();
}

fn shared_expansions_are_proved() {
    let report = prove(&bare::BARE);
    assert_eq!(listed(report.failures()), "");
    let undecided = report.findings.iter().filter(|finding| finding.verdict == Verdict::TimedOut);
    // That four products of half words make the product of two words is beyond the solver.
    assert_eq!(listed(undecided.filter(|own| !own.name.starts_with("high_product["))), "");
}

fn each_planted_fault_is_refuted_and_its_repair_is_proved() {
    planted::check(&prove(&planted::PLANTED), &[Verdict::Proved, Verdict::Sampled]);
}

fn the_command_fails_only_for_a_wrong_rule() {
    let prove = |rule: &str| {
        let mut command = Command::new(std::env::current_exe().unwrap());
        let output = command.args(["prove", "--target", "planted", rule]).output().unwrap();
        assert_eq!(String::from_utf8_lossy(&output.stderr), "");
        (output.status.code(), String::from_utf8(output.stdout).unwrap())
    };
    let source = include_str!("../../isel-eval/tests/targets/planted.rs");
    let line = 1 + source.lines().position(|line| line.contains("rule odd_limit:")).unwrap();

    let (status, text) = prove("odd_limit");
    assert_eq!(status, Some(1), "{text}");
    assert!(
        text.contains(&format!("planted.rs:{line}: odd_limit: wrong\n    const c: i32 = 0xbde31")),
        "{text}"
    );
    assert!(text.ends_with("in the result\n1 rule: 1 wrong\n"), "{text}");

    let (status, text) = prove("lost_carry_fixed");
    assert_eq!(status, Some(0), "{text}");
    assert!(text.ends_with("lost_carry_fixed: proved\n1 rule: 1 proved, 0 wrong\n"), "{text}");

    let (status, text) = prove("extreme");
    assert_eq!(status, Some(0), "{text}");
    assert!(text.ends_with("\n4 rules: 4 proved, 0 wrong\n"), "{text}");
}
