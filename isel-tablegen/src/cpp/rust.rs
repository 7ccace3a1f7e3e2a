//! Turns C++ on one constant into Rust on the `Const` `c`, with C++'s conversions spelled out.

use super::syntax::{self, Expr, Int, Statement};
use std::collections::HashMap;

/// Variables are put in where they are used, which can double the text with each.
const MAX_TEXT: usize = 1500;

/// Constants that a condition accepts, by their signed values.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Range {
    pub first: i128,
    pub last: i128,
    pub step: i128,
    /// The condition reads the constant without a sign, so the range holds only within the signed values.
    pub is_unsigned: bool,
}

#[derive(Clone, Debug)]
pub struct Condition {
    pub rust: String,
    pub range: Option<Range>,
}

#[derive(Clone)]
struct Number {
    rust: String,
    ty: Int,
    constant: Option<i128>,
    /// It equals the constant, where that is in this range.
    is_input: Option<Range>,
}

#[derive(Clone)]
enum Value {
    Number(Number),
    Truth(Condition),
    /// The constant as a node, or as an `APInt`.
    Input,
    /// The type of that.
    OwnType,
    /// A `Const` that a transform gives.
    Made(String),
    /// A place or a type, which nothing computes with.
    Other,
}

/// The body of an `ImmLeaf`, whose `Imm` may be an `APInt`, or of a `PatLeaf`.
pub fn condition(code: &str, is_wide: bool) -> Option<Condition> {
    let input = if is_wide { Value::Input } else { input(true) };
    let Condition { rust, range } = truth(Scope([("Imm", input)].into()).run(code)?)?;
    Some(Condition { rust: bare(&rust).to_owned(), range: range.filter(|it| it.first <= it.last) })
}

/// The body of an `SDNodeXForm`, as an expression of type `Const`.
pub fn transform(code: &str) -> Option<String> {
    match Scope(HashMap::new()).run(code)? {
        Value::Made(rust) => Some(bare(&rust).to_owned()),
        Value::Input => Some("c".to_owned()),
        _ => None,
    }
}

/// Without the parentheses around all of it.
fn bare(rust: &str) -> &str {
    let Some(inner) = rust.strip_prefix('(').and_then(|it| it.strip_suffix(')')) else {
        return rust;
    };
    let stays_open = inner.chars().try_fold(0u32, |depth, c| match c {
        '(' => Some(depth + 1),
        ')' => depth.checked_sub(1),
        _ => Some(depth),
    });
    if stays_open.is_some() { inner } else { rust }
}

fn input(is_signed: bool) -> Value {
    let (rust, ty) = if is_signed { ("c.signed()", Int::I64) } else { ("c.unsigned()", Int::U64) };
    let range =
        Range { first: ty.least(), last: Int::I64.most(), step: 1, is_unsigned: !is_signed };
    Value::Number(Number { rust: rust.to_owned(), ty, constant: None, is_input: Some(range) })
}

fn computed(rust: String, ty: Int) -> Number {
    Number { rust, ty, constant: None, is_input: None }
}

fn constant(value: i128, ty: Int) -> Number {
    let value = ty.wrap(value);
    let rust = if value > 4096 { format!("{value:#x}") } else { value.to_string() };
    Number { rust, ty, constant: Some(value), is_input: None }
}

fn test(rust: String) -> Value {
    Value::Truth(Condition { rust, range: None })
}

fn truth(value: Value) -> Option<Condition> {
    match value {
        Value::Truth(condition) => Some(condition),
        Value::Number(own) => {
            Some(Condition { rust: format!("({} != 0)", own.typed()), range: None })
        }
        _ => None,
    }
}

fn number(value: Value) -> Option<Number> {
    match value {
        Value::Number(number) => Some(number),
        Value::Truth(condition) => Some(computed(format!("({} as i32)", condition.rust), Int::I32)),
        _ => None,
    }
}

impl Number {
    /// For a place where nothing else tells a literal's type.
    fn typed(&self) -> String {
        match self.constant {
            Some(..0) => format!("({}_{})", self.rust, self.ty),
            Some(_) => format!("{}_{}", self.rust, self.ty),
            None => self.rust.clone(),
        }
    }

    fn cast(self, ty: Int) -> Number {
        match self.constant {
            _ if ty == self.ty => self,
            Some(value) => constant(value, ty),
            None => Number {
                is_input: self.within(ty.least(), ty.most(), 1),
                ..computed(format!("({} as {ty})", self.rust), ty)
            },
        }
    }

    fn promoted(self) -> Number {
        if self.ty.bits < 32 { self.cast(Int::I32) } else { self }
    }

    fn within(&self, first: i128, last: i128, step: i128) -> Option<Range> {
        self.is_input.map(|own| own.meet(Range { first, last, step, is_unsigned: false }))
    }
}

