//! Emits reads and writes of parts of registers, under indices that LLVM knows.
//!
//! Any other part is reached through the part around it, or through those that it is made of.

use super::Emitter;
use crate::machine::Operand;
use crate::target::parts::{raised, within};
use crate::target::{Class, Opcode, Subreg, Target};
use smallvec::SmallVec;

/// How to reach a part of a class.
enum Route {
    /// By an index that LLVM knows. The class is that of the part.
    Direct(Subreg, Class),
    /// As part `inner` of part `outer`, whose class is `between`.
    Through { outer: Subreg, between: Class, inner: Subreg },
    /// Piece by piece: its class, and each piece's index in it and in the whole.
    Pieces(Class, Vec<(Subreg, Subreg)>),
}

#[inline]
fn route(target: &Target, class: Class, part: Subreg) -> Route {
    match target.named_class(class, part) {
        Some(own) => Route::Direct(part, own),
        None => detour(target, class, part),
    }
}

fn detour(target: &Target, class: Class, part: Subreg) -> Route {
    let (bits, named) = (target.subreg_bits(part), target.named_parts(class));
    if let Some((alias, own)) = target.part_among(named, &bits) {
        return Route::Direct(alias, own);
    }
    let narrower = named.iter().filter(|it| target.class_bits(it.1) < target.class_bits(class));
    for &(outer, between) in narrower {
        let inner = within(&bits, &target.subreg_bits(outer));
        if let Some(inner) = inner.and_then(|inner| target.subreg_at(between, inner)) {
            return Route::Through { outer, between, inner };
        }
    }
    let own = target.subreg_class(class, part).unwrap_or(class);
    let Some(member) = target.class_info(own).member else { return Route::Direct(part, own) };
    // A tuple's members are its first parts.
    let members = &target.class_parts(own)[..bits.len() / target.class_bits(member) as usize];
    let pieces = members.iter().map(|&(piece, _)| {
        Some((piece, target.subreg_at(class, raised(target.subreg_bits(piece), bits.start))?))
    });
    pieces.collect::<Option<_>>().map_or(Route::Direct(part, own), |all| Route::Pieces(own, all))
}

impl Emitter<'_> {
    /// `value.part`: EXTRACT_SUBREG. `fallback` is a class of the value's type that has the part.
    pub fn extract(&mut self, value: Operand, part: u16, fallback: u16) -> Operand {
        let (target, part) = (self.subtarget.target, Subreg(part));
        let has_part = matches!(value, Operand::Use(whole) if target.subreg_class(self.function.class(whole), part).is_some());
        let value = if has_part { value } else { self.copy_to(fallback, value) };
        let Operand::Use(whole) = value else { return value };
        let class = self.function.class(whole);
        match route(target, class, part) {
            Route::Direct(part, own) => {
                self.generic_value(Opcode::COPY, own, &[Operand::Part(whole, part)])
            }
            Route::Through { outer, between, inner } => {
                let around = self.extract(value, outer.0, class.0);
                self.extract(around, inner.0, between.0)
            }
            Route::Pieces(own, pieces) => {
                let read = |&(piece, place): &(Subreg, Subreg)| {
                    (piece.0, self.extract(value, place.0, class.0))
                };
                let pieces: Vec<_> = pieces.iter().map(read).collect();
                self.sequence(own.0, &pieces)
            }
        }
    }

    /// REG_SEQUENCE. Lanes that no part covers are undefined.
    pub fn sequence(&mut self, class: u16, parts: &[(u16, Operand)]) -> Operand {
        let mut pending: SmallVec<[(u16, Operand); 4]> = parts.iter().rev().copied().collect();
        let mut operands: SmallVec<[Operand; 8]> = SmallVec::new();
        let mut inserted: SmallVec<[(u16, Operand); 1]> = SmallVec::new();
        while let Some((part, value)) = pending.pop() {
            match route(self.subtarget.target, Class(class), Subreg(part)) {
                Route::Direct(part, own) if parts.len() > 1 => {
                    operands.extend([self.copy_to(own.0, value), Operand::Subreg(part)])
                }
                Route::Pieces(own, pieces) if parts.len() > 1 => {
                    let end = pending.len();
                    for (piece, place) in pieces {
                        pending.insert(end, (place.0, self.extract(value, piece.0, own.0)));
                    }
                }
                _ => inserted.push((part, value)),
            }
        }
        self.builds_tuples |= !operands.is_empty();
        let whole = match operands.is_empty() {
            true => self.undefined(Class(class)),
            false => self.generic_value(Opcode::REG_SEQUENCE, Class(class), &operands),
        };
        inserted.iter().fold(whole, |whole, &(part, value)| self.insert(class, whole, part, value))
    }

    /// INSERT_SUBREG.
    pub fn insert(&mut self, class: u16, whole: Operand, part: u16, value: Operand) -> Operand {
        let whole = self.copy_to(class, whole);
        self.builds_tuples |= self.subtarget.target.class_info(Class(class)).lanes > 1;
        match route(self.subtarget.target, Class(class), Subreg(part)) {
            Route::Direct(part, own) => {
                let operands = [whole, self.copy_to(own.0, value), Operand::Subreg(part)];
                self.generic_value(Opcode::INSERT_SUBREG, Class(class), &operands)
            }
            Route::Through { outer, between, inner } => {
                let around = self.extract(whole, outer.0, class);
                let around = self.insert(between.0, around, inner.0, value);
                self.insert(class, whole, outer.0, around)
            }
            Route::Pieces(own, pieces) => {
                pieces.into_iter().fold(whole, |whole, (piece, place)| {
                    let piece = self.extract(value, piece.0, own.0);
                    self.insert(class, whole, place.0, piece)
                })
            }
        }
    }

    /// The whole register around a result of an instruction that zeroes the rest.
    pub fn zeroed(&mut self, class: u16, part: u16, value: Operand) -> Operand {
        self.generic_value(
            Opcode::SUBREG_TO_REG,
            Class(class),
            &[self.number(0), value, Operand::Subreg(Subreg(part))],
        )
    }
}
