use std::panic::{AssertUnwindSafe, catch_unwind};

struct Noisy(usize);

impl Drop for Noisy {
    fn drop(&mut self) {
        println!("dropped {}", self.0);
    }
}

#[inline(always)]
fn inlined(numbers: &[usize], index: usize) -> usize {
    numbers[index]
}

#[inline(never)]
fn descend(numbers: &[usize], depth: usize) -> usize {
    let own = Noisy(depth);
    match depth {
        3 => inlined(numbers, numbers.len() + depth),
        _ => descend(numbers, depth + 1) + own.0,
    }
}

fn main() {
    let numbers: Vec<usize> = (0..std::env::args().count() + 2).collect();
    let outcome = catch_unwind(AssertUnwindSafe(|| descend(&numbers, 1)));
    let payload = outcome.unwrap_err();
    println!("caught: {}", payload.downcast_ref::<String>().unwrap());
    let other = std::thread::spawn(|| descend(&[], 3)).join();
    println!("{} {numbers:?}", other.is_err());
}
