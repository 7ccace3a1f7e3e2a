//! Kernels from prepared LLVM IR to their results in the evaluator.

mod arithmetic;
mod assembly;
mod bytes;
mod calls;
mod constants;
mod divergence;
mod functions;
mod halves;
mod inputs;
mod refusals;

use isel_eval::{Argument, Launch};
use isel_llvm::{Error, Module, Options};

const MAX_STEPS: u64 = 10_000_000;
const HEADER: &str = r#"
target triple = "amdgcn-amd-amdhsa"
target datalayout = "e-p:64:64-p3:32:32-p5:32:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-n32:64-S32-A5-G1"
declare i32 @llvm.amdgcn.workitem.id.x()
declare i32 @llvm.amdgcn.workgroup.id.x()
declare { i1, i64 } @llvm.amdgcn.if.i64(i1)
declare i64 @llvm.amdgcn.if.break.i64(i1, i64)
declare i1 @llvm.amdgcn.loop.i64(i64)
declare void @llvm.amdgcn.end.cf.i64(i64)
declare i64 @llvm.amdgcn.ballot.i64(i1)
declare i32 @llvm.amdgcn.readfirstlane.i32(i32)
declare i64 @llvm.amdgcn.readlane.i64(i64, i32)
declare i64 @llvm.ctpop.i64(i64)
"#;

fn with_module<T>(
    functions: &str,
    work: impl FnOnce(&Module) -> Result<T, Error>,
) -> Result<T, String> {
    let (text, mut options) = (format!("{HEADER}{functions}"), Options::default());
    options.verify = true;
    let module = Module::scan(text.as_bytes(), &[&isel_amdgcn::AMDGCN], &options);
    module.and_then(|module| work(&module)).map_err(|error| error.to_string())
}

fn mir(functions: &str) -> Result<String, String> {
    let mut out = Vec::new();
    with_module(functions, |module| module.select(&mut out))?;
    Ok(String::from_utf8(out).unwrap())
}

fn longs(values: impl IntoIterator<Item = u64>) -> Argument {
    Argument::Buffer(values.into_iter().flat_map(u64::to_le_bytes).map(Some).collect())
}

/// Runs `@k` in groups of `group` work items, and gives the 64-bit numbers in its first buffer.
/// It must give the same before and after selection.
fn run(functions: &str, [items, group]: [u32; 2], arguments: &[Argument]) -> Vec<u64> {
    let mut launch = Launch::new("k");
    (launch.global_size, launch.local_size) = (vec![items], vec![group]);
    launch.arguments = arguments.into();
    let both = |module: &Module| Ok([module.program_as_read()?, module.selected_program()?]);
    let [before, buffers] = with_module(functions, both).unwrap().map(|program| {
        program.launch(&launch, MAX_STEPS).unwrap_or_else(|error| panic!("{error}\n{functions}"))
    });
    assert_eq!(before, buffers, "{functions}");
    let bytes: Vec<u8> = buffers[0].iter().map(|byte| byte.expect("an undefined byte")).collect();
    bytes.as_chunks().0.iter().map(|&long| u64::from_le_bytes(long)).collect()
}
