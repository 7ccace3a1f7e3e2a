//! A target's declarations, with names resolved.

mod attributes;
mod device;
mod facts;
mod instructions;
mod merges;
mod namespace;
mod operands;
mod parts;
mod physical;
mod platform;
mod registers;
mod template;
mod tuples;
mod wave;

pub use device::{Device, quantity};
pub use facts::power_of_two;
pub use instructions::{Callee, Effect, Instruction, Operation};
pub use namespace::{Broken, Namespace, declared_twice, distinct};
pub use operands::OperandKind;
pub use platform::Platform;
pub use registers::Class;

use crate::diagnostics::{Diagnostics, Outcome, fail};
use crate::syntax::{self, Item, ItemKind, Name, Number, Set, Setting};
use isel_ops::convention::Duty;
use isel_ops::describe::{Field, HookId, Meaning};
use isel_ops::device::Merge;
use isel_ops::{Features, Op, Type};
use std::ops::Range;

/// Sets of types are masks over [`Machine::universe`].
pub type TypeSet = u128;

/// An item, and the set that it stands in.
#[derive(Clone, Copy)]
pub struct Source<'s> {
    pub set: usize,
    pub item: &'s Item,
}

pub struct Feature {
    pub spelling: String,
    /// Its own bit and those of the features that it implies.
    pub closure: Features,
}

#[derive(Default)]
pub struct Register {
    pub is_flags: bool,
    pub value: Option<i64>,
    /// The registers that a tuple is made of, from its lowest bits up.
    members: Vec<usize>,
    /// The registers that are directly part of it, with their bits.
    pub parts: Vec<(Range<u32>, usize)>,
    /// What instructions encode it as.
    pub number: Option<u16>,
}

impl Register {
    /// What is declared counts before what is derived.
    fn add_part(&mut self, part: (Range<u32>, usize)) {
        if self.parts.iter().all(|known| known.0 != part.0) {
            self.parts.push(part);
        }
    }
}

pub struct Relocation {
    pub name: Name,
    pub set: usize,
    pub spelling: String,
    pub meaning: Meaning,
}

pub struct Machine<'s> {
    pub architectures: Vec<String>,
    pub big_endian: bool,
    pub pointers: Vec<(u16, Type)>,
    pub boolean: Type,
    /// The stack pointer and the stack's alignment.
    pub stack: Option<(usize, u32)>,
    /// A function has the first kind whose features it has.
    pub jump_tables: Vec<facts::DeclaredTables>,
    pub device: Device,
    /// Each duty, with the index of an instruction or of one of the target's own operations.
    pub duties: Vec<(Duty, usize)>,
    pub spellings: attributes::Spellings,
    pub platform: Option<Platform>,
    /// The settings that have been given, of those that a target has once.
    settings: Namespace<()>,
    pub features: Namespace<Feature>,
    pub cpus: Namespace<Features>,
    pub registers: Namespace<Register>,
    /// The registers that are not allocated in a function with these features.
    pub reserved: Vec<(Features, Vec<usize>)>,
    /// The registers that are allocated first.
    pub order: Vec<usize>,
    pub subregs: Namespace<Range<u32>>,
    pub classes: Namespace<Class>,
    pub merges: Vec<Merge>,
    /// The names and the settings of each.
    pub conventions: Vec<(&'s [Name], &'s [Setting])>,
    /// Each kind of immediate, with the transforms that encode it.
    pub fields: Namespace<(Field, Vec<HookId>)>,
    /// Everything that is written like a call.
    pub callees: Namespace<Callee>,
    pub operations: Vec<Operation<'s>>,
    pub instructions: Vec<Instruction<'s>>,
    pub relocations: Vec<Relocation>,
    pub fragments: Vec<(Source<'s>, &'s syntax::Fragment)>,
    /// Every type that the target can mention.
    pub universe: Vec<Type>,
    /// Those that a class holds, whatever features it needs, in ascending order.
    pub held: Vec<Type>,
    /// The set of the shared expansions.
    pub shared_set: usize,
    pub broken: Broken,
    pub broken_fragments: Vec<usize>,
}

pub fn sources(sets: &[Set]) -> impl Iterator<Item = Source<'_>> {
    sets.iter()
        .enumerate()
        .flat_map(|(set, all)| all.items.iter().map(move |item| Source { set, item }))
}

