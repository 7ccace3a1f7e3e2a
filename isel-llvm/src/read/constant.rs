//! Operands: local values, and constants of every kind.

use super::{Name, Parser, number, unescape};
use crate::body::{Constant, Operand, Source};
use crate::error::{Fault, Offset, Result, shown};
use crate::limits::MAX_NESTING;
use crate::module::BlockAddress;
use crate::types::{Shape, Ty};
use isel_core::{Const, Type};
use std::ops::Range;

impl Parser<'_> {
    /// Reads a type and a value, adds them to the operands, and gives the type.
    #[inline]
    pub(super) fn push_typed(&mut self) -> Result<Ty> {
        let ty = self.types.parse(&mut self.lexer)?;
        self.push(ty)?;
        Ok(ty)
    }

    /// The same, for a type that is known.
    #[inline]
    pub(super) fn push_expected(&mut self, wanted: Ty) -> Result<()> {
        let (at, ty) = (self.lexer.at(), self.types.parse(&mut self.lexer)?);
        if ty == wanted { self.push(ty) } else { Err(self.types.mismatch(at, ty, wanted)) }
    }

    /// The same, for a type that must pass a test.
    #[inline]
    pub(super) fn push_such(&mut self, test: impl Fn(Ty) -> bool, wanted: &str) -> Result<Ty> {
        let (at, ty) = (self.lexer.at(), self.types.parse(&mut self.lexer)?);
        if test(ty) { self.push(ty).map(|()| ty) } else { Err(self.types.misfit(at, ty, wanted)) }
    }

    #[inline(never)]
    pub(super) fn push(&mut self, ty: Ty) -> Result<()> {
        let at = self.lexer.at();
        if self.lexer.peek() == b'%'
            && self.nesting == 0
            && let Some(number) = self.lexer.eat_few_digits(1)
        {
            let source = Source::Local(self.mention(at, &Name::Number(number), ty)?);
            self.body.operands.push(Operand { ty, source });
            return Ok(());
        }
        self.push_any(ty)
    }

    /// Apart from the commonest case, so that that has few registers to save.
    #[inline(never)]
    fn push_any(&mut self, ty: Ty) -> Result<()> {
        let source = self.operand(ty)?;
        self.body.operands.push(Operand { ty, source });
        Ok(())
    }

    #[inline]
    pub(super) fn operand(&mut self, ty: Ty) -> Result<Source> {
        let at = self.lexer.at();
        match (self.lexer.peek(), ty) {
            (b'%', _) if self.nesting == 0 => self.local(at, ty),
            (first @ (b'0'..=b'9' | b'-'), Ty::Scalar(int)) if int.is_int() => {
                let is_negative = first == b'-';
                let Some(digits) = self.lexer.eat_digits(is_negative as usize) else {
                    return self.long_integer(int);
                };
                let value = if is_negative { -(digits as i64) } else { digits as i64 };
                Ok(Source::Int(Const::new(value, int.bits().min(64)).signed()))
            }
            (b'u' | b's', Ty::Scalar(int)) if int.is_int() && self.lexer.peek_second() == b'0' => {
                self.long_integer(int)
            }
            (b'@', _) => {
                let id = self.global()?;
                let symbol = &self.contents.symbols[id as usize];
                if symbol.prototype.as_ref().is_some_and(|p| p.intrinsic.is_some()) {
                    return Err(Fault::new(at, format!("`@{}` can only be called", symbol.name)));
                }
                self.require(at, Ty::pointer(symbol.space), ty).map(|()| Source::Global(id))
            }
            _ if self.nesting > MAX_NESTING => {
                Err(Fault::new(at, format!("a constant is nested more than {MAX_NESTING} deep")))
            }
            _ if !ty.is_value() => Err(self.wrong_value(ty)),
            _ => {
                self.nesting += 1;
                let source = self.constant(ty)?;
                self.nesting -= 1;
                Ok(source)
            }
        }
    }

    #[inline(never)]
    fn local(&mut self, at: Offset, ty: Ty) -> Result<Source> {
        let name = self.lexer.name()?;
        self.mention(at, &name, ty).map(Source::Local)
    }

    #[inline]
    pub(super) fn require(&self, at: Offset, found: Ty, wanted: Ty) -> Result<()> {
        if found == wanted { Ok(()) } else { Err(self.types.mismatch(at, found, wanted)) }
    }

    #[cold]
    fn wrong_value(&self, ty: Ty) -> Fault {
        let what = if self.nesting > 1 { "constant" } else { "value" };
        self.lexer.unexpected(&format!("a {what} of type `{}`", self.types.spell(ty)))
    }

    /// Reads `@name`.
    pub(super) fn global(&mut self) -> Result<u32> {
        let (at, name) = (self.lexer.at(), self.lexer.name_with(b'@')?);
        let id = self.contents.symbol_ids.get(&name).copied();
        id.ok_or_else(|| Fault::new(at, format!("`@{name}` is not defined")))
    }

    fn intern(&mut self, constant: Constant) -> Source {
        self.body.constants.push(constant);
        Source::Constant(self.body.constants.len() as u32 - 1)
    }

    /// Moves the operands of a constant out from among those of the instruction around it.
    fn take_operands(&mut self, first: usize) -> Range<u32> {
        let start = self.body.constant_operands.len() as u32;
        self.body.constant_operands.extend(self.body.operands.drain(first..));
        start..self.body.constant_operands.len() as u32
    }

    fn long_integer(&mut self, ty: Type) -> Result<Source> {
        let mut ahead = self.lexer;
        let words = number::integer(ahead.literal(), ty.bits());
        let words = words.ok_or_else(|| self.wrong_value(Ty::Scalar(ty)))?;
        self.lexer = ahead;
        Ok(match words[..] {
            [word] => Source::Int(Const::new(word as i64, ty.bits()).signed()),
            _ => self.intern(Constant::WideInt(words)),
        })
    }

    fn constant(&mut self, ty: Ty) -> Result<Source> {
        let start = self.lexer;
        let source = match start.peek() {
            b'0'..=b'9' | b'-' | b'+' => self.float(ty)?,
            b'[' | b'{' | b'<' => self.aggregate(ty)?,
            _ => match self.lexer.word() {
                b"null" => ty.is_pointer().then_some(Source::Int(0)),
                b"true" => (ty == Ty::BOOL).then_some(Source::Int(-1)),
                b"false" => (ty == Ty::BOOL).then_some(Source::Int(0)),
                b"undef" | b"poison" => Some(Source::Undefined),
                b"zeroinitializer" if ty.is_int() => Some(Source::Int(0)),
                b"zeroinitializer" => Some(Source::Zero),
                b"none" if matches!(self.types.shape(ty), Some(Shape::Foreign(_))) => {
                    Some(Source::Zero)
                }
                b"c" => Some(self.text(ty)?),
                b"splat" => self.splat(ty)?,
                b"blockaddress" if ty.is_pointer() => Some(self.block_address()?),
                b"dso_local_equivalent" | b"no_cfi" if ty.is_pointer() => {
                    Some(Source::Global(self.global()?))
                }
                b"ptrauth" => return Err(Fault::unsupported(start.at(), "a `ptrauth` constant")),
                opcode => self.expression(start.at(), opcode, ty)?,
            },
        };
        source.ok_or_else(|| {
            self.lexer = start;
            self.wrong_value(ty)
        })
    }

    fn float(&mut self, ty: Ty) -> Result<Option<Source>> {
        let (at, literal) = (self.lexer.at(), self.lexer.literal());
        match ty {
            Ty::Scalar(float) if float.is_float() => {
                let bits = number::float(literal, float).ok_or_else(|| {
                    let (literal, ty) = (shown(literal), self.types.spell(ty));
                    Fault::new(at, format!("`{literal}` is not an exact value of type `{ty}`"))
                })?;
                Ok(Some(self.intern(Constant::Float(bits))))
            }
            _ if Some(ty) == self.types.double_double => {
                let digits = literal
                    .strip_prefix(b"0xM")
                    .filter(|own| own.len() == 32)
                    .and_then(|own| str::from_utf8(own).ok());
                let Some(bits) = digits.and_then(|own| u128::from_str_radix(own, 16).ok()) else {
                    return Ok(None);
                };
                let first = self.body.operands.len();
                for half in [bits >> 64, bits as u64 as u128] {
                    let source = self.intern(Constant::Float(half));
                    self.body.operands.push(Operand { ty: Ty::Scalar(Type::F64), source });
                }
                let halves = self.take_operands(first);
                Ok(Some(self.intern(Constant::Aggregate(halves))))
            }
            _ if Some(ty) == self.types.bfloat => {
                let bits = match literal.strip_prefix(b"0xR") {
                    Some(digits) => str::from_utf8(digits)
                        .ok()
                        .and_then(|own| u16::from_str_radix(own, 16).ok())
                        .map(u128::from),
                    None => number::float(literal, isel_core::Type::F32)
                        .filter(|bits| bits & 0xffff == 0)
                        .map(|bits| bits >> 16),
                };
                let bits = bits
                    .ok_or_else(|| Fault::new(at, "this is not an exact value of type `bfloat`"))?;
                Ok(Some(self.intern(Constant::Float(bits))))
            }
            _ => Ok(None),
        }
    }

    fn text(&mut self, ty: Ty) -> Result<Source> {
        let at = self.lexer.at();
        let length = unescape(self.lexer.string()?).len() as u64;
        let found = self.types.literal(Shape::Array(Ty::Scalar(Type::I8), length));
        self.require(at, found, ty)?;
        Ok(self.intern(Constant::Text(at)))
    }

    fn aggregate(&mut self, ty: Ty) -> Result<Option<Source>> {
        let (at, first) = (self.lexer.at(), self.body.operands.len());
        let Some(shape) = self.types.shape(ty).cloned() else { return Ok(None) };
        let (open, close, count): (&[u8], &[u8], _) = match &shape {
            Shape::Array(_, count) => (b"[", b"]", *count),
            Shape::Vector(_, count) => (b"<", b">", *count as u64),
            Shape::Struct { members, packed: false } => (b"{", b"}", members.len() as u64),
            Shape::Struct { members, packed: true } => (b"<{", b"}>", members.len() as u64),
            _ => return Ok(None),
        };
        if !open.iter().all(|&byte| self.lexer.eat(byte)) {
            return Ok(None);
        }
        for index in 0..count {
            if self.lexer.peek() == close[0] {
                let message =
                    format!("`{}` has {count} members, not {index}", self.types.spell(ty));
                return Err(Fault::new(at, message));
            } else if index > 0 {
                self.lexer.expect(b',')?;
            }
            self.push_expected(match &shape {
                Shape::Struct { members, .. } => members[index as usize],
                Shape::Array(element, _) | Shape::Vector(element, _) => *element,
                _ => ty,
            })?;
        }
        close.iter().try_for_each(|&byte| self.lexer.expect(byte))?;
        let members = self.take_operands(first);
        Ok(Some(self.intern(Constant::Aggregate(members))))
    }

    fn splat(&mut self, ty: Ty) -> Result<Option<Source>> {
        let Some(&Shape::Vector(lane, count)) = self.types.shape(ty) else { return Ok(None) };
        let first = self.body.operands.len();
        self.lexer.expect(b'(')?;
        self.push_expected(lane)?;
        self.lexer.expect(b')')?;
        let value = self.body.operands[first];
        self.body.operands.resize(first + count as usize, value);
        let lanes = self.take_operands(first);
        Ok(Some(self.intern(Constant::Aggregate(lanes))))
    }

    fn block_address(&mut self) -> Result<Source> {
        let BlockAddress { function, label, at } =
            BlockAddress::parse(&mut self.lexer, self.contents)?;
        let known = &self.contents.block_addresses;
        let found = known.binary_search_by(|b| (b.function, &b.label).cmp(&(function, &label)));
        let index = found.map_err(|_| Fault::new(at, "malformed `blockaddress`"))?;
        Ok(Source::BlockAddress(index as u32))
    }

    fn expression(&mut self, at: Offset, opcode: &[u8], ty: Ty) -> Result<Option<Source>> {
        let first = self.body.operands.len();
        let Some((kind, found)) = self.constant_expression(opcode)? else { return Ok(None) };
        self.require(at, found, ty)?;
        let operands = self.take_operands(first);
        Ok(Some(self.intern(Constant::Expression(kind, operands))))
    }
}
