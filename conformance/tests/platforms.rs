//! Each target's `platform` agrees with LLVM 22 and knows what clang and rustc emit.

#[path = "support/cpus.rs"]
mod cpus;

use std::fmt::Write;
use std::path::Path;
use std::process::{Command, ExitCode};

use anyhow::{Context, Result, bail, ensure};
use cpus::CPUS;
use isel_conformance::exact::{self, Extent, Outcomes};
use isel_conformance::steps::{Job, Selection};
use isel_conformance::tool::{LLC, OPT, run};
use isel_conformance::trials::trial;
use isel_core::__private::{Stance, Tables, Topic, stance};
use isel_core::{Subtarget, Target};
use libtest_mimic::Arguments;

fn main() -> Result<ExitCode> {
    let mut trials = vec![trial("rustc", what_rustc_emits_is_known)];
    for target in CPUS {
        let name = target.name();
        trials
            .push(trial(format!("{name}/data_layout"), || data_layouts_are_those_of_llvm(target)));
        trials.push(trial(format!("{name}/features"), || each_feature_is_known(target)));
        trials.push(trial(format!("{name}/cpus"), || each_cpu_is_taken_or_listed(target)));
    }
    Ok(libtest_mimic::run(&Arguments::from_args(), trials).exit_code())
}

fn triple(target: &Target) -> Result<&'static str> {
    Tables::of(target).platform.and_then(|own| own.triple).context("it declares no triple")
}

fn data_layouts_are_those_of_llvm(target: &Target) -> Result<()> {
    let platform = Tables::of(target).platform.context("it has no platform")?;
    let mut declared =
        vec![(triple(target)?.to_owned(), platform.data_layout.context("it has no layout")?)];
    for entry in platform.entries {
        if let Stance::DataLayout(layout) = entry.stance {
            let architecture = target.architectures()[0];
            declared.extend(
                entry
                    .names
                    .iter()
                    .map(|system| (format!("{architecture}-unknown-{system}"), layout)),
            );
        }
    }
    for (triple, layout) in declared {
        let module = String::from_utf8(run(OPT.command()?.args(["-S", "-mtriple", &triple]))?)?;
        ensure!(
            module.contains(&format!("datalayout = \"{layout}\"")),
            "for {triple}, LLVM has:\n{module}"
        );
    }
    Ok(())
}

/// The CPUs and the features that llc lists.
fn names_of_llc(target: &Target) -> Result<[Vec<String>; 2]> {
    let help = LLC.command()?.args(["-mcpu=help", "-mtriple", triple(target)?]).output()?.stderr;
    let help = String::from_utf8(help)?;
    let (cpus, features) =
        help.split_once("Available features").context("llc lists no features")?;
    let names = |list: &str| {
        let entries = list
            .lines()
            .take_while(|line| !line.starts_with("Use "))
            .filter_map(|line| line.split_once(" - "));
        entries.map(|(name, _)| name.trim().to_owned()).collect()
    };
    Ok([names(cpus), names(features)])
}

fn each_feature_is_known(target: &Target) -> Result<()> {
    let entries = Tables::of(target).platform.context("it has no platform")?.entries;
    let [_, features] = names_of_llc(target)?;
    let mut problems = String::new();
    for name in features.iter().filter(|name| !target.features().any(|own| own == *name)) {
        if ["+", "-"].iter().any(|sign| stance(entries, Topic::Features, name, sign).is_none()) {
            writeln!(problems, "`{name}` is not known")?;
        }
    }
    let listed =
        entries.iter().filter(|entry| entry.topic == Topic::Features).flat_map(|entry| entry.names);
    for name in
        listed.filter(|name| !features.iter().any(|own| own == name.trim_start_matches(['+', '-'])))
    {
        writeln!(problems, "LLVM has no `{name}`")?;
    }
    ensure!(!features.is_empty() && problems.is_empty(), "{problems}");
    Ok(())
}

/// What clang emits for each declared CPU is selected, and llc finishes it.
fn each_cpu_is_taken_or_listed(target: &'static Target) -> Result<()> {
    let [cpus, _] = names_of_llc(target)?;
    let unknown: Vec<_> = target.cpus().filter(|own| !cpus.iter().any(|cpu| cpu == own)).collect();
    ensure!(unknown.is_empty(), "LLVM has no {unknown:?}");
    let (job, mut outcomes) = (Job::new(target.name())?, Outcomes::new());
    std::fs::write(job.file("sum.c"), "double sum(double a, long b) { return a + b; }")?;
    for cpu in cpus {
        let flag = if ["systemz", "x86-64"].contains(&target.name()) { "-march" } else { "-mcpu" };
        // With `-mcpu`, clang also puts ARM's later architectures into the triple.
        let flags = match target.name() {
            "arm" => format!("-Xclang -target-cpu -Xclang {cpu}"),
            _ => format!("{flag}={cpu}"),
        };
        let outcome = match Subtarget::for_cpu(target, &cpu) {
            Err(_) => Some("not declared".to_owned()),
            Ok(_) if job.take(&job.file("sum.c"), &flags).is_err() => {
                Some("clang refuses it".to_owned())
            }
            Ok(_) => match job.select()? {
                Selection::Refused(error) => {
                    error.split_once("`sum`: ").map(|halves| halves.1.to_owned()).or(Some(error))
                }
                Selection::Selected { .. } => job.object("").map(|_| None).context(cpu.clone())?,
            },
        };
        outcomes.insert(cpu, outcome);
    }
    exact::require(&format!("cpus/{}", target.name()), Extent::Whole, &outcomes)
}

fn what_rustc_emits_is_known() -> Result<()> {
    const CRATE: &str =
        "#![no_std] #[unsafe(no_mangle)] pub fn sum(a: &[u32]) -> u32 { a.iter().sum() }";
    let job = Job::new("aarch64")?;
    std::fs::write(job.file("sum.rs"), CRATE)?;
    for flags in [
        "-Copt-level=0 -g",
        "-O -Ctarget-cpu=neoverse-v2 -Cforce-frame-pointers",
        "-O -Ctarget-feature=+sve2,+lse,+crc,+aes -Crelocation-model=static",
        "-O -Clto=off -Cforce-unwind-tables -Cno-redzone -Cembed-bitcode=yes",
    ] {
        let mut rustc = Command::new(Path::new(env!("CARGO")).with_file_name("rustc"));
        rustc.args([
            "--crate-type=lib",
            "--emit=llvm-ir",
            "-Cpanic=abort",
            "--target=aarch64-unknown-linux-gnu",
        ]);
        // With SVE, the vectorizer would make scalable vectors.
        rustc.args(["-Cno-vectorize-loops"]).args(flags.split(' '));
        run(rustc.arg(job.file("sum.rs")).arg("-o").arg(job.file("case.ll")))?;
        if let Selection::Refused(error) = job.select()? {
            bail!("with `{flags}`: {error}");
        }
    }
    Ok(())
}
