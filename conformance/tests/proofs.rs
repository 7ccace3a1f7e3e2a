//! Z3 proves the rules of each CPU and the shared expansions, and refutes planted faults.

#[path = "support/cpus.rs"]
mod cpus;
#[path = "support/needles.rs"]
mod needles;
mod support;
#[path = "../../isel-eval/tests/targets/mod.rs"]
mod targets;

use cpus::CPUS;
use isel_eval::Verdict;
use libtest_mimic::{Arguments, Trial};
use std::process::{Command, ExitCode};
use support::{require_proofs, require_tests};
use targets::{bare, planted};

fn main() -> ExitCode {
    // This program is also the `isel` command of the target with the planted faults.
    if std::env::args().nth(1).is_some_and(|first| first == "prove") {
        return isel_cli::run(&[&planted::PLANTED]);
    }
    let tests: [(&str, fn()); 4] = [
        ("shared_expansions", shared_expansions_are_proved),
        ("planted_faults", each_planted_fault_is_refuted_and_its_repair_is_proved),
        ("one_constant", a_fault_that_only_one_constant_shows_is_found),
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
        // The target's own crate runs the same test, but without the list.
        let tested = trial(format!("{name}_tested"), Box::new(|| require_tests(target).unwrap()));
        trials.push(tested.with_ignored_flag(name != "sparc"));
        let proved = trial(format!("{name}_proved"), Box::new(|| require_proofs(target).unwrap()));
        // Each takes minutes.
        trials.push(proved.with_ignored_flag(name != "sparc"));
    }
    // Each test uses all cores.
    let arguments = Arguments { test_threads: Some(1), ..Arguments::from_args() };
    libtest_mimic::run(&arguments, trials).exit_code()
}

fn shared_expansions_are_proved() {
    require_tests(&bare::BARE).unwrap();
    require_proofs(&bare::BARE).unwrap();
}

fn each_planted_fault_is_refuted_and_its_repair_is_proved() {
    let report = support::prover(&planted::PLANTED).run(|_| {}).unwrap();
    planted::check(&report, &[Verdict::Proved, Verdict::Sampled]);
}

fn a_fault_that_only_one_constant_shows_is_found() {
    let (tested, proved) =
        (isel_eval::try_rules(&needles::NEEDLES), support::prover(&needles::NEEDLES));
    for (name, constant) in needles::FAULTS {
        let finding =
            |name: &str| proved.clone().only(name).unwrap().run(|_| {}).unwrap().findings.remove(0);
        let (fault, repair) = (finding(name), finding(&format!("{name}_fixed")));
        assert!(
            matches!(&fault.verdict, Verdict::Wrong(example) if example.contains(constant)),
            "{fault}"
        );
        assert_eq!(repair.verdict, Verdict::Proved, "{repair}");
        assert!(tested.failures().all(|finding| finding.name != name), "samples find {name}");
    }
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
