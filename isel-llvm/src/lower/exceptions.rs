//! Landing pads, and the calls that lead to them.

use super::{Lowering, Values};
use crate::body::{Call, Constant, Instruction, Operand, Source, span};
use crate::error::{Fault, Result};
use crate::read::{FunctionFlags, Lexer, Name};
use crate::types::Shape;
use isel_core::__private::Tables;
use isel_core::{Clause, Global, Op, Type, Value};

/// The routines of other models than Itanium's end so.
const OTHER_MODELS: [&[u8]; 2] = [b"_sj0", b"_seh0"];

impl Lowering<'_, '_> {
    /// The routine's number and name.
    fn personality(&self) -> Result<(u32, &[u8])> {
        let (module, missing) = (self.module, "exceptions need a function as the `personality`");
        let at = module.details[self.definition.symbol as usize].personality;
        let name = at.and_then(|at| Lexer::new(module.text, at).name_with(b'@').ok());
        let id = name.and_then(|name| module.contents.symbol_ids.get(&name));
        let id = *id.ok_or_else(|| self.fault(missing))?;
        match &module.contents.symbols[id as usize].name {
            name @ Name::Text(text) if OTHER_MODELS.iter().any(|end| text.ends_with(end)) => {
                Err(Fault::unsupported(self.at, format_args!("the personality `{name}`")))
            }
            Name::Text(text) => Ok((id, text)),
            Name::Number(_) => Ok((id, &[])),
        }
    }

    /// `labels` are those of the terminator that follows the call.
    pub(super) fn invoke(
        &mut self,
        block: u32,
        call: &Call,
        instruction: &Instruction,
        labels: &[Operand],
    ) -> Result<()> {
        let needed = Tables::of(self.module.target()).runtime.unwinds_only_with;
        let unwinds = call.intrinsic.is_none()
            && !call.flags.contains(FunctionFlags::NO_UNWIND)
            && self.subtarget.feature_set().contains(needed);
        if unwinds {
            self.feed(block, &labels[1..], Some(&labels[0]), instruction)?;
            self.locate(instruction);
        }
        let pad = unwinds.then(|| self.block(&labels[1]));
        let values = self.call(call, self.body.operands_of(instruction), pad)?;
        self.bind(instruction.result, instruction.ty, &values);
        Ok(())
    }

    fn type_global(&self, operand: &Operand) -> Result<Option<Global>> {
        match operand.source {
            Source::Global(id) => Ok(Some(Global::new(id))),
            Source::Int(0) | Source::Zero => Ok(None),
            _ => Err(Fault::unsupported(self.at, "a type of exceptions that is no global")),
        }
    }

    fn filter(&self, array: &Operand) -> Result<Vec<Global>> {
        let members = match (array.source, self.types.shape(array.ty)) {
            (_, Some(Shape::Array(_, 0))) => &[],
            (Source::Constant(index), _)
                if let Constant::Aggregate(members) = &self.body.constants[index as usize] =>
            {
                &self.body.constant_operands[span(members)]
            }
            _ => std::slice::from_ref(array),
        };
        let global = |member| {
            self.type_global(member)?
                .ok_or_else(|| Fault::unsupported(self.at, "a filter with a null type"))
        };
        members.iter().map(global).collect()
    }

    pub(super) fn landing_pad(
        &mut self,
        instruction: &Instruction,
        cleans_up: bool,
    ) -> Result<Values> {
        let operands = self.body.operands_of(instruction);
        let filters =
            operands.iter().filter(|own| !own.ty.is_pointer()).map(|own| self.filter(own));
        let (filters, mut clauses) = (filters.collect::<Result<Vec<_>>>()?, Vec::new());
        let mut filters = filters.iter();
        for operand in operands {
            clauses.push(match operand.ty.is_pointer() {
                true => Clause::Catch(self.type_global(operand)?),
                false => Clause::Filter(filters.next().map_or(&[], |types| types)),
            });
        }
        clauses.extend(cleans_up.then_some(Clause::Cleanup));
        let routine = Global::new(self.personality()?.0);
        self.builder.set_personality(routine);
        let (exception, selector) = self.builder.landing_pad(&clauses);
        let (leaves, mut values) = (self.types.leaves(self.at, instruction.ty)?, Values::new());
        if leaves.len() != 2 {
            return Err(Fault::unsupported(
                self.at,
                "a landing pad that gives no address and selector",
            ));
        }
        for (leaf, value) in leaves.iter().zip([exception, selector]) {
            values.push(self.builder.resize(Op::ZEXT, self.scalar_type(leaf.ty)?, value));
        }
        Ok(values)
    }

    pub(super) fn selector(&mut self, ty: &Operand) -> Result<Value> {
        let ty = self.type_global(ty)?;
        Ok(self.builder.selector_of(ty))
    }

    pub(super) fn resume(&mut self, pair: &Operand) -> Result<()> {
        self.check_protector()?;
        // With the embedded ABI, C++'s library has noted the exception, and must forget it.
        if Tables::of(self.module.target()).llc.runtime.has_exception_index
            && self.personality()?.1 == b"__gxx_personality_v0"
        {
            self.library_call("__cxa_end_cleanup", &[], &[] as &[Type]);
            self.builder.unreachable();
            return Ok(());
        }
        let exception = self.values(pair)?.first().copied();
        self.builder.resume(exception.ok_or_else(|| self.fault("`resume` needs an exception"))?);
        Ok(())
    }
}
