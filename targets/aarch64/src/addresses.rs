//! The addresses of symbols, stack slots and thread-local variables.

use isel_core::ThreadModel;

isel_macros::patterns! { addresses:
    format PageOf(d, pages) = [0b1, pages[0..2], 0b10000, pages[2..21], d: 5];
    fixup page21 = 275, page [_: 1, value[12..14], _: 5, value[14..33], _: 5] for page;
    fixup low12 = 277, low [_: 10, value[0..12], _: 10] for page_offset;
    fixup got_page = 311, listed page [_: 1, value[12..14], _: 5, value[14..33], _: 5] for got;
    fixup got_low = 312, listed low [_: 10, _: 3, value[3..12], _: 10] for got;
    fixup listed_thread_page = 541;
    fixup listed_thread_low = 542;
    fixup thread_high = 549;
    fixup thread_low = 551;
    fixup descriptor_page = 562;
    fixup descriptor_load = 563;
    fixup descriptor_low = 564;
    fixup descriptor_call = 569;

    relocation page(address) = "aarch64-page" means and(address, -4096);
    relocation page_offset(address) = "aarch64-pageoff, aarch64-nc" means and(address, 4095);
    relocation got(address) = "aarch64-got" means address;

    inst ADRP(high: Int64) -> gpr64 means high encodes PageOf(d, page21(high));
    inst MOVaddr(high: Int64, low: Int64) -> gpr64common means add(high, low)
        encodes [ADRP(d, high), AddImmediate(1, Sum.ADD, d, d, low12(low), 0)];
    inst LOADgot(address: Int64) -> gpr64common means address
        encodes [PageOf(d, got_page(address)), Scaled(Load.X, d, d, got_low(address))];

    rule local_symbol: symbol s if s.is_local() => MOVaddr(page(s), page_offset(s));
    rule shared_symbol: symbol s => LOADgot(got(s));
    rule slot_address: slot s => ADDXri(s, 0);

    #[intrinsic("llvm.thread.pointer")]
    op thread_pointer() -> i64;
    format ThreadPointer(d) = [0b1101010100_1, 0b11_011_1101_0000_010, d: 5];
    inst MOVbaseTLS() -> gpr64 = thread_pointer() encodes ThreadPointer(d);

    // llc would choose the relocations of its own operands anew, by its `-relocation-model`.
    #[assembly("add $0, $1, :tprel_hi12:$2\nadd $0, $0, :tprel_lo12_nc:$2")]
    inst THREAD_ADDRESS(thread: gpr64common, variable: Int64) -> gpr64common opaque "the linker lays out thread-local storage"
        encodes [AddImmediate(1, Sum.ADD, d, thread, thread_high(variable), 1), AddImmediate(1, Sum.ADD, d, d, thread_low(variable), 0)];
    #[assembly("adrp $0, :gottprel:$1\nldr $0, [$0, :gottprel_lo12:$1]")]
    inst LISTED_THREAD_OFFSET(variable: Int64) -> gpr64common opaque "the linker lays out thread-local storage"
        encodes [PageOf(d, listed_thread_page(variable)), Scaled(Load.X, d, d, listed_thread_low(variable))];
    #[clobbers(x0, x1, lr, nzcv)]
    #[assembly("adrp x0, :tlsdesc:$1\nldr x1, [x0, :tlsdesc_lo12:$1]\nadd x0, x0, :tlsdesc_lo12:$1\n.tlsdesccall $1\nblr x1\nmov $0, x0")]
    inst DYNAMIC_THREAD_OFFSET(variable: Int64) -> gpr64common opaque "it calls the run-time linker" encodes [
        PageOf(x0, descriptor_page(variable)),
        Scaled(Load.X, x1, x0, descriptor_load(variable)),
        AddImmediate(1, Sum.ADD, x0, x0, descriptor_low(variable), 0),
        ToRegister(1, x1, descriptor_call(variable)),
        MOVX(d, xzr, x0),
    ];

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
