//! 64-bit values in pairs of registers, and a node of 18 operands. The compiler's snapshot test
//! shows what these patterns expand into.

use crate::listing::{Listing, try_select};
use isel_core::{Builder, Op, Subtarget, Type, Value};

isel_macros::patterns! { pairs:
    subreg sub0 = 0..32;
    subreg sub1 = 32..64;
    class VGPR_32: [i32] = [v0..=v31];
    class VReg_64: [i64, v2i32] = [w0..=w3] { sub0: VGPR_32, sub1: VGPR_32 }
    convention c {
        arguments i32: [v0..=v31];
        arguments i64: [w0..=w3], v2i32: [w0..=w3];
        results i32: [v0], i64: [w0];
    }

    inst RET() = ret();
    inst V_AND_B32(a: VGPR_32, b: VGPR_32) -> VGPR_32 = and(a, b);
    inst V_BFI_B32(mask: VGPR_32, a: VGPR_32, b: VGPR_32) -> VGPR_32 means or(and(mask, a), and(not(mask), b));
    rule choose: xor(z, and(x, xor(y, z))): i32 => V_BFI_B32(x, y, z);
    rule and64: and(a, b): i64 => VReg_64 { sub0: V_AND_B32(a.sub0, b.sub0), sub1: V_AND_B32(a.sub1, b.sub1) };
    rule as_scalar: bitcast(x: v2i32): i64 => x;

    op gather(
        a: i32, b: i32, c: i32, d: i32, e: i32, f: i32, g: i32, h: i32, i: i32,
        j: i32, k: i32, l: i32, m: i32, n: i32, o: i32, p: i32, q: i32, r: i32,
    ) -> i32;
    inst GATHER_MASKED(
        a: VGPR_32, b: VGPR_32, c: VGPR_32, d: VGPR_32, e: VGPR_32, f: VGPR_32, g: VGPR_32,
        h: VGPR_32, i: VGPR_32, j: VGPR_32, k: VGPR_32, l: VGPR_32, m: VGPR_32, n: VGPR_32,
        o: VGPR_32, p: VGPR_32, q: VGPR_32, r: VGPR_32, mask: VGPR_32,
    ) -> VGPR_32 = gather(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, and(r, mask));
}

#[allow(deprecated)]
mod target {
    isel_macros::target! { #[under_construction] pub static PAIRS = "pairs" { super::pairs } }
}

fn select(
    parameters: &[Type],
    result: Type,
    build: impl FnOnce(&mut Builder, &[Value]) -> Value,
) -> Listing {
    try_select(Subtarget::new(&target::PAIRS), parameters, &[result], |b, x| vec![build(b, x)])
        .unwrap()
}

#[test]
fn a_wide_and_works_on_the_halves() {
    let listing = select(&[Type::I64; 2], Type::I64, |b, x| b.op(Op::AND, x));
    listing.assert_has(
        "%2:vgpr_32 = COPY %0.sub0\n\
         %3:vgpr_32 = COPY %1.sub0\n\
         %4:vgpr_32 = V_AND_B32 %2, %3\n\
         %5:vgpr_32 = COPY %0.sub1\n\
         %6:vgpr_32 = COPY %1.sub1\n\
         %7:vgpr_32 = V_AND_B32 %5, %6\n\
         %8:vreg_64 = REG_SEQUENCE %4, sub0, %7, sub1",
    );
}

#[test]
fn a_cast_within_a_class_is_no_instruction() {
    let vector = Type::I32.vector(2).unwrap();
    let listing = select(&[vector], Type::I64, |b, x| b.convert(Op::BITCAST, Type::I64, x[0]));
    listing.assert_has("%0:vreg_64 = COPY $w0\n$w0 = COPY %0\nRET");
}

#[test]
fn a_node_has_eighteen_operands() {
    let listing = select(&[Type::I32; 19], Type::I32, |b, x| {
        let last = b.op(Op::AND, &x[17..]);
        b.target_op(target::PAIRS.operation("gather").unwrap(), &[&x[..17], &[last]].concat())[0]
    });
    let operands: Vec<String> = (0..19).map(|index| format!("%{index}")).collect();
    listing.assert_has(&format!("GATHER_MASKED {}", operands.join(", ")));
}

#[test]
fn a_repeated_name_matches_in_every_commuted_form() {
    for swaps in 0..8 {
        let listing = select(&[Type::I32; 3], Type::I32, |b, x| {
            let steps = [(Op::XOR, x[2]), (Op::AND, x[0]), (Op::XOR, x[2])].into_iter().enumerate();
            steps.fold(x[1], |value, (bit, (op, other))| {
                b.op(op, &if swaps >> bit & 1 == 1 { [value, other] } else { [other, value] })
            })
        });
        listing.assert_has("V_BFI_B32 %0, %1, %2");
    }
}

#[test]
fn a_repeated_name_matches_no_other_value() {
    let error =
        try_select(Subtarget::new(&target::PAIRS), &[Type::I32; 4], &[Type::I32], |b, x| {
            let inner = b.op(Op::XOR, &[x[1], x[2]]);
            let masked = b.op(Op::AND, &[x[0], inner]);
            vec![b.op(Op::XOR, &[x[3], masked])]
        });
    assert!(error.unwrap_err().to_string().starts_with("pairs has no rule for `xor"));
}
