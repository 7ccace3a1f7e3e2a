//! Runs each instruction under the emulator, and compares it with its stated meaning.

mod aarch64;
mod model;
mod rig;
mod values;

use anyhow::{Result, anyhow, ensure};
use fastrand::Rng;
use isel_conformance::tool::{self, CLANG, LLC};
use isel_core::__private::{OperandInfo, Tables};
use isel_eval::__private::{Bits, Interpreter, Numbers, Values};
use isel_ops::describe::{Body, Meaning};
use isel_ops::meaning::{Domain, Value};
use isel_ops::{Cond, Op, Type};
use model::Model;
use rig::{AREA, MEMORY, RESULTS, Rig, SLOT, TAKEN};
use std::collections::BTreeMap;

const IMMEDIATE_SETS: usize = 14;
const CASES_FOR_EACH_INSTRUCTION: usize = 280;

struct Case {
    instruction: usize,
    function: usize,
    operands: Vec<Value<Bits>>,
    /// The operand that the driver adds the area's address to.
    base: Option<usize>,
    before: [u8; AREA],
    after: Model,
    results: Values<Bits>,
}

#[test]
fn aarch64_does_what_its_meanings_say() -> Result<()> {
    let (bodies, cases) = generate(&aarch64::RIG)?;
    let output = run(&aarch64::RIG, &bodies, &cases)?;
    let wrong = compare(&aarch64::RIG, &cases, &output);
    ensure!(
        wrong.is_empty(),
        "{} instructions differ from their meanings:\n{}",
        wrong.len(),
        wrong.into_values().collect::<Vec<_>>().join("\n")
    );

    // The comparison can fail: each case's results, given to its neighbour, mostly differ.
    let instructions = cases.chunk_by(|a, b| a.instruction == b.instruction).count();
    ensure!(compare(&aarch64::RIG, &cases[1..], &output).len() * 10 > instructions * 9);
    println!("{instructions} instructions agree with their meanings in {} cases", cases.len());
    Ok(())
}

fn is_mentioned(body: &Body, operand: usize) -> bool {
    body.results.contains(&operand)
        || body.terms.iter().any(|term| term.kind.inputs().contains(&operand))
}

fn generate(rig: &Rig) -> Result<(Vec<String>, Vec<Case>)> {
    let (mut bodies, mut cases, mut random) = (Vec::new(), Vec::new(), Rng::with_seed(1));
    for (index, instruction) in rig.target.description().instructions.iter().enumerate() {
        let Meaning::Stated(body) = &instruction.meaning else { continue };
        let info = &Tables::of(rig.target).instructions[index];
        let is_tuple = |kind: &OperandInfo| matches!(*kind, OperandInfo::Register(class) if rig.tuples.contains(&rig.target.class_name(class)));
        if info.operands.iter().chain(info.results).any(is_tuple)
            || rig.left_to_programs.contains(&instruction.name.as_str())
        {
            continue;
        }
        let kinds = Tables::of(rig.target).instructions[index].operands;
        let varies = (0..kinds.len()).any(|position| {
            matches!(kinds[position], OperandInfo::Immediate(_)) && is_mentioned(body, position)
        });
        let sets = if varies { IMMEDIATE_SETS } else { 1 };
        for set in 0..sets as i64 {
            let immediate = |(position, kind): (usize, &OperandInfo)| match (
                kind,
                instruction.defaults[position],
            ) {
                (_, Some(default)) => default,
                (OperandInfo::Immediate(field), _) => {
                    values::in_field(&mut random, rig.target, *field as usize).unwrap_or_else(
                        || match kinds.len() {
                            1 => values::integer(&mut random, 64) as i64,
                            _ => (set + 5 * position as i64) % (rig.largest_code + 1),
                        },
                    )
                }
                _ => 0,
            };
            let immediates: Vec<i64> = kinds.iter().enumerate().map(immediate).collect();
            for _ in 0..CASES_FOR_EACH_INSTRUCTION / sets {
                cases.push(case(rig, (index, body), bodies.len(), &immediates, &mut random)?);
            }
            bodies.push(rig.body(index, &immediates));
        }
    }
    Ok((bodies, cases))
}

