//! piglit's OpenCL programs: through clang, llc's preparation, `isel` and llc, and in the evaluator.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;

use super::header::{Argument, Section, sections};
use super::outcome::Outcome;
use super::{Gpu, Selection, cases, printed_buffer};
use crate::cache::{cached, read};
use crate::cargo::isel_binary;
use crate::compile::llvm_version;
use crate::tool::{CLANG, require, run};

const PROGRAMS: &str = "piglit/tests/cl/program/execute";
/// piglit skips a test whose work groups are larger than the device's.
const MAX_GROUP_ITEMS: u64 = 256;

/// clang copies each kernel into a function, which llc refuses if it has a local variable.
const ONLY_KERNELS: [&str; 2] = ["-mllvm", "-amdgpu-internalize-symbols"];

/// Some kernels of these run past the ends of their buffers, so all their buffers get room to spare.
const OVERRUNNING: &[&str] = &["bswap", "clz-optimizations", "constant-load", "pyrit-wpa-psk"];
const SPARE_ELEMENTS: usize = 256;

pub struct Program {
    /// Its path within piglit's folder, without the ending.
    pub name: String,
    source: PathBuf,
    config: Section,
    pub(super) tests: Vec<Section>,
}

pub fn programs() -> Result<Vec<Program>> {
    let root = PathBuf::from(format!("/usr/lib/{}-linux-gnu/{PROGRAMS}", std::env::consts::ARCH));
    require(&root, "piglit")?;
    let (mut programs, mut pending) = (Vec::new(), vec![root.clone()]);
    while let Some(path) = pending.pop() {
        if path.is_dir() {
            for entry in fs::read_dir(&path)? {
                pending.push(entry?.path());
            }
        } else if path.extension().is_some_and(|it| it == "cl" || it == "program_test") {
            let (config, tests) = sections(&fs::read_to_string(&path)?);
            let name = path.strip_prefix(&root)?.with_extension("").display().to_string();
            let other = config.get("program_source_file").map(|file| path.with_file_name(file));
            programs.push(Program { name, source: other.unwrap_or(path), config, tests });
        }
    }
    programs.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(programs)
}

/// The prepared IR of all programs that clang and llc take.
pub fn corpus(gpu: &Gpu, cpu: &str) -> Result<Vec<PathBuf>> {
    programs()?.par_iter().filter_map(|program| program.prepared(gpu, cpu).transpose()).collect()
}

impl Program {
    /// The prepared IR, unless clang or llc refuses the program.
    pub fn prepared(&self, gpu: &Gpu, cpu: &str) -> Result<Option<PathBuf>> {
        let prefix = if gpu.shares_library { String::new() } else { format!("{cpu}-") };
        let library = format!("/usr/lib/clc/{prefix}{}.bc", gpu.triple);
        require(&library, "libclc-22")?;
        let options =
            &[self.config.get("build_options").unwrap_or_default(), gpu.clang_flags].concat();
        let key = (llvm_version()?, &library, cpu, options, ONLY_KERNELS, read(&self.source)?);
        let name = format!("{}.ll", self.name.replace('/', "-"));
        let taken = cached(&name, key, |taken| {
            let ir = taken.with_file_name("compiled.ll");
            let mut clang = CLANG.command()?;
            clang.args("-x cl -cl-std=CL1.2 -O2 -nogpulib -S -emit-llvm".split(' '));
            clang.args(["-target", gpu.triple, &format!("{}{cpu}", gpu.cpu_flag)]);
            clang.args(["-Xclang", "-mlink-builtin-bitcode", "-Xclang", &library]);
            clang.args(options.split_whitespace()).arg(&self.source).arg("-o").arg(&ir);
            let llc_takes_it =
                || anyhow::Ok(run(gpu.llc(cpu)?.arg("-filetype=null").arg(&ir)).is_ok());
            if run(&mut clang).is_ok()
                && (llc_takes_it()? || run(clang.args(ONLY_KERNELS)).is_ok() && llc_takes_it()?)
            {
                fs::rename(&ir, taken)?;
            }
            Ok(())
        })?;
        taken.exists().then(|| gpu.prepare(&taken, cpu)).transpose()
    }

