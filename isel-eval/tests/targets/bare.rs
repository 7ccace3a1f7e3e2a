//! A machine with next to no instructions, so that it needs every shared expansion.

isel_macros::patterns! { machine:
    subreg low = 0..32;
    subreg high = 32..64;
    register zero = 0;
    class word: [i32] = [r0..=r7, zero];
    class long: [i64] = [p0..=p3] { low: word, high: word }
    class single: [f32] = [s0..=s7];
    pointer 0: i32;
    convention c {
        arguments i32: [r0..=r3], i64: [p0..=p1], f32: [s0..=s3];
        results i32: [r0..=r1], i64: [p0..=p1], f32: [s0..=s1];
        slot 4;
        preserved none;
    }
}

isel_macros::patterns! { basics:
    // A division by a constant is then built from high products, not from their expansions.
    feature high_products;
    cpu full: [high_products];
    for (W, CLASS) in [(W, word), (L, long)] {
        #[feature(high_products)] {
            inst [<MULHS W>](a: CLASS, b: CLASS) -> CLASS = mulhs(a, b);
            inst [<MULHU W>](a: CLASS, b: CLASS) -> CLASS = mulhu(a, b);
        }
        for OP in [add, sub, mul, sdiv, udiv, and, or, xor, shl, srl, sra] {
            inst [<OP _ W>](a: CLASS, b: CLASS) -> CLASS = OP(a, b);
        }
        inst [<SELECT W>](condition: word, a: CLASS, b: CLASS) -> CLASS = select(condition, a, b);
    }
    boolean i32;
    class short: [i16] = [h0..=h3];
    class half: [f16] = [e0..=e3];
    inst SHORTEN(x: word) -> short = trunc(x);
    inst SIGN_EXTEND(x: short) -> word = sext(x);
    inst ZERO_EXTEND(x: short) -> word = zext(x);
    inst FROM_INT(x: word) -> single = sitofp(x);
    inst TO_INT(x: single) -> word = fptosi(x);
    inst TO_UNSIGNED(x: single) -> word = fptoui(x);
    inst TO_LONG(x: single) -> long = fptosi(x);
    inst TO_UNSIGNED_LONG(x: single) -> long = fptoui(x);
    for COND in [oeq, olt, ole, ogt, oge, uno] {
        inst [<COMPARE_ COND>](a: single, b: single) -> word = fcmp<COND>(a, b);
    }
}

// The pattern compiler warns that it is not complete.
#[allow(deprecated)]
mod target {
    isel_macros::target! { #[under_construction] pub static BARE = "bare" { super::machine, super::basics } }
}

pub use target::BARE;
