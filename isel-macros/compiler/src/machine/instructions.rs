//! Immediates, operations, instructions and fragments.

use super::{Machine, OperandKind, Relocation, Source, distinct};
use crate::diagnostics::is_unplaced;
use crate::diagnostics::{Outcome, Problem, fail};
use crate::syntax::{self, Item, ItemKind, Name};
use isel_ops::describe::{Field, HookId, Meaning, Steps};
use isel_ops::device::KernelRole;
use isel_ops::instruction::Writing;
use isel_ops::signature::{self, Kind, Signature, Slot};
use isel_ops::{Const, Features, Op, Role, Type};

/// Shared fragments have names of their own, so that a new one never clashes with a target's.
const SHARED_PREFIX: &str = "shared::";

#[derive(Clone, Copy)]
pub enum Callee {
    Operation(Op),
    Instruction(usize),
    Fragment(usize),
    Relocation(usize),
}

/// An operation's signature, whether it is generic or the target's own.
pub struct Shape<'m> {
    pub operands: &'m [Slot],
    pub results: &'m [Slot],
    pub kinds: &'m [Kind],
    listed: &'m [Vec<Type>],
    pub traits: &'m Signature,
}

impl Shape<'_> {
    /// Whether a type variable can be `ty`.
    pub fn admits(&self, variable: usize, ty: Type) -> bool {
        self.kinds[variable].admits(ty)
            && self.listed_types(variable).is_none_or(|types| types.contains(&ty))
    }

    pub fn listed_types(&self, variable: usize) -> Option<&[Type]> {
        self.listed.get(variable).map(Vec::as_slice).filter(|types| !types.is_empty())
    }
}

pub struct Operation<'s> {
    pub source: Source<'s>,
    pub syntax: &'s syntax::Operation,
    pub operands: Vec<Slot>,
    pub results: Vec<Slot>,
    pub kinds: Vec<Kind>,
    /// For each type variable, its types if they are listed.
    pub listed: Vec<Vec<Type>>,
    /// Its lists are empty; those above take their place.
    pub traits: Signature,
    pub intrinsic: Option<String>,
    /// The builder refuses it without these.
    pub needs: Features,
    pub kernel: Option<KernelRole>,
    pub wave: Option<isel_ops::wave::WaveRole>,
    pub uniform_operands: u64,
    /// For an `operand`, the instruction that describes its parts.
    pub parts: Option<usize>,
    pub meaning: Meaning,
}

/// Something that an instruction or operation does besides giving values. Sizes are in bytes,
/// or 0 if unknown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    Load(u32),
    Store(u32),
    Update(u32),
    Call,
    Branch,
    Other,
}

pub struct Instruction<'s> {
    pub source: Source<'s>,
    pub syntax: &'s syntax::Instruction,
    pub operands: Vec<OperandKind>,
    pub results: Vec<OperandKind>,
    /// For each result. Ties count the operands as they are declared.
    pub writing: Vec<Writing>,
    pub implicit: Vec<(usize, Role)>,
    pub features: Features,
    pub zeroes: Option<usize>,
    /// The operation on its first result whose flags it leaves.
    pub flags: Option<Op>,
    pub effects: Vec<Effect>,
    pub meaning: Meaning,
    /// Its meaning has an error.
    pub is_broken: bool,
}

impl Instruction<'_> {
    /// The positions of the results that rules see.
    pub fn visible_results(&self) -> Vec<usize> {
        (0..self.results.len()).filter(|&index| self.syntax.results[index].is_visible).collect()
    }

    pub fn overwrites(&self, register: usize) -> bool {
        self.results.contains(&OperandKind::Flags(register))
            || self.effects.contains(&Effect::Call)
            || self
                .implicit
                .iter()
                .any(|&(other, role)| other == register && role != Role::ImplicitUse)
    }
}

fn unstated() -> Meaning {
    Meaning::Opaque("no meaning is stated".to_owned())
}

