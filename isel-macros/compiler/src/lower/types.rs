//! Type inference: variables with sets of candidates, joined by union-find.

use crate::diagnostics::{Outcome, Problem, Severity};
use crate::machine::{Machine, TypeSet};
use isel_ops::Type;
use isel_ops::signature::Relation;
use proc_macro2::Span;

pub type Var = usize;

#[derive(Clone)]
pub struct Variable {
    parent: Var,
    pub candidates: TypeSet,
    /// What narrowed it last.
    pub reason: Span,
    pub marks: Marks,
}

/// What decides whether several candidates are a mistake.
#[derive(Clone, Copy, Default)]
pub struct Marks {
    /// The pattern tells which type it is.
    pub matched: bool,
    /// The author called it `T`, so means it to vary.
    pub named: bool,
    /// It is an operand or result of an instruction.
    pub in_class: bool,
    /// An operation has it.
    pub in_operation: bool,
    /// An operation has it whose meaning depends on more than its size.
    pub sensitive: bool,
}

pub struct Solver<'a> {
    machine: &'a Machine<'a>,
    variables: Vec<Variable>,
    relations: Vec<(Relation, Var, Var, Span)>,
}

pub fn spell(types: &[Type]) -> String {
    let names: Vec<String> = types.iter().map(Type::to_string).collect();
    match &names[..] {
        [] => "no type that has a class".to_owned(),
        [only] => only.clone(),
        [others @ .., last] => format!("{} or {last}", others.join(", ")),
    }
}

impl<'a> Solver<'a> {
    pub fn new(machine: &'a Machine<'a>) -> Self {
        Solver { machine, variables: Vec::new(), relations: Vec::new() }
    }

    pub fn fresh(&mut self, span: Span) -> Var {
        let parent = self.variables.len();
        self.variables.push(Variable {
            parent,
            candidates: self.machine.all_types(),
            reason: span,
            marks: Marks::default(),
        });
        parent
    }

    pub fn find(&self, mut var: Var) -> Var {
        while self.variables[var].parent != var {
            var = self.variables[var].parent;
        }
        var
    }

    pub fn get(&mut self, var: Var) -> &mut Variable {
        let root = self.find(var);
        &mut self.variables[root]
    }

    pub fn types(&self, var: Var) -> Vec<Type> {
        self.machine.members(self.variables[self.find(var)].candidates)
    }

    /// Keeps the candidates that pass `test`. `wanted` says what asks for that, for the error.
    pub fn restrict(
        &mut self,
        var: Var,
        span: Span,
        test: impl Fn(Type) -> bool,
        wanted: impl FnOnce() -> String,
    ) -> Outcome<()> {
        let root = self.find(var);
        let left = self.machine.subset(self.variables[root].candidates, test);
        if left == 0 {
            let have = self.describe(root);
            let problem = Problem::new(span, format!("{}, but this is {have}", wanted()));
            return Err(self.contradiction(
                problem.note(self.variables[root].reason, format!("it is {have} because of this")),
            ));
        }
        let variable = &mut self.variables[root];
        if left != variable.candidates {
            (variable.candidates, variable.reason) = (left, span);
        }
        Ok(())
    }

    pub fn require(&mut self, var: Var, span: Span, ty: Type) -> Outcome<()> {
        self.restrict(
            var,
            span,
            |other| other == ty,
            || format!("contradictory types: expected {ty}"),
        )
    }

    /// Makes `var`, which stands at `span`, the same as `other`.
    pub fn unify(&mut self, var: Var, other: Var, span: Span) -> Outcome<()> {
        let (a, b) = (self.find(var), self.find(other));
        let (own, theirs) = (self.variables[a].clone(), self.variables[b].clone());
        let candidates = own.candidates & theirs.candidates;
        if candidates == 0 {
            let (have, wanted) = (self.describe(a), self.describe(b));
            let problem = Problem::new(
                span,
                format!("contradictory types: expected {wanted}, but this is {have}"),
            );
            let problem =
                problem.note(theirs.reason, format!("{wanted} is expected because of this"));
            return Err(self
                .contradiction(problem.note(own.reason, format!("it is {have} because of this"))));
        }
        let (x, y) = (own.marks, theirs.marks);
        let marks = Marks {
            matched: x.matched || y.matched,
            named: x.named || y.named,
            in_class: x.in_class || y.in_class,
            in_operation: x.in_operation || y.in_operation,
            sensitive: x.sensitive || y.sensitive,
        };
        let reason = if candidates == theirs.candidates { theirs.reason } else { own.reason };
        self.variables[a].parent = b;
        self.variables[b] = Variable { parent: b, candidates, reason, marks };
        Ok(())
    }