impl Range {
    /// Steps are powers of two.
    fn meet(self, other: Range) -> Range {
        Range {
            first: self.first.max(other.first),
            last: self.last.min(other.last),
            step: self.step.max(other.step),
            is_unsigned: self.is_unsigned || other.is_unsigned,
        }
    }
}

/// The usual arithmetic conversions.
fn common(a: Number, b: Number) -> (Number, Number) {
    let (a, b) = (a.promoted(), b.promoted());
    let rank = |ty: &Int| (ty.bits, !ty.is_signed);
    let ty = std::cmp::max_by_key(a.ty, b.ty, rank);
    (a.cast(ty), b.cast(ty))
}

fn compare(operator: &str, a: Number, b: Number) -> Value {
    let (a, b) = common(a, b);
    let (input, bound, is_upper) = match b.constant {
        Some(bound) => (&a, Some(bound), operator.starts_with('<')),
        None => (&b, a.constant, operator.starts_with('>')),
    };
    let range = bound.and_then(|bound| {
        let margin = !operator.ends_with('=') as i128;
        match operator {
            "!=" => None,
            "==" => input.within(bound, bound, 1),
            _ if is_upper => input.within(i128::MIN, bound - margin, 1),
            _ => input.within(bound + margin, i128::MAX, 1),
        }
    });
    Value::Truth(Condition { rust: format!("({} {operator} {})", a.typed(), b.rust), range })
}

fn arithmetic(operator: &str, a: Number, b: Number) -> Option<Number> {
    let is_shift = matches!(operator, "<<" | ">>");
    let (a, b) = if is_shift { (a.promoted(), b.cast(Int::U32)) } else { common(a, b) };
    let is_safe = match operator {
        "/" | "%" => b.constant.filter(|&by| by > 0).map(|_| true)?,
        "<<" | ">>" => b.constant.is_some_and(|by| by < a.ty.bits as i128),
        _ => matches!(operator, "&" | "|" | "^"),
    };
    if let (Some(x), Some(y)) = (a.constant, b.constant) {
        let value = match operator {
            "+" => x + y,
            "-" => x - y,
            "*" => x.wrapping_mul(y),
            "/" => x / y,
            "%" => x % y,
            "&" => x & y,
            "|" => x | y,
            "^" => x ^ y,
            "<<" if is_safe => x << y,
            ">>" if is_safe => x >> y,
            _ => return None,
        };
        return Some(constant(value, a.ty));
    }
    let wrapping = [("+", "add"), ("-", "sub"), ("*", "mul"), ("<<", "shl"), (">>", "shr")];
    let rust = match wrapping.iter().find(|pair| pair.0 == operator).filter(|_| !is_safe) {
        Some((_, method)) => format!("{}.wrapping_{method}({})", a.typed(), bare(&b.rust)),
        None => format!("({} {operator} {})", a.typed(), b.rust),
    };
    Some(computed(rust, a.ty))
}

/// `isShiftedInt` and its kin.
fn fits(value: Number, bits: i128, shift: i128, is_signed: bool) -> Option<Value> {
    let width =
        Some(bits + shift).filter(|width| bits > 0 && shift >= 0 && (1..64).contains(width))?;
    let (field, step) = (Int { bits: width as u32, is_signed }, 1 << shift);
    let (first, last) = (field.least(), field.most() + 1 - step);
    let value = if is_signed || value.ty.bits < 64 { value.cast(Int::I64) } else { value };
    let bounded = match (&*value.rust, is_signed) {
        ("c.signed()", true) => format!("c.fits_signed({width})"),
        ("c.unsigned()", false) => format!("c.fits_unsigned({width})"),
        _ => format!("({first}..={last}).contains(&{})", value.typed()),
    };
    let rust = match shift {
        0 => bounded,
        _ => format!("({bounded} && {} % {step} == 0)", value.typed()),
    };
    Some(Value::Truth(Condition { rust, range: value.within(first, last, step) }))
}

struct Scope<'c>(HashMap<&'c str, Value>);

impl<'c> Scope<'c> {
    fn run(mut self, code: &'c str) -> Option<Value> {
        self.0.insert("N", Value::Input);
        self.statements(&syntax::body(code)?)
    }

