//! isel's JIT against Cranelift's: the time to a pointer, that of the code, and the cost of the library.

use crate::cost::Cost;
use crate::in_workspace;
use crate::native::geometric_mean;
use crate::page::{Table, count, ratio, seconds};
use crate::turns::{Rounds, order};
use anyhow::{Result, ensure};
use isel_jit_contest::cranelift::Cranelift;
use isel_jit_contest::isel::Isel;
use isel_jit_contest::program::Program;
use isel_jit_contest::{Contender, Memory, kernels, random};
use std::process::Command;
use std::time::{Duration, Instant};

const NAMES: [&str; 4] = ["isel", "`speed`", "`none`", "`none`, single pass"];
/// The operations in a function, the functions in a round, and the rounds.
const SIZES: [(usize, u64, usize); 3] = [(10, 500, 40), (1_000, 30, 24), (100_000, 1, 8)];
const KERNEL_ROUNDS: usize = 16;

type Contenders = [Box<dyn Contender>; 4];

pub fn measure() -> Result<String> {
    let mut contenders: Contenders = [
        Box::new(Isel::default()),
        Box::new(Cranelift::new("speed", "backtracking")),
        Box::new(Cranelift::new("none", "backtracking")),
        Box::new(Cranelift::new("none", "single_pass")),
    ];
    let table = |title| Table::new(&[&[title], &NAMES[..]].concat());
    let cells =
        |own: String, rounds: &Rounds<4>| [own, rounds.ratio(1), rounds.ratio(2), rounds.ratio(3)];
    let (mut compiling, mut running) = (table("time to a pointer"), table("run time"));
    for (size, functions, rounds) in SIZES {
        let programs = Vec::from_iter((0..functions).map(|seed| random::program(size, seed)));
        let rounds = compile(&mut contenders, &programs, rounds)?;
        let own = match 1e6 * rounds.seconds(0) / functions as f64 {
            time @ ..100.0 => format!("{time:.1} µs"),
            time => format!("{} µs", count(time as u64)),
        };
        compiling.row(&format!("{} operations", count(size)), &cells(own, &rounds));
    }
    let mut all = Vec::new();
    for (name, program, number) in kernels::all() {
        let rounds = all.push_mut(run(&mut contenders, &program, number)?);
        running.row(name, &cells(format!("{:.1} ms", 1e3 * rounds.seconds(0)), rounds));
    }
    let mean =
        |index| ratio(geometric_mean(all.iter().map(|own| own.seconds(index) / own.seconds(0))));
    running.row("geometric mean", &[String::new(), mean(1), mean(2), mean(3)]);
    Ok(format!("{compiling}\n{running}"))
}

/// A first round warms the buffers, and checks that all compute the same.
fn compile(contenders: &mut Contenders, programs: &[Program], rounds: usize) -> Result<Rounds<4>> {
    let results = contenders.each_mut().map(|contender| {
        let mut memory = Memory::default();
        Vec::from_iter(programs.iter().map(|own| contender.compile(own).run(77, &mut memory)))
    });
    ensure!(results.iter().all(|own| *own == results[0]), "the contenders disagree");
    let mut times = Rounds(vec![[Duration::ZERO; 4]; rounds]);
    for (round, times) in times.0.iter_mut().enumerate() {
        for index in order::<4>(round) {
            contenders[index].reset();
            let start = Instant::now();
            programs.iter().for_each(|program| _ = contenders[index].compile(program));
            times[index] = start.elapsed();
        }
    }
    Ok(times)
}

fn run(contenders: &mut Contenders, program: &Program, number: i64) -> Result<Rounds<4>> {
    let functions = contenders.each_mut().map(|contender| contender.compile(program));
    let (mut times, mut first) = (Rounds(vec![[Duration::ZERO; 4]; KERNEL_ROUNDS]), None);
    for (round, times) in times.0.iter_mut().enumerate() {
        for index in order::<4>(round) {
            let (mut memory, start) = (Memory::default(), Instant::now());
            let result = functions[index].run(number, &mut memory);
            times[index] = start.elapsed();
            ensure!(result == *first.get_or_insert(result), "the contenders disagree");
        }
    }
    Ok(times)
}

/// Builds one program with each library and with neither, from nothing, in cargo's own release profile.
pub fn measure_cost() -> Result<String> {
    let (mut table, mut bare) =
        (Table::new(&["library", "cold build", "its CPU time", "adds to a program"]), None);
    for feature in ["", "isel", "cranelift"] {
        let (folder, mut cargo) = (tempfile::tempdir()?, Command::new(env!("CARGO")));
        cargo.args(["build", "--release", "--offline", "--quiet", "--features", feature]);
        for setting in ["lto=false", "strip=true"] {
            cargo.arg(format!("--config=profile.release.{setting}"));
        }
        for package in ["isel-core", "isel-codegen"] {
            cargo.arg(format!("--config=profile.release.package.{package}.codegen-units=16"));
        }
        cargo.arg("--manifest-path").arg(in_workspace("benches/jit/Cargo.toml"));
        let cost = Cost::of(cargo.arg("--target-dir").arg(folder.path()))?;
        let bytes = folder.path().join("release/isel-jit-contest").metadata()?.len();
        match bare {
            None => bare = Some(bytes),
            Some(bare) => {
                let added = format!("{:.1} MB", (bytes - bare) as f64 / 1e6);
                table.row(feature, &[seconds(cost.elapsed), seconds(cost.cpu), added]);
            }
        }
    }
    Ok(table.to_string())
}
