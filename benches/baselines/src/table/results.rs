//! Writes a rule's result as a program. It emits what the compiled emitter does, in the same order.

use crate::numbering::Numbering;
use isel_byte_table::Encode;
use isel_byte_table::opcodes::SLOTS;
use isel_byte_table::opcodes::result::*;
use isel_compiler::export::{Export, OperandKind, Selection, given, holder, is_value};
use isel_ops::Type;
use isel_ops::describe::{Body, Rest, TermId, TermKind};
use std::collections::{BTreeSet, HashMap};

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
    /// The operation whose flags are set and not yet overwritten, and their value.
    flags: Option<(TermId, u8)>,
}

pub fn encode(
    export: &Export,
    selection: &Selection,
    transforms: &mut Numbering<String>,
) -> Vec<u8> {
    let (body, bytes, values) = (&selection.rule.body, Vec::new(), HashMap::new());
    let mut encoder =
        Encoder { export, selection, body, transforms, bytes, count: 0, values, flags: None };
    let emits = |&term: &TermId| !body.terms[term].matched && is_statement(&body.terms[term].kind);
    let statements: Vec<TermId> = (0..body.terms.len()).filter(emits).collect();
    // Registers come first: making a constant might overwrite flags.
    let operands: Vec<_> = statements.iter().flat_map(|&term| encoder.operands_of(term)).collect();
    let results = given(&selection.rule).map(|term| (term, false));
    for (term, takes_slot) in operands.into_iter().chain(results) {
        if is_value(&selection.rule, term) && !encoder.is_flags(term) {
            encoder.operand(term, takes_slot);
        }
    }
    let morph = statements.last().copied().filter(|&last| encoder.gives_the_results(last));
    for term in statements.into_iter().filter(|&term| !lists_parts(export, body, term)) {
        let value = encoder.statement(term, morph == Some(term));
        encoder.values.insert((term, false), value);
        encoder.read_fixed_results(term);
    }
    if morph.is_none() {
        encoder.complete();
    }
    encoder.bytes
}

