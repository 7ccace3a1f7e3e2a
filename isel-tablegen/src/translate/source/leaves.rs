//! The leaves of a pattern: values, constants, places and complex patterns.

use super::{Binding, Source, has_bfloats, word};
use crate::cause::{Cause, CauseKind, Outcome, cannot};
use crate::machine::immediates::{code_of, condition};
use crate::pattern::tree::{Head, Node};
use crate::records::Record;
use crate::translate::predicates::exact_float;
use crate::translate::term::{Form, Term};
use isel_ops::Type;

impl<'a> Source<'a, '_> {
    /// A label, a stack slot or a symbol, if it is one.
    pub(super) fn place(&mut self, node: &Node<'a>, ty: Option<Type>) -> Option<Term<'a>> {
        let leaf = |form| Term::new(form, ty, Vec::new());
        let test = match node.opcode().trim_start_matches("Target") {
            "BasicBlock" => return Some(leaf(Form::Label)),
            "FrameIndex" => return Some(leaf(Form::Slot)),
            // isel does not tell these four apart.
            "GlobalAddress" | "ExternalSymbol" | "JumpTable" | "MCSymbol" => {
                "$.thread_model().is_none() && !$.is_block() && !$.is_pooled()"
            }
            "GlobalTLSAddress" => "$.thread_model().is_some()",
            "BlockAddress" => "$.is_block()",
            "ConstantPool" => "$.is_pooled()",
            _ => return None,
        };
        let name = self.locals.fresh(node.names.last().map_or("address", |name| name));
        self.guards.push(test.replace('$', &name));
        Some(Term { name: Some(name), ..leaf(Form::Symbol) })
    }

    /// A record that is no node.
    pub(super) fn leaf(
        &mut self,
        record: Record<'a>,
        node: &Node<'a>,
        ty: Option<Type>,
    ) -> Outcome<Term<'a>> {
        let leaf = |form| Term::new(form, ty, Vec::new());
        match () {
            _ if matches!(record.name, "immAllOnesV" | "immAllZerosV") => {
                let lane = ty.map(|vector| self.machine.lane_register(vector));
                let number =
                    Form::Literal(if record.name == "immAllOnesV" { "-1" } else { "0" }.to_owned());
                Ok(Term::new(Form::Generic("splat"), ty, vec![Term::new(number, lane, Vec::new())]))
            }
            _ if record.is("Register") => {
                let (Some(register), Some(ty)) = (self.machine.registers.find(record.name), ty)
                else {
                    return cannot("a register without a type");
                };
                let name = self.locals.fresh(&format!("{}_value", record.name.to_lowercase()));
                self.fixed.push((name.clone(), register, ty));
                Ok(Term { name: Some(name), ..leaf(Form::Value) })
            }
            _ if !node.children.is_empty() || word(node).is_some() => {
                cannot(format!("`{}` in a pattern", record.name))
            }
            _ => Ok(leaf(Form::Value)),
        }
    }

    pub(super) fn constant(&mut self, node: &Node<'a>, ty: Option<Type>) -> Outcome<Term<'a>> {
        let checks =
            node.fragments.iter().map(|own| own.fragment).filter(|&own| code_of(own).is_some());
        let checks: Vec<Record> = checks.collect();
        self.causes
            .extend(checks.iter().filter_map(|&leaf| condition(leaf, self.machine.own).err()));
        Ok(Term { checks, ..Term::new(Form::Const, ty, Vec::new()) })
    }

    pub(super) fn float(&mut self, node: &Node<'a>, ty: Option<Type>) -> Outcome<Term<'a>> {
        let mut tests =
            node.fragments.iter().map(|own| own.fragment).filter(|&own| code_of(own).is_some());
        match (tests.next().and_then(exact_float), tests.next()) {
            (Some(value), None) if !has_bfloats(node) => {
                Ok(Term::new(Form::Literal(format!("{value:?}")), ty, Vec::new()))
            }
            _ if ty.is_some_and(|ty| ty.bits() > 64) => cannot("a constant of more than 64 bits"),
            _ => {
                let term = self.constant(node, ty)?;
                let unread =
                    term.checks.iter().filter(|leaf| !self.machine.own.declares("fn", leaf.name));
                self.causes.extend(unread.map(|&leaf| Cause::of(CauseKind::Predicate, leaf)));
                Ok(term)
            }
        }
    }

    /// Its operands are names for what it finds.
    pub(super) fn complex(
        &mut self,
        record: Record<'a>,
        node: &Node<'a>,
        ty: Option<Type>,
    ) -> Outcome<Term<'a>> {
        if !self.machine.own.supplies(record.name) {
            self.causes.push(Cause::of(CauseKind::ComplexPattern, record));
        }
        let (count, form) = (
            record.int("NumOperands").unwrap_or(0).clamp(0, 32) as usize,
            Form::Supplied(record.name.to_owned()),
        );
        let (mut parts, mut children) = (Vec::new(), node.children.iter());
        while parts.len() < count {
            let child = children.next();
            let names = child.map_or(&[][..], |child| &child.names);
            // An operand of several parts takes as many of what is found.
            let width = child.map_or(1, Node::width);
            let mut name_of = |position: usize| match names.last() {
                Some(name) if width == 1 => self.locals.fresh(name),
                Some(name) => self.locals.fresh(&format!("{name}_{}", position - parts.len())),
                None => match node.names.last().map_or("part", |name| name) {
                    whole if count == 1 => self.locals.fresh(whole),
                    whole => self.locals.fresh(&format!("{whole}_{position}")),
                },
            };
            let locals: Vec<_> = (parts.len()..count).take(width).map(&mut name_of).collect();
            let binding = Binding {
                locals: locals.clone(),
                whole: locals[0].clone(),
                form: form.clone(),
                types: None,
                checks: Vec::new(),
                is_open: false,
                node: (Head::Any, Vec::new()),
            };
            if names
                .iter()
                .any(|name| self.bindings.insert(name.clone(), binding.clone()).is_some())
            {
                return cannot("one name for two different patterns");
            }
            let part =
                |local| Term { name: Some(local), ..Term::new(Form::Value, None, Vec::new()) };
            parts.extend(locals.into_iter().map(part));
        }
        Ok(Term::new(form, ty, parts))
    }
}
