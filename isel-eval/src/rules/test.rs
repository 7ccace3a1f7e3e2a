//! Tests a rule on edge values and seeded random ones.

use super::case::{Case, Subject};
use super::counterexample;
use super::evaluate::Instance;
use super::facts::{Effort, Search};
use super::hooks::Fixed;
use super::ledger::Unknown;
use super::report::Verdict;
use super::values;
use crate::interpreter::Stop;
use crate::numbers::{Bits, Numbers};
use fastrand::Rng;
use isel_core::__private::Argument;
use isel_ops::Type;
use isel_ops::describe::Origin;
use isel_ops::meaning::Domain;

/// The evaluations that the cases of a rule share. Each case gets at least one.
const TRIALS: usize = 256;
/// The same for a rule whose guard or result is Rust code that reads constants.
const TRIALS_WITH_RUST: usize = 1024;
/// The same for a rule that only restates a meaning.
const TRIALS_RESTATED: usize = 16;
/// The evaluations that each case of a sample gets, about.
const TRIALS_PER_CONSTANT: usize = 4;

/// A generator that depends on the rule's name alone, so that other rules do not change its inputs.
pub fn random_for(subject: Subject) -> Rng {
    let mix = |seed: u64, byte: u8| Rng::with_seed(seed ^ byte as u64).u64(..);
    Rng::with_seed(subject.rule.name.bytes().fold(0, mix))
}

pub fn test(subject: Subject) -> Verdict {
    let (mut random, shapes) = (random_for(subject), subject.shapes());
    let trials = match subject.rule.origin {
        Origin::Meaning => TRIALS_RESTATED,
        _ if subject.fixed_terms(Fixed::ForGuards).is_empty() => TRIALS,
        _ => TRIALS_WITH_RUST,
    };
    let trials = trials.div_ceil(shapes.len().max(1));
    let mut verdict = Verdict::Unexercised;
    for shape in &shapes {
        match test_shape(subject, shape, trials, &mut random) {
            Ok(true) if verdict == Verdict::Unexercised => verdict = Verdict::Tested,
            Ok(_) => {}
            Err(Stop::Opaque(reason)) => verdict = Verdict::Opaque(reason),
            Err(fault) => return Verdict::of_stop(fault),
        }
    }
    verdict
}

/// Whether the rule applied to any of the inputs.
fn test_shape(
    subject: Subject,
    shape: &Case,
    trials: usize,
    random: &mut Rng,
) -> Result<bool, Stop> {
    let effort = Effort { all_up_to: trials.max(64), sample: trials.div_ceil(TRIALS_PER_CONSTANT) };
    let cases = Search::new(subject, shape, Fixed::AllConstants).cases(effort, random)?;
    let mut has_applied = false;
    for case in &cases {
        let in_case = |stop| counterexample::with_case(subject, case, stop);
        let Some(instance) = Instance::new(subject, case.clone()).map_err(in_case)? else {
            continue;
        };
        for _ in 0..trials.div_ceil(cases.len()) {
            let mut inputs = Inputs::new(case, random);
            let outcome = instance
                .evaluate(&mut Numbers, &mut |_, unknown, ty| inputs.get(unknown, ty))
                .map_err(in_case)?;
            if outcome.is_wrong.low() != 0 {
                return Err(Stop::Fault(counterexample::describe(&instance, &outcome.ledger)));
            }
            has_applied |= outcome.ledger.applies.low() != 0;
        }
    }
    Ok(has_applied)
}

/// The values of one trial.
struct Inputs<'r> {
    random: &'r mut Rng,
    /// The case's constants, and then the values that were drawn.
    earlier: Vec<(Option<Unknown>, i128)>,
}

impl<'r> Inputs<'r> {
    fn new(case: &Case, random: &'r mut Rng) -> Inputs<'r> {
        let constants = case.choices.iter().filter_map(|choice| match choice.fact {
            Some(Argument::Const(constant)) => Some((None, constant.signed() as i128)),
            _ => None,
        });
        Inputs { random, earlier: constants.collect() }
    }

    fn get(&mut self, unknown: Unknown, ty: Type) -> Bits {
        if let Some(&(_, value)) = self.earlier.iter().find(|own| own.0 == Some(unknown)) {
            return Numbers.constant(ty.bits(), value);
        }
        let value = match (unknown, self.random.choice(&self.earlier)) {
            // Two pieces of memory must not meet.
            (Unknown::Address(_), _) => self.random.i128(..),
            (_, Some(&(_, other))) if self.random.u8(..5) < 2 => {
                values::related(self.random, other, ty.bits())
            }
            _ => values::draw(self.random, ty),
        };
        self.earlier.push((Some(unknown), value));
        (128..ty.bits()).step_by(128).fold(
            Numbers.constant(ty.bits().min(128), value),
            |low, start| {
                let high =
                    Numbers.constant((ty.bits() - start).min(128), values::draw(self.random, ty));
                Numbers.concat(&high, &low)
            },
        )
    }
}
