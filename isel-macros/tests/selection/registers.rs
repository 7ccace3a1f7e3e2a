//! What follows from the declarations of tuples, and how derived parts are emitted.

use crate::listing::{Listing, try_select};
use isel_core::machine::LaneMask;
use isel_core::{Class, Register, Subreg, Subtarget, Target, Type};

isel_macros::patterns! { registers:
    subreg half = 0..16;
    class short: [i16] = [h0..=h39];
    class word: [i32] = [w0..=w39] { half: short }

    tuple two: [v2i32] = [sub0, sub1] of word;
    tuple three = [sub0..=sub2] of word;
    tuple four: [v4i32] = [sub0..=sub3] of word, joined [2];
    tuple wide = [sub0..=sub31] of word, joined [2, 4];

    class scalar: [f32] = [s0..=s15];
    tuple double: [f64] = [ssub0, ssub1] of scalar, align 2, registers [d0..=d7];
    tuple aligned = [ssub0..=ssub3] of scalar, align 4;
    subreg third = 64..96;
    tuple quad = [dsub0, dsub1] of double, align 2, registers [q0..=q3], parts { third: scalar };
    tuple octet = [qsub0, qsub1] of quad, wrapping;
    tuple spaced = [dsub0, dsub1] of double, stride 2;
    class low_quad: [v2f64] = [q0, q1];

    tuple even_odd = [even, odd] of word, align 2, high_first, registers [p0..=p19];

    convention c {
        arguments i32: [w0..=w7];
        results i32: [w0];
    }
    inst RET() = ret();
    inst LOAD3(x: word) -> three;
    inst LOAD4(x: word) -> four;
    inst LOAD8(x: word) -> octet;
    inst SWAP(x: two) -> two;
    inst SUM2(x: two) -> word;
    inst SUM3(x: three) -> word;
    inst SUM4(x: four) -> word;
    inst SUM8(x: octet) -> word;
    inst FIRST(x: three) -> word means trunc(x: i96);

    for NAME in [known, unknown, from_run, into_run, nested_read, nested_write] {
        op NAME(a: i32) -> i32;
    }
    rule known: known(a) => SUM2(LOAD4(a).sub1_sub2);
    rule unknown: unknown(a) => SUM2(LOAD3(a).sub1_sub2);
    rule from_run: from_run(a) => SUM3(three { sub0: a, sub1_sub2: SWAP(two { sub0: a, sub1: a }) });
    rule into_run: into_run(a) => SUM3(three { sub0_sub1: SWAP(undef), ..LOAD3(a) });
    rule nested_read: nested_read(a) => LOAD8(a).qsub1_then_dsub0_then_ssub1 as word;
    rule nested_write: nested_write(a) => SUM8(octet { qsub1_then_third: a as scalar, ..LOAD8(a) });
}

#[allow(deprecated)]
mod target {
    isel_macros::target! { #[under_construction] pub static MODEL = "model" { super::registers } }
}

static TARGET: &Target = &target::MODEL;

fn class(name: &str) -> Class {
    TARGET.classes().find(|&class| TARGET.class_name(class) == name).unwrap()
}

fn index(whole: &str, name: &str) -> Option<Subreg> {
    let mut parts = TARGET.class_parts(class(whole)).iter().map(|part| part.0);
    parts.find(|&part| TARGET.subreg_name(part) == name)
}

fn register(name: &str) -> Register {
    let mut all = TARGET.classes().flat_map(|class| TARGET.class_registers(class)).copied();
    all.find(|&register| TARGET.register_name(register) == name).unwrap()
}

fn names(of: &str) -> Vec<&'static str> {
    TARGET.class_registers(class(of)).iter().map(|&own| TARGET.register_name(own)).collect()
}

#[test]
fn registers_follow_from_the_members() {
    assert_eq!(names("three")[..2], ["w0_w1_w2", "w1_w2_w3"]);
    assert_eq!((names("three").len(), names("wide").len()), (38, 9));
    assert_eq!(names("aligned")[1..3], ["s4_s5_s6_s7", "s8_s9_s10_s11"]);
    assert_eq!(names("octet"), ["q0_q1", "q1_q2", "q2_q3", "q3_q0"]);
    assert_eq!(names("spaced"), ["d0_d2", "d1_d3", "d2_d4", "d3_d5", "d4_d6", "d5_d7"]);
}

#[test]
fn a_register_knows_its_parts_and_they_know_it() {
    for (whole, name, part, expected) in [
        ("four", "w3_w4_w5_w6", "sub2", "w5"),
        ("four", "w3_w4_w5_w6", "sub1_sub2_sub3", "w4_w5_w6"),
        ("four", "w3_w4_w5_w6", "sub3_then_half", "h6"),
        ("aligned", "s4_s5_s6_s7", "ssub2_ssub3", "d3"),
        ("octet", "q3_q0", "qsub1", "q0"),
        ("octet", "q3_q0", "qsub0_then_third", "s14"),
        ("spaced", "d1_d3", "dsub1_then_ssub1", "s7"),
        ("even_odd", "p3", "even", "w6"),
        ("even_odd", "p3", "odd", "w7"),
        ("low_quad", "q1", "dsub1", "d3"),
    ] {
        let part = index(whole, part).unwrap();
        assert_eq!(TARGET.subregister(register(name), part), Some(register(expected)), "{name}");
        assert_eq!(
            TARGET.super_register(register(expected), part, class(whole)),
            Some(register(name))
        );
    }
    let even = index("even_odd", "even").unwrap();
    assert_eq!(TARGET.subreg_bits(even), 32..64);
    assert_eq!(TARGET.super_register(register("w7"), even, class("even_odd")), None);
    assert_eq!(TARGET.subregister(register("d0"), even), None);
}