    fn statements(&mut self, statements: &[Statement<'c>]) -> Option<Value> {
        let (first, rest) = statements.split_first()?;
        match first {
            Statement::Declare(words, name, value) => {
                let value = match (Int::named(words), self.value(value)) {
                    (Some(ty), value) => Value::Number(number(value?)?.cast(ty)),
                    (_, value) if words.contains(&"bool") => Value::Truth(truth(value?)?),
                    (_, Some(value @ (Value::Number(_) | Value::Truth(_)))) => {
                        words.contains(&"auto").then_some(value)?
                    }
                    (_, None) if words.contains(&"EVT") || words.contains(&"MVT") => Value::Other,
                    (_, value) => value?,
                };
                self.0.insert(name, value);
                self.statements(rest)
            }
            Statement::Return(None, value) => self.value(value),
            Statement::Return(Some(condition), value) => {
                let (condition, value) = (self.value(condition)?, self.value(value)?);
                choose(condition, value, self.statements(rest)?)
            }
        }
    }

    fn number(&self, expr: &Expr) -> Option<Number> {
        number(self.value(expr)?)
    }

    fn value(&self, expr: &Expr) -> Option<Value> {
        let value = match expr {
            &Expr::Number(value, ty) => Value::Number(constant(value, ty)),
            Expr::Float(_) => return None,
            Expr::Name(name @ ("true" | "false")) => test(name.to_string()),
            Expr::Name(name) => self.0.get(name)?.clone(),
            Expr::Cast(ty, inner) => Value::Number(self.number(inner)?.cast(*ty)),
            Expr::Unary("!", inner) => test(format!("(!{})", truth(self.value(inner)?)?.rust)),
            Expr::Unary(operator, inner) => {
                let inner = self.number(inner)?.promoted();
                Value::Number(match (*operator, inner.constant) {
                    ("+", _) => inner,
                    (_, Some(own)) => {
                        constant(if *operator == "-" { -own } else { !own }, inner.ty)
                    }
                    ("-", _) => computed(format!("{}.wrapping_neg()", inner.rust), inner.ty),
                    _ => computed(format!("(!{})", inner.rust), inner.ty),
                })
            }
            Expr::Binary(operator @ ("&&" | "||"), both) => {
                let (a, b) = (truth(self.value(&both[0])?)?, truth(self.value(&both[1])?)?);
                let range = a.range.zip(b.range).filter(|_| *operator == "&&");
                let rust = format!("({} {operator} {})", a.rust, b.rust);
                Value::Truth(Condition { rust, range: range.map(|(a, b)| a.meet(b)) })
            }
            Expr::Binary(operator, both) => {
                let (a, b) = (self.number(&both[0])?, self.number(&both[1])?);
                match *operator {
                    "==" | "!=" | "<" | "<=" | ">" | ">=" => compare(operator, a, b),
                    _ => Value::Number(arithmetic(operator, a, b)?),
                }
            }
            Expr::Choice(all) => {
                choose(self.value(&all[0])?, self.value(&all[1])?, self.value(&all[2])?)?
            }
            Expr::Call(name, arguments) => self.call(name, arguments)?,
            Expr::Method(object, name, arguments) => self.method(object, name, arguments)?,
        };
        let rust = match &value {
            Value::Number(Number { rust, .. })
            | Value::Truth(Condition { rust, .. })
            | Value::Made(rust) => rust,
            _ => return Some(value),
        };
        (rust.len() <= MAX_TEXT).then_some(value)
    }

    /// The functions of LLVM's `MathExtras.h` and `bit.h`.
    fn call(&self, name: &str, arguments: &[Expr]) -> Option<Value> {
        let fixed = |expr| self.number(expr)?.constant;
        let sized = if name.ends_with("32") { Int::U32 } else { Int::U64 };
        let as_const = |expr| {
            let value = self.number(expr)?.cast(sized).cast(Int::I64);
            Some(format!("Const::new({}, {})", bare(&value.rust), sized.bits))
        };
        let counted = |expr, method: &str, ty| {
            let value = self.number(expr).filter(|value| !value.ty.is_signed)?;
            Some(Value::Number(
                computed(format!("{}.{method}()", value.typed()), Int::U32).cast(ty),
            ))
        };
        Some(match (name, arguments) {
            ("cast" | "dyn_cast", [Expr::Name("ConstantSDNode"), node])
            | ("SDValue", [node, Expr::Number(0, _)]) => self.value(node)?,
            ("getI32Imm", [value, ..]) => self.made(value, "32")?,
            ("getI64Imm", [value, ..]) => self.made(value, "64")?,
            ("isInt" | "isIntN" | "isUInt" | "isUIntN", [bits, value]) => {
                fits(self.number(value)?, fixed(bits)?, 0, name.starts_with("isInt"))?
            }
            ("isShiftedInt" | "isShiftedUInt", [bits, shift, value]) => {
                fits(self.number(value)?, fixed(bits)?, fixed(shift)?, name == "isShiftedInt")?
            }
            ("isPowerOf2_32" | "isPowerOf2_64", [x]) => test(as_const(x)? + ".is_power_of_two()"),
            ("isMask_32" | "isMask_64", [x]) => test(as_const(x)? + ".is_low_mask()"),
            ("isShiftedMask_32" | "isShiftedMask_64", [x]) => test(as_const(x)? + ".is_run()"),
            ("Log2_32" | "Log2_64", [x]) => {
                let zeros = computed(as_const(x)? + ".leading_zeros()", Int::U32);
                Value::Number(arithmetic("-", constant(sized.bits as i128 - 1, Int::U32), zeros)?)
            }
            ("countr_zero", [x]) => counted(x, "trailing_zeros", Int::I32)?,
            ("countl_zero", [x]) => counted(x, "leading_zeros", Int::I32)?,
            ("countr_one", [x]) => counted(x, "trailing_ones", Int::I32)?,
            ("countl_one", [x]) => counted(x, "leading_ones", Int::I32)?,
            ("popcount", [x]) => counted(x, "count_ones", Int::I32)?,
            ("Lo_32", [x]) => Value::Number(self.number(x)?.cast(Int::U32)),
            ("Hi_32", [x]) => {
                let high =
                    arithmetic(">>", self.number(x)?.cast(Int::U64), constant(32, Int::U32))?;
                Value::Number(high.cast(Int::U32))
            }
            ("SignExtend32" | "SignExtend64", [bits, x]) => {
                let bits = fixed(bits)?;
                let (ty, value) = (Int { is_signed: true, ..sized }, self.number(x)?);
                let spare = constant(Some(ty.bits as i128 - bits).filter(|&it| it >= 0)?, Int::U32);
                let raised = arithmetic("<<", value.cast(ty), spare.clone())?;
                Value::Number(arithmetic(">>", raised, spare)?)
            }
            _ => return None,
        })
    }

    fn made(&self, value: &Expr, width: &str) -> Option<Value> {
        let value = match self.value(value)? {
            Value::Input => return Some(Value::Made("c".to_owned())),
            value => number(value)?.cast(Int::I64),
        };
        Some(Value::Made(format!("Const::new({}, {width})", bare(&value.rust))))
    }

    fn method(&self, object: &Expr, name: &str, arguments: &[Expr]) -> Option<Value> {
        if let (Expr::Name("CurDAG"), "getTargetConstant" | "getConstant", [value, _, ty, ..]) =
            (object, name, arguments)
        {
            // Any other type is that of the operand, which cuts the number in its turn.
            return match (ty, self.value(ty)) {
                (Expr::Name(ty @ ("i1" | "i8" | "i16" | "i32")), _) => self.made(value, &ty[1..]),
                (_, Some(Value::OwnType)) => self.made(value, "c.width()"),
                _ => self.made(value, "64"),
            };
        }
        let Value::Input = self.value(object)? else { return None };
        let count = |method: &str| Value::Number(computed(method.to_owned(), Int::U32));
        Some(match (name, arguments) {
            ("getSExtValue", []) => input(true),
            ("getZExtValue", []) => input(false),
            ("getAPIntValue", []) => Value::Input,
            ("getValueType" | "getSimpleValueType", [Expr::Number(0, _)]) => Value::OwnType,
            ("isIntN" | "isSignedIntN", [bits]) => {
                let is_signed = name != "isIntN";
                fits(number(input(is_signed))?, self.number(bits)?.constant?, 0, is_signed)?
            }
            ("isZero", []) => test("(c == 0)".to_owned()),
            ("isOne", []) => test("(c.unsigned() == 1)".to_owned()),
            ("isAllOnes", []) => test("(c.signed() == -1)".to_owned()),
            ("isNegative", []) => test("(c.signed() < 0)".to_owned()),
            ("isPowerOf2", []) => test("c.is_power_of_two()".to_owned()),
            ("isMask", []) => test("c.is_low_mask()".to_owned()),
            ("isShiftedMask", []) => test("c.is_run()".to_owned()),
            ("countr_zero", []) => count("c.trailing_zeros()"),
            ("countl_zero", []) => count("c.leading_zeros()"),
            ("popcount", []) => count("c.count_ones()"),
            // Only a matter of cost, which the core weighs by itself.
            ("hasOneUse", []) => test("true".to_owned()),
            _ => return None,
        })
    }
}

fn choose(condition: Value, then: Value, otherwise: Value) -> Option<Value> {
    let condition = truth(condition)?.rust;
    let spell = |a: &str, b: &str| {
        format!("(if {} {{ {} }} else {{ {} }})", bare(&condition), bare(a), bare(b))
    };
    Some(match (then, otherwise) {
        (Value::Made(a), Value::Made(b)) => Value::Made(spell(&a, &b)),
        (Value::Truth(a), Value::Truth(b)) => test(spell(&a.rust, &b.rust)),
        (a, b) => {
            let (a, b) = common(number(a)?, number(b)?);
            Value::Number(computed(spell(&a.typed(), &b.rust), a.ty))
        }
    })
}