impl<'s> Machine<'s> {
    /// Resolves all declarations. `target` is where errors about missing ones point.
    pub fn new(target: &Name, sets: &'s [Set], diagnostics: &mut Diagnostics) -> Machine<'s> {
        let mut machine = Machine {
            architectures: Vec::new(),
            big_endian: false,
            pointers: Vec::new(),
            boolean: Type::VOID,
            stack: None,
            jump_tables: Vec::new(),
            device: Device::default(),
            duties: Vec::new(),
            spellings: Default::default(),
            platform: None,
            settings: Namespace::new("setting"),
            features: Namespace::new("feature"),
            cpus: Namespace::new("CPU"),
            registers: Namespace::new("register"),
            subregs: Namespace::new("subregister index"),
            classes: Namespace::new("class"),
            merges: Vec::new(),
            reserved: Vec::new(),
            order: Vec::new(),
            conventions: Vec::new(),
            fields: Namespace::new("kind of immediate"),
            callees: Namespace::new("operation"),
            operations: Vec::new(),
            instructions: Vec::new(),
            relocations: Vec::new(),
            fragments: Vec::new(),
            universe: Vec::new(),
            held: Vec::new(),
            shared_set: sets.len() - 1,
            broken: Broken(sets.iter().flat_map(|set| set.broken.iter().cloned()).collect()),
            broken_fragments: Vec::new(),
        };
        // Each pass needs only what the passes before it declared, so items can stand in any order.
        machine.pass(sets, diagnostics, Machine::declare_names);
        machine.pass(sets, diagnostics, Machine::link_features);
        machine.close_features();
        machine.pass(sets, diagnostics, Machine::declare_class);
        machine.find_subclasses();
        machine.held = machine.legal_types(Features::ALL);
        machine.pass(sets, diagnostics, Machine::link_class);
        machine.pass(sets, diagnostics, Machine::join_members);
        machine.derive_parts();
        machine.find_register_files();
        machine.pass(sets, diagnostics, Machine::describe_registers);
        machine.derive_subregisters();
        machine.derive_numbers();
        machine.pass(sets, diagnostics, Machine::apply_setting);
        let completed = machine.complete(target, sets);
        diagnostics.take(completed);
        machine.pass(sets, diagnostics, Machine::declare_merge);
        machine.pass(sets, diagnostics, Machine::declare_field);
        machine.pass(sets, diagnostics, Machine::declare_compound);
        machine.pass(sets, diagnostics, Machine::declare_callee);
        machine.pass(sets, diagnostics, Machine::declare_attributes);
        machine.pass(sets, diagnostics, Machine::declare_platform);
        machine
    }

    fn pass(
        &mut self,
        sets: &'s [Set],
        diagnostics: &mut Diagnostics,
        step: fn(&mut Self, Source<'s>) -> Outcome<()>,
    ) {
        for source in sources(sets) {
            if let Err(problem) = step(self, source) {
                diagnostics.report(problem.in_instance(source.item.instance.as_ref()));
                self.broken.0.extend(declared_name(source.item).map(str::to_owned));
            }
        }
    }

    /// Fills in defaults, once all classes and settings are known.
    fn complete(&mut self, target: &Name, sets: &[Set]) -> Outcome<()> {
        let standard = [1, 8, 16, 32, 64, 128].into_iter().filter_map(Type::int).chain([
            Type::F16,
            Type::F32,
            Type::F64,
            Type::F128,
            Type::FLAGS,
        ]);
        self.universe =
            standard.chain(sets.iter().flat_map(|set| set.types.iter().copied())).collect();
        self.universe.sort();
        self.universe.dedup();
        let has_room = self.universe.len() <= TypeSet::BITS as usize;
        self.universe.truncate(TypeSet::BITS as usize);
        if self.boolean == Type::VOID {
            self.boolean = self.held.iter().copied().find(|ty| ty.is_int()).unwrap_or(Type::I32);
        }
        if !self.pointers.iter().any(|pointer| pointer.0 == 0) {
            self.pointers.insert(0, (0, self.word()));
        }
        if !has_room {
            return fail(
                target.span,
                format!("a target may mention {} different types", TypeSet::BITS),
            );
        }
        if !self.legal_types(Features::NONE).iter().any(|ty| ty.is_int() && ty.bits() >= 8)
            && !self.broken.0.contains("*")
        {
            self.broken.0.insert("*".to_owned());
            return fail(
                target.span,
                "a target needs a class of integers that needs no feature, such as `class gpr: [i32];`",
            );
        }
        Ok(())
    }

    /// The types that have a class, given these features, in ascending order.
    pub fn legal_types(&self, features: Features) -> Vec<Type> {
        let available =
            self.classes.values.iter().filter(|class| features.contains(class.features));
        let mut types: Vec<Type> =
            available.flat_map(|class| class.types.iter().copied()).collect();
        types.retain(|&ty| ty != Type::FLAGS);
        types.sort();
        types.dedup();
        types
    }

    /// The widest integer type with a class.
    pub fn word(&self) -> Type {
        self.held.iter().copied().rfind(|ty| ty.is_int()).unwrap_or(Type::I32)
    }

    /// The type in which a lane of this vector is handled: the narrowest with a class that holds it.
    pub fn lane_register(&self, vector: Type) -> Type {
        let lane = vector.lane();
        self.held.iter().copied().find(|&ty| ty.is_int() && ty >= lane).unwrap_or(lane)
    }

    /// Whether each lane of a vector is a subregister.
    pub fn is_tuple(&self, ty: Type) -> bool {
        let (bits, true, Some(whole), Some(lane)) =
            (ty.lane().bits(), ty.lanes() > 1, self.home(ty, false), self.home(ty.lane(), false))
        else {
            return false;
        };
        (0..ty.bits()).step_by(bits as usize).all(|start| {
            self.classes[whole].parts.iter().any(|&(index, class)| {
                self.subregs[index] == (start..start + bits)
                    && self.common_subclass(class, lane).is_some()
            })
        })
    }

    pub fn pointer(&self, space: u16) -> Option<Type> {
        self.pointers.iter().find(|pointer| pointer.0 == space).map(|pointer| pointer.1)
    }

    /// The members of a set that pass `test`.
    pub fn subset(&self, set: TypeSet, test: impl Fn(Type) -> bool) -> TypeSet {
        // Plain loops, since macros mostly run unoptimized.
        let (mut kept, mut rest) = (0, set);
        while rest != 0 {
            let index = rest.trailing_zeros();
            kept |= (test(self.universe[index as usize]) as TypeSet) << index;
            rest &= rest - 1;
        }
        kept
    }

    pub fn members(&self, mut set: TypeSet) -> Vec<Type> {
        let mut types = Vec::with_capacity(set.count_ones() as usize);
        while set != 0 {
            types.push(self.universe[set.trailing_zeros() as usize]);
            set &= set - 1;
        }
        types
    }

    pub fn all_types(&self) -> TypeSet {
        TypeSet::MAX >> (TypeSet::BITS as usize - self.universe.len())
    }

    /// A type by its name, or `ptr`, `bool` or `word`.
    pub fn resolve_type(&self, name: &Name) -> Outcome<Type> {
        match name.text.as_str() {
            "ptr" => Ok(self.pointer(0).unwrap_or(Type::I32)),
            "bool" => Ok(self.boolean),
            "word" => Ok(self.word()),
            _ => plain_type(name),
        }
    }

    /// The features in an item's attributes, with all that they imply.
    pub fn features_of(&self, item: &Item) -> Outcome<Features> {
        self.feature_mask(item.arguments("feature"))
    }

    pub fn feature_mask<'a>(&self, mut names: impl Iterator<Item = &'a Name>) -> Outcome<Features> {
        names.try_fold(Features::NONE, |mask, name| {
            Ok(mask | self.features[self.features.resolve(name, &self.broken)?].closure)
        })
    }

    pub fn feature_names(&self, features: Features) -> String {
        features.pick(self.features.texts()).collect::<Vec<_>>().join(", ")
    }

    pub fn op_name(&self, op: Op) -> &str {
        op.signature().map_or_else(
            || self.operations[op.index() - Op::GENERIC].syntax.name.text.as_str(),
            |signature| signature.name,
        )
    }
}

pub fn plain_type(name: &Name) -> Outcome<Type> {
    let known =
        ["i8", "i16", "i32", "i64", "f16", "f32", "f64", "f128", "ptr", "bool", "word", "flags"];
    if let Some(signless) =
        name.text.strip_prefix('u').and_then(|bits| Type::from_name(&format!("i{bits}")))
    {
        return fail(name.span, format!("integers have no sign; write `{signless}`"));
    }
    Type::from_name(&name.text).ok_or_else(|| Broken::default().unknown("type", name, known))
}

pub fn bounded(number: Number, range: std::ops::RangeInclusive<u32>) -> Outcome<u32> {
    match u32::try_from(number.value) {
        Ok(value) if range.contains(&value) => Ok(value),
        _ => fail(
            number.span,
            format!("expected a number from {} to {}", range.start(), range.end()),
        ),
    }
}

/// The name to excuse when this item has an error. A class also declares types and registers.
fn declared_name(item: &Item) -> Option<&str> {
    let name = match &item.kind {
        ItemKind::Class { .. }
        | ItemKind::Tuple(_)
        | ItemKind::Pointer { .. }
        | ItemKind::Boolean(_) => return Some("*"),
        ItemKind::Feature { name, .. }
        | ItemKind::Subreg { name, .. }
        | ItemKind::Relocation { name, .. } => name,
        ItemKind::Immediate(immediate) => &immediate.name,
        ItemKind::Operation(operation) => &operation.name,
        ItemKind::Instruction(instruction) => &instruction.name,
        ItemKind::Fragment(fragment) => &fragment.name,
        _ => return None,
    };
    Some(&name.text)
}
