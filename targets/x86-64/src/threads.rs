//! Thread-local variables. `fs` holds the thread pointer, and so does the word that it points to.

use isel_core::ThreadModel;

isel_macros::patterns! { threads:
    #[intrinsic("llvm.thread.pointer")]
    op thread_pointer() -> ptr;
    inst THREAD_POINTER as MOV64rm(m: Memory) -> gr64 opaque "the system sets the thread pointer";
    rule thread_pointer: thread_pointer() => THREAD_POINTER(Memory(segment = fs));

    relocation from_thread(variable) = "x86-tpoff";
    relocation listed_from_thread(variable) = "x86-gottpoff";
    relocation module_of(variable) = "x86-tlsld";
    relocation from_module(variable) = "x86-dtpoff";
    relocation listed_with_module(variable) = "x86-tlsgd";

    for (OFFSET, MODEL) in [(fixed_offset, LocalExec), (listed_offset, InitialExec)] {
        op OFFSET(variable: symbol) -> ptr opaque "the linker lays out thread-local storage";
        expand beyond_pointer: thread_local(symbol s) if s.thread_model() == Some(ThreadModel::MODEL)
            => add(thread_pointer(), OFFSET(s));
    }
    rule listed_offset: listed_offset(s) => LISTED_ADDRESS(Memory(rip, displacement = listed_from_thread(s)));
    rule fixed_offset: fixed_offset(s) => MOV64ri32(from_thread(s));

    #[priority(2)] {
        rule add_fixed_offset: add(base, fixed_offset(s)) => LEA64r(Memory(base, displacement = from_thread(s)));
        rule own_variable: Memory(add(thread_pointer(), fixed_offset(s))) => Memory(displacement = from_thread(s), segment = fs);
        rule at_thread: Memory(add(thread_pointer(), const offset)) => Memory(displacement = offset, segment = fs);
        rule beyond_thread: Memory(add(thread_pointer(), offset)) => Memory(offset, segment = fs);
    }

    // The linker knows each call of `__tls_get_addr` by its exact bytes, so llc writes it as one instruction.
    register df;
    for N in [0, 1, 2, 3, 4, 5, 6, 7] {
        register [<fp N>];
        register [<st N>];
        register [<mm N>];
    }
    #[reads(rsp, ssp)] {
        #[clobbers(
            rcx, rdx, rsi, rdi, r8, r9, r10, r11, eflags, df,
            fp0, fp1, fp2, fp3, fp4, fp5, fp6, fp7, st0, st1, st2, st3, st4, st5, st6, st7, mm0, mm1, mm2, mm3, mm4, mm5, mm6, mm7,
            xmm0, xmm1, xmm2, xmm3, xmm4, xmm5, xmm6, xmm7, xmm8, xmm9, xmm10, xmm11, xmm12, xmm13, xmm14, xmm15,
        )]
        for NAME in [TLS_addr64, TLS_base_addr64] {
            inst NAME(variable: Memory) -> rax opaque "it calls the run-time linker";
        }
        #[clobbers(rsp, ssp, eflags)] {
            inst BEFORE_LOOKUP as ADJCALLSTACKDOWN64(bytes: Imm32 = 0, pushed: Imm32 = 0, inner: Imm32 = 0) means ();
            inst AFTER_LOOKUP as ADJCALLSTACKUP64(bytes: Imm32 = 0, popped: Imm32 = 0) means ();
        }
    }
    rule local_dynamic: thread_local(symbol s) if s.is_local() => {
        BEFORE_LOOKUP();
        let block = TLS_base_addr64(Memory(displacement = module_of(s)));
        AFTER_LOOKUP();
        LEA64r(Memory(block, displacement = from_module(s)))
    };
    rule general_dynamic: thread_local(s) => {
        BEFORE_LOOKUP();
        let address = TLS_addr64(Memory(displacement = listed_with_module(s)));
        AFTER_LOOKUP();
        address
    };

    // These systems keep the secret of stack protectors with each thread.
    for (SYSTEM, OFFSET) in [(linux, 40), (hurd, 40), (fuchsia, 16)] {
        #[intrinsic("stack guard", SYSTEM)]
        op [<stack_guard_ SYSTEM>]() -> ptr;
        expand stack_guard: [<stack_guard_ SYSTEM>]() => add(thread_pointer(), OFFSET);
    }
}
