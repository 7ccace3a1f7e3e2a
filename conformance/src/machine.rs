//! The machines that programs run on.

use crate::tool::{LLD, Tool};

/// Every machine that the tests cover.
pub const MACHINES: &[&Machine] = &[&AARCH64];

pub const AARCH64: Machine = Machine {
    name: "aarch64",
    triple: "aarch64-unknown-linux-gnu",
    clang_flags: &[],
    // The outlined helpers ask the C library what the CPU can do.
    freestanding_flags: &["-mno-outline-atomics"],
    features: &[("lse", "-march=armv8-a+lse"), ("outline-atomics", "-moutline-atomics")],
    llc_flags: &["-mcpu=generic"],
    resume_flag: "-start-after=aarch64-isel",
    baseline_flag: "-start-before=aarch64-isel",
    linker: LLD,
    linker_flags: &["-static"],
    helpers: Some((
        "/usr/lib/gcc-cross/aarch64-linux-gnu/12/libgcc.a",
        "libgcc-12-dev-arm64-cross",
    )),
    libc: Some(Libc { root: "/usr/aarch64-linux-gnu", package: "libc6-dev-arm64-cross" }),
    runner: Tool::new("qemu-aarch64", "qemu-user"),
    runner_flags: &[],
};

/// How to build and run a program for one target.
#[derive(Debug)]
pub struct Machine {
    pub name: &'static str,
    pub triple: &'static str,
    pub clang_flags: &'static [&'static str],
    /// More flags for clang, in programs that have no C library.
    pub freestanding_flags: &'static [&'static str],
    /// What a program may ask for by name, and the flag that tells clang.
    pub features: &'static [(&'static str, &'static str)],
    pub llc_flags: &'static [&'static str],
    /// Makes llc start right after its selector.
    pub resume_flag: &'static str,
    /// Makes llc start at its selector, without its IR passes.
    pub baseline_flag: &'static str,
    /// Links programs that have no C library. Clang links the others.
    pub linker: Tool,
    pub linker_flags: &'static [&'static str],
    /// The archive of the helpers that compiled code calls, and its Debian package.
    pub helpers: Option<(&'static str, &'static str)>,
    /// Without a C library, only freestanding programs run.
    pub libc: Option<Libc>,
    pub runner: Tool,
    pub runner_flags: &'static [&'static str],
}

/// A machine's C library.
#[derive(Debug)]
pub struct Libc {
    /// The folder that holds `include` and `lib`.
    pub root: &'static str,
    pub package: &'static str,
}

impl Machine {
    pub(crate) fn feature_flag(&self, feature: &str) -> Option<&'static str> {
        let found = self.features.iter().find(|(name, _)| *name == feature);
        found.map(|&(_, flag)| flag)
    }
}
