//! Modules of any size, each in a shape that could make some algorithm quadratic or worse.

use anyhow::Result;
use isel_conformance::{Machine, real};
use std::fmt::Write;
use std::fs;

pub struct Shape {
    /// With `{}` for its size.
    pub name: &'static str,
    pub size: usize,
    pub module: fn(&Machine, usize) -> Result<String>,
}

pub const SHAPES: [Shape; 8] = [
    Shape { name: "SQLite's functions, {} times", size: 10, module: copies },
    Shape { name: "a block of {} instructions", size: 1_000_000, module: long_block },
    Shape { name: "{} blocks", size: 100_000, module: many_blocks },
    Shape { name: "a switch of {} cases", size: 100_000, module: switch },
    Shape { name: "a shared DAG, {} deep", size: 1_000_000, module: shared_dag },
    Shape { name: "{} values live at once", size: 10_000, module: live_values },
    Shape { name: "{} values live at once", size: 100_000, module: live_values },
    Shape { name: "20 masks of {} lanes, to integers and back", size: 4_000, module: wide_masks },
];

pub const FOR_NVPTX: Shape =
    Shape { name: "a call with {} arguments", size: 40_000, module: many_arguments };

fn function(machine: &Machine, body: &str) -> String {
    let triple = machine.triple;
    format!("target triple = \"{triple}\"\ndefine i64 @f(ptr %p, i64 %v0) {{\nentry:\n{body}}}\n")
}

fn copies(machine: &Machine, times: usize) -> Result<String> {
    let original = fs::read_to_string(real::sqlite_ir(machine)?)?;
    let mut module = original.clone();
    for copy in 1..times {
        for definition in original.split("\ndefine ").skip(1) {
            let definition = definition.split_once("\n}\n").map_or(definition, |parts| parts.0);
            writeln!(
                module,
                "define {}\n}}",
                definition.replacen('@', &format!("@copy{copy}."), 1)
            )?;
        }
    }
    Ok(module)
}

/// Loads, arithmetic and stores, with many different constants and addresses.
fn long_block(machine: &Machine, instructions: usize) -> Result<String> {
    let (mut body, rounds) = (String::new(), instructions / 5);
    for n in 0..rounds {
        writeln!(body, "  %a{n} = getelementptr i64, ptr %p, i64 {n}")?;
        writeln!(body, "  %l{n} = load i64, ptr %a{n}")?;
        writeln!(body, "  %m{n} = mul i64 %l{n}, {}", 2 * n + 11)?;
        writeln!(body, "  %v{} = add i64 %m{n}, %v{n}", n + 1)?;
        writeln!(body, "  store i64 %v{}, ptr %a{n}", n + 1)?;
    }
    Ok(function(machine, &format!("{body}  ret i64 %v{rounds}\n")))
}

/// A chain of loops with a diamond in each. All use the parameters, so dominance is asked about
/// across the whole depth of the chain.
fn many_blocks(machine: &Machine, blocks: usize) -> Result<String> {
    let (mut body, loops) = ("  br label %head0\n".to_owned(), blocks / 4);
    for n in 0..loops {
        let (before, next) =
            (n.checked_sub(1).map_or("entry".into(), |n| format!("tail{n}")), n + 1);
        write!(
            body,
            "head{n}:
  %i{n} = phi i64 [ %v{n}, %{before} ], [ %v{next}, %tail{n} ]
  %c{n} = icmp ult i64 %i{n}, %v0
  br i1 %c{n}, label %left{n}, label %right{n}
left{n}:
  %l{n} = load i64, ptr %p
  br label %tail{n}
right{n}:
  %r{n} = add i64 %i{n}, {next}
  br label %tail{n}
tail{n}:
  %v{next} = phi i64 [ %l{n}, %left{n} ], [ %r{n}, %right{n} ]
  %d{n} = icmp eq i64 %v{next}, 7
  br i1 %d{n}, label %head{n}, label %head{next}
"
        )?;
    }
    Ok(function(machine, &format!("{body}head{loops}:\n  ret i64 %v{loops}\n")))
}

/// Dense runs of cases with gaps between them. Each case has a block, and all meet in one phi.
fn switch(machine: &Machine, cases: usize) -> Result<String> {
    let (mut list, mut blocks, mut inputs) = (String::new(), String::new(), String::new());
    for n in 0..cases {
        writeln!(list, "    i64 {}, label %case{n}", n + n / 16 * 1000)?;
        writeln!(blocks, "case{n}:\n  %x{n} = add i64 %v0, {}\n  br label %end", n + 1)?;
        write!(inputs, ", [ %x{n}, %case{n} ]")?;
    }
    let end = format!("end:\n  %x = phi i64 [ 0, %entry ]{inputs}\n  ret i64 %x\n");
    Ok(function(machine, &format!("  switch i64 %v0, label %end [\n{list}  ]\n{blocks}{end}")))
}

/// Each node uses the two before it, so as a tree it would have exponential size.
fn shared_dag(machine: &Machine, depth: usize) -> Result<String> {
    let mut body = "  %v1 = load i64, ptr %p\n".to_owned();
    for (n, op) in (2..=depth).zip(["add", "xor", "mul", "sub", "or"].iter().cycle()) {
        writeln!(body, "  %v{n} = {op} i64 %v{}, %v{}", n - 1, n - 2)?;
    }
    Ok(function(machine, &format!("{body}  ret i64 %v{depth}\n")))
}

fn live_values(machine: &Machine, count: usize) -> Result<String> {
    let (mut loads, mut stores) = (String::new(), String::new());
    for n in 0..count {
        writeln!(loads, "  %l{n} = load volatile i64, ptr %p")?;
        writeln!(stores, "  store volatile i64 %l{n}, ptr %p")?;
    }
    Ok(function(machine, &format!("{loads}{stores}  ret i64 %v0\n")))
}

/// Each lane is one bit of an integer of many words. One mask takes too little time to measure.
fn wide_masks(machine: &Machine, lanes: usize) -> Result<String> {
    let (mut body, vector, mask) =
        (String::new(), format!("<{lanes} x i32>"), format!("<{lanes} x i1>"));
    for n in 0..20 {
        write!(
            body,
            "  %a{n} = load {vector}, ptr %p
  %c{n} = icmp ult {vector} %a{n}, splat (i32 {})
  %b{n} = bitcast {mask} %c{n} to i{lanes}
  %x{n} = add i{lanes} %b{n}, 1
  %m{n} = bitcast i{lanes} %x{n} to {mask}
  %w{n} = sext {mask} %m{n} to {vector}
  store {vector} %w{n}, ptr %p
",
            n + 2
        )?;
    }
    Ok(function(machine, &format!("{body}  ret i64 %v0\n")))
}

/// A function that passes all its parameters on. NVPTX declares each one by name.
fn many_arguments(_: &Machine, count: usize) -> Result<String> {
    let list = (0..count).map(|n| format!("i32 %a{n}")).collect::<Vec<_>>().join(", ");
    Ok(format!(
        "target triple = \"nvptx64-nvidia-cuda\"
declare void @g({list})
define void @f({list}) {{
  call void @g({list})
  ret void
}}
"
    ))
}
