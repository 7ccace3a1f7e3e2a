//! The form and the places that a convention's declaration gives a value.

use super::assign::{Assigner, PassedValue, ValueKind};
use super::form::Form;
use super::places::Place;
use crate::legalize::int_type;
use crate::target::Passing;
use crate::target::convention::ResultAddress;
use isel_ops::Type;
use isel_ops::convention::Switches;

/// The members of a struct that `whole_structs` keeps together.
const MAX_STRUCT_MEMBERS: u32 = 4;

/// The members of an array or struct, whose pieces wait until all are known.
#[derive(Clone, Copy)]
pub(super) struct Members {
    length: u32,
    align: u32,
    is_array: bool,
    /// How many of them have not been handed out.
    pub left: u32,
    /// The type and number of the pieces that wait.
    waiting: (Type, usize),
}

impl Members {
    #[inline]
    pub fn starting_at(passing: Passing) -> Option<Members> {
        let Passing::Members { length, align, is_array } = passing else { return None };
        let left = length.checked_sub(1)?;
        Some(Members { length, align, is_array, left, waiting: (Type::VOID, 0) })
    }
}

impl Assigner<'_, '_> {
    #[inline]
    pub(super) fn declared_form(&mut self, value: &PassedValue) -> Form {
        let (ty, info) = (value.ty(), self.assignment.info);
        let is_argument = value.kind != ValueKind::Result;
        match value.parameter.passing {
            _ if self.calls.target().tables.device.passes_words => word_form(ty),
            Passing::Copied { .. } if is_argument && info.has(Switches::CALLER_COPIES) => {
                Form::Address
            }
            _ if ty.lane().bits() > info.widest_direct => self.wide_form(ty, is_argument),
            _ if ty.is_int() => Form::Held,
            _ => match self.float_or_vector_form(ty) {
                Form::Held if !is_argument && !info.words.is_empty() => self.result_form(ty),
                form => form,
            },
        }
    }

    /// The copy of an integer has a power of two of bits. A vector of one wide lane still passes in
    /// a vector register, though that lane alone would not.
    #[cold]
    fn wide_form(&mut self, ty: Type, is_argument: bool) -> Form {
        let whole = Type::int(ty.bits().next_power_of_two());
        if let Some(whole) = whole.filter(|&whole| is_argument && ty.is_int() && whole != ty) {
            return Form::Extended(whole);
        }
        let word = self.calls.legalizer.legality.word;
        let words = word.vector(ty.bits() / word.bits()).filter(|&words| {
            ty.is_vector() && ty.lanes() == 1 && words.bits() == ty.bits() && self.has_class(words)
        });
        words.map_or(if is_argument { Form::Address } else { Form::Held }, Form::Parts)
    }

    /// A result that no bank takes passes as the integer of its bits.
    fn result_form(&mut self, ty: Type) -> Form {
        let piece = self.calls.legalizer.register_shape(ty).0;
        match () {
            _ if piece.is_int() || self.assignment.results.places.row(piece).is_some() => {
                Form::Held
            }
            _ if piece == ty => Form::Parts(int_type(ty.bits())),
            _ => Form::Parts(piece),
        }
    }

    /// Vectors without a class pass as LLVM passes them, which is not always how they are held.
    #[inline]
    fn float_or_vector_form(&self, ty: Type) -> Form {
        let info = self.assignment.info;
        if !ty.is_vector() || self.has_class(ty) || info.has(Switches::REFUSES_SPLIT_VECTORS) {
            return Form::Held;
        }
        let (lane, lanes) = (ty.lane(), ty.lanes());
        let classes = || self.calls.legalizer.legality.subtarget.homes().map(|home| home.ty);
        let is_alike = |class: Type| class.is_vector() && class.lane() == lane;
        let is_packed = lane != Type::I1 && classes().any(is_alike);
        let is_widened = is_packed && info.has(Switches::WIDENED_VECTORS);
        let promoted = classes()
            .filter(|class| class.lanes() == lanes && class.lane().is_int() && class.lane() > lane);
        match () {
            _ if !lanes.is_power_of_two() => {
                let next = lane.vector(lanes.next_power_of_two());
                let fits = next.is_some_and(|next| self.has_class(next));
                let single = lane.vector(1).filter(|&single| self.has_class(single));
                if fits { Form::Held } else { Form::Parts(single.unwrap_or(lane)) }
            }
            _ if is_widened => Form::Held,
            _ if lanes == 1 => Form::Parts(lane),
            _ if let Some(promoted) = promoted.min() => Form::Extended(promoted),
            _ if is_packed => Form::Held,
            _ => Form::Parts(lane),
        }
    }

    /// The type and number of the pieces of a value that passes as it is held.
    #[inline]
    pub(super) fn held_shape(&mut self, ty: Type) -> (Type, usize) {
        let info = self.assignment.info;
        if (!info.refused.is_empty() && info.refused.contains(&ty.lane()))
            || (info.has(Switches::REFUSES_SPLIT_VECTORS) && ty.is_vector() && !self.has_class(ty))
        {
            self.refuse_type(ty);
        }
        match self.calls.legalizer.register_shape(ty) {
            (_, 1) if info.has(Switches::WHOLE_WORDS) && ty.is_int() => {
                (self.calls.legalizer.legality.word, 1)
            }
            shape => shape,
        }
    }

    #[cold]
    fn refuse_type(&mut self, ty: Type) {
        let name = self.calls.target().name();
        self.refuse(&format!("{name} cannot pass {ty} to or from a function"));
    }

