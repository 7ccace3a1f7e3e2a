//! LLVM's value types, in one hardware mode.

use crate::records::{Record, Records};
use isel_ops::Type;

#[derive(Clone, Copy)]
pub struct ValueType<'a> {
    pub name: &'a str,
    /// Its own name, unless it is a vector.
    pub lane: &'a str,
    pub bits: u32,
    /// 0 for a scalar.
    pub lanes: u32,
    pub is_int: bool,
    pub is_float: bool,
    pub is_scalable: bool,
}

impl PartialEq for ValueType<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl ValueType<'_> {
    /// isel's type of this name, if a register can hold that. It holds a `bfloat` as its bits.
    pub fn own(self) -> Option<Type> {
        let is_odd = |ty: Type| ty.is_int() && (ty.bits() > 64 || !ty.bits().is_power_of_two());
        Type::from_name(&self.name.replace("bf16", "i16"))
            .filter(|&ty| !is_odd(ty) && ty.bits() <= 2048)
    }

    pub fn is_bfloat(self) -> bool {
        self.lane == "bf16"
    }

    pub fn is_pointer(self) -> bool {
        matches!(self.name, "iPTR" | "iPTRAny")
    }

    pub fn lane_bits(self) -> u32 {
        self.bits / self.lanes.max(1)
    }
}

/// One of the target's `HwMode`s, which choose among types and sizes.
#[derive(Clone, Copy)]
pub struct Mode<'a>(pub Option<Record<'a>>);

impl<'a> Mode<'a> {
    /// The one with the widest types.
    pub fn widest(records: &'a Records<'a>) -> Mode<'a> {
        let width = |mode: &Mode<'a>| -> u64 {
            records.of_class("ValueTypeByHwMode").map(|ty| mode.value_type(ty).bits as u64).sum()
        };
        let modes = records.of_class("HwMode").map(|mode| Mode(Some(mode)));
        modes.chain([Mode(None)]).max_by_key(width).unwrap_or(Mode(None))
    }

    /// Whether a predicate is the opposite of one of its own.
    pub fn rules_out(self, predicate: Record) -> bool {
        let opposite = predicate.text("CondString").strip_prefix('!');
        self.0.is_some_and(|mode| {
            mode.defs("Predicates").any(|own| Some(own.text("CondString")) == opposite)
        })
    }

    /// What a `HwModeSelect` gives; any other record stands for itself.
    pub fn select(self, record: Record<'a>) -> Record<'a> {
        let of = |name: &str| {
            record.defs("Modes").zip(record.defs("Objects")).find(|pair| pair.0.name == name)
        };
        let chosen = self.0.and_then(|mode| of(mode.name)).or_else(|| of("DefaultMode"));
        chosen.map_or(record, |pair| pair.1)
    }

    pub fn value_type(self, record: Record<'a>) -> ValueType<'a> {
        let mut record = self.select(record);
        // A target's name for a pointer of some address space.
        if record.is("PtrValueType") {
            let is_same =
                |ty: &Record| !ty.is("PtrValueType") && ty.int("Value") == record.int("Value");
            record = record.records.of_class("ValueType").find(is_same).unwrap_or(record);
        }
        let count = |field| record.int(field).and_then(|it| u32::try_from(it).ok()).unwrap_or(0);
        ValueType {
            name: record.name,
            lane: record.def("ElementType").map_or(record.name, |lane| lane.name),
            bits: count("Size"),
            lanes: if record.has("isVector") { count("nElem") } else { 0 },
            is_int: record.has("isInteger"),
            is_float: record.has("isFP"),
            is_scalable: record.has("isScalable") || record.name == "aarch64svcount",
        }
    }

    pub fn type_of(self, record: Record<'a>, field: &str) -> Option<ValueType<'a>> {
        record.def(field).map(|ty| self.value_type(ty))
    }

    pub fn types_of(self, class: Record<'a>) -> Vec<ValueType<'a>> {
        let mut types = Vec::new();
        for ty in class.defs("RegTypes").map(|ty| self.value_type(ty)) {
            types.extend((!types.contains(&ty)).then_some(ty));
        }
        types
    }
}

/// The register class that an operand or a leaf names, if it does.
pub fn class_of(record: Record) -> Option<Record> {
    if record.is("RegisterClass") { Some(record) } else { record.def("RegClass") }
}
