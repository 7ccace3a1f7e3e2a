//! Encodes each instruction with edge and random operands, and compares that with what llc makes of it.

use crate::values;
use anyhow::{Context, Result, ensure};
use fastrand::Rng;
use isel_conformance::exact::{self, Extent, Outcomes};
use isel_conformance::tool::{self, LLC, LLVM_MC, OBJDUMP};
use isel_conformance::{AARCH64, Machine, X86_64};
use isel_core::__private::{
    Argument, Compiled, InstructionInfo, InstructionKind, Native, OperandInfo, Tables, Writing,
};
use isel_core::encode::{Destination, Encoder, Part};
use isel_core::machine::Role;
use isel_core::{Class, Const, Register, Subtarget, Target};
use std::collections::BTreeMap;
use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};

const CASES_FOR_EACH_INSTRUCTION: usize = 16;

/// What a machine's instructions need besides their operands.
struct Setting {
    machine: &'static Machine,
    target: &'static Target,
    features: &'static str,
    /// Registers that stand in a class only for the sake of one form.
    unusual: &'static [&'static str],
    /// A number for an immediate of this kind, where not all are valid.
    immediate: fn(&str, &mut Rng) -> Option<i64>,
}

#[test]
fn aarch64() -> Result<()> {
    check(&Setting {
        machine: &AARCH64,
        target: &isel_aarch64::AARCH64,
        features: "+neon,+lse,+fullfp16",
        unusual: &[],
        immediate: crate::machines::AARCH64.immediate,
    })
}

#[test]
fn x86_64() -> Result<()> {
    check(&Setting {
        machine: &X86_64,
        target: &isel_x86_64::X86_64,
        features: "-vzeroupper",
        unusual: &["rip"],
        immediate: crate::machines::X86_64.immediate,
    })
}

#[derive(Clone)]
struct Case {
    instruction: usize,
    mir: String,
    /// The second has its two sources swapped, as llc may do for a shorter prefix.
    bytes: Vec<Vec<u8>>,
}

/// An instruction's operands, for the encoder and for llc.
#[derive(Default)]
struct Operands {
    parts: Vec<Part>,
    words: Vec<String>,
}

fn check(setting: &Setting) -> Result<()> {
    let (target, mut random) = (setting.target, Rng::with_seed(1));
    let native = Compiled::of(target).native.context("it has no encodings")?;
    let (list, mut outcomes, mut cases) =
        (format!("encodings/{}", target.name()), Outcomes::new(), Vec::new());
    let name = |index: usize| &target.description().instructions[index].name;
    for (index, _) in
        native.traits.iter().enumerate().filter(|own| own.1.is_encoded && !own.1.is_copy)
    {
        let attempts = (0..8 * CASES_FOR_EACH_INSTRUCTION)
            .filter_map(|round| case(setting, native, index, round, &mut random));
        let own: Vec<Case> = attempts.take(CASES_FOR_EACH_INSTRUCTION).collect();
        ensure!(!own.is_empty(), "{} can be encoded with no operands", name(index));
        outcomes.insert(name(index).clone(), None);
        cases.push(own);
    }
    let folder =
        Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("encodings-{}", target.name()));
    fs::create_dir_all(&folder)?;
    let (listed, mut report) = (exact::names(&list)?, String::new());
    let (exceptions, usual): (Vec<_>, Vec<_>) =
        cases.into_iter().partition(|own| listed.contains(name(own[0].instruction)));
    let mut batches: Vec<&[Vec<Case>]> = exceptions.chunks(1).chain([&usual[..]]).collect();
    while let Some(batch) = batches.pop() {
        let cases = batch.concat();
        let Ok(object) = object_of_llc(setting, &cases, &folder) else {
            match batch {
                [only] => {
                    _ = outcomes.insert(
                        name(only[0].instruction).clone(),
                        Some("llc has no encoding for it".into()),
                    )
                }
                _ => batches.extend(batch.chunks(batch.len().div_ceil(2))),
            }
            continue;
        };
        let (theirs, ours) =
            (disassemble(&object)?, disassemble(&object_of_bytes(setting, &cases, &folder)?)?);
        for (number, case) in cases.iter().enumerate() {
            let expected = theirs.get(&format!("f{number}")).cloned().unwrap_or_default();
            let forms: Vec<_> = (0..case.bytes.len())
                .map(|form| ours.get(&format!("f{number}_{form}")).cloned().unwrap_or_default())
                .collect();
            if !forms.contains(&expected) {
                let is_sequence = expected.len() != 1 || forms[0].len() != 1;
                let reason = if is_sequence {
                    "it is a sequence, and llc has another"
                } else {
                    "llc has another instruction for it"
                };
                outcomes.insert(name(case.instruction).clone(), Some(reason.into()));
                writeln!(
                    report,
                    "{}\n  llc: {expected:?}\n  isel: {:?}",
                    case.mir.replace('\n', ""),
                    forms[0]
                )?;
            }
        }
    }
    fs::write(folder.join("differences"), report)?;
    println!(
        "{}: {} of {} instructions agree",
        target.name(),
        outcomes.values().filter(|own| own.is_none()).count(),
        outcomes.len()
    );
    exact::require(&list, Extent::Whole, &outcomes)
        .with_context(|| format!("see {}", folder.join("differences").display()))
}

