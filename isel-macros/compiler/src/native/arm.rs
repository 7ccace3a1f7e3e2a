//! Turns one encoding into the arm of a `match`. There, `o` holds the explicit results and operands.

use super::Native;
use super::fit::{self, Given};
use crate::diagnostics::{Outcome, counted, fail};
use crate::generate::{commas, hook_text};
use crate::machine::{Callee, Machine, OperandKind, Source};
use crate::spell::identifier;
use crate::syntax::encoders::function_name;
use crate::syntax::encoding::{Argument, Encoding, Factor, FormatBody, Piece, Snippet};
use crate::syntax::{self, ExprKind, Name};
use isel_ops::instruction::Writing;
use proc_macro2::Span;

/// An instruction or a step.
pub struct Encoded<'e> {
    pub source: Source<'e>,
    pub syntax: &'e syntax::Instruction,
    pub results: &'e [OperandKind],
    pub operands: &'e [OperandKind],
    pub writing: &'e [Writing],
    /// What rules give each operand.
    pub given: &'e [Given],
    pub is_step: bool,
}

/// An explicit result or operand.
struct Slot<'e> {
    name: Name,
    kind: OperandKind,
    /// Its place in `o`.
    start: usize,
    given: Option<&'e Given>,
    /// The slot that is always the same register.
    twin: Option<usize>,
    is_used: bool,
}

#[derive(Clone)]
enum Value {
    Number(i64),
    Register(usize),
    Absent,
    Label(usize),
    /// All of a slot, or one of its parts.
    Slot(usize, Option<usize>),
    /// An expression, and the slot whose number it is unless that is an address.
    Computed(String, Option<usize>),
}

struct Arm<'a> {
    machine: &'a Machine<'a>,
    native: &'a Native<'a>,
    set: usize,
    slots: Vec<Slot<'a>>,
    labels: Vec<&'a Name>,
    /// An earlier alternative may well be too narrow.
    is_last: bool,
    code: String,
    /// The instructions that it is made of.
    uses: Vec<usize>,
}

pub fn is_explicit(kind: &OperandKind) -> bool {
    !matches!(kind, OperandKind::Fixed { .. } | OperandKind::Flags(_))
}

/// Gives the code, if there is an encoding, and the instructions in its sequences.
pub fn generate<'a>(
    machine: &'a Machine,
    native: &'a Native,
    encoded: &Encoded<'a>,
) -> Outcome<(Option<String>, Vec<usize>)> {
    let Some((encoding, keyword)) = &encoded.syntax.encoding else { return Ok((None, Vec::new())) };
    let slots = slots(machine, encoded);
    let Encoding::Alternatives(alternatives) = encoding else {
        return match (encoded.results, encoded.operands) {
            (
                &[OperandKind::Register { class: to, .. }],
                &[OperandKind::Register { class: from, takes_slot: false }],
            ) if machine.classes[to].file == machine.classes[from].file => {
                Ok((Some(String::new()), Vec::new()))
            }
            _ => fail(
                *keyword,
                "a move has one operand and one result, whose classes share their registers",
            ),
        };
    };
    let mut arm = Arm {
        machine,
        native,
        set: encoded.source.set,
        slots,
        labels: Vec::new(),
        is_last: false,
        code: String::new(),
        uses: Vec::new(),
    };
    for (position, pieces) in alternatives.iter().enumerate() {
        arm.is_last = position + 1 == alternatives.len();
        arm.code += if arm.is_last { "" } else { "let start = out.mark();" };
        arm.sequence(pieces)?;
        // A short form of a step may do without its scratch register.
        if arm.is_last || !encoded.is_step {
            arm.require_all(*keyword)?;
        }
        arm.code +=
            if arm.is_last { "" } else { "if out.undo_failed(start).is_none() { return; }" };
    }
    Ok((Some(arm.transforms() + &arm.code), arm.uses))
}

