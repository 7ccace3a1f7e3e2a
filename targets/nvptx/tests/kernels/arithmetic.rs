//! Integer operations give the same before and after selection, above all on predicates, which no
//! other target keeps in registers.

use crate::{launch, programs, run};
use isel_eval::Argument;

const EDGES: [i64; 8] = [0, 1, 2, 7, -1, -128, 0x8000, i64::MIN + 5];
const INSTRUCTIONS: [&str; 9] = ["add", "sub", "mul", "and", "or", "xor", "shl", "lshr", "ashr"];
const INTRINSICS: [&str; 8] =
    ["smin", "smax", "umin", "umax", "sadd.sat", "uadd.sat", "ssub.sat", "usub.sat"];
const CONDITIONS: [&str; 10] = ["eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"];

/// The type of each result, and an instruction that computes it from `%a` and `b`.
fn operations(ty: &str, bits: u32, b: &str) -> Vec<(String, String)> {
    let lanes = ty.replace(&format!("i{bits}"), "i1");
    let suffix = if lanes == "i1" { ty.to_owned() } else { format!("v3i{bits}") };
    let plain = INSTRUCTIONS.map(|name| format!("{name} {ty} %a, {b}"));
    let calls =
        INTRINSICS.map(|name| format!("call {ty} @llvm.{name}.{suffix}({ty} %a, {ty} {b})"));
    let funnels = ["fshl", "fshr"]
        .map(|name| format!("call {ty} @llvm.{name}.{suffix}({ty} %a, {ty} %b, {ty} {b})"));
    let counts = ["ctlz", "cttz", "abs"]
        .map(|name| format!("call {ty} @llvm.{name}.{suffix}({ty} %a, i1 false)"));
    let choice = format!("select {lanes} %less, {ty} %a, {ty} {b}");
    let values = plain.into_iter().chain(calls).chain(funnels).chain(counts).chain([choice]);
    let truths = CONDITIONS.map(|name| (lanes.clone(), format!("icmp {name} {ty} %a, {b}")));
    values.map(|value| (ty.to_owned(), value)).chain(truths).collect()
}

#[test]
fn each_width_computes_what_the_ir_says() {
    for (bits, lanes) in
        [(1, 1), (1, 3), (3, 1), (8, 1), (8, 3), (16, 1), (32, 1), (64, 1), (72, 1)]
    {
        let shape =
            |bits: u32| if lanes == 1 { format!("i{bits}") } else { format!("<3 x i{bits}>") };
        let (ty, wide) = (shape(bits), shape(128));
        let one = if lanes == 1 { "1".to_owned() } else { format!("splat (i{bits} 1)") };
        let mut body = format!(
            "%a = trunc {wide} %x to {ty}\n%b = trunc {wide} %y to {ty}\n%less = icmp ult {wide} %x, %y\n"
        );
        let all = [operations(&ty, bits, "%b"), operations(&ty, bits, &one)].concat();
        for (index, (ty, operation)) in all.iter().enumerate() {
            body += &format!(
                "%r{index} = {operation}\n%w{index} = sext {ty} %r{index} to {wide}
                %p{index} = getelementptr [64 x i8], ptr %out, i32 {index}\nstore {wide} %w{index}, ptr %p{index}, align 16\n"
            );
        }
        let [before, after] = programs(&format!(
            "define ptx_kernel void @k(ptr %out, {wide} %x, {wide} %y) {{\n{body}ret void\n}}"
        ));
        for (x, y) in EDGES.into_iter().flat_map(|x| EDGES.map(|y| (x, y))) {
            let value = |first: i64| {
                Argument::Value(
                    (0..lanes).flat_map(|lane| (first as i128 + lane).to_le_bytes()).collect(),
                )
            };
            let launch =
                launch(&[Argument::Buffer(vec![None; 64 * all.len()]), value(x), value(y)]);
            let (expected, actual) = (run(&before, &launch), run(&after, &launch));
            let wrong = expected
                .iter()
                .zip(&actual)
                .position(|(expected, actual)| expected.is_some() && expected != actual);
            assert_eq!(wrong.map(|at| &all[at / 64].1), None, "for {x} and {y}");
        }
    }
}
