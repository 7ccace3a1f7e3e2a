//! Proves one rule, by showing that no input makes any of its cases wrong.

use super::solver::{Answer, Model, Solver};
use super::terms::{Term, Terms};
use super::twins;
use crate::interpreter::Stop;
use crate::numbers::{Bits, Numbers};
use crate::rules::case::{Case, Subject};
use crate::rules::evaluate::{Instance, Outcome};
use crate::rules::facts::{Effort, Search};
use crate::rules::hooks::Fixed;
use crate::rules::ledger::Unknown;
use crate::rules::logic::Logic;
use crate::rules::{Verdict, counterexample, symbolic, test};
use isel_core::__private::Argument;
use isel_ops::describe::{Origin, TermId};
use isel_ops::{Cond, Type};
use std::io;

/// Constants with up to this many combinations are all tried.
const FEW: usize = 8192;
/// With up to this many, that is quicker than to read the Rust.
const VERY_FEW: usize = 64;
/// The most constants that the solver is asked to list.
const LISTED: usize = 200;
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
        && proof.is_complete(Fixed::ForResult, VERY_FEW)
        && proof.attempt(Plan::Facts(Fixed::ForResult))? == Verdict::Proved
    {
        return Ok(Verdict::Proved);
    }
    if !proof.is_complete(Fixed::ForGuards, VERY_FEW)
        && !subject.is_built()
        && let Some(verdict) = proof.by_reading()?
    {
        return Ok(verdict);
    }
    Ok(match proof.attempt(Plan::Facts(Fixed::ForGuards))? {
        Verdict::Proved if !proof.is_complete(Fixed::ForGuards, FEW) => Verdict::Sampled,
        Verdict::TimedOut => match test::test(subject) {
            wrong @ Verdict::Wrong(_) => wrong,
            _ => Verdict::TimedOut,
        },
        verdict => verdict,
    })
}

/// What becomes of the constants that Rust reads.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Plan {
    /// Those of this level get values, all of them or a sample.
    Facts(Fixed),
    /// They stay unknown, but for those that have at most this many values together.
    Read(u64),
    /// The solver lists all values that the guards accept.
    Listed,
}

struct Proof<'a> {
    subject: Subject,
    shapes: &'a [Case],
    effort: Effort,
    solver: &'a mut Solver,
}