fn slots<'e>(machine: &Machine, encoded: &Encoded<'e>) -> Vec<Slot<'e>> {
    let (syntax, mut slots) = (encoded.syntax, Vec::<Slot>::new());
    let results = syntax
        .result_names()
        .into_iter()
        .zip(encoded.results)
        .map(|(name, &kind)| (name, kind, None));
    let operands = syntax.operands.iter().zip(encoded.operands).enumerate();
    let operands = operands
        .map(|(index, (operand, &kind))| (operand.name.clone(), kind, encoded.given.get(index)));
    for (name, kind, given) in results.chain(operands).filter(|own| is_explicit(&own.1)) {
        let start = slots.last().map_or(0, |last| last.start + machine.flattened(&last.kind).len());
        slots.push(Slot { name, kind, start, given, twin: None, is_used: false });
    }
    let explicit = |kinds: &[OperandKind]| kinds.iter().filter(|kind| is_explicit(kind)).count();
    for (result, &writing) in encoded.writing.iter().enumerate() {
        if let Writing::Tied(operand) = writing
            && !encoded.source.item.has("untied")
        {
            let own = explicit(&encoded.results[..result]);
            let other = explicit(encoded.results) + explicit(&encoded.operands[..operand as usize]);
            (slots[own].twin, slots[other].twin) = (Some(other), Some(own));
        }
    }
    slots
}

impl<'a> Arm<'a> {
    /// The parts of a slot as they are encoded, if a transform changes any.
    fn transformed(&self, slot: &Slot) -> Option<Vec<String>> {
        let (mut parts, mut is_changed) = (Vec::new(), false);
        for (position, kind) in (slot.start..).zip(self.machine.flattened(&slot.kind)) {
            match *kind {
                OperandKind::Immediate(field)
                    if let (field, hooks) = &self.machine.fields[field]
                        && !hooks.is_empty() =>
                {
                    let bits = field.ty.bits();
                    parts.extend(hooks.iter().map(|&hook| {
                        format!("o[{position}].transformed({bits}, {})", hook_text(hook))
                    }));
                    is_changed = true;
                }
                _ => parts.push(format!("o[{position}]")),
            }
        }
        is_changed.then_some(parts)
    }

    fn transforms(&self) -> String {
        let bind = |slot: &Slot| {
            Some(format!("let t{} = [{}];", slot.start, commas(self.transformed(slot)?)))
        };
        self.slots.iter().filter_map(bind).collect()
    }

    /// The array with a slot's parts as they are encoded, and their range in it.
    fn parts(&self, slot: usize) -> (String, std::ops::Range<usize>) {
        let slot = &self.slots[slot];
        match self.transformed(slot) {
            Some(parts) => (format!("t{}", slot.start), 0..parts.len()),
            None => {
                ("o".to_owned(), slot.start..slot.start + self.machine.flattened(&slot.kind).len())
            }
        }
    }

    fn sequence(&mut self, pieces: &'a [Piece]) -> Outcome<()> {
        self.labels = pieces
            .iter()
            .filter_map(|piece| if let Piece::Label(name) = piece { Some(name) } else { None })
            .collect();
        crate::machine::distinct(
            self.slots.iter().map(|slot| &slot.name).chain(self.labels.iter().copied()),
        )?;
        self.slots.iter_mut().for_each(|slot| slot.is_used = false);
        if !self.labels.is_empty() {
            self.code += &format!(
                "let (labels, opened) = (out.open_labels({}), out.mark());",
                self.labels.len()
            );
        }
        for piece in pieces {
            let statement = match piece {
                Piece::Label(name) => {
                    format!("out.bind(labels + {});", self.label(name).unwrap_or(0))
                }
                Piece::Rust(snippet) => format!("{};", self.snippet(snippet, "out, ")?),
                Piece::Call(name, arguments) => self.call(name, arguments)?,
            };
            self.code += &statement;
        }
        self.code += if self.labels.is_empty() { "" } else { "out.close_labels(labels, opened);" };
        Ok(())
    }

