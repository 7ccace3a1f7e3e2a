//! What LLVM has in C++ for LoongArch: LA64 with the convention lp64d, without vectors and atomics.
//! `isel import` writes the rest of the crate around this file.

isel_macros::patterns! { machine:
    architectures "loongarch64";
    stack R3, align 16;
    jump_tables "block-address", min_cases 5;
    register R0 = 0;
    // The thread pointer, and one that the ABI keeps. The second serves to spill conditions.
    reserved [R2, R21];

    runtime {
        needs [Feature64Bit, FeatureBasicD];
        excludes [FeatureExtLSX];
    }

    convention c {
        words [R4..=R11];
        arguments f32: [F0..=F7], f64: [F0_64..=F7_64];
        results i64: [R4, R5];
        results f32: [F0, F1], f64: [F0_64, F1_64];
        overflow_to_words;
        unnamed_skip_banks;
        unnamed_even_pairs;
        refuses [f16];
        refuses_split_vectors;
        preserved csr_ilp32d_lp64d [R22..=R31, F24_64..=F31_64];
        va_list [stack];
    }

    imm Any: i64;
    imm Bytes: i32;
}

// These have LLVM's names, so the import uses them.
isel_macros::patterns! { supplied:
    fragment BaseAddr(base) = base;
    fragment NonFIBaseAddr(base) = base;
    // A shift reads only the low bits of its amount.
    fragment shiftMaskGRLen(n) = and(n, 63) | n;
    // C++ encodes these.
    imm uimm2_plus1(c): i64 in 1..=4 => { c - 1 };
    imm simm14_lsl2(c): i64 in -32768..=32764 step 4 => { c.signed() / 4 };
}

isel_macros::patterns! { values:
    rule zero: 0: i64 => R0;
    // LLVM does not say whether `lu12i.w` has a sign, and the choice of a form depends on that.
    format Upper(d, signed c) = [0b0001010, c: 20, d: 5];
    inst LI(c: Any) -> GPR = c encodes
        ADDI_D(d, R0, c)
        | ORI(d, R0, c)
        | [Upper(d, { c.value() >> 12 }), ORI(d, d, { c.value() & 0xfff })]
        | [
            Upper(d, { c.value() << 32 >> 44 }), ORI(d, d, { c.value() & 0xfff }),
            LU32I_D(d, d, { c.value() << 12 >> 44 }), LU52I_D(d, d, { c.value() >> 52 }),
        ];

    fixup absolute32 = 1, absolute [value: 32];
    fixup absolute64 = 2, low [value: 64];
    fixup relative32 = 99, relative [value: 32];
    fixup page = 71;
    fixup in_page = 72;
    fixup listed_page = 75;
    fixup listed_in_page = 76;
    inst LA_PCREL(s: Any) -> GPR means s encodes [PCALAU12I(d, page(s)), ADDI_D(d, d, in_page(s))];
    inst LA_GOT(s: Any) -> GPR means s encodes [PCALAU12I(d, listed_page(s)), LD_D(d, d, listed_in_page(s))];
    rule near_address: symbol s if s.is_local() => LA_PCREL(s);
    rule address: symbol s => LA_GOT(s);
    inst LA_SLOT as ADDI_D(base: GPR | slot, c: simm12) -> GPR means add(base, c) encodes ADDI_D(d, base, c);
    rule slot_address: slot s => LA_SLOT(s, 0);

    #[feature(Feature64Bit, FeatureBasicD)] {
        // LLVM's own rule rotates only the low word.
        #[priority(100)]
        rule rotate_and_extend: sext_in<i32>(rotr(x, const n)) => ADDI_W(ROTRI_D(x, n), 0);
        #[prefer(100)]
        rule low_bits: and(x, const mask) if mask.is_low_mask() && !mask.fits_unsigned(12)
            => BSTRPICK_D(x, { mask.count_ones() - 1 }, 0);

        for (P, T, LOAD) in [(S, f32, FLD_S), (D, f64, FLD_D)] {
            rule float_constant: const c: T => LOAD(LA_PCREL(pool(c)), 0);
            rule to_integer: fptosi(x: T) => MOVFR2GR_D([<FTINTRZ_L_ P>](x));
            expand multiply_add: fmuladd(a, b, c): T => fma(a, b, c);
            for (COND, SWAPPED) in [(ogt, olt), (oge, ole), (ugt, ult), (uge, ule)] {
                rule greater: fcmp<COND>(a: T, b) => fcmp<SWAPPED>(b, a);
            }
        }
    }

    inst FENCE as DBAR() = fence() encodes DBAR(0);
    unsupported exchange: cmpxchg<_>(_, _, _) => "atomic updates are not written yet";
    unsupported exchange_pair: cmpxchg_pair(_, _, _, _, _) => "atomic updates are not written yet";
    unsupported threads: thread_local(_) => "thread-local storage is not written yet";
}

