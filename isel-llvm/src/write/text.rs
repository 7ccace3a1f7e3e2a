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
                match u16::try_from(*self) {
                    Ok(number @ 0..10_000) => put_short(number as u32, out),
                    _ => put_long(*self, out),
                }
            }
        }
    )*};
}
decimal!(u32 u64 u128 usize i32 i64);

/// Most numbers have up to four digits. A copy of fixed length needs no call and no loop.
#[inline]
fn put_short(number: u32, out: &mut Vec<u8>) {
    let pairs = (number / 100) | (number % 100) << 16;
    let tens = (pairs * 103) >> 10 & 0x000f_000f;
    let digits = tens | (pairs - 10 * tens) << 8;
    let leading_zeros = (digits | 1 << 24).trailing_zeros() / 8;
    let end = out.len() + 4 - leading_zeros as usize;
    out.extend_from_slice(&((digits | 0x3030_3030) >> (8 * leading_zeros)).to_le_bytes());
    out.truncate(end);
}

#[inline(never)]
fn put_long(number: impl itoa::Integer, out: &mut Vec<u8>) {
    out.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
}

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
    fn short_and_long_numbers_are_decimal() {
        for number in (-10..10_010).chain([i64::MIN, i64::MAX]) {
            assert_eq!(spelled(number), number.to_string());
        }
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
