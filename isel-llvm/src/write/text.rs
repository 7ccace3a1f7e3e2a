//! Appending text to a buffer without `fmt`, which would take most of the writer's time.

use crate::read::{Name, is_word_byte};

/// Something that has a spelling in MIR.
pub trait Put {
    fn put(&self, out: &mut Vec<u8>);
}

/// Appends each of its arguments.
macro_rules! put {
    ($out:expr, $($part:expr),+ $(,)?) => {{
        $($crate::write::text::Put::put(&$part, $out);)+
    }};
}
pub(super) use put;

impl Put for &str {
    #[inline]
    fn put(&self, out: &mut Vec<u8>) {
        out.extend_from_slice(self.as_bytes());
    }
}

impl Put for &[u8] {
    #[inline]
    fn put(&self, out: &mut Vec<u8>) {
        out.extend_from_slice(self);
    }
}

macro_rules! decimal {
    ($($ty:ty)*) => {$(
        impl Put for $ty {
            #[inline]
            fn put(&self, out: &mut Vec<u8>) {
                // Most numbers are short, and a copy of unknown length is a call.
                for &digit in itoa::Buffer::new().format(*self).as_bytes() {
                    out.push(digit);
                }
            }
        }
    )*};
}
decimal!(u16 u32 u64 u128 usize i32 i64);

/// A number in this many hexadecimal digits.
pub struct Hex(pub u64, pub u32);

impl Put for Hex {
    #[inline]
    fn put(&self, out: &mut Vec<u8>) {
        let digit = |place: u32| b"0123456789ABCDEF"[(self.0 >> (4 * place)) as usize & 15];
        out.extend((0..self.1).rev().map(digit));
    }
}

/// What stands between the quotes of a string in IR. It is all printable ASCII.
pub struct Escaped<'a>(pub &'a [u8]);

impl Put for Escaped<'_> {
    fn put(&self, out: &mut Vec<u8>) {
        for &byte in self.0 {
            match byte {
                b' '..=b'~' if byte != b'"' && byte != b'\\' => out.push(byte),
                _ => put!(out, "\\", Hex(byte as u64, 2)),
            }
        }
    }
}

impl Put for Name<'_> {
    fn put(&self, out: &mut Vec<u8>) {
        let is_bare = |text: &[u8]| {
            !matches!(text, [b'0'..=b'9' | b'-', ..]) && text.iter().all(|&byte| is_word_byte(byte))
        };
        match self {
            Name::Number(number) => number.put(out),
            Name::Text(text) if is_bare(text) => out.extend_from_slice(text),
            Name::Text(text) => put!(out, "\"", Escaped(text), "\""),
        }
    }
}

/// A YAML scalar that is text whatever it holds.
pub struct Quoted<'a>(pub &'a str);

impl Put for Quoted<'_> {
    fn put(&self, out: &mut Vec<u8>) {
        out.push(b'"');
        for character in self.0.chars() {
            match character {
                '"' | '\\' => out.extend([b'\\', character as u8]),
                ..' '
                | '\u{7f}'..='\u{9f}'
                | '\u{2028}'
                | '\u{2029}'
                | '\u{feff}'
                | '\u{fffe}'
                | '\u{ffff}' => {
                    put!(out, "\\u", Hex(character as u64, 4));
                }
                _ => put!(out, &*character.encode_utf8(&mut [0; 4])),
            }
        }
        out.push(b'"');
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn spelled(part: impl Put) -> String {
        let mut out = Vec::new();
        part.put(&mut out);
        String::from_utf8(out).unwrap()
    }

    #[test]
    fn names_are_quoted_unless_they_are_plain() {
        let name = |text: &str| spelled(Name::Text(text.as_bytes().into()));
        assert_eq!(name(".str.1$"), ".str.1$");
        assert_eq!(name("7"), r#""7""#);
        assert_eq!(name("a \"é\\\n"), r#""a \22\C3\A9\5C\0A""#);
    }

    #[test]
    fn yaml_text_stays_on_its_line() {
        assert_eq!(spelled(Quoted("é: \"#\\\n\u{85}")), r##""é: \"#\\\u000A\u0085""##);
    }
}
