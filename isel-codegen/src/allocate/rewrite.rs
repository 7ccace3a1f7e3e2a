//! Writes down the steps of an allocated function.

use super::assign::Assignment;
use super::body::{Access, Body, End, Move, NodeKind};
use super::parallel::{Copy, Place, Shuffler, Spare};
use super::transitions::{Places, Transition};
use super::values::Origin;
use super::webs::Webs;
use super::{Allocation, Input, Step};
use crate::registers::{NO_SITE, Site};
use crate::support::{Result, unsupported};
use isel_core::machine::Operand;
use isel_core::{Class, Register};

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
        (out.slots, out.written) = (self.places.slot_count, body.written);
        let assigned = self.assignment.pieces.all.iter().filter(|piece| piece.site != NO_SITE);
        out.written |=
            assigned.fold(0, |cells, piece| cells | self.input.isa.registers.cells(piece.site));
        self.shuffler.restart();
        let mut is_used = vec![false; self.input.isa.tables.classes.len()];
        self.webs.all.iter().for_each(|web| is_used[web.class.index()] = true);
        let classes: Vec<Class> =
            self.input.function.target().classes().filter(|class| is_used[class.index()]).collect();
        for block in 0..flow.blocks.len() as u32 {
            let (start, points) = (self.allocation.steps.len() as u32, body.points(block));
            for node in points.start / 2 + 1..points.end / 2 {
                self.places.in_gaps.of(node).iter().for_each(|own| self.add_transition(own));
                self.flush([2 * node - 1, 2 * node], &classes)?;
                if let NodeKind::Instructions { first, count, is_swapped } =
                    body.nodes[node as usize].kind
                {
                    self.instructions(node, first..first + count as u32, is_swapped)?;
                } else {
                    body.moves
                        .of(node)
                        .iter()
                        .try_for_each(|own| self.add_move(own, [2 * node, 2 * node + 1], false))?;
                    self.flush([2 * node, 2 * node + 1], &classes)?;
                }
            }
            self.allocation.blocks.push(start..self.allocation.steps.len() as u32);
        }
        for (edge, own) in (0..).zip(&flow.edges) {
            let (start, points) = (
                self.allocation.steps.len() as u32,
                [body.points(own.from).end - 1, body.points(own.to).start],
            );
            body.phis.of(edge).iter().try_for_each(|phi| self.add_move(phi, points, true))?;
            self.places.on_edges.of(edge).iter().for_each(|own| self.add_transition(own));
            self.flush(points, &classes)?;
            self.allocation.edges.push(start..self.allocation.steps.len() as u32);
        }
        Ok(())
    }

    #[inline]
    fn flush(&mut self, points: [u32; 2], classes: &[Class]) -> Result<()> {
        if self.shuffler.copies.is_empty() {
            return Ok(());
        }
        let busy =
            self.assignment.occupancy.at(points[0]) | self.assignment.occupancy.at(points[1]);
        let reserved = self.input.limits.reserved;
        let spare = Spare {
            free: !(busy | reserved),
            reserved,
            costly: self.assignment.preserved,
            classes,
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
            Origin::Remade(id) => {
                let Operand::Def(result) =
                    self.input.function.instruction_at(id as usize).operands()[0]
                else {
                    return None;
                };
                Place::Remade(id, self.input.function.class(result))
            }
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

    #[inline]
    fn instructions(
        &mut self,
        node: u32,
        ids: std::ops::Range<u32>,
        is_swapped: bool,
    ) -> Result<()> {
        let Input { function, isa, .. } = self.input;
        let mut accesses = self.body.accesses_of(&self.body.nodes[node as usize]).iter();
        'instructions: for id in ids {
            let first = self.allocation.registers.len();
            for &operand in function.instruction_at(id as usize).operands() {
                let class = match operand {
                    Operand::Def(register) | Operand::Use(register) => function.class(register),
                    Operand::Part(register, subreg) => function
                        .target()
                        .subreg_class(function.class(register), subreg)
                        .unwrap_or(Class(0)),
                    _ => continue,
                };
                let site = match accesses.next() {
                    Some(&Access::Write(value)) => {
                        self.places.site(self.webs.of(value), 2 * node + 1)
                    }
                    Some(
                        &(Access::Read(value)
                        | Access::Early(value)
                        | Access::Modify(value)
                        | Access::Again(value)),
                    ) => self.places.site(self.webs.of(value), 2 * node),
                    Some(&Access::Physical(register)) => isa.registers.site(register),
                    _ => self.any_site(class, self.allocation.registers.get(first)),
                };
                if site == NO_SITE && matches!(operand, Operand::Def(_)) {
                    // It is remade where it is needed.
                    continue 'instructions;
                }
                // A copy for a tie may be in a register that the class of its source lacks.
                let register = isa
                    .registers
                    .at(class, site)
                    .or_else(|| isa.registers.of_width(isa.registers.class(class).bits, site));
                self.allocation.registers.push(register.ok_or_else(|| {
                    unsupported(format!(
                        "an operand of `{}` has no register of its class",
                        function.instruction_at(id as usize)
                    ))
                })?);
            }
            self.allocation.steps.push(Step::Instruction {
                id,
                registers: first as u32,
                is_swapped,
            });
        }
        Ok(())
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
