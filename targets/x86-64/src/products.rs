//! Products, quotients and remainders. Those of narrow integers are computed in 32 bits.

use crate::formats::{immediate, integer};

isel_macros::patterns! { products:
    codes Divide { DIV = 6, IDIV = 7 }
    format Times(bits, d, rm, c) = {
        let is_short = i8::try_from(c.value()).is_ok();
        integer(out, bits.value(), if is_short { 0x6b } else { 0x69 }, *d, rm);
        immediate(out, if is_short { 8 } else { bits.value() }, *c)
    };

    for (N, T, TOP, DOUBLE, GPR, I, LOW, HIGH, SPREAD) in [
        (32, i32, 31, i64, gr32, i, eax, edx, CDQ), (64, i64, 63, i128, gr64, i32, rax, rdx, CQO),
    ] {
        #[zeroes(gr64)] {
            inst [<IMUL N rm I>](m: Memory, c: [<Imm N>]) -> (GPR, _: eflags) = mul(load(m), c) encodes Times(N, d, m, c);
            inst [<IMUL N rr I>](a: GPR, c: [<Imm N>]) -> (GPR, eflags) = (mul(a, c), signed_product(a, c))
                encodes Times(N, d, a, c);
            inst [<IMUL N rm>](a: GPR, m: Memory) -> (tied a, _: eflags) = mul(a, load(m)) encodes Int(N, 0x0f_af, a, m);
            inst [<IMUL N rr>](a: GPR, b: GPR) -> (tied a, eflags) = (mul(a, b), signed_product(a, b))
                encodes Int(N, 0x0f_af, a, b);
        }

        inst [<MUL N r>](b: GPR, a: LOW) -> (LOW, HIGH, eflags) means (mul(a, b), mulhu(a, b), unsigned_product(a, b))
            encodes Int(N, 0xf7, 4, b);
        rule unsigned_product: unsigned_product(a, b) => [<MUL N r>](b, a).2;

        inst SPREAD(x: LOW) -> (_: LOW, HIGH) means sra(x, TOP) encodes Plus(N, 0x99, noreg);
        for (NAME, EXTEND, DIV, REM) in [(DIV, zext, udiv, urem), (IDIV, sext, sdiv, srem)] {
            inst [<NAME N r>](divisor: GPR, low: LOW, high: HIGH) -> (LOW, HIGH, _: eflags) means {
                let dividend = or(shl(zext(high): DOUBLE, N), zext(low));
                let quotient = DIV(dividend, EXTEND(divisor));
                let fits = icmp<eq>(EXTEND(trunc(quotient): T), quotient);
                (select(fits, trunc(quotient), undef), select(fits, trunc(REM(dividend, EXTEND(divisor))), undef))
            } encodes Int(N, 0xf7, Divide.NAME, divisor);
        }
        rule divide_unsigned: (udiv(a, b), urem(a, b)) => [<DIV N r>](b, a, const 0);
        rule divide_signed: (sdiv(a, b), srem(a, b)) => [<IDIV N r>](b, a, SPREAD(a));
    }

    #[feature(bmi2)] {
        inst MULX64rr(b: gr64, a: rdx) -> (high: gr64, low: gr64) means (mulhu(a, b), mul(a, b))
            encodes Vex(64, 0xf2_0f_38_f6, high, low, b);
        rule both_halves_anywhere: (mulhu(a, b), mul(a, b)) => MULX64rr(b, a);
    }
    rule both_halves: (mul(a, b), mulhu(a, b)) => {
        let (low, high, _flags) = MUL64r(b, a);
        (low, high)
    };
    inst IMUL64r(b: gr64, a: rax) -> (rax, rdx, _: eflags) means (mul(a, b), mulhs(a, b)) encodes Int(64, 0xf7, 5, b);
    rule both_signed_halves: (mul(a, b), mulhs(a, b)) => IMUL64r(b, a);

    for NARROW in [i8, i16] {
        for (REM, EXTEND) in [(urem, zext), (srem, sext)] {
            expand narrow_remainder: REM(a: NARROW, b) => trunc(REM(EXTEND(a): i32, EXTEND(b)));
        }
    }
}
