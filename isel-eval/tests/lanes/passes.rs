//! Each pass of the clean-up fires where it should, and only there.

use crate::machine::{LANES, apply, function, select};
use isel_core::__private::LanePass::{self, *};
use isel_core::{Access, Builder, Cond, Op, Subtarget, Type, Value};

fn listing(passes: &[LanePass], build: impl FnOnce(&mut Builder, &[Value]) -> Value) -> String {
    select(&mut function(Subtarget::new(&LANES), 2, build), passes).to_string()
}

#[track_caller]
fn assert_has(listing: &str, text: &str) {
    assert!(listing.contains(text), "no `{text}` in:\n{listing}");
}

#[track_caller]
fn assert_lacks(listing: &str, words: &[&str]) {
    assert!(words.iter().all(|word| !listing.contains(word)), "one of {words:?} in:\n{listing}");
}

/// Applies operations of one operand in turn.
fn chain(builder: &mut Builder, value: Value, names: &[&str]) -> Value {
    names.iter().fold(value, |value, name| apply(builder, name, &[value]))
}

/// A tuple of four words that an instruction computes.
fn computed(builder: &mut Builder, x: &[Value]) -> Value {
    let tuple = apply(builder, "make_4_1", &[x[0], x[1], x[0], x[1]]);
    apply(builder, "stir_4", &[tuple])
}

/// A loop that runs while the low word of a pair is not zero. It gives the last pair.
pub fn repeat(
    builder: &mut Builder,
    first: Value,
    next: impl FnOnce(&mut Builder, Value) -> Value,
) -> Value {
    let [header, exit] = [(); 2].map(|()| builder.create_block());
    let phi = builder.phi(header, Type::I64);
    builder.feed(phi, first);
    builder.jump(header);
    builder.switch_to(header);
    let next = next(builder, phi);
    builder.feed(phi, next);
    let (low, zero) = (apply(builder, "get_2_1_0", &[next]), builder.int(Type::I32, 0));
    let goes_on = builder.compare(Cond::Ne, low, zero);
    builder.branch(goes_on, header, exit, None);
    builder.switch_to(exit);
    next
}

#[test]
fn a_read_looks_through_sequences_insertions_and_copies() {
    let text = listing(&[Forward], |b, x| {
        let pair = apply(b, "make_2_1", x);
        let four = chain(b, pair, &["detour", "only_4_2_2"]);
        let four = apply(b, "set_4_1_0", &[four, x[0]]);
        chain(b, four, &["only_8_4_4", "get_8_2_6", "get_2_1_1"])
    });
    assert_has(&text, "$r0 = COPY %1\n");
}

#[test]
fn a_read_of_a_nested_part_goes_to_the_outer_register() {
    let text = listing(&[Forward, Dead], |b, x| {
        let four = computed(b, x);
        chain(b, four, &["get_4_2_1", "get_2_1_1"])
    });
    assert_has(&text, "STIR4 %2\n  %4:word = COPY %3.sub2\n");
}

#[test]
fn a_read_of_several_parts_becomes_a_shorter_sequence() {
    let text = listing(&[Forward, Dead], |b, x| {
        let four = apply(b, "make_4_1", &[x[0], x[1], x[0], x[0]]);
        chain(b, four, &["get_4_2_1", "stir_2", "get_2_1_0"])
    });
    assert_has(&text, "%2:two = REG_SEQUENCE %1, sub0, %0, sub1\n  %3:two = STIR2 %2");
}

#[test]
fn zeroed_bits_keep_the_instruction_that_zeroes_them() {
    let read = |part| {
        listing(&LanePass::SCHEDULE, |b, x| {
            let wide = apply(b, "widen", &x[..1]);
            chain(b, wide, &["only_4_2_0", "get_4_2_0", part])
        })
    };
    assert_has(
        &read("get_2_1_1"),
        "%1:word = MOVE_ZEROING %0\n  %2:two = SUBREG_TO_REG 0, %1, sub0",
    );
    assert_lacks(&read("get_2_1_0"), &["SUBREG_TO_REG"]);
}

