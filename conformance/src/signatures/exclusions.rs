//! The values that no signature has on a machine, each by a rule with its reason.

use super::signature::{Role, Value};
use super::types::{Scalar, Type};

pub(super) struct Exclusion {
    pub name: &'static str,
    /// The names of the [ABIs](super::ABIS), or of their machines.
    pub abis: &'static [&'static str],
    pub fault: Fault,
    pub reason: &'static str,
    pub applies: fn(&Value) -> bool,
}

/// Whose fault it is. A test shows that without the rule, that side fails.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Fault {
    /// It has no such type, crashes, or its caller and callee disagree.
    Clang,
    /// It refuses the type.
    Isel,
}

fn has(value: &Value, scalar: impl Fn(Scalar) -> bool) -> bool {
    value.ty.holds(&|ty| matches!(*ty, Type::Scalar(found) if scalar(found)))
}

/// Whether it is an unnamed vector, perhaps wrapped, whose lane, length and bits in memory pass the test.
fn is_unnamed_vector(value: &Value, test: impl Fn(Scalar, u32, u32) -> bool) -> bool {
    let passes =
        |(lane, lanes): (Scalar, u32)| test(lane, lanes, lane.bits() * lanes.next_power_of_two());
    value.role == Role::Unnamed && value.sole_vector().is_some_and(passes)
}

