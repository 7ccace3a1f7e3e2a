//! The sizes and alignments of scalars, from `target datalayout`.

use isel_core::Type;

/// Widths in bits, each with its alignment in bytes.
type Alignments = Vec<(u64, u64)>;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct DataLayout {
    pub is_big_endian: bool,
    pub aggregate_align: u64,
    integers: Alignments,
    floats: Alignments,
    vectors: Alignments,
    /// Address space, size and alignment.
    pointers: Vec<(u16, u64, u64)>,
    /// The layout that llc puts in its place, if that is another.
    of_llc: Option<Box<DataLayout>>,
}

impl DataLayout {
    /// Where neither the module nor its target states a layout: each scalar is aligned to its size, up to 16 bytes.
    pub fn natural(is_big_endian: bool, pointer_bytes: u64) -> DataLayout {
        DataLayout {
            is_big_endian,
            aggregate_align: 1,
            integers: vec![(8, 1), (16, 2), (32, 4), (64, 8), (128, 16)],
            pointers: vec![(0, pointer_bytes, pointer_bytes)],
            ..DataLayout::default()
        }
    }

    pub fn parse(text: &[u8]) -> Option<DataLayout> {
        let mut layout = DataLayout::natural(false, 8);
        // What LLVM assumes where a layout is silent.
        layout.integers = vec![(8, 1), (16, 2), (32, 4), (64, 4)];
        for entry in str::from_utf8(text).ok()?.split_terminator('-') {
            let (kind, fields) = entry.split_at_checked(1)?;
            let field = |index| match fields.split(':').nth(index)? {
                "" => Some(0),
                digits => digits.parse::<u32>().ok().map(u64::from),
            };
            let align = |index| Some((field(index)? / 8).max(1)).filter(|n| n.is_power_of_two());
            match kind {
                "e" | "E" => layout.is_big_endian = kind == "E",
                "i" => layout.integers.push((field(0)?, align(1)?)),
                "f" => layout.floats.push((field(0)?, align(1)?)),
                "v" => layout.vectors.push((field(0)?, align(1)?)),
                "a" => layout.aggregate_align = align(1)?,
                "p" => {
                    let space = field(0)?.try_into().ok()?;
                    layout.pointers.push((space, field(1)?.div_ceil(8), align(2)?));
                }
                "m" | "n" | "S" | "F" | "A" | "G" | "P" | "s" => {}
                _ => return None,
            }
        }
        // Later entries win, and searches take the first.
        layout.integers.reverse();
        layout.floats.reverse();
        layout.vectors.reverse();
        layout.pointers.reverse();
        layout.integers.sort_by_key(|entry| entry.0);
        layout.integers.dedup_by_key(|entry| entry.0);
        Some(layout)
    }

    pub fn beside(self, of_llc: Option<DataLayout>) -> DataLayout {
        DataLayout { of_llc: of_llc.filter(|other| *other != self).map(Box::new), ..self }
    }

    /// An answer, unless llc would lay out the module's variables by another.
    #[inline]
    pub fn agreed<T: PartialEq>(&self, question: impl Fn(&DataLayout) -> T) -> Option<T> {
        Some(question(self))
            .filter(|own| self.of_llc.as_ref().is_none_or(|other| question(other) == *own))
    }

    pub fn scalar_align(&self, ty: Type) -> u64 {
        let bits = ty.bits() as u64;
        if ty.is_float() {
            return self.float_align(bits);
        }
        let fitting = self.integers.iter().find(|entry| entry.0 >= bits);
        fitting.or(self.integers.last()).map_or(1, |entry| entry.1)
    }

    pub fn float_align(&self, bits: u64) -> u64 {
        exact_or_natural(&self.floats, bits)
    }

    pub fn vector_align(&self, bits: u64) -> u64 {
        exact_or_natural(&self.vectors, bits)
    }

    /// The size and alignment of a pointer.
    pub fn pointer(&self, space: u16) -> (u64, u64) {
        let of = |space| self.pointers.iter().find(|entry| entry.0 == space);
        of(space).or_else(|| of(0)).map_or((8, 8), |entry| (entry.1, entry.2))
    }
}

fn exact_or_natural(alignments: &Alignments, bits: u64) -> u64 {
    let exact = alignments.iter().find(|entry| entry.0 == bits);
    exact.map_or(bits.div_ceil(8).next_power_of_two(), |entry| entry.1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_odd_integer_aligns_like_the_next_wider_or_else_the_widest() {
        let layout = DataLayout::parse(b"e-m:e-i8:8:32-i64:64-i128:128-n32:64-S128-Fn32").unwrap();
        let align = |bits| layout.scalar_align(Type::int(bits).unwrap());
        assert_eq!([1, 8, 24, 33, 64, 65, 1000].map(align), [1, 1, 4, 8, 8, 16, 16]);
    }

    #[test]
    fn entries_override_the_defaults() {
        let layout = DataLayout::parse(b"E-p:32:32-p3:16:16-f128:64-a:0:32").unwrap();
        assert!(layout.is_big_endian);
        assert_eq!([0, 3, 9].map(|space| layout.pointer(space)), [(4, 4), (2, 2), (4, 4)]);
        assert_eq!([Type::I64, Type::F64, Type::F128].map(|ty| layout.scalar_align(ty)), [4, 8, 8]);
    }

    #[test]
    fn malformed_layouts_are_refused() {
        for layout in ["x", "i64", "i64:24", "e--p:32:32", "p:many:32", "é"] {
            assert!(DataLayout::parse(layout.as_bytes()).is_none(), "{layout}");
        }
    }
}
