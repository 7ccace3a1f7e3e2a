//! Evaluates the pattern and the result of one case in any domain, and compares them.

use super::built;
use super::case::{Case, Subject};
use super::ledger::{Ledger, Source, Unknown};
use super::logic::Logic;
use super::symbolic::Symbolic;
use super::trace::Trace;
use crate::interpreter::{Interpreter, Stop, Values};
use isel_core::__private::{Argument, Attributes, OperandInfo, Step};
use isel_ops::describe::{
    Binding, Meaning, Narrow, Origin, Rest, SCRATCH_BYTES, TermAttributes, TermId, TermKind,
};
use isel_ops::meaning::{Domain, Value};
use isel_ops::{Cond, Flags, Op, Type};
use smallvec::{SmallVec, smallvec};

/// Wide enough for any operand that a physical register can be.
const REGISTER_BITS: u32 = 128;

/// A case that is ready to be evaluated.
pub struct Instance {
    pub subject: Subject,
    pub case: Case,
    /// What an expansion in Rust builds in this case, and which step is its result.
    built: Option<(Vec<Step>, usize)>,
    /// The terms of the pattern and of the result that may round once or twice.
    fusable: [Vec<TermId>; 2],
    /// The guards that read terms without facts are assumed, as far as they can be read.
    pub reads_guards: bool,
}

pub struct Outcome<B> {
    pub is_wrong: B,
    /// Where a rule may round in several ways, that of a way in which it fails, if there is one.
    pub ledger: Ledger<B>,
}

impl Instance {
    /// `None` if the builder never gives this case to the rule.
    pub fn new(subject: Subject, case: Case) -> Result<Option<Instance>, Stop> {
        if subject.rule.origin == Origin::Approximate {
            return Err(Stop::Opaque("it is approximate".to_owned()));
        }
        let built = match subject.is_built() {
            true => match built::expand(subject, &case)? {
                None => return Ok(None),
                built => built,
            },
            false => None,
        };
        let is_fusable = |&term: &TermId| {
            matches!(subject.kind(term), TermKind::Operation { op: Op::FMULADD, .. })
                || contracted_product(subject, term).is_some()
        };
        let fusable = [true, false].map(|side| subject.terms(side).filter(is_fusable).collect());
        Ok(Some(Instance { subject, case, built, fusable, reads_guards: false }))
    }

    /// However the result rounds, the pattern must allow it.
    pub fn evaluate<D: Domain>(
        &self,
        domain: &mut D,
        source: Source<D>,
    ) -> Result<Outcome<D::Bits>, Stop> {
        let mut overall: Option<Outcome<D::Bits>> = None;
        for in_result in subsets(&self.fusable[1]) {
            let (mut is_wrong, mut shown) = (domain.truth(true), None);
            for in_pattern in subsets(&self.fusable[0]) {
                let fused = [&in_pattern[..], &in_result].concat();
                let ledger = Evaluation::run(self, domain, source, &fused)?;
                let fails = ledger.is_wrong(domain);
                is_wrong = domain.both(&is_wrong, &fails);
                shown = shown.or(Some(ledger));
            }
            overall = match overall {
                Some(earlier) if !domain.is_zero(&earlier.is_wrong) => Some(Outcome {
                    is_wrong: domain.either(&earlier.is_wrong, &is_wrong),
                    ..earlier
                }),
                _ => shown.map(|ledger| Outcome { is_wrong, ledger }),
            };
        }
        Ok(overall.expect("every list has a subset"))
    }
}

/// Whether a term is only an operand of instructions whose meanings do not read it.
fn is_ignored(subject: Subject, term: TermId) -> bool {
    let ignores = |user: TermId| match subject.kind(user) {
        TermKind::Instruction { index, operands, .. } => {
            let Meaning::Stated(body) = &subject.description().instructions[*index].meaning else {
                return true;
            };
            let is_read = |position| {
                body.results.contains(&position)
                    || body.terms.iter().any(|own| own.kind.inputs().contains(&position))
            };
            (0..operands.len()).all(|position| operands[position] != term || !is_read(position))
        }
        other => !other.inputs().contains(&term),
    };
    !subject.rule.body.results.contains(&term) && subject.terms(false).all(ignores)
}

