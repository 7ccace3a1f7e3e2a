//! The nodes and intrinsics that need an operation declared for them.

use super::{Source, word};
use crate::cause::{Cause, CauseKind, Outcome, cannot};
use crate::machine::types::{ValueType, class_of};
use crate::pattern::facts::spaces;
use crate::pattern::tree::Node;
use crate::records::Record;
use crate::translate::operations::{Operation, Slot, intrinsic_name};
use crate::translate::predicates::Predicates;
use crate::translate::term::{Form, Term};
use isel_ops::Type;

impl<'a> Source<'a, '_> {
    pub(super) fn own(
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
