//! Gives pieces their sites.

use super::Input;
use super::body::Body;
use super::liveness::Segment;
use super::occupancy::Occupancy;
use super::split::{Context, Extent, Piece, Pieces, UNSPILLABLE};
use super::uses::{End, Use};
use super::webs::Webs;
use crate::registers::{Cells, MAX_CELLS, NO_SITE, Site, each_cell};
use crate::support::{NONE, Result, reset, unsupported};
use smallvec::SmallVec;
use std::collections::{BinaryHeap, VecDeque};

/// For each node, so many tenants are looked at for the sake of pieces that could be split instead.
const SEARCHES_PER_NODE: usize = 128;
/// A piece that has been evicted this often evicts no other.
const MAX_EVICTIONS: u8 = 2;

#[derive(Default)]
pub struct Assignment {
    pub pieces: Pieces,
    pub occupancy: Occupancy,
    /// For each web, the site that a piece of it got last.
    pub sites: Vec<Site>,
    /// For each web, its piece while that is whole.
    pub wholes: Vec<u32>,
    /// The cells that are written.
    pub used: Cells,
    /// Those that the function would have to save if it wrote them.
    pub preserved: Cells,
    /// Pieces that span blocks, the heaviest first. The others wait for them, and go in order.
    far: BinaryHeap<(u32, std::cmp::Reverse<u32>)>,
    near: VecDeque<u32>,
    /// Pieces are listed as tenants only once another looks for some to evict.
    unlisted: Vec<u32>,
}

struct Assigner<'a> {
    context: Context<'a>,
    own: &'a mut Assignment,
    /// Where parameters arrive that have no site yet.
    awaited: Cells,
    budget: usize,
    are_fixed_listed: bool,
}

impl Assignment {
    pub fn assign(&mut self, input: Input, body: &Body, webs: &Webs) -> Result<()> {
        let (context, registers) = (Context { input, body, webs }, &input.isa.registers);
        self.pieces.clear();
        self.far.clear();
        self.near.clear();
        self.unlisted.clear();
        self.occupancy.clear(2 * body.nodes.len());
        reset(&mut self.sites, webs.all.len(), NO_SITE);
        reset(&mut self.wholes, webs.all.len(), NONE);
        let return_address = input
            .isa
            .native
            .and_then(|native| native.settings.return_address)
            .filter(|own| !own.is_pushed);
        self.preserved = registers
            .cells_of_all(registers.target.preserved_set(input.function.convention()))
            | return_address.map_or(0, |own| registers.cells_of(own.register));
        self.used = body.written;
        for (points, cells) in &body.fixed {
            self.occupancy.take(Segment { start: points.start, end: points.end }, *cells);
        }
        for web in (0..webs.all.len() as u32).filter(|&web| !webs.segments[web as usize].is_empty())
        {
            self.wholes[web as usize] = self.pieces.all.len() as u32;
            self.pieces.add_whole(context, web);
        }
        let awaited = registers.cells_of_all(input.function.live_ins());
        Assigner {
            context,
            own: self,
            awaited,
            budget: SEARCHES_PER_NODE * body.nodes.len(),
            are_fixed_listed: false,
        }
        .run()
    }
}