#[test]
fn a_tuple_of_its_own_parts_is_reused() {
    let rebuilt = |order: [u32; 4]| {
        listing(&[Reuse], |b, x| {
            let four = computed(b, x);
            let parts = order.map(|at| apply(b, &format!("get_4_1_{at}"), &[four]));
            let again = apply(b, "make_4_1", &parts);
            chain(b, again, &["stir_4", "get_4_1_0"])
        })
    };
    assert_has(&rebuilt([0, 1, 2, 3]), "STIR4 %3\n");
    assert_lacks(&rebuilt([0, 1, 3, 2]), &["STIR4 %3\n"]);
}

#[test]
fn insertions_of_neighbouring_parts_are_one_wider_part() {
    let text = listing(&[Reuse, Dead], |b, x| {
        let four = computed(b, x);
        let (low, high) =
            (chain(b, four, &["get_4_1_2", "only_2_1_0"]), apply(b, "get_4_1_3", &[four]));
        let pair = apply(b, "set_2_1_1", &[low, high]);
        chain(b, pair, &["stir_2", "get_2_1_0"])
    });
    assert_has(&text, "%4:two = COPY %3.sub2_sub3\n  %5:two = STIR2 %4");
}

#[test]
fn a_lane_that_stays_undefined_round_a_loop_is_not_moved() {
    let text = listing(&[Undefined], |b, x| {
        let first = apply(b, "only_2_1_0", &x[..1]);
        let last = repeat(b, first, |b, pair| {
            let [low, high] = ["get_2_1_0", "get_2_1_1"].map(|name| apply(b, name, &[pair]));
            let sum = b.op(Op::ADD, &[low, x[1]]);
            apply(b, "make_2_1", &[sum, high])
        });
        chain(b, last, &["stir_2", "get_2_1_0"])
    });
    assert_lacks(&text, &["sub1"]);
}

/// The high word of the pair feeds only itself, unless `result` reads it.
fn accumulate(result: &str, access: Access) -> String {
    listing(&[Dead], |b, x| {
        let first = apply(b, "make_2_1", x);
        let last = repeat(b, first, |b, pair| {
            let [low, high] = ["get_2_1_0", "get_2_1_1"].map(|name| apply(b, name, &[pair]));
            let loaded = b.load(Type::I32, low, access);
            let picked = apply(b, "pick", &[high, loaded]);
            let words = [b.op(Op::ADD, &[low, x[0]]), b.op(Op::MUL, &[picked, high])];
            apply(b, "make_2_1", &words)
        });
        apply(b, result, &[last])
    })
}

#[test]
fn work_for_a_dead_lane_goes_even_in_a_loop() {
    let work = ["LOAD", "TEST", "PICK", "mul_32", "sub1"];
    assert_lacks(&accumulate("get_2_1_0", Access::aligned(4)), &work);
    let needed = accumulate("get_2_1_1", Access::aligned(4));
    work.iter().for_each(|word| assert_has(&needed, word));
}

#[test]
fn a_volatile_load_for_a_dead_lane_stays() {
    let text = accumulate("get_2_1_0", Access::aligned(4).volatile());
    assert_has(&text, "LOAD");
    assert_lacks(&text, &["mul_32"]);
}

#[test]
fn a_long_chain_of_insertions_is_no_burden() {
    let text = listing(&LanePass::SCHEDULE, |b, x| {
        let (mut four, mut sum) = (computed(b, x), x[0]);
        for _ in 0..10_000 {
            four = apply(b, "set_4_1_0", &[four, sum]);
            let kept = apply(b, "get_4_1_3", &[four]);
            sum = b.op(Op::ADD, &[sum, kept]);
        }
        sum
    });
    assert_lacks(&text, &["INSERT_SUBREG"]);
}
