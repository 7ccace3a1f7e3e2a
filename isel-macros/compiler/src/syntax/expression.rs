//! Parses patterns, results and meanings, which share one grammar.

use super::rust::{CPU, Hook, Role, mentioned, variable};
use super::{Expr, ExprKind, Guard, ItemKind, Name, Number, OpAttribute, Rust};
use isel_ops::describe::{Binding, View};
use isel_ops::{Cond, Flags, Ordering, Type};
use proc_macro2::{Span, TokenStream, TokenTree};
use std::collections::HashMap;
use syn::ext::IdentExt;
use syn::parse::ParseStream;
use syn::{Ident, Token, braced, parenthesized, token};

const MAX_NESTING: usize = 48;

#[derive(Default)]
pub struct Parser {
    pub hooks: Vec<Hook>,
    pub functions: Vec<super::encoding::Function>,
    /// The number of each hook, by its identity.
    numbers: HashMap<String, usize>,
    pub types: Vec<Type>,
    /// The names that the item's pattern has bound so far.
    pub bound: Vec<(Name, View)>,
    /// What the item at hand declares besides itself.
    pub implied: Option<ItemKind>,
    pub wants_only_rust: bool,
    in_pattern: bool,
    depth: usize,
}

/// Consumes `word` if it comes next.
pub fn keyword(input: ParseStream, word: &str) -> bool {
    let found = input.cursor().ident().is_some_and(|(ident, _)| ident == word);
    found && Ident::parse_any(input).is_ok()
}

/// To peek at a kind of literal, syn parses one and builds an error if it cannot. Asking this first
/// is much cheaper.
pub fn literal_follows(input: ParseStream) -> bool {
    input.cursor().literal().is_some()
}

/// Parses items, with commas between them, up to the end of `input`.
pub fn list<T>(
    input: ParseStream,
    mut item: impl FnMut(ParseStream) -> syn::Result<T>,
) -> syn::Result<Vec<T>> {
    let mut items = Vec::new();
    while !input.is_empty() {
        items.push(item(input)?);
        if !input.is_empty() {
            input.parse::<Token![,]>()?;
        }
    }
    Ok(items)
}

/// An integer, with `*`, `+` and `-` for the sake of families.
pub fn number(input: ParseStream) -> syn::Result<Number> {
    let span = input.span();
    let factor = || -> syn::Result<i128> {
        let sign = if input.parse::<Option<Token![-]>>()?.is_some() { -1 } else { 1 };
        Ok(sign * input.parse::<syn::LitInt>()?.base10_parse::<u64>()? as i128)
    };
    let (mut sum, mut product) = (0i128, factor()?);
    loop {
        if input.parse::<Option<Token![*]>>()?.is_some() {
            product = product.saturating_mul(factor()?);
        } else if input.parse::<Option<Token![+]>>()?.is_some()
            || (input.peek(Token![-]) && !input.peek(Token![->]))
        {
            (sum, product) = (sum.saturating_add(product), factor()?);
        } else {
            let value = sum.saturating_add(product);
            let fits = (i64::MIN as i128..=u64::MAX as i128).contains(&value);
            return if fits {
                Ok(Number { value, span })
            } else {
                Err(syn::Error::new(span, "this number does not fit in 64 bits"))
            };
        }
    }
}

/// Whether a word in angle brackets has a meaning of its own, so that it binds nothing.
pub fn is_attribute_word(word: &str) -> bool {
    Cond::ALL.iter().any(|cond| cond.name() == word)
        || Ordering::ALL.iter().any(|ordering| ordering.name() == word)
        || Flags::NAMED.iter().any(|flag| flag.0 == word)
        || Type::from_name(word).is_some()
        || ["_", "uniform", "divergent", "aligned"].contains(&word)
}

impl Parser {
    pub fn pattern(&mut self, input: ParseStream) -> syn::Result<Expr> {
        self.in_pattern = true;
        let pattern = self.expression(input);
        self.in_pattern = false;
        pattern
    }

    /// An expression, or a block of statements.
    pub fn result(&mut self, input: ParseStream) -> syn::Result<Expr> {
        if !input.peek(token::Brace) {
            return self.expression(input);
        }
        let block;
        let span = braced!(block in input).span.join();
        let mut statements = Vec::new();
        while !block.is_empty() {
            let names = if keyword(&block, "let") { Some(self.let_names(&block)?) } else { None };
            let value = self.expression(&block)?;
            if names.is_none() && block.is_empty() {
                return Ok(Expr { kind: ExprKind::Block(statements, Box::new(value)), span });
            }
            block.parse::<Token![;]>()?;
            statements.push((names.unwrap_or_default(), value));
        }
        Ok(Expr {
            kind: ExprKind::Block(
                statements,
                Box::new(Expr { kind: ExprKind::Tuple(Vec::new()), span }),
            ),
            span,
        })
    }

