//! Putting lanes into vectors, and taking them out.

use super::halves::half_type;
use super::vector_of;
use crate::graph::{Access, Value};
use crate::legalize::{Above, Legalizer, Words};
use crate::machine::PooledConstant;
use crate::symbol::{Symbol, Traits};
use isel_ops::meaning::lane_start;
use isel_ops::{Cond, Const, Op, Type};

/// How many nodes are searched for the one that wrote a lane.
const MAX_SEARCH: usize = 64;
/// With more lanes than this, a variable index is cheaper in memory than in selects.
const MAX_SELECTED_LANES: u32 = 4;
/// So few lanes may each take their own trip through the stack.
const FEW_LANES: u32 = 2;

impl<A: Above> Legalizer<'_, A> {
    fn index(&mut self, lane: u32) -> Value {
        Value { node: self.constant_node(Type::I32, lane as i64), ty: self.legality.word }
    }

    pub(crate) fn is_undefined(&self, value: Value) -> bool {
        self.graph.dag.node(value.node).op == Op::UNDEF
    }

    /// A lane that the vector has.
    pub(crate) fn lane(&mut self, vector: Value, index: u32) -> Value {
        let ty = vector.ty.lane();
        if self.graph.has_failed() {
            return self.graph.refuse(ty, "");
        } else if self.graph.as_read {
            let index = self.int(Type::I32, index as i64);
            return self.apply(Op::EXTRACT, ty, &[vector, index], Default::default());
        } else if let Some(wide) = self.mask_lanes(vector) {
            let lane = self.lane(wide, index);
            return self.convert(Op::TRUNC, ty, lane);
        }
        match self.legality.part_type(vector.ty) {
            Some(part) => {
                let own = self.part(vector, (index / part.lanes()) as usize);
                self.lane_of_part(own, index % part.lanes())
            }
            None => {
                let count = self.register_shape(ty).1;
                let register = |word| self.part(vector, index as usize * count + word);
                let registers: Words = (0..count).map(register).collect();
                self.join(ty, &registers)
            }
        }
    }

    /// Gives lanes when they are asked for, so that each lives briefly. Those that come out only
    /// through the stack are all read now, so that each part is stored once.
    pub(super) fn lane_source(
        &mut self,
        vector: Value,
    ) -> impl FnMut(&mut Legalizer<A>, u32) -> Value + use<A> {
        let mut read = Vec::new();
        if self.lacks_lane_rule(Op::EXTRACT, vector.ty) {
            read.extend((0..vector.ty.lanes()).map(|index| self.lane(vector, index)));
        }
        move |builder, index| {
            read.get(index as usize).copied().unwrap_or_else(|| builder.lane(vector, index))
        }
    }

    /// Whether the parts of a vector have many lanes, and no `extract` or `insert` for the last.
    pub(super) fn lacks_lane_rule(&mut self, op: Op, vector: Type) -> bool {
        let part = self.legality.packed_type(vector).filter(|_| !self.graph.as_read);
        let Some(part) = part.filter(|part| part.lanes() > FEW_LANES) else { return false };
        let part = half_type(part).filter(|_| self.has_two_blocks(part)).unwrap_or(part);
        self.lacks_rule_for_last_lane(op, part)
    }

    fn lacks_rule_for_last_lane(&mut self, op: Op, part: Type) -> bool {
        let Some(register) = self.legality.lane_register(part) else { return false };
        let (whole, index) = (self.undefined(part), self.index(part.lanes() - 1));
        if op == Op::EXTRACT {
            return !self.can_attempt(op, register, &[whole, index], Default::default());
        }
        let lane = self.undefined(register);
        !self.can_attempt(op, part, &[whole, lane, index], Default::default())
    }

    /// What was put in a lane, or else the earliest register that holds it, and where.
    pub(super) fn trace_lane(
        &mut self,
        mut part: Value,
        mut index: u32,
    ) -> Result<Value, (Value, u32)> {
        let ty = part.ty.lane();
        for _ in 0..MAX_SEARCH {
            let (node, lanes) = (*self.graph.dag.node(part.node), part.ty.lanes());
            let operand = |position: u32| {
                self.graph.value(self.graph.dag.operands_of(&node)[position as usize])
            };
            (part, index) = match node.op {
                Op::UNDEF => return Ok(self.undefined(ty)),
                Op::FIRST_LANE if index > 0 => return Ok(self.undefined(ty)),
                Op::SPLAT | Op::FIRST_LANE => return Ok(operand(0).retype(ty)),
                op if op.is_build_vector() => return Ok(operand(index).retype(ty)),
                Op::INSERT => match self.graph.constant(node.operands[2]) {
                    Some(own) if own == index as i64 => return Ok(operand(1).retype(ty)),
                    Some(_) => (operand(0), index),
                    None => break,
                },
                Op::CONCAT => (operand(index / (lanes / 2)), index % (lanes / 2)),
                Op::LOW_HALF => (operand(0), index),
                Op::HIGH_HALF => (operand(0), index + lanes),
                Op::LOAD => return self.pooled_lane(part, index).ok_or((part, index)),
                _ => break,
            };
        }
        Err((part, index))
    }

    /// The constant that a register was loaded with, if it is all of one in the pool.
    pub(super) fn pooled_constant(&self, register: Value) -> Option<PooledConstant> {
        let load = Some(self.graph.dag.node(register.node)).filter(|node| node.op == Op::LOAD)?;
        let address = self.graph.dag.node(load.operands[0]);
        let Symbol::Constant(entry) = (address.op == Op::SYMBOL).then(|| address.symbol())? else {
            return None;
        };
        Some(self.graph.dag.frame.constants[entry as usize])
    }

    fn pooled_lane(&mut self, load: Value, index: u32) -> Option<Value> {
        let start = lane_start(load.ty, index, self.target().is_big_endian());
        let bits = self.pooled_constant(load)?.bits_from(start);
        let ty = load.ty.lane();
        Some(if ty.is_int() { self.int(ty, bits as i64) } else { self.float(ty, bits) })
    }

    pub(super) fn lane_of_part(&mut self, part: Value, index: u32) -> Value {
        let (part, index) = match self.trace_lane(part, index) {
            Ok(known) => return known,
            Err(place) => place,
        };
        let ty = part.ty.lane();
        let taken = match self.legality.lane_register(part.ty) {
            Some(_) => self.attempt_extract_at(part, index),
            None => self.in_registers(part).map(|(view, count)| {
                let mut words: Words =
                    (0..count).map(|word| self.lane_of_part(view, index * count + word)).collect();
                self.in_memory_order(&mut words);
                self.join(ty, &words)
            }),
        };
        taken.unwrap_or_else(|| {
            let index = self.int(self.legality.pointer, index as i64);
            self.through_memory(part, None, index)
        })
    }

    fn attempt_extract_at(&mut self, part: Value, index: u32) -> Option<Value> {
        let (position, count) = (self.index(index), part.ty.lanes() / 2);
        self.attempt_extract(part, position).or_else(|| {
            self.has_two_blocks(part.ty).then_some(())?;
            let half = self.half(part, index >= count)?;
            self.attempt_extract_at(half, index % count)
        })
    }

    fn attempt_extract(&mut self, part: Value, index: Value) -> Option<Value> {
        let register = self.legality.lane_register(part.ty)?;
        let lane = self.attempt_plain(Op::EXTRACT, register, &[part, index])?;
        Some(self.narrow_result(lane, part.ty.lane()))
    }

    /// The result of `extract` or a reduction as a lane. Its other bits are zero.
    pub(super) fn narrow_result(&mut self, register: Value, lane: Type) -> Value {
        if self.graph.dag.node(register.node).op.is_optional() && lane.is_int() {
            self.graph.assume_extended(register.node, lane.bits(), Op::ZEXT);
        }
        register.retype(lane)
    }

    /// For lanes that are split or soft: the vector type of their registers, and how many each has.
    fn register_view(&mut self, ty: Type) -> Option<(Type, u32)> {
        let (register, count) = self.register_shape(ty.lane());
        let lane = if count == 1 { ty.lane().as_int() } else { register };
        let view = lane.vector(ty.lanes() * count as u32)?;
        (view.bits() == ty.bits() && self.legality.is_legal(view)).then_some((view, count as u32))
    }

    fn in_registers(&mut self, part: Value) -> Option<(Value, u32)> {
        let (view, count) = self.register_view(part.ty)?;
        Some((self.attempt_bitcast(view, part)?, count))
    }

    /// The registers of a lane, as lanes of the type's [`Legalizer::register_view`].
    fn lane_words(&mut self, lane: Value, view: Type) -> Words {
        let mut words = self.registers_of(lane, Op::ANYEXT);
        self.in_memory_order(&mut words);
        words.into_iter().map(|word| word.retype(view.lane())).collect()
    }

    /// A lane as an operand. A constant has its sign, so that patterns can write `splat(-1)`.
    pub(super) fn lane_operand(&mut self, lane: Value) -> Value {
        let register = self.register(lane);
        match self.constant_of(lane) {
            _ if !lane.ty.is_int() => register,
            Some(constant) => self.int(register.ty, constant.signed()),
            None => self.graph.value(self.low_bits(lane.node, lane.ty.bits())),
        }
    }

    /// A vector of these lanes. Those that are missing are undefined.
    pub(crate) fn vector_from_lanes(&mut self, ty: Type, lanes: &[Option<Value>]) -> Value {
        if self.graph.has_failed() {
            return self.graph.refuse(ty, "");
        } else if self.graph.as_read {
            let given = (0..).zip(lanes).filter_map(|(index, lane)| Some((index, (*lane)?)));
            return given.fold(self.undefined(ty), |vector, (index, lane)| {
                self.with_lane(vector, lane, index)
            });
        }
        let mut registers = Words::new();
        match self.legality.part_type(ty) {
            Some(part) => {
                for own in lanes.chunks(part.lanes() as usize) {
                    registers.push(self.part_from_lanes(part, own));
                }
            }
            None => {
                for lane in lanes {
                    let lane = lane.unwrap_or_else(|| self.undefined(ty.lane()));
                    registers.extend(self.registers_of(lane, Op::ANYEXT));
                }
            }
        }
        self.join(ty, &registers)
    }

    /// There may be fewer lanes than the type has.
    pub(super) fn part_from_lanes(&mut self, ty: Type, lanes: &[Option<Value>]) -> Value {
        let given: Vec<(u32, Value)> = (0..)
            .zip(lanes)
            .filter_map(|(index, lane)| {
                Some((index, lane.filter(|&lane| !self.is_undefined(lane))?))
            })
            .collect();
        let (Some(&(start, first)), Some(register)) =
            (given.first(), self.legality.lane_register(ty))
        else {
            return self.part_from_words(ty, &given);
        };
        let operands: Vec<Value> = given.iter().map(|lane| self.lane_operand(lane.1)).collect();
        let is_uniform = operands.iter().all(|&operand| operand == operands[0]);
        if is_uniform
            && (given.len() > 1 || self.constant_of(first).is_some())
            && let Some(splat) = self.attempt_plain(Op::SPLAT, ty, &operands[..1])
        {
            return splat;
        }
        // Among constants a gap is one too, so that a rule for constants takes them all.
        let gap = match operands.iter().all(|operand| self.graph.constant(operand.node).is_some()) {
            true if self.legality.packed_type(ty) == Some(ty) => operands[0],
            _ => self.undefined(register),
        };
        let mut all = vec![gap; ty.lanes() as usize];
        given.iter().zip(&operands).for_each(|(lane, &operand)| all[lane.0 as usize] = operand);
        let built = Op::build_vector(all.len()).and_then(|op| self.attempt_plain(op, ty, &all));
        let built = built.or_else(|| self.pooled_part(ty, &given));
        if let Some(built) = built.or_else(|| self.blocks_from_lanes(ty, lanes, &given)) {
            return built;
        } else if given.len() > FEW_LANES as usize
            && self.lacks_lane_rule(Op::INSERT, ty)
            && let Some(built) = self.part_through_memory(ty, &given)
        {
            return built;
        }
        let (constants, others): (Vec<(u32, Value)>, Vec<_>) =
            given.iter().partition(|lane| self.constant_of(lane.1).is_some());
        if constants.len() > FEW_LANES as usize
            && !others.is_empty()
            && self.legality.packed_type(ty).is_some()
        {
            let mut known = vec![None; lanes.len()];
            constants.iter().for_each(|&(index, lane)| known[index as usize] = Some(lane));
            let begun = self.part_from_lanes(ty, &known);
            return others
                .iter()
                .fold(begun, |part, &(index, lane)| self.part_with_lane(part, lane, index));
        }
        let mut begin = |op| self.attempt_plain(op, ty, &operands[..1]);
        let begun =
            (start == 0).then(|| begin(Op::FIRST_LANE).or_else(|| begin(Op::SPLAT))).flatten();
        let rest = &given[begun.is_some() as usize..];
        let begun = begun.unwrap_or_else(|| self.undefined(ty));
        rest.iter().fold(begun, |part, &(index, lane)| self.part_with_lane(part, lane, index))
    }

    /// `None` where rules insert the lanes one by one.
    fn blocks_from_lanes(
        &mut self,
        ty: Type,
        lanes: &[Option<Value>],
        given: &[(u32, Value)],
    ) -> Option<Value> {
        let is_long_pair = self.is_pair(ty) && ty.bits() > PooledConstant::MAX_BITS;
        if let Some(half) = half_type(ty).filter(|_| is_long_pair || self.has_two_blocks(ty)) {
            let (low, high) = lanes.split_at(lanes.len().min(half.lanes() as usize));
            let halves = [low, high].map(|own| self.part_from_lanes(half, own));
            return self.joined_halves(halves);
        }
        (self.has_blocks(ty) && self.lacks_rule_for_last_lane(Op::INSERT, ty)).then_some(())?;
        self.block_from_lanes(ty, given)
    }

    fn part_from_words(&mut self, ty: Type, given: &[(u32, Value)]) -> Value {
        let built =
            self.register_view(ty).filter(|_| !given.is_empty()).and_then(|(view, count)| {
                let mut words = vec![None; view.lanes() as usize];
                for &(index, lane) in given {
                    for (at, word) in ((index * count) as usize..).zip(self.lane_words(lane, view))
                    {
                        words[at] = Some(word);
                    }
                }
                let built = self.part_from_lanes(view, &words);
                self.attempt_bitcast(ty, built)
            });
        built.unwrap_or_else(|| {
            let empty = self.undefined(ty);
            given.iter().fold(empty, |part, &(index, lane)| self.part_with_lane(part, lane, index))
        })
    }

    fn pooled_part(&mut self, ty: Type, given: &[(u32, Value)]) -> Option<Value> {
        let is_big_endian = self.target().is_big_endian();
        let place = |all: PooledConstant, &(index, lane): &(u32, Value)| {
            let start = lane_start(ty, index, is_big_endian);
            Some(all.with_bits(start, self.constant_of(lane)?.unsigned()))
        };
        // The lanes of a longer tuple are better made one by one.
        let is_packed = self.legality.packed_type(ty).is_some();
        let is_one_register = self
            .legality
            .subtarget
            .home(ty)
            .is_some_and(|home| self.target().class_info(home.uniform).lanes < 2);
        let most = match (is_packed, is_one_register) {
            (true, true) => PooledConstant::MAX_BITS,
            (true, false) => 2 * u128::BITS,
            (false, _) => u128::BITS,
        };
        (ty.bits() <= most).then_some(())?;
        let constant = given.iter().try_fold(PooledConstant::new(ty, 0), place)?;
        let entry = self.graph.dag.frame.pool_constant(constant);
        let traits = Traits(Traits::local(ty.bytes() as u64).0 | Traits::POOLED);
        let address = self.symbol(Symbol::Constant(entry), traits, 0);
        let access = Access::aligned(ty.bytes() as u64).invariant();
        self.attempt(Op::LOAD, ty, &[address], access.extra(ty))
    }

    /// Replaces a lane that the vector has.
    pub(crate) fn with_lane(&mut self, vector: Value, lane: Value, index: u32) -> Value {
        if self.graph.has_failed() {
            return vector;
        } else if self.graph.as_read {
            let index = self.int(Type::I32, index as i64);
            return self.apply(Op::INSERT, vector.ty, &[vector, lane, index], Default::default());
        } else if let Some(wide) = self.mask_lanes(vector) {
            let lane = self.convert(Op::SEXT, wide.ty.lane(), lane);
            return self.with_lane(wide, lane, index).retype(vector.ty);
        }
        let mut parts = self.parts(vector);
        match self.legality.part_type(vector.ty) {
            Some(ty) => {
                let (part, index) = (&mut parts[(index / ty.lanes()) as usize], index % ty.lanes());
                let op = self.graph.dag.node(part.node).op;
                let fills = index + 1 == ty.lanes()
                    && (0..index).all(|own| {
                        self.trace_lane(*part, own).is_ok_and(|it| it.node == lane.node)
                    });
                let is_constant =
                    op == Op::SPLAT && self.is_constant(*part) && self.constant_of(lane).is_some();
                *part = if op == Op::UNDEF || op.is_build_vector() || fills || is_constant {
                    let own =
                        |own| Some(if own == index { lane } else { self.lane_of_part(*part, own) });
                    let lanes: Vec<_> = (0..ty.lanes()).map(own).collect();
                    self.part_from_lanes(ty, &lanes)
                } else {
                    self.part_with_lane(*part, lane, index)
                };
            }
            None => {
                let registers = self.registers_of(lane, Op::ANYEXT);
                parts[index as usize * registers.len()..][..registers.len()]
                    .copy_from_slice(&registers);
            }
        }
        self.join(vector.ty, &parts)
    }

    pub(super) fn part_with_lane(&mut self, part: Value, lane: Value, index: u32) -> Value {
        let changed = match self.legality.lane_register(part.ty) {
            Some(_) => {
                let operands = [part, self.lane_operand(lane), self.index(index)];
                let inserted = self.attempt_plain(Op::INSERT, part.ty, &operands);
                inserted.or_else(|| self.blocks_with_lane(part, lane, index))
            }
            None => self.in_registers(part).and_then(|(mut view, count)| {
                for (at, word) in (index * count..).zip(self.lane_words(lane, view.ty)) {
                    view = self.part_with_lane(view, word, at);
                }
                self.attempt_bitcast(part.ty, view)
            }),
        };
        changed.unwrap_or_else(|| {
            let index = self.int(self.legality.pointer, index as i64);
            self.through_memory(part, Some(lane), index)
        })
    }

    fn blocks_with_lane(&mut self, part: Value, lane: Value, index: u32) -> Option<Value> {
        let (ty, count) = (part.ty, part.ty.lanes() / 2);
        if self.has_two_blocks(ty) {
            let mut halves = [self.half(part, false)?, self.half(part, true)?];
            let own = &mut halves[(index / count) as usize];
            *own = self.with_lane(*own, lane, index % count);
            return self.joined_halves(halves);
        }
        self.has_blocks(ty).then_some(())?;
        // A vector that is filled lane after lane is best built at once.
        let scalar = |own| match own == index {
            true => Some(Some(lane)),
            false => self
                .scalar_in_lane(part, own)
                .filter(|&it| self.constant_of(it).is_none())
                .map(Some),
        };
        if let Some(lanes) = (0..ty.lanes()).map(scalar).collect::<Option<Vec<_>>>()
            && self.lacks_rule_for_last_lane(Op::INSERT, ty)
        {
            return Some(self.part_from_lanes(ty, &lanes));
        }
        let lane = self.lane_operand(lane);
        let new = self.attempt_plain(Op::FIRST_LANE, ty, &[lane])?;
        let origin = |own| Some(if own == index { (new, 0) } else { (part, own) });
        self.gather_blocks(ty, &(0..ty.lanes()).map(origin).collect::<Vec<_>>())
    }

    /// The lane at an index that is not constant, or with `new`, the vector with that lane replaced.
    pub(crate) fn at_variable_index(
        &mut self,
        vector: Value,
        new: Option<Value>,
        index: Value,
    ) -> Value {
        let (ty, index) = (vector.ty, self.resize(Op::ZEXT, Type::I32, index));
        if self.graph.as_read {
            let (op, result) =
                if new.is_some() { (Op::INSERT, ty) } else { (Op::EXTRACT, ty.lane()) };
            let operands: Words = [Some(vector), new, Some(index)].into_iter().flatten().collect();
            return self.apply(op, result, &operands, Default::default());
        }
        if let Some(done) = self.attempt_variable_index(vector, new, index) {
            return done;
        }
        // A GPU's stack is far slower than its selects, and a shader has none.
        let has_stack = self.target().tables.stack_pointer.is_some()
            && self.target().device().wave_size.is_none();
        let is_tuple = self.legality.part_type(ty) != self.legality.packed_type(ty);
        if has_stack
            && !is_tuple
            && ty.lanes() > MAX_SELECTED_LANES
            && ty.lane().bits().is_multiple_of(8)
        {
            // An index out of range gives poison, but must not reach other memory.
            let last = self.int(Type::I32, ty.lanes() as i64 - 1);
            let bound = if ty.lanes().is_power_of_two() { Op::AND } else { Op::UMIN };
            let index = self.op(bound, &[index, last]);
            let index = self.resize(Op::ZEXT, self.legality.pointer, index);
            return self.through_memory(vector, new, index);
        }
        let mut lanes = Vec::new();
        let mut chosen = self.lane(vector, 0);
        for number in 0..ty.lanes() {
            let (is_named, lane) =
                (self.compare_constant(Cond::Eq, index, number as i64), self.lane(vector, number));
            match new {
                Some(new) => lanes.push(Some(self.select(is_named, new, lane))),
                None => chosen = self.select(is_named, lane, chosen),
            }
        }
        if new.is_some() { self.vector_from_lanes(ty, &lanes) } else { chosen }
    }

    fn attempt_variable_index(
        &mut self,
        vector: Value,
        new: Option<Value>,
        index: Value,
    ) -> Option<Value> {
        let ty =
            self.legality.part_type(vector.ty).filter(|part| part.lanes() >= vector.ty.lanes())?;
        let part = vector.retype(ty);
        match new.filter(|_| self.legality.lane_register(ty).is_some()) {
            Some(lane) => {
                let operands = [part, self.lane_operand(lane), index];
                Some(self.attempt_plain(Op::INSERT, ty, &operands)?.retype(vector.ty))
            }
            None => self.attempt_extract(part, index),
        }
    }

    /// The one constant that all lanes hold, if they do.
    pub(super) fn splat_constant(&self, vector: Value) -> Option<Const> {
        let parts = self.parts(vector);
        let node = self.graph.dag.node(parts[0].node);
        let is_splat = node.op == Op::SPLAT && parts.iter().all(|&part| part == parts[0]);
        is_splat
            .then(|| self.constant_of(Value { node: node.operands[0], ty: vector.ty.lane() }))?
    }

    /// `count` lanes, from `start` on.
    pub(super) fn subvector(&mut self, vector: Value, start: u32, count: u32) -> Value {
        let mask: Vec<_> =
            (start..start + count).map(|lane| (lane < vector.ty.lanes()).then_some(lane)).collect();
        self.gather(vector_of(vector.ty.lane(), count), &[vector], &mask)
    }

    pub(crate) fn freeze_vector(&mut self, vector: Value) -> Value {
        if let Some(wide) = self.mask_lanes(vector) {
            // Whatever an undefined lane becomes, it must be all ones or all zeros.
            let frozen = self.freeze_vector(wide);
            return self.compare_constant(Cond::Ne, frozen, 0);
        }
        self.freeze_registers(vector)
    }
}
