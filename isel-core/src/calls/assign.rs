//! Walks a signature, and gives each value a form and places: those that the convention's hook
//! chooses, or else the declared ones.

use super::CallLowering;
use super::declared::Members;
use super::form::{Form, filled_types, has_lanes_of, part_count};
use super::places::{Place, Places};
use super::variadic::natural_align;
use crate::target::convention::{Bank, ConventionInfo};
use crate::target::tables::Home;
use crate::target::{Convention, Parameter, Passing, Register, Signature};
use isel_ops::convention::Switches;
use isel_ops::{Features, Type};
use smallvec::SmallVec;

/// WebAssembly's limit.
const MAX_POSITIONS: u32 = 1000;
/// How often one form may lead to another.
const MAX_DEPTH: u32 = 8;
const MAX_ALIGN: u32 = 1 << 16;

/// How one value passes. The steps of the values that its form gives follow it.
#[derive(Clone, Copy)]
pub(super) struct Step {
    pub parameter: Parameter,
    pub form: Form,
    /// It comes from the form of an earlier value.
    pub is_part: bool,
    /// The type and number of its register-sized pieces, if it passes as it is held.
    pub piece: Type,
    pub pieces: u32,
}

/// How the arguments, or the results, pass.
pub(super) struct Passage {
    pub steps: SmallVec<[Step; 8]>,
    pub places: Places,
    /// Some value does not pass as it is held.
    pub has_forms: bool,
}

/// How all values of a signature pass.
pub(super) struct Assignment {
    pub convention: Convention,
    pub info: &'static ConventionInfo,
    pub results: Passage,
    /// The address of results in memory comes first, and that of a buffer of unnamed arguments last.
    pub arguments: Passage,
    pub has_results_in_memory: bool,
    /// What the caller sets besides the arguments.
    pub constants: SmallVec<[(Register, Type, i64); 1]>,
    /// Where the callee gives back the address of a result in memory.
    pub returned_address: Option<Register>,
    pub avoids_tail_call: bool,
}

impl Passage {
    #[inline]
    fn new(info: &'static ConventionInfo, banks: &'static [Bank], stack_start: u32) -> Passage {
        let places = Places::new(info, banks, stack_start);
        Passage { steps: SmallVec::new(), places, has_forms: false }
    }

    /// The type of a result that passes by position.
    #[inline]
    pub fn by_position(&self) -> Option<Type> {
        self.steps.last().filter(|_| self.places.positions > 0).map(|step| step.piece)
    }

    /// The values that pass as they are held, each with its places.
    #[inline]
    pub fn held(&self) -> impl Iterator<Item = (&Step, &[Place])> {
        let mut places = &self.places.list[..];
        let held = self.steps.iter().filter(|step| step.form == Form::Held);
        held.map_while(move |step| Some((step, places.split_off(..step.pieces as usize)?)))
    }
}

/// What a value is to its signature.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ValueKind {
    /// A result.
    Result,
    /// The address of a result in memory, be it a parameter (LLVM's `sret`) or not.
    ResultAddress,
    /// A named argument.
    Named,
    /// An unnamed argument of a variadic call.
    Unnamed,
}

/// A value that an [`Assigner`] hands out.
#[derive(Clone, Copy, Debug)]
pub struct PassedValue {
    /// Its type and attributes.
    pub parameter: Parameter,
    /// What it is to the signature.
    pub kind: ValueKind,
    /// How many forms lie between it and the signature.
    depth: u32,
}

impl PassedValue {
    /// Its type.
    #[inline]
    pub fn ty(&self) -> Type {
        self.parameter.ty
    }

    /// Whether it comes from the [`Form`] of an earlier value.
    #[inline]
    pub fn is_part(&self) -> bool {
        self.depth > 0
    }
}

/// What a convention's `assign` hook is handed, once for each call and for each function.
///
/// [`Assigner::next_value`] hands out the results and then the arguments. The other methods speak
/// of the value at hand. Whatever the hook leaves alone passes as the convention declares.
pub struct Assigner<'a, 'dag> {
    pub(super) calls: &'a mut CallLowering<'dag>,
    pub(super) assignment: &'a mut Assignment,
    signature: &'a Signature,
    /// What is not yet handed out of the signature.
    results: &'a [Parameter],
    next_parameter: usize,
    needs_result_address: bool,
    /// The values that forms gave, and how many of each are not yet handed out.
    parts: SmallVec<[(PassedValue, u32); 2]>,
    /// The value at hand, until it has places.
    current: Option<(PassedValue, Form)>,
    pub(super) members: Option<Members>,
    /// The last parameter that was handed out is unnamed.
    pub(super) is_unnamed: bool,
    is_at_results: bool,
    /// The hook named a register, which may collide with another.
    has_named_registers: bool,
}

