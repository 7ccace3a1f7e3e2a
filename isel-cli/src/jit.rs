//! `isel jit`.

use crate::input::{Input, Machine};
use crate::job::Job;
use anyhow::{Context, Result, ensure};
use clap::Args;
use isel_jit::__private::{features_for_ir, run};
use isel_jit::JitOptions;
use std::convert::Infallible;
use std::ffi::{CString, OsString};
use std::time::Instant;

const EXAMPLES: &str = "\
Examples:
  clang-22 -O2 -S -emit-llvm main.c
  isel jit main.ll first second
  isel jit --library libstdc++.so.6 streams.ll";

/// Compile LLVM IR for this machine, and run its `main`
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Jit {
    /// A shared library to load first, besides the C library and libm
    #[arg(short, long = "library", value_name = "FILE")]
    libraries: Vec<OsString>,

    /// Write the names of functions to /tmp/perf-PID.map, for perf
    #[arg(long)]
    perf: bool,

    /// Tell gdb of the functions and variables
    #[arg(long)]
    gdb: bool,

    #[command(flatten)]
    machine: Machine,

    #[command(flatten)]
    job: Job,

    /// LLVM IR as text, or `-` for standard input. All that follows it goes to `main`
    #[arg(required = true, trailing_var_arg = true, num_args = 1.., value_names = ["INPUT.ll", "ARGUMENTS"])]
    arguments: Vec<OsString>,
}

impl Jit {
    #[allow(unsafe_code)]
    pub fn run(&self) -> Result<Infallible> {
        let input = &Input::new((&self.arguments[0]).into(), self.machine.clone());
        let (start, mut tools) = (Instant::now(), JitOptions::default());
        (tools.perf, tools.gdb) = (self.perf, self.gdb);
        let (jit, mut options) = (isel_jit::Jit::with_options(tools)?, self.job.options(input));
        let host = jit.module().subtarget().target();
        ensure!(
            options.target.as_ref().is_none_or(|name| name == host.name()),
            "this machine is {}, so the JIT has no other target",
            host.name()
        );
        options.strips_debug_info = !self.gdb;
        options.features =
            Some(format!("{},{}", features_for_ir(), options.features.unwrap_or_default()));
        let (module, stats) = isel_llvm::compile_for_jit(&input.read()?, host, &options)
            .map_err(|error| input.explain(error))?;
        self.job.report(input, &stats, start)?;
        let (libraries, arguments) = (for_c(&self.libraries)?, for_c(&self.arguments)?);
        // SAFETY: to run the program is what the user has asked for, and nothing else follows.
        unsafe { run(&jit, &module, &libraries, &arguments) }.with_context(|| input.name())
    }
}

fn for_c(texts: &[OsString]) -> Result<Vec<CString>> {
    texts.iter().map(|text| Ok(CString::new(text.as_encoded_bytes())?)).collect()
}
