//! SQLite, zlib, xxHash and others print what their native builds print.

use std::process::ExitCode;

use isel_conformance::{AARCH64, Level, Linkage, Program, X86_64, X86_64_V3, real, trials};

fn main() -> anyhow::Result<ExitCode> {
    let scalar = real::all()?;
    let vectorized: Vec<Program> = scalar.iter().flat_map(Program::vectorized).collect();
    let unoptimized = scalar.iter().flat_map(|program| program.at_levels(&[Level::O0]));
    let on_both = |own: Program| {
        [AARCH64.name, X86_64.name].map(|name| Program { machine: Some(name), ..own.clone() })
    };
    let relinked = [(Linkage::Pie, "pie"), (Linkage::Shared, "shared")].into_iter().flat_map(
        |(linkage, word)| {
            scalar.iter().map(move |own| Program {
                name: format!("{}-{word}", own.name),
                linkage,
                is_extra: true,
                ..own.clone()
            })
        },
    );
    let unoptimized = unoptimized.chain(relinked).flat_map(on_both).collect();
    // Without optimization, xxHash's code for SSE2 and AVX2 keeps its intrinsics.
    let own_vectors = real::xxhash()?.vectorized().swap_remove(0);
    let name = "real/xxhash-intrinsics".to_owned();
    let own_vectors = Program { name, ..own_vectors }.at_levels(&[Level::O0]).swap_remove(0);
    let intrinsics = [X86_64.name, X86_64_V3.name]
        .map(|machine| Program { machine: Some(machine), ..own_vectors.clone() });
    let mut programs =
        [scalar, vectorized, unoptimized, intrinsics.into(), real::freestanding()?].concat();
    // Each build of SQLite takes over a minute.
    for program in programs.iter_mut().filter(|program| program.name.contains("sqlite")) {
        program.is_extra = program.is_scalar || program.level == Level::O3;
    }
    let varied = real::varied()?.into_iter().flat_map(|own| own.at_levels(&[Level::O0, Level::O2]));
    programs.extend(varied.map(|own| Program { is_extra: true, ..own }).flat_map(on_both));
    trials::run(programs)
}
