//! Parameters, calls and returns. Each argument, and all results together, lie in a *record*: a
//! named variable of parameter memory.

use crate::NVPTX;
use crate::names::op;
use isel_core::__private::records::{Record, RecordUse, Records};
use isel_core::__private::{CallLowering, Lowering};
use isel_core::{Access, Op, Parameter, Signature, Type, Value};
use std::borrow::Cow;
use std::collections::HashMap;

const LOCAL_SPACE: u16 = 5;
const PARAMETER_SPACE: u16 = 101;

pub fn lowering() -> Box<dyn Lowering> {
    Box::<Function>::default()
}

#[derive(Default)]
struct Function {
    results: Vec<Parameter>,
    result_record: Option<Record>,
    calls_so_far: u32,
    /// Where each record is among the frame's, by its name.
    records: HashMap<String, usize>,
}

#[derive(Clone, Copy)]
enum Purpose<'a> {
    Parameter { function: &'a str, position: u32 },
    Result,
    Argument(u32),
    CallResult,
}

fn records_of(signature: &Signature) -> Cow<'_, Records> {
    let given = signature.records.as_deref();
    given.map_or_else(|| Cow::Owned(Records::of_values(signature)), Cow::Borrowed)
}

fn access(record: &Record, offset: u32) -> Access {
    Access::aligned(record.align as u64).in_space(PARAMETER_SPACE).at(offset as u64)
}

/// What an indirect call says about its callee.
fn prototype(call: u32, records: &Records) -> String {
    let declaration = |record: &Record| match record.is_scalar {
        true => format!(".param .b{} _", 8 * record.size),
        false => format!(".param .align {} .b8 _[{}]", record.align, record.size),
    };
    let result = records.result.as_ref().map(declaration).unwrap_or_default();
    let parameters: Vec<String> = records.parameters.iter().map(declaration).collect();
    format!("prototype_{call} : .callprototype ({result}) _ ({});", parameters.join(", "))
}

fn apply(calls: &mut CallLowering, op: Op, first: Option<Value>, numbers: &[u32]) -> Option<Value> {
    let builder = calls.builder();
    let numbers = numbers.iter().map(|&number| builder.int(Type::I32, number as i64));
    let operands: Vec<Value> = first.into_iter().chain(numbers).collect();
    builder.target_op(op, &operands).pop()
}

fn refuse_variadic(calls: &mut CallLowering, signature: &Signature) {
    if signature.variadic.is_some() {
        calls.unsupported(NVPTX.unprepared("nvptx has no variadic functions"));
    }
}

/// Gives a `byval` parameter an address. A `mov` of its name would have ptxas make the copy, but
/// ptxas then addresses the function's other local memory from a register that it never sets.
fn copy_into_frame(
    calls: &mut CallLowering,
    parameter: (Value, Access),
    (size, align): (u32, u32),
) -> Value {
    let slot = calls.builder().stack_slot(size as u64, align as u64);
    let generic = calls.builder().slot_address(slot);
    let local = apply(calls, op::GENERIC_TO_P5, Some(generic), &[]).unwrap_or(generic);
    let access = Access::aligned(align as u64).in_space(LOCAL_SPACE);
    calls.copy_in_line((local, access), parameter, size);
    generic
}

/// Stores as many of the values as the record holds.
fn fill(
    calls: &mut CallLowering,
    (base, record): (Value, &Record),
    values: &mut impl Iterator<Item = (Parameter, Value)>,
) {
    for (&offset, (parameter, mut value)) in record.offsets.iter().zip(values) {
        let (address, access) = (calls.offset(base, offset), access(record, offset));
        if let Some((size, align)) = parameter.copy_layout() {
            calls.copy_in_line((address, access), (value, Access::aligned(align as u64)), size);
            continue;
        }
        if let Some(whole) =
            Type::int(8 * record.size).filter(|_| record.is_scalar && value.ty().is_int())
        {
            let extension = if parameter.is_sign_extended() { Op::SEXT } else { Op::ZEXT };
            value = calls.builder().resize(extension, whole, value);
        }
        calls.builder().store(value, address, access);
    }
}

impl Function {
    fn address(&mut self, calls: &mut CallLowering, purpose: Purpose, record: &Record) -> Value {
        let (name, position, own_bytes) = match purpose {
            Purpose::Parameter { function, position } => {
                (format!("{function}_param_{position}"), Some(position), None)
            }
            Purpose::Result => ("func_retval0".to_owned(), None, None),
            Purpose::Argument(position) => {
                (format!("param{position}"), Some(position), Some(record.size))
            }
            Purpose::CallResult => ("retval0".to_owned(), None, Some(record.size)),
        };
        let index = *self.records.entry(name).or_insert_with_key(|name| {
            let symbol = calls.new_symbol(name.clone());
            calls.records().push(RecordUse { symbol, position, own_bytes });
            calls.records().len() - 1
        });
        let known = &mut calls.records()[index];
        known.own_bytes = known.own_bytes.max(own_bytes);
        let symbol = known.symbol;
        calls.symbol_address(symbol)
    }

