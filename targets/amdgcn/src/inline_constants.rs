//! Constants that stand in the field of a source, and so need neither a register nor a literal.
//!
//! A vector instruction can read one SGPR or literal, over the constant bus. None is declared with
//! more than one scalar source, and these constants do not count. `llc` folds in more where it can.

use isel_core::Const;

fn is_inline_float(bits: Const) -> bool {
    let value = f32::from_bits(bits.unsigned() as u32);
    bits == 0 || [0.5, 1.0, 2.0, 4.0].contains(&value.abs())
}

isel_macros::patterns! { inline_constants:
    imm InlineInt: i32 in -16..=64;
    imm InlineFloat(bits): i32 if is_inline_float(bits);

    for (OP, SCALAR, VECTOR) in [
        (and, S_AND_B32, V_AND_B32_e64), (or, S_OR_B32, V_OR_B32_e64), (xor, S_XOR_B32, V_XOR_B32_e64),
        (smin, S_MIN_I32, V_MIN_I32_e64), (smax, S_MAX_I32, V_MAX_I32_e64),
        (umin, S_MIN_U32, V_MIN_U32_e64), (umax, S_MAX_U32, V_MAX_U32_e64),
    ] {
        #[clobbers(scc)]
        inst [<INLINE_ SCALAR>] as SCALAR(a: sgpr_32, c: InlineInt) -> sgpr_32 means OP(a, c);
        #[reads(exec)]
        inst [<INLINE_ VECTOR>] as VECTOR(a: vgpr_32, c: InlineInt) -> vgpr_32 means OP(a, c);
        rule scalar_inline: OP<uniform>(a: i32, const c) => [<INLINE_ SCALAR>](a, c);
        rule inline: OP<divergent>(a: i32, const c) => [<INLINE_ VECTOR>](a, c);
    }

    #[clobbers(scc)] {
        inst INLINE_S_ADD as S_ADD_I32(a: sgpr_32, c: InlineInt) -> sgpr_32 means add(a, c);
        inst INLINE_S_SUB as S_SUB_I32(c: InlineInt, b: sgpr_32) -> sgpr_32 means sub(c, b);
    }
    #[reads(exec)] {
        inst INLINE_V_ADD as V_ADD_U32_e64(a: vgpr_32, c: InlineInt, clamp: Int = 0) -> vgpr_32 means add(a, c);
        inst INLINE_V_SUB as V_SUB_U32_e64(c: InlineInt, b: vgpr_32, clamp: Int = 0) -> vgpr_32 means sub(c, b);
    }
    for (BANK, UNIT) in [(uniform, S), (divergent, V)] {
        rule inline_sum: add<BANK>(a: i32, const c) => [<INLINE_ UNIT _ADD>](a, c);
        rule inline_difference: sub<BANK>(const c, b: i32) => [<INLINE_ UNIT _SUB>](c, b);
    }

    for (OP, SCALAR, VECTOR) in [
        (shl, S_LSHL_B32, V_LSHLREV_B32_e64), (srl, S_LSHR_B32, V_LSHRREV_B32_e64), (sra, S_ASHR_I32, V_ASHRREV_I32_e64),
    ] {
        #[clobbers(scc)]
        inst [<INLINE_ SCALAR>] as SCALAR(x: sgpr_32, n: InlineInt) -> sgpr_32 means OP(x, amount(n));
        #[reads(exec)]
        inst [<INLINE_ VECTOR>] as VECTOR(n: InlineInt, x: vgpr_32) -> vgpr_32 means OP(x, amount(n));
        rule scalar_inline_shift: OP<uniform>(x: i32, const n) => [<INLINE_ SCALAR>](x, n);
        rule inline_shift: OP<divergent>(x: i32, const n) => [<INLINE_ VECTOR>](n, x);
    }

    for (COND, SCALAR, VECTOR, SIGN) in [
        (eq, EQ, EQ, U), (ne, LG, NE, U), (ult, LT, LT, U), (ule, LE, LE, U), (ugt, GT, GT, U), (uge, GE, GE, U),
        (slt, LT, LT, I), (sle, LE, LE, I), (sgt, GT, GT, I), (sge, GE, GE, I),
    ] {
        inst [<INLINE_S_CMP_ SCALAR _ SIGN>] as [<S_CMP_ SCALAR _ SIGN 32>](a: sgpr_32, c: InlineInt) -> scc
            = in_scc(icmp<COND>(a: i32, c));
        #[reads(exec)]
        inst [<INLINE_V_CMP_ VECTOR _ SIGN>] as [<V_CMP_ VECTOR _ SIGN 32 _e64>](a: vgpr_32, c: InlineInt) -> sgpr_64
            = ballot(icmp<COND>(a: i32, c));
    }

    #[reads(exec)]
    inst INLINE_CHOICE as V_CNDMASK_B32_e64(am: Int = 0, a: InlineInt, bm: Int = 0, b: InlineInt, mask: sgpr_64) -> vgpr_32
        means select(own_bit(mask), b, a): i32;
    rule inline_select: select<divergent>(holds, const a, const b): i32 => INLINE_CHOICE(b, a, lanes(holds));

    for (OP, NAME) in [(fadd, ADD), (fmul, MUL), (fminnum, MIN), (fmaxnum, MAX)] {
        #[reads(mode, exec)]
        inst [<INLINE_V_ NAME _F32>] as [<V_ NAME _F32_e64>](
            am: Int = 0, a: vgpr_32, cm: Int = 0, c: InlineFloat, clamp: Int = 0, scale: Int = 0,
        ) -> vgpr_32 means OP(modified(a: f32, am), bitcast(c));
        rule inline_float: OP(Modified(a, am), const c): f32 => [<INLINE_V_ NAME _F32>](a, { c }, am = am);
    }
}
