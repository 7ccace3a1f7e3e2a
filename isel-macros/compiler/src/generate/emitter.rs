//! The code that emits a rule's result, and that prepares the operations in it.

use super::captures::{Captures, holder, is_value};
use super::terms::{Reader, int, op_constant, option};
use crate::machine::{Machine, OperandKind};
use isel_ops::Type;
use isel_ops::describe::{Rest, Rule, TermId, TermKind};
use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident, quote};

struct Emitter<'a> {
    machine: &'a Machine<'a>,
    rule: &'a Rule,
    captures: &'a Captures,
    /// Values come first: making a constant might overwrite flags.
    values: TokenStream,
    statements: TokenStream,
    /// The variable of each term that has one, and whether it may be a stack slot.
    variables: Vec<((TermId, bool), Ident)>,
    opcodes: Vec<usize>,
}

/// The body of `fn(e, c, opcodes)`, and the instructions to pass as `opcodes`.
pub fn emit(machine: &Machine, rule: &Rule, captures: &Captures) -> (TokenStream, Vec<usize>) {
    let (values, statements) = (TokenStream::new(), TokenStream::new());
    let mut emitter = Emitter {
        machine,
        rule,
        captures,
        values,
        statements,
        variables: Vec::new(),
        opcodes: Vec::new(),
    };
    for term in (0..rule.body.terms.len()).filter(|&term| !rule.body.terms[term].matched) {
        if let Some(value) = emitter.statement(term) {
            let name = emitter.declare(term, false);
            emitter.statements.extend(quote!(let #name = #value;));
        }
    }
    for (index, &result) in rule.body.results.iter().enumerate() {
        let (index, value) = (int(index), emitter.operand(result, false));
        emitter.statements.extend(quote!(e.define(#index, #value);));
    }
    let Emitter { values, statements, opcodes, .. } = emitter;
    (quote!(#values #statements), opcodes)
}

impl Emitter<'_> {
    fn node(&self, term: TermId) -> TokenStream {
        let position = int(self.captures.position(holder(self.rule, term)));
        quote!(c[#position])
    }

    fn variable(&self, term: TermId, takes_slot: bool) -> Option<TokenStream> {
        self.variables
            .iter()
            .find(|variable| variable.0 == (term, takes_slot))
            .map(|variable| variable.1.to_token_stream())
    }

    fn declare(&mut self, term: TermId, takes_slot: bool) -> Ident {
        let name = format_ident!("v{}", self.variables.len());
        self.variables.push(((term, takes_slot), name.clone()));
        name
    }

    fn operand(&mut self, term: TermId, takes_slot: bool) -> TokenStream {
        let (body, node) = (&self.rule.body, self.node(term));
        if is_value(self.rule, term) && body.types_of(term) == [Type::FLAGS] {
            let name = self.declare(usize::MAX, false);
            self.statements.extend(quote!(let #name = e.flags(#node);));
            return name.into_token_stream();
        } else if is_value(self.rule, term) {
            return self.variable(term, takes_slot).unwrap_or_else(|| {
                let name = self.declare(term, takes_slot);
                self.values.extend(if takes_slot {
                    quote!(let #name = e.base(#node);)
                } else {
                    quote!(let #name = e.value(#node);)
                });
                name.into_token_stream()
            });
        }
        match &body.terms[term].kind {
            TermKind::Input { .. } => quote!(e.immediate(#node)),
            TermKind::Literal(value) => {
                let value = int(*value);
                quote!(e.number(#value))
            }
            TermKind::Transform(call) => {
                let call =
                    Reader { rule: self.rule, node: &|term| self.node(term), root_type: None }
                        .call(call);
                quote!(e.number(e.ask(|m| #call)))
            }
            TermKind::Register(register) => physical(*register),
            TermKind::NoRegister => quote!(Operand::NoRegister),
            TermKind::Relocated { symbol, relocation } => {
                let (symbol, relocation) = (self.operand(*symbol, false), int(*relocation));
                quote!(e.relocated(#symbol, #relocation))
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

    fn output(&self, of: TermId, index: usize) -> TokenStream {
        let results = self.results(of);
        if let OperandKind::Flags(register) = results[index] {
            return physical(register);
        }
        let (outputs, position) = (
            self.variable(of, false),
            int(results[..index]
                .iter()
                .filter(|kind| !matches!(kind, OperandKind::Flags(_)))
                .count()),
        );
        quote!(#outputs.get(#position))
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
    fn statement(&mut self, term: TermId) -> Option<TokenStream> {
        Some(match &self.rule.body.terms[term].kind {
            TermKind::Instruction { index, operands, access } => {
                let kinds = &self.machine.instructions[*index].operands;
                let takes_slot = |kind: &OperandKind| {
                    matches!(kind, OperandKind::Register { takes_slot: true, .. })
                };
                let operands: Vec<TokenStream> = operands
                    .iter()
                    .zip(kinds)
                    .map(|(&operand, kind)| self.operand(operand, takes_slot(kind)))
                    .collect();
                let (opcode, access, keeps_flags) = (
                    int(self.opcodes.len()),
                    option(access.map(|term| self.node(term))),
                    self.keeps_flags(term),
                );
                self.opcodes.push(*index);
                quote!(e.instruction(opcodes[#opcode], &[#(#operands),*], #access, #keeps_flags))
            }
            TermKind::Pooled(constant) => {
                let node = self.node(*constant);
                quote!(e.pooled(#node))
            }
            TermKind::UndefinedIn { class } => {
                let class = int(*class);
                quote!(e.undefined(Class(#class)))
            }
            TermKind::Extract { whole, class, part } => {
                let (whole, part, class) = (self.operand(*whole, false), int(*part), int(*class));
                quote!(e.extract(#whole, #part, #class))
            }
            TermKind::CopyTo { value, class } => {
                let (value, class) = (self.operand(*value, false), int(*class));
                quote!(e.copy_to(#class, #value))
            }
            TermKind::Sequence { class, parts, rest } => {
                let class = int(*class);
                let (indices, values): (Vec<_>, Vec<_>) = parts
                    .iter()
                    .map(|&(part, value)| (int(part), self.operand(value, false)))
                    .unzip();
                match *rest {
                    Rest::Undefined => quote!(e.sequence(#class, &[#((#indices, #values)),*])),
                    Rest::Zero => quote!(e.zeroed(#class, #(#indices, #values)*)),
                    Rest::Of(whole) => {
                        let whole = self.operand(whole, false);
                        quote!({ let whole = #whole; #(let whole = e.insert(#class, whole, #indices, #values);)* whole })
                    }
                }
            }
            _ => return None,
        })
    }
}

fn physical(register: usize) -> TokenStream {
    let register = int(register);
    quote!(e.physical(#register))
}

/// The body of `fn(p)`, if the result has operations or constants that other rules select.
pub fn prepare(machine: &Machine, rule: &Rule, captures: &Captures) -> Option<TokenStream> {
    let body = &rule.body;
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
        Ok(position) => format_ident!("v{position}").into_token_stream(),
        Err(_) => {
            let position = int(captures.position(holder(rule, term)));
            quote!(p.capture(#position))
        }
    };
    let reader = Reader { rule, node: &node, root_type: None };
    let statements = needed.iter().map(|&term| {
        let (name, ty) = (node(term), reader.ty(term));
        let TermKind::Operation { op, operands, attributes } = &body.terms[term].kind else {
            let number = reader.number(term);
            return quote!(let #name = p.constant(p.ask(|m| #ty), p.ask(|m| #number)););
        };
        let (op, operands, attributes) = (op_constant(machine, *op), operands.iter().map(|&operand| node(operand)), reader.attributes(attributes, None));
        quote!(let #name = p.operation(#op, p.ask(|m| #ty), &[#(#operands),*], p.ask(|m| #attributes));)
    });
    let required = captures.made.iter().map(|&term| node(term));
    (!needed.is_empty()).then(|| quote!(#(#statements)* #(p.require(#required);)*))
}
