//! What `isel compile` puts into objects: symbols, sections, frames, far branches and unwind tables.

use anyhow::{Result, ensure};
use isel_conformance::steps::Job;
use isel_conformance::tool::{self, LLD, Tool};
use isel_conformance::{AARCH64, Machine, RISCV, X86_64};
use std::collections::BTreeSet;
use std::fmt::Write;
use std::path::{Path, PathBuf};

const READELF: Tool = Tool::new("llvm-readelf-22", "llvm-22");
const CPP: &str = "-std=c++17 -fno-exceptions -fno-rtti -fno-threadsafe-statics";
/// The AArch64's helpers for atomics would hide its loops.
const FRAMES: &str = "-fno-builtin -fwrapv -fno-inline -mno-outline-atomics";

fn source(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("objects").join(name)
}

fn on_both(test: impl Fn(&Job, &Machine) -> Result<()>) -> Result<()> {
    [&AARCH64, &X86_64].into_iter().try_for_each(|machine| {
        test(&Job::new(machine.name)?, machine).map_err(|error| error.context(machine.name))
    })
}

fn compile(job: &Job, name: &str, clang_flags: &str, flags: &str) -> Result<PathBuf> {
    job.take(&source(name), clang_flags)?;
    job.compile(flags, &format!("{name}.o"))
}

fn readelf(flags: &[&str], file: &Path) -> Result<String> {
    Ok(String::from_utf8(tool::run(READELF.command()?.arg("-W").args(flags).arg(file))?)?)
}

/// Each symbol's name, type, binding, visibility and section, and the size of a variable.
fn symbols(object: &Path) -> Result<BTreeSet<String>> {
    let text = readelf(&["--syms", "--extra-sym-info"], object)?;
    let describe = |line: &str| {
        let words: Vec<_> = line.split_whitespace().collect();
        let [number, _, size, kind, binding, visibility, ref place @ .., name] = words[..] else {
            return None;
        };
        let is_own = number.ends_with(':') && kind != "SECTION" && !name.starts_with(['$', '.']);
        is_own.then(|| {
            format!(
                "{name} {kind} {binding} {visibility} {} {}",
                place.last().unwrap_or(&""),
                if kind == "FUNC" || kind == "IFUNC" { "" } else { size }
            )
        })
    };
    Ok(text.lines().filter_map(describe).collect())
}

#[test]
fn symbols_and_sections_are_those_of_llc() -> Result<()> {
    on_both(|job, _| {
        let ways = [
            ("-fno-pic", "", ""),
            ("-fPIC", "", ""),
            ("-fPIE", "--function-sections --data-sections", "-function-sections -data-sections"),
        ];
        for (name, (model, flags, llc_flags)) in
            ["symbols.cpp", "other.cpp"].into_iter().flat_map(|name| ways.map(|way| (name, way)))
        {
            let ours = symbols(&compile(job, name, &format!("{CPP} {model}"), flags)?)?;
            let theirs =
                symbols(&job.object_of_llc(&format!("{} {llc_flags}", job.relocation_model()?))?)?;
            let differences: Vec<_> = ours
                .symmetric_difference(&theirs)
                .filter(|own| !own.contains("$local") && !own.starts_with("_GLOBAL_OFFSET"))
                .collect();
            ensure!(
                ours.len() > 10 && differences.is_empty(),
                "{name} with {model}: {differences:#?}"
            );
        }
        Ok(())
    })
}

