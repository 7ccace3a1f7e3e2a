//! Z3 proves the rules of each CPU and the shared expansions, and refutes planted faults.

mod support;
#[path = "../../isel-eval/tests/targets/mod.rs"]
mod targets;

use isel_core::Target;
use isel_eval::{Finding, Prover, Report, RuleKind, Verdict};
use libtest_mimic::{Arguments, Trial};
use std::process::{Command, ExitCode};
use std::time::Duration;
use support::listed;
use targets::{bare, planted};

const CPUS: [&Target; 7] = [
    &isel_aarch64::AARCH64,
    &isel_arm::ARM,
    &isel_hexagon::HEXAGON,
    &isel_powerpc::POWERPC,
    &isel_sparc::SPARC,
    &isel_systemz::SYSTEMZ,
    &isel_wasm::WASM,
];

fn is_shared(finding: &Finding) -> bool {
    finding.kind == RuleKind::Shared
}

fn main() -> ExitCode {
    // This program is also the `isel` command of the target with the planted faults.
    if std::env::args().nth(1).is_some_and(|first| first == "prove") {
        return isel_cli::run(&[&planted::PLANTED]);
    }
    let tests: [(&str, fn()); 3] = [
        ("shared_expansions", shared_expansions_are_proved),
        ("planted_faults", each_planted_fault_is_refuted_and_its_repair_is_proved),
        ("command", the_command_fails_only_for_a_wrong_rule),
    ];
    let trial = |name: String, test: Box<dyn FnOnce() + Send>| {
        Trial::test(name, move || {
            test();
            Ok(())
        })
    };
    let mut trials = Vec::from(tests.map(|(name, test)| trial(name.into(), Box::new(test))));
    for target in CPUS {
        let name = target.name();
        trials.push(trial(
            format!("{name}_tested"),
            Box::new(|| rules_are_tested_and_few_are_opaque(target)),
        ));
        let proved = trial(format!("{name}_proved"), Box::new(|| integer_rules_are_proved(target)));
        // Each takes minutes.
        trials.push(proved.with_ignored_flag(name != "sparc"));
    }
    // Each test uses all cores.
    let arguments = Arguments { test_threads: Some(1), ..Arguments::from_args() };
    libtest_mimic::run(&arguments, trials).exit_code()
}

fn prove(target: &'static Target) -> Report {
    // Long enough that a busy machine gives the same verdicts.
    let prover = Prover::new(target).timeout(Duration::from_secs(30));
    let report = prover.run(|_| {}).unwrap_or_else(|error| panic!("{error}"));
    println!("{}: {report}", target.name());
    report
}

fn rules_are_tested_and_few_are_opaque(target: &'static Target) {
    let report = isel_eval::try_rules(target);
    let (opaque, others): (Vec<&Finding>, Vec<&Finding>) =
        report.findings.iter().partition(|finding| matches!(finding.verdict, Verdict::Opaque(_)));
    assert_eq!(listed(others.into_iter().filter(|own| own.verdict != Verdict::Tested)), "");
    // All targets share the same library calls and loops, which weigh more in a small one.
    let own = || opaque.iter().copied().filter(|finding| !is_shared(finding));
    let total = report.findings.iter().filter(|finding| !is_shared(finding)).count();
    println!("{} of its own {total} rules are opaque", own().count());
    assert!(20 * own().count() < total, "{}", listed(own()));
}

fn integer_rules_are_proved(target: &'static Target) {
    support::require_proofs(&prove(target), &[]).unwrap();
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