/// The first two rounds take the first and the last register of each class.
fn register(
    setting: &Setting,
    class: Class,
    round: usize,
    taken: &[Register],
    random: &mut Rng,
) -> Option<Register> {
    let target = setting.target;
    let is_free = |own: &Register| {
        !setting.unusual.contains(&target.register_name(*own))
            && !taken.iter().any(|&other| target.registers_overlap(*own, other))
    };
    let all: Vec<Register> =
        target.class_registers(class).iter().copied().filter(is_free).collect();
    match round {
        0 => all.first().copied(),
        1 => all.last().copied(),
        _ => random.choice(all),
    }
}

fn operands(setting: &Setting, index: usize, round: usize, random: &mut Rng) -> Option<Operands> {
    let (target, tables) = (setting.target, Tables::of(setting.target));
    let (info, all): (&InstructionInfo, _) =
        (&tables.instructions[index], &target.description().instructions);
    let defaults =
        (0..all[index].compounds.len()).flat_map(|operand| match all[index].compounds[operand] {
            Some(compound) => {
                all[compound].default_registers.iter().map(|own| (None, own.as_deref())).collect()
            }
            None => vec![(all[index].defaults[operand], None)],
        });
    let (mut own, mut early, mut tied) = (Operands::default(), Vec::new(), BTreeMap::new());
    let add = |own: &mut Operands, register: Register| {
        own.parts.push(Part::of_register(register, target.hardware_number(register).unwrap_or(0)));
        own.words.push(format!("${}", target.register_name(register)));
    };
    for (kind, writing) in info.results.iter().zip(info.writing) {
        let OperandInfo::Register(class) = *kind else { continue };
        let chosen = register(
            setting,
            class,
            round,
            &own.parts.iter().filter_map(|part| part.register()).collect::<Vec<_>>(),
            random,
        )?;
        match *writing {
            Writing::Tied(operand) => _ = tied.insert(operand as usize, chosen),
            Writing::Early | Writing::Temporary => early.push(chosen),
            _ => {}
        }
        add(&mut own, chosen);
    }
    for (position, (kind, (number, default))) in info.operands.iter().zip(defaults).enumerate() {
        match *kind {
            OperandInfo::Register(_) | OperandInfo::Base(_)
                if default == Some("noreg") && random.u32(0..3) == 0 =>
            {
                own.parts.push(Part::ABSENT);
                own.words.push("$noreg".into());
            }
            OperandInfo::Register(class) | OperandInfo::Base(class) => add(
                &mut own,
                tied.get(&position)
                    .copied()
                    .or_else(|| register(setting, class, round, &early, random))?,
            ),
            OperandInfo::Immediate(field) => {
                let (described, field_info) =
                    (&target.description().fields[field as usize], &tables.fields[field as usize]);
                let value = number
                    .or_else(|| (setting.immediate)(&described.name, random))
                    .or_else(|| values::in_field(random, target, field as usize));
                let value = Const::new(
                    value.unwrap_or_else(|| values::constant(random, described.ty)),
                    described.ty.bits(),
                );
                let encoded =
                    field_info.encode.iter().map(|encode| encode(&[Argument::Const(value)]));
                own.words.extend(
                    encoded
                        .chain(field_info.encode.is_empty().then_some(value.signed()))
                        .map(|number| number.to_string()),
                );
                own.parts.push(Part::number(value.signed()));
            }
            OperandInfo::Label => {
                own.parts.push(Part::of_block(0));
                own.words.push("%bb.0".into());
            }
            OperandInfo::Flags(_) | OperandInfo::Fixed(..) => {}
        }
    }
    Some(own)
}

