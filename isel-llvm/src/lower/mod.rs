//! From a parsed function to a DAG, through the core's builder.

mod assembly;
mod barrier;
mod bfloat;
mod call;
mod clamp;
mod control;
mod double_double;
mod environment;
mod exceptions;
mod exposure;
mod fixed_point;
mod frames;
mod instrument;
mod intrinsic;
mod library_atomics;
mod lifetimes;
mod masked;
mod math;
mod memory;
mod one_thread;
mod protector;
mod rearrange;
mod records;
mod space;
mod strict;
mod value;
mod vector;
mod wave;
mod words;
mod wrapping;

use crate::Module;
use crate::body::{Body, Instruction, Kind, NONE};
use crate::error::{Fault, Offset, Result};
use crate::homes::Home;
use crate::module::{Definition, Prototype};
use crate::read::FunctionFlags;
use crate::types::{Ty, Types};
use isel_core::{Builder, Dag, Signature, Subtarget, Type, Value};
use smallvec::{SmallVec, smallvec};

/// The scalars of one value.
type Values = SmallVec<[Value; 4]>;

/// What a local value has become.
#[derive(Clone, Copy)]
enum Binding {
    Unset,
    Scalar(Value),
    /// A range of [`Buffers::leaves`].
    Leaves(u32, u32),
}

/// What lowering reuses from function to function.
#[derive(Default)]
pub struct Buffers {
    bindings: Vec<Binding>,
    leaves: Vec<Value>,
    flow: control::Flow,
    signature: Signature,
    arguments: Vec<Value>,
    /// For each local, whether an instruction reads it. It is empty until that is asked.
    is_read: Vec<bool>,
    sharing: lifetimes::Sharing,
    pub warnings: Vec<Fault>,
    /// For each of the body's variables.
    pub homes: Vec<Option<Home>>,
    /// The bindings must stay valid once the function is finished.
    pub keeps_values: bool,
}

impl Buffers {
    /// Whether a local of the function in `dag` is divergent, unless nothing computes it.
    pub fn is_divergent(&self, local: u32, dag: &Dag) -> Option<bool> {
        let values = match self.bindings.get(local as usize)? {
            // An atomic update need not give a value that nothing reads.
            _ if self.is_read.get(local as usize) == Some(&false) => &[][..],
            Binding::Unset => &[][..],
            Binding::Scalar(value) => std::slice::from_ref(value),
            &Binding::Leaves(start, end) => &self.leaves[start as usize..end as usize],
        };
        values.iter().filter_map(|&value| dag.is_divergent(value)).max()
    }
}

/// A parsed function, and what it is selected for.
#[derive(Clone, Copy)]
pub struct Function<'f> {
    pub module: &'f Module<'f>,
    pub definition: &'f Definition<'f>,
    pub prototype: &'f Prototype<'f>,
    pub body: &'f Body<'f>,
    pub subtarget: Subtarget,
    pub allows_jump_tables: bool,
    /// It is built for the evaluator, without legalization.
    pub as_read: bool,
}

struct Lowering<'f, 't> {
    builder: Builder<'f>,
    module: &'f Module<'f>,
    definition: &'f Definition<'f>,
    subtarget: Subtarget,
    prototype: &'f Prototype<'f>,
    body: &'f Body<'f>,
    types: &'f mut Types<'t>,
    buffers: &'f mut Buffers,
    /// The instruction being lowered.
    at: Offset,
    protector: Option<protector::Protector>,
    as_read: bool,
    has_one_thread: bool,
}

