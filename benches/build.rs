//! Copies each target's sources into this crate, and adds its byte table and its ISLE matcher.
//! Standing beside the guards, all three matchers can inline them.

fn main() -> anyhow::Result<()> {
    use anyhow::anyhow;
    use cranelift_isle::codegen::CodegenOptions;
    use isel_baselines::{Sources, isle, table};
    use std::fs;
    use std::path::Path;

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
        let (original, copy) =
            (format!("../targets/{}/src", name.replace('_', "-")), Path::new(&out).join(name));
        println!("cargo::rerun-if-changed={original}");
        let sources = Sources::read(original.as_ref())?;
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