impl Proof<'_> {
    fn is_complete(&self, level: Fixed, all_up_to: usize) -> bool {
        let effort = Effort { all_up_to, ..self.effort };
        self.shapes.iter().all(|shape| Search::new(self.subject, shape, level).is_complete(effort))
    }

    /// `None` if reading the rule's Rust decides nothing.
    fn by_reading(&mut self) -> io::Result<Option<Verdict>> {
        let (subject, mut random) = (self.subject, test::random_for(self.subject));
        let effort = Effort { all_up_to: VERY_FEW, sample: LEAST_SAMPLE };
        let mut is_exercised = false;
        for shapes in self.shapes.chunk_by(|a, b| a.types == b.types) {
            let cases =
                Search::new(subject, &shapes[0], Fixed::ForGuards).cases(effort, &mut random);
            let Ok(cases) = cases else { return Ok(None) };
            if !cases.iter().all(|case| symbolic::reads_faithfully(subject, case).unwrap_or(false))
            {
                return Ok(None);
            }
            is_exercised |= !cases.is_empty();
        }
        for plan in [Plan::Read(0), Plan::Listed, Plan::Read(VERY_FEW as u64)] {
            match self.attempt(plan)? {
                Verdict::Proved if !is_exercised => return self.if_exercised(),
                verdict @ (Verdict::Proved | Verdict::Wrong(_)) => return Ok(Some(verdict)),
                Verdict::TimedOut if !self.is_complete(Fixed::ForGuards, FEW) => {}
                _ => break,
            }
        }
        Ok(None)
    }

    /// A proof counts if the solver knows of an input that the real guards accept.
    fn if_exercised(&mut self) -> io::Result<Option<Verdict>> {
        for shape in self.shapes {
            let mut terms = Terms::default();
            if let Ok(Some((_, outcome))) = self.formula(&mut terms, shape, true)
                && let Answer::Example(model) =
                    self.solver.satisfy(&terms, outcome.ledger.applies)?
                && !self.cases_around(shape, &model).is_empty()
            {
                return Ok(Some(Verdict::Proved));
            }
        }
        Ok(None)
    }

    /// The cases with the constants of an example that the real guards accept.
    fn cases_around(&self, shape: &Case, model: &Model) -> Vec<Case> {
        let value_of = |term: TermId, ty: Type| match shape.choices[term].fact {
            Some(Argument::Const(fixed)) => fixed.signed(),
            _ => model.get(&(Unknown::Input(term), ty.bits())).map_or(0, |bits| bits.low() as i64),
        };
        let search = Search::new(self.subject, shape, Fixed::ForGuards).around(value_of);
        search.cases(self.effort, &mut test::random_for(self.subject)).unwrap_or_default()
    }

    /// All cases of a shape, unless they are too many or the guards read more than constants.
    fn listed(&mut self, shape: &Case) -> io::Result<Option<Vec<Case>>> {
        let (mut terms, mut cases) = (Terms::default(), Vec::new());
        let constants = Search::new(self.subject, shape, Fixed::ForGuards).constants();
        let (Some(constants), Ok(Some((_, outcome)))) =
            (constants, self.formula(&mut terms, shape, true))
        else {
            return Ok(None);
        };
        let mut is_new = outcome.ledger.applies;
        for _ in 0..LISTED {
            let model = match self.solver.satisfy(&terms, is_new)? {
                Answer::Never => return Ok(Some(cases)),
                Answer::TimedOut => break,
                Answer::Example(model) => model,
            };
            let mut differs = terms.truth(false);
            for &term in &constants {
                let key = (Unknown::Input(term), self.subject.type_of(shape, term).bits());
                let (unknown, value) =
                    (terms.unknown(key.0, key.1), model.get(&key).map_or(0, Bits::low));
                let own = terms.is(Cond::Ne, &unknown, value as i128);
                differs = terms.either(&differs, &own);
            }
            is_new = terms.both(&is_new, &differs);
            cases.extend(self.cases_around(shape, &model));
        }
        Ok(None)
    }

    fn attempt(&mut self, plan: Plan) -> io::Result<Verdict> {
        let (subject, mut random) = (self.subject, test::random_for(self.subject));
        let mut verdict = Verdict::Unexercised;
        let batch_size = match plan {
            _ if subject.is_built() => 1,
            Plan::Facts(level) if subject.fixed_terms(level).is_empty() => BATCH,
            Plan::Read(0) => BATCH,
            _ => BATCH_OF_CONSTANTS,
        };
        for shapes in self.shapes.chunk_by(|a, b| a.types == b.types) {
            let mut cases = Vec::new();
            for shape in shapes {
                let search = match plan {
                    Plan::Facts(level) => Search::new(subject, shape, level),
                    Plan::Read(most) => {
                        Search::new(subject, shape, Fixed::ForGuards).only_narrow(most)
                    }
                    Plan::Listed => {
                        let Some(all) = self.listed(shape)? else { return Ok(Verdict::TimedOut) };
                        cases.extend(all);
                        continue;
                    }
                };
                match search.cases(self.effort, &mut random) {
                    Ok(accepted) => cases.extend(accepted),
                    Err(stop) => return Ok(Verdict::of_stop(stop)),
                }
            }
            for batch in cases.chunks(batch_size) {
                match self.batch(batch, matches!(plan, Plan::Read(_)))? {
                    Verdict::Unexercised => {}
                    Verdict::Proved if verdict != Verdict::Unexercised => {}
                    next @ (Verdict::Proved | Verdict::Opaque(_)) => verdict = next,
                    last => return Ok(last),
                }
            }
        }
        Ok(verdict)
    }

    fn batch(&mut self, cases: &[Case], reads_guards: bool) -> io::Result<Verdict> {
        let (mut terms, mut verdict) = (Terms::default(), Verdict::Proved);
        let (mut instances, mut any_is_wrong) = (Vec::new(), terms.truth(false));
        for case in cases {
            match self.formula(&mut terms, case, reads_guards) {
                Ok(None) => {}
                Ok(Some((instance, outcome))) => {
                    // With operations that may fuse, the ledger is only one of several.
                    let is_wrong = match outcome.ledger.is_wrong(&mut terms) == outcome.is_wrong {
                        true => twins::is_wrong(&mut terms, &outcome.ledger),
                        false => outcome.is_wrong,
                    };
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
                .find_map(|instance| self.confirm(instance, &model))
                .map_or(Verdict::TimedOut, Verdict::Wrong),
        })
    }

    /// Describes the solver's example, if the case fails there with its real guards and transforms.
    fn confirm(&self, instance: &Instance, model: &Model) -> Option<String> {
        if !instance.reads_guards {
            return replay(instance, model);
        }
        let mut cases = self.cases_around(&instance.case, model).into_iter();
        cases.find_map(|case| replay(&Instance::new(self.subject, case).ok()??, model))
    }

    fn formula(
        &self,
        terms: &mut Terms,
        case: &Case,
        reads_guards: bool,
    ) -> Result<Option<(Instance, Outcome<Term>)>, Stop> {
        let Some(mut instance) = Instance::new(self.subject, case.clone())? else {
            return Ok(None);
        };
        instance.reads_guards = reads_guards;
        let outcome = instance
            .evaluate(terms, &mut |terms, unknown, ty| terms.unknown(unknown, ty.bits()))?;
        Ok(Some((instance, outcome)))
    }
}

/// Evaluates the solver's example on plain numbers, and describes it if the case fails there.
fn replay(instance: &Instance, model: &Model) -> Option<String> {
    let value = |key| model.get(&key).cloned().unwrap_or_else(|| Bits::new(key.1, 0));
    let outcome =
        instance.evaluate(&mut Numbers, &mut |_, unknown, ty| value((unknown, ty.bits()))).ok()?;
    (outcome.is_wrong.low() != 0).then(|| counterexample::describe(instance, &outcome.ledger))
}
