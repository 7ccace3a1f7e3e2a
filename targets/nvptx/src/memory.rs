//! Loads and stores of one register.
//!
//! An `order` of 2 is relaxed, 4 acquire, 5 release and 8 volatile. A `scope` of 4 is the whole system.

isel_macros::patterns! { memory:
    // To store a part of a register that an operation on floats wrote, ptxas 12.9 converts its number
    // and stores that. A move hides the writer, and is gone in the machine code. So a value reaches a
    // store `VIA` one of these: a move if the memory is narrower than the register.
    for (T, BITS, CLASS) in [(i16, 16, b16), (i32, 32, b32), (i64, 64, b64)] {
        inst [<MOVE_ T>] as [<MOV_B BITS _r>](x: CLASS) -> CLASS means x: T;
    }
    for T in [i16, i32, i64, f16, f32, f64] {
        op [<whole_ T>](x: T) -> T means x;
        rule whole: [<whole_ T>](x) => x;
    }

    for (MEMORY, BITS, T, REGISTER, CLASS, VIA) in [
        (i8, 8, i16, i16, b16, MOVE), (i16, 16, i16, i16, b16, whole), (f16, 16, f16, i16, b16, whole),
        (i8, 8, i32, i32, b32, MOVE), (i16, 16, i32, i32, b32, MOVE), (i32, 32, i32, i32, b32, whole), (f32, 32, f32, i32, b32, whole),
        (i8, 8, i64, i64, b64, MOVE), (i16, 16, i64, i64, b64, MOVE), (i32, 32, i64, i64, b64, MOVE),
        (i64, 64, i64, i64, b64, whole), (f64, 64, f64, i64, b64, whole),
    ] {
        for SPACE in [0, 1, 3, 4, 5, 101] {
            inst [<LOAD_ MEMORY _ T _ SPACE>] as [<LD_ REGISTER>](
                order: Int = 0, scope: Int = 0, space: Int = SPACE, untyped: Int = 3, bits: Int = BITS, used: Int = -1,
                base: b64 | slot, offset: Offset,
            ) -> CLASS means load<MEMORY, space = SPACE>(add(base, offset)): T;
            rule load: load<MEMORY, plain, space = SPACE>(Place(base, offset)): T => [<LOAD_ MEMORY _ T _ SPACE>](base, offset);
        }
        for SPACE in [0, 1, 3, 5, 101] {
            inst [<STORE_ MEMORY _ T _ SPACE>] as [<ST_ REGISTER>](
                x: CLASS, order: Int = 0, scope: Int = 0, space: Int = SPACE, bits: Int = BITS, base: b64 | slot, offset: Offset,
            ) means store<MEMORY, space = SPACE>(x: T, add(base, offset));
            rule store: store<MEMORY, plain, space = SPACE>(x: T, Place(base, offset)) => [<STORE_ MEMORY _ T _ SPACE>]([<VIA _ T>](x), base, offset);
        }
        // No other thread sees the other spaces change.
        #[priority(1)]
        for SPACE in [0, 1, 3] {
            inst [<VOLATILE_LOAD_ MEMORY _ T _ SPACE>] as [<LD_ REGISTER>](
                order: Int = 8, scope: Int = 0, space: Int = SPACE, untyped: Int = 3, bits: Int = BITS, used: Int = -1,
                base: b64 | slot, offset: Offset,
            ) -> CLASS means load<MEMORY, space = SPACE>(add(base, offset)): T;
            rule volatile_load: load<MEMORY, volatile, plain, space = SPACE>(Place(base, offset)): T
                => [<VOLATILE_LOAD_ MEMORY _ T _ SPACE>](base, offset);
            inst [<VOLATILE_STORE_ MEMORY _ T _ SPACE>] as [<ST_ REGISTER>](
                x: CLASS, order: Int = 8, scope: Int = 0, space: Int = SPACE, bits: Int = BITS, base: b64 | slot, offset: Offset,
            ) means store<MEMORY, space = SPACE>(x: T, add(base, offset));
            rule volatile_store: store<MEMORY, volatile, plain, space = SPACE>(x: T, Place(base, offset))
                => [<VOLATILE_STORE_ MEMORY _ T _ SPACE>]([<VIA _ T>](x), base, offset);
        }
        unsupported constant_store: store<MEMORY, plain, space = 4>(_: T, _) => "constant memory cannot be written";
    }

    for SPACE in [0, 1, 3, 4, 5, 101] {
        expand load_predicate: load<plain, space = SPACE>(address): i1 => trunc(load<i8, space = SPACE>(address): i16);
        expand store_predicate: store<plain, space = SPACE>(x: i1, address) => store<i8, space = SPACE>(zext(x): i16, address);
        expand load_pair: load<plain, space = SPACE>(address): v2f16 => bitcast(load<space = SPACE>(address): i32);
        expand store_pair: store<plain, space = SPACE>(x: v2f16, address) => store<space = SPACE>(bitcast(x): i32, address);
    }

    fragment signed_byte(x) = sext_in<i8>(x: i16);
    for SPACE in [0, 1, 3, 4, 5, 101] {
        for (MEMORY, BITS, NARROW, T, CLASS) in [(i8, 8, i16, i32, b32), (i8, 8, i16, i64, b64), (i16, 16, i16, i32, b32), (i16, 16, i16, i64, b64), (i32, 32, i32, i64, b64)] {
            rule load_unsigned: zext(load<MEMORY, plain, space = SPACE>(Place(base, offset)): NARROW): T
                => [<LOAD_ MEMORY _ T _ SPACE>](base, offset);
            inst [<SIGNED_ MEMORY _ T _ SPACE>] as [<LD_ T>](
                order: Int = 0, scope: Int = 0, space: Int = SPACE, signed: Int = 1, bits: Int = BITS, used: Int = -1,
                base: b64 | slot, offset: Offset,
            ) -> CLASS means sext_in<MEMORY>(load<MEMORY, space = SPACE>(add(base, offset)): T);
        }
        for T in [i32, i64] {
            rule load_signed_byte: sext(signed_byte(load<i8, plain, space = SPACE>(Place(base, offset)))): T
                => [<SIGNED_i8_ T _ SPACE>](base, offset);
        }
        for (MEMORY, T) in [(i16, i32), (i16, i64), (i32, i64)] {
            rule load_signed: sext(load<plain, space = SPACE>(Place(base, offset)): MEMORY): T => [<SIGNED_ MEMORY _ T _ SPACE>](base, offset);
        }
    }

    for SPACE in [0, 1, 3, 5, 101] {
        for (MEMORY, NARROW, WIDE) in [(i8, i16, i32), (i8, i16, i64), (i16, i16, i32), (i16, i16, i64), (i32, i32, i64)] {
            rule store_low_part: store<MEMORY, plain, space = SPACE>(trunc(x: WIDE): NARROW, Place(base, offset))
                => [<STORE_ MEMORY _ WIDE _ SPACE>]([<MOVE_ WIDE>](x), base, offset);
        }
        for (MEMORY, BITS, T, REGISTER) in [(i8, 8, i16, i16), (i16, 16, i16, i16), (i32, 32, i32, i32), (f32, 32, f32, i32), (i64, 64, i64, i64)] {
            inst [<PUT_ MEMORY _ SPACE>] as [<ST_ REGISTER>](
                c: [<Any_ T>], order: Int = 0, scope: Int = 0, space: Int = SPACE, bits: Int = BITS, base: b64 | slot, offset: Offset,
            ) means store<MEMORY, space = SPACE>(c, add(base, offset));
            rule store_constant: store<MEMORY, plain, space = SPACE>(const c: T, Place(base, offset)) => [<PUT_ MEMORY _ SPACE>](c, base, offset);
        }
    }

    // All threads of a warp read the same address, in global memory that does not change.
    for (KIND, MEMORY, BITS, T, REGISTER, CLASS) in [
        (i, i8, 8, i16, i16, b16), (i, i16, 16, i16, i16, b16), (i, i32, 32, i32, i32, b32), (i, i64, 64, i64, i64, b64), (p, p0, 64, i64, i64, b64),
        (f, f16, 16, f16, i16, b16), (f, v2f16, 32, v2f16, i32, b32), (f, f32, 32, f32, i32, b32), (f, f64, 64, f64, i64, b64),
    ] {
        #[intrinsic("llvm.nvvm.ldu.global", KIND, MEMORY)] #[effect(load)]
        op [<uniform_load_ MEMORY>](address: i64, align: const i32) -> T opaque "it holds only if all threads agree";
        #[effect(load)] #[no_memory_operand]
        inst [<LDU_ MEMORY>] as [<LDU_GLOBAL_ REGISTER>](bits: Int = BITS, address: b64, offset: Int = 0) -> CLASS;
        rule uniform_load: [<uniform_load_ MEMORY>](address, _) => [<LDU_ MEMORY>](address);
    }
}
