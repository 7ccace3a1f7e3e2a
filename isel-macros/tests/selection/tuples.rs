//! Sequences, insertions and copies, up to a tuple of 32 registers.

use crate::listing::{Listing, try_select};
use isel_core::{Subtarget, Type};

isel_macros::patterns! { tuples:
    for N in [
        0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15,
        16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31,
    ] {
        subreg [<r N>] = 32 * N..32 * N + 32;
    }
    class word: [i32] = [w0..=w7];
    class special: [i32] = [m0];
    class tuple: [v32i32] {
        r0: word, r1: word, r2: word, r3: word, r4: word, r5: word, r6: word, r7: word,
        r8: word, r9: word, r10: word, r11: word, r12: word, r13: word, r14: word, r15: word,
        r16: word, r17: word, r18: word, r19: word, r20: word, r21: word, r22: word, r23: word,
        r24: word, r25: word, r26: word, r27: word, r28: word, r29: word, r30: word, r31: word,
    }
    convention c {
        arguments i32: [w0..=w7];
        results i32: [w0];
    }

    inst RET() = ret();
    inst REDUCE(all: tuple) -> word;
    inst SPREAD(x: word) -> tuple;
    inst SEND(x: special) -> word;

    for NAME in [full, ends, single, replaced, highest, undefined, moved] {
        op NAME(a: i32, b: i32) -> i32;
    }
    rule full: full(a, b) => REDUCE(tuple {
        r0: a, r1: b, r2: a, r3: b, r4: a, r5: b, r6: a, r7: b, r8: a, r9: b, r10: a,
        r11: b, r12: a, r13: b, r14: a, r15: b, r16: a, r17: b, r18: a, r19: b, r20: a, r21: b,
        r22: a, r23: b, r24: a, r25: b, r26: a, r27: b, r28: a, r29: b, r30: a, r31: b,
    });
    rule ends: ends(a, b) => REDUCE(tuple { r0: a, r31: b, ..undef });
    rule single: single(a, _) => REDUCE(tuple { r7: a, ..undef });
    rule replaced: replaced(a, b) => {
        let base = tuple { r0: a, r1: a, ..undef };
        REDUCE(tuple { r1: b, r30: b, ..base })
    };
    rule highest: highest(a, _) => SPREAD(a).r31;
    rule undefined: undefined(_, _) => REDUCE(undef);
    rule moved: moved(a, _) => SEND(a as special);
}

#[allow(deprecated)]
mod target {
    isel_macros::target! { #[under_construction] pub static TUPLES = "tuples" { super::tuples } }
}

fn select(name: &str) -> Listing {
    let op = target::TUPLES.operation(name).unwrap();
    let subtarget = Subtarget::new(&target::TUPLES);
    try_select(subtarget, &[Type::I32; 2], &[Type::I32], |b, x| b.target_op(op, x)).unwrap()
}

#[test]
fn a_sequence_has_thirty_two_parts() {
    let parts: Vec<String> = (0..32).map(|index| format!("%{}, r{index}", index % 2)).collect();
    select("full").assert_has(&format!("tuple = REG_SEQUENCE {}\n", parts.join(", ")));
}

#[test]
fn undefined_parts_are_left_out() {
    select("ends").assert_has("REG_SEQUENCE %0, r0, %1, r31\n");
    select("single").assert_has("%1:tuple = IMPLICIT_DEF\n%2:tuple = INSERT_SUBREG %1, %0, r7");
    select("undefined").assert_has("tuple = IMPLICIT_DEF");
}

#[test]
fn parts_are_inserted_into_a_base() {
    select("replaced").assert_has("INSERT_SUBREG %2, %1, r1\n%4:tuple = INSERT_SUBREG %3, %1, r30");
}

#[test]
fn the_highest_part_can_be_read() {
    select("highest").assert_has("word = COPY %1.r31");
}

#[test]
fn a_value_is_copied_to_another_class() {
    select("moved").assert_has("%1:special = COPY %0\n%2:word = SEND %1");
}