// TableGen has no word of where a label goes, so these take the place of LLVM's instructions.
isel_macros::patterns! { control:
    format Compare(op, j, d, signed to) = [op: 6, to: 16, j: 5, d: 5];
    format Test(op, j, signed to) = [op: 6, to[0..16], j: 5, to[16..21]];
    format Far(op, signed to) = [op: 6, to[0..16], to[16..26]];
    fixup b16 = 64, relative [_: 6, value[2..18], _: 10];
    fixup b21 = 65, relative [_: 6, value[2..18], _: 5, value[18..23]];
    fixup b26 = 66, relative [_: 6, value[2..18], value[18..28]];
    codes Branch { BEQZ = 0x10, BNEZ = 0x11, FLAG = 0x12, JIRL = 0x13, B = 0x14, BL = 0x15 }

    for (NAME, COND, OP) in [(BEQ, eq, 0x16), (BNE, ne, 0x17), (BLT, slt, 0x18), (BGE, sge, 0x19), (BLTU, ult, 0x1a), (BGEU, uge, 0x1b)] {
        inst NAME(a: GPR, b: GPR, to: label) means brcond(icmp<COND>(a, b), to) encodes Compare(OP, a, b, b16(to));
    }
    for (NAME, ON_FLAG, COND, SENSE) in [(BEQZ, BCEQZ, eq, 0), (BNEZ, BCNEZ, ne, 8)] {
        inst NAME(a: GPR, to: label) means brcond(icmp<COND>(a, 0), to) encodes Test(Branch.NAME, a, b21(to));
        inst ON_FLAG(f: CFR, to: label) means brcond(icmp<COND>(f, 0), to)
            encodes Test(Branch.FLAG, { f.value() + SENSE }, b21(to));
    }
    inst PseudoBR(to: label) means br(to) encodes Far(Branch.B, b26(to));
    imm Words(c): i64 in -131072..=131068 step 4 => { c.signed() / 4 };
    inst PseudoBRIND(base: GPR, c: Words) means br_indirect(add(base, c)) encodes Compare(Branch.JIRL, base, R0, c);
    #[feature(Feature64Bit)]
    rule by_table: br_table(index, table) => PseudoBRIND(LDX_D(LA_PCREL(table), SLLI_D(index, 3)), 0);
    inst PseudoUNIMP() means trap() encodes BREAK(0);

    #[reads(R3)] {
        #[clobbers(R3)] {
            inst ADJCALLSTACKDOWN(bytes: Bytes, pushed: Bytes = 0) = call_begin(bytes);
            inst ADJCALLSTACKUP(bytes: Bytes, popped: Bytes = 0) = call_end(bytes);
        }
        #[clobbers(R1)] #[writes(R3)] {
            inst CALL as BL(callee: Any) means call(callee) encodes Far(Branch.BL, b26(callee));
            inst CALL_AT as JIRL(callee: GPR) = call(callee) encodes Compare(Branch.JIRL, callee, R1, 0);
        }
        inst TAIL as B(callee: Any) means tail_call(callee) encodes Far(Branch.B, b26(callee));
        inst TAIL_AT as JIRL(callee: GPRT) = tail_call(callee) encodes Compare(Branch.JIRL, callee, R0, 0);
    }
    rule call_symbol: call(symbol callee) => CALL(callee);
    rule tail_call_symbol: tail_call(symbol callee) => TAIL(callee);
    inst RETURN as JIRL() = ret() encodes Compare(Branch.JIRL, R1, R0, 0);
}

// The back half finds its moves, spills and reloads by their meanings.
isel_macros::patterns! { frame:
    native {
        elf_machine 258;
        elf_flags 0x43; // doubles pass in registers
        dwarf [R0..=R31, F0_64..=F31_64];
        return_address R1;
        frame_pointer R22;
        frame_bias 16;
        scratch [R20];
        function_align 4;
        instruction_bytes 4;
    }

    inst MOVE as OR(x: GPR) -> GPR means x encodes OR(d, x, R0);
    for (NAME, TO, FROM) in [(FMOV_S, FPR32, FPR32), (FMOV_D, FPR64, FPR64), (MOVGR2CF, CFR, GPR), (MOVCF2GR, GPR, CFR)] {
        inst [<MOVE_ NAME>] as NAME(x: FROM) -> TO means x encodes NAME(d, x);
    }
    inst MOVE_FLAG(x: CFR) -> CFR means x encodes [MOVCF2GR(R21, x), MOVGR2CF(d, R21)];

    for (CLASS, LOAD, STORE) in [(GPR, LD_D, ST_D), (FPR32, FLD_S, FST_S), (FPR64, FLD_D, FST_D)] {
        inst [<SPILL_ CLASS>] as STORE(x: CLASS, base: GPR | slot, c: simm12) means store(x, add(base, c)) encodes STORE(x, base, c);
        inst [<RELOAD_ CLASS>] as LOAD(base: GPR | slot, c: simm12) -> CLASS means load(add(base, c)) encodes LOAD(d, base, c);
    }
    inst SPILL_FLAG(x: CFR, base: GPR | slot, c: simm12) means store(x, add(base, c)) encodes [MOVCF2GR(R21, x), ST_D(R21, base, c)];
    inst RELOAD_FLAG(base: GPR | slot, c: simm12) -> CFR means load(add(base, c)) encodes [LD_D(R21, base, c), MOVGR2CF(d, R21)];

    step offset(to: GPR, base: GPR, bytes: Any, scratch: GPR)
        encodes ADDI_D(to, base, bytes) | [LI(scratch, bytes), ADD_D(to, base, scratch)];
    step align(mask: Any, scratch: GPR) encodes [LI(scratch, mask), AND(R3, R3, scratch)];
}
