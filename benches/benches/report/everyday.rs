//! What a user waits for: an unoptimized object with debug information, and whole builds.

use crate::cost::Cost;
use crate::page::{Table, megabytes, ratio, seconds};
use crate::process::isel;
use anyhow::Result;
use isel_conformance::steps::Job;
use isel_conformance::tool::{CLANG, LLC, Tool, run};
use isel_conformance::{AARCH64, X86_64, isel_binary, real, zlib_project};
use std::path::Path;
use std::process::Command;

const CMAKE: Tool = Tool::new("cmake", "cmake");
const ROUNDS: usize = 3;

pub fn measure() -> Result<String> {
    Ok(format!("{}\n{}", debug_objects()?, whole_builds()?))
}

fn debug_objects() -> Result<Table> {
    let mut table = Table::new(&[
        "SQLite at `-O0 -g`, from IR",
        "isel compile -j 1",
        "its memory",
        "llc -O0",
        "its memory",
        "as fast",
    ]);
    for machine in [&AARCH64, &X86_64] {
        let (job, mut llc) = (Job::new(machine.name)?, LLC.command()?);
        job.take(&real::sqlite()?.sources[0].path, "-O0 -g")?;
        let (ir, output) = (job.file("case.ll"), job.file("case.o"));
        llc.args(["-O0", "-filetype=obj", "-disable-verify", job.relocation_model()?]);
        llc.arg(&ir).arg("-o").arg(&output);
        let costs =
            Cost::in_turns(ROUNDS, &[(&isel("compile", 1, &ir, &output)?, 3), (&llc, 1)], &output)?;
        let cells = costs.iter().flat_map(|own| [seconds(own.elapsed), megabytes(own.memory)]);
        table.row(
            machine.name,
            &Vec::from_iter(cells.chain([ratio(costs[1].elapsed / costs[0].elapsed)])),
        );
    }
    Ok(table)
}

fn whole_builds() -> Result<Table> {
    let mut table = Table::new(&[
        "whole build",
        "CPU time with isel",
        "with clang",
        "as fast",
        "elapsed with isel",
        "with clang",
        "as fast",
    ]);
    let folder = tempfile::tempdir()?;
    let at = |name: &str| folder.path().join(name);
    // Its CMake file changes its sources.
    run(Command::new("cp").arg("-r").arg(zlib_project()?).arg(at("zlib")))?;
    let compilers = [["isel-cc", "isel-c++"].map(at), [CLANG.name, "clang++-22"].map(Into::into)];
    compilers[0].iter().try_for_each(|link| {
        std::os::unix::fs::symlink(isel_binary()?, link).map_err(anyhow::Error::from)
    })?;
    let mut add_row = |name: String, commands: &[Command], rounds| {
        let costs = Cost::in_turns(rounds, &[(&commands[0], 1), (&commands[1], 1)], &at("output"))?;
        let both = |time: fn(&Cost) -> f64| {
            [
                seconds(time(&costs[0])),
                seconds(time(&costs[1])),
                ratio(time(&costs[1]) / time(&costs[0])),
            ]
        };
        table.row(&name, &[both(|own| own.cpu), both(|own| own.elapsed)].concat());
        anyhow::Ok(())
    };
    for (name, source) in [("zlib", at("zlib")), ("googletest", "/usr/src/googletest".into())] {
        for kind in ["Debug", "Release"] {
            let build = |(index, pair)| {
                cmake_build(&source, kind, pair, &at(&format!("{name}-{kind}-{index}")))
            };
            let commands = compilers.iter().enumerate().map(build).collect::<Result<Vec<_>>>()?;
            add_row(format!("{name}, {kind}"), &commands, ROUNDS)?;
        }
    }
    let source = real::sqlite()?.sources.swap_remove(0).path;
    for flags in ["-O0 -g", "-O2"] {
        let commands = compilers.each_ref().map(|pair| {
            let mut compiler = Command::new(&pair[0]);
            compiler
                .args(flags.split(' '))
                .args(["-w", "-c"])
                .arg(&source)
                .arg("-o")
                .arg(at("output"));
            compiler
        });
        add_row(
            format!("SQLite's one file, `{flags}`"),
            &commands,
            if flags == "-O2" { 1 } else { ROUNDS },
        )?;
    }
    Ok(table)
}

/// Configures a project, and gives the command that builds all of it anew.
fn cmake_build(
    source: &Path,
    kind: &str,
    [c, cxx]: &[std::path::PathBuf; 2],
    folder: &Path,
) -> Result<Command> {
    let mut configure = CMAKE.command()?;
    configure.env("CC", c).env("CXX", cxx).arg(format!("-DCMAKE_BUILD_TYPE={kind}"));
    run(configure.arg("-S").arg(source).arg("-B").arg(folder))?;
    let mut build = CMAKE.command()?;
    build.arg("--build").arg(folder).args([
        "--clean-first",
        "-j",
        &std::thread::available_parallelism()?.to_string(),
    ]);
    Ok(build)
}
