//! The body of a function: its blocks, and the names of its values.

use super::names::Names;
use super::top_level::{branch_weights, skip_use_list_order};
use super::{Lexer, Name};
use crate::body::{BasicBlock, Body, Instruction, Kind, Local, LocalId, NONE, Operand};
use crate::error::{Fault, Offset, Result, shown};
use crate::module::{Contents, Definition, Prototype};
use crate::types::{Ty, Types};
use isel_core::Target;

/// Reads functions and constants into its [`Body`]. Each thread has one.
pub struct Parser<'a> {
    pub(super) text: &'a [u8],
    pub(super) lexer: Lexer<'a>,
    pub(super) contents: &'a Contents<'a>,
    pub(super) target: &'static Target,
    pub types: Types<'a>,
    pub body: Body<'a>,
    pub names: Names<'a>,
    /// The least number that a value may still take.
    next_number: u32,
    pub(super) result_type: Ty,
    /// How many constants are open.
    pub(super) nesting: u32,
    /// What `!prof` last said.
    pub(super) weights: Option<(u32, u32)>,
    /// Where the instruction at hand starts.
    pub(super) instruction_start: Offset,
    /// The terminator that is part of the call at hand.
    pub(super) ending: Option<Instruction>,
}

impl<'a> Parser<'a> {
    pub fn new(
        text: &'a [u8],
        contents: &'a Contents<'a>,
        types: Types<'a>,
        target: &'static Target,
    ) -> Parser<'a> {
        Parser {
            text,
            lexer: Lexer::new(&[], 0),
            contents,
            target,
            types,
            body: Body::default(),
            names: Names::default(),
            next_number: 0,
            result_type: Ty::Void,
            nesting: 0,
            weights: None,
            instruction_start: 0,
            ending: None,
        }
    }

    fn restart(&mut self, at: Offset) {
        (self.lexer, self.nesting) = (Lexer::new(self.text, at), 0);
        self.ending = None;
        self.body.clear();
    }

    /// Reads a constant outside any function.
    pub fn parse_constant(&mut self, ty: Ty, at: Offset) -> Result<Operand> {
        self.restart(at);
        self.types.layout(at, ty)?;
        self.nesting = 1;
        self.operand(ty).map(|source| Operand { ty, source })
    }

    pub fn parse_body(&mut self, definition: &Definition<'a>, prototype: &Prototype) -> Result<()> {
        self.restart(definition.body.start);
        self.names.restart(definition.body.len() as u32);
        (self.result_type, self.next_number) = (prototype.result.ty, 0);
        for (name, parameter) in definition.parameter_names.iter().zip(&prototype.parameters) {
            self.define(definition.at, name.as_ref(), parameter.ty)?;
        }
        self.lexer.expect(b'{')?;
        self.block()?;
        while self.lexer.peek() != b'}' {
            if self.lexer.eat_word("uselistorder") {
                skip_use_list_order(&mut self.lexer)?;
            } else {
                self.block()?;
            }
        }
        if let Some(id) = self.body.locals.iter().position(|local| !local.is_defined) {
            let name = self.names.name_of(id as LocalId).unwrap_or(Name::Number(0));
            let at = self.body.locals[id].first_mention;
            return Err(Fault::new(at, format!("`%{name}` is not defined")));
        }
        super::origin::separate_variables(self.target, &mut self.body, prototype.parameters.len())?;
        self.mark_taken_addresses(definition.symbol)
    }

    fn mark_taken_addresses(&mut self, function: u32) -> Result<()> {
        for index in self.contents.block_addresses_in(function) {
            let address = &self.contents.block_addresses[index];
            let local = self.body.locals.get(*self.names.slot(&address.label) as usize);
            let Some(block) = local.map(|local| local.block).filter(|b| (1..NONE).contains(b))
            else {
                let message = format!("`%{}` is not a block after the entry", address.label);
                return Err(Fault::new(address.at, message));
            };
            self.body.blocks[block as usize].address = index as u32;
        }
        Ok(())
    }

    fn block(&mut self) -> Result<()> {
        let at = self.lexer.at();
        let id = if let Some(number) = self.lexer.eat_numbered_label() {
            self.define_number(at, number, Ty::Label)?
        } else {
            let label = self.lexer.label()?;
            self.define(at, label.as_ref(), Ty::Label)?
        };
        self.body.locals[id as usize].block = self.body.blocks.len() as u32;
        let start = self.body.instructions.len() as u32;
        let mut block = BasicBlock { start, after_phis: start, end: start, address: NONE };
        while let Some(instruction) = self.next_instruction()? {
            let (at, kind) = (instruction.at, instruction.kind);
            self.body.instructions.push(instruction);
            block.end += 1;
            if kind.is_terminator() {
                self.body.blocks.push(block);
                return Ok(());
            } else if let Kind::Phi = kind {
                block.after_phis += 1;
                if block.after_phis != block.end || self.body.blocks.is_empty() {
                    return Err(Fault::new(at, "a phi must start a block other than the entry"));
                }
            }
        }
        Err(self.lexer.fault("the block before this has no terminator"))
    }

    /// The next instruction that does something, unless the function ends.
    #[inline]
    fn next_instruction(&mut self) -> Result<Option<Instruction>> {
        loop {
            if self.ending.is_some() {
                return Ok(self.ending.take());
            }
            let at = self.lexer.at();
            self.instruction_start = at;
            // A number stays apart from other names, since it fits in a register.
            let (mut number, mut name) = (None, None);
            match self.lexer.peek() {
                b'%' => {
                    number = self.lexer.eat_few_digits(1);
                    if number.is_none() {
                        name = Some(self.lexer.name()?);
                    }
                    if !self.lexer.eat_spelled("= ") {
                        self.lexer.expect(b'=')?;
                    }
                }
                b'#' if self.lexer.rest().starts_with(b"#dbg_") => {
                    self.debug_record()?;
                    continue;
                }
                b'}' => return Ok(None),
                _ => {}
            }
            let start = self.body.operands.len() as u32;
            let (kind, ty) = self.instruction()?;
            if self.has_more()? {
                return Err(self.lexer.unexpected("metadata"));
            }
            let result = match (number, &name) {
                (None, None) if ty == Ty::Void => NONE,
                _ if !ty.is_value() => {
                    return Err(Fault::new(at, "this instruction gives no value"));
                }
                (Some(number), _) => self.define_number(at, number, ty)?,
                _ => self.define(at, name.as_ref(), ty)?,
            };
            if !matches!(kind, Kind::Hint) {
                let end = self.ending.as_ref().map(|labels| labels.operands.start);
                let operands = start..end.unwrap_or(self.body.operands.len() as u32);
                return Ok(Some(Instruction { at, result, ty, operands, kind }));
            }
        }
    }

    /// Moves past a comma, and says whether more than metadata follows it.
    #[inline(always)]
    pub(super) fn has_more(&mut self) -> Result<bool> {
        if self.lexer.peek() == b',' { self.after_comma() } else { Ok(false) }
    }

    fn after_comma(&mut self) -> Result<bool> {
        let mut ahead = self.lexer;
        if ahead.eat_spelled(", !tbaa ")
            && ahead.peek() == b'!'
            && ahead.eat_few_digits(1).is_some_and(|own| self.contents.metadata.get(own).is_some())
        {
            self.lexer = ahead;
        }
        while self.lexer.eat(b',') {
            if self.lexer.peek() != b'!' {
                return Ok(true);
            }
            self.attachment()?;
        }
        Ok(false)
    }

    #[inline(never)]
    fn attachment(&mut self) -> Result<()> {
        self.lexer.advance(1);
        let (at, kind) = (self.lexer.at(), self.lexer.word());
        // Any other metadata may be dropped, but these ask for tables in the object.
        if matches!(kind, b"pcsections" | b"callee_type") {
            return Err(Fault::unsupported(at, format_args!("the metadata `!{}`", shown(kind))));
        }
        if kind == b"dbg" {
            self.note_location();
        }
        if self.lexer.peek() != b'!' || !self.lexer.peek_second().is_ascii_digit() {
            return self.lexer.skip_metadata();
        }
        let node = self.contents.metadata.follow(&mut self.lexer)?;
        if kind == b"prof" {
            self.weights = branch_weights(Lexer::new(self.text, node));
        }
        Ok(())
    }

    /// The local of this name, which must have the same type at every mention.
    #[inline(always)]
    pub(super) fn mention(&mut self, at: Offset, name: &Name<'a>, ty: Ty) -> Result<LocalId> {
        let slot = self.names.slot(name);
        match self.body.locals.get(*slot as usize) {
            Some(local) if local.ty == ty => {}
            Some(local) => return Err(two_types(&self.types, at, name, [local.ty, ty])),
            None => {
                *slot = self.body.locals.len() as LocalId;
                let local = Local { ty, block: NONE, first_mention: at, is_defined: false };
                self.body.locals.push(local);
            }
        }
        Ok(*slot)
    }

    /// What has no name takes the next number.
    fn define(&mut self, at: Offset, name: Option<&Name<'a>>, ty: Ty) -> Result<LocalId> {
        match name {
            None => self.define_number(at, self.next_number, ty),
            Some(&Name::Number(number)) => self.define_number(at, number, ty),
            Some(name) => self.define_once(at, name, ty),
        }
    }

    #[inline(always)]
    fn define_number(&mut self, at: Offset, number: u32, ty: Ty) -> Result<LocalId> {
        let next = std::mem::replace(&mut self.next_number, number.saturating_add(1));
        if number < next {
            return Err(out_of_order(at, number, next));
        }
        self.define_once(at, &Name::Number(number), ty)
    }

    #[inline(always)]
    fn define_once(&mut self, at: Offset, name: &Name<'a>, ty: Ty) -> Result<LocalId> {
        let id = self.mention(at, name, ty)?;
        if std::mem::replace(&mut self.body.locals[id as usize].is_defined, true) {
            return Err(Fault::new(at, format!("`%{name}` is defined twice")));
        }
        Ok(id)
    }
}

#[cold]
fn out_of_order(at: Offset, number: u32, next: u32) -> Fault {
    Fault::new(at, format!("`%{number}` is out of order: the next number is {next}"))
}

#[cold]
fn two_types(types: &Types, at: Offset, name: &Name, both: [Ty; 2]) -> Fault {
    let [earlier, here] = both.map(|ty| types.spell(ty));
    Fault::new(at, format!("`%{name}` has the type `{here}` here, but `{earlier}` before"))
}
