//! Tries one rule on one node, test by test, from the target's description.

use crate::names::{Names, constant};
use crate::rules::{self, signature};
use crate::watch::Phase;
use isel_core::__private::{Argument, Attributes, Inspector, Matcher, NodeId, Slot, Tables};
use isel_core::{Const, Flags, Op, Type};
use isel_ops::Features;
use isel_ops::describe::{
    Call, Fold, Guard, HookId, Matching, Narrow, Novelty, Part, Rule, TermAttributes, TermId,
    TermKind, View,
};
use std::panic::{self, AssertUnwindSafe};

/// The kinds of test, the nearest miss first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Test {
    Rank,
    Guard,
    Fold,
    Feature,
    Constant,
    Operand,
    Attribute,
    Type,
    Opcode,
}

impl Test {
    pub fn name(self) -> &'static str {
        match self {
            Test::Rank => "rank",
            Test::Guard => "guard",
            Test::Fold => "fold",
            Test::Feature => "feature",
            Test::Constant => "constant",
            Test::Operand => "operand",
            Test::Attribute => "attribute",
            Test::Type => "type",
            Test::Opcode => "opcode",
        }
    }
}

pub struct Miss {
    pub test: Test,
    pub part: Part,
    pub reason: String,
}

/// A node that a matcher is asked about.
#[derive(Clone, Copy)]
pub struct Question<'a> {
    pub names: &'a Names,
    pub phase: Phase,
    pub matcher: &'a Matcher<'a>,
    pub root: NodeId,
    /// Wording them takes far longer than the tests do.
    pub wants_reasons: bool,
}

impl Question<'_> {
    /// The node of each term, or the miss of the commuted form that gets furthest.
    pub fn attempt(self, index: usize) -> Result<Vec<Option<NodeId>>, Miss> {
        let description = self.names.target.description();
        let (rule, matching) = (&description.rules[index], &description.matching[index]);
        let reason = "other rules take all that it matches, except integers without a class";
        let mut best = (None, Miss { test: Test::Rank, part: Part::Name, reason: reason.into() });
        for swaps in &matching.swaps {
            let (nodes, m) = (vec![None; rule.body.terms.len()], self.matcher);
            let mut attempt =
                Attempt { question: self, m, rule, swaps, nodes, typed: vec![], passed: 0 };
            match attempt
                .visit(rule.root, self.root, None)
                .and_then(|()| attempt.conditions(matching))
            {
                Ok(()) => return Ok(attempt.nodes),
                Err(miss) if Some(attempt.passed) > best.0 => best = (Some(attempt.passed), miss),
                Err(_) => {}
            }
        }
        Err(best.1)
    }
}

struct Attempt<'a> {
    question: Question<'a>,
    m: &'a Matcher<'a>,
    rule: &'a Rule,
    swaps: &'a [TermId],
    nodes: Vec<Option<NodeId>>,
    /// The type variables that have been tested, with what they turned out to be.
    typed: Vec<(usize, Type)>,
    passed: usize,
}

type Outcome = Result<(), Miss>;

