//! Each CPU target's machine model, against LLVM 19's descriptions.
//!
//! A tie, an early clobber, a preserved set, a number or an overlap may never differ. Implicit
//! registers may: the targets are written for LLVM 22, whose descriptions are not packaged. The
//! lists `tablegen/TARGET` have each difference, and what `llc` 22 says of it.

use std::collections::BTreeSet;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use isel_conformance::exact::{self, Extent, Outcomes};
use isel_conformance::tablegen::{self, Instruction, Machine, Registers};
use isel_conformance::tool::LLC;
use isel_conformance::trials::explain;
use isel_core::__private::{OperandInfo, Spelling, Tables, Writing};
use isel_core::machine::Role;
use isel_core::{Register, Target};
use libtest_mimic::{Arguments, Trial};

const TARGETS: [(&Target, &str, &str); 8] = [
    (&isel_aarch64::AARCH64, "AArch64", "AArch64.td"),
    (&isel_arm::ARM, "ARM", "ARM.td"),
    (&isel_hexagon::HEXAGON, "Hexagon", "Hexagon.td"),
    (&isel_powerpc::POWERPC, "PowerPC", "PPC.td"),
    (&isel_sparc::SPARC, "Sparc", "Sparc.td"),
    (&isel_systemz::SYSTEMZ, "SystemZ", "SystemZ.td"),
    (&isel_wasm::WASM, "WebAssembly", "WebAssembly.td"),
    (&isel_x86_64::X86_64, "X86", "X86.td"),
];

/// LLVM 22 ties the result of these to a new operand, as the test of each instruction shows.
const TIED_SINCE_19: [&str; 4] = ["BSF32rr", "BSF64rr", "BSR32rr", "BSR64rr"];
/// No instruction names these registers by a number, so LLVM has none for them.
const UNNUMBERED: [&str; 8] = ["rip", "fp0", "fp1", "fp2", "fp3", "fp4", "fp5", "fp6"];

fn main() -> ExitCode {
    let trials = TARGETS.map(|(target, folder, file)| {
        Trial::test(target.name(), move || {
            let compared = tablegen::machine(folder, file).and_then(|llvm| compare(target, &llvm));
            compared.map_err(|error| explain(&error).into())
        })
    });
    libtest_mimic::run(&Arguments::from_args(), trials.into()).exit_code()
}

fn compare(target: &'static Target, llvm: &Machine) -> Result<()> {
    let (mut outcomes, mut faults) = (Outcomes::new(), Vec::new());
    for (index, described) in target.description().instructions.iter().enumerate() {
        let Some(ours) = declared(target, index) else { continue };
        let opcode = Tables::of(target).instructions[index].name;
        let difference = match llvm.instructions.get(opcode) {
            None => Some("LLVM 19 has no such opcode".to_owned()),
            Some(theirs) if TIED_SINCE_19.contains(&opcode) && theirs.ties.is_empty() => {
                Some("new in LLVM 22: its result is tied".to_owned())
            }
            Some(theirs) => {
                if (&ours.ties, &ours.early) != (&theirs.ties, &theirs.early) {
                    faults.push(format!(
                        "{} ({}): LLVM has the ties {:?} and the early results {:?}, but it declares {:?} and {:?}",
                        described.name, target.description().spell_place(described.place), theirs.ties, theirs.early, ours.ties, ours.early
                    ));
                }
                implicit_differences(target, opcode, &ours, theirs)?
            }
        };
        outcomes.insert(described.name.clone(), difference);
    }
    let tables = Tables::of(target);
    for (convention, spelling) in
        tables.conventions.iter().zip(tables.llc.conventions).filter(|it| it.1.mask != "noregs")
    {
        let theirs = llvm
            .preserved
            .get(spelling.mask)
            .with_context(|| format!("LLVM has no mask {}", spelling.mask))?;
        let ours = convention.preserved.iter().map(|&register| target.register_name(register));
        let (ours, theirs) =
            (with_parts(llvm, ours), with_parts(llvm, theirs.iter().map(String::as_str)));
        faults.extend((ours != theirs).then(|| {
            format!("LLVM differs on whether {} has {:?}", spelling.mask, &ours ^ &theirs)
        }));
    }
    faults.extend(compare_registers(target, llvm));
    ensure!(faults.is_empty(), "{}", faults.join("\n"));
    exact::require(&format!("tablegen/{}", target.name()), Extent::Whole, &outcomes)
}

fn with_parts<'a>(llvm: &'a Machine, names: impl IntoIterator<Item = &'a str>) -> Registers {
    let (mut all, mut pending) = (Registers::new(), Vec::from_iter(names));
    while let Some(name) = pending.pop() {
        all.insert(name.to_owned());
        pending.extend(llvm.registers[name].parts.iter().map(String::as_str));
    }
    all
}

