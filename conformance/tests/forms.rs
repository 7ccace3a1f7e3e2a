//! IR as compilers make it, with their usual flags, runs right on AArch64 and x86-64.
//!
//! Each program in `forms/` must print its `.expected` file, which is what it prints when its
//! compiler alone builds it.

use std::fs;
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use anyhow::{Context, Result, ensure};
use isel_conformance::tool::{CLANG, LLC, LLD, run};
use isel_conformance::{Machine, isel_binary};
use tempfile::TempDir;

const ABORT_SIGNAL: i32 = 6;

fn source(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("forms").join(name)
}

/// The files of one program, in a folder of their own.
struct Build {
    machine: &'static Machine,
    folder: TempDir,
    source: PathBuf,
    flags: String,
}

impl Build {
    /// Compiles a file of C, C++ or Rust to `in.ll`.
    fn new(machine: &'static Machine, name: &str, flags: &str) -> Result<Build> {
        let build =
            Build { machine, folder: TempDir::new()?, source: source(name), flags: flags.into() };
        let (mut compiler, emit) = match name.ends_with(".rs") {
            true => (build.rustc(), "--emit=llvm-ir"),
            false => (build.clang()?, "-Wall -Werror -S -emit-llvm"),
        };
        compiler.args(emit.split(' ')).args(flags.split(' ')).arg(&build.source);
        run(compiler.args(["-o", "in.ll"])).context("`.ci/run` installs the libraries")?;
        Ok(build)
    }

    fn within(&self, mut command: Command) -> Command {
        command.current_dir(&self.folder);
        command
    }

    fn clang(&self) -> Result<Command> {
        let mut clang = self.within(CLANG.command()?);
        clang.arg(format!("--target={}", self.machine.triple));
        Ok(clang)
    }

    fn rustc(&self) -> Command {
        let mut rustc = self.within(Command::new(Path::new(env!("CARGO")).with_file_name("rustc")));
        rustc.args(["--edition=2024", "-Cpanic=abort", "--target", self.machine.triple]);
        rustc
    }

    fn select(&self) -> Result<Command> {
        let mut isel = self.within(Command::new(isel_binary()?));
        isel.args(["select", "--verify", "in.ll", "-o", "out.mir"]);
        Ok(isel)
    }

    /// Makes the program, and requires its right output.
    fn check(self, libraries: &[&str]) -> Result<Build> {
        let is_fixed = self.flags.contains("-fno-pic");
        run(&mut self.select()?)?;
        let mut llc = self.within(LLC.command()?);
        llc.arg(if is_fixed { "-relocation-model=static" } else { "-relocation-model=pic" });
        run(llc.args([
            self.machine.resume_flag,
            "-verify-machineinstrs",
            "-filetype=obj",
            "out.mir",
        ]))?;

        LLD.command()?;
        let link = |arguments: &[&str]| run(self.clang()?.arg("-fuse-ld=lld").args(arguments));
        let code = if self.flags.contains("-fPIC") {
            link(&["-shared", "out.o", "-lm", "-o", "libout.so"])?;
            "./libout.so"
        } else {
            "out.o"
        };
        let kind = if is_fixed { "-no-pie" } else { "-pie" };
        link(&[&[kind, code, "-o", "program"], libraries, &["-lm"]].concat())?;

        let Output { status, stdout, stderr } = self.run(&[])?;
        let (flags, errors) = (&self.flags, String::from_utf8_lossy(&stderr));
        ensure!(status.success(), "with `{flags}`: {status}\n{errors}");
        let mut expected = self.source.clone().into_os_string();
        expected.push(".expected");
        assert_eq!(String::from_utf8(stdout)?, fs::read_to_string(expected)?, "with `{flags}`");
        Ok(self)
    }

    fn run(&self, arguments: &[&str]) -> Result<Output> {
        let mut timeout = self.within(Command::new("timeout"));
        let launcher = self.machine.launcher()?;
        timeout.arg("60").arg(launcher.get_program()).args(launcher.get_args());
        Ok(timeout.arg("./program").args(arguments).output()?)
    }
}

fn check_c(machine: &'static Machine, each: &[&str]) -> Result<()> {
    each.iter().try_for_each(|flags| Build::new(machine, "mixed.c", flags)?.check(&[]).map(drop))
}

fn c_at_each_level(machine: &'static Machine) -> Result<()> {
    check_c(machine, &["-O0", "-O1", "-O2", "-O3", "-Os", "-Oz"])
}