    fn require_all(&self, keyword: Span) -> Outcome<()> {
        let is_used = |slot: &Slot| slot.is_used || slot.name.text.starts_with('_');
        let is_left_out = |slot: &&Slot| {
            !is_used(slot) && !slot.twin.is_some_and(|twin| is_used(&self.slots[twin]))
        };
        match self.slots.iter().find(is_left_out) {
            Some(Slot { name, .. })
                if name.text.starts_with(|first: char| first.is_ascii_digit()) =>
            {
                fail(name.span, "this result is not encoded; give it a name, as in `high: gpr`")
            }
            Some(Slot { name, .. }) => fail(
                keyword,
                format!(
                    "`{name}` is not encoded; if it has no part in the code, call it `_{name}`"
                ),
            ),
            None => Ok(()),
        }
    }

    fn label(&self, name: &Name) -> Option<usize> {
        self.labels.iter().position(|label| label.text == name.text)
    }

    fn slot(&mut self, name: &Name) -> Option<usize> {
        let index = self.slots.iter().position(|slot| slot.name.text == name.text)?;
        self.slots[index].is_used = true;
        Some(index)
    }

    fn named(&mut self, name: &Name) -> Outcome<Value> {
        let register = self.machine.registers.find(&name.text).map(Value::Register);
        let found = (self.slot(name).map(|slot| Value::Slot(slot, None)))
            .or(self.label(name).map(Value::Label))
            .or(register)
            .or((name.text == "noreg").then_some(Value::Absent));
        let known = self.slots.iter().map(|slot| &slot.name).chain(self.labels.iter().copied());
        found.ok_or_else(|| {
            self.machine.broken.unknown("operand", name, known.map(|it| it.text.as_str()))
        })
    }

    fn snippet(&mut self, snippet: &Snippet, first: &str) -> Outcome<String> {
        let operand = |name| self.named(name).map(|value| self.operand(&value));
        let operands: Vec<_> = snippet.parameters.iter().map(operand).collect::<Outcome<_>>()?;
        Ok(format!(
            "Set{}::{}({first}{})",
            self.set,
            function_name(snippet.function),
            commas(operands)
        ))
    }

    fn value(&mut self, argument: &Argument) -> Outcome<Value> {
        match argument {
            Argument::Name(name) => self.named(name),
            Argument::Rust(snippet) => Ok(Value::Computed(self.snippet(snippet, "")?, None)),
            Argument::Fixed(fixup, address) => {
                let (fixup, value) = (
                    self.native.fixups.resolve(fixup, &self.machine.broken)?,
                    self.named(address)?,
                );
                let variable = format!("fixed{}", self.code.len());
                self.code +=
                    &format!("let {variable} = out.fix(Fixup({fixup}), {}, 0);", self.part(&value));
                Ok(Value::Computed(
                    variable,
                    if let Value::Slot(slot, _) = value { Some(slot) } else { None },
                ))
            }
            Argument::Sum(products, _) => {
                if let [(1, factors)] = &products[..]
                    && let [Factor::Member(owner, key)] = &factors[..]
                    && let Some(slot) = self.slot(owner)
                {
                    let count = self.parts(slot).1.len();
                    let part = key.text.parse().ok().filter(|&part| part < count);
                    return part.map(|part| Value::Slot(slot, Some(part))).map_or_else(
                        || {
                            fail(
                                key.span,
                                format!("`{owner}` has {}, counted from 0", counted(count, "part")),
                            )
                        },
                        Ok,
                    );
                }
                let product = |(sign, factors): &(i64, Vec<Factor>)| {
                    factors.iter().try_fold(*sign, |product, factor| {
                        Ok(product.wrapping_mul(self.constant(factor)?))
                    })
                };
                products
                    .iter()
                    .try_fold(0i64, |sum, own| product(own).map(|own: i64| sum.wrapping_add(own)))
                    .map(Value::Number)
            }
        }
    }

    fn constant(&self, factor: &Factor) -> Outcome<i64> {
        match factor {
            &Factor::Number(number) => Ok(number),
            Factor::Member(table, key) => {
                let table =
                    &self.native.codes[self.native.codes.resolve(table, &self.machine.broken)?];
                Ok(table[table.resolve(key, &self.machine.broken)?])
            }
        }
    }

