//! The register allocator against the two of regalloc2, on the same functions and in real programs.

use crate::native::{Native, geometric_mean, name, programs, side_by_side};
use crate::page::{Table, count, ratio, seconds};
use crate::regalloc::Translation;
use crate::turns::{Rounds, order};
use anyhow::Result;
use isel_codegen::__private::{Allocation, Allocator, Input, Pass, Step};
use isel_codegen::{Code, Compiler, FunctionOptions};
use isel_conformance::{Program, real};
use isel_core::Error;
use isel_core::machine::MachineFunction;
use regalloc2::{Algorithm, Ctx};
use std::sync::Mutex;
use std::time::{Duration, Instant};

const CONTENDERS: [(&str, Option<Algorithm>); 3] =
    [("isel", None), ("Ion", Some(Algorithm::Ion)), ("Fastalloc", Some(Algorithm::Fastalloc))];
const ROUNDS: usize = 6;

pub fn measure() -> Result<String> {
    let mut times = Table::new(&[
        "allocating SQLite",
        "isel",
        "Ion",
        "against isel",
        "Fastalloc",
        "against isel",
    ]);
    let mut code = Table::new(&[
        "executed",
        "spills and reloads",
        "Ion",
        "Fastalloc",
        "moves and constants made again",
        "Ion",
        "Fastalloc",
        "all instructions, Ion",
        "Fastalloc",
    ]);
    let (programs, mut notes) = (programs()?, String::new());
    for native in Native::all()? {
        let (rounds, [taken, all]) = time(native)?;
        let cells = [
            seconds(rounds.seconds(0)),
            seconds(rounds.seconds(1)),
            rounds.ratio(1),
            seconds(rounds.seconds(2)),
            rounds.ratio(2),
        ];
        times.row(native.machine.name, &cells);
        notes += &format!(
            "For {}, regalloc2 can take {} of SQLite's {} functions.\n",
            native.machine.name,
            count(taken),
            count(all)
        );
        let figures = side_by_side(&programs, |program| {
            CONTENDERS
                .iter()
                .map(|own| executed(native, program, own.1))
                .collect::<Result<Vec<_>>>()
        })?;
        let against = |own: &[[u64; 3]], contender: usize, column: usize| {
            own[contender][column] as f64 / own[0][column] as f64
        };
        let cells = |own: &dyn Fn(usize) -> String, of: &dyn Fn(usize, usize) -> f64| {
            let others = |column| [1, 2].map(|contender| ratio(of(contender, column)));
            [&[own(1)][..], &others(1), &[own(2)], &others(2), &others(0)].concat()
        };
        for (program, own) in programs.iter().zip(&figures) {
            let title = format!("{}, {}", native.machine.name, name(program));
            code.row(
                &title,
                &cells(&|column| count(own[0][column]), &|contender, column| {
                    against(own, contender, column)
                }),
            );
        }
        let mean = |contender, column| {
            geometric_mean(figures.iter().map(|own| against(own, contender, column)))
        };
        code.row(
            &format!("{}, geometric mean", native.machine.name),
            &cells(&|_| String::new(), &mean),
        );
    }
    Ok(format!("{times}\n{code}\n{notes}"))
}

/// regalloc2 cannot keep registers out of some blocks, so no contender gets shrink-wrapping.
fn compile(
    compiler: &mut Compiler,
    function: &MachineFunction,
    options: &FunctionOptions,
    allocate: &mut dyn FnMut(&mut Allocator, Input, &mut Allocation) -> Result<(), Error>,
) -> Result<Code, Error> {
    let mut options = options.clone();
    options.skipped = Some(Pass::Wrap);
    compiler.compile_with(function, &options, allocate)
}

/// Also gives how many functions were timed, and how many there are. Translating them for regalloc2 is not timed.
fn time(native: Native) -> Result<(Rounds<3>, [usize; 2])> {
    let (mut rounds, mut counts) = (Rounds(Vec::new()), [0; 2]);
    for round in 0..ROUNDS {
        let state = Mutex::new((
            [Duration::ZERO; 3],
            [0; 2],
            [Ctx::default(), Ctx::default(), Ctx::default()],
        ));
        native.object(&real::sqlite_ir(native.machine)?, &|compiler, function, options| {
            compile(compiler, function, options, &mut |allocator, input, allocation| {
                let (times, [taken, all], contexts) =
                    &mut *state.lock().expect("one thread has it");
                *all += 1;
                let Some(translation) = Translation::of(input) else {
                    return allocator.allocate(input, allocation);
                };
                *taken += 1;
                for index in order::<3>(round + *all) {
                    let start = Instant::now();
                    match CONTENDERS[index].1 {
                        Some(algorithm) => {
                            _ = translation.allocate(algorithm, &mut contexts[index])?
                        }
                        None => allocator.allocate(input, allocation)?,
                    }
                    times[index] += start.elapsed();
                }
                Ok(())
            })
        })?;
        let (times, own, _) = state.into_inner()?;
        rounds.0.push(times);
        counts = own;
    }
    Ok((rounds, counts))
}

/// All guest instructions, the spills and reloads among them, and the moves. To do such a step twice
/// changes nothing but the count, so the difference tells how often those of its kind run.
fn executed(native: Native, program: &Program, algorithm: Option<Algorithm>) -> Result<[u64; 3]> {
    let with_twice = |is_doubled: fn(&Step) -> bool| {
        let allocate = &|allocator: &mut Allocator, input: Input, allocation: &mut Allocation| {
            match algorithm.and_then(|algorithm| Some((algorithm, Translation::of(input)?))) {
                Some((algorithm, translation)) => {
                    *allocation =
                        translation.steps(translation.allocate(algorithm, &mut Ctx::default())?)
                }
                None => allocator.allocate(input, allocation)?,
            }
            double(allocation, is_doubled);
            Ok(())
        };
        native
            .measure(program, &|compiler, function, options| {
                compile(compiler, function, options, &mut { allocate })
            })
            .map(|own| own[0])
    };
    let all = with_twice(|_| false)?;
    let transfers = with_twice(|step| matches!(step, Step::Spill { .. } | Step::Reload { .. }))?;
    let moves = with_twice(|step| matches!(step, Step::Move { .. } | Step::Remake { .. }))?;
    Ok([all, transfers - all, moves - all])
}

fn double(allocation: &mut Allocation, is_doubled: fn(&Step) -> bool) {
    let old = std::mem::take(&mut allocation.steps);
    for range in allocation.blocks.iter_mut().chain(&mut allocation.edges) {
        let (start, own) =
            (allocation.steps.len() as u32, &old[range.start as usize..range.end as usize]);
        allocation.steps.extend(
            own.iter()
                .flat_map(|&step| std::iter::repeat_n(step, 1 + usize::from(is_doubled(&step)))),
        );
        *range = start..allocation.steps.len() as u32;
    }
}
