//! What the imported AArch64 needs to select C programs: its `src/own.rs`.
//! Like LLVM's C++, it has addresses, compares and calls. Imported rules match the rest.
//! The code is only matched and emitted, so conditions and logical immediates are not encoded.

use isel_core::Const;

pub fn logical_imm32(c: Const) -> bool {
    c.is_run()
}

pub fn logical_imm64(c: Const) -> bool {
    c.is_run()
}

#[allow(non_snake_case)]
pub fn logical_imm32_XFORM(c: Const) -> Const {
    c
}

#[allow(non_snake_case)]
pub fn logical_imm64_XFORM(c: Const) -> Const {
    c
}

isel_macros::patterns! { machine:
    architectures "aarch64";
    stack SP, align 16;
    cpu generic: [FeatureFPARMv8, FeatureNEON, IsLE, HasNoCSSC, HasNoFullFP16, HasNoLSE, NoSLSBLRMitigation, NotForCodeSize, TailCallAny];

    convention c {
        arguments i32: [W0..=W7], i64: [X0..=X7];
        arguments f32: [S0..=S7], f64: [D0..=D7], f128: [Q0..=Q7];
        results i32: [W0..=W7], i64: [X0..=X7];
        results f32: [S0..=S7], f64: [D0..=D7], f128: [Q0..=Q7];
        result_address X8;
        slot 8;
        preserved csr_aarch64_aapcs [X19..=X28, FP, LR, D8..=D15];
        va_list [stack, saved_end(0), saved_end(1), saved_offset(0), saved_offset(1)];
    }
}

isel_macros::patterns! { supplied:
    fragment Widened(index, signed) = sext(index: i32) with signed = 1 | zext(index: i32) with signed = 0;
    for (BITS, BYTES) in [(8, 1), (16, 2), (32, 4), (64, 8), (128, 16)] {
        fragment [<am_indexed BITS>](base, offset) =
            add(base, const c) if c.fits_unsigned(12 + (BYTES as u32).ilog2()) && c.signed() % BYTES == 0
                with offset = { c.signed() / BYTES }
            | base with offset = 0;
        fragment [<am_unscaled BITS>](base, offset) = add(base, const offset) if (-256..0).contains(&offset.signed());
        fragment [<ro_Xindexed BITS>](base, index, signed, scaled) =
            add(base, shl(index, const n)) if n == (BYTES as u32).ilog2() as i64 with signed = 0, scaled = 1;
        fragment [<ro_Windexed BITS>](base, index, signed, scaled) =
            add(base, shl(Widened(index, signed), const n)) if n == (BYTES as u32).ilog2() as i64 with scaled = 1
            | add(base, Widened(index, signed)) with scaled = 0;
    }
    fragment arith_extended_reg32_i32(x, extension) = and(x, 0xff) with extension = 0 | and(x, 0xffff) with extension = 8
        | sext_in<i8>(x) with extension = 32 | sext_in<i16>(x) with extension = 40;
    fragment arith_extended_reg32to64_i64(x, extension) = zext(x: i32) with extension = 16 | sext(x: i32) with extension = 48;
    for BITS in [32, 64] {
        fragment [<addsub_shifted_imm BITS>](c, shift) = const c if c.fits_unsigned(12) with shift = 0;
        fragment [<neg_addsub_shifted_imm BITS>](negated, shift) =
            const c if (-4095..0).contains(&c.signed()) with negated = { -c.signed() }, shift = 0;
        for KIND in [arith, logical] {
            fragment [<KIND _shifted_reg BITS>](x, shift) = shl(x, const shift)
                | srl(x, const n) with shift = { n.signed() + 64 }
                | sra(x, const n) with shift = { n.signed() + 128 };
        }
    }
}

isel_macros::patterns! { lowering:
    imm Any: i64;
    imm Bytes: i32;
    inst FRAME_ADDRESS as ADDXri(base: GPR64sp | slot, offset: Any = 0, shift: Any = 0) -> GPR64sp;
    rule slot_address: slot s => FRAME_ADDRESS(s);
    rule address: symbol s => MOVaddr(s, s);
    inst SETUP as ADJCALLSTACKDOWN(bytes: Bytes, pushed: Bytes = 0) = call_begin(bytes);
    inst DESTROY as ADJCALLSTACKUP(bytes: Bytes, popped: Bytes = 0) = call_end(bytes);
    rule call: call(callee) => BLR(callee);
    rule call_symbol: call(symbol callee) => BL(callee);
    rule leave: ret() => RET_ReallyLR();
    inst FENCE as DMB(domain: Bytes = 11) = fence();

    rule tail: tail_call(callee) => TCRETURNri(callee, 0);

    #[intrinsic("llvm.aarch64.neon.umull.v2i64")]
    op widening_product(a: v2i32, b: v2i32) -> v2i64 = AArch64umull_v2i64_v2i32(a, b);

    rule if_set: brcond(c, to) => BRANCH(1, to, CMPI_W(c, 0));
    class Status: [flags] = [NZCV];
    op compare<T: any>(a: T, b: T) -> flags;
    inst BRANCH as Bcc(cond: Bytes, to: label, f: Status) means brcond(icmp<ne>(bitcast(f), cond), to);
    inst SET as CSINCWr(a: GPR32, b: GPR32, cond: Bytes, f: Status) -> GPR32;
    for (T, R, CLASS) in [(i32, W, GPR32), (i64, X, GPR64)] {
        inst [<CMP_ R>] as [<SUBS R rr>](a: CLASS, b: CLASS) -> (_: CLASS, Status) = compare(a, b);
        inst [<CMPI_ R>] as [<SUBS R ri>](a: CLASS, c: Any, shift: Any = 0) -> (_: CLASS, Status);
        rule with_constant: compare(a: T, const c) if c.fits_unsigned(12) => [<CMPI_ R>](a, { c });
        inst [<SELECT_ R>] as [<CSEL R r>](a: CLASS, b: CLASS, cond: Bytes, f: Status) -> CLASS;
        rule branch: brcond(icmp<cc>(a: T, b), to) => BRANCH({ cc }, to, compare(a, b));
        rule condition: icmp<cc>(a: T, b) => SET(WZR, WZR, { cc }, compare(a, b));
        rule choice: select(c, x: T, y) => [<SELECT_ R>](x, y, 1, CMPI_W(c, 0));
    }
    for (T, R, CLASS) in [(f32, S, FPR32), (f64, D, FPR64)] {
        inst [<CMP_ R>] as [<FCMP R rr>](a: CLASS, b: CLASS) -> Status = compare(a: T, b);
        inst [<SELECT_ R>] as [<FCSEL R rrr>](a: CLASS, b: CLASS, cond: Bytes, f: Status) -> CLASS;
        #[feature(FeatureFPARMv8)]
        rule float_constant: const c: T => [<LDR R ui>](MOVaddr(pool(c), pool(c)), 0);
        rule float_condition: fcmp<cc>(a: T, b) => SET(WZR, WZR, { cc }, compare(a, b));
        rule float_choice: select(c, x: T, y) => [<SELECT_ R>](x, y, 1, CMPI_W(c, 0));
    }
}