/// Builds `function` into `dag`. Its blocks keep their numbers.
pub fn lower(
    function: Function,
    types: &mut Types,
    buffers: &mut Buffers,
    dag: &mut Dag,
) -> Result<()> {
    let Function { module, definition, prototype, body, subtarget, .. } = function;
    let at = definition.at;
    if let Some(attribute) = prototype.attributes.refused {
        return Err(attribute.refusal(at, module.text, module.target()));
    }
    buffers.warnings.clear();
    buffers.sharing.clear();
    // As read, each object stays apart, so that the evaluator can check the sharing.
    if !function.as_read {
        buffers.sharing.find(body);
    }
    let shape = call::Shape::of_function(prototype);
    shape.describe(at, module.target(), types, &mut buffers.signature)?;
    if prototype.is_variadic {
        buffers.signature.forwards_unnamed = body.calls.iter().any(|call| call.forwards_unnamed);
        let starts = |call: &crate::body::Call| {
            matches!(call.intrinsic, Some((crate::intrinsic::Intrinsic::VaStart, _)))
        };
        buffers.signature.ignores_unnamed =
            module.variadic_prologue(definition).is_none() && !body.calls.iter().any(starts);
    }
    if module.target().device().plans_launch {
        buffers.signature.environment = Some(Box::new(environment::environment(function, types)?));
    }
    if let Some(own) = &mut buffers.signature.records {
        own.function = module.contents.name_of(definition).to_string();
        records::check_copied_arguments(function, buffers.signature.convention)?;
    }
    buffers.signature.reads_return_address =
        body.callee_flags.contains(FunctionFlags::READS_RETURN_ADDRESS)
            || prototype.attributes.flags.contains(FunctionFlags::INSTRUMENTED);
    let start = if function.as_read { Builder::as_read } else { Builder::new };
    let builder = start(dag, subtarget, &buffers.signature);
    buffers.signature.environment = None;
    let mut lowering = Lowering {
        builder,
        module,
        definition,
        subtarget,
        prototype,
        body,
        types,
        buffers,
        at,
        protector: None,
        as_read: function.as_read,
        has_one_thread: !subtarget
            .feature_set()
            .contains(isel_core::__private::Tables::of(module.target()).runtime.threads_only_with),
    };
    if lowering.buffers.keeps_values {
        lowering.builder.keep_values();
    }
    if !function.allows_jump_tables {
        lowering.builder.forbid_jump_tables();
    }
    if prototype.attributes.flags.contains(FunctionFlags::NO_IMPLICIT_FLOAT) {
        lowering.builder.forbid_copies_in_floats();
    }
    if let Some(page) = module.machine.probed_page(&prototype.attributes) {
        lowering.builder.probe_allocations(page);
    }
    let outcome = lowering.bind_parameters().and_then(|()| lowering.blocks());
    // What follows a failure of the builder may only be its consequence.
    if !lowering.builder.has_failed() {
        outcome?;
        lowering.find_homes();
    }
    lowering.builder.finish().map_err(|error| core_fault(&error, definition))
}

/// An error of the core, whose locations are offsets.
pub fn core_fault(error: &isel_core::Error, definition: &Definition) -> Fault {
    Fault::new(error.location().unwrap_or(0).max(definition.at), error.to_string())
}

impl Lowering<'_, '_> {
    fn bind_parameters(&mut self) -> Result<()> {
        self.buffers.leaves.clear();
        self.buffers.is_read.clear();
        self.buffers.bindings.clear();
        self.buffers.bindings.resize(self.body.locals.len(), Binding::Unset);
        let received: SmallVec<[Value; 8]> = self.builder.parameters().into();
        let mut rest = &received[..];
        for (id, parameter) in self.prototype.parameters.iter().enumerate() {
            let own;
            (own, rest) = rest.split_at(self.types.leaves(self.at, parameter.ty)?.len());
            self.bind(id as u32, parameter.ty, own);
        }
        Ok(())
    }

    #[inline]
    fn find_homes(&mut self) {
        let (body, builder, Buffers { homes, bindings, .. }) =
            (self.body, &self.builder, &mut *self.buffers);
        let home = |local: u32| {
            let Binding::Scalar(address) = bindings[local as usize] else { return None };
            let is_parameter = (local as usize) < self.prototype.parameters.len();
            let allocated = || {
                let first = body
                    .instructions
                    .partition_point(|own| own.at < body.locals[local as usize].first_mention);
                let own = body.instructions.get(first).filter(|own| own.result == local)?;
                (matches!(own.kind, Kind::Alloca(_)) && builder.allocates_at_stack_pointer())
                    .then_some(Home::Allocated(own.at))
            };
            (builder.slot_of(address).map(|(slot, offset)| Home::Slot(slot, offset)))
                .or_else(|| {
                    builder.register_of(address).filter(|_| is_parameter).map(Home::Argument)
                })
                .or_else(allocated)
        };
        homes.clear();
        homes.extend(body.variables.iter().map(|record| home(record.address?)));
    }

    fn leaf_types(&mut self, ty: Ty) -> Result<SmallVec<[Type; 2]>> {
        self.types.leaves(self.at, ty)?.iter().map(|leaf| self.scalar_type(leaf.ty)).collect()
    }

    #[inline]
    fn locate(&mut self, instruction: &Instruction) {
        self.at = instruction.at;
        self.builder.set_location(instruction.at);
    }

    #[inline]
    fn bind(&mut self, local: u32, ty: Ty, values: &[Value]) {
        let Buffers { bindings, leaves, .. } = self.buffers;
        match (ty, values) {
            _ if local == NONE => {}
            (Ty::Scalar(_) | Ty::Pointer(_), &[value]) => {
                bindings[local as usize] = Binding::Scalar(value);
            }
            _ => {
                let start = leaves.len() as u32;
                leaves.extend(values);
                bindings[local as usize] = Binding::Leaves(start, leaves.len() as u32);
            }
        }
    }

