//! Instructions that make addresses or access memory.

use super::Parser;
use super::attributes::{alignment, promised_alignment};
use super::instruction::Parsed;
use crate::body::{Allocation, Kind, Memory, Operand, Source, Update};
use crate::error::{Fault, Offset, Result};
use crate::types::{Shape, Ty, address_space};
use isel_core::{Flags, Op, Ordering, Type};

/// What a `getelementptr` promises of its sums, weakest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Wrapping {
    Possible,
    NotSigned,
    NotUnsigned,
}

fn word(value: i64) -> Operand {
    Operand { ty: Ty::Scalar(Type::I64), source: Source::Int(value) }
}

impl Parser<'_> {
    #[inline]
    pub(super) fn address_flags(&mut self) -> Result<Wrapping> {
        let (lexer, mut wrapping) = (&mut self.lexer, Wrapping::Possible);
        if lexer.eat_spelled("inbounds nuw ") {
            wrapping = Wrapping::NotUnsigned;
        }
        loop {
            if lexer.eat_word("inbounds") || lexer.eat_word("nusw") {
                wrapping = wrapping.max(Wrapping::NotSigned);
            } else if lexer.eat_word("nuw") {
                wrapping = Wrapping::NotUnsigned;
            } else {
                break;
            }
        }
        if lexer.eat_word("inrange") {
            lexer.skip_group()?;
        }
        Ok(wrapping)
    }

    /// `getelementptr`, with its constant indices summed.
    pub(super) fn address(&mut self, wrapping: Wrapping) -> Parsed {
        let (at, mut ty) = (self.lexer.at(), self.types.parse(&mut self.lexer)?);
        self.lexer.expect(b',')?;
        let mut pointer = self.push_lanes(Ty::is_pointer, "a pointer")?;
        let (mut offset, mut is_first, mut is_constant) = (0i64, true, true);
        while self.has_more()? {
            let index_type = self.types.parse(&mut self.lexer)?;
            let mut index = self.operand(index_type)?;
            if !index_type.is_int() {
                (pointer, index) = self.vector_index(at, pointer, index_type, index)?;
            }
            match (self.types.shape(ty), index) {
                _ if is_first => is_first = false,
                (Some(&Shape::Array(element, _) | &Shape::Vector(element, _)), _) => ty = element,
                (Some(Shape::Struct { .. }), Source::Int(index)) => {
                    let member = self.types.member(at, ty, index as u64)?;
                    (ty, offset) = (member.ty, offset.wrapping_add(member.offset as i64));
                    continue;
                }
                (Some(Shape::Struct { .. }), _) => {
                    return Err(Fault::new(at, "an index into a struct must be a literal"));
                }
                _ => return Err(self.types.misfit(at, ty, "a struct or an array to index")),
            }
            let scale = self.types.layout(at, ty)?.size as i64;
            match index {
                Source::Int(index) => offset = offset.wrapping_add(index.wrapping_mul(scale)),
                source => {
                    is_constant = false;
                    self.body.operands.extend([Operand { ty: index_type, source }, word(scale)])
                }
            }
        }
        let only_rises = wrapping == Wrapping::NotUnsigned
            || (wrapping == Wrapping::NotSigned && is_constant && offset >= 0);
        Ok((Kind::Address(offset, if only_rises { Flags::NUW } else { Flags::NONE }), pointer))
    }

    pub(super) fn next_unnamed(&mut self) -> Parsed {
        self.push_such(Ty::is_pointer, "a pointer")?;
        self.lexer.expect(b',')?;
        Ok((Kind::NextUnnamed, self.types.parse(&mut self.lexer)?))
    }

    pub(super) fn space_cast(&mut self) -> Parsed {
        let (at, from) = (self.lexer.at(), self.types.parse(&mut self.lexer)?);
        if !self.types.lane(from).is_pointer() {
            return Err(self.types.misfit(at, from, "a pointer"));
        }
        self.push(from)?;
        self.lexer.expect_word("to")?;
        Ok((Kind::SpaceCast, self.types.parse(&mut self.lexer)?))
    }

    pub(super) fn alloca(&mut self) -> Parsed {
        let at = self.lexer.at();
        if let word @ (b"inalloca" | b"swifterror") = self.lexer.peek_word() {
            return Err(Fault::unsupported(at, format_args!("`{}`", word.escape_ascii())));
        }
        let ty = self.types.parse(&mut self.lexer)?;
        let (mut align, mut has_count, mut space) = (None, false, 0);
        while self.has_more()? {
            if self.lexer.eat_word("align") {
                align = Some(alignment(&mut self.lexer)?);
            } else if self.lexer.peek_word() == b"addrspace" {
                space = address_space(&mut self.lexer)?;
            } else if has_count || align.is_some() {
                return Err(self.lexer.unexpected("`align`"));
            } else {
                has_count = true;
                self.push_such(Ty::is_int, "an integer type")?;
            }
        }
        if space != self.target.stack_space() {
            let what = format!("an `alloca` outside address space {}", self.target.stack_space());
            return Err(Fault::unsupported(at, what));
        }
        if !has_count {
            self.body.operands.push(word(1));
        }
        Ok((Kind::Alloca(Allocation::new(self.types.layout(at, ty)?, align)), Ty::pointer(space)))
    }

    /// Reads an address, and starts to describe the access to it.
    #[inline(always)]
    fn push_address(&mut self, volatile: bool) -> Result<Memory> {
        let pointer = self.push_such(Ty::is_pointer, "a pointer")?;
        let space = pointer.space().unwrap_or(0);
        Ok(Memory { align: 1, space, ordering: Ordering::Plain, volatile })
    }

    /// Reads what follows the operands of an access to a value of type `ty`.
    #[inline(always)]
    fn finish_access(&mut self, at: Offset, ty: Ty, memory: Memory) -> Result<Memory> {
        let is_atomic = memory.ordering != Ordering::Plain;
        if !ty.is_value() || (is_atomic && matches!(ty, Ty::Compound(_))) {
            return Err(self.types.misfit(at, ty, "a type that this access can have"));
        }
        let align = if self.lexer.eat_spelled(", align ") {
            promised_alignment(&mut self.lexer)?
        } else if self.has_more()? {
            self.lexer.expect_word("align")?;
            promised_alignment(&mut self.lexer)?
        } else {
            let layout = self.types.layout(at, ty)?;
            (if is_atomic { layout.size.next_power_of_two() } else { layout.align }) as u32
        };
        Ok(Memory { align, ..memory })
    }

    /// Says whether the scope is one thread. Any other is taken for the whole system.
    fn scope(&mut self) -> Result<bool> {
        if !self.lexer.eat_word("syncscope") {
            return Ok(false);
        }
        self.lexer.expect(b'(')?;
        let scope = self.lexer.string()?;
        self.lexer.expect(b')')?;
        Ok(scope == b"singlethread")
    }

    fn ordering(&mut self) -> Result<Ordering> {
        self.scope()?;
        let start = self.lexer;
        Ok(match self.lexer.word() {
            b"unordered" | b"monotonic" => Ordering::Relaxed,
            b"acquire" => Ordering::Acquire,
            b"release" => Ordering::Release,
            b"acq_rel" => Ordering::AcqRel,
            b"seq_cst" => Ordering::SeqCst,
            _ => return Err(start.unexpected("an atomic ordering")),
        })
    }

    /// Reads what follows the type or value of a load or store.
    #[inline(always)]
    fn plain_access(&mut self, at: Offset, ty: Ty, atomic: bool, volatile: bool) -> Result<Memory> {
        self.lexer.expect(b',')?;
        let mut memory = self.push_address(volatile)?;
        if atomic {
            memory.ordering = self.ordering()?;
        }
        self.finish_access(at, ty, memory)
    }

    pub(super) fn load(&mut self) -> Parsed {
        let (atomic, volatile) = (self.lexer.eat_word("atomic"), self.lexer.eat_word("volatile"));
        let (at, ty) = (self.lexer.at(), self.types.parse(&mut self.lexer)?);
        Ok((Kind::Load(self.plain_access(at, ty, atomic, volatile)?), ty))
    }

    pub(super) fn store(&mut self) -> Parsed {
        let (atomic, volatile) = (self.lexer.eat_word("atomic"), self.lexer.eat_word("volatile"));
        let (at, ty) = (self.lexer.at(), self.push_typed()?);
        Ok((Kind::Store(self.plain_access(at, ty, atomic, volatile)?), Ty::Void))
    }

    pub(super) fn atomic_update(&mut self) -> Parsed {
        let (volatile, start) = (self.lexer.eat_word("volatile"), self.lexer);
        let update = match self.lexer.word() {
            b"xchg" => Update::Native(Op::ATOMIC_SWAP),
            b"add" => Update::Native(Op::ATOMIC_ADD),
            b"sub" => Update::Native(Op::ATOMIC_SUB),
            b"and" => Update::Native(Op::ATOMIC_AND),
            b"nand" => Update::Native(Op::ATOMIC_NAND),
            b"or" => Update::Native(Op::ATOMIC_OR),
            b"xor" => Update::Native(Op::ATOMIC_XOR),
            b"min" => Update::Native(Op::ATOMIC_SMIN),
            b"max" => Update::Native(Op::ATOMIC_SMAX),
            b"umin" => Update::Native(Op::ATOMIC_UMIN),
            b"umax" => Update::Native(Op::ATOMIC_UMAX),
            b"fadd" => Update::Arithmetic(Op::FADD),
            b"fsub" => Update::Arithmetic(Op::FSUB),
            b"fmin" => Update::Arithmetic(Op::FMINNUM),
            b"fmax" => Update::Arithmetic(Op::FMAXNUM),
            b"fminimum" => Update::Arithmetic(Op::FMINIMUM),
            b"fmaximum" => Update::Arithmetic(Op::FMAXIMUM),
            b"usub_sat" => Update::Arithmetic(Op::USUB_SAT),
            b"usub_cond" => Update::SubtractIfFits,
            b"uinc_wrap" => Update::IncrementWrapping,
            b"udec_wrap" => Update::DecrementWrapping,
            _ => return Err(start.unexpected("an atomic operation")),
        };
        let mut memory = self.push_address(volatile)?;
        self.lexer.expect(b',')?;
        let ty = self.push_typed()?;
        memory.ordering = self.ordering()?;
        Ok((Kind::Update(update, self.finish_access(start.at(), ty, memory)?), ty))
    }

    pub(super) fn compare_exchange(&mut self) -> Parsed {
        // A strong exchange is also a weak one.
        self.lexer.eat_word("weak");
        let (at, volatile) = (self.lexer.at(), self.lexer.eat_word("volatile"));
        let mut memory = self.push_address(volatile)?;
        self.lexer.expect(b',')?;
        let ty = self.push_typed()?;
        self.lexer.expect(b',')?;
        self.push_expected(ty)?;
        memory.ordering = self.ordering()?.merge(self.ordering()?);
        Ok((Kind::CompareExchange(self.finish_access(at, ty, memory)?), self.with_truth(ty)))
    }

    pub(super) fn fence(&mut self) -> Parsed {
        let (is_single_thread, ordering) = (self.scope()?, self.ordering()?);
        Ok((if is_single_thread { Kind::SignalFence } else { Kind::Fence(ordering) }, Ty::Void))
    }
}
