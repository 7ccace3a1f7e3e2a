//! Matching alone, on each target's corpus: the generated matcher, the byte table and ISLE.

use criterion::{Criterion, SamplingMode, Throughput, criterion_group, criterion_main};
use isel_benches::{MATCHERS, Replay, subjects};

fn matchers(criterion: &mut Criterion) {
    for subject in subjects() {
        let replay = subject.corpus().and_then(|corpus| Replay::record(&subject, &corpus));
        let mut replay = replay.expect("the corpus selects");
        let mut group = criterion.benchmark_group(subject.name);
        group
            .sampling_mode(SamplingMode::Flat)
            .throughput(Throughput::Elements(replay.calls() as u64));
        for (name, select) in MATCHERS.into_iter().zip(subject.matchers()) {
            group.bench_function(name, |bencher| {
                bencher.iter_custom(|runs| (0..runs).map(|_| replay.time(select)).sum());
            });
        }
    }
}

criterion_group!(all, matchers);
criterion_main!(all);
