//! Where the parts of a type lie: in memory, and among the scalars that it is flattened into.

use super::syntax::too_deep;
use super::{DataLayout, Shape, Ty, Types};
use crate::error::{Fault, Offset, Result};
use crate::limits::{MAX_LEAVES, MAX_NESTING, MAX_TYPE_SIZE, MAX_VALUE_SIZE};
use smallvec::SmallVec;

#[derive(Clone, Copy, Debug)]
pub struct Layout {
    /// The distance between neighbours in an array.
    pub size: u64,
    pub align: u64,
    /// The number of scalars, which saturates.
    pub leaves: u32,
    pub is_sized: bool,
    pub has_array: bool,
    pub has_byte_array: bool,
    depth: u32,
}

impl Layout {
    const UNSIZED: Layout = Layout { is_sized: false, ..Layout::scalar(0, 1) };

    const fn scalar(bytes: u64, align: u64) -> Layout {
        Layout {
            size: (bytes + align - 1) & !(align - 1),
            align,
            leaves: 1,
            is_sized: true,
            has_array: false,
            has_byte_array: false,
            depth: 0,
        }
    }
}

/// A member of an aggregate.
pub struct Member {
    pub ty: Ty,
    pub offset: u64,
    pub first_leaf: u32,
}

/// A part of a value that is not an aggregate.
#[derive(Clone, Copy)]
pub struct Leaf {
    pub ty: Ty,
    pub offset: u64,
}

type Leaves = SmallVec<[Leaf; 4]>;

