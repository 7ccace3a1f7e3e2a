//! Where the time goes.

use std::time::{Duration, Instant};

/// A step on the way from IR to MIR.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Phase {
    /// Reading all of the module but the bodies of its functions.
    Scan,
    /// Reading the bodies.
    Parse,
    /// Building and legalizing the DAGs.
    Build,
    /// Finding dominators, loops and what is live.
    Analyze,
    /// Matching rules.
    Match,
    /// Making machine instructions.
    Emit,
    /// Checking them, if [`Options::verify`](crate::Options::verify) asks for that.
    Verify,
    /// Spelling the MIR.
    Write,
}

impl Phase {
    /// Every phase, in order.
    pub const ALL: &[Phase] = {
        use Phase::*;
        &[Scan, Parse, Build, Analyze, Match, Emit, Verify, Write]
    };

    /// Its name, in lower case.
    pub fn name(self) -> &'static str {
        ["scan", "parse", "build", "analyze", "match", "emit", "verify", "write"][self as usize]
    }
}

/// What selecting a module took.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Stats {
    /// The number of functions.
    pub functions: usize,
    /// The number of instructions in the IR, less hints that become nothing.
    pub ir_instructions: usize,
    /// The number of instructions in the MIR.
    pub machine_instructions: usize,
    times: [Duration; Phase::ALL.len()],
}

impl Stats {
    /// The time spent in a phase, summed over all threads.
    pub fn time(&self, phase: Phase) -> Duration {
        self.times[phase as usize]
    }

    pub(crate) fn timed<T>(&mut self, phase: Phase, work: impl FnOnce() -> T) -> T {
        let start = Instant::now();
        let result = work();
        self.times[phase as usize] += start.elapsed();
        result
    }

    pub(crate) fn add(&mut self, other: &Stats) {
        self.functions += other.functions;
        self.ir_instructions += other.ir_instructions;
        self.machine_instructions += other.machine_instructions;
        self.times.iter_mut().zip(other.times).for_each(|(sum, time)| *sum += time);
    }
}
