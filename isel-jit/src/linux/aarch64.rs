//! An AArch64 host.

use crate::host::Host;
use isel_codegen::__private::Stub;
use isel_core::Error;
use std::arch::is_aarch64_feature_detected as has;
use std::sync::Once;

/// The functions for atomic operations are in no shared library.
pub const FEATURES_FOR_IR: &str = "-outline-atomics";

/// `ldr x16, .+8; br x16`, for `R_AARCH64_JUMP26` and `R_AARCH64_CALL26`.
const STUB: Stub = Stub { code: [0x50, 0, 0, 0x58, 0, 0x02, 0x1f, 0xd6], calls: &[282, 283] };

pub fn host() -> Result<Host, Error> {
    Host::new(&isel_aarch64::AARCH64, &[("lse", has!("lse")), ("lse2", has!("lse2"))], STUB)
}

/// Makes new code visible to the instruction fetch of every thread.
#[allow(unsafe_code)]
pub fn flush(code: &[u8]) {
    static REGISTERED: Once = Once::new();
    let range = code.as_ptr_range();
    // SAFETY: the range is mapped.
    unsafe { clear_cache::clear_cache(range.start, range.end) };
    // Another core may have fetched ahead, from what was mapped here before. Kernels before 4.16
    // refuse this, and then only an interrupt ends that.
    // SAFETY: the call takes no address.
    let barrier = |command: i32| _ = unsafe { libc::syscall(libc::SYS_membarrier, command, 0, 0) };
    REGISTERED.call_once(|| barrier(libc::MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED_SYNC_CORE));
    barrier(libc::MEMBARRIER_CMD_PRIVATE_EXPEDITED_SYNC_CORE);
}
