//! Takes IR or Machine IR through llc, the linker and the emulator, and remembers how that went.

use std::ffi::OsString;
use std::path::Path;

use anyhow::{Context, Result};
use xxhash_rust::xxh3::Xxh3;

use super::files_below;
use super::step::{
    Attempt, MIR, OBJECT, PROGRAM_LIMIT, attempt, attempt_within, compile, in_time, select,
};
use crate::backend::Backend;
use crate::cache::{read, remembered};
use crate::cargo::own;
use crate::compile::{llvm_version, runtime_objects};
use crate::machine::Machine;
use crate::program::Linkage;
use crate::tool::{LLC, LLVM_MC, require, spell};

pub(super) struct Runner<'m> {
    pub machine: &'m Machine,
    pub linkage: Linkage,
    /// A digest of the runtime and its headers, where a program uses them.
    pub support: u64,
    /// What the linker takes besides the program.
    libraries: Vec<OsString>,
}

impl<'m> Runner<'m> {
    /// It links with the machine's C library, if there is one.
    pub fn new(machine: &'m Machine) -> Result<Self> {
        let Some(libc) = &machine.libc else { return Self::freestanding(machine) };
        let (helpers, package) = machine.helpers.context("a C library needs libgcc")?;
        require(helpers, package)?;
        // The host's own library lies in a folder that has the name of its libgcc's.
        let tuple = Path::new(helpers).iter().nth_back(2).context("libgcc has a folder")?;
        let plain = Path::new(libc.root).join("lib");
        let folder = Some(plain.join(tuple)).filter(|own| own.is_dir()).unwrap_or(plain);
        require(folder.join("libc.a"), libc.package)?;
        // Starting clang only to find these would double the time of a link.
        let of_libc = |file| folder.join(file).into();
        let of_gcc = |file| Path::new(helpers).with_file_name(file).into();
        let libraries = [
            ["crt1.o", "crti.o"].map(of_libc),
            ["crtbeginT.o", "libgcc.a"].map(of_gcc),
            ["libm.a", "libc.a"].map(of_libc),
            ["libgcc_eh.a", "crtend.o"].map(of_gcc),
        ];
        let libraries = libraries.into_iter().flatten().chain([of_libc("crtn.o")]).collect();
        Ok(Self { machine, linkage: Linkage::Hosted, support: 0, libraries })
    }

    pub fn freestanding(machine: &'m Machine) -> Result<Self> {
        let mut libraries: Vec<_> = runtime_objects(machine)?.into_iter().map(Into::into).collect();
        if let Some((archive, package)) = machine.helpers {
            require(archive, package)?;
            libraries.push(archive.into());
        }
        let mut support = Xxh3::new();
        let headers = files_below(&own("support/include"), "h")?;
        let headers = headers.iter().map(|name| format!("include/{name}"));
        for file in headers.chain(["runtime.c", "helpers.c"].map(Into::into)) {
            support.update(&read(&own("support").join(file))?);
        }
        Ok(Self { machine, linkage: Linkage::Freestanding, support: support.digest(), libraries })
    }

    /// Gives what the program prints, if it exits with 0. Its code is `text`, in `file`.
    pub fn run(
        &self,
        file: &str,
        text: &[u8],
        llc_flags: &[&str],
        folder: &Path,
    ) -> Result<Attempt<String>> {
        let machine = self.machine;
        let stem = if file == MIR { "isel" } else { "llc" };
        let (assembly, object) = (format!("{stem}.s"), format!("{stem}.o"));
        let is_assembly = llc_flags.contains(&"-filetype=asm");

        let mut llc = LLC.command()?;
        llc.arg(format!("-mtriple={}", machine.triple)).args(machine.llc_flags).args(llc_flags);
        if file == MIR {
            llc.args([machine.resume_flag, "-verify-machineinstrs"]);
        }
        llc.args([file, "-o", if is_assembly { &assembly } else { &object }]);
        let mut assembler = LLVM_MC.command()?;
        let names_machine =
            |flag: &&&str| flag.starts_with("-mcpu=") || flag.starts_with("-mattr=");
        assembler.arg(format!("-triple={}", machine.triple));
        assembler.args(machine.llc_flags.iter().chain(llc_flags).filter(names_machine));
        assembler.args(["-filetype=obj", &assembly, "-o", &object]);
        let mut emulator = machine.launcher()?;
        let rest = (
            llvm_version()?,
            machine.linker_flags,
            spell(emulator.arg(format!("./{stem}"))),
            self.support,
        );
        in_time(remembered("ran", (&rest, spell(&llc), text), || {
            for step in [&llc].into_iter().chain(is_assembly.then_some(&assembler)) {
                if let Err(complaint) = attempt(step, folder)? {
                    return Ok(Err(complaint));
                }
            }
            // Other Machine IR often gives the same object.
            remembered("ran", (&rest, read(&folder.join(&object))?), || {
                self.link_and_run(&object, folder)
            })
        }))
    }

    /// The same, for [`IR`](super::step::IR) on one of the ways through `isel`. The outer failure is its refusal.
    pub fn run_through(
        &self,
        backend: Backend,
        llc_flags: &[&str],
        folder: &Path,
    ) -> Result<Attempt<Attempt<String>>> {
        let made =
            if backend == Backend::Native { compile(folder, &[])? } else { select(folder, &[])? };
        Ok(match made {
            Ok(_) if backend == Backend::Native => Ok(in_time(self.link_and_run(OBJECT, folder))?),
            Ok(mir) => Ok(self.run(MIR, &mir, llc_flags, folder)?),
            Err(message) => Err(message),
        })
    }

    fn link_and_run(&self, object: &str, folder: &Path) -> Result<Attempt<String>> {
        let (machine, executable) = (self.machine, Path::new(".").join(object).with_extension(""));
        let mut link = machine.linker.command()?;
        link.args(machine.linker_flags).args([object, "-o"]).arg(&executable).args(&self.libraries);
        if let Err(complaint) = attempt(&link, folder)? {
            return Ok(Err(complaint));
        }
        let printed = attempt_within(PROGRAM_LIMIT, machine.launcher()?.arg(executable), folder)?;
        Ok(printed.map(|text| String::from_utf8_lossy(&text).into_owned()))
    }
}
