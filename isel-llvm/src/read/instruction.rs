//! Instructions other than calls and those on memory, and constant expressions.

use super::Parser;
use crate::body::{Constant, Kind, Source, Tail};
use crate::error::{Fault, Result, shown};
use crate::types::{Shape, Ty};
use isel_core::{Cond, Flags, Op};

/// What an instruction does, and the type of its result.
pub type Parsed = Result<(Kind, Ty)>;

impl Parser<'_> {
    #[inline]
    pub(super) fn instruction(&mut self) -> Parsed {
        // The longest opcode is also the most frequent.
        if self.lexer.eat_word("getelementptr") {
            let wrapping = self.address_flags()?;
            return self.address(wrapping);
        }
        let start = self.lexer;
        let opcode = self.lexer.word();
        let unsupported =
            |what| Fault::unsupported(start.at(), format!("{what} `{}`", shown(opcode)));
        match opcode {
            b"load" => self.load(),
            b"store" => self.store(),
            b"br" => self.branch(),
            b"phi" => self.phi(),
            b"icmp" => self.compare(false),
            b"fcmp" => self.compare(true),
            b"call" => self.call(Tail::Forbidden),
            b"tail" | b"musttail" | b"notail" => {
                self.lexer.expect_word("call")?;
                self.call(match opcode {
                    b"tail" => Tail::Allowed,
                    b"musttail" => Tail::Required,
                    _ => Tail::Forbidden,
                })
            }
            b"select" => self.select(),
            b"ret" => self.ret(),
            b"switch" => self.switch(),
            b"indirectbr" => self.indirect_branch(),
            b"unreachable" => Ok((Kind::Unreachable, Ty::Void)),
            b"alloca" => self.alloca(),
            b"atomicrmw" => self.atomic_update(),
            b"cmpxchg" => self.compare_exchange(),
            b"fence" => self.fence(),
            b"freeze" => Ok((Kind::Freeze, self.push_typed()?)),
            b"extractvalue" => self.member_access(false),
            b"insertvalue" => self.member_access(true),
            b"fneg" => {
                let flags = self.fast_math_flags();
                let ty = self.push_lanes(Ty::is_float, "a float type")?;
                Ok((Kind::Arithmetic(Op::FNEG, flags), ty))
            }
            _ if let Some(op) = binary_op(opcode) => self.binary(op),
            _ if let Some(cast) = Cast::named(opcode) => self.cast(cast),
            b"resume" => self.push_typed().map(|_| (Kind::Resume, Ty::Void)),
            b"invoke" | b"callbr" => {
                self.call_and_branch(self.instruction_start, opcode == b"invoke")
            }
            b"landingpad" => self.landing_pad(),
            b"catchswitch" | b"catchret" | b"catchpad" | b"cleanuppad" | b"cleanupret" => {
                if self.may_never_unwind() {
                    self.funclet_part(opcode)
                } else {
                    Err(unsupported("exception handling with"))
                }
            }
            b"extractelement" => self.lane_access(false),
            b"insertelement" => self.lane_access(true),
            b"shufflevector" => self.shuffle(),
            b"va_arg" => self.next_unnamed(),
            b"addrspacecast" => self.space_cast(),
            _ if self.lexer.peek() == b':' => {
                Err(start.fault("the block before this has no terminator"))
            }
            _ => Err(start.unexpected("an instruction")),
        }
    }

    /// `None` if `opcode` starts no expression.
    pub(super) fn constant_expression(&mut self, opcode: &[u8]) -> Result<Option<(Kind, Ty)>> {
        let parsed = match opcode {
            b"getelementptr" => {
                let wrapping = self.address_flags()?;
                self.lexer.expect(b'(')?;
                self.address(wrapping)?
            }
            _ if let Some(op @ (Op::ADD | Op::SUB | Op::XOR)) = binary_op(opcode) => {
                let flags = self.flags_of(op);
                self.lexer.expect(b'(')?;
                let ty = self.push_lanes(Ty::is_int, "an integer type")?;
                self.lexer.expect(b',')?;
                self.push_expected(ty)?;
                (Kind::Arithmetic(op, flags), ty)
            }
            _ if let Some(cast) = Cast::named(opcode) => {
                self.lexer.expect(b'(')?;
                self.cast(cast)?
            }
            b"extractelement" | b"insertelement" => {
                self.lexer.expect(b'(')?;
                self.lane_access(opcode == b"insertelement")?
            }
            b"shufflevector" => {
                self.lexer.expect(b'(')?;
                self.shuffle()?
            }
            b"addrspacecast" => {
                self.lexer.expect(b'(')?;
                self.space_cast()?
            }
            _ => return Ok(None),
        };
        self.lexer.expect(b')')?;
        Ok(Some(parsed))
    }

    #[inline]
    fn flags_of(&mut self, op: Op) -> Flags {
        let mut flags = Flags::NONE;
        loop {
            flags |= match op {
                Op::ADD | Op::SUB | Op::MUL | Op::SHL if self.lexer.eat_word("nuw") => Flags::NUW,
                Op::ADD | Op::SUB | Op::MUL | Op::SHL if self.lexer.eat_word("nsw") => Flags::NSW,
                Op::OR if self.lexer.eat_word("disjoint") => Flags::DISJOINT,
                Op::UDIV | Op::SDIV | Op::SRL | Op::SRA if self.lexer.eat_word("exact") => {
                    Flags::EXACT
                }
                _ => return flags,
            };
        }
    }

    #[inline]
    pub(super) fn fast_math_flags(&mut self) -> Flags {
        let mut flags = Flags::NONE;
        while matches!(self.lexer.peek(), b'a' | b'c' | b'f' | b'n' | b'r') {
            flags |= match self.lexer.peek_word() {
                b"nnan" => Flags::NNAN,
                b"ninf" => Flags::NINF,
                b"nsz" => Flags::NSZ,
                b"arcp" => Flags::ARCP,
                b"contract" => Flags::CONTRACT,
                b"afn" => Flags::AFN,
                b"reassoc" => Flags::REASSOC,
                b"fast" => {
                    let values = Flags::NNAN | Flags::NINF | Flags::NSZ;
                    values | Flags::ARCP | Flags::CONTRACT | Flags::AFN | Flags::REASSOC
                }
                _ => break,
            };
            self.lexer.word();
        }
        flags
    }

    fn binary(&mut self, op: Op) -> Parsed {
        let (flags, ty) = if matches!(op, Op::FADD | Op::FSUB | Op::FMUL | Op::FDIV | Op::FREM) {
            (self.fast_math_flags(), self.push_lanes(Ty::is_float, "a float type")?)
        } else {
            (self.flags_of(op), self.push_lanes(Ty::is_int, "an integer type")?)
        };
        self.lexer.expect(b',')?;
        self.push(ty)?;
        Ok((Kind::Arithmetic(op, flags), ty))
    }

    fn compare(&mut self, is_float: bool) -> Parsed {
        if is_float {
            self.fast_math_flags();
        } else {
            self.lexer.eat_word("samesign");
        }
        let start = self.lexer;
        let kind = match self.lexer.word() {
            b"eq" if !is_float => Kind::Compare(Cond::Eq),
            word @ (b"true" | b"false") if is_float => Kind::Truth(word == b"true"),
            word => {
                let cond =
                    str::from_utf8(word).ok().and_then(|name| Cond::from_name(name, is_float));
                Kind::Compare(cond.ok_or_else(|| start.unexpected("a condition"))?)
            }
        };
        let ty = match is_float {
            true => self.push_lanes(Ty::is_float, "a float type")?,
            false => {
                self.push_lanes(|ty| ty.is_int() || ty.is_pointer(), "an integer or pointer")?
            }
        };
        self.lexer.expect(b',')?;
        self.push(ty)?;
        Ok((kind, self.shaped(Ty::BOOL, ty)))
    }

    fn cast(&mut self, cast: Cast) -> Parsed {
        let at = self.lexer.at();
        match cast {
            Cast::Convert(Op::FPEXT | Op::FPTRUNC) => _ = self.fast_math_flags(),
            Cast::Convert(Op::ZEXT | Op::UITOFP) => _ = self.lexer.eat_word("nneg"),
            Cast::Convert(Op::TRUNC) => _ = self.flags_of(Op::ADD),
            _ => {}
        }
        let from = self.push_typed()?;
        self.lexer.expect_word("to")?;
        let to = self.types.parse(&mut self.lexer)?;
        // The core checks kinds, widths and the numbers of lanes.
        let is_alike = self.types.lanes(from) == self.types.lanes(to);
        let kind = match (cast, self.types.lane(from), self.types.lane(to)) {
            (Cast::Convert(Op::BITCAST), own @ (Ty::Scalar(_) | Ty::Pointer(_)), other)
                if own == other =>
            {
                Kind::Convert(Op::BITCAST)
            }
            (Cast::Convert(op), Ty::Scalar(_), Ty::Scalar(_)) if from != to => Kind::Convert(op),
            (Cast::Convert(op), other, own) | (Cast::Convert(op), own, other)
                if [self.types.double_double, self.types.bfloat].contains(&Some(own))
                    && (matches!(other, Ty::Scalar(_)) || other == own && op == Op::BITCAST) =>
            {
                Kind::Convert(op)
            }
            (Cast::FromPointer, Ty::Pointer(_), int) | (Cast::ToPointer, int, Ty::Pointer(_))
                if int.is_int() && is_alike =>
            {
                Kind::Resize
            }
            (_, ty @ Ty::Compound(_), _) | (_, _, ty @ Ty::Compound(_)) => {
                return Err(self.types.misfit(at, ty, "a scalar type"));
            }
            _ => {
                let (from, to) = (self.types.spell(from), self.types.spell(to));
                return Err(Fault::new(at, format!("this cast cannot turn `{from}` into `{to}`")));
            }
        };
        Ok((kind, to))
    }

    fn select(&mut self) -> Parsed {
        self.fast_math_flags();
        self.push_lanes(|ty| ty == Ty::BOOL, "`i1`")?;
        self.lexer.expect(b',')?;
        let ty = self.push_typed()?;
        self.lexer.expect(b',')?;
        self.push_expected(ty)?;
        Ok((Kind::Select, ty))
    }

    fn phi(&mut self) -> Parsed {
        self.fast_math_flags();
        let (at, ty) = (self.lexer.at(), self.types.parse(&mut self.lexer)?);
        if !ty.is_value() {
            return Err(self.types.misfit(at, ty, "the type of a value"));
        }
        let mut has_more = self.lexer.peek() == b'[';
        while has_more {
            self.lexer.expect(b'[')?;
            self.push(ty)?;
            self.lexer.expect(b',')?;
            self.push(Ty::Label)?;
            self.lexer.expect(b']')?;
            has_more = self.has_more()?;
        }
        Ok((Kind::Phi, ty))
    }

    fn member_access(&mut self, inserts: bool) -> Parsed {
        let (at, whole) = (self.lexer.at(), self.push_typed()?);
        if !self.types.is_aggregate(whole) {
            return Err(self.types.misfit(at, whole, "a struct or an array"));
        }
        self.types.leaves(at, whole)?;
        self.lexer.expect(b',')?;
        let inserted = if inserts { Some(self.push_typed()?) } else { None };
        if inserts {
            self.lexer.expect(b',')?;
        }
        let (mut ty, mut leaf) = (whole, 0);
        loop {
            let member = self.types.member(at, ty, self.lexer.number(0)?)?;
            (ty, leaf) = (member.ty, leaf + member.first_leaf);
            if !self.has_more()? {
                break;
            }
        }
        match inserted {
            Some(inserted) => self.require(at, inserted, ty).map(|()| (Kind::Insert(leaf), whole)),
            None => Ok((Kind::Extract(leaf), ty)),
        }
    }

    pub(super) fn push_label(&mut self) -> Result<()> {
        self.lexer.expect_word("label")?;
        self.push(Ty::Label)
    }

    /// The same, after a comma.
    #[inline]
    fn push_next_label(&mut self) -> Result<()> {
        if self.lexer.eat_spelled(", label ") {
            return self.push(Ty::Label);
        }
        self.lexer.expect(b',').and_then(|()| self.push_label())
    }

    fn branch(&mut self) -> Parsed {
        if self.lexer.eat_word("label") {
            return self.push(Ty::Label).map(|()| (Kind::Jump, Ty::Void));
        }
        self.push_expected(Ty::BOOL)?;
        self.push_next_label()?;
        self.push_next_label()?;
        self.weights = None;
        if self.has_more()? {
            return Err(self.lexer.unexpected("metadata"));
        }
        Ok((Kind::Branch(self.weights), Ty::Void))
    }

    fn switch(&mut self) -> Parsed {
        let ty = self.push_such(Ty::is_int, "an integer type")?;
        self.push_next_label()?;
        self.lexer.expect(b'[')?;
        while !self.lexer.eat(b']') {
            let at = self.lexer.at();
            self.push_expected(ty)?;
            match self.body.operands.last().map(|case| case.source) {
                Some(Source::Int(_)) => {}
                Some(Source::Constant(id))
                    if matches!(self.body.constants[id as usize], Constant::WideInt(_)) => {}
                _ => return Err(Fault::new(at, "a case must be an integer literal")),
            }
            self.push_next_label()?;
        }
        Ok((Kind::Switch, Ty::Void))
    }

    fn indirect_branch(&mut self) -> Parsed {
        self.push_such(Ty::is_pointer, "a pointer")?;
        self.lexer.expect(b',')?;
        self.push_labels().map(|()| (Kind::JumpIndirect, Ty::Void))
    }

    /// A list in brackets.
    pub(super) fn push_labels(&mut self) -> Result<()> {
        self.lexer.expect(b'[')?;
        let mut has_more = self.lexer.peek() != b']';
        while has_more {
            self.push_label()?;
            has_more = self.lexer.eat(b',');
        }
        self.lexer.expect(b']')
    }

    fn ret(&mut self) -> Parsed {
        let (at, ty) = (self.lexer.at(), self.types.parse(&mut self.lexer)?);
        self.require(at, ty, self.result_type)?;
        if ty != Ty::Void {
            self.push(ty)?;
        }
        Ok((Kind::Return, Ty::Void))
    }

    /// The type of `cmpxchg`.
    pub(super) fn with_truth(&mut self, ty: Ty) -> Ty {
        self.types.literal(Shape::Struct { members: [ty, Ty::BOOL].into(), packed: false })
    }
}

