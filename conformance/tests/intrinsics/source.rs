//! C with a function for each call of an intrinsic that clang takes.

use crate::header::{Intrinsic, Parameter};
use anyhow::{Result, ensure};
use isel_conformance::steps::Job;
use std::collections::BTreeSet;
use std::fs;

/// Of those that an intrinsic takes, the first, the middle and the last are tried.
const IMMEDIATES: [u8; 15] = [0, 1, 2, 3, 4, 7, 8, 12, 15, 16, 27, 31, 32, 63, 180];

#[derive(Clone, Copy)]
struct Call<'a> {
    intrinsic: &'a Intrinsic,
    immediate: u8,
}

/// The driver's letter for the lanes of a type.
fn lanes(ty: &str) -> char {
    const LETTERS: [(&str, char); 11] = [
        ("float16", 'H'),
        ("float32", 'S'),
        ("float64", 'D'),
        ("double", 'D'),
        ("float", 'S'),
        ("int8", 'b'),
        ("poly8", 'b'),
        ("int16", 'h'),
        ("poly16", 'h'),
        ("int32", 'w'),
        ("int64", 'l'),
    ];
    match ty {
        "__m128" | "__m256" => 'S',
        "__m128d" | "__m256d" => 'D',
        _ => LETTERS.iter().find(|own| ty.contains(own.0)).map_or('?', |own| own.1),
    }
}

impl Call<'_> {
    fn name(self) -> String {
        format!("call_{}_{}", self.intrinsic.name, self.immediate)
    }

    /// One line.
    fn definition(self) -> String {
        let Intrinsic { name, result, parameters } = self.intrinsic;
        let argument = |(index, parameter): (usize, &Parameter)| match parameter {
            Parameter::Value(ty) => format!("*({ty} *)(in + {})", 64 * index),
            Parameter::Pointer => "(void *)memory".to_owned(),
            Parameter::Immediate => self.immediate.to_string(),
        };
        let call = format!(
            "{name}({})",
            Vec::from_iter(parameters.iter().enumerate().map(argument)).join(", ")
        );
        let body = match &**result {
            "void" => call,
            _ => format!(
                "__auto_type result = {call}; __builtin_memcpy(out, &result, sizeof result)"
            ),
        };
        format!(
            "static int {}(unsigned char *out, unsigned char *in, unsigned char *memory) {{ {body}; return 1; }}\n",
            self.name()
        )
    }

    fn entry(self) -> String {
        let Intrinsic { name, result, parameters } = self.intrinsic;
        let letter = |(index, parameter): (usize, &Parameter)| match parameter {
            // The indices follow the address.
            _ if name.contains("gather")
                && index > 0
                && matches!(parameters[index - 1], Parameter::Pointer) =>
            {
                'x'
            }
            Parameter::Value(ty) => lanes(ty),
            _ => '?',
        };
        let letters: String =
            [lanes(result)].into_iter().chain(parameters.iter().enumerate().map(letter)).collect();
        format!("{{\"{name} {}\", \"{letters}\", {}}},\n", self.immediate, self.name())
    }
}

fn text(includes: &str, calls: &[Call]) -> String {
    let definitions: String = calls.iter().map(|call| call.definition()).collect();
    let entries: String = calls.iter().map(|call| call.entry()).collect();
    format!(
        "{includes}#line 1 \"call\"\n{definitions}#line 1 \"table\"\nconst struct {{ const char *name, *lanes; void *call; }} entries[] = {{\n{entries}{{0}}}};\n"
    )
}

/// Drops the calls that clang finds fault with. Gives whether there were any.
fn sift(job: &Job, flags: &str, includes: &str, calls: &mut Vec<Call>) -> Result<bool> {
    fs::write(job.file("calls.c"), text(includes, calls))?;
    let output = job
        .clang(flags)?
        .args(["-O0", "-ferror-limit=0", "-fno-caret-diagnostics", "calls.c"])
        .output()?;
    let errors = String::from_utf8_lossy(&output.stderr);
    let line = |error: &str| error.strip_prefix("call:")?.split(':').next()?.parse().ok();
    let faulty: BTreeSet<usize> = errors.lines().filter_map(line).collect();
    ensure!(output.status.success() == faulty.is_empty(), "{errors:.2000}");
    *calls = (1..).zip(&*calls).filter(|own| !faulty.contains(&own.0)).map(|own| *own.1).collect();
    Ok(!faulty.is_empty())
}

/// Writes `calls.c`.
pub fn write(job: &Job, flags: &str, includes: &str, intrinsics: &[Intrinsic]) -> Result<()> {
    let calls_of = |intrinsic| {
        let own: &Intrinsic = intrinsic;
        let has_any = own.parameters.iter().any(|own| matches!(own, Parameter::Immediate));
        IMMEDIATES[..if has_any { IMMEDIATES.len() } else { 1 }]
            .iter()
            .map(move |&immediate| Call { intrinsic, immediate })
    };
    let mut calls: Vec<Call> = intrinsics.iter().flat_map(calls_of).collect();
    sift(job, &format!("{flags} -fsyntax-only"), includes, &mut calls)?;
    let some = |all: &[Call<'_>]| BTreeSet::from([0, all.len() / 2, all.len() - 1]);
    let alike = calls.chunk_by(|a, b| a.intrinsic.name == b.intrinsic.name);
    let mut calls = alike.flat_map(|all| some(all).into_iter().map(|index| all[index])).collect();
    // Only when it makes code does clang notice a missing feature.
    while sift(job, &format!("{flags} -S -emit-llvm"), includes, &mut calls)? {}
    Ok(())
}
