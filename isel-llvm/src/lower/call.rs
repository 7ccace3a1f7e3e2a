//! Signatures and calls.

use super::value::scalar_type;
use super::{Buffers, Lowering, Values};
use crate::body::{Call, Operand, Source, Tail, span};
use crate::error::{Fault, Offset, Result, shown};
use crate::module::Prototype;
use crate::read::Name;
use crate::read::{FunctionFlags, Parameter, Passing, Stated};
use crate::types::{self, Types};
use isel_core::__private::{Duty, Tables};
use isel_core::{Block, Op, Signature, Target, Type, Value};

/// A target may have a convention of this name, for calls that preserve fewer registers.
const RETURNS_TWICE: &str = "returns_twice";

/// Between functions of this convention, a call that may be a tail call must be one.
const GUARANTEES_TAIL_CALLS: &[u8] = b"tailcc";

/// What a function and a call have in common.
pub struct Shape<'s> {
    convention: &'s [u8],
    result: &'s Parameter,
    parameters: &'s [Parameter],
    named: Option<usize>,
}

impl<'s> Shape<'s> {
    pub fn of_function(prototype: &'s Prototype) -> Shape<'s> {
        let Prototype { convention, result, parameters, is_variadic, .. } = prototype;
        Shape { convention, result, parameters, named: is_variadic.then_some(parameters.len()) }
    }

    /// Fills in the core's signature, in which each leaf is a parameter.
    pub fn describe(
        &self,
        at: Offset,
        target: &Target,
        types: &mut Types,
        signature: &mut Signature,
    ) -> Result<()> {
        let convention = match self.convention {
            b"" | b"ccc" | b"fastcc" | b"coldcc" => {
                Some(target.convention("c").unwrap_or_default())
            }
            other => target.convention(&shown(other)),
        };
        signature.convention = convention.ok_or_else(|| {
            Fault::unsupported(at, format!("the calling convention `{}`", shown(self.convention)))
        })?;
        signature.results.clear();
        let inreg = match target.has_inreg(signature.convention) {
            true => Passing::INREG,
            false => Passing::empty(),
        };
        add_leaves(at, target, types, self.result, inreg, &mut signature.results)?;
        if signature.results.len() > 1 || self.result.passing.contains(Passing::INREG) {
            mark_results(at, types, self.result, &mut signature.results)?;
        }
        signature.parameters.clear();
        (signature.forwards_unnamed, signature.ignores_unnamed) = (false, false);
        signature.variadic = self.named.map(|_| 0);
        signature.buffer_bytes = None;
        if target.device().has_records {
            let records = super::records::records(at, target, types, self.result, self.parameters)?;
            signature.records = Some(Box::new(records));
        } else if target.has_argument_buffer(signature.convention) {
            return self.place_in_buffer(at, target, types, signature);
        }
        let allowed = Passing::BYREF | inreg;
        for (index, parameter) in self.parameters.iter().enumerate() {
            let first = signature.parameters.len();
            add_leaves(at, target, types, parameter, allowed, &mut signature.parameters)?;
            mark_passing(at, types, parameter, &mut signature.parameters[first..])?;
            if self.named == Some(index + 1) {
                signature.variadic = Some(signature.parameters.len());
            }
        }
        Ok(())
    }

    /// A kernel's arguments lie one after another, like the members of a struct.
    #[cold]
    fn place_in_buffer(
        &self,
        at: Offset,
        target: &Target,
        types: &mut Types,
        signature: &mut Signature,
    ) -> Result<()> {
        let narrow = |offset: u64| offset.try_into().unwrap_or(u32::MAX);
        let mut end = 0u64;
        for parameter in self.parameters {
            if parameter.byval.is_some() {
                return Err(Fault::unsupported(at, "`byval` in a kernel's arguments"));
            }
            if let Some(ty) = parameter.byref.filter(|_| target.device().plans_launch) {
                let layout = types.layout(at, ty)?;
                let start = end.next_multiple_of(parameter.align.map_or(layout.align, u64::from));
                let pointer = scalar_type(at, target, types, parameter.ty)?;
                signature
                    .parameters
                    .push(isel_core::Parameter::new(pointer).address_of(narrow(start)));
                end = narrow(start + layout.size) as u64;
                continue;
            }
            let (first, layout) = (signature.parameters.len(), types.layout(at, parameter.ty)?);
            add_leaves(at, target, types, parameter, Passing::INREG, &mut signature.parameters)?;
            let start = end.next_multiple_of(layout.align);
            for (placed, leaf) in
                signature.parameters[first..].iter_mut().zip(types.leaves(at, parameter.ty)?)
            {
                *placed = placed.placed(narrow(start + leaf.offset));
            }
            end = narrow(start + layout.size) as u64;
        }
        signature.buffer_bytes = Some(narrow(end));
        Ok(())
    }
}

#[inline]
fn add_leaves(
    at: Offset,
    target: &Target,
    types: &mut Types,
    parameter: &Parameter,
    allowed: Passing,
    list: &mut Vec<isel_core::Parameter>,
) -> Result<()> {
    let unsupported =
        parameter.passing - (Passing::ZEROEXT | Passing::SIGNEXT | Passing::SRET | allowed);
    if !unsupported.is_empty() {
        let names: Vec<_> = unsupported.iter_names().map(|(name, _)| name.to_lowercase()).collect();
        return Err(Fault::unsupported(at, format!("the attribute `{}`", names.join(" "))));
    }
    for leaf in &types.leaves(at, parameter.ty)? {
        if Some(types.lane(leaf.ty)) == types.bfloat && Tables::of(target).runtime.checks_call_types
        {
            return Err(Fault::unsupported(at, format!("passing `bfloat` on {}", target.name())));
        }
        let plain = isel_core::Parameter::new(scalar_type(at, target, types, leaf.ty)?);
        list.push(match parameter.passing {
            passing if passing.contains(Passing::ZEROEXT) => plain.zero_extended(),
            passing if passing.contains(Passing::SIGNEXT) => plain.sign_extended(),
            _ => plain,
        });
    }
    Ok(())
}

/// Says that results are `inreg`, or else where they lie if they go through memory.
fn mark_results(
    at: Offset,
    types: &mut Types,
    result: &Parameter,
    list: &mut [isel_core::Parameter],
) -> Result<()> {
    let is_inreg = result.passing.contains(Passing::INREG);
    for (marked, leaf) in list.iter_mut().zip(types.leaves(at, result.ty)?) {
        *marked = if is_inreg { marked.in_register() } else { marked.placed(leaf.offset as u32) };
    }
    Ok(())
}

/// Says on the first leaf of a parameter how the whole is passed.
#[inline]
fn mark_passing(
    at: Offset,
    types: &mut Types,
    parameter: &Parameter,
    leaves: &mut [isel_core::Parameter],
) -> Result<()> {
    let Some((first, rest)) = leaves.split_first_mut() else { return Ok(()) };
    let is_indirect = parameter.byval.is_some() || parameter.passing.contains(Passing::SRET);
    if is_indirect && !parameter.ty.is_pointer() {
        return Err(types.misfit(at, parameter.ty, "a pointer with `byval` or `sret`"));
    }
    if parameter.passing.contains(Passing::INREG) {
        leaves.iter_mut().for_each(|leaf| *leaf = leaf.in_register());
    } else if let Some(copied) = parameter.byval {
        let layout = types.layout(at, copied)?;
        let size = u32::try_from(layout.size)
            .map_err(|_| Fault::new(at, "a `byval` argument must be smaller than 4 GiB"))?;
        let align = parameter.stack_align.or(parameter.align).unwrap_or(layout.align as u32);
        *first = first.copied(size, align);
    } else if let Some(result) = parameter.sret {
        *first = first.result_address(types.layout(at, result)?.size as u32);
    } else if let Some(shape @ (types::Shape::Array(..) | types::Shape::Struct { .. })) =
        types.shape(parameter.ty)
        && rest.iter().all(|leaf| are_alike(leaf.ty(), first.ty()))
    {
        let starts = match shape {
            types::Shape::Array(..) => isel_core::Parameter::starts_array,
            _ => isel_core::Parameter::starts_struct,
        };
        // `ppc_fp128` passes as its halves do.
        let natural = match types.starts_with_double_double(parameter.ty) {
            true => 8,
            false => types.layout(at, parameter.ty)?.align as u32,
        };
        let align = parameter.stack_align.unwrap_or(natural);
        *first = starts(*first, 1 + rest.len() as u32, align);
    }
    Ok(())
}

fn are_alike(a: Type, b: Type) -> bool {
    a == b || (a.is_vector() && b.is_vector() && a.bits() == b.bits())
}

impl<'f> Lowering<'f, '_> {
    /// `pad` is where it leads if it unwinds.
    pub(super) fn call(
        &mut self,
        call: &Call,
        operands: &[Operand],
        pad: Option<Block>,
    ) -> Result<Values> {
        if call.flags.intersects(FunctionFlags::RARELY_CALLED) {
            if call.flags.contains(FunctionFlags::NO_RETURN)
                && !call.flags.contains(FunctionFlags::NO_UNWIND)
            {
                self.check_protector()?;
            }
            self.builder.mark_cold();
        }
        let results = match (call.intrinsic, call.trap_function) {
            (Some((_, b"llvm.trap" | b"llvm.debugtrap" | b"llvm.ubsantrap")), Some(handler)) => {
                self.call_trap_function(handler, &operands[1..])?
            }
            (Some((intrinsic, name)), _) => {
                self.intrinsic(&Name::Text(name.into()), intrinsic, call, &operands[1..])?
            }
            (None, _) => {
                let callee = self.prepare_call(call, operands)?;
                self.report_forbidden_call(&operands[0])?;
                let Buffers { signature, arguments, .. } = &self.buffers;
                match pad {
                    Some(pad) => self.builder.invoke(signature, callee, arguments, pad).into(),
                    None => self.builder.call(signature, callee, arguments).into(),
                }
            }
        };
        // MIR has no such flag, but llc merges the ends of blocks only up to inline assembly.
        if call.flags.contains(FunctionFlags::NO_MERGE) {
            self.builder.barrier(&[], &[], false);
        }
        Ok(results)
    }

