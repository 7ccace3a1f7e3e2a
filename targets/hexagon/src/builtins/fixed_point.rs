//! Intrinsics that saturate, round, work on halves of words, or shift either way.

isel_macros::patterns! { fixed_point:
    fragment long(x) = sext(x: i32): i64;
    fragment saturated(x) = trunc(smax(smin(x: i64, 0x7fff_ffff), -0x8000_0000)): i32;
    fragment saturated_half(x) = smax(smin(x: i32, 0x7fff), -0x8000);

    #[clobbers(usr_ovf)]
    for (OPERANDS, FIELDS, ARGUMENTS, RESULT, CLASS, ROWS) in [
        ((a: i32), (a: intregs), (a), i32, intregs, [
            (A2_sath, saturated_half(a)), (A2_satb, smax(smin(a, 127), -128)), (A2_satuh, smax(smin(a, 0xffff), 0)),
            (A2_satub, smax(smin(a, 0xff), 0)), (A2_negsat, ssub_sat(0, a)), (A2_abssat, saturated(abs(long(a)))),
        ]),
        ((a: i64), (a: doubleregs), (a), i32, intregs, [(A2_sat, saturated(a))]),
        ((a: i64, b: i64), (a: doubleregs, b: doubleregs), (a, b), i64, doubleregs, [(A2_addpsat, sadd_sat(a, b))]),
        ((a: i32, b: i32), (a: intregs, b: intregs), (a, b), i32, intregs, [
            (A2_addsat, sadd_sat(a, b)), (A2_subsat, ssub_sat(a, b)), (M2_mpy_up_s1_sat, saturated(sra(mul(long(a), long(b)), 31))),
            (M2_hmmpyl_s1, saturated(sra(mul(long(a), long(signed_l(b))), 15))), (M2_hmmpyh_s1, saturated(sra(mul(long(a), long(signed_h(b))), 15))),
        ]),
    ] {
        for (NAME, MEANING) in ROWS {
            #[intrinsic("llvm.hexagon", NAME)]
            op [<builtin_ NAME>] OPERANDS -> RESULT means MEANING;
            inst NAME FIELDS -> CLASS = [<builtin_ NAME>] ARGUMENTS;
        }
    }

    for OP in [add, sub] {
        for (PLACE, HALVES, PLACED) in [(l16, [(ll, l, l), (hl, l, h)], signed_l), (h16, [(ll, l, l), (lh, l, h), (hl, h, l), (hh, h, h)], raised_half)] {
            for (NAME, A, B) in HALVES {
                for (STEM, LIMITED, CLOBBERED) in [(A2_ OP h_ PLACE, unchanged, ()), (A2_ OP h_ PLACE _sat, saturated_half, (usr_ovf))] {
                    #[intrinsic("llvm.hexagon", [<STEM>], NAME)]
                    op [<builtin_ STEM _ NAME>](a: i32, b: i32) -> i32 means PLACED(LIMITED(OP([<signed_ A>](a), [<signed_ B>](b))));
                    #[clobbers CLOBBERED]
                    inst [<BUILTIN_ STEM _ NAME>] as [<STEM _ NAME>](a: intregs, b: intregs) -> intregs = [<builtin_ STEM _ NAME>](a, b);
                }
            }
        }
    }
    fragment raised_half(x) = shl(x: i32, 16);

    fragment wrapped(x) = trunc(x: i64): i32;
    for (A, B) in [(l, l), (l, h), (h, l), (h, h)] {
        for (S, SCALE) in [(s0, 0), (s1, 1)] {
            fragment [<signed_ A B S>](a, b) = shl(long(mul([<signed_ A>](a), [<signed_ B>](b))), SCALE);
            fragment [<unsigned_ A B S>](a, b) = shl(zext(mul([<unsigned_ A>](a), [<unsigned_ B>](b))): i64, SCALE);
            for (STEM, SIGN, ROUNDING, T, CLASS, FINISH, CLOBBERED) in [
                (M2_mpy, signed, 0, i32, intregs, wrapped, ()), (M2_mpy_rnd, signed, 0x8000, i32, intregs, wrapped, ()),
                (M2_mpy_sat, signed, 0, i32, intregs, saturated, (usr_ovf)), (M2_mpy_sat_rnd, signed, 0x8000, i32, intregs, saturated, (usr_ovf)),
                (M2_mpyd, signed, 0, i64, doubleregs, unchanged, ()), (M2_mpyd_rnd, signed, 0x8000, i64, doubleregs, unchanged, ()),
                (M2_mpyu, unsigned, 0, i32, intregs, wrapped, ()), (M2_mpyud, unsigned, 0, i64, doubleregs, unchanged, ()),
            ] {
                #[intrinsic("llvm.hexagon", [<STEM>], [<A B>], S)]
                op [<builtin_ STEM _ A B _ S>](a: i32, b: i32) -> T means FINISH(add([<SIGN _ A B S>](a, b), ROUNDING));
                #[clobbers CLOBBERED]
                inst [<STEM _ A B _ S>](a: intregs, b: intregs) -> CLASS = [<builtin_ STEM _ A B _ S>](a, b);
            }
            for (K, OP) in [(acc, add), (nac, sub)] {
                for (STEM, SIGN, T, CLASS, WIDEN, FINISH, CLOBBERED) in [
                    (M2_mpy_ K, signed, i32, intregs, long, wrapped, ()), (M2_mpy_ K _sat, signed, i32, intregs, long, saturated, (usr_ovf)),
                    (M2_mpyu_ K, unsigned, i32, intregs, long, wrapped, ()),
                    (M2_mpyd_ K, signed, i64, doubleregs, unchanged, unchanged, ()), (M2_mpyud_ K, unsigned, i64, doubleregs, unchanged, unchanged, ()),
                ] {
                    #[intrinsic("llvm.hexagon", [<STEM>], [<A B>], S)]
                    op [<builtin_ STEM _ A B _ S>](x: T, a: i32, b: i32) -> T means FINISH(OP(WIDEN(x), [<SIGN _ A B S>](a, b)));
                    #[clobbers CLOBBERED]
                    inst [<STEM _ A B _ S>](x: CLASS, a: intregs, b: intregs) -> tied x = [<builtin_ STEM _ A B _ S>](x, a, b);
                }
            }
        }
    }

    // The amount has seven bits, and a negative one shifts the other way.
    fragment amount(n) = long(sra(shl(n: i32, 25), 25));
    for (NAME, EXTEND, FORTH, BACK) in [(asl, sext, shl, sra), (asr, sext, sra, shl), (lsl, zext, shl, srl), (lsr, zext, srl, shl)] {
        fragment [<NAME _either_way>](x, n) = select(icmp<slt>(amount(n), 0), BACK(BACK(x: i64, not(amount(n))), 1), FORTH(x, amount(n)));
        for (R, T, CLASS, WIDEN, FINISH, ENDINGS) in [
            (r, i32, intregs, EXTEND, wrapped, [(acc, add), (nac, sub), (and, and), (or, or)]),
            (p, i64, doubleregs, unchanged, unchanged, [(acc, add), (nac, sub), (and, and), (or, or), (xor, xor)]),
        ] {
            #[intrinsic("llvm.hexagon.S2", NAME, r, R)]
            op [<builtin_S2_ NAME _r_ R>](x: T, n: i32) -> T means FINISH([<NAME _either_way>](WIDEN(x), n));
            inst [<BUILTIN_S2_ NAME _r_ R>] as [<S2_ NAME _r_ R>](x: CLASS, n: intregs) -> CLASS = [<builtin_S2_ NAME _r_ R>](x, n);
            for (ENDING, OP) in ENDINGS {
                #[intrinsic("llvm.hexagon.S2", NAME, r, R, ENDING)]
                op [<builtin_S2_ NAME _r_ R _ ENDING>](a: T, x: T, n: i32) -> T means OP(a, [<builtin_S2_ NAME _r_ R>](x, n));
                inst [<BUILTIN_S2_ NAME _r_ R _ ENDING>] as [<S2_ NAME _r_ R _ ENDING>](a: CLASS, x: CLASS, n: intregs) -> tied a
                    = [<builtin_S2_ NAME _r_ R _ ENDING>](a, x, n);
            }
        }
    }

    // These count the bit that rounds as part of the amount.
    for (R, T, WIDEN, LAST) in [(r, i32, unchanged, 31), (p, i64, zext, 63)] {
        #[intrinsic("llvm.hexagon.S2.asr.i", R, "rnd.goodsyntax")]
        op [<rounding_shift_ R>](x: T, n: const i32) -> T = {
            let twice = sra(x, WIDEN(and(add(n, -1), LAST)));
            select(icmp<eq>(n, 0), x, sub(twice, sra(twice, 1)))
        };
    }
}
