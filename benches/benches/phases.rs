//! The time of each phase on SQLite's IR, on one thread.
//!
//! A phase is timed within whole runs, so it finds the caches as the phase before it left them.

use criterion::{Criterion, SamplingMode, Throughput, criterion_group, criterion_main};
use isel_conformance::{AARCH64, real};
use isel_core::Target;
use isel_llvm::{Module, Options, Phase, Stats};
use std::sync::LazyLock;
use std::{fs, io};

static IR: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let path = real::sqlite_ir(&AARCH64).expect("SQLite compiles to IR");
    fs::read(path).expect("the IR can be read")
});

static TARGETS: LazyLock<Vec<&Target>> =
    LazyLock::new(|| isel_benches::subjects().iter().map(|subject| subject.variants[0]).collect());

fn select() -> Stats {
    let module = Module::scan(&IR, &TARGETS, &Options::default());
    module.and_then(|module| module.select(&mut io::sink())).expect("SQLite selects")
}

fn measure(criterion: &mut Criterion, phase: Phase) {
    let mut group = criterion.benchmark_group("sqlite");
    group.sampling_mode(SamplingMode::Flat).sample_size(20);
    group.throughput(Throughput::Elements(select().ir_instructions as u64));
    group.bench_function(phase.name(), |bencher| {
        bencher.iter_custom(|runs| (0..runs).map(|_| select().time(phase)).sum());
    });
}

macro_rules! phases {
    ($($phase:ident),*) => {
        isel_core::__private::paste! {
            $(fn [<bench_ $phase:lower>](criterion: &mut Criterion) {
                measure(criterion, Phase::$phase);
            })*
            criterion_group!(phases, $([<bench_ $phase:lower>]),*);
        }
    };
}

phases!(Scan, Parse, Build, Analyze, Match, Emit, Write);
criterion_main!(phases);
