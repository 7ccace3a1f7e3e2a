//! The hardware fills the registers that llc derives from a kernel's attributes, whatever the MIR says.

use std::collections::BTreeMap;
use std::fs;

use anyhow::{Result, bail, ensure};
use isel_conformance::gpu::{AMDGCN, Selection};
use isel_conformance::tool::run;

use crate::CPU;

const KERNELS: usize = 200;
const INPUTS: &str = "dispatch-ptr queue-ptr implicitarg-ptr dispatch-id lds-kernel-id \
    flat-scratch-init workgroup-id-x workgroup-id-y workgroup-id-z cluster-id-x cluster-id-y \
    cluster-id-z workitem-id-x workitem-id-y workitem-id-z hostcall-ptr heap-ptr";
const PARAMETERS: [&str; 4] = ["", "i32", "{}", "i8, <3 x i32>"];

/// For each kernel, the scalar register of each input.
fn scalar_inputs(mir: &str) -> Vec<BTreeMap<String, String>> {
    let inputs = |function: &str| {
        let words: Vec<_> =
            function.split([' ', '\n', '{', ',']).filter(|it| !it.is_empty()).collect();
        let input = |words: &[&str]| match *words {
            [name, "reg:", register] if name.ends_with(':') && register.contains("sgpr") => {
                Some((name.to_owned(), register.to_owned()))
            }
            _ => None,
        };
        words.windows(3).filter_map(input).collect()
    };
    mir.split("\nname:").skip(1).map(inputs).collect()
}

pub fn each_input_is_where_llc_puts_it() -> Result<()> {
    let mut random = fastrand::Rng::with_seed(1);
    let mut kernel = |index: usize| {
        let denied = INPUTS.split(' ').filter(|_| random.bool());
        let attributes: String = denied.map(|input| format!(" \"amdgpu-no-{input}\"")).collect();
        let parameters = PARAMETERS[index % PARAMETERS.len()];
        format!("define amdgpu_kernel void @k{index}({parameters}){attributes} {{ ret void }}\n")
    };
    let kernels: Vec<String> = (0..KERNELS).map(&mut kernel).collect();
    for triple in ["amdgcn-amd-amdhsa", "amdgcn-mesa-mesa3d"] {
        let ir = AMDGCN.folder(CPU)?.join("launches.ll");
        fs::write(&ir, format!("target triple = \"{triple}\"\n{}", kernels.concat()))?;
        let own = match AMDGCN.select(&ir, CPU, "launches")? {
            Selection::Selected { mir, .. } => scalar_inputs(&fs::read_to_string(mir)?),
            Selection::Refused(error) => bail!("{}:{error}", ir.display()),
        };
        let theirs = run(AMDGCN.llc(CPU)?.args(["-stop-after=amdgpu-isel", "-o", "-"]).arg(&ir))?;
        let theirs = scalar_inputs(&String::from_utf8(theirs)?);
        ensure!(own.len() == KERNELS && theirs.len() == KERNELS, "kernels are missing");
        for (kernel, (own, theirs)) in kernels.iter().zip(own.iter().zip(&theirs)) {
            ensure!(
                !own.is_empty() && own == theirs,
                "{kernel}has {own:?}, but with llc {theirs:?}"
            );
        }
    }
    Ok(())
}
