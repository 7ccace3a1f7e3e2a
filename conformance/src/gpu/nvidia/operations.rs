//! Each template as a kernel on edge values. It must give what the evaluator makes of its IR.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;

use super::launch::{Argument, Closeness, Expected, Launch, bytes_of};
use super::templates::{self, Template};
use super::{CPU, NVPTX, Ptx};
use crate::cargo::isel_binary;
use crate::gpu::printed_buffer;
use crate::tool::run;

/// A thread's number picks `%a` from so many values, and its block's number picks `%b`.
const VALUES: usize = 32;
const CELLS: usize = VALUES * VALUES;
const KERNELS_IN_MODULE: usize = 100;

/// Each module's name, PTX and launches.
pub fn modules() -> Result<Vec<(String, Ptx, Vec<Launch>)>> {
    let module = |(index, templates): (usize, &[Template])| {
        let name = format!("operations-{index:02}");
        let folder = NVPTX.folder(CPU)?.join(&name);
        fs::create_dir_all(&folder)?;
        let (ir, kernels) = (folder.join("kernels.ll"), templates.iter().enumerate());
        let head = format!(
            "target triple = \"nvptx64-nvidia-cuda\"
            @cells = internal addrspace(3) global [{VALUES} x i64] undef\n"
        );
        fs::write(&ir, head + &String::from_iter(kernels.clone().map(kernel)))?;
        let prepared = NVPTX.prepare(&ir, CPU)?;
        let ptx = Ptx::select(&prepared, &name)?;
        ptx.assemble()?;
        let launches = kernels.filter_map(|(index, template)| {
            launch(&ir, &prepared, index, template).context(template.body.clone()).transpose()
        });
        Ok((name, ptx, launches.collect::<Result<_>>()?))
    };
    templates::all().par_chunks(KERNELS_IN_MODULE).enumerate().map(module).collect()
}

/// The number of bits, and in a float or each of its lanes those of the fraction.
fn layout(ty: &str) -> (u32, Option<u32>) {
    match ty {
        "half" => (16, Some(10)),
        "<2 x half>" => (32, Some(10)),
        "float" => (32, Some(23)),
        "double" => (64, Some(52)),
        _ => (ty[1..].parse().expect("the other types are integers"), None),
    }
}

/// Each value and each result has a cell of 64 bits.
fn kernel((index, Template { operand, result, body }): (usize, &Template)) -> String {
    let (operand_bits, (result_bits, fraction)) = (layout(operand).0, layout(result));
    let loads = [("a", "%thread"), ("b", "%block"), ("c", "%third")].map(|(name, position)| {
        format!(
            "%{name}.at = getelementptr i64, ptr addrspace(1) %values, i32 {position}
            %{name}.bits = load i{operand_bits}, ptr addrspace(1) %{name}.at
            %{name} = bitcast i{operand_bits} %{name}.bits to {operand}\n"
        )
    });
    // A NaN may have any sign and payload.
    let (truth, nan) = match *result {
        "<2 x half>" => ("<2 x i1>", "splat (half 0xH7E00)"),
        _ => ("i1", "0x7FF8000000000000"),
    };
    let canonical = match fraction {
        Some(_) => format!(
            "%is.nan = fcmp uno {result} %r, %r
            %canonical = select {truth} %is.nan, {result} {nan}, {result} %r"
        ),
        None => format!("%canonical = bitcast {result} %r to {result}"),
    };
    let widen = if result_bits < 64 { "zext" } else { "bitcast" };
    format!(
        "define ptx_kernel void @k{index}(ptr addrspace(1) %results, ptr addrspace(1) %values) {{
        %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
        %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
        %third = xor i32 %thread, %block
        %p = icmp ult i32 %thread, %block
        %cell1 = getelementptr [{VALUES} x i64], ptr addrspace(1) %results, i32 %block, i32 %thread
        %cell0 = addrspacecast ptr addrspace(1) %cell1 to ptr
        %cell3 = getelementptr i64, ptr addrspace(3) @cells, i32 %thread
        {}{body}
        {canonical}
        %bits = bitcast {result} %canonical to i{result_bits}
        %whole = {widen} i{result_bits} %bits to i64
        store i64 %whole, ptr addrspace(1) %cell1
        ret void
        }}\n",
        loads.concat()
    )
}

