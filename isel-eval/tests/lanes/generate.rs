//! Random programs that move parts of tuples through branches and loops. Their result depends
//! only on words that are certainly defined.

use crate::machine::{LANES, apply, type_of};
use fastrand::Rng;
use isel_core::{Access, Block, Builder, Cond, Op, Type, Value};

const WIDTHS: [u32; 4] = [1, 2, 4, 8];
const MAX_DEPTH: u32 = 3;

#[derive(Clone, Copy)]
struct Tuple {
    value: Value,
    words: u32,
    /// A bit for each word that is defined on every path.
    defined: u32,
}

fn all(words: u32) -> u32 {
    (1 << words) - 1
}

struct Generator<'b, 'dag> {
    builder: &'b mut Builder<'dag>,
    random: Rng,
    /// The values that dominate the current block.
    pool: Vec<Tuple>,
    /// The words of the whole and of the part, and the first word of the part.
    parts: Vec<(u32, u32, u32)>,
    memory: Value,
}

pub fn program(builder: &mut Builder, seed: u64) -> Value {
    let pairs = WIDTHS.into_iter().flat_map(|whole| WIDTHS.map(|part| (whole, part)));
    let parts = pairs
        .flat_map(|(whole, part)| (0..whole).map(move |at| (whole, part, at)))
        .filter(|(whole, part, at)| LANES.operation(&format!("get_{whole}_{part}_{at}")).is_some())
        .collect();
    let slot = builder.stack_slot(4, 4);
    let memory = builder.slot_address(slot);
    let mut generator =
        Generator { builder, random: Rng::with_seed(seed), pool: Vec::new(), parts, memory };
    let first = generator.fresh(1);
    generator.builder.store(first.value, memory, Access::aligned(4));
    generator.region(0);
    generator.digest()
}

impl Generator<'_, '_> {
    fn fresh(&mut self, words: u32) -> Tuple {
        if words == 1 {
            let value = self.builder.int(Type::I32, self.random.i32(..) as i64);
            return Tuple { value, words, defined: 1 };
        }
        let halves = [self.fresh(words / 2), self.fresh(words / 2)];
        self.make(&halves)
    }

    /// Mostly a recent value, so that long chains form.
    fn any(&mut self, words: u32) -> Tuple {
        let reach = self.random.usize(1..6);
        let recent = self.pool.iter().rev().filter(|it| it.words == words).take(reach).last();
        recent.copied().unwrap_or_else(|| self.fresh(words))
    }

    fn defined_word(&mut self) -> Value {
        let word = self.any(1);
        if word.defined == 1 { word.value } else { self.fresh(1).value }
    }

    fn make(&mut self, parts: &[Tuple]) -> Tuple {
        let (each, words) = (parts[0].words, parts[0].words * parts.len() as u32);
        let values: Vec<Value> = parts.iter().map(|part| part.value).collect();
        let value = apply(self.builder, &format!("make_{words}_{each}"), &values);
        let defined = parts.iter().rev().fold(0, |mask, part| mask << each | part.defined);
        Tuple { value, words, defined }
    }

    fn get(&mut self, whole: Tuple, words: u32, at: u32) -> Tuple {
        let value =
            apply(self.builder, &format!("get_{}_{words}_{at}", whole.words), &[whole.value]);
        Tuple { value, words, defined: whole.defined >> at & all(words) }
    }

    fn set(&mut self, whole: Tuple, part: Tuple, at: u32) -> Tuple {
        let name = format!("set_{}_{}_{at}", whole.words, part.words);
        let defined = whole.defined & !(all(part.words) << at) | part.defined << at;
        Tuple { value: apply(self.builder, &name, &[whole.value, part.value]), defined, ..whole }
    }

    /// The same tuple, with at least these words defined.
    fn define(&mut self, mut tuple: Tuple, wanted: u32) -> Tuple {
        let half = tuple.words / 2;
        if wanted & !tuple.defined == 0 {
            return tuple;
        } else if half == 0 {
            return self.fresh(1);
        }
        for at in [0, half] {
            let part = self.get(tuple, half, at);
            let part = self.define(part, wanted >> at & all(half));
            tuple = self.set(tuple, part, at);
        }
        tuple
    }