impl Assigner<'_, '_> {
    /// The signature of the function, or of the call with all its arguments.
    #[inline]
    pub fn signature(&self) -> &Signature {
        self.signature
    }

    /// Whether a register class of the function holds this type.
    #[inline]
    pub fn has_class(&self, ty: Type) -> bool {
        self.calls.legalizer.legality.is_legal(ty)
    }

    /// Whether the function has a feature, which `#[names]` on `target!` gives a constant.
    pub fn has_feature(&self, feature: Features) -> bool {
        self.calls.legalizer.legality.subtarget.feature_set().contains(feature)
    }

    /// Gives the value at hand its declared places, unless it has some, and hands out the next.
    /// The values that a form gives come directly after the value that has it.
    pub fn next_value(&mut self) -> Option<PassedValue> {
        if let Some((value, form)) = self.current.take() {
            self.place_as_declared(&value, form);
        }
        let value = self.next_part().or_else(|| self.next_of_signature())?;
        self.current = Some((value, self.declared_form(&value)));
        Some(value)
    }

    /// The form of the value at hand, which at first is the declared one.
    #[inline]
    pub fn form(&self) -> Form {
        self.current.map_or(Form::Held, |(_, form)| form)
    }

    /// Gives the value at hand another form.
    pub fn pass_as(&mut self, form: Form) {
        let Some((value, _)) = self.take_current("pass_as") else { return };
        let ty = value.ty();
        let is_copied = value.parameter.copy_layout().is_some();
        let fits = match form {
            Form::Held => true,
            Form::Address => value.kind != ValueKind::Result,
            Form::Extended(wide) => {
                let has_shape = wide.is_vector() == ty.is_vector() && wide.lanes() == ty.lanes();
                let has_kind = wide.lane().is_int() || (wide.is_float() && ty.is_float());
                has_shape && has_kind && wide.lane() > ty.lane() && !is_copied
            }
            Form::Parts(part) => part != ty && part.lane().vector(1).is_some() && !is_copied,
        };
        if !fits {
            self.misuse(format!("{ty} ({:?}) cannot pass as `{form:?}`", value.kind));
        }
        self.current = Some((value, if fits { form } else { Form::Held }));
    }

    /// How many registers for this type are left for the value at hand. Where no bank has the
    /// type, it is the number of free `words`.
    pub fn free_registers(&self, ty: Type) -> usize {
        let Assignment { results, arguments, .. } = &*self.assignment;
        match if self.is_at_results { &results.places } else { &arguments.places } {
            places if let Some(row) = places.row(ty) => places.free(row),
            _ if self.is_at_results => 0,
            places => places.free_words(),
        }
    }

    /// Whether an argument that has its place lies on the stack.
    pub fn uses_stack(&self) -> bool {
        self.assignment.arguments.places.uses_stack()
    }

    /// Leaves the next of those registers unused.
    pub fn skip_register(&mut self, ty: Type) {
        self.place_members();
        self.passage().places.skip(ty)
    }

    /// Lets the members of the array or struct that the value at hand belongs to pass one by one.
    pub fn separate_members(&mut self) {
        self.place_members();
        self.members = None;
    }

    /// Puts the value at hand in these registers, one for each register that holds it in its form.
    /// They are the caller's names. Later values take no register that stands before one of them.
    pub fn in_registers(&mut self, registers: &[Register]) {
        let Some((value, pieces)) = self.take_pieces("in_registers") else { return };
        if pieces.len() != registers.len() || value.parameter.copy_layout().is_some() {
            return self.misuse(format!(
                "{} does not fill {} registers",
                value.ty(),
                registers.len()
            ));
        }
        for (&register, piece) in registers.iter().zip(pieces) {
            self.check_register(register, piece);
            self.passage().places.take_register(register);
        }
    }

    /// Puts all of the value at hand on the stack, at a multiple of `align` bytes. For a result, it
    /// sends all results through memory.
    pub fn on_stack(&mut self, align: u32) {
        let Some((value, pieces)) = self.take_pieces("on_stack") else { return };
        if !align.is_power_of_two() || align > MAX_ALIGN {
            return self.misuse(format!("{align} is no alignment"));
        } else if value.kind == ValueKind::Result {
            return self.send_results_through_memory();
        }
        let places = &mut self.assignment.arguments.places;
        for (index, piece) in pieces.into_iter().enumerate() {
            let size = value.parameter.copy_layout().map_or(piece.bytes(), |(size, _)| size);
            let offset = places.on_stack(size as u64, if index == 0 { align } else { 1 });
            places.list.push(Place::Stack(offset as i32));
        }
    }

