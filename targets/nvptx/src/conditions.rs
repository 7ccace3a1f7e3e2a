//! Compares and selects.

isel_macros::patterns! { conditions:
    for (T, CLASS) in [(i16, b16), (i32, b32), (i64, b64)] {
        for (COND, CODE) in [(eq, 0), (ne, 1), (slt, 2), (sle, 3), (sgt, 4), (sge, 5), (ult, 8), (ule, 9), (ugt, 10), (uge, 11)] {
            inst [<SET_ COND _ T>] as [<SETP_ T rr>](a: CLASS, b: CLASS, mode: Int = CODE) -> b1 = icmp<COND>(a: T, b);
            inst [<SET_ COND _ T i>] as [<SETP_ T ri>](a: CLASS, c: [<Any_ T>], mode: Int = CODE) -> b1 = icmp<COND>(a, c);
        }
    }
    for (COND, CODE) in [
        (oeq, 0), (one, 1), (olt, 2), (ole, 3), (ogt, 4), (oge, 5), (ueq, 6), (une, 7), (ult, 8), (ule, 9), (ugt, 10), (uge, 11), (ord, 12), (uno, 13),
    ] {
        for (T, CLASS, FLUSH) in [(f16, b16, [flush]), (f32, b32, [flush]), (f64, b64, [])] {
            inst [<SET_ COND _ T>] as [<SETP_ T rr>](a: CLASS, b: CLASS, mode: Int = CODE, for F in FLUSH { F: Int = 0 }) -> b1 = fcmp<COND>(a: T, b);
        }
        for (T, CLASS, FLUSH) in [(f32, b32, [flush]), (f64, b64, [])] {
            inst [<SET_ COND _ T i>] as [<SETP_ T ri>](a: CLASS, c: [<Any_ T>], mode: Int = CODE, for F in FLUSH { F: Int = 0 }) -> b1 = fcmp<COND>(a, c);
        }
    }

    for (T, CLASS, NAME) in [(i16, b16, b16), (i32, b32, b32), (i64, b64, b64), (f16, b16, f16), (f32, b32, f32), (f64, b64, f64)] {
        inst [<SELP_ NAME ii>](a: [<Any_ T>], b: [<Any_ T>], p: b1) -> CLASS = select(p, a, b);
        inst [<SELP_ NAME ir>](a: [<Any_ T>], b: CLASS, p: b1) -> CLASS = select(p, a, b);
        inst [<SELP_ NAME ri>](a: CLASS, b: [<Any_ T>], p: b1) -> CLASS = select(p, a, b);
        inst [<SELP_ NAME rr>](a: CLASS, b: CLASS, p: b1) -> CLASS = select(p, a, b): T;
    }
    rule select_pair: select(p, a: v2f16, b) => SELP_b32rr(a, b, p);
}
