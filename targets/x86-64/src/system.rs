//! Hints, and the intrinsics that are no arithmetic.

isel_macros::patterns! { system:
    codes Prefetch { NTA = 0, T0 = 1, T1 = 2, T2 = 3 }
    codes Wait { PAUSE = 0xf3_90, LFENCE = 0x0f_ae_e8, MFENCE = 0x0f_ae_f0, SFENCE = 0x0f_ae_f8 }

    #[feature(prfchw)] {
        inst PREFETCHW(m: Memory) means prefetch(m, 1, 3, 1) encodes Int(0, 0x0f_0d, 1, m);
        rule prefetch_to_write: prefetch(m, 1, _, 1) => PREFETCHW(m);
    }
    for (NAME, LOCALITY) in [(NTA, 0), (T2, 1), (T1, 2), (T0, 3)] {
        inst [<PREFETCH NAME>](m: Memory) means prefetch(m, 0, LOCALITY, 1) encodes Int(0, 0x0f_18, Prefetch.NAME, m);
        rule prefetch_data: prefetch(m, _, LOCALITY, 1) => [<PREFETCH NAME>](m);
    }

    for (NAME, EXTENSION, OPCODE) in [(pause, sse2, PAUSE), (lfence, sse2, LFENCE), (mfence, sse2, MFENCE), (sfence, sse, SFENCE)] {
        #[intrinsic("llvm.x86", EXTENSION, NAME)] #[effect(other)]
        op NAME() means ();
        inst [<OPCODE _stated>] as OPCODE() = NAME() encodes Bytes(Wait.OPCODE);
    }

    #[feature(avx)] #[needs(avx)]
    for (NAME, OPCODE, BYTES) in [(vzeroupper, VZEROUPPER, 0xc5_f8_77), (vzeroall, VZEROALL, 0xc5_fc_77)] {
        #[intrinsic("llvm.x86.avx", NAME)] #[effect(other)]
        op NAME() means ();
        #[clobbers(ymm0, ymm1, ymm2, ymm3, ymm4, ymm5, ymm6, ymm7, ymm8, ymm9, ymm10, ymm11, ymm12, ymm13, ymm14, ymm15)]
        inst [<OPCODE _stated>] as OPCODE() = NAME() encodes Bytes(BYTES);
    }

    #[effect(other)] {
        #[intrinsic("llvm.x86.sse2.clflush")]
        op flush_line(address: ptr) opaque "it only changes the caches";
        inst CLFLUSH(m: Memory) = flush_line(m) encodes Int(0, 0x0f_ae, 7, m);
    }
}
