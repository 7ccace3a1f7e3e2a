//! The C programs of the other tests, as code for one thread of a GPU.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result};

use super::launch::{Argument, Expected, Launch};
use super::{CPU, NVPTX};
use crate::cache::{cached, read};
use crate::cargo::{isel_binary, own};
use crate::check::run_and_compare;
use crate::compile::llvm_version;
use crate::tool::{CLANG, LLVM_LINK, run};
use crate::{Level, Linkage, Oracle, Program, Source, hazards, native, topics};

const LIMIT: Duration = Duration::from_secs(300);

/// llc itself takes long for these.
const SLOW_HAZARDS: [&str; 2] = ["hazards/long_chain/O2", "hazards/shared_dag/O2"];

/// The hazards at `-O2`, and as extras the freestanding topics at `-O1`.
pub fn all() -> Result<Vec<Program>> {
    let hazards = hazards::all()?.into_iter().filter(|it| it.level == Level::O2);
    let hazards =
        hazards.map(|it| Program { is_extra: SLOW_HAZARDS.contains(&it.name.as_str()), ..it });
    let stands_alone = |it: &Program| it.linkage == Linkage::Freestanding && it.features.is_empty();
    let topics = topics::all()?.into_iter().filter(|it| it.level == Level::O1 && stands_alone(it));
    // The evaluator takes frozen poison in selected code for undefined.
    let topics = topics.filter(|it| !it.name.contains("poison-frozen"));
    Ok(hazards.chain(topics.map(|topic| Program { is_extra: true, ..topic })).collect())
}

/// The prepared IR of some sources together, unless clang or llc refuses them.
pub(super) fn prepared(sources: &[Source], level: Level) -> Result<Option<PathBuf>> {
    let clang = |source: &Source| {
        let mut clang = CLANG.command()?;
        clang.args([
            "--target=nvptx64-nvidia-cuda",
            &format!("-march={CPU}"),
            "--cuda-feature=+ptx70",
        ]);
        clang.args(["-nogpulib", "-ffreestanding", "-funsigned-char", &format!("-{level:?}")]);
        if source.is_ir() {
            clang.args(["-Xclang", "-disable-llvm-passes", "-w"]);
        }
        clang.args(&source.flags).arg(&source.path);
        anyhow::Ok(clang)
    };
    let text = |source: &Source| match source.is_ir() {
        true => read(&source.path),
        false => Ok(clang(source)?.arg("-E").output()?.stdout),
    };
    let texts = sources.iter().map(text).collect::<Result<Vec<_>>>()?;
    let file = cached("nvptx-taken.ll", (llvm_version()?, level as u8, texts), |file| {
        let (mut link, whole) = (LLVM_LINK.command()?, file.with_file_name("linked.ll"));
        for (index, source) in sources.iter().enumerate() {
            let part = file.with_file_name(format!("{index}.ll"));
            if run(clang(source)?.args(["-S", "-emit-llvm", "-o"]).arg(&part)).is_err() {
                return Ok(());
            }
            link.arg(part);
        }
        run(link.args(["-S", "-o"]).arg(&whole))?;
        if run(NVPTX.llc(CPU)?.args(["-o", "-"]).arg(&whole)).is_ok() {
            fs::rename(&whole, file)?;
        }
        Ok(())
    })?;
    file.exists().then(|| NVPTX.prepare(&file, CPU)).transpose()
}

/// The prepared IR of a program whose `main` is evaluated.
pub fn for_evaluator(program: &Program) -> Result<Option<PathBuf>> {
    prepared(&program.sources, program.level)
}

/// It must print what its oracle prints.
pub fn evaluate(program: &Program, ir: &Path) -> Result<()> {
    let (mut isel, folder) = (Command::new(isel_binary()?), NVPTX.folder(CPU)?.join(&program.name));
    fs::create_dir_all(&folder)?;
    isel.arg("run").arg(ir);
    run_and_compare(program, isel, LIMIT, &folder)
}

/// The prepared IR of a program with a kernel that starts it, and the launch of that.
pub(super) fn for_gpu(program: &Program) -> Result<Option<(PathBuf, Launch)>> {
    let sources = [&program.sources[..], &[Source::own(own("gpu/nvptx/start.c"))]].concat();
    let Some(ir) = prepared(&sources, program.level)? else { return Ok(None) };
    let output = match &program.oracle {
        Oracle::File(file) => read(file)?,
        _ => native::output(program, LIMIT)?.context("the native build timed out")?,
    };
    let expected = Expected::exactly(output.iter().map(|&byte| byte as u64).chain([0]), 1);
    let arguments = vec![Argument::Buffer(vec![0; 2 * output.len()], Some(expected))];
    Ok(Some((
        ir,
        Launch {
            name: "main".into(),
            kernel: "start".into(),
            blocks: [1; 3],
            threads: [1; 3],
            arguments,
        },
    )))
}
