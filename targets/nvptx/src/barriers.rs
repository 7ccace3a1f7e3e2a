//! Barriers that lie in memory, and the copies that report to them.

isel_macros::patterns! { barriers:
    #[effect(other)] {
        for (INTRINSIC, NAME, OPERANDS, OPERAND_CLASSES, RESULTS, RESULT_CLASSES) in [
            ("mbarrier.init", MBARRIER_INIT, [i32], [b32], [], []), ("mbarrier.inval", MBARRIER_INVAL, [], [], [], []),
            ("mbarrier.arrive", MBARRIER_ARRIVE, [], [], [i64], [b64]), ("mbarrier.arrive.drop", MBARRIER_ARRIVE_DROP, [], [], [i64], [b64]),
            ("mbarrier.arrive.noComplete", MBARRIER_ARRIVE_NOCOMPLETE, [i32], [b32], [i64], [b64]),
            ("mbarrier.arrive.drop.noComplete", MBARRIER_ARRIVE_DROP_NOCOMPLETE, [i32], [b32], [i64], [b64]),
            ("mbarrier.test.wait", MBARRIER_TEST_WAIT, [i64], [b64], [i1], [b1]),
            ("cp.async.mbarrier.arrive", CP_ASYNC_MBARRIER_ARRIVE, [], [], [], []),
            ("cp.async.mbarrier.arrive.noinc", CP_ASYNC_MBARRIER_ARRIVE_NOINC, [], [], [], []),
        ] {
            #[intrinsic("llvm.nvvm", INTRINSIC)]
            op [<NAME:lower>](barrier: i64, for T in OPERANDS { x: T }) -> (for T in RESULTS { T }) opaque "it counts other threads";
            inst NAME(barrier: b64, offset: Int = 0, for C in OPERAND_CLASSES { x: C }) -> (for C in RESULT_CLASSES { C })
                = [<NAME:lower>](barrier, for T in OPERANDS { x });
            #[intrinsic("llvm.nvvm", INTRINSIC, shared)]
            op [<NAME:lower _shared>](barrier: i64, for T in OPERANDS { x: T }) -> (for T in RESULTS { T }) opaque "it counts other threads";
            inst [<NAME _SHARED>](barrier: b64, offset: Int = 0, for C in OPERAND_CLASSES { x: C }) -> (for C in RESULT_CLASSES { C })
                = [<NAME:lower _shared>](barrier, for T in OPERANDS { x });
        }
    }
    #[intrinsic("llvm.nvvm.mbarrier.pending.count")]
    op pending_arrivals(state: i64) -> i32 opaque "only the machine knows it";
    inst MBARRIER_PENDING_COUNT(state: b64) -> b32 = pending_arrivals(state);
}
