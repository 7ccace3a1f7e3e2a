//! Ordered accesses and atomic updates. Every load acquires, every store releases, and every update is a fence.

use isel_core::{Access, Builder, Signature, Type, Value};

isel_macros::patterns! { atomics:
    codes Load { 8 = 0x0f_b6, 16 = 0x0f_b7, 32 = 0x8b, 64 = 0x48_8b }
    format Lock() -> u8 = [0xf0: 8];

    for (NAME, T, GPR, OPCODE) in [(8, i8, gr32, MOVZX32rm8), (16, i16, gr32, MOVZX32rm16), (32, i32, gr32, MOV32rm), (64, i64, gr64, MOV64rm)] {
        inst [<ACQUIRE NAME>] as OPCODE(m: Memory) -> GPR means load<T, seq_cst>(m) encodes Int(0, Load.NAME, d, m);
        rule load_acquire: load<T, acquire | seq_cst>(m) => [<ACQUIRE NAME>](m);
    }

    for (N, T, GPR, I, FIXED) in [(8, i8, gr8, i, al), (16, i16, gr16, i, ax), (32, i32, gr32, i, eax), (64, i64, gr64, i32, rax)] {
        inst [<RELEASE N>] as [<MOV N mr>](m: Memory, x: GPR) = store<release>(x, m) encodes Int(N, 0x89, x, m);
        expand store_in_order: store<seq_cst>(x: T, address) => {
            let _old = atomic_swap(address, x);
            ()
        };

        inst [<XCHG N rm>](x: GPR, m: Memory) -> tied x = atomic_swap(m, x) encodes Int(N, 0x87, x, m);
        for (NAME, OP) in [(ADD, atomic_add), (SUB, atomic_sub), (AND, atomic_and), (OR, atomic_or), (XOR, atomic_xor)] {
            inst [<LOCK_ NAME N m I>](m: Memory, c: [<Imm N>]) -> _: eflags means { let _old = OP(m, c); () }
                encodes [Lock(), Alu(N, Alu.NAME, m, c)];
            inst [<LOCK_ NAME N mr>](m: Memory, x: GPR) -> _: eflags means { let _old = OP(m, x); () }
                encodes [Lock(), Int(N, 8 * Alu.NAME + 1, x, m)];
            rule update_by_constant: OP<unused>(m, const c: T) => { [<LOCK_ NAME N m I>](m, c); undef as GPR };
            rule update: OP<unused>(m, x: T) => { [<LOCK_ NAME N mr>](m, x); undef as GPR };
        }
        inst [<LXADD N>](x: GPR, m: Memory) -> (tied x, _: eflags) = atomic_add(m, x) encodes [Lock(), Int(N, 0x0f_c1, x, m)];
        rule atomic_sub: atomic_sub(m, x: T) => [<LXADD N>](neg(x), m);
        inst [<LCMPXCHG N>](m: Memory, new: GPR, expected: FIXED) -> (FIXED, _: eflags) = cmpxchg(m, expected, new)
            encodes [Lock(), Int(N, 0x0f_b1, new, m)];
    }

    #[feature(cx16, native)]
    inst LCMPXCHG16B(m: Memory, low: rbx, high: rcx, old_low: rax, old_high: rdx) -> (rax, rdx, _: eflags)
        = cmpxchg_pair(m, old_low, old_high, low, high) encodes [Lock(), Int(64, 0x0f_c7, 1, m)];
    // llc puts the low word into rbx itself, since that may be the frame's base pointer.
    #[feature(cx16)] #[llc_only]
    inst LCMPXCHG16B_NO_RBX(m: Memory, low: gr64, high: rcx, old_low: rax, old_high: rdx) -> (rax, rdx, _: eflags)
        = cmpxchg_pair(m, old_low, old_high, low, high);
    expand pair_by_library: cmpxchg_pair(address, old_low, old_high, low, high)
        => build exchange_by_library(address, old_low, old_high, low, high) emits [add, load, store];

    #[duty(load_pair)] #[effect(other)]
    op load_pair(address: ptr) -> (i64, i64) means {
        let pair = load<seq_cst>(address): i128;
        (trunc(pair): i64, trunc(srl(pair, 64)): i64)
    };
    // Each processor with AVX reads 16 aligned bytes at once.
    #[feature(avx)] {
        inst LOAD_PAIR as VMOVDQArm(m: Memory) -> vr128 means bitcast(load<seq_cst>(m): i128): v2i64
            encodes Sse(0x66_0f_6f, d, noreg, m);
        inst PAIR_WORD as VPEXTRQrri(pair: vr128, index: PairIndex) -> gr64 means extract(pair: v2i64, index)
            encodes [Sse(0x66_48_0f_3a_16, pair, noreg, d), Byte(index)];
        rule load_pair: load_pair(address) => {
            let pair = LOAD_PAIR(address);
            (PAIR_WORD(pair, 0), PAIR_WORD(pair, 1))
        };
    }
    imm PairIndex: i32 in 0..=1;
    unsupported torn_pair: load_pair(_) => "only a store shows that two words were read at once";

    inst MFENCE() = fence<seq_cst>() encodes Bytes(0x0f_ae_f0);
    // It only keeps llc from moving accesses.
    inst MEMBARRIER() means fence<acq_rel>() encodes [];
    rule barrier: fence<acquire | release | acq_rel>() => MEMBARRIER();
}

/// Calls libatomic, which leaves what it found in the place of what was expected.
fn exchange_by_library(
    builder: &mut Builder,
    address: Value,
    old_low: Value,
    old_high: Value,
    low: Value,
    high: Value,
) -> Value {
    const SEQUENTIAL: i64 = 5;
    let slot = builder.stack_slot(16, 16);
    let found = builder.slot_address(slot);
    let expected = builder.build_pair(old_low, old_high);
    builder.store(expected, found, Access::aligned(16));
    let (callee, order) = (
        builder.library_function("__atomic_compare_exchange_16"),
        builder.int(Type::I32, SEQUENTIAL),
    );
    let arguments = [address, found, low, high, order, order];
    builder.call(&Signature::new(&arguments.map(Value::ty), &[]), callee, &arguments);
    builder.load(Type::I128, found, Access::aligned(16))
}
