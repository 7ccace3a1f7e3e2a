//! The domain of formulas: a graph in which equal terms are one node and constants are folded.
//!
//! Many rules need no solver after that, since both of their sides come out as the same node.

use super::tables::Tables;
use crate::numbers::{Bits, Numbers};
use crate::rules::ledger::Unknown;
use crate::rules::logic::Logic;
use isel_ops::meaning::Domain;
use isel_ops::{Cond, Op, Type};
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Term(pub usize);

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Node {
    Constant(Bits),
    Unknown(Unknown),
    /// No remainder: that is stated through the quotient.
    Binary(Op, Term, Term),
    /// Only `Eq`, `Ult` and `Slt`.
    Compare(Cond, Term, Term),
    Choose(Term, Term, Term),
    /// The bits from this one on.
    Slice(Term, u32),
    Concat(Term, Term),
    SignExtend(Term),
    Float {
        op: Op,
        to: Type,
        from: Type,
        operands: Vec<Term>,
    },
}

impl Node {
    /// The same on other operands.
    pub fn map(&self, mut new: impl FnMut(Term) -> Term) -> Node {
        match *self {
            Node::Constant(_) | Node::Unknown(_) => self.clone(),
            Node::Binary(op, a, b) => Node::Binary(op, new(a), new(b)),
            Node::Compare(cond, a, b) => Node::Compare(cond, new(a), new(b)),
            Node::Choose(a, b, c) => Node::Choose(new(a), new(b), new(c)),
            Node::Slice(a, start) => Node::Slice(new(a), start),
            Node::Concat(a, b) => Node::Concat(new(a), new(b)),
            Node::SignExtend(a) => Node::SignExtend(new(a)),
            Node::Float { op, to, from, ref operands } => {
                Node::Float { op, to, from, operands: operands.iter().copied().map(new).collect() }
            }
        }
    }

    pub fn operands(&self) -> Vec<Term> {
        match *self {
            Node::Constant(_) | Node::Unknown(_) => Vec::new(),
            Node::Slice(a, _) | Node::SignExtend(a) => vec![a],
            Node::Binary(_, a, b) | Node::Compare(_, a, b) | Node::Concat(a, b) => vec![a, b],
            Node::Choose(a, b, c) => vec![a, b, c],
            Node::Float { ref operands, .. } => operands.clone(),
        }
    }
}

#[derive(Default)]
pub struct Terms {
    /// Each node with its width. Operands come before their users.
    nodes: Vec<(Node, u32)>,
    index: FxHashMap<(Node, u32), Term>,
    pub(super) tables: Tables,
}

impl Terms {
    pub fn node(&self, term: Term) -> &Node {
        &self.nodes[term.0].0
    }

    pub fn unknown(&mut self, unknown: Unknown, width: u32) -> Term {
        self.intern(Node::Unknown(unknown), width)
    }

    pub fn value(&self, term: Term) -> Option<&Bits> {
        if let Node::Constant(bits) = self.node(term) { Some(bits) } else { None }
    }

    /// The terms that `root` is computed from, and itself, in the order of their making.
    pub fn below(&self, root: Term) -> Vec<Term> {
        let (mut seen, mut pending) = (std::collections::BTreeSet::new(), vec![root]);
        while let Some(term) = pending.pop() {
            if seen.insert(term) {
                pending.extend(self.node(term).operands());
            }
        }
        seen.into_iter().collect()
    }

    pub(super) fn intern(&mut self, node: Node, width: u32) -> Term {
        let Terms { nodes, index, tables } = self;
        *index.entry((node, width)).or_insert_with_key(|key| {
            tables.note(&key.0);
            nodes.push(key.clone());
            Term(nodes.len() - 1)
        })
    }

    fn literal(&mut self, bits: Bits) -> Term {
        let width = bits.width();
        self.intern(Node::Constant(bits), width)
    }

    pub(super) fn is_ones(&self, term: Term) -> bool {
        self.value(term).is_some_and(|bits| *bits == Numbers.constant(bits.width(), -1))
    }

