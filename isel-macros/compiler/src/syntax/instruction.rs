//! Parses the items that have operands and a meaning: `op`, `inst` and `operand`.

use super::expression::{Parser, keyword};
use super::item::{after, expect, in_parentheses, name, optional, separated};
use super::*;
use syn::{Token, token};

/// `-> item` or `-> (item, item)`, if there is an arrow.
fn results<T>(
    input: ParseStream,
    mut item: impl FnMut(ParseStream) -> syn::Result<T>,
) -> syn::Result<Vec<T>> {
    let some = |input: ParseStream| {
        if input.peek(token::Paren) { in_parentheses(input, item) } else { Ok(vec![item(input)?]) }
    };
    Ok(optional::<Token![->], _>(input, some)?.unwrap_or_default())
}

/// Consumes `word` if a name follows it. A class may have that word as its name.
pub(super) fn qualifier(input: ParseStream, word: &str) -> bool {
    let next = input.cursor().ident().and_then(|(_, rest)| rest.ident());
    next.is_some_and(|(next, _)| next != "means" && next != "opaque" && next != "encodes")
        && keyword(input, word)
}

/// `gpr`, `early gpr`, `tied a` or `temporary gpr`, perhaps after `_:` or a name and a colon.
fn output(input: ParseStream) -> syn::Result<Output> {
    let is_hidden = optional::<Token![_], _>(input, |input| input.parse::<Token![:]>())?.is_some();
    let is_named = !is_hidden && input.peek2(Token![:]);
    let own = is_named
        .then(|| Ok::<_, syn::Error>((name(input)?, input.parse::<Token![:]>()?).0))
        .transpose()?;
    let is_temporary = qualifier(input, "temporary");
    let is_early = is_temporary || qualifier(input, "early");
    let is_tied = !is_early && qualifier(input, "tied");
    Ok(Output {
        name: own,
        kind: name(input)?,
        is_visible: !is_hidden && !is_temporary,
        is_tied,
        is_early,
    })
}

impl Parser {
    pub(super) fn meaning(
        &mut self,
        input: ParseStream,
        may_be_rule: bool,
    ) -> syn::Result<MeaningSyntax> {
        Ok(if may_be_rule && input.parse::<Option<Token![=]>>()?.is_some() {
            MeaningSyntax::Rule(self.expression(input)?)
        } else if keyword(input, "means") {
            MeaningSyntax::Stated(self.result(input)?)
        } else if keyword(input, "opaque") {
            MeaningSyntax::Opaque(input.parse::<syn::LitStr>()?.value())
        } else {
            MeaningSyntax::None
        })
    }

    pub(super) fn operation(&mut self, input: ParseStream) -> syn::Result<Operation> {
        let operation = name(input)?;
        let variable = |input: ParseStream| {
            let variable = (name(input)?, input.parse::<Token![:]>()?).0;
            let mut bounds = vec![self.type_name(input)?];
            while let Some(other) = optional::<Token![|], _>(input, |input| self.type_name(input))?
            {
                bounds.push(other);
            }
            Ok((variable, bounds))
        };
        let variables = optional::<Token![<], _>(input, |input| {
            Ok((separated(input, variable)?, input.parse::<Token![>]>()?).0)
        })?;
        let operands = in_parentheses(input, |input| {
            let operand = (name(input)?, input.parse::<Token![:]>()?).0;
            Ok((operand, keyword(input, "const"), self.type_name(input)?))
        })?;
        let results = results(input, |input| self.type_name(input))?;
        Ok(Operation {
            name: operation,
            variables: variables.unwrap_or_default(),
            operands,
            results,
            meaning: match input.parse::<Option<Token![=]>>()? {
                Some(_) => MeaningSyntax::Rule(self.result(input)?),
                None => self.meaning(input, false)?,
            },
            is_compound: false,
        })
    }

    fn operands(&mut self, input: ParseStream) -> syn::Result<Vec<Operand>> {
        in_parentheses(input, |input| {
            Ok(Operand {
                name: name(input)?,
                kind: after::<Token![:], _>(input, name)?,
                takes_slot: optional::<Token![|], _>(input, |input| expect(input, "slot"))?
                    .is_some(),
                default: optional::<Token![=], _>(input, |input| self.expression(input))?,
            })
        })
    }

    pub(super) fn instruction(&mut self, input: ParseStream) -> syn::Result<Instruction> {
        let declared = Instruction {
            name: name(input)?,
            opcode: optional::<Token![as], _>(input, name)?,
            operands: self.operands(input)?,
            results: results(input, output)?,
            meaning: self.meaning(input, true)?,
            encoding: None,
            is_compound: false,
        };
        self.with_encoding(input, declared)
    }

    /// A piece of a frame is like an instruction that has only operands and an encoding.
    pub(super) fn step(&mut self, input: ParseStream) -> syn::Result<Instruction> {
        let (name, operands, meaning) = (name(input)?, self.operands(input)?, MeaningSyntax::None);
        let declared = Instruction {
            name,
            opcode: None,
            operands,
            results: Vec::new(),
            meaning,
            encoding: None,
            is_compound: false,
        };
        let step = self.with_encoding(input, declared)?;
        if step.encoding.is_some() { Ok(step) } else { Err(input.error("expected `encodes`")) }
    }

    fn with_encoding(
        &mut self,
        input: ParseStream,
        declared: Instruction,
    ) -> syn::Result<Instruction> {
        if input.peek(Token![;]) {
            return Ok(declared);
        }
        let mut names = declared.result_names();
        names.extend(declared.operands.iter().map(|operand| operand.name.clone()));
        Ok(Instruction { encoding: self.encoding(input, &names)?, ..declared })
    }

    /// An operand of several parts is an operation that changes nothing, whose rules give the
    /// parts, and an instruction that is never emitted, whose meaning is their value.
    pub(super) fn compound(&mut self, input: ParseStream) -> syn::Result<Instruction> {
        let (compound, operands) = (name(input)?, self.operands(input)?);
        let word = |text: &str| Name { text: text.to_owned(), span: compound.span };
        let ty =
            optional::<Token![->], _>(input, |input| self.type_name(input))?.unwrap_or(word("ptr"));
        expect(input, "means")?;
        let meaning = MeaningSyntax::Stated(self.result(input)?);
        let value = Expr { kind: ExprKind::Name(word("value")), span: compound.span };
        self.implied = Some(ItemKind::Operation(Operation {
            name: compound.clone(),
            variables: Vec::new(),
            operands: vec![(word("value"), false, ty.clone())],
            results: vec![ty],
            meaning: MeaningSyntax::Stated(value),
            is_compound: true,
        }));
        let result = Output {
            name: None,
            kind: compound.clone(),
            is_visible: true,
            is_tied: false,
            is_early: false,
        };
        Ok(Instruction {
            name: compound,
            opcode: None,
            operands,
            results: vec![result],
            meaning,
            encoding: None,
            is_compound: true,
        })
    }
}
