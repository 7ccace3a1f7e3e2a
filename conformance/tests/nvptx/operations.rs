//! Functions of one operation each, which together select every opcode that no intrinsic does.

use std::collections::BTreeSet;
use std::fs;

use anyhow::{Result, bail, ensure};
use isel_conformance::gpu::nvidia::{CPU, Ptx};
use isel_conformance::gpu::{NVPTX, Opcodes, Selection, cases};
use isel_core::__private::{Spelling, Tables};

/// Each type, its name in an intrinsic's, and a constant.
const INTEGERS: [(&str, &str, &str); 5] = [
    ("i1", "i1", "1"),
    ("i8", "i8", "5"),
    ("i16", "i16", "5"),
    ("i32", "i32", "5"),
    ("i64", "i64", "5"),
];
const FLOATS: [(&str, &str, &str); 4] = [
    ("half", "f16", "3.0"),
    ("float", "f32", "3.0"),
    ("double", "f64", "3.0"),
    ("<2 x half>", "v2f16", "splat (half 3.0)"),
];

/// In a template, `T` is the type, `S` its short name and `K` the constant. `%a`, `%b` and `%c` have
/// that type, `%p` is a predicate, and `%r` is the result.
const ON_ALL: &[&str] = &[
    "%r = select i1 %p, T %a, T %b",
    "%r = select i1 %p, T K, T %b",
    "%r = select i1 %p, T %a, T K",
    "%r = select i1 %p, T K, T zeroinitializer",
    "%r = freeze T K",
];
const ON_INTEGERS: &[&str] = &[
    "%r = sub T 0, %a",
    "%r = xor T %a, -1",
    "%r = call T @llvm.abs.S(T %a, i1 0)",
    "%r = call T @llvm.ctlz.S(T %a, i1 0)",
    "%r = call T @llvm.ctpop.S(T %a)",
    "%r = call T @llvm.bitreverse.S(T %a)",
    "%r = call T @llvm.fshl.S(T %a, T %b, T %c)",
    "%r = call T @llvm.fshr.S(T %a, T %b, T %c)",
    "%r = call T @llvm.fshl.S(T %a, T %a, T K)",
    "%r = call T @llvm.fshr.S(T %a, T %b, T K)",
    "%m = mul T %a, %b\n%r = add T %m, %c",
    "%m = mul T %a, K\n%r = add T %m, %c",
    "%m = mul T %a, %b\n%r = add T %m, K",
    "%s = lshr T %a, K\n%r = and T %s, 1",
    "%r = udiv T %a, 7",
    "%r = sdiv T %a, 7",
    "%q = icmp slt T %a, %b\n%r = select i1 %q, T %a, T %c",
    "%q = icmp ugt T %a, K\n%r = select i1 %q, T %a, T %c",
];
const ON_FLOATS: &[&str] = &[
    "%r = fdiv T K, %a",
    "%r = fneg T %a",
    "%r = call T @llvm.sqrt.S(T %a)",
    "%r = call T @llvm.round.S(T %a)",
    "%r = call T @llvm.fma.S(T %a, T %b, T %c)",
    "%r = call T @llvm.fma.S(T %a, T K, T %c)",
    "%r = call T @llvm.fma.S(T %a, T %b, T K)",
    "%r = call T @llvm.fma.S(T %a, T K, T K)",
    "%n = fneg T %a\n%r = call T @llvm.fma.S(T %n, T %b, T %c)",
];

const FLUSHES: &str = r#""denormal-fp-math-f32"="preserve-sign,preserve-sign""#;

