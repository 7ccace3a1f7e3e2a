//! The side of a pattern that matches.
//!
//! A node becomes a generic operation only where both mean the same. Any other becomes an operation
//! of the target's own, which nothing makes until the user writes an expansion for it.

use super::nodes;
use super::operations::{Operation, Operations, Slot, intrinsic_name};
use super::predicates::{Extension, Predicates, exact_float};
use super::term::{Form, Term, spell_number};
use crate::cause::{Cause, CauseKind, Outcome, cannot};
use crate::machine::Machine;
use crate::machine::immediates::{code_of, condition};
use crate::machine::types::{ValueType, class_of};
use crate::names::Names;
use crate::pattern::facts::{address, spaces};
use crate::pattern::tree::{Head, Node, Use};
use crate::records::Record;
use isel_ops::signature::{self, Attributes};
use isel_ops::{Const, Type};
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

fn literal(node: &Node) -> Option<i64> {
    if let Head::Int(value) = node.head { Some(value) } else { None }
}

fn is_constant(node: &Node) -> bool {
    literal(node).is_some() || matches!(node.opcode(), "Constant" | "TargetConstant")
}

fn has_bfloats(node: &Node) -> bool {
    node.types.iter().flatten().any(|ty| ty.is_bfloat())
}

/// A condition or a type that stands among the operands.
fn word<'a>(node: &Node<'a>) -> Option<&'a str> {
    let is_word =
        |own: &Record| own.is("CondCode") || (own.is("ValueType") && node.names.is_empty());
    node.record().filter(is_word).map(|own| own.name)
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
        if let Some(&supplied) = node.fragments.iter().rfind(|it| own.supplies(it.fragment.name))
            && let Some(operands) = arguments(node, supplied)
                .filter(|all| !all.iter().any(|it| std::ptr::eq(*it, node)))
        {
            return self.supplied(supplied.fragment, node, ty, &operands);
        }
        let leaf = |form| Term::new(form, ty, Vec::new());
        let record = match node.head {
            Head::Int(value) => {
                let value = Const::new(value, ty.map_or(64, Type::bits));
                let number =
                    if value.width() == 1 { value.unsigned() as i64 } else { value.signed() };
                return Ok(leaf(Form::Literal(spell_number(number))));
            }
            Head::Any => return self.without_predicates(node, leaf(Form::Value)),
            Head::Leaf(record) | Head::Apply(record) => record,
        };
        let symbol = |test: Option<&str>, this: &mut Self| {
            let name = this.locals.fresh(node.names.last().map_or("address", |name| name));
            this.guards.extend(test.map(|test| format!("{name}.{test}")));
            this.without_predicates(node, Term { name: Some(name), ..leaf(Form::Symbol) })
        };
        match node.opcode().trim_start_matches("Target") {
            "Constant" => self.constant(node, ty),
            "ConstantFP" => self.float(node, ty),
            "BasicBlock" => Ok(leaf(Form::Label)),
            "CONDCODE" => cannot("a condition that is passed on"),
            "FrameIndex" => self.without_predicates(node, leaf(Form::Slot)),
            "GlobalAddress" | "ExternalSymbol" | "JumpTable" | "MCSymbol" => symbol(None, self),
            "GlobalTLSAddress" => symbol(Some("thread_model().is_some()"), self),
            "BlockAddress" => symbol(Some("is_block()"), self),
            "ConstantPool" => symbol(Some("is_pooled()"), self),
            _ if record.is("ComplexPattern") => self.complex(record, node, ty),
            _ if own.supplies(record.name) => {
                self.supplied(record, node, ty, &Vec::from_iter(&node.children))
            }
            _ if record.is("SDNode") || record.is("Intrinsic") => {
                self.operation(record, node, ty, read, is_root)
            }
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
            _ => self.without_predicates(node, leaf(Form::Value)),
        }
    }

    fn without_predicates(&mut self, node: &Node<'a>, term: Term<'a>) -> Outcome<Term<'a>> {
        let predicates = Predicates::of(node, &mut self.causes);
        if let (false, Some(own)) = (predicates.attributes.is_empty(), node.fragments.last()) {
            self.causes.push(Cause::of(CauseKind::Predicate, own.fragment));
        }
        Ok(term)
    }

    fn constant(&mut self, node: &Node<'a>, ty: Option<Type>) -> Outcome<Term<'a>> {
        let checks =
            node.fragments.iter().map(|own| own.fragment).filter(|&own| code_of(own).is_some());
        let checks: Vec<Record> = checks.collect();
        self.causes
            .extend(checks.iter().filter_map(|&leaf| condition(leaf, self.machine.own).err()));
        Ok(Term { checks, ..Term::new(Form::Const, ty, Vec::new()) })
    }

    fn float(&mut self, node: &Node<'a>, ty: Option<Type>) -> Outcome<Term<'a>> {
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

    /// Its operands are names for what it finds.
    fn complex(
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

    /// `None` if the types do not suit.
    fn apply(
        &mut self,
        name: &'static str,
        ty: Option<Type>,
        operands: &[&Node<'a>],
        pointer: Type,
    ) -> Outcome<Option<Term<'a>>> {
        let Some(signature) = nodes::signature(name, operands.len()) else { return Ok(None) };
        let (mut operands, mut types) = (operands.to_vec(), Vec::new());
        for (position, operand) in operands.iter_mut().enumerate() {
            let wanted = match (name, position) {
                ("shl" | "srl" | "sra" | "rotl" | "rotr", 1) | ("fshl" | "fshr", 2) => {
                    ty.filter(|ty| ty.is_int())
                }
                ("extract", 1) | ("insert", 2) => Some(Type::I32),
                _ => None,
            };
            // LLVM gives amounts and indices a type of their own.
            if let ("ZERO_EXTEND" | "SIGN_EXTEND" | "ANY_EXTEND" | "TRUNCATE", [inner]) =
                (operand.opcode(), &operand.children[..])
                && wanted.is_some()
                && self.type_of(inner)? == wanted
                && operand.names.is_empty()
            {
                *operand = inner;
            }
            let is_leaf = is_constant(operand)
                || (operand.complex().is_none() && !matches!(operand.head, Head::Apply(_)));
            types.push(wanted.filter(|_| is_leaf).or(self.type_of(operand)?));
        }
        if !nodes::admits(self.machine, signature, ty, &types, pointer) {
            return Ok(None);
        }
        let lane = ty.map_or(u32::MAX, |ty| ty.lane().bits());
        let mut told = signature.results.to_vec();
        let mut terms = Vec::new();
        for (position, (&operand, slot)) in operands.iter().zip(signature.operands).enumerate() {
            let mask = operands.get(1).and_then(|it| literal(it)).filter(|&mask| mask >= 0);
            let read = match (name, position, mask) {
                ("and", 0, Some(mask)) => 64 - mask.leading_zeros(),
                ("insert", 1, _) | ("splat" | "first_lane" | "build_vector", ..) => lane,
                _ => u32::MAX,
            };
            let shows_type = matches!(slot, signature::Slot::Var(_)) && !told.contains(slot);
            told.push(*slot);
            terms.push(Term { shows_type, ..self.term(operand, types[position], read, false)? });
        }
        Ok(Some(Term::new(Form::Generic(signature.name), ty, terms)))
    }

    fn compare(
        &mut self,
        ty: Option<Type>,
        [a, b, code]: [&Node<'a>; 3],
    ) -> Outcome<Option<Term<'a>>> {
        let Some(compared) = self.type_of(a)?.filter(|_| !has_bfloats(a)) else { return Ok(None) };
        let is_float = compared.lane().is_float();
        let Some(attributes) = word(code).and_then(|code| nodes::condition(code, is_float)) else {
            return Ok(None);
        };
        let name = [["icmp", "icmp_mask"], ["fcmp", "fcmp_mask"]][is_float as usize]
            [compared.is_vector() as usize];
        Ok(self
            .apply(name, ty, &[a, b], self.machine.pointer())?
            .map(|term| Term { attributes, ..term }))
    }

    fn generic(
        &mut self,
        node: &Node<'a>,
        ty: Option<Type>,
        read: u32,
    ) -> Outcome<Option<Term<'a>>> {
        let (operands, pointer) = (Vec::from_iter(&node.children), self.machine.pointer());
        let lanes = ty.map_or(0, Type::lanes) as i64;
        match (node.opcode(), &operands[..]) {
            (opcode, _) if let Some(name) = nodes::same(opcode) => {
                self.apply(name, ty, &operands, pointer)
            }
            (opcode, [vector, ..]) if let Some(name) = nodes::of_lanes(opcode) => {
                let lane = vector.ty().map_or(0, |vector| vector.lane_bits());
                match lane >= read.min(ty.map_or(0, Type::bits)) {
                    true => self.apply(name, ty, &operands, pointer),
                    false => Ok(None),
                }
            }
            ("SETCC", &[a, b, code]) => self.compare(ty, [a, b, code]),
            ("SELECT_CC", &[a, b, then, otherwise, code])
                if ty.is_some_and(|ty| self.machine.is_held(ty)) =>
            {
                let Some(truth) = self.compare(Some(self.machine.facts.boolean), [a, b, code])?
                else {
                    return Ok(None);
                };
                let [then, otherwise] =
                    [then, otherwise].map(|arm| self.term(arm, None, u32::MAX, false));
                Ok(Some(Term::new(Form::Generic("select"), ty, vec![truth, then?, otherwise?])))
            }
            ("SIGN_EXTEND_INREG", &[value, narrow]) => {
                let narrow = word(narrow)
                    .filter(|it| matches!(*it, "i8" | "i16" | "i32"))
                    .and_then(Type::from_name);
                let (Some(narrow), true) = (narrow, ty.is_some_and(|ty| self.machine.is_held(ty)))
                else {
                    return Ok(None);
                };
                let term = Term::new(
                    Form::Generic("sext_in"),
                    ty,
                    vec![self.term(value, None, narrow.bits(), false)?],
                );
                Ok(Some(Term { attributes: vec![narrow.to_string()], ..term }))
            }
            (opcode @ ("FP_TO_SINT_SAT" | "FP_TO_UINT_SAT"), &[value, limit])
                if word(limit) == node.ty().map(|ty| ty.lane) =>
            {
                self.apply(
                    if opcode == "FP_TO_SINT_SAT" { "fptosi_sat" } else { "fptoui_sat" },
                    ty,
                    &[value],
                    pointer,
                )
            }
            ("EXTRACT_SUBVECTOR", &[vector, start])
                if literal(start).is_some_and(|it| it == 0 || it == lanes) =>
            {
                self.apply(
                    if literal(start) == Some(0) { "low_half" } else { "high_half" },
                    ty,
                    &[vector],
                    pointer,
                )
            }
            ("BUILD_VECTOR", [first, rest @ ..]) => {
                let is_same = |other: &&Node| {
                    other.head == first.head
                        && (literal(first).is_some()
                            || (!first.names.is_empty() && other.names == first.names))
                };
                match rest.iter().all(is_same) {
                    true => self.apply("splat", ty, &[first], pointer),
                    false => self.apply("build_vector", ty, &operands, pointer),
                }
            }
            _ => Ok(None),
        }
    }

    fn access(
        &mut self,
        node: &Node<'a>,
        address: &Node<'a>,
        ty: Option<Type>,
        predicates: &Predicates,
    ) -> Outcome<Option<Term<'a>>> {
        let (opcode, pointer) = (node.opcode(), self.type_of(address)?);
        let value = if ty.is_some() { ty } else { self.type_of(&node.children[0])? };
        let (Some(name), Some(value), Some(pointer)) = (nodes::access(opcode), value, pointer)
        else {
            return Ok(None);
        };
        let kind =
            nodes::signature(name, 0).map_or(Attributes::None, |signature| signature.attributes);
        let narrow = match predicates.memory.or(predicates.memory_lane) {
            Some(memory) if Type::from_name(memory) == Some(value) => None,
            Some(memory @ ("i8" | "i16" | "i32"))
                if value.is_int() && !node.walk().into_iter().any(has_bfloats) =>
            {
                Type::from_name(memory)
            }
            None => None,
            Some(_) => return Ok(None),
        };
        // LLVM says nothing of the upper bits after any other narrow read.
        let is_extended = matches!(predicates.extension, Some(Extension::Sign | Extension::Zero));
        let is_narrow = predicates.extension.is_some() || predicates.truncates;
        let is_known =
            if narrow.is_some() { is_extended || kind == Attributes::Store } else { !is_narrow };
        let bytes = narrow.unwrap_or(value).bytes() as i64;
        // Without a stated ordering, LLVM's C++ may be adding the fences.
        let plainest = if opcode.starts_with("ATOMIC") { "relaxed" } else { "plain" };
        let mut orderings = predicates.orderings.clone().unwrap_or(vec![plainest]);
        orderings.retain(|own| kind.orderings().iter().any(|ordering| ordering.name() == *own));
        let pointers = &self.machine.facts.pointers;
        let mut known = spaces(node).unwrap_or_else(|| pointers.keys().copied().collect());
        known.retain(|space| pointers.get(space) == Some(&pointer));
        if !is_known
            || predicates.is_indexed
            || orderings.is_empty()
            || known.is_empty()
            || predicates.alignment > Some(bytes)
        {
            return Ok(None);
        }
        let Some(mut term) = self.apply(name, ty, &Vec::from_iter(&node.children), pointer)? else {
            return Ok(None);
        };
        let space = match spaces(node) {
            None if pointers.len() > 1 => {
                term.operands[(kind == Attributes::Store) as usize].shows_type = true;
                Some("space = _".to_owned())
            }
            _ => {
                self.has_more_spaces |= self.space + 1 < known.len();
                Some(known[self.space.min(known.len() - 1)])
                    .filter(|&space| space != 0)
                    .map(|space| format!("space = {space}"))
            }
        };
        let attributes = [
            narrow.map(|ty| ty.to_string()),
            Some(orderings.join(" | ")),
            space,
            predicates.alignment.map(|_| "aligned".to_owned()),
            predicates.is_unused.then(|| "unused".to_owned()),
        ];
        term.attributes = attributes.into_iter().flatten().collect();
        match kind {
            Attributes::Load => self.effects.loads = true,
            Attributes::Store => self.effects.stores = true,
            _ => self.effects.updates = true,
        }
        if let (Some(Extension::Sign), Some(narrow)) = (predicates.extension, narrow) {
            term = Term {
                attributes: vec![narrow.to_string()],
                ..Term::new(Form::Generic("sext_in"), ty, vec![term])
            };
        }
        Ok(Some(term))
    }

    fn own(
        &mut self,
        record: Record<'a>,
        node: &Node<'a>,
        predicates: &Predicates,
        is_root: bool,
    ) -> Outcome<Term<'a>> {
        let is_intrinsic = record.is("Intrinsic");
        let fixed: Vec<i64> = record
            .defs("IntrProperties")
            .filter(|it| it.is("ImmArg"))
            .filter_map(|it| it.int("ArgNo"))
            .collect();
        let mut name = predicates.access.unwrap_or(record).name.to_owned();
        let (mut slots, mut operands) = (Vec::new(), Vec::new());
        for (position, child) in (0..).zip(&node.children) {
            if let Some(word) = word(child) {
                name += &format!("_{word}");
                continue;
            }
            let mut term = self.term(child, None, u32::MAX, false)?;
            let can_be_fixed = term.is_constant()
                || (term.form == Form::Value && child.record().and_then(class_of).is_none());
            slots.push(match term.ty {
                None if term.form == Form::Label => Slot::Label,
                None => return cannot("an operand without a value"),
                Some(ty)
                    if can_be_fixed
                        && !ty.is_vector()
                        && (fixed.contains(&position) || !self.machine.is_held(ty)) =>
                {
                    if term.form == Form::Value {
                        term.form = Form::Const;
                        child.names.iter().for_each(|name| {
                            _ = self.bindings.get_mut(name).map(|it| it.form = Form::Const)
                        });
                    }
                    Slot::Const(ty)
                }
                Some(ty) => Slot::Value(self.held(ty)?),
            });
            operands.push(term);
        }
        let result = |ty: &Option<ValueType>| match ty {
            Some(ty) => self.held(ty.own().ok_or_else(|| Cause::new(CauseKind::Type, ty.name))?),
            None => cannot("a type that nothing settles"),
        };
        let results: Vec<Type> = node.types.iter().map(result).collect::<Outcome<_>>()?;
        let has = |property| {
            record.lists("Properties", property) || record.lists("IntrProperties", property)
        };
        let (is_pure, only_reads) = match is_intrinsic {
            true => (
                has("IntrNoMem") && !has("IntrHasSideEffects"),
                has("IntrReadMem") && !has("IntrHasSideEffects"),
            ),
            false => {
                let is_glued = ["SDNPInGlue", "SDNPOutGlue", "SDNPOptInGlue", "SDNPSideEffect"]
                    .into_iter()
                    .any(has);
                (
                    !has("SDNPHasChain") && !is_glued,
                    has("SDNPMayLoad") && !has("SDNPMayStore") && !is_glued,
                )
            }
        };
        let mut effects = match () {
            _ if results.is_empty() || (results.len() > 1 && !only_reads) => vec!["other"],
            _ if is_pure => Vec::new(),
            _ if only_reads => vec!["load"],
            _ => vec!["other"],
        };
        self.effects.other |= effects == ["other"];
        self.effects.loads |= effects == ["load"];
        effects.extend((is_root && self.branches).then_some("branch"));
        let commutes = (has("SDNPCommutative") || has("Commutative"))
            && matches!(slots[..], [a @ Slot::Value(_), b, ..] if a == b);
        let types =
            Vec::from_iter(node.types.iter().copied().chain(node.children.iter().map(Node::ty)));
        if types.iter().flatten().any(|ty| ty.is_bfloat()) && !name.contains("bf16") {
            name += "_bf16";
        }
        // An intrinsic's name tells its address space, but no other property of an access.
        let is_named =
            is_intrinsic && predicates.memory.is_none() && predicates.alignment.is_none();
        let intrinsic =
            intrinsic_name(record, &types, spaces(node).as_deref()).filter(|_| is_named);
        let ty = results.first().copied();
        let number = self.operations.number(Operation {
            name,
            operands: slots,
            results,
            effects,
            commutes,
            intrinsic,
        });
        Ok(Term::new(Form::Own(number), ty, operands))
    }

    fn held(&self, ty: Type) -> Outcome<Type> {
        Some(ty)
            .filter(|&ty| self.machine.is_held(ty))
            .ok_or_else(|| Cause::new(CauseKind::Type, ty))
    }
}
