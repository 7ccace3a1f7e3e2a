//! Parses the body of a function: declarations, early returns, and expressions.

/// Bounds the recursion of all that follows.
const MAX_TOKENS: usize = 400;
const PAIRS: [&str; 10] = ["->", "::", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||"];
/// From the loosest to the tightest.
const OPERATORS: [&[&str]; 10] = [
    &["||"],
    &["&&"],
    &["|"],
    &["^"],
    &["&"],
    &["==", "!="],
    &["<", "<=", ">", ">="],
    &["<<", ">>"],
    &["+", "-"],
    &["*", "/", "%"],
];
#[rustfmt::skip]
const TEMPLATES: [&str; 10] = [
    "cast", "dyn_cast", "isInt", "isUInt", "isShiftedInt", "isShiftedUInt", "SignExtend32", "SignExtend64",
    "maskTrailingOnes", "static_cast",
];

/// An integer type, with `long` of 64 bits.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Int {
    pub bits: u32,
    pub is_signed: bool,
}

impl Int {
    pub const I32: Int = Int { bits: 32, is_signed: true };
    pub const U32: Int = Int { bits: 32, is_signed: false };
    pub const I64: Int = Int { bits: 64, is_signed: true };
    pub const U64: Int = Int { bits: 64, is_signed: false };

    pub fn named(words: &[&str]) -> Option<Int> {
        let mut ty = Int::I32;
        for word in words.iter().filter(|&&word| word != "const") {
            match *word {
                "int" | "signed" => {}
                "unsigned" => ty.is_signed = false,
                "short" => ty.bits = 16,
                "long" => ty.bits = 64,
                _ => {
                    let bits =
                        word.trim_start_matches('u').strip_prefix("int")?.strip_suffix("_t")?;
                    let bits = bits.parse().ok().filter(|bits| [8, 16, 32, 64].contains(bits))?;
                    ty = Int { bits, is_signed: !word.starts_with('u') };
                }
            }
        }
        words.iter().any(|&word| word != "const").then_some(ty)
    }

    pub fn least(self) -> i128 {
        if self.is_signed { -1 << (self.bits - 1) } else { 0 }
    }

    pub fn most(self) -> i128 {
        self.least() + (1 << self.bits) - 1
    }

    pub fn wrap(self, value: i128) -> i128 {
        value.wrapping_sub(self.least()).rem_euclid(1 << self.bits) + self.least()
    }
}

impl std::fmt::Display for Int {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{}{}", if self.is_signed { 'i' } else { 'u' }, self.bits)
    }
}

#[derive(Clone, Debug)]
pub enum Expr<'c> {
    Number(i128, Int),
    Float(f64),
    /// The last part of a path.
    Name(&'c str),
    Unary(&'c str, Box<Expr<'c>>),
    Binary(&'c str, Box<[Expr<'c>; 2]>),
    Choice(Box<[Expr<'c>; 3]>),
    Cast(Int, Box<Expr<'c>>),
    /// The arguments of the template, and then those of the call.
    Call(&'c str, Vec<Expr<'c>>),
    Method(Box<Expr<'c>>, &'c str, Vec<Expr<'c>>),
}

pub enum Statement<'c> {
    /// The words of the type, the name and the value.
    Declare(Vec<&'c str>, &'c str, Expr<'c>),
    /// With its condition, if it stands in an `if`.
    Return(Option<Expr<'c>>, Expr<'c>),
}

pub fn tokens(mut code: &str) -> Vec<&str> {
    let mut tokens = Vec::new();
    loop {
        code = code.trim_start();
        let Some(first) = code.chars().next() else { return tokens };
        let within =
            |c: char| c.is_ascii_alphanumeric() || c == '_' || (c == '.' && first.is_ascii_digit());
        let length = match first {
            _ if code.starts_with("//") || code.starts_with("/*") => {
                let end = if code.starts_with("//") { "\n" } else { "*/" };
                code = code[2..].split_once(end).map_or("", |pair| pair.1);
                continue;
            }
            _ if within(first) => code.find(|c| !within(c)).unwrap_or(code.len()),
            _ if PAIRS.iter().any(|pair| code.starts_with(pair)) => 2,
            _ => first.len_utf8(),
        };
        tokens.push(&code[..length]);
        code = &code[length..];
    }
}

pub fn body(code: &str) -> Option<Vec<Statement<'_>>> {
    let (mut parser, mut statements) = (Parser::new(code)?, Vec::new());
    while !parser.peek(0).is_empty() {
        match parser.skip("switch") {
            true => statements.extend(parser.switch()?),
            false => statements.extend(parser.statement()?),
        }
    }
    Some(statements)
}

pub fn expression(code: &str) -> Option<Expr<'_>> {
    let mut parser = Parser::new(code)?;
    parser.choice().filter(|_| parser.peek(0).is_empty())
}

struct Parser<'c> {
    tokens: Vec<&'c str>,
    next: usize,
}