    fn number(&self, value: &Value) -> String {
        match value {
            Value::Number(number) => number.to_string(),
            Value::Computed(expression, _) => expression.clone(),
            _ => format!("{}.value()", self.part(value)),
        }
    }

    fn part(&self, value: &Value) -> String {
        match *value {
            Value::Register(register) => {
                format!(
                    "Part::of_register(Register({register}), {})",
                    self.machine.registers[register].number.unwrap_or(0)
                )
            }
            Value::Absent => "Part::ABSENT".to_owned(),
            Value::Label(label) => format!("Part::of_label(labels + {label})"),
            Value::Slot(slot, part) => {
                let (array, range) = self.parts(slot);
                format!("{array}[{}]", range.start + part.unwrap_or(0))
            }
            Value::Number(_) | Value::Computed(..) => {
                format!("Part::number({})", self.number(value))
            }
        }
    }

    fn operand(&self, value: &Value) -> String {
        match *value {
            Value::Slot(slot, None) => {
                let (array, range) = self.parts(slot);
                format!("Parts(&{array}[{range:?}])")
            }
            Value::Number(_) | Value::Register(_) | Value::Absent => {
                format!("Parts(const {{ &[{}] }})", self.part(value))
            }
            _ => format!("Parts(&[{}])", self.part(value)),
        }
    }

    fn call(&mut self, name: &Name, arguments: &[Argument]) -> Outcome<String> {
        let span = |argument: &Argument| match argument {
            Argument::Name(name) | Argument::Fixed(_, name) => name.span,
            Argument::Sum(_, span) | Argument::Rust(Snippet { span, .. }) => *span,
        };
        let values: Vec<_> = arguments
            .iter()
            .map(|own| Ok((self.value(own)?, span(own))))
            .collect::<Outcome<_>>()?;
        let Machine { callees, broken, instructions, .. } = self.machine;
        if let Some(Callee::Instruction(index)) =
            callees.find(&name.text).map(|index| callees[index])
        {
            return self.instruction(name, index, &values);
        }
        let Some(&(set, format)) =
            self.native.formats.find(&name.text).map(|index| &self.native.formats[index])
        else {
            let instructions = instructions.iter().map(|own| own.syntax.name.text.as_str());
            return Err(broken.unknown(
                "format",
                name,
                self.native.formats.texts().chain(instructions),
            ));
        };
        if values.len() != format.parameters.len() {
            return fail(
                name.span,
                format!(
                    "`{name}` takes {}, not {}",
                    counted(format.parameters.len(), "value"),
                    values.len()
                ),
            );
        }
        let pairs = || format.parameters.iter().zip(&values);
        match &format.body {
            FormatBody::Rust(snippet) => {
                let taken = snippet
                    .parameters
                    .iter()
                    .filter_map(|own| pairs().find(|pair| pair.0.0.text == own.text));
                let operands = commas(taken.map(|(_, (value, _))| self.operand(value)));
                Ok(format!("Set{set}::{}(out, {operands});", function_name(snippet.function)))
            }
            FormatBody::Bits(diagram) => {
                for ((parameter, sign), (value, span)) in pairs() {
                    if let Some(misfit) = self.misfit(value, diagram.room(&parameter.text, *sign)) {
                        return fail(
                            *span,
                            format!("{misfit} does not fit the field `{parameter}` of `{name}`"),
                        );
                    }
                }
                let numbers = commas(values.iter().map(|(value, _)| self.number(value)));
                Ok(format!("Set{set}::{}(out, {numbers});", identifier(&name.text)))
            }
        }
    }

