//! Finds the constants, symbols and known bits that a rule's guards accept.
//!
//! Here a guard is a black box. Where its inputs are few, all are tried. Otherwise the search draws
//! likely numbers, changes those that were accepted, and walks from them to where acceptance ends.

use super::case::{Case, Subject};
use super::counterexample;
use super::hooks::Fixed;
use super::values;
use crate::interpreter::Stop;
use fastrand::Rng;
use isel_core::__private::Argument;
use isel_core::{Global, ThreadModel};
use isel_ops::describe::{Steps, TermId, TermKind, View, combinations};
use isel_ops::{Const, Op, Type};
use rustc_hash::FxHashSet;

/// Draws that may fail in a row before the search ends, without a find and after one.
const PATIENCE: [usize; 2] = [200_000, 1_500];
/// How many accepted points are walked to their limits.
const WALKS: usize = 6;

#[derive(Clone, Copy)]
pub struct Effort {
    /// With up to this many combinations, all are tried.
    pub all_up_to: usize,
    /// Otherwise the sample has about this size.
    pub sample: usize,
}

/// The facts of one term, as numbers.
struct Axis {
    term: TermId,
    ty: Type,
    range: Option<Steps>,
    /// Unless the term is a constant, the numbers are indices into this list.
    listed: Vec<Argument>,
}

type Point = Vec<i64>;

pub struct Search {
    subject: Subject,
    case: Case,
    axes: Vec<Axis>,
}

impl Search {
    pub fn new(subject: Subject, shape: &Case, level: Fixed) -> Search {
        let axis = |(view, term)| {
            let ty = subject.type_of(shape, term);
            let listed = match view {
                View::Address => addresses(subject),
                View::Known => known_bits(ty),
                _ => Vec::new(),
            };
            let half = 1 << (ty.bits().clamp(1, 32) - 1);
            let range = match listed.len() as i64 {
                0 => (subject.promised(shape, term))
                    .or_else(|| subject.field_ranges(term).next())
                    .or((ty.bits() <= 16).then(|| Steps { first: -half, last: half - 1, step: 1 })),
                count => Some(Steps { first: 0, last: count - 1, step: 1 }),
            };
            Axis { term, ty, range, listed }
        };
        let axes = subject.fixed_terms(level).into_iter().map(axis).collect();
        Search { subject, case: shape.clone(), axes }
    }

    /// Leaves all terms without a fact but the constants that have at most `most` values together.
    pub fn only_narrow(mut self, mut most: u64) -> Search {
        self.axes.retain(|axis| {
            let size = axis
                .range
                .filter(|_| axis.listed.is_empty())
                .map(|it| steps_in(it).saturating_add(1));
            size.filter(|&size| size <= most).map(|size| most /= size).is_some()
        });
        self
    }

    /// The constants that it searches, if it searches nothing else.
    pub fn constants(&self) -> Option<Vec<TermId>> {
        self.axes.iter().map(|axis| axis.listed.is_empty().then_some(axis.term)).collect()
    }

    /// Fixes the constants at these values, and lets guards know all about the other inputs.
    pub fn around(mut self, value_of: impl Fn(TermId, Type) -> i64) -> Search {
        for axis in &mut self.axes {
            let value = Const::new(value_of(axis.term, axis.ty), axis.ty.bits());
            let (first, last) = match axis.listed.first() {
                None => (value.signed(), value.signed()),
                Some(Argument::Known(_)) => {
                    let signs = value.leading_zeros().max((!value).leading_zeros());
                    axis.listed.push(Argument::of_value(!value, signs, false));
                    (0, axis.listed.len() as i64 - 1)
                }
                Some(_) => continue,
            };
            axis.range = Some(Steps { first, last, step: 1 });
        }
        self
    }

    fn sizes(&self, limit: usize) -> Option<Vec<usize>> {
        let size = |axis: &Axis| axis.range.map(|range| steps_in(range).saturating_add(1) as usize);
        let sizes: Vec<usize> = self.axes.iter().map(size).collect::<Option<_>>()?;
        let total = sizes.iter().try_fold(1usize, |total, &size| total.checked_mul(size))?;
        (total <= limit).then_some(sizes)
    }

