//! The places at which values are read and written.

use isel_core::{Register, Subreg};

/// One end of a move.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum End {
    /// A value, wherever it is.
    Value(u32),
    /// A value that must be in a register.
    Held(u32),
    Part(u32, Subreg),
    Physical(Register),
}

impl End {
    #[inline]
    pub fn value(self) -> Option<u32> {
        match self {
            End::Value(value) | End::Held(value) | End::Part(value, _) => Some(value),
            End::Physical(_) => None,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum UseKind {
    Read,
    Write,
    Early,
    Modify,
    /// These two take the frame as well as a register.
    MoveFrom,
    MoveTo,
    /// And these two happen on an edge.
    EdgeFrom,
    EdgeTo,
    /// It only says what register would be good.
    Wish,
}

impl UseKind {
    #[inline]
    pub fn needs_register(self) -> bool {
        matches!(self, UseKind::Read | UseKind::Write | UseKind::Early | UseKind::Modify)
    }

    /// It gives the value all its bits.
    #[inline]
    pub fn defines(self) -> bool {
        matches!(self, UseKind::Write | UseKind::Early | UseKind::MoveTo | UseKind::EdgeTo)
    }

    #[inline]
    pub fn writes(self) -> bool {
        self.defines() | (self == UseKind::Modify)
    }

    #[inline]
    pub fn is_at_node(self) -> bool {
        !matches!(self, UseKind::EdgeFrom | UseKind::EdgeTo | UseKind::Wish)
    }
}

#[derive(Clone, Copy)]
pub struct Use {
    /// The value, and later its web.
    pub owner: u32,
    pub point: u32,
    pub kind: UseKind,
    pub frequency: f32,
    /// What it costs if the web is in the frame.
    pub cost: f32,
    /// For a move: its other end, and the part of the web that it concerns.
    pub other: Option<End>,
    pub part: Option<Subreg>,
}

impl Use {
    #[inline]
    pub fn new(owner: u32, point: u32, kind: UseKind, frequency: f32) -> Use {
        Use { owner, point, kind, frequency, cost: 0.0, other: None, part: None }
    }

    /// The point after the last one at which it needs its register.
    #[inline]
    pub fn end(&self) -> u32 {
        self.point + 1 + u32::from(matches!(self.kind, UseKind::Early | UseKind::Modify))
    }
}
