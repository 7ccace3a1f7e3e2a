//! Addresses, loads and stores. An offset is added without wrapping, so only such sums are folded.

isel_macros::patterns! { memory: #[clobbers(arguments)] {
    inst COPY_I32(x: I32 | slot) -> I32 means x;
    rule slot_address: slot s => COPY_I32(s);
    unsupported block_address: symbol s if s.is_block() => "a block has no address";
    rule address: symbol s => CONST_I32(s);
    // Machine IR has no word for this relocation. A static link has one block for all variables.
    #[feature(atomics)] #[assembly(".globaltype __tls_base, i32\nglobal.get __tls_base\ni32.const $1@TLSREL\ni32.add\nlocal.set $0")]
    inst THREAD_ADDRESS(variable: Int32) -> I32 opaque "the linker lays out thread-local storage";
    #[feature(atomics)]
    rule thread_local: thread_local(symbol s) => THREAD_ADDRESS(s);
    unsupported lone_thread_local: thread_local(_) => "it needs the feature `atomics`";

    imm Offset: i32 in 0..=0x7fff_ffff;
    fragment Place(offset, base) =
        | add(slot base, const offset)
        | add<nuw>(base, const offset)
        | add<nuw>(symbol offset, base)
        | symbol offset with base = const 0
        | base with offset = 0;

    for (NAME, R, ALIGN, GET) in [
        (LOAD8_U, I32, 0, load_u8), (LOAD8_S, I32, 0, load_s8), (LOAD16_U, I32, 1, load_u16), (LOAD16_S, I32, 1, load_s16),
        (LOAD8_U, I64, 0, load_u8), (LOAD16_U, I64, 1, load_u16), (LOAD32_U, I64, 2, load_u32),
        (LOAD, I32, 2, load), (LOAD, I64, 3, load), (LOAD, F32, 2, load), (LOAD, F64, 3, load),
    ] {
        inst [<NAME _ R _A32>](alignment: Int32 = ALIGN, offset: Offset, base: I32 | slot) -> R means GET(add(base, offset));
        rule load: GET(Place(offset, base)) => [<NAME _ R _A32>](offset, base);
    }
    for (BITS, GET, ALIGN) in [(8, load_s8, 0), (16, load_s16, 1), (32, load, 2)] {
        inst [<LOAD BITS _S_I64_A32>](alignment: Int32 = ALIGN, offset: Offset, base: I32 | slot) -> I64 means sext(GET(add(base, offset)): i32);
        rule load_wide_signed: sext(GET(Place(offset, base)): i32) => [<LOAD BITS _S_I64_A32>](offset, base);
    }
    for (BITS, GET) in [(8, load_u8), (16, load_u16), (32, load)] {
        rule load_wide: zext(GET(Place(offset, base)): i32) => [<LOAD BITS _U_I64_A32>](offset, base);
    }
    for (NAME, R, ALIGN, PUT) in [
        (STORE8, I32, 0, store_8), (STORE16, I32, 1, store_16), (STORE8, I64, 0, store_8), (STORE16, I64, 1, store_16),
        (STORE32, I64, 2, store_32), (STORE, I32, 2, store), (STORE, I64, 3, store), (STORE, F32, 2, store), (STORE, F64, 3, store),
    ] {
        inst [<NAME _ R _A32>](alignment: Int32 = ALIGN, offset: Offset, base: I32 | slot, x: R) means PUT(x, add(base, offset));
        rule store: PUT(x, Place(offset, base)) => [<NAME _ R _A32>](offset, base, x);
    }

    for (BITS, PUT) in [(8, store_8), (16, store_16), (32, store)] {
        rule store_low_bits: PUT(trunc(x: i64): i32, Place(offset, base)) => [<STORE BITS _I64_A32>](offset, base, x);
    }

    #[feature(atomics)] {
        inst ATOMIC_FENCE(order: Int32 = 0) = fence();
        for (MEMORY, R, ALIGN, LOADED, STORED, UPDATED) in [
            (i8, I32, 0, LOAD8_U, STORE8, RMW8_U), (i16, I32, 1, LOAD16_U, STORE16, RMW16_U),
            (i32, I32, 2, LOAD, STORE, RMW), (i64, I64, 3, LOAD, STORE, RMW),
        ] {
            inst [<ATOMIC_ LOADED _ R _A32>](alignment: Int32 = ALIGN, offset: Int32 = 0, address: I32) -> R means load<MEMORY, seq_cst>(address);
            inst [<ATOMIC_ STORED _ R _A32>](alignment: Int32 = ALIGN, offset: Int32 = 0, address: I32, x: R) means store<MEMORY, seq_cst>(x, address);
            // A plain access may tear, so relaxed ones are atomic too.
            #[priority(1)] {
                rule atomic_load: load<MEMORY, relaxed | acquire | seq_cst>(address) => [<ATOMIC_ LOADED _ R _A32>](address);
                rule atomic_store: store<MEMORY, relaxed | release | seq_cst>(x, address) => [<ATOMIC_ STORED _ R _A32>](address, x);
            }
            for (NAME, OP) in [(ADD, atomic_add), (SUB, atomic_sub), (AND, atomic_and), (OR, atomic_or), (XOR, atomic_xor), (XCHG, atomic_swap)] {
                inst [<ATOMIC_ UPDATED _ NAME _ R _A32>](alignment: Int32 = ALIGN, offset: Int32 = 0, address: I32, x: R) -> R = OP<MEMORY>(address, x);
            }
            inst [<ATOMIC_ UPDATED _CMPXCHG_ R _A32>](alignment: Int32 = ALIGN, offset: Int32 = 0, address: I32, expected: R, new: R) -> R
                = cmpxchg<MEMORY>(address, expected, new);
        }
    }
    unsupported lone_fence: fence() => "it needs the feature `atomics`";
    unsupported lone_load: load<_, acquire | seq_cst>(_): T => "it needs the feature `atomics`";
    unsupported lone_store: store<_, release | seq_cst>(_: T, _) => "it needs the feature `atomics`";
    unsupported lone_exchange: cmpxchg<_>(_, _: T, _) => "it needs the feature `atomics`";
    unsupported exchange_pair: cmpxchg_pair(_, _, _, _, _) => "no access is wider than 64 bits";
}}
