//! Inline assembly, for `llc` to assemble.

mod constraints;
mod registers;
mod template;

pub use constraints::named_register;

use super::{Lowering, Values};
use crate::body::{Constant, InlineAssembly, Instruction, Kind, Operand, Source, span};
use crate::error::{Fault, Result};
use crate::read::{Lexer, Parameter, unescape};
use constraints::{Constraint, Use, named_range};
use isel_core::__private::Tables;
use isel_core::machine::{Assembly, AssemblyOperand, AssemblyPlace};
use isel_core::{Access, Op, Register, Type, Value};
use template::filled;

const MAY_LOAD: u32 = 8;
const MAY_STORE: u32 = 16;
const CONVERGENT: u32 = 32;
/// GCC allows 30, each of which may be both read and written.
const MAX_CONSTRAINTS: usize = 256;

/// Where the value of an output goes.
#[derive(Clone, Copy)]
enum Destination {
    Result(Type),
    Memory(Value, Type),
}

#[derive(Default)]
struct Draft {
    assembly: Assembly,
    inputs: Vec<Value>,
    /// For each output: its position, the type that holds it, and where it goes.
    outputs: Vec<(usize, Type, Destination)>,
    /// The operands that still need one of some registers.
    choices: Vec<(usize, Vec<Register>)>,
    ending: String,
}

impl Lowering<'_, '_> {
    /// After the results comes the number of the label that it has taken, if it has any.
    pub(super) fn assembly(
        &mut self,
        own: &InlineAssembly,
        instruction: &Instruction,
    ) -> Result<Values> {
        let (text, operands) = (self.module.text, self.body.operands_of(instruction));
        let string = |at| Lexer::new(text, at).string();
        let (template, listed) = (unescape(string(own.template)?), string(own.constraints)?);
        let parameters = &self.body.arguments[own.arguments as usize..];
        // On a machine with waves, only the constraint says in which bank an untied operand lies.
        let needs_banks = self.module.target().device().wave_size.is_some()
            && (listed.starts_with(b"=")
                || listed.split(|&byte| byte == b',').any(|own| own == b"s"))
            && !listed.iter().any(u8::is_ascii_digit);
        if template.trim_ascii().is_empty() && super::barrier::is_plain(listed) && !needs_banks {
            return self.barrier(listed, instruction.ty, operands, parameters);
        } else if Tables::of(self.module.target()).llc.runtime.constraints.is_empty() {
            return Err(Fault::unsupported(self.at, "inline assembly with a template"));
        }
        let listed = String::from_utf8_lossy(listed);
        let constraints = listed.split(',').filter(|_| !listed.is_empty()).map(Constraint::parse);
        let constraints: Vec<_> =
            constraints.collect::<Option<_>>().ok_or_else(|| self.misfit())?;
        if constraints.len() > MAX_CONSTRAINTS {
            return Err(self
                .fault(format!("inline assembly may have at most {MAX_CONSTRAINTS} constraints")));
        }
        let mut draft = Draft::default();
        // A GPU's assembly may work across its work items.
        let is_device = !self.module.target().device().has_library;
        draft.assembly.properties = own.properties | if is_device { CONVERGENT } else { 0 };
        let mut results = self.leaf_types(instruction.ty)?.into_iter();
        let mut arguments = operands.iter().zip(parameters);
        for constraint in &constraints {
            match constraint.usage {
                Use::Clobber => self.clobber(&mut draft, constraint)?,
                Use::Label => {}
                Use::Output if !constraint.is_indirect => {
                    let ty = results.next().ok_or_else(|| self.misfit())?;
                    self.output(&mut draft, constraint, Destination::Result(ty))?
                }
                _ => self.argument(
                    &mut draft,
                    constraint,
                    arguments.next().ok_or_else(|| self.misfit())?,
                )?,
            }
        }
        if results.next().is_some() || arguments.next().is_some() {
            return Err(self.misfit());
        }
        let labels = constraints.iter().filter(|own| own.usage == Use::Label).count();
        draft.assembly.template = self.with_exits(&mut draft, &template, labels)?;
        self.choose_registers(&mut draft)?;
        self.build_assembly(draft)
    }

    fn misfit(&self) -> Fault {
        self.fault("the constraints do not fit the operands of the assembly")
    }

