//! The addresses of symbols and stack slots, and casts between address spaces.

isel_macros::patterns! { addresses:
    // The evaluator has one memory, so that there a cast changes nothing.
    for (SPACE, NAME) in [(p1, global), (p3, shared), (p4, "const"), (p5, local)] {
        #[intrinsic("addrspacecast.p0", SPACE)]
        op [<generic_from_ SPACE>](address: i64) -> i64 means address;
        inst [<cvta_ NAME _64>](address: b64) -> b64 = [<generic_from_ SPACE>](address);
        #[intrinsic("addrspacecast", SPACE, "p0")]
        op [<generic_to_ SPACE>](address: i64) -> i64 means address;
        inst [<cvta_to_ NAME _64>](address: b64) -> b64 = [<generic_to_ SPACE>](address);
        expand cast_back: [<generic_to_ SPACE>]([<generic_from_ SPACE>](address)) => address;

        #[intrinsic("llvm.nvvm.isspacep", NAME)]
        op [<lies_in_ SPACE>](address: i64) -> i1 opaque "the driver places the address spaces";
        inst [<isspace_ NAME _64>](address: b64) -> b1 = [<lies_in_ SPACE>](address);
    }
    // Preparation puts this around each use of a kernel's `byval` argument.
    #[intrinsic("llvm.nvvm.internal.addrspace.wrap.p101.p0")]
    op as_parameter(address: i64) -> i64 means address;
    expand as_parameter: as_parameter(address) => address;

    inst MOV_B64_sym(address: Any_i64) -> b64 means address;
    rule symbol: symbol s => MOV_B64_sym(s);
    unsupported thread_local: thread_local(_) => "there is no thread-local storage";

    inst LEA_ADDRi64(base: b64 | slot, offset: Offset = 0) -> b64 means add(base, offset);
    rule slot: slot s => LEA_ADDRi64(s);

    imm Offset: i64 in -0x8000_0000..=0x7fff_ffff;
    fragment Place(base, offset) = add(base, const offset) | base with offset = 0;
}
