//! Constants and complex patterns.

use super::{Binding, Source, has_bfloats};
use crate::cause::{Cause, CauseKind, Outcome, cannot};
use crate::machine::immediates::{code_of, condition};
use crate::pattern::tree::{Head, Node};
use crate::records::Record;
use crate::translate::predicates::{Predicates, exact_float};
use crate::translate::term::{Form, Term};
use isel_ops::Type;

impl<'a> Source<'a, '_> {
    pub(super) fn without_predicates(
        &mut self,
        node: &Node<'a>,
        term: Term<'a>,
    ) -> Outcome<Term<'a>> {
        let predicates = Predicates::of(node, &mut self.causes);
        if let (false, Some(own)) = (predicates.attributes.is_empty(), node.fragments.last()) {
            self.causes.push(Cause::of(CauseKind::Predicate, own.fragment));
        }
        Ok(term)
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
        let mut parts = Vec::new();
        for position in 0..count {
            let names = node.children.get(position).map_or(&[][..], |child| &child.names);
            let whole = node.names.last().map_or("part", |name| name);
            let wanted = names.last().cloned().unwrap_or_else(|| {
                if count == 1 { whole.to_owned() } else { format!("{whole}_{position}") }
            });
            let local = self.locals.fresh(&wanted);
            let (locals, node) = (vec![local.clone()], (Head::Any, Vec::new()));
            let binding = Binding {
                locals,
                whole: local.clone(),
                form: form.clone(),
                types: None,
                checks: Vec::new(),
                is_open: false,
                node,
            };
            if names
                .iter()
                .any(|name| self.bindings.insert(name.clone(), binding.clone()).is_some())
            {
                return cannot("one name for two different patterns");
            }
            parts.push(Term { name: Some(local), ..Term::new(Form::Value, None, Vec::new()) });
        }
        self.without_predicates(node, Term::new(form, ty, parts))
    }
}