    /// What a value can be that a field cannot hold.
    fn misfit(&self, value: &Value, room: syntax::diagram::Room) -> Option<String> {
        let (slot, part, has_fixup) = match *value {
            Value::Number(number) => return (!room.holds(number)).then(|| number.to_string()),
            Value::Register(register) => return fit::of_register(self.machine, register, room),
            Value::Label(_) => return Some("a label without a fixup".to_owned()),
            Value::Slot(slot, part) => (&self.slots[slot], part, false),
            Value::Computed(_, Some(slot)) => (&self.slots[slot], None, true),
            _ => return None,
        };
        let kinds = self.machine.flattened(&slot.kind);
        match (*kinds.get(part.unwrap_or(0))?, part) {
            (_, None) if kinds.len() > 1 => {
                Some(format!("`{}`, which has several parts,", slot.name))
            }
            (OperandKind::Label, _) if !has_fixup => Some("a label without a fixup".to_owned()),
            (OperandKind::Register { class, .. }, _) => self.machine.classes[class]
                .order
                .iter()
                .find_map(|&register| fit::of_register(self.machine, register, room)),
            (OperandKind::Immediate(field), _) if self.is_last => {
                fit::of_immediate(self.machine, field, slot.given, room)
            }
            _ => None,
        }
    }

    /// A member of a sequence that is a declared instruction.
    fn instruction(
        &mut self,
        name: &Name,
        index: usize,
        values: &[(Value, Span)],
    ) -> Outcome<String> {
        let (machine, own) = (self.machine, &self.machine.instructions[index]);
        if !matches!(own.syntax.encoding, Some((Encoding::Alternatives(_), _))) {
            return fail(name.span, format!("`{name}` has no encoding"));
        }
        let defaults = own.syntax.operands.iter().map(|operand| operand.default.as_ref());
        let wanted =
            own.results.iter().map(|kind| (kind, None)).chain(own.operands.iter().zip(defaults));
        let wanted: Vec<_> = wanted.filter(|(kind, _)| is_explicit(kind)).collect();
        let miscounted = || {
            fail(
                name.span,
                format!(
                    "`{name}` takes {}, results first, not {}",
                    counted(wanted.len(), "value"),
                    values.len()
                ),
            )
        };
        let mut parts = Vec::new();
        for (position, &(kind, default)) in wanted.iter().enumerate() {
            let (value, span) = match (values.get(position), default.map(|default| &default.kind)) {
                (Some(given), _) => given.clone(),
                (None, Some(&ExprKind::Integer(number))) => {
                    (Value::Number(number as i64), name.span)
                }
                (None, Some(ExprKind::Name(register))) => (self.named(register)?, name.span),
                _ => return miscounted(),
            };
            if !self.suits(&value, kind) {
                return fail(span, format!("this does not fit the operand of `{name}`"));
            }
            match value {
                Value::Slot(slot, None) => parts.extend(
                    (self.slots[slot].start..)
                        .take(machine.flattened(kind).len())
                        .map(|at| format!("o[{at}]")),
                ),
                _ => parts.push(self.part(&value)),
            }
        }
        if values.len() > wanted.len() {
            return miscounted();
        }
        self.uses.push(index);
        Ok(format!("encode(out, {index}, &[{}]);", commas(parts)))
    }

    fn suits(&self, value: &Value, wanted: &OperandKind) -> bool {
        let classes = &self.machine.classes;
        match (value, *wanted) {
            (&Value::Slot(slot, None), _) => match (self.slots[slot].kind, *wanted) {
                (OperandKind::Register { class: own, .. }, OperandKind::Register { class, .. }) => {
                    classes[own].registers.is_subset(&classes[class].registers)
                }
                (OperandKind::Immediate(_), OperandKind::Immediate(_)) => true,
                (own, _) => own == *wanted,
            },
            (Value::Register(register), OperandKind::Register { class, .. }) => {
                classes[class].registers.contains(register)
            }
            (Value::Absent, OperandKind::Register { .. })
            | (Value::Label(_), OperandKind::Label) => true,
            (&Value::Number(number), OperandKind::Immediate(field)) => {
                self.machine.fields[field].0.range.is_none_or(|range| range.contains(number))
            }
            (Value::Computed(..) | Value::Slot(..), OperandKind::Immediate(_)) => true,
            _ => false,
        }
    }
}
