//! The code that emits a rule's result, and that prepares the operations in it.

use super::captures::{Captures, given, holder, is_value};
use super::instructions::moved_operand;
use super::terms::{Reader, commas, option_text};
use crate::machine::{Instruction, Machine, OperandKind};
use crate::spell::op_path;
use isel_ops::Type;
use isel_ops::describe::{Rest, Rule, Term, TermId, TermKind};
use std::collections::HashMap;

struct Emitter<'a> {
    machine: &'a Machine<'a>,
    rule: &'a Rule,
    captures: &'a Captures,
    /// Values come first: making a constant might overwrite flags.
    values: String,
    statements: String,
    /// The term of each variable, and whether it may be a stack slot.
    variables: Vec<(TermId, bool)>,
    opcodes: Vec<usize>,
    /// The operation whose flags are set and not yet overwritten, and their variable.
    flags: Option<(TermId, String)>,
}

/// The body of `fn(e, c, opcodes)`, and the instructions to pass as `opcodes`.
pub fn emit(machine: &Machine, rule: &Rule, captures: &Captures) -> (String, Vec<usize>) {
    let mut emitter = Emitter::new(machine, rule, captures);
    for term in (0..rule.body.terms.len()).filter(|&term| !rule.body.terms[term].matched) {
        if let Some(value) = emitter.statement(term) {
            let name = emitter.declare(term, false);
            emitter.statements += &format!("let {name} = {value};");
            emitter.read_fixed_results(term);
        }
    }
    emitter.define_results();
    (emitter.values + &emitter.statements, emitter.opcodes)
}

/// For each move that is left out where its operand is zeroed already: see [`Emitter::zeroing_move`].
pub fn zeroing_moves(
    machine: &Machine,
    rule: &Rule,
    captures: &Captures,
) -> HashMap<TermId, (TermId, usize, usize)> {
    let emitter = Emitter::new(machine, rule, captures);
    let found = |(term, own): (TermId, &Term)| {
        Some((term, emitter.zeroing_move(term, &own.kind.inputs())?))
    };
    rule.body.terms.iter().enumerate().filter_map(found).collect()
}

impl<'a> Emitter<'a> {
    fn new(machine: &'a Machine<'a>, rule: &'a Rule, captures: &'a Captures) -> Self {
        let (values, statements) = Default::default();
        Emitter {
            machine,
            rule,
            captures,
            values,
            statements,
            variables: Vec::new(),
            opcodes: Vec::new(),
            flags: None,
        }
    }

    fn define_results(&mut self) {
        let Emitter { machine, rule, captures, .. } = *self;
        let is_compound =
            rule.body.terms[rule.root].kind.op().is_some_and(|op| machine.parts_of(op).is_some());
        for (index, &result) in
            rule.body.results.iter().enumerate().filter(|_| rule.joint.is_empty())
        {
            let value = self.operand(result, false);
            self.statements += &match is_compound {
                true => format!("e.define_parts(&[{value}]);"),
                false => format!("e.define({index}, {value});"),
            };
        }
        for (capture, &(_, result)) in
            (captures.terms.len() + captures.made.len()..).zip(&rule.joint)
        {
            let value = self.operand(result, false);
            self.statements += &format!("e.define_joint(c[{capture}], {value});");
        }
    }

    fn instruction_of(&self, term: TermId) -> Option<&'a Instruction<'a>> {
        let TermKind::Instruction { index, .. } = self.rule.body.terms[term].kind else {
            return None;
        };
        Some(&self.machine.instructions[index])
    }

    /// The terms of those results of an instruction that something reads, with their kinds.
    fn read_results(&self, instruction: TermId) -> Vec<(TermId, OperandKind)> {
        let terms = &self.rule.body.terms;
        let read = || terms.iter().flat_map(|term| term.kind.inputs()).chain(given(self.rule));
        let result = |term: TermId| match terms[term].kind {
            TermKind::Output { of, index }
                if of == instruction && read().any(|input| input == term) =>
            {
                Some((term, self.instruction_of(of)?.results[index]))
            }
            _ => None,
        };
        (instruction..terms.len()).filter_map(result).collect()
    }

    /// Copies them out before another instruction overwrites them.
    fn read_fixed_results(&mut self, instruction: TermId) {
        let is_fixed = |kind: &OperandKind| matches!(kind, OperandKind::Fixed { .. });
        if !self.instruction_of(instruction).is_some_and(|it| it.results.iter().any(is_fixed)) {
            return;
        }
        for (term, kind) in self.read_results(instruction) {
            if let OperandKind::Fixed { register, class } = kind {
                let name = self.declare(term, false);
                self.statements +=
                    &format!("let {name} = e.copy_to({class}, e.physical({register}));");
            }
        }
    }