    /// Whether [`Search::cases`] gives every input that the guards accept.
    pub fn is_complete(&self, effort: Effort) -> bool {
        self.sizes(effort.all_up_to).is_some()
            && self.axes.iter().all(|axis| axis.listed.is_empty())
    }

    /// The shape with accepted facts, those at the limits of the guards first.
    pub fn cases(mut self, effort: Effort, random: &mut Rng) -> Result<Vec<Case>, Stop> {
        let mut points = Vec::new();
        if let Some(sizes) = self.sizes(effort.all_up_to) {
            for indices in combinations(sizes) {
                let nth = |(index, axis): (&usize, &Axis)| axis.nth(*index as u64);
                let point: Point = indices.iter().zip(&self.axes).map(nth).collect();
                if self.accepts(&point)? {
                    points.push(point);
                }
            }
        } else {
            points = self.sample(effort.sample, random)?;
        }
        Ok(points.iter().map(|point| self.place(point).clone()).collect())
    }

    fn place(&mut self, point: &[i64]) -> &Case {
        for (axis, &number) in self.axes.iter().zip(point) {
            let constant = Argument::Const(Const::new(number, axis.ty.bits()));
            self.case.choices[axis.term].fact =
                Some(axis.listed.get(number as usize).copied().unwrap_or(constant));
        }
        &self.case
    }

    fn accepts(&mut self, point: &[i64]) -> Result<bool, Stop> {
        if !self.axes.iter().zip(point).all(|(axis, &number)| axis.holds(number)) {
            return Ok(false);
        }
        let subject = self.subject;
        let case = self.place(point);
        subject.accepts(case).map_err(|stop| counterexample::with_case(subject, case, stop))
    }

    fn sample(&mut self, size: usize, random: &mut Rng) -> Result<Vec<Point>, Stop> {
        let (mut found, mut seen) = (Vec::<Point>::new(), FxHashSet::default());
        let mut failures = 0;
        while found.len() < size.div_ceil(2) && failures < PATIENCE[usize::from(!found.is_empty())]
        {
            let point = match random.choice(&found) {
                Some(point) if random.u8(..3) == 0 => self.changed(point, random),
                _ => self.drawn(random),
            };
            failures += 1;
            if self.accepts(&point)? && seen.insert(point.clone()) {
                found.push(point);
                failures = 0;
            }
        }
        let (mut limits, mut edges) = (Vec::new(), Vec::new());
        for (index, start) in found.iter().take(WALKS.min(size.div_ceil(8))).enumerate() {
            for axis in 0..self.axes.len() {
                for direction in [-1, 1] {
                    limits.push(self.walk(start, axis, direction)?);
                }
                if index == 0 {
                    let width = self.axes[axis].ty.bits();
                    limits.extend(self.accepted(start, axis, values::extremes(width))?);
                    edges.extend(self.accepted(start, axis, values::edges(width))?);
                }
            }
        }
        random.shuffle(&mut edges);
        edges.truncate(size / 2);
        seen.clear();
        let all = limits.into_iter().chain(edges).chain(found);
        Ok(all.filter(|point| seen.insert(point.clone())).collect())
    }

    /// The accepted points that differ from `start` in having one of `numbers` on an axis.
    fn accepted(
        &mut self,
        start: &Point,
        axis: usize,
        numbers: impl IntoIterator<Item = i128>,
    ) -> Result<Vec<Point>, Stop> {
        let (mut point, mut accepted) = (start.clone(), Vec::new());
        for number in numbers {
            point[axis] = self.axes[axis].cut(number);
            if self.accepts(&point)? {
                accepted.push(point.clone());
            }
        }
        Ok(accepted)
    }

    /// An accepted point whose next neighbour in this direction is not accepted.
    fn walk(&mut self, start: &Point, axis: usize, direction: i64) -> Result<Point, Stop> {
        let (mut point, unit) =
            (start.clone(), self.axes[axis].range.map_or(1, |range| range.step));
        let (mut stride, mut grows) = (1i64, true);
        while stride > 0 {
            let here = point[axis];
            let next = stride.checked_mul(direction * unit).and_then(|by| here.checked_add(by));
            point[axis] = next.unwrap_or(here);
            if next.is_none() || !self.accepts(&point)? {
                (point[axis], grows) = (here, false);
            }
            stride = if grows { stride.saturating_mul(2) } else { stride / 2 };
        }
        Ok(point)
    }

