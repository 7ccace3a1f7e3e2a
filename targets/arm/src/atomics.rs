//! Exchanges, which stand between barriers, and the register pairs of 64-bit ones.

isel_macros::patterns! { atomics:
    inst DMB(domain: Int32 = 11) = fence();

    for (MEMORY, BITS) in [(i8, 8), (i16, 16), (i32, 32)] {
        // `llc` turns this into a loop after register allocation, so no spill can break the reservation.
        #[clobbers(cpsr)]
        inst [<CMP_SWAP_ BITS>](address: gprnopc, expected: gprnopc, new: gprnopc) -> (early gprnopc, temporary gprnopc)
            means cmpxchg<MEMORY, relaxed>(address, expected, new);
    }
    // The loop extends the expected value in its own register, which must change nothing.
    fragment Expected8(x) = y with x = and(y, 0xff);
    fragment Expected16(x) = y with x = and(y, 0xffff);
    fragment Expected32(x) = x;
    for (MEMORY, BITS) in [(i8, 8), (i16, 16), (i32, 32)] {
        rule relaxed_exchange: cmpxchg<MEMORY, relaxed>(address, [<Expected BITS>](expected), new) => [<CMP_SWAP_ BITS>](address, expected, new);
        rule exchange: cmpxchg<MEMORY>(address, [<Expected BITS>](expected), new) => {
            DMB();
            let old = [<CMP_SWAP_ BITS>](address, expected, new);
            DMB();
            old
        };
    }

    for (MEMORY, SIZE) in [(i8, "b"), (i16, "h"), (i32, "")] {
        for (NAME, OP, STEP) in [
            (ADD, atomic_add, "add $1, $0, $4"), (SUB, atomic_sub, "sub $1, $0, $4"), (AND, atomic_and, "and $1, $0, $4"),
            (OR, atomic_or, "orr $1, $0, $4"), (XOR, atomic_xor, "eor $1, $0, $4"), (SWAP, atomic_swap, "mov $1, $4"),
            (NAND, atomic_nand, "and $1, $0, $4\nmvn $1, $1"),
        ] {
            #[clobbers(cpsr)] #[assembly("1: ldrex", SIZE, " $0, [$3]\n", STEP, "\nstrex", SIZE, " $2, $1, [$3]\ncmp $2, #0\nbne 1b")]
            inst [<UPDATE_ NAME _ MEMORY>](address: gprnopc, x: gprnopc) -> (early gprnopc, temporary gprnopc, temporary gprnopc)
                = OP<MEMORY, relaxed>(address, x);
            rule update: OP<MEMORY>(address, x) => {
                DMB();
                let old = [<UPDATE_ NAME _ MEMORY>](address, x);
                DMB();
                old
            };
        }
        #[effect(update)] {
            #[intrinsic("llvm.arm.ldrex.p0", MEMORY)]
            op [<load_exclusive_ MEMORY>](address: ptr) -> i32 opaque "it takes a reservation";
            #[intrinsic("llvm.arm.strex.p0", MEMORY)]
            op [<store_exclusive_ MEMORY>](x: i32, address: ptr) -> i32 opaque "it needs a reservation";
        }
    }
    #[ends("14, $noreg")]
    for (MEMORY, LOAD, STORE) in [(i8, LDREXB, STREXB), (i16, LDREXH, STREXH), (i32, LDREX, STREX)] {
        inst LOAD(address: gprnopc) -> gprnopc = [<load_exclusive_ MEMORY>](address);
        inst STORE(x: gprnopc, address: gprnopc) -> early gprnopc = [<store_exclusive_ MEMORY>](x, address);
    }

    fragment low_word(pair) = trunc(pair: i64): i32;
    fragment high_word(pair) = trunc(srl(pair: i64, 32)): i32;
    #[clobbers(cpsr)]
    inst CMP_SWAP_64(address: gprpair, expected: gprpair, new: gprpair) -> (early gprpair, temporary gprpair) means {
        let (low, high) = cmpxchg_pair<relaxed>(low_word(address), low_word(expected), high_word(expected), low_word(new), high_word(new));
        build_pair(low, high): i64
    };
    rule exchange_pair: cmpxchg_pair(address, old_low, old_high, low, high) => {
        DMB();
        let old = CMP_SWAP_64(
            gprpair { gsub_0: address, ..undef },
            gprpair { gsub_0: old_low, gsub_1: old_high },
            gprpair { gsub_0: low, gsub_1: high },
        );
        DMB();
        (old.gsub_0, old.gsub_1)
    };

    #[duty(load_pair)] #[effect(other)]
    op load_pair(address: ptr) -> (i32, i32) means {
        let pair = load<seq_cst>(address): i64;
        (low_word(pair), high_word(pair))
    };
    #[ends("14, $noreg")]
    inst LOAD_PAIR as LDREXD(address: gprnopc) -> gprpair means load<relaxed>(address): i64;
    #[effect(other)]
    inst CLREX() means ();
    rule load_pair: load_pair(address) => {
        DMB();
        let pair = LOAD_PAIR(address);
        CLREX();
        DMB();
        (pair.gsub_0, pair.gsub_1)
    };

    #[effect(update)] {
        #[intrinsic("llvm.arm.ldrexd")]
        op load_exclusive_pair(address: ptr) -> (i32, i32);
        #[intrinsic("llvm.arm.strexd")]
        op store_exclusive_pair(low: i32, high: i32, address: ptr) -> i32;
        #[ends("14, $noreg")] {
            inst LDREXD(address: gprnopc) -> gprpair opaque "it takes a reservation";
            inst STREXD(x: gprpair, address: gprnopc) -> early gprnopc opaque "it needs a reservation";
        }
    }
    rule load_exclusive_pair: load_exclusive_pair(address) => {
        let pair = LDREXD(address);
        (pair.gsub_0, pair.gsub_1)
    };
    rule store_exclusive_pair: store_exclusive_pair(low, high, address) => STREXD(gprpair { gsub_0: low, gsub_1: high }, address);
}
