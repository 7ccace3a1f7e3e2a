//! Ordered accesses and atomic updates. Inline updates always both acquire and release.

use isel_core::{Builder, Op, Ordering, Signature, Type, Value};

isel_macros::patterns! { atomics:
    codes Size { B = 0, H = 1, W = 2, X = 3 }
    codes Ordered { STLXR = 0b0001, LDAXR = 0b0101, STLXP = 0b0011, LDAXP = 0b0111, STLR = 0b1001, LDAR = 0b1101, CASAL = 0b1111 }
    codes Update { LDADD = 0, LDCLR = 1, LDEOR = 2, LDSET = 3, LDSMAX = 4, LDSMIN = 5, LDUMAX = 6, LDUMIN = 7, SWP = 8 }
    codes Waiting { DSB = 0b100, DMB = 0b101, ISB = 0b110 }
    format Exclusive(size, op, s, t, t2, n) = [size: 2, 0b001000, op[1..4], s: 5, op[0], t2: 5, n: 5, t: 5];
    format Atomic(size, op, s, t, n) = [size: 2, 0b111000111, s: 5, op: 4, 0b00, n: 5, t: 5];
    format Hint(option) = [0b1101010100_0_00_011, 0b0010, option: 7, 0b11111];
    format Barrier(op, option) = [0b1101010100_0_00_011, 0b0011, option: 4, op: 3, 0b11111];

    for (K, MEMORY, BITS, T, GPR) in [(B, i8, 8, i32, gpr32), (H, i16, 16, i32, gpr32), (W, i32, 32, i32, gpr32), (X, i64, 64, i64, gpr64)] {
        inst [<LDAR K>](address: gpr64sp) -> GPR means load<MEMORY, seq_cst>(address)
            encodes Exclusive(Size.K, Ordered.LDAR, 31, d, 31, address);
        inst [<STLR K>](x: GPR, address: gpr64sp) means store<MEMORY, seq_cst>(x, address)
            encodes Exclusive(Size.K, Ordered.STLR, 31, x, 31, address);
        rule load_acquire: load<MEMORY, acquire | seq_cst>(address) => [<LDAR K>](address);
        rule store_release: store<MEMORY, release | seq_cst>(x, address) => [<STLR K>](x, address);

        #[feature(lse)] #[prefer(2)] {
            inst [<CASAL K>](expected: GPR, new: GPR, address: gpr64sp) -> tied expected = cmpxchg<MEMORY>(address, expected, new)
                encodes Exclusive(Size.K, Ordered.CASAL, expected, new, 31, address);
            for (NAME, OP) in [
                (SWP, atomic_swap), (LDADD, atomic_add), (LDSET, atomic_or), (LDEOR, atomic_xor),
                (LDSMIN, atomic_smin), (LDSMAX, atomic_smax), (LDUMIN, atomic_umin), (LDUMAX, atomic_umax),
            ] {
                inst [<NAME AL K>](x: GPR, address: gpr64sp) -> GPR = OP<MEMORY>(address, x)
                    encodes Atomic(Size.K, Update.NAME, x, d, address);
            }
            inst [<LDCLRAL K>](x: GPR, address: gpr64sp) -> GPR means atomic_and<MEMORY>(address, not(x))
                encodes Atomic(Size.K, Update.LDCLR, x, d, address);
            rule atomic_and: atomic_and<MEMORY>(address, x) => [<LDCLRAL K>](not(x), address);
            rule atomic_sub: atomic_sub<MEMORY>(address, x) => [<LDADDAL K>](neg(x), address);
        }

        #[feature(outline_atomics)] #[prefer(1)] {
            expand outlined_exchange: cmpxchg<MEMORY>(address, expected: T, new)
                => build outlined_exchange(address, expected, new) emits [zext];
            for OP in [atomic_swap, atomic_add, atomic_sub, atomic_and, atomic_or, atomic_xor] {
                expand outlined_update: OP<MEMORY>(address, x: T) => build outlined_update(address, x) emits [sub, xor, zext];
            }
        }

        // This becomes a loop only after register allocation, so no spill can break the reservation.
        #[clobbers(nzcv)]
        inst [<CMP_SWAP_ BITS>](address: gpr64common, expected: GPR, new: GPR) -> (old: early GPR, status: early gpr32)
            means (cmpxchg<MEMORY>(address, expected, new), undef) encodes [
            again: Exclusive(Size.K, Ordered.LDAXR, 31, old, 31, address),
            AddExtended({ BITS / 64 }, Sum.SUBS, 31, old, expected, 8 * Size.K),
            Bcc(1, done),
            Exclusive(Size.K, Ordered.STLXR, status, new, 31, address),
            CBNZW(status, again),
            done:
        ];
        // The loop reads both results. Without a use, `llc` would put the zero register there.
        inst [<KEEP K>] as FAKE_USE(_old: GPR, _status: gpr32) means () encodes [];
        rule exchange_in_loop: cmpxchg<MEMORY>(address, expected, new) => {
            let (old, status) = [<CMP_SWAP_ BITS>](address, expected, new);
            [<KEEP K>](old, status);
            old
        };
    }

    #[feature(outline_atomics)]
    expand outlined_pair: cmpxchg_pair(address, old_low, old_high, low, high)
        => build outlined_pair(address, old_low, old_high, low, high) emits [zext, shl, or];
    #[clobbers(nzcv)]
    inst CMP_SWAP_128(address: gpr64common, old_low: gpr64, old_high: gpr64, low: gpr64, high: gpr64)
        -> (found_low: early gpr64common, found_high: early gpr64common, status: temporary gpr32common)
        = cmpxchg_pair(address, old_low, old_high, low, high) encodes [
        again: Exclusive(3, Ordered.LDAXP, 31, found_low, found_high, address),
        SUBSXrr(xzr, found_low, old_low),
        CCMPXr(found_high, old_high, 0, 0),
        Bcc(1, differs),
        Exclusive(3, Ordered.STLXP, status, low, high, address),
        CBNZW(status, again),
        Branch(0, jump26(done)),
        // Only a store shows that both words were read at once.
        differs: Exclusive(3, Ordered.STLXP, status, found_low, found_high, address),
        CBNZW(status, again),
        done:
    ];

    #[duty(load_pair)] #[effect(other)]
    op load_pair(address: ptr) -> (i64, i64) means {
        let pair = load<seq_cst>(address): i128;
        (trunc(pair): i64, trunc(srl(pair, 64)): i64)
    };
    #[feature(lse2)] {
        inst LOAD_PAIR as LDPXi(address: gpr64sp, offset: Int32 = 0) -> (low: gpr64, high: gpr64) means {
            let pair = load<relaxed>(address): i128;
            (trunc(pair): i64, trunc(srl(pair, 64)): i64)
        } encodes Pair(0b100, 0b101, low, high, address, offset);
        rule load_pair: load_pair(address) => {
            DMB();
            let (low, high) = LOAD_PAIR(address);
            DMB();
            (low, high)
        };
    }
    unsupported torn_pair: load_pair(_) => "only a store shows that two words were read at once";

    inst DMB_loads as DMB(domain: Int32 = 9) = fence<acquire>() encodes Barrier(Waiting.DMB, domain);
    inst DMB(domain: Int32 = 11) = fence() encodes Barrier(Waiting.DMB, domain);

    // Rust waits in a spin loop with `isb`, and C mostly with the hint `yield`.
    #[intrinsic("llvm.aarch64.hint")] #[effect(other)]
    op hint(option: const i32);
    inst HINT_stated as HINT(option: Int32) = hint(option) encodes Hint({ option.value() });
    for (NAME, OPCODE) in [(isb, ISB), (dsb, DSB), (dmb, DMB)] {
        #[intrinsic("llvm.aarch64", NAME)] #[effect(other)]
        op NAME(option: const i32);
        inst [<OPCODE _stated>] as OPCODE(option: Int32) = NAME(option) encodes Barrier(Waiting.OPCODE, { option.value() });
    }
}

