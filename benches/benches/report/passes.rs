//! What each pass of the back half buys and costs.

use crate::cost::median;
use crate::native::{Native, geometric_mean, name, programs, side_by_side};
use crate::page::Table;
use crate::turns::order;
use anyhow::Result;
use isel_codegen::__private::Pass;
use isel_codegen::{Compiler, FunctionOptions};
use isel_conformance::real;
use std::sync::Mutex;
use std::time::{Duration, Instant};

const PASSES: [(Pass, &str); 10] = [
    (Pass::Share, "sharing and hoisting"),
    (Pass::Hoist, "hoisting alone"),
    (Pass::Sink, "sinking"),
    (Pass::Pressure, "ordering by pressure"),
    (Pass::Order, "ordering of loop variables"),
    (Pass::Pair, "pairs"),
    (Pass::Compares, "repeated compares"),
    (Pass::Wrap, "shrink-wrapping"),
    (Pass::Place, "block placement"),
    (Pass::Dispatch, "repeated dispatch"),
];
const ROUNDS: usize = 3;

fn without(skipped: Option<Pass>, options: &FunctionOptions) -> FunctionOptions {
    let mut options = options.clone();
    options.skipped = skipped;
    options
}

pub fn measure() -> Result<String> {
    let titles =
        ["without", "guest instructions", "at most", "bytes of code", "time of the back half"];
    let (mut table, programs) = (Table::new(&titles), programs()?);
    let change = |ratio: f64| format!("{:+.1}%", 100.0 * (ratio - 1.0));
    for native in Native::all()? {
        let figures = |skipped| {
            side_by_side(&programs, |program| {
                native.measure(program, &|compiler, function, options| {
                    compiler.compile(function, &without(skipped, options))
                })
            })
        };
        let all = figures(None)?;
        for (pass, title) in PASSES {
            let own = figures(Some(pass))?;
            let ratios = |column: usize| {
                own.iter().zip(&all).map(move |(own, all)| own[column] as f64 / all[column] as f64)
            };
            let (most, program) = ratios(0)
                .zip(&programs)
                .max_by(|a, b| a.0.total_cmp(&b.0))
                .expect("there are programs");
            let most = if most < 1.0005 {
                String::new()
            } else {
                format!("{} ({})", change(most), name(program))
            };
            let times = (0..ROUNDS).map(|_| time(native, pass)).collect::<Result<Vec<_>>>()?;
            let cells = [
                change(geometric_mean(ratios(0))),
                most,
                change(geometric_mean(ratios(1))),
                change(median(times.into_iter())),
            ];
            table.row(&format!("{}, {title}", native.machine.name), &cells);
        }
    }
    Ok(table.to_string())
}

/// The time for SQLite without a pass, over that with all. The turn passes with each function.
fn time(native: Native, pass: Pass) -> Result<f64> {
    let state = Mutex::new((0, [Duration::ZERO; 2]));
    native.object(
        &real::sqlite_ir(native.machine)?,
        &|compiler: &mut Compiler, function, options| {
            let (turn, times) = &mut *state.lock().expect("one thread has it");
            // The first run of a function pays for the caches, so it does not count.
            let code = compiler.compile(function, options);
            for index in order::<2>(*turn) {
                let (options, start) =
                    (without([None, Some(pass)][index], options), Instant::now());
                compiler.compile(function, &options)?;
                times[index] += start.elapsed();
            }
            *turn += 1;
            code
        },
    )?;
    let (_, [all, others]) = state.into_inner()?;
    Ok(others.div_duration_f64(all))
}
