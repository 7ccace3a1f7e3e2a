//! What the tests of each target's rules share.

use anyhow::{Result, ensure};
use isel_conformance::exact::{self, Extent, Outcomes};
use isel_core::Target;
use isel_eval::{Finding, Prover, Report, RuleKind, Verdict};

/// Z3's steps for one question. Unlike a time-out, it gives the same verdicts on a busy machine.
const STEPS: u32 = 20_000_000;

pub fn prover(target: &'static Target) -> Prover {
    Prover::new(target).resource_limit(STEPS)
}

/// Each rule passes the rule test, or stands in the list `opaque/TARGET`.
pub fn require_tests(target: &'static Target) -> Result<()> {
    let report = isel_eval::try_rules(target);
    require(&format!("opaque/{}", target.name()), Extent::Whole, &[report], &Verdict::Tested)
}

/// Each rule is proved for all inputs, or stands in the list `unproved/TARGET`. `RULES` narrows the
/// run to the rules that it names.
pub fn require_proofs(target: &'static Target) -> Result<()> {
    let (extent, provers) = match std::env::var("RULES") {
        Ok(names) => {
            let only = names.split_whitespace().map(|name| prover(target).only(name));
            (Extent::Sample, only.collect::<Result<_, _>>()?)
        }
        Err(_) => (Extent::Whole, vec![prover(target)]),
    };
    let reports: Result<Vec<_>, _> = provers.iter().map(|prover| prover.run(|_| {})).collect();
    let reports = reports?;
    reports.iter().for_each(print_integer_rules);
    require(&format!("unproved/{}", target.name()), extent, &reports, &Verdict::Proved)
}

fn print_integer_rules(report: &Report) {
    let own = || {
        report
            .findings
            .iter()
            .filter(|it| matches!(it.kind, RuleKind::Written | RuleKind::Combine) && !it.has_floats)
    };
    let count = |verdict| own().filter(|finding| finding.verdict == verdict).count();
    let (total, proved, sampled) = (own().count(), count(Verdict::Proved), count(Verdict::Sampled));
    let opaque = own().filter(|finding| matches!(finding.verdict, Verdict::Opaque(_))).count();
    println!(
        "{total} written integer rules and combines: {proved} proved, {sampled} for sampled constants, {opaque} opaque"
    );
}

fn require(list: &str, extent: Extent, reports: &[Report], best: &Verdict) -> Result<()> {
    let mut outcomes = Outcomes::new();
    for report in reports {
        println!("{list}: {report}");
        let failures: String = report.failures().map(|finding| format!("{finding}\n")).collect();
        ensure!(failures.is_empty(), "{failures}");
        for Finding { name, file, verdict, .. } in &report.findings {
            let reason = match verdict {
                _ if verdict == best => None,
                Verdict::Opaque(reason) => Some(format!("opaque: {reason}")),
                _ => Some(verdict.label().into()),
            };
            let name = format!("{}: {name}", file.rsplit('/').next().unwrap_or(file));
            // An instruction with several meanings gives several rules of one name.
            let mut names =
                [name.clone()].into_iter().chain((2..).map(|n| format!("{name} ({n})")));
            let unused = names.find(|name| !outcomes.contains_key(name));
            outcomes.extend(unused.map(|name| (name, reason)));
        }
    }
    exact::require(list, extent, &outcomes)
}
