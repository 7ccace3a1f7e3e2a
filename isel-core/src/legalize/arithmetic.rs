//! Constants and operations without effects.

use super::{Above, Layout, Legalizer};
use crate::graph::{Access, Extra, Node, Value};
use crate::machine::PooledConstant;
use crate::symbol::{Global, Symbol, Traits};
use isel_ops::signature::{Attributes, Effect, Slot};
use isel_ops::{Cond, Const, Flags, Op, Type};
use smallvec::SmallVec;

/// The double that equals an `f80`, if that is a zero, an infinity or a normal double.
fn extended_as_double(bits: u128) -> Option<u128> {
    let (sign, field, significand) = (bits >> 79 & 1, (bits >> 64) as u32 & 0x7fff, bits as u64);
    let exponent = match (field, significand) {
        (0, 0) => return Some(sign << 63),
        (0x7fff, 0x8000_0000_0000_0000) => 0x7ff,
        _ => (field + Type::F64.exponent_bias())
            .checked_sub(Type::F80.exponent_bias())
            .filter(|exponent| (1..0x7ff).contains(exponent))?,
    };
    let is_exact = significand >> 63 == 1 && significand.trailing_zeros() >= 11;
    is_exact.then_some(sign << 63 | (exponent as u128) << 52 | (significand << 1 >> 12) as u128)
}