    /// Has the caller set a register to an integer, besides the arguments.
    pub fn set_register(&mut self, register: Register, ty: Type, value: i64) {
        self.check_register(register, ty);
        if !ty.is_int() {
            return self.misuse(format!("`set_register` takes an integer, not {ty}"));
        }
        self.assignment.constants.push((register, ty, value));
    }

    /// Has a function whose result is in memory return its address in this register.
    pub fn return_address_in(&mut self, register: Register) {
        self.assignment.returned_address = Some(register);
    }

    /// Lets the call become a tail call only if it is required to be one.
    pub fn avoid_tail_call(&mut self) {
        self.assignment.avoids_tail_call = true;
    }

    /// Refuses the signature as unsupported, with this message.
    #[cold]
    pub fn refuse(&mut self, message: &str) {
        self.calls.legalizer.graph.unsupported(message);
    }
}

impl Assigner<'_, '_> {
    #[cold]
    fn misuse(&mut self, problem: String) {
        let convention = self.assignment.info.names.first().unwrap_or(&"");
        self.calls
            .legalizer
            .graph
            .fail(format!("in the hook of convention `{convention}`: {problem}"));
    }

    #[inline]
    fn passage(&mut self) -> &mut Passage {
        if self.is_at_results {
            &mut self.assignment.results
        } else {
            &mut self.assignment.arguments
        }
    }

    fn take_current(&mut self, method: &str) -> Option<(PassedValue, Form)> {
        if self.current.is_none() {
            self.misuse(format!("`{method}` needs a value at hand that has no place yet"));
        }
        self.current.take()
    }

    /// Ends the value at hand, and gives the types of its pieces. The values that its form gives
    /// have their declared forms.
    fn take_pieces(&mut self, method: &str) -> Option<(PassedValue, SmallVec<[Type; 4]>)> {
        let (mut value, form) = self.take_current(method)?;
        let info = self.assignment.info;
        if info.has(Switches::BY_POSITION) {
            self.misuse(format!("`{method}` has no meaning where values pass by position"));
            return None;
        }
        self.place_members();
        let (outer, mut pieces) = (std::mem::take(&mut self.parts), SmallVec::new());
        let mut next = Some((value, form));
        while let Some((part, form)) = next {
            let (piece, count) = self.record(&part, form);
            pieces.extend(std::iter::repeat_n(piece, count));
            next = self.next_part().map(|part| (part, self.declared_form(&part)));
        }
        self.parts = outer;
        if form != Form::Held {
            value.parameter.passing = Passing::Plain;
        }
        Some((value, pieces))
    }

    fn check_register(&mut self, register: Register, ty: Type) {
        self.has_named_registers = true;
        let target = self.calls.target();
        let holds = |home: &Home| {
            let mut classes = target.classes().filter(|&class| {
                target.class_bits(class) == target.class_bits(home.uniform)
                    && target.class_info(class).file == target.class_info(home.uniform).file
            });
            classes.any(|class| target.class_registers(class).contains(&register))
        };
        if self.assignment.info.has(Switches::BY_POSITION) {
            self.misuse("values that pass by position have no registers".into());
        } else if register.index() >= target.tables.registers.len() {
            self.misuse("a register is not the target's".into());
        } else if !self.calls.legalizer.legality.subtarget.home(ty).is_some_and(holds) {
            self.misuse(format!("{} cannot hold {ty}", target.register_name(register)));
        }
    }

    #[inline]
    fn next_part(&mut self) -> Option<PassedValue> {
        let (part, left) = self.parts.last_mut()?;
        let part = *part;
        *left -= 1;
        if *left == 0 {
            self.parts.pop();
        }
        Some(part)
    }

    #[inline]
    fn next_of_signature(&mut self) -> Option<PassedValue> {
        if let Some(&parameter) = self.results.split_off_first() {
            return Some(PassedValue { parameter, kind: ValueKind::Result, depth: 0 });
        }
        self.is_at_results = false;
        match &mut self.members {
            None => {}
            Some(Members { left: left @ 1.., .. }) => *left -= 1,
            Some(_) => self.separate_members(),
        }
        let (parameter, kind) = self.next_argument()?;
        let value = PassedValue { parameter, kind, depth: 0 };
        if let Some(members) = Members::starting_at(parameter.passing) {
            self.place_members();
            self.members = Some(members);
        }
        self.is_unnamed = kind == ValueKind::Unnamed;
        self.open_banks(&value);
        Some(value)
    }

