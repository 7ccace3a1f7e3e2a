//! `long double`, on the x87.
//!
//! Its registers form a stack. These instructions treat them as seven plain ones, and `llc` adds the
//! exchanges and pops. A value gets into or out of one only through memory.

isel_macros::patterns! { x87:
    #[clobbers(fpsw)] {
        inst CHS_Fp80(x: rfp80) -> rfp80 = fneg(x);
        inst ABS_Fp80(x: rfp80) -> rfp80 = fabs(x);
    }
    #[reads(fpcw)] #[clobbers(fpsw)] {
        inst LD_Fp080() -> rfp80 = fpext(0.0: f64);
        inst LD_Fp180() -> rfp80 = fpext(1.0: f64);
        inst LD_Fp80m(m: Memory) -> rfp80 = load(m);
        inst ST_FpP80m(m: Memory, x: rfp80) = store(x, m);
        inst SQRT_Fp80(x: rfp80) -> rfp80 = fsqrt(x);
        inst UCOM_FpIr80(a: rfp80, b: rfp80) -> eflags = compare_floats(a, b);
        for (NAME, OP) in [(ADD, fadd), (SUB, fsub), (MUL, fmul), (DIV, fdiv)] {
            inst [<NAME _Fp80>](a: rfp80, b: rfp80) -> rfp80 = OP(a, b);
        }
    }
    inst CMOV_RFP80(otherwise: rfp80, then: rfp80, cc: Code, f: eflags) -> rfp80 means select(holds(cc, f), then, otherwise);
    rule select: select(Condition(cc, f), a, b) => CMOV_RFP80(b, a, cc, f);

    fragment reverse_fsub(a, b) = fsub(b, a);
    fragment reverse_fdiv(a, b) = fdiv(b, a);
    for (N, T, S) in [(32, f32, SS), (64, f64, SD)] {
        #[reads(fpcw)] #[clobbers(fpsw)] {
            inst [<LD_Fp N m80>](m: Memory) -> rfp80 = fpext(load(m): T);
            inst [<ST_Fp80m N>](m: Memory, x: rfp80) = store(fptrunc(x): T, m);
        }
        rule constant: fpext(const c: T) => [<LD_Fp N m80>](Memory(rip, displacement = pool(c)));
        for (NAME, OP) in [(ADD, fadd), (SUB, fsub), (SUBR, reverse_fsub), (MUL, fmul), (DIV, fdiv), (DIVR, reverse_fdiv)] {
            #[reads(fpcw)] #[clobbers(fpsw)]
            inst [<NAME _Fp80m N>](a: rfp80, m: Memory) -> rfp80 = OP(a, fpext(load(m): T));
            rule with_constant: OP(a, fpext(const c: T)) => [<NAME _Fp80m N>](a, Memory(rip, displacement = pool(c)));
        }
        for (V, FEATURE) in [(V, avx), ("", sse2)] {
            #[feature(FEATURE)] {
                rule widen: fpext(x) => {
                    [<V MOV S mr>](Memory(scratch), x);
                    [<LD_Fp N m80>](Memory(scratch))
                };
                rule narrow: fptrunc(x) => {
                    [<ST_Fp80m N>](Memory(scratch), x);
                    [<V MOV S rm_alt>](Memory(scratch))
                };
            }
        }
    }

    for (N, T) in [(32, i32), (64, i64)] {
        #[reads(fpcw)] #[clobbers(fpsw)] {
            inst [<ILD_Fp N m80>](m: Memory) -> rfp80 = sitofp(load(m): T);
            #[feature(sse3)]
            inst [<ISTT_Fp N m80>](m: Memory, x: rfp80) = store(fptosi(x): T, m);
        }
        // It sets the rounding mode around a store.
        #[clobbers(eflags)]
        inst [<FP80_TO_INT N _IN_MEM>](m: Memory, x: rfp80) = store(fptosi(x): T, m);

        rule from_integer: sitofp(x) => {
            [<MOV N mr>](Memory(scratch), x);
            [<ILD_Fp N m80>](Memory(scratch))
        };
        for (STORE, FEATURE) in [([<ISTT_Fp N m80>], sse3), ([<FP80_TO_INT N _IN_MEM>], x87)] {
            #[feature(FEATURE)]
            rule to_integer: fptosi(x) => {
                STORE(Memory(scratch), x);
                [<MOV N rm>](Memory(scratch))
            };
        }
    }

    // Every integer of 64 bits is exact here, and so are these sums.
    expand from_unsigned: uitofp(x: i32): f80 => sitofp(zext(x): i64);
    expand from_large: uitofp(x: i64): f80 => {
        let signed = sitofp(x): f80;
        select(icmp<slt>(x, 0), fadd(signed, fpext(18446744073709551616.0: f64)), signed)
    };
    expand to_unsigned: fptoui(x: f80): i32 => trunc(fptosi(x): i64);
    expand to_large: fptoui(x: f80): i64 => {
        let limit = fpext(9223372036854775808.0: f64);
        let is_large = fcmp<oge>(x, limit);
        xor(fptosi(select(is_large, fsub(x, limit), x)), shl(zext(is_large), 63))
    };
}