fn templates() -> Vec<(&'static str, String)> {
    let binary = |names: &str, intrinsics: &str| {
        let mut all = Vec::new();
        for (a, b) in [("%a", "%b"), ("%a", "K"), ("K", "%b")] {
            all.extend(names.split(' ').map(|name| format!("%r = {name} T {a}, {b}")));
            all.extend(
                intrinsics
                    .split(' ')
                    .map(|name| format!("%r = call T @llvm.{name}.S(T {a}, T {b})")),
            );
        }
        all
    };
    let integers =
        binary("add sub mul sdiv udiv srem urem and or xor shl lshr ashr", "smin smax umin umax");
    let floats = binary("fadd fsub fmul fdiv", "minnum maxnum minimum maximum copysign");
    let mut all = Vec::new();
    for (types, made, written) in
        [(&INTEGERS[..], integers, ON_INTEGERS), (&FLOATS[..], floats, ON_FLOATS)]
    {
        for &(ty, short, constant) in types {
            let fill = |template: &str| {
                (ty, template.replace('T', ty).replace('S', short).replace('K', constant))
            };
            all.extend(
                made.iter()
                    .map(String::as_str)
                    .chain(written.iter().chain(ON_ALL).copied())
                    .map(fill),
            );
        }
    }
    for (index, (wide, ..)) in INTEGERS.into_iter().enumerate() {
        for (narrow, ..) in &INTEGERS[..index] {
            for extension in ["zext", "sext"] {
                let [a, b] =
                    ["a", "b"].map(|name| format!("%n{name} = trunc {wide} %{name} to {narrow}\n"));
                let widen = |name: &str| {
                    format!(
                        "%m{name} = sub {narrow} %n{name}, %na\n%w{name} = {extension} {narrow} %m{name} to {wide}\n"
                    )
                };
                let both =
                    format!("{a}{b}%nc = mul {narrow} %nb, %nb\n{}{}", widen("b"), widen("c"));
                all.push((wide, format!("{a}%r = {extension} {narrow} %na to {wide}")));
                all.extend(["%wc", "1"].map(|factor| {
                    (wide, format!("{both}%m = mul {wide} %wb, {factor}\n%r = shl {wide} %m, 1"))
                }));
            }
        }
        for (float, ..) in &FLOATS[..3] {
            for (to, back) in [("sitofp", "fptosi"), ("uitofp", "fptoui")] {
                let compare = format!(
                    "%q = fcmp olt {float} %f, 1.0\n%g = select i1 %q, {float} 2.0, {float} %f\n%u = fcmp uno {float} %f, %g"
                );
                all.push((wide, format!("%f = {to} {wide} %a to {float}\n{compare}\n%i = {back} {float} %g to {wide}\n%r = select i1 %u, {wide} %a, {wide} %i")));
            }
        }
    }
    for (ty, space) in ["i32", "i64"].into_iter().flat_map(|ty| [0, 1, 3].map(|space| (ty, space)))
    {
        let update = |name| {
            (
                ty,
                format!(
                    "%m = inttoptr {ty} %b to ptr addrspace({space})\n%r = atomicrmw {name} ptr addrspace({space}) %m, {ty} %a acquire"
                ),
            )
        };
        all.extend(
            "xchg add sub and or xor nand min max umin umax uinc_wrap udec_wrap"
                .split(' ')
                .map(update),
        );
    }
    for (&(ty, ..), space) in FLOATS[..3].iter().flat_map(|ty| [0, 1, 3].map(|space| (ty, space))) {
        all.push((ty, format!("%m = inttoptr i64 16 to ptr addrspace({space})\n%r = atomicrmw fadd ptr addrspace({space}) %m, {ty} %a monotonic")));
    }
    all
}

/// The MIR, and its opcodes with the templates of its inline PTX.
fn selected(selection: Selection) -> Result<(std::path::PathBuf, Opcodes)> {
    let (mir, mut opcodes) = match selection {
        Selection::Selected { mir, opcodes } => (mir, opcodes),
        Selection::Refused(error) => bail!("{error}"),
    };
    let text = fs::read_to_string(&mir)?;
    let templates = text.split("INLINEASM &\"").skip(1).filter_map(|rest| rest.split('"').next());
    opcodes.extend(templates.map(str::to_owned));
    Ok((mir, opcodes))
}

pub fn each_opcode_is_selected_and_assembled() -> Result<()> {
    let mut text = "target triple = \"nvptx64-nvidia-cuda\"\n".to_owned();
    for (index, (ty, body)) in templates().into_iter().enumerate() {
        let parameters = format!("{ty} %a, {ty} %b, {ty} %c, i1 %p");
        let rest = format!("{{\n{body}\nret {ty} %r\n}}\n");
        text += &format!("define {ty} @f{index}({parameters}) {rest}");
        if body.contains("float") {
            text += &format!("define {ty} @flushing{index}({parameters}) {FLUSHES} {rest}");
        }
    }
    let ir = NVPTX.folder(CPU)?.join("operations.ll");
    fs::write(&ir, text)?;
    let (mir, mut opcodes) = selected(NVPTX.select(&ir, CPU, "operations")?)?;
    Ptx::finish(&mir)?.assemble()?;

    // Other tests assemble these.
    opcodes.extend(
        selected(NVPTX.select(&crate::intrinsics::write_module("listed")?.0, CPU, "listed")?)?.1,
    );
    for case in cases::cases(&NVPTX)? {
        opcodes.extend(selected(cases::select(&NVPTX, &case.file, CPU, "listed")?)?.1);
    }
    let tables = Tables::of(&isel_nvptx::NVPTX);
    let mut declared: Vec<_> = tables.instructions.iter().map(|it| it.name).collect();
    for &(index, spelling) in tables.llc.forms {
        if let Spelling::Assembly(template) = spelling {
            declared[index as usize] = template;
        }
    }
    let missing: BTreeSet<&str> =
        declared.into_iter().filter(|&name| !opcodes.contains(name)).collect();
    ensure!(missing.is_empty(), "no input selects {missing:?}");
    println!("{} opcodes are selected", opcodes.len());
    Ok(())
}
