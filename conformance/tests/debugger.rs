//! Debug information: what gdb and backtraces show, beside what they show for LLVM's own build.

use anyhow::{Context, Result, ensure};
use isel_conformance::steps::Job;
use isel_conformance::tool::{LLD, OBJDUMP, Tool, run};
use isel_conformance::{AARCH64, ARM, Machine, POWERPC, SYSTEMZ, X86_64, driver, real};
use regex::Regex;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

const DWARFDUMP: Tool = Tool::new("llvm-dwarfdump-22", "llvm-22");
const GDB: Tool = Tool::new("gdb", "gdb");
const HOST: &Machine = if cfg!(target_arch = "aarch64") { &AARCH64 } else { &X86_64 };
const ROUTES: [&str; 2] = ["--via=isel", "--via=llc"];

fn source(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("debugger").join(name)
}

fn printed(command: &mut Command) -> Result<String> {
    Ok(String::from_utf8_lossy(&run(command)?).into_owned())
}

fn rustc(job: &Job, machine: &Machine, name: &str, level: &str) -> Command {
    let mut rustc = Command::new("rustc");
    rustc.current_dir(job.file("")).arg(source(name)).args(["--target", machine.triple, level]);
    rustc.args(["--edition=2024", "-g", "-Awarnings", "-Ccodegen-units=1"]);
    rustc
}

/// Gives the job a source's IR.
fn take(job: &Job, machine: &Machine, name: &str, level: u32) -> Result<()> {
    if !name.ends_with(".rs") {
        return job.take(&source(name), &format!("-g -fstandalone-debug -O{level}"));
    }
    run(rustc(job, machine, name, &format!("-Copt-level={level}")).arg("--emit=llvm-ir=case.ll"))
        .map(drop)
}

/// The libraries that rustc would link, and an object with the allocator that it would add.
fn rust_libraries(job: &Job, machine: &Machine, name: &str) -> Result<Vec<String>> {
    let mut rustc = rustc(job, machine, name, "-Copt-level=0");
    let line = printed(rustc.args(["-Clinker=true", "-Csave-temps", "--print=link-args"]))?;
    let words = line.split('"').filter(|word| !word.contains("-cgu."));
    let is_library = |word: &&str| {
        word.ends_with(".rlib") || word.ends_with(".rcgu.o") || word.starts_with("-l")
    };
    Ok(words.filter(is_library).map(String::from).collect())
}

fn link(job: &Job, machine: &Machine, name: &str, object: &Path) -> Result<PathBuf> {
    let (mut link, program) = (driver(machine, LLD, "-pie")?, job.file("program"));
    link.current_dir(job.file("")).arg(object).arg("-o").arg(&program);
    if name.ends_with(".rs") {
        link.args(rust_libraries(job, machine, name)?);
    }
    run(link.arg("-lstdc++")).map(|_| program)
}

fn verify(file: &Path) -> Result<()> {
    let output = DWARFDUMP.command()?.arg("--verify").arg(file).output()?;
    let text = String::from_utf8_lossy(&output.stdout);
    ensure!(output.status.success() && !text.contains("warning"), "{text:.3000}");
    let units = printed(DWARFDUMP.command()?.arg("--recurse-depth=0").arg(file))?;
    ensure!(units.contains("DW_TAG_compile_unit"), "there is no debug information");
    Ok(())
}

/// gdb stops at each line that ends in `// stop`, and follows the script beside the source.
fn session(name: &str, program: &Path) -> Result<String> {
    let mut gdb = GDB.command()?;
    gdb.args(["-batch", "-nx", "-iex=set auto-load safe-path /usr"]).arg(program);
    for (index, line) in fs::read_to_string(source(name))?.lines().enumerate() {
        gdb.args(line.ends_with("// stop").then(|| format!("-ex=break {name}:{}", index + 1)));
    }
    let text = printed(gdb.arg("-x").arg(source(&format!("{name}.gdb"))))?;
    // Whether gdb shows an address before a frame tells only whether the line has code left.
    let addresses = Regex::new(r"0x[0-9a-f]{4,}( in )?|\+\d+>")?;
    let text = addresses.replace_all(&text, "");
    Ok(text.split_inclusive('\n').map(|line| line.trim_start()).collect())
}

fn sessions_agree(name: &str) -> Result<()> {
    let job = Job::new(HOST.name)?;
    take(&job, HOST, name, 0)?;
    let theirs = match name.ends_with(".rs") {
        true => job.object_of_llc("-O0 -relocation-model=pic")?,
        false => job.peer(&source(name), "-g -fstandalone-debug -O0", "clang.o")?,
    };
    let wanted = session(name, &link(&job, HOST, name, &theirs)?)?;
    ensure!(wanted.lines().count() > 30, "{wanted}");
    for route in ROUTES {
        let shown = session(name, &link(&job, HOST, name, &job.compile(route, "isel.o")?)?)?;
        let difference = shown.lines().zip(wanted.lines()).find(|(own, other)| own != other);
        ensure!(shown == wanted, "{route}: {difference:#?} in\n{shown}");
    }
    Ok(())
}

