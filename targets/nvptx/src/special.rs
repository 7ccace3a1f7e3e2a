//! Special registers.

isel_macros::patterns! { special:
    for (AXIS, DIMENSION) in [(x, 0), (y, 1), (z, 2)] {
        for (INPUT, REGISTER) in [(local_id, tid), (local_size, ntid), (group_id, ctaid), (group_count, nctaid)] {
            #[kernel(INPUT, DIMENSION)]
            op [<INPUT _ AXIS>]() -> i32;
            #[intrinsic("llvm.nvvm.read.ptx.sreg", REGISTER, AXIS)]
            op [<REGISTER _ AXIS>]() -> i32 means [<INPUT _ AXIS>]();
            inst [<INT_PTX_SREG_ REGISTER:upper _ AXIS>]() -> b32 = [<REGISTER _ AXIS>]();
        }
    }
    #[intrinsic("llvm.nvvm.read.ptx.sreg.warpsize")]
    op warp_size() -> i32 means 32;
    inst INT_PTX_SREG_WARPSIZE() -> b32 = warp_size();
    #[intrinsic("llvm.nvvm.read.ptx.sreg.laneid")]
    op lane_id() -> i32 means and(add(mul(add(mul(local_id_z(), local_size_y()), local_id_y()), local_size_x()), local_id_x()), 31);
    inst SREG_LANEID() -> b32 = lane_id();

    for (REGISTER, NAME) in [
        ("lanemask.eq", INT_PTX_SREG_LANEMASK_EQ), ("lanemask.lt", INT_PTX_SREG_LANEMASK_LT), ("lanemask.le", INT_PTX_SREG_LANEMASK_LE),
        ("lanemask.gt", INT_PTX_SREG_LANEMASK_GT), ("lanemask.ge", INT_PTX_SREG_LANEMASK_GE),
        ("tid.w", INT_PTX_SREG_TID_w), ("ntid.w", INT_PTX_SREG_NTID_w), ("ctaid.w", INT_PTX_SREG_CTAID_w), ("nctaid.w", INT_PTX_SREG_NCTAID_w),
        (nwarpid, SREG_NWARPID), (nsmid, SREG_NSMID), (gridid, SREG_GRIDID),
        (dynamic_smem_size, INT_PTX_SREG_DYNAMIC_SMEM_SIZE), (total_smem_size, INT_PTX_SREG_TOTAL_SMEM_SIZE),
    ] {
        #[intrinsic("llvm.nvvm.read.ptx.sreg", REGISTER)]
        op [<NAME:lower>]() -> i32 opaque "only the machine knows it";
        inst NAME() -> b32 = [<NAME:lower>]();
    }
    #[effect(other)]
    for (REGISTER, T, CLASS) in [(warpid, i32, b32), (smid, i32, b32), (clock, i32, b32), (clock64, i64, b64), (globaltimer, i64, b64)] {
        #[intrinsic("llvm.nvvm.read.ptx.sreg", REGISTER)]
        op REGISTER() -> T opaque "it changes while the thread runs";
        inst [<SREG_ REGISTER:upper>]() -> CLASS = REGISTER();
    }
    #[effect(other)] {
        for N in [0, 1, 2, 3] {
            #[intrinsic("llvm.nvvm.read.ptx.sreg", [<pm N>])]
            op [<counter_ N>]() -> i32 opaque "it changes while the thread runs";
            inst [<INT_PTX_SREG_PM N>]() -> b32 = [<counter_ N>]();
        }
        for COUNTER in [readcyclecounter, readsteadycounter] {
            #[intrinsic("llvm", COUNTER)]
            op COUNTER() -> i64 opaque "it changes while the thread runs";
        }
    }
    expand cycles: readcyclecounter() => clock64();
    expand steady_time: readsteadycounter() => globaltimer();
    for N in [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31] {
        #[intrinsic("llvm.nvvm.read.ptx.sreg", [<envreg N>])]
        op [<environment_ N>]() -> i32 opaque "only the driver knows it";
        #[assembly("mov.b32 $0, %envreg", N, ";")]
        inst [<ENVIRONMENT_ N>]() -> b32 = [<environment_ N>]();
    }
}
