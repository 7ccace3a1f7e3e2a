//! Atomic operations on words of local and global memory.

isel_macros::patterns! { atomics:
    #[feature(evergreen)] {
        for (OP, LOCAL, GLOBAL) in [
            (atomic_swap, WRXCHG, XCHG_INT), (atomic_add, ADD, ADD), (atomic_sub, SUB, SUB),
            (atomic_and, AND, AND), (atomic_or, OR, OR), (atomic_xor, XOR, XOR),
            (atomic_smin, MIN_INT, MIN_INT), (atomic_smax, MAX_INT, MAX_INT),
            (atomic_umin, MIN_UINT, MIN_UINT), (atomic_umax, MAX_UINT, MAX_UINT),
        ] {
            inst [<LDS_ LOCAL _RET>](
                address: r600_reg32, how: Plain = 0, x: r600_reg32, x_how: Plain = 0,
                last: Int = 1, predicate: r600_predicate = pred_sel_off, bank: Int = 0,
            ) -> r600_reg32 = OP<space = 3>(address, x);

            #[no_memory_operand]
            inst [<RAT_ATOMIC_ GLOBAL _NORET>](data: r600_reg128, index: r600_treg32_x) -> _: r600_reg128
                means { let _old = OP<space = 1>(shl(index, 2), extract(data: v4i32, 0)); () };
            rule update_global: OP<unused, space = 1>(address, x: i32) => {
                [<RAT_ATOMIC_ GLOBAL _NORET>](r600_reg128 { sub0: x, ..undef }, srl(address, 2));
                undef as r600_reg32
            };
        }

        // These wrap at the bound in `sub0`. The meanings cover the greatest.
        for (NAME, STEP) in [(INC, 1), (DEC, -1)] {
            #[no_memory_operand]
            inst [<RAT_ATOMIC_ NAME _UINT_NORET>](data: r600_reg128, index: r600_treg32_x) -> _: r600_reg128 means {
                let _old = atomic_add<space = 1>(shl(index, 2), select(icmp<eq>(extract(data: v4i32, 0), -1), STEP, undef): i32);
                ()
            };
        }
        for (OP, OPERAND, NAME) in [(atomic_add, 1, INC), (atomic_sub, -1, INC), (atomic_add, -1, DEC), (atomic_sub, 1, DEC)] {
            rule count_global: OP<unused, space = 1>(address, OPERAND: i32) => {
                [<RAT_ATOMIC_ NAME _UINT_NORET>](r600_reg128 { sub0: MOV_IMM_I32(-1), ..undef }, srl(address, 2));
                undef as r600_reg32
            };
        }

        inst LDS_CMPST_RET(
            address: r600_reg32, how: Plain = 0, expected: r600_reg32, expected_how: Plain = 0, new: r600_reg32, new_how: Plain = 0,
            last: Int = 1, predicate: r600_predicate = pred_sel_off, bank: Int = 0,
        ) -> r600_reg32 = cmpxchg<space = 3>(address, expected, new);

        // Cayman finds the expected value in `sub2`, and the others in `sub3`.
        #[no_memory_operand]
        inst RAT_ATOMIC_CMPXCHG_INT_NORET(data: r600_reg128, index: r600_treg32_x) -> _: r600_reg128 means {
            let expected = select(icmp<eq>(extract(data: v4i32, 2), extract(data, 3)), extract(data, 3), undef);
            let _old = cmpxchg<space = 1>(shl(index, 2), expected, extract(data, 0));
            ()
        };
        rule exchange_global: cmpxchg<unused, space = 1>(address, expected: i32, new) => {
            RAT_ATOMIC_CMPXCHG_INT_NORET(r600_reg128 { sub0: new, sub2: expected, sub3: expected, ..undef }, srl(address, 2));
            undef as r600_reg32
        };
    }

    for OP in [
        atomic_swap, atomic_add, atomic_sub, atomic_and, atomic_or, atomic_xor, atomic_nand,
        atomic_smin, atomic_smax, atomic_umin, atomic_umax,
    ] {
        unsupported old_global_value: OP<_, space = 1>(_, _: i32)
            => "an update of global memory needs Evergreen, a whole word, and no use of the old value";
    }
    unsupported other_exchange: cmpxchg<_, space = _>(_, _: i32, _)
        => "an update needs Evergreen and a whole word of local memory, or of global memory if the old value has no use";
    unsupported exchange_pair: cmpxchg_pair<space = _>(_, _, _, _, _) => "atomic operations have 32 bits";
    #[priority(-1)] {
        unsupported ordered_load: load<_, relaxed | acquire | seq_cst, space = _>(_): i32
            => "an atomic load must be relaxed, and from local or private memory";
        unsupported ordered_store: store<_, relaxed | release | seq_cst, space = _>(_: i32, _)
            => "an atomic store must be relaxed, and to memory that this CPU can write";
    }
    unsupported fence: fence() => "there are no fences";
}
