//! The crate `memchr` finds what plain loops find, with its code for SSE2 and for AVX2.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};
use isel_conformance::tool::{CLANG, LLC, run};
use isel_conformance::{X86_64, X86_64_V3, fetch, isel_binary};
use tempfile::TempDir;

fn check(flags: &[&str]) -> Result<()> {
    let folder = TempDir::new()?;
    let within = |mut command: Command| {
        command.current_dir(&folder);
        command
    };
    let rustc = || {
        let mut rustc = within(Command::new(Path::new(env!("CARGO")).with_file_name("rustc")));
        rustc.args(["--edition=2021", "-Cpanic=abort", "-Ccodegen-units=1"]).args(flags);
        rustc.args(["--target", X86_64.triple]);
        rustc
    };
    let library = ["--crate-name=memchr", "--crate-type=rlib", "--emit=llvm-ir,link", "-Awarnings"];
    let features = ["--cfg", "feature=\"std\"", "--cfg", "feature=\"alloc\""];
    run(rustc().args(library).args(features).arg(fetch("memchr")?.join("src/lib.rs")))?;
    let driver = Path::new(env!("CARGO_MANIFEST_DIR")).join("real/memchr_driver.rs");
    run(rustc().args(["--emit=llvm-ir", "--extern", "memchr=libmemchr.rlib"]).arg(driver))?;
    // An empty crate brings Rust's library in a form that any linker takes.
    run(rustc().args(["--crate-type=staticlib", "-", "-o", "std.a"]))?;

    let (mut link, mut selected) = (within(CLANG.command()?), String::new());
    link.arg(format!("--target={}", X86_64.triple));
    for name in ["memchr", "memchr_driver"] {
        let [ir, mir, object] = ["ll", "mir", "o"].map(|ending| format!("{name}.{ending}"));
        run(within(Command::new(isel_binary()?)).args(["select", "--verify", &ir, "-o", &mir]))?;
        let mut llc = within(LLC.command()?);
        llc.args([X86_64.resume_flag, "-verify-machineinstrs", "-relocation-model=pic"]);
        run(llc.args(["-filetype=obj", &mir, "-o", &object]))?;
        selected += &fs::read_to_string(folder.path().join(mir))?;
        link.arg(object);
    }
    for opcode in ["PCMPEQBr", "PMOVMSKBrr", "VPCMPEQBYr", "VPMOVMSKBYrr"] {
        ensure!(selected.contains(opcode), "the Machine IR lacks {opcode}");
    }
    run(link.args(["std.a", "-fuse-ld=lld", "-Wl,--gc-sections,--strip-debug", "-o", "program"]))?;

    let output = run(X86_64_V3.launcher()?.arg(folder.path().join("program")))?;
    ensure!(output == b"all agree\n");
    Ok(())
}

#[test]
fn unoptimized() -> Result<()> {
    check(&["-Copt-level=0"])
}

#[test]
fn optimized() -> Result<()> {
    check(&["-Copt-level=3"])
}

#[test]
fn optimized_for_avx2() -> Result<()> {
    check(&["-Copt-level=3", "-Ctarget-cpu=x86-64-v3"])
}
