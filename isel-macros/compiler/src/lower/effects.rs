//! Checks that a result does what its pattern does to memory, control and flags.

use crate::diagnostics::{Outcome, Problem, fail};
use crate::machine::{Effect, Machine, OperandKind};
use isel_ops::describe::{Action, Body, Meaning, Narrow, Rule, TermId, TermKind};
use isel_ops::signature::{self, Attributes};
use isel_ops::{Op, Type};
use proc_macro2::Span;

pub fn of_term(machine: &Machine, body: &Body, term: TermId) -> Vec<Effect> {
    let (op, operands, attributes) = match &body.terms[term].kind {
        TermKind::Instruction { index, .. } => return machine.instructions[*index].effects.clone(),
        TermKind::Operation { op, .. } if op.signature().is_none() => {
            let declared = machine.declared_effects(*op);
            let is_implied = declared.is_empty()
                && machine.shape(*op).traits.effect == signature::Effect::Writes;
            return if is_implied { vec![Effect::Other] } else { declared };
        }
        TermKind::Operation { op, operands, attributes } => (*op, operands, attributes),
        _ => return Vec::new(),
    };
    let bytes = || match (
        attributes.narrow,
        body.types_of(if op == Op::STORE { operands[0] } else { term }),
    ) {
        (Narrow::Exactly(ty), _) => ty.bytes(),
        (Narrow::Same, [first, others @ ..])
            if op != Op::CMPXCHG_PAIR && others.iter().all(|ty| ty.bytes() == first.bytes()) =>
        {
            first.bytes()
        }
        _ => 0,
    };
    let traits = machine.shape(op).traits;
    vec![match (traits.attributes, traits.effect) {
        (Attributes::Load, _) => Effect::Load(bytes()),
        (Attributes::Store, _) => Effect::Store(bytes()),
        (Attributes::Update, _) => Effect::Update(bytes()),
        _ if op == Op::CALL => Effect::Call,
        (_, signature::Effect::Branches) => Effect::Branch,
        (_, signature::Effect::Writes) => Effect::Other,
        _ => return Vec::new(),
    }]
}

fn name(effect: Effect) -> &'static str {
    match effect {
        Effect::Load(_) => "load",
        Effect::Store(_) => "store",
        Effect::Update(_) => "atomic update",
        Effect::Call => "call",
        Effect::Branch => "branch",
        Effect::Other => "effect",
    }
}

pub fn size(effect: Effect) -> Option<u32> {
    if let Effect::Load(bytes) | Effect::Store(bytes) | Effect::Update(bytes) = effect {
        Some(bytes)
    } else {
        None
    }
}

/// An atomic update can stand for an atomic load or store.
fn can_do(done: Effect, wanted: Effect) -> bool {
    name(done) == name(wanted) || (matches!(done, Effect::Update(_)) && size(wanted).is_some())
}

/// The pattern's terms that the rule replaces. One that the result uses as a value is not among
/// them, nor is what lies below it: that keeps its own instructions.
pub fn folded_terms(body: &Body, root: TermId) -> Vec<TermId> {
    let is_used = |term: TermId| {
        let uses = |user: &isel_ops::describe::Term| match &user.kind {
            TermKind::Transform(_) => false,
            TermKind::Operation { operands, .. } => operands.contains(&term),
            other => other.inputs().contains(&term),
        };
        body.results.contains(&term) || body.terms.iter().any(|user| !user.matched && uses(user))
    };
    let (mut folded, mut pending) = (Vec::new(), vec![root]);
    while let Some(term) = pending.pop() {
        if let TermKind::Operation { operands, .. } = &body.terms[term].kind
            && !folded.contains(&term)
            && (term == root || !is_used(term))
        {
            folded.push(term);
            pending.extend(operands);
        }
    }
    folded.sort_unstable();
    folded
}

/// Whether an instruction's effect is an access to `scratch`, or a load from the pool.
fn is_in_own_memory(machine: &Machine, body: &Body, instruction: TermId, effect: Effect) -> bool {
    let is_compound = |term: TermId| matches!(body.terms[term].kind, TermKind::Instruction { index, .. } if machine.instructions[index].syntax.is_compound);
    let is_pooled = |term: TermId| matches!(body.terms[term].kind, TermKind::Pooled(_));
    let is_pool_address = |term: TermId| {
        of_term(machine, body, term).is_empty()
            && body.terms[term].kind.inputs().into_iter().all(is_pooled)
    };
    body.terms[instruction].kind.inputs().into_iter().any(|operand| {
        match body.terms[operand].kind {
            TermKind::Output { of, .. } => {
                (is_compound(of) || is_pool_address(of))
                    && is_in_own_memory(machine, body, of, effect)
            }
            TermKind::Scratch => size(effect).is_some(),
            TermKind::Pooled(_) => matches!(effect, Effect::Load(_)),
            _ => false,
        }
    })
}

