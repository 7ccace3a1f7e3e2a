//! Bit fields, bitwise choices, rotations and counts, which Evergreen added.

isel_macros::patterns! { bits:
    // Offsets and widths count modulo 32, so no field has all 32 bits.
    op field_mask(width: i32, offset: i32) -> i32 means shl(add(shl(1, and(width, 31)), -1), and(offset, 31));
    op unsigned_field(x: i32, offset: i32, width: i32) -> i32 means and(srl(x, and(offset, 31)), field_mask(width, 0));
    op signed_field(x: i32, offset: i32, width: i32) -> i32 means {
        let spare = and(neg(width), 31);
        select(icmp<eq>(spare, 0), 0, sra(shl(sra(x, and(offset, 31)), spare), spare))
    };
    op choose_bits(mask: i32, ones: i32, zeros: i32) -> i32 means or(and(mask, ones), and(not(mask), zeros));
    op first_high_bit(x: i32) -> i32 means select(icmp<eq>(x, 0), -1, ctlz(x));
    op first_low_bit(x: i32) -> i32 means select(icmp<eq>(x, 0), -1, cttz(x));

    fragment LowMask(width) = add(shl(1, width), -1) | not(shl(-1, width));

    #[feature(evergreen)] {
        rule field: and(srl(x, offset), LowMask(width)) => unsigned_field(x, offset, width);
        rule low_field: and(x, LowMask(width)) => unsigned_field(x, 0, width);
        rule field_of_constant_width: and(srl(x, offset), const mask: i32) if mask.is_low_mask() && mask != -1
            => unsigned_field(x, offset, { mask.count_ones() });
        for (SHIFT, FIELD) in [(srl, unsigned_field), (sra, signed_field)] {
            rule field_by_shifts: SHIFT(shl(x, spare @ sub(32, width)), spare) => CNDE_INT(spare, x, FIELD(x, 0, width));
        }
        for (NARROW, BITS) in [(i8, 8), (i16, 16)] {
            rule narrow_field: sext_in<NARROW>(sra(x, offset)) => signed_field(x, offset, BITS);
            rule inner_narrow_field: sext_in<NARROW>(srl(x, const offset)) if offset.unsigned() + BITS <= 32
                => signed_field(x, offset, BITS);
            rule low_narrow_field: sext_in<NARROW>(x) => signed_field(x, 0, BITS);
        }
        rule low_signed_field: sra(shl(x, const spare), spare) => signed_field(x, 0, { 32 - spare.unsigned() });
        rule mask: shl(LowMask(width), offset) => field_mask(width, offset);
        rule low_mask: LowMask(width) => field_mask(width, 0);

        rule insert: or(and(mask, a), and(not(mask), b)) => choose_bits(mask, a, b);
        rule insert_by_constant: or(and(a, const mask), and(b, const rest)) if rest == !mask => choose_bits(mask, a, b);
        // The two forms of SHA-256's choice, and its majority.
        rule choice: xor(b, and(mask, xor(a, b))) => choose_bits(mask, a, b);
        rule choice_by_xor: xor(and(mask, a), and(not(mask), b)) => choose_bits(mask, a, b);
        rule majority: or(and(a, c), and(b, or(a, c))) => choose_bits(xor(a, b), c, b);
        rule copy_sign: fcopysign(x: f32, sign) => BFI_INT_eg_literal_first(x, sign, 0x7fff_ffff);

        rule rotate: rotr(x: i32, amount) => fshr(x, x, amount);
        rule rotate_by_constant: rotr(x: i32, const amount) => fshr(x, x, amount);
        expand rotate_left: rotl(x: i32, amount) => rotr(x, neg(amount));
        rule funnel_left: fshl(high: i32, low, amount) => fshr(srl(high, 1), fshr(high, low, 1), not(amount));
        rule swap_bytes: bswap(x: i32) => choose_bits(0x00ff_00ff, fshr(x, x, 24), fshr(x, x, 8));

        for (COUNT, FIRST) in [(ctlz, first_high_bit), (cttz, first_low_bit)] {
            rule count_zeros: COUNT(x: i32) => umin(FIRST(x), 32);
            rule find_bit: select(icmp<eq>(x: i32, 0), -1, COUNT(x)) => FIRST(x);
        }
    }
}
