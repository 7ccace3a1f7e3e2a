//! A machine with tuples of 2, 4 and 8 words, and an operation for each way to move their parts.

use isel_core::__private::LanePass;
use isel_core::machine::MachineFunction;
use isel_core::{Builder, Dag, Selector, Signature, Subtarget, Type, Value};
use isel_eval::{Definition, Program};

isel_macros::patterns! { machine:
    pointer 0: i32;
    flags status;
    class word: [i32] = [r0..=r63];
    class other: [i32] = [m0..=m7];
    tuple two: [i64, v2i32] = [sub0, sub1] of word;
    tuple four: [v4i32] = [sub0..=sub3] of word, joined [2];
    tuple eight: [v8i32] = [low, high] of four, stride 4;
    tuple far = [sub0, sub1] of other;
    convention c {
        arguments i32: [r0..=r3];
        results i32: [r0];
    }

    imm Word: i32;
    inst LI(c: Word) -> word = c;
    inst LEA(base: word | slot) -> word means base;
    rule slot: slot s => LEA(s);
    for (BITS, CLASS, T) in [(32, word, i32), (64, two, i64)] {
        for OP in [add, sub, mul, and, or, xor, shl, srl, sra, udiv, urem, sdiv, srem, umin, umax, smin, smax] {
            inst [<OP _ BITS>](a: CLASS, b: CLASS) -> CLASS = OP(a, b): T;
        }
        for COND in [eq, ne, ult, ule, ugt, uge, slt, sle, sgt, sge] {
            inst [<COND _ BITS>](a: CLASS, b: CLASS) -> word = icmp<COND>(a: T, b);
        }
        inst [<ctpop_ BITS>](x: CLASS) -> CLASS = ctpop(x): T;
        inst [<select_ BITS>](c: word, a: CLASS, b: CLASS) -> CLASS = select(c, a, b): T;
    }
    imm Long: i64;
    inst LI2(c: Long) -> two = c;
    rule trunc: trunc(x) => x.sub0;
    rule zext: zext(x) => two { sub0: x, sub1: const 0: i32 };
    rule sext: sext(x) => two { sub0: x, sub1: sra(x, 31) };

    op of_pair(x: i32) -> i32;
    rule of_pair: of_pair(trunc(x)) => STIR2(x).sub0;
    unsupported of_word: of_pair(_) => "it needs a pair";

    for (WORDS, CLASS) in [(1, word), (2, two), (4, four)] {
        inst [<LOAD WORDS>](address: word) -> CLASS = load(address);
        inst [<STORE WORDS>](x: CLASS, address: word) = store(x, address);
    }
    inst LOAD_BYTE(address: word) -> word = load<i8>(address);
    inst STORE_BYTE(x: word, address: word) = store<i8>(x, address);
    inst FENCE() = fence();
    feature merging;
    feature strict;
    #[feature(merging)]
    merge [load, store] into [v2i32, v4i32], align 4, max_pressure 12;
    #[feature(strict)]
    merge [load, store] into [v2i32, v4i32];

    inst JUMP(to: label) = br(to);
    inst JUMP_IF(c: word, to: label) = brcond(c, to);
    inst RET() = ret();
    rule symbol: symbol s => LI(s);
    inst CALL(callee: word) = call(callee);
    inst ENTER(bytes: Word) = call_begin(bytes);
    inst LEAVE(bytes: Word) = call_end(bytes);

    inst TEST(x: word) -> status means bitcast(and(x, 1));
    inst PICK(a: word, b: word, f: status) -> word means select(icmp<ne>(bitcast(f): i32, 0), a, b);
    op pick(x: i32, y: i32) -> i32;
    rule pick: pick(x, y) => PICK(x, y, TEST(y));

    // Each row has the words of the whole and of the part, and the first word of the part.
    for (W, N, AT, WHOLE, CLASS, PART, INDEX) in [
        (2, 1, 0, i64, two, i32, sub0), (2, 1, 1, i64, two, i32, sub1),
        (4, 1, 0, v4i32, four, i32, sub0), (4, 1, 1, v4i32, four, i32, sub1),
        (4, 1, 2, v4i32, four, i32, sub2), (4, 1, 3, v4i32, four, i32, sub3),
        (4, 2, 0, v4i32, four, i64, sub0_sub1), (4, 2, 1, v4i32, four, i64, sub1_sub2),
        (4, 2, 2, v4i32, four, i64, sub2_sub3),
        (8, 4, 0, v8i32, eight, v4i32, low), (8, 4, 4, v8i32, eight, v4i32, high),
        (8, 1, 1, v8i32, eight, i32, low_then_sub1), (8, 2, 6, v8i32, eight, i64, high_then_sub2_sub3),
    ] {
        op [<get_ W _ N _ AT>](x: WHOLE) -> PART;
        rule get: [<get_ W _ N _ AT>](x) => x.INDEX;
        op [<set_ W _ N _ AT>](x: WHOLE, part: PART) -> WHOLE;
        rule set: [<set_ W _ N _ AT>](x, part) => CLASS { INDEX: part, ..x };
        op [<only_ W _ N _ AT>](part: PART) -> WHOLE;
        rule only: [<only_ W _ N _ AT>](part) => CLASS { INDEX: part, ..undef };
    }
    op make_2_1(a: i32, b: i32) -> i64;
    rule make_2_1: make_2_1(a, b) => two { sub0: a, sub1: b };
    op make_4_1(a: i32, b: i32, c: i32, d: i32) -> v4i32;
    rule make_4_1: make_4_1(a, b, c, d) => four { sub0: a, sub1: b, sub2: c, sub3: d };
    op make_4_2(a: i64, b: i64) -> v4i32;
    rule make_4_2: make_4_2(a, b) => four { sub0_sub1: a, sub2_sub3: b };
    op make_8_4(a: v4i32, b: v4i32) -> v8i32;
    rule make_8_4: make_8_4(a, b) => eight { low: a, high: b };

    #[zeroes(two)]
    inst MOVE_ZEROING(x: word) -> word means x;
    op widen(x: i32) -> i64;
    rule widen: widen(x) => two { sub0: MOVE_ZEROING(x), ..zero };
    op detour(x: i64) -> i64;
    rule detour: detour(x) => (x as far) as two;
    inst STIR2(x: two) -> two means rotl(add(x: i64, 12345), 13);
    op stir_2(x: i64) -> i64;
    rule stir_2: stir_2(x) => STIR2(x);
    inst STIR4(x: four) -> four means bitcast(rotl(add(bitcast(x): i128, 54321), 45));
    op stir_4(x: v4i32) -> v4i32;
    rule stir_4: stir_4(x) => STIR4(x);
}

