//! A complete big-endian 32-bit target without floats.

use crate::listing::{Listing, try_select};
use isel_core::{Access, Builder, Const, Global, Op, Subtarget, ThreadModel, Type, Value};

isel_macros::patterns! { risc:
    byte_order big;
    stack sp, align 8;
    feature multiply;
    feature divide: [multiply];
    cpu small;
    cpu large: [divide];

    register zero = 0;
    class gpr: [i32] = [r1..=r15, sp, zero];
    convention c {
        arguments i32: [r1..=r6];
        results i32: [r1..=r6];
    }
    imm Word: i32;
    imm Short: i32 in -128..=127;

    inst LI(c: Word) -> gpr = c;
    inst LEA(base: gpr | slot, offset: Short = 0) -> gpr means add(base, offset);
    rule symbol: symbol s => LI(s);
    rule slot: slot s => LEA(s);
    for (NAME, OP) in [(ADD, add), (SUB, sub), (AND, and), (OR, or), (XOR, xor), (SHL, shl), (SRL, srl), (SRA, sra)] {
        inst NAME(a: gpr, b: gpr) -> gpr = OP(a, b);
    }
    #[feature(multiply)]
    inst MUL(a: gpr, b: gpr) -> gpr = mul(a, b);
    #[feature(divide)]
    inst DIVREM(a: gpr, b: gpr) -> (gpr, gpr) = (udiv(a, b), urem(a, b));
    inst SET(a: gpr, b: gpr, cond: Word) -> gpr;
    rule compare: icmp<cond>(a, b) => SET(a, b, { cond });
    inst CHOOSE(c: gpr, a: gpr, b: gpr) -> gpr = select(c, a, b);

    for (K, MEMORY) in [(B, i8), (H, i16), (W, i32)] {
        inst [<LD K>](address: gpr) -> gpr = load<MEMORY>(address);
        inst [<ST K>](x: gpr, address: gpr) = store<MEMORY>(x, address);
        inst [<CAS K>](address: gpr, old: gpr, new: gpr) -> gpr = cmpxchg<MEMORY>(address, old, new);
        rule ordered_load: load<MEMORY, acquire | seq_cst>(address) => {
            let value = [<LD K>](address);
            FENCE();
            value
        };
        expand ordered_store: store<MEMORY, release | seq_cst>(x, address) => {
            fence<seq_cst>();
            store<MEMORY, relaxed>(x, address);
            fence<seq_cst>();
        };
    }
    inst CASP(address: gpr, a: gpr, b: gpr, c: gpr, d: gpr) -> (gpr, gpr) = cmpxchg_pair(address, a, b, c, d);
    inst FENCE() = fence();
    inst ADDM(x: gpr, address: gpr) -> gpr = add(x, load(address));
    inst INCM(address: gpr) = store(add(load(address), 1): i32, address);

    inst J(to: label) = br(to);
    inst JNZ(c: gpr, to: label) = brcond(c, to);
    inst JR(address: gpr) = br_indirect(address);
    inst CALL(callee: gpr) = call(callee);
    inst CALLI(callee: Word) means call(callee);
    rule call_symbol: call(symbol callee) => CALLI(callee);
    inst TAIL(callee: gpr) = tail_call(callee);
    inst ENTER(bytes: Word) = call_begin(bytes);
    inst LEAVE(bytes: Word) = call_end(bytes);
    inst RET() = ret();
    inst TRAP() = trap();
    unsupported threads: thread_local(_) => "this machine has no threads";

    #[intrinsic("risc.sum_and_carry")]
    op sum_and_carry(a: i32, b: i32) -> (i32, i32);
    inst ADDC(a: gpr, b: gpr) -> (gpr, gpr);
    rule sum_and_carry: sum_and_carry(a, b) => ADDC(a, b);

    #[intrinsic("risc.sort")]
    op sort(a: i32, b: i32) -> (i32, i32);
    expand sort: sort(a, b) => (umin(a, b), umax(a, b));

    #[intrinsic("risc.out")]
    op out(port: const i32, x: i32);
    #[effect(other)]
    inst OUT(port: Word, x: gpr, wait: Word = 0, retries: Word = 3);
    rule out_slowly: out(0, x) => OUT(0, x, wait = 9);
    rule out_patiently: out(1, x) => OUT(1, x, retries = { 5 + cpu.has_feature(names::feature::DIVIDE) as i64 });
    rule out: out(port, x) => OUT(x = x, port = port);

    #[intrinsic("risc.repeat")]
    op repeat(x: i32, times: const i32) -> i32;
    expand repeat: repeat(x, const times) => build repeat_bytes(x, times) emits [shl, or];

    #[intrinsic("risc.blend")]
    #[commutative]
    op blend(a: i32, b: i32, c: i32, d: i32) -> i32;
    inst BLEND(a: gpr, b: gpr, c: gpr, d: gpr) -> gpr = blend(a, b, c, d);
    inst BLENDI(a: gpr, b: Short, c: gpr, d: gpr) -> gpr = blend(a, b, c, d);

    op undeclared(x: i32) -> i32;
    expand undeclared: undeclared(x) => build shift_by_itself(x) emits [add];
}

