//! Constants, arithmetic, logic and shifts. The ending `14, $noreg` makes an instruction run always,
//! and a further `$noreg` leaves the flags alone.

use crate::encoding::is_rotated_byte;

isel_macros::patterns! { integers:
    imm Rotated(c): i32 if is_rotated_byte(c);
    imm Half: i32 in 0..=65535;
    imm Start: i32 in 0..=31;
    imm Width(bits): i32 in 1..=32 => { bits - 1 };
    imm Kept(mask): i32 if (!mask).is_run();
    for (SHIFT, KIND) in [(sra, 1), (shl, 2), (srl, 3), (rotr, 4)] {
        imm [<By_ SHIFT>](n): i32 in 1..=31 => { n << 3 | KIND };
    }


    #[ends("14, $noreg, $noreg")] {
        inst MOVi(c: Rotated) -> gprnopc = c;
        inst MVNi(c: Rotated) -> gprnopc means not(c);
        inst MVNr(x: gprnopc) -> gprnopc = not(x);
        for (NAME, OP) in [(ADD, add), (AND, and), (ORR, or), (EOR, xor), (RSB, reverse_sub)] {
            inst [<NAME ri>](a: gprnopc, c: Rotated) -> gprnopc = OP(a, c);
        }
        for (NAME, OP) in [(SUB, sub), (BIC, and_not)] {
            inst [<NAME ri>](a: gprnopc, c: Rotated) -> gprnopc means OP(a, c);
        }
        inst ADDri_slot as ADDri(base: gprnopc | slot, c: Rotated) -> gprnopc means add(base, c);
        for (NAME, OP) in [(ADD, add), (SUB, sub), (AND, and), (ORR, or), (EOR, xor), (BIC, and_not)] {
            inst [<NAME rr>](a: gprnopc, b: gprnopc) -> gprnopc = OP(a, b);
        }

        for (SHIFT, KIND) in [(sra, 1), (shl, 2), (srl, 3), (rotr, 4)] {
            inst [<MOV_ SHIFT>] as MOVsi(x: gprnopc, n: [<By_ SHIFT>]) -> gprnopc = SHIFT(x, n);
            inst [<MVN_ SHIFT>] as MVNsi(x: gprnopc, n: [<By_ SHIFT>]) -> gprnopc = not(SHIFT(x, n));
            inst [<MOV_by_ SHIFT>] as MOVsr(x: gprnopc, n: gprnopc, kind: Int32 = KIND) -> gprnopc = SHIFT(x, n);
            for (NAME, OP) in [(ADD, add), (SUB, sub), (RSB, reverse_sub), (AND, and), (ORR, or), (EOR, xor), (BIC, and_not)] {
                inst [<NAME _ SHIFT>] as [<NAME rsi>](a: gprnopc, b: gprnopc, n: [<By_ SHIFT>]) -> gprnopc = OP(a, SHIFT(b, n));
            }
            inst [<MVN_by_ SHIFT>] as MVNsr(x: gprnopc, n: gprnopc, kind: Int32 = KIND) -> gprnopc = not(SHIFT(x, n));
            for (NAME, OP) in [(ADD, add), (SUB, sub), (AND, and), (ORR, or), (EOR, xor), (BIC, and_not)] {
                inst [<NAME _by_ SHIFT>] as [<NAME rsr>](a: gprnopc, b: gprnopc, n: gprnopc, kind: Int32 = KIND) -> gprnopc
                    = OP(a, SHIFT(b, n));
            }
        }

        inst MUL(a: gprnopc, b: gprnopc) -> gprnopc = mul(a, b);
        inst MLA(a: gprnopc, b: gprnopc, c: gprnopc) -> gprnopc = add(mul(a, b), c);
        inst UMULL(a: gprnopc, b: gprnopc) -> (gprnopc, gprnopc) means (mul(a, b), mulhu(a, b));
    }

    rule slot_address: slot s => ADDri_slot(s, 0);
    rule in_slot: add(slot s, const c) => ADDri_slot(s, c);
    rule inverted_constant: const c: i32 => MVNi({ !c });
    rule add_negative: add(a, const c) => SUBri(a, { -c });
    rule clear: and(a, const c) => BICri(a, { !c });
    rule multiply_by_sum: mul(x, const c: i32) if (c - 1).is_power_of_two() && c != 2
        => ADD_shl(x, x, { (c - 1).trailing_zeros() });
    rule multiply_by_difference: mul(x, const c: i32) if (c + 1).is_power_of_two()
        => RSB_shl(x, x, { (c + 1).trailing_zeros() });
    rule multiply_by_negative: mul(x, const c: i32) if (-c + 1).is_power_of_two() && c != 0
        => SUB_shl(x, x, { (-c + 1).trailing_zeros() });
    combine scale_product: shl(product @ mul(x, const c), const n: i32) if product.is_near() => mul(x, { c << n });
    rule high_product: mulhu(a, b) => UMULL(a, b).1;
    expand rotate_left_by_constant: rotl(x, const n: i32) => rotr(x, { -n + 32 });
    expand rotate_left: rotl(x, n): i32 => rotr(x, neg(n));
    // `llc` merges it with the one for the high word.
    #[priority(1)]
    rule low_product: mul<paired>(a, b) => UMULL(a, b).0;

    #[ends("14, $noreg")] {
        inst MOVi16(c: Half) -> gprnopc = c;
        inst MLS(a: gprnopc, b: gprnopc, c: gprnopc) -> gprnopc = sub(c, mul(a, b));
        inst SMMUL(a: gprnopc, b: gprnopc) -> gprnopc = mulhs(a, b);
        #[feature(divide)] {
            inst SDIV(a: gprnopc, b: gprnopc) -> gprnopc = sdiv(a, b);
            inst UDIV(a: gprnopc, b: gprnopc) -> gprnopc = udiv(a, b);
        }

        inst CLZ(x: gprnopc) -> gprnopc = ctlz(x);
        inst RBIT(x: gprnopc) -> gprnopc = bitreverse(x);
        inst REV(x: gprnopc) -> gprnopc = bswap(x);

        inst REV16(x: gprnopc) -> gprnopc = rotr(bswap(x), 16);
        inst REVSH(x: gprnopc) -> gprnopc = sra(bswap(x), 16);
        inst SMMLA(a: gprnopc, b: gprnopc, c: gprnopc) -> gprnopc = add(mulhs(a, b), c);

        inst UXTH(x: gprnopc, rotation: Int32 = 0) -> gprnopc = and(x, 0xffff);
        inst SXTB(x: gprnopc, rotation: Int32 = 0) -> gprnopc = sext_in<i8>(x);
        inst SXTH(x: gprnopc, rotation: Int32 = 0) -> gprnopc = sext_in<i16>(x);
        inst UXTAB(a: gprnopc, b: gprnopc, rotation: Int32 = 0) -> gprnopc = add(a, and(b, 0xff));
        inst UXTAH(a: gprnopc, b: gprnopc, rotation: Int32 = 0) -> gprnopc = add(a, and(b, 0xffff));

        for (NAME, RIGHT) in [(UBFX, srl), (SBFX, sra)] {
            inst NAME(x: gprnopc, start: Start, width: Width) -> gprnopc means {
                let end = add(start, width);
                select(icmp<ule>(end, 32), RIGHT(shl(x, sub(32, end)), sub(32, width)), undef)
            };
        }
        inst BFC(x: gprnopc, kept: Kept) -> tied x = and(x, kept);
    }
    inst MOVi32imm(c: Int32) -> gprnopc = c;

    rule trailing_zeros: cttz(x) => CLZ(RBIT(x));
    rule extract: and(srl(x, const n), const mask: i32) if mask.is_low_mask() && n.unsigned() + (mask.count_ones() as u64) <= 32
        => UBFX(x, n, { mask.count_ones() });
    for (FIELD, RIGHT) in [(UBFX, srl), (SBFX, sra)] {
        rule shift_twice: RIGHT(shl(x, const up), const down: i32) if up.unsigned() <= down.unsigned() && down.unsigned() < 32
            => FIELD(x, { down - up }, { -down + 32 });
    }
}
