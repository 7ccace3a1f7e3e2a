//! Vectors and pairs. Arithmetic, compares, selects, conversions, loads and stores take vectors
//! through the same methods as scalars.

use crate::graph::{Extra, Value};
use crate::legalize::{Above, Layout, Legalizer};
use isel_ops::{Op, Type};

impl<A: Above> Legalizer<'_, A> {
    /// Runs the core's own lowering, which no expansion's `emits` list binds. It is left out if
    /// `ty` is no vector that the target can hold, or something has failed.
    pub(crate) fn on_vectors(
        &mut self,
        ty: Type,
        result: Type,
        build: impl FnOnce(&mut Self) -> Value,
    ) -> Value {
        if !ty.is_vector() {
            self.graph.fail(format!("expected a vector, but this is {ty}"));
        } else if self.legality.layout(ty) == Layout::Unsupported {
            self.refuse_type(ty);
        }
        if self.graph.has_failed() {
            return self.graph.refuse(result, "");
        }
        let declared = self.expanding.take();
        let value = build(self);
        self.expanding = declared;
        value
    }

    fn vector_type(&mut self, lane: Type, lanes: usize) -> Type {
        u32::try_from(lanes).ok().and_then(|lanes| lane.vector(lanes)).unwrap_or_else(|| {
            self.graph.unsupported(format!("a vector cannot have {lanes} lanes of {lane}"));
            lane
        })
    }

    pub fn splat(&mut self, lanes: u32, value: Value) -> Value {
        let ty = self.vector_type(value.ty, lanes as usize);
        self.on_vectors(ty, ty, |builder| {
            builder.vector_from_lanes(ty, &vec![Some(value); lanes as usize])
        })
    }

    pub fn build_vector(&mut self, lanes: &[Value]) -> Value {
        let ty = self.vector_type(lanes.first().map_or(Type::I1, |first| first.ty), lanes.len());
        lanes.iter().for_each(|&lane| _ = self.graph.expect(lane, ty.lane(), "a lane"));
        let lanes: Vec<_> = lanes.iter().copied().map(Some).collect();
        self.on_vectors(ty, ty, |builder| builder.vector_from_lanes(ty, &lanes))
    }

    pub fn extract(&mut self, vector: Value, index: Value) -> Value {
        self.at_index(vector, None, index)
    }

    pub fn insert(&mut self, vector: Value, value: Value, index: Value) -> Value {
        self.graph.expect(value, vector.ty.lane(), "a lane");
        self.at_index(vector, Some(value), index)
    }

    fn at_index(&mut self, vector: Value, new: Option<Value>, index: Value) -> Value {
        let result = if new.is_some() { vector.ty } else { vector.ty.lane() };
        if !index.ty.is_int() {
            self.graph.fail(format!("an index must be an integer, but is {}", index.ty));
        }
        self.on_vectors(vector.ty, result, |builder| {
            match (builder.constant_of(index).map(|index| index.unsigned()), new) {
                (None, _) => builder.at_variable_index(vector, new, index),
                (Some(index), _) if index >= vector.ty.lanes() as u64 => builder.undefined(result),
                (Some(index), None) => builder.lane(vector, index as u32),
                (Some(index), Some(new)) => builder.with_lane(vector, new, index as u32),
            }
        })
    }

    pub fn shuffle(&mut self, a: Value, b: Value, mask: &[Option<u32>]) -> Value {
        let ty = self.vector_type(a.ty.lane(), mask.len());
        self.graph.expect(b, a.ty, "the second vector");
        if let Some(index) = mask.iter().flatten().find(|&&index| index >= 2 * a.ty.lanes()) {
            self.graph.fail(format!("two vectors of type {} have no lane {index}", a.ty));
        }
        self.on_vectors(a.ty, ty, |builder| {
            builder.on_vectors(ty, ty, |builder| builder.gather(ty, &[a, b], mask))
        })
    }

    pub fn reduce(&mut self, op: Op, vector: Value) -> Value {
        if !op
            .signature()
            .is_some_and(|own| own.commutative && own.operands.get(1..) == Some(own.results))
        {
            self.graph.fail(format!("`{op:?}` cannot combine lanes"));
        }
        self.on_vectors(vector.ty, vector.ty.lane(), |builder| builder.reduce_lanes(op, vector))
    }

    pub fn build_pair(&mut self, low: Value, high: Value) -> Value {
        let Some(ty) =
            Type::int(2 * low.ty.bits()).filter(|_| low.ty.is_int() && high.ty == low.ty)
        else {
            return self
                .graph
                .fail_with(low.ty, format!("{} and {} make no pair", low.ty, high.ty));
        };
        let declared = self.expanding.take();
        let pair = if self.graph.as_read {
            None
        } else {
            self.attempt(Op::BUILD_PAIR, ty, &[low, high], Extra::default())
        };
        let pair = pair.unwrap_or_else(|| {
            let [low, high] = [low, high].map(|half| self.convert(Op::ZEXT, ty, half));
            let raised = self.op_constant(Op::SHL, high, ty.bits() as i64 / 2);
            self.op(Op::OR, &[low, raised])
        });
        self.expanding = declared;
        pair
    }
}
