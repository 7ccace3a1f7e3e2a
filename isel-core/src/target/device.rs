//! What sets a GPU apart from a CPU.

use super::tables::OperationInfo;
use super::{Convention, Target};
use crate::settings::define;
use isel_ops::device::{Run, Space};
use isel_ops::wave::WaveRole;
use isel_ops::{Features, Op};

isel_ops::device_settings!(define);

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
            !info.inreg.is_empty() || info.has(isel_ops::convention::Switches::IGNORES_INREG)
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
