//! Switches: a balanced tree of compares over ranges, jump tables and bit tests.

use super::{Above, Legalizer};
use crate::cfg::Block;
use crate::graph::{Edge, Value};
use crate::symbol::{Symbol, Traits};
use isel_ops::{Cond, Const, Op, Type};
use std::ops::Range;

/// A jump table may have this many entries for each case in it.
const TABLE_SPARSENESS: i128 = 10;
/// Up to this many clusters are tested one after another.
const MAX_CHAIN: usize = 3;
/// How many compares a test of 1, 2 or 3 masks must replace to pay.
const BIT_TEST_GAIN: [usize; 3] = [3, 5, 6];

/// One case of a switch.
#[derive(Clone, Copy, Debug)]
pub struct Case {
    pub(super) value: i64,
    pub(super) block: Block,
}

impl Case {
    /// Goes to `block` for the value whose low bits are those of `value`.
    pub fn new(value: i64, block: Block) -> Case {
        Case { value, block }
    }
}

/// Consecutive values with one destination.
#[derive(Clone, Copy)]
struct Run {
    low: i64,
    high: i64,
    block: Block,
}

#[derive(Clone, Copy, PartialEq)]
enum Method {
    Compare,
    Table,
    Bits,
}

/// Runs that one test decides.
struct Cluster {
    runs: Range<usize>,
    method: Method,
}

struct Switch {
    value: Value,
    runs: Vec<Run>,
    /// `None` if no other value occurs.
    default: Option<Block>,
}

fn length(runs: &[Run]) -> i128 {
    runs[runs.len() - 1].high as i128 - runs[0].low as i128 + 1
}

fn weight(runs: &[Run]) -> u32 {
    runs.iter().fold(0, |sum: u32, run| sum.saturating_add((run.high - run.low + 1) as u32))
}