/// `None` if the encoding refuses these operands.
fn case(
    setting: &Setting,
    native: &'static Native,
    index: usize,
    round: usize,
    random: &mut Rng,
) -> Option<Case> {
    let (target, Operands { mut parts, mut words }) =
        (setting.target, operands(setting, index, round, random)?);
    let (info, mut subtarget) = (&Tables::of(target).instructions[index], Subtarget::new(target));
    target.description().instructions[index]
        .features
        .pick(target.features())
        .try_for_each(|name| subtarget.set_feature(name, true))
        .ok()?;
    let encode = |parts: &[Part]| {
        let mut out = Encoder::new(subtarget, native);
        let start = out.mark();
        (native.encode)(&mut out, index as u16, parts);
        out.undo_failed(start).is_none().then_some(())?;
        for patch in out.patches.iter().filter(|own| own.destination == Destination::Block(0)) {
            Encoder::fill(
                &mut out.code[patch.offset as usize..],
                &native.fixups[patch.fixup.0 as usize],
                patch.addend - patch.offset as i64,
                false,
            );
        }
        Some(out.code)
    };
    // llc leaves out a move that changes nothing.
    (info.kind != InstructionKind::Move || parts[0] != parts[1]).then_some(())?;
    let mut bytes = vec![encode(&parts)?];
    let (results, kinds) =
        (info.results.iter().filter(|own| own.implicit().is_none()).count(), info.operands);
    if matches!(kinds, [OperandInfo::Register(a), OperandInfo::Register(b), ..] if a == b)
        && subtarget.features().any(|own| own == "avx")
    {
        parts.swap(results, results + 1);
        bytes.extend(encode(&parts));
    }
    info.unnamed[0].iter().for_each(|&(register, role)| {
        words.push(format!(
            "implicit{} ${}",
            if role == Role::ImplicitUse {
                ""
            } else if role == Role::Clobber {
                "-def dead"
            } else {
                "-def"
            },
            target.register_name(register)
        ))
    });
    let assignment = if results == 0 { String::new() } else { words[..results].join(", ") + " = " };
    let next = if info.kind == InstructionKind::Branch { "\n  bb.1:" } else { "" };
    Some(Case {
        instruction: index,
        mir: format!("{assignment}{} {}{next}", info.name, words[results..].join(", ")),
        bytes,
    })
}

