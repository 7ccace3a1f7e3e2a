//! Reads the Rust of guards and transforms as terms of a domain, so that constants can stay unknown.
//!
//! Arithmetic wraps, as in a release build. A condition that cannot be read may be either way.

mod methods;

use super::logic::Logic;
use isel_ops::formula::Formula;
use isel_ops::meaning::Domain;
use isel_ops::{Cond, Op, Type};

/// One of Rust's integer types.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Int {
    bits: u32,
    is_signed: bool,
}

impl Int {
    const I32: Int = Int { bits: 32, is_signed: true };
    const I64: Int = Int { bits: 64, is_signed: true };
    const U32: Int = Int { bits: 32, is_signed: false };
    const U64: Int = Int { bits: 64, is_signed: false };

    fn named(name: &str) -> Option<Int> {
        let (sign, size) = name.split_at_checked(1)?;
        let bits = if size == "size" { usize::BITS } else { size.parse().ok()? };
        matches!(sign, "i" | "u").then_some(Int { bits, is_signed: sign == "i" })
    }

    fn least(self) -> i128 {
        if self.is_signed { -1 << (self.bits - 1) } else { 0 }
    }
}

/// A value of Rust.
#[derive(Clone)]
pub enum Item<B> {
    /// A number whose type follows from its use.
    Literal(i128),
    Int(Int, B),
    Truth(B),
    Const(B),
    /// A value's bits, and a mask of those that are known if they are zero.
    Known(B, B),
    Address(B),
    Cond(Cond),
    Type(Type),
}

pub struct Reader<'a, D: Domain> {
    pub domain: &'a mut D,
    /// Gives a new unknown truth value.
    pub fresh: &'a mut dyn FnMut(&mut D) -> D::Bits,
    pub names: Vec<(&'a str, Item<D::Bits>)>,
}

type Read<D> = Option<Item<<D as Domain>::Bits>>;

impl<'a, D: Domain> Reader<'a, D> {
    /// Whether a guard holds.
    pub fn condition(&mut self, formula: &'a Formula) -> D::Bits {
        match self.item(formula, None) {
            Some(Item::Truth(holds)) => holds,
            _ => self.either_way(),
        }
    }

    /// The 64 bits that a transform gives.
    pub fn number(&mut self, formula: &'a Formula) -> Option<D::Bits> {
        let item = self.item_or_i32(formula)?;
        match item {
            Item::Const(bits) => Some(self.domain.extend(&bits, 64, true)),
            other => self.cast(other, Int::I64),
        }
    }

    fn either_way(&mut self) -> D::Bits {
        (self.fresh)(self.domain)
    }

    fn item_or_i32(&mut self, formula: &'a Formula) -> Read<D> {
        self.item(formula, None).or_else(|| self.item(formula, Some(Int::I32)))
    }

    fn int(&mut self, formula: &'a Formula, ty: Int) -> Option<D::Bits> {
        match self.item(formula, Some(ty))? {
            Item::Int(own, bits) if own == ty => Some(bits),
            _ => None,
        }
    }

    fn typed(&mut self, value: i128, ty: Option<Int>) -> Item<D::Bits> {
        ty.map_or(Item::Literal(value), |ty| Item::Int(ty, self.domain.constant(ty.bits, value)))
    }

    /// `wanted` is the type that its literals have, if their surroundings tell that.
    fn item(&mut self, formula: &'a Formula, wanted: Option<Int>) -> Read<D> {
        Some(match formula {
            Formula::Number(value, suffix) => {
                self.typed(*value as i128, Int::named(suffix).or(wanted))
            }
            Formula::Truth(holds) => Item::Truth(self.domain.truth(*holds)),
            Formula::Name(name) => self.named(name, wanted)?,
            Formula::Negate(inner) => match self.item(inner, wanted)? {
                Item::Literal(value) => Item::Literal(value.checked_neg()?),
                other => self.changed(other, |domain, bits| {
                    let zero = domain.constant(domain.width(bits), 0);
                    domain.binary(Op::SUB, &zero, bits)
                })?,
            },
            Formula::Not(inner) => {
                let inner = self.item(inner, wanted)?;
                self.changed(inner, D::not)?
            }
            Formula::Binary(operator, both) => self.binary(operator, both, wanted)?,
            Formula::Cast(inner, name) => {
                let ty = Int::named(name)?;
                let inner = match **inner {
                    Formula::Number(..) => self.item(inner, Some(ty))?,
                    _ => self.item_or_i32(inner)?,
                };
                Item::Int(ty, self.cast(inner, ty)?)
            }
            Formula::Method(name, arguments) => {
                let receiver = self.item(&arguments[0], None)?;
                self.method(name, receiver, &arguments[1..])?
            }
            Formula::Call(path, arguments) => self.call(path, arguments)?,
            Formula::If(parts) => {
                let [condition, then, otherwise] = &**parts;
                let holds = self.condition(condition);
                match self.alike([then, otherwise], wanted)? {
                    [Item::Int(ty, a), Item::Int(_, b)] => {
                        Item::Int(ty, self.domain.choose(&holds, &a, &b))
                    }
                    [Item::Truth(a), Item::Truth(b)] => {
                        Item::Truth(self.domain.choose(&holds, &a, &b))
                    }
                    [Item::Const(a), Item::Const(b)]
                        if self.domain.width(&a) == self.domain.width(&b) =>
                    {
                        Item::Const(self.domain.choose(&holds, &a, &b))
                    }
                    _ => return None,
                }
            }
            Formula::Let(name, parts) => {
                let value = self.item(&parts[0], None)?;
                self.names.push((name, value));
                let rest = self.item(&parts[1], wanted);
                self.names.pop();
                rest?
            }
            Formula::Other => return None,
        })
    }