fn is_word(token: &str) -> bool {
    token.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
}

impl<'c> Parser<'c> {
    fn new(code: &'c str) -> Option<Self> {
        Some(Parser { tokens: tokens(code), next: 0 }).filter(|it| it.tokens.len() <= MAX_TOKENS)
    }

    fn peek(&self, ahead: usize) -> &'c str {
        self.tokens.get(self.next + ahead).copied().unwrap_or("")
    }

    fn take(&mut self) -> &'c str {
        self.next += 1;
        self.tokens.get(self.next - 1).copied().unwrap_or("")
    }

    fn skip(&mut self, token: &str) -> bool {
        let found = self.peek(0) == token;
        self.next += found as usize;
        found
    }

    fn expect(&mut self, token: &str) -> Option<()> {
        self.skip(token).then_some(())
    }

    /// Each case returns. Where the default is unreachable, the last case serves for it.
    fn switch(&mut self) -> Option<Vec<Statement<'c>>> {
        let (subject, mut cases, mut default) = (self.primary()?, Vec::new(), None);
        self.expect("{")?;
        while !self.skip("}") {
            let label = if self.skip("default") {
                None
            } else {
                Some((self.expect("case")?, self.unary()?).1)
            };
            self.expect(":")?;
            if label.is_none() && self.peek(0) == "llvm_unreachable" {
                while !matches!(self.take(), ";" | "") {}
                default = Some(None);
                continue;
            }
            let Some(Statement::Return(None, value)) = self.statement()? else { return None };
            match label {
                Some(label) => cases
                    .push((Some(Expr::Binary("==", Box::new([subject.clone(), label]))), value)),
                None => default = Some(Some(value)),
            }
        }
        match default {
            Some(Some(value)) => cases.push((None, value)),
            Some(None) => cases.last_mut()?.0 = None,
            None => {}
        }
        Some(
            cases
                .into_iter()
                .map(|(condition, value)| Statement::Return(condition, value))
                .collect(),
        )
    }

    /// The inner `None` is for one that does nothing.
    fn statement(&mut self) -> Option<Option<Statement<'c>>> {
        if matches!(self.peek(0), "assert" | "SDLoc" | ";") {
            while !matches!(self.take(), ";" | "") {}
            return Some(None);
        }
        let statement = if self.skip("if") {
            let condition = self.arguments("(", ")")?.pop();
            let is_block = self.skip("{");
            let Some(Statement::Return(None, value)) = self.statement()? else { return None };
            if is_block {
                self.expect("}")?;
            }
            self.skip("else");
            return Some(Some(Statement::Return(Some(condition?), value)));
        } else if self.skip("return") {
            Statement::Return(None, self.choice()?)
        } else {
            let mut words = Vec::new();
            while is_word(self.peek(0)) || matches!(self.peek(0), "*" | "&") {
                words.push(self.take());
            }
            let name = words.pop().filter(|name| is_word(name) && !words.is_empty())?;
            self.expect("=")?;
            Statement::Declare(words, name, self.choice()?)
        };
        self.expect(";").map(|()| Some(statement))
    }

    fn choice(&mut self) -> Option<Expr<'c>> {
        let condition = self.binary(0)?;
        if !self.skip("?") {
            return Some(condition);
        }
        let then = self.choice()?;
        self.expect(":")?;
        Some(Expr::Choice(Box::new([condition, then, self.choice()?])))
    }

    fn binary(&mut self, level: usize) -> Option<Expr<'c>> {
        let mut left = self.unary()?;
        let level_of = |token| OPERATORS.iter().position(|own| own.contains(&token));
        while let Some(own) = level_of(self.peek(0)).filter(|&own| own >= level) {
            let operator = self.take();
            left = Expr::Binary(operator, Box::new([left, self.binary(own + 1)?]));
        }
        Some(left)
    }

    /// An integer type between these brackets.
    fn type_in(&mut self, open: &str, close: &str) -> Option<Int> {
        let words: Vec<&str> = (1..).map(|at| self.peek(at)).take_while(|it| is_word(it)).collect();
        let is_enclosed = self.peek(0) == open && self.peek(words.len() + 1) == close;
        let ty = Int::named(&words).filter(|_| is_enclosed)?;
        self.next += words.len() + 2;
        Some(ty)
    }

    fn unary(&mut self) -> Option<Expr<'c>> {
        if let Some(ty) = self.type_in("(", ")") {
            return Some(Expr::Cast(ty, Box::new(self.unary()?)));
        } else if matches!(self.peek(0), "-" | "+" | "~" | "!") {
            return Some(Expr::Unary(self.take(), Box::new(self.unary()?)));
        }
        let mut value = self.primary()?;
        while self.skip("->") || self.skip(".") {
            let method = self.take();
            value = Expr::Method(Box::new(value), method, self.arguments("(", ")")?);
        }
        Some(value)
    }

    fn arguments(&mut self, open: &str, close: &str) -> Option<Vec<Expr<'c>>> {
        self.expect(open)?;
        let mut arguments = Vec::new();
        while !self.skip(close) {
            if !arguments.is_empty() {
                self.expect(",")?;
            }
            // Within a template's brackets, only what binds tighter than a shift.
            arguments.push(if close == ">" { self.binary(8)? } else { self.choice()? });
        }
        Some(arguments)
    }

    fn primary(&mut self) -> Option<Expr<'c>> {
        if self.peek(0) == "(" {
            return self.arguments("(", ")").filter(|all| all.len() == 1)?.pop();
        }
        let mut name = self.take();
        if !is_word(name) {
            return number(name);
        }
        while self.skip("::") {
            name = self.take();
        }
        let cast = if name == "static_cast" { self.type_in("<", ">") } else { Int::named(&[name]) };
        if let Some(ty) = cast.filter(|_| self.peek(0) == "(") {
            return Some(Expr::Cast(ty, Box::new(self.primary()?)));
        }
        let mut arguments = Vec::new();
        if TEMPLATES.contains(&name) {
            arguments = self.arguments("<", ">")?;
        } else if self.peek(0) != "(" {
            return Some(Expr::Name(name));
        }
        arguments.extend(self.arguments("(", ")")?);
        Some(Expr::Call(name, arguments))
    }
}

/// A literal has the first type that holds it, of those that its base and suffix allow.
fn number(token: &str) -> Option<Expr<'static>> {
    if token.contains('.') {
        return token.parse().ok().map(Expr::Float);
    }
    let token = token.to_ascii_lowercase();
    let digits = token.trim_end_matches(['u', 'l']);
    let (is_unsigned, is_long) =
        (token[digits.len()..].contains('u'), token[digits.len()..].contains('l'));
    let (digits, radix) = match digits.split_at_checked(2) {
        Some(("0x", rest)) => (rest, 16),
        Some(("0b", rest)) => (rest, 2),
        _ => (digits, if digits.starts_with('0') { 8 } else { 10 }),
    };
    let value = u64::from_str_radix(digits, radix).ok()? as i128;
    let suits = |ty: &Int| {
        let has_sign = if ty.is_signed { !is_unsigned } else { is_unsigned || radix != 10 };
        has_sign && (ty.bits == 64 || !is_long) && value <= ty.most()
    };
    [Int::I32, Int::U32, Int::I64, Int::U64]
        .into_iter()
        .find(suits)
        .map(|ty| Expr::Number(value, ty))
}
