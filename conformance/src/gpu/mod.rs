//! GPUs have no emulator. Their code is checked by llc's verifier, by its opcodes, and in the evaluator.

pub mod cases;
mod header;
pub mod nvidia;
pub mod piglit;
pub mod waves;

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Result, ensure};

use crate::cargo::{isel_binary, own, target_folder};
use crate::tool::{LLC, run, run_within};

const LIMIT: Duration = Duration::from_secs(300);

pub struct Gpu {
    /// Also the name of its folder in `gpu/`.
    pub name: &'static str,
    pub cpus: &'static [&'static str],
    triple: &'static str,
    /// libclc has one library for all its CPUs.
    shares_library: bool,
    /// What precedes the CPU in clang's flag.
    cpu_flag: &'static str,
    /// More flags for clang, each after a space.
    clang_flags: &'static str,
    /// Where llc takes prepared IR, to select it by itself.
    select_flag: &'static str,
    resume_flag: &'static str,
    /// llc expands these opcodes into code that its own verifier refuses.
    unverifiable: &'static [&'static str],
}

pub static R600: Gpu = Gpu {
    name: "r600",
    cpus: &["r600", "rv770", "redwood", "cypress", "cayman"],
    triple: "r600--",
    shares_library: false,
    cpu_flag: "-mcpu=",
    clang_flags: "",
    select_flag: "-start-after=stack-protector",
    resume_flag: "-start-before=finalize-isel",
    unverifiable: &[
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
    shares_library: true,
    cpu_flag: "-mcpu=",
    clang_flags: "",
    select_flag: "-start-before=amdgpu-isel",
    resume_flag: "-start-after=amdgpu-isel",
    unverifiable: &[],
};

/// The same GPU, with Mesa's layout of a kernel's inputs.
pub static AMDGCN_MESA: Gpu = Gpu { triple: "amdgcn-mesa-mesa3d", shares_library: false, ..AMDGCN };

pub static NVPTX: Gpu = Gpu {
    name: "nvptx",
    cpus: &[nvidia::CPU],
    triple: "nvptx64--nvidiacl",
    shares_library: true,
    cpu_flag: "-march=",
    clang_flags: " -Xclang -target-feature -Xclang +ptx70",
    select_flag: "-start-before=nvptx-isel",
    resume_flag: "-start-before=finalize-isel",
    unverifiable: &[],
};

/// A test whose failure shows all its causes.
#[cfg(feature = "conformance")]
pub fn trial(
    name: impl Into<String>,
    test: impl FnOnce() -> Result<()> + Send + 'static,
) -> libtest_mimic::Trial {
    libtest_mimic::Trial::test(name, || {
        test().map_err(|error| crate::trials::explain(&error).into())
    })
}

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
    fn llc(&self, cpu: &str) -> Result<Command> {
        let mut llc = LLC.command()?;
        // Each input has its triple, and a shader's names another system.
        llc.arg(format!("-mcpu={cpu}"));
        Ok(llc)
    }

    /// The module that `isel prepare` leaves.
    pub fn prepare(&self, ir: &Path, cpu: &str) -> Result<String> {
        let mut isel = Command::new(isel_binary()?);
        Ok(String::from_utf8(run(isel.args(["prepare", "--cpu", cpu]).arg(ir))?)?)
    }

    /// Changes when `isel prepare` gives llc other flags, for the keys of caches.
    pub(crate) fn preparation(&self) -> Result<[Vec<u8>; 2]> {
        let declarations = format!("../targets/{}/src/machine.rs", self.name);
        Ok([fs::read(own(&declarations))?, fs::read(own("../isel-llvm/src/prepare.rs"))?])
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
        let mut llc = self.llc(cpu)?;
        llc.args([self.resume_flag, "-filetype=obj"]);
        if !self.unverifiable.iter().any(|&opcode| opcodes.contains(opcode)) {
            llc.arg("-verify-machineinstrs");
        }
        llc.arg(mir).arg("-o").arg(mir.with_extension("o"));
        run_within(LIMIT, &mut llc, &mir.with_extension("stdout"))
    }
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