fn case(
    rig: &Rig,
    (instruction, body): (usize, &Body),
    function: usize,
    immediates: &[i64],
    random: &mut Rng,
) -> Result<Case> {
    let kinds = Tables::of(rig.target).instructions[instruction].operands;
    let mut operands: Vec<Value<Bits>> = Vec::new();
    for (position, kind) in kinds.iter().enumerate() {
        let ty = body.types_of(position).first().copied().unwrap_or(Type::I64);
        let twin = operands.last().filter(|last| {
            last.bits.width() == ty.bits() && ty != Type::FLAGS && random.u32(0..5) == 0
        });
        let value = match (kind, twin) {
            (OperandInfo::Immediate(_), _) => immediates[position] as u128,
            _ if !is_mentioned(body, position) => 0,
            (_, Some(twin)) => twin.bits.low(),
            _ => values::of_type(random, ty),
        };
        operands.push(Value::defined(Bits::new(ty.bits(), value)));
    }
    let mut start = Model { area: [0; AREA], address: None };
    random.fill(&mut start.area[MEMORY - SLOT..]);
    // Memory often holds what a compare-exchange expects.
    for (word, operand) in
        operands.iter().skip(random.usize(0..2)).take(random.usize(0..3)).enumerate()
    {
        start.write(MEMORY + 8 * word, &operand.bits);
    }
    let evaluate = |operands: &[Value<Bits>]| {
        let (mut model, interpreter) =
            (start.clone(), Interpreter { description: rig.target.description() });
        let results = interpreter.instruction(
            &mut Numbers,
            &mut model,
            instruction,
            &operands.iter().collect::<Vec<_>>(),
        );
        results.map(|results| (model, results)).map_err(|stop| anyhow!("{stop:?}"))
    };
    let mut base = None;
    if let Some(address) = evaluate(&operands)?.0.address {
        // The base is a register that moves the address with it.
        for position in (0..kinds.len())
            .filter(|&position| !matches!(kinds[position], OperandInfo::Immediate(_)))
        {
            let mut moved = operands.clone();
            let step = Bits::new(
                moved[position].bits.width(),
                (MEMORY as u64).wrapping_sub(address).into(),
            );
            moved[position].bits = Numbers.binary(Op::ADD, &moved[position].bits, &step);
            let mut beyond = moved.clone();
            beyond[position].bits = Bits::new(step.width(), moved[position].bits.low() + 1);
            if evaluate(&moved)?.0.address == Some(MEMORY as u64)
                && evaluate(&beyond)?.0.address == Some(MEMORY as u64 + 1)
            {
                (operands, base) = (moved, Some(position));
                break;
            }
        }
        ensure!(base.is_some(), "no operand is the base of the address");
    }
    let (after, results) = evaluate(&operands)?;
    operands
        .iter()
        .enumerate()
        .for_each(|(position, operand)| start.write(position * SLOT, &operand.bits));
    Ok(Case { instruction, function, operands, base, before: start.area, after, results })
}

fn run(rig: &Rig, bodies: &[String], cases: &[Case]) -> Result<Vec<u8>> {
    let folder = std::path::Path::new(env!("CARGO_TARGET_TMPDIR"))
        .join(format!("instructions-{}", rig.machine.name));
    std::fs::create_dir_all(&folder)?;
    let [mir, object, program, input] =
        ["all.mir", "all.o", "program", "cases"].map(|name| folder.join(name));
    std::fs::write(&mir, rig.module(bodies))?;
    let record = |case: &Case| {
        [
            &(case.function as i32).to_le_bytes()[..],
            &case.base.map_or(-1, |base| (base * SLOT) as i32).to_le_bytes(),
            &case.before,
        ]
        .concat()
    };
    std::fs::write(&input, cases.iter().flat_map(record).collect::<Vec<u8>>())?;

    let machine = rig.machine;
    let libc = machine.libc.as_ref().ok_or_else(|| anyhow!("the driver needs a C library"))?;
    let flags =
        ["-O0", "-global-isel=0", "-verify-machineinstrs", "-filetype=obj", machine.resume_flag];
    tool::run(
        LLC.command()?
            .arg(format!("-mtriple={}", machine.triple))
            .args(flags)
            .arg(&mir)
            .arg("-o")
            .arg(&object),
    )?;
    let mut link = CLANG.command()?;
    link.args([
        &format!("--target={}", machine.triple),
        "-nostdlibinc",
        "-isystem",
        &format!("{}/include", libc.root),
    ]);
    link.args([
        "-Wall",
        "-Werror",
        "-fuse-ld=lld",
        "-static",
        concat!(env!("CARGO_MANIFEST_DIR"), "/tests/instructions/driver.c"),
    ]);
    tool::run(link.arg(&object).arg("-o").arg(&program))?;
    let output = tool::run(machine.runner.command()?.arg(&program).arg(&input))?;
    ensure!(
        output.len() == cases.len() * AREA,
        "the driver ran {} of {} cases",
        output.len() / AREA,
        cases.len()
    );
    Ok(output)
}

/// The first difference of each instruction that has one.
fn compare(rig: &Rig, cases: &[Case], output: &[u8]) -> BTreeMap<usize, String> {
    let mut wrong = BTreeMap::new();
    for (case, area) in cases.iter().zip(output.chunks(AREA)) {
        let instruction = &rig.target.description().instructions[case.instruction];
        let (Meaning::Stated(body), Ok(area)) = (&instruction.meaning, area.try_into()) else {
            continue;
        };
        let machine = Model { area, address: None };
        let positions =
            (0..instruction.visible.len()).filter(|&position| instruction.visible[position]);
        let mut problems = Vec::new();
        for ((position, expected), &term) in positions.zip(&case.results).zip(&body.results) {
            let (ty, got) = (
                body.types_of(term)[0],
                machine.read(RESULTS + position * SLOT, expected.bits.width()),
            );
            let (lane, undefined) = (ty.lane(), expected.mask(&mut Numbers));
            let is_nan = |bits: &Bits| {
                lane.is_float() && Numbers.compare_floats(Cond::FUno, lane, bits, bits).low() == 1
            };
            let differs = |index: u32| {
                let [got, expected, undefined] = [&got, &expected.bits, &undefined]
                    .map(|all| Numbers.slice(all, index * lane.bits(), lane.bits()));
                (got.low() ^ expected.low()) & !undefined.low() != 0
                    && !(is_nan(&got) && is_nan(&expected))
            };
            if (0..ty.lanes()).any(differs) {
                problems.push(format!("gives {got:?}, not {:?}", expected.bits));
            }
        }
        if machine.area[TAKEN..] != case.after.area[TAKEN..] {
            problems.push("branches or changes memory otherwise".to_owned());
        }
        if !problems.is_empty() {
            let operands: Vec<&Bits> = case.operands.iter().map(|operand| &operand.bits).collect();
            wrong.entry(case.instruction).or_insert_with(|| {
                format!("{} {operands:?} {}", instruction.name, problems.join(" and "))
            });
        }
    }
    wrong
}