/// Whether llc's parser asks for another implicit operand than these. It asks nothing of calls.
fn llc_misses_one(target: &Target, opcode: &str, operands: &[String]) -> Result<bool> {
    let triple =
        Tables::of(target).platform.and_then(|it| it.triple).context("it has no triple")?;
    let file = tempfile::Builder::new().suffix(".mir").tempfile()?;
    std::fs::write(
        &file,
        format!("name: f\nbody: |\n  bb.0:\n    {opcode} {}\n", operands.join(", ")),
    )?;
    let mut llc = LLC.command()?;
    llc.args(["--disable-symbolication", "-run-pass=none", "-o", "-", "-mtriple", triple])
        .arg(file.path());
    let said = String::from_utf8(llc.output()?.stderr)?;
    // The instruction has no explicit operands, so the verifier objects if the parser does not.
    let misses = said.contains("missing implicit register operand");
    ensure!(misses || said.is_empty() || said.contains("Bad machine code"), "{opcode}: {said}");
    Ok(misses)
}

fn implicit_differences(
    target: &Target,
    opcode: &str,
    ours: &Instruction,
    theirs: &Instruction,
) -> Result<Option<String>> {
    let sides = [
        ("read", "implicit", &ours.reads, &theirs.reads),
        ("write", "implicit-def", &ours.writes, &theirs.writes),
    ];
    let all = sides
        .iter()
        .flat_map(|&(_, word, ours, _)| ours.iter().map(move |name| format!("{word} ${name}")));
    let (all, mut found) = (Vec::from_iter(all), Vec::new());
    for (verb, word, ours, theirs) in sides {
        for name in ours - theirs {
            let others =
                Vec::from_iter(all.iter().filter(|&it| *it != format!("{word} ${name}")).cloned());
            found.push(match llc_misses_one(target, opcode, &others)? {
                true => format!("new in LLVM 22: it {verb}s {name}"),
                false => format!("only the target says that it {verb}s {name}"),
            });
        }
        for name in theirs - ours {
            ensure!(
                !llc_misses_one(target, opcode, &all)?,
                "{opcode} does not declare that it {verb}s {name}"
            );
            found.push(format!("llc 22 does not ask that it {verb} {name}"));
        }
    }
    Ok((!found.is_empty()).then(|| found.join("; ")))
}

/// What an instruction declares, as MIR has it. `None` if MIR does not have its opcode.
fn declared(target: &Target, index: usize) -> Option<Instruction> {
    let tables = Tables::of(target);
    let info = &tables.instructions[index];
    let form = tables.llc.forms.iter().find(|form| form.0 as usize == index).map(|form| form.1);
    if info.is_compound || matches!(form, Some(Spelling::Assembly(_))) {
        return None;
    }
    let width = |kinds: &[OperandInfo]| -> usize {
        let of = |kind: &OperandInfo| match *kind {
            OperandInfo::Immediate(field) => tables.fields[field as usize].encode.len().max(1),
            _ => usize::from(kind.implicit().is_none()),
        };
        kinds.iter().map(of).sum()
    };
    let mut declared = Instruction::default();
    for (result, &writing) in info.writing.iter().enumerate() {
        let position = width(&info.results[..result]);
        match writing {
            Writing::Tied(operand) => {
                _ = declared.ties.insert((
                    position,
                    width(info.results) + width(&info.operands[..operand as usize]),
                ))
            }
            Writing::Early | Writing::Temporary if info.results[result].implicit().is_none() => {
                _ = declared.early.insert(position)
            }
            _ => {}
        }
    }
    let mut is_explicit = matches!(form, Some(Spelling::RegisterFirst | Spelling::RegisterLast));
    info.unnamed[1].iter().for_each(|&(register, role)| {
        let list =
            if role == Role::ImplicitUse { &mut declared.reads } else { &mut declared.writes };
        if !std::mem::take(&mut is_explicit) {
            list.insert(target.register_name(register).to_owned());
        }
    });
    Some(declared)
}

/// The numbers and overlaps of the registers that values can be in.
fn compare_registers(target: &Target, llvm: &Machine) -> Vec<String> {
    let listed: BTreeSet<usize> = target
        .classes()
        .flat_map(|class| target.class_registers(class))
        .map(|it| it.index())
        .collect();
    let is_known = |register: &Register| {
        listed.contains(&register.index())
            && llvm.registers.contains_key(target.register_name(*register))
    };
    let with_parts =
        |register: Register| (register, with_parts(llvm, [target.register_name(register)]));
    let (registers, mut faults) =
        (Vec::from_iter(target.registers().filter(is_known).map(with_parts)), Vec::new());
    for (register, parts) in &registers {
        let name = target.register_name(*register);
        let (ours, theirs) = (target.hardware_number(*register), llvm.registers[name].number);
        // LLVM numbers PowerPC's vector registers among the VSX ones too.
        if ours.is_none_or(|ours| u32::from(ours) != theirs % 32) && !UNNUMBERED.contains(&name) {
            faults.push(format!("{name} has the number {ours:?}, and in LLVM {theirs}"));
        }
        let differs = |(other, others): &&(Register, Registers)| {
            target.registers_overlap(*register, *other) == parts.is_disjoint(others)
        };
        faults.extend(registers.iter().filter(differs).map(|other| {
            format!("LLVM differs on whether {name} overlaps {}", target.register_name(other.0))
        }));
    }
    faults
}
