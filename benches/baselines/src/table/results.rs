//! Writes a rule's result as a program. It emits what the compiled emitter does, in the same order.

use crate::numbering::Numbering;
use isel_byte_table::Encode;
use isel_byte_table::opcodes::SLOTS;
use isel_byte_table::opcodes::result::*;
use isel_compiler::export::{Export, OperandKind, Selection, holder, is_value};
use isel_ops::Type;
use isel_ops::describe::{Body, Rest, TermId, TermKind};
use std::collections::HashMap;

struct Encoder<'a> {
    export: &'a Export,
    selection: &'a Selection,
    body: &'a Body,
    transforms: &'a mut Numbering<String>,
    bytes: Vec<u8>,
    /// How many values the program has made.
    count: usize,
    /// The value of each term that has one, by whether it may be a stack slot.
    values: HashMap<(TermId, bool), u8>,
}

pub fn encode(
    export: &Export,
    selection: &Selection,
    transforms: &mut Numbering<String>,
) -> Vec<u8> {
    let (body, bytes, values) = (&selection.rule.body, Vec::new(), HashMap::new());
    let mut encoder = Encoder { export, selection, body, transforms, bytes, count: 0, values };
    let emits = |&term: &TermId| !body.terms[term].matched && is_statement(&body.terms[term].kind);
    let statements: Vec<TermId> = (0..body.terms.len()).filter(emits).collect();
    // Registers come first: making a constant might overwrite flags.
    let operands: Vec<_> = statements.iter().flat_map(|&term| encoder.operands_of(term)).collect();
    for (term, takes_slot) in
        operands.into_iter().chain(body.results.iter().map(|&term| (term, false)))
    {
        if is_value(&selection.rule, term) && !encoder.is_flags(term) {
            encoder.operand(term, takes_slot);
        }
    }
    let morph = statements.last().copied().filter(|&last| encoder.gives_the_results(last));
    for term in statements {
        let value = encoder.statement(term, morph == Some(term));
        encoder.values.insert((term, false), value);
    }
    if morph.is_none() {
        let results: Vec<u8> =
            body.results.iter().map(|&term| encoder.operand(term, false)).collect();
        encoder.bytes.push(COMPLETE_MATCH);
        encoder.bytes.small(results.len());
        encoder.bytes.extend(results);
    }
    encoder.bytes
}

fn is_statement(kind: &TermKind) -> bool {
    use TermKind::*;
    matches!(
        kind,
        Instruction { .. }
            | Pooled(_)
            | Scratch
            | UndefinedIn { .. }
            | Extract { .. }
            | CopyTo { .. }
            | Sequence { .. }
    )
}

