//! The steps from one source file to its outcome, for tests that give each tool flags of their own.

use std::collections::HashMap;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use tempfile::TempDir;
use wait_timeout::ChildExt;

use crate::cargo::{isel_binary, own};
use crate::executable::{freestanding_linker, hosted_linker};
use crate::machine::MACHINES;
use crate::tool::{CLANG, LLC, Tool, run, run_within};

const LIMIT: Duration = Duration::from_secs(120);
const OBJDUMP: Tool = Tool::new("llvm-objdump-22", "llvm-22");

/// A row of a table with a header, by the names of its columns.
pub type Row = HashMap<String, String>;

/// Reads a table of this crate. A line that starts with `#` is a comment.
pub fn table(path: &Path) -> Result<Vec<Row>> {
    let text = fs::read_to_string(own("").join(path))?;
    let mut lines = text.lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
    let header: Vec<&str> = lines.next().context("a table has a header")?.split('\t').collect();
    let row = |line: &str| {
        ensure!(
            line.split('\t').count() == header.len(),
            "{}: malformed row: {line}",
            path.display()
        );
        Ok(header
            .iter()
            .zip(line.split('\t'))
            .map(|(&name, cell)| (name.into(), cell.into()))
            .collect())
    };
    lines.map(row).collect()
}

/// The flags that the manual gives to clang and to llc.
pub struct Route {
    pub name: &'static str,
    pub clang: &'static str,
    pub llc: &'static str,
}

const fn route(name: &'static str, clang: &'static str, llc: &'static str) -> Route {
    Route { name, clang, llc }
}

pub const ROUTES: &[Route] = &[
    route("aarch64", "--target=aarch64-linux-gnu", "-start-after=aarch64-isel"),
    route(
        "amdgcn",
        "--target=amdgcn-amd-amdhsa -mcpu=gfx900 -nogpulib",
        "-start-after=amdgpu-isel -mcpu=gfx900",
    ),
    route(
        "arm",
        "--target=armv7a-linux-gnueabihf -mcpu=cortex-a15 -marm",
        "-start-after=arm-isel -mcpu=cortex-a15 -mattr=+neon",
    ),
    route(
        "hexagon",
        "--target=hexagon-unknown-none-elf -mcpu=hexagonv67 -G0",
        "-start-after=hexagon-isel -mcpu=hexagonv67 -hexagon-small-data-threshold=0 -mattr=-duplex -slot1-store-slot0-load=false",
    ),
    route(
        "nvptx",
        "--target=nvptx64-nvidia-cuda -march=sm_80 -nogpulib",
        "-start-before=finalize-isel -mcpu=sm_80",
    ),
    route("powerpc", "--target=powerpc64le-linux-gnu -mcpu=pwr8", "-start-after=ppc-isel"),
    route(
        "r600",
        "--target=r600-- -mcpu=cypress -nogpulib",
        "-start-before=finalize-isel -mcpu=cypress",
    ),
    route("sparc", "--target=sparc-linux-gnu -mcpu=v8 -fno-pic", "-start-after=sparc-isel"),
    route("systemz", "--target=s390x-linux-gnu -march=z13", "-start-after=systemz-isel"),
    route("wasm", "--target=wasm32 -msimd128", "-start-before=finalize-isel"),
];

/// What `isel select` said on standard error.
pub enum Selection {
    Selected { warnings: String },
    Refused(String),
}

/// One source on its way, in a folder of its own.
pub struct Job {
    route: &'static Route,
    folder: TempDir,
}

impl Job {
    pub fn new(target: &str) -> Result<Job> {
        let route = ROUTES.iter().find(|route| route.name == target);
        Ok(Job {
            route: route.with_context(|| format!("there is no target `{target}`"))?,
            folder: TempDir::new()?,
        })
    }

    pub fn file(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn machine(&self) -> Option<&'static crate::Machine> {
        MACHINES.iter().copied().find(|machine| machine.name == self.route.name)
    }

    /// clang with the route's flags, `-O2`, and these.
    pub fn clang(&self, flags: &str) -> Result<Command> {
        let mut clang = CLANG.command()?;
        clang.current_dir(&self.folder).args(self.route.clang.split(' ')).args(["-O2", "-w"]);
        clang.args(flags.split_whitespace());
        Ok(clang)
    }

    /// Takes IR, and gives it the route's triple if it has none.
    pub fn take_ir(&self, text: &[u8]) -> Result<()> {
        let triple =
            self.route.clang.split(' ').next().unwrap_or_default().trim_start_matches("--target=");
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
            self.machine().is_none().then(|| isel(&["prepare", "case.ll", "-o", "case.ll"]));
        let output = match prepared.transpose()? {
            Some(failed) if !failed.status.success() => failed,
            _ => isel(&["select", "--verify", "-j1", "case.ll", "-o", "case.mir"])?,
        };
        let errors = String::from_utf8_lossy(&output.stderr).into_owned();
        match output.status.code() {
            Some(0) => Ok(Selection::Selected { warnings: errors }),
            Some(1) if errors.starts_with("error: case.ll:") && errors.lines().count() == 1 => {
                Ok(Selection::Refused(errors))
            }
            _ => bail!("isel gives no clear error: {}\n{errors}", output.status),
        }
    }

    fn finish(&self, flags: &str, output: &str) -> Result<PathBuf> {
        let mut llc = LLC.command()?;
        // This makes llc's reads of freed memory show.
        llc.env("MALLOC_PERTURB_", "85").current_dir(&self.folder);
        llc.args(self.route.llc.split(' ')).args(flags.split_whitespace());
        run_within(
            LIMIT,
            llc.args(["-verify-machineinstrs", "case.mir", "-o", output]),
            &self.file("llc.stdout"),
        )?;
        Ok(self.file(output))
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
        let machine = self.machine().context("nothing runs a GPU's code")?;
        let mut link = match machine.libc {
            Some(_) => hosted_linker(machine, "-static")?,
            None => freestanding_linker(machine)?,
        };
        run(link.args(objects).arg("-o").arg(self.file("program")))?;
        let mut emulator = machine.runner.command()?;
        emulator.current_dir(&self.folder).args(machine.runner_flags).arg(self.file("program"));
        let mut child =
            emulator.stdout(File::create(self.file("stdout"))?).stderr(Stdio::null()).spawn()?;
        let Some(status) = child.wait_timeout(LIMIT)? else {
            child.kill()?;
            child.wait()?;
            bail!("the program does not end");
        };
        Ok((status.code(), fs::read_to_string(self.file("stdout"))?))
    }
}
