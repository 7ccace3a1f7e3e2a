//! Clean-up by lanes, for functions that build tuples. Each pass leaves a valid function.
//!
//! The passes rely on the order of emission: apart from phis, a register is defined before it is
//! read. They replace only the results of generic instructions, so the part of a SUBREG_TO_REG stays
//! the direct result of the instruction that zeroes the rest.

mod dead;
mod editor;
mod forward;
mod reuse;
mod undefined;
mod whole;

use super::MachineFunction;
use editor::Editor;

/// How many definitions a pass looks through from one instruction: twice the members of the
/// longest tuple. This keeps the time linear.
const MAX_STEPS: usize = 64;

/// One pass of the clean-up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LanePass {
    /// A tuple that is rebuilt from the parts of another is that other.
    Reuse,
    /// A read of a part goes to where those bits come from.
    Forward,
    /// Lanes that nothing wrote are no longer moved.
    Undefined,
    /// Lanes that nothing reads are no longer moved, nor computed.
    Dead,
}

impl LanePass {
    /// Forwarding hides some rebuilt tuples and uncovers others, so `Reuse` stands on both sides.
    pub const SCHEDULE: [LanePass; 5] = {
        use LanePass::*;
        [Reuse, Forward, Reuse, Undefined, Dead]
    };

    fn edit(self, editor: &mut Editor) {
        match self {
            LanePass::Reuse => editor.sweep(reuse::rewrite),
            LanePass::Forward => editor.sweep(forward::rewrite),
            LanePass::Undefined => undefined::run(editor),
            LanePass::Dead => dead::run(editor),
        }
    }
}

#[inline(never)]
pub(crate) fn run(function: &mut MachineFunction, passes: &[LanePass]) {
    let mut editor = Editor::new(function);
    passes.iter().for_each(|pass| pass.edit(&mut editor));
    whole::run(&mut editor);
    editor.finish();
}
