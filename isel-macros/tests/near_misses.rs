//! Beside each kind of mistake in `ui/`, something much like it that is right.

use isel_core::Target;

include!("support/toy.rs");
include!("support/doubling.rs");
include!("support/complete.rs");
include!("support/encoded.rs");

/// A test that these items compile with the sets before them, and that each rule is in the matcher.
macro_rules! compiles {
    ($(#[$attribute:ident])? $name:ident after $($set:ident),*: $($items:tt)*) => {
        #[allow(deprecated)]
        mod $name {
            isel_macros::patterns! { rules: $($items)* }
            isel_macros::target! { $(#[$attribute])? static TOY = "toy" { $(crate::$set,)* rules } }

            #[test]
            fn keep_their_rules() {
                crate::assert_keeps_rules(&TOY, stringify!($($items)*));
            }
        }
    };
}

fn assert_keeps_rules(target: &Target, source: &str) {
    let rules = &target.description().rules;
    let kept: Vec<&str> =
        rules.iter().filter_map(|rule| rule.name.split(['[', '#']).next()).collect();
    let words: Vec<&str> = source.split([' ', '\n', ':']).filter(|word| !word.is_empty()).collect();
    let written =
        words.windows(2).filter(|pair| ["rule", "expand", "unsupported"].contains(&pair[0]));
    let (found, lost): (Vec<&str>, Vec<&str>) =
        written.map(|pair| pair[1]).partition(|name| kept.contains(name));
    assert!(!found.is_empty() && lost.is_empty(), "lost {lost:?}");
}

fn is_small(constant: isel_core::Const) -> bool {
    constant.fits_signed(3)
}

compiles! { #[under_construction] names after toy:
    byte_order big;
    pointer 3: i32;
    rule used_before_it_is_declared: sub(0, a) => NEG(a);
    inst NEG(a: gpr) -> gpr;
    rule named_operand: add(a, b) => ADD(b = b, a);
    rule one_of_two_results: or(a, b) => ADDS(a, b).0;
    inst DIVREM(a: gpr, b: gpr) -> (gpr, _: gpr) = udiv(a, b);
    rule unused_on_purpose: xor(a, _b) => ADD(a, a);
    rule used_only_by_a_guard: and(a, b) if b.fits_unsigned(1) => ADD(a, a);
    rule used_only_twice: sub(add(a, b), b) => ADD(a, r0);
    rule known_condition: icmp<slt>(a, b) => ADD(a, b);
    rule known_space: load<space = 3>(address) => LOAD(address);
    rule ADD: shl(a, 1) => ADD(a, a);

    fragment Twice(x) = shl(x, 1);
    rule fragment_in_its_own_argument: srl(Twice(Twice(x)), 1) => ADD(x, x);
    fragment Address(base, offset) = add(base, const offset) | base with offset = 7;
    rule all_parameters_bound: load(Address(base, offset)) => LOAD(ADDI(base, offset));

    for (T, INST) in [(i32, ADD), (i64, ADD64)] {
        rule one_name_in_a_family: uadd_sat(a, b): T => INST(a, b);
    }
    for BITS in [64] {
        rule joined_name: sadd_sat(a, b) => [<ADD BITS>](a, b);
    }
    rule guard_and_transform: mul(a, const c) if crate::is_small(c) => ADDI(a, { c.count_ones() });
}

compiles! { #[under_construction] types after toy:
    rule agreeing: add(a: i32, b: i32) => ADD(a, b);
    rule widening: anyext(x: i32): i64 => pair { low: x, ..undef };
    class wide_float: [f64, f128];
    inst FSUB(a: wide_float, b: wide_float) -> wide_float;
    rule one_of_its_class: fsub(a, b): f64 => FSUB(a, b);
    rule varying_on_purpose: fdiv(a, b): T => FSUB(a, b);
    expand stated_in_expansion: uitofp(x: i32) => sitofp(zext(x): i64);
    rule held_by_its_class: fadd(a, b) => FADD(a, b);
    rule largest_constant: and(x, 0xffff_fffe): i32 => ADD(x, x);
    rule largest_immediate: add(x, 7) => ADDI(x, 7);
    rule smallest_immediate: add(x, -8) => ADDI(x, -8);
    rule constant_as_immediate: or(x, const c) => ADDI(x, c);
    rule constant_in_register: xor(x, const c) => ADD(x, const c);
    rule copied_across: fmul(a, b) => FADD(a, ADD(r0, b as gpr) as fpr);
}

compiles! { #[under_construction] subregisters after toy:
    class quad: [v4i32] { low: gpr }
    rule index_of_its_class: trunc(x) => x.middle;
    rule adjacent_parts: sext(x) => pair { high: x, low: x };
    rule rest_undefined: anyext(x) => pair { middle: x, ..undef };
    rule rest_from_a_value: add(a, b) => pair { low: ADD64(a, b).high, ..a };
    #[zeroes(pair)]
    inst MOVZ(x: gpr) -> gpr means x;
    rule zeros_of_an_instruction: zext(x) => pair { low: MOVZ(x), ..zero };
    rule existing_value: abs(x @ srl(_, 1)) => x;
    rule copied_to_the_other_file: bitcast(x: f32): i32 => x as gpr;
}

compiles! { #[under_construction] effects after toy:
    rule load_kept: add(x, load(address)) => ADD(x, LOAD(address));
    rule load_left_alone: or(x, loaded @ load(_)) => ADD(x, loaded);
    rule load_used_twice: shl(load(address), 1) => {
        let value = LOAD(address);
        ADD(value, value)
    };
    rule in_order: store(load(from): i32, to) => STORE(LOAD(from), to);
    rule call_kept: call(callee) => CALL(callee);
    rule same_size: load<i32>(address): i32 => LOAD(address);
    rule flags_read_in_time: add(a, b) => {
        let (high, _) = ADDS(a.high, b.high);
        let (low, carry) = ADDS(a.low, b.low);
        pair { low: low, high: ADC(ADD(high, high), r0, carry) }
    };
    #[feature(divide)]
    rule feature_implied: mul(a, b) => MUL(a, b);
}

compiles! { #[under_construction] order after toy, doubling:
    rule general: or(a, b) => ADD(a, b);
    rule larger_and_later: or(a, 1) => ADDI(a, 1);
    rule other_type: or(a, b) => ADD64(a, b);

    rule guarded_first: xor(a, b) if b.fits_unsigned(8) => ADD(b, a);
    rule after_a_guard: xor(a, b) => ADD(a, b);
    rule immediate_first: and(a, const c) => ADDI(a, c);
    rule after_an_immediate: and(a, const c) => ADD(a, const c);
    rule flagged_first: sub<nsw>(a, b) => ADD(b, a);
    rule after_a_flag: sub(a, b) => ADD(a, b);
    rule repeated_first: smin(a, a) => ADD(a, a);
    rule after_a_repeated_name: smin(a, b) => ADD(a, b);

    #[feature(divide)]
    rule more_features_first: mul(a, b) => MUL(b, a);
    #[feature(multiply)]
    rule after_a_feature: mul(a, b) => MUL(a, b);

    rule left_operand: sra(shl(a, 1), b) => ADD(a, b);
    rule right_operand_does_not_commute: sra(b, shl(a, 1)) => ADD(a, b);
    rule shifted_by_a_summand: umin(shl(a, b), b) => ADD(a, b);
    rule shifted_summand_is_no_commuted_form: umin(shl(a, b), a) => ADD(a, b);

    rule one_condition: icmp<eq>(a, b) => ADD(a, b);
    rule partly_covered: icmp<eq | ne>(a, b) => ADD(b, a);

    #[priority(1)]
    rule overlap_with_priority: add(a, xor(b, -1)) => ADD(a, b);
    rule overlap_of_other_size: add(a, xor(b, c)) => ADD(a, ADD(b, c));
    rule overlap_with_guard: add(a, or(b, const c)) if c != 0 => ADD(a, b);
    rule no_overlap: add(a, shl(b, 1)) => ADD64(a, b);
}

compiles! { coverage after nearly_complete:
    #[feature(logic)]
    rule on_one_cpu: xor(a, b) => XOR(a, b);
    expand on_the_other: xor(a, b) => sub(or(a, b), and(a, b));
    expand through_another_expansion: uadd_sat(a, b) => xor(a, b);
    rule one_ordering: store<i16, plain>(x, address) => STORE16(x, address);
    unsupported the_other_ordering: store<i16, relaxed>(_, _) => "no atomic stores";

    #[intrinsic("toy.hash")]
    op hash(x: i32) -> i32;
    expand intrinsic: hash(x) => mul(x, 31);
    op never_built(x: i32) -> i32;
}

compiles! { #[under_construction] machine_model after toy:
    subregisters [p0, p1] { low: [r0, r2], high: [r1, r3] }
    numbers [r0..=r6];
    numbers [r7] from 9;
    order [r3, r2];
    order [r1];
    reserved [r7];
    class early: [i32] = [r0..=r3];
    inst TWO_TIES(a: gpr, b: gpr) -> (tied b, tied a);
    inst BESIDE(a: p0, b: r2) -> (r0, temporary gpr, _: status);
    inst NAMED_LIKE_A_WORD(a: gpr) -> early means a;
    rule tied: add(a, b) => TWO_TIES(a, b).1;
    rule fixed: srl(trunc(a), b) => BESIDE(a, b);

    operand Memory(base: gpr, offset: Small = 0) means add(base, offset);
    rule based: Memory(base) => Memory(base);
    inst ADD_TO(m: Memory, x: gpr) means store(add(load(m), x), m);
    rule update: store(add(load(p), x), p) => ADD_TO(p, x);
    op compare(a: i32, b: i32) -> flags;
    inst CMP_AT(m: Memory, b: gpr) -> status means compare(load(m), b);
    rule folded: compare(load(p), b) => CMP_AT(p, b);

    inst DIVIDE(a: gpr, b: gpr) -> (gpr, gpr);
    rule both: (udiv(a, b), urem(a, b)) => DIVIDE(a, b);

    rule small: mul(a, const c) => ADDI(a, c);
    rule beyond_the_range: mul(x, 8) => ADD(x, x);
    #[prefer(1)]
    rule within_it_but_preferred: mul(x, 7) => ADD(x, x);
    rule signed: icmp<slt>(a, b) => ADD(a, b);

    #[feature(multiply)]
    jump_tables "label-difference32", min_cases 4;
    jump_tables "block-address", min_cases 4;
    convention c {
        slot 4;
        slot 4;
    }
}

compiles! { #[under_construction] encodings_that_just_fit after encoded:
    imm Nibble: i32 in 0..=7;
    format Three(d, a, b) -> u16 = [0b1111111, d: 3, a: 3, b: 3];
    inst ADDI(a: gpr, c: Nibble) -> gpr means add(a, c) encodes Two(5, d, a, c);
    inst ADD(a: gpr, b: gpr, _mode: Small = 0) -> gpr means add(a, b) encodes Three(d, a, b);
    inst DOUBLE(x: gpr) -> gpr means shl(x, 1) encodes [MOVE(d, x), ADD(d, d, d)];
    inst JUMP(to: label) means br(to) encodes Two(6, 0, 0, near(to));
    // No rule selects it.
    inst SUB(a: gpr, b: gpr) -> gpr means sub(a, b);
    rule sum: add(a, b) => ADD(a, b);
}
