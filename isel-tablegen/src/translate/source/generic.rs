//! The nodes that are generic operations.

use super::{Source, has_bfloats, is_unconditional, word};
use crate::cause::Outcome;
use crate::pattern::tree::{Head, Node};
use crate::translate::nodes;
use crate::translate::term::{Form, Term};
use isel_ops::{Type, signature};

fn literal(node: &Node) -> Option<i64> {
    match node.head {
        Head::Int(value) if is_unconditional(node) => Some(value),
        _ => None,
    }
}

fn is_constant(node: &Node) -> bool {
    literal(node).is_some() || matches!(node.opcode(), "Constant" | "TargetConstant")
}

impl<'a> Source<'a, '_> {
    pub(super) fn generic(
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
                        && (literal(first).and(literal(other)).is_some()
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

    /// `None` if the types do not suit.
    pub(super) fn apply(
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
                && is_unconditional(operand)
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
}
