//! The intrinsics on integers: fields of bits, carries, checksums and the time stamp.

isel_macros::patterns! { word_intrinsics:
    for (N, T, GPR, BITS) in [(32, i32, gr32, "32"), (64, i64, gr64, "64")] {
        #[feature(bmi2)] #[needs(bmi2)]
        for (NAME, OPCODE) in [(pdep, 0xf2_0f_38_f5), (pext, 0xf3_0f_38_f5)] {
            #[intrinsic("llvm.x86.bmi", NAME, BITS)]
            op [<NAME N>](x: T, mask: T) -> T opaque "no operation moves each bit by its own amount";
            inst [<NAME:upper N rr>](x: GPR, mask: GPR) -> GPR = [<NAME N>](x, mask) encodes Vex(N, OPCODE, d, x, mask);
        }
        fragment [<lowest N>](x, count) = select(icmp<ult>(count: T, N), and(x, not(shl(-1, count))), x);
        #[intrinsic("llvm.x86.bmi.bzhi", BITS)]
        op [<keep_low N>](x: T, count: T) -> T = [<lowest N>](x, and(count, 0xff));
        #[feature(bmi2)]
        rule keep_low: [<keep_low N>](x, count) => [<BZHI N rr>](x, count);
        #[intrinsic("llvm.x86.bmi.bextr", BITS)]
        op [<field N>](x: T, control: T) -> T = {
            let start = and(control, 0xff);
            [<keep_low N>](select(icmp<ult>(start, N), srl(x, start), 0), srl(control, 8))
        };
        #[feature(bmi)]
        inst [<BEXTR N rr>](x: GPR, control: GPR) -> (GPR, _: eflags) = [<field N>](x, control) encodes Vex(N, 0x0f_38_f7, d, control, x);

        for (NAME, OP, CARRIES) in [(addcarry, add, uadd_overflow), (subborrow, sub, usub_overflow)] {
            #[intrinsic("llvm.x86", NAME, BITS)]
            op [<NAME N>](carry: i8, a: T, b: T) -> (i8, T) = {
                let (first, one) = (OP(a, b), zext(icmp<ne>(carry, 0)): T);
                (or(CARRIES(a, b), CARRIES(first, one)), OP(first, one))
            };
        }
    }

    #[feature(crc32)] #[needs(crc32)] {
        #[intrinsic("llvm.x86.sse42.crc32.32.8")]
        op crc_8(sum: i32, x: i8) -> i32 means crc_byte(xor(sum, zext(x)), 0x82f6_3b78);
        #[intrinsic("llvm.x86.sse42.crc32.32.16")]
        op crc_16(sum: i32, x: i16) -> i32 means crc_8(crc_8(sum, trunc(x)), trunc(srl(x, 8)));
        #[intrinsic("llvm.x86.sse42.crc32.32.32")]
        op crc_32(sum: i32, x: i32) -> i32 means crc_16(crc_16(sum, trunc(x)), trunc(srl(x, 16)));
        #[intrinsic("llvm.x86.sse42.crc32.64.64")]
        op crc_64(sum: i64, x: i64) -> i64 means zext(crc_32(crc_32(trunc(sum), trunc(x)), trunc(srl(x, 32))));
        inst CRC32r32r8(sum: gr32, x: gr8) -> tied sum = crc_8(sum, x) encodes Int(0, 0xf2_0f_38_f0, sum, x);
        inst CRC32r32r16(sum: gr32, x: gr16) -> tied sum = crc_16(sum, x) encodes [Bytes(0x66), Int(0, 0xf2_0f_38_f1, sum, x)];
        inst CRC32r32r32(sum: gr32, x: gr32) -> tied sum = crc_32(sum, x) encodes Int(0, 0xf2_0f_38_f1, sum, x);
        inst CRC32r64r64(sum: gr64, x: gr64) -> tied sum = crc_64(sum, x) encodes Int(64, 0xf2_0f_38_f1, sum, x);
    }

    #[effect(other)] {
        inst RDTSC() -> (rax, rdx) opaque "it reads the time" encodes Bytes(0x0f_31);
        op read_time() -> (i64, i64) opaque "it reads the time";
        rule read_time: read_time() => RDTSC();
        for (NAME, OP) in [("llvm.x86.rdtsc", time_stamp), ("llvm.readcyclecounter", cycles)] {
            #[intrinsic(NAME)]
            op OP() -> i64 opaque "it reads the time";
            expand join_time: OP() => {
                let (low, high) = read_time();
                or(low, shl(high, 32))
            };
        }
    }
}
