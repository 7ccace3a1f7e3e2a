//! GPUs have no emulator. Their code is checked by llc's verifier, by its opcodes, and in the evaluator.

pub mod cases;
mod header;
pub mod nvidia;
pub mod outcome;
pub mod piglit;
pub mod prepared;
pub mod waves;

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use crate::cargo::{isel_binary, target_folder};
use crate::tool::{LLC, run, run_within};

const LIMIT: Duration = Duration::from_secs(300);

pub struct Gpu {
    /// Also the name of its folder in `gpu/`.
    pub name: &'static str,
    pub cpus: &'static [&'static str],
    triple: &'static str,
    kernel_convention: &'static str,
    /// libclc has one library for all its CPUs.
    shares_library: bool,
    /// What precedes the CPU in clang's flag.
    cpu_flag: &'static str,
    /// More flags for clang, each after a space.
    clang_flags: &'static str,
    /// Where llc takes prepared IR, to select it by itself.
    select_flag: &'static str,
    pub resume_flag: &'static str,
    /// The flag for an object file, where llc can make one.
    final_output: &'static str,
    /// With these opcodes or flags, llc makes code that its own verifier refuses.
    unverifiable: &'static [&'static str],
}

pub static R600: Gpu = Gpu {
    name: "r600",
    cpus: &["r600", "rv770", "redwood", "cypress", "cayman"],
    triple: "r600--",
    kernel_convention: "amdgpu_kernel",
    shares_library: false,
    cpu_flag: "-mcpu=",
    clang_flags: "",
    select_flag: "-start-after=stack-protector",
    resume_flag: "-start-before=finalize-isel",
    final_output: "-filetype=obj",
    unverifiable: &[
        "-O0",
        "R600_EXTRACT_ELT_V2",
        "R600_EXTRACT_ELT_V4",
        "R600_INSERT_ELT_V2",
        "R600_INSERT_ELT_V4",
    ],
};

pub static AMDGCN: Gpu = Gpu {
    name: "amdgcn",
    cpus: &["gfx900"],
    triple: "amdgcn-amd-amdhsa",
    kernel_convention: "amdgpu_kernel",
    shares_library: true,
    cpu_flag: "-mcpu=",
    clang_flags: "",
    select_flag: "-start-before=amdgpu-isel",
    resume_flag: "-start-after=amdgpu-isel",
    final_output: "-filetype=obj",
    unverifiable: &[],
};

/// The same GPU, with Mesa's layout of a kernel's inputs.
pub static AMDGCN_MESA: Gpu = Gpu { triple: "amdgcn-mesa-mesa3d", shares_library: false, ..AMDGCN };

pub static NVPTX: Gpu = Gpu {
    name: "nvptx",
    cpus: &[nvidia::CPU],
    triple: "nvptx64--nvidiacl",
    kernel_convention: "ptx_kernel",
    shares_library: true,
    cpu_flag: "-march=",
    clang_flags: " -Xclang -target-feature -Xclang +ptx70",
    select_flag: "-start-before=nvptx-isel",
    resume_flag: "-start-before=finalize-isel",
    final_output: "-filetype=asm",
    unverifiable: &[],
};

pub type Opcodes = BTreeSet<String>;

/// What `isel select` made of some IR.
pub enum Selection {
    Selected {
        mir: PathBuf,
        opcodes: Opcodes,
    },
    /// Its one line of error, which names the place and the function.
    Refused(String),
}

impl Gpu {
    pub fn llc(&self, cpu: &str) -> Result<Command> {
        let mut llc = LLC.command()?;
        // Each input has its triple, and a shader's names another system.
        llc.arg(format!("-mcpu={cpu}"));
        Ok(llc)
    }

    /// Has `isel prepare` write a cached module's prepared form, anew each time.
    pub(crate) fn prepare(&self, ir: &Path, cpu: &str) -> Result<PathBuf> {
        // Cached files have equal names, in folders that tell them apart.
        let name = ir.parent().and_then(Path::file_name).context("the IR is in no folder")?;
        let prepared = self.folder(cpu)?.join(name).with_added_extension("ll");
        let mut isel = Command::new(isel_binary()?);
        run(isel.args(["prepare", "--cpu", cpu]).arg(ir).arg("-o").arg(&prepared))?;
        Ok(prepared)
    }

