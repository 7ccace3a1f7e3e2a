//! A cursor over the text. It always rests on the first byte of a token, and makes no tokens:
//! the parser asks for what it expects.

use crate::error::{Fault, Offset, Result, shown};
use memchr::{memchr, memchr3, memrchr2};
use std::borrow::Cow;
use std::fmt;
use std::hint::select_unpredictable;

/// What follows `%`, `@` or `$`, or precedes the colon of a label.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Name<'a> {
    Number(u32),
    Text(Cow<'a, [u8]>),
}

impl fmt::Display for Name<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Name::Number(number) => number.fmt(f),
            Name::Text(text) => f.write_str(&shown(text)),
        }
    }
}

static IS_WORD_BYTE: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0u8;
    while byte < 128 {
        table[byte as usize] =
            byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.' | b'$' | b'-');
        byte += 1;
    }
    table
};

#[inline]
pub fn is_word_byte(byte: u8) -> bool {
    IS_WORD_BYTE[byte as usize]
}

#[inline(always)]
fn starts_token(byte: u8) -> bool {
    byte > b' ' && byte != b';'
}

/// Resolves `\\` and `\XX`. Any other backslash stands for itself.
pub fn unescape(raw: &[u8]) -> Cow<'_, [u8]> {
    if !raw.contains(&b'\\') {
        return Cow::Borrowed(raw);
    }
    let digit = |byte: u8| (byte as char).to_digit(16).unwrap_or(0) as u8;
    let (mut bytes, mut rest) = (Vec::with_capacity(raw.len()), raw);
    loop {
        let (byte, length) = match *rest {
            [] => return Cow::Owned(bytes),
            [b'\\', b'\\', ..] => (b'\\', 2),
            [b'\\', high, low, ..] if high.is_ascii_hexdigit() && low.is_ascii_hexdigit() => {
                (digit(high) << 4 | digit(low), 3)
            }
            [byte, ..] => (byte, 1),
        };
        bytes.push(byte);
        rest = &rest[length..];
    }
}

/// The value and length of a token of up to seven digits. It has no loop, whose end the processor
/// would mispredict at most numbers.
#[inline(always)]
fn short_number(window: &[u8; 8]) -> Option<(u64, usize)> {
    const EACH_BYTE: u64 = 0x0101_0101_0101_0101;
    let digits = u64::from_le_bytes(*window) ^ (0x30 * EACH_BYTE);
    let others = (digits | digits.wrapping_add(6 * EACH_BYTE)) & (0xf0 * EACH_BYTE);
    let length = others.trailing_zeros() as usize / 8;
    if !(1..8).contains(&length) || is_word_byte(window[length]) {
        return None;
    }
    let digits = digits << (64 - 8 * length);
    let pairs = digits.wrapping_mul(10 << 8 | 1) >> 8 & 0x00ff_00ff_00ff_00ff;
    let quads = pairs.wrapping_mul(100 << 16 | 1) >> 16 & 0x0000_ffff_0000_ffff;
    Some((quads.wrapping_mul(10_000 << 32 | 1) >> 32, length))
}

const EACH_OF_SIXTEEN: u128 = u128::MAX / 0xff;

#[inline(always)]
fn leading_spaces(window: &[u8; 16]) -> usize {
    (u128::from_le_bytes(*window) ^ (0x20 * EACH_OF_SIXTEEN)).trailing_zeros() as usize / 8
}

/// How many of the first bytes are from `a` to `z`. Most keywords have no others.
#[inline(always)]
fn leading_lower_case(window: &[u8; 16]) -> usize {
    let (bytes, tops) = (u128::from_le_bytes(*window), 0x80 * EACH_OF_SIXTEEN);
    let at_least = |least: u8| (bytes & !tops) + (0x80 - least as u128) * EACH_OF_SIXTEEN;
    ((!at_least(b'a') | at_least(b'z' + 1) | bytes) & tops).trailing_zeros() as usize / 8
}

