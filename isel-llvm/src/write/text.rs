//! Appending text to a buffer without `fmt`, which would take most of the writer's time.

use crate::read::{Name, is_word_byte};

/// Where text goes.
pub trait Sink {
    /// Appends the first `length` of `bytes`. It copies them all, which is faster if their number
    /// is a constant.
    fn append_first(&mut self, length: usize, bytes: &[u8]);

    /// All text so far.
    fn buffer(&mut self) -> &mut Vec<u8>;
}

impl Sink for Vec<u8> {
    #[inline(always)]
    fn append_first(&mut self, length: usize, bytes: &[u8]) {
        let end = self.len() + length;
        self.extend_from_slice(bytes);
        self.truncate(end);
    }

    #[inline(always)]
    fn buffer(&mut self) -> &mut Vec<u8> {
        self
    }
}

/// Collects short pieces before they go to a buffer. A `Vec` reloads its length after each write,
/// while a page that no call is given keeps it in a register.
pub struct Page<'a> {
    bytes: &'a mut [u8; Page::SIZE],
    length: usize,
    buffer: &'a mut Vec<u8>,
}

impl<'a> Page<'a> {
    pub const SIZE: usize = 2048;
    const LONGEST_PIECE: usize = 64;

    /// The text reaches `buffer` at the latest when [`Sink::buffer`] is called.
    pub fn new(bytes: &'a mut [u8; Page::SIZE], buffer: &'a mut Vec<u8>) -> Page<'a> {
        Page { bytes, length: 0, buffer }
    }
}

impl Sink for Page<'_> {
    #[inline(always)]
    fn append_first(&mut self, length: usize, bytes: &[u8]) {
        if bytes.len() > Page::LONGEST_PIECE {
            return spill(&bytes[..length], self.buffer());
        }
        if self.length > Page::SIZE - Page::LONGEST_PIECE {
            self.buffer();
        }
        self.bytes[self.length..][..bytes.len()].copy_from_slice(bytes);
        self.length += length;
    }

    #[inline(always)]
    fn buffer(&mut self) -> &mut Vec<u8> {
        spill(&self.bytes[..std::mem::take(&mut self.length)], self.buffer);
        self.buffer
    }
}

#[cold]
#[inline(never)]
fn spill(bytes: &[u8], buffer: &mut Vec<u8>) {
    buffer.extend_from_slice(bytes);
}

/// Something that has a spelling in MIR.
pub trait Put {
    fn put(&self, out: &mut impl Sink);
}

/// Appends each of its arguments.
macro_rules! put {
    ($out:expr, $($part:expr),+ $(,)?) => {{
        $($crate::write::text::Put::put(&$part, $out);)+
    }};
}
pub(super) use put;

impl Put for &str {
    #[inline(always)]
    fn put(&self, out: &mut impl Sink) {
        out.append_first(self.len(), self.as_bytes());
    }
}

impl Put for &[u8] {
    #[inline]
    fn put(&self, out: &mut impl Sink) {
        out.buffer().extend_from_slice(self);
    }
}

/// Text that is written often. Copying a fixed number of bytes needs no call and no branch.
pub struct Word {
    head: [u8; 32],
    head_length: usize,
    tail: Box<[u8]>,
}

impl Word {
    pub fn new(text: impl AsRef<[u8]>) -> Word {
        let (text, mut head) = (text.as_ref(), [0; 32]);
        let head_length = text.len().min(head.len());
        head[..head_length].copy_from_slice(&text[..head_length]);
        Word { head, head_length, tail: text[head_length..].into() }
    }
}

impl Put for Word {
    #[inline(always)]
    fn put(&self, out: &mut impl Sink) {
        out.append_first(self.head_length, &self.head);
        if !self.tail.is_empty() {
            out.buffer().extend_from_slice(&self.tail);
        }
    }
}

macro_rules! decimal {
    ($($ty:ty: $is_often_small:literal),*) => {$(
        impl Put for $ty {
            #[inline(always)]
            fn put(&self, out: &mut impl Sink) {
                match u16::try_from(*self) {
                    Ok(digit @ 0..10) if $is_often_small => out.append_first(1, &[b'0' + digit as u8]),
                    Ok(number @ 0..10_000) => put_short(number as u32, out),
                    _ => put_long(*self, out.buffer()),
                }
            }
        }
    )*};
}
// A test for one digit pays only for immediates.
decimal!(u32: false, u64: false, u128: false, usize: false, i32: false, i64: true);

/// Most numbers have up to four digits. A copy of fixed length needs no call and no loop.
#[inline(always)]
fn put_short(number: u32, out: &mut impl Sink) {
    let pairs = (number / 100) | (number % 100) << 16;
    let tens = (pairs * 103) >> 10 & 0x000f_000f;
    let digits = tens | (pairs - 10 * tens) << 8;
    let leading_zeros = (digits | 1 << 24).trailing_zeros() / 8;
    let text = (digits | 0x3030_3030) >> (8 * leading_zeros);
    out.append_first(4 - leading_zeros as usize, &text.to_le_bytes());
}

#[inline(never)]
fn put_long(number: impl itoa::Integer, out: &mut Vec<u8>) {
    out.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
}

/// A number in this many hexadecimal digits.
pub struct Hex<const DIGITS: usize>(pub u64);

impl<const DIGITS: usize> Put for Hex<DIGITS> {
    #[inline(always)]
    fn put(&self, out: &mut impl Sink) {
        let digit = |place: usize| b"0123456789ABCDEF"[(self.0 >> (4 * place)) as usize & 15];
        out.append_first(DIGITS, &std::array::from_fn::<_, DIGITS, _>(|at| digit(DIGITS - 1 - at)));
    }
}

/// What stands between the quotes of a string in IR. It is all printable ASCII.
pub struct Escaped<'a>(pub &'a [u8]);

impl Put for Escaped<'_> {
    fn put(&self, out: &mut impl Sink) {
        let out = out.buffer();
        for &byte in self.0 {
            match byte {
                b' '..=b'~' if byte != b'"' && byte != b'\\' => out.push(byte),
                _ => put!(out, "\\", Hex::<2>(byte as u64)),
            }
        }
    }
}

impl Put for Name<'_> {
    fn put(&self, out: &mut impl Sink) {
        let out = out.buffer();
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
    fn put(&self, out: &mut impl Sink) {
        let out = out.buffer();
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
                    put!(out, "\\u", Hex::<4>(character as u64));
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
    fn words_of_any_length_are_whole() {
        for text in (0..70).map(|length| "0123456789".repeat(7)[..length].to_owned()) {
            assert_eq!(spelled(Word::new(&text)), text);
        }
    }

    #[test]
    fn a_page_keeps_the_order_of_short_and_long_pieces() {
        let (mut bytes, mut paged, mut direct) = ([0; Page::SIZE], Vec::new(), Vec::new());
        let mut page = Page::new(&mut bytes, &mut paged);
        for number in 0..12_000_usize {
            let filler = "-".repeat(number % 2000 / 1990 * 100);
            put!(&mut page, number, filler.as_str(), ", ");
            put!(&mut direct, number, filler.as_str(), ", ");
        }
        assert_eq!(*page.buffer(), direct);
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
