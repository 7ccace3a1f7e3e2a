//! Machine code as text.

use crate::code::{Code, Line};
use crate::module::{Definition, Module, SymbolId};
use isel_core::Symbol;
use isel_core::encode::{Destination, Part};
use std::fmt::Write;

/// Longer encodings go on in further lines.
const BYTES_IN_LINE: usize = 10;

impl Module {
    /// Each instruction with its offset, its bytes, its operands and the rule that selected it, for
    /// the functions that were compiled with [`listing`](crate::FunctionOptions::listing).
    pub fn listing(&self) -> String {
        let mut text = String::new();
        for (symbol, _, definition) in self.defined() {
            if let Definition::Function(code) = definition
                && !code.lines.is_empty()
            {
                _ = writeln!(
                    text,
                    "{}{}:",
                    if text.is_empty() { "" } else { "\n" },
                    self.name(symbol)
                );
                self.list(code, &mut text);
            }
        }
        text
    }

    fn list(&self, code: &Code, text: &mut String) {
        let ends = code.lines.iter().skip(1).map(|next| next.0 as usize).chain([code.bytes.len()]);
        for (&(start, ref line), end) in code.lines.iter().zip(ends) {
            let mut comment = match line {
                Line::Label(0) => continue,
                Line::Label(label) => {
                    _ = writeln!(text, ".L{label}:");
                    continue;
                }
                Line::Instruction { name, parts, origin } => {
                    let operands: Vec<String> =
                        parts.iter().map(|&part| self.spell(code, part)).collect();
                    format!("{:<48} ; {origin}", format!("{name} {}", operands.join(", ")))
                }
            };
            for (offset, bytes) in (start..)
                .step_by(BYTES_IN_LINE)
                .zip(code.bytes[start as usize..end].chunks(BYTES_IN_LINE))
            {
                let bytes: String = bytes.iter().map(|byte| format!("{byte:02x} ")).collect();
                let line = format!(
                    "{offset:6x}  {bytes:<0$} {1}",
                    3 * BYTES_IN_LINE,
                    std::mem::take(&mut comment)
                );
                _ = writeln!(text, "{}", line.trim_end_matches([' ', ';']));
            }
        }
    }

    fn spell(&self, code: &Code, part: Part) -> String {
        let Some((destination, offset)) = part.address() else {
            let name = part.register().map(|own| self.subtarget.target().register_name(own));
            return if part.is_number() {
                part.value().to_string()
            } else {
                name.unwrap_or("_").to_owned()
            };
        };
        let name = match destination {
            Destination::Symbol(Symbol::Global(id)) => self.name(SymbolId(id)),
            Destination::Symbol(Symbol::Library(index)) => {
                code.library_functions[index as usize].escape_debug().to_string()
            }
            Destination::Symbol(Symbol::Constant(index)) => format!(".constant{index}"),
            Destination::Symbol(Symbol::JumpTable(index)) => format!(".table{index}"),
            Destination::Block(label) => format!(".L{label}"),
            _ => ".".to_owned(),
        };
        if offset == 0 { name } else { format!("{name}{offset:+}") }
    }
}
