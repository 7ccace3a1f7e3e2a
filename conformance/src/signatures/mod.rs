//! Seeded signatures, each called from selected code into clang's, and the other way round.
//!
//! clang's caller and callee are tried together too. Where they disagree there is nothing to agree
//! with, and an [exclusion](exclusions) must say so.

mod exclusions;
mod signature;
mod source;
mod types;

use std::fs::{self, File};
use std::ops::Range;
use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;

use crate::backend::Backend;
use crate::cargo::{own, target_folder};
use crate::compile::{llvm_ir, peer_object};
use crate::executable::freestanding_linker;
use crate::machine::*;
use crate::program::{Level, Linkage, Program, Source};
use crate::tool::{run, status_within};
use exclusions::{EXCLUSIONS, Exclusion, Fault};
use signature::Signature;

/// How many signatures one C file has.
const BATCH: usize = 125;
/// How many signatures try a value that an exclusion keeps out.
const WITNESSES: usize = 40;
const RUN_LIMIT: Duration = Duration::from_secs(60);

/// A machine, with the flags that choose one of its conventions.
pub struct Abi {
    pub name: &'static str,
    pub machine: &'static Machine,
    clang_flags: &'static [&'static str],
    /// The bits of a vector register, if they are more than 128.
    long_vectors: Option<u32>,
}

const fn usual(machine: &'static Machine) -> Abi {
    Abi { name: machine.name, machine, clang_flags: &[], long_vectors: None }
}

pub const ABIS: &[Abi] = &[
    usual(&AARCH64),
    usual(&ARM),
    usual(&HEXAGON),
    Abi {
        name: "hexagon-hvx",
        clang_flags: &["-mhvx", "-mhvx-length=128b"],
        long_vectors: Some(1024),
        ..usual(&HEXAGON)
    },
    usual(&POWERPC),
    usual(&SPARC),
    usual(&SYSTEMZ),
    usual(&WASM),
    usual(&X86_64),
    Abi {
        clang_flags: &["-mlong-double-128"],
        ..usual(&Machine { name: "x86-64-quad", ..X86_64 })
    },
    Abi { long_vectors: Some(256), ..usual(&X86_64_V3) },
];

/// Who compiles the callers, and who the callees.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Pairing(Backend, Backend);

const CLANG_ALONE: Pairing = Pairing(Backend::Llc, Backend::Llc);

fn both_ways(backend: Backend) -> [Pairing; 2] {
    [Pairing(backend, Backend::Llc), Pairing(Backend::Llc, backend)]
}

impl Pairing {
    fn name(self) -> String {
        let name = |backend| if backend == Backend::Llc { "clang" } else { "isel" };
        format!("{}-calls-{}", name(self.0), name(self.1))
    }
}

impl Abi {
    /// The signatures of these seeds must all pass. With llc as the back end, only clang's code is
    /// tried.
    pub fn check(&self, seeds: Range<u64>, backend: Backend) -> Result<()> {
        let exclusions: Vec<_> = self.exclusions().collect();
        let generate = |seed| Signature::generate(seed, self.long_vectors, &exclusions);
        let signatures: Vec<_> = seeds.map(generate).collect();
        let batches = signatures.par_chunks(BATCH);
        let faults: Vec<_> = batches.flat_map(|batch| self.faults(batch, backend)).collect();
        ensure!(faults.is_empty(), "{} faults:\n{}", faults.len(), faults.join("\n"));
        Ok(())
    }

    /// Without any one of the exclusions, some signature must fail, and on the side that it names.
    pub fn check_exclusions(&self) -> Result<()> {
        for waived in self.exclusions() {
            let others: Vec<_> = self.exclusions().filter(|it| it.name != waived.name).collect();
            let all =
                (0..100_000).map(|seed| Signature::generate(seed, self.long_vectors, &others));
            let is_witness = |signature: &Signature| signature.values.iter().any(waived.applies);
            let witnesses: Vec<_> = all.filter(is_witness).take(WITNESSES).collect();
            let batch = Batch::new(self, waived.name, &witnesses);
            let passes = |pairing| {
                batch.as_ref().is_ok_and(|it| it.faults(pairing).is_ok_and(|all| all.is_empty()))
            };
            let is_needed = match waived.fault {
                Fault::Clang => !passes(CLANG_ALONE),
                Fault::Isel => batch.is_ok() && !both_ways(Backend::Isel).into_iter().all(passes),
            };
            ensure!(is_needed, "`{}` no longer holds: {}", waived.name, waived.reason);
        }
        Ok(())
    }