impl<A: Above> Legalizer<'_, A> {
    pub fn switch(&mut self, value: Value, cases: &[Case], default: Option<Block>) {
        let bits = value.ty.bits();
        if !value.ty.is_int() || bits > 64 {
            return self.graph.fail(format!("cannot switch on {}", value.ty));
        }
        // Zeros in the spare bits keep the order signed for all widths.
        let wide = self.legality.register_type(value.ty).unwrap_or(Type::I64);
        let value = self.convert(Op::ZEXT, wide, value);
        let key = |case: &Case| {
            Const::new(Const::new(case.value, bits).unsigned() as i64, wide.bits()).signed()
        };
        let mut runs: Vec<Run> = cases
            .iter()
            .map(|case| Run { low: key(case), high: key(case), block: case.block })
            .collect();
        runs.sort_unstable_by_key(|run| run.low);
        if let Some(pair) = runs.windows(2).find(|pair| pair[0].low == pair[1].low) {
            return self.graph.fail(format!("the switch has two cases for {}", pair[0].low));
        }
        if self.graph.as_read {
            return self.switch_as_read(value, cases, default);
        }
        runs.retain(|run| Some(run.block) != default);
        runs.dedup_by(|next, run| {
            let joins = next.block == run.block && next.low - 1 == run.high;
            run.high = if joins { next.high } else { run.high };
            joins
        });
        if self.jump_tables && self.rules.expandable[Op::BR_TABLE.index()] {
            let index = self.resize(Op::ZEXT, self.legality.pointer, value);
            let table = self.symbol(Symbol::JumpTable(0), Traits::local(1), 0);
            self.jump_tables = !self.refuses(Op::BR_TABLE, Type::VOID, &[index, table]);
        }
        match default {
            _ if !runs.is_empty() => self.decide(&Switch { value, runs, default }),
            Some(default) => self.jump(default),
            None => self.unreachable(),
        }
    }

    fn clusters(&self, runs: &[Run]) -> Vec<Cluster> {
        let tables = self.legality.subtarget.jump_tables().filter(|_| self.jump_tables);
        let mut clusters = Vec::new();
        let mut start = 0;
        while start < runs.len() {
            let rest = &runs[start..];
            let mut cases = 0;
            let is_dense = |&count: &usize| {
                cases += length(&rest[count - 1..count]);
                length(&rest[..count]) <= cases * TABLE_SPARSENESS
            };
            let dense =
                if tables.is_some() { (1..=rest.len()).take_while(is_dense).count() } else { 0 };
            let maskable = self.maskable(rest);
            let (count, method) = if tables.is_some_and(|tables| dense >= tables.min_cases as usize)
                && dense > maskable
            {
                (dense, Method::Table)
            } else if maskable > 0 {
                (maskable, Method::Bits)
            } else {
                (1, Method::Compare)
            };
            clusters.push(Cluster { runs: start..start + count, method });
            start += count;
        }
        clusters
    }

    /// How many leading runs are best decided by testing bits of a mask; 0 if that does not pay.
    fn maskable(&self, runs: &[Run]) -> usize {
        let (mut blocks, mut compares, mut best) = (Vec::new(), 0, 0);
        for (index, run) in runs.iter().enumerate() {
            if !blocks.contains(&run.block) {
                blocks.push(run.block);
            }
            if blocks.len() > BIT_TEST_GAIN.len()
                || length(&runs[..=index]) > self.legality.word.bits() as i128
            {
                break;
            }
            compares += if run.low == run.high { 1 } else { 2 };
            if compares >= BIT_TEST_GAIN[blocks.len() - 1] {
                best = index + 1;
            }
        }
        best
    }

    fn decide(&mut self, switch: &Switch) {
        let clusters = self.clusters(&switch.runs);
        let runs_of = |clusters: &[Cluster]| {
            &switch.runs[clusters[0].runs.start..clusters[clusters.len() - 1].runs.end]
        };
        let zeros = self.graph.zeros(switch.value.node);
        let known = if zeros.signed() < 0 { (0, (!zeros).signed()) } else { (i64::MIN, i64::MAX) };
        let mut pending = vec![(None, &clusters[..], known)];
        while let Some((part, clusters, (least, most))) = pending.pop() {
            if let Some(part) = part {
                self.graph.switch_to(part);
            }
            if clusters.len() > MAX_CHAIN {
                let (below, above) = clusters.split_at(clusters.len() / 2);
                let pivot = runs_of(above)[0].low;
                let (left, right) = (self.graph.create_part(), self.graph.create_part());
                let is_below = self.compare_constant(Cond::Slt, switch.value, pivot);
                self.test(is_below, left, right, (weight(runs_of(below)), weight(runs_of(above))));
                pending.push((Some(right), above, (pivot, most)));
                pending.push((Some(left), below, (least, pivot - 1)));
                continue;
            }
            let (first, rest) = (&clusters[0], &clusters[1..]);
            let runs = &switch.runs[first.runs.clone()];
            let covers_all = runs[0].low <= least && runs[runs.len() - 1].high >= most;
            let miss = match rest {
                [] => switch.default.filter(|_| !covers_all).map(|default| (default, 1)),
                _ => {
                    let next = self.graph.create_part();
                    pending.push((Some(next), rest, (least, most)));
                    Some((next, weight(runs_of(rest)).saturating_add(1)))
                }
            };
            self.decide_cluster(switch, runs, first.method, miss);
        }
    }

    fn test(&mut self, condition: Value, then: Block, otherwise: Block, weights: (u32, u32)) {
        let condition = self.truth(condition);
        self.branch_once(condition, then, otherwise, weights, false);
    }

    /// Ends the block. `miss` is where values outside the cluster go, if there can be any.
    fn decide_cluster(
        &mut self,
        switch: &Switch,
        runs: &[Run],
        method: Method,
        miss: Option<(Block, u32)>,
    ) {
        let (first, last) = (runs[0], runs[runs.len() - 1]);
        // Starting from zero saves the subtraction. Lower cases have been decided already.
        let from_zero = first.low >= 0
            && match method {
                Method::Compare => false,
                Method::Table => first.low <= 2,
                Method::Bits => last.high < self.legality.word.bits() as i64,
            };
        let base = if from_zero { 0 } else { first.low };
        let index = self.op_constant(Op::SUB, switch.value, base);
        let inside = if method == Method::Compare { first.block } else { self.graph.create_part() };
        match miss {
            Some((outside, outside_weight)) => {
                let hit = match last.high - base {
                    0 => self.compare_constant(Cond::Eq, switch.value, base),
                    span => self.compare_constant(Cond::Ule, index, span),
                };
                self.test(hit, inside, outside, (weight(runs), outside_weight));
            }
            None => self.jump(inside),
        }
        let hole = switch.default.unwrap_or(last.block);
        if method != Method::Compare {
            self.graph.switch_to(inside);
        }
        match method {
            Method::Compare => {}
            Method::Table => self.jump_through_table(index, base, runs, hole),
            Method::Bits => self.test_bits(index, base, runs, hole),
        }
    }

    fn jump_through_table(&mut self, index: Value, base: i64, runs: &[Run], hole: Block) {
        let mut entries = vec![hole; (runs[runs.len() - 1].high - base + 1) as usize];
        for run in runs {
            entries[(run.low - base) as usize..=(run.high - base) as usize].fill(run.block);
        }
        if entries.contains(&Block::ENTRY) {
            self.graph.fail("nothing may branch to the entry block");
        }
        let mut edges: Vec<Edge> =
            runs.iter().map(|run| Edge { to: run.block, weight: weight(&[*run]) }).collect();
        if entries.contains(&hole) {
            edges.push(Edge { to: hole, weight: 1 });
        }
        let tables = &mut self.graph.dag.frame.jump_tables;
        tables.push(entries);
        let table = Symbol::JumpTable(tables.len() as u32 - 1);
        let table = self.symbol(table, Traits::local(1), 0);
        let index = self.resize(Op::ZEXT, self.legality.pointer, index);
        self.effect(Op::BR_TABLE, &[index, table]);
        self.graph.end_block(&mut edges, false);
    }

    fn test_bits(&mut self, index: Value, base: i64, runs: &[Run], hole: Block) {
        let mut masks: Vec<(Block, u64)> = Vec::new();
        for run in runs {
            let bits = u64::MAX >> (63 - (run.high - run.low)) << (run.low - base);
            match masks.iter_mut().find(|mask| mask.0 == run.block) {
                Some(mask) => mask.1 |= bits,
                None => masks.push((run.block, bits)),
            }
        }
        masks.sort_by_key(|mask| std::cmp::Reverse(mask.1.count_ones()));
        let fits = runs[runs.len() - 1].high - base < index.ty.bits() as i64
            && self.legality.is_legal(index.ty);
        let ty = if fits { index.ty } else { self.legality.word };
        let (one, amount) = (self.int(ty, 1), self.resize(Op::ZEXT, ty, index));
        let bit = self.op(Op::SHL, &[one, amount]);
        let mut remaining = weight(runs) + 1;
        for (position, &(block, mask)) in masks.iter().enumerate() {
            let is_last = position + 1 == masks.len();
            let next = if is_last { hole } else { self.graph.create_part() };
            let masked = self.op_constant(Op::AND, bit, mask as i64);
            let hit = self.compare_constant(Cond::Ne, masked, 0);
            remaining -= mask.count_ones();
            self.test(hit, block, next, (mask.count_ones(), remaining));
            if !is_last {
                self.graph.switch_to(next);
            }
        }
    }

    /// One `brcond` for each case, all in the same block.
    #[cold]
    fn switch_as_read(&mut self, value: Value, cases: &[Case], default: Option<Block>) {
        let mut edges = Vec::new();
        for case in cases {
            let is_equal = self.compare_constant(Cond::Eq, value, case.value);
            let label = self.graph.label(case.block);
            self.effect(Op::BRCOND, &[is_equal, label]);
            edges.push(Edge { to: case.block, weight: 1 });
        }
        if let Some(default) = default {
            let label = self.graph.label(default);
            self.effect(Op::BR, &[label]);
            edges.push(Edge { to: default, weight: 1 });
        }
        self.graph.end_block(&mut edges, false);
    }
}
