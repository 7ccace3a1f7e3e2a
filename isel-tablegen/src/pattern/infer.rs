//! Works out the types of a pattern, as TableGen does: each value starts with all legal types,
//! and loses those that a constraint rules out.

use super::tree::{Head, Node};
use super::{Alternative, assign};
use crate::cause::{Outcome, cannot};
use crate::machine::immediates::transform_of;
use crate::machine::instructions::Instructions;
use crate::machine::types::{Mode, ValueType, class_of};
use crate::records::{Record, Records};
use std::collections::HashMap;

/// An intrinsic or a node has at most this many results.
const MAX_RESULTS: i64 = 256;

type Relation = fn(ValueType, ValueType) -> bool;

fn is_narrower(a: ValueType, b: ValueType) -> bool {
    (a.is_int, a.lanes > 0, a.is_scalable) == (b.is_int, b.lanes > 0, b.is_scalable)
        && a.lane_bits() < b.lane_bits()
}

/// What inference needs to know of a target.
pub struct Inference<'a, 'i> {
    mode: Mode<'a>,
    instructions: &'i Instructions<'a>,
    /// Those that some class holds.
    pub legal: Vec<ValueType<'a>>,
    /// What `iPTR` is taken for where nothing else says.
    pub pointer: Option<&'a str>,
}

impl<'a, 'i> Inference<'a, 'i> {
    pub fn new(
        records: &'a Records<'a>,
        mode: Mode<'a>,
        instructions: &'i Instructions<'a>,
    ) -> Self {
        let mut legal = Vec::new();
        for ty in records.of_class("RegisterClass").flat_map(|class| mode.types_of(class)) {
            legal.extend((!legal.contains(&ty)).then_some(ty));
        }
        Inference { mode, instructions, legal, pointer: None }
    }

    /// Fills in the types of both trees.
    pub fn run(&self, Alternative { source, result }: &mut Alternative<'a>) -> Outcome<()> {
        let (variables, relations, names, results) = Default::default();
        let mut solver = Solver { target: self, variables, relations, names, results };
        let wanted = solver.node(source, None)?;
        // A register that is all of the result may have another type there.
        if let Head::Leaf(_) = result.head {
            solver.names.clear();
        }
        let given = solver.node(result, Some(source))?;
        wanted.into_iter().zip(given).for_each(|(a, b)| solver.relations.push((a, b, None)));
        solver.propagate()?;
        for variable in 0..solver.variables.len() {
            let is_pointer = |ty: ValueType| Some(ty.name) == self.pointer;
            if let Some(types @ [_, _, ..]) = solver.variables[variable].as_deref()
                && types.iter().all(|ty| ty.is_int && ty.lanes == 0)
                && types.iter().copied().any(is_pointer)
            {
                solver.restrict(variable, is_pointer);
                solver.propagate()?;
            }
        }
        let mut results = std::mem::take(&mut solver.results).into_iter();
        [source, result].into_iter().for_each(|tree| solver.settle(tree, &mut results));
        Ok(())
    }
}

struct Solver<'a, 's> {
    target: &'s Inference<'a, 's>,
    /// The candidates of each; `None` while it may be anything, even a type without a class.
    variables: Vec<Option<Vec<ValueType<'a>>>>,
    /// `None` is for equal types.
    relations: Vec<(usize, usize, Option<Relation>)>,
    names: HashMap<String, usize>,
    /// The variables of each node's results, with children before their parents.
    results: Vec<Vec<usize>>,
}

