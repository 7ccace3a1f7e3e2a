//! Vectors of any type, on any target.
//!
//! A vector is held in *parts*: registers of the vector type with the same lane that suits it
//! best. Spare lanes of the last part are undefined. If no class holds a vector of such lanes, it
//! is held lane by lane. For vectors of `i1`, see [`mask`].
//!
//! Each operation is first *attempted* on the parts. If no rule takes it, something simpler is
//! attempted, and in the end it is done on each lane.

mod arithmetic;
mod bitcast;
mod bits;
mod blocks;
mod bytes;
mod compare;
mod convert;
mod half_precision;
mod halves;
mod lanes;
mod mask;
mod masked;
mod memory;
mod operations;
mod products;
mod reduce;
mod runs;
mod shifts;
mod shuffle;
mod words;

use super::{Above, Layout, Legality, Legalizer, Words};
use crate::graph::{Extra, Node, NodeId, Value};
use crate::machine::NO_RULE;
use crate::rules::{Matcher, RuleCode, tuples};
use isel_ops::{Flags, Op, Type};

/// Keeps the number of a vector's registers within that of a node's operands.
const MAX_BITS: u32 = 1 << 17;

/// A vector type that the legalizer derives from another, and so is within the limits.
fn vector_of(lane: Type, lanes: u32) -> Type {
    lane.vector(lanes).unwrap_or(Type::VOID)
}

impl Legality {
    pub(crate) fn vector_layout(&self, ty: Type) -> Layout {
        let lacks_lanes = ty.lane() == Type::F80 && !self.is_plain(Type::F80);
        if ty.bits() > MAX_BITS || lacks_lanes { Layout::Unsupported } else { Layout::Vector }
    }

    fn vectors(&self) -> impl Iterator<Item = Type> + use<> {
        self.subtarget.homes().map(|home| home.ty).filter(|ty| ty.is_vector())
    }

    /// The narrowest type with a class that holds all lanes, or else the widest. Several narrower
    /// ones are better than one that would be mostly empty.
    fn part_type(&self, ty: Type) -> Option<Type> {
        let alike = || self.vectors().filter(|other| other.lane() == ty.lane());
        let holder = alike().filter(|other| other.lanes() >= ty.lanes()).min();
        let is_snug = |holder: &Type| holder.lanes() <= 2 * ty.lanes().next_power_of_two();
        let narrower = || alike().filter(|other| other.lanes() < ty.lanes()).max();
        holder.filter(is_snug).or_else(narrower).or(holder)
    }

    /// The type of a vector's parts, unless their lanes are registers of their own, or it has none.
    fn packed_type(&self, ty: Type) -> Option<Type> {
        self.part_type(ty).filter(|&part| !tuples::is_tuple(self.subtarget, part))
    }

    /// The type in which a lane is handled, if one register of its kind holds it.
    fn lane_register(&self, vector: Type) -> Option<Type> {
        match self.layout(vector.lane()) {
            Layout::Legal => Some(vector.lane()),
            Layout::Promoted(register) => Some(register),
            _ => None,
        }
    }
}

