//! Runs each instruction under the emulator, and compares it with its stated meaning.

mod encodings;
mod machines;
mod model;
mod rig;
mod values;

use anyhow::{Result, bail, ensure};
use fastrand::Rng;
use isel_conformance::tool::{self, LLC};
use isel_conformance::{Source, run_object};
use isel_core::__private::{OperandInfo, Spelling, Tables};
use isel_eval::__private::{Bits, Interpreter, Numbers, Stop, Values};
use isel_ops::describe::{Body, Meaning};
use isel_ops::meaning::{Domain, Value};
use isel_ops::{Cond, Op, Type};
use model::Model;
use rig::{AREA, MEMORY, RESULTS, Rig, SLOT, TAKEN};
use std::collections::BTreeMap;
use std::path::Path;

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

macro_rules! agree_with_their_meanings {
    ($($name:ident: $rig:ident,)*) => {$(
        #[test]
        fn $name() -> Result<()> {
            check(&machines::$rig)
        }
    )*};
}

agree_with_their_meanings! {
    aarch64: AARCH64,
    arm: ARM,
    hexagon: HEXAGON,
    powerpc: POWERPC,
    sparc: SPARC,
    systemz: SYSTEMZ,
    wasm: WASM,
    x86_64: X86_64,
}

fn check(rig: &Rig) -> Result<()> {
    let (bodies, cases) = generate(rig)?;
    let output = run(rig, &bodies, &cases)?;
    let wrong = compare(rig, &cases, &output);
    ensure!(
        wrong.is_empty(),
        "{} instructions differ from their meanings:\n{}",
        wrong.len(),
        wrong.into_values().collect::<Vec<_>>().join("\n")
    );

    // The comparison can fail: each case's results, given to its neighbour, mostly differ.
    let instructions = cases.chunk_by(|a, b| a.instruction == b.instruction).count();
    ensure!(compare(rig, &cases[1..], &output).len() * 10 > instructions * 9);
    let (name, all) = (rig.machine.name, rig.target.description().instructions.len());
    println!("{name}: {instructions} of {all} instructions agree in {} cases", cases.len());
    Ok(())
}

fn is_mentioned(body: &Body, operand: usize) -> bool {
    body.results.contains(&operand)
        || body.terms.iter().any(|term| term.kind.inputs().contains(&operand))
}

fn generate(rig: &Rig) -> Result<(Vec<String>, Vec<Case>)> {
    let (mut bodies, mut cases, mut random) = (Vec::new(), Vec::new(), Rng::with_seed(1));
    let description = rig.target.description();
    'instructions: for (index, instruction) in description.instructions.iter().enumerate() {
        let Meaning::Stated(body) = &instruction.meaning else { continue };
        let info = &Tables::of(rig.target).instructions[index];
        let kinds = rig.operands(index);
        let varied = (0..kinds.len()).filter(|&position| rig.fixed(index, position).is_none());
        let places =
            varied.map(|position| kinds[position]).chain(rig.results(index).iter().copied());
        let places = places.filter_map(|kind| rig.place(kind));
        if places.chain([instruction.name.as_str()]).any(|own| rig.left_to_programs.contains(&own))
            || matches!(rig.spelling(index), Some(Spelling::Assembly(_)))
            || body.terms.len() == kinds.len() && body.results.is_empty()
        {
            continue;
        }
        let varies = (0..kinds.len()).any(|position| {
            matches!(kinds[position], OperandInfo::Immediate(_)) && is_mentioned(body, position)
        });
        let (sets, earlier) = (if varies { IMMEDIATE_SETS } else { 1 }, cases.len());
        for _ in 0..sets {
            let immediate = |(kind, default): (&OperandInfo, &Option<i64>)| match (*kind, *default)
            {
                (_, Some(default)) if !info.is_compound => default,
                (OperandInfo::Immediate(field), _) => {
                    let (field, random) = (field as usize, &mut random);
                    let described = &description.fields[field];
                    (rig.immediate)(&described.name, random)
                        .or_else(|| values::in_field(random, rig.target, field))
                        .unwrap_or_else(|| values::constant(random, described.ty))
                }
                _ => 0,
            };
            let immediates: Vec<i64> =
                kinds.iter().zip(&instruction.defaults).map(immediate).collect();
            let before = cases.len();
            for _ in 0..CASES_FOR_EACH_INSTRUCTION / sets {
                match case(rig, (index, body), bodies.len(), &immediates, &mut random) {
                    Ok(case) => cases.extend(case),
                    Err(Stop::Opaque(_)) => continue 'instructions,
                    Err(stop) => bail!("{}: {stop:?}", instruction.name),
                }
            }
            bodies.extend((cases.len() > before).then(|| rig.body(index, &immediates)));
        }
        ensure!(cases.len() > earlier, "no operands give {} a value", instruction.name);
    }
    Ok((bodies, cases))
}

