//! The programs by which native code is judged, and how they are built within this process.

use anyhow::{Result, ensure};
use isel_benches::subjects;
use isel_codegen::{Code, Compiler, FunctionOptions};
use isel_conformance::{AARCH64, Machine, Program, Specimen, X86_64, real};
use isel_core::Target;
use isel_core::machine::MachineFunction;
use isel_llvm::{Module, Options};
use std::path::Path;
use std::{fs, thread};

pub type BackHalf<'a> = dyn Fn(&mut Compiler, &MachineFunction, &FunctionOptions) -> Result<Code, isel_core::Error>
    + Sync
    + 'a;

#[derive(Clone, Copy)]
pub struct Native {
    pub machine: &'static Machine,
    target: &'static Target,
}

pub fn programs() -> Result<Vec<Program>> {
    Ok([real::all()?, real::varied()?].concat())
}

pub fn name(program: &Program) -> &str {
    program.name.trim_start_matches("real/")
}

impl Native {
    pub fn all() -> Result<Vec<Native>> {
        let targets: Vec<_> = subjects().iter().map(|subject| subject.variants[0]).collect();
        let of = |machine: &'static Machine| {
            Some(Native { machine, target: targets.iter().find(|own| own.name() == machine.name)? })
        };
        let all: Vec<_> = [&AARCH64, &X86_64].into_iter().filter_map(of).collect();
        ensure!(!all.is_empty(), "`ONLY_TARGETS` leaves no target with encodings");
        Ok(all)
    }

    pub fn object(self, ir: &Path, back_half: &BackHalf) -> Result<Vec<u8>> {
        Ok(Module::scan(&fs::read(ir)?, &[self.target], &Options::default())?
            .compile_with(back_half)?
            .object)
    }

    /// The guest instructions and the size of a program.
    pub fn measure(self, program: &Program, back_half: &BackHalf) -> Result<[u64; 2]> {
        let folder = tempfile::tempdir()?;
        let compile = |ir: &Path, base: &Path| {
            let path = base.with_extension("o");
            fs::write(&path, self.object(ir, back_half)?)?;
            Ok(path)
        };
        let specimen = Specimen::build(self.machine, program, folder.path(), &compile)?;
        Ok([specimen.guest_instructions()?.0, specimen.code_bytes()?])
    }
}

/// For work whose results do not depend on what else runs.
pub fn side_by_side<T: Sync, R: Send>(
    items: &[T],
    work: impl Fn(&T) -> Result<R> + Sync,
) -> Result<Vec<R>> {
    thread::scope(|scope| {
        let threads: Vec<_> = items.iter().map(|item| scope.spawn(|| work(item))).collect();
        threads.into_iter().map(|thread| thread.join().expect("the work ends")).collect()
    })
}

pub fn geometric_mean(ratios: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = ratios.len() as f64;
    ratios.product::<f64>().powf(count.recip())
}
