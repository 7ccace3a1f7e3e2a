//! `isel jit` runs whole programs, and the JIT works with the tools around it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use anyhow::{Result, ensure};
use isel_conformance::steps::Job;
use isel_conformance::tool::{Tool, run};
use isel_conformance::trials::trial;
use isel_conformance::{AARCH64, Level, Linkage, Machine, Oracle, Program, Source, X86_64};
use isel_conformance::{csmith, hazards, isel_binary, jit, real, topics};
use libtest_mimic::Arguments;

const GDB: Tool = Tool::new("gdb", "gdb");
const GIT: Tool = Tool::new("git", "git");
const HOST: &Machine = if cfg!(target_arch = "aarch64") { &AARCH64 } else { &X86_64 };
const LLVM_UNWINDER: &str = "/usr/lib/llvm-19/lib/libunwind.so.1";

fn main() -> Result<ExitCode> {
    let mut trials = vec![
        trial("tools/both_unwinders_find_each_frame", both_unwinders_find_each_frame),
        trial("tools/gdb_knows_names_and_frames", gdb_knows_names_and_frames),
        trial("tools/gdb_knows_lines_and_variables", gdb_knows_lines_and_variables),
        trial("library/aarch64", || library_on_aarch64(&["--test=jit"])),
        trial("library/aarch64-freeing", || library_on_aarch64(&["--test=freeing", "--release"]))
            .with_ignored_flag(true),
        trial("library/git_dependency", the_example_builds_on_a_git_dependency)
            .with_ignored_flag(true),
    ];
    let is_alone =
        |own: &Program| own.sources.iter().all(|source| !source.peer) && own.features.is_empty();
    let sqlite = real::sqlite()?.vectorized().swap_remove(0);
    let usual =
        [hazards::all()?, csmith::first(csmith::count(3)?)?, vec![sqlite, exceptions()]].concat();
    let others =
        [real::all()?, real::varied()?, topics::all()?.into_iter().filter(is_alone).collect()]
            .concat();
    for machine in
        [&X86_64, &AARCH64].into_iter().filter(|own| [HOST.name, AARCH64.name].contains(&own.name))
    {
        for (programs, are_extra) in [(&usual, machine.name != HOST.name), (&others, true)] {
            for program in programs.iter().cloned() {
                if program.suits(machine)? {
                    let name = format!("{}/{}", machine.name, program.name);
                    trials.push(
                        trial(name, move || jit::check(machine, &program))
                            .with_ignored_flag(are_extra),
                    );
                }
            }
        }
    }
    Ok(libtest_mimic::run(&Arguments::from_args(), trials).exit_code())
}

fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path)
}

fn exceptions() -> Program {
    let source = |name| {
        Source::own(in_repository("conformance/everyday").join(name)).with_flags([
            "-std=c++14",
            "-Wno-vla-cxx-extension",
            "-Wno-deprecated",
        ])
    };
    let sources = ["exceptions.cpp", "exceptions_peer.cpp"].map(source);
    Program {
        linkage: Linkage::Pie,
        oracle: Oracle::Portable,
        ..Program::new("exceptions", sources.into())
    }
}

fn printed(command: &mut Command) -> Result<String> {
    Ok(String::from_utf8(run(command)?)?)
}

fn frames(folder: &Path) -> Result<PathBuf> {
    let program =
        Program::new("frames", vec![Source::own(in_repository("conformance/jit/frames.c"))]);
    jit::module(HOST, &Program { linkage: Linkage::Pie, level: Level::O1, ..program }, folder)
}

fn both_unwinders_find_each_frame() -> Result<()> {
    ensure!(Path::new(LLVM_UNWINDER).exists(), "install the Debian package libunwind-19");
    let folder = tempfile::tempdir()?;
    for library in ["", LLVM_UNWINDER] {
        let text =
            printed(jit::command(HOST)?.arg(frames(folder.path())?).env("LD_PRELOAD", library))?;
        ensure!(text == "4 descents, and main\n", "with `{library}`: {text}");
    }
    Ok(())
}

fn gdb_knows_names_and_frames() -> Result<()> {
    let (folder, mut gdb) = (tempfile::tempdir()?, GDB.command()?);
    for line in
        ["set breakpoint pending on", "break innermost", "run", "backtrace", "print (int) levels"]
    {
        gdb.args(["-ex", line]);
    }
    gdb.args(["-batch", "-nx", "--args"]).arg(isel_binary()?).args(["jit", "--gdb"]);
    let text = printed(gdb.arg(frames(folder.path())?))?;
    let callers = text.matches(" in descend ()").count();
    ensure!(callers == 4 && text.contains(" in main ()") && text.ends_with("= 3\n"), "{text}");
    Ok(())
}

fn gdb_knows_lines_and_variables() -> Result<()> {
    let (job, mut gdb) = (Job::new(HOST.name)?, GDB.command()?);
    job.take(&in_repository("conformance/faults/everyday/debug-lines.c"), "-O0 -g")?;
    gdb.args([
        "-ex=set breakpoint pending on",
        "-ex=break debug-lines.c:5",
        "-ex=run",
        "-ex=print y",
    ]);
    gdb.args(["-batch", "-nx", "--args"]).arg(isel_binary()?).args(["jit", "--gdb"]);
    let text = printed(gdb.arg(job.file("case.ll")))?;
    ensure!(text.contains("twice (x=20)") && text.ends_with("= 41\n"), "{text}");
    Ok(())
}

fn library_on_aarch64(tests: &[&str]) -> Result<()> {
    let output = jit::for_aarch64("test")?.arg("--package=isel-jit").args(tests).output()?;
    let [text, errors] = [&output.stdout, &output.stderr].map(|own| String::from_utf8_lossy(own));
    ensure!(output.status.success() && text.contains(" ... ok"), "{text}{errors}");
    Ok(())
}

/// It uses the last commit.
fn the_example_builds_on_a_git_dependency() -> Result<()> {
    let (folder, example) = (tempfile::tempdir()?, in_repository("examples/language"));
    let commit = printed(GIT.command()?.current_dir(&example).args(["rev-parse", "HEAD"]))?;
    let place = format!(
        "git = 'file://{}', rev = '{}'",
        in_repository("").canonicalize()?.display(),
        commit.trim()
    );
    let manifest = fs::read_to_string(example.join("Cargo.toml"))?;
    fs::write(
        folder.path().join("Cargo.toml"),
        manifest.replace("path = \"../../isel-jit\"", &place),
    )?;
    run(Command::new("cp").arg("-r").arg(example.join("src")).arg(folder.path()))?;
    let mut cargo = Command::new(env!("CARGO"));
    cargo
        .current_dir(&folder)
        .env_remove("CARGO_TARGET_DIR")
        .arg("run")
        .arg(example.join("programs/mandelbrot.txt"));
    let text = printed(&mut cargo)?;
    ensure!(text.contains("#########"), "{text}");
    Ok(())
}
