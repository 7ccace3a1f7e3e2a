//! Runs work items as the lanes of a wave, under an execution mask.
//!
//! The active lanes meet at each block, at each operation on the whole wave, and after each write
//! of a scalar register. That register then has one value in all lanes, the waiting ones included.
//! So a value that is wrongly taken to be uniform gives an error, or the hardware's wrong result.

use super::cell::Cell;
use super::code::{Location, Place, Step};
use super::execute::{Machine, Pause, Thread};
use super::translate::Translator;
use super::{Outcome, RunError};
use crate::interpreter::plain;
use isel_core::__private::WaveRole;
use isel_ops::meaning::Operation;
use isel_ops::{Op, Type};

/// Why the active lanes meet.
#[derive(Clone, Copy)]
pub enum Meeting {
    Block,
    Ballot {
        to: u32,
        holds: Location,
        width: u32,
    },
    First {
        to: u32,
        from: Location,
    },
    Chosen {
        to: u32,
        from: Location,
        lane: Location,
    },
    Share {
        cell: u32,
    },
    /// A branch to `block` follows, and lanes may part there.
    Parting {
        block: Location,
        jumpers_wait: bool,
    },
}

impl Translator {
    pub fn meet(&mut self, meeting: Meeting) {
        if self.target.device().wave_size.is_some() {
            self.push(Step::Wave(meeting));
        }
    }

    /// The result of an operation on the whole wave, unless its meaning gives that.
    pub fn wave_operation(&mut self, operation: Operation, operands: &[Place]) -> Option<Place> {
        self.target.device().wave_size?;
        let (role, from) = (self.target.wave_role(operation.op)?, operands.last()?.location);
        let (ty, width) = (operation.ty, operation.ty.bits());
        Some(match role {
            WaveRole::Ballot => {
                self.produce(width, |to| Step::Wave(Meeting::Ballot { to, holds: from, width }))
            }
            WaveRole::First => self.produce(width, |to| Step::Wave(Meeting::First { to, from })),
            WaveRole::Chosen => {
                let (lane, from) = (from, operands[0].location);
                self.produce(width, |to| Step::Wave(Meeting::Chosen { to, from, lane }))
            }
            WaveRole::OwnBit => {
                let (mask, width) = (Type::int(operands[0].width)?, operands[0].width);
                let lane = self.produce(width, |to| Step::Lane { to, width });
                let lowered = self.compute(plain(Op::SRL, mask), &[operands[0], lane]);
                let bit = self.resize(lowered, 1);
                self.compute(Operation { from: Type::I1, ..plain(Op::ZEXT, ty) }, &[bit])
            }
            WaveRole::Below => {
                let (ones, lane) =
                    (self.number(width, -1), self.produce(width, |to| Step::Lane { to, width }));
                let from_own = self.compute(plain(Op::SHL, ty), &[ones, lane]);
                let before = self.compute(plain(Op::XOR, ty), &[from_own, ones]);
                self.compute(plain(Op::AND, ty), &[operands[0], before])
            }
            WaveRole::Skip | WaveRole::Repeat => {
                self.meet(Meeting::Parting { block: from, jumpers_wait: role == WaveRole::Skip });
                return None;
            }
            WaveRole::Mask => return None,
        })
    }
}

type Item = [u32; 3];

pub struct Wave {
    lanes: Vec<(Item, Thread)>,
    /// The execution mask.
    active: u64,
    /// The lanes that wait at the start of a block for the active ones, innermost last.
    waiting: Vec<u64>,
    /// The block of the branch at hand, and whether the lanes that go there wait.
    parting: Option<(u32, bool)>,
}

fn lanes_of(mask: u64) -> impl Iterator<Item = usize> {
    let rests = std::iter::successors(Some(mask), |rest| Some(rest & rest.wrapping_sub(1)));
    rests.take_while(|&rest| rest != 0).map(|rest| rest.trailing_zeros() as usize)
}

impl Wave {
    /// Deals the work items of a group out, in their order.
    pub fn all(items: Vec<(Item, Thread)>, size: u32) -> Vec<Wave> {
        let mut waves = Vec::new();
        for (lane, (item, mut thread)) in (0..size).cycle().zip(items) {
            if lane == 0 {
                waves.push(Wave {
                    lanes: Vec::new(),
                    active: 0,
                    waiting: Vec::new(),
                    parting: None,
                });
            }
            thread.set_lane(lane);
            if let Some(wave) = waves.last_mut() {
                wave.lanes.push((item, thread));
                wave.active |= 1 << lane;
            }
        }
        waves
    }