isel_macros::target! { #[names(names)] pub static RISC = "risc" { risc } }

fn repeat_bytes(builder: &mut Builder, x: Value, times: Const) -> Value {
    let byte = builder.int(x.ty(), 8);
    (1..times.unsigned().min(4)).fold(x, |all, _| {
        let shifted = builder.op(Op::SHL, &[all, byte]);
        builder.op(Op::OR, &[shifted, x])
    })
}

fn shift_by_itself(builder: &mut Builder, x: Value) -> Value {
    builder.op(Op::SHL, &[x, x])
}

pub fn select(
    cpu: &str,
    parameters: &[Type],
    results: &[Type],
    build: impl FnOnce(&mut Builder, &[Value]) -> Vec<Value>,
) -> Listing {
    try_select(Subtarget::for_cpu(&RISC, cpu).unwrap(), parameters, results, build).unwrap()
}

fn binary(cpu: &str, op: Op, ty: Type) -> Listing {
    select(cpu, &[ty; 2], &[ty], |b, x| vec![b.op(op, x)])
}

fn intrinsic(name: &str) -> Op {
    RISC.intrinsic(&format!("risc.{name}")).unwrap()
}

#[test]
fn features_choose_between_instructions_and_the_library() {
    binary("small", Op::MUL, Type::I32).assert_has("CALLI __mulsi3");
    assert_eq!(binary("large", Op::MUL, Type::I32).names(), "MUL");

    let mut subtarget = Subtarget::for_cpu(&RISC, "large").unwrap();
    subtarget.set_feature("multiply", false).unwrap();
    let listing =
        try_select(subtarget, &[Type::I32; 2], &[Type::I32], |b, x| vec![b.op(Op::UDIV, x)]);
    listing.unwrap().assert_has("CALLI __udivsi3");
}

#[test]
fn a_transform_sees_the_features() {
    for (cpu, instruction) in [("small", "OUT 1, %0, 0, 5"), ("large", "OUT 1, %0, 0, 6")] {
        let listing = select(cpu, &[Type::I32], &[], |b, x| {
            let port = b.int(Type::I32, 1);
            b.target_op(intrinsic("out"), &[port, x[0]])
        });
        listing.assert_has(instruction);
    }
}

#[test]
fn each_member_of_a_meaning_is_a_rule() {
    binary("large", Op::UDIV, Type::I32)
        .assert_has("%2:gpr, %3:gpr = DIVREM %0, %1\n$r1 = COPY %2");
    binary("large", Op::UREM, Type::I32)
        .assert_has("%2:gpr, %3:gpr = DIVREM %0, %1\n$r1 = COPY %3");
}

#[test]
fn floats_without_a_class_are_bits_and_library_calls() {
    binary("small", Op::FADD, Type::F64).assert_has("CALLI __adddf3");
    let negated = select("small", &[Type::F32], &[Type::F32], |b, x| vec![b.op(Op::FNEG, x)]);
    assert_eq!(negated.names(), "LI XOR");
}

#[test]
fn wide_integers_are_split_with_the_high_word_first() {
    assert_eq!(binary("small", Op::XOR, Type::I64).names(), "XOR XOR");
    let low = select("small", &[Type::I64], &[Type::I32], |b, x| {
        vec![b.convert(Op::TRUNC, Type::I32, x[0])]
    });
    low.assert_has("= COPY $r2\n$r1 = COPY");
    let loaded = select("small", &[Type::I32], &[Type::I32], |b, x| {
        let whole = b.load(Type::I64, x[0], Access::aligned(8));
        vec![b.convert(Op::TRUNC, Type::I32, whole)]
    });
    loaded.assert_has("%1:gpr = LI 4\n%2:gpr = ADD %0, %1\n%3:gpr = LDW %2");
}

#[test]
fn operations_have_several_results() {
    let swapped = |name| {
        select("small", &[Type::I32; 2], &[Type::I32; 2], |b, x| {
            b.target_op(intrinsic(name), x).into_iter().rev().collect()
        })
    };
    swapped("sum_and_carry")
        .assert_has("%2:gpr, %3:gpr = ADDC %0, %1\n$r1 = COPY %3\n$r2 = COPY %2");
    assert_eq!(swapped("sort").names(), "SET CHOOSE SET CHOOSE");
}

#[test]
fn operands_have_names_and_defaults() {
    let out = |port| {
        select("small", &[Type::I32], &[], |b, x| {
            let port = b.int(Type::I32, port);
            b.target_op(intrinsic("out"), &[port, x[0]])
        })
    };
    out(0).assert_has("OUT 0, %0, 9, 3");
    out(5).assert_has("OUT 5, %0, 0, 3");
}

#[test]
fn a_long_commutative_operation_takes_its_constant_on_either_side() {
    for position in 0..2 {
        let listing = select("small", &[Type::I32], &[Type::I32], |b, x| {
            let mut operands = [x[0]; 4];
            operands[position] = b.int(Type::I32, 7);
            b.target_op(intrinsic("blend"), &operands)
        });
        listing.assert_has("BLENDI %0, 7, %0, %0");
    }
}

#[test]
fn an_expansion_can_be_rust() {
    let listing = select("small", &[Type::I32], &[Type::I32], |b, x| {
        let times = b.int(Type::I32, 3);
        b.target_op(intrinsic("repeat"), &[x[0], times])
    });
    assert_eq!(listing.names(), "LI SHL OR SHL OR");
}

#[test]
fn an_expansion_in_rust_is_held_to_its_list() {
    let op = RISC.operation("undeclared").unwrap();
    let error =
        try_select(Subtarget::new(&RISC), &[Type::I32], &[Type::I32], |b, x| b.target_op(op, x));
    assert_eq!(
        error.unwrap_err().to_string(),
        "the expansion of `undeclared` makes `shl`, which its `emits` list lacks"
    );
}

#[test]
fn an_unsupported_operation_is_an_error_with_its_reason() {
    let error = try_select(Subtarget::new(&RISC), &[], &[Type::I32], |b, _| {
        vec![b.global(Global::new(0).thread_local(ThreadModel::LocalExec))]
    });
    let error = error.unwrap_err().to_string();
    assert!(error.starts_with("risc does not support `thread_local"), "{error}");
    assert!(error.ends_with("this machine has no threads"), "{error}");
}

/// Selects a block with two edges into `next`, and `feeds` says before which of them the phi is fed.
fn two_edges(feeds: [bool; 2]) -> Result<Listing, isel_core::Error> {
    try_select(Subtarget::new(&RISC), &[Type::I32; 2], &[Type::I32], |b, values| {
        let next = b.create_block();
        let phi = b.phi(next, Type::I32);
        let is_less = b.compare(isel_core::Cond::Slt, values[0], values[1]);
        if feeds[0] {
            b.feed(phi, values[0]);
        }
        b.branch_if(is_less, next);
        if feeds[1] {
            b.feed(phi, values[1]);
        }
        b.jump(next);
        b.switch_to(next);
        vec![phi]
    })
}

#[test]
fn each_edge_gets_what_was_fed_last_before_it() {
    two_edges([true, true]).unwrap().assert_has("PHI %0, block0, %1, block2");
    two_edges([true, false]).unwrap().assert_has("PHI %0, block0, %0, block2");
    let error = two_edges([false, true]).unwrap_err().to_string();
    assert_eq!(error, "a phi has no value for one of its block's predecessors");
}
