//! What the entries of a jump table hold.

use crate::{Features, Type};

/// The tables of the functions that have these features.
#[derive(Clone, Copy, Debug)]
pub struct JumpTables {
    pub features: Features,
    pub entry: TableEntry,
    pub min_cases: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TableEntry {
    /// The address of a block.
    Address,
    /// The signed distance from the table to a block, in this many bytes.
    Distance(u32),
    /// There is no table in memory: the blocks are operands of the branch.
    Operand,
    /// Only the branch that reads it knows.
    Opaque,
}

impl TableEntry {
    /// The type of an entry that is a distance.
    pub fn distance(self) -> Option<Type> {
        if let TableEntry::Distance(bytes) = self { Type::int(8 * bytes) } else { None }
    }

    /// For the name that MIR has for a kind of table.
    pub fn of_kind(kind: &str) -> TableEntry {
        match kind {
            "block-address" => TableEntry::Address,
            "label-difference32" => TableEntry::Distance(4),
            "label-difference64" => TableEntry::Distance(8),
            "operands" => TableEntry::Operand,
            _ => TableEntry::Opaque,
        }
    }
}
