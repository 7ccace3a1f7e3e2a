//! Small inputs on which a selector, or its hand-over to llc, easily goes wrong.
//!
//! Each folder of `faults/` has a `cases.tsv`, whose columns `docs/testing.md` describes.

use std::path::Path;
use std::process::ExitCode;

use anyhow::{Result, bail, ensure};
use isel_conformance::steps::{Job, Row, Selection, table};
use isel_conformance::trials::trial;
use libtest_mimic::Arguments;
use regex::Regex;

/// Each way to call llc, and whether it is tried by default. Those have each pair of choices.
fn ways_to_call_llc() -> Vec<(String, bool)> {
    let mut ways = Vec::new();
    for level in 0..4 {
        for (file_type, is_object) in [("-filetype=asm", false), ("", true)] {
            for (model, is_pic) in [("static", false), ("pic", true)] {
                let is_default =
                    (level % 2 == 1) == is_object && (level >= 2) != (is_pic == is_object);
                ways.push((format!("-O{level} -relocation-model={model} {file_type}"), is_default));
            }
        }
    }
    ways
}

fn main() -> Result<ExitCode> {
    let mut trials = Vec::new();
    for folder in Path::new(env!("CARGO_MANIFEST_DIR")).join("faults").read_dir()? {
        let folder = folder?.path();
        for (index, row) in table(&folder.join("cases.tsv"))?.into_iter().enumerate() {
            let ways = match row["llc"].as_str() {
                "*" => ways_to_call_llc(),
                flags => vec![(flags.to_owned(), true)],
            };
            for target in row["target"].split(' ') {
                for (llc, is_default) in &ways {
                    let name = format!(
                        "{}/{target}/{} #{} {} {llc}",
                        row["group"],
                        row["files"],
                        index + 1,
                        row["clang"]
                    );
                    let (row, folder, target, llc) =
                        (row.clone(), folder.clone(), target.to_owned(), llc.clone());
                    let test = trial(name.trim_end(), move || check(&row, &folder, &target, &llc));
                    trials.push(test.with_ignored_flag(!is_default));
                }
            }
        }
    }
    trials.sort_by(|a, b| a.name().cmp(b.name()));
    Ok(libtest_mimic::run(&Arguments::from_args(), trials).exit_code())
}

fn check(row: &Row, folder: &Path, target: &str, llc: &str) -> Result<()> {
    let (job, mut files) =
        (Job::new(target)?, row["files"].split(' ').map(|name| folder.join(name)));
    job.take(&files.next().unwrap_or_default(), &row["clang"])?;
    let (verb, wanted) = row["expected"].split_once(' ').unwrap_or((&row["expected"], ""));
    let matches = |text: &str| Regex::new(wanted).map(|pattern| pattern.is_match(text));
    let llc = if llc.is_empty() { job.relocation_model()? } else { llc };
    match (verb, job.select()?) {
        ("refused", Selection::Refused(error)) => ensure!(matches(&error)?, "{error}"),
        (_, Selection::Refused(error)) => bail!("{error}"),
        ("refused", _) => bail!("it was accepted"),
        ("warns", Selection::Selected { warnings }) => {
            ensure!(matches(&warnings)?, "it says `{warnings}`")
        }
        ("compiles", _) => _ = job.object(llc)?,
        ("has" | "lacks", _) => {
            let assembly = job.assembly(llc)?;
            ensure!(
                matches(&assembly)? == (verb == "has"),
                "expected `{verb} {wanted}` of:\n{assembly}"
            );
        }
        ("exit" | "prints", _) => {
            let mut objects = vec![job.object(llc)?];
            for (index, helper) in files.enumerate() {
                objects.push(job.peer(&helper, "-fexceptions", &format!("helper{index}.o"))?);
            }
            let (status, printed) = job.link_and_run(&objects)?;
            let is_right = match verb {
                "exit" => status == Some(wanted.parse()?),
                _ => status == Some(0) && printed.contains(wanted),
            };
            ensure!(
                is_right,
                "expected `{verb} {wanted}`, but the status is {status:?}, after `{printed}`"
            );
        }
        _ => bail!("nothing expects `{verb}`"),
    }
    Ok(())
}
