//! Splits a program into words, numbers and signs.

pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

#[derive(Clone)]
pub struct Tokens<'t> {
    rest: &'t str,
    pub line: u32,
}

impl<'t> Tokens<'t> {
    pub fn new(text: &'t str) -> Tokens<'t> {
        Tokens { rest: text.trim_start_matches('\u{feff}'), line: 1 }
    }

    /// The next token, which is empty at the end.
    pub fn peek(&mut self) -> &'t str {
        while let Some(first) = self.rest.chars().next().filter(|&c| c.is_whitespace() || c == '#')
        {
            let comment = || self.rest.find('\n').unwrap_or(self.rest.len());
            self.rest = &self.rest[if first == '#' { comment() } else { first.len_utf8() }..];
            self.line += u32::from(first == '\n');
        }
        let word = self.rest.find(|c: char| !c.is_alphanumeric() && c != '_' && c != '.');
        &self.rest[..match word.unwrap_or(self.rest.len()) {
            0 if ["->", "<=", ">=", "==", "!="].iter().any(|&own| self.rest.starts_with(own)) => 2,
            0 => self.rest.ceil_char_boundary(1),
            length => length,
        }]
    }

    pub fn take(&mut self) -> &'t str {
        let token = self.peek();
        self.rest = &self.rest[token.len()..];
        token
    }

    pub fn eat(&mut self, token: &str) -> bool {
        self.peek() == token && self.take() == token
    }

    pub fn expect(&mut self, token: &str) -> Result<()> {
        if self.eat(token) { Ok(()) } else { self.fail(format!("expected `{token}`")) }
    }

    pub fn name(&mut self) -> Result<&'t str> {
        let token = self.take();
        if token.starts_with(char::is_alphabetic) {
            Ok(token)
        } else {
            self.fail("expected a name")
        }
    }

    pub fn skip_block(&mut self) -> Result<()> {
        let mut depth = self.expect("{").map(|()| 1)?;
        while depth > 0 {
            depth += match self.take() {
                "" => return self.fail("expected `}`"),
                token => i32::from(token == "{") - i32::from(token == "}"),
            };
        }
        Ok(())
    }

    pub fn fail<T>(&self, problem: impl std::fmt::Display) -> Result<T> {
        Err(format!("line {}: {problem}", self.line).into())
    }
}