impl Encoder<'_> {
    fn is_flags(&self, term: TermId) -> bool {
        self.body.types_of(term) == [Type::FLAGS]
    }

    fn capture(&self, term: TermId) -> u8 {
        let holder = holder(&self.selection.rule, term);
        let position = self.selection.captures.iter().position(|&captured| captured == holder);
        position.filter(|&position| position + 1 < SLOTS).expect("the term is captured") as u8
    }

    fn results_of(&self, term: TermId) -> &[OperandKind] {
        match self.body.terms[term].kind {
            TermKind::Instruction { index, .. } => &self.export.instructions[index].1,
            _ => &[],
        }
    }

    /// For a result of an instruction: the flags register that it is, or else its place among the
    /// other results.
    fn output(&self, of: TermId, index: usize) -> Result<usize, usize> {
        let is_register = |kind: &&OperandKind| !matches!(kind, OperandKind::Flags(_));
        match self.results_of(of).get(index) {
            Some(&OperandKind::Flags(register)) => Err(register),
            _ => Ok(self.results_of(of)[..index].iter().filter(is_register).count()),
        }
    }

    fn gives_the_results(&self, last: TermId) -> bool {
        let is_own = |(place, &term): (usize, &TermId)| match self.body.terms[term].kind {
            TermKind::Output { of, index } => of == last && self.output(of, index) == Ok(place),
            _ => false,
        };
        matches!(self.body.terms[last].kind, TermKind::Instruction { .. })
            && self.body.results.iter().enumerate().all(is_own)
    }

    /// Each operand of a statement, and whether it may be a stack slot.
    fn operands_of(&self, term: TermId) -> Vec<(TermId, bool)> {
        let takes_slot = |kind| matches!(kind, &OperandKind::Register { takes_slot: true, .. });
        match &self.body.terms[term].kind {
            TermKind::Instruction { index, operands, .. } => {
                let kinds = &self.export.instructions[*index].0;
                operands.iter().copied().zip(kinds.iter().map(takes_slot)).collect()
            }
            TermKind::Pooled(_) => Vec::new(),
            kind => kind.inputs().into_iter().map(|input| (input, false)).collect(),
        }
    }

    /// Notes that the last operation made this many values, and gives the first.
    fn made(&mut self, count: usize) -> u8 {
        self.count += count;
        assert!(self.count < SLOTS, "a result has too many values");
        (self.count - count) as u8
    }

    /// An operation with some numbers and then some values, which makes one value.
    fn operation(&mut self, opcode: u8, numbers: &[usize], values: &[u8]) -> u8 {
        self.bytes.push(opcode);
        numbers.iter().for_each(|&number| self.bytes.number(number as u64));
        self.bytes.extend(values);
        self.made(1)
    }

    fn operand(&mut self, term: TermId, takes_slot: bool) -> u8 {
        if is_value(&self.selection.rule, term) {
            if self.is_flags(term) {
                return self.operation(FLAGS, &[], &[self.capture(term)]);
            }
            if !self.values.contains_key(&(term, takes_slot)) {
                let opcode = if takes_slot { BASE } else { VALUE };
                let value = self.operation(opcode, &[], &[self.capture(term)]);
                self.values.insert((term, takes_slot), value);
            }
            return self.values[&(term, takes_slot)];
        }
        match self.body.terms[term].kind {
            TermKind::Input { .. } => self.operation(IMMEDIATE, &[], &[self.capture(term)]),
            TermKind::Literal(value) => {
                self.bytes.push(INTEGER);
                self.bytes.signed(value);
                self.made(1)
            }
            TermKind::Transform(_) => {
                let number = self.transforms.of(self.selection.transforms[&term].clone());
                self.operation(TRANSFORM, &[number], &[])
            }
            TermKind::Register(register) => self.operation(REGISTER, &[register], &[]),
            TermKind::NoRegister => self.operation(NO_REGISTER, &[], &[]),
            TermKind::Relocated { symbol, relocation } => {
                let symbol = self.operand(symbol, false);
                self.operation(RELOCATE, &[relocation], &[symbol])
            }
            TermKind::Output { of, index } => match self.output(of, index) {
                Ok(place) => self.values[&(of, false)] + place as u8,
                Err(register) => self.operation(REGISTER, &[register], &[]),
            },
            _ => self.values[&(term, false)],
        }
    }

    fn statement(&mut self, term: TermId, morphs: bool) -> u8 {
        let operands = self.operands_of(term).into_iter();
        let operands: Vec<u8> =
            operands.map(|(term, takes_slot)| self.operand(term, takes_slot)).collect();
        match self.body.terms[term].kind {
            TermKind::Instruction { index, access, .. } => {
                let access = access.map_or(0, |term| self.capture(term) + 1);
                let keeps_flags = u8::from(self.keeps_flags(term)) << 7;
                self.bytes.push(if morphs { MORPH_NODE_TO } else { EMIT_NODE });
                self.bytes.number(index as u64);
                self.bytes.push(access | keeps_flags);
                self.bytes.small(operands.len());
                self.bytes.extend(operands);
                let all = self.results_of(term).len();
                let results =
                    if morphs { Ok(self.body.results.len()) } else { self.output(term, all) };
                self.bytes.small(results.unwrap_or(0));
                self.made(results.unwrap_or(0))
            }
            TermKind::Pooled(constant) => self.operation(POOLED, &[], &[self.capture(constant)]),
            TermKind::Scratch => self.operation(SCRATCH, &[], &[]),
            TermKind::UndefinedIn { class } => self.operation(UNDEFINED, &[class], &[]),
            TermKind::CopyTo { class, .. } => self.operation(COPY_TO, &[class], &operands),
            TermKind::Extract { class, part, .. } => {
                self.operation(EXTRACT, &[class, part], &operands)
            }
            TermKind::Sequence { class, ref parts, rest } => {
                let indices = parts.iter().map(|part| part.0);
                match rest {
                    Rest::Undefined => {
                        let whole = self.operation(SEQUENCE, &[class, parts.len()], &[]);
                        for (part, value) in indices.zip(operands) {
                            self.bytes.number(part as u64);
                            self.bytes.push(value);
                        }
                        whole
                    }
                    Rest::Zero => self.operation(ZEROED, &[class, parts[0].0], &operands),
                    Rest::Of(_) => indices.zip(&operands).fold(
                        operands[parts.len()],
                        |whole, (part, &value)| {
                            self.operation(INSERT, &[class, part], &[value, whole])
                        },
                    ),
                }
            }
            _ => unreachable!("only statements come here"),
        }
    }

    fn keeps_flags(&self, instruction: TermId) -> bool {
        let read = self.body.terms.iter().flat_map(|term| term.kind.inputs());
        read.chain(self.body.results.iter().copied()).any(|term| match self.body.terms[term].kind {
            TermKind::Output { of, index } => of == instruction && self.output(of, index).is_err(),
            _ => false,
        })
    }
}
