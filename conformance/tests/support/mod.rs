//! What the tests of each target's rules share.

use anyhow::{Result, ensure};
use isel_eval::{Finding, Report, RuleKind, Verdict};

pub fn listed<'r>(findings: impl Iterator<Item = &'r Finding>) -> String {
    findings.map(|finding| format!("{finding}\n")).collect()
}

/// No rule may be wrong, and nearly all integer rules must have a proof. Each alternative of each
/// instance of a `rule` or `expand` in the target's own files counts once, unless one of its values
/// is always a float, or it stands in one of the `exempt` files.
pub fn require_proofs(report: &Report, exempt: &[&str]) -> Result<()> {
    let failures = listed(report.failures());
    ensure!(failures.is_empty(), "{failures}");
    let is_counted = |finding: &&Finding| {
        finding.kind == RuleKind::Written
            && !finding.has_floats
            && !exempt.iter().any(|file| finding.to_string().contains(file))
    };
    let counted = || report.findings.iter().filter(is_counted);
    let count = |verdict| counted().filter(|finding| finding.verdict == verdict).count();
    let (total, proved, sampled) =
        (counted().count(), count(Verdict::Proved), count(Verdict::Sampled));
    println!(
        "{total} written integer rules: {proved} proved, {sampled} proved for sampled constants"
    );
    let others = listed(counted().filter(|finding| finding.verdict != Verdict::Proved));
    ensure!(10 * (proved + sampled) >= 9 * total, "too few have a proof:\n{others}");
    ensure!(10 * proved >= 8 * total, "too few have a proof for all constants:\n{others}");
    Ok(())
}
