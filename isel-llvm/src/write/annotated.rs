//! The blocks of a function that has landing pads or debug information.

use super::body::Speller;
use super::exceptions::HandlerTable;
use super::text::put;
use crate::Module;
use crate::body::{Body, VariableRecord};
use crate::error::Offset;
use crate::homes::{Followed, Home};
use crate::read::{Lexer, Name, skip_value};
use isel_core::machine::{Instruction, InstructionKind, Operand, Role};
use isel_core::{Block, Opcode, StackSlot};
use rustc_hash::{FxHashMap, FxHashSet};

/// What is written besides a function's instructions.
#[derive(Clone, Copy)]
pub struct Annotations<'w> {
    pub module: &'w Module<'w>,
    pub symbol: u32,
    pub body: &'w Body<'w>,
    /// For each of the body's variables.
    pub homes: &'w [Option<Home>],
}

/// The node that is added for it to a module with debug information. For each expression that is
/// spelled out, llc copies its table of all nodes.
pub fn empty_expression(module: &Module) -> Option<u32> {
    let contents = &module.contents;
    let units = Name::Text(b"llvm.dbg.cu"[..].into());
    contents.metadata_lists.iter().find(|list| list.1 == units)?;
    (0..i32::MAX as u32).rfind(|&number| contents.metadata.get(number).is_none())
}

impl<'w> Annotations<'w> {
    /// Metadata, as it is spelled there, on one line.
    fn spelled(self, at: Offset) -> String {
        let mut lexer = Lexer::new(self.module.text, at);
        // The reader has been past it.
        _ = if lexer.peek_second().is_ascii_digit() {
            lexer.skip_token()
        } else {
            skip_value(&mut lexer)
        };
        let text = &self.module.text[at as usize..lexer.at() as usize];
        let lines = text
            .split(|&byte| byte == b'\n')
            .map(|line| line.split(|&byte| byte == b';').next().unwrap_or(line));
        lines
            .flatten()
            .filter(|byte| byte.is_ascii_graphic() && **byte != b'\'')
            .map(|&byte| byte as char)
            .collect()
    }

    fn expression(self, record: &VariableRecord, offset: u64) -> String {
        let at = self.module.metadata().referent(record.expression).ok().flatten();
        let mut end = Lexer::new(self.module.text, at.unwrap_or(record.expression));
        let start = end.at();
        _ = end.skip_metadata();
        let text = String::from_utf8_lossy(&self.module.text[start as usize..end.at() as usize]);
        let rest =
            text.split_once('(').and_then(|own| own.1.split_once(')')).map_or("", |own| own.0);
        let words = rest
            .split(|c: char| !c.is_ascii_alphanumeric() && c != '_')
            .filter(|word| !word.is_empty());
        let offset =
            Some(offset).filter(|&own| own != 0).map(|own| format!("DW_OP_plus_uconst, {own}"));
        let words = Vec::from_iter(offset.as_deref().into_iter().chain(words));
        match empty_expression(self.module) {
            Some(number) if words.is_empty() => format!("!{number}"),
            _ => format!("!DIExpression({})", words.join(", ")),
        }
    }

    fn placed(self) -> impl Iterator<Item = (&'w VariableRecord, Offset, Home)> {
        let both = self.body.variables.iter().zip(self.homes);
        both.filter_map(|(record, home)| Some((record, record.location?, (*home)?)))
    }

    /// The fields that tell of the first variable in each stack object.
    pub(super) fn slot_fields(self) -> FxHashMap<usize, String> {
        let mut fields = FxHashMap::default();
        for (record, location, home) in self.placed() {
            if let Home::Slot(slot, offset) = home {
                fields.entry(slot.index()).or_insert_with(|| {
                    let (variable, expression) = (self.spelled(record.variable), self.expression(record, offset));
                    let location = self.spelled(location);
                    format!(", debug-info-variable: '{variable}', debug-info-expression: '{expression}', debug-info-location: '{location}'")
                });
            }
        }
        fields
    }
}

/// Lines that tell of variables.
#[derive(Default)]
struct Declarations {
    at_entry: Vec<u8>,
    /// By the virtual register whose definition they follow.
    later: FxHashMap<usize, Vec<u8>>,
}

