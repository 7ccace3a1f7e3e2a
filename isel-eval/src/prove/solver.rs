//! Talks to one Z3 process.

use super::bit_vectors::BitVectors;
use super::congruence;
use super::integers::Integers;
use super::terms::{Node, Term, Terms};
use super::theory::{Theory, Writer};
use crate::numbers::Bits;
use crate::rules::ledger::Unknown;
use easy_smt::{Context, ContextBuilder, SExpr};
use isel_ops::meaning::Domain;
use num_bigint::BigInt;
use rustc_hash::FxHashMap;
use std::io;
use std::time::Duration;

/// A context keeps all that was ever written to it, so it is replaced after this many terms.
const TERMS_PER_PROCESS: usize = 300_000;

/// The value of each unknown that matters, by its width.
pub type Model = FxHashMap<(Unknown, u32), Bits>;

pub enum Answer {
    Never,
    Example(Model),
    TimedOut,
}

/// When the solver gives a question up.
#[derive(Clone, Copy)]
pub enum Limit {
    Time(Duration),
    /// Z3's own count of its steps.
    Resources(u32),
}

pub struct Solver {
    context: Context,
    limit: Limit,
    /// It was asked something since it was last reset.
    has_history: bool,
    stated: usize,
}

impl Solver {
    pub fn start(limit: Limit) -> io::Result<Solver> {
        let mut context = ContextBuilder::new().with_z3_defaults().build()?;
        if let Limit::Time(timeout) = limit {
            let milliseconds = timeout.as_millis().clamp(1, i32::MAX as u128);
            context.set_option(":timeout", context.numeral(milliseconds))?;
        }
        // Otherwise a conversion out of range gives a function that the SAT solver cannot take.
        context.set_option(":rewriter.hi_fp_unspecified", context.true_())?;
        // The older of its two solvers for arithmetic is several times faster on these formulas.
        context.set_option(":smt.arith.solver", context.numeral(2))?;
        Ok(Solver { context, limit, has_history: false, stated: 0 })
    }

    /// Z3's count of steps depends on the terms that it has seen, and so on which rules this solver
    /// happened to get before.
    pub fn begin_rule(&mut self) -> io::Result<()> {
        if self.has_history && matches!(self.limit, Limit::Resources(_)) {
            self.command(self.context.list(vec![self.context.atom("reset")]))?;
            self.has_history = false;
        }
        Ok(())
    }

    /// Looks for values of the unknowns that make `goal`, a term of one bit, one.
    pub fn satisfy(&mut self, terms: &Terms, goal: Term) -> io::Result<Answer> {
        if terms.is_zero(&goal) {
            return Ok(Answer::Never);
        }
        let may_restart = !self.has_history || matches!(self.limit, Limit::Time(_));
        if may_restart && self.stated > TERMS_PER_PROCESS {
            *self = Solver::start(self.limit)?;
        }
        self.has_history = true;
        let all = terms.below(goal);
        self.stated += all.len();
        if Integers::suit(terms, &all) {
            return self.ask::<Integers>(terms, &all, goal, &[]);
        }
        let circuits = congruence::circuits(terms, &all);
        if !circuits.is_empty()
            && let Answer::Never = self.ask::<BitVectors>(terms, &all, goal, &circuits)?
        {
            return Ok(Answer::Never);
        }
        self.ask::<BitVectors>(terms, &all, goal, &[])
    }

    /// Of the `circuits`, the solver only learns that they are functions.
    fn ask<T: Theory>(
        &mut self,
        terms: &Terms,
        all: &[Term],
        goal: Term,
        circuits: &[Term],
    ) -> io::Result<Answer> {
        self.context.push()?;
        // A `let` for each depth keeps the formula as small as the graph, and shallow.
        let (mut depths, mut levels) = (FxHashMap::default(), Vec::<Vec<SExpr>>::new());
        let (mut theory, mut unknowns) = (T::default(), Vec::new());
        for &term in all {
            let writer = Writer(&self.context);
            let (name, width) = (writer.name(term), terms.width(&term));
            let definition =
                if circuits.contains(&term) { None } else { theory.state(&writer, terms, term) };
            let Some(definition) = definition else {
                let declaration = writer.call("declare-const", &[name, T::sort(&writer, width)]);
                let constraint = T::constraint(&writer, name, width);
                self.command(declaration)?;
                constraint.map_or(Ok(()), |constraint| self.context.assert(constraint))?;
                if let Node::Unknown(unknown) = *terms.node(term) {
                    unknowns.push(((unknown, width), name));
                }
                continue;
            };
            let operands = terms.node(term).operands();
            let depth =
                operands.iter().filter_map(|own| depths.get(own)).max().copied().unwrap_or(0);
            depths.insert(term, depth + 1);
            levels.resize(levels.len().max(depth + 1), Vec::new());
            levels[depth].push(self.context.list(vec![name, definition]));
        }
        let writer = Writer(&self.context);
        let bind = |body, level| writer.call("let", &[writer.0.list(level), body]);
        let mut conditions = congruence::conditions(&writer, terms, circuits);
        conditions.push(T::is_set(&writer, writer.name(goal)));
        let formula = levels.into_iter().rev().fold(writer.call("and", &conditions), bind);
        let tactics: Vec<SExpr> = T::TACTICS.iter().map(|tactic| writer.atom(tactic)).collect();
        let check = writer.call("check-sat-using", &[writer.call("then", &tactics)]);
        self.context.assert(formula)?;
        let answer = match self.check(check)?.as_str() {
            "unsat" => Answer::Never,
            "sat" => Answer::Example(self.model(&unknowns)?),
            _ => Answer::TimedOut,
        };
        self.context.pop()?;
        Ok(answer)
    }

    /// A limit on resources that stays in force would also cancel the commands that follow.
    fn check(&mut self, check: SExpr) -> io::Result<String> {
        let Limit::Resources(steps) = self.limit else { return self.command(check) };
        self.context.set_option(":rlimit", self.context.numeral(steps))?;
        let answer = self.command(check)?;
        self.context.set_option(":rlimit", self.context.numeral(0))?;
        Ok(answer)
    }

    fn command(&mut self, command: SExpr) -> io::Result<String> {
        self.context.raw_send(command)?;
        let reply = self.context.raw_recv()?;
        match self.context.get_atom(reply) {
            Some(word) => Ok(word.to_owned()),
            None => Err(self.unexpected(reply)),
        }
    }

    fn unexpected(&self, reply: SExpr) -> io::Error {
        io::Error::other(format!("it answered {}", self.context.display(reply)))
    }

    fn model(&mut self, unknowns: &[((Unknown, u32), SExpr)]) -> io::Result<Model> {
        let values = self.context.get_value(unknowns.iter().map(|unknown| unknown.1).collect())?;
        let mut model = Model::default();
        for (&((unknown, width), _), (_, value)) in unknowns.iter().zip(values) {
            let text = self.context.get_atom(value).unwrap_or_default();
            let (digits, radix) = match text.split_at_checked(2) {
                Some(("#x", digits)) => (digits, 16),
                Some(("#b", digits)) => (digits, 2),
                _ => (text, 10),
            };
            let number = BigInt::parse_bytes(digits.as_bytes(), radix);
            let number = number.ok_or_else(|| self.unexpected(value))?;
            model.insert((unknown, width), Bits::from_integer(width, number));
        }
        Ok(model)
    }
}