    fn unserved(&self, constraint: &Constraint, ty: Option<Type>) -> Fault {
        let (text, name) = (constraint.text.escape_default(), self.module.target().name());
        let value = ty.map_or(String::new(), |ty| format!(" for {ty}"));
        self.fault(format!(
            "the inline assembly constraint `{text}`{value} is not supported on {name}"
        ))
    }

    fn clobber(&self, draft: &mut Draft, constraint: &Constraint) -> Result<()> {
        let (target, name) = (self.module.target(), constraint.name().unwrap_or_default());
        if name == "memory" {
            draft.assembly.properties |= MAY_LOAD | MAY_STORE;
        } else if let Some(register) = named_register(target, name) {
            draft.assembly.clobbers.push(register);
        } else if let Some(registers) = named_range(target, name) {
            draft.assembly.clobbers.extend(registers);
        } else if name != "cc"
            && !Tables::of(target)
                .llc
                .runtime
                .idle_registers
                .iter()
                .any(|own| name.starts_with(own))
        {
            return Err(self.unserved(constraint, None));
        }
        Ok(())
    }

    fn output(&self, draft: &mut Draft, constraint: &Constraint, to: Destination) -> Result<()> {
        let (Destination::Result(ty) | Destination::Memory(_, ty)) = to;
        let (position, settings) =
            (draft.assembly.operands.len(), &Tables::of(self.module.target()).llc.runtime);
        let condition = constraint.name().and_then(|name| name.strip_prefix("@cc"));
        let place = match condition.filter(|own| own.bytes().all(|byte| byte.is_ascii_lowercase()))
        {
            Some(condition) => settings.flag_output.map(|snippet| {
                draft.ending += &filled(snippet, &[&position.to_string(), condition]);
                draft.assembly.clobbers.extend(named_register(self.module.target(), "cc"));
                (snippet.ty, AssemblyPlace::Class(snippet.class))
            }),
            None => self.place(draft, constraint, ty),
        };
        let (held, place) = place.ok_or_else(|| self.unserved(constraint, Some(ty)))?;
        draft.outputs.push((position, held, to));
        draft
            .assembly
            .operands
            .push(AssemblyOperand::Output { place, is_early: constraint.is_early });
        Ok(())
    }

    /// An input, or the address of an output.
    fn argument(
        &mut self,
        draft: &mut Draft,
        constraint: &Constraint,
        (operand, parameter): (&Operand, &Parameter),
    ) -> Result<()> {
        let memory = constraint
            .letters(self.module.target())
            .find_map(|own| Some((own.classes.last()?.1, own.memory?)));
        let mut value = self.scalar(operand)?;
        if constraint.is_indirect && memory.is_none() {
            let ty = self.scalar_type(parameter.element.ok_or_else(|| self.misfit())?)?;
            if constraint.usage == Use::Output {
                return self.output(draft, constraint, Destination::Memory(value, ty));
            }
            value = self.builder.load(ty, value, Access::aligned(1));
        }
        let tie = constraint.tie().or_else(|| self.early_output_named(draft, constraint.name()?));
        let tied = tie.and_then(|tie| draft.outputs.iter().find(|own| own.0 == tie).copied());
        let constant = self
            .immediate(operand, value)
            .filter(|_| !constraint.is_indirect && constraint.takes_constant(self.module.target()));
        // Any instruction has room for such a number. With `X`, a constant stays one.
        let is_preferred = constraint.codes.contains(&"X")
            || (constraint.codes.contains(&"i")
                && matches!(constant, Some(AssemblyOperand::Number(-0x80..0x80))));
        let (kind, held) = match (memory, tied) {
            (Some((class, rest)), _) if constraint.is_indirect => {
                draft.assembly.properties |=
                    if constraint.usage == Use::Output { MAY_STORE } else { MAY_LOAD };
                (AssemblyOperand::Memory(class, rest), value.ty())
            }
            (_, Some((position, held, _))) => (AssemblyOperand::Tied(position), held),
            // An output in memory is read where it is, so the input goes there first.
            _ if let Some(tie) = constraint.tie() => {
                let Some(&AssemblyOperand::Memory(class, rest)) = draft.assembly.operands.get(tie)
                else {
                    return Err(self.misfit());
                };
                let before = Assembly {
                    operands: draft.assembly.operands[..tie].to_vec(),
                    ..Assembly::default()
                };
                let address = draft.inputs[before.inputs().count()];
                self.builder.store(value, address, Access::aligned(1));
                (value, draft.assembly.properties) =
                    (address, draft.assembly.properties | MAY_LOAD);
                (AssemblyOperand::Memory(class, rest), value.ty())
            }
            _ if is_preferred && let Some(constant) = constant => {
                draft.assembly.operands.push(constant);
                return Ok(());
            }
            _ if matches!(operand.source, Source::Constant(_) | Source::BlockAddress(_))
                && constraint.codes.contains(&"X") =>
            {
                return Err(self.unserved(constraint, Some(value.ty())));
            }
            _ if let Some((held, place)) = self.place(draft, constraint, value.ty()) => {
                (AssemblyOperand::Input(place), held)
            }
            (None, _) if let Some(constant) = constant => {
                draft.assembly.operands.push(constant);
                return Ok(());
            }
            (Some((class, rest)), _) => {
                let bytes = value.ty().bytes().next_power_of_two() as u64;
                let slot = self.builder.stack_slot(bytes, bytes);
                let address = self.builder.slot_address(slot);
                self.builder.store(value, address, Access::aligned(bytes));
                (value, draft.assembly.properties) =
                    (address, draft.assembly.properties | MAY_LOAD);
                (AssemblyOperand::Memory(class, rest), value.ty())
            }
            _ => return Err(self.unserved(constraint, Some(value.ty()))),
        };
        draft.assembly.operands.push(kind);
        draft.inputs.push(self.reinterpret(value, held, Op::ZEXT));
        Ok(())
    }

