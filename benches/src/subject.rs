//! A target with its matchers and its corpus.

use anyhow::{Context, Result, ensure};
use isel_conformance::{Machine, gpu, llvm_ir, real};
use isel_core::__private::{Compiled, MatchFn};
use isel_core::Target;
use isel_llvm::{Module, Options};
use std::path::PathBuf;
use std::{fs, io};

/// The names of a subject's [`Subject::variants`].
pub const MATCHERS: [&str; 3] = ["isel", "byte table", "ISLE"];

pub struct Subject {
    pub name: &'static str,
    /// Its crate's `src` folder.
    pub sources: &'static str,
    /// The target as `target!` makes it, with the byte table, and with ISLE's matcher.
    pub variants: [&'static Target; 3],
    cpu: &'static str,
    files: fn() -> Result<Vec<PathBuf>>,
}

macro_rules! targets {
    ($($name:ident: $cpu:literal, $files:expr;)*) => {
        /// Every target that is compared.
        pub fn subjects() -> Vec<Subject> {
            vec![$({
                use crate::targets::$name::baselines::{COMPILED, SOURCES, interpreted, select};
                let table = Box::leak(Box::new(interpreted(&COMPILED)));
                let variants = [&COMPILED, table, with_matcher(&COMPILED, select)];
                Subject { name: stringify!($name), sources: SOURCES, variants, cpu: $cpu, files: || $files }
            }),*]
        }
    };
}

include!(concat!(env!("OUT_DIR"), "/subjects.rs"));

/// The IR of SQLite, zlib and xxHash, and of their drivers.
#[allow(dead_code, reason = "`ONLY_TARGETS` may leave out all CPUs")]
fn real_programs(machine: &Machine) -> Result<Vec<PathBuf>> {
    let programs = real::measured(machine)?;
    let sources = programs.iter().flat_map(|program| {
        program.sources.iter().map(move |source| llvm_ir(machine, program, source))
    });
    sources.collect()
}

#[allow(dead_code, reason = "`ONLY_TARGETS` may leave out all GPUs")]
fn piglit(gpu: &'static gpu::Gpu, cpu: &str) -> Result<Vec<PathBuf>> {
    gpu::piglit::corpus(gpu, cpu)
}

fn with_matcher(target: &'static Target, select: MatchFn) -> &'static Target {
    let mut compiled = *Compiled::of(target);
    compiled.tables.select = select;
    Box::leak(Box::new(compiled.in_place_of(target)))
}

impl Subject {
    pub fn matchers(&self) -> [MatchFn; 3] {
        self.variants.map(|target| Compiled::of(target).tables.select)
    }

    /// The target, with another matcher in place of its own.
    pub fn with_matcher(&self, select: MatchFn) -> &'static Target {
        with_matcher(self.variants[0], select)
    }

    /// The text of each module, but for the few that the target refuses.
    pub fn corpus(&self) -> Result<Vec<Vec<u8>>> {
        let read = |file: &PathBuf| fs::read(file).with_context(|| format!("cannot read {file:?}"));
        let mut texts = (self.files)()?.iter().map(read).collect::<Result<Vec<_>>>()?;
        let all = texts.len();
        texts.retain(|text| {
            let module = self.module(text, self.variants[0]);
            module.is_ok_and(|module| module.select(&mut io::sink()).is_ok())
        });
        ensure!(10 * texts.len() >= 9 * all, "{} takes only {} of {all}", self.name, texts.len());
        Ok(texts)
    }

    /// A module of the corpus, to be selected on this thread for one of the variants.
    pub fn module<'a>(&self, text: &'a [u8], variant: &'static Target) -> Result<Module<'a>> {
        let mut options = Options::default();
        options.cpu = Some(self.cpu.to_owned());
        Ok(Module::scan(text, &[variant], &options)?)
    }
}
