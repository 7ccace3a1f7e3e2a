//! Where the time goes, and how many registers the code needs.

use crate::error::{Diagnostic, Fault};
use isel_core::machine::MachineFunction;
use std::time::{Duration, Instant};

/// A step on the way from IR to MIR, or to an object.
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
    /// Allocating registers, and making frames and machine code.
    Compile,
    /// Spelling the MIR, or putting the object together.
    Write,
}

impl Phase {
    /// Every phase, in order.
    pub const ALL: &[Phase] = {
        use Phase::*;
        &[Scan, Parse, Build, Analyze, Match, Emit, Verify, Compile, Write]
    };

    /// Its name, in lower case.
    pub fn name(self) -> &'static str {
        ["scan", "parse", "build", "analyze", "match", "emit", "verify", "compile", "write"]
            [self as usize]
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
    /// The number of selected instructions.
    pub machine_instructions: usize,
    /// For each register file in use, if [`Options::pressure`](crate::Options::pressure) is set.
    pub peaks: Vec<Peak>,
    /// What the IR asks to be warned of, such as a call of a function with C's `warning` attribute.
    pub warnings: Vec<Diagnostic>,
    pub(crate) unlocated: Vec<Fault>,
    times: [Duration; Phase::ALL.len()],
}

/// The highest register pressure in one register file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Peak {
    /// The first class of the file.
    pub class: &'static str,
    /// How many lanes are live at once; see [`MachineFunction::peak_pressure`].
    pub lanes: u32,
    /// The first function that has as many.
    pub function: String,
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
        self.unlocated.extend_from_slice(&other.unlocated);
        self.times.iter_mut().zip(other.times).for_each(|(sum, time)| *sum += time);
        for peak in &other.peaks {
            self.raise_peak(peak.class, peak.lanes, &peak.function);
        }
    }

    pub(crate) fn locate_warnings(&mut self, text: &[u8]) {
        self.warnings = Fault::locate_all(std::mem::take(&mut self.unlocated), text);
    }

    pub(crate) fn note_pressure(&mut self, name: &str, function: &MachineFunction) {
        for (class, lanes) in function.peak_pressure() {
            self.raise_peak(function.target().class_name(class), lanes, name);
        }
    }

    fn raise_peak(&mut self, class: &'static str, lanes: u32, function: &str) {
        let peak = || Peak { class, lanes, function: function.to_owned() };
        match self.peaks.iter_mut().find(|known| known.class == class) {
            Some(known) if known.lanes < lanes => *known = peak(),
            Some(_) => {}
            None => self.peaks.push(peak()),
        }
    }
}
