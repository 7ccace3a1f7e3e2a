//! A tour of the generic code in Rust's library, which is compiled into the program that uses it.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BinaryHeap, HashMap, VecDeque};
use std::fmt::Debug;
use std::hint::{black_box, spin_loop};
use std::pin::pin;
use std::rc::Rc;
use std::sync::atomic::{AtomicU8, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, OnceLock, mpsc};
use std::task::{Context, Waker};
use std::thread;

thread_local!(static STATE: Cell<u64> = const { Cell::new(0x2545_f491_4f6c_dd1d) });

fn random() -> u64 {
    let x = STATE.get().wrapping_mul(6364136223846793005).wrapping_add(1);
    STATE.set(x);
    x.rotate_left(29) ^ x
}

#[derive(Clone, Debug, PartialEq, PartialOrd)]
enum Größe {
    Nothing,
    Real(f32),
    Pair(i128, Option<char>),
    Many(Rc<RefCell<Vec<Größe>>>),
}

macro_rules! integers {
    ($($ty:ty)*) => {$({
        let (a, b) = black_box((random() as $ty, (random() >> 57) as $ty));
        let plain = [a.saturating_mul(b), a.saturating_sub(b), a.reverse_bits(), a.swap_bytes(), a.midpoint(b)];
        let checked = [a.checked_mul(a), a.checked_rem_euclid(b), b.checked_pow(3), b.checked_shl(9)];
        let counts = [a.leading_zeros(), a.trailing_ones(), a.count_ones(), (b | 1).ilog10()];
        let show: &dyn Debug = &(plain, checked, counts, a.cmp(&b), (a as f64 * -3.0) as $ty);
        println!("{show:?}");
    })*};
}

macro_rules! floats {
    ($($ty:ty)*) => {$({
        let (a, b): ($ty, $ty) = black_box((-2.5, <$ty>::NAN));
        let rounded = [a.round(), a.round_ties_even(), a.floor(), a.fract(), a % 2.0, a.powi(3)];
        let chosen = [a.min(b), b.max(a), a.clamp(-1.0, 1.0), a.signum(), a.mul_add(a, a), a.abs().sqrt()];
        println!("{rounded:?} {chosen:?} {:?} {:?} {}", a.total_cmp(&b), b.classify(), b as u8);
    })*};
}

fn collections() {
    let mut numbers: Vec<u32> = (0..500).map(|_| (random() >> 40) as u32).collect();
    let mut counts: HashMap<String, usize> = HashMap::new();
    for number in &numbers {
        *counts.entry(format!("{:x}", number % 61)).or_default() += 1;
    }
    let ordered: BTreeMap<_, _> = counts.into_iter().filter(|entry| entry.1 > 10).collect();
    numbers.sort_by_key(|number| number % 1000);
    numbers[..250].reverse();
    let mut queue: VecDeque<_> =
        numbers.chunks_exact(50).map(|part| part.iter().sum::<u32>()).collect();
    queue.rotate_left(3);
    println!("{ordered:?} {queue:?} {:?}", BinaryHeap::from(numbers).peek());

    let text = black_box("Grüße, Ελλάδα and 世界; 17 -4 x9").repeat(3);
    let sum: i64 = text.split_whitespace().filter_map(|word| word.parse::<i64>().ok()).sum();
    let backwards: String = text.chars().rev().take(20).flat_map(char::to_uppercase).collect();
    println!("{sum} {backwards} {:?} {}", text.find("世界"), text.is_ascii());
}

fn threads() {
    static FIRST: OnceLock<usize> = OnceLock::new();
    let (total, most, log) = (AtomicUsize::new(0), AtomicU8::new(0), Arc::new(Mutex::new(0)));
    let (sender, receiver) = mpsc::channel();
    thread::scope(|scope| {
        for id in 1..4 {
            let (sender, log, total, most) = (sender.clone(), log.clone(), &total, &most);
            scope.spawn(move || {
                *log.lock().unwrap() += id * FIRST.get_or_init(|| 5);
                most.fetch_max(id as u8, Ordering::AcqRel);
                total.fetch_add(1, Ordering::Release);
                sender.send(random()).unwrap();
            });
        }
        while total.load(Ordering::Acquire) < 3 {
            spin_loop();
        }
    });
    println!("{most:?} {} {:?}", log.lock().unwrap(), receiver.try_iter().collect::<Vec<_>>());
}

fn main() {
    integers!(i8 u16 i32 u64 i128 u128);
    floats!(f32 f64);
    collections();
    threads();
    let parts = vec![Größe::Nothing, Größe::Real(0.1), Größe::Pair(i128::MIN, Some('ß'))];
    let whole = black_box(Größe::Many(Rc::new(RefCell::new(parts))));
    let future = pin!(async { async { whole.clone() }.await.partial_cmp(&whole) });
    println!("{whole:?} {:?}", future.poll(&mut Context::from_waker(Waker::noop())));
}