    fn let_names(&mut self, input: ParseStream) -> syn::Result<Vec<Name>> {
        let names = if input.peek(token::Paren) {
            let tuple;
            parenthesized!(tuple in input);
            list(&tuple, |input| input.parse())?
        } else {
            vec![input.parse()?]
        };
        input.parse::<Token![=]>()?;
        Ok(names)
    }

    pub fn type_name(&mut self, input: ParseStream) -> syn::Result<Name> {
        let name: Name = input.parse()?;
        self.types.extend(Type::from_name(&name.text));
        if name.is_type_variable() {
            self.bind(&name, View::Type);
        }
        Ok(name)
    }

    fn bind(&mut self, name: &Name, view: View) {
        if self.in_pattern {
            self.bound.push((name.clone(), view));
        }
    }

    pub fn expression(&mut self, input: ParseStream) -> syn::Result<Expr> {
        let outer = self.depth;
        let expression = self.suffixed(input);
        self.depth = outer;
        expression
    }

    fn suffixed(&mut self, input: ParseStream) -> syn::Result<Expr> {
        self.descend(input)?;
        let mut expression = self.primary(input)?;
        loop {
            self.descend(input)?;
            let (span, inner) = (expression.span, Box::new(expression));
            let kind = if input.peek(Token![.]) && !input.peek(Token![..]) {
                input.parse::<Token![.]>()?;
                if input.peek(syn::LitInt) {
                    ExprKind::Output(inner, number(input)?)
                } else {
                    ExprKind::Part(inner, input.parse()?)
                }
            } else if keyword(input, "as") {
                ExprKind::Cast(inner, input.parse()?)
            } else if input.parse::<Option<Token![:]>>()?.is_some() {
                ExprKind::Typed(inner, self.type_name(input)?)
            } else {
                return Ok(*inner);
            };
            expression = Expr { kind, span };
        }
    }

    fn descend(&mut self, input: ParseStream) -> syn::Result<()> {
        self.depth += 1;
        if self.depth > MAX_NESTING {
            Err(input.error(format!("expressions may nest {MAX_NESTING} deep")))
        } else {
            Ok(())
        }
    }

    fn primary(&mut self, input: ParseStream) -> syn::Result<Expr> {
        let span = input.span();
        let kind = if input.cursor().ident().is_some() {
            self.after_name(input.parse()?, input)?
        } else if (literal_follows(input) && input.peek(syn::LitFloat))
            || (input.peek(Token![-]) && input.peek2(syn::LitFloat))
        {
            let sign = if input.parse::<Option<Token![-]>>()?.is_some() { -1.0 } else { 1.0 };
            ExprKind::Float(sign * input.parse::<syn::LitFloat>()?.base10_parse::<f64>()?)
        } else if (literal_follows(input) && input.peek(syn::LitInt)) || input.peek(Token![-]) {
            ExprKind::Integer(number(input)?.value)
        } else if input.peek(token::Brace) {
            ExprKind::Transform(self.number(input)?)
        } else if input.peek(token::Paren) {
            let inner;
            parenthesized!(inner in input);
            let mut members = list(&inner, |input| self.expression(input))?;
            if members.len() == 1 {
                return Ok(members.remove(0));
            }
            ExprKind::Tuple(members)
        } else {
            return Err(input.error("expected an operation, an instruction, a name or a number"));
        };
        Ok(Expr { kind, span })
    }

    fn after_name(&mut self, name: Name, input: ParseStream) -> syn::Result<ExprKind> {
        let continues = input
            .cursor()
            .ident()
            .is_some_and(|(next, _)| !["if", "with", "as"].iter().any(|word| next == word));
        let marker = match name.text.as_str() {
            "const" => Some((Binding::Const, View::Const)),
            "symbol" if continues => Some((Binding::Symbol, View::Address)),
            "slot" if continues => Some((Binding::Slot, View::Known)),
            _ => None,
        };
        Ok(if let Some((binding, view)) = marker {
            self.descend(input)?;
            let inner = self.primary(input)?;
            if let ExprKind::Name(name) = &inner.kind {
                self.bind(name, view);
            }
            ExprKind::Marked(binding, Box::new(inner))
        } else if name.text == "_" {
            ExprKind::Wildcard
        } else if input.parse::<Option<Token![@]>>()?.is_some() {
            self.bind(&name, View::Known);
            ExprKind::Named(name, Box::new(self.expression(input)?))
        } else if input.peek(Token![<]) || input.peek(token::Paren) {
            let attributes = self.op_attributes(input)?;
            let inner;
            let parentheses = parenthesized!(inner in input).span.join();
            let arguments = list(&inner, |input| {
                let is_named = input.peek2(Token![=]) && input.peek(Ident);
                let label = if is_named {
                    Some((input.parse()?, input.parse::<Token![=]>()?).0)
                } else {
                    None
                };
                Ok((label, self.expression(input)?))
            })?;
            ExprKind::Call { name, attributes, arguments, parentheses }
        } else if input.peek(token::Brace) {
            self.sequence(name, input)?
        } else {
            self.bind(&name, View::Known);
            ExprKind::Name(name)
        })
    }

