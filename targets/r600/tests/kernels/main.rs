//! Kernels from LLVM IR to their results in the evaluator.

mod arithmetic;
mod bytes;
mod grid;
mod random;
mod refusals;

use isel_eval::{Argument, Launch, Program};
use isel_llvm::{Error, Module, Options};

const CPUS: [&str; 2] = ["cypress", "cayman"];
const MAX_STEPS: u64 = 10_000_000;

fn with_module<T>(
    functions: &str,
    cpu: Option<&str>,
    work: impl FnOnce(&Module) -> Result<T, Error>,
) -> Result<T, String> {
    let layout = "e-p:32:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-n32:64-S32-A5-G1";
    let text = format!("target triple = \"r600--\" target datalayout = \"{layout}\"\n{functions}");
    let mut options = Options::default();
    (options.cpu, options.verify) = (cpu.map(str::to_owned), true);
    let module = Module::scan(text.as_bytes(), &[&isel_r600::R600], &options);
    module.and_then(|module| work(&module)).map_err(|error| error.to_string())
}

/// The module selected for `cpu`, or without one, as it is read.
fn program(functions: &str, cpu: Option<&str>) -> Result<Program, String> {
    with_module(functions, cpu, |module| match cpu {
        Some(_) => module.selected_program(),
        None => module.program_as_read(),
    })
}

fn mir(functions: &str) -> String {
    let mut out = Vec::new();
    with_module(functions, Some(CPUS[0]), |module| module.select(&mut out)).unwrap();
    String::from_utf8(out).unwrap()
}

/// The module as it is read, and selected for each CPU.
fn programs(functions: &str) -> impl Iterator<Item = Program> {
    let cpus = [None].into_iter().chain(CPUS.map(Some));
    cpus.map(move |cpu| program(functions, cpu).unwrap_or_else(|error| panic!("{error}")))
}

fn word(value: u32) -> Argument {
    Argument::Value(value.to_le_bytes().into())
}

fn words(values: impl IntoIterator<Item = u32>) -> Argument {
    Argument::Buffer(values.into_iter().flat_map(u32::to_le_bytes).map(Some).collect())
}

fn output(count: usize) -> Argument {
    Argument::Buffer(vec![None; 4 * count])
}

fn launch(global_size: &[u32], local_size: &[u32], arguments: &[Argument]) -> Launch {
    let mut launch = Launch::new("k");
    (launch.global_size, launch.local_size) = (global_size.into(), local_size.into());
    launch.arguments = arguments.into();
    launch
}

/// The words of the first buffer afterwards.
fn run(program: &Program, launch: &Launch) -> Result<Vec<u32>, String> {
    let buffers = program.launch(launch, MAX_STEPS).map_err(|error| error.to_string())?;
    let bytes: Option<Vec<u8>> = buffers[0].iter().copied().collect();
    let bytes = bytes.ok_or("the output has undefined bytes")?;
    Ok(bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect())
}