    fn first(&self, mask: u64) -> &Thread {
        &self.lanes[mask.trailing_zeros() as usize].1
    }

    /// Runs up to the next barrier, or to the end.
    pub fn resume(&mut self, machine: &mut Machine) -> Result<Pause, (Item, RunError)> {
        loop {
            let (mut pause, mut agrees) = (None, true);
            for lane in lanes_of(self.active) {
                let (item, thread) = &mut self.lanes[lane];
                let own = machine.resume(thread).map_err(|error| (*item, error))?;
                agrees &= *pause.get_or_insert(own) == own;
            }
            let outcome = match pause {
                _ if !agrees => {
                    Err("the lanes of a wave part without a branch on masks".to_owned())
                }
                Some(Pause::Wave) => self.meet(),
                Some(pause) if self.waiting.is_empty() => return Ok(pause),
                _ => Err("some lanes of the wave still wait for these".to_owned()),
            };
            if let Err(message) = outcome {
                let (item, thread) = &self.lanes[self.active.trailing_zeros() as usize];
                return Err((*item, machine.blame(thread, message)));
            }
        }
    }

    fn meet(&mut self) -> Outcome<()> {
        let first = self.first(self.active);
        let Step::Wave(meeting) = *first.last_step().1 else { return Ok(()) };
        let active = || lanes_of(self.active).map(|lane| (lane, &self.lanes[lane].1));
        let (to, value) = match meeting {
            Meeting::Block => return self.enter_block(),
            Meeting::Parting { block, jumpers_wait } => {
                self.parting = Some((first.read(block).decided("a branch")? as u32, jumpers_wait));
                return Ok(());
            }
            Meeting::Ballot { to, holds, width } => (to, self.ballot(holds, width)),
            Meeting::First { to, from } => (to, first.read(from).clone()),
            Meeting::Chosen { to, from, lane } => {
                let lane = first.read(lane).decided("the number of a lane")?;
                let chosen = active().find(|own| own.0 as u64 == lane);
                (to, chosen.ok_or("the lane that is read is not active")?.1.read(from).clone())
            }
            Meeting::Share { cell } => {
                let values = || active().map(|(_, lane)| lane.read(Location::Cell(cell)));
                let mut defined = values().filter(|value| value.value().undefined.is_none());
                let value = defined.next().unwrap_or(first.read(Location::Cell(cell)));
                if defined.any(|other| other.value().bits != value.value().bits) {
                    return Err("the lanes of a wave write different values to a scalar register"
                        .to_owned());
                }
                (cell, value.clone())
            }
        };
        let depth = first.place().0;
        let is_shared = matches!(meeting, Meeting::Share { .. });
        let waiting =
            self.waiting.iter().filter(|&&mask| is_shared && self.first(mask).place().0 == depth);
        for lane in lanes_of(waiting.fold(self.active, |all, mask| all | mask)) {
            self.lanes[lane].1.write(to, value.clone());
        }
        Ok(())
    }

    /// A lane's bit is undefined if its condition is.
    fn ballot(&self, holds: Location, width: u32) -> Cell {
        let (mut bits, mut undefined) = (0, 0);
        for lane in lanes_of(self.active) {
            match self.lanes[lane].1.read(holds).decided("") {
                Ok(holds) => bits |= u64::from(holds != 0) << lane,
                Err(_) => undefined |= 1 << lane,
            }
        }
        let undefined = (undefined != 0).then(|| super::number(width, undefined).bits);
        super::Value { undefined, ..super::number(width, bits) }.into()
    }

    fn enter_block(&mut self) -> Outcome<()> {
        let at = |test: &dyn Fn(&Thread) -> bool| {
            lanes_of(self.active)
                .filter(|&lane| test(&self.lanes[lane].1))
                .fold(0u64, |all, lane| all | 1 << lane)
        };
        let place = self.first(self.active).place();
        if at(&|lane| lane.place() == place) != self.active {
            let (block, jumpers_wait) =
                self.parting.ok_or("the lanes of a wave part without a branch on masks")?;
            let leaving = at(&|lane| (lane.place().2 == block) == jumpers_wait);
            self.waiting.push(leaving);
            self.active &= !leaving;
        }
        self.parting = None;
        let place = self.first(self.active).place();
        while let Some(&mask) =
            self.waiting.last().filter(|&&mask| self.first(mask).place() == place)
        {
            self.active |= mask;
            self.waiting.pop();
        }
        Ok(())
    }
}
