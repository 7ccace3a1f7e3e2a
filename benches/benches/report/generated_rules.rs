//! A target with any number of random rules, written as a person's would be: a file for each root
//! operation, patterns of two to four operations, immediates with ranges, and some guards.

use anyhow::Result;
use fastrand::Rng;
use std::collections::{BTreeSet, HashSet};
use std::fmt::Write;
use std::fs;
use std::path::Path;

const COMMUTATIVE: [&str; 6] = ["add", "mul", "and", "or", "xor", "smin"];
const ORDERED: [&str; 6] = ["sub", "shl", "srl", "sra", "rotl", "rotr"];
const UNARY: [&str; 4] = ["abs", "ctpop", "ctlz", "bswap"];
const TYPES: [&str; 2] = ["i32", "i64"];
const GUARDS: [&str; 4] = ["is_low_mask()", "is_power_of_two()", "is_run()", "fits_unsigned(5)"];

/// A pattern, with `_` for each value and `?` for each constant. Patterns that differ only by
/// commutation have the same text.
fn pattern(random: &mut Rng, operations: usize) -> String {
    if operations == 0 {
        return "_".to_owned();
    }
    let Some(op) = COMMUTATIVE.iter().chain(&ORDERED).nth(random.usize(..16)) else {
        return format!("{}({})", UNARY[random.usize(..4)], pattern(random, operations - 1));
    };
    // The builder puts constants on the right, and makes a sum of a difference with one.
    if *op != "sub" && random.usize(..3) == 0 {
        let constant =
            if random.usize(..3) == 0 { random.usize(2..6).to_string() } else { "?".into() };
        return format!("{op}({}, {constant})", pattern(random, operations - 1));
    }
    let left = random.usize(..operations);
    let mut operands = [pattern(random, left), pattern(random, operations - 1 - left)];
    if COMMUTATIVE.contains(op) {
        operands.sort_by_key(|own| without_numbers(own));
    }
    format!("{op}({})", operands.join(", "))
}

fn without_numbers(pattern: &str) -> String {
    pattern.replace(|c: char| c.is_ascii_digit(), "?")
}

/// Names each `marker` in a pattern, and gives the names.
fn name_each(pattern: &mut String, marker: char, keyword: &str, prefix: &str) -> Vec<String> {
    let names: Vec<_> =
        (0..pattern.matches(marker).count()).map(|n| format!("{prefix}{n}")).collect();
    for name in &names {
        *pattern = pattern.replacen(marker, &format!("{keyword}{name}"), 1);
    }
    names
}

/// Writes the `src` folder of a crate.
pub fn write(rules: usize, src: &Path) -> Result<()> {
    let roots = [&COMMUTATIVE[..], &ORDERED, &UNARY].concat();
    let (mut random, mut seen) = (Rng::with_seed(1), HashSet::new());
    let (mut sets, mut instructions) = (vec![String::new(); roots.len()], BTreeSet::new());
    while seen.len() < rules {
        let (ty, operations) = (TYPES[random.usize(..2)], [2, 2, 3, 3, 3, 4][random.usize(..6)]);
        let mut pattern = pattern(&mut random, operations);
        // A rule for any constant would take all that one for a certain constant does.
        if !seen.insert((ty, without_numbers(&pattern))) {
            continue;
        }
        let values = name_each(&mut pattern, '_', "", "x");
        let constants = name_each(&mut pattern, '?', "const ", "c");
        let guard = match constants.first().filter(|_| random.usize(..3) == 0) {
            Some(constant) => format!("if {constant}.{}", GUARDS[random.usize(..4)]),
            None => String::new(),
        };
        let name =
            format!("I{}_{}_{ty}_{}", values.len(), constants.len(), random.usize(..=rules / 100));
        let registers = values.iter().map(|value| format!("{value}: r_{ty}"));
        let operands =
            registers.chain(constants.iter().map(|constant| format!("{constant}: Short_{ty}")));
        instructions.insert(format!(
            "inst {name}({}) -> r_{ty};\n",
            operands.collect::<Vec<_>>().join(", ")
        ));
        let set = roots.iter().take_while(|root| !pattern.starts_with(&format!("{root}("))).count();
        let (number, operands) = (seen.len(), [values, constants].concat().join(", "));
        writeln!(sets[set], "rule r{number}: {pattern}: {ty} {guard} => {name}({operands});")?;
    }
    let mut machine = String::new();
    for ty in TYPES {
        writeln!(machine, "class r_{ty}: [{ty}];\nimm Short_{ty}: {ty} in -2048..=2047;")?;
    }
    machine.extend(instructions);
    let (mut modules, mut paths) = (String::new(), String::new());
    fs::create_dir_all(src)?;
    for (name, items) in [("machine", &machine)].into_iter().chain(roots.into_iter().zip(&sets)) {
        fs::write(
            src.join(format!("{name}.rs")),
            format!("isel_macros::patterns! {{ set_{name}:\n{items}}}\n"),
        )?;
        writeln!(modules, "mod {name};")?;
        write!(paths, "{name}::set_{name}, ")?;
    }
    let target =
        format!("#[under_construction] pub static GENERATED = \"generated\" {{ {paths} }}");
    Ok(fs::write(src.join("lib.rs"), format!("{modules}isel_macros::target! {{ {target} }}\n"))?)
}
