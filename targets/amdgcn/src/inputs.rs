//! What a function is told about its launch, and the addresses of symbols.

isel_macros::patterns! { inputs:
    for (OP, NAME) in [
        (arguments, "kernarg.segment.ptr"), (implicit_arguments, "implicitarg.ptr"),
        (dispatch_packet, "dispatch.ptr"), (queue, "queue.ptr"), (dispatch_id, "dispatch.id"),
    ] {
        #[intrinsic("llvm.amdgcn", NAME)] #[kernel(planned)]
        op OP() -> i64;
    }
    // Preparation looks up a local variable by this, in a function that several kernels reach.
    #[intrinsic("llvm.amdgcn.lds.kernel.id")] #[kernel(planned)]
    op kernel_id() -> i32;
    for AXIS in [x, y, z] {
        for (INPUT, NAME) in [
            (local_id, "amdgcn.workitem.id"), (group_id, "amdgcn.workgroup.id"), (group_count, "r600.read.ngroups"),
            (global_size, "r600.read.global.size"), (local_size, "r600.read.local.size"),
        ] {
            #[intrinsic("llvm", NAME, AXIS)] #[kernel(planned)]
            op [<INPUT _ AXIS>]() -> i32;
        }
    }

    relocation absolute_low(address) = "amdgpu-abs32-lo" means address;
    relocation absolute_high(address) = "amdgpu-abs32-hi" means srl(address, 32);
    // The two halves of a distance stand for the address that the instruction adds up, and an
    // entry of the linker's table for the address in it.
    relocation relative_low(address) = "amdgpu-rel32-lo" means address;
    relocation relative_high(address) = "amdgpu-rel32-hi" means address;
    relocation table_low(address) = "amdgpu-gotprel32-lo" means address;
    relocation table_high(address) = "amdgpu-gotprel32-hi" means address;
    inst ADDRESS_HALF as S_MOV_B32(address: Long) -> sgpr_32 means trunc(address);
    #[clobbers(scc)]
    inst SI_PC_ADD_REL_OFFSET(low: Long, high: Long) -> sgpr_64 means or(and(low, 0xffff_ffff), shl(srl(high, 32), 32));
    inst TABLE_ENTRY as S_LOAD_DWORDX2_IMM(entry: sgpr_64, offset: Int = 0, policy: Int = 0) -> sgpr_64 means entry: i64;

    #[feature(absolute_addresses)]
    rule absolute_symbol: symbol s => sgpr_64 { sub0: ADDRESS_HALF(absolute_low(s)), sub1: ADDRESS_HALF(absolute_high(s)) };
    rule local_symbol: symbol s if s.is_local() => SI_PC_ADD_REL_OFFSET(relative_low(s), relative_high(s));
    rule other_symbol: symbol s => TABLE_ENTRY(SI_PC_ADD_REL_OFFSET(table_low(s), table_high(s)));
    unsupported thread_local: thread_local(_) => "there is no thread-local storage";

    inst SLOT_ADDRESS as S_MOV_B32(base: sgpr_32 | slot) -> sgpr_32 means base: i32;
    rule slot: slot s => SLOT_ADDRESS(s);
    // The stack pointer counts the bytes of all 64 work items. The evaluator's counts those of one.
    op lane_address(pointer: i32) -> i32 means pointer;
    #[clobbers(scc)]
    inst LANE_ADDRESS as S_LSHR_B32(pointer: sgpr_32, amount: Int = 6) -> sgpr_32 = lane_address(pointer);

    for (TO, FROM) in [(p0, p1), (p1, p0), (p0, p4), (p4, p0), (p1, p4), (p4, p1)] {
        #[intrinsic("addrspacecast", TO, FROM)]
        op [<cast_ TO _ FROM>](address: i64) -> i64 means address;
        expand same_address: [<cast_ TO _ FROM>](address) => address;
    }
    for WIDE in [p0, p1, p4] {
        #[intrinsic("addrspacecast", WIDE, p6)]
        op [<cast_ WIDE _p6>](address: i32) -> i64 = zext(address);
        #[intrinsic("addrspacecast.p6", WIDE)]
        op [<cast_p6_ WIDE>](address: i64) -> i32 = trunc(address);
    }
    // Local and private memory each show in a window of the flat space. Their null is all ones.
    for (SPACE, NAME, BASE) in [(p3, shared, src_shared_base), (p5, private, src_private_base)] {
        op [<window_ SPACE>]() -> i64 opaque "the driver places the window";
        inst [<WINDOW_ SPACE>] as S_MOV_B64(base: aperture = BASE) -> sgpr_64 = [<window_ SPACE>]();
        #[intrinsic("addrspacecast.p0", SPACE)]
        op [<flat_from_ SPACE>](address: i32) -> i64 opaque "the driver places the window";
        expand to_flat: [<flat_from_ SPACE>](address)
            => select(icmp<eq>(address, -1), 0, build_pair(address, high([<window_ SPACE>]())));
        #[intrinsic("addrspacecast", SPACE, "p0")]
        op [<flat_to_ SPACE>](address: i64) -> i32 means select(icmp<eq>(address, 0), -1, trunc(address));
        expand from_flat: [<flat_to_ SPACE>](address) => select(icmp<eq>(address, 0), -1, trunc(address));

        // Preparation leaves these where it knows that an address is not null.
        #[intrinsic("llvm.amdgcn.addrspacecast.nonnull.p0", SPACE)]
        op [<nonnull_from_ SPACE>](address: i32) -> i64 opaque "the driver places the window";
        expand nonnull_to_flat: [<nonnull_from_ SPACE>](address) => build_pair(address, high([<window_ SPACE>]()));
        #[intrinsic("llvm.amdgcn.addrspacecast.nonnull", SPACE, "p0")]
        op [<nonnull_to_ SPACE>](address: i64) -> i32 means trunc(address);
        expand nonnull_from_flat: [<nonnull_to_ SPACE>](address) => trunc(address);

        #[intrinsic("llvm.amdgcn.is", NAME)]
        op [<lies_in_ SPACE>](address: i64) -> bool opaque "the driver places the window";
        expand in_window: [<lies_in_ SPACE>](address) => icmp<eq>(high(address), high([<window_ SPACE>]()));
    }
}