isel_macros::patterns! { big_endian:
    byte_order big;
}

#[allow(deprecated)]
mod target {
    isel_macros::target! {
        #[under_construction]
        pub static BIG = "big" { super::machine, super::big_endian }
    }
    isel_macros::target! { #[under_construction] pub static LANES = "lanes" { super::machine } }
}

pub use target::{BIG, LANES};

pub fn type_of(words: u32) -> Type {
    match words {
        1 => Type::I32,
        2 => Type::I64,
        _ => Type::I32.vector(words).unwrap(),
    }
}

/// Builds the operation of this name.
pub fn apply(builder: &mut Builder, name: &str, operands: &[Value]) -> Value {
    builder.target_op(LANES.operation(name).unwrap(), operands)[0]
}

/// A function of `parameters` words that returns the word which `build` gives.
pub fn function(
    subtarget: Subtarget,
    parameters: usize,
    build: impl FnOnce(&mut Builder, &[Value]) -> Value,
) -> Dag {
    let (mut dag, signature) =
        (Dag::new(), Signature::new(&vec![Type::I32; parameters], &[Type::I32]));
    let mut builder = Builder::new(&mut dag, subtarget, &signature);
    let parameters = builder.parameters().to_vec();
    let result = build(&mut builder, &parameters);
    builder.ret(&[result]);
    builder.finish().unwrap();
    dag
}

/// The verified function after these passes.
pub fn select(dag: &mut Dag, passes: &[LanePass]) -> MachineFunction {
    let mut selector = Selector::new();
    selector.analyze(dag).unwrap();
    selector.match_rules(dag).unwrap();
    let function = selector.emit_with(dag, passes).unwrap();
    function.verify().unwrap_or_else(|error| panic!("after {passes:?}: {error}\n{function}"));
    function.clone()
}

/// The low byte of what a function without parameters returns.
pub fn evaluate(function: &MachineFunction) -> u8 {
    let mut program = Program::new(Subtarget::new(function.target()));
    program.define("main", Definition::Selected(Box::new(function.clone())));
    program.run(&mut Vec::new(), 1_000_000).unwrap_or_else(|error| panic!("{error}\n{function}"))
}