fn effects(item: &Item) -> Outcome<Vec<Effect>> {
    let effect = |name: &Name| match name.text.as_str() {
        "load" => Ok(Effect::Load(0)),
        "store" => Ok(Effect::Store(0)),
        "update" => Ok(Effect::Update(0)),
        "call" => Ok(Effect::Call),
        "branch" => Ok(Effect::Branch),
        "other" => Ok(Effect::Other),
        _ => fail(name.span, "an effect is `load`, `store`, `update`, `call`, `branch` or `other`"),
    };
    item.arguments("effect").map(effect).collect()
}

impl<'s> Machine<'s> {
    pub fn shape(&self, op: Op) -> Shape<'_> {
        match op.signature() {
            Some(traits) => Shape {
                operands: traits.operands,
                results: traits.results,
                kinds: traits.kinds,
                listed: &[],
                traits,
            },
            None => {
                let own = &self.operations[op.index() - Op::GENERIC];
                Shape {
                    operands: &own.operands,
                    results: &own.results,
                    kinds: &own.kinds,
                    listed: &own.listed,
                    traits: &own.traits,
                }
            }
        }
    }

    /// The generic operations that patterns can name, and the target's own.
    pub fn nameable_ops(&self) -> impl Iterator<Item = Op> {
        (0..Op::GENERIC + self.operations.len())
            .map(Op::from_index)
            .filter(|&op| !self.shape(op).traits.internal)
    }

    pub fn callee(&self, name: &Name, what: &str) -> Outcome<Callee> {
        let own = || self.callees.find(&name.text);
        let shared = || self.callees.find(&format!("{SHARED_PREFIX}{}", name.text));
        let found = match is_unplaced(name.span) {
            true => shared().or_else(|| own().filter(|_| generic(&name.text).is_none())),
            false => own().or_else(shared),
        };
        let found = found
            .map(|index| self.callees[index])
            .or_else(|| generic(&name.text).map(Callee::Operation));
        found.ok_or_else(|| {
            let suits = |(_, callee): &(&str, &Callee)| {
                what == "instruction" || matches!(callee, Callee::Fragment(_))
            };
            let declared = self.callees.texts().zip(&self.callees.values).filter(suits);
            let operations = self.nameable_ops().map(|op| self.op_name(op));
            self.broken.unknown(
                what,
                name,
                declared.map(|pair| pair.0.trim_start_matches(SHARED_PREFIX)).chain(operations),
            )
        })
    }

    pub(super) fn declare_field(&mut self, Source { set, item }: Source<'s>) -> Outcome<()> {
        let ItemKind::Immediate(immediate) = &item.kind else { return Ok(()) };
        let (name, ty) = (&immediate.name, self.resolve_type(&immediate.ty)?);
        if !(ty.is_int() || ty.is_float()) || ty.bits() > 64 {
            return fail(
                immediate.ty.span,
                "an immediate is an integer or a float of up to 64 bits",
            );
        }
        let mut range = None;
        if let Some([first, last, step]) = immediate.range {
            let signed = |number: syntax::Number| {
                Const::new(number.value as i64, ty.bits()).signed() as i128 == number.value
            };
            if let Some(number) = [first, last, step].into_iter().find(|&number| !signed(number)) {
                return fail(
                    number.span,
                    format!(
                        "a range holds signed numbers, and {} does not fit in {ty}",
                        number.value
                    ),
                );
            }
            if first.value > last.value || step.value < 1 {
                return fail(first.span, "this range is empty");
            }
            range = Some(Steps {
                first: first.value as i64,
                last: last.value as i64,
                step: step.value as i64,
            });
        }
        if let Some(class) = self.classes.find(&name.text) {
            return Err(super::declared_twice(name, self.classes.names[class].span));
        }
        let hook = |rust: &syntax::Rust| HookId { set, index: rust.hook };
        let field = Field {
            name: name.text.clone(),
            ty,
            range,
            predicate: immediate.predicate.as_ref().map(hook),
        };
        self.fields.declare(name, (field, immediate.encode.iter().map(hook).collect())).map(drop)
    }

    /// Runs before other instructions are declared, since they name these.
    pub(super) fn declare_compound(&mut self, source: Source<'s>) -> Outcome<()> {
        match &source.item.kind {
            ItemKind::Operation(syntax) if syntax.is_compound => self.declare_named(source),
            ItemKind::Instruction(syntax) if syntax.is_compound => {
                let Some(operation) = self.operations.last_mut().filter(|last| {
                    last.syntax.name.text == syntax.name.text && last.parts.is_none()
                }) else {
                    return Err(Problem::silent());
                };
                operation.parts = Some(self.instructions.len());
                let parts =
                    self.instruction(source, syntax).and_then(|parts| self.check_parts(parts));
                match parts {
                    Ok(parts) => self.instructions.push(parts),
                    Err(problem) => {
                        self.operations
                            .iter_mut()
                            .last()
                            .into_iter()
                            .for_each(|last| last.parts = None);
                        return Err(problem);
                    }
                }
                Ok(())
            }
            _ => Ok(()),
        }
    }

    pub(super) fn declare_callee(&mut self, source: Source<'s>) -> Outcome<()> {
        match &source.item.kind {
            ItemKind::Operation(syntax) if syntax.is_compound => Ok(()),
            ItemKind::Instruction(syntax) if syntax.is_compound => Ok(()),
            _ => self.declare_named(source),
        }
    }

    fn declare_named(&mut self, source: Source<'s>) -> Outcome<()> {
        // The operations on lanes grow in number, so a target may give their names to its own.
        let is_taken =
            |text: &str| text == "pool" || generic(text).is_some_and(|op| !op.is_optional());
        let declare = |machine: &mut Self, name: &Name, callee| match is_taken(&name.text) {
            true => fail(name.span, format!("`{name}` is already a generic operation")),
            false => machine.callees.declare(name, callee),
        };
        match &source.item.kind {
            ItemKind::Operation(syntax) => {
                let operation = self.operation(source, syntax)?;
                declare(
                    self,
                    &syntax.name,
                    Callee::Operation(Op::from_index(Op::GENERIC + self.operations.len())),
                )?;
                self.operations.push(operation);
            }
            ItemKind::Instruction(syntax) => {
                let instruction = self.instruction(source, syntax)?;
                declare(self, &syntax.name, Callee::Instruction(self.instructions.len()))?;
                self.instructions.push(instruction);
            }
            ItemKind::Fragment(syntax) => {
                distinct(&syntax.parameters)?;
                let prefix = if is_unplaced(syntax.name.span) { SHARED_PREFIX } else { "" };
                let name = Name { text: format!("{prefix}{}", syntax.name), ..syntax.name.clone() };
                declare(self, &name, Callee::Fragment(self.fragments.len()))?;
                self.fragments.push((source, syntax));
            }
            ItemKind::Relocation { name, spelling, .. } => {
                if self.relocations.len() > u8::MAX as usize {
                    return Err(Problem::new(name.span, "a target may have 256 relocations"));
                }
                declare(self, name, Callee::Relocation(self.relocations.len()))?;
                self.relocations.push(Relocation {
                    name: name.clone(),
                    set: source.set,
                    spelling: spelling.text.clone(),
                    meaning: unstated(),
                });
            }
            _ => {}
        }
        Ok(())
    }

    fn operation(
        &self,
        source: Source<'s>,
        syntax: &'s syntax::Operation,
    ) -> Outcome<Operation<'s>> {
        distinct(
            syntax
                .operands
                .iter()
                .map(|operand| &operand.0)
                .chain(syntax.variables.iter().map(|variable| &variable.0)),
        )?;
        let kind = |(variable, bounds): &(Name, Vec<Name>)| match bounds[0].text.as_str() {
            _ if !variable.is_type_variable() => {
                fail(variable.span, "a type variable is one capital letter")
            }
            _ if syntax.operands.iter().all(|operand| operand.2.text != variable.text) => {
                fail(variable.span, format!("no operand has type `{variable}`"))
            }
            _ if bounds.len() > 1 => {
                let types = bounds.iter().map(|bound| self.resolve_type(bound));
                let types: Vec<Type> = types.collect::<Outcome<_>>()?;
                let holds_all = |kind: &Kind| types.iter().all(|&ty| kind.admits(ty));
                Ok((
                    [Kind::Int, Kind::Float].into_iter().find(holds_all).unwrap_or(Kind::Any),
                    types,
                ))
            }
            "int" => Ok((Kind::Int, Vec::new())),
            "float" => Ok((Kind::Float, Vec::new())),
            "any" => Ok((Kind::Any, Vec::new())),
            _ => fail(
                bounds[0].span,
                "a type variable is `int`, `float`, `any`, or several types, as in `f32 | f64`",
            ),
        };
        let slot = |name: &Name, is_const: bool| match (
            name.text.as_str(),
            syntax.variables.iter().position(|variable| variable.0.text == name.text),
        ) {
            _ if is_const => Ok(Slot::Immediate(self.resolve_type(name)?)),
            (_, Some(variable)) => Ok(Slot::Var(variable as u8)),
            // Work within an address is folded from anywhere.
            ("ptr", _) if syntax.is_compound => Ok(Slot::Pointer),
            ("bool", _) => Ok(Slot::Bool),
            ("label", _) => Ok(Slot::Label),
            ("symbol", _) => Ok(Slot::Symbol),
            _ => match self.resolve_type(name)? {
                ty if ty == Type::FLAGS || self.home(ty, false).is_some() => Ok(Slot::Fixed(ty)),
                ty => Err(self.unless_broken(name.span, format!("no class holds {ty}"))),
            },
        };
        let (kinds, listed) = syntax.variables.iter().map(kind).collect::<Outcome<_>>()?;
        let operands: Vec<Slot> = syntax
            .operands
            .iter()
            .map(|(_, is_const, ty)| slot(ty, *is_const))
            .collect::<Outcome<_>>()?;
        let results: Vec<Slot> =
            syntax.results.iter().map(|ty| slot(ty, false)).collect::<Outcome<_>>()?;
        let effects = effects(source.item)?;
        let makes_flags = results.contains(&Slot::Fixed(Type::FLAGS));
        let effect = match effects[..] {
            _ if results.iter().any(|slot| matches!(slot, Slot::Label | Slot::Symbol)) => {
                return fail(syntax.name.span, "a result is a value");
            }
            _ if makes_flags && (results.len() > 1 || !effects.is_empty()) => {
                return fail(
                    syntax.name.span,
                    "flags are set anew for each reader, so their operation has no other result and no effect",
                );
            }
            [] if makes_flags => signature::Effect::Floating,
            [] if results.len() == 1 => signature::Effect::Pure,
            [] | [Effect::Load(_)] if !results.is_empty() => signature::Effect::Reads,
            _ if effects.contains(&Effect::Branch) => signature::Effect::Branches,
            _ => signature::Effect::Writes,
        };
        let commutative = source.item.has("commutative");
        if commutative && !matches!(operands[..], [a, b, ..] if a == b) {
            return fail(
                syntax.name.span,
                "the first two operands of a commutative operation have one type",
            );
        }
        let traits = Signature {
            effect,
            commutative,
            divergent: source.item.has("divergent"),
            ..Signature::new("", &[], &[])
        };
        let parts = source.item.arguments("intrinsic").map(|name| name.text.clone());
        let intrinsic = parts.reduce(|name, part| format!("{name}.{part}"));
        let kernel = self.kernel_role(source.item, &operands, &results)?;
        Ok(Operation {
            source,
            syntax,
            kernel,
            wave: super::wave::role(source.item, &operands, &results)?,
            uniform_operands: super::wave::uniform_operands(source.item, syntax)?,
            parts: None,
            operands,
            results,
            kinds,
            listed,
            traits,
            intrinsic,
            needs: self.feature_mask(source.item.arguments("needs"))?,
            meaning: unstated(),
        })
    }

    /// What one of the target's own operations declares.
    pub fn declared_effects(&self, op: Op) -> Vec<Effect> {
        op.index()
            .checked_sub(Op::GENERIC)
            .and_then(|own| effects(self.operations[own].source.item).ok())
            .unwrap_or_default()
    }

    fn instruction(
        &self,
        source: Source<'s>,
        syntax: &'s syntax::Instruction,
    ) -> Outcome<Instruction<'s>> {
        distinct(syntax.operands.iter().map(|operand| &operand.name))?;
        let operands: Vec<OperandKind> = syntax
            .operands
            .iter()
            .map(|operand| self.operand_kind(&operand.kind, operand.takes_slot))
            .collect::<Outcome<_>>()?;
        let (results, writing) = self.outputs(source, syntax, &operands)?;
        self.check_fixed(syntax, &operands, &results)?;
        let mut implicit = Vec::new();
        for (attribute, role) in [
            ("clobbers", Role::Clobber),
            ("writes", Role::ImplicitDef),
            ("reads", Role::ImplicitUse),
        ] {
            for name in source.item.arguments(attribute) {
                implicit.push((self.registers.resolve(name, &self.broken)?, role));
            }
        }
        let mut features = self.features_of(source.item)?;
        for kind in operands.iter().chain(&results) {
            features |= match *kind {
                OperandKind::Register { class, .. } | OperandKind::Fixed { class, .. } => {
                    self.classes[class].features
                }
                _ => Features::NONE,
            };
        }
        // In a group, the attribute concerns only the instructions whose result is a part of that class.
        let mut zeroes = None;
        for name in source.item.arguments("zeroes") {
            let class = self.classes.resolve(name, &self.broken)?;
            let is_part = |part: &(usize, usize)| matches!(results.first(), Some(&OperandKind::Register { class, .. }) if self.common_subclass(class, part.1).is_some());
            zeroes = zeroes.or(self.classes[class].parts.iter().any(is_part).then_some(class));
        }
        let flags = source.item.arguments("flags").next();
        let flags = flags.map(|name| self.flags_of_result(name, &results)).transpose()?;
        let effects = effects(source.item)?;
        Ok(Instruction {
            source,
            syntax,
            operands,
            results,
            writing,
            implicit,
            features,
            zeroes,
            flags,
            effects,
            meaning: unstated(),
            is_broken: false,
        })
    }

    pub fn overwrites_flags(&self, instruction: &Instruction) -> bool {
        let mut flags =
            (0..self.registers.values.len()).filter(|&own| self.registers[own].is_flags);
        flags.any(|register| instruction.overwrites(register))
    }

    /// The operation that `#[flags]` names.
    fn flags_of_result(&self, name: &Name, results: &[OperandKind]) -> Outcome<Op> {
        let gives_flags = |op| {
            let shape = self.shape(op);
            shape.operands.len() == 1 && shape.results == [Slot::Fixed(Type::FLAGS)]
        };
        match (self.callee(name, "operation")?, results) {
            (Callee::Operation(op), [OperandKind::Register { .. }, OperandKind::Flags(_)])
                if gives_flags(op) =>
            {
                Ok(op)
            }
            (Callee::Operation(op), _) if gives_flags(op) => fail(
                name.span,
                "with `#[flags]`, the results are a register of a class, and then flags",
            ),
            _ => fail(
                name.span,
                format!("`{name}` must be an `op` that takes one value and gives flags"),
            ),
        }
    }
}

fn generic(name: &str) -> Option<Op> {
    let is_leaf = |op: &Op| matches!(*op, Op::CONST | Op::SYMBOL | Op::SLOT);
    Op::generic().filter(|op| !is_leaf(op)).find(|op| {
        op.signature().is_some_and(|signature| signature.name == name && !signature.internal)
    })
}