impl<A: Above> Legalizer<'_, A> {
    /// Builds an operation of which some type is a vector.
    pub(crate) fn vector_operation(
        &mut self,
        op: Op,
        ty: Type,
        operands: &[Value],
        extra: Extra,
    ) -> Value {
        if self.graph.as_read || op.signature().is_none() {
            let node = self.graph.draft(op, ty, operands, extra);
            return Value { node: self.make(node), ty };
        }
        match op {
            Op::LOAD => self.load_vector(ty, operands[0], extra),
            Op::STORE => self.store_vector(operands[0], operands[1], extra),
            Op::SELECT => self.select_whole(operands[0], operands[1], operands[2]),
            Op::BITCAST => self.bitcast_vector(ty, operands[0]),
            _ if (Op::ZEXT..=Op::FPTOUI_SAT).contains(&op) => {
                self.convert_vector(op, ty, operands[0])
            }
            _ if op.is_optional() => self.optional_operation(op, ty, operands, extra),
            _ => self.lanewise(op, ty, operands, extra),
        }
    }

    /// An operation on lanes or halves that a target's expansion names.
    fn optional_operation(&mut self, op: Op, ty: Type, operands: &[Value], extra: Extra) -> Value {
        let (first, last) = (operands[0], operands[operands.len() - 1]);
        let mask = |source: &dyn Fn(u32) -> Option<u32>| -> Vec<_> {
            (0..ty.lanes()).map(source).collect()
        };
        let start = self.constant_of(last).map(|start| start.unsigned() as u32);
        let lane = |builder: &mut Self, value| builder.as_lane(value, ty);
        match op {
            Op::SPLAT => {
                let value = lane(self, first);
                self.splat(ty.lanes(), value)
            }
            Op::FIRST_LANE => {
                let mut lanes = vec![None; ty.lanes() as usize];
                lanes[0] = Some(lane(self, first));
                self.vector_from_lanes(ty, &lanes)
            }
            _ if op.is_build_vector() => {
                let lanes: Vec<Value> = operands.iter().map(|&value| lane(self, value)).collect();
                self.build_vector(&lanes)
            }
            Op::COUNT_FROM => {
                let start = lane(self, first);
                let lanes: Vec<Value> = (0..ty.lanes())
                    .map(|step| self.op_constant(Op::ADD, start, step as i64))
                    .collect();
                self.build_vector(&lanes)
            }
            Op::INSERT => {
                let value = lane(self, operands[1]);
                self.insert(first, value, last)
            }
            Op::EXTRACT
            | Op::REDUCE_ADD
            | Op::REDUCE_SMIN
            | Op::REDUCE_SMAX
            | Op::REDUCE_UMIN
            | Op::REDUCE_UMAX => {
                let value = match reduce::combining(op) {
                    Some(combining) => self.reduce(combining, first),
                    None => self.extract(first, last),
                };
                self.resize(Op::ZEXT, ty, value)
            }
            Op::CONCAT | Op::LOW_HALF => self.shuffle(first, last, &mask(&Some)),
            Op::HIGH_HALF => self.shuffle(first, first, &mask(&|lane| Some(ty.lanes() + lane))),
            Op::SLIDE => self.shuffle(first, operands[1], &mask(&|lane| start?.checked_add(lane))),
            Op::ICMP_MASK | Op::FCMP_MASK => {
                let holds = self.compare(isel_ops::Cond::ALL[extra.code as usize], first, last);
                self.convert(Op::SEXT, ty, holds)
            }
            _ if op.source_lane(0, ty.lanes()).is_some() => {
                self.shuffle(first, last, &mask(&|lane| op.source_lane(lane, ty.lanes())))
            }
            _ => match self.attempt(op, ty, operands, extra) {
                Some(bits) if op == Op::SIGN_BITS => {
                    self.graph.assume_extended(
                        bits.node,
                        first.ty.lanes().min(ty.bits()),
                        Op::ZEXT,
                    );
                    bits
                }
                Some(value) => value,
                None => self.graph.refuse(ty, format!("no rule takes `{op:?}` of {ty}")),
            },
        }
    }

    /// The low bits of a register, as a lane of `vector`.
    fn as_lane(&mut self, value: Value, vector: Type) -> Value {
        self.resize(Op::ANYEXT, vector.lane(), value)
    }

    /// Builds an operation if its types have classes, and a rule, an expansion or subregisters
    /// serve it.
    pub(crate) fn attempt(
        &mut self,
        op: Op,
        ty: Type,
        operands: &[Value],
        extra: Extra,
    ) -> Option<Value> {
        self.served_draft(op, ty, operands, extra).map(|node| Value { node: self.make(node), ty })
    }

    fn can_attempt(&mut self, op: Op, ty: Type, operands: &[Value], extra: Extra) -> bool {
        self.served_draft(op, ty, operands, extra).is_some()
    }

    /// Whether an operation can be attempted on any `count` operands of its result's type.
    fn serves(&mut self, op: Op, ty: Type, count: usize) -> bool {
        self.serves_from(op, ty, ty, count)
    }

    fn serves_from(&mut self, op: Op, ty: Type, from: Type, count: usize) -> bool {
        self.legality.is_legal(from) && {
            let operands = [self.undefined(from); 3];
            self.can_attempt(op, ty, &operands[..count], Extra::default())
        }
    }

    fn served_draft(&mut self, op: Op, ty: Type, operands: &[Value], extra: Extra) -> Option<Node> {
        let is_legal = |value: &Value| self.legality.is_legal(value.ty);
        if self.graph.has_failed() || !self.legality.is_legal(ty) || !operands.iter().all(is_legal)
        {
            return None;
        }
        let (nodes, pool) = (self.graph.dag.nodes.len(), self.graph.dag.pool.len());
        let mut node = self.graph.draft(op, ty, operands, extra);
        if self.target().signature(op).commutative && node.count <= 3 {
            self.move_splat_right(&mut node);
        }
        // Sharing may take promises from the node later.
        let trial = self.graph.push(Node { flags: Flags::NONE, ..node });
        let is_served = self.is_served(trial);
        self.graph.dag.nodes.truncate(nodes);
        self.graph.dag.facts.truncate(nodes);
        if !is_served {
            self.graph.dag.pool.truncate(pool);
        }
        is_served.then_some(node)
    }

    /// Whether a `rule` takes an operation, and no expansion comes first.
    pub(crate) fn has_rule(&mut self, op: Op, ty: Type, operands: &[Value]) -> bool {
        self.served_draft(op, ty, operands, Extra::default()).is_some_and(|node| {
            matches!(self.first_rule(node), None | Some(RuleCode::Select { .. }))
        })
    }

    fn is_served(&self, id: NodeId) -> bool {
        let (tables, mut captures) = (self.rules, Vec::new());
        let mut matcher =
            Matcher::for_expansion(self.graph.dag, &self.legality.subtarget, &mut captures);
        (tables.expand)(matcher.without_uses(), id) != NO_RULE
            || (tables.select)(&mut matcher, id) != NO_RULE
            || tuples::plan(self.graph.dag, self.legality.subtarget, id).is_some()
    }

    fn attempt_plain(&mut self, op: Op, ty: Type, operands: &[Value]) -> Option<Value> {
        self.attempt(op, ty, operands, Extra::default())
    }

    /// The type and number of the registers that hold a vector.
    pub(crate) fn vector_shape(&mut self, ty: Type) -> (Type, usize) {
        match self.legality.part_type(self.legality.phi_type(ty)) {
            Some(part) => (part, ty.lanes().div_ceil(part.lanes()) as usize),
            None => {
                let (register, count) = self.register_shape(ty.lane());
                (register, count * ty.lanes() as usize)
            }
        }
    }

    /// The registers of a vector, as [`Legalizer::vector_shape`] has them.
    pub(crate) fn vector_registers(&mut self, vector: Value) -> Words {
        let vector = self.mask_as(self.legality.phi_type(vector.ty), vector);
        let (ty, count) = self.vector_shape(vector.ty);
        if self.graph.has_failed() {
            return smallvec::smallvec![vector.retype(ty); count];
        }
        self.parts(vector)
    }

    /// The registers that hold a value now.
    pub(crate) fn parts(&self, vector: Value) -> Words {
        let node = self.graph.dag.node(vector.node);
        match node.op {
            Op::PARTS => {
                self.graph.dag.operands_of(node).iter().map(|&id| self.graph.value(id)).collect()
            }
            _ => smallvec::smallvec![self.register(vector)],
        }
    }

    /// One of [`Legalizer::parts`], without the cost of listing them all.
    fn part(&self, vector: Value, index: usize) -> Value {
        let node = self.graph.dag.node(vector.node);
        match node.op {
            Op::PARTS => self.graph.value(self.graph.dag.operands_of(node)[index]),
            _ => self.register(vector),
        }
    }

    /// Whether all lanes are integer constants or undefined, so that work on each lane folds.
    fn is_constant(&self, vector: Value) -> bool {
        let is_known = |&part: &Value| {
            let node = self.graph.dag.node(part.node);
            let is_leaf =
                |&id: &NodeId| matches!(self.graph.dag.node(id).op, Op::CONST | Op::UNDEF);
            let is_built = node.op == Op::SPLAT || node.op.is_build_vector();
            is_leaf(&part.node)
                || (is_built && self.graph.dag.operands_of(node).iter().all(is_leaf))
                || self.pooled_constant(part).is_some()
        };
        let fits =
            vector.ty.lane().is_int() && vector.ty.lane().bits() <= self.legality.word.bits();
        fits && !self.graph.as_read && self.parts(vector).iter().all(is_known)
    }

    /// Does `each` on every lane.
    fn unroll(
        &mut self,
        ty: Type,
        operands: &[Value],
        mut each: impl FnMut(&mut Self, &[Value]) -> Value,
    ) -> Value {
        let mut sources: Vec<_> = operands.iter().map(|&own| self.lane_source(own)).collect();
        let lane = |index| {
            let own: Words = sources.iter_mut().map(|source| source(self, index)).collect();
            Some(each(self, &own))
        };
        let lanes: Vec<Option<Value>> = (0..ty.lanes()).map(lane).collect();
        self.vector_from_lanes(ty, &lanes)
    }
}
