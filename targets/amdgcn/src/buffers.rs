//! Raw and structured buffers, with or without a format.
//!
//! The opcode says what the vector address holds: nothing, an offset, an index, or both. Where a
//! descriptor or a scalar offset is divergent, `llc` makes a loop over its values.

isel_macros::patterns! { buffers:
    // The cache policy, and whether the buffer is swizzled.
    imm Policy(bits): i32 in 0..=15 => { bits.unsigned() & 3 }, { bits.unsigned() >> 3 };
    // An update that gives the old value is globally coherent.
    imm UpdatePolicy(bits): i32 in 0..=3 => { bits.unsigned() | 1 };
    imm BufferOffset: i32 in 0..=4095;
    fragment Within(at, offset) = add(at, const offset) | at with offset = 0;

    for (KIND, UNIT, READ, WRITE, FORMAT, WIDTHS) in [
        (plain, BUFFER, "buffer.load", "buffer.store", [], [
            (i8, i32, vgpr_32, UBYTE, BYTE), (i16, i32, vgpr_32, USHORT, SHORT), (i32, i32, vgpr_32, DWORD, DWORD),
            (v2i32, v2i32, vreg_64, DWORDX2, DWORDX2), (v3i32, v3i32, vreg_96, DWORDX3, DWORDX3), (v4i32, v4i32, vreg_128, DWORDX4, DWORDX4),
        ]),
        (converted, BUFFER, "buffer.load.format", "buffer.store.format", [], [
            (i32, i32, vgpr_32, FORMAT_X, FORMAT_X), (v2i32, v2i32, vreg_64, FORMAT_XY, FORMAT_XY),
            (v3i32, v3i32, vreg_96, FORMAT_XYZ, FORMAT_XYZ), (v4i32, v4i32, vreg_128, FORMAT_XYZW, FORMAT_XYZW),
            (i16, i32, vgpr_32, FORMAT_D16_X, FORMAT_D16_X), (v2i16, i32, vgpr_32, FORMAT_D16_XY, FORMAT_D16_XY),
            (v3i16, v2i32, vreg_64, FORMAT_D16_XYZ, FORMAT_D16_XYZ), (v4i16, v2i32, vreg_64, FORMAT_D16_XYZW, FORMAT_D16_XYZW),
        ]),
        (typed, TBUFFER, "tbuffer.load", "tbuffer.store", [format], [
            (i32, i32, vgpr_32, FORMAT_X, FORMAT_X), (v2i32, v2i32, vreg_64, FORMAT_XY, FORMAT_XY),
            (v3i32, v3i32, vreg_96, FORMAT_XYZ, FORMAT_XYZ), (v4i32, v4i32, vreg_128, FORMAT_XYZW, FORMAT_XYZW),
            (i16, i32, vgpr_32, FORMAT_D16_X, FORMAT_D16_X), (v2i16, i32, vgpr_32, FORMAT_D16_XY, FORMAT_D16_XY),
            (v3i16, v2i32, vreg_64, FORMAT_D16_XYZ, FORMAT_D16_XYZ), (v4i16, v2i32, vreg_64, FORMAT_D16_XYZW, FORMAT_D16_XYZW),
        ]),
    ] {
        for (DATA, T, CLASS, LOADED, STORED) in WIDTHS {
            #[effect(load)] #[reads(exec)] {
                #[intrinsic("llvm.amdgcn.raw", READ, DATA)]
                op [<raw_load_ KIND _ DATA>](buffer: v4i32, at: i32, base: i32, for F in FORMAT { F: const i32 }, policy: const i32) -> T;
                #[intrinsic("llvm.amdgcn.struct", READ, DATA)]
                op [<struct_load_ KIND _ DATA>](buffer: v4i32, index: i32, at: i32, base: i32, for F in FORMAT { F: const i32 }, policy: const i32) -> T;
                for (FORM, ADDRESS) in [(OFFSET, []), (OFFEN, [vgpr_32]), (IDXEN, [vgpr_32]), (BOTHEN, [vreg_64])] {
                    inst [<UNIT _LOAD_ LOADED _ FORM>](
                        for A in ADDRESS { at: A }, buffer: sgpr_128, base: sgpr_32, offset: BufferOffset, for F in FORMAT { F: Int }, policy: Policy,
                    ) -> CLASS;
                }
            }
            #[effect(store)] #[reads(exec)] {
                #[intrinsic("llvm.amdgcn.raw", WRITE, DATA)]
                op [<raw_store_ KIND _ DATA>](x: T, buffer: v4i32, at: i32, base: i32, for F in FORMAT { F: const i32 }, policy: const i32);
                #[intrinsic("llvm.amdgcn.struct", WRITE, DATA)]
                op [<struct_store_ KIND _ DATA>](x: T, buffer: v4i32, index: i32, at: i32, base: i32, for F in FORMAT { F: const i32 }, policy: const i32);
                for (FORM, ADDRESS) in [(OFFSET, []), (OFFEN, [vgpr_32]), (IDXEN, [vgpr_32]), (BOTHEN, [vreg_64])] {
                    inst [<UNIT _STORE_ STORED _ FORM _exact>](
                        x: CLASS, for A in ADDRESS { at: A }, buffer: sgpr_128, base: sgpr_32, offset: BufferOffset, for F in FORMAT { F: Int }, policy: Policy,
                    );
                }
            }
            for (LAYOUT, INDEX, PLACE, FORM, ADDRESS) in [
                (raw, [], const offset, OFFSET, []), (raw, [], Within(at, offset), OFFEN, [at]),
                (struct, [i], const offset, IDXEN, [i]), (struct, [i], Within(at, offset), BOTHEN, [vreg_64 { sub0: i, sub1: at }]),
            ] {
                rule buffer_load: [<LAYOUT _load_ KIND _ DATA>](b, for I in INDEX { I }, PLACE, s, for F in FORMAT { F }, p)
                    => [<UNIT _LOAD_ LOADED _ FORM>](for A in ADDRESS { A }, b, s, offset, for F in FORMAT { F }, p);
                rule buffer_store: [<LAYOUT _store_ KIND _ DATA>](x, b, for I in INDEX { I }, PLACE, s, for F in FORMAT { F }, p)
                    => [<UNIT _STORE_ STORED _ FORM _exact>](x, for A in ADDRESS { A }, b, s, offset, for F in FORMAT { F }, p);
            }
            #[priority(-1)]
            for (LAYOUT, INDEX) in [(raw, []), (struct, [i])] {
                unsupported other_load_policy: [<LAYOUT _load_ KIND _ DATA>](_, for I in INDEX { _ }, _, _, for F in FORMAT { _ }, _)
                    => "a policy may only be coherent, streaming or swizzled";
                unsupported other_store_policy: [<LAYOUT _store_ KIND _ DATA>](_, _, for I in INDEX { _ }, _, _, for F in FORMAT { _ }, _)
                    => "a policy may only be coherent, streaming or swizzled";
            }
        }
    }
    // Without a format, any other type is so many words.
    for (DATA, T) in [
        (v4i8, i32), (v2i16, i32), (p3, i32), (p5, i32), (v4i16, v2i32), (i64, v2i32), (f64, v2i32), (p0, v2i32), (p1, v2i32), (p4, v2i32),
        (v6i16, v3i32), (v8i16, v4i32), (v2i64, v4i32), (v2f64, v4i32), (i128, v4i32), (p8, v4i32),
    ] {
        for (LAYOUT, INDEX) in [(raw, []), (struct, [index])] {
            #[intrinsic("llvm.amdgcn", LAYOUT, "buffer.load", DATA)] #[effect(load)]
            op [<LAYOUT _load_ DATA>](buffer: v4i32, for I in INDEX { I: i32 }, at: i32, base: i32, policy: const i32) -> T;
            expand load_words: [<LAYOUT _load_ DATA>](b, for I in INDEX { I }, at, s, const p)
                => [<LAYOUT _load_plain_ T>](b, for I in INDEX { I }, at, s, p);
            #[intrinsic("llvm.amdgcn", LAYOUT, "buffer.store", DATA)] #[effect(store)]
            op [<LAYOUT _store_ DATA>](x: T, buffer: v4i32, for I in INDEX { I: i32 }, at: i32, base: i32, policy: const i32);
            expand store_words: [<LAYOUT _store_ DATA>](x, b, for I in INDEX { I }, at, s, const p)
                => [<LAYOUT _store_plain_ T>](x, b, for I in INDEX { I }, at, s, p);
        }
    }

    #[intrinsic("llvm.amdgcn.make.buffer.rsrc.p8")]
    op descriptor(address: i64, stride: i32, records: i64, flags: i32) -> v4i32
        = build_vector(low(address), or(and(high(address), 0xffff), shl(stride, 16)), low(records), flags);

    // The scalar unit reads a constant buffer, if all work items ask for the same.
    imm ConstantOffset: i32 in 0..=1048572 step 4;
    imm ConstantPolicy: i32 in 0..=1;
    for (T, NAME, CLASS) in [(i32, DWORD, sgpr_32), (v2i32, DWORDX2, sgpr_64), (v4i32, DWORDX4, sgpr_128), (v8i32, DWORDX8, sgpr_256), (v16i32, DWORDX16, sgpr_512)] {
        #[effect(load)] {
            inst [<S_BUFFER_LOAD_ NAME _IMM>](buffer: sgpr_128, offset: ConstantOffset, policy: ConstantPolicy) -> CLASS;
            inst [<S_BUFFER_LOAD_ NAME _SGPR_IMM>](buffer: sgpr_128, at: sgpr_32, offset: Int = 0, policy: ConstantPolicy) -> CLASS;
        }
        rule fixed_constants: [<constants_ T>]<uniform>(b, const offset, p) => [<S_BUFFER_LOAD_ NAME _IMM>](b, offset, p);
        rule constants: [<constants_ T>]<uniform>(b, at, p) => [<S_BUFFER_LOAD_ NAME _SGPR_IMM>](b, at, p);
    }
    for (T, NAME) in [(i32, DWORD), (v2i32, DWORDX2), (v3i32, DWORDX3), (v4i32, DWORDX4)] {
        #[intrinsic("llvm.amdgcn.s.buffer.load", T)] #[effect(load)]
        op [<constants_ T>](buffer: v4i32, at: i32, policy: const i32) -> T;
        rule divergent_constants: [<constants_ T>](b, at, p) => [<BUFFER_LOAD_ NAME _OFFEN>](at, b, S_MOV_B32(0), 0, p);
    }
    for (T, WORDS) in [(v8i32, 8), (v16i32, 16)] {
        #[intrinsic("llvm.amdgcn.s.buffer.load", T)] #[effect(load)] #[uniform(buffer, at)]
        op [<constants_ T>](buffer: v4i32, at: i32, policy: const i32) -> T;
        rule many_constants: [<constants_ T>](b, at, p) => [<S_BUFFER_LOAD_DWORDX WORDS _SGPR_IMM>](b, at, p);
    }
    #[priority(-1)]
    for T in [i32, v2i32, v3i32, v4i32, v8i32, v16i32] {
        unsupported other_constant_policy: [<constants_ T>](_, _, _) => "a policy may only be coherent";
    }

    for (T, CLASS, SIZE) in [(i32, vgpr_32, _), (i64, vreg_64, _X2_)] {
        for (NAME, INTRINSIC) in [
            (SWAP, swap), (ADD, add), (SUB, sub), (SMIN, smin), (UMIN, umin), (SMAX, smax), (UMAX, umax),
            (AND, and), (OR, or), (XOR, xor), (INC, inc), (DEC, dec),
        ] {
            #[effect(update)] #[reads(exec)] {
                for (LAYOUT, INDEX) in [(raw, []), (struct, [index])] {
                    #[intrinsic("llvm.amdgcn", LAYOUT, "buffer.atomic", INTRINSIC, T)]
                    op [<LAYOUT _ INTRINSIC _ T>](x: T, buffer: v4i32, for I in INDEX { I: i32 }, at: i32, base: i32, policy: const i32) -> T;
                }
                for (FORM, ADDRESS) in [(OFFSET, []), (OFFEN, [vgpr_32]), (IDXEN, [vgpr_32]), (BOTHEN, [vreg_64])] {
                    inst [<BUFFER_ATOMIC_ NAME SIZE FORM _RTN>](
                        x: CLASS, for A in ADDRESS { at: A }, buffer: sgpr_128, base: sgpr_32, offset: BufferOffset, policy: UpdatePolicy,
                    ) -> CLASS;
                }
            }
            for (LAYOUT, INDEX, PLACE, FORM, ADDRESS) in [
                (raw, [], const offset, OFFSET, []), (raw, [], Within(at, offset), OFFEN, [at]),
                (struct, [i], const offset, IDXEN, [i]), (struct, [i], Within(at, offset), BOTHEN, [vreg_64 { sub0: i, sub1: at }]),
            ] {
                rule buffer_update: [<LAYOUT _ INTRINSIC _ T>](x, b, for I in INDEX { I }, PLACE, s, p)
                    => [<BUFFER_ATOMIC_ NAME SIZE FORM _RTN>](x, for A in ADDRESS { A }, b, s, offset, p);
            }
            for REFUSED in [[<raw_ INTRINSIC _ T>](_, _, _, _, _), [<struct_ INTRINSIC _ T>](_, _, _, _, _, _)] {
                #[priority(-1)]
                unsupported other_update_policy: REFUSED => "a policy may only be streaming";
            }
        }
    }

    // The new value comes first in the pair, and the old one takes its place.
    #[effect(update)] #[reads(exec)] {
        #[intrinsic("llvm.amdgcn.raw.buffer.atomic.cmpswap.i32")]
        op raw_exchange(new: i32, expected: i32, buffer: v4i32, at: i32, base: i32, policy: const i32) -> i32;
        #[intrinsic("llvm.amdgcn.struct.buffer.atomic.cmpswap.i32")]
        op struct_exchange(new: i32, expected: i32, buffer: v4i32, index: i32, at: i32, base: i32, policy: const i32) -> i32;
        for (FORM, ADDRESS) in [(OFFEN, vgpr_32), (BOTHEN, vreg_64)] {
            inst [<BUFFER_ATOMIC_CMPSWAP_ FORM _RTN>](both: vreg_64, at: ADDRESS, buffer: sgpr_128, base: sgpr_32, offset: BufferOffset, policy: UpdatePolicy) -> vreg_64;
        }
    }
    rule exchange_offen: raw_exchange(new, expected, b, Within(at, offset), s, p)
        => BUFFER_ATOMIC_CMPSWAP_OFFEN_RTN(vreg_64 { sub0: new, sub1: expected }, at, b, s, offset, p).sub0;
    rule exchange_bothen: struct_exchange(new, expected, b, i, Within(at, offset), s, p)
        => BUFFER_ATOMIC_CMPSWAP_BOTHEN_RTN(vreg_64 { sub0: new, sub1: expected }, vreg_64 { sub0: i, sub1: at }, b, s, offset, p).sub0;
    for REFUSED in [raw_exchange(_, _, _, _, _, _), struct_exchange(_, _, _, _, _, _, _)] {
        #[priority(-1)]
        unsupported other_exchange_policy: REFUSED => "a policy may only be streaming";
    }
}
