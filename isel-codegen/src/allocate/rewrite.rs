//! Writes down the steps of an allocated function.

use super::assign::Assignment;
use super::body::{Access, Body, Move};
use super::parallel::{Copy, Place, Shuffler, Spare};
use super::transitions::{Places, Transition};
use super::uses::End;
use super::values::Origin;
use super::webs::Webs;
use super::{Allocation, Input, Step};
use crate::brief::Marks;
use crate::registers::{NO_SITE, Site};
use crate::support::{NONE, Result, unsupported};
use isel_core::{Class, Register};

/// Stands for the result of an instruction that is only done where that is needed.
const REMADE: Register = Register(u16::MAX);

pub struct Rewriter<'a> {
    pub input: Input<'a>,
    pub body: &'a Body,
    pub webs: &'a Webs,
    pub assignment: &'a Assignment,
    pub places: &'a Places,
    pub shuffler: &'a mut Shuffler,
    pub allocation: &'a mut Allocation,
}

impl Rewriter<'_> {
    pub fn rewrite(&mut self) -> Result<()> {
        let (flow, body, out) = (self.input.flow, self.body, &mut *self.allocation);
        out.steps.clear();
        out.blocks.clear();
        out.edges.clear();
        out.registers.clear();
        out.phi_slots.clear();
        (out.slots, out.written) = (self.places.slot_count, body.written);
        let assigned = self.assignment.pieces.all.iter().filter(|piece| piece.site != NO_SITE);
        out.written |=
            assigned.fold(0, |cells, piece| cells | self.input.isa.registers.cells(piece.site));
        self.shuffler.restart();
        self.choose_registers()?;
        let Rewriter { input, webs, places, .. } = *self;
        let (mut steps, mut gaps) = (&body.steps[..], &places.in_gaps[..]);
        let mut moves =
            body.moves.iter().filter(|own| !is_idle(input, webs, places, &own.1)).peekable();
        for &end in &body.labels[1..] {
            let start = self.allocation.steps.len() as u32;
            loop {
                let node = gaps
                    .first()
                    .map_or(NONE, |own| own.0)
                    .min(moves.peek().map_or(NONE, |own| own.0))
                    .min(end);
                while let Some(&(_, step)) = steps.first().filter(|own| own.0 < node) {
                    if !self.is_remade(step) {
                        self.allocation.steps.push(step);
                    }
                    steps = &steps[1..];
                }
                if node == end {
                    break;
                }
                while let Some((_, own)) = gaps.first().filter(|own| own.0 == node) {
                    self.add_transition(own);
                    gaps = &gaps[1..];
                }
                self.flush([2 * node - 1, 2 * node])?;
                while let Some((_, own)) = moves.next_if(|own| own.0 == node) {
                    self.add_move(own, [2 * node, 2 * node + 1], false)?;
                }
                self.flush([2 * node, 2 * node + 1])?;
            }
            self.allocation.blocks.push(start..self.allocation.steps.len() as u32);
        }
        let mut transitions = self.places.on_edges.iter().peekable();
        for (edge, own) in (0..).zip(&flow.edges) {
            let (start, points) = (
                self.allocation.steps.len() as u32,
                [body.departure(own), body.points(own.to).start],
            );
            for phi in body.phis.of(edge) {
                if let End::Value(result) = phi.to {
                    let slot = places.slots[webs.of(result) as usize];
                    self.allocation.phi_slots.push((result, slot));
                }
                if !is_idle(input, webs, places, phi) {
                    self.add_move(phi, points, true)?;
                }
            }
            while let Some((_, own)) = transitions.next_if(|own| own.0 == edge) {
                self.add_transition(own);
            }
            self.flush(points)?;
            self.allocation.edges.push(start..self.allocation.steps.len() as u32);
        }
        Ok(())
    }

    #[inline]
    fn is_remade(&self, step: Step) -> bool {
        let Step::Instruction { registers, marks, .. } = step else { return false };
        marks.contains(Marks::REPEATABLE)
            & (self.allocation.registers.get(registers as usize) == Some(&REMADE))
    }

    #[inline]
    fn flush(&mut self, points: [u32; 2]) -> Result<()> {
        if self.shuffler.copies.is_empty() { Ok(()) } else { self.shuffle(points) }
    }

    fn shuffle(&mut self, points: [u32; 2]) -> Result<()> {
        let busy =
            self.assignment.occupancy.at(points[0]) | self.assignment.occupancy.at(points[1]);
        let reserved = self.input.limits.reserved;
        let spare = Spare {
            free: !(busy | reserved),
            reserved,
            costly: self.assignment.preserved,
            values: &self.webs.all,
        };
        self.shuffler.flush(&self.input.isa.registers, spare, self.allocation)
    }

    /// Where a web is that has this site. An undefined one is nowhere.
    #[inline]
    fn place(&self, web: u32, site: Site) -> Option<Place> {
        let own = &self.webs.all[web as usize];
        Some(match own.origin {
            _ if site != NO_SITE => Place::Register(self.input.isa.registers.at(own.class, site)?),
            Origin::Computed => Place::Slot(self.places.slots[web as usize], own.class),
            Origin::Constant(register) => Place::Register(register),
            Origin::Remade(id) => Place::Remade(id, self.input.schedule.classes[web as usize]),
            Origin::Undefined => return None,
        })
    }

    #[inline]
    fn add_transition(&mut self, &Transition { web, to, from }: &Transition) {
        if let (Some(to), Some(from)) = (self.place(web, to), self.place(web, from)) {
            self.shuffler.add(
                &self.input.isa.registers,
                Copy { to, from, class: self.webs.all[web as usize].class, is_partial: false },
            );
        }
    }

    /// Where one end of a move is, and the class of what it has there, if it is no physical register.
    #[inline]
    fn end(&self, end: End, point: u32) -> Result<Option<(Place, Option<Class>)>> {
        let Some(web) = end.value().map(|value| self.webs.of(value)) else {
            return Ok(if let End::Physical(register) = end {
                Some((Place::Register(register), None))
            } else {
                None
            });
        };
        let (own, registers) = (&self.webs.all[web as usize], &self.input.isa.registers);
        // A constant is not live for the sake of a move, so its register may hold something else by now.
        let site = if own.origin != Origin::Computed && matches!(end, End::Value(_)) {
            NO_SITE
        } else {
            self.places.site(web, point)
        };
        let End::Part(_, subreg) = end else {
            return Ok(self.place(web, site).map(|place| (place, Some(own.class))));
        };
        let part = registers
            .part(own.class, site, subreg)
            .ok_or_else(|| unsupported("a register lacks a part that its class has"))?;
        Ok(Some((Place::Register(part), registers.target.subreg_class(own.class, subreg))))
    }

    #[inline]
    fn add_move(&mut self, own: &Move, [read, write]: [u32; 2], is_phi: bool) -> Result<()> {
        let registers = &self.input.isa.registers;
        let (Some((to, to_class)), Some((from, from_class))) =
            (self.end(own.to, write)?, self.end(own.from, read)?)
        else {
            return Ok(());
        };
        let of_physical = |place| {
            let Place::Register(register) = place else { return None };
            let has_it =
                |&class: &Class| registers.at(class, registers.site(register)) == Some(register);
            registers
                .target
                .classes()
                .filter(has_it)
                .max_by_key(|&class| registers.class(class).bits)
        };
        let bits = |place, class: Option<Class>| match (class, place) {
            (Some(class), _) => registers.class(class).bits,
            (_, Place::Register(register)) => registers.bits(register),
            _ => u32::MAX,
        };
        // The narrower end has all that matters.
        let (narrow, narrow_class) = if (bits(to, to_class), to_class.is_none())
            < (bits(from, from_class), from_class.is_none())
        {
            (to, to_class)
        } else {
            (from, from_class)
        };
        let class = narrow_class
            .or_else(|| of_physical(narrow))
            .ok_or_else(|| unsupported("a copy of a register of no class"))?;
        let is_partial = own.modifies
            && own.to.value().is_some_and(|to| {
                registers.class(self.webs.all[self.webs.of(to) as usize].class).is_single
            });
        self.shuffler.add(registers, Copy { to, from, class, is_partial });
        let [web, source] =
            [own.to, own.from].map(|end| end.value().map(|value| self.webs.of(value)));
        if let Some(web) = web.filter(|&own| {
            is_phi
                && self.places.stores_phis[own as usize]
                && Some(own) != source
                && matches!(to, Place::Register(_))
        }) {
            let slot =
                Place::Slot(self.places.slots[web as usize], self.webs.all[web as usize].class);
            self.shuffler.add(registers, Copy { to: slot, from, class, is_partial });
        }
        Ok(())
    }

    /// Gives each virtual operand its register.
    fn choose_registers(&mut self) -> Result<()> {
        let (registers, mut steps) = (&self.input.isa.registers, &self.body.steps[..]);
        for (position, &(access, class)) in (0..).zip(&self.body.accesses) {
            let whole = access.value().and_then(|value| {
                registers.at(class, self.places.sites[self.webs.of(value) as usize])
            });
            let register = match whole {
                Some(register) => register,
                None => {
                    while steps.get(1).is_some_and(|own| matches!(own.1, Step::Instruction { registers, .. } if registers <= position)) {
                        steps = &steps[1..];
                    }
                    self.unusual_register(access, class, steps[0])?
                }
            };
            self.allocation.registers.push(register);
        }
        Ok(())
    }

    fn unusual_register(
        &self,
        access: Access,
        class: Class,
        (node, step): (u32, Step),
    ) -> Result<Register> {
        let (registers, Step::Instruction { id, registers: first, .. }) =
            (&self.input.isa.registers, step)
        else {
            unreachable!("a body has only instructions")
        };
        let is_result = matches!(access, Access::Write(_));
        let site = match (access, access.value()) {
            (_, Some(value)) => {
                self.places.site(self.webs.of(value), 2 * node + u32::from(is_result))
            }
            (Access::Physical(register), _) => registers.site(register),
            _ => self.any_site(class, self.allocation.registers.get(first as usize)),
        };
        if site == NO_SITE && is_result {
            return Ok(REMADE);
        }
        // A copy for a tie may be in a register that the class of its source lacks.
        let register = registers
            .at(class, site)
            .or_else(|| registers.of_width(registers.class(class).bits, site));
        register.ok_or_else(|| {
            unsupported(format!(
                "an operand of `{}` has no register of its class",
                self.input.function.instruction_at(id as usize)
            ))
        })
    }

    /// For an undefined operand. The result's own register makes it wait for nothing more.
    fn any_site(&self, class: Class, result: Option<&Register>) -> Site {
        let registers = &self.input.isa.registers;
        let order = &registers.class(class).order;
        result
            .map(|&result| registers.site(result))
            .filter(|site| order.contains(site))
            .or(order.first().copied())
            .unwrap_or(NO_SITE)
    }
}

/// Whether both ends of a move are in the same register all their lives.
#[inline]
fn is_idle(input: Input, webs: &Webs, places: &Places, own: &Move) -> bool {
    let site = |end| match end {
        End::Value(value) if webs.all[value as usize].origin == Origin::Computed => {
            places.sites[webs.of(value) as usize]
        }
        End::Physical(register) => input.isa.registers.site(register),
        _ => NO_SITE,
    };
    let (to, from) = (site(own.to), site(own.from));
    (to == from) & (to != NO_SITE)
}
