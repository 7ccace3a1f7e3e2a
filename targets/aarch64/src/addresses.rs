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

    relocation tls = "aarch64-tls" opaque "the linker lays out thread-local storage";
    relocation tls_high = "aarch64-hi12, aarch64-tls" opaque "the linker lays out thread-local storage";
    relocation tls_low = "aarch64-pageoff, aarch64-nc, aarch64-tls" opaque "the linker lays out thread-local storage";

    #[intrinsic("llvm.thread.pointer")]
    op thread_pointer() -> i64;
    inst MOVbaseTLS() -> gpr64 = thread_pointer();
    #[effect(call)]
    #[writes(x0)]
    #[clobbers(lr, x1, nzcv)]
    inst TLSDESC_CALLSEQ(variable: Int64) opaque "it calls the run-time linker";

    rule local_exec: thread_local(symbol s) if s.thread_model() == Some(ThreadModel::LocalExec)
        => ADDXri(ADDXri(MOVbaseTLS(), tls_high(s)), tls_low(s));
    rule initial_exec: thread_local(symbol s) if s.thread_model() == Some(ThreadModel::InitialExec)
        => ADDXrr(MOVbaseTLS(), LOADgot(tls(s)));
    rule dynamic: thread_local(s) => {
        TLSDESC_CALLSEQ(tls(s));
        let offset = x0 as gpr64;
        ADDXrr(MOVbaseTLS(), offset)
    };
}
