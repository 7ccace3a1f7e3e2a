//! The flags: what sets them, and the condition codes that read them.

use isel_core::Cond;

pub const OVERFLOW: i64 = 0;
pub const BELOW: i64 = 2;
pub const NOT_BELOW: i64 = 3;
pub const EQUAL: i64 = 4;
pub const NOT_EQUAL: i64 = 5;
pub const BELOW_OR_EQUAL: i64 = 6;
pub const SIGN: i64 = 8;
pub const NO_SIGN: i64 = 9;
pub const PARITY: i64 = 10;
pub const LESS: i64 = 12;
pub const LESS_OR_EQUAL: i64 = 14;

/// The code that holds after a compare for which `cond` does. Floats compare like unsigned
/// integers, but unordered ones as both equal and below. So only some of their conditions have a code.
pub fn code(cond: Cond) -> i64 {
    use Cond::*;
    match cond {
        Ult | FUlt => BELOW,
        Eq | FUeq => EQUAL,
        Ule | FUle => BELOW_OR_EQUAL,
        FUno => PARITY,
        Slt => LESS,
        Sle => LESS_OR_EQUAL,
        Uge | FOge | Ne | FOne | Ugt | FOgt | FOrd | Sge | Sgt => code(cond.inverse()) ^ 1,
        _ => OVERFLOW,
    }
}

isel_macros::patterns! { flags:
    fragment flag(truth, position) = shl(and(zext(truth: bool): i32, 1), position);
    fragment eflags_of(carry, parity, zero, sign, overflow) = bitcast(or(
        or(and(zext(carry: bool): i32, 1), flag(parity, 2)),
        or(or(flag(zero, 6), flag(sign, 7)), flag(overflow, 11)),
    )): flags;
    fragment has_even_byte(x) = icmp<eq>(and(ctpop(and(x, 0xff)), 1), 0);
    fragment eflags_of_result(x, carry, overflow) = eflags_of(carry, has_even_byte(x), icmp<eq>(x, 0), icmp<slt>(x, 0), overflow);

    op compare<T: int>(a: T, b: T) -> flags means eflags_of_result(sub(a, b), usub_overflow(a, b), ssub_overflow(a, b));
    #[commutative]
    op compare_sum<T: int>(a: T, b: T) -> flags means eflags_of_result(add(a, b), uadd_overflow(a, b), sadd_overflow(a, b));
    // All that arithmetic says of its result, whatever the operation.
    op examine<T: int>(x: T) -> flags means eflags_of(undef, undef, icmp<eq>(x, 0), icmp<slt>(x, 0), undef);
    op test_bit<T: int>(x: T, position: T) -> flags
        means eflags_of(icmp<ne>(and(x, shl(1, position)), 0), undef, undef, undef, undef);
    for (NAME, OVERFLOWS) in [(signed_product, smul_overflow), (unsigned_product, umul_overflow)] {
        #[commutative]
        op NAME<T: int>(a: T, b: T) -> flags means eflags_of(OVERFLOWS(a, b), undef, undef, undef, OVERFLOWS(a, b));
    }
    // The flags of the upper words of a difference.
    op compare_upper(a: i64, b: i64, f: flags) -> flags means {
        let (difference, borrow) = (sub(a, b), zext(holds(2, f)));
        eflags_of_result(
            sub(difference, borrow),
            or(usub_overflow(a, b), usub_overflow(difference, borrow)),
            xor(ssub_overflow(a, b), ssub_overflow(difference, borrow)),
        )
    };
    op compare_floats<T: f32 | f64 | f80>(a: T, b: T) -> flags means eflags_of(fcmp<ult>(a, b), fcmp<uno>(a, b), fcmp<ueq>(a, b), 0, 0);

    // An even code holds if one of some flags is set, where bit 12 stands for a sign that differs from the overflow.
    op holds(cc: i32, f: flags) -> bool means {
        let set = and(bitcast(f): i32, 0xfff);
        let less = and(xor(shl(set, 5), shl(set, 1)), 0x1000);
        let masks = select(icmp<ult>(cc, 8), select(icmp<ult>(cc, 4), 0x0001_0800, 0x0041_0040), select(icmp<ult>(cc, 12), 0x0004_0080, 0x1040_1000));
        let mask = and(srl(masks, shl(and(cc, 2), 3)), 0xffff);
        xor(icmp<ne>(and(or(set, less), mask), 0), trunc(and(cc, 1)))
    };
    imm Code: i32;
}