impl<'a> Solver<'a, '_> {
    fn fresh(&mut self, count: usize) -> Vec<usize> {
        self.variables.resize(self.variables.len() + count, None);
        (self.variables.len() - count..self.variables.len()).collect()
    }

    fn restrict(&mut self, variable: usize, test: impl Fn(ValueType<'a>) -> bool) {
        let types = self.variables[variable].get_or_insert_with(|| self.target.legal.clone());
        types.retain(|&ty| test(ty));
    }

    /// These may be types that no class holds, so they are a variable of their own.
    fn among(&mut self, variable: usize, types: Vec<ValueType<'a>>) {
        match types[..] {
            [only] if only.is_pointer() => {
                self.restrict(variable, |ty| ty.is_int && ty.lanes == 0 && ty.bits >= 16)
            }
            [ValueType { name: "iAny", .. }] => self.after_others(variable, |ty, _| ty.is_int),
            [ValueType { name: "fAny", .. }] => self.after_others(variable, |ty, _| ty.is_float),
            [ValueType { name: "vAny", .. }] => self.after_others(variable, |ty, _| ty.lanes > 0),
            [ValueType { name: "Any" | "OtherVT" | "isVoid" | "MetadataVT", .. }] | [] => {}
            _ => {
                self.variables.push(Some(types));
                self.relations.push((variable, self.variables.len() - 1, None));
            }
        }
    }

    /// What a class, an operand or a type says of a value.
    fn as_declared(&mut self, variable: usize, record: Record<'a>) {
        let mode = self.target.mode;
        match class_of(record) {
            Some(class) => self.among(variable, mode.types_of(class)),
            None if record.is("ValueType") => self.among(variable, vec![mode.value_type(record)]),
            None if record.is("PointerLikeRegClass") => {
                self.restrict(variable, |ty| ty.is_int && ty.lanes == 0)
            }
            None => {
                let field = if record.is("ComplexPattern") { "Ty" } else { "Type" };
                let ty = mode.type_of(record, field).filter(|ty| ty.name != "untyped");
                self.among(variable, ty.into_iter().collect())
            }
        }
    }

    /// `source` is the pattern, if this is part of its result.
    fn node(&mut self, node: &Node<'a>, source: Option<&Node<'a>>) -> Outcome<Vec<usize>> {
        let mut operands = Vec::new();
        for child in &node.children {
            let results = self.node(child, source)?;
            operands.push(results.first().copied().unwrap_or_else(|| self.fresh(1)[0]));
        }
        let is_transformed =
            matches!(node.head, Head::Leaf(own) if source.is_some() && transform_of(own).is_some());
        let results = match (node.head, source) {
            (Head::Apply(record), None) if record.is("SDNode") => {
                self.profile(record, node, &operands)?
            }
            (Head::Apply(record), None) if record.is("Intrinsic") => {
                self.intrinsic(record, &operands)?
            }
            (Head::Apply(record), Some(source)) if record.is("Instruction") => {
                self.instruction(record, node, &operands, source)?
            }
            (head, _) => {
                let own = self.fresh(1);
                match head {
                    Head::Leaf(record) | Head::Apply(record)
                        if matches!(record.name, "immAllOnesV" | "immAllZerosV") =>
                    {
                        self.restrict(own[0], |ty| ty.lanes > 0)
                    }
                    Head::Leaf(_) | Head::Apply(_) if is_transformed => {}
                    Head::Leaf(record) | Head::Apply(record)
                        if !record.is("ValueType") || !node.names.is_empty() =>
                    {
                        self.as_declared(own[0], record)
                    }
                    _ => {}
                }
                own
            }
        };
        if let Some(&first) = results.first() {
            node.annotations.iter().for_each(|&said| self.as_declared(first, said));
            for name in node.names.iter().filter(|_| !is_transformed) {
                let known = *self.names.entry(name.clone()).or_insert(first);
                self.relations.push((first, known, None));
            }
        }
        self.results.push(results.clone());
        Ok(results)
    }

    fn profile(
        &mut self,
        record: Record<'a>,
        node: &Node<'a>,
        operands: &[usize],
    ) -> Outcome<Vec<usize>> {
        let Some(profile) = record.def("TypeProfile") else {
            return cannot("a node without a profile");
        };
        let results =
            self.fresh(profile.int("NumResults").unwrap_or(0).clamp(0, MAX_RESULTS) as usize);
        let all = [&results, operands].concat();
        for constraint in profile.defs("Constraints") {
            let position = |field| usize::try_from(constraint.int(field)?).ok();
            let variable = |field| all.get(position(field)?).copied();
            let Some(own) = variable("OperandNum") else { continue };
            let other =
                ["OtherOperandNum", "BigOperandNum", "OtherOpNum"].into_iter().find_map(variable);
            let ty = self.target.mode.type_of(constraint, "VT");
            let relation: Relation = match (constraint.classes().nth(1).unwrap_or(""), ty) {
                ("SDTCisSameAs", _) => {
                    self.relations.extend(other.map(|other| (own, other, None)));
                    continue;
                }
                ("SDTCisOpSmallerThanOp", _) => is_narrower,
                ("SDTCisEltOfVec", _) => |a, b| b.lanes > 0 && a.name == b.lane,
                ("SDTCisSubVecOfVec", _) => |a, b| {
                    a.lane == b.lane
                        && a.is_scalable == b.is_scalable
                        && (1..b.lanes).contains(&a.lanes)
                },
                ("SDTCisSameNumEltsAs", _) => {
                    |a, b| (a.lanes, a.is_scalable) == (b.lanes, b.is_scalable)
                }
                ("SDTCisSameSizeAs", _) => {
                    |a, b| (a.bits, a.is_scalable) == (b.bits, b.is_scalable)
                }
                (class, ty) => {
                    match (class, ty, other) {
                        ("SDTCisVT", Some(ty), _) => self.among(own, vec![ty]),
                        ("SDTCVecEltisVT", Some(ty), _) => {
                            self.restrict(own, |it| it.lanes > 0 && it.lane == ty.name)
                        }
                        ("SDTCisPtrTy", ..) => {
                            self.after_others(own, |ty, _| ty.is_int && ty.lanes == 0)
                        }
                        ("SDTCisInt", ..) => self.after_others(own, |ty, _| ty.is_int),
                        ("SDTCisFP", ..) => self.after_others(own, |ty, _| ty.is_float),
                        ("SDTCisVec", ..) => self.after_others(own, |ty, _| ty.lanes > 0),
                        ("SDTCisVTSmallerThanOp", _, Some(wider)) => {
                            let leaf = position("OperandNum")
                                .and_then(|at| node.children.get(at.checked_sub(results.len())?));
                            if let Some(narrow) = leaf
                                .and_then(Node::record)
                                .map(|it| self.target.mode.value_type(it))
                            {
                                self.restrict(wider, |ty| is_narrower(narrow, ty));
                            }
                        }
                        _ => {}
                    }
                    continue;
                }
            };
            self.relations.extend(other.map(|other| (own, other, Some(relation))));
        }
        Ok(results)
    }

    /// A test that does not keep a variable from getting a type without a class.
    fn after_others(&mut self, variable: usize, test: Relation) {
        self.relations.push((variable, variable, Some(test)));
    }

    fn intrinsic(&mut self, record: Record<'a>, operands: &[usize]) -> Outcome<Vec<usize>> {
        let results = self.fresh(record.defs("RetTypes").count());
        let declared = record.defs("RetTypes").chain(record.defs("ParamTypes"));
        for (variable, declared) in [&results, operands].concat().into_iter().zip(declared) {
            self.among(variable, Vec::from_iter(self.target.mode.type_of(declared, "VT")));
        }
        Ok(results)
    }

    fn instruction(
        &mut self,
        record: Record<'a>,
        node: &Node<'a>,
        operands: &[usize],
        source: &Node<'a>,
    ) -> Outcome<Vec<usize>> {
        let Some(index) = self.target.instructions.find(record) else {
            let own = self.fresh(1);
            let class = match (record.name, &node.children[..]) {
                ("REG_SEQUENCE", [class, ..]) | ("COPY_TO_REGCLASS", [_, class]) => class.record(),
                _ => None,
            };
            class.into_iter().for_each(|class| self.as_declared(own[0], class));
            if let ("INSERT_SUBREG", [whole, ..]) = (record.name, operands) {
                self.relations.push((own[0], *whole, None));
            }
            return Ok(own);
        };
        let instruction = &self.target.instructions.all[index];
        let ranges = assign(instruction, &node.children, source).unwrap_or_default();
        for (range, &variable) in ranges.into_iter().zip(operands) {
            let kind = instruction.operands[range.start].kind;
            let is_whole = instruction.groups.iter().any(|group| group.parts == range);
            if range.len() == 1 && (is_whole || class_of(kind).is_some()) {
                self.as_declared(variable, kind);
            }
        }
        let results = self.fresh(instruction.results);
        results
            .iter()
            .zip(&instruction.operands)
            .for_each(|(&own, result)| self.as_declared(own, result.kind));
        Ok(results)
    }

    /// First spreads the types that are written. What that leaves open may be any legal type.
    fn propagate(&mut self) -> Outcome<()> {
        let mut is_open = true;
        loop {
            let mut changed = false;
            for &(a, b, relation) in &self.relations {
                for (own, other, is_first) in [(a, b, true), (b, a, false)] {
                    let (is_same, relation) =
                        (relation.is_none(), relation.unwrap_or(|a, b| a == b));
                    if self.variables[own].is_none() {
                        let start = if is_same { self.variables[other].clone() } else { None };
                        self.variables[own] = start
                            .or_else(|| (!is_open && !is_same).then(|| self.target.legal.clone()));
                        changed |= self.variables[own].is_some();
                    }
                    let (Some(types), Some(others)) =
                        (&self.variables[own], &self.variables[other])
                    else {
                        continue;
                    };
                    let has_partner = |&ty: &ValueType| match a == b {
                        true => relation(ty, ty),
                        false => others
                            .iter()
                            .any(|&it| if is_first { relation(ty, it) } else { relation(it, ty) }),
                    };
                    if !types.iter().all(has_partner) {
                        self.variables[own] =
                            Some(types.iter().copied().filter(has_partner).collect());
                        changed = true;
                    }
                }
            }
            if self.variables.iter().flatten().any(Vec::is_empty) {
                return cannot("types that contradict each other");
            } else if !changed && !std::mem::take(&mut is_open) {
                return Ok(());
            }
        }
    }

    fn settle(&self, node: &mut Node<'a>, results: &mut impl Iterator<Item = Vec<usize>>) {
        node.children.iter_mut().for_each(|child| self.settle(child, results));
        let only = |variable: usize| match self.variables[variable].as_deref() {
            Some(&[only]) => Some(only),
            _ => None,
        };
        node.types = results.next().unwrap_or_default().into_iter().map(only).collect();
    }
}
