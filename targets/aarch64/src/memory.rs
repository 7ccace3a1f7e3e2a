//! Loads and stores, in every addressing mode.

isel_macros::patterns! { memory:
    // The size, a bit for the vector registers, and the operation. That of the store is one less.
    codes Load {
        BB = 0b00_0_01, HH = 0b01_0_01, W = 0b10_0_01, X = 0b11_0_01,
        SBW = 0b00_0_11, SHW = 0b01_0_11, SBX = 0b00_0_10, SHX = 0b01_0_10, SW = 0b10_0_10,
        H = 0b01_1_01, S = 0b10_1_01, D = 0b11_1_01, Q = 0b00_1_11, PRFM = 0b11_0_10,
    }
    format Scaled(kind, t, n, offset) = [kind[3..5], 0b111, kind[2], 0b01, kind[0..2], offset: 12, n: 5, t: 5];
    format Unscaled(kind, t, n, signed offset, update)
        = [kind[3..5], 0b111, kind[2], 0b00, kind[0..2], 0b0, offset: 9, update: 2, n: 5, t: 5];
    format Indexed(kind, t, n, m, is_wide, is_signed, is_scaled)
        = [kind[3..5], 0b111, kind[2], 0b00, kind[0..2], 0b1, m: 5, is_signed: 1, 0b1, is_wide: 1, is_scaled: 1, 0b10, n: 5, t: 5];
    // `mode` says how the base is updated, and has a last bit for a load.
    format Pair(kind, mode, t, t2, n, signed offset) = [kind[1..3], 0b101, kind[0], 0b0, mode: 3, offset: 7, t2: 5, n: 5, t: 5];
    for (BYTES, LOG, ELF) in [(1, 0, 278), (2, 1, 284), (4, 2, 285), (8, 3, 286), (16, 4, 299)] {
        fixup [<low_of_ BYTES>] = ELF, low [_: 10 + LOG, value[LOG..12], _: 10] for page_offset;
    }

    imm Unscaled: i64 in -256..=255;
    for BYTES in [1, 2, 4, 8, 16] {
        imm [<Scaled BYTES>](offset): i64 in 0..=4095 * BYTES step BYTES => { offset.unsigned() / BYTES };
        // The addresses that a scaled offset reaches without an addition in the pattern.
        fragment [<Plain BYTES>](base, offset) =
            | symbol s if s.is_local() && s.is_aligned(BYTES) with base = ADRP(page(s)), offset = page_offset(s)
            | base with offset = 0;
    }

    fragment load8(address) = load<i8>(address): i32;
    fragment load16(address) = load<i16>(address): i32;
    fragment load_signed8(address) = sxtb(load8(address));
    fragment load_signed16(address) = sxth(load16(address));
    fragment load_signed8_wide(address) = sext(load_signed8(address));
    fragment load_signed16_wide(address) = sext(load_signed16(address));
    fragment load_signed32_wide(address) = sext(load(address): i32);
    fragment unchanged(index) = index;

    for (K, CLASS, BYTES, LOG, LOAD) in [
        (BB, gpr32, 1, 0, load8), (HH, gpr32, 2, 1, load16), (W, gpr32, 4, 2, load), (X, gpr64, 8, 3, load),
        (SBW, gpr32, 1, 0, load_signed8), (SHW, gpr32, 2, 1, load_signed16),
        (SBX, gpr64, 1, 0, load_signed8_wide), (SHX, gpr64, 2, 1, load_signed16_wide), (SW, gpr64, 4, 2, load_signed32_wide),
        (H, fpr16, 2, 1, load), (S, fpr32, 4, 2, load), (D, fpr64, 8, 3, load), (Q, fpr128, 16, 4, load),
    ] {
        inst [<LDR K ui>](base: gpr64sp | slot, offset: [<Scaled BYTES>]) -> CLASS = LOAD(add(base, offset))
            encodes Scaled(Load.K, d, base, [<low_of_ BYTES>](offset));
        inst [<LDUR K i>](base: gpr64sp | slot, offset: Unscaled) -> CLASS = LOAD(add(base, offset))
            encodes Unscaled(Load.K, d, base, offset, 0);
        rule load: LOAD([<Plain BYTES>](base, offset)) => [<LDR K ui>](base, offset);
        for (R, INDEX, EXTEND, SIGNED) in [(X, gpr64, unchanged, 0), (W, gpr32, zext, 0), (W, gpr32, sext, 1)] {
            inst [<LDR K _ EXTEND>] as [<LDR K ro R>](base: gpr64sp, index: INDEX, signed: Int32 = SIGNED, scaled: Int32 = 0) -> CLASS
                = LOAD(add(base, EXTEND(index))) encodes Indexed(Load.K, d, base, index, Wide.R, signed, scaled);
            inst [<LDR K _scaled_ EXTEND>] as [<LDR K ro R>](base: gpr64sp, index: INDEX, signed: Int32 = SIGNED, scaled: Int32 = 1) -> CLASS
                = LOAD(add(base, shl(EXTEND(index), LOG))) encodes Indexed(Load.K, d, base, index, Wide.R, signed, scaled);
        }
    }

    for (K, CLASS, BYTES, LOG, STORE) in [
        (BB, gpr32, 1, 0, store_8), (HH, gpr32, 2, 1, store_16), (W, gpr32, 4, 2, store), (X, gpr64, 8, 3, store),
        (H, fpr16, 2, 1, store), (S, fpr32, 4, 2, store), (D, fpr64, 8, 3, store), (Q, fpr128, 16, 4, store),
    ] {
        inst [<STR K ui>](x: CLASS, base: gpr64sp | slot, offset: [<Scaled BYTES>]) = STORE(x, add(base, offset))
            encodes Scaled(Load.K - 1, x, base, [<low_of_ BYTES>](offset));
        inst [<STUR K i>](x: CLASS, base: gpr64sp | slot, offset: Unscaled) = STORE(x, add(base, offset))
            encodes Unscaled(Load.K - 1, x, base, offset, 0);
        rule store: STORE(x, [<Plain BYTES>](base, offset)) => [<STR K ui>](x, base, offset);
        for (R, INDEX, EXTEND, SIGNED) in [(X, gpr64, unchanged, 0), (W, gpr32, zext, 0), (W, gpr32, sext, 1)] {
            inst [<STR K _ EXTEND>] as [<STR K ro R>](x: CLASS, base: gpr64sp, index: INDEX, signed: Int32 = SIGNED, scaled: Int32 = 0)
                = STORE(x, add(base, EXTEND(index))) encodes Indexed(Load.K - 1, x, base, index, Wide.R, signed, scaled);
            inst [<STR K _scaled_ EXTEND>] as [<STR K ro R>](x: CLASS, base: gpr64sp, index: INDEX, signed: Int32 = SIGNED, scaled: Int32 = 1)
                = STORE(x, add(base, shl(EXTEND(index), LOG))) encodes Indexed(Load.K - 1, x, base, index, Wide.R, signed, scaled);
        }
    }

    for NARROW in [i8, i16, i32] {
        expand load_into_wide: load<NARROW>(address): i64 => zext(load<NARROW>(address): i32);
        expand store_from_wide: store<NARROW>(x: i64, address) => store<NARROW>(trunc(x): i32, address);
    }

    // The hint has a bit each for a write and for code, the cache level, and a bit for streaming.
    inst PRFMui(hint: Int32, base: gpr64sp | slot, offset: Scaled8 = 0) means prefetch(base, 0, 0, hint)
        encodes Scaled(Load.PRFM, hint, base, offset);
    rule prefetch: prefetch(address, const write, const locality, const data) => PRFMui(
        { write << 4 | (data ^ 1) << 3 | if locality == 0 { 1 } else { (3 - locality.signed()) << 1 } },
        address,
    );
    #[intrinsic("llvm.aarch64.prefetch")] #[effect(other)]
    op prefetch_into(address: ptr, write: const i32, level: const i32, streams: const i32, data: const i32) means prefetch(address, 0, 0, 0);
    rule prefetch_into: prefetch_into(address, const write, const level, const streams, const data)
        => PRFMui({ (write << 4 | (data ^ 1) << 3 | level << 1 | streams) & 31 }, address);
}
