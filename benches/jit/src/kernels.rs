//! Small programs that run for a while.

use crate::program::Expression::{Binary, Call, Copy, Load};
use crate::program::Operand::{Float, Int};
use crate::program::Operation::{Add, Left, Mul, Remainder, Right, Sub, Xor};
use crate::program::{NUMBER, Operand, Program, Step};

/// Each has its name, and the number that it is run with.
pub fn all() -> [(&'static str, Program, i64); 5] {
    [
        ("Fibonacci numbers", Program::of(fibonacci), 32),
        ("a sieve", Program::of(sieve), 1_000_000),
        ("a product of matrices", Program::of(matrices), 200),
        ("the Mandelbrot set", Program::of(mandelbrot), 300),
        ("a histogram of hashes", Program::of(histogram), 4_000_000),
    ]
}

fn fibonacci(p: &mut Program) -> Operand {
    let result = p.copy(NUMBER);
    p.if_less(Int(1), NUMBER, |p| {
        let [a, b] = [1, 2].map(|less| {
            let number = p.compute(Sub, NUMBER, Int(less));
            p.declare(false, Call(number))
        });
        p.assign(result, Binary(Add, a, b));
    });
    result
}

/// Each word starts as its own index.
fn sieve(p: &mut Program) -> Operand {
    let primes = p.copy(Int(0));
    p.count(NUMBER, |p, index| {
        let word = p.declare(false, Load(index));
        p.if_less(Int(1), word, |p| {
            p.update(primes, Add, Int(1));
            let multiple = p.copy(index);
            p.repeat(|p| {
                p.steps.push(Step::Store(multiple, Int(0)));
                p.update(multiple, Add, index);
                [multiple, NUMBER]
            });
        });
    });
    primes
}

/// The square of a matrix, which goes after it.
fn matrices(p: &mut Program) -> Operand {
    let (size, total) = (p.compute(Mul, NUMBER, NUMBER), p.copy(Float(0.0)));
    p.count(size, |p, index| {
        let value = p.convert(index);
        p.steps.push(Step::Store(index, value));
    });
    let place = |p: &mut Program, row, column| {
        let start = p.compute(Mul, row, NUMBER);
        p.compute(Add, start, column)
    };
    p.count(NUMBER, |p, row| {
        p.count(NUMBER, |p, column| {
            let sum = p.copy(Float(0.0));
            p.count(NUMBER, |p, inner| {
                let places = [place(p, row, inner), place(p, inner, column)];
                let [a, b] = places.map(|own| p.declare(true, Load(own)));
                let product = p.compute(Mul, a, b);
                p.update(sum, Add, product);
            });
            let own = place(p, row, column);
            p.update(own, Add, size);
            p.steps.push(Step::Store(own, sum));
            p.update(total, Add, sum);
        });
    });
    p.convert(total)
}

fn mandelbrot(p: &mut Program) -> Operand {
    let total = p.copy(Int(0));
    p.count(NUMBER, |p, row| {
        p.count(NUMBER, |p, column| {
            let [cx, cy] = [(column, 2.0), (row, 1.5)].map(|(index, origin)| {
                let own = p.convert(index);
                p.update(own, Mul, Float(0.01));
                p.compute(Sub, own, Float(origin))
            });
            let [x, y, steps] = [Float(0.0), Float(0.0), Int(0)].map(|own| p.copy(own));
            p.repeat(|p| {
                let [xx, yy, xy] = [(x, x), (y, y), (x, y)].map(|(a, b)| p.compute(Mul, a, b));
                let [real, imaginary, norm] = [(Sub, xx, yy), (Add, xy, xy), (Add, xx, yy)]
                    .map(|(op, a, b)| p.compute(op, a, b));
                p.assign(x, Binary(Add, real, cx));
                p.assign(y, Binary(Add, imaginary, cy));
                [total, steps].into_iter().for_each(|own| p.update(own, Add, Int(1)));
                p.if_less(Float(4.0), norm, |p| p.assign(steps, Copy(Int(200))));
                [steps, Int(200)]
            });
        });
    });
    total
}

fn histogram(p: &mut Program) -> Operand {
    let (state, total) = (p.copy(NUMBER), p.copy(Int(0)));
    p.count(NUMBER, |p, _| {
        for (direction, amount) in [(Left, 13), (Right, 7), (Left, 17)] {
            let shifted = p.compute(direction, state, Int(amount));
            p.update(state, Xor, shifted);
        }
        let hash = p.compute(Mul, state, Int(0x2545_f491_4f6c_dd1d));
        let bucket = p.compute(Remainder, hash, Int(1021));
        let count = p.declare(false, Load(bucket));
        p.update(count, Add, Int(1));
        p.steps.push(Step::Store(bucket, count));
        p.update(total, Xor, count);
    });
    total
}
