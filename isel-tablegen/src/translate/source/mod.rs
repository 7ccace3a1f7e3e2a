//! The side of a pattern that matches.
//!
//! A node becomes a generic operation only where both mean the same. Any other becomes an operation
//! of the target's own, which nothing makes until the user writes an expansion for it.

mod access;
mod declared;
mod generic;
mod leaves;

use super::nodes;
use super::operations::Operations;
use super::predicates::{Predicates, asks_anything};
use super::term::{Form, Term, spell_number};
use crate::cause::{Cause, CauseKind, Outcome, cannot};
use crate::machine::Machine;
use crate::machine::types::class_of;
use crate::names::Names;
use crate::pattern::facts::address;
use crate::pattern::tree::{Head, Node, Use};
use crate::records::Record;
use isel_ops::{Const, Type, signature};
use std::collections::HashMap;

/// What one of LLVM's names stands for.
#[derive(Clone)]
pub struct Binding<'a> {
    /// Several for a complex pattern.
    pub locals: Vec<String>,
    /// The name of the whole, for a second use in the pattern.
    whole: String,
    pub form: Form,
    /// As isel matches it, and as LLVM has it. They differ for some shift amounts and lane indices.
    pub types: Option<(Type, Type)>,
    pub checks: Vec<Record<'a>>,
    /// LLVM matches it whatever it is, even a constant.
    pub is_open: bool,
    node: (Head<'a>, Vec<Record<'a>>),
}

/// What a pattern does besides giving values.
#[derive(Clone, Copy, Default)]
pub struct Effects {
    pub loads: bool,
    pub stores: bool,
    pub updates: bool,
    pub other: bool,
}

pub struct Source<'a, 's> {
    machine: &'s Machine<'a>,
    operations: &'s mut Operations,
    /// The result ends in an instruction that leaves the block.
    branches: bool,
    /// Which of an access's address spaces this rule is for.
    space: usize,
    pub has_more_spaces: bool,
    pub locals: Names,
    pub bindings: HashMap<String, Binding<'a>>,
    /// The values that go to named registers.
    pub fixed: Vec<(String, usize, Type)>,
    pub guards: Vec<String>,
    pub effects: Effects,
    /// The C++ that blocks it.
    pub causes: Vec<Cause>,
}

fn has_bfloats(node: &Node) -> bool {
    node.types.iter().flatten().any(|ty| ty.is_bfloat())
}

/// Only such a node can be read as a part of its user.
fn is_unconditional(node: &Node) -> bool {
    !node.fragments.iter().any(|own| asks_anything(own.fragment))
}

/// A condition or a type that stands among the operands.
fn word<'a>(node: &Node<'a>) -> Option<&'a str> {
    let is_word =
        |own: &Record| own.is("CondCode") || (own.is("ValueType") && node.names.is_empty());
    node.record().filter(|own| is_word(own) && is_unconditional(node)).map(|own| own.name)
}

/// The arguments of a fragment, if it uses them all.
fn arguments<'n, 'a>(node: &'n Node<'a>, own: Use) -> Option<Vec<&'n Node<'a>>> {
    let all = node.walk();
    let find =
        |position| all.iter().copied().find(|it| it.argument_of.contains(&(own.serial, position)));
    (0..own.fragment.get("Operands").arguments().len()).map(find).collect()
}

impl<'a, 's> Source<'a, 's> {
    pub fn new(
        machine: &'s Machine<'a>,
        operations: &'s mut Operations,
        branches: bool,
        space: usize,
    ) -> Self {
        let (locals, bindings, fixed, guards, effects, causes) = Default::default();
        Source {
            machine,
            operations,
            branches,
            space,
            has_more_spaces: false,
            locals,
            bindings,
            fixed,
            guards,
            effects,
            causes,
        }
    }

