//! The intrinsics that reach memory under a mask, whose lanes choose by their signs.

use isel_core::{Access, Builder, Cond, Const, Op, Value};

isel_macros::patterns! { gathers:
    for (EXTENSION, SUFFIX, T, INTS, TO_INTS) in [
        (avx, "ps", v4f32, v4i32, bitcast), (avx, "pd", v2f64, v2i64, bitcast), (avx, "ps.256", v8f32, v8i32, bitcast), (avx, "pd.256", v4f64, v4i64, bitcast),
        (avx2, "d", v4i32, v4i32, same), (avx2, "q", v2i64, v2i64, same), (avx2, "d.256", v8i32, v8i32, same), (avx2, "q.256", v4i64, v4i64, same),
    ] { #[needs(avx)] {
        #[intrinsic("llvm.x86", EXTENSION, "maskload", SUFFIX)] #[effect(load)]
        op [<load_chosen_ T>](address: ptr, mask: INTS) -> T opaque "it reads only some lanes";
        #[feature(avx)]
        expand load_chosen: [<load_chosen_ T>](address, mask) => TO_INTS([<masked_load_ INTS>](address, mask));
        #[intrinsic("llvm.x86", EXTENSION, "maskstore", SUFFIX)] #[effect(store)]
        op [<store_chosen_ T>](address: ptr, mask: INTS, v: T) opaque "it writes only some lanes";
        #[feature(avx)]
        expand store_chosen: [<store_chosen_ T>](address, mask, v) => [<masked_store_ INTS>](address, mask, TO_INTS(v));
    }}
    for (NAME, BYTES) in [("sse3.ldu.dq", v16i8), ("avx.ldu.dq.256", v32i8)] {
        #[intrinsic("llvm.x86", NAME)] #[effect(load)]
        op [<load_unaligned_ BYTES>](address: ptr) -> BYTES = load(address);
    }

    #[intrinsic("llvm.x86.sse2.maskmov.dqu")] #[effect(store)]
    op store_bytes(v: v16i8, mask: v16i8, address: ptr) opaque "it writes only some lanes";
    for (V, FEATURE) in [(V, avx), ("", sse2)] {
        #[feature(FEATURE)]
        inst [<V MASKMOVDQU64>](v: vr128, mask: vr128, address: rdi) = store_bytes(v, mask, address) encodes Sse(0x66_0f_f7, v, noreg, mask);
    }

    for (SUFFIX, T, INDICES) in [
        ("d.d", v4i32, v4i32), ("d.d.256", v8i32, v8i32), ("q.d", v4i32, v2i64), ("q.d.256", v4i32, v4i64),
        ("d.q", v2i64, v4i32), ("d.q.256", v4i64, v4i32), ("q.q", v2i64, v2i64), ("q.q.256", v4i64, v4i64),
        ("d.ps", v4f32, v4i32), ("d.ps.256", v8f32, v8i32), ("q.ps", v4f32, v2i64), ("q.ps.256", v4f32, v4i64),
        ("d.pd", v2f64, v4i32), ("d.pd.256", v4f64, v4i32), ("q.pd", v2f64, v2i64), ("q.pd.256", v4f64, v4i64),
    ] {
        #[intrinsic("llvm.x86.avx2.gather", SUFFIX)] #[effect(load)] #[needs(avx2)]
        op [<gather_ T INDICES>](others: T, base: ptr, indices: INDICES, mask: T, scale: const i8) -> T opaque "it reads only some lanes";
        #[feature(avx2)]
        expand gather: [<gather_ T INDICES>](others, base, indices, mask, const scale) => build gather(others, base, indices, mask, scale)
            emits [bitcast, sext, zext, trunc, add, mul, icmp, select, load];
    }
}

/// Lane by lane. Those for which there is no index become zero.
fn gather(
    builder: &mut Builder,
    others: Value,
    base: Value,
    indices: Value,
    mask: Value,
    scale: Const,
) -> Value {
    let (ty, count) = (others.ty(), others.ty().lanes().min(indices.ty().lanes()));
    let first = Vec::from_iter((0..count).map(Some));
    let mask = builder.convert(Op::BITCAST, ty.as_int(), mask);
    let [others, indices, mask] =
        [others, indices, mask].map(|vector| builder.shuffle(vector, vector, &first));
    let (bases, zeros) = (builder.splat(count, base), builder.int(mask.ty(), 0));
    let factors =
        [builder.resize(Op::SEXT, bases.ty(), indices), builder.int(bases.ty(), scale.signed())];
    let offsets = builder.op(Op::MUL, &factors);
    let (addresses, is_chosen) =
        (builder.op(Op::ADD, &[bases, offsets]), builder.compare(Cond::Slt, mask, zeros));
    let loaded = builder.masked_load(addresses, is_chosen, others, Access::aligned(1));
    let zeros = builder.convert(Op::BITCAST, loaded.ty(), zeros);
    builder.shuffle(loaded, zeros, &Vec::from_iter((0..ty.lanes()).map(Some)))
}
