//! The `isel` command as a library, so that a target in another crate gets the same command.
//!
//! ```no_run
//! fn main() -> std::process::ExitCode {
//!     // In place of the built-in targets: `&[&my_target::MY_TARGET]`.
//!     isel_cli::run(isel_cli::TARGETS)
//! }
//! ```

mod compile;
mod coverage;
mod dag;
mod divergence;
#[cfg(unix)]
mod driver;
mod explain;
#[cfg(feature = "import")]
mod import;
mod input;
#[cfg(unix)]
mod interrupt;
#[cfg(feature = "jit")]
mod jit;
mod job;
mod kernel;
mod llc;
mod names;
mod output;
mod prepare;
mod progress;
mod prove;
mod rules;
mod run;
mod select;
mod targets;
mod watch;

use clap::{Parser, Subcommand};
use isel_core::Target;
use std::io::{self, Write};
use std::process::ExitCode;

/// The targets that this crate's cargo features turn on.
pub static TARGETS: &[&Target] = &[
    #[cfg(feature = "aarch64")]
    &isel_aarch64::AARCH64,
    #[cfg(feature = "amdgcn")]
    &isel_amdgcn::AMDGCN,
    #[cfg(feature = "arm")]
    &isel_arm::ARM,
    #[cfg(feature = "hexagon")]
    &isel_hexagon::HEXAGON,
    #[cfg(feature = "nvptx")]
    &isel_nvptx::NVPTX,
    #[cfg(feature = "powerpc")]
    &isel_powerpc::POWERPC,
    #[cfg(feature = "r600")]
    &isel_r600::R600,
    #[cfg(feature = "sparc")]
    &isel_sparc::SPARC,
    #[cfg(feature = "systemz")]
    &isel_systemz::SYSTEMZ,
    #[cfg(feature = "wasm")]
    &isel_wasm::WASM,
    #[cfg(feature = "x86-64")]
    &isel_x86_64::X86_64,
];

/// A compiler back end with compiled patterns: LLVM IR in, an object file or Machine IR out.
#[derive(Parser)]
#[command(name = "isel", version, after_help = compile::EXAMPLES)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Compile(compile::Compile),
    /// Compile and link C, with clang's command line
    #[cfg(unix)]
    #[command(after_help = driver::C_EXAMPLES)]
    Cc(driver::Usage),
    /// Compile and link C++, with clang++'s command line
    #[cfg(unix)]
    #[command(name = "c++", after_help = driver::CXX_EXAMPLES)]
    Cxx(driver::Usage),
    #[cfg(feature = "jit")]
    Jit(jit::Jit),
    Select(select::Select),
    Prepare(prepare::Prepare),
    Run(run::Run),
    Prove(prove::Prove),
    Rules(rules::Rules),
    Explain(explain::Explain),
    Dag(dag::Dag),
    Coverage(coverage::Coverage),
    Divergence(divergence::Divergence),
    Targets(targets::Targets),
    #[cfg(feature = "import")]
    Import(import::Import),
}

/// Does what the process's arguments say, for these targets.
pub fn run(targets: &[&'static Target]) -> ExitCode {
    #[cfg(unix)]
    if let Some(driver) = driver::Driver::of_process() {
        return driver.run(targets);
    }
    let outcome = match Arguments::parse().command {
        #[cfg(unix)]
        Command::Cc(_) | Command::Cxx(_) => Err(anyhow::anyhow!("`cc` or `c++` must come first")),
        Command::Compile(compile) => compile.run(targets).map(|()| ExitCode::SUCCESS),
        #[cfg(feature = "jit")]
        Command::Jit(jit) => jit.run().map(|never| match never {}),
        Command::Select(select) => select.run(targets).map(|()| ExitCode::SUCCESS),
        Command::Prepare(prepare) => prepare.run(targets).map(|()| ExitCode::SUCCESS),
        Command::Run(run) => run.run(targets),
        Command::Divergence(divergence) => divergence.run(targets).map(|()| ExitCode::SUCCESS),
        Command::Prove(prove) => prove.run(targets),
        Command::Rules(rules) => rules.run(targets).map(|()| ExitCode::SUCCESS),
        Command::Explain(explain) => explain.run(targets).map(|()| ExitCode::SUCCESS),
        Command::Dag(dag) => dag.run(targets).map(|()| ExitCode::SUCCESS),
        Command::Coverage(coverage) => coverage.run(targets).map(|()| ExitCode::SUCCESS),
        #[cfg(feature = "import")]
        Command::Import(import) => import.run(),
        Command::Targets(list) => list.run(targets).map(|()| ExitCode::SUCCESS),
    };
    match outcome {
        Ok(status) => status,
        Err(error) if !is_closed_pipe(&error) => {
            _ = writeln!(io::stderr(), "error: {error:#}");
            ExitCode::FAILURE
        }
        Err(_) => ExitCode::SUCCESS,
    }
}

fn target_named(targets: &[&'static Target], name: &str) -> anyhow::Result<&'static Target> {
    targets.iter().copied().find(|target| target.name() == name).ok_or_else(|| {
        let names: Vec<&str> = targets.iter().map(|target| target.name()).collect();
        anyhow::anyhow!("there is no target `{name}`; the targets are: {}", names.join(", "))
    })
}

fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}
