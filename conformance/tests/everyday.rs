//! Exceptions, inline assembly and what common flags ask for: each program prints what clang's build does.
//!
//! Of two files, each is also left to clang in turn, so calls and exceptions cross both ways.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Result, bail, ensure};
use isel_conformance::steps::{Job, Row, Selection, table};
use isel_conformance::trials::trial;
use libtest_mimic::Arguments;

fn main() -> Result<ExitCode> {
    let mut trials = Vec::new();
    for row in table(Path::new("everyday/cases.tsv"))? {
        for target in row["targets"].split(' ') {
            let first = row["files"].split(' ').next().unwrap_or_default();
            let name = format!("{target}/{first} {}", row["clang"]);
            let (row, target) = (row.clone(), target.to_owned());
            trials.push(trial(name.trim_end(), move || check(&row, &target)));
        }
    }
    Ok(libtest_mimic::run(&Arguments::from_args(), trials).exit_code())
}

fn check(row: &Row, target: &str) -> Result<()> {
    let (job, flags) = (Job::new(target)?, &row["clang"]);
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("everyday");
    let sources = Vec::from_iter(row["files"].split(' ').map(|name| folder.join(name)));
    let each = |make: &dyn Fn(&Path, &str) -> Result<PathBuf>, stem: &str| {
        let objects =
            sources.iter().enumerate().map(|(index, own)| make(own, &format!("{stem}{index}.o")));
        objects.collect::<Result<Vec<_>>>()
    };
    let theirs = each(&|source, name| job.peer(source, flags, name), "clang")?;
    let wanted = job.link_and_run(&theirs)?;
    ensure!(wanted.0 == Some(0) && !wanted.1.is_empty(), "clang's build gives {wanted:?}");
    for route in row["routes"].split(' ') {
        let ours = each(&|source, name| compile(&job, source, flags, route, name), route)?;
        for choice in 1..1 << sources.len() {
            let pick = |index: usize| [&theirs, &ours][choice >> index & 1][index].clone();
            let objects = Vec::from_iter((0..sources.len()).map(pick));
            let (status, printed) = job.link_and_run(&objects)?;
            let mut words = printed
                .split_inclusive([' ', '\n'])
                .zip(wanted.1.split_inclusive([' ', '\n']))
                .enumerate();
            let difference = words.find(|(_, (own, other))| own != other);
            ensure!(
                (status, &printed) == (wanted.0, &wanted.1),
                "{objects:?} ends with {status:?}; the first wrong word is {difference:?}"
            );
        }
    }
    Ok(())
}

fn compile(job: &Job, source: &Path, flags: &str, route: &str, name: &str) -> Result<PathBuf> {
    job.take(source, flags)?;
    if route == "isel" {
        return job.compile("", name);
    } else if let Selection::Refused(error) = job.select()? {
        bail!("{error}");
    }
    std::fs::rename(job.object(job.relocation_model()?)?, job.file(name))?;
    Ok(job.file(name))
}
