//! Instructions that steer the wave, its caches and `llc`'s scheduler, and that read the hardware's state.

isel_macros::patterns! { hardware:
    #[effect(other)] {
        for (OP, INTRINSIC, NAME, OPERANDS) in [
            (sleep, "s.sleep", S_SLEEP, [n]), (idle, "s.nop", S_NOP, [n]), (set_priority, "s.setprio", S_SETPRIO, [n]),
            (await_counters, "s.waitcnt", S_WAITCNT, [n]),
            (raise_level, "s.incperflevel", S_INCPERFLEVEL, [n]), (lower_level, "s.decperflevel", S_DECPERFLEVEL, [n]),
            (drop_scalar_cache, "s.dcache.inv", S_DCACHE_INV, []), (drop_volatile_lines, "s.dcache.inv.vol", S_DCACHE_INV_VOL, []),
            (flush_scalar_cache, "s.dcache.wb", S_DCACHE_WB, []), (flush_volatile_lines, "s.dcache.wb.vol", S_DCACHE_WB_VOL, []),
            (keep_wave_together, "wave.barrier", WAVE_BARRIER, []), (bound_schedule, "sched.barrier", SCHED_BARRIER, [mask]),
            (group_schedule, "sched.group.barrier", SCHED_GROUP_BARRIER, [mask, size, id]), (choose_schedule, "iglp.opt", IGLP_OPT, [n]),
        ] {
            #[intrinsic("llvm.amdgcn", INTRINSIC)]
            op OP(for X in OPERANDS { [<_ X>]: const i32 }) means ();
            inst NAME(for X in OPERANDS { X: Int }) = OP(for X in OPERANDS { X });
        }
        for (OP, INTRINSIC, NAME) in [(flush_vector_cache, "wbinvl1", BUFFER_WBINVL1), (flush_volatile_vectors, "wbinvl1.vol", BUFFER_WBINVL1_VOL)] {
            #[intrinsic("llvm.amdgcn.buffer", INTRINSIC)]
            op OP() means ();
            #[reads(exec)]
            inst NAME() = OP();
        }
        #[intrinsic("llvm.amdgcn.s.sethalt")]
        op halt(n: const i32) opaque "it stops the wave";
        inst S_SETHALT(n: Int) = halt(n);
        #[intrinsic("llvm.amdgcn.endpgm")]
        op end_wave() opaque "it ends the wave";
        inst END_WAVE as ENDPGM_TRAP() = end_wave();

        for (OP, INTRINSIC, NAME) in [(send, sendmsg, S_SENDMSG), (send_and_halt, sendmsghalt, S_SENDMSGHALT)] {
            #[intrinsic("llvm.amdgcn.s", INTRINSIC)]
            op OP(message: const i32, x: i32) opaque "it sends a message";
            #[reads(exec)]
            inst NAME(message: Int, x: m0) opaque "it sends a message";
            rule send: OP(message, x) => NAME(message, first_active(x));
        }
        #[intrinsic("llvm.amdgcn.s.ttracedata")]
        op trace(x: i32) opaque "it writes to the trace";
        inst S_TTRACEDATA(x: m0) opaque "it writes to the trace";
        rule trace: trace(x) => S_TTRACEDATA(first_active(x));

        #[intrinsic("llvm.amdgcn.s.setreg")]
        op set_state(field: const i32, x: i32) opaque "it changes the state of the wave";
        #[writes(mode)] #[reads(mode)]
        inst S_SETREG_B32(x: sgpr_32, field: Int) opaque "it changes the state of the wave";
        rule set_state: set_state(field, x) => S_SETREG_B32(first_active(x), field);

        // The number of a resource lies in the high half of M0.
        for (OP, INTRINSIC, NAME, COUNT) in [
            (start_resource, init, INIT, [count]), (await_resource, barrier, BARRIER, [count]), (release_many, "sema.br", SEMA_BR, [count]),
            (release_one, "sema.v", SEMA_V, []), (take_one, "sema.p", SEMA_P, []), (release_all, "sema.release.all", SEMA_RELEASE_ALL, []),
        ] {
            #[intrinsic("llvm.amdgcn.ds.gws", INTRINSIC)]
            op OP(for C in COUNT { C: i32 }, resource: i32) opaque "it waits for other waves";
            #[reads(exec)]
            inst [<DS_GWS_ NAME>](for C in COUNT { C: vgpr_32 }, offset: Int = 0, resource: m0) opaque "it waits for other waves";
            // llc bundles the instruction, and loses track of a copy that it then folds into it.
            rule synchronize: OP(for C in COUNT { C }, resource)
                => [<DS_GWS_ NAME>](for C in COUNT { V_MAX_U32_e64(C, C) }, first_active(shl(resource, 16)));
        }
    }

    // As reads, these keep their place and are the same in all work items.
    #[no_memory_operand] {
        for (OP, INTRINSIC, NAME) in [
            (shader_clock, "amdgcn.s.memtime", S_MEMTIME), (cycles, readcyclecounter, S_MEMTIME),
            (real_time, "amdgcn.s.memrealtime", S_MEMREALTIME), (steady_time, readsteadycounter, S_MEMREALTIME),
            (program_counter, "amdgcn.s.getpc", S_GETPC_B64_pseudo),
        ] {
            #[intrinsic("llvm", INTRINSIC)] #[effect(load)]
            op OP() -> i64 opaque "only the machine knows it";
            inst [<OP:upper>] as NAME() -> sgpr_64 = OP();
        }
        #[intrinsic("llvm.amdgcn.s.getreg")] #[effect(load)]
        op state(field: const i32) -> i32 opaque "only the machine knows it";
        #[reads(mode)]
        inst S_GETREG_B32(field: Int) -> sgpr_32 = state(field);
        #[intrinsic("llvm.get.rounding")] #[effect(load)]
        op rounding() -> i32 opaque "only the machine knows it";
    }
    // The table has a digit for each pair of modes. Those that differ between types count from 8.
    expand rounding: rounding() => {
        let digit = and(trunc(srl(0x0c96_f385_eb24_da71: i64, zext(shl(state(0x1801), 2)))): i32, 15);
        select(icmp<ult>(digit, 4), digit, add(digit, 4))
    };

    #[intrinsic("llvm.amdgcn.groupstaticsize")]
    op local_bytes() -> i32 opaque "`llc` adds it up";
    inst GET_GROUPSTATICSIZE() -> sgpr_32 = local_bytes();
}
