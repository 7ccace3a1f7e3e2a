//! Register pressure, on functions as they are emitted.

use crate::machine::{LANES, apply, function, select};
use crate::passes::repeat;
use isel_core::{Builder, Op, Subtarget, Value};

fn peaks(build: impl FnOnce(&mut Builder, &[Value]) -> Value) -> Vec<(&'static str, u32)> {
    let peaks = select(&mut function(Subtarget::new(&LANES), 4, build), &[]).peak_pressure();
    peaks.into_iter().map(|(class, lanes)| (LANES.class_name(class), lanes)).collect()
}

#[test]
fn a_sequence_and_its_parts_count_once() {
    let found = peaks(|b, x| {
        let four = apply(b, "make_4_1", x);
        let product = b.op(Op::MUL, &x[..2]);
        let stirred = apply(b, "stir_4", &[four]);
        let word = apply(b, "get_4_1_0", &[stirred]);
        b.op(Op::ADD, &[word, product])
    });
    assert_eq!(found, [("word", 5)]);
}

#[test]
fn a_repeated_part_takes_a_lane_each_time_and_an_undefined_one_none() {
    let through = |name, count| {
        peaks(|b, x| {
            let four = apply(b, name, &vec![x[0]; count]);
            let stirred = apply(b, "stir_4", &[four]);
            apply(b, "get_4_1_0", &[stirred])
        })
    };
    assert_eq!(through("make_4_1", 4), [("word", 4)]);
    assert_eq!(through("only_4_1_2", 1), [("word", 1)]);
}

#[test]
fn each_file_has_its_own_peak() {
    let found = peaks(|b, x| {
        let pair = apply(b, "make_2_1", &x[..2]);
        let pair = apply(b, "detour", &[pair]);
        apply(b, "get_2_1_0", &[pair])
    });
    assert_eq!(found, [("word", 2), ("other", 2)]);
}

#[test]
fn a_value_from_outside_lives_through_the_whole_loop() {
    let found = peaks(|b, x| {
        let first = apply(b, "make_2_1", &x[..2]);
        let last = repeat(b, first, |b, pair| {
            let four = apply(b, "only_4_2_0", &[pair]);
            let four = apply(b, "set_4_1_3", &[four, x[2]]);
            let stirred = apply(b, "stir_4", &[four]);
            let again = apply(b, "stir_4", &[stirred]);
            apply(b, "get_4_2_0", &[again])
        });
        apply(b, "get_2_1_0", &[last])
    });
    assert_eq!(found, [("word", 5)]);
}
