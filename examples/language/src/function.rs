//! Builds a function while it is read.

use crate::tokens::{Result, Tokens};
use isel_jit::{Block, Builder, Cond, Data, Declaration, Linkage, Module, Op, Signature};
use isel_jit::{SymbolId, Type, Value, Variable};
use std::collections::HashMap;

const MAX_NESTING: u32 = 200;

#[derive(Clone, Copy)]
enum Operator {
    Compare(Cond, Cond),
    Arithmetic(Op, Op),
}

/// How tightly it binds, and what it does to integers and to floats.
fn operator(token: &str) -> Option<(u32, Operator)> {
    Some(match token {
        "==" => (1, Operator::Compare(Cond::Eq, Cond::FOeq)),
        "!=" => (1, Operator::Compare(Cond::Ne, Cond::FUne)),
        "<" => (1, Operator::Compare(Cond::Slt, Cond::FOlt)),
        "<=" => (1, Operator::Compare(Cond::Sle, Cond::FOle)),
        ">" => (1, Operator::Compare(Cond::Sgt, Cond::FOgt)),
        ">=" => (1, Operator::Compare(Cond::Sge, Cond::FOge)),
        "+" => (2, Operator::Arithmetic(Op::ADD, Op::FADD)),
        "-" => (2, Operator::Arithmetic(Op::SUB, Op::FSUB)),
        "*" => (3, Operator::Arithmetic(Op::MUL, Op::FMUL)),
        "/" => (3, Operator::Arithmetic(Op::SDIV, Op::FDIV)),
        "%" => (3, Operator::Arithmetic(Op::SREM, Op::FREM)),
        _ => return None,
    })
}

/// Reads `(name: type, ...) -> type`.
pub fn header<'t>(tokens: &mut Tokens<'t>) -> Result<(Vec<&'t str>, Signature)> {
    let type_after =
        |sign: &str, tokens: &mut Tokens| match tokens.expect(sign).map(|()| tokens.take())? {
            "int" => Ok(Type::I64),
            "float" => Ok(Type::F64),
            _ => tokens.fail("expected `int` or `float`"),
        };
    let (mut names, mut types) = tokens.expect("(").map(|()| (Vec::new(), Vec::new()))?;
    while !tokens.eat(")") {
        names.push(tokens.name()?);
        types.push(type_after(":", tokens)?);
        tokens.eat(",");
    }
    Ok((names, Signature::new(&types, &[type_after("->", tokens)?])))
}

pub struct Callee {
    pub symbol: SymbolId,
    pub signature: Signature,
}

pub struct Function<'a, 't> {
    b: Builder<'a>,
    module: &'a mut Module,
    callees: &'a HashMap<&'t str, Callee>,
    tokens: Tokens<'t>,
    result: Type,
    scope: Vec<(&'t str, Variable)>,
    /// Where a division goes that has no result.
    fault: Block,
    depth: u32,
}

impl<'a, 't> Function<'a, 't> {
    pub fn new(
        mut b: Builder<'a>,
        module: &'a mut Module,
        callees: &'a HashMap<&'t str, Callee>,
        tokens: Tokens<'t>,
        result: Type,
    ) -> Self {
        let (scope, fault) = (Vec::new(), b.create_block());
        Function { b, module, callees, tokens, result, scope, fault, depth: 0 }
    }

    pub fn build(mut self, parameters: &[&'t str]) -> Result<()> {
        for (name, value) in parameters.iter().zip(self.b.parameters().to_vec()) {
            self.declare(name, value);
        }
        self.block()?;
        let zero = self.zero(self.result);
        self.b.ret(&[zero]);
        self.b.switch_to(self.fault);
        self.b.trap();
        self.b.unreachable();
        // The builder has checked all types, and knows the line of the first mistake.
        Ok(self.b.finish().map_err(|own| format!("line {}: {own}", own.location().unwrap_or(1)))?)
    }

    fn zero(&mut self, ty: Type) -> Value {
        if ty.is_float() { self.b.float(ty, 0) } else { self.b.int(ty, 0) }
    }

    fn declare(&mut self, name: &'t str, value: Value) {
        let variable = self.b.variable(value.ty());
        self.b.assign(variable, value);
        self.scope.push((name, variable));
    }

    fn variable(&self, name: &str) -> Result<Variable> {
        let found = self.scope.iter().rfind(|own| own.0 == name).map(|own| Ok(own.1));
        found.unwrap_or_else(|| self.tokens.fail(format!("there is no variable `{name}`")))
    }

    fn nested<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.depth += 1;
        let outcome =
            if self.depth > MAX_NESTING { self.tokens.fail("too deep") } else { work(self) };
        self.depth -= 1;
        outcome
    }

    fn block(&mut self) -> Result<()> {
        let outer = self.tokens.expect("{").map(|()| self.scope.len())?;
        while !self.tokens.eat("}") {
            self.nested(Self::statement)?;
        }
        self.scope.truncate(outer);
        Ok(())
    }

