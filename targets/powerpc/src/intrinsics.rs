//! The intrinsics on scalars, up to POWER8.

isel_macros::patterns! { intrinsics:
    for (NAME, T, OP) in [(mulhw, i32, mulhs), (mulhwu, i32, mulhu), (mulhd, i64, mulhs), (mulhdu, i64, mulhu)] {
        #[intrinsic("llvm.ppc", NAME)]
        op NAME(a: T, b: T) -> T = OP(a, b);
    }
    for (NAME, T, GPR, REASON) in [
        (divwe, i32, gprc, "its dividend has twice the width"), (divweu, i32, gprc, "its dividend has twice the width"),
        (divde, i64, g8rc, "its dividend has twice the width"), (divdeu, i64, g8rc, "its dividend has twice the width"),
        (bpermd, i64, g8rc, "it gathers bits"),
    ] {
        #[intrinsic("llvm.ppc", NAME)]
        op NAME(a: T, b: T) -> T opaque REASON;
        inst [<NAME:upper>](a: GPR, b: GPR) -> GPR = NAME(a, b);
    }
    for (T, BYTES, GPR, COUNT, COMPARE) in [(i32, v4i8, gprc, POPCNTB, CMPB), (i64, v8i8, g8rc, POPCNTB8, CMPB8)] {
        #[intrinsic("llvm.ppc.popcntb", T)]
        op [<popcntb T>](x: T) -> T means bitcast(ctpop(bitcast(x): BYTES));
        inst COUNT(x: GPR) -> GPR = [<popcntb T>](x);
        #[intrinsic("llvm.ppc.cmpb", T)]
        op [<cmpb T>](a: T, b: T) -> T means bitcast(icmp_mask<eq>(bitcast(a): BYTES, bitcast(b)): BYTES);
        inst COMPARE(a: GPR, b: GPR) -> GPR = [<cmpb T>](a, b);
    }
    #[intrinsic("llvm.ppc.rlwnm")]
    op rlwnm(x: i32, n: i32, mask: i32) -> i32 = and(rotl(x, n), mask);
    #[intrinsic("llvm.ppc.rlwimi")]
    op rlwimi(x: i32, old: i32, n: i32, mask: i32) -> i32 = or(and(old, not(mask)), and(rotl(x, n), mask));
    #[intrinsic("llvm.ppc.rldimi")]
    op rldimi(x: i64, old: i64, n: i32, mask: i64) -> i64 = or(and(old, not(mask)), and(rotl(x, zext(n)), mask));

    for (BYTES, T, LOAD, STORE, READ, WRITTEN) in [
        (2, i32, LHBRX, STHBRX, srl(bswap(load_u16(address)), 16), store_16(srl(bswap(x), 16), address)),
        (4, i32, LWBRX, STWBRX, bswap(load(address)), store(bswap(x), address)), (8, i64, LDBRX, STDBRX, bswap(load(address)), store(bswap(x), address)),
    ] {
        #[intrinsic("llvm.ppc", [<load BYTES r>])] #[effect(load)]
        op [<load BYTES r>](address: ptr) -> T means READ;
        rule load_reversed: [<load BYTES r>](address) => LOAD(address);
        #[intrinsic("llvm.ppc", [<store BYTES r>])] #[effect(store)]
        op [<store BYTES r>](x: T, address: ptr) means WRITTEN;
        rule store_reversed: [<store BYTES r>](x, address) => STORE(x, address);
    }

    for (NAME, OP) in [(fcfid, sitofp), (fcfud, uitofp)] {
        #[intrinsic("llvm.ppc", NAME)]
        op NAME(x: f64) -> f64 = OP(bitcast(x): i64);
    }
    for (NAME, OPCODE) in [(fctid, FCTID), (fctidz, FCTIDZ), (fctiw, FCTIW), (fctiwz, FCTIWZ), (fctudz, FCTIDUZ), (fctuwz, FCTIWUZ)] {
        #[intrinsic("llvm.ppc", NAME)]
        op NAME(x: f64) -> f64 opaque "it has results of its own out of range";
        #[reads(rm)]
        inst [<OPCODE _saturating>] as OPCODE(x: f8rc) -> f8rc = NAME(x);
    }
    for (T, FPR, DIFFERENCE, NEGATED_SUM, NEGATIVE, CHOICE, INVERSE, ROOT) in [
        (f32, f4rc, fmsubs, fnmadds, fnabss, fsels, fres, frsqrtes), (f64, f8rc, fmsub, fnmadd, fnabs, fsel, fre, frsqrte),
    ] {
        #[intrinsic("llvm.ppc", DIFFERENCE)]
        op DIFFERENCE(a: T, b: T, c: T) -> T = fma(a, b, fneg(c));
        #[intrinsic("llvm.ppc", NEGATED_SUM)]
        op NEGATED_SUM(a: T, b: T, c: T) -> T = fneg(fma(a, b, c));
        #[intrinsic("llvm.ppc", NEGATIVE)]
        op NEGATIVE(x: T) -> T = negative_float(x);
        #[intrinsic("llvm.ppc", CHOICE)]
        op CHOICE(x: T, a: T, b: T) -> T means select(fcmp<oge>(x, 0.0), a, b);
        for NAME in [INVERSE, ROOT] {
            #[intrinsic("llvm.ppc", NAME)]
            op NAME(x: T) -> T opaque "it is an estimate";
            inst [<NAME:upper>](x: FPR) -> FPR = NAME(x);
        }
    }
    inst FSELD(x: f8rc, a: f8rc, b: f8rc) -> f8rc = fsel(x, a, b);
    inst FSELS(x: f8rc, a: f4rc, b: f4rc) -> f4rc means select(fcmp<oge>(x, 0.0), a, b);
    rule choose_single: fsels(x, a, b) => FSELS(WIDEN(x), a, b);
    #[intrinsic("llvm.ppc.fnmsub")]
    op fnmsub<T: f32 | f64 | v4f32 | v2f64>(a: T, b: T, c: T) -> T = fneg(fma(a, b, fneg(c)));

    for (NAME, PATH, INSTRUCTION) in [
        (sync, "sync", SYNC), (iospace_sync, "iospace.sync", SYNC), (lwsync, "lwsync", LWSYNC), (iospace_lwsync, "iospace.lwsync", LWSYNC),
        (isync, "isync", ISYNC), (eieio, "eieio", EnforceIEIO), (iospace_eieio, "iospace.eieio", EnforceIEIO),
    ] {
        #[intrinsic("llvm.ppc", PATH)] #[effect(other)]
        op NAME();
        rule barrier: NAME() => INSTRUCTION();
    }
    for NAME in [ISYNC, EnforceIEIO] {
        #[effect(other)]
        inst NAME() opaque "it orders fetches or the accesses of devices";
    }
    for NAME in [dcba, dcbi, dcbst, dcbz, dcbzl] {
        #[intrinsic("llvm.ppc", NAME)] #[effect(other)]
        op NAME(address: ptr);
        inst [<NAME:upper>](base: g8rc_nox0 = zero8, address: g8rc) = NAME(address);
    }
    for (NAME, OPCODE, HINT) in [(dcbf, DCBF, 0), (dcbfl, DCBF, 1), (dcbflp, DCBF, 3), (dcbt, DCBT, 0), (dcbtt, DCBT, 16), (dcbtst, DCBTST, 0), (dcbtstt, DCBTST, 16)] {
        #[intrinsic("llvm.ppc", NAME)] #[effect(other)]
        op NAME(address: ptr);
        inst [<NAME:upper>] as OPCODE(hint: Int32 = HINT, base: g8rc_nox0 = zero8, address: g8rc) = NAME(address);
    }

    imm FiveBits(c): i32 => { c & 31 };
    for (NAME, OPCODE, T, GPR) in [(tw, TW, i32, gprc), (tdw, TD, i64, g8rc)] {
        #[intrinsic("llvm.ppc", NAME)] #[effect(other)]
        op NAME(a: T, b: T, orders: const i32);
        inst OPCODE(orders: FiveBits, a: GPR, b: GPR) = NAME(a, b, orders);
    }
    // 24 stands for less or greater.
    for (NAME, PATH, T, COMPARE) in [(trap_word, "trap", i32, tw), (trap_long, "trapd", i64, tdw)] {
        #[intrinsic("llvm.ppc", PATH)] #[effect(other)]
        op NAME(x: T);
        expand trap_unless_zero: NAME(x) => COMPARE(x, 0, 24);
    }

    #[intrinsic("llvm.readcyclecounter")] #[effect(other)]
    op time_base() -> i64;
    inst MFTB8() -> g8rc = time_base();
}