    fn sequence(&mut self, class: Name, input: ParseStream) -> syn::Result<ExprKind> {
        let fields;
        braced!(fields in input);
        let (mut parts, mut rest) = (Vec::new(), None);
        list(&fields, |input| {
            if rest.is_some() {
                return Err(input.error("`..` comes last"));
            } else if input.parse::<Option<Token![..]>>()?.is_some() {
                rest = Some(Box::new(self.expression(input)?));
            } else {
                let part = (input.parse()?, input.parse::<Token![:]>()?).0;
                parts.push((part, self.expression(input)?));
            }
            Ok(())
        })?;
        Ok(ExprKind::Sequence { class, parts, rest })
    }

    fn op_attributes(&mut self, input: ParseStream) -> syn::Result<Vec<OpAttribute>> {
        let mut attributes = Vec::new();
        if input.parse::<Option<Token![<]>>()?.is_none() {
            return Ok(attributes);
        }
        loop {
            let span = input.span();
            attributes.push(if input.peek(token::Brace) {
                OpAttribute::Transform(self.transform(input)?)
            } else if keyword(input, "space") {
                input.parse::<Token![=]>()?;
                OpAttribute::Space(
                    span,
                    if keyword(input, "_") { None } else { Some(number(input)?) },
                )
            } else {
                let mut words = vec![self.type_name(input)?];
                while input.parse::<Option<Token![|]>>()?.is_some() {
                    words.push(input.parse()?);
                }
                if !is_attribute_word(&words[0].text) {
                    self.bind(&words[0], View::Cond);
                    if input.parse::<Option<Token![@]>>()?.is_some() {
                        attributes.push(OpAttribute::Words(words));
                        continue;
                    }
                }
                OpAttribute::Words(words)
            });
            if input.parse::<Option<Token![>]>>()?.is_some() {
                return Ok(attributes);
            }
            input.parse::<Token![,]>()?;
        }
    }

    pub fn transform(&mut self, input: ParseStream) -> syn::Result<Rust> {
        let hook = self.braced(input)?;
        Ok(self.register(hook))
    }

    /// A transform in a rule, which may also ask for the function's features.
    fn number(&mut self, input: ParseStream) -> syn::Result<Rust> {
        let mut hook = self.braced(input)?;
        if self.bound.iter().all(|(name, _)| name.text != CPU) {
            hook.cpu = variable(&hook.code, CPU);
        }
        Ok(self.register(hook))
    }

    fn braced(&self, input: ParseStream) -> syn::Result<Hook> {
        let code;
        let span = braced!(code in input).span.join();
        Ok(self.hook(Role::Transform, code.parse()?, span))
    }

    /// `if condition`, up to `=>`, `;` or, in a fragment, `|` or `with`.
    pub fn guard(&mut self, input: ParseStream, in_fragment: bool) -> syn::Result<Option<Guard>> {
        let start = input.span();
        if !keyword(input, "if") {
            return Ok(None);
        }
        let (span, mut code) = (input.span(), TokenStream::new());
        loop {
            let ends_alternative = (input.peek(Token![|]) && !input.peek(Token![||]))
                || input.cursor().ident().is_some_and(|(word, _)| word == "with");
            if input.is_empty()
                || input.peek(Token![=>])
                || input.peek(Token![;])
                || (in_fragment && ends_alternative)
            {
                break;
            }
            for _ in 0..if input.peek(Token![||]) { 2 } else { 1 } {
                code.extend([input.parse::<TokenTree>()?]);
            }
        }
        if code.is_empty() {
            return Err(input.error("expected a condition after `if`"));
        }
        let hook = self.hook(Role::Guard, code, span);
        Ok(Some(Guard { keyword: start, condition: self.register(hook) }))
    }

    fn hook(&self, role: Role, code: TokenStream, span: Span) -> Hook {
        let mut parameters = Vec::new();
        mentioned(&code, &self.bound, &mut parameters);
        Hook { role, code, parameters, cpu: None, span }
    }

    pub fn register(&mut self, hook: Hook) -> Rust {
        let parameters =
            hook.parameters.iter().map(|(ident, view)| (Name::of(ident), *view)).collect();
        let number = *self.numbers.entry(hook.identity()).or_insert(self.hooks.len());
        let rust =
            Rust { hook: number, parameters, reads_cpu: hook.cpu.is_some(), span: hook.span };
        if number == self.hooks.len() {
            self.hooks.push(hook);
        }
        rust
    }

    /// Forgets all but the first hooks.
    pub fn keep_hooks(&mut self, count: usize) {
        self.hooks.truncate(count);
        self.numbers.retain(|_, number| *number < count);
    }
}
