//! Shuffles, from the cheapest operations that a target has.

use super::halves::half_type;
use super::vector_of;
use crate::graph::Value;
use crate::legalize::{Above, Legalizer, Words};
use isel_ops::{Op, Type};

/// For each lane of a part: the register and lane that it comes from, unless it is undefined.
type Origins = Vec<Option<(Value, u32)>>;

/// The most lanes that `build_vector` has.
const LONG: u32 = 32;

const MERGES: [Op; 6] = [
    Op::ZIP_LOW,
    Op::ZIP_HIGH,
    Op::UNZIP_EVEN,
    Op::UNZIP_ODD,
    Op::TRANSPOSE_EVEN,
    Op::TRANSPOSE_ODD,
];

fn defined(origins: &Origins) -> impl Iterator<Item = (u32, (Value, u32))> + Clone {
    (0..).zip(origins).filter_map(|(lane, origin)| Some((lane, (*origin)?)))
}

fn registers(origins: &Origins) -> Words {
    let mut distinct = Words::new();
    for (_, (register, _)) in defined(origins) {
        if !distinct.contains(&register) {
            distinct.push(register);
        }
    }
    distinct
}

impl<A: Above> Legalizer<'_, A> {
    /// A vector of type `ty` whose lanes come from `sources`, which have one type and whose lanes
    /// are numbered through.
    pub(crate) fn gather(&mut self, ty: Type, sources: &[Value], mask: &[Option<u32>]) -> Value {
        let from = sources[0].ty;
        let place = |index: u32| ((index / from.lanes()) as usize, index % from.lanes());
        if self.graph.has_failed() {
            return self.graph.refuse(ty, "");
        } else if let Some(wide) = self.masks_alike(sources) {
            return self.gather(vector_of(wide[0].ty.lane(), ty.lanes()), &wide, mask).retype(ty);
        }
        let (Some(part), Some(source), false) =
            (self.legality.part_type(ty), self.legality.part_type(from), self.graph.as_read)
        else {
            let lane = |index: &Option<u32>| {
                index.map(place).map(|(own, lane)| self.lane(sources[own], lane))
            };
            let lanes: Vec<_> = mask.iter().map(lane).collect();
            return self.vector_from_lanes(ty, &lanes);
        };
        let mut parts = Words::new();
        for own in mask.chunks(part.lanes() as usize) {
            let origin = |index: &Option<u32>| {
                let (own, lane) = place((*index)?);
                let register = self.part(sources[own], (lane / source.lanes()) as usize);
                (!self.is_undefined(register)).then_some((register, lane % source.lanes()))
            };
            let origins = own.iter().map(origin).collect();
            parts.push(self.gather_part(part, origins));
        }
        self.join(ty, &parts)
    }

    fn gather_part(&mut self, ty: Type, mut origins: Origins) -> Value {
        origins.resize(ty.lanes() as usize, None);
        self.attempt_gather(ty, &origins).unwrap_or_else(|| {
            let (mut order, mut lanes) =
                (Vec::from_iter(defined(&origins)), vec![None; origins.len()]);
            if order.first().is_some_and(|first| self.lacks_lane_rule(Op::EXTRACT, first.1.0.ty)) {
                // Each register is then stored once.
                order.sort_by_key(|&(_, (register, _))| register.node);
            }
            for (lane, (register, from)) in order {
                lanes[lane as usize] = Some(self.lane_of_part(register, from));
            }
            self.part_from_lanes(ty, &lanes)
        })
    }

    /// `None` if it is best done lane by lane.
    fn attempt_gather(&mut self, ty: Type, origins: &Origins) -> Option<Value> {
        let (_, first) = defined(origins).next()?;
        let source = first.0.ty;
        if source == ty && defined(origins).all(|(lane, origin)| origin == (first.0, lane)) {
            return Some(first.0);
        }
        let is_splat =
            defined(origins).count() > 1 && defined(origins).all(|(_, origin)| origin == first);
        let is_constant = |(_, (register, lane))| {
            self.trace_lane(register, lane).is_ok_and(|lane| self.constant_of(lane).is_some())
        };
        if defined(origins).all(is_constant) || self.legality.packed_type(ty).is_none() {
            return None;
        }
        let has_blocks = self.has_blocks(ty);
        if is_splat && (!has_blocks || self.trace_lane(first.0, first.1).is_ok()) {
            None
        } else if source.lanes() > ty.lanes() {
            self.gather_from_wider(ty, origins, first).or_else(|| self.gather_runs(ty, origins))
        } else if source.lanes() < ty.lanes() {
            self.gather_from_narrower(ty, origins).or_else(|| self.gather_runs(ty, origins))
        } else if has_blocks {
            self.gather_blocks(ty, origins)
        } else {
            self.gather_from_alike(ty, origins.clone()).or_else(|| self.gather_halves(ty, origins))
        }
    }

    /// Between registers of very different sizes, the narrower ones go through the stack whole.
    fn gather_runs(&mut self, ty: Type, origins: &Origins) -> Option<Value> {
        let source = defined(origins).next()?.1.0.ty;
        let (narrow, wide) = (ty.min(source), ty.max(source));
        (wide.lanes() > 4 * narrow.lanes() && self.lacks_lane_rule(Op::EXTRACT, wide))
            .then_some(())?;
        let (step, size) = (narrow.lanes(), ty.lane().bytes());
        let mut runs = Vec::new();
        for (index, own) in (0..).zip(origins.chunks(step as usize)) {
            let own = own.to_vec();
            let Some((lane, (register, from))) = defined(&own).next() else { continue };
            let start = from.checked_sub(lane).filter(|start| start % step == 0)?;
            defined(&own).all(|(lane, origin)| origin == (register, start + lane)).then_some(())?;
            runs.push((register, (index * step + start) * size));
        }
        let (address, access) = self.scratch_area(wide.bytes() as u64);
        let place = |builder: &mut Self, offset: u32| {
            (builder.offset(address, offset as u64), access.at(offset as u64))
        };
        if ty == wide {
            for (register, offset) in runs {
                let (at, access) = place(self, offset);
                self.store(register, at, access);
            }
            return Some(self.load(ty, address, access));
        }
        if !self.was_just_stored(runs[0].0, address) {
            self.store(runs[0].0, address, access);
        }
        let (at, access) = place(self, runs[0].1);
        Some(self.load(ty, at, access))
    }

    /// The same lanes, in the halves of their pairs. Only a half with a table can take any shuffle.
    fn origins_in_halves(&mut self, pair: Type, origins: &Origins) -> Option<Origins> {
        let half = half_type(pair).filter(|_| self.is_pair(pair))?;
        self.serves(Op::LOOKUP, Type::I8.vector(half.bytes())?, 2).then_some(())?;
        let moved = |origin: &Option<(Value, u32)>| {
            let Some((register, lane)) = *origin else { return Some(None) };
            let own = self.half(register, lane >= half.lanes())?;
            Some((!self.is_undefined(own)).then_some((own, lane % half.lanes())))
        };
        origins.iter().map(moved).collect()
    }

    fn gather_halves(&mut self, ty: Type, origins: &Origins) -> Option<Value> {
        let (half, origins) = (half_type(ty)?, self.origins_in_halves(ty, origins)?);
        let (low, high) = origins.split_at(half.lanes() as usize);
        let halves = [low, high].map(|own| self.gather_part(half, own.to_vec()));
        self.joined_halves(halves)
    }

    fn gather_from_wider(
        &mut self,
        ty: Type,
        origins: &Origins,
        first: (Value, u32),
    ) -> Option<Value> {
        let middle = half_type(first.0.ty).filter(|&half| self.legality.is_legal(half))?.lanes();
        let is_high = first.1 >= middle;
        let in_one_half =
            defined(origins).all(|(_, (own, lane))| own == first.0 && (lane >= middle) == is_high);
        if in_one_half && let Some(half) = self.half(first.0, is_high) {
            let moved = origins.iter().map(|origin| origin.map(|(_, lane)| (half, lane % middle)));
            return Some(self.gather_part(ty, moved.collect()));
        }
        if let Some(moved) = self.origins_in_halves(first.0.ty, origins) {
            return Some(self.gather_part(ty, moved));
        }
        let wide = self.gather_part(first.0.ty, origins.clone());
        let low = self.half(wide, false)?;
        Some(self.gather_part(
            ty,
            (0..).zip(origins).map(|(lane, origin)| origin.and(Some((low, lane)))).collect(),
        ))
    }

    fn gather_from_narrower(&mut self, ty: Type, origins: &Origins) -> Option<Value> {
        let narrow = registers(origins);
        let (source, mut joined) = (narrow[0].ty, Words::new());
        let double = source
            .lane()
            .vector(2 * source.lanes())
            .filter(|double| double.lanes() <= ty.lanes())?;
        for pair in narrow.chunks(2) {
            let second = pair.get(1).copied().unwrap_or_else(|| self.undefined(source));
            joined.push(self.attempt_plain(Op::CONCAT, double, &[pair[0], second])?);
        }
        let moved = |origin: &Option<(Value, u32)>| {
            let (register, lane) = (*origin)?;
            let position = narrow.iter().position(|&own| own == register)?;
            Some((joined[position / 2], position as u32 % 2 * source.lanes() + lane))
        };
        Some(self.gather_part(ty, origins.iter().map(moved).collect()))
    }

    /// Merges the registers two at a time.
    fn gather_from_alike(&mut self, ty: Type, mut origins: Origins) -> Option<Value> {
        let all = registers(&origins);
        if all.len() > 2 && 2 * all.len() > ty.lanes() as usize {
            return None;
        }
        let mut merged = all[0];
        for &next in &all[all.len().min(2) - 1..] {
            let is_own = |origin: &(Value, u32)| origin.0 == merged || origin.0 == next;
            let own: Origins = origins.iter().map(|origin| origin.filter(is_own)).collect();
            merged = self.merge(ty, [merged, next], &own)?;
            defined(&own).for_each(|(lane, _)| origins[lane as usize] = Some((merged, lane)));
        }
        Some(merged)
    }

    /// Shuffles two registers, which may be the same.
    fn merge(&mut self, ty: Type, [a, b]: [Value; 2], origins: &Origins) -> Option<Value> {
        let lanes = ty.lanes();
        for pair in [[a, b], [b, a]] {
            let agrees = |source: &dyn Fn(u32) -> Option<u32>| {
                let origin = |index: u32| (pair[(index / lanes % 2) as usize], index % lanes);
                defined(origins).all(|(lane, own)| source(lane).map(origin) == Some(own))
            };
            for op in MERGES
                .into_iter()
                .filter(|op| lanes.is_multiple_of(2) && agrees(&|lane| op.source_lane(lane, lanes)))
            {
                if let Some(merged) = self.attempt_plain(op, ty, &pair) {
                    return Some(merged);
                }
            }
            if let Some(start) = (1..lanes).find(|start| agrees(&|lane| Some(start + lane))) {
                let operands = [pair[0], pair[1], self.count(start)];
                if let Some(slid) = self.attempt_plain(Op::SLIDE, ty, &operands) {
                    return Some(slid);
                }
            }
        }
        // One shuffle by constants beats a move that goes through a scalar register or the stack.
        let avoids_scalars = self.has_free_shuffles(ty) || self.lacks_lane_rule(Op::INSERT, ty);
        for base in [a, b].into_iter().filter(|_| !avoids_scalars) {
            let mut others = defined(origins).filter(|&(lane, origin)| origin != (base, lane));
            if let (Some((lane, (register, from))), None) = (others.next(), others.next()) {
                let value = self.lane_of_part(register, from);
                return Some(self.part_with_lane(base, value, lane));
            }
        }
        self.merge_in_wider_lanes(ty, origins).or_else(|| self.merge_by_table(ty, [a, b], origins))
    }

    /// Whether the indices of any shuffle of bytes can be part of an instruction.
    fn has_free_shuffles(&mut self, ty: Type) -> bool {
        let Some(bytes) = Type::I8.vector(ty.bytes()) else { return false };
        let Some(op) = Op::build_vector(ty.bytes() as usize) else { return false };
        let Some(register) = self.legality.lane_register(bytes) else { return false };
        let indices: Words =
            (0..ty.bytes()).map(|index| self.int(register, index as i64)).collect();
        self.serves(Op::PERMUTE, bytes, 3)
            && self.can_attempt(op, bytes, &indices, Default::default())
    }

    /// If neighbouring lanes stay together, they are one lane of twice the width.
    fn merge_in_wider_lanes(&mut self, ty: Type, origins: &Origins) -> Option<Value> {
        let wide = Type::int(2 * ty.lane().bits())?
            .vector(ty.lanes() / 2)
            .filter(|wide| wide.bits() == ty.bits())?;
        let mut pairs: Origins = vec![None; wide.lanes() as usize];
        for (lane, (register, from)) in defined(origins) {
            let pair = (self.attempt_bitcast(wide, register)?, from / 2);
            (from % 2 == lane % 2 && *pairs[lane as usize / 2].get_or_insert(pair) == pair)
                .then_some(())?;
        }
        let merged = self.gather_part(wide, pairs);
        self.attempt_bitcast(ty, merged)
    }

    /// Looks up whole lanes, or else their bytes.
    fn merge_by_table(&mut self, ty: Type, [a, b]: [Value; 2], origins: &Origins) -> Option<Value> {
        [ty.lane().as_int(), Type::I8].into_iter().find_map(|unit| {
            let size = Some(ty.lane().bits() / unit.bits())
                .filter(|size| size * unit.bits() == ty.lane().bits())?;
            let view = unit
                .vector(ty.lanes() * size)
                .filter(|view| unit.bits() > 8 || view.lanes() <= 128)?;
            let tables = [self.attempt_bitcast(view, a)?, self.attempt_bitcast(view, b)?];
            let index = |position: u32| {
                let origin = origins[(position / size) as usize];
                // In a long vector it pays to say which lanes are free, by an index beyond the table.
                if origin.is_none() && a == b && view.lanes() > LONG {
                    return Some(self.int(unit, -1));
                }
                let (register, lane) = origin.unwrap_or((a, 0));
                let lane = if register == a { lane } else { ty.lanes() + lane };
                Some(self.int(unit, (lane * size + position % size) as i64))
            };
            let indices: Vec<_> = (0..view.lanes()).map(index).collect();
            // Nothing is pooled for an operation that turns out to have no rule.
            let unknown = self.undefined(view);
            let attempts = [(Op::LOOKUP, &tables[..1]), (Op::PERMUTE, &tables[..])];
            let (op, tables) =
                attempts[(a != b) as usize..].iter().copied().find(|&(op, tables)| {
                    self.can_attempt(op, view, &[tables, &[unknown]].concat(), Default::default())
                })?;
            let indices = self.part_from_lanes(view, &indices);
            let merged = self.attempt_plain(op, view, &[tables, &[indices]].concat())?;
            self.attempt_bitcast(ty, merged)
        })
    }
}
