//! `ppc_fp128`: the sum of a double and a far smaller one. It is held as those two.

use super::{Lowering, Values};
use crate::body::{Instruction, Kind, Operand};
use crate::error::{Fault, Result};
use crate::types::Ty;
use isel_core::{Access, Cond, Op, Type, Value};
use smallvec::smallvec;

const PAIR: &[Type] = &[Type::F64; 2];

impl Lowering<'_, '_> {
    /// Gives nothing unless the instruction computes with such a number.
    #[cold]
    pub(super) fn double_double(&mut self, instruction: &Instruction) -> Result<Option<Values>> {
        let (body, is_one) = (self.body, |ty: Ty| Some(ty) == self.types.double_double);
        let (mut operands, gives_one) = (body.operands_of(instruction), is_one(instruction.ty));
        if !gives_one && !operands.iter().any(|own| is_one(own.ty)) {
            return Ok(None);
        }
        let intrinsic = match instruction.kind {
            Kind::Call(call) if let Some((_, name)) = body.calls[call as usize].intrinsic => {
                operands = &operands[1..];
                String::from_utf8_lossy(name)
            }
            Kind::Arithmetic(..) | Kind::Compare(_) | Kind::Truth(_) | Kind::Convert(_) => {
                "".into()
            }
            _ => return Ok(None),
        };
        if !self.module.target().has_double_double() {
            let name = self.module.target().name();
            return Err(Fault::unsupported(
                self.at,
                format!("computing with `ppc_fp128` on {name}"),
            ));
        }
        let (values, results) = (self.all_values(operands)?, self.leaf_types(instruction.ty)?);
        let computed = match (instruction.kind, &values[..]) {
            (Kind::Arithmetic(op, _), _) => self.pair_arithmetic(op, &values),
            (Kind::Truth(holds), _) => Some(smallvec![self.builder.int(Type::I1, holds as i64)]),
            (Kind::Compare(cond), &[a, small_a, b, small_b]) => {
                let are_near = self.builder.compare(Cond::FOeq, a, b);
                let [large, small] = [(a, b), (small_a, small_b)]
                    .map(|own| self.builder.compare(cond, own.0, own.1));
                Some(smallvec![self.builder.select(are_near, small, large)])
            }
            (Kind::Convert(op), &[value]) if gives_one => self.converted_to_pair(op, value),
            (Kind::Convert(op), &[large, small]) if !gives_one => {
                self.converted_from_pair(op, [large, small], results[0])
            }
            _ => self.pair_intrinsic(
                intrinsic.split('.').nth(1).unwrap_or_default(),
                &values,
                &results,
            ),
        };
        let fits = |own: &Values| own.iter().map(|value| value.ty()).eq(results.iter().copied());
        computed
            .filter(fits)
            .map(Some)
            .ok_or_else(|| Fault::unsupported(self.at, "this operation on `ppc_fp128`"))
    }

    fn all_values(&mut self, operands: &[Operand]) -> Result<Values> {
        let mut values = Values::new();
        operands.iter().try_for_each(|own| self.add_values(own, &mut values)).map(|()| values)
    }

    fn pair_arithmetic(&mut self, op: Op, values: &[Value]) -> Option<Values> {
        let name = match op {
            Op::FNEG => {
                return Some(values.iter().map(|&own| self.builder.op(op, &[own])).collect());
            }
            Op::FADD => "__addif3",
            Op::FSUB => "__subif3",
            Op::FMUL => "__mulif3",
            Op::FDIV => "__divif3",
            _ => "fmodl",
        };
        Some(self.library_call(name, values, PAIR))
    }

    fn converted_to_pair(&mut self, op: Op, value: Value) -> Option<Values> {
        let (bits, zero) = (value.ty().bits(), self.zero(Type::F64));
        let extension = if op == Op::SITOFP { Op::SEXT } else { Op::ZEXT };
        let (name, width) = match (op, bits) {
            (Op::FPEXT, 64) => return Some(smallvec![value, zero]),
            (Op::FPEXT | Op::SITOFP | Op::UITOFP, ..=32) => {
                return Some(smallvec![self.builder.convert(op, Type::F64, value), zero]);
            }
            (Op::BITCAST, 128) => {
                let place = self.staging();
                self.builder.store(value, place[0], Access::aligned(8));
                return Some(
                    place
                        .map(|at| self.builder.load(Type::F64, at, Access::aligned(8)))
                        .as_slice()
                        .into(),
                );
            }
            (Op::SITOFP, ..=64) => ("__floatdiif", Type::I64),
            (Op::UITOFP, ..=64) => ("__floatundiif", Type::I64),
            (Op::SITOFP, ..=128) => ("__floattiif", Type::I128),
            (Op::UITOFP, ..=128) => ("__floatuntiif", Type::I128),
            _ => return None,
        };
        let whole = self.builder.resize(extension, width, value);
        Some(self.library_call(name, &[whole], PAIR))
    }

