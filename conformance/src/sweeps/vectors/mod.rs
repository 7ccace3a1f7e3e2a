//! Seeded vector programs that check themselves, through each way of calling llc.
//!
//! The generator works out what a program computes, so the oracle owes nothing to `isel` or LLVM.

mod function;
mod model;

use std::fmt::Write;
use std::fs;
use std::path::Path;

use anyhow::{Result, anyhow, bail};
use fastrand::Rng;

use super::runner::Runner;
use super::step::IR;
use super::{Verdict, chosen, sweep};
use crate::backend::Backend;
use crate::exact::Extent;
use crate::machine::Machine;
use function::{Function, MEMORY_BYTES};

/// Any 16 seeds in a row meet each combination of llc's level, file type and relocation model.
const SAMPLE: u64 = 16;
const ALL: u64 = 160;
const FUNCTIONS: usize = 8;

const HVX: &str = "+hvxv67,+hvx-length128b";

/// Every program must be selected, and must pass.
pub fn run(machine: &Machine, backend: Backend, extent: Extent) -> Result<()> {
    let seeds = 0..if extent == Extent::Whole { ALL } else { SAMPLE };
    let (names, _) = chosen(seeds.map(|seed| format!("{seed:03}")).collect(), Extent::Whole, 0);
    let runner = Runner::freestanding(machine)?;
    let judge = |name: &str, folder: &Path| judge(&runner, backend, name.parse()?, folder);
    sweep(&format!("vectors/{}{}", backend.prefix(), machine.name), &names, judge).map(drop)
}

fn judge(runner: &Runner, backend: Backend, seed: u64, folder: &Path) -> Result<Verdict> {
    let machine = runner.machine;
    let mut random = Rng::with_seed(seed);
    let has_hvx = machine.name == "hexagon" && random.bool();
    let mut llc_flags = vec![
        ["-O0", "-O1", "-O2", "-O3"][seed as usize % 4],
        ["-filetype=obj", "-filetype=asm"][seed as usize / 4 % 2],
        ["-relocation-model=static", "-relocation-model=pic"][seed as usize / 8 % 2],
    ];
    let hvx_flag = format!("-mattr={HVX}");
    llc_flags.extend(has_hvx.then_some(&*hvx_flag));
    let attributes = format!("attributes #0 = {{ {} }}", machine.ir_attributes(&llc_flags));
    fs::write(folder.join(IR), module(machine, has_hvx, &mut random)? + &attributes)?;

    let expected = ".".repeat(FUNCTIONS) + "\n";
    match runner
        .run_through(backend, &llc_flags, folder)?
        .map_err(|message| anyhow!("refused: {message}"))?
    {
        Ok(printed) if printed == expected => Ok(Verdict::Passed),
        Ok(printed) => bail!("wrong results with {llc_flags:?}, in each @f of: {printed}"),
        Err(complaint) => bail!("{complaint}"),
    }
}

/// `main` prints a dot for each function that leaves the right bytes, and the number of any other.
fn module(machine: &Machine, has_long_vectors: bool, random: &mut Rng) -> Result<String> {
    let mut text = format!("target triple = \"{}\"\n", machine.triple);
    text += "declare i32 @putchar(i32)\ndeclare i32 @memcmp(ptr, ptr, SIZE)\n";
    text += "define internal void @nothing() #0 {\n  ret void\n}\n";
    let mut main = String::new();
    for n in 0..FUNCTIONS {
        let function = Function::generate(&format!("f{n}"), machine, has_long_vectors, random);
        for (name, bytes) in [("memory", &function.before), ("expected", &function.after)] {
            write!(text, "@{name}{n} = internal global [{MEMORY_BYTES} x i8] c\"")?;
            bytes.iter().try_for_each(|byte| write!(text, "\\{byte:02X}"))?;
            writeln!(text, "\", align 128")?;
        }
        text += &function.text;
        write!(
            main,
            "  call void @f{n}(ptr @memory{n})
  %order{n} = call i32 @memcmp(ptr @memory{n}, ptr @expected{n}, SIZE {MEMORY_BYTES})
  %same{n} = icmp eq i32 %order{n}, 0
  %mark{n} = select i1 %same{n}, i32 {}, i32 {}
  call i32 @putchar(i32 %mark{n})
",
            b'.',
            b'0' as usize + n
        )?;
    }
    write!(text, "define i32 @main() #0 {{\n{main}  call i32 @putchar(i32 10)\n  ret i32 0\n}}\n")?;
    let is_wide = machine.triple.contains("64") || machine.name == "systemz";
    Ok(text.replace("SIZE", if is_wide { "i64" } else { "i32" }))
}
