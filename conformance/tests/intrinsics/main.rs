//! Each intrinsic of `<arm_neon.h>` and `<immintrin.h>` gives clang's result on both routes, or a clear error.

mod header;
mod source;

use anyhow::{Context, Result, ensure};
use isel_conformance::exact::{self, Extent, Outcomes};
use isel_conformance::steps::{Job, Selection};
use isel_conformance::tool::run;
use isel_conformance::trials::trial;
use libtest_mimic::Arguments;
use regex::Regex;
use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

struct Suite {
    machine: &'static str,
    flags: &'static str,
    includes: &'static str,
    names: &'static str,
    /// Those whose results are not a function of their operands, or that change the state of the process.
    unsteady: &'static str,
}

/// A prime, so that it meets each type of a family in turn.
const SAMPLE_STEP: usize = 11;

const NEON: &str = "#include <arm_acle.h>\n#include <arm_neon.h>\n";
const X86: &str = "#include <immintrin.h>\n";
const X86_NAMES: &str =
    r"_mm_\w+|_mm256_\w+|_cvts[hs]_\w+|_(?:pdep|pext|bzhi|bextr|mulx|addcarry|subborrow)_u\d+";
const X86_UNSTEADY: &str = "undefined|_mm256_cast.*128_|csr$|monitor|mwait|_mm_(malloc|free)";

static SUITES: [Suite; 3] = [
    Suite {
        machine: "aarch64",
        flags: "-march=armv8.2-a+crc+aes+sha2+sha3+dotprod+fp16+fp16fml",
        includes: NEON,
        names: r"v\w+|__crc\w+",
        unsteady: "^$",
    },
    Suite {
        machine: "x86-64",
        flags: "-msse4.2 -maes -mpclmul",
        includes: X86,
        names: X86_NAMES,
        unsteady: X86_UNSTEADY,
    },
    Suite {
        machine: "x86-64-v3",
        flags: "-maes -mpclmul",
        includes: X86,
        names: X86_NAMES,
        unsteady: X86_UNSTEADY,
    },
];

fn main() -> ExitCode {
    let both = |suite: &'static Suite| {
        [("sample", Extent::Sample), ("all", Extent::Whole)].map(|(suffix, extent)| {
            trial(format!("{}/{suffix}", suite.machine), move || suite.check(extent))
                .with_ignored_flag(extent == Extent::Whole)
        })
    };
    let trials = SUITES.iter().flat_map(both);
    libtest_mimic::run(&Arguments::from_args(), trials.collect()).exit_code()
}

impl Suite {
    fn check(&self, extent: Extent) -> Result<()> {
        let job = Job::new(self.machine)?;
        fs::write(job.file("header.c"), self.includes)?;
        let text =
            String::from_utf8(run(job.clang(self.flags)?.args(["-E", "-dD", "-P", "header.c"]))?)?;
        let (mut intrinsics, unsteady) =
            (header::intrinsics(&text, self.names), Regex::new(self.unsteady)?);
        intrinsics.retain(|intrinsic| !unsteady.is_match(&intrinsic.name));
        let step = if extent == Extent::Sample { SAMPLE_STEP } else { 1 };
        let intrinsics = Vec::from_iter(intrinsics.into_iter().step_by(step));
        source::write(&job, self.flags, self.includes, &intrinsics)?;
        job.take(&job.file("calls.c"), &format!("{} -fno-strict-aliasing", self.flags))?;

        let driver = job.peer(
            &Path::new(env!("CARGO_MANIFEST_DIR")).join("intrinsics/driver.c"),
            "",
            "driver.o",
        )?;
        let lines = |object: PathBuf| -> Result<BTreeSet<String>> {
            let (status, printed) = job.link_and_run(&[driver.clone(), object])?;
            ensure!(
                status == Some(0),
                "it ends with {status:?} after {:?}",
                printed.lines().last()
            );
            Ok(printed.lines().map(String::from).collect())
        };
        let wanted = lines(job.peer(&job.file("case.ll"), self.flags, "clang.o")?)
            .context("clang's build")?;
        let name = |line: &String| line.split(' ').next().unwrap_or_default().to_owned();
        let mut outcomes: Outcomes = wanted.iter().map(|line| (name(line), None)).collect();
        let refused = leave_out_refused(&job, &mut outcomes)?;
        println!(
            "{}: {} intrinsics in {} calls, {refused} calls refused",
            self.machine,
            outcomes.len(),
            wanted.len()
        );

        let routes =
            [("isel", job.compile("", "isel.o")?), ("llc", job.object(job.relocation_model()?)?)];
        for (route, object) in routes {
            let found = lines(object).context(route)?;
            let wrong: BTreeSet<String> = found.difference(&wanted).map(name).collect();
            ensure!(wrong.is_empty(), "through {route}, these give other results: {wrong:?}");
            ensure!(
                found.len() + refused == wanted.len(),
                "through {route}, some calls are missing"
            );
        }
        exact::require(&format!("intrinsics/{}", self.machine), extent, &outcomes)
    }
}

/// Empties each function that isel refuses, until it takes the module. Gives their number.
fn leave_out_refused(job: &Job, outcomes: &mut Outcomes) -> Result<usize> {
    let (place, mut count) = (Regex::new(r"in function `(call_(\w+)_\d+)`: (.*)")?, 0);
    while let Selection::Refused(error) = job.select()? {
        let found = place.captures(&error).with_context(|| error.clone())?;
        outcomes.insert(found[2].to_owned(), Some(found[3].to_owned()));
        count += 1;
        ensure!(count <= 1 + outcomes.len() / 50, "over 2% are refused; the last is {error}");
        let body = Regex::new(&format!(r"(?ms)^define [^\n]* @{}\(.*?^}}", &found[1]))?;
        let empty =
            format!("define internal i32 @{}(ptr, ptr, ptr) {{\n  ret i32 0\n}}", &found[1]);
        let ir = fs::read_to_string(job.file("case.ll"))?;
        job.take_ir(body.replace(&ir, &*empty).as_bytes())?;
    }
    Ok(count)
}