/// `None` if the meaning says nothing about these operands, on which the machine may trap.
fn case(
    rig: &Rig,
    (instruction, body): (usize, &Body),
    function: usize,
    immediates: &[i64],
    random: &mut Rng,
) -> Result<Option<Case>, Stop> {
    let kinds = rig.operands(instruction);
    let fixed = Vec::from_iter((0..kinds.len()).map(|position| rig.fixed(instruction, position)));
    let coding = |at: usize| fixed[at].is_none().then(|| rig.home(kinds[at])?.coding).flatten();
    let mut operands: Vec<Value<Bits>> = Vec::new();
    for (position, kind) in kinds.iter().enumerate() {
        let ty = body.types_of(position).first().copied().unwrap_or(Type::I64);
        let twin = operands.last().filter(|last| {
            last.bits.width() == ty.bits() && ty != Type::FLAGS && random.u32(0..5) == 0
        });
        let number = |value| Bits::new(ty.bits(), value);
        let value = match (kind, twin, coding(position)) {
            (OperandInfo::Immediate(_), ..) => number(immediates[position] as u128),
            _ if !is_mentioned(body, position) || fixed[position].is_some() => number(0),
            (.., Some(coding)) => {
                // A dividend's upper half is of use only if it is small.
                let bits = if random.u32(0..4) == 0 { 2 } else { 12 };
                let mut draws = std::iter::repeat_with(|| random.u128(0..1 << bits));
                number(draws.find(|&flags| (coding.encode)(flags as u32).is_some()).unwrap_or(0))
            }
            (_, Some(twin), _) => twin.bits.clone(),
            _ => values::of_type(random, ty),
        };
        operands.push(Value::defined(value));
    }
    let is_big_endian = rig.target.is_big_endian();
    let mut start = Model { area: [0; AREA], address: None, is_big_endian, stores_poison: false };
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
        results.map(|results| (model, results))
    };
    let mut base = None;
    if let Some(address) = evaluate(&operands)?.0.address {
        // The base is a register that moves the address with it.
        for position in (0..kinds.len())
            .filter(|&position| rig.place(kinds[position]).is_some() && fixed[position].is_none())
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
        base.ok_or(Stop::Fault("no operand is the base of the address".to_owned()))?;
    }
    let (after, results) = evaluate(&operands)?;
    let is_unknown = |own: &Value<Bits>| own.mask(&mut Numbers).to_integer(true) == (-1).into();
    if after.stores_poison || (!results.is_empty() && results.iter().all(is_unknown)) {
        return Ok(None);
    }
    let slot = rig.slot(instruction);
    for (position, operand) in operands.iter().enumerate() {
        match coding(position).and_then(|own| (own.encode)(operand.bits.low() as u32)) {
            Some(words) => (0..2).for_each(|word| {
                start.write(position * slot + 4 * word, &Bits::new(32, words[word].into()))
            }),
            None if rig.place(kinds[position]).is_some() => {
                start.write(position * slot, &operand.bits)
            }
            None => {}
        }
    }
    Ok(Some(Case { instruction, function, operands, base, before: start.area, after, results }))
}

fn run(rig: &Rig, bodies: &[String], cases: &[Case]) -> Result<Vec<u8>> {
    let machine = rig.machine;
    let folder =
        Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("instructions-{}", machine.name));
    std::fs::create_dir_all(&folder)?;
    let [mir, object, input] = ["all.mir", "all.o", "cases"].map(|name| folder.join(name));
    std::fs::write(&mir, rig.module(bodies))?;
    let record = |case: &Case| {
        let base = case.base.map_or(u8::MAX, |base| (base * rig.slot(case.instruction)) as u8);
        [&[base][..], &(case.function as u16).to_be_bytes(), &case.before].concat()
    };
    std::fs::write(&input, cases.iter().flat_map(record).collect::<Vec<u8>>())?;

    let mut llc = LLC.command()?;
    llc.arg(format!("-mtriple={}", machine.triple)).args(machine.llc_flags);
    llc.args(["-O0", "-global-isel=0", "-verify-machineinstrs", "-filetype=obj"]);
    tool::run(llc.arg(machine.resume_flag).arg(&mir).arg("-o").arg(&object))?;
    let driver = Source::own(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/instructions/driver.c"));
    let output = run_object(machine, &object, &driver, &input)?;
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
        let machine = Model { area, ..case.after.clone() };
        let positions =
            (0..instruction.visible.len()).filter(|&position| instruction.visible[position]);
        let mut problems = Vec::new();
        for ((position, expected), &term) in positions.zip(&case.results).zip(&body.results) {
            let ty = body.types_of(term)[0];
            let at = RESULTS + position * rig.slot(case.instruction);
            let mut got = machine.read(at, expected.bits.width());
            let kind = rig.results(case.instruction)[position];
            if let Some(coding) = rig.home(kind).and_then(|home| home.coding) {
                got = Bits::new(got.width(), (coding.decode)(got.low() as u32).into());
            }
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
        if let Some(op) = instruction.flags {
            let interpreter = Interpreter { description: rig.target.description() };
            let (meaning, ty) = (
                &interpreter.description.operations[op].meaning,
                body.types_of(body.results[0])[0],
            );
            let claimed = interpreter.meaning(
                &mut Numbers,
                &mut machine.clone(),
                meaning,
                &[&case.results[0]],
                &[ty],
            );
            let got = machine.read(RESULTS + SLOT, 32).low() as u32;
            let coding = rig.home(rig.results(case.instruction)[1]).and_then(|home| home.coding);
            let got = u128::from(coding.map_or(got, |coding| (coding.decode)(got)));
            let agrees =
                |own: &Value<Bits>| (got ^ own.bits.low()) & !own.mask(&mut Numbers).low() == 0;
            if !claimed.is_ok_and(|flags| agrees(&flags[0])) {
                problems.push(format!("leaves the flags {got:#x}"));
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