    fn named(&mut self, name: &str, wanted: Option<Int>) -> Read<D> {
        if let Some((_, item)) = self.names.iter().rfind(|own| own.0 == name) {
            // Another use of the name may give its literal a type, so this one must tell it too.
            return match *item {
                Item::Literal(value) => wanted.map(|ty| self.typed(value, Some(ty))),
                ref other => Some(other.clone()),
            };
        }
        let (owner, member) = name.split_once("::")?;
        match (owner, member) {
            ("Cond", _) => Cond::ALL
                .iter()
                .find(|own| format!("{own:?}") == member)
                .map(|&own| Item::Cond(own)),
            ("Type", _) => Type::from_name(&member.to_lowercase()).map(Item::Type),
            (_, "MIN") => Int::named(owner).map(|ty| self.typed(ty.least(), Some(ty))),
            (_, "MAX") => Int::named(owner).map(|ty| self.typed(!ty.least(), Some(ty))),
            (_, "BITS") => Int::named(owner).map(|ty| self.typed(ty.bits.into(), Some(Int::U32))),
            _ => None,
        }
    }

    fn changed(
        &mut self,
        item: Item<D::Bits>,
        how: impl Fn(&mut D, &D::Bits) -> D::Bits,
    ) -> Read<D> {
        Some(match item {
            Item::Int(ty, bits) => Item::Int(ty, how(self.domain, &bits)),
            Item::Truth(bits) => Item::Truth(how(self.domain, &bits)),
            Item::Const(bits) => Item::Const(how(self.domain, &bits)),
            _ => return None,
        })
    }

    fn cast(&mut self, item: Item<D::Bits>, to: Int) -> Option<D::Bits> {
        Some(match item {
            Item::Literal(value) => self.domain.constant(to.bits, value),
            Item::Cond(cond) => self.domain.constant(to.bits, cond as i128),
            Item::Int(from, bits) if from.bits < to.bits => {
                self.domain.extend(&bits, to.bits, from.is_signed)
            }
            Item::Int(_, bits) | Item::Truth(bits) => self.domain.resize(&bits, to.bits),
            _ => return None,
        })
    }

