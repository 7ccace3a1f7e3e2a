//! Registers, subregister indices and classes.

use super::features::FeatureSet;
use super::sets;
use super::types::Mode;
use crate::names::{Names, identifier};
use crate::records::{Record, Records};
use isel_ops::Type;
use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::Range;

const MAX_BITS: u32 = 2048;
/// Parts of parts are looked for this deep.
const MAX_DEPTH: usize = 6;

pub struct Register<'a> {
    pub name: String,
    pub number: Option<i64>,
    /// Each index, and the register there.
    pub parts: Vec<(&'a str, usize)>,
    pub is_tuple: bool,
    /// Those of its widest class.
    pub bits: u32,
}

pub struct Class<'a> {
    pub record: Record<'a>,
    pub name: String,
    pub types: Vec<Type>,
    pub bits: u32,
    pub members: Vec<usize>,
    pub contains: HashSet<usize>,
    pub features: FeatureSet,
    /// The indices that it is declared with, each with the class of that part.
    pub parts: BTreeMap<&'a str, usize>,
}

pub struct Registers<'a> {
    pub all: Vec<Register<'a>>,
    numbers: HashMap<String, usize>,
    pub indices: BTreeMap<&'a str, Range<u32>>,
    /// The first that holds a type is its home.
    pub classes: Vec<Class<'a>>,
}

impl<'a> Registers<'a> {
    /// A class keeps only the types that pass `is_legal`.
    pub fn new(records: &'a Records<'a>, mode: Mode<'a>, is_legal: impl Fn(Type) -> bool) -> Self {
        let (all, numbers, indices, classes) = Default::default();
        let mut registers = Registers { all, numbers, indices, classes };
        registers.read_registers(records);
        let mut names = Names(registers.all.iter().map(|own| own.name.clone()).collect());
        for record in records.of_class("RegisterClass") {
            let class = registers.read_class(record, mode, &is_legal, &mut names);
            registers.classes.extend(class);
        }
        let Registers { all, classes, .. } = &mut registers;
        // A value should live in the plainest and largest class that holds it.
        classes.sort_by_cached_key(|class| {
            let has_tuples = class.members.iter().any(|&own| all[own].is_tuple);
            let is_for_integers =
                mode.types_of(class.record).iter().all(|ty| ty.is_int && ty.lanes == 0);
            let is_allocated = class.record.has("isAllocatable");
            (
                has_tuples,
                !is_allocated,
                !is_for_integers,
                Reverse(class.members.len()),
                class.record.place(),
            )
        });
        for class in classes.iter() {
            class.members.iter().for_each(|&own| all[own].bits = all[own].bits.max(class.bits));
        }
        registers.place_indices(records);
        for class in 0..registers.classes.len() {
            for (index, _) in registers.all[registers.classes[class].members[0]].parts.clone() {
                registers.declare_part(class, index);
            }
        }
        registers
    }

    fn read_registers(&mut self, records: &'a Records<'a>) {
        let mut plain: Vec<Record> = records.of_class("Register").collect();
        plain.sort_by_key(|record| (record.place(), record.name.len()));
        for record in &plain {
            self.add(record.name.to_owned(), record.int("HWEncoding"), false);
        }
        for record in &plain {
            let parts = record.defs("SubRegs").map(|part| part.name.to_owned());
            self.set_parts(record.name, *record, parts.collect());
        }
        let mut tuples = Vec::new();
        for record in records.of_class("RegisterTuples") {
            for members in sets::tuples(records, record.get("SubRegs")).unwrap_or_default() {
                let number = self.find(&members[0]).and_then(|first| self.all[first].number);
                self.add(members.join("_"), number, true);
                tuples.push((record, members));
            }
        }
        for (record, members) in tuples {
            self.set_parts(&members.join("_"), record, members);
        }
    }

    fn add(&mut self, name: String, number: Option<i64>, is_tuple: bool) {
        if !self.numbers.contains_key(&name) {
            self.numbers.insert(name.clone(), self.all.len());
            self.all.push(Register { name, number, parts: Vec::new(), is_tuple, bits: 0 });
        }
    }

    fn set_parts(&mut self, whole: &str, record: Record<'a>, parts: Vec<String>) {
        let indices = record.defs("SubRegIndices").map(|index| index.name);
        let parts = indices.zip(parts).filter_map(|(index, part)| Some((index, self.find(&part)?)));
        self.all[self.numbers[whole]].parts = parts.collect();
    }