    /// What `isel` does not refuse must be finished by llc, and give the expected integers.
    /// Gives the number of tests that were evaluated.
    pub fn check(&self, gpu: &Gpu, cpu: &str) -> Result<Outcome<usize>> {
        let Some(ir) = self.prepared(gpu, cpu)? else { return Ok(Outcome::NotTaken) };
        let (mir, opcodes) = match gpu.select(&ir, cpu, &format!("piglit/{}", self.name))? {
            Selection::Selected { mir, opcodes } => (mir, opcodes),
            Selection::Refused(error) => return Ok(Outcome::Refused(error)),
        };
        cases::require_known(gpu, cpu, &opcodes)?;
        gpu.finish(&mir, &opcodes, cpu)?;
        let evaluated = self.evaluate(&ir)?;
        Ok(self.finished(evaluated, evaluated))
    }

    /// Its outcome if llc has finished it, and this many of its tests were evaluated.
    pub fn finished<T>(&self, evaluated: usize, result: T) -> Outcome<T> {
        let all = self.tests.len();
        let left_out =
            (evaluated < all).then(|| format!("{evaluated} of {all} tests are evaluated"));
        Outcome::Finished { result, left_out }
    }

    /// Runs the tests on integers, which must give their outputs, and counts them.
    pub fn evaluate(&self, ir: &Path) -> Result<usize> {
        self.evaluate_if(ir, |_| true)
    }

    /// The same for those whose kernel and grid are `wanted`.
    pub(super) fn evaluate_if(
        &self,
        ir: &Path,
        wanted: impl Fn(&Section) -> bool,
    ) -> Result<usize> {
        let mut evaluated = 0;
        for test in self.tests.iter().filter(|test| !test.has_images() && wanted(test)) {
            let name = test.get("name").unwrap_or_default();
            evaluated += evaluate(ir, test, self.spare_elements())
                .with_context(|| format!("in `{name}`"))? as usize;
        }
        Ok(evaluated)
    }

    pub(super) fn spare_elements(&self) -> usize {
        if OVERRUNNING.contains(&self.name.as_str()) { SPARE_ELEMENTS } else { 0 }
    }
}

/// Whether the test is one on integers that piglit would run. If so, it must give its outputs.
fn evaluate(ir: &Path, test: &Section, spare: usize) -> Result<bool> {
    let (inputs, outputs) = (test.arguments("arg_in")?, test.arguments("arg_out")?);
    let items: u64 = test.extent("local_size")?.iter().flatten().product();
    if !inputs.iter().chain(&outputs).all(Argument::is_integer) || items > MAX_GROUP_ITEMS {
        return Ok(false);
    }
    let kernel = test.get("kernel_name").context("the test names no kernel")?;
    let mut isel = Command::new(isel_binary()?);
    isel.arg("run").arg(ir).args(["--kernel", kernel]);
    for key in ["global_size", "local_size", "global_offset"] {
        if let Some(extent) = test.extent(key)? {
            let numbers: Vec<String> = extent.iter().map(u64::to_string).collect();
            isel.arg(format!("--{}={}", key.replace('_', "-"), numbers.join(",")));
        }
    }
    let is_at = |position| move |argument: &&Argument| argument.position == position;
    for position in 0.. {
        isel.arg(
            match (inputs.iter().find(is_at(position)), outputs.iter().find(is_at(position))) {
                (Some(input), _) => option(input, spare)?,
                (_, Some(Argument { element, length: Some(length), .. })) => {
                    format!("--arg={element}[{}]", length + spare)
                }
                _ => break,
            },
        );
    }
    let printed = String::from_utf8(run(&mut isel)?)?;
    outputs.iter().try_for_each(|output| compare(output, &printed)).context(format!("{isel:?}"))?;
    Ok(true)
}

fn option(input: &Argument, spare: usize) -> Result<String> {
    let number = |bits: Option<u64>| format!("{:#x}", bits.unwrap_or(0));
    let values: Vec<String> = input.integers()?.into_iter().map(number).collect();
    Ok(match input.length {
        Some(length) if input.is_null() => {
            format!("--arg=local[{}]", length * input.element_bytes())
        }
        Some(length) => format!("--arg={}[{}]={}", input.element, length + spare, values.join(",")),
        None => format!("--arg={}={}", input.element, values.join(",")),
    })
}

fn compare(output: &Argument, printed: &str) -> Result<()> {
    let position = output.position;
    let actual = printed_buffer(printed, position)?;
    for (index, expected) in output.integers()?.into_iter().enumerate() {
        let own = actual.get(index).copied().unwrap_or("nothing");
        if let Some(expected) = expected {
            ensure!(
                output.bits(own).is_ok_and(|bits| bits == expected),
                "element {index} of argument {position}: expected {expected:#x}, got {own}"
            );
        }
    }
    Ok(())
}
