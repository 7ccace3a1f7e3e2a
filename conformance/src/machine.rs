//! The machines that programs run on.

use std::path::Path;
use std::process::Command;

use anyhow::Result;

use crate::backend::Backend;
use crate::program::Level;
use crate::tool::{LLD, Tool};

/// Every machine that the tests cover.
pub const MACHINES: &[&Machine] =
    &[&AARCH64, &ARM, &HEXAGON, &POWERPC, &RISCV, &SPARC, &SYSTEMZ, &WASM, &X86_64, &X86_64_V3];

const USUAL: Machine = Machine {
    name: "",
    triple: "",
    selector: None,
    clang_flags: &[],
    freestanding_flags: &[],
    features: &[],
    select_flags: &[],
    llc_flags: &[],
    resume_flag: "",
    baseline_flag: "",
    linker: LLD,
    linker_flags: &["-static"],
    gnu_linker: None,
    helpers: None,
    libc: None,
    runner: LLD,
    runner_flags: &[],
    traps_unaligned: false,
    host_is_one: || false,
    is_like_native: false,
    level: Level::O2,
    is_thorough: false,
};

pub const AARCH64: Machine = Machine {
    name: "aarch64",
    triple: "aarch64-unknown-linux-gnu",
    // The outlined helpers ask the C library what the CPU can do.
    freestanding_flags: &["-mno-outline-atomics"],
    features: &[("lse", "-march=armv8-a+lse"), ("outline-atomics", "-moutline-atomics")],
    llc_flags: &["-mcpu=generic"],
    resume_flag: "-start-after=aarch64-isel",
    baseline_flag: "-start-before=aarch64-isel",
    gnu_linker: Some(Tool::new("aarch64-linux-gnu-ld", "binutils-aarch64-linux-gnu")),
    helpers: Some((
        "/usr/lib/gcc-cross/aarch64-linux-gnu/12/libgcc.a",
        "libgcc-12-dev-arm64-cross",
    )),
    libc: Some(Libc { root: "/usr/aarch64-linux-gnu", package: "libc6-dev-arm64-cross" }),
    runner: qemu("qemu-aarch64"),
    is_like_native: true,
    is_thorough: true,
    ..USUAL
};

pub const ARM: Machine = Machine {
    name: "arm",
    triple: "armv7a-unknown-linux-gnueabihf",
    clang_flags: &["-mcpu=cortex-a15", "-marm", "-mfloat-abi=hard"],
    llc_flags: &["-mcpu=cortex-a15", "-mattr=+neon", "-float-abi=hard"],
    resume_flag: "-start-after=arm-isel",
    baseline_flag: "-start-before=arm-isel",
    helpers: Some((
        "/usr/lib/gcc-cross/arm-linux-gnueabihf/12/libgcc.a",
        "libgcc-12-dev-armhf-cross",
    )),
    libc: Some(Libc { root: "/usr/arm-linux-gnueabihf", package: "libc6-dev-armhf-cross" }),
    runner: qemu("qemu-arm"),
    ..USUAL
};

pub const HEXAGON: Machine = Machine {
    name: "hexagon",
    triple: "hexagon-unknown-none-elf",
    // qemu 7.2 runs some duplex instructions wrongly, and some loads after a store in one packet.
    clang_flags: &[
        "-mcpu=hexagonv67",
        "-G0",
        "-Xclang=-target-feature",
        "-Xclang=-duplex",
        "-mllvm",
        "-slot1-store-slot0-load=false",
    ],
    llc_flags: &[
        "-mcpu=hexagonv67",
        "-mattr=-duplex",
        "-slot1-store-slot0-load=false",
        "-hexagon-small-data-threshold=0",
    ],
    resume_flag: "-start-after=hexagon-isel",
    baseline_flag: "-start-before=hexagon-isel",
    runner: qemu("qemu-hexagon"),
    ..USUAL
};

/// What `isel import` makes of LLVM's description, with `examples/loongarch`. Only its own tests cover it.
pub const LOONGARCH: Machine = Machine {
    name: "loongarch",
    triple: "loongarch64-unknown-linux-gnu",
    selector: Some(crate::import::loongarch_binary),
    // qemu 7.2 has no vectors.
    clang_flags: &["-mno-lsx", "-funsigned-char"],
    llc_flags: &["-mattr=+d,-lsx", "-target-abi=lp64d"],
    runner: qemu("qemu-loongarch64"),
    is_like_native: true,
    ..USUAL
};

