//! Proves one rule, by showing that no input makes any of its cases wrong.

use super::solver::{Answer, Model, Solver};
use super::terms::{Term, Terms};
use crate::interpreter::Stop;
use crate::numbers::{Bits, Numbers};
use crate::rules::case::{Case, Subject};
use crate::rules::evaluate::Instance;
use crate::rules::facts::{Effort, Search};
use crate::rules::hooks::Fixed;
use crate::rules::logic::Logic;
use crate::rules::{Verdict, counterexample, test};
use isel_ops::describe::Origin;
use std::io;

/// Constants with up to this many combinations are all tried.
const FEW: usize = 8192;
/// The size of the sample that the shapes of a rule share, and the least that each gets.
const SAMPLE: usize = 128;
const LEAST_SAMPLE: usize = 16;
/// How many cases go into one question. Those that differ only in their conditions share most of
/// their terms, and so the solver's work. Those with different constants share little.
const BATCH: usize = 128;
const BATCH_OF_CONSTANTS: usize = 4;

pub fn prove(subject: Subject, solver: &mut Solver) -> io::Result<Verdict> {
    solver.begin_rule()?;
    let mut shapes = subject.shapes();
    // Shifts of such widths take the solver minutes, so they are left to the rule test.
    if subject.rule.origin == Origin::AnyWidth {
        shapes.retain(|shape| shape.types.iter().all(|ty| ty.bits() <= 64));
    }
    let effort =
        Effort { all_up_to: FEW, sample: (SAMPLE / shapes.len().max(1)).max(LEAST_SAMPLE) };
    let mut proof = Proof { subject, shapes: &shapes, effort, solver };
    // A rule that is right even without its guards needs no sample of what they accept.
    if subject.fixed_terms(Fixed::ForResult) != subject.fixed_terms(Fixed::ForGuards)
        && proof.is_complete(Fixed::ForResult)
        && proof.attempt(Fixed::ForResult)? == Verdict::Proved
    {
        return Ok(Verdict::Proved);
    }
    Ok(match proof.attempt(Fixed::ForGuards)? {
        Verdict::Proved if !proof.is_complete(Fixed::ForGuards) => Verdict::Sampled,
        Verdict::TimedOut => match test::test(subject) {
            wrong @ Verdict::Wrong(_) => wrong,
            _ => Verdict::TimedOut,
        },
        verdict => verdict,
    })
}

struct Proof<'a> {
    subject: Subject,
    shapes: &'a [Case],
    effort: Effort,
    solver: &'a mut Solver,
}

impl Proof<'_> {
    fn is_complete(&self, level: Fixed) -> bool {
        self.shapes
            .iter()
            .all(|shape| Search::new(self.subject, shape, level).is_complete(self.effort))
    }

    fn attempt(&mut self, level: Fixed) -> io::Result<Verdict> {
        let (subject, mut random) = (self.subject, test::random_for(self.subject));
        let mut verdict = Verdict::Unexercised;
        let batch_size = match subject.fixed_terms(level).is_empty() {
            _ if subject.is_built() => 1,
            true => BATCH,
            false => BATCH_OF_CONSTANTS,
        };
        for shapes in self.shapes.chunk_by(|a, b| a.types == b.types) {
            let mut cases = Vec::new();
            for shape in shapes {
                match Search::new(subject, shape, level).cases(self.effort, &mut random) {
                    Ok(accepted) => cases.extend(accepted),
                    Err(stop) => return Ok(Verdict::of_stop(stop)),
                }
            }
            for batch in cases.chunks(batch_size) {
                match self.batch(batch)? {
                    Verdict::Unexercised => {}
                    Verdict::Proved if verdict != Verdict::Unexercised => {}
                    next @ (Verdict::Proved | Verdict::Opaque(_)) => verdict = next,
                    last => return Ok(last),
                }
            }
        }
        Ok(verdict)
    }

    fn batch(&mut self, cases: &[Case]) -> io::Result<Verdict> {
        let (mut terms, mut verdict) = (Terms::default(), Verdict::Proved);
        let (mut instances, mut any_is_wrong) = (Vec::new(), terms.truth(false));
        for case in cases {
            match self.formula(&mut terms, case) {
                Ok(None) => {}
                Ok(Some((instance, is_wrong))) => {
                    any_is_wrong = terms.either(&any_is_wrong, &is_wrong);
                    instances.push(instance);
                }
                Err(Stop::Opaque(reason)) => verdict = Verdict::Opaque(reason),
                Err(fault) => {
                    return Ok(Verdict::of_stop(counterexample::with_case(
                        self.subject,
                        case,
                        fault,
                    )));
                }
            }
        }
        Ok(match self.solver.satisfy(&terms, any_is_wrong)? {
            Answer::Never if instances.is_empty() && verdict == Verdict::Proved => {
                Verdict::Unexercised
            }
            Answer::Never => verdict,
            Answer::TimedOut => Verdict::TimedOut,
            // An example that rests on a function which the solver does not know decides nothing.
            Answer::Example(model) => (instances.iter())
                .find_map(|instance| replay(instance, &model))
                .map_or(Verdict::TimedOut, Verdict::Wrong),
        })
    }

    fn formula(&self, terms: &mut Terms, case: &Case) -> Result<Option<(Instance, Term)>, Stop> {
        let Some(instance) = Instance::new(self.subject, case.clone())? else { return Ok(None) };
        let outcome = instance
            .evaluate(terms, &mut |terms, unknown, ty| terms.unknown(unknown, ty.bits()))?;
        Ok(Some((instance, outcome.is_wrong)))
    }
}

/// Evaluates the solver's example on plain numbers, and describes it if the case fails there.
fn replay(instance: &Instance, model: &Model) -> Option<String> {
    let value = |key| model.get(&key).cloned().unwrap_or_else(|| Bits::new(key.1, 0));
    let outcome =
        instance.evaluate(&mut Numbers, &mut |_, unknown, ty| value((unknown, ty.bits()))).ok()?;
    (outcome.is_wrong.low() != 0).then(|| counterexample::describe(instance, &outcome.ledger))
}
