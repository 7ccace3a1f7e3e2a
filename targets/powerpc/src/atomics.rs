//! Atomic accesses. The instructions are all relaxed, and fences around them give the ordering.

use isel_core::{Access, Builder, Op, Ordering, Value};

isel_macros::patterns! { atomics:
    inst SYNC(kind: Int32 = 0) = fence<seq_cst>();
    inst LWSYNC as SYNC(kind: Int32 = 1) means fence<acq_rel>();
    rule light_fence: fence<acquire | release | acq_rel>() => LWSYNC();

    #[clobbers(cr0)]
    for (SIZE, NARROW, T, GPR, UNSIGNED) in [
        (I8, i8, i32, gprc, and(x, 0xff)), (I16, i16, i32, gprc, and(x, 0xffff)), (I32, i32, i32, gprc, x), (I64, i64, i64, g8rc, x),
    ] {
        // `llc` makes a loop of each.
        for (NAME, OP, OPERAND) in [
            (SWAP, atomic_swap, x), (LOAD_ADD, atomic_add, x), (LOAD_SUB, atomic_sub, x), (LOAD_AND, atomic_and, x), (LOAD_OR, atomic_or, x),
            (LOAD_XOR, atomic_xor, x), (LOAD_NAND, atomic_nand, x), (LOAD_MIN, atomic_smin, x), (LOAD_MAX, atomic_smax, x),
            (LOAD_UMIN, atomic_umin, UNSIGNED), (LOAD_UMAX, atomic_umax, UNSIGNED),
        ] {
            inst [<ATOMIC_ NAME _ SIZE>](base: g8rc_nox0 = zero8, address: g8rc, x: GPR) -> GPR means OP<NARROW, relaxed>(address, x);
            rule update: OP<NARROW, relaxed>(address, x: T) => [<ATOMIC_ NAME _ SIZE>](address, OPERAND);
        }
    }
    // A spill within the loop would break the reservation.
    #[clobbers(cr0)]
    for (NAME, NARROW, T, GPR, EXPECTED, LOOP) in [
        (EXCHANGE_BYTE, i8, i32, gprc, and(expected, 0xff), "1: lbarx $0, 0, $1\ncmpw $0, $2\nbne 2f\nstbcx. $3, 0, $1\nbne 1b\n2:"),
        (EXCHANGE_HALF, i16, i32, gprc, and(expected, 0xffff), "1: lharx $0, 0, $1\ncmpw $0, $2\nbne 2f\nsthcx. $3, 0, $1\nbne 1b\n2:"),
        (EXCHANGE_WORD, i32, i32, gprc, expected, "1: lwarx $0, 0, $1\ncmpw $0, $2\nbne 2f\nstwcx. $3, 0, $1\nbne 1b\n2:"),
        (EXCHANGE, i64, i64, g8rc, expected, "1: ldarx $0, 0, $1\ncmpd $0, $2\nbne 2f\nstdcx. $3, 0, $1\nbne 1b\n2:"),
    ] {
        #[assembly(LOOP)]
        inst NAME(address: g8rc, expected: GPR, new: GPR) -> GPR means cmpxchg<NARROW, relaxed>(address, expected, new);
        rule exchange: cmpxchg<NARROW, relaxed>(address, expected: T, new) => NAME(address, EXPECTED, new);
    }
    unsupported exchange_pair: cmpxchg_pair(_, _, _, _, _) => "atomic accesses of 128 bits are not supported";

    for T in [i32, i64] {
        for OP in [
            atomic_swap, atomic_add, atomic_sub, atomic_and, atomic_or, atomic_xor, atomic_nand, atomic_smin, atomic_smax, atomic_umin, atomic_umax,
        ] {
            expand ordered_update: OP<_, acquire | release | acq_rel | seq_cst>(address, x): T
                => build crate::atomics::update(address, x) emits [OP, fence, trunc, zext, and];
        }
        expand ordered_exchange: cmpxchg<_, acquire | release | acq_rel | seq_cst>(address, expected, new): T
            => build crate::atomics::exchange(address, expected, new) emits [cmpxchg, fence, trunc, zext, and];
        expand ordered_store: store<_, release | seq_cst>(x: T, address) => build crate::atomics::store(x, address) emits [store, fence, trunc];
    }
    for (T, NARROW, LOAD) in [(i32, i8, LBZ), (i32, i16, LHZ), (i32, i32, LWZ), (i64, i64, LD)] {
        rule acquire: load<NARROW, acquire>(address): T => {
            let value = LOAD(0, address);
            LWSYNC();
            value
        };
        rule ordered_load: load<NARROW, seq_cst>(address): T => {
            SYNC();
            let value = LOAD(0, address);
            LWSYNC();
            value
        };
    }
}

/// Does the access that is being expanded as a relaxed one between fences. `access` gets its
/// operation and the narrowed `values`, and gives what it has read.
fn between_fences<const N: usize>(
    builder: &mut Builder,
    values: [Value; N],
    access: impl FnOnce(&mut Builder, Op, [Value; N], Access) -> Option<Value>,
) -> Value {
    let Some((op, narrow, ordering)) = builder.replaced_access() else { return values[0] };
    let narrowed = values.map(|value| builder.convert(Op::TRUNC, narrow, value));
    match ordering {
        Ordering::SeqCst => builder.fence(Ordering::SeqCst),
        Ordering::Acquire => {}
        _ => builder.fence(Ordering::Release),
    }
    let relaxed = Access::aligned(narrow.bytes().into()).ordered(Ordering::Relaxed).volatile();
    let old = access(builder, op, narrowed, relaxed);
    if ordering != Ordering::Release {
        builder.fence(Ordering::Acquire);
    }
    old.map_or(values[0], |old| builder.convert(Op::ZEXT, values[0].ty(), old))
}

pub(crate) fn update(builder: &mut Builder, address: Value, x: Value) -> Value {
    between_fences(builder, [x], |builder, op, [x], access| {
        Some(builder.atomic(op, address, x, access))
    })
}

pub(crate) fn exchange(builder: &mut Builder, address: Value, old: Value, new: Value) -> Value {
    between_fences(builder, [old, new], |builder, _, [old, new], access| {
        Some(builder.compare_exchange(address, old, new, access))
    })
}

pub(crate) fn store(builder: &mut Builder, x: Value, address: Value) -> Value {
    between_fences(builder, [x], |builder, _, [x], access| {
        builder.store(x, address, access);
        None
    })
}
