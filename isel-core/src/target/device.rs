//! What sets a GPU apart from a CPU.

use super::tables::OperationInfo;
use super::{Convention, Register, Target};
use isel_ops::Op;
use isel_ops::device::Space;
use isel_ops::wave::WaveRole;

pub struct Device {
    /// The address spaces that have properties.
    pub spaces: &'static [Space],
    pub stack_space: u16,
    /// Stack objects lie in these registers, a word in each, and have constant addresses.
    pub frame_registers: Option<(u32, u32)>,
    pub has_library: bool,
    /// Control flow must be made of sequences, conditionals and loops with one exit.
    pub is_structured: bool,
    /// The command that turns IR into what the target takes.
    pub prepare: Option<&'static str>,
    pub llc_passes: Option<LlcPasses>,
    pub overrules: Option<Overruling>,
    /// This many work items run together, under an execution mask.
    pub wave_size: Option<u32>,
    /// Arguments and results pass in pieces of 32 bits.
    pub passes_words: bool,
    pub planner: Option<super::launch::Planner>,
    /// Arguments and results pass in named variables. A symbol can then be a base as a stack slot
    /// can, and takes no offset into itself.
    pub records: Option<&'static super::records::RecordScheme>,
    /// Operations such as `load_4_i32_p1` access the lanes of vectors that have no class.
    pub has_runs: bool,
}

/// How `isel prepare` has llc run its passes on IR.
#[derive(Clone, Copy)]
pub struct LlcPasses {
    /// One of them stops llc before it selects.
    pub flags: &'static [&'static str],
    /// How the names of intrinsics start that the passes leave, and cannot take in again.
    pub traces: &'static [&'static str],
}

/// A string attribute that holds nowhere in a module that declares one of certain intrinsics.
#[derive(Clone, Copy)]
pub struct Overruling {
    pub attribute: &'static str,
    /// How their names start.
    pub intrinsics: &'static str,
}

impl Device {
    pub const CPU: Device = Device {
        spaces: &[],
        stack_space: 0,
        frame_registers: None,
        has_library: true,
        is_structured: false,
        prepare: None,
        llc_passes: None,
        overrules: None,
        wave_size: None,
        passes_words: false,
        planner: None,
        records: None,
        has_runs: false,
    };

    /// Whether the evaluator shows the same objects in all address spaces, at the same addresses.
    pub fn has_one_memory(&self) -> bool {
        self.stack_space == 0 && self.spaces.iter().all(|space| !space.is_local)
    }

    #[inline]
    pub fn space(&self, number: u16) -> Space {
        let declared = self.spaces.iter().find(|space| space.number == number);
        declared.copied().unwrap_or(Space::plain(number))
    }
}

impl Target {
    /// Whether one of its own operations ends a block; see [`Builder::branch_by`](crate::Builder::branch_by).
    pub fn is_branch(&self, op: Op) -> bool {
        self.wave_role(op).is_some_and(WaveRole::branches)
    }

    #[doc(hidden)]
    pub fn wave_role(&self, op: Op) -> Option<WaveRole> {
        self.own_info(op)?.wave
    }

    pub(crate) fn own_info(&self, op: Op) -> Option<&'static OperationInfo> {
        self.tables.operations.get(op.index().checked_sub(Op::GENERIC)?)
    }

    /// The physical register of this name.
    pub fn register(&self, name: &str) -> Option<Register> {
        self.tables
            .registers
            .iter()
            .position(|&own| own == name)
            .map(|index| Register(index as u16))
    }

    /// The address space of stack slots.
    pub fn stack_space(&self) -> u16 {
        self.tables.device.stack_space
    }

    /// Whether a convention passes arguments in a buffer, as that of a kernel does.
    #[inline]
    pub fn has_argument_buffer(&self, convention: Convention) -> bool {
        self.tables.conventions.get(convention.0 as usize).is_some_and(|info| info.buffer.is_some())
    }

    /// Whether a convention has registers for [`Parameter::in_register`](crate::Parameter::in_register).
    pub fn has_inreg(&self, convention: Convention) -> bool {
        let info = self.tables.conventions.get(convention.0 as usize);
        info.is_some_and(|info| {
            info.first_inreg < info.arguments.len()
                || info.has(isel_ops::convention::Switches::IGNORES_INREG)
        })
    }

    #[doc(hidden)]
    #[inline]
    pub fn device(&self) -> &Device {
        &self.tables.device
    }

    /// The message for a problem that the target's preparation of IR removes.
    #[doc(hidden)]
    pub fn unprepared(&self, problem: &str) -> String {
        let device = &self.tables.device;
        match device.prepare.or(device.llc_passes.map(|_| "isel prepare")) {
            Some(command) => format!("{problem}; prepare the IR with `{command}`"),
            None => problem.to_owned(),
        }
    }
}