#[test]
fn a_run_that_is_not_aligned_is_no_part() {
    assert_eq!(index("aligned", "ssub1_ssub2"), None);
    assert_eq!(TARGET.subreg_at(class("aligned"), 32..96), None);
    let run = index("wide", "sub29_sub30_sub31").unwrap();
    assert_eq!(TARGET.subreg_class(class("wide"), run), Some(class("three")));
}

/// A seeded choice of a class and a chain of parts within parts, each with its class.
fn chains(length: usize) -> impl Iterator<Item = (Class, Vec<(Subreg, Class)>)> {
    let (mut random, classes) = (fastrand::Rng::with_seed(5), TARGET.classes().collect::<Vec<_>>());
    let chain = move || {
        let whole = *random.choice(&classes)?;
        let mut chain: Vec<(Subreg, Class)> = Vec::new();
        while chain.len() < length {
            let class = chain.last().map_or(whole, |part| part.1);
            chain.push(*random.choice(TARGET.class_parts(class))?);
        }
        Some((whole, chain))
    };
    std::iter::repeat_with(chain).flatten().take(2000)
}

#[test]
fn composition_is_total_and_associative() {
    let compose = |class, outer, inner| TARGET.compose_subregs(class, outer, inner).unwrap();
    for (whole, chain) in chains(3) {
        let [(a, between), (b, _), (c, last)] = chain[..] else { unreachable!() };
        let composed = compose(whole, compose(whole, a, b), c);
        assert_eq!(composed, compose(whole, a, compose(between, b, c)));
        assert_eq!(TARGET.subreg_class(whole, composed), Some(last));
    }
}

#[test]
fn lane_masks_agree_with_composition() {
    let lanes = |part| LaneMask::of_subreg(TARGET, part);
    for (whole, chain) in chains(2) {
        let [(outer, between), (inner, _)] = chain[..] else { unreachable!() };
        let composed = TARGET.compose_subregs(whole, outer, inner).unwrap();
        assert_eq!(lanes(inner).to_whole(TARGET, outer), lanes(composed));
        assert_eq!(lanes(composed).to_part(TARGET, outer), lanes(inner));
        let (all, own) = (LaneMask::of_class(TARGET, whole), LaneMask::of_class(TARGET, between));
        assert_eq!(own.to_whole(TARGET, outer), lanes(outer));
        assert_eq!(all.to_part(TARGET, outer), own);
        assert_eq!(all.without(lanes(outer)).to_part(TARGET, outer), LaneMask::NONE);
        assert_eq!(lanes(outer).without(all), LaneMask::NONE);
    }
}

#[test]
fn subregisters_agree_with_composition() {
    let mut random = fastrand::Rng::with_seed(6);
    for (class, chain) in chains(2).take(300) {
        let [(outer, between), (inner, last)] = chain[..] else { unreachable!() };
        let whole = *random.choice(TARGET.class_registers(class)).unwrap();
        let middle = TARGET.subregister(whole, outer).unwrap();
        let part = TARGET.subregister(middle, inner).unwrap();
        assert!(TARGET.class_registers(between).contains(&middle));
        assert!(TARGET.class_registers(last).contains(&part));
        let composed = TARGET.compose_subregs(class, outer, inner).unwrap();
        assert_eq!(TARGET.subregister(whole, composed), Some(part));
        assert_eq!(TARGET.super_register(part, composed, class), Some(whole));
    }
}

fn select(name: &str) -> Listing {
    let op = TARGET.operation(name).unwrap();
    try_select(Subtarget::new(TARGET), &[Type::I32], &[Type::I32], |b, x| b.target_op(op, x))
        .unwrap()
}

#[test]
fn a_joined_index_is_written_only_where_it_is_declared() {
    select("known").assert_has("%2:two = COPY %1.sub1_sub2");
    select("unknown").assert_has(
        "%2:word = COPY %1.sub1\n%3:word = COPY %1.sub2\n%4:two = REG_SEQUENCE %2, sub0, %3, sub1",
    );
    select("from_run").assert_has("three = REG_SEQUENCE %0, sub0, %3, sub1, %4, sub2");
    select("into_run").assert_has("%6:word = COPY %2.sub1\n%7:three = INSERT_SUBREG %5, %6, sub1");
}

#[test]
fn a_nested_part_is_reached_step_by_step() {
    select("nested_read").assert_has(
        "%2:quad = COPY %1.qsub1\n%3:double = COPY %2.dsub0\n%4:scalar = COPY %3.ssub1",
    );
    select("nested_write").assert_has(
        "%3:quad = COPY %2.qsub1\n\
         %4:quad = INSERT_SUBREG %3, %1, third\n\
         %5:octet = INSERT_SUBREG %2, %4, qsub1",
    );
}