    fn step(&mut self) -> Tuple {
        let (words, each, at) = *self.random.choice(&self.parts).unwrap();
        let (whole, part) = (self.any(words), self.any(each));
        let computed = |value, words, is_defined: bool| Tuple {
            value,
            words,
            defined: all(words) * is_defined as u32,
        };
        match self.random.u32(..14) {
            0..3 => self.get(whole, each, at),
            3..6 => self.set(whole, part, at),
            6 => {
                let value =
                    apply(self.builder, &format!("only_{words}_{each}_{at}"), &[part.value]);
                Tuple { value, words, defined: part.defined << at }
            }
            7..10 => {
                let (words, each) = *self.random.choice(&[(2, 1), (4, 1), (4, 2), (8, 4)]).unwrap();
                let source = self.any(words);
                let part = |number| match self.random.u32(..8) {
                    0 | 1 => self.any(each),
                    2 => self.get(source, each, words - each - number * each),
                    _ => self.get(source, each, number * each),
                };
                let parts: Vec<Tuple> = (0..words / each).map(part).collect();
                self.make(&parts)
            }
            10 if words < 8 => {
                let value = apply(self.builder, &format!("stir_{words}"), &[whole.value]);
                computed(value, words, whole.defined == all(words))
            }
            10 => computed(self.builder.undefined(type_of(each)), each, false),
            11 if each == 1 => {
                let value = apply(self.builder, "widen", &[part.value]);
                Tuple { value, words: 2, defined: part.defined | 2 }
            }
            11 => {
                let pair = self.any(2);
                Tuple { value: apply(self.builder, "detour", &[pair.value]), ..pair }
            }
            12 => {
                let operands = [self.defined_word(), self.defined_word()];
                let picked = apply(self.builder, "pick", &operands);
                computed(self.builder.op(Op::ADD, &[picked, operands[0]]), 1, true)
            }
            _ => {
                let (stored, access) = (self.defined_word(), Access::aligned(4));
                let loaded = self.builder.load(Type::I32, self.memory, access);
                self.builder.store(stored, self.memory, access);
                computed(loaded, 1, true)
            }
        }
    }

    fn region(&mut self, depth: u32) {
        for _ in 0..self.random.u32(2..if depth == 0 { 30 } else { 10 }) {
            match self.random.u32(..16) {
                0 if depth < MAX_DEPTH => self.diamond(depth + 1),
                1 if depth < MAX_DEPTH => self.repeat(depth + 1),
                _ => {
                    let made = self.step();
                    self.pool.push(made);
                }
            }
        }
    }

    fn phis(&mut self, block: Block) -> Vec<Tuple> {
        let phi = |_| {
            let words = *self.random.choice(&WIDTHS).unwrap();
            Tuple { value: self.builder.phi(block, type_of(words)), words, defined: all(words) }
        };
        (0..3).map(phi).collect()
    }

    fn feed(&mut self, phis: &mut [Tuple]) {
        for phi in phis {
            let input = self.any(phi.words);
            phi.defined &= input.defined;
            self.builder.feed(phi.value, input.value);
        }
    }

    fn branch_unless_zero(&mut self, word: Value, then: Block, otherwise: Block) {
        let zero = self.builder.int(Type::I32, 0);
        let condition = self.builder.compare(Cond::Ne, word, zero);
        self.builder.branch(condition, then, otherwise, None);
    }

    fn diamond(&mut self, depth: u32) {
        let [then, otherwise, join] = [(); 3].map(|()| self.builder.create_block());
        let (mut phis, outside) = (self.phis(join), self.pool.len());
        let operands = [self.defined_word(), self.defined_word()];
        let (picked, bit) =
            (apply(self.builder, "pick", &operands), self.builder.int(Type::I32, 4));
        let bit = self.builder.op(Op::AND, &[picked, bit]);
        self.branch_unless_zero(bit, then, otherwise);
        for arm in [then, otherwise] {
            self.builder.switch_to(arm);
            self.region(depth);
            self.feed(&mut phis);
            self.builder.jump(join);
            self.pool.truncate(outside);
        }
        self.builder.switch_to(join);
        self.pool.extend(phis);
    }

    fn repeat(&mut self, depth: u32) {
        let [header, exit] = [(); 2].map(|()| self.builder.create_block());
        let (mut phis, counter) = (self.phis(header), self.builder.phi(header, Type::I32));
        let trips = self.builder.int(Type::I32, self.random.i64(1..4));
        self.builder.feed(counter, trips);
        self.feed(&mut phis);
        self.builder.jump(header);
        self.builder.switch_to(header);
        self.pool.extend(&phis);
        self.region(depth);
        for phi in phis {
            let next = self.any(phi.words);
            let next = self.define(next, phi.defined);
            self.builder.feed(phi.value, next.value);
        }
        let step = self.builder.int(Type::I32, -1);
        let left = self.builder.op(Op::ADD, &[counter, step]);
        self.builder.feed(counter, left);
        self.branch_unless_zero(left, header, exit);
        self.builder.switch_to(exit);
    }

    /// Mixes some words of the last values, and the one in memory, into the low byte.
    fn digest(&mut self) -> Value {
        let mut digest = self.builder.load(Type::I32, self.memory, Access::aligned(4));
        let [factor, shift] = [0x2545_f491, 24].map(|it| self.builder.int(Type::I32, it));
        for mut tuple in self.pool.split_off(self.pool.len().saturating_sub(8)) {
            while tuple.words > 1 {
                let (half, is_high) = (tuple.words / 2, self.random.bool());
                tuple = self.get(tuple, half, half * is_high as u32);
            }
            if tuple.defined == 1 {
                let mixed = self.builder.op(Op::XOR, &[digest, tuple.value]);
                digest = self.builder.op(Op::MUL, &[mixed, factor]);
            }
        }
        self.builder.op(Op::SRL, &[digest, shift])
    }
}
