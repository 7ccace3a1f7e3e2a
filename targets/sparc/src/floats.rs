//! Floating point. Bits move between the register files through memory.

isel_macros::patterns! { floats:
    op single_of_word(bits: f32) -> f32 means sitofp(bitcast(bits): i32);
    op double_of_word(bits: f32) -> f64 means sitofp(bitcast(bits): i32);
    op word_of<T: float>(x: T) -> f32 means bitcast(fptosi(x): i32);

    for (P, T, FPR, OF_WORD) in [(S, f32, fpregs, single_of_word), (D, f64, lowdfpregs, double_of_word)] {
        for (NAME, OP) in [(FADD, fadd), (FSUB, fsub), (FMUL, fmul), (FDIV, fdiv)] {
            inst [<NAME P>](a: FPR, b: FPR) -> FPR = OP(a, b);
        }
        inst [<FSQRT P>](x: FPR) -> FPR = fsqrt(x);
        inst [<FCMP P>](a: FPR, b: FPR) -> fcc0 = compare_floats(a, b);

        inst [<FITO P>](bits: fpregs) -> FPR = OF_WORD(bits);
        inst [<F P TOI>](x: FPR) -> fpregs = word_of(x);
        expand to_float: sitofp(x): T => OF_WORD(bitcast(x));
        expand to_int: fptosi(x: T) => bitcast(word_of(x));
        expand to_unsigned: fptoui(x: T) => select(
            fcmp<olt>(x, 2147483648.0),
            fptosi(x),
            xor(fptosi(fsub(x, 2147483648.0)), -2147483648),
        );
    }
    expand unsigned_to_double: uitofp(x): f64 => fadd(sitofp(xor(x, -2147483648)), 2147483648.0);
    expand unsigned_to_single: uitofp(x): f32 => fptrunc(uitofp(x): f64);
    inst FSTOD(x: fpregs) -> lowdfpregs = fpext(x);
    inst FSMULD(a: fpregs, b: fpregs) -> lowdfpregs = fmul(fpext(a), fpext(b));
    inst FDTOS(x: lowdfpregs) -> fpregs = fptrunc(x);

    // The sign of a double is in the even one of its two registers.
    for (NAME, OP) in [(FNEGS, fneg), (FABSS, fabs)] {
        inst NAME(x: fpregs) -> fpregs = OP(x);
        rule sign_of_double: OP(x): f64 => lowdfpregs { sub_even: NAME(x.sub_even), sub_odd: x.sub_odd };
    }

    rule single_constant: const c: f32 => LDFri(ADDRESS(pool(c)), 0);
    rule double_constant: const c: f64 => LDDFri(ADDRESS(pool(c)), 0);
}