fn c_with_debug_information_and_names(machine: &'static Machine) -> Result<()> {
    check_c(
        machine,
        &["-O0 -g -fno-discard-value-names", "-O2 -g3", "-O2 -fno-discard-value-names"],
    )
}

fn c_in_a_shared_library_and_at_a_fixed_address(machine: &'static Machine) -> Result<()> {
    check_c(machine, &["-O2 -fPIC -fstack-protector-all", "-O2 -fno-pic -fstack-protector-all"])
}

fn c_as_an_editor_on_windows_saves_it(machine: &'static Machine) -> Result<()> {
    let build = Build::new(machine, "mixed.c", "-O1 -g -fno-discard-value-names")?;
    let file = build.folder.path().join("in.ll");
    let text = fs::read_to_string(&file)?.replace("\n  ", "\n\t").replace('\n', " ; \"é {\r\n");
    fs::write(file, format!("\u{feff}{}", text.trim_end()))?;
    build.check(&[]).map(drop)
}

fn bitcode_is_sent_to_the_disassembler(machine: &'static Machine) -> Result<()> {
    let build = Build::new(machine, "smash.c", "-O0")?;
    run(build.clang()?.args(["-c", "-emit-llvm", "-o", "in.ll"]).arg(&build.source))?;
    let refusal = format!("{:#}", run(&mut build.select()?).unwrap_err());
    assert!(refusal.contains("llvm-dis"), "{refusal}");
    Ok(())
}

fn a_smashed_stack_aborts(machine: &'static Machine) -> Result<()> {
    let (arrays, others) =
        (["buffer", "large", "tail", "variadic", "dynamic"], ["small", "scalar"]);
    for (flags, others) in [
        ("-O0 -fstack-protector-strong", &others[..]),
        ("-O2 -fstack-protector-strong -fPIC", &others),
        ("-Os -fstack-protector-all -fno-pic", &others),
        ("-O2 -fstack-protector", &[]),
    ] {
        let build = Build::new(machine, "smash.c", flags)?.check(&[])?;
        for way in arrays.iter().chain(others) {
            let Output { status, stderr, .. } = build.run(&[way])?;
            let errors = String::from_utf8_lossy(&stderr);
            assert!(errors.contains("stack smashing detected"), "{way}, `{flags}`: {errors}");
            assert_eq!(status.signal(), Some(ABORT_SIGNAL), "{way}, `{flags}`");
        }
    }
    Ok(())
}

fn check_cpp(machine: &'static Machine, flags: &str) -> Result<()> {
    let flags = format!("-std=c++20 -fno-exceptions {flags}");
    Build::new(machine, "library.cpp", &flags)?.check(&["-lstdc++"]).map(drop)
}

fn cpp_unoptimized(machine: &'static Machine) -> Result<()> {
    check_cpp(machine, "-O0 -fno-discard-value-names")
}

fn cpp_optimized(machine: &'static Machine) -> Result<()> {
    check_cpp(machine, "-O2 -g -fstack-protector-strong")
}

fn check_rust(machine: &'static Machine, flags: &str) -> Result<()> {
    let build = Build::new(machine, "library.rs", flags)?;
    // An empty crate brings Rust's library in a form that any linker takes.
    run(build.rustc().args(["--crate-type=staticlib", "-", "-o", "std.a"]))?;
    build.check(&["std.a", "-Wl,--gc-sections,--strip-debug"]).map(drop)
}

fn rust_unoptimized(machine: &'static Machine) -> Result<()> {
    check_rust(machine, "-Copt-level=0 -g")
}

fn rust_optimized(machine: &'static Machine) -> Result<()> {
    check_rust(machine, "-Copt-level=3")
}

macro_rules! on_each_machine {
    ($($test:ident,)*) => {$(
        mod $test {
            #[test]
            fn aarch64() -> anyhow::Result<()> {
                super::$test(&isel_conformance::AARCH64)
            }

            #[test]
            fn x86_64() -> anyhow::Result<()> {
                super::$test(&isel_conformance::X86_64)
            }
        }
    )*};
}

on_each_machine! {
    c_at_each_level,
    c_with_debug_information_and_names,
    c_in_a_shared_library_and_at_a_fixed_address,
    c_as_an_editor_on_windows_saves_it,
    bitcode_is_sent_to_the_disassembler,
    a_smashed_stack_aborts,
    cpp_unoptimized,
    cpp_optimized,
    rust_unoptimized,
    rust_optimized,
}