    pub fn relate(&mut self, relation: Relation, result: Var, operand: Var, span: Span) {
        self.relations.push((relation, result, operand, span));
    }

    /// Drops the candidates of conversions that have no partner.
    pub fn propagate(&mut self) -> Outcome<()> {
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for (relation, to, from, span) in self.relations.clone() {
                let (results, operands, is_same) =
                    (self.types(to), self.types(from), self.find(to) == self.find(from));
                let admits = |result: Type, operand: Type| {
                    let is_canonical = match relation {
                        Relation::OfLanes(_) => self.machine.lane_register(result) == operand,
                        Relation::Lane => self.machine.lane_register(operand) == result,
                        _ => true,
                    };
                    relation.admits(result, operand)
                        && (!is_same || result == operand)
                        && is_canonical
                };
                let results_left =
                    self.machine.subset(self.variables[self.find(to)].candidates, |ty| {
                        operands.iter().any(|&operand| admits(ty, operand))
                    });
                let operands_left =
                    self.machine.subset(self.variables[self.find(from)].candidates, |ty| {
                        results.iter().any(|&result| admits(result, ty))
                    });
                if results_left == 0 {
                    let wanted = match relation {
                        Relation::Wider => "a wider type",
                        Relation::Narrower => "a narrower type",
                        Relation::SameSize => "another type of the same size",
                        Relation::Free => "as many lanes",
                        Relation::OfLanes(0) => "a vector of such lanes",
                        Relation::OfLanes(_) => "a vector with one such lane for each operand",
                        Relation::Lane => "the type that holds a lane",
                        Relation::Twice => "a type of twice the size",
                        Relation::Half => "half as many lanes",
                        Relation::Mask => "integer lanes of the same size",
                        Relation::FewerWider => "fewer lanes, which are wider",
                        Relation::Packed => "twice the lanes in the same size",
                    };
                    let message = format!(
                        "contradictory types: this converts to {wanted}, not {} to {}",
                        spell(&operands),
                        spell(&results)
                    );
                    let problem = Problem::new(span, message).note(
                        self.get(from).reason,
                        format!("the operand is {} because of this", spell(&operands)),
                    );
                    let problem = problem.note(
                        self.get(to).reason,
                        format!("the result is {} because of this", spell(&results)),
                    );
                    return Err(self.contradiction(problem));
                }
                for (var, left) in [(to, results_left), (from, operands_left)] {
                    changed |= std::mem::replace(&mut self.get(var).candidates, left) != left;
                }
            }
        }
        Ok(())
    }

    /// Arithmetic in a class that holds one scalar type and some vectors is on the scalar.
    pub fn prefer_scalars(&mut self) -> Outcome<()> {
        let machine = self.machine;
        for var in 0..self.variables.len() {
            let Variable { candidates, marks, .. } = self.get(var);
            if !marks.in_class || !marks.sensitive || marks.named {
                continue;
            }
            let scalars = machine.subset(*candidates, |ty| !ty.is_vector());
            if scalars != *candidates && scalars.is_power_of_two() {
                *candidates = scalars;
                self.propagate()?;
            }
        }
        Ok(())
    }

    fn describe(&self, var: Var) -> String {
        match &self.types(var)[..] {
            many if many.len() > 4 && many.iter().all(|ty| ty.lane().is_int()) => {
                "an integer".to_owned()
            }
            many if many.len() > 2 && many.iter().all(|ty| ty.lane().is_float()) => {
                "a float".to_owned()
            }
            few => spell(few),
        }
    }

    /// A class with an error may be why types are missing.
    pub fn contradiction(&self, problem: Problem) -> Problem {
        if self.machine.broken.0.contains("*") {
            Problem::silent()
        } else {
            problem.with(Severity::Types)
        }
    }
}
