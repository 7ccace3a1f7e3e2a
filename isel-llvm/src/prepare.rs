//! What llc must be told to run its passes on a GPU's IR, and the module that they leave.

use crate::Module;
use crate::error::Offset;
use isel_core::__private::LlcPasses;
use std::collections::HashMap;
use std::io::Write;

/// The builder lowers wide divisions and conversions itself. llc's conversions are wrong where
/// the integer is too large for the float.
const NO_WIDE_EXPANSIONS: [&str; 2] =
    ["-expand-div-rem-bits=1000000", "-expand-fp-convert-bits=1000000"];

/// One run of llc, from its standard input to its standard output.
pub struct Preparation {
    /// Its arguments, unless the module shows that it is prepared already.
    pub flags: Option<Vec<String>>,
    /// The module, with each line where it was.
    pub input: Vec<u8>,
}

impl Preparation {
    /// Gives nothing if the module's target takes IR as it is.
    pub fn of(module: &Module) -> Option<Preparation> {
        let (target, machine) = (module.target(), &module.machine);
        let LlcPasses { flags, traces } = target.device().llc_passes?;
        let cpu = module.options.cpu.as_deref().or(target.cpus().next());
        let mut all = vec![format!("-mtriple={}", machine.triple.text)];
        all.extend(cpu.map(|cpu| format!("-mcpu={cpu}")));
        all.extend(NO_WIDE_EXPANSIONS.iter().chain(flags).map(|&flag| flag.to_owned()));
        let is_trace = |name: String| traces.iter().any(|start| name.starts_with(start));
        let is_prepared = module.contents.symbols.iter().any(|it| is_trace(it.name.to_string()));
        Some(Preparation { flags: (!is_prepared).then_some(all), input: with_overrides(module) })
    }

    /// The IR in the first document of what llc printed.
    pub fn module_in(mir: &[u8]) -> Option<Vec<u8>> {
        let mut module = Vec::new();
        for line in mir.strip_prefix(b"--- |\n")?.split_inclusive(|&byte| byte == b'\n') {
            if line == b"...\n" {
                return Some(module);
            }
            module.extend_from_slice(line.strip_prefix(b"  ").unwrap_or(line));
        }
        None
    }
}

/// llc's `-mcpu` yields to a function's own attribute, so the options go into a last group of each.
fn with_overrides(module: &Module) -> Vec<u8> {
    let Module { text, contents, machine, .. } = module;
    // llc takes no byte-order mark.
    let start = text.len() - text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text).len();
    if !machine.overrides_attributes() {
        return text[start..].to_vec();
    }
    let first_group = contents.groups.keys().max().map_or(0, |&last| last as u64 + 1);
    let (mut out, mut groups, mut numbers) = (Vec::new(), Vec::new(), HashMap::new());
    let mut done = start as Offset;
    for definition in &contents.definitions {
        let group = machine.cpu_and_features(&contents.prototype_of(definition).attributes);
        let next = first_group + numbers.len() as u64;
        let number = numbers.entry(group).or_insert_with_key(|(cpu, features)| {
            let attributes = format!(r#""target-cpu"="{cpu}" "target-features"="{features}""#);
            _ = write!(groups, "\nattributes #{next} = {{ {attributes} }}");
            next
        });
        out.extend_from_slice(&text[done as usize..definition.attributes_end as usize]);
        _ = write!(out, " #{number} ");
        done = definition.attributes_end;
    }
    [&out, &text[done as usize..], &groups].concat()
}