    /// Two values of one type, which either may tell. A `Const` also goes with an `i64`.
    fn alike(&mut self, both: [&'a Formula; 2], wanted: Option<Int>) -> Option<[Item<D::Bits>; 2]> {
        let items = both.map(|own| self.item(own, None));
        let told = items.iter().flatten().find_map(|item| match item {
            Item::Int(ty, _) => Some(*ty),
            Item::Const(_) => Some(Int::I64),
            _ => None,
        });
        let [a, b] = items;
        let mut settle = |item, formula| match item {
            None | Some(Item::Literal(_)) if told.or(wanted).is_some() => {
                self.item(formula, told.or(wanted))
            }
            item => item,
        };
        Some([settle(a, both[0])?, settle(b, both[1])?])
    }

    fn binary(&mut self, operator: &str, [a, b]: &'a [Formula; 2], wanted: Option<Int>) -> Read<D> {
        let op = match operator {
            "&&" | "||" => {
                let (a, b) = (self.condition(a), self.condition(b));
                let op = if operator == "&&" { Op::AND } else { Op::OR };
                return Some(Item::Truth(self.domain.binary(op, &a, &b)));
            }
            "<<" | ">>" => return self.shift(operator == "<<", [a, b], wanted),
            "+" => Op::ADD,
            "-" => Op::SUB,
            "*" => Op::MUL,
            "/" => Op::UDIV,
            "%" => Op::UREM,
            "&" => Op::AND,
            "|" => Op::OR,
            "^" => Op::XOR,
            _ => {
                let both = self.alike([a, b], None)?;
                return self.compare(operator, both).map(Item::Truth);
            }
        };
        let both = self.alike([a, b], wanted)?;
        self.arithmetic(op, both)
    }

    fn arithmetic(&mut self, op: Op, both: [Item<D::Bits>; 2]) -> Read<D> {
        Some(match both {
            [Item::Literal(a), Item::Literal(b)] => Item::Literal(match op {
                Op::ADD => a.checked_add(b)?,
                Op::SUB => a.checked_sub(b)?,
                Op::MUL => a.checked_mul(b)?,
                Op::UDIV => a.checked_div(b)?,
                _ => return None,
            }),
            [Item::Int(ty, a), Item::Int(other, b)] if ty == other => {
                let op = match op {
                    Op::UDIV if ty.is_signed => Op::SDIV,
                    Op::UREM if ty.is_signed => Op::SREM,
                    op => op,
                };
                Item::Int(ty, self.domain.binary(op, &a, &b))
            }
            [Item::Truth(a), Item::Truth(b)] => Item::Truth(self.domain.binary(op, &a, &b)),
            [Item::Const(a), Item::Const(b) | Item::Int(_, b)] => {
                let b = self.domain.resize(&b, self.domain.width(&a));
                Item::Const(self.domain.binary(op, &a, &b))
            }
            _ => return None,
        })
    }

    fn shift(&mut self, is_left: bool, [a, b]: [&'a Formula; 2], wanted: Option<Int>) -> Read<D> {
        let op = if is_left { Op::SHL } else { Op::SRL };
        match self.item(a, wanted)? {
            Item::Const(bits) => {
                let (Item::Const(by) | Item::Int(_, by)) = self.item(b, Some(Int::I64))? else {
                    return None;
                };
                Some(Item::Const(self.shift_out(op, &bits, &by)))
            }
            Item::Int(ty, bits) => {
                let by = self.item_or_i32(b)?;
                let by = self.cast(by, ty)?;
                let by = self.domain.with(Op::AND, &by, ty.bits as i128 - 1);
                let op = if !is_left && ty.is_signed { Op::SRA } else { op };
                Some(Item::Int(ty, self.domain.binary(op, &bits, &by)))
            }
            _ => None,
        }
    }

    /// A shift by an unsigned amount of any width, which leaves only the fill if that is too large.
    fn shift_out(&mut self, op: Op, bits: &D::Bits, by: &D::Bits) -> D::Bits {
        let width = self.domain.width(bits);
        let by = if self.domain.width(by) > width {
            let (is_near, most) =
                (self.domain.is(Cond::Ult, by, width.into()), self.domain.constant(width, -1));
            let low = self.domain.resize(by, width);
            self.domain.choose(&is_near, &low, &most)
        } else {
            self.domain.resize(by, width)
        };
        self.domain.binary(op, bits, &by)
    }

    fn compare(&mut self, operator: &str, both: [Item<D::Bits>; 2]) -> Option<D::Bits> {
        let [unsigned, signed] = match operator {
            "!=" => return self.compare("==", both).map(|equal| self.domain.not(&equal)),
            "==" => [Cond::Eq; 2],
            "<" => [Cond::Ult, Cond::Slt],
            "<=" => [Cond::Ule, Cond::Sle],
            ">" => [Cond::Ugt, Cond::Sgt],
            ">=" => [Cond::Uge, Cond::Sge],
            _ => return None,
        };
        Some(match both {
            [Item::Literal(a), Item::Literal(b)] => {
                self.domain.truth(signed.holds(Some(a.cmp(&b))))
            }
            [Item::Int(ty, a), Item::Int(other, b)] if ty == other => {
                self.domain.compare(if ty.is_signed { signed } else { unsigned }, &a, &b)
            }
            [Item::Truth(a), Item::Truth(b)] => self.domain.compare(unsigned, &a, &b),
            _ if signed != Cond::Eq => return None,
            [Item::Const(a), Item::Const(b)] if self.domain.width(&a) != self.domain.width(&b) => {
                self.domain.truth(false)
            }
            [Item::Const(a), Item::Const(b)] => self.domain.compare(Cond::Eq, &a, &b),
            [Item::Const(a), Item::Int(_, b)] => {
                let [unsigned, signed] = [false, true].map(|is_signed| {
                    let a = self.domain.extend(&a, 64, is_signed);
                    self.domain.compare(Cond::Eq, &a, &b)
                });
                self.domain.either(&unsigned, &signed)
            }
            [Item::Cond(a), Item::Cond(b)] => self.domain.truth(a == b),
            [Item::Type(a), Item::Type(b)] => self.domain.truth(a == b),
            _ => return None,
        })
    }
}
