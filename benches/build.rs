//! Copies each target's sources into this crate, and adds its byte table and its ISLE matcher.
//! Standing beside the guards, all three matchers can inline them.

use anyhow::{Result, anyhow};
use cranelift_isle::codegen::CodegenOptions;
use isel_baselines::{Sources, isle, table};
use isel_conformance::tablegen::dump;
use std::fs;
use std::path::{Path, PathBuf};

fn main() -> Result<()> {
    macro_rules! targets {
        ($($name:ident: $cpu:literal, $corpus:expr;)*) => {
            vec![$((stringify!($name), stringify!($name: $cpu, $corpus;))),*]
        };
    }

    println!("cargo::rerun-if-env-changed=ONLY_TARGETS");
    let mut chosen = include!("targets.rs");
    if let Ok(names) = std::env::var("ONLY_TARGETS") {
        chosen.retain(|target| names.split(',').any(|name| name == target.0));
        anyhow::ensure!(
            chosen.len() == names.split(',').count(),
            "`{names}` has an unknown target"
        );
    }
    let (out, mut modules) = (std::env::var("OUT_DIR")?, String::new());
    let lines: String = chosen.iter().map(|target| target.1).collect();
    fs::write(Path::new(&out).join("subjects.rs"), format!("targets! {{ {lines} }}"))?;
    for (name, _) in chosen {
        let (original, copy) = (sources_of(name, out.as_ref())?, Path::new(&out).join(name));
        let sources = Sources::read(&original)?;
        let export = sources.compile()?;

        let (isle, rules) = (isle::generate(&export), copy.with_extension("isle"));
        fs::write(&rules, isle.source)?;
        let options = CodegenOptions { exclude_global_allow_pragmas: true, ..Default::default() };
        let generated = cranelift_isle::compile::from_files([rules], &options);
        let generated = generated.map_err(|errors| anyhow!("{errors:?}"))?;

        let (ident, scope, table) = (&export.ident, &export.scope, table::generate(&export).code);
        let (context, path) = (isle.context, copy.join("lib.rs"));
        let appendix = format!(
            "pub mod baselines {{
                use super::*;
                pub(crate) use super::{ident} as COMPILED;
                pub(crate) const SOURCES: &str = {original:?};
                {scope} {table} {context}
                mod generated {{ {generated} }}
            }}"
        );
        let edit = |text: &str| text.replace("crate::", &format!("crate::targets::{name}::"));
        sources.copy_to(&copy, edit, &appendix)?;
        modules += &format!("#[path = {path:?}] pub mod {name};\n");
    }
    Ok(fs::write(Path::new(&out).join("targets.rs"), modules)?)
}

/// The `src` folder of a target. An imported one is written below `out`.
fn sources_of(name: &str, out: &Path) -> Result<PathBuf> {
    if name != "imported_aarch64" {
        let src = fs::canonicalize(format!("../targets/{}/src", name.replace('_', "-")))?;
        println!("cargo::rerun-if-changed={}", src.display());
        return Ok(src);
    }
    let (supplied, folder) = ("imported/aarch64.rs", out.join("import"));
    println!("cargo::rerun-if-changed={supplied}");
    let src = folder.join("src");
    fs::create_dir_all(&src)?;
    fs::copy(supplied, src.join("own.rs"))?;
    let json = fs::read(dump("AArch64/AArch64.td".as_ref())?)?;
    let summary = isel_tablegen::import(&json, &folder, None)?;
    anyhow::ensure!(summary.errors.is_empty(), "{}", summary.errors.join("\n"));
    // Only the library is measured.
    fs::remove_file(src.join("main.rs"))?;
    Ok(src)
}