    fn converted_from_pair(&mut self, op: Op, pair: [Value; 2], ty: Type) -> Option<Values> {
        let (name, width) = match (op, ty.bits()) {
            (Op::FPTRUNC, 64) => return Some(smallvec![pair[0]]),
            (Op::FPTRUNC, ..64) => return Some(smallvec![self.builder.convert(op, ty, pair[0])]),
            (Op::BITCAST, 128) => {
                let place = self.staging();
                pair.into_iter()
                    .zip(place)
                    .for_each(|(own, at)| self.builder.store(own, at, Access::aligned(8)));
                return Some(smallvec![self.builder.load(ty, place[0], Access::aligned(8))]);
            }
            (Op::FPTOSI, ..=64) => ("__fixifdi", Type::I64),
            (Op::FPTOUI, ..=64) => ("__fixunsifdi", Type::I64),
            (Op::FPTOSI, ..=128) => ("__fixifti", Type::I128),
            (Op::FPTOUI, ..=128) => ("__fixunsifti", Type::I128),
            _ => return None,
        };
        let whole = self.library_call(name, &pair, &[width]).pop()?;
        Some(smallvec![self.builder.resize(Op::ZEXT, ty, whole)])
    }

    /// The addresses of two doubles in the frame.
    fn staging(&mut self) -> [Value; 2] {
        let slot = self.builder.stack_slot(16, 8);
        let start = self.builder.slot_address(slot);
        [start, self.offset(start, 8)]
    }

    fn pair_intrinsic(&mut self, stem: &str, values: &[Value], results: &[Type]) -> Option<Values> {
        let name = match (stem, values) {
            ("fabs", &[large, small]) => {
                let positive = self.builder.op(Op::FABS, &[large]);
                return Some(self.with_large_part(positive, [large, small]));
            }
            ("copysign", &[large, small, sign, _]) => {
                let signed = self.builder.op(Op::FCOPYSIGN, &[large, sign]);
                return Some(self.with_large_part(signed, [large, small]));
            }
            ("fmuladd", &[_, _, _, _, large, small]) => {
                let mut sum = self.pair_arithmetic(Op::FMUL, &values[..4])?;
                sum.extend([large, small]);
                return self.pair_arithmetic(Op::FADD, &sum);
            }
            ("is", &[large, _, classes]) => {
                let classes = self.builder.constant_of(classes)?.unsigned();
                return Some(smallvec![self.float_class(large, classes)]);
            }
            ("frexp" | "modf", _) if results.len() > 2 => {
                let place = self.staging();
                let mut all =
                    self.library_call(&format!("{stem}l"), &[values, &place[..1]].concat(), PAIR);
                let later = results[2..].iter().zip(place);
                all.extend(later.map(|(&ty, at)| self.builder.load(ty, at, Access::aligned(8))));
                return Some(all);
            }
            ("powi", _) => "__powiif2".into(),
            ("minnum", _) => "fminl".into(),
            ("maxnum", _) => "fmaxl".into(),
            _ if LIBRARY.split(' ').any(|own| own == stem) => format!("{stem}l"),
            _ => return None,
        };
        Some(self.library_call(&name, values, results))
    }

    /// The number whose sign has become that of `new`.
    fn with_large_part(&mut self, new: Value, [old, small]: [Value; 2]) -> Values {
        let (is_same, negated) =
            (self.builder.compare(Cond::FOeq, new, old), self.builder.op(Op::FNEG, &[small]));
        smallvec![new, self.builder.select(is_same, small, negated)]
    }
}

/// The intrinsics that libm has under their own names.
const LIBRARY: &str = "acos asin atan atan2 ceil cos cosh exp exp10 exp2 floor fma ldexp llrint llround log log10 \
    log2 lrint lround nearbyint pow rint round roundeven sin sinh sqrt tan tanh trunc";