pub const POWERPC: Machine = Machine {
    name: "powerpc",
    triple: "powerpc64le-unknown-linux-gnu",
    clang_flags: &["-mcpu=pwr8", "-Wno-deprecated-altivec-src-compat"],
    llc_flags: &["-mcpu=pwr8"],
    resume_flag: "-start-after=ppc-isel",
    baseline_flag: "-start-before=ppc-isel",
    helpers: Some((
        "/usr/lib/gcc-cross/powerpc64le-linux-gnu/12/libgcc.a",
        "libgcc-12-dev-ppc64el-cross",
    )),
    libc: Some(Libc { root: "/usr/powerpc64le-linux-gnu", package: "libc6-dev-ppc64el-cross" }),
    runner: qemu("qemu-ppc64le"),
    ..USUAL
};

/// The tutorial's target.
pub const RISCV: Machine = Machine {
    name: "riscv",
    triple: "riscv64-unknown-linux-gnu",
    selector: Some(crate::cargo::example_binary),
    clang_flags: &["-march=rv64imfd", "-mabi=lp64d"],
    llc_flags: &["-mattr=+m,+f,+d", "-target-abi=lp64d"],
    resume_flag: "-start-after=riscv-isel",
    baseline_flag: "-start-before=riscv-isel",
    gnu_linker: Some(Tool::new("riscv64-linux-gnu-ld", "binutils-riscv64-linux-gnu")),
    runner: qemu("qemu-riscv64"),
    ..USUAL
};

pub const SPARC: Machine = Machine {
    name: "sparc",
    triple: "sparc-unknown-linux-gnu",
    clang_flags: &["-mcpu=v8"],
    llc_flags: &["-mcpu=v8"],
    resume_flag: "-start-after=sparc-isel",
    baseline_flag: "-start-before=sparc-isel",
    linker: Tool::new("sparc64-linux-gnu-ld", "binutils-sparc64-linux-gnu"),
    linker_flags: &["-static", "-z", "noexecstack", "-m", "elf32_sparc"],
    runner: qemu("qemu-sparc"),
    traps_unaligned: true,
    ..USUAL
};

pub const SYSTEMZ: Machine = Machine {
    name: "systemz",
    triple: "s390x-unknown-linux-gnu",
    clang_flags: &["-march=z13"],
    llc_flags: &["-mcpu=z13"],
    resume_flag: "-start-after=systemz-isel",
    baseline_flag: "-start-before=systemz-isel",
    helpers: Some(("/usr/lib/gcc-cross/s390x-linux-gnu/12/libgcc.a", "libgcc-12-dev-s390x-cross")),
    libc: Some(Libc { root: "/usr/s390x-linux-gnu", package: "libc6-dev-s390x-cross" }),
    runner: qemu("qemu-s390x"),
    ..USUAL
};

/// Gives a module the system calls of `support/runtime.c`, and runs it.
const WASM_HOST: &str = "
    const fs = require('fs'), code = new WebAssembly.Module(fs.readFileSync(process.argv[1]));
    const system_call = (number, a, b, c) =>
        number == 1 ? process.exit(a) : transfer(number == 3, a, new Uint8Array(guest.memory.buffer, b, c));
    const transfer = (reads, file, bytes) => {
        try { return reads ? fs.readSync(file, bytes) : fs.writeSync(file, bytes) }
        catch (error) { if (error.code == 'EAGAIN') return 0; throw error }
    };
    const guest = new WebAssembly.Instance(code, { host: { system_call } }).exports;
    guest.exit(guest.main(0, 0));";

pub const WASM: Machine = Machine {
    name: "wasm",
    triple: "wasm32-unknown-unknown",
    clang_flags: &["-mcpu=generic", "-msimd128", "-Wno-unsupported-visibility"],
    // llc adds its features to each function's, and that changes signatures.
    select_flags: &["--features=+simd128"],
    llc_flags: &["-mcpu=generic", "-mattr=+simd128"],
    resume_flag: "-start-before=finalize-isel",
    baseline_flag: "-start-before=wasm-isel",
    linker: Tool::new("wasm-ld-22", "lld-22"),
    linker_flags: &[
        "--no-entry",
        "--export=main",
        "--export=exit",
        "--fatal-warnings",
        "--stack-first",
        "-zstack-size=8388608",
    ],
    runner: Tool::new("node", "nodejs"),
    runner_flags: &["--stack-size=7000", "-e", WASM_HOST],
    ..USUAL
};

const X86_64_HEADERS: &str = "-idirafter/usr/include/x86_64-linux-gnu";

pub const X86_64: Machine = Machine {
    name: "x86-64",
    triple: "x86_64-unknown-linux-gnu",
    // As in the native build.
    clang_flags: &["-march=x86-64", "-mcx16", "-funsigned-char", X86_64_HEADERS],
    llc_flags: &["-mcpu=x86-64", "-mattr=+cx16"],
    resume_flag: "-start-after=x86-isel",
    baseline_flag: "-start-before=x86-isel",
    gnu_linker: Some(Tool::new("x86_64-linux-gnu-ld", "binutils-x86-64-linux-gnu")),
    helpers: Some(("/usr/lib/gcc/x86_64-linux-gnu/12/libgcc.a", "libgcc-12-dev")),
    libc: Some(Libc { root: "/usr", package: "libc6-dev" }),
    runner: qemu("qemu-x86_64"),
    runner_flags: &["-cpu", "max"],
    host_is_one: || cfg!(target_arch = "x86_64"),
    is_like_native: true,
    ..USUAL
};

