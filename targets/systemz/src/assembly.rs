//! What the constraints of inline assembly stand for.

isel_macros::patterns! { assembly:
    runtime {
        constraint ["r", "d"] [gr32bit, gr64bit];
        constraint ["a"] [addr32bit, addr64bit];
        constraint ["f"] [fp32bit, fp64bit, fp128bit];
        constraint ["v"] [fp32bit, fp64bit, vr128bit];
        constraint ["m", "o", "Q", "R", "S", "T"] [addr64bit] memory ["0", "$noreg"];
        assembly_pairs [r0q, r2q, r4q, r6q, r8q, r12q];
        register_name "r" [r0d..=r15d];
        register_name "f" [f0d..=f15d];
        flag_output gr32bit "ipm $@0\nsrl $@0, 28";
        assembly_exit gr32bit "lhi $@0, @1\nj @2";
    }
}
