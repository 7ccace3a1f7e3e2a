//! The functions that a program may call without defining them.

use super::memory::{Area, Kind, Memory};
use super::{Outcome, Value, decided, number};
use crate::interpreter::plain;
use crate::numbers::Numbers;
use isel_core::__private::LibraryFunction;
use isel_ops::meaning::{Operation, evaluate};
use isel_ops::signature::Slot;
use isel_ops::{Cond, Op, Type, library};
use std::collections::HashMap;
use std::io::Write;

/// The status with which a shell reports `abort`.
const ABORTED: u8 = 134;
const HEAP_ALIGN: u64 = 16;
const INT: Type = Type::I32;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Service {
    Putchar,
    Puts,
    Exit,
    Abort,
    Memmove,
    Memset,
    Memcmp,
    Strlen,
    Strcmp,
    Malloc,
    Calloc,
    Realloc,
    Free,
    Compute {
        op: Op,
        to: Type,
        from: Type,
    },
    /// -1, 0 or 1 as floats are less, equal or greater, and else `unordered`.
    Order {
        ty: Type,
        unordered: i32,
    },
    IsUnordered(Type),
    /// `(operand, address)`: gives the old value, and stores what the change makes of both.
    Update(Change, Type),
    /// `(expected, new, address)`.
    CompareExchange(Type),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Change {
    Swap,
    Apply(Op),
    ClearBits,
}

pub enum Reply {
    Result(Value),
    Nothing,
    Exit(u8),
}

/// Every service, by the name of its function.
pub fn services(renamed: &[LibraryFunction], long_double: Type) -> HashMap<String, Service> {
    use Service::*;
    let named = [
        ("putchar", Putchar),
        ("puts", Puts),
        ("exit", Exit),
        ("abort", Abort),
        ("memcpy", Memmove),
        ("memmove", Memmove),
        ("memset", Memset),
        ("memcmp", Memcmp),
        ("bcmp", Memcmp),
        ("strlen", Strlen),
        ("strcmp", Strcmp),
        ("malloc", Malloc),
        ("calloc", Calloc),
        ("realloc", Realloc),
        ("free", Free),
    ];
    let mut services = HashMap::from(named.map(|(name, service)| (name.to_owned(), service)));
    let types =
        [Type::I32, Type::I64, Type::I128, Type::F16, Type::F32, Type::F64, Type::F80, Type::F128];
    for op in Op::generic().filter(|&op| library::covers(op)) {
        let kinds = op.signature().map_or(&[][..], |signature| signature.kinds);
        for (to, from) in types.into_iter().flat_map(|to| types.map(|from| (to, from))) {
            let suits = kinds[0].admits(to) && kinds.get(1).map_or(from == to, |k| k.admits(from));
            if let Some(name) = library::function(op, to, from, long_double).filter(|_| suits) {
                services.insert(name, Compute { op, to, from });
            }
        }
    }
    for ty in types.into_iter().filter(|&ty| ty.is_float() && library::exists(Op::FCMP, INT, ty)) {
        let mode = library::mode(ty).unwrap_or_default();
        services.insert(format!("__unord{mode}2"), IsUnordered(ty));
        for (stem, unordered) in
            [("eq", 1), ("ne", 1), ("lt", 1), ("le", 1), ("gt", -1), ("ge", -1)]
        {
            services.insert(format!("__{stem}{mode}2"), Order { ty, unordered });
        }
    }
    services.extend(outline_atomics());
    for function in renamed {
        let usual = services.get(function.usual).copied();
        services.extend(usual.map(|service| (function.name.to_owned(), service)));
    }
    services
}

/// The helpers with which libgcc chooses atomic instructions at run time.
fn outline_atomics() -> Vec<(String, Service)> {
    let mut services = Vec::new();
    for ty in [Type::I8, Type::I16, Type::I32, Type::I64, Type::I128] {
        for (stem, service) in [
            ("cas", Service::CompareExchange(ty)),
            ("swp", Service::Update(Change::Swap, ty)),
            ("ldadd", Service::Update(Change::Apply(Op::ADD), ty)),
            ("ldset", Service::Update(Change::Apply(Op::OR), ty)),
            ("ldeor", Service::Update(Change::Apply(Op::XOR), ty)),
            ("ldclr", Service::Update(Change::ClearBits, ty)),
        ] {
            let named = |order| (format!("__aarch64_{stem}{}_{order}", ty.bytes()), service);
            services.extend(["relax", "acq", "rel", "acq_rel"].map(named));
        }
    }
    services
}

impl Service {
    /// The types of its parameters, and of its result.
    pub fn signature(self, pointer: Type) -> ([Option<Type>; 3], Option<Type>) {
        use Service::*;
        let (parameters, result): (&[Type], _) = match self {
            Putchar => (&[INT], Some(INT)),
            Puts => (&[pointer], Some(INT)),
            Exit => (&[INT], None),
            Abort => (&[], None),
            Memmove => (&[pointer; 3], Some(pointer)),
            Memset => (&[pointer, INT, pointer], Some(pointer)),
            Memcmp => (&[pointer; 3], Some(INT)),
            Strcmp => (&[pointer; 2], Some(INT)),
            Strlen | Malloc => (&[pointer], Some(pointer)),
            Calloc | Realloc => (&[pointer; 2], Some(pointer)),
            Free => (&[pointer], None),
            Compute { op, to, from } => {
                let operands: &[Slot] = op.signature().map_or(&[], |signature| signature.operands);
                (&[from; 3][..operands.len()], Some(to))
            }
            Order { ty, .. } | IsUnordered(ty) => (&[ty; 2], Some(INT)),
            Update(_, ty) => (&[ty, pointer], Some(ty)),
            CompareExchange(ty) => (&[ty, ty, pointer], Some(ty)),
        };
        ([0, 1, 2].map(|index| parameters.get(index).copied()), result)
    }

    pub fn perform(
        self,
        arguments: &[Value],
        memory: &mut Memory,
        output: &mut dyn Write,
    ) -> Outcome<Reply> {
        let argument = |index: usize| decided(&arguments[index], "an argument");
        let low_byte = |what| decided(&arguments[0].slice(&mut Numbers, 0, 8), what);
        let int = |value: i32| number(INT.bits(), value as u64);
        let pointer = |value: u64| number(arguments[0].bits.width(), value);
        let mut print = |bytes: &[u8]| {
            output.write_all(bytes).map_err(|error| format!("cannot write the output: {error}"))
        };
        let operands: smallvec::SmallVec<[&Value; 3]> = arguments.iter().collect();
        let apply = |operation: Operation, operands: &[&Value]| {
            evaluate(&mut Numbers, &operation, operands)
                .ok_or_else(|| format!("`{:?}` has no meaning", operation.op))
        };
        let compute =
            |op, ty, from, cond| apply(Operation { from, cond, ..plain(op, ty) }, &operands);
        Ok(Reply::Result(match self {
            Service::Exit => return Ok(Reply::Exit(low_byte("the exit status")? as u8)),
            Service::Abort => return Ok(Reply::Exit(ABORTED)),
            Service::Putchar => {
                let byte = low_byte("the output")? as u8;
                print(&[byte]).map(|()| int(byte as i32))?
            }
            Service::Puts => {
                print(&string(memory, argument(0)?)?)?;
                print(b"\n").map(|()| int(1))?
            }
            Service::Memmove => {
                memory.copy(argument(0)?, argument(1)?, argument(2)?)?;
                arguments[0].clone()
            }
            Service::Memset => {
                memory.fill(argument(0)?, &arguments[1], argument(2)?)?;
                arguments[0].clone()
            }
            Service::Memcmp => int(difference(memory, argument(0)?, argument(1)?, argument(2)?)?),
            Service::Strlen => pointer(string(memory, argument(0)?)?.len() as u64),
            Service::Strcmp => {
                let length = string(memory, argument(0)?)?.len() as u64;
                int(difference(memory, argument(0)?, argument(1)?, length + 1)?)
            }
            Service::Malloc => pointer(allocate(memory, argument(0)?)?),
            Service::Calloc => {
                let size = argument(0)?.saturating_mul(argument(1)?);
                let address = allocate(memory, size)?;
                memory.fill(address, &int(0), size).map(|()| pointer(address))?
            }
            Service::Realloc => {
                let (old, size) = (argument(0)?, argument(1)?);
                let new = allocate(memory, size)?;
                memory.copy(new, old, memory.object_at(old).map_or(0, |old| old.1.min(size)))?;
                free(memory, old).map(|()| pointer(new))?
            }
            Service::Free => return free(memory, argument(0)?).map(|()| Reply::Nothing),
            Service::Compute { op, to, from } => compute(op, to, from, Cond::Eq)?,
            Service::Update(update, ty) => {
                let (old, operand) = (memory.load(argument(1)?, ty.bits())?, &arguments[0]);
                let new = match update {
                    Change::Swap => operand.clone(),
                    Change::Apply(op) => apply(plain(op, ty), &[&old, operand])?,
                    Change::ClearBits => {
                        let common = apply(plain(Op::AND, ty), &[&old, operand])?;
                        apply(plain(Op::XOR, ty), &[&old, &common])?
                    }
                };
                memory.store(argument(1)?, &new, ty.bits()).map(|()| old)?
            }
            Service::CompareExchange(ty) => {
                let old = memory.load(argument(2)?, ty.bits())?;
                let equality = Operation { from: ty, cond: Cond::Eq, ..plain(Op::ICMP, INT) };
                if decided(&apply(equality, &[&old, &arguments[0]])?, "the exchange")? == 1 {
                    memory.store(argument(2)?, &arguments[1], ty.bits())?;
                }
                old
            }
            Service::IsUnordered(ty) => compute(Op::FCMP, INT, ty, Cond::FUno)?,
            Service::Order { .. } if arguments.iter().any(|value| value.undefined.is_some()) => {
                Value::unspecified(&mut Numbers, INT.bits())
            }
            Service::Order { ty, unordered } => {
                let holds =
                    |cond| compute(Op::FCMP, INT, ty, cond).is_ok_and(|it| it.bits.low() == 1);
                let orders = [(Cond::FOlt, -1), (Cond::FOeq, 0), (Cond::FOgt, 1)];
                int(orders.into_iter().find(|order| holds(order.0)).map_or(unordered, |it| it.1))
            }
        }))
    }
}

fn allocate(memory: &mut Memory, size: u64) -> Outcome<u64> {
    memory.create(Area::Heap, size, HEAP_ALIGN, Kind::Writable)
}

fn free(memory: &mut Memory, address: u64) -> Outcome<()> {
    if address == 0 { Ok(()) } else { memory.free(address) }
}

fn byte(memory: &mut Memory, address: u64, offset: u64) -> Outcome<u8> {
    Ok(decided(&memory.load(address.wrapping_add(offset), 8)?, "the result")? as u8)
}

fn string(memory: &mut Memory, address: u64) -> Outcome<Vec<u8>> {
    (0..).map(|offset| byte(memory, address, offset)).take_while(|byte| byte != &Ok(0)).collect()
}

fn difference(memory: &mut Memory, a: u64, b: u64, size: u64) -> Outcome<i32> {
    for offset in 0..size {
        let difference = byte(memory, a, offset)? as i32 - byte(memory, b, offset)? as i32;
        if difference != 0 {
            return Ok(difference);
        }
    }
    Ok(0)
}
