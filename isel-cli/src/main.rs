//! The `isel` command, with the targets that its cargo features name.

use std::process::ExitCode;

fn main() -> ExitCode {
    isel_cli::run(isel_cli::TARGETS)
}
