//! What a target declares for `llc` alone, for those who write or show its functions.

use crate::machine::MachineFunction;
use crate::target::llc::TableSpelling;
use crate::target::{Convention, Relocation, Target};

impl Target {
    /// The name of the set of registers that a call in this convention preserves.
    pub fn preserved_registers(&self, convention: Convention) -> &'static str {
        self.tables.llc.conventions[convention.index()].mask
    }

    /// The text that a relocation was declared with.
    pub fn relocation_name(&self, relocation: Relocation) -> &'static str {
        self.tables.llc.relocations[relocation.index()]
    }
}

impl MachineFunction {
    fn table_spelling(&self) -> Option<&'static TableSpelling> {
        self.target().tables.llc.jump_tables.get(self.subtarget().jump_table_index()?)
    }

    /// The kind of entry in its jump tables, as it was declared.
    pub fn jump_table_kind(&self) -> Option<&'static str> {
        self.table_spelling().map(|spelling| spelling.kind)
    }

    /// Whether it has jump tables, and is too long for `llc` to write them. If so, build it again
    /// after [`Builder::forbid_jump_tables`](crate::Builder::forbid_jump_tables).
    pub fn outgrows_jump_tables(&self) -> bool {
        let declared = self.instructions.iter().filter(|data| data.opcode.instruction().is_some());
        !self.jump_tables().is_empty()
            && self
                .table_spelling()
                .is_some_and(|it| declared.count() > it.max_instructions as usize)
    }
}
