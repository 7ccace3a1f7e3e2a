//! Inline assembly with an empty template: a barrier whose outputs are its tied inputs.

use super::{Lowering, Values};
use crate::body::{Operand, is_flag_clobber};
use crate::error::{Fault, Result};
use crate::read::{Lexer, Parameter};
use crate::types::Ty;
use isel_core::{Access, Op, Type, Value};

/// Whether a barrier serves for these constraints. To do nothing changes no flags, whatever they say.
pub fn is_plain(constraints: &[u8]) -> bool {
    let is_plain = |own: &[u8]| is_clobber(own) || !(own.contains(&b'{') || own.starts_with(b"!"));
    constraints.split(|&byte| byte == b',').all(is_plain)
}

fn is_clobber(constraint: &[u8]) -> bool {
    constraint == b"~{memory}" || is_flag_clobber(constraint)
}

enum Destination {
    Result(Type),
    /// An address, and the bytes of the object there.
    Memory(Value, u64),
}

struct Output {
    destination: Destination,
    tied: Option<Value>,
}

#[derive(Default)]
struct Constraints {
    outputs: Vec<Output>,
    inputs: Vec<Value>,
    touches_memory: bool,
}

impl Lowering<'_, '_> {
    pub(super) fn barrier(
        &mut self,
        text: &[u8],
        ty: Ty,
        operands: &[Operand],
        parameters: &[Parameter],
    ) -> Result<Values> {
        let Constraints { outputs, inputs, touches_memory } =
            self.constraints(text, ty, operands, parameters)?;
        let mut tied = Vec::new();
        for output in &outputs {
            tied.extend(match (&output.destination, output.tied) {
                (&Destination::Result(ty), Some(value)) if ty.is_int() && value.ty().is_int() => {
                    Some(self.builder.resize(Op::ZEXT, ty, value))
                }
                (&Destination::Result(ty), Some(value)) => {
                    Some(self.builder.convert(Op::BITCAST, ty, value))
                }
                (&Destination::Result(ty), None) => Some(self.zero(ty)),
                (Destination::Memory(..), value) => value,
            });
        }
        let mut values = self.builder.barrier(&tied, &inputs, touches_memory).into_iter();
        let mut results = Values::new();
        for output in outputs {
            match (output.destination, output.tied) {
                (Destination::Result(_), _) => results.extend(values.next()),
                (Destination::Memory(address, bytes), Some(_))
                    if let Some(value) = values.next() =>
                {
                    let value = self.fit_to_object(value, bytes)?;
                    self.builder.store(value, address, Access::aligned(1));
                }
                _ => {}
            }
        }
        Ok(results)
    }

    /// The low bits of a register, as many as an object has.
    fn fit_to_object(&mut self, value: Value, bytes: u64) -> Result<Value> {
        if value.ty().bytes() as u64 == bytes {
            return Ok(value);
        }
        let object =
            u32::try_from(8 * bytes).ok().and_then(Type::int).filter(|_| value.ty().is_int());
        let object = object.ok_or_else(|| {
            Fault::unsupported(
                self.at,
                format!("tying {} to an output of {bytes} bytes", value.ty()),
            )
        })?;
        Ok(self.builder.resize(Op::ZEXT, object, value))
    }

    fn constraints(
        &mut self,
        text: &[u8],
        ty: Ty,
        operands: &[Operand],
        parameters: &[Parameter],
    ) -> Result<Constraints> {
        let at = self.at;
        let misfit = || Fault::new(at, "the constraints do not fit the operands of the assembly");
        let mut results = self.types.leaves(at, ty)?.into_iter();
        let mut arguments = self.scalars(operands)?.into_iter().zip(parameters);
        let mut found = Constraints::default();
        for constraint in text.split(|&byte| byte == b',').filter(|_| !text.is_empty()) {
            found.touches_memory |= constraint.contains(&b'*');
            let destination = match constraint {
                _ if is_clobber(constraint) => {
                    found.touches_memory |= !is_flag_clobber(constraint);
                    continue;
                }
                [b'=', b'*', ..] => {
                    let (address, parameter) = arguments.next().ok_or_else(misfit)?;
                    found.inputs.push(address);
                    let bytes = match parameter.element.ok_or_else(misfit)? {
                        Ty::Scalar(element) => element.bytes() as u64,
                        element => self.types.any_layout(at, element)?.size,
                    };
                    Destination::Memory(address, bytes)
                }
                [b'=', ..] => {
                    Destination::Result(self.scalar_type(results.next().ok_or_else(misfit)?.ty)?)
                }
                _ => {
                    let (value, _) = arguments.next().ok_or_else(misfit)?;
                    let first_choice = constraint.split(|&byte| byte == b'|').next();
                    match first_choice.and_then(|choice| Lexer::new(choice, 0).eat_digits(0)) {
                        Some(index) => {
                            found.outputs.get_mut(index as usize).ok_or_else(misfit)?.tied =
                                Some(value);
                        }
                        None => found.inputs.push(value),
                    }
                    continue;
                }
            };
            found.outputs.push(Output { destination, tied: None });
        }
        if results.next().is_some() || arguments.next().is_some() {
            Err(misfit())
        } else {
            Ok(found)
        }
    }
}
