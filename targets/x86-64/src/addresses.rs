//! The memory operand, the addresses of symbols and slots, and the sums that `LEA` computes.

isel_macros::patterns! { addresses:
    imm Scale(scale): i64 in 1..=8 if scale.is_power_of_two();
    operand Memory(
        base: gr64 | slot = noreg,
        scale: Scale = 1,
        index: gr64_nosp = noreg,
        displacement: Imm64 = 0,
        segment: segment_reg = noreg,
    ) means add(add(add(base, mul(index, scale)), displacement), segment);

    fragment plus(a, b) = add(a, b) | or<disjoint>(a, b);
    fragment Shifted(index, scale) = shl(index, const n) if n.fits_unsigned(2) with scale = { 1 << n.unsigned() };
    fragment Scaled(index, scale) = Shifted(index, scale) | index with scale = 1;
    fragment Tripled(x, scale) = mul(x, const c) if c == 3 || c == 5 || c == 9 with scale = { c.signed() - 1 };
    // What takes more than one other instruction.
    fragment Sum(base, scale, index, offset) =
        | add(add(base, Scaled(index, scale)), const offset)
        | add(add(base, const offset), Scaled(index, scale))
        | add(base, shl(add(index, const c), const n)) if n.fits_unsigned(2)
            with scale = { 1 << n.unsigned() }, offset = { c << n }
        | add(Tripled(base, scale), const offset) with index = base
        | plus(base, Shifted(index, scale)) with offset = 0
        | Tripled(base, scale) with index = base, offset = 0;

    #[feature(absolute)]
    rule array: Memory(add(symbol s, Scaled(index, scale))) if s.is_local() => Memory(noreg, scale, index, s);
    rule sum: Memory(Sum(base, scale, index, offset)) => Memory(base, scale, index, offset);
    rule scaled: Memory(add(Shifted(index, scale), const offset)) => Memory(noreg, scale, index, offset);
    rule displaced: Memory(add(base, const offset)) => Memory(base, displacement = offset);
    rule in_slot: Memory(add(slot s, index)) => Memory(s, index = index);
    rule indexed: Memory(add(base, index)) => Memory(base, index = index);
    rule variable: Memory(symbol s) if s.is_local() => Memory(rip, displacement = s);
    rule fixed: Memory(const address) => Memory(displacement = address);
    rule based: Memory(base) => Memory(base);

    inst LEA64r(m: Memory) -> gr64 means m encodes Int(64, 0x8d, d, m);
    #[zeroes(gr64)]
    inst LEA64_32r(m: Memory) -> gr32 means trunc(m) encodes Int(32, 0x8d, d, m);
    #[prefer(-2)] {
        rule wide_sum: Sum(base, scale, index, offset) => LEA64r(Memory(base, scale, index, offset));
        rule word_sum: Sum(base: i32, const scale, index, const offset)
            => LEA64_32r(Memory(anyext(base), { scale }, anyext(index), { offset.signed() }));
        rule word_scaled: add(Shifted(index: i32, const scale), const offset)
            => LEA64_32r(Memory(noreg, { scale }, anyext(index), { offset.signed() }));
        rule wide_scaled: add(Shifted(index, scale), const offset) => LEA64r(Memory(noreg, scale, index, offset));
    }
    rule slot_address: slot s => LEA64r(Memory(s));
    rule address_in_slot: add(slot s, const offset) => LEA64r(Memory(s, displacement = offset));

    relocation listed(address) = "x86-gotpcrel" means address;
    inst LISTED_ADDRESS as MOV64rm(entry: Memory) -> gr64 means entry encodes Int(64, 0x8b, d, entry);
    imm Absolute: i64 in 0..=0xffff_ffff;
    inst MOV32ri64(c: Absolute) -> gr64 means c encodes Constant(d, c);

    #[feature(absolute)]
    rule absolute_symbol: symbol s if s.is_local() => MOV32ri64(s);
    rule relative_symbol: symbol s if s.is_local() => LEA64r(Memory(rip, displacement = s));
    rule shared_symbol: symbol s => LISTED_ADDRESS(Memory(rip, displacement = listed(s)));
}
