//! The code that emits a rule's result, and that prepares the operations in it.

use super::captures::{Captures, holder, is_value};
use super::terms::{Reader, commas, option_text};
use crate::machine::{Machine, OperandKind};
use crate::spell::op_path;
use isel_ops::Type;
use isel_ops::describe::{Rest, Rule, TermId, TermKind};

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
}

/// The body of `fn(e, c, opcodes)`, and the instructions to pass as `opcodes`.
pub fn emit(machine: &Machine, rule: &Rule, captures: &Captures) -> (String, Vec<usize>) {
    let mut emitter = Emitter {
        machine,
        rule,
        captures,
        values: String::new(),
        statements: String::new(),
        variables: Vec::new(),
        opcodes: Vec::new(),
    };
    for term in (0..rule.body.terms.len()).filter(|&term| !rule.body.terms[term].matched) {
        if let Some(value) = emitter.statement(term) {
            let name = emitter.declare(term, false);
            emitter.statements += &format!("let {name} = {value};");
        }
    }
    for (index, &result) in rule.body.results.iter().enumerate() {
        let value = emitter.operand(result, false);
        emitter.statements += &format!("e.define({index}, {value});");
    }
    (emitter.values + &emitter.statements, emitter.opcodes)
}

impl Emitter<'_> {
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
            let name = self.declare(usize::MAX, false);
            self.statements += &format!("let {name} = e.flags({});", self.node(term));
            return name;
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
            TermKind::Output { of, index } => self.output(*of, *index),
            _ => self.variable(term, false).unwrap_or_default(),
        }
    }

    fn results(&self, term: TermId) -> &[OperandKind] {
        if let TermKind::Instruction { index, .. } = self.rule.body.terms[term].kind {
            &self.machine.instructions[index].results
        } else {
            &[]
        }
    }

    fn output(&self, of: TermId, index: usize) -> String {
        let results = self.results(of);
        if let OperandKind::Flags(register) = results[index] {
            return format!("e.physical({register})");
        }
        let earlier = results[..index].iter().filter(|kind| !matches!(kind, OperandKind::Flags(_)));
        format!("{}.get({})", self.variable(of, false).unwrap_or_default(), earlier.count())
    }

    /// Whether something reads the flags that an instruction sets.
    fn keeps_flags(&self, instruction: TermId) -> bool {
        let body = &self.rule.body;
        let is_flags = |term: TermId| matches!(body.terms[term].kind, TermKind::Output { of, index } if of == instruction && matches!(self.results(of)[index], OperandKind::Flags(_)));
        body.terms
            .iter()
            .flat_map(|term| term.kind.inputs())
            .chain(body.results.iter().copied())
            .any(is_flags)
    }

    /// The expression that emits a term, if it is one that emits something.
    fn statement(&mut self, term: TermId) -> Option<String> {
        Some(match &self.rule.body.terms[term].kind {
            TermKind::Instruction { index, operands, access } => {
                let kinds = &self.machine.instructions[*index].operands;
                let takes_slot = |kind: &OperandKind| {
                    matches!(kind, OperandKind::Register { takes_slot: true, .. })
                };
                let operands = operands.iter().zip(kinds);
                let operands = commas(
                    operands.map(|(&operand, kind)| self.operand(operand, takes_slot(kind))),
                );
                let access = option_text(access.map(|term| self.node(term)));
                let (opcode, keeps_flags) = (self.opcodes.len(), self.keeps_flags(term));
                self.opcodes.push(*index);
                format!("e.instruction(opcodes[{opcode}], &[{operands}], {access}, {keeps_flags})")
            }
            TermKind::Pooled(constant) => format!("e.pooled({})", self.node(*constant)),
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

/// The body of `fn(p)`, if the result has operations or constants that other rules select.
pub fn prepare(machine: &Machine, rule: &Rule, captures: &Captures) -> Option<String> {
    let body = &rule.body;
    if captures.made.is_empty() {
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
    Some(statements.chain(required).collect())
}
