//! A complete target with uniform and divergent classes, and address spaces of two widths.

use crate::listing::{Listing, try_select};
use isel_core::{Access, Builder, Op, Subtarget, Type, Value};

isel_macros::patterns! { gpu:
    pointer 0: i64;
    pointer 3: i32;
    stack sp, align 16;
    register sp;
    subreg low = 0..32;
    subreg high = 32..64;
    class s32: [i32, f32] = [s0..=s31];
    class s64: [i64] = [sd0..=sd15, sp] { low: s32, high: s32 }
    #[divergent] {
        class v32: [i32, f32] = [v0..=v31];
        class v64: [i64] = [vd0..=vd15] { low: v32, high: v32 }
    }
    convention c {
        arguments i32: [v0..=v7], f32: [v0..=v7], i64: [vd0..=vd7];
        results i32: [v0..=v7], f32: [v0..=v7], i64: [vd0..=vd7];
    }
    imm Code: i32;
    device {
        opcode S_SRA64 = S_ASHR_I64;
    }

    for (W, T, S, V) in [(32, i32, s32, v32), (64, i64, s64, v64)] {
        imm [<Bits W>]: T;
        inst [<S_MOV W>](c: [<Bits W>]) -> S = c;
        for (NAME, OP) in [(ADD, add), (SUB, sub), (MUL, mul), (AND, and), (OR, or), (XOR, xor), (SHL, shl), (SRL, srl), (SRA, sra)] {
            inst [<S_ NAME W>](a: S, b: S) -> S means OP(a, b);
            rule scalar: OP<uniform>(a, b): T => [<S_ NAME W>](a, b);
            inst [<V_ NAME W>](a: V, b: V) -> V = OP(a, b);
        }
        inst [<V_CMP W>](a: V, b: V, cond: Code) -> v32;
        rule compare: icmp<cond>(a: T, b) => [<V_CMP W>](a, b, { cond });
        inst [<V_SELECT W>](c: v32, a: V, b: V) -> V = select(c, a, b);
    }
    rule float_constant: const c: f32 => S_MOV32({ c });
    rule symbol: symbol s => S_MOV64(s);
    inst V_FRAME(base: v64 | slot) -> v64 means base;
    rule slot: slot s => V_FRAME(s);
    rule trunc: trunc(x) => x.low;
    rule zext: zext(x) => v64 { low: x, high: const 0: i32 };
    rule sext: sext(x) => v64 { low: x, high: sra(x, 31) };
    rule bitcast: bitcast(x) => x;
    inst V_FADD(a: v32, b: v32) -> v32 = fadd(a, b);

    for (NAME, SPACE, POINTER) in [(GLOBAL, 0, v64), (LOCAL, 3, v32)] {
        for (K, MEMORY) in [(8, i8), (16, i16)] {
            inst [<NAME _LOAD K>](address: POINTER) -> v32 = load<MEMORY, space = SPACE>(address);
            inst [<NAME _STORE K>](x: v32, address: POINTER) = store<MEMORY, space = SPACE>(x, address);
        }
        for (K, V) in [(32, v32), (64, v64)] {
            inst [<NAME _LOAD K>](address: POINTER) -> V = load<space = SPACE>(address);
            inst [<NAME _STORE K>](x: V, address: POINTER) = store<space = SPACE>(x, address);
        }
    }
    for NARROW in [i8, i16, i32] {
        expand wide_load: load<NARROW, space = _>(address): i64 => zext(load<NARROW, space = _>(address): i32);
        expand wide_store: store<NARROW, space = _>(x: i64, address) => store<NARROW, space = _>(trunc(x): i32, address);
    }

    #[intrinsic("gpu.lane")]
    #[divergent]
    op lane() -> i32;
    inst V_LANE() -> v32 = lane();
    #[intrinsic("gpu.group")]
    op group() -> i32;
    inst S_GROUP() -> s32 = group();
    #[intrinsic("gpu.ticket")]
    #[effect(other)]
    op ticket() -> i32;
    inst V_TICKET() -> v32 means ticket();
    rule ticket: ticket<divergent>() => V_TICKET();

    inst BRANCH(to: label) = br(to);
    inst BRANCH_IF(c: v32, to: label) = brcond(c, to);
    inst CALL(callee: s64) = call(callee);
    inst ENTER(bytes: Code) = call_begin(bytes);
    inst LEAVE(bytes: Code) = call_end(bytes);
    inst RET() = ret();
    inst TRAP() = trap();
    inst FENCE() = fence();

    unsupported ordered_load: load<_, acquire | seq_cst, space = _>(_) => "a kernel cannot order accesses";
    unsupported ordered_store: store<_, release | seq_cst, space = _>(_, _) => "a kernel cannot order accesses";
    unsupported exchange: cmpxchg<_, space = _>(_, _, _) => "a kernel cannot exchange";
    unsupported exchange_pair: cmpxchg_pair<space = _>(_, _, _, _, _) => "a kernel cannot exchange";
    for OP in [br_indirect, tail_call, thread_local] {
        unsupported dynamic: OP(_) => "a kernel cannot compute where it goes";
    }
}

isel_macros::target! { pub static GPU = "gpu" { gpu } }

fn select(result: Type, build: impl FnOnce(&mut Builder, &[Value]) -> Value) -> Listing {
    let parameters = [Type::I64, Type::I32];
    try_select(Subtarget::new(&GPU), &parameters, &[result], |b, x| vec![build(b, x)]).unwrap()
}

#[test]
fn divergence_chooses_the_class() {
    let listing = select(Type::I32, |b, _| {
        let [group, lane] =
            ["gpu.group", "gpu.lane"].map(|name| b.target_op(GPU.intrinsic(name).unwrap(), &[])[0]);
        let square = b.op(Op::MUL, &[group, group]);
        b.op(Op::ADD, &[square, lane])
    });
    assert_eq!(listing.names(), "S_GROUP V_LANE S_MUL32 V_ADD32");
    listing.assert_has("s32 = S_MUL32");
    listing.assert_has("v32 = V_ADD32");
}

#[test]
fn each_address_space_has_its_instructions_and_its_width() {
    let load = |address: usize, space| {
        select(Type::I64, |b, x| {
            let byte = b.load(Type::I8, x[address], Access::aligned(1).in_space(space));
            b.convert(Op::ZEXT, Type::I64, byte)
        })
    };
    assert_eq!(load(0, 0).names(), "GLOBAL_LOAD8 S_MOV32 REG_SEQUENCE");
    assert_eq!(load(1, 3).names(), "LOCAL_LOAD8 S_MOV32 REG_SEQUENCE");
}

#[test]
fn a_setting_may_give_an_instruction_its_opcode() {
    let instructions = isel_core::__private::Tables::of(&GPU).instructions;
    let has = |name| instructions.iter().any(|instruction| instruction.name == name);
    assert!(has("S_ASHR_I64") && has("S_SRA32") && !has("S_SRA64"));
}
