//! Integer constants, products and quotients.

isel_macros::patterns! { integers:
    rule zero: 0: i32 => zero;
    rule one: 1: i32 => one_int;
    inst MOV_IMM_I32(value: Int) -> r600_reg32 = value;

    expand abs: abs(x: i32) => smax(x, neg(x));

    op unsigned24(x: i32) -> i32 means and(x, 0xff_ffff);
    op signed24(x: i32) -> i32 means sra(shl(x, 8), 8);
    for (SHORT, FITS, HIGH, FEATURE) in [(unsigned24, fits_unsigned, mulhu, evergreen), (signed24, fits_signed, mulhs, cayman)] {
        op [<mul_ SHORT>](a: i32, b: i32) -> i32 means mul(SHORT(a), SHORT(b));
        op [<mad_ SHORT>](a: i32, b: i32, c: i32) -> i32 means add([<mul_ SHORT>](a, b), c);
        op [<HIGH _ SHORT>](a: i32, b: i32) -> i32 means HIGH(SHORT(a), SHORT(b));
        #[feature(FEATURE)] #[priority(1)] {
            rule short_product: mul(a, b) if a.FITS(24) && b.FITS(24) => [<mul_ SHORT>](a, b);
            rule short_product_sum: add(mul(a, b), c) if a.FITS(24) && b.FITS(24) => [<mad_ SHORT>](a, b, c);
        }
    }
    for (SHORT, FITS, HIGH, FEATURE) in [
        (unsigned24, fits_unsigned, mulhu, five_units),
        (unsigned24, fits_unsigned, mulhu, cayman),
        (signed24, fits_signed, mulhs, cayman),
    ] {
        #[feature(FEATURE)] #[priority(1)]
        rule short_high_product: HIGH(a, b) if a.FITS(24) && b.FITS(24) => [<HIGH _ SHORT>](a, b);
    }

    for (NAME, SHORT) in [(u24, and(x, 0xff_ffff)), (i24, sra(shl(x, 8), 8))] {
        fragment [<low_ NAME>](x) = SHORT;
        #[intrinsic("llvm.amdgcn.mul", NAME, i32)]
        op [<product_ NAME>](a: i32, b: i32) -> i32 = mul([<low_ NAME>](a), [<low_ NAME>](b));
    }

    op reciprocal(y: i32) -> i32 means udiv(-1, y);
    // The float is scaled by a little less than 2^32, so that the estimate is never too large.
    fragment float_reciprocal(y) = fptoui(fmul(fdiv(1.0, uitofp(y): f32), 4294966784.0));
    // After one step of Newton's method, the quotient is at most two too small.
    for (FEATURE, ESTIMATE) in [(r6xx, reciprocal), (five_units, reciprocal), (cayman, float_reciprocal)] {
        #[feature(FEATURE)]
        expand unsigned_quotient: udiv(x: i32, y) => {
            let estimate = ESTIMATE(y);
            let better = add(estimate, mulhu(estimate, mul(neg(y), estimate)));
            let quotient = mulhu(x, better);
            let rest = sub(x, mul(quotient, y));
            let is_short = icmp<uge>(rest, y);
            let is_still_short = icmp<uge>(select(is_short, sub(rest, y), rest), y);
            sub(sub(quotient, neg(is_short)), neg(is_still_short))
        };
    }
    expand signed_quotient: sdiv(x: i32, y) => {
        let sign = sra(xor(x, y), 31);
        sub(xor(udiv(abs(x), abs(y)), sign), sign)
    };
}