    #[inline]
    fn next_argument(&mut self) -> Option<(Parameter, ValueKind)> {
        let Signature { parameters, variadic, .. } = self.signature;
        let (index, pointer) = (self.next_parameter, self.calls.legalizer.legality.pointer);
        if std::mem::take(&mut self.needs_result_address) {
            return Some((Parameter::new(pointer), ValueKind::ResultAddress));
        }
        self.next_parameter = (index + 1).min(parameters.len() + 1);
        let Some(&parameter) = parameters.get(index) else {
            self.separate_members();
            let address = PassedValue {
                parameter: Parameter::new(pointer),
                kind: ValueKind::Named,
                depth: 0,
            };
            self.open_banks(&address);
            let has_buffer = self.assignment.has_buffer(self.signature);
            return (has_buffer && index == parameters.len())
                .then_some((address.parameter, address.kind));
        };
        let is_result_address = matches!(parameter.passing, Passing::ResultAddress { .. })
            && parameter.ty == pointer
            && !self.assignment.has_results_in_memory;
        let kind = match *variadic {
            _ if is_result_address => ValueKind::ResultAddress,
            Some(named) if index >= named => ValueKind::Unnamed,
            _ => ValueKind::Named,
        };
        Some((parameter, kind))
    }

    /// Adds the step of a value, and gives the type and number of its own pieces.
    #[inline]
    fn record(&mut self, value: &PassedValue, form: Form) -> (Type, usize) {
        let (piece, count) = match form {
            Form::Held => self.held_shape(value.ty()),
            _ => (self.queue_parts(value, form), 0),
        };
        let step = Step {
            parameter: value.parameter,
            form,
            is_part: value.is_part(),
            piece,
            pieces: count as u32,
        };
        self.passage().steps.push(step);
        (piece, count)
    }

    /// Queues the values that a form gives, and gives their type.
    fn queue_parts(&mut self, value: &PassedValue, form: Form) -> Type {
        let whole = value.ty();
        let (ty, count) = match form {
            Form::Held => (whole, 1),
            Form::Address => (self.calls.legalizer.legality.pointer, 1),
            Form::Extended(ty) => (ty, 1),
            Form::Parts(part) => (part, part_count(whole, part)),
        };
        self.passage().has_forms = true;
        if value.depth == MAX_DEPTH {
            self.misuse(format!("the forms of {whole} lead to no register"));
        } else if form == Form::Parts(ty)
            && !has_lanes_of(whole, ty)
            && filled_types(whole, ty).is_none()
        {
            self.refuse(&format!("{whole} is too large to pass in parts of {ty}"));
        }
        if !self.calls.legalizer.graph.has_failed() {
            let parameter = match value.parameter.passing {
                Passing::InRegister => Parameter::new(ty).in_register(),
                _ => Parameter::new(ty),
            };
            self.parts
                .push((PassedValue { parameter, kind: value.kind, depth: value.depth + 1 }, count));
        }
        ty
    }

    #[inline]
    fn place_as_declared(&mut self, value: &PassedValue, form: Form) {
        let (piece, count) = self.record(value, form);
        let is_in_buffer = self.is_unnamed && self.assignment.info.has(Switches::UNNAMED_IN_BUFFER);
        if is_in_buffer && form != Form::Address && self.members.is_none() {
            self.assignment.arguments.places.align_buffer(natural_align(value.ty()));
        }
        match value.kind {
            _ if form != Form::Held => {}
            ValueKind::Result if self.place_result(value.ty(), piece, count) => {}
            ValueKind::Result => self.send_results_through_memory(),
            _ => self.place_argument(value, piece, count),
        }
    }

    #[cold]
    fn send_results_through_memory(&mut self) {
        let info = self.assignment.info;
        self.assignment.results = Passage::new(info, info.results, 0);
        (self.assignment.has_results_in_memory, self.needs_result_address) = (true, true);
        self.results = &[];
        self.parts.clear();
    }