    fn declare(&mut self, calls: &mut CallLowering, purpose: Purpose, record: &Record) -> Value {
        let base = self.address(calls, purpose, record);
        match record.is_scalar {
            true => apply(calls, op::DECLARE_SCALAR, Some(base), &[8 * record.size]),
            false => apply(calls, op::DECLARE_BYTES, Some(base), &[record.align, record.size]),
        };
        base
    }
}

impl Lowering for Function {
    fn receive(&mut self, calls: &mut CallLowering, signature: &Signature) -> Option<Vec<Value>> {
        let is_kernel = NVPTX.has_argument_buffer(signature.convention);
        if calls.is_as_read() && !is_kernel {
            return None;
        }
        refuse_variadic(calls, signature);
        let records = records_of(signature);
        let (mut parameters, mut values) = (signature.parameters.iter(), Vec::new());
        let mut argument_bytes = 0u32;
        for (position, record) in (0..).zip(&records.parameters) {
            let base = match calls.is_as_read() {
                true => calls.parameter_address(position as usize),
                false => self.address(
                    calls,
                    Purpose::Parameter { function: &records.function, position },
                    record,
                ),
            };
            // A launch does not extend narrow integers.
            let lone = parameters.as_slice().first().filter(|_| record.is_scalar);
            let size = lone.map_or(record.size, |lone| lone.ty().bytes()).next_power_of_two();
            argument_bytes =
                argument_bytes.next_multiple_of(size).saturating_add(size).min(1 << 30);
            for (&offset, parameter) in record.offsets.iter().zip(&mut parameters) {
                values.push(match parameter.copy_layout() {
                    Some(_) if is_kernel => base,
                    Some(layout) => copy_into_frame(calls, (base, access(record, offset)), layout),
                    None => {
                        let address = calls.offset(base, offset);
                        calls.builder().load(
                            parameter.ty(),
                            address,
                            access(record, offset).invariant(),
                        )
                    }
                });
            }
        }
        if is_kernel {
            calls.set_kernel(signature.convention, argument_bytes);
            if records.result.is_some() {
                calls.unsupported("a kernel cannot have a result".to_owned());
            }
        }
        (self.results, self.result_record) = (signature.results.clone(), records.result.clone());
        Some(values)
    }

    fn put_results(&mut self, calls: &mut CallLowering, results: &[Value]) -> Option<()> {
        if let Some(record) = self.result_record.clone() {
            let base = self.address(calls, Purpose::Result, &record);
            fill(
                calls,
                (base, &record),
                &mut self.results.iter().copied().zip(results.iter().copied()),
            );
        }
        Some(())
    }

    fn call(
        &mut self,
        calls: &mut CallLowering,
        signature: &Signature,
        callee: Value,
        arguments: &[Value],
    ) -> Option<Vec<Value>> {
        refuse_variadic(calls, signature);
        let (records, number) = (records_of(signature), self.calls_so_far);
        self.calls_so_far += 1;
        apply(calls, op::OPEN_CALL, None, &[number]);
        let mut values = signature.parameters.iter().copied().zip(arguments.iter().copied());
        for (position, record) in (0..).zip(&records.parameters) {
            let base = self.declare(calls, Purpose::Argument(position), record);
            fill(calls, (base, record), &mut values);
        }
        let result = records
            .result
            .as_ref()
            .map(|record| (self.declare(calls, Purpose::CallResult, record), record));
        let counts = [result.is_some() as u32, records.parameters.len() as u32, number];
        if calls.is_symbol(callee) && !records.is_mistyped {
            apply(calls, op::CALL_NAMED, Some(callee), &counts[..2]);
        } else {
            let prototype = calls.new_symbol(prototype(number, &records));
            let prototype = calls.symbol_address(prototype);
            apply(calls, op::DECLARE_PROTOTYPE, Some(prototype), &[]);
            apply(calls, op::CALL_THROUGH, Some(callee), &counts);
        }
        let mut results = Vec::new();
        if let Some((base, record)) = result {
            for (&offset, result) in record.offsets.iter().zip(&signature.results) {
                let address = calls.offset(base, offset);
                // The record ends with the call, so `llc` must not sink the load.
                results.push(calls.builder().load(
                    result.ty(),
                    address,
                    access(record, offset).volatile(),
                ));
            }
        }
        apply(calls, op::CLOSE_CALL, None, &[number]);
        Some(results)
    }
}
