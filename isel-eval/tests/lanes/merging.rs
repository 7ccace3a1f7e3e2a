//! Adjacent loads and stores become accesses to tuples, where that changes nothing.

use crate::machine::{BIG, LANES, apply, evaluate, function, select};
use fastrand::Rng;
use isel_core::__private::LanePass;
use isel_core::machine::MachineFunction;
use isel_core::{Access, Builder, Cond, Op, Ordering, Subtarget, Target, Type, Value};

fn with(target: &'static Target, feature: &str) -> Subtarget {
    let mut subtarget = Subtarget::new(target);
    subtarget.set_feature(feature, true).unwrap();
    subtarget
}

fn accesses_in(function: &MachineFunction) -> Vec<&'static str> {
    let all = function.blocks().flat_map(|block| block.instructions());
    all.filter(|it| it.memory_access().is_some()).map(|it| it.name()).collect()
}

/// The accesses of a function of two addresses and a word, once it has loaded and stored.
fn accesses(feature: &str, build: impl FnOnce(&mut Memory, &[Value])) -> String {
    let mut dag = function(with(&LANES, feature), 3, |builder, x| {
        let mut memory = Memory { builder, digest: x[2] };
        build(&mut memory, x);
        memory.digest
    });
    accesses_in(&select(&mut dag, &LanePass::SCHEDULE)).join(" ")
}

struct Memory<'b, 'dag> {
    builder: &'b mut Builder<'dag>,
    /// Depends on all that was loaded.
    digest: Value,
}

impl Memory<'_, '_> {
    fn with_constant(&mut self, op: Op, x: Value, constant: i64) -> Value {
        let constant = self.builder.int(Type::I32, constant);
        self.builder.op(op, &[x, constant])
    }

    fn read(&mut self, ty: Type, base: Value, offset: i64, access: Access) -> Value {
        let address = self.with_constant(Op::ADD, base, offset);
        let loaded = self.builder.load(ty, address, access);
        self.builder.resize(Op::ZEXT, Type::I32, loaded)
    }

    fn mix(&mut self, word: Value) {
        let mixed = self.builder.op(Op::XOR, &[self.digest, word]);
        self.digest = self.with_constant(Op::MUL, mixed, 0x2545_f491);
    }

    fn write(&mut self, ty: Type, base: Value, offset: i64, access: Access) {
        self.digest = self.with_constant(Op::ADD, self.digest, 0x0101_0101);
        let value = self.builder.resize(Op::ZEXT, ty, self.digest);
        let address = self.with_constant(Op::ADD, base, offset);
        self.builder.store(value, address, access);
    }

    fn load(&mut self, base: Value, offsets: &[i64]) {
        for &offset in offsets {
            let word = self.read(Type::I32, base, offset, Access::aligned(4));
            self.mix(word);
        }
    }

    fn store(&mut self, base: Value, offsets: &[i64]) {
        offsets.iter().for_each(|&offset| self.write(Type::I32, base, offset, Access::aligned(4)));
    }
}

#[test]
fn the_longest_tuples_are_taken_in_any_order() {
    let offsets = [12, 0, 20, 8, 4, 16, 28];
    assert_eq!(accesses("merging", |m, x| m.load(x[0], &offsets)), "LOAD4 LOAD2 LOAD1");
    assert_eq!(accesses("merging", |m, x| m.store(x[0], &offsets)), "STORE4 STORE2 STORE1");
}

#[test]
fn the_declared_alignment_is_needed() {
    let aligned = |align| {
        accesses("strict", |m, x| {
            m.write(Type::I32, x[0], 0, Access::aligned(align));
            m.store(x[0], &[4, 8, 12]);
        })
    };
    assert_eq!(aligned(4), "STORE1 STORE1 STORE1 STORE1");
    assert_eq!(aligned(8), "STORE2 STORE2");
    assert_eq!(aligned(16), "STORE4");
}

#[test]
fn nothing_moves_across_what_may_alias() {
    let around_store = |base: usize, offset| {
        accesses("merging", |m, x| {
            m.load(x[0], &[0]);
            m.write(Type::I8, x[base], offset, Access::aligned(1));
            m.load(x[0], &[4]);
        })
    };
    assert_eq!(around_store(0, 8), "LOAD2 STORE_BYTE");
    assert_eq!(around_store(0, 7), "LOAD1 STORE_BYTE LOAD1");
    assert_eq!(around_store(1, 8), "LOAD1 STORE_BYTE LOAD1");
    let around_load = |base: usize, offset| {
        accesses("merging", |m, x| {
            m.store(x[0], &[0]);
            m.load(x[base], &[offset]);
            m.store(x[0], &[4]);
        })
    };
    assert_eq!(around_load(0, 4), "LOAD1 STORE2");
    // The load takes what was stored.
    assert_eq!(around_load(0, 0), "STORE2");
    assert_eq!(around_load(1, 4), "STORE1 LOAD1 STORE1");
}

#[test]
fn a_load_does_not_rise_above_a_store_that_sinks() {
    let found = accesses("merging", |m, x| {
        m.store(x[0], &[4]);
        m.load(x[0], &[0]);
        m.store(x[0], &[8]);
        m.load(x[0], &[4]);
    });
    assert_eq!(found, "LOAD1 STORE2 LOAD1");
}

