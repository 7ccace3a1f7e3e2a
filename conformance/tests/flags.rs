//! What each of clang's flags for code generation asks for shows in the object, or is refused.
//!
//! A row of `flags/flags.tsv` has a pattern for the object's dump. It must tell clang's own objects
//! with and without the flag apart, and then say of isel's what it says of clang's.

use std::path::Path;
use std::process::ExitCode;

use anyhow::{Result, bail, ensure};
use isel_conformance::steps::{Job, Row, Selection, table};
use isel_conformance::trials::trial;
use libtest_mimic::Arguments;
use regex::Regex;

fn main() -> Result<ExitCode> {
    let mut trials = Vec::new();
    for row in table(Path::new("flags/flags.tsv"))? {
        for target in row["target"].split(' ') {
            let (row, target) = (row.clone(), target.to_owned());
            let name = format!("{target}/{} {}", row["flag"], row["beside"]);
            trials.push(trial(name.trim_end(), move || check(&row, &target)));
        }
    }
    Ok(libtest_mimic::run(&Arguments::from_args(), trials).exit_code())
}

fn check(row: &Row, target: &str) -> Result<()> {
    let (job, source) =
        (Job::new(target)?, Path::new(env!("CARGO_MANIFEST_DIR")).join("flags/sample.c"));
    let flags = format!("{} {}", row["beside"], row["flag"]);
    let pattern = Regex::new(&row["pattern"])?;
    let shows = |object: &Path| job.dump(object).map(|dump| pattern.is_match(&dump));
    let with_clang = shows(&job.peer(&source, &flags, "with.o")?)?;
    let without = shows(&job.peer(&source, &row["beside"], "without.o")?)?;
    ensure!(
        with_clang != without,
        "`{pattern}` does not tell what the flag does: it is {without} for both"
    );

    job.take(&source, &flags)?;
    match (job.select()?, row["refusal"].as_str()) {
        (Selection::Selected { .. }, "") => {
            let object = job.object(job.relocation_model()?)?;
            ensure!(
                shows(&object)? == with_clang,
                "`{pattern}` should be {with_clang} of:\n{}",
                job.dump(&object)?
            );
        }
        (Selection::Selected { .. }, _) => bail!("it is no longer refused"),
        (Selection::Refused(error), wanted) => {
            ensure!(!wanted.is_empty() && error.contains(wanted), "{error}")
        }
    }
    Ok(())
}