    /// Where its tests leave their files.
    pub fn folder(&self, cpu: &str) -> Result<PathBuf> {
        let folder = target_folder()?.join("conformance").join(self.name).join(cpu);
        fs::create_dir_all(&folder)?;
        Ok(folder)
    }

    /// Leaves the MIR in `target/conformance/GPU/CPU/`, under this name.
    pub fn select(&self, ir: &Path, cpu: &str, name: &str) -> Result<Selection> {
        let mir = self.folder(cpu)?.join(format!("{}.mir", name.replace('/', "-")));
        let mut isel = Command::new(isel_binary()?);
        isel.args(["select", "--verify", "-j1", "--cpu", cpu]).arg(ir).arg("-o").arg(&mir);
        let output = isel.output()?;
        if output.status.success() {
            return Ok(Selection::Selected { opcodes: opcodes(&fs::read_to_string(&mir)?), mir });
        }
        let error = String::from_utf8_lossy(&output.stderr);
        let message = error.strip_prefix(&format!("error: {}:", ir.display())).unwrap_or_default();
        let is_clear = output.status.code() == Some(1)
            && message.lines().count() == 1
            && message.contains(": in function `")
            && !message.contains("has no rule");
        ensure!(is_clear, "{isel:?} gives no clear error: {}\n{error}", output.status);
        Ok(Selection::Refused(message.trim_end().to_owned()))
    }

    /// Has llc make an object file, with its verifier unless that refuses one of the opcodes.
    pub fn finish(&self, mir: &Path, opcodes: &Opcodes, cpu: &str) -> Result<()> {
        self.finish_with(&["-filetype=obj"], mir, opcodes, cpu)
    }

    /// The same at llc's other levels, with either relocation model and either kind of output.
    pub fn finish_in_other_ways(&self, mir: &Path, opcodes: &Opcodes, cpu: &str) -> Result<()> {
        let (pic, fixed) = ("-relocation-model=pic", "-relocation-model=static");
        let ways = [
            ["-O0", pic, self.final_output],
            ["-O1", fixed, self.final_output],
            ["-O3", pic, "-filetype=asm"],
        ];
        ways.iter().try_for_each(|flags| self.finish_with(flags, mir, opcodes, cpu))
    }

    fn finish_with(&self, flags: &[&str], mir: &Path, opcodes: &Opcodes, cpu: &str) -> Result<()> {
        let mut llc = self.llc(cpu)?;
        llc.arg(self.resume_flag).args(flags);
        let is_unverifiable = |&cause: &&str| opcodes.contains(cause) || flags.contains(&cause);
        if !self.unverifiable.iter().any(is_unverifiable) {
            llc.arg("-verify-machineinstrs");
        }
        llc.arg(mir).arg("-o").arg(mir.with_extension("o"));
        run_within(LIMIT, &mut llc, &mir.with_extension("stdout"))
    }
}

/// The numbers that `isel run --kernel` printed for the buffer at this position among the arguments.
fn printed_buffer(printed: &str, position: usize) -> Result<Vec<&str>> {
    let label = format!("{position}: ");
    let line = printed.lines().find_map(|line| line.strip_prefix(&label));
    Ok(line.context("a buffer is not printed")?.split(' ').collect())
}

/// The opcodes in the functions of a MIR file.
pub fn opcodes(mir: &str) -> Opcodes {
    let functions = mir.split_once("\n...\n").map_or("", |halves| halves.1);
    let opcode = |line: &str| {
        let instruction = line.strip_prefix("    ")?;
        let instruction = instruction.split_once(" = ").map_or(instruction, |halves| halves.1);
        let word = instruction.trim_start_matches("nofpexcept ").split(' ').next()?;
        (word.starts_with(char::is_alphabetic) && !word.ends_with(':')).then(|| word.to_owned())
    };
    functions.lines().filter_map(opcode).collect()
}