/// Whether a term lists the parts of an operand, in the form of an instruction.
fn lists_parts(export: &Export, body: &Body, term: TermId) -> bool {
    matches!(body.terms[term].kind, TermKind::Instruction { index, .. }
        if matches!(export.instructions[index].results[..], [OperandKind::Compound(_)]))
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
            TermKind::Instruction { index, .. } => &self.export.instructions[index].results,
            _ => &[],
        }
    }

    /// For a result of an instruction: the flags register that it is, or else its place among the
    /// other results.
    fn output(&self, of: TermId, index: usize) -> Result<usize, usize> {
        let is_register = |kind: &&OperandKind| matches!(kind, OperandKind::Register { .. });
        match self.results_of(of).get(index) {
            Some(&OperandKind::Flags(register)) => Err(register),
            _ => Ok(self.results_of(of)[..index].iter().filter(is_register).count()),
        }
    }

    fn gives_the_results(&self, last: TermId) -> bool {
        let is_own = |(place, &term): (usize, &TermId)| match self.body.terms[term].kind {
            TermKind::Output { of, index } => {
                of == last
                    && matches!(self.results_of(of)[index], OperandKind::Register { .. })
                    && self.output(of, index) == Ok(place)
            }
            _ => false,
        };
        matches!(self.body.terms[last].kind, TermKind::Instruction { .. })
            && self.selection.rule.joint.is_empty()
            && self.body.results.iter().enumerate().all(is_own)
    }

    /// Each operand of a statement, and whether it may be a stack slot.
    fn operands_of(&self, term: TermId) -> Vec<(TermId, bool)> {
        let takes_slot = |kind| matches!(kind, &OperandKind::Register { takes_slot: true, .. });
        match &self.body.terms[term].kind {
            TermKind::Instruction { index, operands, .. } => {
                let kinds = &self.export.instructions[*index].operands;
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
                let kept = self.flags.filter(|flags| flags.0 == term).map(|flags| flags.1);
                let value =
                    kept.unwrap_or_else(|| self.operation(FLAGS, &[], &[self.capture(term)]));
                return self.flags.insert((term, value)).1;
            }
            if !self.values.contains_key(&(term, takes_slot)) {
                let opcode = if takes_slot { BASE } else { VALUE };
                let value = match self.part_count(term) {
                    Some(count) => {
                        self.bytes.extend([PARTS, self.capture(term), count as u8]);
                        self.made(count)
                    }
                    None => self.operation(opcode, &[], &[self.capture(term)]),
                };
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
            TermKind::Output { .. } if let Some(&copy) = self.values.get(&(term, false)) => copy,
            TermKind::Output { of, index } => match self.output(of, index) {
                Ok(place) => self.values[&(of, false)] + place as u8,
                Err(register) => self.operation(REGISTER, &[register], &[]),
            },
            _ => self.values[&(term, false)],
        }
    }

    fn part_count(&self, term: TermId) -> Option<usize> {
        self.export.parts.get(&self.body.terms[term].kind.op()?).copied()
    }

    /// The values of some operands. One of several parts gives them all.
    fn spread(&mut self, operands: Vec<(TermId, bool)>) -> Vec<u8> {
        let mut values = Vec::new();
        for (term, takes_slot) in operands {
            match self.body.terms[term].kind {
                TermKind::Output { of, .. } if lists_parts(self.export, self.body, of) => {
                    values.extend(self.spread(self.operands_of(of)))
                }
                _ => {
                    let first = self.operand(term, takes_slot);
                    values.extend((first..).take(self.part_count(term).unwrap_or(1)));
                }
            }
        }
        values
    }

    /// The results of an instruction that something reads.
    fn read_results(&self, instruction: TermId) -> Vec<(TermId, OperandKind)> {
        let inputs = self.body.terms.iter().flat_map(|term| term.kind.inputs());
        let read = BTreeSet::from_iter(inputs.chain(given(&self.selection.rule)));
        let result = |term: TermId| match self.body.terms[term].kind {
            TermKind::Output { of, index } if of == instruction => {
                Some((term, self.results_of(of)[index]))
            }
            _ => None,
        };
        read.into_iter().filter_map(result).collect()
    }

    fn read_fixed_results(&mut self, instruction: TermId) {
        for (term, kind) in self.read_results(instruction) {
            if let OperandKind::Fixed { register, class } = kind {
                let physical = self.operation(REGISTER, &[register], &[]);
                let copy = self.operation(COPY_TO, &[class], &[physical]);
                self.values.insert((term, false), copy);
            }
        }
    }

    /// Ends the program with the values that the rule gives.
    fn complete(&mut self) {
        let rule = &self.selection.rule;
        let (opcode, results) = match &rule.joint[..] {
            [] if self.part_count(rule.root).is_some() => {
                (COMPLETE_PARTS, rule.body.results.clone())
            }
            [] => (COMPLETE_MATCH, rule.body.results.clone()),
            members => (COMPLETE_JOINT, members.iter().map(|member| member.1).collect()),
        };
        let values = self.spread(results.into_iter().map(|term| (term, false)).collect());
        self.bytes.push(opcode);
        self.bytes.small(values.len());
        for (capture, value) in (self.selection.captures.len() as u8..).zip(values) {
            self.bytes
                .extend((opcode == COMPLETE_JOINT).then_some(capture).into_iter().chain([value]));
        }
    }

    fn statement(&mut self, term: TermId, morphs: bool) -> u8 {
        let operands = self.spread(self.operands_of(term));
        match self.body.terms[term].kind {
            TermKind::Instruction { index, access, .. } => {
                let access = access.map_or(0, |term| self.capture(term) + 1);
                let is_flags =
                    |result: &(TermId, OperandKind)| matches!(result.1, OperandKind::Flags(_));
                let keeps_flags = u8::from(self.read_results(term).iter().any(is_flags)) << 7;
                self.flags.take_if(|_| self.export.instructions[index].overwrites_flags);
                let skip = self.selection.zeroing_moves.get(&term).map(|&(source, whole, part)| {
                    self.bytes.extend([SKIP_IF_ZEROED, self.capture(source)]);
                    [whole, part, 0]
                        .into_iter()
                        .for_each(|number| self.bytes.number(number as u64));
                    self.bytes.len()
                });
                self.bytes.push(if morphs { MORPH_NODE_TO } else { EMIT_NODE });
                self.bytes.number(index as u64);
                self.bytes.push(access | keeps_flags);
                self.bytes.small(operands.len());
                self.bytes.extend(operands);
                let all = self.results_of(term).len();
                let results =
                    if morphs { Ok(self.body.results.len()) } else { self.output(term, all) };
                self.bytes.small(results.unwrap_or(0));
                if let Some(start) = skip {
                    self.bytes[start - 1] = (self.bytes.len() - start) as u8;
                }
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
}