impl Assigner<'_> {
    fn run(&mut self) -> Result<()> {
        let (count, registers) =
            (self.own.pieces.all.len() as u32, &self.context.input.isa.registers);
        // Tuples, and short lives that begin or end in a fixed register, have the least choice.
        for index in 0..count {
            let piece = self.piece(index);
            if !registers.class(self.context.webs.all[piece.web as usize].class).is_single {
                self.place_tuple(index);
            } else if (piece.site == NO_SITE)
                & (piece.extent == Extent::Run)
                & self.context.webs.tallies[piece.web as usize].is_pinned
            {
                let free = self.free(piece) & self.cheap();
                self.hinted(piece, free).into_iter().for_each(|site| self.take(index, site));
            }
        }
        (0..count).for_each(|index| self.enqueue(index));
        while let Some(index) =
            self.own.far.pop().map(|top| top.1.0).or_else(|| self.own.near.pop_front())
        {
            self.place(index)?;
        }
        Ok(())
    }

    #[inline]
    fn piece(&self, index: u32) -> &Piece {
        &self.own.pieces.all[index as usize]
    }

    #[inline]
    fn enqueue(&mut self, index: u32) {
        match self.piece(index) {
            piece if piece.site != NO_SITE => {}
            piece if piece.extent == Extent::Run => self.own.near.push_back(index),
            piece => self.own.far.push((piece.weight.max(0.0).to_bits(), std::cmp::Reverse(index))),
        }
    }

    /// The cells that need no more saving.
    #[inline]
    fn cheap(&self) -> Cells {
        !self.own.preserved | self.own.used
    }

    /// The cells that a piece could have if no other piece did, and those that it can have now.
    #[inline]
    fn usable(&self, piece: &Piece) -> (Cells, Cells) {
        let value = &self.context.webs.all[piece.web as usize];
        let taken = self
            .own
            .pieces
            .segments(piece)
            .iter()
            .fold(0, |taken, &segment| taken | self.own.occupancy.within(segment));
        let usable = value.allowed & self.context.input.isa.registers.surviving(value.class, taken);
        (usable, usable & !taken)
    }

    #[inline]
    fn free(&self, piece: &Piece) -> Cells {
        self.usable(piece).1
    }

    /// The sites of a piece's class that lie within these cells, the best first.
    #[inline]
    fn sites(&self, piece: &Piece, cells: Cells) -> impl Iterator<Item = Site> + use<> {
        let registers = &self.context.input.isa.registers;
        let order = &registers.class(self.context.webs.all[piece.web as usize].class).order;
        order[..if cells == 0 { 0 } else { order.len() }]
            .iter()
            .copied()
            .filter(move |&site| registers.cells(site) & !cells == 0)
    }

    /// Where the other end of a move is, as far as that is known.
    #[inline]
    fn site_of(&self, end: End) -> Option<Site> {
        let (registers, webs) = (&self.context.input.isa.registers, self.context.webs);
        let of_value =
            |value| Some(self.own.sites[webs.of(value) as usize]).filter(|&site| site != NO_SITE);
        match end {
            End::Physical(register) => {
                Some(registers.site(register)).filter(|&site| site != NO_SITE)
            }
            End::Value(value) | End::Held(value) => of_value(value),
            End::Part(value, subreg) => registers
                .part(webs.all[webs.of(value) as usize].class, of_value(value)?, subreg)
                .map(|part| registers.site(part)),
        }
    }

    /// The free site that saves the most moves, if any does.
    #[inline]
    fn hinted(&self, piece: &Piece, free: Cells) -> Option<Site> {
        let (registers, class) =
            (&self.context.input.isa.registers, self.context.webs.all[piece.web as usize].class);
        let is_free = |&site: &Site| {
            registers.cells(site) & !free == 0 && registers.at(class, site).is_some()
        };
        let mut votes = SmallVec::<[(Site, f32); 8]>::new();
        for own in self.context.uses(&piece.uses).iter().filter(|own| own.part.is_none()) {
            let Some(site) = own.other.and_then(|other| self.site_of(other)).filter(is_free) else {
                continue;
            };
            match votes.iter_mut().find(|vote| vote.0 == site) {
                Some(vote) => vote.1 += own.frequency,
                None => votes.push((site, own.frequency)),
            }
        }
        let best = votes.iter().reduce(|best, other| if other.1 > best.1 { other } else { best });
        best.map(|vote| vote.0).or(Some(self.own.sites[piece.web as usize])
            .filter(|&site| site != NO_SITE)
            .filter(is_free))
    }

    #[inline]
    fn take(&mut self, index: u32, site: Site) {
        let (own, cells) = (&mut *self.own, self.context.input.isa.registers.cells(site));
        own.pieces.all[index as usize].site = site;
        let piece = &own.pieces.all[index as usize];
        for &segment in own.pieces.segments(piece) {
            own.occupancy.take(segment, cells);
        }
        own.unlisted.push(index);
        (own.sites[piece.web as usize], own.used) = (site, own.used | cells);
    }

    /// The member of a tuple at the other end of a move, if it is still whole and has no site.
    fn waiting_member(&self, own: &Use) -> Option<u32> {
        let End::Value(value) = own.other? else { return None };
        Some(self.own.wholes[self.context.webs.of(value) as usize])
            .filter(|&index| index != NONE && self.piece(index).site == NO_SITE)
    }

    /// Chooses the site in which the most members can be from the start, and puts them there.
    fn place_tuple(&mut self, index: u32) {
        let (registers, piece) = (&self.context.input.isa.registers, self.piece(index));
        let (class, free) =
            (self.context.webs.all[piece.web as usize].class, self.free(piece) & self.cheap());
        let moves = self.context.uses(&piece.uses).iter().filter(|own| own.other.is_some());
        let moves: SmallVec<[_; 8]> = moves
            .take(8)
            .map(|own| (own, self.waiting_member(own).map(|member| self.free(self.piece(member)))))
            .collect();
        let end_at = |own: &Use, site| {
            own.part.map_or(Some(site), |subreg| {
                Some(registers.site(registers.part(class, site, subreg)?))
            })
        };
        let saved = |site| {
            let is_saved = |(own, free): &&(&Use, Option<Cells>)| {
                end_at(own, site).is_some_and(|end| {
                    free.map_or(
                        own.other.and_then(|other| self.site_of(other)) == Some(end),
                        |free| registers.cells(end) & !free == 0,
                    )
                })
            };
            moves.iter().filter(is_saved).map(|own| own.0.frequency).sum::<f32>()
        };
        let scored = self.sites(piece, free).map(|site| (site, saved(site)));
        let Some((site, _)) = scored
            .reduce(|best, other| if other.1 > best.1 { other } else { best })
            .filter(|_| piece.site == NO_SITE)
        else {
            return;
        };
        self.take(index, site);
        for (own, _) in moves {
            let (Some(member), Some(end)) = (self.waiting_member(own), end_at(own, site)) else {
                continue;
            };
            if self.sites(self.piece(member), self.free(self.piece(member))).any(|site| site == end)
            {
                self.take(member, end);
            }
        }
    }

    fn place(&mut self, index: u32) -> Result<()> {
        let piece = self.piece(index);
        let (usable, free) = self.usable(piece);
        let first = |cells| self.sites(piece, cells).next();
        let cheap = free & self.cheap();
        let site = (self
            .hinted(piece, cheap)
            .or_else(|| first(cheap & !self.awaited))
            .or_else(|| first(cheap)))
        .or_else(|| self.hinted(piece, free).or_else(|| first(free)));
        if let Some(End::Physical(register)) =
            self.context.uses(&piece.uses).first().and_then(|first| first.other)
        {
            self.awaited &= !self.context.input.isa.registers.cells_of(register);
        }
        if let Some(site) =
            site.or_else(|| self.evict(index, usable & self.cheap() & !free, usable))
        {
            self.take(index, site);
            return Ok(());
        }
        let Piece { web, weight, .. } = *self.piece(index);
        if weight >= UNSPILLABLE {
            let class = self
                .context
                .input
                .function
                .target()
                .class_name(self.context.webs.all[web as usize].class);
            return Err(unsupported(format!(
                "an instruction needs more registers of `{class}` than there are"
            )));
        }
        let first = self.own.pieces.all.len() as u32;
        self.own.wholes[web as usize] = NONE;
        self.own.pieces.split(self.context, index);
        (first..self.own.pieces.all.len() as u32).for_each(|index| self.enqueue(index));
        Ok(())
    }

    fn list_tenants(&mut self) {
        let Assignment { pieces, occupancy, unlisted, .. } = self.own;
        if !std::mem::replace(&mut self.are_fixed_listed, true) {
            for (points, cells) in &self.context.body.fixed {
                let cells = each_cell(*cells).take_while(|&cell| cell < MAX_CELLS);
                cells.for_each(|cell| {
                    occupancy.list(
                        Segment { start: points.start, end: points.end },
                        NONE,
                        cell as Site,
                    )
                });
            }
        }
        for (index, piece) in unlisted.drain(..).map(|index| (index, &pieces.all[index as usize])) {
            pieces
                .segments(piece)
                .iter()
                .for_each(|&segment| occupancy.list(segment, index, piece.site));
        }
    }

    /// Clears the site whose heaviest tenant is lightest, if that is lighter than the piece.
    fn evict(&mut self, index: u32, contested: Cells, usable: Cells) -> Option<Site> {
        let must = self.piece(index).weight >= UNSPILLABLE;
        (must
            || (contested != 0 && self.piece(index).evictions < MAX_EVICTIONS && self.budget > 0))
            .then_some(())?;
        self.list_tenants();
        let (registers, own) = (&self.context.input.isa.registers, &*self.own);
        let piece = &own.pieces.all[index as usize];
        let (mut open, mut heaviest) =
            (if must { usable } else { usable & self.cheap() }, [f32::MIN; MAX_CELLS]);
        let mut victims = SmallVec::<[(u32, Cells); 32]>::new();
        for tenant in
            own.pieces.segments(piece).iter().flat_map(|&segment| own.occupancy.tenants(segment))
        {
            self.budget = self.budget.saturating_sub(1);
            let (cells, other) =
                (registers.cells(tenant.site), own.pieces.all.get(tenant.piece as usize));
            match other {
                _ if cells & open == 0 => {}
                Some(other) if other.site != tenant.site => {}
                Some(other) if other.weight < piece.weight => {
                    each_cell(cells)
                        .for_each(|cell| heaviest[cell] = heaviest[cell].max(other.weight));
                    victims.push((tenant.piece, cells));
                }
                _ => open &= !cells,
            }
            (open != 0).then_some(())?;
        }
        let price = |site| {
            each_cell(registers.cells(site)).map(|cell| heaviest[cell]).fold(f32::MIN, f32::max)
        };
        let site = self.sites(piece, open).min_by(|&a, &b| price(a).total_cmp(&price(b)))?;
        for (victim, cells) in
            victims.into_iter().filter(|victim| victim.1 & registers.cells(site) != 0)
        {
            let Assignment { pieces, occupancy, .. } = self.own;
            let other = &mut pieces.all[victim as usize];
            if std::mem::replace(&mut other.site, NO_SITE) != NO_SITE {
                other.evictions = other.evictions.saturating_add(1);
                pieces
                    .segments(&pieces.all[victim as usize])
                    .iter()
                    .for_each(|&segment| occupancy.give_up(segment, cells));
                self.enqueue(victim);
            }
        }
        Some(site)
    }
}
