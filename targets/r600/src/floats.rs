//! Float arithmetic, conversions and functions.

isel_macros::patterns! { floats:
    imm Float: f32;
    rule float_zero: 0.0: f32 => zero;
    rule float_half: 0.5: f32 => half;
    rule float_one: 1.0: f32 => one;
    inst MOV_IMM_F32(value: Float) -> r600_reg32 = value;
    rule as_float: bitcast(x: i32): f32 => x;
    rule as_bits: bitcast(x: f32): i32 => x;

    inst FNEG_R600(x: r600_reg32) -> r600_reg32 = fneg(x);
    inst FABS_R600(x: r600_reg32) -> r600_reg32 = fabs(x);
    fragment Signed(x, sign) =
        | fneg(fabs(x)) with sign = 3
        | fabs(x) with sign = 2
        | fneg(x) with sign = 1
        | x with sign = 0;
    for (NAME, OP) in [(ADD, fadd), (MUL_IEEE, fmul)] {
        rule arithmetic: OP(Signed(a, a_sign), Signed(b, b_sign)) => NAME(a, a_sign, b, b_sign);
        #[priority(1)]
        rule arithmetic_with_constant: OP(Signed(a, sign), const b) => [<NAME _literal>](a, sign, b);
    }
    rule difference: fsub(Signed(a, sign), b) => ADD(a, sign, b, 1);

    op fraction(x: f32) -> f32 means fsub(x, ffloor(x));
    #[priority(1)]
    rule fraction: fsub(x, ffloor(x)) => fraction(x);

    op unfused(a: f32, b: f32, c: f32) -> f32 means fadd(fmul(a, b), c);
    #[priority(2)]
    rule product_sum: fadd(fmul(a, b), c) => unfused(a, b, c);
    rule multiply_add: fmuladd(a: f32, b, c) => unfused(a, b, c);

    for OP in [frint, fnearbyint] {
        expand round_to_even: OP(x: f32) => froundeven(x);
    }
    expand round_away: fround(x: f32) => {
        let whole = ftrunc(x);
        fadd(whole, fcopysign(sitofp(fcmp<oge>(fabs(fsub(x, whole)), 0.5)), x))
    };

    // Evergreen's conversions need not round towards zero.
    for (OP, ROUNDING) in [(fptosi, round_to_signed), (fptoui, round_to_unsigned)] {
        op ROUNDING(x: f32) -> i32 means OP(froundeven(x));
        #[feature(evergreen)] #[priority(1)]
        rule to_integer: OP(x) => ROUNDING(ftrunc(x));
    }

    #[intrinsic("__extendhfsf2")]
    op from_half(bits: i32) -> f32 means fpext(bitcast(trunc(bits): i16): f16);
    #[intrinsic("__truncsfhf2")]
    op to_half(x: f32) -> i32 means zext(bitcast(fptrunc(x): f16): i16);
    for OP in [from_half, to_half] {
        #[priority(-1)]
        unsupported half_precision: OP(_) => "half precision needs Evergreen";
    }

    #[intrinsic("llvm.r600.recipsqrt.ieee")]
    op inverse_root(x: f32) -> f32 means fdiv(1.0, fsqrt(x));
    #[intrinsic("llvm.r600.recipsqrt.clamped")]
    op finite_inverse_root(x: f32) -> f32 means {
        let root = inverse_root(x);
        select(fcmp<ogt>(fabs(root), 3.4028234663852886e38), fcopysign(3.4028234663852886e38, root), root)
    };
    rule inverse_root: fdiv(1.0, fsqrt(x)) => inverse_root(x);

    // libclc calls this on R600 too.
    #[intrinsic("llvm.amdgcn.exp2")]
    op native_exp2(x: f32) -> f32 means fexp2(x);
    expand native_exp2: native_exp2(x) => fexp2(x);

    op product_or_zero(a: f32, b: f32) -> f32 means select(or(fcmp<oeq>(a, 0.0), fcmp<oeq>(b, 0.0)), 0.0, fmul(a, b));

    #[approximate] {
        rule quotient: fdiv(a: f32, b) => fmul(a, fdiv(1.0, b));
        rule root: fsqrt(x: f32) => fdiv(1.0, inverse_root(x));
        expand exponential: fexp(x: f32) => fexp2(fmul(x, 1.4426950408889634));
        for (OP, OF_TWO) in [(flog, 0.6931471805599453), (flog10, 0.3010299956639812)] {
            expand logarithm: OP(x: f32) => fmul(flog2(x), OF_TWO);
        }
        // A negative base needs a whole exponent, and an odd one keeps the sign.
        expand power: fpow(x: f32, y) => {
            let magnitude = fexp2(product_or_zero(y, flog2(fabs(x))));
            let half = fmul(y, 0.5);
            let signed = select(fcmp<oeq>(fsub(half, ffloor(half)), 0.5), fcopysign(magnitude, x), magnitude);
            select(and(fcmp<olt>(x, 0.0), fcmp<une>(ftrunc(y), y)), fexp2(flog2(x)), signed)
        };
    }

    // The units take less than one turn around zero: R600's in radians, and the others in turns.
    for (OP, NAME) in [(fsin, sine), (fcos, cosine)] {
        op [<NAME _of_radians>](x: f32) -> f32 means OP(select(fcmp<ole>(fabs(x), 3.1415927410125732), x, undef));
        op [<NAME _of_turns>](x: f32) -> f32 means [<NAME _of_radians>](fmul(x, 6.283185307179586));
        #[approximate] {
            #[feature(r600)]
            expand wave_in_radians: OP(x: f32) => {
                let turns = fmul(x, 0.15915494309189535);
                [<NAME _of_radians>](fmul(fsub(turns, froundeven(turns)), 6.283185307179586))
            };
            for FEATURE in [r700, evergreen] {
                #[feature(FEATURE)]
                expand wave: OP(x: f32) => {
                    let turns = fmul(x, 0.15915494309189535);
                    [<NAME _of_turns>](fsub(turns, froundeven(turns)))
                };
            }
        }
    }
}
