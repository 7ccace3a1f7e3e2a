//! Rounds of AES and SHA, and products without carries.

isel_macros::patterns! { cryptography: #[feature(neon)] {
    format Aes(op, d, n) = [0b01001110_00_10100, op: 5, 0b10, n: 5, d: 5];
    format ShaTwo(op, d, n) = [0b01011110_00_10100, op: 5, 0b10, n: 5, d: 5];
    format ShaThree(op, d, n, m) = [0b01011110_000, m: 5, 0b0, op: 3, 0b00, n: 5, d: 5];
    format Sha512(op, d, n, m) = [0b11001110_011, m: 5, 0b1000, op: 2, n: 5, d: 5];
    format Sha512Two(d, n) = [0b11001110_110_00000_1000_00, n: 5, d: 5];
    format FourVectors(op, d, n, m, a) = [0b110011100, op: 2, m: 5, 0b0, a: 5, n: 5, d: 5];
    format RotateXor(d, n, m, by) = [0b11001110_100, m: 5, by: 6, n: 5, d: 5];

    #[intrinsic("llvm.aarch64.neon.pmull.v8i16")]
    op pmull(a: v8i8, b: v8i8) -> v8i16 means clmul(zext(a), zext(b));
    inst PMULLv8i8(a: fpr64, b: fpr64) -> fpr128 = pmull(a, b) encodes ThreeDifferent(Shape.v8i8 + 0b1110, d, a, b);
    inst PMULLv16i8(a: fpr128, b: fpr128) -> fpr128 = pmull(high_half(a), high_half(b)) encodes ThreeDifferent(Shape.v16i8 + 0b1110, d, a, b);

    #[feature(aes)] #[needs(aes)] {
        #[intrinsic("llvm.aarch64.neon.pmull64")]
        op pmull64(a: i64, b: i64) -> v16i8 means bitcast(whole_clmul(a, b));
        inst PMULLv1i64(a: fpr64, b: fpr64) -> fpr128 means pmull64(bitcast(a: f64), bitcast(b: f64)) encodes ThreeDifferent(Shape.v1d + 0b1110, d, a, b);
        inst PMULLv2i64(a: fpr128, b: fpr128) -> fpr128 = pmull64(extract(a: v2i64, 1), extract(b: v2i64, 1))
            encodes ThreeDifferent(Shape.v2d + 0b1110, d, a, b);
        rule long_product: pmull64(a, b) => PMULLv1i64(FMOVXDr(a), FMOVXDr(b));
        rule long_product_of_lanes: pmull64(extract(a: v2i64, 0), extract(b: v2i64, 0)) => PMULLv1i64(a.dsub, b.dsub);

        for (NAME, MIX, OPCODE) in [(aese, aesmc, 4), (aesd, aesimc, 5)] {
            #[intrinsic("llvm.aarch64.crypto", NAME)]
            op NAME(state: v16i8, key: v16i8) -> v16i8 opaque "it is a round of a cipher";
            inst [<NAME:upper rr>](state: fpr128, key: fpr128) -> tied state = NAME(state, key) encodes Aes(OPCODE, d, key);
            #[intrinsic("llvm.aarch64.crypto", MIX)]
            op MIX(state: v16i8) -> v16i8 opaque "it is a round of a cipher";
            inst [<MIX:upper rr>](state: fpr128) -> fpr128 = MIX(state) encodes Aes(OPCODE + 2, d, state);
        }
    }

    #[feature(sha2)] #[needs(sha2)] {
        #[intrinsic("llvm.aarch64.crypto.sha1h")]
        op sha1h(x: i32) -> i32 = rotr(x, 2);
        for (NAME, OPCODE) in [(sha1c, 0), (sha1p, 1), (sha1m, 2)] {
            #[intrinsic("llvm.aarch64.crypto", NAME)]
            op NAME(state: v4i32, last: i32, words: v4i32) -> v4i32 opaque "it is a round of a hash";
            inst [<NAME:upper rrr>](state: fpr128, last: fpr32, words: fpr128) -> tied state means NAME(state, bitcast(last), words)
                encodes ShaThree(OPCODE, d, last, words);
            rule round: NAME(state, last, words) => [<NAME:upper rrr>](state, FMOVWSr(last), words);
        }
        for (NAME, OPCODE) in [(sha1su0, 3), (sha256h, 4), (sha256h2, 5), (sha256su1, 6)] {
            #[intrinsic("llvm.aarch64.crypto", NAME)]
            op NAME(a: v4i32, b: v4i32, c: v4i32) -> v4i32 opaque "it is a round of a hash";
            inst [<NAME:upper rrr>](a: fpr128, b: fpr128, c: fpr128) -> tied a = NAME(a, b, c) encodes ShaThree(OPCODE, d, b, c);
        }
        for (NAME, OPCODE) in [(sha1su1, 1), (sha256su0, 2)] {
            #[intrinsic("llvm.aarch64.crypto", NAME)]
            op NAME(a: v4i32, b: v4i32) -> v4i32 opaque "it is a round of a hash";
            inst [<NAME:upper rr>](a: fpr128, b: fpr128) -> tied a = NAME(a, b) encodes ShaTwo(OPCODE, d, b);
        }
    }

    for S in [s, u] {
        #[intrinsic("llvm.aarch64.crypto", [<eor3 S>])]
        op [<eor3 S>]<T: int>(a: T, b: T, c: T) -> T = xor(xor(a, b), c);
        for V in [v16i8, v8i16, v4i32, v2i64] {
            #[intrinsic("llvm.aarch64.crypto", [<bcax S>], V)]
            op [<bcax S V>](a: V, b: V, c: V) -> V = xor(a, and(b, vnot(c)));
        }
    }
    #[feature(sha3)] #[needs(sha3)] {
        inst EOR3(a: fpr128, b: fpr128, c: fpr128) -> fpr128 = xor(xor(a, b), c) encodes FourVectors(0, d, a, b, c);
        inst BCAX(a: fpr128, b: fpr128, c: fpr128) -> fpr128 means xor(a, and(b, vnot(c))): v16i8 encodes FourVectors(1, d, a, b, c);
        rule clear_and_flip: xor(a, and(b, vnot(c))): T => BCAX(a, b, c);
        #[intrinsic("llvm.aarch64.crypto.rax1")]
        op rax1(a: v2i64, b: v2i64) -> v2i64 means xor(a, rotl(b, splat(1)));
        inst RAX1(a: fpr128, b: fpr128) -> fpr128 = rax1(a, b) encodes Sha512(3, d, a, b);
        #[intrinsic("llvm.aarch64.crypto.xar")]
        op xar(a: v2i64, b: v2i64, by: const i64) -> v2i64 = rotr(xor(a, b), splat(by));
        inst XAR(a: fpr128, b: fpr128, by: Left64) -> fpr128 = xar(a, b, by) encodes RotateXor(d, a, b, by);
        for (NAME, OPCODE) in [(sha512h, 0), (sha512h2, 1), (sha512su1, 2)] {
            #[intrinsic("llvm.aarch64.crypto", NAME)]
            op NAME(a: v2i64, b: v2i64, c: v2i64) -> v2i64 opaque "it is a round of a hash";
            inst [<NAME:upper>](a: fpr128, b: fpr128, c: fpr128) -> tied a = NAME(a, b, c) encodes Sha512(OPCODE, d, b, c);
        }
        #[intrinsic("llvm.aarch64.crypto.sha512su0")]
        op sha512su0(a: v2i64, b: v2i64) -> v2i64 opaque "it is a round of a hash";
        inst SHA512SU0(a: fpr128, b: fpr128) -> tied a = sha512su0(a, b) encodes Sha512Two(d, b);
    }
}}