#[test]
fn modules_link_in_every_way_with_both_linkers() -> Result<()> {
    const PRINTED: &str = "constructor 101\nconstructor 300\nonce\nplain\n1 2 7 20 30 5 0\none\n7 1 3 17\n5 1 7 6\n1 4 wide\ndestructor 200\n";
    on_both(|job, machine| {
        let ways = [
            ("-fno-pic", "-static"),
            ("-fno-pic", "-no-pie"),
            ("-fPIE", "-pie"),
            ("-fPIC", "-shared"),
            ("-fPIC -fno-semantic-interposition", "-shared"),
        ];
        for ((model, kind), flags) in
            ways.into_iter().zip(["", "--function-sections --data-sections"].into_iter().cycle())
        {
            let objects = [
                compile(job, "symbols.cpp", &format!("{CPP} {model}"), flags)?,
                compile(job, "other.cpp", &format!("{CPP} {model}"), flags)?,
            ];
            for linker in [LLD].into_iter().chain(machine.gnu_linker) {
                let link = |kind, inputs: &[PathBuf], output: &Path| {
                    tool::run(
                        isel_conformance::driver(machine, linker, kind)?
                            .args(["-Wl,--gc-sections,--fatal-warnings", "-o"])
                            .arg(output)
                            .args(inputs),
                    )
                };
                let (program, library, main) = (
                    job.file("program"),
                    job.file("library.so"),
                    job.peer(&source("main.cpp"), model, "main.o")?,
                );
                if kind == "-shared" {
                    link(kind, &objects, &library)?;
                    link("-pie", &[main, library.clone()], &program)?;
                } else {
                    link(kind, &[&[main], &objects[..]].concat(), &program)?;
                }
                let printed = String::from_utf8(tool::run(machine.launcher()?.arg(&program))?)?;
                ensure!(printed == PRINTED, "{model} {kind} with {}:\n{printed}", linker.name);
                let linked = readelf(
                    &["--syms", "--segments"],
                    if kind == "-shared" { &library } else { &program },
                )?;
                ensure!(
                    linked.contains("retained")
                        && linked
                            .lines()
                            .any(|line| line.contains("GNU_STACK") && line.contains(" RW "))
                );
                ensure!(
                    linked.contains("unused_function") == (flags.is_empty() || kind == "-shared")
                );
            }
        }
        Ok(())
    })
}

#[test]
fn notes_say_which_branches_are_protected() -> Result<()> {
    on_both(|job, machine| {
        let (flag, note) = if machine.name == "aarch64" {
            ("-mbranch-protection=standard", "BTI, PAC")
        } else {
            ("-fcf-protection", "IBT, SHSTK")
        };
        ensure!(
            readelf(&["--notes"], &compile(job, "other.cpp", &format!("{CPP} {flag}"), "")?)?
                .contains(note)
        );
        ensure!(!readelf(&["--notes"], &compile(job, "other.cpp", CPP, "")?)?.contains("feature"));
        Ok(())
    })
}

/// It has huge offsets while all registers are live, saves beyond a pair's reach, byte registers and temporaries.
#[test]
fn frames_of_every_shape_compute_what_clang_s_do() -> Result<()> {
    on_both(|job, _| {
        for more in ["", "-O0", "-fno-omit-frame-pointer -fstack-protector-all"] {
            let (flags, driver) =
                (format!("{FRAMES} {more}"), job.peer(&source("frames_driver.c"), "", "driver.o")?);
            let expected = job.link_and_run(&[
                driver.clone(),
                job.peer(&source("frames.c"), FRAMES, "clang.o")?,
            ])?;
            let found = job.link_and_run(&[driver, compile(job, "frames.c", &flags, "")?])?;
            ensure!(
                expected.0 == Some(0) && found == expected,
                "with `{more}`: {found:?}, not {expected:?}"
            );
        }
        Ok(())
    })
}

#[test]
fn a_probed_frame_stops_at_the_guard_page() -> Result<()> {
    on_both(|job, _| {
        let driver = job.peer(&source("guard_driver.c"), "", "driver.o")?;
        let status = |flags| {
            Ok::<_, anyhow::Error>(
                job.link_and_run(&[
                    driver.clone(),
                    compile(job, "frames.c", &format!("{FRAMES} {flags}"), "")?,
                ])?
                .0,
            )
        };
        ensure!((status("-DPROBED -fstack-clash-protection")?, status("")?) == (Some(0), Some(1)));
        Ok(())
    })
}

#[test]
fn a_backtrace_from_each_instruction_reaches_main() -> Result<()> {
    on_both(|job, machine| {
        let driver = job.peer(
            &source("backtrace_driver.c"),
            "-fno-pic -fasynchronous-unwind-tables",
            "driver.o",
        )?;
        let signed =
            if machine.name == "aarch64" { "-mbranch-protection=pac-ret+leaf" } else { "" };
        for more in [
            "-fomit-frame-pointer",
            "-fno-omit-frame-pointer",
            "-DPROBED -fstack-clash-protection -fomit-frame-pointer",
            signed,
        ] {
            let (status, printed) = job.link_and_run(&[
                driver.clone(),
                compile(job, "frames.c", &format!("{FRAMES} {more}"), "")?,
            ])?;
            ensure!(status == Some(0), "with `{more}`: {status:?}\n{printed}");
        }
        let untold = compile(
            job,
            "frames.c",
            &format!("{FRAMES} -fno-asynchronous-unwind-tables -fno-unwind-tables"),
            "",
        )?;
        ensure!(
            job.link_and_run(&[driver, untold])?.0 != Some(0),
            "it passes without unwind tables"
        );
        Ok(())
    })
}