fn subsets(terms: &[TermId]) -> impl Iterator<Item = Vec<TermId>> {
    (0..1usize << terms.len()).map(move |mask| {
        (0..terms.len()).filter(|index| mask >> index & 1 == 1).map(|index| terms[index]).collect()
    })
}

/// For a sum or difference of a pattern that may fuse with a product: its position and its factors.
fn contracted_product(subject: Subject, term: TermId) -> Option<(usize, &'static [TermId])> {
    let contracts = |term: TermId, ops: &[Op]| match subject.kind(term) {
        TermKind::Operation { op, operands, attributes }
            if ops.contains(op) && attributes.flags.contains(Flags::CONTRACT) =>
        {
            Some(&operands[..])
        }
        _ => None,
    };
    let operands = contracts(term, &[Op::FADD, Op::FSUB])?;
    let product = |position: usize| Some((position, contracts(operands[position], &[Op::FMUL])?));
    product(0).or_else(|| product(1)).filter(|_| subject.rule.body.terms[term].matched)
}

struct Evaluation<'a, D: Domain> {
    subject: Subject,
    case: &'a Case,
    domain: &'a mut D,
    trace: Trace<'a, D>,
    values: Vec<Values<D::Bits>>,
}

impl<'t, D: Domain> Evaluation<'t, D> {
    fn run(
        instance: &Instance,
        domain: &mut D,
        source: Source<D>,
        fused: &[TermId],
    ) -> Result<Ledger<D::Bits>, Stop> {
        let (subject, case) = (instance.subject, &instance.case);
        let trace = Trace::new(domain, source, subject);
        let values = vec![Values::new(); case.choices.len()];
        let mut this = Evaluation { subject, case, domain, trace, values };
        for term in subject.terms(true) {
            this.values[term] = this.term(term, fused.contains(&term))?;
            if let (TermKind::Operation { .. }, Some(_), Some(value)) =
                (subject.kind(term), case.choices[term].fact, this.values[term].first().cloned())
            {
                this.assume_known(term, &value.bits);
            }
        }
        this.trace.end_pattern(this.domain);
        for term in subject.terms(false) {
            this.values[term] = match (subject.kind(term), &instance.built) {
                (TermKind::Build { .. }, Some(built)) => {
                    built::evaluate(subject, built, this.domain, &mut this.trace, &this.values)?
                }
                _ => this.term(term, fused.contains(&term))?,
            };
        }
        if instance.reads_guards {
            this.symbolic().assume_guards()?;
        }
        this.compare_results();
        Ok(this.trace.finish(this.domain))
    }

    fn symbolic(&mut self) -> Symbolic<'_, 't, D> {
        let Evaluation { subject, case, domain, trace, values } = self;
        Symbolic { subject: *subject, case, domain, trace, values }
    }

