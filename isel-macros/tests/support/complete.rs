// A machine that lacks only a rule for `xor` and one for 16-bit stores.

isel_macros::patterns! { nearly_complete:
    feature logic;
    cpu small;
    cpu large: [logic];
    class gpr: [i32];
    imm Word: i32;

    inst XOR(a: gpr, b: gpr) -> gpr means xor(a, b);
    inst STORE16(x: gpr, address: gpr) means store<i16>(x, address);
    inst LI(c: Word) -> gpr = c;
    inst COMPUTE() -> gpr;
    rule symbol: symbol _ => COMPUTE();
    rule slot: slot _ => COMPUTE();
    rule select: select(_, _, _) => COMPUTE();
    for OP in [add, sub, and, or, shl, srl, sra, icmp] {
        rule binary: OP(_, _) => COMPUTE();
    }

    unsupported load: load<_, plain | relaxed | acquire | seq_cst>(_) => "no memory";
    unsupported ordered_store: store<_, release | seq_cst>(_, _) => "no memory";
    for MEMORY in [i8, i32] {
        unsupported store: store<MEMORY>(_, _) => "no memory";
    }
    unsupported exchange: cmpxchg<_>(_, _, _) => "no memory";
    unsupported exchange_pair: cmpxchg_pair(_, _, _, _, _) => "no memory";
    unsupported branch: brcond(_, _) => "no control";
    for OP in [thread_local, br, br_indirect, call_begin, call, call_end, tail_call] {
        unsupported control: OP(_) => "no control";
    }
    for OP in [fence, ret, trap] {
        unsupported effect: OP() => "no control";
    }
}
