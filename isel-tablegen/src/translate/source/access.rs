//! The nodes that are generic loads, stores and atomic updates.

use super::{Source, has_bfloats};
use crate::cause::Outcome;
use crate::pattern::facts::spaces;
use crate::pattern::tree::Node;
use crate::translate::nodes;
use crate::translate::predicates::{Extension, Predicates};
use crate::translate::term::{Form, Term};
use isel_ops::Type;
use isel_ops::signature::Attributes;

impl<'a> Source<'a, '_> {
    pub(super) fn access(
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
}