/// Also tells each instruction whose memory access it does.
pub fn check(machine: &Machine, rule: &mut Rule, spans: &[Span]) -> Outcome<()> {
    let (body, root) = (&rule.body, rule.root);
    let with_effects = |terms: Vec<TermId>| -> Vec<(TermId, Effect)> {
        terms
            .into_iter()
            .flat_map(|term| {
                of_term(machine, body, term).into_iter().map(move |effect| (term, effect))
            })
            .collect()
    };
    let wanted = with_effects(folded_terms(body, root));
    let mut done =
        with_effects((0..body.terms.len()).filter(|&term| !body.terms[term].matched).collect());
    done.retain(|&(term, effect)| !is_in_own_memory(machine, body, term, effect));
    let root_op =
        if let TermKind::Operation { op, .. } = body.terms[root].kind { op } else { Op::CONST };
    if rule.action != Action::Select {
        if let Some(&(term, _)) = wanted.iter().find(|wanted| wanted.0 != root) {
            return fail(
                spans[term],
                "only a `rule` can fold a load; an expansion runs before the load's other users are known",
            );
        }
        let is_access = |term: TermId| matches!(body.terms[term].kind, TermKind::Operation { op, .. } if machine.shape(op).traits.attributes.is_access());
        let reaches_memory = is_access(root)
            || (root_op.signature().is_none()
                && wanted.iter().any(|own| matches!(own.1, Effect::Load(_) | Effect::Store(_))));
        if let Some(&(term, _)) = done.iter().find(|done| is_access(done.0) && !reaches_memory) {
            return fail(spans[term], "an expansion can access memory only in place of an access");
        }
        let is_opaque = body
            .terms
            .iter()
            .any(|term| matches!(term.kind, TermKind::Build { .. } | TermKind::Library));
        // Whether it stays within the granule is for the rule test and the prover to say.
        let has_granule = matches!(&body.terms[root].kind, TermKind::Operation { attributes, .. } if is_access(root) && attributes.space.is_some_and(|space| machine.device.granule(space) > 1));
        if is_opaque || has_granule || rule.action != Action::Expand {
            return Ok(());
        }
    }
    // Constants, addresses and tables may come from memory that never changes.
    let is_free = |effect: Effect| match effect {
        _ if wanted.iter().any(|wanted| wanted.1 == Effect::Other) => true,
        // Only its meaning says how far the access of a target's own operation reaches.
        Effect::Load(_) | Effect::Store(_)
            if rule.action == Action::Expand && root_op.signature().is_none() =>
        {
            wanted.iter().any(|wanted| can_do(effect, wanted.1))
        }
        Effect::Load(_) => matches!(root_op, Op::CONST | Op::BR_TABLE | Op::THREAD_LOCAL),
        Effect::Call => root_op == Op::THREAD_LOCAL,
        Effect::Branch => wanted.iter().any(|wanted| wanted.1 == Effect::Branch),
        Effect::Other => !wanted.is_empty() || root_op == Op::THREAD_LOCAL,
        _ => false,
    };
    let pairs = pair_up(&wanted, &done, spans, rule.action == Action::Expand, is_free)?;
    check_alignment(machine, body, &pairs, spans)?;
    let is_folded = |&&(term, _): &&(TermId, Effect)| term != root;
    if wanted.iter().filter(is_folded).count() <= 1 {
        for &(by, _) in &pairs {
            let of: Vec<TermId> =
                pairs.iter().filter(|pair| pair.0 == by).map(|pair| pair.1).collect();
            let done = access_of(machine, &rule.body, of);
            if let TermKind::Instruction { access, .. } = &mut rule.body.terms[by].kind {
                *access = done;
            }
        }
    }
    check_flags(machine, &rule.body, spans)
}

/// An instruction that needs an aligned address may do only an access that is known to have one.
fn check_alignment(
    machine: &Machine,
    body: &Body,
    pairs: &[(TermId, TermId)],
    spans: &[Span],
) -> Outcome<()> {
    for &(by, of) in pairs {
        if let TermKind::Instruction { index, .. } = body.terms[by].kind
            && let Meaning::Stated(meaning) = &machine.instructions[index].meaning
            && meaning.terms.iter().any(|term| term.kind.is_aligned())
            && !body.terms[of].kind.is_aligned()
        {
            let message = "this needs an aligned address; add `aligned` to the pattern's access";
            return Err(Problem::new(spans[by], message).note(spans[of], "that is here"));
        }
    }
    Ok(())
}

