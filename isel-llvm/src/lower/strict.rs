//! Floats that may round in another mode, or whose exceptions are looked at.
//!
//! A barrier hides an operand, and another takes the result. So the operation is neither folded,
//! shared nor dropped, and stays between the calls that may change or read the environment.

use super::{Lowering, Values};
use crate::body::{Operand, Source};
use crate::error::{Fault, Result};
use crate::types::Ty;
use isel_core::conditions::orders;
use isel_core::{Cond, Op, Type, Value};
use smallvec::smallvec;

impl Lowering<'_, '_> {
    /// Gives nothing if the call is malformed.
    pub(super) fn constrained(
        &mut self,
        name: &str,
        operands: &[Operand],
        results: &[Type],
    ) -> Result<Option<Values>> {
        let (values, options) =
            operands.split_at(operands.iter().take_while(|own| own.ty != Ty::Metadata).count());
        let metadata = self.module.metadata();
        let option = |own: Option<&Operand>| match own?.source {
            Source::Int(at) => str::from_utf8(metadata.string(at as u32)?).ok(),
            _ => None,
        };
        let (stem, condition) =
            (name.split('.').nth(3).unwrap_or_default(), option(options.first()));
        let (Some(result), Some(first)) = (results.first(), values.first()) else {
            return Ok(None);
        };
        let arguments = self.scalars(values)?;
        if let Some(value) = self.exact_operation(stem, condition, &arguments, *result) {
            return Ok(Some(smallvec![value]));
        }
        // Those expansions compute both of two ways, and may raise what the one that counts does not.
        let (to, from) = (result.lane(), self.scalar_type(first.ty)?.lane());
        let is_wide = match stem {
            "fptoui" => to.bits() >= self.builder.pointer_type().bits(),
            "uitofp" => from.bits() >= self.builder.pointer_type().bits(),
            _ => false,
        };
        let is_inexact = is_wide && self.exact_op(stem, to, from).is_none();
        if is_inexact && option(options.last()) != Some("fpexcept.ignore") {
            return Err(Fault::unsupported(
                self.at,
                format_args!("`{name}` with strict exceptions"),
            ));
        }
        Ok(self.each_lane(&arguments, results, |this, arguments, results| {
            let exact = this.exact_operation(stem, condition, arguments, results[0]);
            let value = exact.or_else(|| {
                let hidden = this.hidden(arguments);
                let value = this.strict_operation(stem, condition, &hidden, results[0])?;
                this.builder.barrier(&[value], &[], false).pop()
            });
            Some(smallvec![value?])
        }))
    }

    /// Hiding the first operand keeps the operation in its place. Constants invite folding.
    fn hidden(&mut self, arguments: &[Value]) -> Values {
        let hide = |(index, &own): (usize, &Value)| {
            let shows =
                index > 0 && !own.ty().is_vector() && self.builder.constant_of(own).is_none();
            if shows { own } else { self.builder.barrier(&[own], &[], false)[0] }
        };
        arguments.iter().enumerate().map(hide).collect()
    }

    /// The target's own operation for this, which it declares where an instruction does it exactly.
    fn exact_op(&self, stem: &str, to: Type, from: Type) -> Option<Op> {
        let name = match stem {
            "sitofp" | "uitofp" | "fptosi" | "fptoui" => format!("strict.{stem}.{to}.{from}"),
            _ => format!("strict.{stem}.{from}"),
        };
        self.module.target().intrinsic(&name)
    }

    fn exact_operation(
        &mut self,
        stem: &str,
        condition: Option<&str>,
        arguments: &[Value],
        ty: Type,
    ) -> Option<Value> {
        let op = self.exact_op(stem, ty, arguments[0].ty())?;
        let mut operands = self.hidden(arguments);
        if stem == "fcmps" {
            let orders = orders(Cond::from_name(condition?, true)?);
            operands.push(self.builder.int(Type::I32, orders));
        }
        let value = self.builder.target_op(op, &operands).pop()?;
        let value = self.builder.barrier(&[value], &[], false).pop()?;
        Some(if stem == "fcmps" { self.builder.convert(Op::TRUNC, ty, value) } else { value })
    }

    fn strict_operation(
        &mut self,
        stem: &str,
        condition: Option<&str>,
        arguments: &[Value],
        ty: Type,
    ) -> Option<Value> {
        let op = match (stem, arguments) {
            ("fcmp" | "fcmps", &[a, b]) => {
                if stem == "fcmps" {
                    self.signal_if_unordered(a, b);
                }
                return Some(self.builder.compare(Cond::from_name(condition?, true)?, a, b));
            }
            // An expansion may subtract equal numbers, which gives -0 when rounding down.
            ("uitofp", &[value]) => {
                let converted = self.builder.convert(Op::UITOFP, ty, value);
                return Some(self.builder.op(Op::FABS, &[converted]));
            }
            ("sitofp", &[value]) => return Some(self.builder.convert(Op::SITOFP, ty, value)),
            ("fptosi", &[value]) => return Some(self.builder.convert(Op::FPTOSI, ty, value)),
            ("fptoui", &[value]) => return Some(self.builder.convert(Op::FPTOUI, ty, value)),
            ("fpext", &[value]) => return Some(self.builder.convert(Op::FPEXT, ty, value)),
            ("fptrunc", &[value]) => return Some(self.builder.convert(Op::FPTRUNC, ty, value)),
            ("powi", &[base, exponent]) => return self.integer_power(base, exponent),
            ("minnum", _) => return self.math_function("fmin", arguments, &[ty])?.pop(),
            ("maxnum", _) => return self.math_function("fmax", arguments, &[ty])?.pop(),
            ("fadd", _) => Op::FADD,
            ("fsub", _) => Op::FSUB,
            ("fmul", _) => Op::FMUL,
            ("fdiv", _) => Op::FDIV,
            ("frem", _) => Op::FREM,
            ("fma", _) => Op::FMA,
            ("fmuladd", _) => Op::FMULADD,
            ("sqrt", _) => Op::FSQRT,
            ("minimum", _) => Op::FMINIMUM,
            ("maximum", _) => Op::FMAXIMUM,
            // The expansions of `floor` and its kin take the mode to be the usual one.
            _ => return self.math_function(stem, arguments, &[ty])?.pop(),
        };
        Some(self.builder.op(op, arguments))
    }

    /// The difference of two infinities is an invalid operation.
    fn signal_if_unordered(&mut self, a: Value, b: Value) {
        let is_unordered = self.builder.compare(Cond::FUno, a, b);
        let [infinity, zero] =
            [f32::INFINITY, 0.0].map(|own| self.builder.float(Type::F32, own.to_bits().into()));
        let chosen = self.builder.select(is_unordered, infinity, zero);
        let both = self.builder.barrier(&[chosen, chosen], &[], false);
        let difference = self.builder.op(Op::FSUB, &both);
        self.builder.barrier(&[], &[difference], false);
    }
}