    fn exclusions(&self) -> impl Iterator<Item = &'static Exclusion> {
        let is_meant = |name: &&str| [self.name, self.machine.name].contains(name);
        EXCLUSIONS.iter().filter(move |exclusion| exclusion.abis.iter().any(is_meant))
    }

    /// Signatures that cannot be built together are tried in halves, to find the first at fault.
    fn faults(&self, signatures: &[Signature], backend: Backend) -> Vec<String> {
        let name = format!(
            "{}{}-{}",
            backend.prefix(),
            signatures[0].seed,
            signatures[signatures.len() - 1].seed
        );
        let together = Batch::new(self, &name, signatures).and_then(|batch| {
            let mut faults = batch.faults(CLANG_ALONE)?;
            for pairing in both_ways(backend).into_iter().filter(|_| backend != Backend::Llc) {
                faults.extend(batch.faults(pairing)?);
            }
            Ok(faults)
        });
        together.unwrap_or_else(|error| match signatures {
            [signature] => vec![format!("seed {}: {error:#}\n    {signature}", signature.seed)],
            _ => (signatures.chunks(signatures.len().div_ceil(2)))
                .map(|half| self.faults(half, backend))
                .find(|faults| !faults.is_empty())
                .unwrap_or_else(|| vec![format!("seeds {name}: {error:#}")]),
        })
    }
}

/// The signatures of one C file, and what is made from it.
struct Batch<'s> {
    abi: &'s Abi,
    signatures: &'s [Signature],
    folder: PathBuf,
    /// The linker's command line, with the runtime and the driver.
    link: Command,
    /// The IR of the callers and of the callees.
    sides: [PathBuf; 2],
}

impl<'s> Batch<'s> {
    fn new(abi: &'s Abi, name: &str, signatures: &'s [Signature]) -> Result<Self> {
        let folder = target_folder()?.join("conformance/signatures").join(abi.name).join(name);
        fs::create_dir_all(&folder)?;
        fs::write(folder.join("signatures.c"), source::source(signatures))?;
        let part = |define| {
            (Source::outside(folder.join("signatures.c")).including(&own("support")))
                .with_flags(["-fno-strict-aliasing", "-ffreestanding", define])
                .with_flags(abi.clang_flags.iter().copied())
        };
        let driver = part("-DDRIVER").with_flags(["-fno-vectorize", "-fno-slp-vectorize"]);
        let mut link = freestanding_linker(abi.machine)?;
        link.arg(peer_object(abi.machine, Linkage::Freestanding, &driver)?);
        let program = Program { level: Level::O1, ..Program::new("signatures", Vec::new()) };
        let ir = |define| llvm_ir(abi.machine, &program, &part(define));
        let sides = [ir("-DCALLERS")?, ir("-DCALLEES")?];
        Ok(Batch { abi, signatures, folder, link, sides })
    }

    fn link(&self, pairing: Pairing) -> Result<PathBuf> {
        let mut link = Command::new(self.link.get_program());
        link.args(self.link.get_args());
        for (ir, (name, backend)) in
            self.sides.iter().zip([("callers", pairing.0), ("callees", pairing.1)])
        {
            let base = self.folder.join(name);
            link.arg(backend.object(self.abi.machine, Linkage::Freestanding, ir, &base)?);
        }
        let executable = self.folder.join(pairing.name());
        run(link.arg("-o").arg(&executable))?;
        Ok(executable)
    }

    /// A line for each signature that fails. After a crash, the program starts again at the next.
    fn faults(&self, pairing: Pairing) -> Result<Vec<String>> {
        let executable = self.link(pairing)?;
        let [input, output] = ["stdin", "stdout"].map(|ending| executable.with_extension(ending));
        let mut outcomes: Vec<Option<String>> = Vec::new();
        while outcomes.len() < self.signatures.len() {
            fs::write(&input, ".".repeat(outcomes.len()))?;
            let mut emulator = self.abi.machine.launcher()?;
            emulator.arg(&executable).current_dir(&self.folder);
            let status = status_within(RUN_LIMIT, emulator.stdin(File::open(&input)?), &output)?;
            let rest = &self.signatures[outcomes.len()..];
            for (line, signature) in fs::read_to_string(&output)?.lines().zip(rest) {
                let index: isize = line.parse().context("the driver prints numbers")?;
                let wrong = usize::try_from(index).ok().and_then(|it| signature.values.get(it));
                outcomes.push(wrong.map(|value| {
                    format!("value {index} is wrong ({:?}: {})", value.role, value.ty)
                }));
            }
            if outcomes.len() < self.signatures.len() {
                outcomes.push(Some(format!("it ends with {status}")));
            }
        }
        let fault = |(outcome, signature): (Option<String>, &Signature)| {
            let Signature { seed, .. } = signature;
            Some(format!("seed {seed}, {}: {}\n    {signature}", pairing.name(), outcome?))
        };
        Ok(outcomes.into_iter().zip(self.signatures).filter_map(fault).collect())
    }
}
