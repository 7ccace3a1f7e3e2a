//! A call of each of NVIDIA's intrinsics, selected by `isel` and by llc.

use std::collections::HashMap;
use std::fs;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use isel_conformance::gpu::NVPTX;
use isel_conformance::gpu::nvidia::{CPU, Ptx};
use isel_core::__private::{Slot, Tables};
use isel_core::Type;

fn spell(slot: &Slot, intrinsic: &str) -> String {
    let (Slot::Fixed(ty) | Slot::Immediate(ty)) = *slot else {
        unreachable!("{slot:?} has no one type")
    };
    match ty {
        _ if intrinsic.contains("bf16") && ty.lane() == Type::F16 => {
            if ty.is_vector() { "<2 x bfloat>" } else { "bfloat" }.to_owned()
        }
        _ if ty.is_vector() => "<2 x half>".to_owned(),
        Type::F16 => "half".to_owned(),
        Type::F32 => "float".to_owned(),
        Type::F64 => "double".to_owned(),
        _ => ty.to_string(),
    }
}

/// The address spaces of the first operands, where those are pointers.
fn spaces(intrinsic: &str) -> &'static [u16] {
    match intrinsic.rsplit('.').next() {
        _ if intrinsic.contains("shared.global") => &[3, 1],
        Some("count") if intrinsic.contains("mbarrier") => &[],
        Some("shared") if intrinsic.contains("mbarrier") => &[3],
        _ if intrinsic.contains("isspacep") || intrinsic.contains("mbarrier") => &[0],
        Some("p0") => &[0],
        Some("p1") => &[1],
        Some("p3") => &[3],
        _ => &[],
    }
}

/// Writes a function for each intrinsic, which passes on its arguments and results.
pub fn write_module(name: &str) -> Result<(PathBuf, Vec<&'static str>)> {
    let (mut text, mut names) =
        ("target triple = \"nvptx64-nvidia-cuda\"\n".to_owned(), Vec::new());
    for operation in Tables::of(&isel_nvptx::NVPTX).operations {
        // The cases have those whose names or types their operations leave open.
        let is_public = |name: &&str| {
            name.starts_with("llvm.nvvm.")
                && !name.contains(".internal.")
                && !name.contains(".ldu.")
        };
        let spell = |slot| spell(slot, operation.intrinsic.unwrap_or_default());
        let Some(intrinsic) = operation.intrinsic.filter(is_public) else { continue };
        let (mut parameters, mut arguments) = (Vec::new(), Vec::new());
        for (index, slot) in operation.signature.operands.iter().enumerate() {
            let ty = spaces(intrinsic)
                .get(index)
                .map_or_else(|| spell(slot), |space| format!("ptr addrspace({space})"));
            parameters.push(format!("{ty} %x{index}"));
            arguments.push(if let Slot::Immediate(_) = slot {
                format!("{ty} 1")
            } else {
                format!("{ty} %x{index}")
            });
        }
        let results: Vec<String> = operation.signature.results.iter().map(spell).collect();
        let (ty, bound, returned) = match &results[..] {
            [] => ("void".to_owned(), "", ""),
            [only] => (only.clone(), "%y = ", "%y"),
            _ => (format!("{{ {} }}", results.join(", ")), "%y = ", "%y"),
        };
        let (index, parameters, arguments) =
            (names.len(), parameters.join(", "), arguments.join(", "));
        text += &format!(
            "define {ty} @f{index}({parameters}) {{\n{bound}call {ty} @{intrinsic}({arguments})\nret {ty} {returned}\n}}\n"
        );
        names.push(intrinsic);
    }
    let file = NVPTX.folder(CPU)?.join(name).with_extension("ll");
    fs::write(&file, text)?;
    Ok((file, names))
}

/// The instructions of a function, without those that pass values. A register is called after the
/// parameter that it comes from.
fn essence(function: &str) -> Vec<String> {
    let body = function.split_once("// %bb.0:").map_or("", |halves| halves.1);
    let (mut names, mut essence) = (HashMap::<&str, String>::new(), Vec::new());
    let code =
        body.lines().filter(|line| !line.contains("inline asm")).collect::<Vec<_>>().join("\n");
    for statement in code.split(';') {
        let words: Vec<&str> = statement
            .split(|c: char| c.is_whitespace() || ",[]{}|".contains(c))
            .filter(|it| !it.is_empty())
            .collect();
        let is = |stems: &[&str]| {
            stems.iter().any(|stem| words.first().is_some_and(|first| first.starts_with(stem)))
        };
        if is(&["ld.param", "mov.b16", "and.b16", "setp.ne"]) {
            let source = names.get(words[2]).cloned().unwrap_or_else(|| words[2].to_owned());
            names.insert(words[1], source);
        } else if !is(&["st.param", "selp", "ret", "//"]) {
            let rename = |word: &str| match names.get(word) {
                Some(parameter) => parameter.clone(),
                None if word.starts_with("%r") || word.starts_with("%p") => "result".to_owned(),
                None => word.to_owned(),
            };
            essence.push(Vec::from_iter(words.into_iter().map(rename)).join(" "));
        }
    }
    essence
}

pub fn each_becomes_what_llc_makes_of_it() -> Result<()> {
    let (ir, intrinsics) = write_module("intrinsics")?;
    let (own, theirs) = (Ptx::select(&ir, "intrinsics")?, Ptx::of_llc(&ir, "intrinsics")?);
    let mir = fs::read_to_string(own.path.with_extension("mir"))?;
    ensure!(!mir.contains("anonymous_"), "another build of llc numbers its opcodes otherwise");
    let [own_functions, their_functions] = [&own, &theirs]
        .map(|ptx| Vec::from_iter(ptx.text.split("-- Begin function").skip(1).map(essence)));
    ensure!(
        own_functions.len() == intrinsics.len() && their_functions.len() == intrinsics.len(),
        "functions are missing"
    );
    let mut differences = String::new();
    for (intrinsic, (own, theirs)) in
        intrinsics.iter().zip(own_functions.iter().zip(their_functions))
    {
        if own.is_empty() || *own != theirs {
            differences += &format!("{intrinsic} is {own:?}, but with llc {theirs:?}\n");
        }
    }
    ensure!(differences.is_empty(), "{differences}");
    println!("{} intrinsics agree", intrinsics.len());
    own.assemble()
}