#[test]
fn gdb_shows_the_same_of_c() -> Result<()> {
    sessions_agree("session.c")
}

#[test]
fn gdb_shows_the_same_of_cxx() -> Result<()> {
    sessions_agree("session.cpp")
}

#[test]
fn gdb_shows_the_same_of_rust() -> Result<()> {
    sessions_agree("session.rs")
}

#[test]
fn rust_catches_panics_and_prints_lines() -> Result<()> {
    const PRINTED: &str = "dropped 3\ndropped 2\ndropped 1\n\
        caught: index out of bounds: the len is 3 but the index is 6\ndropped 3\ntrue [0, 1, 2]\n";
    let place = Regex::new(r"\d+: (panic::\S+)\s+at .*panic\.rs:(\d+)")?;
    for (machine, level) in [&AARCH64, &X86_64].into_iter().flat_map(|own| [(own, 0), (own, 3)]) {
        let job = Job::new(machine.name)?;
        take(&job, machine, "panic.rs", level)?;
        for route in ROUTES {
            let (object, what) =
                (job.compile(route, "isel.o")?, format!("{} {level} {route}", machine.name));
            verify(&object).context(what.clone())?;
            let mut program = machine.launcher()?;
            program.arg(link(&job, machine, "panic.rs", &object)?).env("RUST_BACKTRACE", "1");
            let output = program.stdin(Stdio::null()).output()?;
            let [text, trace] =
                [&output.stdout, &output.stderr].map(|own| String::from_utf8_lossy(own));
            let frames = Vec::from_iter(
                place.captures_iter(&trace).map(|own| format!("{}:{}", &own[1], &own[2])),
            );
            let wanted = [
                "inlined:13",
                "descend:20",
                "descend:21",
                "descend:21",
                "main::{{closure}}:27",
                "main:27",
            ];
            let wanted = wanted.map(|own| format!("panic::{own}"));
            ensure!(output.status.success() && text == PRINTED, "{what}: {text}{trace}");
            ensure!(frames.starts_with(&wanted), "{what}: {frames:?} in {trace}");
        }
    }
    Ok(())
}

fn instructions(object: &Path) -> Result<String> {
    let text = printed(OBJDUMP.command()?.arg("-d").arg(object))?;
    // Labels of the assembler's own are numbered by all that came before them.
    Ok(Regex::new(r"\S+\.o:|<.*>")?.replace_all(&text, "").into_owned())
}

/// The information is sound, and the code is that of the same IR without it.
fn check_object(job: &Job, route: &str) -> Result<()> {
    let (with, ir) = (job.compile(route, "with.o")?, fs::read(job.file("case.ll"))?);
    verify(&with)?;
    run(isel_conformance::tool::OPT.command()?.current_dir(job.file("")).args([
        "-S",
        "-strip-debug",
        "case.ll",
        "-o",
        "case.ll",
    ]))?;
    let [with, without] = [instructions(&with)?, instructions(&job.compile(route, "without.o")?)?];
    let difference = with.lines().zip(without.lines()).find(|(own, other)| own != other);
    ensure!(with == without, "the instructions differ: {difference:?}");
    job.take_ir(&ir)
}

#[test]
fn it_is_sound_and_changes_no_instruction() -> Result<()> {
    for machine in [&AARCH64, &X86_64, &ARM, &POWERPC, &SYSTEMZ] {
        let (job, is_native) = (Job::new(machine.name)?, machine.gnu_linker.is_some());
        let names =
            ["session.c", "session.cpp"].into_iter().chain(is_native.then_some("session.rs"));
        for (name, level) in names.flat_map(|name| [(name, 0), (name, 2)]) {
            take(&job, machine, name, level)?;
            for route in &ROUTES[usize::from(!is_native)..] {
                check_object(&job, route)
                    .with_context(|| format!("{} {name} -O{level} {route}", machine.name))?;
            }
        }
    }
    Ok(())
}

#[test]
#[ignore = "takes minutes"]
fn so_it_is_in_real_programs() -> Result<()> {
    for machine in [&AARCH64, &X86_64] {
        let job = Job::new(machine.name)?;
        for program in [real::sqlite()?, real::varied()?.pop().context("one is in C++")?] {
            for flags in ["-g -O0", "-gdwarf-4 -O2"] {
                job.take(&program.sources[0].path, flags)?;
                check_object(&job, ROUTES[0])
                    .with_context(|| format!("{} {} {flags}", machine.name, program.name))?;
            }
        }
    }
    Ok(())
}
