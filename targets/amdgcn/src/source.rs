//! How an input of a launch is found.

use isel_core::__private::CallLowering;
use isel_core::{Access, Op, Register, Type, Value};

#[derive(Clone, Debug)]
pub enum Source {
    Constant(Type, i64),
    /// What a register holds on entry, of which only this many bits can be set.
    Register(Register, Type, u32),
    /// A register that holds the same throughout.
    Reserved(Register, Type),
    /// This many bits from this one on.
    Field(Box<Source>, u32, u32),
    /// Values of `i32`, each shifted to its own bits.
    Packed(Vec<(Source, u32)>),
    Offset(Box<Source>, u32),
    /// The `i32` at an address in this address space, which never changes.
    Loaded(Box<Source>, u16),
    /// The first divided by the second, and rounded up. Neither is zero.
    Quotient(Box<[Source; 2]>),
}

/// Reads the registers of these sources, before anything overwrites them.
pub fn receive(calls: &mut CallLowering, mut pending: Vec<&Source>) {
    while let Some(source) = pending.pop() {
        match source {
            &Source::Register(register, ty, bits) => calls.receive_input(register, ty, bits),
            Source::Field(inner, ..) | Source::Offset(inner, _) | Source::Loaded(inner, _) => {
                pending.push(inner)
            }
            Source::Packed(fields) => pending.extend(fields.iter().map(|field| &field.0)),
            Source::Quotient(operands) => pending.extend(&**operands),
            Source::Constant(..) | Source::Reserved(..) => {}
        }
    }
}

fn with_constant(calls: &mut CallLowering, op: Op, value: Value, constant: i64) -> Value {
    let constant = calls.builder().int(value.ty(), constant);
    calls.builder().op(op, &[value, constant])
}

impl Source {
    pub fn value(&self, calls: &mut CallLowering) -> Value {
        match *self {
            Source::Constant(ty, value) => calls.builder().int(ty, value),
            Source::Register(register, ..) => {
                calls.input_register(register).expect("each source is received")
            }
            Source::Reserved(register, ty) => calls.read_register(ty, register),
            Source::Field(ref whole, start, bits) => {
                let whole = whole.value(calls);
                let shifted = with_constant(calls, Op::SRL, whole, start as i64);
                with_constant(calls, Op::AND, shifted, (1 << bits) - 1)
            }
            Source::Packed(ref fields) => {
                fields.iter().fold(calls.builder().int(Type::I32, 0), |whole, (field, start)| {
                    let field = field.value(calls);
                    let shifted = with_constant(calls, Op::SHL, field, *start as i64);
                    calls.builder().op(Op::OR, &[whole, shifted])
                })
            }
            Source::Offset(ref base, offset) => {
                let base = base.value(calls);
                calls.offset(base, offset)
            }
            Source::Quotient(ref operands) => {
                let [dividend, divisor] = operands.each_ref().map(|source| source.value(calls));
                let less = with_constant(calls, Op::ADD, dividend, -1);
                let quotient = calls.builder().op(Op::UDIV, &[less, divisor]);
                with_constant(calls, Op::ADD, quotient, 1)
            }
            Source::Loaded(ref address, space) => {
                let address = address.value(calls);
                calls.builder().load(
                    Type::I32,
                    address,
                    Access::aligned(4).in_space(space).invariant(),
                )
            }
        }
    }
}