/// The bits of edge values, and then of random ones.
fn values(ty: &str, has_signalling_nan: bool) -> Vec<u64> {
    let (bits, fraction) = layout(ty);
    if ty == "<2 x half>" {
        let halves = values("half", has_signalling_nan);
        return (0..VALUES).map(|at| halves[at] | halves[(at + 5) % VALUES] << 16).collect();
    }
    let sign = 1u64 << (bits - 1);
    let mut values = match fraction {
        None => {
            let small = [0, 1, 2, 5, 7, 8, 15, 16, 31, 32, 63, 64, 255, 0x80_0000, 0x100_0001];
            [&small[..], &[!0, !1, !4, sign, sign - 1, sign + 1]].concat()
        }
        Some(fraction) => {
            let unit = 1 << fraction;
            let (infinity, one) = (sign - unit, sign / 2 - unit);
            let power = |exponent: u64| (one + exponent * unit).min(infinity - unit);
            let (half, two_and_a_half) = (one - unit, power(1) + unit / 4);
            let either_sign = [0, 1, half, one, two_and_a_half, power(31), power(63), infinity];
            let positive = [
                unit - 1,
                unit,
                half - 1,
                one + 1,
                power(1) + unit / 2,
                power(8),
                power(fraction.into()) - 1,
                power(32),
                power(64),
                infinity - 1,
                if has_signalling_nan { infinity + 1 } else { sign - 1 },
                infinity + unit / 2,
            ];
            [&either_sign[..], &either_sign.map(|size| sign | size), &positive].concat()
        }
    };
    let mut random = fastrand::Rng::with_seed(1);
    values.resize_with(VALUES, || random.u64(..));
    values.into_iter().map(|value| value & (sign | (sign - 1))).collect()
}

/// The results of a kernel on these values, with `None` for poison.
fn evaluate(ir: &Path, flags: &[&str], kernel: &str, values: &[u64]) -> Result<Vec<Option<u64>>> {
    let list = Vec::from_iter(values.iter().map(u64::to_string)).join(",");
    let mut isel = Command::new(isel_binary()?);
    isel.args(["run", "--kernel", kernel]).args(flags).arg(ir);
    isel.args([format!("--global-size={CELLS}"), format!("--local-size={VALUES}")]);
    isel.args([format!("--arg=u64[{CELLS}]"), format!("--arg=u64[{VALUES}]={list}")]);
    let printed = String::from_utf8(run(&mut isel)?)?;
    let results = printed_buffer(&printed, 0)?.into_iter();
    results.map(|number| Ok((number != "?").then(|| number.parse()).transpose()?)).collect()
}

/// There is none if the result is always poison. The selected code must pass it in the evaluator.
fn launch(ir: &Path, prepared: &Path, index: usize, template: &Template) -> Result<Option<Launch>> {
    // For these, the IR lets a signalling NaN either win or lose.
    let is_loose = ["minnum", "maxnum"].iter().any(|name| template.body.contains(name));
    let (kernel, values) = (format!("k{index}"), values(template.operand, !is_loose));
    let elements = evaluate(ir, &["--before"], &kernel, &values)?;
    if elements.iter().all(Option::is_none) {
        return Ok(None);
    }
    let selected = evaluate(prepared, &[], &kernel, &values)?;
    for (at, (expected, actual)) in elements.iter().zip(&selected).enumerate() {
        ensure!(
            expected.is_none() || expected == actual,
            "element {at}: expected {expected:x?}, but the selected code gives {actual:x?}"
        );
    }
    let expected = Expected { element_bytes: 8, elements, closeness: Closeness::SameBits };
    Ok(Some(Launch {
        name: template.body.replace('\n', "; "),
        kernel,
        blocks: [VALUES as u32, 1, 1],
        threads: [VALUES as u32, 1, 1],
        arguments: vec![
            Argument::Buffer(vec![0; 8 * CELLS], Some(expected)),
            Argument::Buffer(bytes_of(values, 8), None),
        ],
    }))
}