    /// Lowers an instruction that is neither a phi nor a terminator.
    #[inline]
    fn instruction(&mut self, instruction: &Instruction, in_entry: bool) -> Result<()> {
        let (ty, operands) = (instruction.ty, self.body.operands_of(instruction));
        if self.types.double_double.is_some()
            && let Some(values) = self.double_double(instruction)?
        {
            self.bind(instruction.result, ty, &values);
            return Ok(());
        }
        if self.has_one_thread
            && let Some(values) = self.without_atomics(instruction)?
        {
            self.bind(instruction.result, ty, &values);
            return Ok(());
        }
        let value = match instruction.kind {
            Kind::Convert(isel_core::Op::TRUNC)
                if let Some(value) = self.clamped_conversion(instruction)? =>
            {
                value
            }
            _ if self.types.bfloat.is_some()
                && let Some(value) = self.bfloat(instruction)? =>
            {
                value
            }
            Kind::Load(memory)
            | Kind::Store(memory)
            | Kind::Update(_, memory)
            | Kind::CompareExchange(memory)
                if memory.ordering != isel_core::Ordering::Plain
                    && let Some(values) = self.library_atomic(instruction, memory)? =>
            {
                self.bind(instruction.result, ty, &values);
                return Ok(());
            }
            Kind::Load(memory) if !matches!(ty, Ty::Compound(_)) => {
                let (ty, address) = (self.scalar_type(ty)?, self.scalar(&operands[0])?);
                self.builder.load(ty, address, memory.access())
            }
            Kind::Store(memory) => return self.store(&operands[0], &operands[1], memory),
            Kind::Alloca(allocation) => {
                self.alloca(instruction.result, allocation, &operands[0], in_entry)?
            }
            Kind::Update(update, memory)
                if let Some(old) = self.wrapping_update(update, memory, operands)? =>
            {
                old
            }
            Kind::Update(update, memory) => {
                let access = self.update_access(instruction, memory);
                self.atomic_update(update, operands, access)?
            }
            Kind::Arithmetic(..)
            | Kind::Compare(_)
            | Kind::Truth(_)
            | Kind::Convert(_)
            | Kind::Resize
            | Kind::Lane
            | Kind::Shuffle
            | Kind::SpaceCast
            | Kind::Address(..) => self.expression(instruction.kind, ty, operands)?,
            Kind::NextUnnamed => {
                let (ty, list) = (self.scalar_type(ty)?, self.scalar(&operands[0])?);
                self.builder.va_arg(ty, list)
            }
            _ => {
                let values = self.instruction_with_leaves(instruction)?;
                self.bind(instruction.result, ty, &values);
                return Ok(());
            }
        };
        self.buffers.bindings[instruction.result as usize] = Binding::Scalar(value);
        Ok(())
    }

    /// The instructions whose result may be an aggregate, or nothing.
    fn instruction_with_leaves(&mut self, instruction: &Instruction) -> Result<Values> {
        let (ty, operands) = (instruction.ty, self.body.operands_of(instruction));
        Ok(match instruction.kind {
            Kind::Call(call) => self.call(&self.body.calls[call as usize], operands, None)?,
            Kind::Assembly(index) => {
                self.assembly(&self.body.assemblies[index as usize], instruction)?
            }
            Kind::LandingPad { cleans_up } => self.landing_pad(instruction, cleans_up)?,
            Kind::Load(memory) => self.load_aggregate(ty, &operands[0], memory)?,
            Kind::CompareExchange(memory) => {
                let access = self.update_access(instruction, memory);
                self.compare_exchange(operands, access)?
            }
            Kind::Select => {
                let condition = self.scalar(&operands[0])?;
                let pairs = self.values(&operands[1])?.into_iter().zip(self.values(&operands[2])?);
                pairs
                    .map(|(then, otherwise)| self.builder.select(condition, then, otherwise))
                    .collect()
            }
            Kind::Freeze => {
                let values = self.values(&operands[0])?;
                values.into_iter().map(|value| self.builder.freeze(value)).collect()
            }
            Kind::Extract(first) => {
                let count = self.types.leaves(self.at, ty)?.len();
                self.values(&operands[0])?[first as usize..][..count].into()
            }
            Kind::Insert(first) => {
                let (mut whole, part) = (self.values(&operands[0])?, self.values(&operands[1])?);
                whole[first as usize..][..part.len()].copy_from_slice(&part);
                whole
            }
            Kind::Fence(ordering) => {
                self.builder.fence(ordering);
                smallvec![]
            }
            Kind::SignalFence => self.builder.barrier(&[], &[], true).into(),
            _ => smallvec![],
        })
    }

    #[cold]
    fn fault(&self, message: impl Into<String>) -> Fault {
        Fault::new(self.at, message)
    }
}