    fn immediate(&self, operand: &Operand, value: Value) -> Option<AssemblyOperand> {
        let (base, offset) = match operand.source {
            Source::Constant(index)
                if let Constant::Expression(kind, parts) = &self.body.constants[index as usize]
                    && let [base] = &self.body.constant_operands[span(parts)] =>
            {
                match *kind {
                    Kind::Address(offset, _) => (base.source, offset.try_into().ok()?),
                    Kind::Resize => (base.source, 0),
                    _ => return None,
                }
            }
            source => (source, 0),
        };
        if let Source::Global(id) = base {
            return Some(AssemblyOperand::Address(id, offset));
        }
        let number = self.builder.constant_of(value).filter(|_| value.ty().is_int())?;
        Some(AssemblyOperand::Number(if value.ty() == Type::I1 {
            number.unsigned() as i64 & 1
        } else {
            number.signed()
        }))
    }

    fn build_assembly(&mut self, mut draft: Draft) -> Result<Values> {
        draft.assembly.clobbers.sort_by_key(|own| own.index());
        draft.assembly.clobbers.dedup();
        let (word, mut inputs, mut types) = (self.builder.pointer_type(), Vec::new(), Vec::new());
        let target = self.module.target();
        let is_pair = |place| matches!(place, AssemblyPlace::Pair(..));
        for (place, &value) in draft.assembly.inputs().zip(&draft.inputs) {
            if is_pair(place) {
                let bits = self.builder.int(value.ty(), word.bits().into());
                let high = self.builder.op(Op::SRL, &[value, bits]);
                inputs.extend([value, high].map(|own| self.builder.resize(Op::ZEXT, word, own)));
            } else if target.device().wave_size.is_some() && !place.is_divergent(target) {
                inputs.push(self.of_first_lane(value));
            } else {
                inputs.push(value);
            }
        }
        let places = Vec::from_iter(draft.assembly.outputs());
        for (&place, output) in places.iter().zip(&draft.outputs) {
            types.extend(if is_pair(place) { vec![word; 2] } else { vec![output.1] });
        }
        let (values, mut results) =
            (self.builder.assembly(draft.assembly, &inputs, &types), Values::new());
        let mut values = values.into_iter();
        for (place, (_, held, to)) in places.into_iter().zip(draft.outputs) {
            let Some(mut value) = values.next() else { break };
            if is_pair(place)
                && let Some(high) = values.next()
            {
                let [low, high] = [value, high].map(|own| self.builder.resize(Op::ZEXT, held, own));
                let bits = self.builder.int(held, word.bits().into());
                let high = self.builder.op(Op::SHL, &[high, bits]);
                value = self.builder.op(Op::OR, &[low, high]);
            }
            match to {
                Destination::Result(ty) => results.push(self.reinterpret(value, ty, Op::ZEXT)),
                Destination::Memory(address, ty) => {
                    let value = self.reinterpret(value, ty, Op::ZEXT);
                    self.builder.store(value, address, Access::aligned(1));
                }
            }
        }
        Ok(results)
    }
}
