//! The addresses of symbols, stack slots and thread-local variables.

use isel_core::ThreadModel;

isel_macros::patterns! { addresses:
    relocation page(address) = "aarch64-page" means and(address, -4096);
    relocation page_offset(address) = "aarch64-pageoff, aarch64-nc" means and(address, 4095);
    relocation got(address) = "aarch64-got" means address;

    inst ADRP(high: Int64) -> gpr64 means high;
    inst MOVaddr(high: Int64, low: Int64) -> gpr64common means add(high, low);
    inst LOADgot(address: Int64) -> gpr64common means address;

    rule local_symbol: symbol s if s.is_local() => MOVaddr(page(s), page_offset(s));
    rule shared_symbol: symbol s => LOADgot(got(s));
    rule slot_address: slot s => ADDXri(s, 0);

    #[intrinsic("llvm.thread.pointer")]
    op thread_pointer() -> i64;
    inst MOVbaseTLS() -> gpr64 = thread_pointer();

    // llc would choose the relocations of its own operands anew, by its `-relocation-model`.
    #[assembly("add $0, $1, :tprel_hi12:$2\nadd $0, $0, :tprel_lo12_nc:$2")]
    inst THREAD_ADDRESS(thread: gpr64common, variable: Int64) -> gpr64common opaque "the linker lays out thread-local storage";
    #[assembly("adrp $0, :gottprel:$1\nldr $0, [$0, :gottprel_lo12:$1]")]
    inst LISTED_THREAD_OFFSET(variable: Int64) -> gpr64common opaque "the linker lays out thread-local storage";
    #[clobbers(x0, x1, lr, nzcv)]
    #[assembly("adrp x0, :tlsdesc:$1\nldr x1, [x0, :tlsdesc_lo12:$1]\nadd x0, x0, :tlsdesc_lo12:$1\n.tlsdesccall $1\nblr x1\nmov $0, x0")]
    inst DYNAMIC_THREAD_OFFSET(variable: Int64) -> gpr64common opaque "it calls the run-time linker";

    rule local_exec: thread_local(symbol s) if s.thread_model() == Some(ThreadModel::LocalExec)
        => THREAD_ADDRESS(MOVbaseTLS(), s);
    rule initial_exec: thread_local(symbol s) if s.thread_model() == Some(ThreadModel::InitialExec)
        => ADDXrr(MOVbaseTLS(), LISTED_THREAD_OFFSET(s));
    rule dynamic: thread_local(s) => ADDXrr(MOVbaseTLS(), DYNAMIC_THREAD_OFFSET(s));

    // These systems keep the secret of stack protectors with each thread.
    for (SYSTEM, OFFSET) in [(android, 40), (fuchsia, -16)] {
        #[intrinsic("stack guard", SYSTEM)]
        op [<stack_guard_ SYSTEM>]() -> ptr;
        expand stack_guard: [<stack_guard_ SYSTEM>]() => add(thread_pointer(), OFFSET);
    }
}
