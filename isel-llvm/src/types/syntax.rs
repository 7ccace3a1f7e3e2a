//! Reading types.

use super::{DataLayout, Shape, Ty, Types};
use crate::error::{Fault, Offset, Result};
use crate::limits::{MAX_NESTING, MAX_VECTOR_BITS};
use crate::read::{Lexer, Name};
use isel_core::Type;

/// The number in `addrspace(N)`, or 0 if something else comes next.
#[inline]
pub fn address_space(lexer: &mut Lexer) -> Result<u16> {
    if lexer.eat_word("addrspace") { lexer.parenthesized_number() } else { Ok(0) }
}

/// Reads a plain pointer or an integer of a usual width, which nearly all types are.
#[inline(never)]
fn common_type(lexer: &mut Lexer) -> Option<Ty> {
    let (ty, length) = match lexer.rest().first_chunk()? {
        [b'p', b't', b'r', b' ', b'%' | b'n' | b'@'] | [b'p', b't', b'r', b',', _] => {
            (Ty::Pointer(0), 3)
        }
        [b'i', b'3', b'2', b' ' | b',', _] => (Ty::Scalar(Type::I32), 3),
        [b'i', b'6', b'4', b' ' | b',', _] => (Ty::Scalar(Type::I64), 3),
        [b'i', b'8', b' ' | b',', ..] => (Ty::Scalar(Type::I8), 2),
        [b'i', b'1', b' ', ..] => (Ty::BOOL, 2),
        _ => return None,
    };
    lexer.advance(length);
    Some(ty)
}

pub(super) fn too_deep(at: Offset) -> Fault {
    Fault::new(at, format!("a type holds itself, or is nested more than {MAX_NESTING} deep"))
}

impl<'a> Types<'a> {
    #[inline]
    pub fn parse(&mut self, lexer: &mut Lexer<'a>) -> Result<Ty> {
        common_type(lexer).map_or_else(|| self.parse_within(lexer, 0), Ok)
    }

    #[inline(never)]
    fn parse_within(&mut self, lexer: &mut Lexer<'a>, depth: u32) -> Result<Ty> {
        let at = lexer.at();
        if lexer.eat_word("ptr") {
            return Ok(Ty::pointer(address_space(lexer)?));
        }
        if lexer.peek() == b'i'
            && let Some(bits) = lexer.eat_digits(1)
        {
            let ty = u32::try_from(bits).ok().and_then(Type::int);
            return ty.map(Ty::Scalar).ok_or_else(|| {
                Fault::new(
                    at,
                    format!("an integer must have from 1 to {} bits", Type::MAX_INT_BITS),
                )
            });
        }
        self.parse_other(lexer, depth)
    }

    fn parse_other(&mut self, lexer: &mut Lexer<'a>, depth: u32) -> Result<Ty> {
        let start = *lexer;
        if depth > MAX_NESTING {
            return Err(too_deep(start.at()));
        }
        let shape = match lexer.peek() {
            b'%' => return Ok(Ty::Compound(self.find_named(start.at(), lexer.name()?)?)),
            b'[' | b'{' | b'<' => self.parse_bracketed(lexer, depth + 1)?,
            _ => match lexer.word() {
                b"void" => return Ok(Ty::Void),
                b"label" => return Ok(Ty::Label),
                b"metadata" => return Ok(Ty::Metadata),
                b"half" => return Ok(Ty::Scalar(Type::F16)),
                b"float" => return Ok(Ty::Scalar(Type::F32)),
                b"double" => return Ok(Ty::Scalar(Type::F64)),
                b"x86_fp80" => return Ok(Ty::Scalar(Type::F80)),
                b"fp128" => return Ok(Ty::Scalar(Type::F128)),
                b"bfloat" => {
                    let ty = self.literal(Shape::BFloat);
                    return Ok(*self.bfloat.insert(ty));
                }
                b"ppc_fp128" => return Ok(self.double_double()),
                b"token" => Shape::Foreign("token"),
                b"x86_amx" => Shape::Foreign("x86_amx"),
                b"target" => lexer.skip_group().map(|_| Shape::Foreign("target(...)"))?,
                _ => return Err(start.unexpected("a type")),
            },
        };
        Ok(self.literal(shape))
    }

