//! A big-endian 32-bit machine without floats. Its vectors of words are register tuples, and its
//! narrower ones have a few instructions but no way to reach a lane.

isel_macros::patterns! { odd:
    architectures "odd";
    byte_order big;
    stack sp, align 8;
    class gpr: [i32] = [r0..=r15];
    register sp;
    tuple pair: [v2i32] = [first, second] of gpr, high_first;
    class packed: [v8i8, v4i16] = [v0..=v7];
    convention c {
        arguments i32: [r0..=r7];
        results i32: [r0..=r7];
    }
    imm Word: i32;

    inst LI(c: Word) -> gpr = c;
    inst LEA(base: gpr | slot) -> gpr means base;
    rule symbol: symbol s => LI(s);
    rule slot: slot s => LEA(s);
    for OP in [add, sub, mul, mulhu, udiv, sdiv, and, or, xor, shl, srl, sra] {
        inst [<OP _word>](a: gpr, b: gpr) -> gpr = OP(a, b);
    }
    for COND in [eq, ne, slt, sle, sgt, sge, ult, ule, ugt, uge] {
        inst [<SET_ COND>](a: gpr, b: gpr) -> gpr = icmp<COND>(a, b);
    }
    inst CHOOSE(c: gpr, a: gpr, b: gpr) -> gpr = select(c, a, b);
    for MEMORY in [i8, i16, i32] {
        inst [<LOAD_ MEMORY>](address: gpr) -> gpr = load<MEMORY>(address);
        inst [<STORE_ MEMORY>](x: gpr, address: gpr) = store<MEMORY>(x, address);
    }
    for CLASS in [pair, packed] {
        inst [<LOAD_ CLASS>](address: gpr) -> CLASS = load(address);
        inst [<STORE_ CLASS>](x: CLASS, address: gpr) = store(x, address);
    }
    for V in [v8i8, v4i16] {
        for OP in [add, sub, and, or, xor, sra, zip_low, zip_high, unzip_odd] {
            inst [<OP _ V>](a: packed, b: packed) -> packed = OP(a, b): V;
        }
        for COND in [eq, ne, sgt, ult] {
            inst [<COND _ V>](a: packed, b: packed) -> packed = icmp_mask<COND>(a: V, b);
        }
        inst [<SPLAT_ V>](x: gpr) -> packed = splat(x): V;
    }
    inst PERMUTE(a: packed, b: packed, indices: packed) -> packed = permute(a, b, indices): v8i8;

    inst JUMP(to: label) = br(to);
    inst BRANCH(c: gpr, to: label) = brcond(c, to);
    inst CALL(callee: gpr) = call(callee);
    inst ENTER(bytes: Word) = call_begin(bytes);
    inst LEAVE(bytes: Word) = call_end(bytes);
    inst RETURN() = ret();
}

// The pattern compiler warns that it lacks atomics and the like.
#[allow(deprecated)]
mod target {
    isel_macros::target! { #[under_construction] pub static ODD = "odd" { super::odd } }
}

pub use target::ODD;
