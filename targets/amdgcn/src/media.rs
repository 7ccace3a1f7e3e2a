//! Instructions on the bytes, halves and fields of words, which mostly intrinsics reach.

isel_macros::patterns! { media:
    fragment byte_at(x, start) = and(srl(x, start), 0xff);
    fragment distance(a, b) = sub(umax(a, b), umin(a, b));
    fragment byte_distance(a, b, start) = distance(byte_at(a, start), byte_at(b, start));
    fragment masked_distance(a, b, start) = select(icmp<eq>(byte_at(b, start), 0), 0, byte_distance(a, b, start));
    fragment byte_mean(a, b, up, start) = shl(srl(add(add(byte_at(a, start), byte_at(b, start)), and(srl(up, start), 1)), 1), start);
    fragment sum_of_four(a, b, c, d) = add(add(a, b), add(c, d));
    fragment byte_distances(a, b) = sum_of_four(byte_distance(a, b, 0), byte_distance(a, b, 8), byte_distance(a, b, 16), byte_distance(a, b, 24));

    // Selectors from 8 on give the signs of the odd bytes, then zeros, then ones.
    op picked_byte(a: i32, b: i32, selector: i32) -> i32 means {
        let byte = byte_at(select(icmp<eq>(and(selector, 4), 0), b, a), shl(and(selector, 3), 3));
        let half = srl(select(icmp<eq>(and(selector, 2), 0), b, a), shl(and(selector, 1), 4));
        let sign = byte_at(sext_in<i16>(half), 16);
        select(icmp<ult>(selector, 8), byte, select(icmp<ult>(selector, 12), sign, select(icmp<eq>(selector, 12), 0, 0xff)))
    };
    fragment picked(a, b, selectors, start) = shl(picked_byte(a, b, byte_at(selectors, start)), start);

    #[reads(exec)] {
        for (OP, INTRINSIC, NAME, CLAMP, MEANING) in [
            (pick_bytes, perm, PERM_B32, [], (or(or(picked(a, b, c, 0), picked(a, b, c, 8)), or(picked(a, b, c, 16), picked(a, b, c, 24))))),
            (mean_bytes, lerp, LERP_U8, [], (sum_of_four(byte_mean(a, b, c, 0), byte_mean(a, b, c, 8), byte_mean(a, b, c, 16), byte_mean(a, b, c, 24)))),
            (add_byte_distances, "sad.u8", SAD_U8, [clamp], (add(byte_distances(a, b), c))),
            (add_high_distances, "sad.hi.u8", SAD_HI_U8, [clamp], (add(shl(byte_distances(a, b), 16), c))),
            (add_half_distances, "sad.u16", SAD_U16, [clamp], (add(add(distance(and(a, 0xffff), and(b, 0xffff)), distance(srl(a, 16), srl(b, 16))), c))),
            (add_masked_distances, "msad.u8", MSAD_U8, [clamp], (add(
                sum_of_four(masked_distance(a, b, 0), masked_distance(a, b, 8), masked_distance(a, b, 16), masked_distance(a, b, 24)),
                c,
            ))),
        ] {
            #[intrinsic("llvm.amdgcn", INTRINSIC)]
            op OP(a: i32, b: i32, c: i32) -> i32 means MEANING;
            inst [<V_ NAME _e64>](a: vgpr_32, b: vgpr_32, c: vgpr_32, for C in CLAMP { C: Int = 0 }) -> vgpr_32 = OP(a, b, c);
        }
        for (OP, INTRINSIC, NAME, T, CLASS) in [
            (slide_distances, "qsad.pk.u16.u8", QSAD_PK_U16_U8, i64, vreg_64), (slide_masked_distances, "mqsad.pk.u16.u8", MQSAD_PK_U16_U8, i64, vreg_64),
            (slide_wide_distances, "mqsad.u32.u8", MQSAD_U32_U8, v4i32, vreg_128),
        ] {
            #[intrinsic("llvm.amdgcn", INTRINSIC)]
            op OP(bytes: i64, reference: i32, sums: T) -> T opaque "it adds up distances at four positions";
            inst [<V_ NAME _e64>](bytes: vreg_64, reference: vgpr_32, sums: CLASS, clamp: Int = 0) -> early CLASS = OP(bytes, reference, sums);
        }

        #[intrinsic("llvm.amdgcn.alignbyte")]
        op align_bytes(a: i32, b: i32, n: i32) -> i32 means fshr(a, b, shl(n, 3));
        inst V_ALIGNBYTE_B32_opsel_e64(
            am: Int = 0, a: vgpr_32, bm: Int = 0, b: vgpr_32, nm: Int = 0, n: vgpr_32, clamp: Int = 0, halves: Int = 0,
        ) -> vgpr_32 = align_bytes(a, b, n);

        #[intrinsic("llvm.amdgcn.ubfe.i32")]
        op any_unsigned_field(x: i32, start: i32, length: i32) -> i32 means unsigned_field(x, amount(start), amount(length));
        #[intrinsic("llvm.amdgcn.sbfe.i32")]
        op any_signed_field(x: i32, start: i32, length: i32) -> i32 means {
            let spare = amount(neg(length));
            select(icmp<eq>(spare, 0), 0, sra(shl(sra(x, amount(start)), spare), spare))
        };
        for (OP, NAME) in [(any_unsigned_field, V_BFE_U32_e64), (any_signed_field, V_BFE_I32_e64)] {
            inst [<ANY_ NAME>] as NAME(x: vgpr_32, start: vgpr_32, length: vgpr_32) -> vgpr_32 = OP(x, start, length);
        }
        #[intrinsic("llvm.amdgcn.sffbh.i32")]
        op first_unlike_sign(x: i32) -> i32 means first_high_bit(xor(x, sra(x, 31)));
        inst V_FFBH_I32_e64(x: vgpr_32) -> vgpr_32 = first_unlike_sign(x);

        fragment saturated_i16(x) = smin(smax(x, -0x8000), 0x7fff);
        fragment saturated_u16(x) = umin(x, 0xffff);
        for (HALF, NAME) in [(i16, I16_I32), (u16, U16_U32)] {
            #[intrinsic("llvm.amdgcn.cvt.pk", HALF)]
            op [<pack_ HALF>](a: i32, b: i32) -> i32 means or(and([<saturated_ HALF>](a), 0xffff), shl([<saturated_ HALF>](b), 16));
            inst [<V_CVT_PK_ NAME _e64>](a: vgpr_32, b: vgpr_32) -> vgpr_32 = [<pack_ HALF>](a, b);
            #[intrinsic("llvm.amdgcn.cvt.pknorm", HALF)]
            op [<pack_normalized_ HALF>](a: f32, b: f32) -> i32 opaque "it scales floats to the range of integers";
            inst [<V_CVT_PKNORM_ HALF:upper _F32_e64>](am: Int = 0, a: vgpr_32, bm: Int = 0, b: vgpr_32, clamp: Int = 0) -> vgpr_32
                = [<pack_normalized_ HALF>](a, b);
        }
    }

    #[intrinsic("llvm.amdgcn.cvt.pkrtz")]
    op pack_truncated(a: f32, b: f32) -> i32 opaque "it has a rounding of its own";
    #[intrinsic("llvm.amdgcn.cvt.pk.u8.f32")]
    op pack_byte(x: f32, position: i32, others: i32) -> i32 opaque "it has a rounding of its own";
    #[reads(mode, exec)] {
        inst V_CVT_PKRTZ_F16_F32_e64(am: Int = 0, a: vgpr_32, bm: Int = 0, b: vgpr_32, clamp: Int = 0, scale: Int = 0) -> vgpr_32
            = pack_truncated(a, b);
        inst V_CVT_PK_U8_F32_e64(xm: Int = 0, x: vgpr_32, pm: Int = 0, position: vgpr_32, om: Int = 0, others: vgpr_32, clamp: Int = 0) -> vgpr_32
            = pack_byte(x, position, others);
    }
}