    fn interpreter(&self) -> Interpreter<'static> {
        Interpreter { description: self.subject.description() }
    }

    fn compare_results(&mut self) {
        let (subject, domain, ledger) = (self.subject, &mut *self.domain, &mut self.trace.ledger);
        let (root, ty) = (subject.rule.root, subject.type_of(self.case, subject.rule.root));
        if self.case.choices[root].flags.contains(Flags::UNUSED) {
            return;
        }
        // Only arithmetic is free to choose its NaN. Whatever moves bits must keep them.
        let is_arithmetic = |term| {
            matches!(*subject.kind(term), TermKind::Operation { op, .. }
                if op >= Op::FPEXT && !matches!(op, Op::FNEG | Op::FABS | Op::FCOPYSIGN)
                    && (op <= Op::FPOW || op.signature().is_none()))
        };
        let lane = ty.lane();
        let has_any_nan = lane.is_float() && subject.terms(true).any(is_arithmetic);
        let has_any_zero = lane.is_float() && self.case.choices[root].flags.contains(Flags::NSZ);
        for (expected, &result) in self.values[root].iter().zip(&subject.rule.body.results) {
            let width = domain.width(&expected.bits);
            let actual = self.values[result][0].resized(domain, width);
            // Each lane may choose its own NaN or zero, and is a smaller question for a solver.
            let step = if ty.is_vector() { lane.bits() } else { width };
            for start in (0..width).step_by(step as usize) {
                let [expected, actual] =
                    [expected, &actual].map(|all| all.slice(domain, start, step));
                ledger.compare(domain, "the value", [&expected, &actual]);
                for (applies, cond) in [(has_any_nan, Cond::FUno), (has_any_zero, Cond::FOeq)] {
                    if applies {
                        let (zero, mask) = (domain.constant(step, 0), actual.mask(domain));
                        let mut is_alike = domain.is(Cond::Eq, &mask, 0);
                        for value in [&expected, &actual] {
                            let is_such = domain.compare_floats(cond, lane, &value.bits, &zero);
                            is_alike = domain.both(&is_alike, &is_such);
                        }
                        ledger.excuse(domain, &is_alike);
                    }
                }
                // The x87 has two encodings for some numbers, and arithmetic may give either.
                if has_any_nan && lane == Type::F80 && actual.undefined.is_none() {
                    let zero = domain.constant(step, 0);
                    let is_same =
                        domain.compare_floats(Cond::FOeq, lane, &expected.bits, &actual.bits);
                    let is_zero = domain.compare_floats(Cond::FOeq, lane, &actual.bits, &zero);
                    let is_alike = domain.unless(&is_same, &is_zero);
                    ledger.excuse(domain, &is_alike);
                }
            }
        }
    }

    /// The bits that are left if what a hook was told of them is made true.
    fn made_true(&mut self, bits: D::Bits, fact: Option<Argument>) -> D::Bits {
        let width = self.domain.width(&bits);
        match fact {
            Some(Argument::Address(address)) => {
                let zeros = (1..width.min(64)).take_while(|power| address.is_aligned(1 << power));
                self.domain.with(Op::AND, &bits, -1 << zeros.count())
            }
            Some(Argument::Known(known)) if width <= 64 => {
                let used = (1..width).find(|&used| known.fits_signed(used)).unwrap_or(width);
                let low = self.domain.slice(&bits, 0, used);
                let extended = self.domain.extend(&low, width, true);
                self.domain.with(Op::AND, &extended, (!known.zeros()).signed() as i128)
            }
            _ => bits,
        }
    }

    /// What a hook was told of a computed value can only be assumed.
    fn assume_known(&mut self, term: TermId, bits: &D::Bits) {
        let truthful = self.made_true(bits.clone(), self.case.choices[term].fact);
        let is_true = self.domain.compare(Cond::Eq, bits, &truthful);
        self.trace.ledger.assume(self.domain, &is_true);
    }

    /// An exact division is poison for all but a few dividends. This rounds its dividend to one of
    /// those, and leaves any other input alone.
    fn made_divisible(&mut self, term: TermId, bits: D::Bits) -> D::Bits {
        let (root, choices) = (self.subject.rule.root, &self.case.choices);
        if let TermKind::Operation { op: op @ (Op::SDIV | Op::UDIV), ref operands, .. } =
            *self.subject.kind(root)
            && operands[0] == term
            && choices[root].flags.contains(Flags::EXACT)
            && let Some(Argument::Const(divisor)) = choices[operands[1]].fact
        {
            let quotient = self.domain.with(op, &bits, divisor.signed() as i128);
            let multiple = self.domain.with(Op::MUL, &quotient, divisor.signed() as i128);
            self.assume_known(term, &multiple);
            return multiple;
        }
        bits
    }

    fn input(&mut self, term: TermId, binding: Binding) -> D::Bits {
        let (subject, case) = (self.subject, self.case);
        let ty =
            if binding == Binding::Label { subject.pointer() } else { subject.type_of(case, term) };
        let drawn = self.trace.draw(self.domain, Unknown::Input(term), ty);
        let bits = self.made_true(drawn, case.choices[term].fact);
        let bits = self.made_divisible(term, bits);
        if binding == Binding::Const {
            for range in subject.promised(case, term).into_iter().chain(subject.field_ranges(term))
            {
                let is_within = self.domain.is_within(&bits, range);
                self.trace.ledger.assume(self.domain, &is_within);
            }
        }
        self.trace.ledger.inputs.push((Unknown::Input(term), ty, bits.clone()));
        bits
    }

    /// The value of a term in a register or a part of `width` bits.
    fn sized(&mut self, term: TermId, width: u32) -> Value<D::Bits> {
        self.values[term][0].resized(self.domain, width)
    }

    fn term(&mut self, term: TermId, is_fused: bool) -> Result<Values<D::Bits>, Stop> {
        let (subject, tables) = (self.subject, self.subject.tables());
        let width = subject.type_of(self.case, term).bits();
        if let Some(number) = subject.number(self.case, term)? {
            return Ok(smallvec![Value::defined(self.domain.constant(width, number as i128))]);
        }
        let value = match *subject.kind(term) {
            TermKind::Input { binding, .. } => Value::defined(self.input(term, binding)),
            TermKind::Operation { op, ref operands, ref attributes } => {
                return self.operation(term, op, operands, attributes, is_fused);
            }
            TermKind::Instruction { index, ref operands, .. } => {
                return self.instruction(index, operands);
            }
            TermKind::Output { of, index } => {
                let hidden = match *subject.kind(of) {
                    TermKind::Instruction { index: own, .. } => {
                        let earlier = &subject.description().instructions[own].visible[..index];
                        earlier.iter().filter(|&&is_visible| !is_visible).count()
                    }
                    _ => 0,
                };
                self.values[of][index - hidden].clone()
            }
            TermKind::Materialized(constant) => self.values[constant][0].clone(),
            TermKind::Undefined => Value::unspecified(self.domain, width),
            TermKind::UndefinedIn { .. } => Value::unspecified(self.domain, REGISTER_BITS),
            TermKind::NoRegister => Value::defined(self.domain.constant(REGISTER_BITS, 0)),
            TermKind::Register(_) if is_ignored(subject, term) => {
                Value::unspecified(self.domain, REGISTER_BITS)
            }
            TermKind::Register(register) => {
                let mut constants = subject.description().constant_registers.iter();
                let Some(&(_, value)) = constants.find(|own| own.0 as usize == register) else {
                    return Err(Stop::Opaque(format!("it reads `{}`", tables.registers[register])));
                };
                Value::defined(self.domain.constant(REGISTER_BITS, value as i128))
            }
            TermKind::Relocated { symbol, relocation } => {
                let (meaning, symbol) = (
                    &subject.description().relocations[relocation].meaning,
                    &self.values[symbol][0],
                );
                return self.interpreter().meaning(
                    self.domain,
                    &mut self.trace,
                    meaning,
                    &[symbol],
                    &[],
                );
            }
            // The pool holds each constant once.
            TermKind::Pooled(constant) => {
                match (0..term).find(|&earlier| subject.kind(earlier) == subject.kind(term)) {
                    Some(earlier) => self.values[earlier][0].clone(),
                    None => self.trace.allocate(self.domain, self.values[constant][0].clone()),
                }
            }
            TermKind::Scratch => {
                let contents = Value::unspecified(self.domain, 8 * SCRATCH_BYTES);
                self.trace.allocate(self.domain, contents)
            }
            TermKind::CopyTo { value, class } => self.sized(value, tables.classes[class].bits),
            TermKind::Extract { whole, class, part } => {
                let (whole, part) =
                    (self.sized(whole, tables.classes[class].bits), &tables.subregs[part]);
                whole.slice(self.domain, part.start, part.end - part.start)
            }
            TermKind::Sequence { class, ref parts, rest } => {
                let width = tables.classes[class].bits;
                let around = match rest {
                    Rest::Undefined => Value::unspecified(self.domain, width),
                    Rest::Zero => Value::defined(self.domain.constant(width, 0)),
                    Rest::Of(whole) => self.sized(whole, width),
                };
                parts.iter().fold(around, |whole, &(part, value)| {
                    let part = &tables.subregs[part];
                    let value = self.sized(value, part.end - part.start);
                    whole.insert(self.domain, part.start, &value)
                })
            }
            TermKind::Library => {
                return Err(Stop::Opaque("it calls the run-time library".to_owned()));
            }
            TermKind::Transform(ref call) => Value::defined(self.symbolic().transform(term, call)?),
            TermKind::Literal(_) | TermKind::Build { .. } => {
                unreachable!("literals are numbers, and an instance holds what Rust has built")
            }
        };
        Ok(smallvec![value])
    }

    fn instruction(&mut self, index: usize, operands: &[TermId]) -> Result<Values<D::Bits>, Stop> {
        let subject = self.subject;
        // No guard sees the number that the linker puts in a field.
        let (all, mut position) = (subject.tables().instructions, 0);
        for (&operand, parts) in
            operands.iter().zip(&subject.description().instructions[index].compounds)
        {
            let kind = &all[index].operands[position];
            position += parts.map_or(1, |parts| all[parts].operands.len());
            if let (&TermKind::Relocated { relocation, .. }, &OperandInfo::Immediate(field)) =
                (subject.kind(operand), kind)
                // The linker checks that a whole address is in reach, as for a plain symbol.
                && !matches!(&subject.description().relocations[relocation].meaning, Meaning::Stated(body) if body.results == [0])
                && let Some(range) = subject.description().fields[field as usize].range
            {
                let fits = self.domain.is_within(&self.values[operand][0].bits, range);
                self.trace
                    .ledger
                    .forbid("a relocation does not fit in its field", self.domain.not(&fits));
            }
        }
        let values: SmallVec<[&Value<D::Bits>; 6]> =
            operands.iter().map(|&operand| &self.values[operand][0]).collect();
        self.interpreter().instruction(self.domain, &mut self.trace, index, &values)
    }

    /// The attributes of an operation in this case, and the index of its condition or ordering.
    fn settled(
        &self,
        term: TermId,
        op: Op,
        written: &TermAttributes,
    ) -> Result<(TermAttributes, usize), Stop> {
        let (subject, choices) = (self.subject, &self.case.choices);
        let (own, root) = (&choices[term], &choices[subject.rule.root]);
        if subject.rule.body.terms[term].matched {
            let (narrow, space, flags) = (own.narrow, Some(own.space), own.flags);
            return Ok((TermAttributes { narrow, space, flags, ..*written }, own.code));
        }
        let code = match written.code_from {
            Some(from) => {
                subject.number(self.case, from)?.map_or(choices[from].code, |code| code as usize)
            }
            None if written.codes != 0 => written.codes.trailing_zeros() as usize,
            None if subject.attributes_of(op) == Attributes::None => 0,
            None => root.code,
        };
        let narrow = if written.narrow == Narrow::Any { root.narrow } else { written.narrow };
        Ok((TermAttributes { narrow, space: Some(root.space), ..*written }, code))
    }

    fn operation(
        &mut self,
        term: TermId,
        op: Op,
        operands: &[TermId],
        written: &TermAttributes,
        is_fused: bool,
    ) -> Result<Values<D::Bits>, Stop> {
        let (subject, interpreter) = (self.subject, self.interpreter());
        let (attributes, code) = self.settled(term, op, written)?;
        let ty = subject.type_of(self.case, term);
        let types: SmallVec<[Type; 4]> =
            operands.iter().map(|&operand| subject.type_of(self.case, operand)).collect();
        let Evaluation { domain, trace, values, .. } = self;
        let mut apply = |op, operands: &[&Value<D::Bits>]| {
            interpreter.apply(*domain, trace, (op, ty, &attributes), code, operands, &types)
        };
        let value = |term: TermId| &values[term][0];
        let given: SmallVec<[&Value<D::Bits>; 4]> =
            operands.iter().map(|&term| value(term)).collect();
        match contracted_product(subject, term).filter(|_| is_fused) {
            Some((position, factors)) => {
                let mut fused = [value(factors[0]), value(factors[1]), given[1 - position]];
                let subtracted = if position == 0 { 2 } else { 0 };
                let negated = apply(Op::FNEG, &[fused[subtracted]])?;
                if op == Op::FSUB {
                    fused[subtracted] = &negated[0];
                }
                apply(Op::FMA, &fused)
            }
            None if op == Op::FMULADD && !is_fused => {
                let product = apply(Op::FMUL, &given[..2])?;
                apply(Op::FADD, &[&product[0], given[2]])
            }
            None => apply(op, &given),
        }
    }
}
