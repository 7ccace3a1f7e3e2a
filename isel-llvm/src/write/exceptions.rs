//! The table in which a personality routine looks up a call.
//!
//! MIR cannot tell llc of landing pads' clauses or calls, so inline assembly writes the table. llc
//! decides the order of the calls, so each adds its own entries. A routine reads them one by one:
//! the first of each two takes all earlier code that no entry has taken.

use super::body::Speller;
use super::text::{Escaped, put};
use super::unusual::inline_asm::{CLOBBER, HAS_SIDE_EFFECTS, IMMEDIATE, LOADS_AND_STORES};
use isel_core::__private::Tables;
use isel_core::Block;
use isel_core::machine::{Action, Exceptions};

/// DWARF's encodings: nothing, four bytes, a distance, and the distance to an address.
const OMITTED: u8 = 0xff;
const WORD: u8 = 0x03;
const DISTANCE: u8 = 0x1b;
const INDIRECT: u8 = 0x9b;

pub(super) struct HandlerTable<'w> {
    pub speller: Speller<'w>,
    pub exceptions: &'w Exceptions,
    /// The function's number among the globals.
    pub symbol: u32,
}

impl HandlerTable<'_> {
    fn is_indexed(&self) -> bool {
        Tables::of(self.speller.function.target()).llc.runtime.has_exception_index
    }

    fn label(&self, what: impl std::fmt::Display) -> String {
        format!(".Lisel.{}.{what}", self.symbol)
    }

    /// The template's operands are these globals.
    fn put(&self, out: &mut Vec<u8>, template: &str, globals: &[u32]) {
        put!(
            out,
            "    INLINEASM &\"",
            Escaped(template.as_bytes()),
            "\", ",
            HAS_SIDE_EFFECTS | LOADS_AND_STORES
        );
        globals.iter().for_each(|&id| {
            put!(out, ", ", IMMEDIATE, ", ", self.speller.spellings.globals[id as usize])
        });
    }

    /// Puts text at the end of one of the table's two parts.
    fn within(&self, part: u32, text: &str) -> String {
        match self.is_indexed() {
            true => format!(".previous\n{text}\n.previous"),
            false => format!(
                ".pushsection .gcc_except_table,{part},\"a?\",%progbits,unique,{}\n{text}\n.popsection",
                self.symbol
            ),
        }
    }

    /// Comes first in the function.
    pub fn open(&self, out: &mut Vec<u8>) {
        let (function, exceptions) = (self.speller.function, self.exceptions);
        let [start, table, base, after, first, actions] =
            ["start", "table", "base", "after", "first", "actions"].map(|own| self.label(own));
        let globals = [self.symbol].into_iter().chain(exceptions.personality);
        let globals: Vec<u32> =
            globals.chain(exceptions.types.all.iter().flatten().copied()).collect();
        let encoding = if self.is_indexed() { 0 } else { INDIRECT };
        let header = format!(
            "{table}:\n.byte {OMITTED}, {encoding}\n.uleb128 {base} - {after}\n{after}:\n.byte {WORD}\n.uleb128 {actions} - {first}\n{first}:"
        );
        let mut text = String::new();
        if self.is_indexed() {
            // The assembler knows nothing of llc's own directives, so the function starts anew here.
            // The last call adds the rest of the table.
            let (count, rest) = (self.label("count"), self.rest());
            text += &format!(
                "{start}:\n.fnstart\n.personality ${{1:c}}\n.handlerdata\n{header}\n.previous\n"
            );
            text += &format!(".set {count}, 0\n.macro isel_rest_{}\n{rest}\n.endm", self.symbol);
        } else {
            let bytes = function.target().pointer_type(0).map_or(8, |ty| ty.bytes());
            for (position, id) in globals.iter().enumerate().skip(1) {
                text += &format!(
                    ".ifndef .Lisel.word.{id}\n.pushsection .data.rel.ro,\"aw\"\n.balign {bytes}\n"
                );
                text += &format!(
                    ".Lisel.word.{id}:\n.{bytes}byte ${{{position}:c}}\n.popsection\n.endif\n"
                );
            }
            text += &format!(
                ".set {start}, ${{0:c}}\n.cfi_personality {INDIRECT}, .Lisel.word.{}\n",
                globals[1]
            );
            text += &format!(
                ".cfi_lsda {DISTANCE}, {table}\n{}\n{}",
                self.within(0, &header),
                self.within(1, &self.rest())
            );
        }
        self.put(out, &text, &globals);
        // This keeps the prologue before it.
        if let Some(register) =
            Tables::of(function.target()).runtime.return_register.filter(|_| self.is_indexed())
        {
            put!(
                out,
                ", ",
                CLOBBER,
                ", implicit-def dead early-clobber $",
                function.target().register_name(register)
            );
        }
        put!(out, "\n");
    }

    /// An entry for all other code, the actions, the types and the filters.
    fn rest(&self) -> String {
        let (exceptions, base) = (self.exceptions, self.label("base"));
        let mut text = format!(".4byte 0, 0x7fffffff, 0\n.byte 0\n{}:\n", self.label("actions"));
        for (number, chain) in exceptions.chains.all.iter().enumerate() {
            text += &format!("{}:\n", self.label(format_args!("chain{number}")));
            for (position, action) in chain.iter().enumerate() {
                let selector = match *action {
                    Action::Catch(number) => number.to_string(),
                    Action::Filter(index) => {
                        let unit = if self.is_indexed() { 4 } else { 1 };
                        format!(
                            "-1 - ({} - {base}) / {unit}",
                            self.label(format_args!("filter{index}"))
                        )
                    }
                    Action::Cleanup => "0".into(),
                };
                text += &format!(
                    ".sleb128 {selector}\n.byte {}\n",
                    u8::from(position + 1 < chain.len())
                );
            }
        }
        let mut operands = 2..;
        let entry = |ty: &Option<u32>| match ty {
            Some(_) if self.is_indexed() => {
                format!(".4byte ${{{}:c}}(target2)\n", operands.next().unwrap_or(0))
            }
            Some(id) => format!(".4byte .Lisel.word.{id} - .\n"),
            None => ".4byte 0\n".into(),
        };
        let entries: Vec<String> = exceptions.types.all.iter().map(entry).collect();
        text += ".balign 4\n";
        text.extend(entries.iter().rev().map(String::as_str));
        text += &format!("{base}:\n");
        for (index, filter) in exceptions.filters.all.iter().enumerate() {
            text += &format!("{}:\n", self.label(format_args!("filter{index}")));
            for &number in filter {
                text += &if self.is_indexed() {
                    entries[number as usize - 1].clone()
                } else {
                    format!(".uleb128 {number}\n")
                };
            }
            text += if self.is_indexed() { ".4byte 0\n" } else { ".byte 0\n" };
        }
        text + ".balign 4"
    }

    pub fn pad(&self, out: &mut Vec<u8>, block: Block) {
        put!(out, "    EH_LABEL <mcsymbol ", &*self.label(block.index()), ">\n");
    }

    /// Keeps llc from pushing arguments, which nothing would take off the stack at a landing pad.
    pub fn after_call_frame(&self, out: &mut Vec<u8>) {
        self.put(out, "", &[]);
        put!(out, "\n");
    }

    /// llc copies no block that has such a label.
    pub fn before_call(&self, out: &mut Vec<u8>, block: Block) {
        put!(
            out,
            "    EH_LABEL <mcsymbol ",
            &*self.label(format_args!("call{}", block.index())),
            ">\n"
        );
    }

    /// `count` is the number of the function's calls that have a landing pad.
    pub fn after_call(&self, out: &mut Vec<u8>, block: Block, pad: Block, count: usize) {
        let (call, end) = (
            self.label(format_args!("call{}", block.index())),
            self.label(format_args!("end{}", block.index())),
        );
        let action = self.exceptions.pads[&pad].map_or("0".into(), |chain| {
            format!("{} - {} + 1", self.label(format_args!("chain{chain}")), self.label("actions"))
        });
        let (start, pad) = (self.label("start"), self.label(pad.index()));
        let mut entries = format!(".4byte 0, {call} - {start}, 0\n.byte 0\n");
        entries +=
            &format!(".4byte {call} - {start}, {end} - {call}, {pad} - {start}\n.uleb128 {action}");
        if self.is_indexed() {
            let done = self.label("count");
            entries += &format!(
                "\n.set {done}, {done} + 1\n.if {done} == {count}\nisel_rest_{}\n.endif",
                self.symbol
            );
        }
        self.put(out, &format!("{end}:\n{}", self.within(0, &entries)), &[]);
        put!(out, "\n");
    }
}