    #[cold]
    fn call_trap_function(&mut self, handler: Stated, operands: &[Operand]) -> Result<Values> {
        let name = String::from_utf8(handler.value(self.module.text)?)
            .map_err(|_| Fault::unsupported(self.at, "a trap function without a name in UTF-8"))?;
        let mut arguments = self.scalars(operands)?;
        for check in &mut arguments {
            *check = self.builder.resize(Op::ZEXT, Type::I32, *check);
        }
        Ok(self.library_call(&name, &arguments, &[]))
    }

    /// C's `error` and `warning` attributes speak of the calls that optimization has left.
    #[inline]
    fn report_forbidden_call(&mut self, callee: &Operand) -> Result<()> {
        let Source::Global(id) = callee.source else { return Ok(()) };
        let symbol = &self.module.contents.symbols[id as usize];
        let Some(Prototype { attributes, .. }) = symbol.prototype.as_deref() else { return Ok(()) };
        let complaint = |attribute: Stated| {
            let reason = shown(&attribute.value(self.module.text)?);
            Ok(Fault::new(self.at, format!("`{}` must not be called: {reason}", symbol.name)))
        };
        if let Some(warning) = attributes.dont_call_warning {
            let warning = complaint(warning)?;
            self.buffers.warnings.push(warning);
        }
        attributes.dont_call_error.map_or(Ok(()), |error| Err(complaint(error)?))
    }

