//! Kernels from LLVM IR to their results in the evaluator.

mod arithmetic;
mod grid;
mod inline_ptx;
mod moves;
mod refusals;

use isel_eval::{Argument, Launch, Program};
use isel_llvm::{Module, Options};

const MAX_STEPS: u64 = 10_000_000;

fn program(functions: &str, is_selected: bool) -> Result<Program, String> {
    let layout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64";
    let text = format!(
        "target triple = \"nvptx64-nvidia-cuda\" target datalayout = \"{layout}\"\n{functions}"
    );
    let mut options = Options::default();
    options.verify = true;
    let module = Module::scan(text.as_bytes(), &[&isel_nvptx::NVPTX], &options);
    let build = if is_selected { Module::selected_program } else { Module::program_as_read };
    module.and_then(|module| build(&module)).map_err(|error| error.to_string())
}

/// The module as it is read, and selected.
#[track_caller]
fn programs(functions: &str) -> [Program; 2] {
    [false, true].map(|is_selected| {
        program(functions, is_selected).unwrap_or_else(|error| panic!("{error}\n{functions}"))
    })
}

fn launch(arguments: &[Argument]) -> Launch {
    let mut launch = Launch::new("k");
    launch.arguments = arguments.into();
    launch
}

/// The first buffer afterwards.
#[track_caller]
fn run(program: &Program, launch: &Launch) -> Vec<Option<u8>> {
    program.launch(launch, MAX_STEPS).unwrap_or_else(|error| panic!("{error}")).remove(0)
}

fn defined(bytes: impl IntoIterator<Item = u8>) -> Vec<Option<u8>> {
    bytes.into_iter().map(Some).collect()
}
