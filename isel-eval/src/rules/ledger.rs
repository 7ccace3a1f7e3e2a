//! What the evaluation of a case draws, assumes and finds.

use super::logic::Logic;
use isel_ops::describe::TermId;
use isel_ops::meaning::{Domain, Value};
use isel_ops::{Cond, Type};

/// Something that a rule must be right for, whatever its value is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Unknown {
    Input(TermId),
    /// What the nth piece of memory holds at first.
    Contents(usize),
    /// Where the nth piece of memory lies, if the result brings it along.
    Address(usize),
    /// Which bits of a term the builder knows to be zero, if they are.
    Facts(TermId),
    /// At a call of Rust, the nth condition that cannot be read.
    Unread(usize, usize),
}

/// Gives the bits of an unknown: the same ones each time that it is asked.
pub type Source<'s, D> = &'s mut dyn FnMut(&mut D, Unknown, Type) -> <D as Domain>::Bits;

/// One way in which a result can fail its pattern.
pub struct Mismatch<B> {
    pub what: &'static str,
    pub occurs: B,
    /// What the pattern has there, and what the result has.
    pub values: Option<[Value<B>; 2]>,
}

pub struct Ledger<B> {
    /// Whether the inputs are possible, and the pattern's behaviour is defined for them.
    pub applies: B,
    pub inputs: Vec<(Unknown, Type, B)>,
    pub mismatches: Vec<Mismatch<B>>,
}

impl<B: Clone> Ledger<B> {
    pub fn new<D: Domain<Bits = B>>(domain: &mut D) -> Ledger<B> {
        Ledger { applies: domain.truth(true), inputs: Vec::new(), mismatches: Vec::new() }
    }

    pub fn assume<D: Domain<Bits = B>>(&mut self, domain: &mut D, condition: &B) {
        self.applies = domain.both(&self.applies, condition);
    }

    pub fn forbid(&mut self, what: &'static str, occurs: B) {
        self.mismatches.push(Mismatch { what, occurs, values: None });
    }

    pub fn compare<D: Domain<Bits = B>>(
        &mut self,
        domain: &mut D,
        what: &'static str,
        [expected, actual]: [&Value<B>; 2],
    ) {
        let occurs = domain.departs(expected, actual);
        let values = Some([expected.clone(), actual.clone()]);
        self.mismatches.push(Mismatch { what, occurs, values });
    }

    /// Excuses the last mismatch where `condition` holds.
    pub fn excuse<D: Domain<Bits = B>>(&mut self, domain: &mut D, condition: &B) {
        if let Some(last) = self.mismatches.last_mut() {
            last.occurs = domain.unless(&last.occurs, condition);
        }
    }

    /// A pattern that acts on undefined bits may do anything; a result must not act on any.
    pub fn require_defined<D: Domain<Bits = B>>(
        &mut self,
        domain: &mut D,
        value: &Value<B>,
        in_pattern: bool,
    ) -> B {
        if let Some(mask) = &value.undefined {
            let is_defined = domain.is(Cond::Eq, mask, 0);
            if in_pattern {
                self.assume(domain, &is_defined);
            } else {
                self.forbid("an effect depends on undefined bits", domain.not(&is_defined));
            }
        }
        value.bits.clone()
    }

    pub fn is_wrong<D: Domain<Bits = B>>(&self, domain: &mut D) -> B {
        let none = domain.truth(false);
        let any = self.mismatches.iter().fold(none, |any, next| domain.either(&any, &next.occurs));
        domain.both(&self.applies, &any)
    }
}