    fn drawn(&self, random: &mut Rng) -> Point {
        let mut order: Vec<usize> = (0..self.axes.len()).collect();
        random.shuffle(&mut order);
        // Shift amounts come first, since masks are made to fit them.
        order.sort_by_key(|&axis| self.axes[axis].range.is_none());
        let mut point = vec![0; order.len()];
        for (position, &index) in order.iter().enumerate() {
            let axis = &self.axes[index];
            point[index] = match random.choice(&order[..position]) {
                Some(&other) if axis.range.is_none() && random.bool() => {
                    axis.cut(values::related(random, point[other] as i128, axis.ty.bits()))
                }
                _ => axis.draw(random),
            };
        }
        point
    }

    fn changed(&self, point: &Point, random: &mut Rng) -> Point {
        let (mut point, index) = (point.clone(), random.usize(..self.axes.len()));
        let (axis, source) = (&self.axes[index], point[random.usize(..point.len())]);
        point[index] = match random.bool() {
            true => axis.cut(values::related(random, source as i128, axis.ty.bits())),
            false => axis.draw(random),
        };
        point
    }
}

fn steps_in(range: Steps) -> u64 {
    range.last.abs_diff(range.first) / range.step as u64
}

impl Axis {
    fn cut(&self, number: i128) -> i64 {
        Const::new(number as i64, self.ty.bits()).signed()
    }

    fn holds(&self, number: i64) -> bool {
        self.range.map_or(self.cut(number as i128) == number, |range| range.contains(number))
    }

    fn nth(&self, index: u64) -> i64 {
        let least = |range: Steps| {
            range.first + (-range.first.rem_euclid(range.step)).rem_euclid(range.step)
        };
        self.range.map_or(0, |range| least(range).wrapping_add(index as i64 * range.step))
    }

    fn draw(&self, random: &mut Rng) -> i64 {
        match self.range.map(steps_in) {
            // The first in a list is the usual case, in which nothing is known.
            Some(_) if !self.listed.is_empty() && random.bool() => 0,
            Some(last) if random.u8(..6) == 0 => self.nth(if random.bool() { 0 } else { last }),
            Some(last) => self.nth(random.u64(..=last)),
            None => self.cut(values::draw(random, self.ty)),
        }
    }
}

fn addresses(subject: Subject) -> Vec<Argument> {
    let mut all = Vec::new();
    for align in [1, 2, 4, 8, 16, 4096] {
        let shared = Global::new(0).layout(1 << 20, align);
        let offsets = [0, 1, 2, 4, 8, 16, 4095].into_iter();
        all.extend(offsets.map(|offset| (shared.local(), offset)));
        all.extend([(shared, 0), (shared.weak(), 0), (shared.local().weak(), 0)]);
        all.extend([(shared.block(), 0), (shared.pooled(), 0), (shared.eager(), 0)]);
    }
    if matches!(subject.kind(subject.rule.root), TermKind::Operation { op: Op::THREAD_LOCAL, .. }) {
        let models = [ThreadModel::LocalExec, ThreadModel::InitialExec, ThreadModel::Dynamic];
        let with_models =
            |&(global, _): &(Global, i32)| models.map(|model| (global.thread_local(model), 0));
        all = all.iter().flat_map(with_models).collect();
    }
    all.into_iter().map(|(global, offset)| Argument::of_global(global, offset)).collect()
}

/// Nothing known, or some leading zeros, trailing zeros or sign bits.
fn known_bits(ty: Type) -> Vec<Argument> {
    let (none, ones) = (Const::new(0, ty.bits()), Const::new(-1, ty.bits()));
    let mut all = vec![Argument::of_value(none, 1, false), Argument::of_value(none, 1, true)];
    for count in (1..ones.width()).filter(|_| ty.is_int()) {
        all.push(Argument::of_value(!(ones >> count as i64), count, false));
        all.push(Argument::of_value(!(ones << count as i64), 1, false));
        all.push(Argument::of_value(none, count + 1, false));
    }
    all
}
