//! Parameters, calls and returns on a target that passes values in records.

use super::CallLowering;
use crate::graph::{Access, Node, Value};
use crate::machine::KernelFrame;
use crate::symbol::{Symbol, Traits};
use crate::target::records::{Named, Record, RecordScheme, RecordUse, Records};
use crate::target::{Parameter, Passing, Signature};
use isel_ops::{Op, Type};
use std::borrow::Cow;
use std::collections::HashMap;

/// What a function keeps between its entry, its calls and its returns.
#[derive(Default)]
pub(super) struct RecordState {
    result: Option<Record>,
    calls: u32,
    /// Where each record is among the frame's, by its name.
    uses: HashMap<String, usize>,
}

fn records_of(signature: &Signature) -> Cow<'_, Records> {
    signature
        .records
        .as_deref()
        .map_or_else(|| Cow::Owned(Records::of_values(signature)), Cow::Borrowed)
}

fn access(scheme: &RecordScheme, record: &Record, offset: u32) -> Access {
    Access::aligned(record.align as u64).in_space(scheme.space).at(offset as u64)
}

impl CallLowering<'_> {
    /// Adds a name that the function does not have yet.
    fn new_symbol(&mut self, name: String) -> u32 {
        let names = &mut self.legalizer.graph.dag.frame.library_functions;
        names.push(name);
        names.len() as u32 - 1
    }

    fn record_address(&mut self, scheme: &RecordScheme, named: Named, record: &Record) -> Value {
        let (position, own_bytes) = match named {
            Named::Parameter { index, .. } => (Some(index as u32), None),
            Named::Argument(index) => (Some(index as u32), Some(record.size)),
            Named::CallResult => (None, Some(record.size)),
            _ => (None, None),
        };
        let name = (scheme.name)(named);
        let index = self.entry().records.uses.get(&name).copied().unwrap_or_else(|| {
            let (symbol, index) =
                (self.new_symbol(name.clone()), self.legalizer.graph.dag.frame.records.len());
            self.legalizer.graph.dag.frame.records.push(RecordUse { symbol, position, own_bytes });
            self.entry_mut().records.uses.insert(name, index);
            index
        });
        let known = &mut self.legalizer.graph.dag.frame.records[index];
        known.own_bytes = known.own_bytes.max(own_bytes);
        let symbol = Symbol::Library(known.symbol);
        self.legalizer.symbol(symbol, Traits::default(), 0)
    }

    /// One of the operations that a target with records must declare.
    fn record_op(&mut self, name: &str, first: Option<Value>, numbers: &[u32]) -> Option<Value> {
        let Some(op) = self.target().operation(name) else {
            self.legalizer
                .graph
                .fail(format!("{} has records, but no operation `{name}`", self.target().name()));
            return None;
        };
        let numbers = numbers.iter().map(|&number| self.legalizer.int(Type::I32, number as i64));
        let operands: Vec<Value> = first.into_iter().chain(numbers).collect();
        self.legalizer.target_op(op, &operands).pop()
    }

    fn refuse_variadic(&mut self, signature: &Signature) {
        if signature.variadic.is_some() {
            let problem = format!("{} has no variadic functions", self.target().name());
            self.legalizer.graph.fail(self.target().unprepared(&problem));
        }
    }

    #[cold]
    pub(super) fn receive_records(&mut self, scheme: &RecordScheme, signature: &Signature) {
        self.refuse_variadic(signature);
        let records = records_of(signature);
        let is_kernel = self.target().has_argument_buffer(signature.convention);
        let (mut parameters, mut argument_bytes) = (signature.parameters.iter(), 0u32);
        for (index, record) in records.parameters.iter().enumerate() {
            let (function, pointer) = (&records.function, self.legalizer.legality.pointer);
            let base = match self.legalizer.graph.as_read {
                true => Value {
                    node: self.legalizer.graph.push(Node::leaf(
                        Op::PARAMETER,
                        pointer,
                        index as u64,
                    )),
                    ty: pointer,
                },
                false => self.record_address(scheme, Named::Parameter { function, index }, record),
            };
            // A launch does not extend narrow integers.
            let lone = parameters.as_slice().first().filter(|_| record.is_scalar);
            let size = lone.map_or(record.size, |lone| lone.ty.bytes()).next_power_of_two();
            argument_bytes =
                argument_bytes.next_multiple_of(size).saturating_add(size).min(1 << 30);
            for (&offset, parameter) in record.offsets.iter().zip(&mut parameters) {
                let value = match parameter.passing {
                    Passing::Copied { .. } if is_kernel => base,
                    Passing::Copied { .. } => {
                        self.record_op("copied_parameter", Some(base), &[]).unwrap_or(base)
                    }
                    _ => {
                        let address = self.legalizer.offset(base, offset as u64);
                        self.legalizer.load(
                            parameter.ty,
                            address,
                            access(scheme, record, offset).invariant(),
                        )
                    }
                };
                self.entry_mut().parameters.push(value);
            }
        }
        if is_kernel {
            let convention = signature.convention.0 as usize;
            self.legalizer.graph.dag.frame.kernel =
                Some(KernelFrame { convention, argument_bytes });
            if records.result.is_some() {
                self.legalizer.graph.fail("a kernel cannot have a result");
            }
        }
        self.entry_mut().records.result.clone_from(&records.result);
    }

    fn fill_record(
        &mut self,
        scheme: &RecordScheme,
        (base, record): (Value, &Record),
        values: &mut impl Iterator<Item = (Parameter, Value)>,
    ) {
        for (&offset, (parameter, mut value)) in record.offsets.iter().zip(values) {
            let to = (self.legalizer.offset(base, offset as u64), access(scheme, record, offset));
            if let Passing::Copied { size, align } = parameter.passing {
                self.legalizer.copy_without_call(
                    to,
                    (value, Access::aligned(align as u64)),
                    size as u64,
                );
                continue;
            } else if let Some(whole) =
                Type::int(8 * record.size).filter(|_| record.is_scalar && value.ty.is_int())
            {
                let extension = if parameter.extension == Op::SEXT { Op::SEXT } else { Op::ZEXT };
                value = self.legalizer.resize(extension, whole, value);
            }
            self.legalizer.store(value, to.0, to.1);
        }
    }

    #[cold]
    pub(super) fn return_record(&mut self, scheme: &RecordScheme, values: &[Value]) {
        let results = self.entry().results.clone();
        if let Some(record) = self.entry().records.result.clone() {
            let base = self.record_address(scheme, Named::Result, &record);
            self.fill_record(
                scheme,
                (base, &record),
                &mut results.into_iter().zip(values.iter().copied()),
            );
        }
        self.transfer(Op::RET, &[], self.entry().convention, &[], &[]);
        self.legalizer.graph.end_block(&mut [], false);
    }

    fn declare_record(&mut self, scheme: &RecordScheme, named: Named, record: &Record) -> Value {
        let base = self.record_address(scheme, named, record);
        match record.is_scalar {
            true => self.record_op("declare_scalar", Some(base), &[8 * record.size]),
            false => self.record_op("declare_bytes", Some(base), &[record.align, record.size]),
        };
        base
    }

    #[cold]
    pub(super) fn call_with_records(
        &mut self,
        scheme: &RecordScheme,
        signature: &Signature,
        callee: Value,
        arguments: &[Value],
    ) -> Vec<Value> {
        self.refuse_variadic(signature);
        let (records, call) = (records_of(signature), self.entry().records.calls);
        self.entry_mut().records.calls += 1;
        self.record_op("open_call", None, &[call]);
        let mut values = signature.parameters.iter().copied().zip(arguments.iter().copied());
        for (index, record) in records.parameters.iter().enumerate() {
            let base = self.declare_record(scheme, Named::Argument(index), record);
            self.fill_record(scheme, (base, record), &mut values);
        }
        let result = records
            .result
            .as_ref()
            .map(|record| (self.declare_record(scheme, Named::CallResult, record), record));
        let counts = [result.is_some() as u32, records.parameters.len() as u32, call];
        if self.legalizer.graph.dag.node(callee.node).op == Op::SYMBOL && !records.is_mistyped {
            self.record_op("call_named", Some(callee), &counts[..2]);
        } else {
            let name = (scheme.name)(Named::Prototype { call, records: &records });
            let symbol = Symbol::Library(self.new_symbol(name));
            let prototype = self.legalizer.symbol(symbol, Traits::default(), 0);
            self.record_op("declare_prototype", Some(prototype), &[]);
            self.record_op("call_through", Some(callee), &counts);
        }
        let mut results = Vec::new();
        if let Some((base, record)) = result {
            for (&offset, result) in record.offsets.iter().zip(&signature.results) {
                let address = self.legalizer.offset(base, offset as u64);
                // The record ends with the call, so `llc` must not sink the load.
                results.push(self.legalizer.load(
                    result.ty,
                    address,
                    access(scheme, record, offset).volatile(),
                ));
            }
        }
        self.record_op("close_call", None, &[call]);
        self.legalizer.graph.dag.frame.has_calls = true;
        results
    }
}