    pub fn root(&mut self, node: &Node<'a>) -> Outcome<Term<'a>> {
        let mut term = self.term(node, None, u32::MAX, true)?;
        term.shows_type = match term.form {
            Form::Generic(name) => nodes::signature(name, term.operands.len())
                .is_some_and(|it| matches!(it.results, [signature::Slot::Var(_)])),
            _ => term.is_constant() || matches!(term.form, Form::Supplied(_)),
        };
        Ok(term)
    }

    fn type_of(&self, node: &Node) -> Outcome<Option<Type>> {
        match node.ty() {
            _ if node.types.is_empty() || node.opcode() == "BasicBlock" => Ok(None),
            Some(ty) => ty.own().map(Some).ok_or_else(|| Cause::new(CauseKind::Type, ty.name)),
            None => cannot("a type that nothing settles"),
        }
    }

    /// It is matched as a `wanted`, if that is given. Its user reads only the low `read` bits.
    fn term(
        &mut self,
        node: &Node<'a>,
        wanted: Option<Type>,
        read: u32,
        is_root: bool,
    ) -> Outcome<Term<'a>> {
        let stated = self.type_of(node)?;
        let (ty, identity) =
            (wanted.or(stated), (node.head, node.fragments.iter().map(|it| it.fragment).collect()));
        if let Some(known) = node.names.iter().find_map(|name| self.bindings.get(name)).cloned() {
            let is_plain = node.fragments.is_empty() && !matches!(node.head, Head::Apply(_));
            if (!is_plain && known.node != identity) || known.types.map(|it| it.0) != ty {
                return cannot("one name for two different patterns");
            }
            let (name, argument_of) = (Some(known.whole.clone()), node.argument_of.clone());
            self.bindings.extend(node.names.iter().map(|name| (name.clone(), known.clone())));
            return Ok(Term { name, argument_of, ..Term::new(Form::Again, ty, Vec::new()) });
        }
        let mut term = self.unnamed(node, ty, read, is_root)?;
        let is_target_s = |own: &&Use| {
            own.fragment.serial().is_none()
                && own.fragment.places().all(|place| place.0 != "TargetSelectionDAG.td")
        };
        (term.fragment, term.argument_of) =
            (node.fragments.iter().rfind(is_target_s).copied(), node.argument_of.clone());
        let Some(name) = node.names.last() else { return Ok(term) };
        let whole = term.name.get_or_insert_with(|| self.locals.fresh(name)).clone();
        let (locals, form) = match &term.form {
            _ if node.complex().is_some() => (
                term.operands.iter().filter_map(|part| part.name.clone()).collect(),
                term.form.clone(),
            ),
            Form::Generic(_) | Form::Own(_) | Form::Supplied(_) => {
                (vec![whole.clone()], Form::Value)
            }
            leaf => (vec![whole.clone()], leaf.clone()),
        };
        let is_open = term.form == Form::Value && node.record().and_then(class_of).is_none();
        let binding = Binding {
            locals,
            whole,
            form,
            types: ty.zip(stated),
            checks: term.checks.clone(),
            is_open,
            node: identity,
        };
        self.bindings.extend(node.names.iter().map(|name| (name.clone(), binding.clone())));
        Ok(term)
    }

    fn unnamed(
        &mut self,
        node: &Node<'a>,
        ty: Option<Type>,
        read: u32,
        is_root: bool,
    ) -> Outcome<Term<'a>> {
        let own = self.machine.own;
        if let Some(at) = node.fragments.iter().rposition(|it| own.supplies(it.fragment.name))
            && let Some(operands) = arguments(node, node.fragments[at])
                .filter(|all| !all.iter().any(|it| std::ptr::eq(*it, node)))
        {
            let term = self.supplied(node.fragments[at].fragment, node, ty, &operands)?;
            return Ok(self.without_predicates(&node.fragments[at + 1..], term));
        }
        let term = match node.head {
            Head::Int(value) => {
                let value = Const::new(value, ty.map_or(64, Type::bits));
                let number =
                    if value.width() == 1 { value.unsigned() as i64 } else { value.signed() };
                Term::new(Form::Literal(spell_number(number)), ty, Vec::new())
            }
            Head::Any => Term::new(Form::Value, ty, Vec::new()),
            Head::Leaf(record) | Head::Apply(record) => {
                match node.opcode().trim_start_matches("Target") {
                    "Constant" => return self.constant(node, ty),
                    "ConstantFP" => return self.float(node, ty),
                    _ if let Some(place) = self.place(node, ty) => place,
                    "CONDCODE" => return cannot("a condition that is passed on"),
                    _ if record.is("ComplexPattern") => self.complex(record, node, ty)?,
                    _ if own.supplies(record.name) => {
                        self.supplied(record, node, ty, &Vec::from_iter(&node.children))?
                    }
                    _ if record.is("SDNode") || record.is("Intrinsic") => {
                        return self.operation(record, node, ty, read, is_root);
                    }
                    _ => self.leaf(record, node, ty)?,
                }
            }
        };
        Ok(self.without_predicates(&node.fragments, term))
    }

    /// For a term that cannot say what these fragments ask, if they ask anything.
    fn without_predicates(&mut self, fragments: &[Use], term: Term<'a>) -> Term<'a> {
        let asking = fragments.iter().map(|own| own.fragment).filter(|&own| asks_anything(own));
        self.causes.extend(asking.map(|own| Cause::of(CauseKind::Predicate, own)));
        term
    }

    fn supplied(
        &mut self,
        record: Record<'a>,
        node: &Node<'a>,
        ty: Option<Type>,
        operands: &[&Node<'a>],
    ) -> Outcome<Term<'a>> {
        for inner in node.walk() {
            let has = |property| {
                inner
                    .record()
                    .is_some_and(|own| own.is("SDNode") && own.lists("Properties", property))
            };
            self.effects.loads |= has("SDNPMayLoad");
            self.effects.stores |= has("SDNPMayStore");
        }
        let operands = operands.iter().map(|operand| self.term(operand, None, u32::MAX, false));
        let operands = operands.map(|term| term.map(|term| Term { shows_type: true, ..term }));
        Ok(Term::new(Form::Supplied(record.name.to_owned()), ty, operands.collect::<Outcome<_>>()?))
    }

    fn operation(
        &mut self,
        record: Record<'a>,
        node: &Node<'a>,
        ty: Option<Type>,
        read: u32,
        is_root: bool,
    ) -> Outcome<Term<'a>> {
        let predicates = Predicates::of(node, &mut self.causes);
        let generic = match address(node) {
            Some(address) => self.access(node, address, ty, &predicates)?,
            None if node.types.len() > 1 || predicates.access.is_some() => None,
            None => self.generic(node, ty, read)?,
        };
        let mut term = generic.map_or_else(|| self.own(record, node, &predicates, is_root), Ok)?;
        term.attributes.extend(predicates.attributes);
        Ok(term)
    }
}
