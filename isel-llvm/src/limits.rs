//! What the reader refuses at once. Each limit is well above what compilers emit.

/// How deep types may nest, and how deep constants may.
pub const MAX_NESTING: u32 = 128;
/// The most scalars in an aggregate that is used as a value.
pub const MAX_LEAVES: u32 = 1024;
/// The most bytes in an aggregate that is used as a value.
pub const MAX_VALUE_SIZE: u64 = 1 << 16;
/// The most bits in a vector.
pub const MAX_VECTOR_BITS: u64 = 1 << 17;
/// The largest type, in bytes.
pub const MAX_TYPE_SIZE: u64 = 1 << 60;
/// The largest alignment, in bytes.
pub const MAX_ALIGN: u64 = 1 << 31;
/// The longest `memcpy.inline` or `memset.inline`, in bytes.
pub const MAX_INLINE_LENGTH: u64 = 1 << 16;
/// The longest input, in bytes: places in it are 32-bit offsets.
pub const MAX_INPUT: usize = u32::MAX as usize - 1;
/// How many calls up a frame or a return address may be asked for.
pub const MAX_FRAME_DEPTH: i64 = 1 << 10;
/// How deep the entries of debug information may nest.
pub const MAX_DEBUG_DEPTH: u32 = 1 << 10;
