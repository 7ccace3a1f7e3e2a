//! Operations that involve all work items of a wave, which run together under an execution mask.

/// What `#[wave(...)]` says of one of a target's own operations. Its meaning describes a wave of
/// one work item.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WaveRole {
    /// A mask with the bits of the active work items for which the operand holds.
    Ballot,
    /// The work item's own bit of a mask.
    OwnBit,
    /// The bits of a mask that belong to the work items before this one.
    Below,
    /// The first operand of the work item that the second names.
    Chosen,
    /// The operand of the first active work item.
    First,
    /// It works on the masks of control flow.
    Mask,
    /// A branch on masks. Work items that jump wait for the others.
    Skip,
    /// A branch on masks. Work items that do not jump wait for the others.
    Repeat,
}

impl WaveRole {
    pub const NAMED: &[(&str, WaveRole)] = &[
        ("ballot", WaveRole::Ballot),
        ("own_bit", WaveRole::OwnBit),
        ("below", WaveRole::Below),
        ("chosen", WaveRole::Chosen),
        ("first", WaveRole::First),
        ("mask", WaveRole::Mask),
        ("skip", WaveRole::Skip),
        ("repeat", WaveRole::Repeat),
    ];

    /// Whether its result is divergent. That of any other is uniform.
    pub fn is_divergent(self) -> bool {
        matches!(self, WaveRole::OwnBit | WaveRole::Below)
    }

    pub fn branches(self) -> bool {
        matches!(self, WaveRole::Skip | WaveRole::Repeat)
    }

    /// Whether its operands and results that are as wide as the wave are masks of control flow.
    pub fn has_masks(self) -> bool {
        self.branches() || self == WaveRole::Mask
    }
}