impl<A: Above> Legalizer<'_, A> {
    #[inline]
    pub fn int(&mut self, ty: Type, value: i64) -> Value {
        match self.legality.register_type(ty) {
            Some(register) if ty.is_int() => Value {
                node: self.constant_node(register, Const::new(value, ty.bits()).unsigned() as i64),
                ty,
            },
            _ => {
                self.int_from_words(ty, |index| if index == 0 { value } else { value >> 63 } as u64)
            }
        }
    }

    pub fn wide_int(&mut self, ty: Type, words: &[u64]) -> Value {
        self.int_from_words(ty, |index| words.get(index).copied().unwrap_or(0))
    }

    fn int_from_words(&mut self, ty: Type, word_at: impl Fn(usize) -> u64) -> Value {
        if ty.is_vector() {
            let lane = self.int_from_words(ty.lane(), word_at);
            return self.splat(ty.lanes(), lane);
        } else if !ty.is_int() {
            return self.graph.fail_with(ty, format!("an integer constant cannot have type {ty}"));
        }
        if self.graph.as_read && ty.bits() > 64 {
            return self.wide_int_as_read(ty, word_at);
        }
        if self.legality.layout(ty) != Layout::Split {
            return self.int(ty, word_at(0) as i64);
        }
        let word = self.legality.word;
        let parts: SmallVec<[Value; 4]> = (0..ty.bits())
            .step_by(word.bits() as usize)
            .map(|start| self.int(word, (word_at(start as usize / 64) >> (start % 64)) as i64))
            .collect();
        self.join(ty, &parts)
    }

    pub fn float(&mut self, ty: Type, bits: u128) -> Value {
        match self.legality.layout(ty) {
            _ if ty.is_vector() => {
                let lane = self.float(ty.lane(), bits);
                self.splat(ty.lanes(), lane)
            }
            _ if !ty.is_float() => {
                self.graph.fail_with(ty, format!("a float constant cannot have type {ty}"))
            }
            Layout::Legal if ty.bits() <= 64 => {
                Value { node: self.constant_node(ty, bits as i64), ty }
            }
            // Rules see no constant of over 64 bits, but they can match one that is extended.
            Layout::Legal
                if ty == Type::F80
                    && self.legality.is_legal(Type::F64)
                    && let Some(double) = extended_as_double(bits) =>
            {
                let (declared, double) = (self.expanding.take(), self.float(Type::F64, double));
                let extended = self.convert(Op::FPEXT, ty, double);
                self.expanding = declared;
                extended
            }
            Layout::Unsupported => self.refuse_type(ty),
            Layout::Legal => {
                let index = self.graph.dag.frame.pool_constant(PooledConstant::new(ty, bits));
                let address =
                    self.symbol(Symbol::Constant(index), Traits::local(ty.bytes() as u64), 0);
                self.load(ty, address, Access::aligned(ty.bytes() as u64).invariant())
            }
            _ => self.wide_int(ty.as_int(), &[bits as u64, (bits >> 64) as u64]).retype(ty),
        }
    }

    pub fn undefined(&mut self, ty: Type) -> Value {
        match self.legality.layout(ty) {
            // A place on the x87's stack cannot be left empty.
            Layout::Legal if ty == Type::F80 && !self.graph.as_read => self.float(ty, 0),
            Layout::Legal => Value { node: self.make(Node::leaf(Op::UNDEF, ty, 0)), ty },
            Layout::Promoted(register) => self.undefined(register).retype(ty),
            Layout::Soft => self.undefined(ty.as_int()).retype(ty),
            Layout::Split => self.int(ty, 0),
            Layout::Vector => self.on_vectors(ty, ty, |builder| {
                builder.vector_from_lanes(ty, &vec![None; ty.lanes() as usize])
            }),
            Layout::Unsupported => self.refuse_type(ty),
        }
    }

    #[inline]
    pub fn constant_of(&self, value: Value) -> Option<Const> {
        let bits = value.ty.bits();
        if value.ty.is_vector() {
            return None;
        } else if let Some(constant) = self.graph.constant(value.node) {
            return Some(Const::new(constant.signed(), bits));
        }
        let node = self.graph.dag.node(value.node);
        if node.op != Op::PARTS || bits > 64 {
            return None;
        }
        let shift = self.legality.word.bits();
        let join = |high: u64, &part| Some(high << shift | self.graph.constant(part)?.unsigned());
        Some(Const::new(
            self.graph.dag.operands_of(node).iter().rev().try_fold(0, join)? as i64,
            bits,
        ))
    }

    pub fn global(&mut self, global: Global) -> Value {
        let address = self.symbol(Symbol::Global(global.id), global.traits, global.size);
        match global.traits.thread_model() {
            Some(_) => self.apply(Op::THREAD_LOCAL, address.ty, &[address], Extra::default()),
            None => address,
        }
    }

    pub fn library_function(&mut self, name: &str) -> Value {
        let name = self.target().tables.runtime.function(name).map_or(name, |own| own.name);
        let index = self.graph.dag.frame.library_function(name);
        self.symbol(Symbol::Library(index), Traits::default(), 0)
    }

    pub(crate) fn symbol(&mut self, symbol: Symbol, traits: Traits, size: u32) -> Value {
        let ty = self.legality.pointer;
        Value { node: self.make(Node::for_symbol(ty, symbol, traits, size)), ty }
    }

    #[inline]
    pub fn op(&mut self, op: Op, operands: &[Value]) -> Value {
        self.op_with(op, Flags::NONE, operands)
    }

    pub fn op_with(&mut self, op: Op, flags: Flags, operands: &[Value]) -> Value {
        let ty = operands.first().map_or(Type::I1, |first| first.ty);
        let Some(signature) = op.signature().filter(|signature| {
            matches!(signature.effect, Effect::Pure | Effect::Traps)
                && signature.attributes == Attributes::None
                && !op.is_optional()
                && signature.operands.first() == Some(&Slot::Var(0))
        }) else {
            return self.graph.fail_with(ty, format!("`{op:?}` is not an arithmetic operation"));
        };
        if operands.len() != signature.operands.len()
            || !signature.kinds[0].admits(ty)
            || operands.iter().any(|operand| operand.ty != ty)
        {
            let types: Vec<Type> = operands.iter().map(|operand| operand.ty).collect();
            return self
                .graph
                .fail_with(ty, format!("`{op:?}` cannot take operands of types {types:?}"));
        }
        let extra = Extra { flags, ..Extra::default() };
        match signature.results {
            [Slot::Bool]
                if let Some(mask) = Type::I1.vector(ty.lanes()).filter(|_| ty.is_vector()) =>
            {
                self.apply(op, mask, operands, extra)
            }
            [Slot::Bool] => self.apply(op, self.legality.boolean, operands, extra).retype(Type::I1),
            _ => self.apply(op, ty, operands, extra),
        }
    }

    pub fn convert(&mut self, op: Op, ty: Type, value: Value) -> Value {
        match op
            .signature()
            .filter(|signature| signature.operands == [Slot::Var(1)] && !op.is_optional())
        {
            Some(signature)
                if signature.kinds[0].admits(ty) && signature.kinds[1].admits(value.ty) =>
            {
                if ty == value.ty {
                    return value;
                } else if signature.relation.admits(ty, value.ty) {
                    return self.apply(op, ty, &[value], Extra::default());
                }
            }
            _ => {}
        }
        self.graph.fail_with(ty, format!("`{op:?}` cannot convert {} to {ty}", value.ty))
    }

    #[inline]
    pub fn resize(&mut self, extension: Op, ty: Type, value: Value) -> Value {
        if ty == value.ty {
            return value;
        }
        self.convert(if ty.bits() < value.ty.bits() { Op::TRUNC } else { extension }, ty, value)
    }

    pub fn compare(&mut self, cond: Cond, a: Value, b: Value) -> Value {
        let suits = if cond.is_float() { a.ty.lane().is_float() } else { a.ty.lane().is_int() };
        if !suits || a.ty != b.ty {
            return self.graph.fail_with(
                Type::I1,
                format!("cannot compare {} with {} by `{}`", a.ty, b.ty, cond.name()),
            );
        } else if let Some(mask) = Type::I1.vector(a.ty.lanes()).filter(|_| a.ty.is_vector()) {
            return self.on_vectors(a.ty, mask, |builder| builder.compare_vectors(cond, a, b));
        }
        let op = if cond.is_float() { Op::FCMP } else { Op::ICMP };
        self.apply(op, self.legality.boolean, &[a, b], Extra::cond(cond)).retype(Type::I1)
    }

    pub fn select(&mut self, condition: Value, then: Value, otherwise: Value) -> Value {
        let mask = Type::I1
            .vector(then.ty.lanes())
            .filter(|_| condition.ty.is_vector() && then.ty.is_vector());
        if !self.graph.expect(condition, mask.unwrap_or(Type::I1), "a condition")
            || !self.graph.expect(otherwise, then.ty, "the other choice")
        {
            return then;
        } else if mask.is_some() {
            return self.on_vectors(then.ty, then.ty, |builder| {
                builder.select_lanes(condition, then, otherwise)
            });
        }
        let condition = self.truth(condition);
        self.apply(Op::SELECT, then.ty, &[condition, then, otherwise], Extra::default())
    }

    /// An `i1` as 0 or 1 in the target's truth type.
    #[inline]
    pub(crate) fn truth(&mut self, condition: Value) -> Value {
        let (node, boolean) = (condition.node, self.legality.boolean);
        if self.graph.dag.node(node).ty == boolean && self.graph.is_boolean(node) {
            return condition.retype(boolean);
        }
        let declared = self.expanding.take();
        let truth = self.convert(Op::ZEXT, boolean, condition);
        self.expanding = declared;
        truth
    }

    pub fn target_op(&mut self, op: Op, operands: &[Value]) -> Vec<Value> {
        self.target_op_giving(op, operands, &[])
    }

    pub fn target_op_giving(&mut self, op: Op, operands: &[Value], results: &[Type]) -> Vec<Value> {
        let own = op.index().checked_sub(Op::GENERIC);
        let Some(info) = own.and_then(|index| self.target().tables.operations.get(index)) else {
            self.graph.fail(format!("`{op:?}` is not one of the target's own operations"));
            return Vec::new();
        };
        let signature = &info.signature;
        let is_split = |builder: &Self, ty: Type| {
            ty.is_int() && ty > builder.legality.word && !builder.legality.is_legal(ty)
        };
        if operands.len() < signature.operands.len()
            && operands.iter().any(|own| is_split(self, own.ty))
        {
            // An integer of several words is as many operands, and as many results.
            let words = |&own: &Value| match is_split(self, own.ty) {
                true => self.registers_of(own, Op::ANYEXT),
                false => smallvec::smallvec![own],
            };
            let words: Vec<Value> = operands.iter().flat_map(words).collect();
            let given = self.target_op_giving(op, &words, &[]);
            return match *results {
                [ty] if is_split(self, ty) && !self.graph.has_failed() => {
                    vec![self.join(ty, &given)]
                }
                _ => given,
            };
        }
        if let Some(input) = A::launch_input(self, op) {
            return vec![input];
        }
        let lacks = |&&feature: &&u16| !self.legality.subtarget.features.has(feature.into());
        if let Some(&feature) = info.needs.iter().rfind(lacks) {
            let (name, feature) = (
                info.intrinsic.unwrap_or(signature.name),
                self.target().tables.features[feature as usize].0,
            );
            self.graph.unsupported(format!("`{name}` needs the feature `{feature}`"));
        }
        let type_of = |builder: &Self, slot: Slot| match slot {
            Slot::Var(_) => signature
                .operands
                .iter()
                .zip(operands)
                .find(|pair| *pair.0 == slot)
                .map(|pair| pair.1.ty)
                .or_else(|| {
                    signature
                        .results
                        .iter()
                        .zip(results)
                        .find(|pair| *pair.0 == slot)
                        .map(|pair| *pair.1)
                }),
            Slot::Fixed(ty) | Slot::Immediate(ty) => Some(ty),
            Slot::Bool => Some(builder.target().tables.boolean),
            Slot::Word => Some(builder.legality.word),
            Slot::Pointer | Slot::Symbol => Some(builder.legality.pointer),
            Slot::Label => None,
        };
        if operands.len() != signature.operands.len() {
            self.graph.fail(format!(
                "`{}` takes {} operands, not {}",
                signature.name,
                signature.operands.len(),
                operands.len()
            ));
        }
        let mut checked: SmallVec<[Value; 8]> = SmallVec::new();
        for (index, (&slot, &operand)) in signature.operands.iter().zip(operands).enumerate() {
            let ty = type_of(self, slot).unwrap_or(Type::VOID);
            let operand = if slot == Slot::Bool && operand.ty == Type::I1 {
                self.truth(operand)
            } else {
                operand
            };
            let is_mask = ty.is_vector()
                && ty.lane().is_int()
                && Type::I1.vector(ty.lanes()) == Some(operand.ty);
            let operand = if is_mask { self.convert(Op::SEXT, ty, operand) } else { operand };
            let widens = operand.ty.is_int() && ty.is_int() && operand.ty < ty;
            let operand = if widens { self.convert(Op::ZEXT, ty, operand) } else { operand };
            let suits = match slot {
                Slot::Immediate(_) => self.graph.constant(operand.node).is_some(),
                Slot::Symbol => self.graph.dag.node(operand.node).op == Op::SYMBOL,
                Slot::Var(variable) => signature.kinds[variable as usize].admits(ty),
                _ => true,
            };
            if !suits || operand.ty != ty || !self.legality.is_legal(ty) {
                let constant =
                    if matches!(slot, Slot::Immediate(_)) { "a constant of " } else { "" };
                self.graph.fail(format!(
                    "operand {} of `{}` must be {constant}type {ty}, in a register class",
                    index + 1,
                    signature.name
                ));
            }
            checked.push(operand);
        }
        let types: SmallVec<[Type; 4]> = signature
            .results
            .iter()
            .map(|&slot| type_of(self, slot).unwrap_or(self.legality.word))
            .collect();
        if let Some(&ty) = types.iter().find(|&&ty| !self.legality.is_legal(ty)) {
            self.graph.fail(format!(
                "`{}` cannot give {ty}, which has no register class",
                signature.name
            ));
        }
        let mut values = match types[..] {
            _ if self.graph.has_failed() => {
                types.iter().map(|&ty| self.graph.refuse(ty, "")).collect()
            }
            [ty] => vec![self.apply(op, ty, &checked, Extra::default())],
            _ => self.apply_many(op, &types, &checked, Extra::default()).into_vec(),
        };
        // An operation gives a narrow integer in a type that has a class.
        for (value, &wanted) in values.iter_mut().zip(results) {
            if wanted.is_int()
                && value.ty.is_int()
                && wanted < value.ty
                && !self.legality.is_legal(wanted)
                || wanted == Type::I1
            {
                *value = self.resize(Op::ZEXT, wanted, *value);
            } else if value.ty.is_vector() && Type::I1.vector(value.ty.lanes()) == Some(wanted) {
                // It gives a vector of truth values as lanes of all ones or all zeros.
                *value = value.retype(wanted);
            }
        }
        values
    }

    /// `op(value, constant)`.
    #[inline]
    pub(crate) fn op_constant(&mut self, op: Op, value: Value, constant: i64) -> Value {
        let constant = self.int(value.ty, constant);
        self.apply(op, value.ty, &[value, constant], Extra::default())
    }

    pub(crate) fn compare_constant(&mut self, cond: Cond, value: Value, constant: i64) -> Value {
        let constant = self.int(value.ty, constant);
        self.compare(cond, value, constant)
    }

    pub(crate) fn negate(&mut self, value: Value) -> Value {
        let zero = self.int(value.ty, 0);
        self.op(Op::SUB, &[zero, value])
    }

    #[cold]
    fn wide_int_as_read(&mut self, ty: Type, word_at: impl Fn(usize) -> u64) -> Value {
        let words: Vec<Value> = (0..ty.bits().div_ceil(64) as usize)
            .map(|index| self.int(Type::I64, word_at(index) as i64))
            .collect();
        self.join(ty, &words)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_exact_extended_floats_become_doubles() {
        let double = |bits| extended_as_double(bits).map(|bits| f64::from_bits(bits as u64));
        assert_eq!(double(0xc000_a000_0000_0000_0000), Some(-2.5));
        assert_eq!(double(0x43fe_ffff_ffff_ffff_f800), Some(f64::MAX));
        assert_eq!(double(0x3c01_8000_0000_0000_0000), Some(f64::MIN_POSITIVE));
        assert_eq!(double(0xffff_8000_0000_0000_0000), Some(f64::NEG_INFINITY));
        assert_eq!(extended_as_double(1 << 79), Some(1 << 63));
        // Too many digits, too large, too small, a NaN, and no integer bit.
        for bits in [
            0x3fff_8000_0000_0000_0400,
            0x43ff_8000_0000_0000_0000,
            0x3c00_8000_0000_0000_0000,
            0x7fff_c000_0000_0000_0000,
            0x3fff_4000_0000_0000_0000,
        ] {
            assert_eq!(double(bits), None, "{bits:#x}");
        }
    }
}
