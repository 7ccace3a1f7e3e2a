//! The launches of `gpu/nvptx/samples.c`, with the results that the CPU computes.

use super::launch::{Argument, Expected, Launch, bytes_of};

const COUNT: u32 = 100_003;
const BLOCK: u32 = 256;
const SIZE: usize = 128;
const TILE: usize = 16;

pub fn launches() -> Vec<Launch> {
    let mut random = fastrand::Rng::with_seed(1);
    vec![add(&mut random), reduce(&mut random), multiply(&mut random)]
}

fn launch(
    kernel: &str,
    blocks: [u32; 3],
    threads: u32,
    expected: Vec<u32>,
    inputs: Vec<Vec<u8>>,
    size: u32,
) -> Launch {
    let zeros = vec![0; 4 * expected.len()];
    let mut arguments = vec![Argument::Buffer(
        zeros,
        Some(Expected::exactly(expected.into_iter().map(u64::from), 4)),
    )];
    arguments.extend(inputs.into_iter().map(|bytes| Argument::Buffer(bytes, None)));
    arguments.push(Argument::Value(size.to_le_bytes().to_vec()));
    Launch {
        name: kernel.to_owned(),
        kernel: kernel.to_owned(),
        blocks,
        threads: [threads, 1, 1],
        arguments,
    }
}

fn add(random: &mut fastrand::Rng) -> Launch {
    let [a, b] = [(); 2].map(|()| Vec::from_iter((0..COUNT).map(|_| 200.0 * random.f32() - 100.0)));
    let sums = a.iter().zip(&b).map(|(a, b)| (a + b).to_bits()).collect();
    let inputs = [a, b].map(|floats| bytes_of(floats.iter().map(|x| x.to_bits().into()), 4));
    launch("add", [COUNT.div_ceil(BLOCK), 1, 1], BLOCK, sums, inputs.into(), COUNT)
}

fn reduce(random: &mut fastrand::Rng) -> Launch {
    let terms: Vec<i32> = (0..COUNT).map(|_| random.i32(-1000..10_000)).collect();
    let (total, terms) =
        (terms.iter().sum::<i32>() as u32, bytes_of(terms.iter().map(|&term| term as u64), 4));
    launch("reduce", [37, 1, 1], BLOCK, vec![total], vec![terms], COUNT)
}

/// The factors are small integers, so the product is exact in any order of summation.
fn multiply(random: &mut fastrand::Rng) -> Launch {
    let [a, b] =
        [(); 2].map(|()| Vec::from_iter((0..SIZE * SIZE).map(|_| random.i16(-100..=100) as f32)));
    let element = |at: usize| {
        (0..SIZE).fold(0.0, |sum: f32, k| sum + a[at / SIZE * SIZE + k] * b[k * SIZE + at % SIZE])
    };
    let product = (0..SIZE * SIZE).map(|at| element(at).to_bits()).collect();
    let (inputs, tiles) =
        ([a, b].map(|floats| bytes_of(floats.into_iter().map(half), 2)), (SIZE / TILE) as u32);
    launch("multiply", [tiles, tiles, 1], 32, product, inputs.into(), SIZE as u32)
}

/// The bits of a number that half precision holds exactly, and not as a denormal.
fn half(x: f32) -> u64 {
    let (sign, size) = (x.to_bits() >> 31, x.abs().to_bits() >> 13);
    (sign << 15 | size.saturating_sub((127 - 15) << 10)) as u64
}
