//! Finds the way of each byte through HVX's networks.

use crate::names::op;
use isel_core::{Builder, Op, Type, Value};

const BYTES: usize = 128;
/// The bit of a byte's index in a pair that tells its register.
const REGISTER_BIT: usize = 7;

/// For each byte of a result, the index of its source, unless it is undefined.
type Sources = Vec<Option<usize>>;

/// One pass of a pair through the network that exchanges bits of the indices.
#[derive(Clone, Copy)]
struct Pass {
    op: Op,
    steps: usize,
}

impl Pass {
    fn source(self, index: usize) -> usize {
        let last_first = (0..REGISTER_BIT)
            .map(|step| if self.op == op::DEALT { step } else { REGISTER_BIT - 1 - step });
        last_first.filter(|bit| self.steps >> bit & 1 == 1).fold(index, |index, bit| {
            let differs = (index >> bit ^ index >> REGISTER_BIT) & 1;
            index ^ (differs * (1 << bit | BYTES))
        })
    }

    fn find(suits: impl Fn(Pass) -> bool) -> Option<Pass> {
        let both = |steps| [op::SHUFFLED, op::DEALT].map(|op| Pass { op, steps });
        (1..BYTES).flat_map(both).find(|&pass| suits(pass))
    }

    fn build(self, builder: &mut Builder, [low, high]: [Value; 2]) -> Value {
        let steps = builder.int(Type::I32, self.steps as i64);
        builder.target_op(self.op, &[high, low, steps])[0]
    }
}

fn agrees(sources: &[Option<usize>], source: impl Fn(usize) -> usize) -> bool {
    sources.iter().enumerate().all(|(index, own)| own.is_none_or(|own| own == source(index)))
}

/// An index beyond the tables leaves its byte free.
fn constant_sources(builder: &mut Builder, indices: Value, tables: usize) -> Option<Sources> {
    let source = |lane| {
        let position = builder.int(Type::I32, lane as i64);
        let index = builder.extract(indices, position);
        let index = builder.constant_of(index)?.unsigned() as usize;
        Some((index < tables * BYTES).then_some(index))
    };
    (0..BYTES).map(source).collect()
}

fn constant_bytes(builder: &mut Builder, bytes: impl Iterator<Item = usize>) -> Value {
    let lanes: Vec<Value> = bytes.map(|byte| builder.int(Type::I8, byte as i64)).collect();
    builder.build_vector(&lanes)
}

fn half(builder: &mut Builder, pair: Value, which: usize) -> Value {
    let mask: Vec<_> = (0..BYTES).map(|index| Some((which * BYTES + index) as u32)).collect();
    builder.shuffle(pair, pair, &mask)
}

pub(crate) fn route_one(builder: &mut Builder, v: Value, indices: Value) -> Value {
    let routed = constant_sources(builder, indices, 1)
        .and_then(|sources| within_register(builder, v, &sources));
    routed.unwrap_or_else(|| by_table(builder, &[v], indices))
}

pub(crate) fn route_two(builder: &mut Builder, a: Value, b: Value, indices: Value) -> Value {
    let routed = constant_sources(builder, indices, 2).and_then(|sources| {
        by_one_pass(builder, [a, b], &sources)
            .or_else(|| from_each_register(builder, [a, b], &sources))
    });
    routed.unwrap_or_else(|| by_table(builder, &[a, b], indices))
}

fn by_one_pass(builder: &mut Builder, [a, b]: [Value; 2], sources: &Sources) -> Option<Value> {
    let last = if a == b { BYTES - 1 } else { 2 * BYTES - 1 };
    [(0, 0), (1, 0), (0, BYTES), (1, BYTES)].into_iter().find_map(|(which, swap)| {
        let source = |pass: Pass, index| (pass.source(which * BYTES + index) ^ swap) & last;
        let pass = Pass::find(|pass| agrees(sources, |index| source(pass, index)))?;
        let pair = pass.build(builder, if swap == 0 { [a, b] } else { [b, a] });
        Some(half(builder, pair, which))
    })
}

/// Moves the bytes of each register to their places, and chooses between the two.
fn from_each_register(builder: &mut Builder, both: [Value; 2], sources: &Sources) -> Option<Value> {
    let mut moved = |which: usize| {
        let own =
            |source: &Option<usize>| source.filter(|it| it / BYTES == which).map(|it| it % BYTES);
        within_register(builder, both[which], &sources.iter().map(own).collect())
    };
    let (a, b) = (moved(0)?, moved(1)?);
    let is_first =
        |source: &Option<usize>| if source.is_some_and(|it| it < BYTES) { 0xff } else { 0 };
    let mask = constant_bytes(builder, sources.iter().map(is_first));
    let predicate = builder.target_op(op::PREDICATE_OF_B, &[mask])[0];
    Some(builder.target_op(op::CHOSEN, &[predicate, a, b])[0])
}

fn within_register(builder: &mut Builder, v: Value, sources: &Sources) -> Option<Value> {
    if agrees(sources, |index| index) {
        return Some(v);
    }
    for (size, deal, shuffle) in
        [(1, op::DEALT_B, op::SHUFFLED_B), (2, op::DEALT_H, op::SHUFFLED_H)]
    {
        let lanes = BYTES / size;
        let dealt = |index: usize| {
            (index / size * 2 % lanes + index / size * 2 / lanes) * size + index % size
        };
        let shuffled =
            |index: usize| (index / size / 2 + index / size % 2 * lanes / 2) * size + index % size;
        if agrees(sources, dealt) {
            return Some(builder.target_op(deal, &[v])[0]);
        } else if agrees(sources, shuffled) {
            return Some(builder.target_op(shuffle, &[v])[0]);
        }
    }
    if let Some(passed) = by_one_pass(builder, [v, v], sources) {
        return Some(passed);
    }
    [op::DELTA, op::REVERSE_DELTA].into_iter().find_map(|network| {
        let control = delta_control(sources, network == op::DELTA)?;
        let control = constant_bytes(builder, control.into_iter());
        Some(builder.target_op(network, &[v, control])[0])
    })
}

/// Each byte has one way through a delta network. `None` if two ways collide.
fn delta_control(sources: &Sources, goes_down: bool) -> Option<[usize; BYTES]> {
    let (mut control, mut settled) = ([0; BYTES], [0; BYTES]);
    for (mut place, source) in
        sources.iter().enumerate().filter_map(|(at, own)| Some((at, (*own)?)))
    {
        for step in 0..REGISTER_BIT {
            let bit = 1 << if goes_down { step } else { REGISTER_BIT - 1 - step };
            let crosses = (place ^ source) & bit;
            if settled[place] & bit != 0 && control[place] & bit != crosses {
                return None;
            }
            (settled[place], control[place]) = (settled[place] | bit, control[place] | crosses);
            place ^= crosses;
        }
    }
    Some(control)
}

/// Looks up each run of 32 entries in turn.
fn by_table(builder: &mut Builder, tables: &[Value], indices: Value) -> Value {
    let interleaved = |&table: &Value| builder.target_op(op::SHUFFLED_B, &[table])[0];
    let tables: Vec<Value> = tables.iter().map(interleaved).collect();
    let mut found = indices;
    for run in 0..4 * tables.len() {
        let number = builder.int(Type::I32, run as i64);
        let entries = builder.target_op(op::ENTRIES, &[indices, tables[run / 4], number])[0];
        found = if run == 0 { entries } else { builder.op(Op::OR, &[found, entries]) };
    }
    found
}