    fn parse_bracketed(&mut self, lexer: &mut Lexer<'a>, depth: u32) -> Result<Shape> {
        let at = lexer.at();
        if lexer.eat(b'[') {
            let (count, element) = self.parse_repetition(lexer, depth, b']')?;
            return Ok(Shape::Array(element, count));
        }
        let is_angled = lexer.eat(b'<');
        if lexer.eat(b'{') {
            let mut members = Vec::new();
            while !lexer.eat(b'}') {
                if !members.is_empty() {
                    lexer.expect(b',')?;
                }
                members.push(self.parse_member(lexer, depth)?);
            }
            if is_angled {
                lexer.expect(b'>')?;
            }
            return Ok(Shape::Struct { members: members.into(), packed: is_angled });
        }
        if lexer.eat_word("vscale") {
            lexer.expect_word("x")?;
            self.parse_repetition(lexer, depth, b'>')?;
            return Ok(Shape::Foreign("<vscale x ...>"));
        }
        let (count, lane) = self.parse_repetition(lexer, depth, b'>')?;
        if !matches!(self.shape(lane), None | Some(Shape::BFloat)) {
            return Err(self.misfit(at, lane, "a scalar type"));
        }
        if !(1..=Type::MAX_LANES as u64).contains(&count) {
            let message = format!("a vector must have from 1 to {} lanes", Type::MAX_LANES);
            return Err(Fault::new(at, message));
        }
        if matches!(lane, Ty::Scalar(lane) if count * lane.bits() as u64 > MAX_VECTOR_BITS) {
            return Err(Fault::new(
                at,
                format!("a vector may have at most {MAX_VECTOR_BITS} bits"),
            ));
        }
        Ok(Shape::Vector(lane, count as u32))
    }

    fn parse_repetition(
        &mut self,
        lexer: &mut Lexer<'a>,
        depth: u32,
        end: u8,
    ) -> Result<(u64, Ty)> {
        let count = lexer.number(0)?;
        lexer.expect_word("x")?;
        let element = self.parse_member(lexer, depth)?;
        lexer.expect(end)?;
        Ok((count, element))
    }

    fn parse_member(&mut self, lexer: &mut Lexer<'a>, depth: u32) -> Result<Ty> {
        let at = lexer.at();
        let ty = self.parse_within(lexer, depth)?;
        if ty.is_value() { Ok(ty) } else { Err(self.misfit(at, ty, "the type of a value")) }
    }

    fn find_named(&mut self, at: Offset, name: Name<'a>) -> Result<u32> {
        if let Some(&index) = self.named.get(&name) {
            return Ok(index);
        }
        if self.is_closed {
            return Err(undefined(at, &name));
        }
        let index = self.push(Some(name.clone()), Shape::Pending(at));
        self.named.insert(name, index);
        Ok(index)
    }

    /// Reads `%name = type ...`.
    pub fn parse_definition(&mut self, lexer: &mut Lexer<'a>) -> Result<()> {
        let (at, name) = (lexer.at(), lexer.name()?);
        let index = self.find_named(at, name.clone())? as usize;
        if !matches!(self.compounds[index].shape, Shape::Pending(_)) {
            return Err(Fault::new(at, format!("the type `%{name}` is defined twice")));
        }
        lexer.expect(b'=')?;
        lexer.expect_word("type")?;
        self.compounds[index].shape = match lexer.peek() {
            _ if lexer.eat_word("opaque") => Shape::Opaque,
            b'{' | b'<' => self.parse_bracketed(lexer, 1)?,
            _ => return Err(lexer.unexpected("a struct or `opaque`")),
        };
        Ok(())
    }

    /// Ends the definitions of named types. Layouts are known from here on.
    pub fn close(&mut self, data_layout: DataLayout) -> Result<()> {
        (self.data_layout, self.is_closed) = (data_layout, true);
        for compound in &self.compounds {
            if let (Some(name), Shape::Pending(at)) = (&compound.name, &compound.shape) {
                return Err(undefined(*at, name));
            }
        }
        Ok(())
    }
}

fn undefined(at: Offset, name: &Name) -> Fault {
    Fault::new(at, format!("the type `%{name}` is not defined"))
}