    /// Whether a term is plainly one of up to `width` bits that was widened.
    fn is_extended(&self, term: Term, width: u32) -> bool {
        match *self.node(term) {
            Node::Constant(_) => true,
            Node::SignExtend(inner) => self.width(&inner) <= width,
            Node::Concat(high, low) => self.is_zero(&high) && self.width(&low) <= width,
            _ => false,
        }
    }

    /// The operands of a commutative operation: a constant last, and otherwise the older first.
    fn ordered(&self, a: Term, b: Term) -> (Term, Term) {
        let key = |term: Term| (self.value(term).is_some(), term);
        if key(a) <= key(b) { (a, b) } else { (b, a) }
    }

    /// The parts of a choice between two constants, such as a mask of poison.
    fn constant_choice(&self, term: Term) -> Option<[Term; 3]> {
        let Node::Choose(condition, a, b) = *self.node(term) else { return None };
        (self.value(a).is_some() && self.value(b).is_some()).then_some([condition, a, b])
    }

    fn shift(&mut self, op: Op, a: Term, amount: u32) -> Term {
        let width = self.width(&a);
        let amount = if op == Op::SRA { amount.min(width - 1) } else { amount };
        if amount >= width {
            return self.constant(width, 0);
        } else if amount == 0 {
            return a;
        }
        let kept = self.slice(&a, if op == Op::SHL { 0 } else { amount }, width - amount);
        if op == Op::SHL {
            let zeros = self.constant(amount, 0);
            self.concat(&kept, &zeros)
        } else {
            self.extend(&kept, width, op == Op::SRA)
        }
    }

    /// `a & mask`, if the mask is one run of ones.
    fn field(&mut self, a: Term, mask: Term) -> Option<Term> {
        let (width, mask) = (self.width(&a), self.value(mask)?.low());
        let (start, length) = (mask.trailing_zeros(), mask.count_ones());
        (width <= 128 && start + length + mask.leading_zeros() == 128).then(|| {
            let field = self.slice(&a, start, length);
            let wide = self.extend(&field, width, false);
            self.shift(Op::SHL, wide, start)
        })
    }

    /// `factor * sum` as a sum of products, if one of its terms is the constant 1.
    fn spread(&mut self, factor: Term, sum: Term) -> Option<Term> {
        let Node::Binary(op @ (Op::ADD | Op::SUB), a, b) = *self.node(sum) else { return None };
        let one = self.constant(self.width(&sum), 1);
        (a == one || b == one).then(|| {
            let [a, b] = [a, b].map(|term| self.binary(Op::MUL, &factor, &term));
            self.binary(op, &a, &b)
        })
    }

    fn equal(&mut self, a: Term, b: Term) -> Term {
        let (a, b) = self.ordered(a, b);
        match (self.node(a).clone(), self.node(b).clone()) {
            _ if self.width(&a) == 1 => {
                let differs = self.binary(Op::XOR, &a, &b);
                self.not(&differs)
            }
            (Node::Binary(Op::XOR, x, y), _) if self.is_zero(&b) => self.compare(Cond::Eq, &x, &y),
            (Node::Concat(_, low), Node::Constant(_))
            | (Node::Binary(Op::MUL, ..), Node::Concat(_, low) | Node::SignExtend(low)) => {
                let split = self.width(&low);
                let parts = [(0, split), (split, self.width(&a) - split)].map(|(start, width)| {
                    let [a, b] = [a, b].map(|whole| self.slice(&whole, start, width));
                    self.compare(Cond::Eq, &a, &b)
                });
                self.both(&parts[0], &parts[1])
            }
            (Node::Choose(condition, x, y), Node::Constant(_))
                if self.value(x).is_some() || self.value(y).is_some() =>
            {
                let [x, y] = [x, y].map(|arm| self.compare(Cond::Eq, &arm, &b));
                self.choose(&condition, &x, &y)
            }
            // Only the conditions are left for the solver.
            (Node::Choose(own, x, y), Node::Choose(other, z, w))
                if (x, y) == (z, w) || (x, y) == (w, z) =>
            {
                let cond = if x == z { Cond::Eq } else { Cond::Ne };
                let (agree, tie) =
                    (self.compare(cond, &own, &other), self.compare(Cond::Eq, &x, &y));
                self.either(&agree, &tie)
            }
            // Says again what is true anyway, to spare the solver a comparison of two circuits.
            (Node::Binary(own, x, y), Node::Binary(other, z, w))
                if own == other && x == z && matches!(own, Op::SHL | Op::SRL | Op::SRA) =>
            {
                let same_amount = self.compare(Cond::Eq, &y, &w);
                let same_result = self.intern(Node::Compare(Cond::Eq, a, b), 1);
                self.either(&same_amount, &same_result)
            }
            _ => self.intern(Node::Compare(Cond::Eq, a, b), 1),
        }
    }

