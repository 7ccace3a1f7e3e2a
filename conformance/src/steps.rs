//! The steps from one source file to its outcome, for tests that give each tool flags of their own.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use tempfile::TempDir;

use crate::cargo::{isel_binary, own};
use crate::excuses::without_place;
use crate::executable::{freestanding_linker, hosted_linker};
use crate::gpu::{AMDGCN, Gpu, NVPTX, R600};
use crate::machine::{MACHINES, Machine};
use crate::tool::{CLANG, LLC, OBJDUMP, run, run_within, status_within};

const LIMIT: Duration = Duration::from_secs(120);

/// A row of a table with a header, by the names of its columns.
pub type Row = HashMap<String, String>;

/// Reads a table of this crate. A line that starts with `#` is a comment, and cells that a row
/// lacks at its end are empty.
pub fn table(path: &Path) -> Result<Vec<Row>> {
    let text = fs::read_to_string(own("").join(path))?;
    let mut lines = text.lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
    let header: Vec<&str> = lines.next().context("a table has a header")?.split('\t').collect();
    let row = |line: &str| {
        ensure!(
            line.split('\t').count() <= header.len(),
            "{}: too many cells: {line}",
            path.display()
        );
        let cells = line.split('\t').chain(std::iter::repeat(""));
        Ok(header.iter().zip(cells).map(|(&name, cell)| (name.into(), cell.into())).collect())
    };
    lines.map(row).collect()
}

/// What a target's tools are told.
struct Route {
    name: &'static str,
    triple: &'static str,
    clang: Vec<&'static str>,
    llc: Vec<&'static str>,
    resume_flag: &'static str,
    /// A GPU has none.
    machine: Option<&'static Machine>,
}

/// Each GPU, its triple, and its flags for clang and for llc.
static GPUS: [(&Gpu, &str, [&str; 2]); 3] = [
    (&AMDGCN, "amdgcn-amd-amdhsa", ["-mcpu=gfx900", "-mcpu=gfx900"]),
    (&NVPTX, "nvptx64-nvidia-cuda", ["-march=sm_80", "-mcpu=sm_80"]),
    (&R600, "r600--", ["-mcpu=cypress", "-mcpu=cypress"]),
];

impl Route {
    fn to(name: &str) -> Option<Route> {
        if let Some(&machine) = MACHINES.iter().find(|machine| machine.name == name) {
            let Machine { name, triple, resume_flag, .. } = *machine;
            let mut clang = machine.clang_flags.to_vec();
            // Without a C library, programs are linked at a fixed address.
            clang.extend(machine.libc.is_none().then_some("-fno-pic"));
            let llc = machine.llc_flags.to_vec();
            return Some(Route { name, triple, clang, llc, resume_flag, machine: Some(machine) });
        }
        let &(gpu, triple, [clang, llc]) = GPUS.iter().find(|row| row.0.name == name)?;
        let (clang, llc) = (vec![clang, "-nogpulib"], vec![llc]);
        Some(Route {
            name: gpu.name,
            triple,
            clang,
            llc,
            resume_flag: gpu.resume_flag,
            machine: None,
        })
    }
}

/// What `isel select` said on standard error.
pub enum Selection {
    Selected { warnings: String },
    Refused(String),
}

/// One source on its way, in a folder of its own.
pub struct Job {
    route: Route,
    folder: TempDir,
}

impl Job {
    pub fn new(target: &str) -> Result<Job> {
        Ok(Job {
            route: Route::to(target).with_context(|| format!("there is no target `{target}`"))?,
            folder: TempDir::new()?,
        })
    }

    pub fn file(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// clang with the route's flags, `-O2`, and these.
    pub fn clang(&self, flags: &str) -> Result<Command> {
        let mut clang = CLANG.command()?;
        clang.current_dir(&self.folder).arg(format!("--target={}", self.route.triple));
        clang.args(&self.route.clang).args(["-O2", "-w"]);
        clang.args(flags.split_whitespace());
        Ok(clang)
    }

    /// Takes IR, and gives it the route's triple if it has none.
    pub fn take_ir(&self, text: &[u8]) -> Result<()> {
        let triple = self.route.triple;
        let has_triple = String::from_utf8_lossy(text).contains("target triple");
        let first =
            if has_triple { String::new() } else { format!("target triple = \"{triple}\" ") };
        Ok(fs::write(self.file("case.ll"), [first.as_bytes(), text].concat())?)
    }

    /// Takes a file of IR, or compiles one of C.
    pub fn take(&self, source: &Path, flags: &str) -> Result<()> {
        if source.extension().is_some_and(|ending| ending == "ll") {
            return self.take_ir(&fs::read(source)?);
        }
        run(self.clang(flags)?.args(["-S", "-emit-llvm", "-o", "case.ll"]).arg(source)).map(drop)
    }

    /// The relocation model that the IR asks for, as llc's flag.
    pub fn relocation_model(&self) -> Result<&'static str> {
        let is_pic =
            String::from_utf8_lossy(&fs::read(self.file("case.ll"))?).contains("PIC Level");
        Ok(if is_pic { "-relocation-model=pic" } else { "-relocation-model=static" })
    }