pub const X86_64_V3: Machine = Machine {
    name: "x86-64-v3",
    clang_flags: &["-march=x86-64-v3", "-funsigned-char", X86_64_HEADERS],
    llc_flags: &["-mcpu=x86-64-v3"],
    host_is_one: || {
        cfg_select! {
            target_arch = "x86_64" => is_x86_feature_detected!("avx2") && is_x86_feature_detected!("bmi2"),
            _ => false,
        }
    },
    level: Level::O3,
    ..X86_64
};

const fn qemu(name: &'static str) -> Tool {
    Tool::new(name, "qemu-user")
}

/// How to build and run a program for one target.
#[derive(Debug)]
pub struct Machine {
    pub name: &'static str,
    pub triple: &'static str,
    /// Gives the command that selects for it, if that is not `isel`.
    pub selector: Option<fn() -> Result<&'static Path>>,
    pub clang_flags: &'static [&'static str],
    /// More flags for clang, in programs that have no C library.
    pub freestanding_flags: &'static [&'static str],
    /// What a program may ask for by name, and the flag that tells clang.
    pub features: &'static [(&'static str, &'static str)],
    pub select_flags: &'static [&'static str],
    pub llc_flags: &'static [&'static str],
    /// Makes llc start right after its selector.
    pub resume_flag: &'static str,
    /// Makes llc start at its selector, without its IR passes.
    pub baseline_flag: &'static str,
    /// Links programs that have no C library. Clang links the others.
    pub linker: Tool,
    pub linker_flags: &'static [&'static str],
    /// A machine has one if `isel` makes its objects. Those must suit both linkers.
    pub gnu_linker: Option<Tool>,
    /// The archive of the helpers that compiled code calls, and its Debian package. Without
    /// one, they come from `support/helpers.c`.
    pub helpers: Option<(&'static str, &'static str)>,
    /// Without a C library, only freestanding programs run.
    pub libc: Option<Libc>,
    pub runner: Tool,
    pub runner_flags: &'static [&'static str],
    /// It stops at an access that is not aligned.
    pub traps_unaligned: bool,
    /// Any program prints on it what it prints on this computer.
    pub is_like_native: bool,
    /// This computer runs its programs by itself.
    pub host_is_one: fn() -> bool,
    /// That of the few programs that every machine runs by default.
    pub level: Level,
    /// It runs all programs by default, on the native route.
    pub is_thorough: bool,
}

/// A machine's C library.
#[derive(Debug)]
pub struct Libc {
    /// The folder that holds `include` and `lib`.
    pub root: &'static str,
    pub package: &'static str,
}

impl Machine {
    /// The command that selects for it.
    pub(crate) fn isel(&self) -> Result<&'static Path> {
        self.selector.unwrap_or(crate::cargo::isel_binary)()
    }

    /// What runs a program, less the executable.
    pub fn launcher(&self) -> Result<Command> {
        if (self.host_is_one)() { Ok(Command::new("env")) } else { self.emulator() }
    }

    /// The same, even if this computer could do without.
    pub(crate) fn emulator(&self) -> Result<Command> {
        let mut emulator = self.runner.command()?;
        emulator.args(self.runner_flags);
        if let Some(libc) = &self.libc {
            emulator.args(["-L", libc.root]);
        }
        Ok(emulator)
    }

    pub fn is_emulated_by_qemu(&self) -> bool {
        self.runner.package == "qemu-user"
    }

    /// The CPU and features of its flags for llc and of `more`, as the attributes of a function.
    pub(crate) fn ir_attributes(&self, more: &[&str]) -> String {
        let values = |prefix| {
            let flags = self.llc_flags.iter().chain(more);
            flags.filter_map(|flag| flag.strip_prefix(prefix)).collect::<Vec<_>>().join(",")
        };
        format!(r#""target-cpu"="{}" "target-features"="{}""#, values("-mcpu="), values("-mattr="))
    }

    /// The exact list of the programs that it cannot run.
    pub(crate) fn lacking_list(&self, backend: Backend) -> String {
        format!("programs/{}{}", backend.prefix(), self.name)
    }

    pub(crate) fn feature_flag(&self, feature: &str) -> Option<&'static str> {
        let found = self.features.iter().find(|(name, _)| *name == feature);
        found.map(|&(_, flag)| flag)
    }
}