impl Speller<'_> {
    fn declarations(self, notes: Annotations) -> Declarations {
        let (mut found, mut listed) = (Declarations::default(), FxHashSet::<StackSlot>::default());
        let followed = Followed::find(self.function, notes.homes);
        for (record, location, home) in notes.placed() {
            let (operand, offset) = match (home, followed.register(home)) {
                (Home::Slot(slot, _), _) if listed.insert(slot) => continue,
                (Home::Slot(slot, offset), _) => (Operand::Slot(slot), offset),
                (_, Some(register)) => (Operand::Use(register), 0),
                (Home::Argument(register), _) => (Operand::Physical(register, Role::Use), 0),
                _ => continue,
            };
            let out = match operand {
                Operand::Use(register) => found.later.entry(register.index()).or_default(),
                _ => &mut found.at_entry,
            };
            put!(out, "    DBG_VALUE ");
            self.operand(out, &operand);
            put!(
                out,
                ", 0, ",
                &*notes.spelled(record.variable),
                ", ",
                &*notes.expression(record, offset)
            );
            put!(out, ", debug-location ", &*notes.spelled(location), "\n");
        }
        found
    }

    #[inline(never)]
    pub(super) fn annotated_blocks(self, out: &mut Vec<u8>, notes: Annotations) {
        let table = self.function.exceptions().map(|exceptions| HandlerTable {
            speller: self,
            exceptions,
            symbol: notes.symbol,
        });
        let calls = self.function.blocks().filter_map(|block| block.unwind_edge()).count();
        let (table, declarations) = (table.filter(|_| calls > 0), self.declarations(notes));
        for block in self.function.blocks() {
            self.header(out, block, notes.body);
            if block.id() == Block::ENTRY {
                table.iter().for_each(|table| table.open(out));
                out.extend(&declarations.at_entry);
            }
            let (mut awaits_label, edge) = (block.is_landing_pad(), block.unwind_edge());
            for (position, instruction) in block.instructions().enumerate() {
                if instruction.opcode() != Opcode::PHI && std::mem::take(&mut awaits_label) {
                    table.iter().for_each(|table| table.pad(out, block.id()));
                }
                let site = table.as_ref().zip(edge.filter(|own| own.0.id() == instruction.id()));
                site.iter().for_each(|(table, _)| table.before_call(out, block.id()));
                // As with clang, a debugger stops at a line that only falls through if that is a whole block.
                match instruction.operands() {
                    [Operand::Block(next)]
                        if position > 0
                            && instruction.kind() == InstructionKind::Jump
                            && next.index() == block.id().index() + 1 =>
                    {
                        self.instruction(out, instruction)
                    }
                    _ => self.located(out, instruction, notes),
                }
                site.iter()
                    .for_each(|(table, edge)| table.after_call(out, block.id(), edge.1, calls));
                match instruction.operands().first() {
                    Some(Operand::Immediate(bytes))
                        if instruction.kind() == InstructionKind::CallFrame
                            && bytes.value() > 0 =>
                    {
                        table.iter().for_each(|table| table.after_call_frame(out))
                    }
                    Some(Operand::Def(register)) if instruction.opcode() != Opcode::PHI => {
                        out.extend(declarations.later.get(&register.index()).into_iter().flatten())
                    }
                    _ => {}
                }
            }
            table.iter().filter(|_| awaits_label).for_each(|table| table.pad(out, block.id()));
        }
    }

    fn located(self, out: &mut Vec<u8>, instruction: Instruction, notes: Annotations) {
        let start = out.len();
        self.instruction(out, instruction);
        let Some(location) = notes
            .body
            .location_of(instruction.location())
            .filter(|_| instruction.opcode() != Opcode::PHI)
        else {
            return;
        };
        let line = &out[start..out.len() - 1];
        let access =
            instruction.memory_access().and_then(|_| memchr::memmem::rfind(line, b" :: ("));
        let end = access.filter(|_| line.ends_with(b")")).unwrap_or(line.len());
        let is_bare = line[..end]
            .strip_suffix(instruction.name().as_bytes())
            .is_some_and(|rest| rest.ends_with(b" "));
        let rest = out.split_off(start + end);
        put!(
            out,
            if is_bare { "" } else { "," },
            " debug-location ",
            &*notes.spelled(location),
            &rest[..]
        );
    }
}