    /// A refusal must be one line that names its place.
    pub fn select(&self) -> Result<Selection> {
        let isel = |arguments: &[&str]| -> Result<_> {
            Ok(Command::new(isel_binary()?).current_dir(&self.folder).args(arguments).output()?)
        };
        let prepared =
            self.route.machine.is_none().then(|| isel(&["prepare", "case.ll", "-o", "case.ll"]));
        let output = match prepared.transpose()? {
            Some(failed) if !failed.status.success() => failed,
            _ => isel(&["select", "--verify", "-j1", "case.ll", "-o", "case.mir"])?,
        };
        let errors = String::from_utf8_lossy(&output.stderr).into_owned();
        match output.status.code() {
            Some(0) => Ok(Selection::Selected { warnings: errors }),
            Some(1) if without_place(&errors).is_some() => Ok(Selection::Refused(errors)),
            _ => bail!("isel gives no clear error: {}\n{errors}", output.status),
        }
    }

    /// The object that `isel compile` makes with these flags.
    pub fn compile(&self, flags: &str, name: &str) -> Result<PathBuf> {
        let mut isel = Command::new(self.route.machine.map_or_else(isel_binary, Machine::isel)?);
        isel.current_dir(&self.folder).args(["compile", "--verify", "case.ll", "-o", name]);
        run(isel.args(flags.split_whitespace())).map(|_| self.file(name))
    }

    fn llc(&self, flags: &str, input: &[&str], output: &str) -> Result<PathBuf> {
        let mut llc = LLC.command()?;
        // The first makes llc's reads of freed memory show. A stack trace with names takes seconds.
        llc.env("MALLOC_PERTURB_", "85").env("LLVM_DISABLE_SYMBOLIZATION", "1");
        llc.current_dir(&self.folder).args(&self.route.llc).args(flags.split_whitespace());
        run_within(LIMIT, llc.args(input).args(["-o", output]), &self.file("llc.stdout"))?;
        Ok(self.file(output))
    }

    fn finish(&self, flags: &str, output: &str) -> Result<PathBuf> {
        self.llc(flags, &[self.route.resume_flag, "-verify-machineinstrs", "case.mir"], output)
    }

    /// The object that llc alone makes of the IR.
    pub fn object_of_llc(&self, flags: &str) -> Result<PathBuf> {
        self.llc(flags, &["-filetype=obj", "case.ll"], "case.o")
    }

    pub fn assembly(&self, llc_flags: &str) -> Result<String> {
        Ok(String::from_utf8_lossy(&fs::read(self.finish(llc_flags, "case.s")?)?).into_owned())
    }

    /// With `-filetype=asm` among the flags, clang assembles what llc writes. PTX stays text.
    pub fn object(&self, llc_flags: &str) -> Result<PathBuf> {
        if self.route.name == "nvptx" {
            return self.finish(llc_flags, "case.ptx");
        } else if !llc_flags.contains("-filetype=asm") {
            return self.finish(&format!("{llc_flags} -filetype=obj"), "case.o");
        }
        let assembly = self.finish(llc_flags, "case.s")?;
        let no_duplexes = if self.route.name == "hexagon" {
            "-Xclangas -target-feature -Xclangas -duplex"
        } else {
            ""
        };
        let pic = if llc_flags.contains("=pic") { "-fPIC" } else { "-fno-pic" };
        run(self
            .clang(&format!("{no_duplexes} {pic}"))?
            .args(["-c", "-o", "case.o"])
            .arg(assembly))?;
        Ok(self.file("case.o"))
    }

    /// The object that clang alone makes.
    pub fn peer(&self, source: &Path, flags: &str, name: &str) -> Result<PathBuf> {
        run(self.clang(flags)?.args(["-c", "-o", name]).arg(source))?;
        Ok(self.file(name))
    }

    /// The sections, symbols, relocations, instructions and data of an object.
    pub fn dump(&self, object: &Path) -> Result<String> {
        let mut objdump = OBJDUMP.command()?;
        objdump.args(["-h", "-t", "-r", "-d", "-s", "--no-show-raw-insn"]).arg(object);
        Ok(String::from_utf8_lossy(&run(&mut objdump)?).into_owned())
    }

    /// Links statically, with the C library if the machine has one. Gives the status and the output.
    pub fn link_and_run(&self, objects: &[PathBuf]) -> Result<(Option<i32>, String)> {
        let machine = self.route.machine.context("nothing runs a GPU's code")?;
        let mut link = match machine.libc {
            Some(_) => hosted_linker(machine, "-static")?,
            None => freestanding_linker(machine)?,
        };
        run(link.args(objects).arg("-o").arg(self.file("program")))?;
        let mut emulator = machine.launcher()?;
        emulator.current_dir(&self.folder).arg(self.file("program"));
        let status = status_within(LIMIT, emulator.stdin(Stdio::null()), &self.file("stdout"))?;
        Ok((status.code(), fs::read_to_string(self.file("stdout"))?))
    }
}
