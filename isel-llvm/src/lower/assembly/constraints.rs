//! The constraints of inline assembly, and the registers that a target has for them.

use isel_core::__private::{Letters, Tables};
use isel_core::{Class, Register, Subtarget, Target, Type};
use smallvec::SmallVec;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Use {
    Output,
    Input,
    Clobber,
    Label,
}

pub struct Constraint<'t> {
    pub text: &'t str,
    pub usage: Use,
    /// Its operand is the address of the value.
    pub is_indirect: bool,
    pub is_early: bool,
    /// Those of its first alternative: letters, the number of an operand, or a name in braces.
    pub codes: SmallVec<[&'t str; 4]>,
}

impl<'t> Constraint<'t> {
    pub fn parse(text: &'t str) -> Option<Constraint<'t>> {
        let (usage, rest) = match text.split_at_checked(1)? {
            ("=", rest) => (Use::Output, rest),
            ("~", rest) => (Use::Clobber, rest),
            ("!", rest) => (Use::Label, rest),
            _ => (Use::Input, text),
        };
        let mut rest = rest.split('|').next().filter(|rest| rest.is_ascii())?;
        let mut own =
            Constraint { text, usage, is_indirect: false, is_early: false, codes: SmallVec::new() };
        while let Some(first) = rest.bytes().next() {
            let (start, end) = match first {
                b'{' => (0, rest.find('}')? + 1),
                b'^' => (1, 3),
                b'@' => (2, 2 + rest.get(1..2)?.parse::<usize>().ok()?),
                b'0'..=b'9' => (0, rest.bytes().take_while(u8::is_ascii_digit).count()),
                _ => (0, 1),
            };
            match rest.get(start..end)? {
                "*" => own.is_indirect = true,
                "&" => own.is_early = true,
                "%" => {}
                code => own.codes.push(code),
            }
            rest = &rest[end..];
        }
        Some(own)
    }

    /// What stands in braces.
    pub fn name(&self) -> Option<&'t str> {
        self.codes.iter().find_map(|code| code.strip_prefix('{')?.strip_suffix('}'))
    }

    pub fn tie(&self) -> Option<usize> {
        self.codes.iter().find_map(|code| code.parse().ok())
    }

    /// `X` takes any register.
    pub fn letters(&self, target: &Target) -> impl Iterator<Item = &'static Letters> {
        let known = Tables::of(target).llc.runtime.constraints;
        let fits = |own: &Letters, code: &str| {
            own.names.contains(&code) || (code == "X" && own.memory.is_none())
        };
        self.codes.iter().flat_map(move |code| known.iter().filter(move |own| fits(own, code)))
    }

    /// By GCC's letters for constants, unless the target means a register or memory by them.
    pub fn takes_constant(&self, target: &Target) -> bool {
        let known = Tables::of(target).llc.runtime.constraints;
        self.codes.iter().any(|code| {
            matches!(
                code.as_bytes(),
                [b'I'..=b'P' | b'S' | b'X' | b'Z' | b'e' | b'i' | b'j' | b'n' | b's' | b'z']
            ) && !known.iter().any(|own| own.names.contains(code))
        })
    }
}

pub fn named_register(target: &Target, name: &str) -> Option<Register> {
    let name = name.to_ascii_lowercase();
    let by_alias =
        |&(start, registers): &(&str, &[Register])| match (name.strip_prefix(start)?, registers) {
            ("", &[only]) => Some(only),
            (number, [_, _, ..]) => {
                registers.get(number.trim_end_matches(')').parse::<usize>().ok()?).copied()
            }
            _ => None,
        };
    Tables::of(target)
        .llc
        .runtime
        .register_names
        .iter()
        .find_map(by_alias)
        .or_else(|| target.register(&name))
        .or_else(|| {
            let members = named_range(target, &name)?.iter().map(|&own| target.register_name(own));
            target.register(&Vec::from_iter(members).join("_"))
        })
}

/// The registers of a name such as `s[4:7]` or `s[4]`.
pub fn named_range(target: &Target, name: &str) -> Option<&'static [Register]> {
    let (start, range) = name.strip_suffix(']')?.split_once('[')?;
    let (first, last) = range.split_once(':').unwrap_or((range, range));
    let (_, registers) =
        Tables::of(target).llc.runtime.register_names.iter().find(|own| own.0 == start)?;
    registers.get(first.parse::<usize>().ok()?..=last.parse().ok()?).filter(|own| !own.is_empty())
}

/// The type and the class that suit a value best: its own type, its width, or else a wider one.
pub fn holder(ty: Type, offered: impl Iterator<Item = (Type, Class)>) -> Option<(Type, Class)> {
    let rank = |own: Type| match () {
        _ if own == ty => Some(0),
        _ if own.bits() == ty.bits() => Some(1),
        _ if own.bits() > ty.bits() && !own.is_vector() => {
            Some(own.bits() + u32::from(own.is_float()))
        }
        _ => None,
    };
    offered.filter_map(|own| Some((rank(own.0)?, own))).min_by_key(|own| own.0).map(|own| own.1)
}

/// The registers of a class that overlap one of these, the best first.
pub fn within(subtarget: Subtarget, class: Class, listed: &[Register]) -> Vec<Register> {
    let target = subtarget.target();
    let mut registers = match listed {
        // One that is named may be reserved.
        [_] => target.class_registers(class).to_vec(),
        _ => subtarget.allocation_order(class),
    };
    registers.retain(|&own| listed.iter().any(|&other| target.registers_overlap(own, other)));
    registers
}