    /// What the x87 reads an `f80` as whose integer bit contradicts its exponent: a NaN if the bit
    /// is missing, and else a number with the least normal exponent.
    fn well_formed_extended(&mut self, bits: &Term) -> Term {
        let (integer_bit, exponent) = (self.slice(bits, 63, 1), self.slice(bits, 64, 15));
        let is_least = self.is(Cond::Eq, &exponent, 0);
        let (raised, nan) = (self.with(Op::OR, bits, 1 << 64), self.constant(80, -1));
        let with_bit = self.choose(&is_least, &raised, bits);
        let without_bit = self.choose(&is_least, bits, &nan);
        self.choose(&integer_bit, &with_bit, &without_bit)
    }
}

impl Domain for Terms {
    type Bits = Term;

    fn constant(&mut self, width: u32, value: i128) -> Term {
        self.literal(Numbers.constant(width, value))
    }

    fn width(&self, term: &Term) -> u32 {
        self.nodes[term.0].1
    }

    fn is_zero(&self, term: &Term) -> bool {
        self.value(*term).is_some_and(|bits| Numbers.is_zero(bits))
    }

    fn binary(&mut self, op: Op, &a: &Term, &b: &Term) -> Term {
        if let (Some(x), Some(y)) = (self.value(a), self.value(b)) {
            return self.literal(Numbers.binary(op, x, y));
        }
        if let Some(table) = self.tabulate(Node::Binary(op, a, b), self.width(&a)) {
            return table;
        }
        let is_logic = matches!(op, Op::AND | Op::OR | Op::XOR);
        let commutes = is_logic || matches!(op, Op::ADD | Op::MUL);
        let (a, b) = if commutes { self.ordered(a, b) } else { (a, b) };
        let width = self.width(&a);
        let small = self.value(b).and_then(|bits| u128::try_from(bits.to_integer(false)).ok());
        match (op, small) {
            (Op::AND | Op::MUL, Some(0)) => return b,
            (Op::ADD | Op::SUB | Op::OR | Op::XOR, Some(0)) => return a,
            (Op::MUL, Some(1)) => return a,
            (Op::MUL, None) if let Some(sum) = self.spread(a, b).or_else(|| self.spread(b, a)) => {
                return sum;
            }
            (Op::AND, _) if a == b || self.is_ones(b) => return a,
            (Op::OR, _) if a == b || self.is_ones(b) => return b,
            (Op::SUB | Op::XOR, _) if a == b => return self.constant(width, 0),
            (Op::SHL | Op::SRL | Op::SRA, _) if self.is_zero(&a) => return a,
            (Op::SHL | Op::SRL | Op::SRA, Some(by)) => {
                return self.shift(op, a, by.min(width as u128) as u32);
            }
            (Op::UREM, Some(by)) if by.is_power_of_two() => {
                return self.with(Op::AND, &a, (by - 1) as i128);
            }
            (Op::UREM | Op::SREM, _) => {
                let quotient =
                    self.binary(if op == Op::UREM { Op::UDIV } else { Op::SDIV }, &a, &b);
                let product = self.binary(Op::MUL, &quotient, &b);
                return self.binary(Op::SUB, &a, &product);
            }
            _ => {}
        }
        for (choice, other) in [(a, b), (b, a)] {
            if let Some([condition, x, y]) = self.constant_choice(choice)
                && is_logic
                && (op != Op::XOR || self.value(other).is_some())
            {
                let [x, y] = [x, y].map(|arm| self.binary(op, &arm, &other));
                return self.choose(&condition, &x, &y);
            }
        }
        if let Node::Binary(Op::XOR, inner, mask) = *self.node(a)
            && (op, mask) == (Op::XOR, b)
        {
            return inner;
        }
        let field = if op == Op::AND { self.field(a, b) } else { None };
        field.unwrap_or_else(|| self.intern(Node::Binary(op, a, b), width))
    }

