//! `isel import` on LLVM's own targets, and on a small one that is written for it.

use std::fs;
use std::path::Path;
use std::process::{Command, ExitCode};

use anyhow::{Result, ensure};
use isel_conformance::exact::{self, Extent, Outcomes};
use isel_conformance::import::{Imported, import};
use isel_conformance::tablegen::dump;
use isel_conformance::tool::run;
use isel_conformance::trials::trial;
use isel_conformance::{Backend, LOONGARCH, Level, check, csmith, hazards, isel_binary};
use libtest_mimic::Arguments;

/// The top descriptions of all of LLVM's targets that have patterns.
#[rustfmt::skip]
const TARGETS: &[&str] = &[
    "AArch64/AArch64", "AMDGPU/AMDGPU", "AMDGPU/R600", "ARC/ARC", "ARM/ARM", "AVR/AVR", "BPF/BPF", "CSKY/CSKY",
    "Hexagon/Hexagon", "Lanai/Lanai", "LoongArch/LoongArch", "M68k/M68k", "MSP430/MSP430", "Mips/Mips", "NVPTX/NVPTX",
    "PowerPC/PPC", "RISCV/RISCV", "Sparc/Sparc", "SystemZ/SystemZ", "VE/VE", "WebAssembly/WebAssembly", "X86/X86",
    "XCore/XCore", "Xtensa/Xtensa",
];
const USUAL_TARGETS: [&str; 2] = ["AArch64/AArch64", "Sparc/Sparc"];
const USUAL_CSMITH_PROGRAMS: usize = 4;

const TOY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/import/Toy.td");
const SUPPLIED: &str = "
    pub fn magic(c: isel_core::Const) -> bool { c == 77 }
    isel_macros::patterns! { own:
        fragment Address(base, offset) = add(base, const offset) | base with offset = 0;
    }";

fn main() -> Result<ExitCode> {
    let mut trials = vec![
        trial("toy/source", toy_source),
        trial("toy/again", toy_again),
        trial("toy/proofs", toy_proofs),
    ];
    for &target in TARGETS {
        let test = trial(format!("checks/{target}"), move || imports_and_checks(target));
        trials.push(test.with_ignored_flag(!USUAL_TARGETS.contains(&target)));
    }
    let mut random = csmith::first(csmith::count(50)?)?;
    random.retain(|program| program.is_scalar && program.level == Level::O2);
    let numbered = hazards::all()?.into_iter().map(|program| (0, program)).chain((0..).zip(random));
    for (number, program) in numbered {
        let name = format!("loongarch/{}", program.name);
        let test = trial(name, move || check(&LOONGARCH, &program, Backend::Native));
        trials.push(test.with_ignored_flag(number >= USUAL_CSMITH_PROGRAMS));
    }
    Ok(libtest_mimic::run(&Arguments::from_args(), trials).exit_code())
}

/// Its totals are those in the list.
fn imports_and_checks(target: &str) -> Result<()> {
    let name = target.replace('/', "-");
    let imported = import(format!("{target}.td").as_ref(), &name, None)?;
    run(&mut imported.cargo("check"))?;
    let totals = imported.output.lines().last().and_then(|line| line.split_once(": "));
    let outcomes = Outcomes::from_iter(
        totals.map(|(name, totals)| (name.to_owned(), Some(totals.to_owned()))),
    );
    ensure!(!outcomes.is_empty(), "there are no totals in: {}", imported.output);
    exact::require(&format!("imported/{name}"), Extent::Whole, &outcomes)
}

fn toy(name: &str, supplied: Option<&str>) -> Result<Imported> {
    import(TOY.as_ref(), name, supplied)
}

fn toy_source() -> Result<()> {
    let (imported, mut text) = (toy("toy-source", None)?, String::new());
    for file in
        ["features", "registers", "operands", "operations", "formats", "transforms", "toy", "spare"]
    {
        text += &fs::read_to_string(imported.folder.join(format!("src/llvm/{file}.rs")))?;
    }
    text += &fs::read_to_string(imported.folder.join("left-out.txt"))?;
    let expected = Path::new(env!("CARGO_MANIFEST_DIR")).join("expected/imported/toy.txt");
    if std::env::var_os("UPDATE_LISTS").is_some() {
        fs::write(&expected, &text)?;
    }
    ensure!(
        fs::read_to_string(&expected)? == text,
        "{} differs from {}",
        imported.folder.display(),
        expected.display()
    );
    Ok(())
}

/// What the user supplies comes in, and what the user has edited is safe.
fn toy_again() -> Result<()> {
    let (first, json) = (toy("toy-again", None)?, dump(TOY.as_ref())?);
    ensure!(
        first.output.contains("complex pattern: Address")
            && first.output.contains("C++ predicate: magic")
    );
    let again = || -> Result<String> {
        let mut isel = Command::new(isel_binary()?);
        Ok(String::from_utf8(run(isel.arg("import").arg(&json).arg("-o").arg(&first.folder))?)?)
    };
    let (own, rules) = (first.folder.join("src/own.rs"), first.folder.join("src/llvm/toy.rs"));
    fs::write(&own, SUPPLIED)?;
    let output = again()?;
    ensure!(output.ends_with(", 0 blocked\n"), "{output}");
    ensure!(fs::read_to_string(&own)? == SUPPLIED);

    fs::write(&own, SUPPLIED.replace("add(base", "ad(base"))?;
    let error = format!("{:#}", again().expect_err("the fragment has a mistake"));
    ensure!(error.contains("own.rs:4:42: unknown operation `ad`"), "{error}");

    let edited = fs::read_to_string(&rules)? + "// mine\n";
    fs::write(&rules, &edited)?;
    let error = format!("{:#}", again().expect_err("a file is edited"));
    ensure!(error.contains("toy.rs is not as an import left it"), "{error}");
    ensure!(fs::read_to_string(&rules)? == edited);
    Ok(())
}

/// The description multiplies by 5 in place of 3, and has no other mistake.
fn toy_proofs() -> Result<()> {
    let command = toy("toy-proofs", Some(SUPPLIED))?.command("toy")?;
    let output = String::from_utf8(
        Command::new(command).args(["prove", "--target", "toy"]).output()?.stdout,
    )?;
    let wrong = Vec::from_iter(output.lines().filter(|line| line.ends_with(": wrong")));
    ensure!(matches!(wrong[..], [only] if only.ends_with(" ADD_3: wrong")), "{output}");
    ensure!(
        output.contains(" SHLI_2: proved\n") && output.contains(" NAND_3: proved\n"),
        "{output}"
    );
    Ok(())
}