impl Types<'_> {
    /// The layout of a type that must have a size.
    #[inline]
    pub fn layout(&mut self, at: Offset, ty: Ty) -> Result<Layout> {
        let layout = self.any_layout(at, ty)?;
        if layout.is_sized { Ok(layout) } else { Err(self.misfit(at, ty, "a type with a size")) }
    }

    #[inline]
    pub fn any_layout(&mut self, at: Offset, ty: Ty) -> Result<Layout> {
        self.layout_within(at, ty, 0)
    }

    #[inline]
    fn layout_within(&mut self, at: Offset, ty: Ty, depth: u32) -> Result<Layout> {
        Ok(match ty {
            Ty::Scalar(scalar) => Layout::scalar(
                scalar.bytes() as u64,
                self.ask(at, ty, |own| own.scalar_align(scalar))?,
            ),
            Ty::Pointer(space) => {
                let space = space as u16;
                let (size, align) = self.ask(at, ty, |own| own.pointer(space))?;
                Layout::scalar(size, align)
            }
            Ty::Compound(index) => match self.compounds[index as usize].layout {
                Some(layout) => layout,
                None => self.lay_out(at, index as usize, depth)?,
            },
            Ty::Void | Ty::Label | Ty::Metadata => Layout::UNSIZED,
        })
    }

    #[inline]
    fn ask<T: PartialEq>(
        &self,
        at: Offset,
        ty: Ty,
        question: impl Fn(&DataLayout) -> T,
    ) -> Result<T> {
        self.data_layout.agreed(question).ok_or_else(|| {
            let ty = self.spell(ty);
            Fault::new(at, format!("the module's data layout and the target's differ on `{ty}`"))
        })
    }

    fn lay_out(&mut self, at: Offset, index: usize, depth: u32) -> Result<Layout> {
        if depth > MAX_NESTING {
            return Err(too_deep(at));
        }
        let ty = Ty::Compound(index as u32);
        let layout = match self.compounds[index].shape.clone() {
            _ if Some(ty) == self.double_double => Layout {
                leaves: 2,
                ..Layout::scalar(16, self.ask(at, ty, |own| own.float_align(128))?)
            },
            Shape::Array(element, count) => {
                let inner = self.layout_within(at, element, depth + 1)?;
                Layout {
                    size: inner.size.saturating_mul(count),
                    leaves: inner.leaves.saturating_mul(count.try_into().unwrap_or(u32::MAX)),
                    has_array: true,
                    has_byte_array: inner.has_byte_array || inner.size == 1,
                    depth: inner.depth + 1,
                    ..inner
                }
            }
            Shape::Struct { members, packed } => {
                self.lay_out_struct(at, index, &members, packed, depth)?
            }
            Shape::Vector(lane, count) => {
                let lane_bits = match lane {
                    Ty::Scalar(lane) => lane.bits() as u64,
                    _ => 8 * self.layout_within(at, lane, 0)?.size,
                };
                let bits = lane_bits * count as u64;
                Layout::scalar(bits.div_ceil(8), self.ask(at, ty, |own| own.vector_align(bits))?)
            }
            Shape::BFloat => Layout::scalar(2, self.ask(at, ty, |own| own.float_align(16))?),
            Shape::Opaque | Shape::Pending(_) | Shape::Foreign(_) => Layout::UNSIZED,
        };
        // Known layouts cut the recursion short, so its depth alone would depend on their order.
        if layout.depth > MAX_NESTING {
            return Err(too_deep(at));
        }
        if layout.size > MAX_TYPE_SIZE {
            return Err(Fault::new(at, format!("a type may have at most {MAX_TYPE_SIZE} bytes")));
        }
        self.compounds[index].layout = Some(layout);
        Ok(layout)
    }

    fn lay_out_struct(
        &mut self,
        at: Offset,
        index: usize,
        members: &[Ty],
        packed: bool,
        depth: u32,
    ) -> Result<Layout> {
        let align = if packed {
            1
        } else {
            self.ask(at, Ty::Compound(index as u32), |own| own.aggregate_align)?
        };
        let mut whole = Layout { leaves: 0, depth: 1, ..Layout::scalar(0, align) };
        let mut places = Vec::with_capacity(members.len());
        for &member in members {
            let inner = self.layout_within(at, member, depth + 1)?;
            let align = if packed { 1 } else { inner.align };
            let offset = whole.size.next_multiple_of(align);
            places.push((offset, whole.leaves));
            whole = Layout {
                size: (offset + inner.size).min(2 * MAX_TYPE_SIZE),
                align: whole.align.max(align),
                leaves: whole.leaves.saturating_add(inner.leaves),
                is_sized: whole.is_sized && inner.is_sized,
                has_array: whole.has_array || inner.has_array,
                has_byte_array: whole.has_byte_array || inner.has_byte_array,
                depth: whole.depth.max(inner.depth + 1),
            };
        }
        self.compounds[index].places = places.into();
        Ok(Layout { size: whole.size.next_multiple_of(whole.align), ..whole })
    }

    pub fn member(&mut self, at: Offset, ty: Ty, index: u64) -> Result<Member> {
        self.layout(at, ty)?;
        match (ty, self.shape(ty)) {
            (Ty::Compound(id), Some(Shape::Struct { members, .. }))
                if index < members.len() as u64 =>
            {
                let (offset, first_leaf) = self.compounds[id as usize].places[index as usize];
                Ok(Member { ty: members[index as usize], offset, first_leaf })
            }
            (_, Some(&Shape::Array(ty, count))) if index < count => {
                let Layout { size, leaves, .. } = self.layout(at, ty)?;
                let first_leaf = leaves.saturating_mul(index as u32);
                Ok(Member { ty, offset: index * size, first_leaf })
            }
            _ => Err(Fault::new(at, format!("`{}` has no member {index}", self.spell(ty)))),
        }
    }

    /// Flattens the type of a value. `void` has no leaves.
    #[inline]
    pub fn leaves(&mut self, at: Offset, ty: Ty) -> Result<Leaves> {
        let mut leaves = Leaves::new();
        if let Ty::Compound(_) = ty {
            let layout = self.layout(at, ty)?;
            if layout.leaves > MAX_LEAVES || layout.size > MAX_VALUE_SIZE {
                let message = format!(
                    "an aggregate value may hold at most {MAX_LEAVES} scalars and {MAX_VALUE_SIZE} bytes"
                );
                return Err(Fault::new(at, message));
            }
            self.flatten(Leaf { ty, offset: 0 }, &mut leaves);
        } else if ty != Ty::Void {
            leaves.push(Leaf { ty, offset: 0 });
        }
        Ok(leaves)
    }

    fn flatten(&self, part: Leaf, leaves: &mut Leaves) {
        let Ty::Compound(index) = part.ty else { return leaves.push(part) };
        let compound = &self.compounds[index as usize];
        let Some(layout) = compound.layout.filter(|layout| layout.leaves > 0) else { return };
        let mut visit =
            |ty, offset| self.flatten(Leaf { ty, offset: part.offset + offset }, leaves);
        match &compound.shape {
            &Shape::Array(element, count) => {
                (0..count).for_each(|index| visit(element, layout.size / count * index));
            }
            Shape::Struct { members, .. } => {
                members.iter().zip(&compound.places).for_each(|(&ty, place)| visit(ty, place.0));
            }
            _ => leaves.push(part),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::read::Lexer;

    /// Reads definitions of named types, and then one type.
    fn read(text: &str) -> Result<(Types<'_>, Ty)> {
        let (mut types, mut lexer) = (Types::default(), Lexer::new(text.as_bytes(), 0));
        while lexer.rest().contains(&b'=') {
            types.parse_definition(&mut lexer)?;
        }
        types.close(DataLayout::natural(false, 8))?;
        let ty = types.parse(&mut lexer)?;
        types.layout(0, ty)?;
        Ok((types, ty))
    }

    fn offsets(text: &str) -> (Vec<u64>, u64) {
        let (mut types, ty) = read(text).unwrap();
        let offsets = types.leaves(0, ty).unwrap().iter().map(|leaf| leaf.offset).collect();
        (offsets, types.layout(0, ty).unwrap().size)
    }

    #[test]
    fn members_are_padded_unless_packed() {
        assert_eq!(offsets("{ i1, [2 x i16], {}, ptr, i24 }"), (vec![0, 2, 4, 8, 16], 24));
        assert_eq!(offsets("<{ i8, i64, i24 }>"), (vec![0, 1, 9], 13));
    }

    #[test]
    fn named_types_may_be_defined_after_their_use() {
        assert_eq!(offsets("%a = type { i8, %b } %b = type { double } %a"), (vec![0, 8], 16));
    }

    #[test]
    fn empty_members_are_not_walked() {
        assert_eq!(offsets("{ [999999999999 x {}], i8 }"), (vec![0], 1));
    }

    #[test]
    fn impossible_types_are_refused() {
        let nested = |depth| format!("{}i8{}", "{".repeat(depth), "}".repeat(depth));
        assert!(read(&nested(MAX_NESTING as usize)).is_ok());
        for text in [
            &nested(MAX_NESTING as usize + 1),
            &nested(100_000),
            "%a = type { %a } %a",
            "%a = type { %b } i8",
            "%a = type opaque [2 x %a]",
            "[999999999999 x [999999999999 x i8]]",
            "[2 x void]",
            "i0",
            "i16385",
        ] {
            assert!(read(text).is_err(), "{text}");
        }
    }
}
