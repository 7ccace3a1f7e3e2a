//! Atomic accesses and fences. Updates are relaxed, and stand between fences to be more.
//!
//! All have the scope of the system. LLVM's opcodes for updates have that of the GPU, so those are inline PTX.

isel_macros::patterns! { atomics:
    inst atomic_thread_fence_seq_cst_sys() = fence<seq_cst>();
    inst atomic_thread_fence_acq_rel_sys() means fence<acq_rel>();
    rule fence: fence<acquire | release | acq_rel>() => atomic_thread_fence_acq_rel_sys();
    for (SCOPE, NAME) in [(cta, CTA), (gl, GL), (sys, SYS)] {
        #[intrinsic("llvm.nvvm.membar", SCOPE)] #[effect(other)]
        op [<fence_ SCOPE>]() means ();
        inst [<INT_MEMBAR_ NAME>]() = [<fence_ SCOPE>]();
    }

    for (MEMORY, BITS, T, CLASS, VIA) in [
        (i8, 8, i16, b16, MOVE), (i16, 16, i16, b16, whole), (i32, 32, i32, b32, whole), (i64, 64, i64, b64, whole),
    ] {
        for SPACE in [0, 1, 3] {
            for (ORDERING, ORDER) in [(relaxed, 2), (acquire, 4)] {
                inst [<LOAD_ ORDERING _ MEMORY _ SPACE>] as [<LD_ T>](
                    order: Int = ORDER, scope: Int = 4, space: Int = SPACE, untyped: Int = 3, bits: Int = BITS, used: Int = -1,
                    address: b64, offset: Int = 0,
                ) -> CLASS = load<MEMORY, ORDERING, space = SPACE>(address): T;
            }
            for (ORDERING, ORDER) in [(relaxed, 2), (release, 5)] {
                inst [<STORE_ ORDERING _ MEMORY _ SPACE>] as [<ST_ T>](
                    x: CLASS, order: Int = ORDER, scope: Int = 4, space: Int = SPACE, bits: Int = BITS, address: b64, offset: Int = 0,
                ) means store<MEMORY, ORDERING, space = SPACE>(x: T, address);
                rule atomic_store: store<MEMORY, ORDERING, space = SPACE>(x: T, address) => [<STORE_ ORDERING _ MEMORY _ SPACE>]([<VIA _ T>](x), address);
            }
            rule ordered_load: load<MEMORY, seq_cst, space = SPACE>(address): T => {
                atomic_thread_fence_seq_cst_sys();
                let x = [<LOAD_acquire_ MEMORY _ SPACE>](address);
                atomic_thread_fence_seq_cst_sys();
                x
            };
            rule ordered_store: store<MEMORY, seq_cst, space = SPACE>(x: T, address) => {
                atomic_thread_fence_seq_cst_sys();
                [<STORE_release_ MEMORY _ SPACE>]([<VIA _ T>](x), address);
                atomic_thread_fence_seq_cst_sys()
            };
        }
        for SPACE in [4, 5, 101] {
            unsupported other_load: load<MEMORY, relaxed | acquire | seq_cst, space = SPACE>(_): T => "only global and shared memory is atomic";
            unsupported other_store: store<MEMORY, relaxed | release | seq_cst, space = SPACE>(_: T, _) => "only global and shared memory is atomic";
        }
    }

    fragment counted_up(old, bound) = select(icmp<uge>(old, bound), 0, add(old, 1));
    fragment counted_down(old, bound) = select(or(icmp<eq>(old, 0), icmp<ugt>(old, bound)), bound, add(old, -1));
    fragment float_sum(old, x) = fadd(old, x);
    // A sum of `float` flushes denormals in global memory.
    for (SPACE, P, WHERE, SINGLE_SUM) in [(0, p0, "sys.", flushing_fadd), (1, p1, "sys.global.", flushing_fadd), (3, p3, "sys.shared.", fadd)] {
        for (T, BITS, CLASS) in [(i32, 32, b32), (i64, 64, b64)] {
            for (OP, PTX) in [
                (atomic_swap, "exch.b"), (atomic_add, "add.u"), (atomic_and, "and.b"), (atomic_or, "or.b"), (atomic_xor, "xor.b"),
                (atomic_smin, "min.s"), (atomic_smax, "max.s"), (atomic_umin, "min.u"), (atomic_umax, "max.u"),
            ] {
                #[assembly("atom.relaxed.", WHERE, PTX, BITS, " $0, [$1], $2;")]
                inst [<OP:upper _ T _ SPACE>](address: b64, x: CLASS) -> CLASS = OP<relaxed, space = SPACE>(address, x: T);
                rule ordered_update: OP<acquire | release | acq_rel | seq_cst, space = SPACE>(address, x: T) => {
                    atomic_thread_fence_seq_cst_sys();
                    let old = [<OP:upper _ T _ SPACE>](address, x);
                    atomic_thread_fence_seq_cst_sys();
                    old
                };
            }
            expand subtract: atomic_sub<space = SPACE>(address, x: T) => atomic_add<space = SPACE>(address, neg(x));
            inst [<EXCHANGE_ T _ SPACE>] as [<INT_PTX_ATOM_CAS_ BITS _rr>](
                address: b64, offset: Int = 0, expected: CLASS, new: CLASS, order: Int = 2, scope: Int = 4, space: Int = SPACE,
            ) -> CLASS = cmpxchg<relaxed, space = SPACE>(address, expected: T, new);
            rule ordered_exchange: cmpxchg<acquire | release | acq_rel | seq_cst, space = SPACE>(address, expected: T, new) => {
                atomic_thread_fence_seq_cst_sys();
                let old = [<EXCHANGE_ T _ SPACE>](address, expected, new);
                atomic_thread_fence_seq_cst_sys();
                old
            };
        }
        for (UPDATE, T, CLASS, PTX, NEXT) in [
            (uinc_wrap, i32, b32, "inc.u32", counted_up), (udec_wrap, i32, b32, "dec.u32", counted_down),
            (fadd, f16, b16, "add.noftz.f16", float_sum), (SINGLE_SUM, f32, b32, "add.f32", float_sum), (fadd, f64, b64, "add.f64", float_sum),
        ] {
            #[intrinsic(UPDATE, P, T)] #[effect(update)]
            op [<UPDATE _ P _ T>](address: i64, x: T) -> T means {
                let old = load<space = SPACE>(address): T;
                store<space = SPACE>(NEXT(old, x), address);
                old
            };
            #[assembly("atom.relaxed.", WHERE, PTX, " $0, [$1], $2;")]
            inst [<UPDATE:upper _ T _ SPACE>](address: b64, x: CLASS) -> CLASS = [<UPDATE _ P _ T>](address, x);
        }
    }
    // Like LLVM, these take a minimum and a maximum to be signed.
    #[effect(other)]
    for SCOPE in [cta, sys] {
        for (UPDATE, KIND, T, CLASS, NAME) in [
            (add, i, i32, b32, s32), (add, i, i64, b64, u64), (add, f, f32, b32, f32), (add, f, f64, b64, f64),
            (exch, i, i32, b32, b32), (exch, i, i64, b64, b64), (inc, i, i32, b32, u32), (dec, i, i32, b32, u32),
            (min, i, i32, b32, s32), (min, i, i64, b64, s64), (max, i, i32, b32, s32), (max, i, i64, b64, s64),
            (and, i, i32, b32, b32), (and, i, i64, b64, b64), (or, i, i32, b32, b32), (or, i, i64, b64, b64), (xor, i, i32, b32, b32), (xor, i, i64, b64, b64),
        ] {
            #[intrinsic("llvm.nvvm.atomic", UPDATE, "gen", KIND, SCOPE, T, p0)]
            op [<UPDATE _in_ SCOPE _ T>](address: i64, x: T) -> T opaque "it has a scope of its own";
            inst [<INT_PTX_SATOM_ UPDATE:upper _ NAME _ SCOPE genr>](address: b64, offset: Int = 0, x: CLASS) -> CLASS = [<UPDATE _in_ SCOPE _ T>](address, x);
        }
    }
    #[effect(other)]
    for (SCOPE, CODE) in [(cta, 1), (sys, 4)] {
        for (T, BITS, CLASS) in [(i16, 16, b16), (i32, 32, b32), (i64, 64, b64)] {
            #[intrinsic("llvm.nvvm.atomic.cas.gen.i", SCOPE, T, p0)]
            op [<exchange_in_ SCOPE _ T>](address: i64, expected: T, new: T) -> T opaque "it has a scope of its own";
            inst [<EXCHANGE_ SCOPE _ T>] as [<INT_PTX_ATOM_CAS_ BITS _rr>](
                address: b64, offset: Int = 0, expected: CLASS, new: CLASS, order: Int = 0, scope: Int = CODE, space: Int = 0,
            ) -> CLASS = [<exchange_in_ SCOPE _ T>](address, expected, new);
        }
    }
    #[priority(-1)]
    unsupported other_exchange: cmpxchg<_, space = _>(_, _: T, _)
        => "an update has 32 or 64 bits of global or shared memory; preparing the IR widens narrow ones";
    unsupported exchange_pair: cmpxchg_pair<space = _>(_, _, _, _, _) => "atomic operations have up to 64 bits";
}
