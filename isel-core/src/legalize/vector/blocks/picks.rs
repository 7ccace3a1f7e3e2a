//! A shuffle, as the place that each lane comes from.

use super::ints;
use crate::graph::Value;
use isel_ops::Type;
use smallvec::SmallVec;

/// A register, or for `None`, zeros.
pub(super) type Source = Option<Value>;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Pick {
    Any,
    Zero,
    /// A lane of a register that is as large as the result.
    From(Value, u32),
}

impl Pick {
    pub fn source(self) -> Option<Source> {
        match self {
            Pick::Any => None,
            Pick::Zero => Some(None),
            Pick::From(register, _) => Some(Some(register)),
        }
    }

    /// Whether that lane of a source will do.
    pub fn admits(self, source: Source, lane: u32) -> bool {
        match self {
            Pick::Any => true,
            Pick::Zero => source.is_none(),
            Pick::From(register, own) => (Some(register), own) == (source, lane),
        }
    }
}

#[derive(Clone)]
pub(super) struct Picks {
    /// The bytes of a lane.
    pub size: u32,
    pub list: Vec<Pick>,
}

impl Picks {
    pub fn new(size: u32, list: Vec<Pick>) -> Picks {
        Picks { size, list }
    }

    /// With the same size, and nothing chosen yet.
    pub fn blank(&self) -> Picks {
        self.map(|_, _| Pick::Any)
    }

    pub fn lanes(&self) -> u32 {
        self.list.len() as u32
    }

    pub fn bytes(&self) -> u32 {
        self.size * self.lanes()
    }

    pub fn ty(&self) -> Type {
        ints(self.bytes(), self.size)
    }

    pub fn map(&self, mut change: impl FnMut(u32, Pick) -> Pick) -> Picks {
        Picks::new(self.size, self.numbered().map(|(lane, pick)| change(lane, pick)).collect())
    }

    pub fn numbered(&self) -> impl Iterator<Item = (u32, Pick)> + Clone {
        (0..).zip(self.list.iter().copied())
    }

    /// The lanes that come from registers, each with its register and its lane there.
    pub fn moves(&self) -> impl Iterator<Item = (u32, Value, u32)> + Clone {
        self.numbered().filter_map(|(lane, pick)| match pick {
            Pick::From(register, from) => Some((lane, register, from)),
            _ => None,
        })
    }

    /// Each once, and zeros last.
    pub fn sources(&self) -> SmallVec<[Source; 4]> {
        let mut sources = SmallVec::<[Source; 4]>::new();
        for source in self.list.iter().filter_map(|pick| pick.source()) {
            if !sources.contains(&source) {
                sources.push(source);
            }
        }
        sources.sort_by_key(Option::is_none);
        sources
    }

    /// The register, if there is just one besides zeros.
    pub fn only_register(&self) -> Option<Value> {
        match self.sources()[..] {
            [register] | [register, None] => register,
            _ => None,
        }
    }

    /// The ways in which the sources can be two operands.
    pub fn pairs(&self) -> SmallVec<[[Source; 2]; 2]> {
        match self.sources()[..] {
            [only] => SmallVec::from_slice(&[[only; 2]]),
            [a, b] => SmallVec::from_slice(&[[a, b], [b, a]]),
            _ => SmallVec::new(),
        }
    }

    /// Whether it will do to take each lane from the operand and the lane that `place` gives.
    pub fn admits(&self, pair: [Source; 2], place: impl Fn(u32) -> (u32, u32)) -> bool {
        self.numbered().all(|(lane, pick)| {
            let (side, from) = place(lane);
            pick.admits(pair[side as usize], from)
        })
    }

    /// Whether no lane leaves its group of this many bytes.
    pub fn stays_within(&self, bytes: u32) -> bool {
        self.moves().all(|(lane, _, from)| lane * self.size / bytes == from * self.size / bytes)
    }

    /// The same shuffle in lanes of another size, if those move as wholes.
    pub fn in_lanes_of(&self, size: u32) -> Option<Picks> {
        if size <= self.size {
            return Some(self.in_parts(self.size / size));
        }
        let count = size / self.size;
        let whole = |run: &[Pick]| {
            let (whole, source, start) = match run.iter().find(|&&pick| pick != Pick::Any) {
                Some(&Pick::From(register, from)) => {
                    (Pick::From(register, from / count), Some(register), from / count * count)
                }
                other => (other.copied().unwrap_or(Pick::Any), None, 0),
            };
            (start..).zip(run).all(|(from, pick)| pick.admits(source, from)).then_some(whole)
        };
        Some(Picks::new(size, self.list.chunks(count as usize).map(whole).collect::<Option<_>>()?))
    }

    pub fn in_bytes(&self) -> Picks {
        self.in_parts(self.size)
    }

    fn in_parts(&self, count: u32) -> Picks {
        let part = |pick, step| match pick {
            Pick::From(register, from) => Pick::From(register, from * count + step),
            other => other,
        };
        let parts = |&pick: &Pick| (0..count).map(move |step| part(pick, step));
        Picks::new(self.size / count, self.list.iter().flat_map(parts).collect())
    }

    /// In the widest lanes that an integer fills.
    pub fn widest(&self) -> Picks {
        [8, 4, 2]
            .into_iter()
            .find_map(|size| self.in_lanes_of(size))
            .unwrap_or_else(|| self.in_bytes())
    }
}