    /// Opens the banks that an argument may use.
    #[inline]
    pub(super) fn open_banks(&mut self, value: &PassedValue) {
        let (info, places) = (self.assignment.info, &mut self.assignment.arguments.places);
        let (is_unnamed, banks) = (value.kind == ValueKind::Unnamed, info.arguments.len());
        places.skips_vector_banks = is_unnamed && info.has(Switches::UNNAMED_VECTORS_SKIP_BANKS);
        places.open = match value.parameter.passing {
            Passing::InRegister if !info.has(Switches::IGNORES_INREG) => {
                banks..banks + info.inreg.len()
            }
            _ if is_unnamed && info.has(Switches::UNNAMED_SKIP_BANKS) => 0..0,
            _ => 0..banks,
        };
    }

    /// Whether the result has registers.
    #[inline]
    pub(super) fn place_result(&mut self, ty: Type, piece: Type, count: usize) -> bool {
        let (info, places) = (self.assignment.info, &mut self.assignment.results.places);
        if !ty.is_vector() && ty.bits() > info.widest_direct {
            false
        } else if info.has(Switches::BY_POSITION) {
            places.group(piece, count, 1, false);
            places.positions == 1
        } else {
            places.row(piece).is_some_and(|row| (0..count).all(|_| places.take(row, 1, 1)))
        }
    }

    #[inline]
    pub(super) fn place_argument(&mut self, value: &PassedValue, piece: Type, count: usize) {
        if self.members.is_some() && self.joins_members(piece, count) {
            return;
        }
        let (info, stack_align) = (self.assignment.info, self.calls.target().tables.stack_align);
        let places = &mut self.assignment.arguments.places;
        let is_unnamed = value.kind == ValueKind::Unnamed;
        match (value.parameter.passing, info.result_address) {
            (passing, _) if is_unnamed && info.has(Switches::UNNAMED_IN_BUFFER) => match passing {
                Passing::Copied { size, align } => places.in_buffer(size, 1, align),
                _ => places.in_buffer(piece.bytes(), count, piece.bytes().next_power_of_two()),
            },
            (_, ResultAddress::Register(register)) if value.kind == ValueKind::ResultAddress => {
                places.list.push(Place::Register(register))
            }
            (_, ResultAddress::Stack(offset)) if value.kind == ValueKind::ResultAddress => {
                places.list.push(Place::Stack(offset as i32))
            }
            (Passing::Copied { size, align }, _) => {
                let align = if info.words.is_empty() { align } else { align.min(stack_align) };
                let least = match () {
                    _ if info.has(Switches::LONG_COPIES) => 2 * info.slot,
                    // Where arguments lie as they would in memory, an empty one takes no word.
                    _ if info.has(Switches::SHADOWED) => 0,
                    _ => 1,
                };
                let offset = places.in_words(size.max(least) as u64, align);
                places.list.push(Place::Stack(offset as i32));
            }
            _ if count > 1 && info.has(Switches::EVEN_PAIRS) && !value.ty().is_vector() => {
                places.group(piece, 2, 2 * info.slot, true);
                (2..count).for_each(|_| places.group(piece, 1, info.slot, false));
            }
            _ if count == 2
                && info.has(Switches::UNNAMED_EVEN_PAIRS)
                && (is_unnamed || places.free_words() == 0) =>
            {
                places.group(piece, 2, 2 * info.slot, true)
            }
            _ => {
                let is_natural = info.words.is_empty()
                    || info.has(Switches::EVEN_PAIRS)
                    || (info.has(Switches::ALIGNED_VECTORS) && piece.is_vector());
                let natural = piece.bytes().next_power_of_two().min(stack_align);
                let align = if is_natural { natural } else { info.slot };
                (0..count).for_each(|_| places.group(piece, 1, align, false));
            }
        }
    }

    /// Lets pieces wait with the other members, if the convention keeps such members together.
    fn joins_members(&mut self, piece: Type, count: usize) -> bool {
        let info = self.assignment.info;
        let Some(Members { length, is_array, waiting: (first, _), .. }) = self.members else {
            return false;
        };
        let is_kept = if is_array {
            info.has(Switches::WHOLE_ARRAYS) && (piece.is_float() || piece.bytes() >= info.slot)
        } else {
            info.has(Switches::WHOLE_STRUCTS) && !piece.is_int() && length <= MAX_STRUCT_MEMBERS
        };
        if !is_kept || (first.bits(), first.is_int()) != (piece.bits(), piece.is_int()) {
            self.place_members();
        }
        if let Some(Members { waiting, .. }) = self.members.as_mut().filter(|_| is_kept) {
            *waiting = (piece, waiting.1 + count);
        }
        is_kept
    }

    /// Places the pieces that wait.
    pub(super) fn place_members(&mut self) {
        let Some(Members { align, waiting: (piece, count @ 1..), .. }) = &mut self.members else {
            return;
        };
        let (info, places) = (self.assignment.info, &mut self.assignment.arguments.places);
        let is_natural = info.has(Switches::ALIGNED_VECTORS) && piece.is_vector();
        let align = if is_natural { piece.bytes().next_power_of_two() } else { *align };
        let align = align.min(self.calls.target().tables.stack_align);
        if self.is_unnamed && info.has(Switches::UNNAMED_IN_BUFFER) {
            places.in_buffer(piece.bytes(), std::mem::take(count), align);
        } else {
            places.group(*piece, std::mem::take(count), align, false);
        }
    }
}

/// On a device that passes everything in registers of 32 bits, two lanes of 16 bits share one, and
/// narrower lanes have one each.
fn word_form(ty: Type) -> Form {
    match ty.lane().bits() {
        16 if ty.is_vector() => Form::Parts(Type::I32),
        ..=32 if ty.is_vector() => Form::Parts(ty.lane()),
        ..=32 => Form::Held,
        _ => Form::Parts(Type::I32),
    }
}
