//! The shape of an operation: its operands, results, attributes and effect.

use crate::{Ordering, Type};
use serde::{Deserialize, Serialize};

/// What stands at one operand or result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Slot {
    /// The signature's type variable of this index.
    Var(u8),
    Fixed(Type),
    /// The target's truth type. Results are 0 or 1; an operand is true unless it is 0.
    Bool,
    /// An address in the operation's address space.
    Pointer,
    /// The widest integer type that has a class.
    Word,
    /// A constant of this type that never lives in a register.
    Immediate(Type),
    /// A block to branch to.
    Label,
    /// A symbol that never lives in a register.
    Symbol,
}

/// The types that a type variable ranges over.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Kind {
    Int,
    Float,
    Any,
    Vector,
}

impl Kind {
    #[inline]
    pub fn admits(self, ty: Type) -> bool {
        match self {
            Kind::Int => ty.lane().is_int(),
            Kind::Float => ty.lane().is_float(),
            Kind::Vector => ty.is_vector(),
            Kind::Any => ty.lane().is_int() || ty.lane().is_float(),
        }
    }
}

/// How variable 0 (the result) relates to variable 1 (the operand).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Relation {
    Free,
    Wider,
    Narrower,
    SameSize,
    /// The result is a vector of this many lanes, or for 0 of any number, and the operand a lane.
    OfLanes(u8),
    /// The result is a lane of the operand.
    Lane,
    /// Twice the lanes, or for scalars twice the bits.
    Twice,
    Half,
    /// The same shape, in integers.
    Mask,
    /// A vector of fewer lanes, which are wider.
    FewerWider,
    /// A vector of the same size, with twice the lanes.
    Packed,
}

impl Relation {
    pub fn admits(self, result: Type, operand: Type) -> bool {
        let same_lanes = result.lanes() == operand.lanes();
        match self {
            Relation::Free => same_lanes,
            Relation::Wider => same_lanes && result.bits() > operand.bits(),
            Relation::Narrower => same_lanes && result.bits() < operand.bits(),
            Relation::SameSize => result != operand && result.bits() == operand.bits(),
            Relation::OfLanes(count) => {
                holds_lane(operand, result) && (count == 0 || result.lanes() == count as u32)
            }
            Relation::Lane => holds_lane(result, operand),
            Relation::Twice if operand.is_vector() => {
                operand.lane().vector(2 * operand.lanes()) == Some(result)
            }
            Relation::Twice => result.is_int() && result.bits() == 2 * operand.bits(),
            Relation::Half => Relation::Twice.admits(operand, result),
            Relation::Mask => result == operand.as_int(),
            Relation::FewerWider => {
                result.is_vector()
                    && result.lanes() < operand.lanes()
                    && result.lane().bits() > operand.lane().bits()
            }
            Relation::Packed => {
                operand.is_vector()
                    && result.bits() == operand.bits()
                    && result.lanes() == 2 * operand.lanes()
            }
        }
    }
}

/// A narrow integer lane is handled in a wider register.
fn holds_lane(scalar: Type, vector: Type) -> bool {
    let lane = vector.lane();
    scalar == lane || (scalar.is_int() && lane.is_int() && scalar > lane)
}

/// The attributes in an operation's angle brackets, besides flags.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Attributes {
    None,
    IntCond,
    FloatCond,
    /// The narrow type of `sext_in`.
    Narrow,
    /// Memory type, address space and ordering.
    Load,
    Store,
    Update,
    Fence,
}

impl Attributes {
    /// Whether the operation accesses memory through a pointer operand.
    pub fn is_access(self) -> bool {
        matches!(self, Attributes::Load | Attributes::Store | Attributes::Update)
    }

    /// The orderings that the builder accepts.
    pub fn orderings(self) -> &'static [Ordering] {
        use Ordering::*;
        match self {
            Attributes::Load => &[Plain, Relaxed, Acquire, SeqCst],
            Attributes::Store => &[Plain, Relaxed, Release, SeqCst],
            Attributes::Update => &[Relaxed, Acquire, Release, AcqRel, SeqCst],
            Attributes::Fence => &[Acquire, Release, AcqRel, SeqCst],
            _ => &[],
        }
    }
}

/// What the core may do with a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Effect {
    /// Has no place of its own: it is made again in each block that uses it.
    Floating,
    Pure,
    /// Pure, but it may trap, so it stays in its block.
    Traps,
    /// Depends on memory or registers: never shared or moved past a write, but dropped if unused.
    Reads,
    /// Always runs, in order.
    Writes,
    /// Ends a block.
    Branches,
}

#[derive(Clone, Copy, Debug)]
pub struct Signature {
    pub name: &'static str,
    pub operands: &'static [Slot],
    pub results: &'static [Slot],
    pub kinds: &'static [Kind],
    pub relation: Relation,
    pub attributes: Attributes,
    pub effect: Effect,
    /// The first two operands may be exchanged.
    pub commutative: bool,
    /// It treats values as mere bits, so one instruction serves all types of a size.
    pub bitwise: bool,
    /// Too dear to compute twice.
    pub costly: bool,
    /// The core emits it itself; patterns cannot name it.
    pub internal: bool,
    /// Its result differs between work items whatever its operands are.
    pub divergent: bool,
}

impl Signature {
    pub const fn new(
        name: &'static str,
        operands: &'static [Slot],
        results: &'static [Slot],
    ) -> Self {
        Signature {
            name,
            operands,
            results,
            kinds: &[],
            relation: Relation::Free,
            attributes: Attributes::None,
            effect: Effect::Pure,
            commutative: false,
            bitwise: false,
            costly: false,
            internal: false,
            divergent: false,
        }
    }
}
