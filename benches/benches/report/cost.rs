//! The time and memory that a process takes.

use anyhow::{Context, Result, ensure};
use isel_conformance::tool::run;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;
use wait4::Wait4;

/// Linux counts the memory of a parent towards its child's peak. So a fresh copy of this program,
/// started with this flag, stands between the report and what it measures.
pub const GO_BETWEEN: &str = "--go-between";

/// The address space of each process, in kilobytes. A mistake must not take the machine's memory.
const MEMORY_CAP: u64 = 8 << 20;

#[derive(Clone, Copy)]
pub struct Cost {
    /// User and system time of all threads and children, in seconds.
    pub cpu: f64,
    pub elapsed: f64,
    /// The peak of the largest process, in bytes.
    pub memory: f64,
}

impl Cost {
    /// Runs a command's program with its arguments.
    pub fn of(command: &Command) -> Result<Cost> {
        let mut capped = Command::new("sh");
        capped.arg("-c").arg(format!("ulimit -v {MEMORY_CAP} && exec \"$@\"")).arg("sh");
        capped.arg(std::env::current_exe()?).arg(GO_BETWEEN);
        let output = run(capped.arg(command.get_program()).args(command.get_args()))?;
        let numbers = str::from_utf8(&output)?.split_whitespace().map(str::parse);
        let numbers: Vec<f64> = numbers.collect::<Result<_, _>>()?;
        let &[cpu, elapsed, memory] = numbers.first_chunk().context("a figure is missing")?;
        Ok(Cost { cpu, elapsed, memory })
    }

    /// The median cost of each command. They take turns, so that a change in the machine's speed
    /// meets all of them. Each runs the given number of times in a round.
    /// No run pays for replacing the `output` of the one before.
    pub fn in_turns(
        rounds: usize,
        commands: &[(&Command, usize)],
        output: &Path,
    ) -> Result<Vec<Cost>> {
        let mut runs = vec![Vec::new(); commands.len()];
        for _ in 0..rounds {
            for (runs, &(command, times)) in runs.iter_mut().zip(commands) {
                for _ in 0..times {
                    runs.push(Cost::of(command)?);
                    if output.exists() {
                        std::fs::remove_file(output)?;
                    }
                }
            }
        }
        Ok(runs.iter().map(|runs| Cost::median(runs)).collect())
    }

    pub fn median(runs: &[Cost]) -> Cost {
        Cost {
            cpu: median(runs.iter().map(|run| run.cpu)),
            elapsed: median(runs.iter().map(|run| run.elapsed)),
            memory: median(runs.iter().map(|run| run.memory)),
        }
    }
}

pub fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<f64> = values.collect();
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// Runs a command, and prints its cost.
pub fn go_between(command: &[String]) -> Result<()> {
    let (program, arguments) = command.split_first().context("there is no command")?;
    let start = Instant::now();
    let ended = Command::new(program).args(arguments).stdout(Stdio::null()).spawn()?.wait4()?;
    let (elapsed, cpu) = (start.elapsed(), ended.rusage.utime + ended.rusage.stime);
    ensure!(ended.status.success(), "{program} ended with {}", ended.status);
    println!("{} {} {}", cpu.as_secs_f64(), elapsed.as_secs_f64(), ended.rusage.maxrss);
    Ok(())
}
