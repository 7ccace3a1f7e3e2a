//! The moves on edges.

use super::Reader;
use crate::allocate::Input;
use crate::allocate::uses::{End, Use, UseKind};
use crate::support::NONE;
use isel_core::machine::Operand;
use std::cmp::Reverse;

impl Reader<'_> {
    pub(super) fn read_phis(&mut self) {
        let Input { function, flow, schedule, limits, .. } = self.input;
        self.buffers.phis.clear();
        self.buffers.edges.resize(flow.blocks.len(), NONE);
        if let &[edge] = flow.incoming.of(limits.framed) {
            for (outer, inner) in self.values.copy_into_frame(self.input) {
                self.buffers.phis.push((edge, self.moving(End::Value(inner), End::Value(outer))));
            }
        }
        let mut is_computed = Vec::new();
        for block in 0..flow.blocks.len() as u32 {
            let incoming = flow
                .incoming
                .of(block)
                .iter()
                .map(|&edge| (edge, flow.edges[edge as usize].from as usize));
            let is_shared = flow.source(function, block).is_address_taken() && {
                is_computed.extend(
                    (is_computed.len()..flow.blocks.len())
                        .map(|own| schedule.is_computed_jump(own as u32)),
                );
                incoming.clone().filter(|own| is_computed[own.1]).count() > 1
            };
            self.body.has_shared_entries |= is_shared;
            if !schedule.phis(block).is_empty() {
                incoming.for_each(|(edge, from)| self.buffers.edges[from] = edge);
                self.read_phis_of(block, is_shared);
            }
        }
        self.entered.sort_by_key(|own| Reverse(own.0));
        self.early.sort_by_key(|own| Reverse(own.0));
        self.body.phis.fill(flow.edges.len(), &self.buffers.phis);
    }

    /// If the block `is_shared` by several computed jumps, its inputs pass through values of their own.
    fn read_phis_of(&mut self, block: u32, is_shared: bool) {
        let Input { function, flow, schedule, .. } = self.input;
        for phi in schedule.phis(block) {
            let mut to = schedule.result(phi);
            let class = schedule.classes[to as usize];
            if is_shared {
                let arrived = self.values.add(self.input, class);
                self.entered.push((block, self.moving(End::Value(to), End::Value(arrived))));
                to = arrived;
            }
            for (&name, pair) in schedule
                .reads(phi)
                .iter()
                .zip(function.instruction_at(phi.id as usize).operands()[1..].chunks(2))
            {
                let Operand::Block(from) = pair[1] else { continue };
                self.enter(flow.place(from));
                let input = End::Value(self.named(name));
                let mut own = self.moving(End::Value(to), input);
                if is_shared || own.from != input {
                    let sent = self.values.add(self.input, class);
                    self.early.push((self.block, self.moving(End::Value(sent), input)));
                    self.body.forced.extend(is_shared.then_some((to, sent)));
                    own.from = End::Value(sent);
                }
                self.buffers.phis.push((self.buffers.edges[self.block as usize], own));
            }
        }
    }

    /// Notes one end of each move on an edge.
    #[inline]
    pub(super) fn note_phis(&mut self, edge: u32, point: u32, kind: UseKind) {
        let frequency = self.input.flow.edge_frequency(edge);
        for phi in self.body.phis.of(edge) {
            let (own, other) =
                if kind == UseKind::EdgeTo { (phi.to, phi.from) } else { (phi.from, phi.to) };
            if let Some(value) = own.value().filter(|_| self.values.takes_room(own)) {
                self.body
                    .uses
                    .push(Use { other: Some(other), ..Use::new(value, point, kind, frequency) });
            }
        }
    }
}