    #[inline]
    fn finish(&mut self) {
        while self.next_value().is_some() {}
        let places = &self.assignment.arguments.places;
        if places.is_too_large() {
            self.refuse("the arguments take more than 1 GiB of stack");
        } else if places.positions > MAX_POSITIONS {
            self.refuse(&format!("a function may have {MAX_POSITIONS} parameters"));
        }
        if let Some(register) = self.assignment.returned_address {
            let has_address = self.assignment.has_results_in_memory
                || (self.signature.result_bytes().is_some() && self.signature.results.is_empty());
            match has_address {
                true => self.check_register(register, self.calls.legalizer.legality.pointer),
                false => self.assignment.returned_address = None,
            }
        }
        if self.has_named_registers && !self.calls.legalizer.graph.has_failed() {
            self.check_collisions();
        }
    }

    #[cold]
    fn check_collisions(&mut self) {
        let Assignment { info, results, arguments, constants, returned_address, .. } =
            &*self.assignment;
        let registers_of = |passage: &Passage| {
            let mut registers: SmallVec<[Register; 16]> = SmallVec::new();
            let mut words: SmallVec<[Register; 8]> = SmallVec::new();
            for (step, places) in passage.held() {
                let size =
                    step.parameter.copy_layout().map_or(step.piece.bytes(), |(size, _)| size);
                for &place in places {
                    match place {
                        Place::Register(register) => registers.push(register),
                        Place::Stack(start) => {
                            let offsets = (start..start.saturating_add_unsigned(size))
                                .step_by(info.slot as usize);
                            words.extend(offsets.map_while(|offset| info.word_at(offset)))
                        }
                        _ => {}
                    }
                }
            }
            // Several narrow pieces may share a word.
            words.dedup();
            registers.extend(words);
            registers
        };
        let (mut returned, mut passed) = (registers_of(results), registers_of(arguments));
        returned.extend(*returned_address);
        passed.extend(constants.iter().map(|constant| constant.0));
        let target = self.calls.target();
        let twice = [&returned, &passed].into_iter().find_map(|registers| {
            let is_reused = |&index: &usize| {
                registers[..index]
                    .iter()
                    .any(|&earlier| target.registers_overlap(earlier, registers[index]))
            };
            (0..registers.len()).find(is_reused).map(|index| registers[index])
        });
        let lost = returned
            .iter()
            .copied()
            .find(|&register| target.preserves(self.assignment.convention, register));
        if let Some(register) = twice {
            self.misuse(format!("two values lie in {}", target.register_name(register)));
        } else if let Some(register) = lost {
            self.misuse(format!(
                "a result lies in {}, which calls preserve",
                target.register_name(register)
            ));
        }
    }
}

impl Assignment {
    #[inline]
    pub fn new(convention: Convention, info: &'static ConventionInfo) -> Assignment {
        Assignment {
            convention,
            info,
            results: Passage::new(info, info.results, 0),
            arguments: Passage::new(info, info.arguments, info.stack_offset),
            has_results_in_memory: false,
            constants: SmallVec::new(),
            returned_address: None,
            avoids_tail_call: false,
        }
    }

    /// Whether the address of a buffer of unnamed arguments follows the arguments.
    #[inline]
    pub fn has_buffer(&self, signature: &Signature) -> bool {
        signature.variadic.is_some() && self.info.has(Switches::UNNAMED_IN_BUFFER)
    }
}

impl CallLowering<'_> {
    /// The convention in which a signature passes, which for a variadic one may not be its own.
    #[inline]
    pub(super) fn convention_of(
        &mut self,
        signature: &Signature,
    ) -> Option<(Convention, &'static ConventionInfo)> {
        let info = self.convention(signature.convention)?;
        match signature.variadic.and(info.variadic) {
            Some(other) => Some((other, self.convention(other)?)),
            None => Some((signature.convention, info)),
        }
    }

    /// How a signature passes, where speed does not matter.
    pub(super) fn assignment(&mut self, signature: &Signature) -> Option<Assignment> {
        let (convention, info) = self.convention_of(signature)?;
        let mut assignment = Assignment::new(convention, info);
        self.assign(signature, &mut assignment).then_some(assignment)
    }

    /// Fills in a new assignment, which is slow to move. Gives whether all is well.
    pub(super) fn assign(&mut self, signature: &Signature, assignment: &mut Assignment) -> bool {
        let hook =
            self.entry().hooks.get(assignment.convention.index()).and_then(|hooks| hooks.assign);
        let mut assigner = Assigner {
            calls: self,
            assignment,
            signature,
            results: &signature.results,
            next_parameter: 0,
            needs_result_address: false,
            parts: SmallVec::new(),
            current: None,
            members: None,
            is_unnamed: false,
            is_at_results: true,
            has_named_registers: false,
        };
        if let Some(hook) = hook {
            hook(&mut assigner);
        }
        assigner.finish();
        !self.legalizer.graph.has_failed()
    }
}
