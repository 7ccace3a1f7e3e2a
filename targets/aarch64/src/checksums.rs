//! Cyclic redundancy checks.

isel_macros::patterns! { checksums: #[feature(crc)] #[needs(crc)] {
    for (NAME, UPPER, OPCODE, POLYNOMIAL) in [(crc32, CRC32, 0b010000, 0xedb8_8320), (crc32c, CRC32C, 0b010100, 0x82f6_3b78)] {
        #[intrinsic("llvm.aarch64", [<NAME b>])]
        op [<NAME b>](sum: i32, x: i32) -> i32 means crc_byte(xor(sum, and(x, 0xff)), POLYNOMIAL);
        #[intrinsic("llvm.aarch64", [<NAME h>])]
        op [<NAME h>](sum: i32, x: i32) -> i32 means [<NAME b>]([<NAME b>](sum, x), srl(x, 8));
        #[intrinsic("llvm.aarch64", [<NAME w>])]
        op [<NAME w>](sum: i32, x: i32) -> i32 means [<NAME h>]([<NAME h>](sum, x), srl(x, 16));
        #[intrinsic("llvm.aarch64", [<NAME x>])]
        op [<NAME x>](sum: i32, x: i64) -> i32 means [<NAME w>]([<NAME w>](sum, trunc(x)), trunc(srl(x, 32)));
        for (SIZE, LOG, R, GPR) in [(b, 0, W, gpr32), (h, 1, W, gpr32), (w, 2, W, gpr32), (x, 3, X, gpr64)] {
            inst [<UPPER SIZE:upper rr>](sum: gpr32, data: GPR) -> gpr32 = [<NAME SIZE>](sum, data)
                encodes TwoSources(Wide.R, OPCODE + LOG, d, sum, data);
        }
    }
}}