    fn compare(&mut self, cond: Cond, a: &Term, b: &Term) -> Term {
        if let (Some(x), Some(y)) = (self.value(*a), self.value(*b)) {
            return self.literal(Numbers.compare(cond, x, y));
        }
        if let Some(table) = self.tabulate(Node::Compare(cond, *a, *b), 1) {
            return table;
        }
        match cond {
            _ if a == b => self.truth(cond.holds(Some(std::cmp::Ordering::Equal))),
            Cond::Eq => self.equal(*a, *b),
            Cond::Ult | Cond::Slt => self.intern(Node::Compare(cond, *a, *b), 1),
            Cond::Ugt | Cond::Sgt => self.compare(cond.swapped(), b, a),
            _ => {
                let inverse = self.compare(cond.inverse(), a, b);
                self.not(&inverse)
            }
        }
    }

    fn choose(&mut self, &condition: &Term, &then: &Term, &otherwise: &Term) -> Term {
        let (node, width) = (Node::Choose(condition, then, otherwise), self.width(&then));
        match *self.node(condition) {
            _ if then == otherwise || self.is_ones(condition) => then,
            Node::Constant(_) => otherwise,
            _ => self.tabulate(node.clone(), width).unwrap_or_else(|| self.intern(node, width)),
        }
    }

    fn slice(&mut self, &whole: &Term, start: u32, width: u32) -> Term {
        debug_assert!(width > 0 && start + width <= self.width(&whole));
        if let Some(table) = self.tabulate(Node::Slice(whole, start), width) {
            return table;
        }
        let end = start + width;
        match *self.node(whole) {
            _ if width == self.width(&whole) => whole,
            Node::Constant(ref bits) => self.literal(Numbers.slice(bits, start, width)),
            Node::Slice(inner, offset) => self.slice(&inner, offset + start, width),
            Node::Concat(high, low) => match self.width(&low) {
                split if end <= split => self.slice(&low, start, width),
                split if start >= split => self.slice(&high, start - split, width),
                split => {
                    let (high, low) =
                        (self.slice(&high, 0, end - split), self.slice(&low, start, split - start));
                    self.concat(&high, &low)
                }
            },
            Node::SignExtend(inner) => {
                let own = self.width(&inner);
                let first = start.min(own - 1);
                let part = self.slice(&inner, first, end.min(own) - first);
                self.extend(&part, width, true)
            }
            Node::Choose(condition, a, b) if self.constant_choice(whole).is_some() => {
                let [a, b] = [a, b].map(|arm| self.slice(&arm, start, width));
                self.choose(&condition, &a, &b)
            }
            // A lane of logic on whole vectors.
            Node::Binary(op @ (Op::AND | Op::OR | Op::XOR), a, b) if self.width(&whole) > 64 => {
                let [a, b] = [a, b].map(|operand| self.slice(&operand, start, width));
                self.binary(op, &a, &b)
            }
            // The low bits of an operation that was widened so that it cannot wrap.
            Node::Binary(op @ (Op::ADD | Op::SUB | Op::MUL), a, b)
                if start == 0 && self.is_extended(a, width) && self.is_extended(b, width) =>
            {
                let [a, b] = [a, b].map(|operand| self.slice(&operand, 0, width));
                self.binary(op, &a, &b)
            }
            _ => self.intern(Node::Slice(whole, start), width),
        }
    }

