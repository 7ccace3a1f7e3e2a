//! Counts of bits, single bits, and the fields of BMI.

isel_macros::patterns! { bits:
    // The digit with an immediate. With a register, the opcode is `83` and 8 times that.
    codes BitTest { BT = 4, BTS = 5, BTR = 6, BTC = 7 }

    for (N, T, TOP, GPR) in [(32, i32, 31, gr32), (64, i64, 63, gr64)] {
        #[zeroes(gr64)] {
            inst [<BSWAP N r>](x: GPR) -> tied x = bswap(x) encodes Plus(N, 0x0f_c8, x);
            #[feature(popcnt)]
            inst [<POPCNT N rr>](x: GPR) -> (GPR, _: eflags) = ctpop(x) encodes Int(N, 0xf3_0f_b8, d, x);
            #[feature(lzcnt)]
            inst [<LZCNT N rr>](x: GPR) -> (GPR, _: eflags) = ctlz(x) encodes Int(N, 0xf3_0f_bd, d, x);

            #[feature(bmi)] {
                inst [<TZCNT N rr>](x: GPR) -> (GPR, _: eflags) = cttz(x) encodes Int(N, 0xf3_0f_bc, d, x);
                inst [<BLSMSK N rr>](x: GPR) -> (GPR, _: eflags) = xor(x, add(x, -1)) encodes Vex(N, 0x0f_38_f3, 2, d, x);
            }
            #[feature(bmi)] #[flags(examine)] {
                inst [<BLSR N rr>](x: GPR) -> (GPR, _: eflags) = and(x, add(x, -1)) encodes Vex(N, 0x0f_38_f3, 1, d, x);
                inst [<BLSI N rr>](x: GPR) -> (GPR, _: eflags) = and(x, neg(x)) encodes Vex(N, 0x0f_38_f3, 3, d, x);
                inst [<ANDN N rr>](a: GPR, b: GPR) -> (GPR, _: eflags) = and(not(a), b) encodes Vex(N, 0x0f_38_f2, d, a, b);
            }
            #[feature(bmi2)] {
                inst [<BZHI N rr>](x: GPR, n: GPR) -> (GPR, _: eflags) = [<bzhi N>](x, n) encodes Vex(N, 0x0f_38_f5, d, n, x);
                rule low_bits: and(x, [<LowMask N>](n)) => [<BZHI N rr>](x, n);
            }

            for (NAME, OP) in [(BTS, or), (BTC, xor)] {
                inst [<NAME N rr>](x: GPR, n: GPR) -> (tied x, _: eflags) means OP(x, shl(1, and(n, TOP)))
                    encodes Int(N, 0x0f_83 + 8 * BitTest.NAME, n, x);
                rule change_bit: OP(x, shl(1, [<Count N>](n))) => [<NAME N rr>](x, n);
            }
            inst [<BTR N rr>](x: GPR, n: GPR) -> (tied x, _: eflags) means and(x, not(shl(1, and(n, TOP))))
                encodes Int(N, 0x0f_b3, n, x);
            rule clear_bit: and(x, not(shl(1, [<Count N>](n)))) => [<BTR N rr>](x, n);
        }
        fragment [<LowMask N>](n) = add(shl(1, n: T), -1) | not(shl(-1, n: T));
        #[intrinsic("llvm.x86.bmi.bzhi", N)]
        op [<bzhi N>](x: T, n: T) -> T means {
            let kept = and(n, 0xff);
            select(icmp<ult>(kept, N), and(x, not(shl(-1, kept))), x)
        };
        unsupported no_bzhi: [<bzhi N>](_, _) => "it needs BMI2";

        inst [<BT N rr>](x: GPR, n: GPR) -> eflags means test_bit(x, and(n, TOP)) encodes Int(N, 0x0f_a3, n, x);
        inst [<BT N ri8>](x: GPR, n: [<Bit N>]) -> eflags = test_bit(x, n) encodes [Int(N, 0x0f_ba, BitTest.BT, x), Byte(n)];
        rule test_bit: test_bit(x, [<Count N>](n)) => [<BT N rr>](x, n);

        // A scan that finds no bit leaves its result's register as it was. The first is written as `TZCNT`, which
        // older processors run as `BSF`.
        inst [<BSF N rr>](none: GPR, x: GPR) -> (tied none, _: eflags)
            means select(and(icmp<eq>(x, 0), icmp<ne>(none, N)), undef, cttz(x)) encodes Int(N, 0xf3_0f_bc, d, x);
        inst [<BSR N rr>](none: GPR, x: GPR) -> (tied none, _: eflags) means select(icmp<eq>(x, 0), none, xor(ctlz(x), TOP))
            encodes Int(N, 0x0f_bd, d, x);
        rule trailing_zeros: cttz(x) => [<BSF N rr>](const N, x);
    }
    rule leading_zeros: ctlz(x) => XOR32ri(BSR32rr(const 63, x), 31);
    rule leading_zeros_wide: ctlz(x) => XOR64ri32(BSR64rr(const 127, x), 63);

    // No immediate holds these masks.
    for (NAME, OP) in [(BTS, or), (BTC, xor)] {
        inst [<NAME 64ri8>](x: gr64, n: Bit64) -> (tied x, _: eflags) means OP(x, shl(1, n))
            encodes [Int(64, 0x0f_ba, BitTest.NAME, x), Byte(n)];
        #[prefer(1)]
        rule change_high_bit: OP(x, const bit: i64) if bit.is_power_of_two() && !bit.fits_signed(32)
            => [<NAME 64ri8>](x, { bit.trailing_zeros() });
    }
    inst BTR64ri8(x: gr64, n: Bit64) -> (tied x, _: eflags) means and(x, not(shl(1, n)))
        encodes [Int(64, 0x0f_ba, BitTest.BTR, x), Byte(n)];
    #[prefer(1)]
    rule clear_high_bit: and(x, const mask: i64) if (!mask).is_power_of_two() && !mask.fits_signed(32)
        => BTR64ri8(x, { (!mask).trailing_zeros() });

    for (NARROW, BITS) in [(i8, 8), (i16, 16)] {
        expand count_narrow: ctpop(x: NARROW) => trunc(ctpop(zext(x): i32));
        expand leading_narrow: ctlz(x: NARROW) => trunc(add(ctlz(zext(x): i32), { BITS - 32 }));
        expand trailing_narrow: cttz(x: NARROW) => trunc(cttz(or(zext(x): i32, { 1 << BITS })));
    }
}