    /// Ends the block with the call, if it can be a jump.
    pub(super) fn tail_call(&mut self, call: &Call, operands: &[Operand]) -> Result<bool> {
        let is_promised =
            [call.convention, self.prototype.convention] == [GUARANTEES_TAIL_CALLS; 2];
        let (flags, required) =
            (self.prototype.attributes.flags, call.tail == Tail::Required || is_promised);
        let is_discouraged = flags.contains(FunctionFlags::NO_TAIL_CALLS)
            || flags.contains(FunctionFlags::INSTRUMENTED)
            || call.flags.contains(FunctionFlags::NO_MERGE)
            || self.body.callee_flags.contains(FunctionFlags::RETURNS_TWICE);
        // What wraps a variadic function must run again after it.
        let is_wrapped = self.module.variadic_prologue(self.definition).is_some();
        if (is_discouraged && !required) || is_wrapped {
            return Ok(false);
        } else if call.intrinsic.is_some() {
            return self.math_tail_call(call, operands);
        }
        self.instrument(super::control::AT_EXIT)?;
        self.check_protector()?;
        if call.flags.intersects(FunctionFlags::RARELY_CALLED) {
            self.builder.mark_cold();
        }
        let callee = self.prepare_call(call, operands)?;
        let Buffers { signature, arguments, .. } = &self.buffers;
        if !self.builder.tail_call(signature, callee, arguments, required) {
            if is_promised && !self.builder.has_failed() {
                return Err(self.fault("this `tailcc` call cannot be made a tail call"));
            }
            return Ok(false);
        }
        self.report_forbidden_call(&operands[0]).map(|()| true)
    }