/// Each kind of branch passes over more than it can reach, forwards and backwards, with constants in between.
#[test]
fn branches_reach_any_distance() -> Result<()> {
    let mut ir =
        "@sink = global double 0.0\ndefine i32 @main() {\nentry:\n  br label %again\nagain:\n"
            .to_owned();
    ir += "  %round = phi i32 [0, %entry], [%next, %end5]\n  br label %end0\n";
    for (index, stores) in [30, 1100, 9000, 270_000, 0].into_iter().enumerate() {
        let test = if index % 2 == 0 { "and i32 %round, 4" } else { "urem i32 %round, 3" };
        writeln!(
            ir,
            "end{index}:\n  %bits{index} = {test}\n  %skips{index} = icmp eq i32 %bits{index}, 0"
        )?;
        writeln!(
            ir,
            "  br i1 %skips{index}, label %end{}, label %long{index}\nlong{index}:\n  %old{index} = load volatile double, ptr @sink",
            index + 1
        )?;
        writeln!(ir, "  %new{index} = fadd double %old{index}, {index}.25e+01")?;
        ir += &format!("  store volatile double %new{index}, ptr @sink\n").repeat(stores + 1);
        writeln!(ir, "  br label %end{}", index + 1)?;
    }
    ir += "end5:\n  %next = add i32 %round, 1\n  %more = icmp ult i32 %next, 8\n  br i1 %more, label %again, label %done\n";
    ir += "done:\n  %sum = load double, ptr @sink\n  %wrong = fcmp une double %sum, 495.0\n  %status = zext i1 %wrong to i32\n  ret i32 %status\n}\n";
    for machine in [&AARCH64, &RISCV, &X86_64] {
        let job = Job::new(machine.name)?;
        job.take_ir(ir.as_bytes())?;
        let object = job.compile("", "far.o")?;
        ensure!(
            object.metadata()?.len() > 1 << 20 && job.link_and_run(&[object])?.0 == Some(0),
            "on {}",
            machine.name
        );
    }
    Ok(())
}

#[test]
fn llc_gets_no_feature_that_it_would_misread() -> Result<()> {
    let job = Job::new("powerpc")?;
    std::fs::write(job.file("empty.c"), "void f(void) {}")?;
    job.take(&job.file("empty.c"), "-mcpu=pwr10 -mno-pcrel")?;
    ensure!(std::fs::read_to_string(job.file("case.ll"))?.contains("+fast-MFLR"));
    let mut isel = std::process::Command::new(isel_conformance::isel_binary()?);
    let output = isel.arg("compile").arg(job.file("case.ll")).arg("-o").arg(job.file("case.o"));
    let output = output.output()?;
    ensure!(output.status.success() && output.stderr.is_empty(), "{output:?}");
    Ok(())
}

#[test]
fn llc_finishes_the_targets_without_encodings() -> Result<()> {
    for name in
        ["arm", "hexagon", "powerpc", "sparc", "systemz", "wasm", "aarch64", "riscv", "x86-64"]
    {
        let job = Job::new(name)?;
        std::fs::write(
            job.file("exit.c"),
            "volatile float x = 14; int main(int count, char **all) { return x * 3; }",
        )?;
        job.take(&job.file("exit.c"), "-ffreestanding")?;
        let status =
            job.link_and_run(&[job.compile("--via llc --function-sections", "exit.o")?])?.0;
        ensure!(status == Some(42), "{name}: {status:?}");
    }
    for (name, mark) in [("amdgcn", &b"\x7fELF"[..]), ("r600", b"\x7fELF"), ("nvptx", b"//")] {
        let job = Job::new(name)?;
        std::fs::write(job.file("kernel.cl"), "kernel void twice(global int *x) { *x *= 2; }")?;
        job.take(
            &job.file("kernel.cl"),
            if name == "nvptx" { "-Xclang -target-feature -Xclang +ptx70" } else { "" },
        )?;
        ensure!(std::fs::read(job.compile("", "kernel.o")?)?.starts_with(mark), "{name}");
    }
    Ok(())
}
