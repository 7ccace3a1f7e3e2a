//! Programs that others wrote, each with a driver from `real/` that makes it work.

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::cargo::{fetch, own};
use crate::compile::llvm_ir;
use crate::machine::Machine;
use crate::program::{Level, Linkage, Oracle, Program, Source};
use crate::tool::require;

const ZLIB_FILES: &[&str] = &[
    "adler32.c",
    "compress.c",
    "crc32.c",
    "deflate.c",
    "infback.c",
    "inffast.c",
    "inflate.c",
    "inftrees.c",
    "trees.c",
    "uncompr.c",
    "zutil.c",
];

const LUA_FILES: &str = "lapi lauxlib lbaselib lcode lcorolib lctype ldebug ldo ldump lfunc lgc llex lmem lobject \
    lopcodes lparser lstate lstring lstrlib ltable ltablib ltm lundump lvm lzio";

/// Without vectors, as the benchmarks take them.
pub fn all() -> Result<Vec<Program>> {
    Ok(vec![sqlite()?, zlib()?, xxhash()?])
}

/// An interpreter, a program that computes with floats, and one in C++, as `-O2` makes them.
pub fn varied() -> Result<Vec<Program>> {
    let with_vectors = |program| Program { is_scalar: false, ..program };
    Ok([lua()?, stb()?, json()?].map(with_vectors).into())
}

/// The programs by which the code for a machine is judged.
pub fn measured(machine: &Machine) -> Result<Vec<Program>> {
    if !machine.is_like_native {
        return freestanding();
    }
    // A machine that is there for its vector unit is judged with vectors.
    let is_judged = |program: &Program| program.level == machine.level;
    let vectorized = all()?.iter().flat_map(Program::vectorized).filter(is_judged).collect();
    if machine.level == Level::O3 { Ok(vectorized) } else { all() }
}

/// zlib and xxHash with vectors, and without a C library.
pub fn freestanding() -> Result<Vec<Program>> {
    let alone = |program: Program| Program {
        name: format!("{}-freestanding/O2", program.name),
        linkage: Linkage::Freestanding,
        is_scalar: false,
        // xxHash's own vector code needs intrinsics that no target has all of. It reads each word
        // with a `memcpy`, which it counts on the compiler to know.
        sources: program
            .sources
            .iter()
            .map(|own| own.clone().with_flags(["-DXXH_VECTOR=0", "-fbuiltin"]))
            .collect(),
        ..program
    };
    Ok(vec![alone(zlib()?), alone(xxhash()?)])
}

pub fn sqlite() -> Result<Program> {
    let folder = fetch("libsqlite3-sys")?.join("sqlite3");
    let library = Source::outside(folder.join("sqlite3.c"));
    Ok(program("sqlite", vec![library], &folder))
}

/// The IR of SQLite's amalgamation alone: the input for measuring speed.
pub fn sqlite_ir(machine: &Machine) -> Result<PathBuf> {
    let program = sqlite()?;
    llvm_ir(machine, &program, &program.sources[0])
}

pub fn zlib() -> Result<Program> {
    let folder = fetch("libz-sys")?.join("src/zlib");
    let source = |file| Source::outside(folder.join(file));
    let library = ZLIB_FILES.iter().map(source).collect();
    Ok(program("zlib", library, &folder))
}

pub fn xxhash() -> Result<Program> {
    let folder = Path::new("/usr/include");
    require(folder.join("xxhash.h"), "libxxhash-dev")?;
    let library = Source::outside(own("real/xxhash.c")).including(folder);
    Ok(program("xxhash", vec![library], folder))
}

fn lua() -> Result<Program> {
    let folder = fetch("lua-src")?.join("lua-5.4.9");
    // Else the clock and addresses would change what it executes.
    let steady = ["-Dluai_makeseed(L)=0", "-Dl_randomizePivot()=0"];
    let source = |name| Source::outside(folder.join(format!("{name}.c"))).with_flags(steady);
    Ok(program("lua", LUA_FILES.split_whitespace().map(source).collect(), &folder))
}

fn stb() -> Result<Program> {
    let folder = Path::new("/usr/include/stb");
    require(folder.join("stb_perlin.h"), "libstb-dev")?;
    let mut program =
        program("stb", vec![Source::outside(own("real/stb.c")).including(folder)], folder);
    // It prints exact sums, which fused products would change.
    program.sources.iter_mut().for_each(|own| own.flags.push("-ffp-contract=off".into()));
    Ok(program)
}

fn json() -> Result<Program> {
    require("/usr/include/nlohmann/json.hpp", "nlohmann-json3-dev")?;
    let source = Source::own(own("real/json.cpp")).with_flags(["-fno-exceptions"]);
    Ok(Program {
        linkage: Linkage::Hosted,
        oracle: Oracle::Portable,
        ..Program::new("real/json", vec![source])
    })
}

fn program(name: &str, mut sources: Vec<Source>, headers: &Path) -> Program {
    let driver = Source::own(own(&format!("real/{name}_driver.c")));
    sources.push(driver.including(headers));
    Program {
        linkage: Linkage::Hosted,
        is_scalar: true,
        oracle: Oracle::Portable,
        ..Program::new(format!("real/{name}"), sources)
    }
}
