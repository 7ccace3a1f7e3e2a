//! What the pattern compiler and the back half both know of machine code.

/// A piece of a frame, or of the code around blocks, that a target encodes with `step`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    Offset,
    Align,
    Probe,
    Push,
    Pop,
    CallPad,
    JumpPad,
    TablePad,
    SignReturn,
    CheckReturn,
    Release,
    ReleaseAll,
    Fill,
    LoadPair,
    StorePair,
}

impl Step {
    /// Each step's name, and the lists of operands that it may have: `r` for a register, and `n`
    /// for a number.
    pub const NAMED: &[(&str, Step, &[&str])] = &[
        ("offset", Step::Offset, &["rrnr"]),
        ("align", Step::Align, &["nr"]),
        ("probe", Step::Probe, &["rn"]),
        ("push", Step::Push, &["r", "rr"]),
        ("pop", Step::Pop, &["r", "rr"]),
        ("call_pad", Step::CallPad, &[""]),
        ("jump_pad", Step::JumpPad, &[""]),
        ("table_pad", Step::TablePad, &[""]),
        ("sign_return", Step::SignReturn, &[""]),
        ("check_return", Step::CheckReturn, &[""]),
        ("release", Step::Release, &["r"]),
        ("release_all", Step::ReleaseAll, &["r"]),
        ("fill", Step::Fill, &["n"]),
        ("load_pair", Step::LoadPair, &["rrrn"]),
        ("store_pair", Step::StorePair, &["rrrn"]),
    ];

    /// No frame can do without these.
    pub const REQUIRED: [Step; 2] = [Step::Offset, Step::Align];

    pub fn name(self) -> &'static str {
        Step::NAMED.iter().find(|named| named.1 == self).map_or("", |named| named.0)
    }
}

/// What a fixup makes of an address.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Formula {
    /// The address, which must fit without a sign.
    Absolute,
    /// The address, which must fit with a sign.
    Signed,
    /// The address, of which the upper bits are dropped.
    Low,
    /// Its distance from the fixup.
    Relative,
    /// The distance of its page from the fixup's.
    Page,
    /// What the fixup before it computes, of which the upper bits are dropped.
    Paired,
    /// Only the linker knows.
    Linked,
}

impl Formula {
    pub const NAMED: [(&str, Formula); 6] = [
        ("absolute", Formula::Absolute),
        ("signed", Formula::Signed),
        ("low", Formula::Low),
        ("relative", Formula::Relative),
        ("page", Formula::Page),
        ("paired", Formula::Paired),
    ];
}

/// Some bits of a fixup's value, and where they go.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BitField {
    pub from: u8,
    pub width: u8,
    pub to: u8,
    /// The bits below count with a sign, so the value is rounded to the nearest first.
    pub is_rounded: bool,
}

/// How an address gets into an instruction or a datum.
#[derive(Clone, Copy, Debug)]
pub struct FixupInfo {
    pub name: &'static str,
    pub elf: u32,
    pub formula: Formula,
    /// The address is that of the symbol's entry in the global offset table.
    pub is_listed: bool,
    pub bytes: u8,
    pub fields: &'static [BitField],
    /// The relocations that a symbol may have, besides none.
    pub serves: &'static [u16],
}

impl FixupInfo {
    /// Whether it writes all of its value as a plain number.
    pub fn is_datum(&self) -> bool {
        let whole = BitField { from: 0, width: 8 * self.bytes, to: 0, is_rounded: false };
        !self.is_listed && self.fields == [whole]
    }

    /// The bits that stand for a value, unless it is out of range or misaligned.
    #[inline]
    pub fn place(&self, value: i64) -> Option<u64> {
        let (mut bits, mut lowest, mut top, mut widest) = (0, u8::MAX, 0, value);
        for &BitField { from, width, to, is_rounded } in self.fields {
            let own = if is_rounded { value.checked_add(1 << from >> 1)? } else { value };
            bits |= ((own >> from) as u64 & u64::MAX >> (64 - width)) << to;
            lowest = lowest.min(if is_rounded { 0 } else { from });
            if from + width > top {
                (top, widest) = (from + width, own);
            }
        }
        let fits = match self.formula {
            Formula::Low | Formula::Paired => true,
            Formula::Absolute => (widest as u64).unbounded_shr(top as u32) == 0,
            Formula::Linked => return None,
            _ => matches!(widest >> (top - 1), 0 | -1),
        };
        (fits && value.trailing_zeros() >= lowest as u32).then_some(bits)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const fn field(from: u8, width: u8, to: u8, is_rounded: bool) -> BitField {
        BitField { from, width, to, is_rounded }
    }

    fn fixup(formula: Formula, fields: &'static [BitField]) -> FixupInfo {
        FixupInfo { name: "", elf: 0, formula, is_listed: false, bytes: 8, fields, serves: &[] }
    }

    #[test]
    fn the_range_follows_from_the_fields() {
        let branch = fixup(Formula::Relative, &const { [field(2, 14, 5, false)] });
        assert_eq!(branch.place(32764), Some(0x1fff << 5));
        assert_eq!(branch.place(-32768), Some(0x2000 << 5));
        assert_eq!([32768, -32772, 6].map(|value| branch.place(value)), [None; 3]);
        let word = fixup(Formula::Absolute, &const { [field(0, 32, 0, false)] });
        assert_eq!([0xffff_ffff, -1].map(|value| word.place(value)), [Some(0xffff_ffff), None]);
    }

    #[test]
    fn a_rounded_part_makes_up_for_the_sign_of_the_rest() {
        let pair =
            fixup(Formula::Relative, &const { [field(0, 12, 32, false), field(12, 20, 0, true)] });
        assert_eq!(pair.place(0x1800), Some(0x800 << 32 | 2));
        assert_eq!(pair.place(0x7fff_f800), None);
    }
}
