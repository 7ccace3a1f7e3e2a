//! Passing values by name: each argument, and all results together, lie in a *record*, which is a
//! variable in an address space of its own.

use super::{Parameter, Signature};
use isel_ops::Type;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Record {
    pub size: u32,
    pub align: u32,
    /// It is one number of 32 or 64 bits, to which a narrower integer is extended.
    pub is_scalar: bool,
    /// Where its values lie. They are the next ones in the signature.
    pub offsets: Vec<u32>,
}

/// How the values of a signature are grouped.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Records {
    /// The name of the function that is built; empty for a call.
    pub function: String,
    pub parameters: Vec<Record>,
    pub result: Option<Record>,
    /// The callee is declared with other records, so the call must go through its address.
    pub is_mistyped: bool,
}

/// A record that a function names. A function lists them in the order of their symbols.
#[derive(Clone, Copy, Debug)]
pub struct RecordUse {
    /// Its index among the function's library functions.
    pub symbol: u32,
    /// The position of its argument, or `None` for results.
    pub position: Option<u32>,
    /// For one of its own calls, the most bytes that it has in any of them. `None` if it is the caller's.
    pub own_bytes: Option<u32>,
}

impl Record {
    /// That of a value that is no member of an aggregate.
    pub fn of_value(ty: Type) -> Record {
        let is_scalar = ty == Type::F32 || ty == Type::F64 || (ty.is_int() && ty.bits() <= 64);
        let size = ty.bytes().next_power_of_two().max(if is_scalar { 4 } else { 1 });
        Record { size, align: size.min(Record::MAX_ALIGN), is_scalar, offsets: vec![0] }
    }

    pub const MAX_ALIGN: u32 = 128;

    fn of_results(results: &[Parameter]) -> Option<Record> {
        let mut members = results.iter().map(|result| Record::of_value(result.ty));
        let first = members.next()?;
        Some(members.fold(first, |mut all, member| {
            all.offsets.push(all.size.next_multiple_of(member.align));
            let size = all.size.next_multiple_of(member.align) + member.size;
            Record { size, align: all.align.max(member.align), is_scalar: false, ..all }
        }))
    }
}

impl Records {
    /// For a signature that says nothing about them: one for each parameter.
    pub fn of_values(signature: &Signature) -> Records {
        let record = |parameter: &Parameter| match parameter.passing {
            crate::target::Passing::Copied { size, align } => {
                Record { size, align, is_scalar: false, offsets: vec![0] }
            }
            _ => Record::of_value(parameter.ty),
        };
        let parameters = signature.parameters.iter().map(record).collect();
        Records { parameters, result: Record::of_results(&signature.results), ..Records::default() }
    }
}