#[derive(Clone, Copy)]
pub struct Lexer<'a> {
    text: &'a [u8],
    position: usize,
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a [u8], at: Offset) -> Lexer<'a> {
        let mut lexer = Lexer { text, position: at as usize };
        lexer.skip_gap();
        lexer
    }

    #[inline]
    pub fn at(&self) -> Offset {
        self.position as Offset
    }

    pub fn is_at_end(&self) -> bool {
        self.position >= self.text.len()
    }

    #[inline]
    pub fn rest(&self) -> &'a [u8] {
        &self.text[self.position..]
    }

    #[inline]
    fn byte(&self, index: usize) -> u8 {
        self.text.get(index).copied().unwrap_or(0)
    }

    /// The first byte of the next token, or 0 at the end.
    #[inline]
    pub fn peek(&self) -> u8 {
        self.byte(self.position)
    }

    #[inline]
    pub fn peek_second(&self) -> u8 {
        self.byte(self.position + 1)
    }

    /// Moves past `length` bytes, and on to the next token.
    #[inline(always)]
    pub fn advance(&mut self, length: usize) {
        self.position += length;
        let Some(&[first, second, third, fourth]) = self.window(self.position) else {
            return self.skip_gap();
        };
        // Without a branch on the space, which the processor would often mispredict.
        let (spaces, next) = select_unpredictable(first == b' ', (1, second), (0, first));
        if starts_token(next) {
            self.position += spaces;
        } else if [first, second, third] == *b"\n  " && starts_token(fourth) {
            self.position += 3;
        } else {
            self.skip_gap();
        }
    }

    #[inline(always)]
    fn window<const N: usize>(&self, at: usize) -> Option<&'a [u8; N]> {
        self.piece(at, N)?.try_into().ok()
    }

    #[inline(always)]
    fn piece(&self, at: usize, length: usize) -> Option<&'a [u8]> {
        // As an offset, it visibly cannot make the sum overflow, which saves a check.
        let at = at as Offset as usize;
        self.text.get(at..at + length)
    }

    #[inline(never)]
    fn skip_gap(&mut self) {
        let mut position = self.position;
        loop {
            match self.byte(position) {
                b' ' => position += self.window(position).map_or(1, leading_spaces),
                b'\n' | b'\t' | b'\r' => position += 1,
                b';' => position = self.line_end(position),
                _ => break self.position = position,
            }
        }
    }

    fn line_end(&self, from: usize) -> usize {
        memchr(b'\n', &self.text[from..]).map_or(self.text.len(), |length| from + length)
    }

    #[inline]
    pub fn eat(&mut self, byte: u8) -> bool {
        let found = self.peek() == byte;
        if found {
            self.advance(1);
        }
        found
    }

    #[inline]
    pub fn expect(&mut self, byte: u8) -> Result<()> {
        if self.eat(byte) { Ok(()) } else { Err(self.missing(&[byte])) }
    }

    #[inline]
    fn word_at(&self, start: usize) -> &'a [u8] {
        let rest = self.text.get(start..).unwrap_or_default();
        let mut length = rest.first_chunk().map_or(0, leading_lower_case);
        while rest.get(length).is_some_and(|&byte| is_word_byte(byte)) {
            length += 1;
        }
        &rest[..length]
    }

    /// The keyword, number or bare label that comes next; empty if something else does.
    #[inline]
    pub fn peek_word(&self) -> &'a [u8] {
        self.word_at(self.position)
    }

    #[inline]
    pub fn word(&mut self) -> &'a [u8] {
        let word = self.peek_word();
        self.advance(word.len());
        word
    }

    #[inline]
    pub fn eat_word(&mut self, word: &str) -> bool {
        let end = self.position + word.len();
        let found = self.piece(self.position, word.len()) == Some(word.as_bytes())
            && !is_word_byte(self.byte(end));
        if found {
            self.advance(word.len());
        }
        found
    }

    /// Moves past several tokens at once, if they are spelled just so and another follows at once.
    /// It is a short cut for what clang writes, so a caller must also read them one by one.
    #[inline(always)]
    pub fn eat_spelled(&mut self, spelling: &str) -> bool {
        let found = matches!(self.piece(self.position, spelling.len() + 1), Some([own @ .., next]) if own == spelling.as_bytes() && starts_token(*next));
        if found {
            self.position += spelling.len();
        }
        found
    }

    #[inline]
    pub fn expect_word(&mut self, word: &str) -> Result<()> {
        if self.eat_word(word) { Ok(()) } else { Err(self.missing(word.as_bytes())) }
    }

    /// Takes up to 18 digits that follow `prefix` bytes and end their token.
    #[inline(always)]
    pub fn eat_digits(&mut self, prefix: usize) -> Option<u64> {
        // Widths, alignments and most constants have one digit or two.
        if let Some(&[first, second, third]) = self.window(self.position + prefix) {
            let [high, low] = [first, second].map(|byte| byte.wrapping_sub(b'0') as u64);
            let (value, length, end) =
                select_unpredictable(low < 10, (10 * high + low, 2, third), (high, 1, second));
            if high < 10 && !is_word_byte(end) {
                self.advance(prefix + length);
                return Some(value);
            }
        }
        self.eat_more_digits(prefix)
    }

    #[inline(never)]
    fn eat_more_digits(&mut self, prefix: usize) -> Option<u64> {
        self.eat_few_digits(prefix).map(u64::from).or_else(|| self.eat_many_digits(prefix))
    }

    /// As [`Lexer::eat_digits`], for up to seven digits that are not near the end of the text.
    #[inline(always)]
    pub fn eat_few_digits(&mut self, prefix: usize) -> Option<u32> {
        let (value, length) = short_number(self.window(self.position + prefix)?)?;
        self.advance(prefix + length);
        Some(value as u32)
    }

    #[inline(never)]
    fn eat_many_digits(&mut self, prefix: usize) -> Option<u64> {
        let start = self.position + prefix;
        let (mut end, mut value) = (start, 0u64);
        while let Some(digit @ b'0'..=b'9') = self.text.get(end) {
            value = value.wrapping_mul(10).wrapping_add((digit - b'0') as u64);
            end += 1;
        }
        if !(1..=18).contains(&(end - start)) || is_word_byte(self.byte(end)) {
            return None;
        }
        self.advance(end - self.position);
        Some(value)
    }

    /// A number after `prefix` bytes, as in `8`, `#8` or `!8`.
    #[inline]
    pub fn number<T: TryFrom<u64>>(&mut self, prefix: usize) -> Result<T> {
        let at = self.at();
        let value = match prefix {
            0 => self.eat_digits(prefix),
            _ => self.eat_more_digits(prefix),
        };
        let value = value.map_or_else(|| self.long_number(prefix), Ok)?;
        T::try_from(value).map_err(|_| Fault::new(at, "this number is too large"))
    }

    /// A number that is too long for [`Lexer::eat_digits`].
    #[cold]
    fn long_number(&mut self, prefix: usize) -> Result<u64> {
        let rest = self.rest().get(prefix..).unwrap_or_default();
        let digits = &rest[..rest.iter().take_while(|&&byte| is_word_byte(byte)).count()];
        if digits.is_empty() || !digits.iter().all(u8::is_ascii_digit) {
            return Err(self.unexpected("a number"));
        }
        let value = str::from_utf8(digits).ok().and_then(|digits| digits.parse().ok());
        let value = value.ok_or_else(|| self.fault("this number is too large"))?;
        self.advance(prefix + digits.len());
        Ok(value)
    }

    /// The text of a number of any kind, such as `-1.5e+10`.
    pub fn literal(&mut self) -> &'a [u8] {
        let rest = self.rest();
        let length = rest.iter().take_while(|&&byte| is_word_byte(byte) || byte == b'+').count();
        self.advance(length);
        &rest[..length]
    }

    pub fn parenthesized_number<T: TryFrom<u64>>(&mut self) -> Result<T> {
        self.expect(b'(')?;
        let number = self.number(0)?;
        self.expect(b')')?;
        Ok(number)
    }

    /// What stands between quotes, with its escapes.
    pub fn string(&mut self) -> Result<&'a [u8]> {
        if self.peek() != b'"' {
            return Err(self.unexpected("a string"));
        }
        let rest = &self.rest()[1..];
        let length = memchr(b'"', rest).ok_or_else(|| self.fault("this string never ends"))?;
        self.advance(length + 2);
        Ok(&rest[..length])
    }

    /// The name after the sigil that comes next.
    #[inline(always)]
    pub fn name(&mut self) -> Result<Name<'a>> {
        match self.eat_few_digits(1) {
            Some(number) => Ok(Name::Number(number)),
            None => self.name_after(1),
        }
    }

    pub fn name_with(&mut self, sigil: u8) -> Result<Name<'a>> {
        if self.peek() == sigil { self.name() } else { Err(self.missing(&[sigil])) }
    }

    #[inline(never)]
    fn name_after(&mut self, prefix: usize) -> Result<Name<'a>> {
        let at = self.at();
        match self.eat_digits(prefix).map(u32::try_from) {
            Some(Ok(number)) if number < u32::MAX => Ok(Name::Number(number)),
            Some(_) => Err(Fault::new(at, "this number is too large")),
            None => self.text_name(prefix),
        }
    }

    fn text_name(&mut self, prefix: usize) -> Result<Name<'a>> {
        let at = self.at();
        let text = if self.byte(self.position + prefix) == b'"' {
            self.position += prefix;
            let text = unescape(self.string()?);
            if text.contains(&0) {
                return Err(Fault::new(at, "a name cannot hold a null byte"));
            }
            text
        } else {
            let word = self.word_at(self.position + prefix);
            self.advance(prefix + word.len());
            Cow::Borrowed(word)
        };
        if text.is_empty() { Err(Fault::new(at, "expected a name")) } else { Ok(Name::Text(text)) }
    }

    /// A short cut for the commonest of labels.
    #[inline(always)]
    pub fn eat_numbered_label(&mut self) -> Option<u32> {
        let window = self.window(self.position)?;
        let (number, length) =
            short_number(window).filter(|&(_, length)| window[length] == b':')?;
        self.position += length + 1;
        self.skip_gap();
        Some(number as u32)
    }

    /// The label that begins a block, if one comes next.
    #[inline]
    pub fn label(&mut self) -> Result<Option<Name<'a>>> {
        if self.peek() != b'"' && self.byte(self.position + self.peek_word().len()) != b':' {
            return Ok(None);
        }
        let name = self.name_after(0)?;
        self.expect(b':')?;
        Ok(Some(name))
    }

    /// Moves past one token of any kind. A sigil and its bare name are one.
    pub fn skip_token(&mut self) -> Result<()> {
        match self.peek() {
            _ if self.is_at_end() => return Err(self.unexpected("more")),
            b'"' => _ = self.string()?,
            b'%' | b'@' => _ = self.name()?,
            b'!' | b'#' | b'^' => self.advance(1 + self.word_at(self.position + 1).len()),
            _ => self.advance(self.peek_word().len().max(1)),
        }
        Ok(())
    }

    /// Moves past the bracket that comes next and its partner, without reading what lies between.
    /// Gives the offset just after the partner.
    pub fn skip_group(&mut self) -> Result<Offset> {
        let open = self.peek();
        let close = match open {
            b'(' => b')',
            b'[' => b']',
            b'{' => b'}',
            b'<' => b'>',
            _ => return Err(self.unexpected("a bracket")),
        };
        let unclosed = || self.fault(format!("this `{}` is never closed", open as char));
        let (mut position, mut depth) = (self.position + 1, 1u32);
        while depth > 0 {
            let rest = &self.text[position..];
            let length = memchr3(open, close, b'"', rest).ok_or_else(unclosed)?;
            position += length + 1;
            if memrchr2(b';', b'\n', &rest[..length]).is_some_and(|last| rest[last] == b';') {
                position = self.line_end(position);
            } else if rest[length] == b'"' {
                position += memchr(b'"', &rest[length + 1..]).ok_or_else(unclosed)? + 1;
            } else if rest[length] == open {
                depth += 1;
            } else {
                depth -= 1;
            }
        }
        self.advance(position - self.position);
        Ok(position as Offset)
    }

    /// Moves past `!7`, `!"text"`, `!{...}` or `!DILocation(...)`.
    pub fn skip_metadata(&mut self) -> Result<()> {
        if self.peek() != b'!' {
            return Err(self.unexpected("metadata"));
        }
        let is_reference = self.peek_second().is_ascii_digit();
        self.skip_token()?;
        match self.peek() {
            _ if is_reference => Ok(()),
            b'"' => self.skip_token(),
            _ => self.skip_group().map(drop),
        }
    }

    #[cold]
    pub fn fault(&self, message: impl Into<String>) -> Fault {
        Fault::new(self.at(), message)
    }

    #[cold]
    fn missing(&self, token: &[u8]) -> Fault {
        self.unexpected(&format!("`{}`", shown(token)))
    }

    #[cold]
    pub fn unexpected(&self, wanted: &str) -> Fault {
        const MAX_SHOWN: usize = 40;
        if self.is_at_end() {
            return self.fault(format!("expected {wanted}, found the end of the file"));
        }
        let tail = self.rest()[1..].iter().take_while(|&&byte| is_word_byte(byte) || byte >= 128);
        let found = shown(&self.rest()[..1 + tail.take(MAX_SHOWN).count()]);
        self.fault(format!("expected {wanted}, found `{found}`"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lexer(text: &str) -> Lexer<'_> {
        Lexer::new(text.as_bytes(), 0)
    }

    fn text(name: &str) -> Name<'_> {
        Name::Text(name.as_bytes().into())
    }

    #[test]
    fn names_are_numbers_words_or_strings() {
        let mut lexer = lexer("%7\t%a.b-1 ; note\r\n @\"7\" @\"\\C3\\A9\\\\\\q\"");
        for name in [Name::Number(7), text("a.b-1"), text("7"), text("é\\\\q")] {
            assert_eq!(lexer.name().unwrap(), name);
        }
        assert!(lexer.is_at_end());
    }

    #[test]
    fn numbers_of_each_length_end_at_any_separator() {
        for digits in (1..=18).map(|length| &"907182736455463728"[..length]) {
            for after in ["", ",        ", ":        ", "/9       ", "é9       ", " 9       "] {
                assert_eq!(lexer(&format!("{digits}{after}")).eat_digits(0), digits.parse().ok());
            }
            assert_eq!(lexer(&format!("{digits}.5        ")).eat_digits(0), None);
        }
    }

    #[test]
    fn a_word_ends_at_the_first_byte_that_is_not_part_of_one() {
        for (length, end) in (1..20).flat_map(|length| (0..=255).map(move |end| (length, end))) {
            let text = [&b"azazazazazazazazazaz"[..length], &[end], &[b','; 16]].concat();
            let word = Lexer::new(&text, 0).word();
            assert_eq!(word.len(), length + is_word_byte(end) as usize, "{end}");
        }
    }

    #[test]
    fn bad_names_are_refused() {
        for name in ["%", "% a", "%\"\"", "%\"a", "%\"a\\00\"", "%4294967295"] {
            assert!(lexer(name).name().is_err(), "{name}");
        }
    }

    #[test]
    fn a_keyword_is_not_the_start_of_a_longer_one() {
        assert!(!lexer("alignstack(8)").eat_word("align"));
        assert!(lexer("align").eat_word("align"));
    }

    #[test]
    fn labels_end_in_a_colon() {
        assert_eq!(lexer("12: ret").label().unwrap(), Some(Name::Number(12)));
        assert_eq!(lexer("\"a b\": ret").label().unwrap(), Some(text("a b")));
        assert_eq!(lexer("ret:").label().unwrap(), Some(text("ret")));
        assert_eq!(lexer("ret void").label().unwrap(), None);
    }

    #[test]
    fn groups_ignore_brackets_in_strings_and_comments() {
        let mut lexer = lexer("{ {a} \"};\" {} ; } \" {\n b } next");
        lexer.skip_group().unwrap();
        assert_eq!(lexer.word(), b"next");
    }

    #[test]
    fn unclosed_groups_are_refused() {
        for group in ["{", "{ { }", "{ \"}", "{ ; }"] {
            assert!(lexer(group).skip_group().is_err(), "{group}");
        }
    }
}