#[test]
fn volatile_and_atomic_accesses_and_fences_are_left_alone() {
    let plain = Access::aligned(4);
    for access in [plain.volatile(), plain.ordered(Ordering::Relaxed)] {
        let found = accesses("merging", |m, x| {
            m.store(x[0], &[0]);
            m.write(Type::I32, x[0], 4, access);
            m.store(x[0], &[-4]);
        });
        assert_eq!(found, "STORE1 STORE1 STORE1");
    }
    let found = accesses("merging", |m, x| {
        m.load(x[0], &[0]);
        m.builder.fence(Ordering::SeqCst);
        m.load(x[0], &[4]);
    });
    assert_eq!(found, "LOAD1 LOAD1");
}

#[test]
fn pressure_keeps_accesses_apart() {
    let with_live = |count: i64, access: fn(&mut Memory, Value, &[i64])| {
        accesses("merging", |m, x| {
            access(m, x[0], &[0]);
            let live: Vec<Value> =
                (0..count).map(|it| m.with_constant(Op::ADD, x[1], it + 1)).collect();
            live.into_iter().for_each(|word| m.mix(word));
            access(m, x[0], &[4]);
        })
    };
    assert_eq!(with_live(6, |m, base, offsets| m.load(base, offsets)), "LOAD2");
    assert_eq!(with_live(12, |m, base, offsets| m.load(base, offsets)), "LOAD1 LOAD1");
    assert_eq!(with_live(6, |m, base, offsets| m.store(base, offsets)), "STORE2");
    assert_eq!(with_live(12, |m, base, offsets| m.store(base, offsets)), "STORE1 STORE1");
}

#[test]
fn a_copy_goes_through_one_tuple() {
    let mut dag = function(with(&LANES, "merging"), 2, |builder, x| {
        let mut memory = Memory { builder, digest: x[0] };
        let words = [0, 4].map(|at| (at, memory.read(Type::I32, x[0], at, Access::aligned(4))));
        for (offset, word) in words {
            let address = memory.with_constant(Op::ADD, x[1], offset);
            memory.builder.store(word, address, Access::aligned(4));
        }
        x[0]
    });
    let text = select(&mut dag, &LanePass::SCHEDULE).to_string();
    assert!(text.contains("%2:two = LOAD2 %0\n  STORE2 %2, %1\n"), "{text}");
}

/// Loads and stores in a loop, in two arrays, also through addresses that hide which they are in.
fn random_accesses(builder: &mut Builder, seed: u64) -> Value {
    const BYTES: i64 = 32;
    let (mut random, digest) = (Rng::with_seed(seed), builder.int(Type::I32, seed as i64));
    let mut memory = Memory { builder, digest };
    let words: Vec<i64> = (0..BYTES).step_by(4).collect();
    let mut bases = Vec::new();
    for _ in 0..2 {
        let slot = memory.builder.stack_slot(BYTES as u64, 4);
        let array = memory.builder.slot_address(slot);
        memory.store(array, &words);
        bases.extend([array, apply(memory.builder, "pick", &[array, array])]);
    }
    let [body, exit] = [(); 2].map(|()| memory.builder.create_block());
    let [counter, carried] = [(); 2].map(|()| memory.builder.phi(body, Type::I32));
    let [none, trips] = [0, 2].map(|it| memory.builder.int(Type::I32, it));
    memory.builder.feed(counter, trips);
    memory.builder.feed(carried, memory.digest);
    memory.builder.jump(body);
    memory.builder.switch_to(body);
    memory.digest = carried;
    let mut base = bases[0];
    for _ in 0..30 {
        base = if random.u32(..6) == 0 { *random.choice(&bases).unwrap() } else { base };
        let (ty, offset) = match random.u32(..8) {
            0 => (Type::I8, random.i64(0..BYTES)),
            1 => (Type::I32, random.i64(0..BYTES - 4)),
            _ => (Type::I32, *random.choice(&words).unwrap()),
        };
        let access = Access::aligned(offset as u64 | 4);
        if random.bool() {
            memory.write(ty, base, offset, access);
        } else {
            let word = memory.read(ty, base, offset, access);
            memory.mix(word);
        }
    }
    let left = memory.with_constant(Op::ADD, counter, -1);
    memory.builder.feed(counter, left);
    memory.builder.feed(carried, memory.digest);
    let goes_on = memory.builder.compare(Cond::Ne, left, none);
    memory.builder.branch(goes_on, body, exit, None);
    memory.builder.switch_to(exit);
    [bases[0], bases[2]].into_iter().for_each(|array| memory.load(array, &words));
    memory.with_constant(Op::SRL, memory.digest, 24)
}

#[test]
fn random_accesses_evaluate_the_same_when_merged() {
    // Filling and reading the two arrays alone saves this many accesses.
    const CERTAIN: usize = 24;
    let mut saved = 0;
    for seed in 0..200 {
        let target = if seed % 2 == 0 { &LANES } else { &BIG };
        let [plain, merged] = [Subtarget::new(target), with(target, "merging")].map(|subtarget| {
            select(
                &mut function(subtarget, 0, |b, _| random_accesses(b, seed)),
                &LanePass::SCHEDULE,
            )
        });
        assert_eq!(evaluate(&merged), evaluate(&plain), "seed {seed}:\n{plain}\n{merged}");
        saved += (accesses_in(&plain).len() - accesses_in(&merged).len()).saturating_sub(CERTAIN);
    }
    assert!(saved > 200, "{saved}");
}