    fn concat(&mut self, &high: &Term, &low: &Term) -> Term {
        let width = self.width(&high) + self.width(&low);
        // A table of all lanes together would double with each of them.
        let is_lane = |term| self.width(term) >= 8 && self.value(*term).is_none();
        if !(is_lane(&high) && is_lane(&low))
            && let Some(table) = self.tabulate(Node::Concat(high, low), width)
        {
            return table;
        }
        match (self.node(high), self.node(low)) {
            (Node::Constant(x), Node::Constant(y)) => self.literal(Numbers.concat(x, y)),
            // One way to nest, so that the same pieces give the same node.
            (&Node::Concat(top, middle), _) => {
                let rest = self.concat(&middle, &low);
                self.concat(&top, &rest)
            }
            (Node::Constant(_), &Node::Concat(middle, rest)) if self.value(middle).is_some() => {
                let top = self.concat(&high, &middle);
                self.concat(&top, &rest)
            }
            _ => self.intern(Node::Concat(high, low), width),
        }
    }

    fn extend(&mut self, &term: &Term, width: u32, signed: bool) -> Term {
        match *self.node(term) {
            _ if width == self.width(&term) => term,
            _ if !signed => {
                let zeros = self.constant(width - self.width(&term), 0);
                self.concat(&zeros, &term)
            }
            Node::Constant(ref bits) => self.literal(Numbers.extend(bits, width, true)),
            Node::SignExtend(inner) => self.extend(&inner, width, true),
            _ if self.width(&term) == 1 => {
                let [ones, zeros] = [-1, 0].map(|fill| self.constant(width, fill));
                self.choose(&term, &ones, &zeros)
            }
            _ => (self.tabulate(Node::SignExtend(term), width))
                .unwrap_or_else(|| self.intern(Node::SignExtend(term), width)),
        }
    }

    fn float(&mut self, op: Op, to: Type, from: Type, operands: &[&Term]) -> Term {
        let mut operands: Vec<Term> = operands.iter().map(|&&term| term).collect();
        if matches!(op, Op::FADD | Op::FMUL | Op::FMA) {
            operands[..2].sort_unstable();
        }
        self.intern(Node::Float { op, to, from, operands }, to.bits())
    }

    /// On the bits, which is far cheaper for the solver than its theory of floats.
    fn compare_floats(&mut self, cond: Cond, ty: Type, a: &Term, b: &Term) -> Term {
        let [a, b] = &[a, b].map(|&bits| match ty {
            Type::F80 => self.well_formed_extended(&bits),
            _ => bits,
        });
        let (top, infinity) = (ty.bits() - 1, ty.with_exponent(u32::MAX) as i128);
        let [(a_sign, x), (b_sign, y)] =
            [a, b].map(|value| (self.slice(value, top, 1), self.slice(value, 0, top)));
        let nans = [&x, &y].map(|magnitude| self.is(Cond::Ugt, magnitude, infinity));
        let zeros = [&x, &y].map(|magnitude| self.is(Cond::Eq, magnitude, 0));
        let (are_zeros, are_same) = (self.both(&zeros[0], &zeros[1]), self.compare(Cond::Eq, a, b));
        let (is_smaller, signs_differ) =
            (self.compare(Cond::Ult, &x, &y), self.binary(Op::XOR, &a_sign, &b_sign));
        let by_magnitude = self.binary(Op::XOR, &is_smaller, &a_sign);
        let is_less = self.choose(&signs_differ, &a_sign, &by_magnitude);

        use std::cmp::Ordering::{Equal, Greater, Less};
        let [less, greater, equal, unordered] = [Some(Less), Some(Greater), Some(Equal), None]
            .map(|order| self.truth(cond.holds(order)));
        let (is_equal, unequal) =
            (self.either(&are_zeros, &are_same), self.choose(&is_less, &less, &greater));
        let (is_unordered, ordered) =
            (self.either(&nans[0], &nans[1]), self.choose(&is_equal, &equal, &unequal));
        self.choose(&is_unordered, &unordered, &ordered)
    }
}
