//! Conditions as machines with flags number them. The shared fragments `flags_meet` and
//! `order_is_in` give these numbers their meaning.

use isel_ops::Cond;
use std::cmp::Ordering::{Equal, Greater, Less};

/// A test of the flags N, Z, C and V, numbered as on Arm. C is set if a difference does not
/// borrow. The opposite of a code differs in its lowest bit.
pub mod nzcv {
    use super::Cond;

    /// Z is set.
    pub const EQ: i64 = 0;
    /// Z is clear.
    pub const NE: i64 = 1;
    /// C is set.
    pub const HS: i64 = 2;
    /// C is clear.
    pub const LO: i64 = 3;
    /// V is set.
    pub const VS: i64 = 6;

    /// The code that holds after a compare for which `cond` does. The float conditions `one` and
    /// `ueq` have none, and must be expanded first.
    pub fn code(cond: Cond) -> i64 {
        match cond {
            Cond::Eq | Cond::FOeq => EQ,
            Cond::Uge => HS,
            Cond::Ult => LO,
            Cond::FOlt => 4,
            Cond::FUge => 5,
            Cond::FUno => VS,
            Cond::FOrd => 7,
            Cond::Ugt | Cond::FUgt => 8,
            Cond::Ule | Cond::FOle => 9,
            Cond::Sge | Cond::FOge => 10,
            Cond::Slt | Cond::FUlt => 11,
            Cond::Sgt | Cond::FOgt => 12,
            Cond::Sle | Cond::FUle => 13,
            _ => NE,
        }
    }
}

/// The orders in which `cond` holds: 8 for equal, 4 for less, 2 for greater and 1 for unordered.
pub fn orders(cond: Cond) -> i64 {
    let all = [Some(Equal), Some(Less), Some(Greater), None];
    let holds = |order: Option<_>| (order.is_some() || cond.is_float()) && cond.holds(order);
    all.into_iter().fold(0, |mask, order| mask << 1 | holds(order) as i64)
}
