//! What the threads of a warp do together. `threads` is the mask of those that take part.
//!
//! LLVM numbers the opcodes of shuffles and `redux` anew in each build, so those are inline PTX.

isel_macros::patterns! { warps:
    #[effect(other)] {
        for (MODE, NAME) in [(up, UP), (down, DOWN), (bfly, BUTTERFLY), (idx, INDEXED)] {
            for T in [i32, f32] {
                #[intrinsic("llvm.nvvm.shfl.sync", MODE, T)]
                op [<shuffle_ MODE _ T>](threads: i32, x: T, lane: i32, bounds: i32) -> T opaque "it reads another thread";
                #[assembly("shfl.sync.", MODE, ".b32 $0, $1, $2, $3, $4;")]
                inst [<SHUFFLE_ NAME _ T>](x: b32, lane: b32, bounds: b32, threads: b32) -> b32 = [<shuffle_ MODE _ T>](threads, x, lane, bounds);
                #[intrinsic("llvm.nvvm.shfl.sync", MODE, [<T p>])]
                op [<shuffle_ MODE _ T _checked>](threads: i32, x: T, lane: i32, bounds: i32) -> (T, i1) opaque "it reads another thread";
                #[assembly("shfl.sync.", MODE, ".b32 $0|$1, $2, $3, $4, $5;")]
                inst [<SHUFFLE_ NAME _ T _CHECKED>](x: b32, lane: b32, bounds: b32, threads: b32) -> (b32, b1)
                    = [<shuffle_ MODE _ T _checked>](threads, x, lane, bounds);
            }
        }
        for (KIND, T, CLASS) in [(all, i1, b1), (any, i1, b1), (uni, i1, b1), (ballot, i32, b32)] {
            #[intrinsic("llvm.nvvm.vote", KIND, sync)]
            op [<vote_ KIND>](threads: i32, p: i1) -> T opaque "it reads other threads";
            inst [<VOTE_SYNC_ KIND:upper r>](p: b1, threads: b32) -> CLASS = [<vote_ KIND>](threads, p);
        }
        for (T, BITS, CLASS) in [(i32, 32, b32), (i64, 64, b64)] {
            #[intrinsic("llvm.nvvm.match.any.sync", T)]
            op [<match_any_ T>](threads: i32, x: T) -> i32 opaque "it reads other threads";
            inst [<MATCH_ANY_SYNC_ BITS rr>](x: CLASS, threads: b32) -> b32 = [<match_any_ T>](threads, x);
            #[intrinsic("llvm.nvvm.match.all.sync", [<T p>])]
            op [<match_all_ T>](threads: i32, x: T) -> (i32, i1) opaque "it reads other threads";
            inst [<MATCH_ALLP_SYNC_ BITS rr>](x: CLASS, threads: b32) -> (b32, b1) = [<match_all_ T>](threads, x);
        }
        for (KIND, PTX) in [
            (add, "add.s32"), (min, "min.s32"), (max, "max.s32"), (umin, "min.u32"), (umax, "max.u32"),
            (and, "and.b32"), (or, "or.b32"), (xor, "xor.b32"),
        ] {
            #[intrinsic("llvm.nvvm.redux.sync", KIND)]
            op [<combine_ KIND>](x: i32, threads: i32) -> i32 opaque "it reads other threads";
            #[assembly("redux.sync.", PTX, " $0, $1, $2;")]
            inst [<REDUX_ KIND:upper>](x: b32, threads: b32) -> b32 = [<combine_ KIND>](x, threads);
        }
        #[intrinsic("llvm.nvvm.activemask")]
        op active_threads() -> i32 opaque "only the machine knows it";
        inst ACTIVEMASK() -> b32 = active_threads();
        #[intrinsic("llvm.nvvm.bar.warp.sync")]
        op wait_for_warp(threads: i32) opaque "only some threads take part";
        inst INT_BAR_WARP_SYNC_R(threads: b32) = wait_for_warp(threads);
    }
}
