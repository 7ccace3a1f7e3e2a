//! Functions of one operation each, which together select every opcode that no intrinsic does.

use std::collections::BTreeSet;
use std::fs;

use anyhow::{Result, bail, ensure};
use isel_conformance::gpu::nvidia::templates::{self, Template};
use isel_conformance::gpu::nvidia::{CPU, Ptx};
use isel_conformance::gpu::{NVPTX, Opcodes, Selection, cases};
use isel_core::__private::{Spelling, Tables};

const FLUSHES: &str = r#""denormal-fp-math-f32"="preserve-sign,preserve-sign""#;

/// The MIR, and its opcodes with the templates of its inline PTX.
fn selected(selection: Selection) -> Result<(std::path::PathBuf, Opcodes)> {
    let (mir, mut opcodes) = match selection {
        Selection::Selected { mir, opcodes } => (mir, opcodes),
        Selection::Refused(error) => bail!("{error}"),
    };
    let text = fs::read_to_string(&mir)?;
    let templates = text.split("INLINEASM &\"").skip(1).filter_map(|rest| rest.split('"').next());
    opcodes.extend(templates.map(str::to_owned));
    Ok((mir, opcodes))
}

pub fn each_opcode_is_selected_and_assembled() -> Result<()> {
    let mut text = "target triple = \"nvptx64-nvidia-cuda\"\n".to_owned();
    for (index, Template { operand: ty, result, body }) in templates::all().into_iter().enumerate()
    {
        let cells = "ptr %cell0, ptr addrspace(1) %cell1, ptr addrspace(3) %cell3";
        let parameters = format!("{ty} %a, {ty} %b, {ty} %c, i1 %p, {cells}");
        let rest = format!("{{\n{body}\nret {result} %r\n}}\n");
        text += &format!("define {result} @f{index}({parameters}) {rest}");
        if body.contains("float") {
            text += &format!("define {result} @flushing{index}({parameters}) {FLUSHES} {rest}");
        }
    }
    let ir = NVPTX.folder(CPU)?.join("operations.ll");
    fs::write(&ir, text)?;
    let (mir, mut opcodes) = selected(NVPTX.select(&ir, CPU, "operations")?)?;
    Ptx::finish(&mir)?.assemble()?;

    // Other tests assemble these.
    opcodes.extend(
        selected(NVPTX.select(&crate::intrinsics::write_module("listed")?.0, CPU, "listed")?)?.1,
    );
    for case in cases::cases(&NVPTX)? {
        opcodes.extend(selected(cases::select(&NVPTX, &case.file, CPU, "listed")?)?.1);
    }
    let tables = Tables::of(&isel_nvptx::NVPTX);
    let mut declared: Vec<_> = tables.instructions.iter().map(|it| it.name).collect();
    for &(index, spelling) in tables.llc.forms {
        if let Spelling::Assembly(template) = spelling {
            declared[index as usize] = template;
        }
    }
    let missing: BTreeSet<&str> =
        declared.into_iter().filter(|&name| !opcodes.contains(name)).collect();
    ensure!(missing.is_empty(), "no input selects {missing:?}");
    println!("{} opcodes are selected", opcodes.len());
    Ok(())
}