    /// Whether a direct call would have another type than its callee is declared with.
    #[cold]
    fn has_other_type(&mut self, callee: &Operand) -> Result<bool> {
        let Source::Global(id) = callee.source else { return Ok(false) };
        let symbol = &self.module.contents.symbols[id as usize];
        let Some(prototype) = &symbol.prototype else { return Ok(false) };
        let (target, mut declared) = (self.module.target(), Signature::new(&[], &[]));
        Shape::of_function(prototype).describe(self.at, target, self.types, &mut declared)?;
        let types = |signature: &Signature| {
            let named =
                &signature.parameters[..signature.variadic.unwrap_or(signature.parameters.len())];
            let all =
                [named, &signature.results].map(|list| list.iter().map(|it| it.ty()).collect());
            (signature.variadic, all as [Vec<_>; 2])
        };
        let differs = types(&declared) != types(&self.buffers.signature);
        // Only C's declarations without a prototype leave room for a definition of the call's type.
        if differs && (prototype.definition.is_some() || declared.variadic != Some(0)) {
            return Err(Fault::unsupported(
                self.at,
                format!("calling `{}` as another type", symbol.name),
            ));
        }
        Ok(differs)
    }

    /// Leaves the signature and the arguments in the buffers, and gives the callee.
    fn prepare_call(&mut self, call: &Call, operands: &[Operand]) -> Result<Value> {
        let Call { convention, result, named, .. } = call;
        let parameters = &self.body.arguments[span(&call.arguments)];
        let shape = Shape { convention, result, parameters, named: *named };
        shape.describe(self.at, self.module.target(), self.types, &mut self.buffers.signature)?;
        self.buffers.signature.forwards_unnamed = call.forwards_unnamed;
        if call.flags.contains(FunctionFlags::RETURNS_TWICE)
            && let Some(convention) = self.module.target().convention(RETURNS_TWICE)
        {
            self.buffers.signature.convention = convention;
        }
        if self.buffers.signature.records.is_some() {
            self.compare_records(&operands[0]);
        }
        let is_mistyped = Tables::of(self.module.target()).runtime.checks_call_types
            && self.has_other_type(&operands[0])?;
        if self.module.target().device().plans_launch {
            self.buffers.signature.environment = self.callee_environment(&operands[0])?;
        }
        self.buffers.arguments.clear();
        for argument in &operands[1..] {
            let values = self.values(argument)?;
            self.buffers.arguments.extend_from_slice(&values);
        }
        let mut callee = self.scalar(&operands[0])?;
        if is_mistyped {
            // An indirect call is checked when it runs, against the type of the definition.
            callee = self.builder.barrier(&[callee], &[], false)[0];
        }
        let duty = match call.flags {
            flags
                if flags.contains(FunctionFlags::UNTRACKED)
                    && !matches!(operands[0].source, Source::Global(_)) =>
            {
                Duty::UntrackedCallee
            }
            flags
                if flags.contains(FunctionFlags::RETURNS_TWICE)
                    && self.prototype.attributes.flags.contains(FunctionFlags::BRANCH_TARGETS) =>
            {
                Duty::TwiceReturningCallee
            }
            _ => return Ok(callee),
        };
        if let Some(op) = Tables::of(self.module.target()).runtime.operation(duty) {
            return Ok(self.builder.target_op(op, &[callee]).pop().unwrap_or(callee));
        }
        Ok(callee)
    }

    /// Calls a function of the C library or the compiler's run-time library.
    pub(super) fn library_call(
        &mut self,
        name: &str,
        arguments: &[Value],
        results: &[Type],
    ) -> Values {
        let signature = self.library_signature(arguments, results);
        let callee = self.builder.library_function(name);
        self.builder.call(&signature, callee, arguments).into()
    }

    pub(super) fn library_signature(&self, arguments: &[Value], results: &[Type]) -> Signature {
        let mut signature = Signature::new(&[], results);
        signature.convention = self.module.target().convention("c").unwrap_or_default();
        signature.parameters.extend(arguments.iter().map(|argument| {
            let plain = isel_core::Parameter::new(argument.ty());
            if argument.ty().is_int() { plain.sign_extended() } else { plain }
        }));
        signature
    }
}
