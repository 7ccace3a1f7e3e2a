//! An x86-64 host.

use crate::host::Host;
use isel_codegen::__private::Stub;
use isel_core::Error;
use std::arch::is_x86_feature_detected as has;

pub const FEATURES_FOR_IR: &str = "";

/// `jmp *2(%rip); ud2`, for `R_X86_64_PLT32`.
const STUB: Stub = Stub { code: [0xff, 0x25, 2, 0, 0, 0, 0x0f, 0x0b], calls: &[4] };

pub fn host() -> Result<Host, Error> {
    let features = [
        ("pic", true),
        ("sse3", has!("sse3")),
        ("ssse3", has!("ssse3")),
        ("sse4.1", has!("sse4.1")),
        ("sse4.2", has!("sse4.2")),
        ("crc32", has!("sse4.2")),
        ("avx", has!("avx")),
        ("avx2", has!("avx2")),
        ("fma", has!("fma")),
        ("f16c", has!("f16c")),
        ("popcnt", has!("popcnt")),
        ("cx16", has!("cmpxchg16b")),
        ("bmi", has!("bmi1")),
        ("bmi2", has!("bmi2")),
        ("lzcnt", has!("lzcnt")),
        ("movbe", has!("movbe")),
    ];
    Host::new(&isel_x86_64::X86_64, &features, STUB)
}

/// The caches of instructions follow every write.
pub fn flush(_: &[u8]) {}
