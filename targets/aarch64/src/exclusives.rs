//! Exclusive loads and stores: the loops of atomic updates, and the intrinsics.
//!
//! A loop is one instruction, so that no spill can break its reservation.

isel_macros::patterns! { exclusives:
    for (K, SUFFIX, MEMORY, R, GPR, OLD, NEW, X, SWAPPED) in [
        (B, "b", i8, W, gpr32common, "${0:w}", "${1:w}", "${4:w}", "${3:w}"), (H, "h", i16, W, gpr32common, "${0:w}", "${1:w}", "${4:w}", "${3:w}"),
        (W, "", i32, W, gpr32common, "${0:w}", "${1:w}", "${4:w}", "${3:w}"), (X, "", i64, X, gpr64common, "$0", "$1", "$4", "$3"),
    ] {
        for (OP, FORM, CODES, STEP, TEXT) in [
            (atomic_add, AddShifted, Sum, ADD, "add"), (atomic_sub, AddShifted, Sum, SUB, "sub"), (atomic_and, LogicShifted, Logic, AND, "and"),
            (atomic_or, LogicShifted, Logic, ORR, "orr"), (atomic_xor, LogicShifted, Logic, EOR, "eor"),
        ] {
            #[assembly("1: ldaxr", SUFFIX, " ", OLD, ", [$3]\n", TEXT, " ", NEW, ", ", OLD, ", ", X, "\nstlxr", SUFFIX, " ${2:w}, ", NEW, ", [$3]\ncbnz ${2:w}, 1b")]
            inst [<OP:upper K>](address: gpr64common, x: GPR) -> (old: early GPR, new: temporary GPR, status: temporary gpr32common)
                = OP<MEMORY>(address, x) encodes [
                again: Exclusive(Size.K, Ordered.LDAXR, 31, old, 31, address),
                FORM(Wide.R, CODES.STEP, new, old, x, 0),
                Exclusive(Size.K, Ordered.STLXR, status, new, 31, address),
                CBNZW(status, again),
            ];
        }
        #[assembly("1: ldaxr", SUFFIX, " ", OLD, ", [$2]\nstlxr", SUFFIX, " ${1:w}, ", SWAPPED, ", [$2]\ncbnz ${1:w}, 1b")]
        inst [<ATOMIC_SWAP K>](address: gpr64common, x: GPR) -> (old: early GPR, status: temporary gpr32common)
            = atomic_swap<MEMORY>(address, x) encodes [
            again: Exclusive(Size.K, Ordered.LDAXR, 31, old, 31, address),
            Exclusive(Size.K, Ordered.STLXR, status, x, 31, address),
            CBNZW(status, again),
        ];
    }

    #[effect(other)] {
        for (LOAD, STORE, ORDERED) in [(ldxr, stxr, 0), (ldaxr, stlxr, 1)] {
            for (K, MEMORY, T, GPR, WIDEN, NARROW) in [
                (B, i8, i32, gpr32, zext, trunc), (H, i16, i32, gpr32, zext, trunc), (W, i32, i32, gpr32, zext, trunc),
                (X, i64, i64, gpr64, unchanged, unchanged),
            ] {
                op [<LOAD K>](address: ptr) -> T opaque "it reserves the address";
                inst [<LOAD:upper K>](address: gpr64sp) -> GPR = [<LOAD K>](address)
                    encodes Exclusive(Size.K, Ordered.LDAXR - 1 + ORDERED, 31, d, 31, address);
                #[intrinsic("llvm.aarch64", LOAD, p0, MEMORY)]
                op [<LOAD _ MEMORY>](address: ptr) -> i64 = WIDEN([<LOAD K>](address));

                op [<STORE K>](x: T, address: ptr) -> i32 opaque "it needs a reservation";
                inst [<STORE:upper K>](x: GPR, address: gpr64sp) -> (status: early gpr32) = [<STORE K>](x, address)
                    encodes Exclusive(Size.K, Ordered.STLXR - 1 + ORDERED, status, x, 31, address);
                #[intrinsic("llvm.aarch64", STORE, p0, MEMORY)]
                op [<STORE _ MEMORY>](x: i64, address: ptr) -> i32 = [<STORE K>](NARROW(x), address);
            }
        }
        for (LOAD, STORE, ORDERED) in [(ldxp, stxp, 0), (ldaxp, stlxp, 1)] {
            #[intrinsic("llvm.aarch64", LOAD)]
            op LOAD(address: ptr) -> (i64, i64) opaque "it reserves the address";
            inst [<LOAD:upper X>](address: gpr64sp) -> (low: gpr64, high: gpr64) = LOAD(address)
                encodes Exclusive(3, Ordered.LDAXP - 1 + ORDERED, 31, low, high, address);
            #[intrinsic("llvm.aarch64", STORE)]
            op STORE(low: i64, high: i64, address: ptr) -> i32 opaque "it needs a reservation";
            inst [<STORE:upper X>](low: gpr64, high: gpr64, address: gpr64sp) -> (status: early gpr32) = STORE(low, high, address)
                encodes Exclusive(3, Ordered.STLXP - 1 + ORDERED, status, low, high, address);
        }
        #[intrinsic("llvm.aarch64.clrex")]
        op clrex();
    }
    inst CLREX(option: Int32 = 15) = clrex() encodes Barrier(0b010, option);
}