    fn statement(&mut self) -> Result<()> {
        let mut ahead = self.tokens.clone();
        match (ahead.take(), ahead.peek()) {
            ("if" | "while", _) => return self.conditional(),
            ("let", _) => {
                let name = self.tokens.expect("let").and_then(|()| self.tokens.name())?;
                let value = self.after("=")?;
                self.declare(name, value);
            }
            ("return", _) => {
                let (value, rest) = (self.after("return")?, self.b.create_block());
                self.b.ret(&[value]);
                self.b.switch_to(rest);
            }
            (name, "=") => {
                let variable = self.tokens.name().and_then(|_| self.variable(name))?;
                let value = self.after("=")?;
                self.b.assign(variable, value);
            }
            _ => _ = self.expression(0)?,
        }
        self.tokens.expect(";")
    }

    fn conditional(&mut self) -> Result<()> {
        let is_loop = self.tokens.take() == "while";
        let [test, then, otherwise, end] = [(); 4].map(|()| self.b.create_block());
        self.b.jump(test);
        self.b.switch_to(test);
        let condition = self.expression(0)?;
        self.b.branch(condition, then, otherwise, None);
        self.b.switch_to(then);
        self.block()?;
        self.b.jump(if is_loop { test } else { end });
        self.b.switch_to(otherwise);
        if !is_loop && self.tokens.eat("else") {
            if self.tokens.peek() == "if" { self.nested(Self::conditional)? } else { self.block()? }
        }
        self.b.jump(end);
        self.b.switch_to(end);
        Ok(())
    }

    fn after(&mut self, token: &str) -> Result<Value> {
        self.tokens.expect(token).and_then(|()| self.expression(0))
    }

    fn expression(&mut self, outer: u32) -> Result<Value> {
        let mut left = self.nested(Self::operand)?;
        while let Some((level, operator)) = operator(self.tokens.peek()).filter(|own| own.0 > outer)
        {
            self.tokens.take();
            let (right, is_float) = (self.expression(level)?, left.ty().is_float());
            left = match operator {
                Operator::Compare(int, float) => {
                    self.b.compare(if is_float { float } else { int }, left, right)
                }
                Operator::Arithmetic(_, op) if is_float => self.b.op(op, &[left, right]),
                Operator::Arithmetic(op, _) => self.integer(op, left, right),
            };
        }
        Ok(left)
    }

    fn integer(&mut self, op: Op, left: Value, right: Value) -> Value {
        if op == Op::SDIV || op == Op::SREM {
            let tests = [(right, 0), (right, -1), (left, i64::MIN)].map(|(value, special)| {
                let special = self.b.int(Type::I64, special);
                self.b.compare(Cond::Eq, value, special)
            });
            let overflows = self.b.op(Op::AND, &tests[1..]);
            let is_faulty = self.b.op(Op::OR, &[tests[0], overflows]);
            self.b.branch_if(is_faulty, self.fault);
        }
        self.b.op(op, &[left, right])
    }

    fn operand(&mut self) -> Result<Value> {
        let token = self.tokens.take();
        self.b.set_location(self.tokens.line);
        Ok(match token {
            "(" => self.expression(0).and_then(|value| self.tokens.expect(")").map(|()| value))?,
            "-" => match self.nested(Self::operand)? {
                value if value.ty().is_float() => self.b.op(Op::FNEG, &[value]),
                value => {
                    let zero = self.zero(value.ty());
                    self.b.op(Op::SUB, &[zero, value])
                }
            },
            _ if token.starts_with(char::is_alphabetic) && self.tokens.eat("(") => {
                self.call(token)?
            }
            _ if token.starts_with(char::is_alphabetic) => self.b.read(self.variable(token)?),
            _ => match (token.parse(), token.parse::<f64>()) {
                (Ok(number), _) => self.b.int(Type::I64, number),
                (_, Ok(own)) if token.contains('.') => {
                    self.b.float(Type::F64, own.to_bits().into())
                }
                _ => return self.tokens.fail("expected a value"),
            },
        })
    }

    fn call(&mut self, name: &str) -> Result<Value> {
        let mut arguments = Vec::new();
        while !self.tokens.eat(")") {
            arguments.push(self.expression(0)?);
            self.tokens.eat(",");
        }
        Ok(match (name, &arguments[..], self.callees.get(name)) {
            (.., Some(Callee { symbol, signature })) => {
                let address = self.b.global(symbol.global());
                self.b.call(signature, address, &arguments)[0]
            }
            ("float", &[value], _) => self.b.convert(Op::SITOFP, Type::F64, value),
            ("int", &[value], _) => self.b.convert(Op::FPTOSI_SAT, Type::I64, value),
            ("print", &[value], _) if value.ty() != Type::I1 => self.print(value)?,
            _ => return self.tokens.fail(format!("there is no such function as `{name}`")),
        })
    }

    fn print(&mut self, value: Value) -> Result<Value> {
        let mut declaration = Declaration::new("format");
        declaration.linkage = Linkage::Private;
        let format = self.module.declare(declaration);
        self.module
            .define(format, Data::new(if value.ty().is_float() { "%g\n\0" } else { "%ld\n\0" }))?;
        let mut signature = Signature::new(&[self.b.pointer_type(), value.ty()], &[Type::I32]);
        signature.variadic = Some(1);
        let (format, printf) = (self.b.global(format.global()), self.b.library_function("printf"));
        self.b.call(&signature, printf, &[format, value]);
        Ok(value)
    }
}
