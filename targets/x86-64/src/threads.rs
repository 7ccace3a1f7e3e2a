//! Thread-local variables. `fs` holds the thread pointer, and so does the word that it points to.

use crate::names::feature::NO_PLT;
use crate::names::{fixup, relocation};
use isel_core::ThreadModel;
use isel_core::encode::{Encoder, Part};

isel_macros::patterns! { threads:
    #[intrinsic("llvm.thread.pointer")]
    op thread_pointer() -> ptr;
    inst THREAD_POINTER as MOV64rm(m: Memory) -> gr64 opaque "the system sets the thread pointer" encodes Int(64, 0x8b, d, m);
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

    // The linker knows each call of `__tls_get_addr` by its exact bytes, so it is one instruction here.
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
            inst NAME(variable: Memory) -> rax opaque "it calls the run-time linker" encodes { look_up(out, variable.parts()[3]) };
        }
        #[clobbers(rsp, ssp, eflags)] {
            inst BEFORE_LOOKUP as ADJCALLSTACKDOWN64(_bytes: Imm32 = 0, _pushed: Imm32 = 0, _inner: Imm32 = 0) means () encodes [];
            inst AFTER_LOOKUP as ADJCALLSTACKUP64(_bytes: Imm32 = 0, _popped: Imm32 = 0) means () encodes [];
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

/// The prefixes do nothing. They make room for the code that the linker may put in the call's place.
fn look_up(out: &mut Encoder, variable: Part) {
    let is_general = variable.relocation() == Some(relocation::LISTED_WITH_MODULE);
    out.bytes(&[0x66, 0x48, 0x8d, 0x3d][usize::from(!is_general)..]);
    out.fix(if is_general { fixup::GENERAL_DYNAMIC } else { fixup::LOCAL_DYNAMIC }, variable, -4);
    out.integer::<4>(0);
    let (call, length, fixup) = match out.has_feature(NO_PLT) {
        true => ([0x66, 0x48, 0xff, 0x15], 2, fixup::LISTED_CALL),
        false => ([0x66, 0x66, 0x48, 0xe8], 1, fixup::CALL32),
    };
    out.bytes(if is_general { &call } else { &call[call.len() - length..] });
    out.fix_library(fixup, "__tls_get_addr", -4);
    out.integer::<4>(0);
}