    fn read_class(
        &self,
        record: Record<'a>,
        mode: Mode<'a>,
        is_legal: impl Fn(Type) -> bool,
        names: &mut Names,
    ) -> Option<Class<'a>> {
        let declared = mode.types_of(record);
        let mut types = Vec::new();
        for ty in declared.iter().filter_map(|ty| ty.own()).filter(|&ty| is_legal(ty)) {
            types.extend((!types.contains(&ty)).then_some(ty));
        }
        let by_mode = record.def("RegInfos").and_then(|infos| mode.select(infos).int("RegSize"));
        let stated = by_mode.or(record.int("Size")).and_then(|bits| u32::try_from(bits).ok());
        let bits = (types.iter().map(|ty| ty.bits()).max())
            .or(stated.filter(|&bits| bits > 0))
            .or(declared.iter().map(|ty| ty.bits).max())
            .filter(|bits| (1..=MAX_BITS).contains(bits))?;
        let members = sets::evaluate(record.records, record.get("MemberList"))?;
        let members: Vec<usize> =
            members.iter().map(|name| self.find(name)).collect::<Option<_>>()?;
        if members.is_empty() || declared.iter().all(|ty| ty.is_scalable) {
            return None;
        }
        let (name, contains) = (names.fresh(record.name), members.iter().copied().collect());
        let (features, parts) = Default::default();
        Some(Class { record, name, types, bits, members, contains, features, parts })
    }

    /// Many indices state no size, or the same offset as their neighbours. Those lie side by side.
    fn place_indices(&mut self, records: &'a Records<'a>) {
        let stated = |index: &str| {
            let field = |name| u32::try_from(records.get(index).int(name)?).ok();
            (field("Offset"), field("Size").filter(|size| (1..=MAX_BITS).contains(size)))
        };
        for register in &self.all {
            let mut end = 0;
            let offsets = register.parts.iter().map(|part| stated(part.0).0);
            let are_distinct = offsets
                .collect::<Option<HashSet<_>>>()
                .is_some_and(|it| it.len() == register.parts.len());
            for &(index, part) in &register.parts {
                let (offset, size) = stated(index);
                let start = offset.filter(|_| are_distinct).unwrap_or(end);
                end = start.saturating_add(size.unwrap_or(self.all[part].bits));
                if start < end && end <= MAX_BITS {
                    self.indices.entry(index).or_insert(start..end);
                }
            }
        }
        for index in records.of_class("SubRegIndex") {
            if let (Some(start @ ..MAX_BITS), Some(size)) = stated(index.name)
                && start + size <= MAX_BITS
            {
                self.indices.entry(index.name).or_insert(start..start + size);
            }
        }
        self.indices.retain(|&name, _| identifier(name) == name);
    }

    pub fn find(&self, name: &str) -> Option<usize> {
        self.numbers.get(name).copied()
    }

    pub fn class(&self, record: Record) -> Option<usize> {
        self.classes.iter().position(|class| class.record == record)
    }

    pub fn holders(&self, ty: Type) -> impl Iterator<Item = usize> + Clone {
        (0..self.classes.len()).filter(move |&class| self.classes[class].types.contains(&ty))
    }

    pub fn home(&self, ty: Type) -> Option<usize> {
        self.holders(ty).next()
    }

    pub fn first_class_of(&self, register: usize) -> Option<usize> {
        self.classes.iter().position(|class| class.contains.contains(&register))
    }

    /// The register that has these bits of another.
    fn part_at(&self, whole: usize, bits: &Range<u32>, depth: usize) -> Option<usize> {
        self.all[whole].parts.iter().filter(|_| depth < MAX_DEPTH).find_map(|&(index, part)| {
            match self.indices.get(index)? {
                own if own == bits => Some(part),
                own if own.start <= bits.start && bits.end <= own.end => {
                    self.part_at(part, &(bits.start - own.start..bits.end - own.start), depth + 1)
                }
                _ => None,
            }
        })
    }

    /// The same, or else the tuple of the parts that make them up.
    fn subregister(&self, whole: usize, bits: &Range<u32>) -> Option<usize> {
        self.part_at(whole, bits, 0).or_else(|| {
            let is_within = |index| {
                self.indices
                    .get(index)
                    .is_some_and(|own| bits.start <= own.start && own.end <= bits.end)
            };
            let run = self.all[whole].parts.iter().filter(|part| is_within(part.0));
            self.find(&Vec::from_iter(run.map(|part| &*self.all[part.1].name)).join("_"))
        })
    }

    /// The smallest class that has this part of each of a class's registers.
    pub fn part_class(&self, class: usize, index: &str) -> Option<usize> {
        let whole = &self.classes[class];
        if let Some(&known) = whole.parts.get(index) {
            return Some(known);
        }
        let bits = self.indices.get(index).filter(|bits| bits.end <= whole.bits)?;
        let parts = whole.members.iter().map(|&own| self.subregister(own, bits));
        let parts: Vec<usize> = parts.collect::<Option<_>>()?;
        let has_all = |&other: &usize| {
            let other = &self.classes[other];
            other.bits == bits.len() as u32
                && parts.iter().all(|part| other.contains.contains(part))
        };
        let rank = |&own: &usize| {
            (self.classes[own].members.len(), Reverse(self.classes[own].types.len()))
        };
        (0..self.classes.len()).filter(has_all).min_by_key(rank)
    }

    /// The same, and has the class declared with that part.
    pub fn declare_part(&mut self, class: usize, index: &'a str) -> Option<usize> {
        let part = self.part_class(class, index)?;
        self.classes[class].parts.insert(index, part);
        Some(part)
    }
}
