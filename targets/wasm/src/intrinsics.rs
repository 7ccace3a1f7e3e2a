//! The intrinsics `llvm.wasm.*` that are no part of another set, and copies of blocks.

isel_macros::patterns! { intrinsics: #[clobbers(arguments)] {
    // The opcodes of these two have names that change with each build of LLVM.
    #[intrinsic("llvm.wasm.memory.size")] #[effect(other)]
    op memory_size(memory: const i32) -> i32 opaque "it asks the engine";
    #[assembly("memory.size $1\nlocal.set $0")]
    inst MEMORY_SIZE(memory: Int32) -> I32 = memory_size(memory);
    #[intrinsic("llvm.wasm.memory.grow")] #[effect(other)]
    op memory_grow(memory: const i32, pages: i32) -> i32 opaque "it asks the engine";
    #[assembly("local.get $2\nmemory.grow $1\nlocal.set $0")]
    inst MEMORY_GROW(memory: Int32, pages: I32) -> I32 = memory_grow(memory, pages);

    for (NAME, LETTER, CONVERT) in [(signed, S, fptosi), (unsigned, U, fptoui)] {
        for (INT, R) in [(i32, I32), (i64, I64)] {
            for (FLOAT, F) in [(f32, F32), (f64, F64)] {
                #[intrinsic("llvm.wasm.trunc", NAME, INT, FLOAT)] #[effect(other)]
                op [<trapping_ CONVERT _ INT FLOAT>](x: FLOAT) -> INT opaque "it traps if the result does not fit";
                inst [<R _TRUNC_ LETTER _ F>](x: F) -> R = [<trapping_ CONVERT _ INT FLOAT>](x);
            }
        }
    }

    #[intrinsic("llvm.wasm.loadf16.f32")] #[effect(other)]
    op load_half(address: ptr) -> f32 opaque "only a proposal defines it";
    inst LOAD_F16_F32_A32(alignment: Int32 = 0, offset: Int32 = 0, address: I32) -> F32 = load_half(address);
    #[intrinsic("llvm.wasm.storef16.f32")] #[effect(other)]
    op store_half(x: f32, address: ptr) opaque "only a proposal defines it";
    inst STORE_F16_F32_A32(alignment: Int32 = 0, offset: Int32 = 0, address: I32, x: F32) = store_half(x, address);

    #[feature(atomics)] #[needs(atomics)] {
        #[intrinsic("llvm.wasm.memory.atomic.notify")] #[effect(other)]
        op notify(address: ptr, count: i32) -> i32 opaque "it wakes other threads";
        inst MEMORY_ATOMIC_NOTIFY_A32(alignment: Int32 = 2, offset: Int32 = 0, address: I32, count: I32) -> I32 = notify(address, count);
        for (BITS, ALIGN) in [(32, 2), (64, 3)] {
            #[intrinsic("llvm.wasm.memory.atomic", [<wait BITS>])] #[effect(other)]
            op [<wait BITS>](address: ptr, expected: [<i BITS>], limit: i64) -> i32 opaque "it waits for other threads";
            inst [<MEMORY_ATOMIC_WAIT BITS _A32>](alignment: Int32 = ALIGN, offset: Int32 = 0, address: I32, expected: [<I BITS>], limit: I64) -> I32
                = [<wait BITS>](address, expected, limit);
        }
    }

    #[effect(other)] {
        #[duty(copy_block)]
        op copy_block(to: ptr, from: ptr, length: i32, alignment: const i32);
        #[duty(fill_block)]
        op fill_block(to: ptr, byte: i32, length: i32, alignment: const i32);
        // `llc` makes these skip a length of 0, with which the addresses may be anything.
        #[feature(bulk)] {
            inst MEMCPY_A32(first: Int32 = 0, second: Int32 = 0, to: I32, from: I32, length: I32) means copy_block(to, from, length, 1);
            inst MEMSET_A32(memory: Int32 = 0, to: I32, byte: I32, length: I32) means fill_block(to, byte, length, 1);
        }
    }
    for (OP, NAME) in [(copy_block, MEMCPY_A32), (fill_block, MEMSET_A32)] {
        unsupported short_block: OP(_, _, const length, _) if length.unsigned() <= 32 => "a few accesses are better";
        #[feature(bulk)]
        rule block: OP(to, source, length, _) => NAME(to, source, length);
        unsupported lone_block: OP(_, _, _, _) => "it needs the feature `bulk-memory-opt`";
    }

    #[feature(simd)] #[needs(simd)] {
        #[intrinsic("llvm.wasm.swizzle")]
        op swizzle_bytes(v: v16i8, i: v16i8) -> v16i8 means and(lookup(v, and(i, splat(15))), icmp_mask<ult>(i, splat(16)));
        #[intrinsic("llvm.wasm.shuffle")]
        op shuffle_bytes(x: v16i8, y: v16i8, for I in [a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p] { I: i32 }) -> v16i8
            = permute(x, y, build_vector(for I in [a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p] { and(I, 31) }));
        for (V, SHAPE, FULL) in [(v16i8, I8x16, 0xffff), (v8i16, I16x8, 0xff), (v4i32, I32x4, 0xf), (v2i64, I64x2, 3)] {
            #[intrinsic("llvm.wasm.bitselect", V)]
            op [<bitselect V>](a: V, b: V, mask: V) -> V = blend(mask, a, b);
            #[intrinsic("llvm.wasm.bitmask", V)]
            op [<bitmask V>](v: V) -> i32 = sign_bits(v);
            #[intrinsic("llvm.wasm.anytrue", V)]
            op [<any_true V>](v: V) -> bool means icmp<ne>(sign_bits(icmp_mask<ne>(v, splat(0)): V), 0);
            #[intrinsic("llvm.wasm.alltrue", V)]
            op [<all_true V>](v: V) -> bool means icmp<eq>(sign_bits(icmp_mask<ne>(v, splat(0)): V), FULL);
            inst [<BITMASK_ SHAPE>](v: V128) -> I32 = sign_bits(v: V);
            inst [<ANYTRUE_ SHAPE>] as ANYTRUE(v: V128) -> I32 = [<any_true V>](v);
            inst [<ALLTRUE_ SHAPE>](v: V128) -> I32 = [<all_true V>](v);

            fragment [<Mask V>](v) = icmp_mask<ne>(v: V, splat(0)): V | v @ icmp_mask(_: V, _): V;
            combine any_lane: icmp<ne>(sign_bits([<Mask V>](v)), 0) => [<any_true V>](v);
            combine all_lanes: icmp<eq>(sign_bits([<Mask V>](v)), FULL) => [<all_true V>](v);
            for OP in [[<any_true V>], [<all_true V>]] {
                combine truth_already: icmp<ne>(truth @ OP(_), 0) => truth;
            }
        }
        for (V, BITS) in [(v4f32, v4i32), (v2f64, v2i64)] {
            #[intrinsic("llvm.wasm.bitselect", V)]
            op [<bitselect V>](a: V, b: V, mask: V) -> V = bitcast([<bitselect BITS>](bitcast(a), bitcast(b), bitcast(mask)));
        }
        for (V, BITS, SHAPE) in [(v4f32, v4i32, F32x4), (v2f64, v2i64, F64x2)] {
            for (NAME, WINS) in [(pmin, olt), (pmax, ogt)] {
                #[intrinsic("llvm.wasm", NAME, V)]
                op [<NAME V>](a: V, b: V) -> V means bitcast(blend(fcmp_mask<WINS>(b, a): BITS, bitcast(b), bitcast(a)));
                inst [<NAME:upper _ SHAPE>](a: V128, b: V128) -> V128 = [<NAME V>](a, b);
                combine choose_lanes: blend(fcmp_mask<WINS>(b: V, a): BITS, bitcast(b), bitcast(a)) => bitcast([<NAME V>](a, b));
            }
            combine choose_swapped: blend(fcmp_mask<ogt>(a: V, b): BITS, bitcast(b), bitcast(a)) => bitcast([<pmin V>](a, b));
        }
    }
}}