#[inline]
fn binary_op(opcode: &[u8]) -> Option<Op> {
    Some(match opcode {
        b"add" => Op::ADD,
        b"sub" => Op::SUB,
        b"mul" => Op::MUL,
        b"and" => Op::AND,
        b"or" => Op::OR,
        b"xor" => Op::XOR,
        b"shl" => Op::SHL,
        b"lshr" => Op::SRL,
        b"ashr" => Op::SRA,
        b"udiv" => Op::UDIV,
        b"sdiv" => Op::SDIV,
        b"urem" => Op::UREM,
        b"srem" => Op::SREM,
        b"fadd" => Op::FADD,
        b"fsub" => Op::FSUB,
        b"fmul" => Op::FMUL,
        b"fdiv" => Op::FDIV,
        b"frem" => Op::FREM,
        _ => return None,
    })
}

#[derive(Clone, Copy)]
enum Cast {
    Convert(Op),
    FromPointer,
    ToPointer,
}

impl Cast {
    #[inline]
    fn named(opcode: &[u8]) -> Option<Cast> {
        Some(Cast::Convert(match opcode {
            b"zext" => Op::ZEXT,
            b"sext" => Op::SEXT,
            b"trunc" => Op::TRUNC,
            b"bitcast" => Op::BITCAST,
            b"fpext" => Op::FPEXT,
            b"fptrunc" => Op::FPTRUNC,
            b"sitofp" => Op::SITOFP,
            b"uitofp" => Op::UITOFP,
            b"fptosi" => Op::FPTOSI,
            b"fptoui" => Op::FPTOUI,
            b"ptrtoint" | b"ptrtoaddr" => return Some(Cast::FromPointer),
            b"inttoptr" => return Some(Cast::ToPointer),
            _ => return None,
        }))
    }
}
