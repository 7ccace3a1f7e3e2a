//! Intrinsics for caches, and those of HVX that store or have two results.

isel_macros::patterns! { system:
    #[intrinsic("llvm.hexagon.prefetch")] #[effect(other)]
    op builtin_prefetch(address: ptr) = prefetch(address, 0, 3, 1);
    #[intrinsic("llvm.hexagon.Y2.dcfetch")] #[effect(other)]
    op builtin_Y2_dcfetch(address: ptr) = prefetch(address, 0, 3, 1);
    for NAME in [Y2_dccleana, Y2_dccleaninva, Y2_dcinva, Y2_dczeroa] {
        #[intrinsic("llvm.hexagon", NAME)] #[effect(other)]
        op [<builtin_ NAME>](address: ptr) opaque "it acts on a cache";
        inst NAME(address: intregs) = [<builtin_ NAME>](address);
    }
    for (NAME, T, CLASS) in [(Y4_l2fetch, i32, intregs), (Y5_l2fetch, i64, doubleregs)] {
        #[intrinsic("llvm.hexagon", NAME)] #[effect(other)]
        op [<builtin_ NAME>](address: ptr, shape: T) opaque "it acts on a cache";
        inst NAME(address: intregs, shape: CLASS) = [<builtin_ NAME>](address, shape);
    }

    #[needs(hvx)]
    for OP in [add, sub] {
        op [<OP _with_carry>](a: v32i32, b: v32i32, carry: v2i512) -> (v32i32, v2i512);
        inst [<V6_v OP carry>](a: hvxvr, b: hvxvr, carry: hvxqr) -> (hvxvr, tied carry) = [<OP _with_carry>](a, b, carry);
        #[intrinsic("llvm.hexagon.V6", [<v OP carry>], "128B")]
        op [<builtin_V6_v OP carry>](a: v32i32, b: v32i32, carry: v128i8) -> (v32i32, v128i8) = {
            let (result, carried) = [<OP _with_carry>](a, b, predicate_of_b(carry));
            (result, mask_of(carried))
        };
    }

    #[needs(hvx)]
    for (NAMES, CHOSEN) in [
        ([V6_vS32b_qpred_ai, V6_vS32b_nt_qpred_ai, V6_vmaskedstoreq, V6_vmaskedstorentq], unchanged),
        ([V6_vS32b_nqpred_ai, V6_vS32b_nt_nqpred_ai, V6_vmaskedstorenq, V6_vmaskedstorentnq], vnot),
    ] {
        for NAME in NAMES {
            #[intrinsic("llvm.hexagon", NAME, "128B")] #[effect(store)]
            op [<builtin_ NAME>](mask: v128i8, address: ptr, v: v32i32) = store_where(predicate_of_b(CHOSEN(mask)), address, bitcast(v));
        }
    }
}
