//! Operations that the run-time library does, and float operations that only move bits.

use crate::graph::Value;
use crate::legalize::{Above, Legalizer, Words};
use crate::target::{Parameter, Signature};
use isel_ops::{Cond, Op, Type, library};

impl<A: Above> Legalizer<'_, A> {
    /// Run-time libraries have functions for integers of up to twice the width of an address.
    pub(super) fn has_double_word_library(&self) -> bool {
        self.target().tables.device.has_library && self.legality.word <= self.legality.pointer
    }

    /// Builds `op` without any instruction for it. `code` is the condition of a compare.
    pub(crate) fn library_operation(
        &mut self,
        op: Op,
        ty: Type,
        operands: &[Value],
        code: u8,
    ) -> Value {
        let first = operands[0];
        match op {
            Op::FNEG | Op::FABS | Op::FCOPYSIGN => {
                self.change_sign(op, first, operands[operands.len() - 1])
            }
            Op::FMULADD => {
                let product = self.op(Op::FMUL, &operands[..2]);
                self.op(Op::FADD, &[product, operands[2]])
            }
            _ if library::needs_wider_float(op, ty, first.ty) => {
                self.through_wider_float(op, ty, operands, code)
            }
            Op::FCMP => self.compare_in_library(Cond::ALL[code as usize], first, operands[1]),
            _ => match library::function(op, ty, first.ty, self.target().long_double()) {
                Some(name) => self.call_library(&name, ty, operands),
                None => {
                    let name = self.target().signature(op).name;
                    self.graph.refuse(
                        ty,
                        format!("no library function does `{name}` from {} to {ty}", first.ty),
                    )
                }
            },
        }
    }

    pub(crate) fn lacks_library(&self, function: &str) -> String {
        format!(
            "{} has no instruction for this, and no library with `{function}`",
            self.target().name()
        )
    }

    /// The target's operation of this name, if the features that it needs are there.
    pub(super) fn available_intrinsic(&self, name: &str) -> Option<Op> {
        let op = self.target().intrinsic(name)?;
        let has = |&feature: &u16| self.legality.subtarget.features.has(feature.into());
        self.target().own_info(op)?.needs.iter().all(has).then_some(op)
    }

    /// An intrinsic with the function's name works on the bits.
    fn stand_in(&mut self, name: &str, result: Type, operands: &[Value]) -> Value {
        let Some(op) = self.target().intrinsic(name) else {
            return self.graph.refuse(result, self.lacks_library(name));
        };
        let operands: Words =
            operands.iter().flat_map(|&value| self.registers_of(value, Op::ANYEXT)).collect();
        let registers = self.target_op(op, &operands);
        self.join(result, &registers)
    }

    fn call_library(&mut self, name: &str, result: Type, operands: &[Value]) -> Value {
        if !self.target().tables.device.has_library || self.available_intrinsic(name).is_some() {
            return self.stand_in(name, result, operands);
        }
        let mut signature = Signature::new(&[], &[result]);
        signature.parameters.extend(operands.iter().map(|operand| Parameter::new(operand.ty)));
        if let Some(function) = self.target().tables.runtime.function(name) {
            signature.convention = function.convention;
        }
        let callee = self.library_function(name);
        A::call(self, &signature, callee, operands)[0]
    }

    /// Single precision has more than twice the digits of half, so rounding twice is harmless.
    /// A fused multiply-add needs double precision for that.
    fn through_wider_float(&mut self, op: Op, ty: Type, operands: &[Value], code: u8) -> Value {
        let wide = if op == Op::FMA { Type::F64 } else { Type::F32 };
        let widen = |&value: &Value| {
            if value.ty == Type::F16 { self.convert(Op::FPEXT, wide, value) } else { value }
        };
        let operands: Words = operands.iter().map(widen).collect();
        let result = match op {
            Op::FCMP => self.compare(Cond::ALL[code as usize], operands[0], operands[1]),
            Op::SITOFP | Op::UITOFP => self.convert(op, wide, operands[0]),
            Op::FPTOSI | Op::FPTOUI | Op::FPEXT => return self.convert(op, ty, operands[0]),
            _ => self.op(op, &operands),
        };
        if ty == Type::F16 { self.convert(Op::FPTRUNC, ty, result) } else { result }
    }

    fn compare_in_library(&mut self, cond: Cond, a: Value, b: Value) -> Value {
        let mode = library::mode(a.ty).unwrap_or_default();
        // It gives 0 for equal, 1 for less, 2 for greater and 3 for unordered.
        let ordering = format!("__order{mode}2");
        if self.target().tables.runtime.function(&ordering).is_some() {
            let order = self.call_library(&ordering, Type::I32, &[a, b]);
            let taken = self.int(Type::I32, crate::conditions::orders(cond));
            let shifted = self.op(Op::SHL, &[taken, order]);
            let bit = self.op_constant(Op::AND, shifted, 8);
            return self.compare_constant(Cond::Ne, bit, 0);
        }
        let (stem, test) = match cond {
            Cond::FOeq => ("eq", Cond::Eq),
            Cond::FOlt => ("lt", Cond::Slt),
            Cond::FOle => ("le", Cond::Sle),
            Cond::FOgt => ("gt", Cond::Sgt),
            Cond::FOge => ("ge", Cond::Sge),
            Cond::FUno => ("unord", Cond::Ne),
            Cond::FUeq => {
                let tests =
                    [Cond::FUno, Cond::FOeq].map(|cond| self.compare_in_library(cond, a, b));
                return self.op(Op::OR, &tests);
            }
            _ => {
                let opposite = self.compare_in_library(cond.inverse(), a, b);
                return self.op_constant(Op::XOR, opposite, 1);
            }
        };
        let order = self.call_library(&format!("__{stem}{mode}2"), Type::I32, &[a, b]);
        self.compare_constant(test, order, 0)
    }

    /// `fneg`, `fabs` or `fcopysign` on a float's bits.
    pub(crate) fn change_sign(&mut self, op: Op, value: Value, source: Value) -> Value {
        let int = value.ty.as_int();
        let bits = self.convert(Op::BITCAST, int, value);
        let one = self.int(int, 1);
        let sign = self.op_constant(Op::SHL, one, int.bits() as i64 - 1);
        let others = self.op_constant(Op::XOR, sign, -1);
        let mut changed = if op == Op::FNEG {
            self.op(Op::XOR, &[bits, sign])
        } else {
            self.op(Op::AND, &[bits, others])
        };
        if op == Op::FCOPYSIGN {
            let source = self.convert(Op::BITCAST, int, source);
            let source = self.op(Op::AND, &[source, sign]);
            changed = self.op(Op::OR, &[changed, source]);
        }
        self.convert(Op::BITCAST, value.ty, changed)
    }
}
