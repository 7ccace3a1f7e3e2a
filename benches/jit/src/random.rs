//! Functions of a given size: arithmetic, loads and stores, in conditionals and loops.

use crate::program::Operand::Int;
use crate::program::Operation::{Add, And, Left, Mul, Right, Sub, Xor};
use crate::program::{Expression, NUMBER, Operand, Program, Step};
use fastrand::Rng;

const MAX_VARIABLES: usize = 12;
const MAX_DEPTH: u32 = 3;

struct Generator {
    random: Rng,
    variables: Vec<Operand>,
}

/// Each assignment, store and conditional branch is one operation. All of them reach the result.
pub fn program(operations: usize, seed: u64) -> Program {
    Program::of(|p| {
        let count = (operations / 8).min(MAX_VARIABLES);
        let variables =
            (1..=count as i64).map(|number| p.compute(Mul, NUMBER, Int(2 * number + 1)));
        let variables = [NUMBER].into_iter().chain(variables).collect();
        let mut generator = Generator { random: Rng::with_seed(seed), variables };
        generator.fill(p, operations - 2 * count, 0);
        generator.variables[1..].iter().for_each(|&own| p.update(NUMBER, Xor, own));
        NUMBER
    })
}

impl Generator {
    fn fill(&mut self, p: &mut Program, mut left: usize, depth: u32) {
        while left > 0 {
            let a = self.random.usize(..self.variables.len());
            let b = (a + self.random.usize(1..self.variables.len())) % self.variables.len();
            let ([a, b], inner) = ([a, b].map(|own| self.variables[own]), self.random.usize(2..16));
            let may_nest = depth < MAX_DEPTH && inner + 3 <= left;
            left -= match self.random.u32(..24) {
                0 | 1 if may_nest => {
                    p.if_less(a, b, |p| self.fill(p, inner, depth + 1));
                    inner + 1
                }
                2 if may_nest => {
                    p.count(Int(3), |p, _| self.fill(p, inner, depth + 1));
                    inner + 3
                }
                3..6 if left >= 3 => {
                    let index = p.compute(And, b, Int(1023));
                    let word = p.declare(false, Expression::Load(index));
                    p.update(a, Add, word);
                    3
                }
                6 | 7 if left >= 2 => {
                    let index = p.compute(And, b, Int(1023));
                    p.steps.push(Step::Store(index, a));
                    2
                }
                8 | 9 if left >= 2 => {
                    let direction = if self.random.bool() { Left } else { Right };
                    let shifted = p.compute(direction, b, Int(self.random.i64(1..32)));
                    p.update(a, Xor, shifted);
                    2
                }
                choice => {
                    let (operation, odd) =
                        ([Add, Sub, Xor, Mul][choice as usize % 4], self.random.i64(2..500) | 1);
                    p.update(
                        a,
                        operation,
                        if choice % 4 == 3 || choice > 20 { Int(odd) } else { b },
                    );
                    1
                }
            };
        }
    }
}