/// The one access among the effects that an instruction does, or the store to what it loads.
fn access_of(machine: &Machine, body: &Body, mut terms: Vec<TermId>) -> Option<TermId> {
    let kind = |term: TermId| &body.terms[term].kind;
    let is_access = |op| machine.shape(op).traits.attributes.is_access();
    terms.retain(|&term| kind(term).op().is_some_and(is_access));
    let size_of = |term| of_term(machine, body, term).into_iter().find_map(size);
    match terms[..] {
        [only] => Some(only),
        [load, store]
            if (kind(load).op(), kind(store).op()) == (Some(Op::LOAD), Some(Op::STORE)) =>
        {
            let is_same_place = kind(load).inputs().last() == kind(store).inputs().last();
            (is_same_place && size_of(load) == size_of(store)).then_some(store)
        }
        _ => None,
    }
}

/// For each effect of the pattern, the result's term that does it and the pattern's that asks for it.
fn pair_up(
    wanted: &[(TermId, Effect)],
    done: &[(TermId, Effect)],
    spans: &[Span],
    may_split: bool,
    is_free: impl Fn(Effect) -> bool,
) -> Outcome<Vec<(TermId, TermId)>> {
    let mut open: Vec<(TermId, Effect)> =
        wanted.iter().copied().filter(|wanted| wanted.1 != Effect::Other).collect();
    let mut pairs = Vec::new();
    for (position, &(term, effect)) in done.iter().enumerate() {
        let like = wanted.iter().find(|wanted| can_do(effect, wanted.1)).copied();
        let next = open.iter().position(|wanted| can_do(effect, wanted.1));
        match (next, like) {
            (Some(next), _)
                if next > 0
                    && done[position + 1..].iter().any(|later| can_do(later.1, open[0].1)) =>
            {
                let message = format!(
                    "the result does this {} before the {}, but the pattern does it after; keep the pattern's order",
                    name(effect),
                    name(open[0].1)
                );
                return Err(
                    Problem::new(spans[term], message).note(spans[open[0].0], "this comes first")
                );
            }
            (Some(next), _) => {
                let (of, asked) = open.remove(next);
                if let (Some(own), Some(asked @ 1..)) = (size(effect), size(asked))
                    && own > asked
                {
                    let problem = Problem::new(
                        spans[term],
                        format!(
                            "this accesses {own} bytes, but the pattern only {asked}; use an instruction of that size"
                        ),
                    );
                    return Err(problem.note(spans[of], "the pattern's access is here"));
                }
                pairs.push((term, of));
            }
            _ if is_free(effect) => {}
            (None, Some((_, asked))) if may_split && size(effect) < size(asked) => {}
            (None, Some((of, _))) => {
                return Err(Problem::new(
                    spans[term],
                    format!(
                        "the result repeats the {}; do it once, and name its value with `let`",
                        name(effect)
                    ),
                )
                .note(spans[of], "the pattern has it once, here"));
            }
            (None, None) => {
                return fail(
                    spans[term],
                    format!(
                        "the pattern lacks this {}; match it too, or use an instruction without it",
                        name(effect)
                    ),
                );
            }
        }
    }
    match open.first() {
        Some(&(term, effect)) => {
            let advice =
                "an instruction has the effects of its meaning, or of its `#[effect(...)]`";
            fail(spans[term], format!("the result drops this {}; {advice}", name(effect)))
        }
        None => Ok(pairs),
    }
}

/// Flags from another rule are set directly before their reader, so they overwrite too.
fn check_flags(machine: &Machine, body: &Body, spans: &[Span]) -> Outcome<()> {
    let flags_read = |term: TermId| match &body.terms[term].kind {
        TermKind::Instruction { index, operands, .. } => (machine.instructions[*index]
            .operands
            .iter()
            .zip(operands))
        .filter_map(|(kind, &operand)| {
            if let OperandKind::Flags(register) = kind { Some((*register, operand)) } else { None }
        })
        .collect(),
        _ => Vec::new(),
    };
    let overwrites = |term: TermId, register: usize| match body.terms[term].kind {
        TermKind::Instruction { index, .. } => {
            machine.instructions[index].overwrites(register)
                || flags_read(term)
                    .iter()
                    .any(|&(_, operand)| body.types_of(operand) == [Type::FLAGS])
        }
        _ => false,
    };
    let end = body.terms.len();
    let reads = (0..end).flat_map(|reader| {
        flags_read(reader).into_iter().map(move |(_, operand)| (reader, operand))
    });
    for (reader, operand) in reads.chain(body.results.iter().map(|&result| (end, result))) {
        let TermKind::Output { of: setter, index: position } = body.terms[operand].kind else {
            continue;
        };
        let TermKind::Instruction { index, .. } = body.terms[setter].kind else { continue };
        let OperandKind::Flags(register) = machine.instructions[index].results[position] else {
            continue;
        };
        if let Some(between) = (setter + 1..reader).find(|&term| overwrites(term, register)) {
            let problem = Problem::new(
                spans[between],
                format!(
                    "this overwrites the flags `{}` before they are read; move it before the instruction that sets them",
                    machine.registers.name(register)
                ),
            );
            return Err(problem.note(spans[setter], "the flags that are needed later are set here"));
        }
    }
    Ok(())
}