    /// The members of an array that holds the parts of an operand.
    fn spread(&self, array: &str, parts: usize) -> String {
        commas(
            (0..self.machine.instructions[parts].operands.len())
                .map(|part| format!("{array}[{part}]")),
        )
    }

    /// If an instruction only moves a value so that the rest of a register is zero: that value, and
    /// the classes of the whole and of the part.
    fn zeroing_move(&self, term: TermId, operands: &[TermId]) -> Option<(TermId, usize, usize)> {
        let instruction = self.instruction_of(term).filter(|it| it.zeroes.is_some())?;
        let source = operands[moved_operand(self.machine, instruction)?];
        let ([(result, OperandKind::Register { class: part, .. })], terms) =
            (&self.read_results(term)[..], &self.rule.body.terms)
        else {
            return None;
        };
        let whole = terms.iter().find_map(|term| match &term.kind {
            TermKind::Sequence { class, parts, rest: Rest::Zero } if parts[0].1 == *result => {
                Some(*class)
            }
            _ => None,
        })?;
        (terms[source].matched && is_value(self.rule, source)).then_some((source, whole, *part))
    }

    fn node(&self, term: TermId) -> String {
        format!("c[{}]", self.captures.position(holder(self.rule, term)))
    }

    fn variable(&self, term: TermId, takes_slot: bool) -> Option<String> {
        let number = self.variables.iter().position(|&variable| variable == (term, takes_slot))?;
        Some(format!("v{number}"))
    }

    fn declare(&mut self, term: TermId, takes_slot: bool) -> String {
        self.variables.push((term, takes_slot));
        format!("v{}", self.variables.len() - 1)
    }

    fn operand(&mut self, term: TermId, takes_slot: bool) -> String {
        let body = &self.rule.body;
        if is_value(self.rule, term) && body.types_of(term) == [Type::FLAGS] {
            if let Some((_, name)) = self.flags.as_ref().filter(|set| set.0 == term) {
                return name.clone();
            }
            let name = self.declare(usize::MAX, false);
            self.statements += &format!("let {name} = e.flags({});", self.node(term));
            self.flags = Some((term, name.clone()));
            return name;
        } else if let Some(parts) =
            body.terms[term].kind.op().and_then(|op| self.machine.parts_of(op))
        {
            let name = self.declare(term, false);
            let count = self.machine.instructions[parts].operands.len();
            self.values += &format!("let {name} = e.parts::<{count}>({});", self.node(term));
            return self.spread(&name, parts);
        } else if is_value(self.rule, term) {
            return self.variable(term, takes_slot).unwrap_or_else(|| {
                let name = self.declare(term, takes_slot);
                let method = if takes_slot { "base" } else { "value" };
                self.values += &format!("let {name} = e.{method}({});", self.node(term));
                name
            });
        }
        match &body.terms[term].kind {
            TermKind::Input { .. } => format!("e.immediate({})", self.node(term)),
            TermKind::Literal(value) => format!("e.number({value})"),
            TermKind::Transform(call) => {
                let reader =
                    Reader { rule: self.rule, node: &|term| self.node(term), root_type: None };
                format!("e.number(e.ask(|m| {}))", reader.call(call))
            }
            TermKind::Register(register) => format!("e.physical({register})"),
            TermKind::NoRegister => "Operand::NoRegister".to_owned(),
            TermKind::Relocated { symbol, relocation } => {
                format!("e.relocated({}, {relocation})", self.operand(*symbol, false))
            }
            TermKind::Output { of, index } => self.output(term, *of, *index),
            _ => self.variable(term, false).unwrap_or_default(),
        }
    }

    fn output(&self, term: TermId, of: TermId, index: usize) -> String {
        let results = self.instruction_of(of).map_or(&[][..], |instruction| &instruction.results);
        let all = self.variable(of, false).unwrap_or_default();
        match results[index] {
            OperandKind::Flags(register) => format!("e.physical({register})"),
            OperandKind::Fixed { .. } => self.variable(term, false).unwrap_or_default(),
            OperandKind::Compound(op) => {
                self.spread(&all, self.machine.parts_of(op).unwrap_or_default())
            }
            _ => {
                let earlier = results[..index]
                    .iter()
                    .filter(|kind| matches!(kind, OperandKind::Register { .. }));
                format!("{all}.get({})", earlier.count())
            }
        }
    }