/// Calls the helper of libgcc that does the access which is being expanded.
fn outlined(builder: &mut Builder, stem: &str, arguments: &[Value]) -> Value {
    let Some((_, memory, ordering)) = builder.replaced_access() else { return arguments[0] };
    let order = match ordering {
        Ordering::Relaxed => "relax",
        Ordering::Acquire => "acq",
        Ordering::Release => "rel",
        _ => "acq_rel",
    };
    let callee = builder.library_function(&format!("__aarch64_{stem}{}_{order}", memory.bytes()));
    let types: Vec<_> = arguments.iter().map(|argument| argument.ty()).collect();
    let old = builder.call(&Signature::new(&types, &[memory]), callee, arguments)[0];
    builder.resize(Op::ZEXT, types[0], old)
}

fn outlined_exchange(builder: &mut Builder, address: Value, expected: Value, new: Value) -> Value {
    outlined(builder, "cas", &[expected, new, address])
}

fn outlined_pair(
    builder: &mut Builder,
    address: Value,
    old_low: Value,
    old_high: Value,
    low: Value,
    high: Value,
) -> Value {
    let [expected, new] = [[old_low, old_high], [low, high]].map(|words| {
        let [low, high] = words.map(|word| builder.convert(Op::ZEXT, Type::I128, word));
        let distance = builder.int(Type::I128, 64);
        let high = builder.op(Op::SHL, &[high, distance]);
        builder.op(Op::OR, &[low, high])
    });
    outlined_exchange(builder, address, expected, new)
}

fn outlined_update(builder: &mut Builder, address: Value, x: Value) -> Value {
    let [zero, ones] = [0, -1].map(|constant| builder.int(x.ty(), constant));
    let (stem, operand) = match builder.replaced_access().map(|access| access.0) {
        Some(Op::ATOMIC_ADD) => ("ldadd", x),
        Some(Op::ATOMIC_SUB) => ("ldadd", builder.op(Op::SUB, &[zero, x])),
        Some(Op::ATOMIC_AND) => ("ldclr", builder.op(Op::XOR, &[x, ones])),
        Some(Op::ATOMIC_OR) => ("ldset", x),
        Some(Op::ATOMIC_XOR) => ("ldeor", x),
        _ => ("swp", x),
    };
    outlined(builder, stem, &[operand, address])
}
