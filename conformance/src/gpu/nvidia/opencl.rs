//! piglit's tests in the evaluator and as launches, as far as libclc and CUDA provide for them.

use std::path::Path;

use anyhow::{Context, Result};

use super::Ptx;
use super::launch::{Argument, Closeness, Expected, Launch, bytes_of};
use crate::gpu::header::{self, Section};
use crate::gpu::piglit::Program;

const MAX_THREADS: u32 = 1024;

/// The programs and tests that expect what OpenCL does not promise.
const MISTAKEN: [(&str, &str); 3] = [
    // `-cl-denorms-are-zero` only allows flushing, and clang leaves it out of the IR.
    ("amdgcn-f32-inline-immediates", "add integer 64"),
    // These expect a NaN of 4 / 0.
    ("fdiv-modifiers-f32", "fdiv 4.0, y"),
    ("fdiv-modifiers-f64", "fdiv 4.0, y"),
];

/// libclc leaves some of OpenCL's functions undefined for PTX, and knows no offset of the grid.
fn can_run(ptx: &Ptx, test: &Section) -> bool {
    !ptx.is_incomplete() && test.get("global_offset").is_none()
}

/// Runs the tests on integers, which must give their outputs, and counts them.
pub fn evaluate(program: &Program, ir: &Path, ptx: &Ptx) -> Result<usize> {
    program.evaluate_if(ir, |test| can_run(ptx, test))
}

pub fn launches(program: &Program, ptx: &Ptx) -> Result<Vec<Launch>> {
    let is_mistaken = |test: &Section| {
        MISTAKEN.contains(&(program.name.as_str(), test.get("name").unwrap_or_default()))
    };
    let is_wanted =
        |test: &&Section| can_run(ptx, test) && !test.has_images() && !is_mistaken(test);
    let tests = program.tests.iter().filter(is_wanted);
    tests.filter_map(|test| launch(test, ptx, program.spare_elements()).transpose()).collect()
}

fn launch(test: &Section, ptx: &Ptx, spare: usize) -> Result<Option<Launch>> {
    let (inputs, outputs) = (test.arguments("arg_in")?, test.arguments("arg_out")?);
    let kernel = test.get("kernel_name").context("the test names no kernel")?;
    let extent = |key| {
        let given = test.extent(key)?.unwrap_or_default();
        anyhow::Ok([0, 1, 2].map(|axis| given.get(axis).map_or(1, |&size| size as u32)))
    };
    let (all, threads, parameters) =
        (extent("global_size")?, extent("local_size")?, ptx.parameters_of(kernel)?);
    // A launch by CUDA has no way to pass an address in shared or constant memory.
    if parameters.contains(".shared")
        || parameters.contains(".const")
        || threads.into_iter().fold(1, u32::saturating_mul) > MAX_THREADS
        || inputs.iter().chain(&outputs).any(|it| it.element == "f16" || it.is_null())
    {
        return Ok(None);
    }
    let mut arguments = Vec::new();
    for position in 0..parameters.matches(".param").count() {
        let [input, output] =
            [&inputs, &outputs].map(|list| list.iter().find(|it| it.position == position));
        arguments.push(argument(input, output, spare)?);
    }
    let (name, blocks) = (
        test.get("name").unwrap_or(kernel).to_owned(),
        [0, 1, 2].map(|axis| all[axis] / threads[axis]),
    );
    Ok(Some(Launch { name, kernel: kernel.to_owned(), blocks, threads, arguments }))
}

fn argument(
    input: Option<&header::Argument>,
    output: Option<&header::Argument>,
    spare: usize,
) -> Result<Argument> {
    let either = input.or(output).context("the test lacks an argument")?;
    let (given, element_bytes) =
        (input.map(header::Argument::elements).transpose()?, either.element_bytes());
    let mut bytes =
        bytes_of(given.into_iter().flatten().map(Option::unwrap_or_default), element_bytes);
    let Some(length) = either.length else { return Ok(Argument::Value(bytes)) };
    bytes.resize((length + spare) * element_bytes, 0);
    let expected = |output: &header::Argument| {
        let closeness = match output.tolerance {
            _ if output.is_integer() => Closeness::SameBits,
            tolerance if tolerance.is_relative => Closeness::WithinUlps(tolerance.amount),
            tolerance => Closeness::Within(tolerance.amount),
        };
        anyhow::Ok(Expected {
            element_bytes: output.element_bytes(),
            elements: output.elements()?,
            closeness,
        })
    };
    Ok(Argument::Buffer(bytes, output.map(expected).transpose()?))
}