    fn instruction(
        &mut self,
        term: TermId,
        index: usize,
        operands: &[TermId],
        access: Option<TermId>,
    ) -> String {
        let (machine, instruction) = (self.machine, &self.machine.instructions[index]);
        let takes_slot =
            |kind: &OperandKind| matches!(kind, OperandKind::Register { takes_slot: true, .. });
        let kinds = operands.iter().zip(&instruction.operands);
        let list = commas(kinds.map(|(&operand, kind)| self.operand(operand, takes_slot(kind))));
        if instruction.syntax.is_compound {
            return format!("[{list}]");
        }
        let writes_flags = machine.overwrites_flags(instruction);
        self.flags.take_if(|_| writes_flags);
        let keeps_flags = writes_flags
            && self.read_results(term).iter().any(|it| matches!(it.1, OperandKind::Flags(_)));
        let (opcode, access) =
            (self.opcodes.len(), option_text(access.map(|term| self.node(term))));
        self.opcodes.push(index);
        let emit = format!("e.instruction(opcodes[{opcode}], &[{list}], {access}, {keeps_flags})");
        match self.zeroing_move(term, operands) {
            Some((source, whole, part)) => {
                format!(
                    "e.already_zeroed({}, {whole}, {part}).unwrap_or_else(|| {emit})",
                    self.node(source)
                )
            }
            None => emit,
        }
    }

    /// The expression that emits a term, if it is one that emits something.
    fn statement(&mut self, term: TermId) -> Option<String> {
        Some(match &self.rule.body.terms[term].kind {
            TermKind::Instruction { index, operands, access } => {
                self.instruction(term, *index, operands, *access)
            }
            TermKind::Pooled(constant) => format!("e.pooled({})", self.node(*constant)),
            TermKind::Scratch => "e.scratch()".to_owned(),
            TermKind::UndefinedIn { class } => format!("e.undefined(Class({class}))"),
            TermKind::Extract { whole, class, part } => {
                format!("e.extract({}, {part}, {class})", self.operand(*whole, false))
            }
            TermKind::CopyTo { value, class } => {
                format!("e.copy_to({class}, {})", self.operand(*value, false))
            }
            TermKind::Sequence { class, parts, rest } => {
                let part = |&(index, value)| format!("{index}, {}", self.operand(value, false));
                let parts: Vec<String> = parts.iter().map(part).collect();
                match *rest {
                    Rest::Undefined => {
                        let parts = commas(parts.iter().map(|part| format!("({part})")));
                        format!("e.sequence({class}, &[{parts}])")
                    }
                    Rest::Zero => format!("e.zeroed({class}, {})", parts.concat()),
                    Rest::Of(whole) => {
                        let insert =
                            |part| format!("let whole = e.insert({class}, whole, {part});");
                        let inserts: String = parts.iter().map(insert).collect();
                        format!("{{ let whole = {}; {inserts} whole }}", self.operand(whole, false))
                    }
                }
            }
            _ => return None,
        })
    }
}

/// The body of `fn(p)`, if the result has operations or constants that other rules select, or
/// gives the values of other nodes too.
pub fn prepare(machine: &Machine, rule: &Rule, captures: &Captures) -> Option<String> {
    let body = &rule.body;
    if captures.made.is_empty() && rule.joint.is_empty() {
        return None;
    }
    let mut needed = captures.made.clone();
    for term in (0..body.terms.len()).rev() {
        if let (TermKind::Operation { operands, .. }, true) =
            (&body.terms[term].kind, needed.contains(&term))
        {
            needed.extend(
                operands
                    .iter()
                    .map(|&operand| holder(rule, operand))
                    .filter(|&operand| !body.terms[operand].matched),
            );
        }
    }
    needed.sort_unstable();
    needed.dedup();
    let node = |term: TermId| match needed.binary_search(&holder(rule, term)) {
        Ok(position) => format!("v{position}"),
        Err(_) => format!("p.capture({})", captures.position(holder(rule, term))),
    };
    let reader = Reader { rule, node: &node, root_type: None };
    let statements = needed.iter().map(|&term| {
        let (name, ty) = (node(term), reader.ty(term));
        let TermKind::Operation { op, operands, attributes } = &body.terms[term].kind else {
            let number = reader.number(term);
            return format!("let {name} = p.constant(p.ask(|m| {ty}), p.ask(|m| {number}));");
        };
        let (op, attributes) = (op_path(machine, *op), reader.attributes(attributes, None));
        let operands = commas(operands.iter().map(|&operand| node(operand)));
        format!(
            "let {name} = p.operation({op}, p.ask(|m| {ty}), &[{operands}], p.ask(|m| {attributes}));"
        )
    });
    let required = captures.made.iter().map(|&term| format!("p.require({});", node(term)));
    let joint = commas(rule.joint.iter().map(|member| op_path(machine, member.0)));
    let join = (!joint.is_empty()).then(|| format!("p.join(&[{joint}]);"));
    Some(statements.chain(required).chain(join).collect())
}