impl Attempt<'_> {
    fn check(
        &mut self,
        holds: bool,
        test: Test,
        part: Part,
        why: impl Fn(&Self) -> String,
    ) -> Outcome {
        self.passed += holds as usize;
        let reason = || if self.question.wants_reasons { why(self) } else { String::new() };
        if holds { Ok(()) } else { Err(Miss { test, part, reason: reason() }) }
    }

    fn show(&self, node: NodeId, depth: u32) -> String {
        self.question.names.tree(self.m.inspector(), Inspector::index(node), depth)
    }

    fn node(&self, term: TermId) -> NodeId {
        self.nodes[term].unwrap_or(self.question.root)
    }

    /// `implied` is what the user's signature says of this operand, if its type follows from that.
    fn visit(&mut self, term: TermId, node: NodeId, implied: Option<Slot>) -> Outcome {
        let (m, rule, target) = (self.m, self.rule, self.question.names.target);
        let (kind, part) = (&rule.body.terms[term].kind, Part::Term(term));
        if let Some(first) = self.nodes[term] {
            return self.check(first == node, Test::Operand, part, |own| {
                format!("it is both `{}` and `{}`", own.show(first, 0), own.show(node, 0))
            });
        }
        self.nodes[term] = Some(node);
        let op = rules::op_of(kind);
        if let Some(op) = op.filter(|_| !matches!(implied, Some(Slot::Immediate(_) | Slot::Symbol)))
        {
            self.check(m.op(node) == op, Test::Opcode, part, |own| {
                let [found, wanted] = [m.op(node), op].map(|op| signature(target, op).name);
                format!("`{}` is `{found}`, not `{wanted}`", own.show(node, 0))
            })?;
        }
        let result = op.and_then(|op| signature(target, op).results.first().copied());
        let is_fixed = matches!(op, Some(Op::SYMBOL | Op::SLOT))
            || result.is_some_and(|slot| !matches!(slot, Slot::Var(_)));
        if implied.is_none() && !is_fixed {
            self.check_type(term, node)?;
        }
        match kind {
            &TermKind::Literal(wanted) => {
                self.check(m.constant(node) == wanted, Test::Constant, part, |own| {
                    format!("it is {}, not {}", own.show(node, 0), constant(m.ty(node), wanted))
                })
            }
            TermKind::Operation { op, operands, attributes } => {
                let signature = signature(target, *op);
                self.check_attributes(part, node, signature.attributes, attributes)?;
                let children = m.inspector().operands(Inspector::index(node)).map(Inspector::id);
                let mut seen = Vec::from_iter(result);
                for (position, (&slot, child)) in
                    signature.operands.iter().zip(children).enumerate()
                {
                    let is_swapped = position < 2 && self.swaps.contains(&term);
                    let follows = !matches!(slot, Slot::Var(_)) || seen.contains(&slot);
                    seen.push(slot);
                    self.visit(
                        operands[position ^ is_swapped as usize],
                        child,
                        follows.then_some(slot),
                    )?;
                }
                Ok(())
            }
            _ => Ok(()),
        }
    }

    fn check_type(&mut self, term: TermId, node: NodeId) -> Outcome {
        let (body, ty) = (&self.rule.body, self.m.ty(node));
        let Some(variable) = body.terms[term].ty else { return Ok(()) };
        let earlier = self.typed.iter().find(|own| own.0 == variable).map(|own| vec![own.1]);
        let wanted = earlier.as_ref().unwrap_or(&body.types[variable]);
        self.typed.push((variable, ty));
        self.check(wanted.contains(&ty), Test::Type, Part::Term(term), |own| {
            let wanted: Vec<String> = wanted.iter().map(Type::to_string).collect();
            format!("`{}` is {ty}, not {}", own.show(node, 0), wanted.join(" or "))
        })
    }

    fn check_attributes(
        &mut self,
        part: Part,
        node: NodeId,
        kind: Attributes,
        wanted: &TermAttributes,
    ) -> Outcome {
        let (m, view) = (self.m, self.m.inspector().node(Inspector::index(node)));
        let is_narrow = match wanted.narrow {
            Narrow::Exactly(ty) if kind.is_access() => m.memory(node) == ty,
            Narrow::Exactly(ty) => view.narrow == ty,
            Narrow::Same if kind.is_access() => m.memory(node) == Type::VOID,
            _ => true,
        };
        self.check(is_narrow, Test::Type, part, |own| {
            format!(
                "`{}` works on {} for a value of {}",
                own.show(node, 0),
                view.narrow,
                own.value_type(node)
            )
        })?;
        let names = self.question.names;
        let found =
            |_: &Self| format!("it is `{}`", names.head(m.inspector(), Inspector::index(node)));
        if let Some(space) = wanted.space.filter(|_| kind.is_access()) {
            let holds = view.space == space || Tables::of(names.target).pointers.len() < 2;
            self.check(holds, Test::Attribute, part, |_| {
                format!("it is in address space {}", view.space)
            })?;
        }
        if !matches!(kind, Attributes::None | Attributes::Narrow) {
            self.check(wanted.codes >> view.code & 1 == 1, Test::Attribute, part, found)?;
        }
        self.check(view.flags.contains(wanted.flags), Test::Attribute, part, |own| {
            let lacks = |flag: Flags| wanted.flags.contains(flag) && !view.flags.contains(flag);
            let lacking: Vec<&str> =
                Flags::NAMED.iter().filter(|it| lacks(it.1)).map(|it| it.0).collect();
            format!("`{}` is not `{}`", own.show(node, 0), lacking.join(", "))
        })?;
        self.check(!wanted.aligned || m.is_aligned(node), Test::Attribute, part, |own| {
            format!("`{}` is not `aligned`", own.show(node, 0))
        })?;
        let is_divergent = view.flags.contains(Flags::DIVERGENT);
        self.check(wanted.divergent != Some(!is_divergent), Test::Attribute, part, |own| {
            format!(
                "`{}` is {}",
                own.show(node, 0),
                if is_divergent { "divergent" } else { "uniform" }
            )
        })
    }

    fn value_type(&self, node: NodeId) -> Type {
        self.m.ty(if self.m.op(node) == Op::STORE { self.m.operand(node, 0) } else { node })
    }

    /// What is asked once the pattern's shape fits.
    fn conditions(&mut self, matching: &Matching) -> Outcome {
        let (m, rule, target) = (self.m, self.rule, self.question.names.target);
        let missing = rule.features.without(m.features());
        self.check(missing.is_empty(), Test::Feature, Part::Features, |_| {
            let off: Vec<&str> = missing.pick(target.features()).collect();
            format!("the function lacks `{}`", off.join("`, `"))
        })?;
        for &(term, fold) in &matching.folds {
            let (node, root) = (self.node(term), self.question.root);
            let is_allowed = match fold {
                _ if self.question.phase == Phase::Build => fold != Fold::Moved,
                Fold::Free | Fold::Near => m.is_near(node),
                Fold::Sole => m.is_sole(node),
                Fold::Unshared => m.is_unshared(node),
                Fold::Moved => m.can_move(node, root),
            };
            self.check(is_allowed, Test::Fold, Part::Term(term), |own| {
                format!("`{}` {}", own.show(node, 0), own.refusal(node))
            })?;
        }
        for (index, guard) in rule.guards.iter().enumerate() {
            self.check_guard(Part::Guard(index), guard)?;
        }
        matching.novelties.iter().try_for_each(|novelty| self.check_novelty(novelty))
    }

    fn check_novelty(&mut self, Novelty { term, takers }: &Novelty) -> Outcome {
        let (m, body, target) = (self.m, &self.rule.body, self.question.names.target);
        let op = body.terms[*term].kind.op().unwrap_or(Op::CONST);
        let is_alike =
            |&own: &TermId| body.terms[own].matched && body.terms[own].ty == body.terms[*term].ty;
        let ty = (0..body.terms.len())
            .find(is_alike)
            .map_or(body.types_of(*term)[0], |own| m.ty(self.node(own)));
        let name = rules::signature(target, op).name;
        let takes = |taker: &(Type, Features)| taker.0 == ty && m.features().contains(taker.1);
        let is_taken = takers.as_ref().is_none_or(|takers| takers.iter().any(takes));
        self.check(is_taken, Test::Feature, Part::Name, |_| {
            format!("no rule of the target's own takes `{name}` of {ty}")
        })?;
        self.check(!m.is_expanding(op, ty), Test::Rank, Part::Name, |_| {
            format!("it would bring back the `{name}` that is being expanded")
        })?;
        Ok(())
    }

    /// Why the core does not fold a node.
    fn refusal(&self, node: NodeId) -> String {
        let (m, dag, index) = (self.m, self.m.inspector(), Inspector::index(node));
        let (block, home) = (dag.block(index), dag.block(Inspector::index(self.question.root)));
        match m.uses(node) {
            _ if self.question.phase == Phase::Build => {
                "cannot be moved before its users are known".into()
            }
            _ if !m.is_near(node) || (home.is_some() && block != home) => {
                "is in another block".into()
            }
            _ if dag.has_effect(self.question.names.target, index) => {
                "is volatile or atomic".into()
            }
            uses @ 2.. => format!("has {uses} uses"),
            _ if !m.is_unshared(node) => "is needed in a register by another rule".into(),
            _ if home.is_none() => "cannot move into an operation that floats".into(),
            _ => "cannot move past an effect that lies in between".into(),
        }
    }

    fn check_guard(&mut self, part: Part, guard: &Guard) -> Outcome {
        let description = self.question.names.target.description();
        let panicked = || Miss { test: Test::Guard, part, reason: "its Rust code panics".into() };
        match *guard {
            Guard::Rust(ref call) => {
                let holds = self.call(call).ok_or_else(panicked)? != 0;
                self.check(holds, Test::Guard, part, |own| own.falsehood(call))
            }
            Guard::Fits { term, field } => {
                let field = &description.fields[field];
                let value = Const::new(self.number(term).ok_or_else(panicked)?, field.ty.bits());
                let (number, name) = (value.signed(), &field.name);
                if let Some(range) = field.range {
                    self.check(range.contains(number), Test::Constant, part, |_| {
                        let step = if range.step > 1 {
                            format!(" step {}", range.step)
                        } else {
                            String::new()
                        };
                        format!("{number} is not in {}..={}{step}", range.first, range.last)
                    })?;
                }
                let Some(hook) = field.predicate else { return Ok(()) };
                let holds = self.run(hook, &[Argument::Const(value)]).ok_or_else(panicked)? != 0;
                self.check(holds, Test::Constant, part, |_| {
                    let code = rules::tidy(&description.hooks[hook.set][hook.index].code);
                    format!("{number} is no `{name}`, which needs `{code}`")
                })
            }
        }
    }

    /// What a failed guard has seen.
    fn falsehood(&self, call: &Call) -> String {
        let source =
            &self.question.names.target.description().hooks[call.hook.set][call.hook.index];
        let seen =
            source.parameters.iter().zip(&call.arguments).filter_map(|(name, &(view, term))| {
                let value = match self.argument(view, term)? {
                    Argument::Const(value) => constant(self.ty(term), value.signed()),
                    Argument::Cond(cond) => cond.name().to_owned(),
                    Argument::Type(ty) => ty.to_string(),
                    Argument::Cpu(_) => return None,
                    Argument::Address(_) => self.show(self.node(term), 0),
                    Argument::Known(known) => {
                        format!(
                            "{} (known zeros {:#x})",
                            self.show(self.node(term), 0),
                            known.zeros().unsigned()
                        )
                    }
                };
                Some(format!("{name} = {value}"))
            });
        match seen.collect::<Vec<_>>().join(", ") {
            seen if seen.is_empty() => "it is false".to_owned(),
            seen => format!("it is false for {seen}"),
        }
    }

    fn ty(&self, term: TermId) -> Type {
        let body = &self.rule.body;
        let mut peers =
            body.terms.iter().zip(&self.nodes).filter(|it| it.0.ty == body.terms[term].ty);
        match body.types_of(term) {
            &[only] => only,
            all => (peers.find_map(|it| Some(self.m.ty((*it.1)?))))
                .or(all.first().copied())
                .unwrap_or(Type::VOID),
        }
    }

    fn number(&self, term: TermId) -> Option<i64> {
        match &self.rule.body.terms[term].kind {
            TermKind::Transform(call) => self.call(call),
            TermKind::Literal(value) => Some(*value),
            _ => Some(self.m.constant(self.node(term))),
        }
    }

    fn argument(&self, view: View, term: TermId) -> Option<Argument> {
        Some(match view {
            View::Type => Argument::Type(self.ty(term)),
            _ if !self.rule.body.terms[term].matched => {
                Argument::Const(Const::new(self.number(term)?, self.ty(term).bits()))
            }
            View::Const => self.m.const_argument(self.node(term)),
            View::Cond => self.m.cond_argument(self.node(term)),
            View::Address => self.m.address_argument(self.node(term)),
            View::Known => self.m.known_argument(self.node(term)),
        })
    }

    fn call(&self, call: &Call) -> Option<i64> {
        let arguments = call.arguments.iter().map(|&(view, term)| self.argument(view, term));
        let cpu = call.reads_cpu.then(|| Some(self.m.cpu_argument()));
        self.run(call.hook, &arguments.chain(cpu).collect::<Option<Vec<_>>>()?)
    }

    /// `None` if it panics, as it may: a guard can count on rules before it to take some inputs.
    fn run(&self, hook: HookId, arguments: &[Argument]) -> Option<i64> {
        let hook = Tables::of(self.question.names.target).hooks[hook.set][hook.index]?;
        let loud = panic::take_hook();
        panic::set_hook(Box::new(|_| ()));
        let outcome = panic::catch_unwind(AssertUnwindSafe(|| hook(arguments)));
        panic::set_hook(loud);
        outcome.ok()
    }
}