fn object_of_llc(setting: &Setting, cases: &[Case], folder: &Path) -> Result<PathBuf> {
    let (mut text, [input, object]) =
        ("--- |\n".to_owned(), ["llc.mir", "llc.o"].map(|name| folder.join(name)));
    (0..cases.len()).try_for_each(|number| {
        writeln!(
            text,
            "  define void @f{number}() naked nounwind section \".text.{number}\" {{ unreachable }}"
        )
    })?;
    for (number, case) in cases.iter().enumerate() {
        write!(
            text,
            "...\n---\nname: f{number}\nalignment: 1\nbody: |\n  bb.0:\n    {}\n",
            case.mir
        )?;
    }
    fs::write(&input, text)?;
    let mut llc = LLC.command()?;
    llc.env("LLVM_DISABLE_SYMBOLIZATION", "1").args([
        format!("-mtriple={}", setting.machine.triple),
        format!("-mattr={}", setting.features),
    ]);
    tool::run(
        llc.args(["-O0", "-global-isel=0", "-start-after=prologepilog", "-filetype=obj"])
            .arg(input)
            .arg("-o")
            .arg(&object),
    )
    .map(|_| object)
}

fn object_of_bytes(setting: &Setting, cases: &[Case], folder: &Path) -> Result<PathBuf> {
    let (mut text, [input, object]) =
        (String::new(), ["isel.s", "isel.o"].map(|name| folder.join(name)));
    for (number, case) in cases.iter().enumerate() {
        for (form, bytes) in case.bytes.iter().enumerate() {
            writeln!(text, ".section .text.{number}_{form}, \"ax\"\nf{number}_{form}:")?;
            match setting.target.name() {
                // Bytes would be marked as data.
                "aarch64" => {
                    bytes.as_chunks().0.iter().try_for_each(|&word| {
                        writeln!(text, ".inst {}", u32::from_le_bytes(word))
                    })?
                }
                _ => bytes.iter().try_for_each(|byte| writeln!(text, ".byte {byte}"))?,
            }
        }
    }
    fs::write(&input, text)?;
    let triple = format!("-triple={}", setting.machine.triple);
    tool::run(LLVM_MC.command()?.args([&triple, "-filetype=obj"]).arg(input).arg("-o").arg(&object))
        .map(|_| object)
}

/// The instructions behind each symbol. A branch shows its distance from that.
fn disassemble(object: &Path) -> Result<BTreeMap<String, Vec<String>>> {
    let text = String::from_utf8(tool::run(
        OBJDUMP.command()?.args(["-dz", "--no-show-raw-insn", "--no-leading-addr"]).arg(object),
    )?)?;
    let branch = regex::Regex::new(r"0x\w+ <f[0-9_]+(\+0x\w+)?>")?;
    // llc has no short form of a locked instruction's immediate, and only that one shows its sign.
    let negative = regex::Regex::new(r"(lock\s+[a-z]+([wl])\s+\$)-0x(\w+)")?;
    let unsigned = |found: &regex::Captures| {
        let modulus: u64 = if &found[2] == "w" { 1 << 16 } else { 1 << 32 };
        format!("{}{:#x}", &found[1], modulus - u64::from_str_radix(&found[3], 16).unwrap_or(0))
    };
    let text = negative.replace_all(&text, unsigned);
    let function = |part: &str| {
        let (name, lines) = part.split_once(">:\n")?;
        // The order of prefixes decides whether `lock` gets a line of its own. Two forms have other names.
        let lines = lines
            .replace("lock\n", "lock ")
            .replace("cwtl", "movswl %ax, %eax")
            .replace("cltq", "movslq %eax, %rax");
        let plain = |line: &str| {
            line.split(" # ")
                .next()
                .unwrap_or(line)
                .split("//")
                .next()
                .unwrap_or(line)
                .split_whitespace()
                .collect::<Vec<_>>()
                .join(" ")
        };
        let lines = lines
            .lines()
            .map(plain)
            .filter(|line| !line.is_empty() && !line.starts_with("Disassembly"))
            .map(|line| branch.replace(&line, "start$1").into_owned());
        Some((name.to_owned(), lines.collect()))
    };
    Ok(text.split("\n<").filter_map(function).collect())
}