pub(super) const EXCLUSIONS: &[Exclusion] = &[
    Exclusion {
        name: "int128",
        abis: &["arm", "hexagon", "sparc"],
        fault: Fault::Clang,
        reason: "the machine has no `__int128`; `_BitInt(128)` stands in",
        applies: |value| has(value, |it| matches!(it, Scalar::Int { bits: 128, .. })),
    },
    Exclusion {
        name: "half",
        abis: &["hexagon", "powerpc", "sparc", "wasm"],
        fault: Fault::Clang,
        reason: "the machine has no `_Float16`",
        applies: |value| has(value, |it| it == Scalar::Half),
    },
    Exclusion {
        name: "double-double",
        abis: &["powerpc"],
        fault: Fault::Isel,
        reason: "`long double` is `ppc_fp128`, which is no type of isel's",
        applies: |value| has(value, |it| it == Scalar::LongDouble),
    },
    Exclusion {
        name: "named-long-vector",
        abis: &["x86-64-v3"],
        fault: Fault::Clang,
        reason: "in a variadic function, clang counts a register for 256 bits that llc puts on the stack",
        applies: |value| {
            let is_long = |ty: &Type| matches!(*ty, Type::Vector(lane, lanes) if lane.bits() * lanes.next_power_of_two() == 256);
            value.is_in_variadic && value.role == Role::Named && value.ty.holds(&is_long)
        },
    },
    Exclusion {
        name: "unnamed-extended-pair",
        abis: &["x86-64-v3"],
        fault: Fault::Clang,
        reason: "the caller aligns two lanes of `long double` to 16 bytes, and `va_arg` to 32",
        applies: |value| {
            is_unnamed_vector(value, |lane, lanes, _| (lane, lanes) == (Scalar::LongDouble, 2))
        },
    },
    Exclusion {
        name: "odd-extended-vector",
        abis: &["x86-64", "x86-64-v3"],
        fault: Fault::Clang,
        reason: "clang and llc differ on the size of such a vector of `long double`, or on whether one lane takes a register",
        applies: |value| {
            let is_odd = |ty: &Type| matches!(*ty, Type::Vector(Scalar::LongDouble, lanes) if lanes == 1 || !lanes.is_power_of_two());
            value.role != Role::Result && value.ty.holds(&is_odd)
        },
    },
    Exclusion {
        name: "unnamed-long-vector",
        abis: &["powerpc"],
        fault: Fault::Clang,
        reason: "the caller passes the address of a copy, and `va_arg` reads the vector itself",
        applies: |value| {
            matches!(value.ty, Type::Vector(..))
                && is_unnamed_vector(value, |_, _, bits| bits > 128)
        },
    },
    Exclusion {
        name: "unnamed-odd-vector",
        abis: &["systemz"],
        fault: Fault::Clang,
        reason: "the caller gives each lane a slot, and `va_arg` reads them side by side",
        applies: |value| {
            is_unnamed_vector(value, |_, lanes, bits| bits < 128 && !lanes.is_power_of_two())
        },
    },
    Exclusion {
        name: "unnamed-partial-vector",
        abis: &["wasm"],
        fault: Fault::Clang,
        reason: "the caller stores whole registers or single lanes, and `va_arg` takes the vector's own size",
        applies: |value| is_unnamed_vector(value, |_, _, bits| bits != 128),
    },
    Exclusion {
        name: "unnamed-underaligned",
        abis: &["wasm"],
        fault: Fault::Clang,
        reason: "the caller aligns 128 bits to 16 bytes, and `va_arg` to less if their C type asks for less",
        applies: |value| {
            let is_packed = value.ty.holds(&|ty| matches!(ty, Type::Record(it) if it.is_packed));
            value.role == Role::Unnamed
                && match *value.ty.sole_member() {
                    Type::Scalar(Scalar::BitInt { bits: 128, .. }) => true,
                    Type::Scalar(scalar) => is_packed && scalar.bits() >= 64,
                    Type::Vector(..) => is_packed,
                    _ => false,
                }
        },
    },
    Exclusion {
        name: "unnamed-truths",
        abis: &["aarch64", "arm", "systemz"],
        fault: Fault::Clang,
        reason: "the caller gives each `_Bool` of a vector a byte or a slot, and `va_arg` reads bits",
        applies: |value| is_unnamed_vector(value, |lane, _, _| lane == Scalar::Bool),
    },
    Exclusion {
        name: "homogeneous-truths",
        abis: &["aarch64"],
        fault: Fault::Clang,
        reason: "64 `_Bool`s count as a member of a homogeneous aggregate, whose lanes llc then loses",
        applies: |value| {
            let is_long = |ty: &Type| matches!(ty, Type::Vector(Scalar::Bool, 64));
            matches!(value.ty, Type::Record(_)) && value.ty.holds(&is_long)
        },
    },
    Exclusion {
        name: "unnamed-homogeneous-int128",
        abis: &["aarch64"],
        fault: Fault::Clang,
        reason: "the caller passes members with one lane of `__int128` in general registers, and `va_arg` reads vector registers",
        applies: |value| {
            let is_lone = |ty: &Type| matches!(ty, Type::Vector(Scalar::Int { bits: 128, .. }, 1));
            let is_record = matches!(value.ty, Type::Record(_));
            value.role == Role::Unnamed && is_record && value.ty.holds(&is_lone)
        },
    },
    Exclusion {
        name: "few-truths",
        abis: &["systemz"],
        fault: Fault::Clang,
        reason: "the lanes are widened to fill a register, but on the stack only 8 bytes of that pass",
        applies: |value| {
            value.role == Role::Named && matches!(value.sole_vector(), Some((Scalar::Bool, ..=16)))
        },
    },
    Exclusion {
        name: "quad-lanes",
        abis: &["sparc"],
        fault: Fault::Clang,
        reason: "llc crashes on a vector of `long double`",
        applies: |value| matches!(value.ty, Type::Vector(Scalar::LongDouble, _)),
    },
    Exclusion {
        name: "unnamed-split-vector",
        abis: &["sparc"],
        fault: Fault::Clang,
        reason: "llc crashes on `va_arg` of a vector that does not halve into pairs of words",
        applies: |value| {
            let Type::Vector(lane, lanes) = value.ty else { return false };
            let halves = matches!(lane, Scalar::Int { bits: ..=32, .. }) && lanes.is_power_of_two();
            value.role == Role::Unnamed && !(halves && lanes > 1)
        },
    },
    Exclusion {
        name: "vector-result-in-memory",
        abis: &["sparc"],
        fault: Fault::Clang,
        reason: "the caller puts the result's size after the call, and the callee returns onto it",
        applies: |value| {
            let Type::Vector(lane, lanes) = value.ty else { return false };
            let registers = if matches!(lane, Scalar::Float | Scalar::Double) { 4 } else { 6 };
            value.role == Role::Result && lanes * lane.bits().div_ceil(32) > registers
        },
    },
    Exclusion {
        name: "unnamed-quad",
        abis: &["sparc"],
        fault: Fault::Clang,
        reason: "the caller passes the address of a `long double`, and `va_arg` reads the value itself",
        applies: |value| {
            value.role == Role::Unnamed && value.ty == Type::Scalar(Scalar::LongDouble)
        },
    },
    Exclusion {
        name: "unnamed-loose-vector",
        abis: &["hexagon"],
        fault: Fault::Clang,
        reason: "the caller aligns each piece of a vector that is no word or pair, and `va_arg` the whole",
        applies: |value| {
            let is_whole = |lane, bits| matches!((lane, bits), (Scalar::Int { .. }, 32 | 64));
            matches!(value.ty, Type::Vector(..))
                && is_unnamed_vector(value, |lane, lanes, bits| lanes > 1 && !is_whole(lane, bits))
        },
    },
    Exclusion {
        name: "unnamed-small-record",
        abis: &["hexagon"],
        fault: Fault::Clang,
        reason: "the caller gives up to 8 bytes with less alignment a pair or a copy, and `va_arg` words",
        applies: |value| {
            let (size, align) = value.ty.hexagon_layout();
            value.role == Role::Unnamed && (1..=8).contains(&size) && size > align
        },
    },
    Exclusion {
        name: "truths",
        abis: &["hexagon-hvx"],
        fault: Fault::Clang,
        reason: "llc stores some vectors of `_Bool` wrongly, and crashes on others",
        applies: |value| matches!(value.ty, Type::Vector(Scalar::Bool, _)),
    },
    Exclusion {
        name: "hidden-result",
        abis: &["hexagon-hvx"],
        fault: Fault::Clang,
        reason: "with a result in memory that the IR does not show, llc takes each parameter to be extended as the next is",
        applies: |value| match value.ty {
            Type::Vector(Scalar::Int { bits: ..=32, .. }, _) => false,
            Type::Vector(lane, lanes) => {
                value.role == Role::Result && lane.bits() * lanes.next_power_of_two() >= 1024
            }
            _ => false,
        },
    },
    Exclusion {
        name: "unnamed-aligned-nothing",
        abis: &["hexagon", "wasm"],
        fault: Fault::Clang,
        reason: "the caller passes nothing for an empty record, and `va_arg` aligns to it",
        applies: |value| {
            let is_aligned = |ty: &Type| matches!(ty, Type::Record(it) if it.align.is_some());
            value.role == Role::Unnamed && !has(value, |_| true) && value.ty.holds(&is_aligned)
        },
    },
];
