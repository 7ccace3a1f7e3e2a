//! What LLVM 19's own descriptions say of a target's instructions and registers.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_json::value::RawValue;

use crate::cache::{cached, read, remembered};
use crate::debian::llvm_descriptions;
use crate::tool::{Tool, run};

const TBLGEN: Tool = Tool::new("llvm-tblgen-19", "llvm-19");

/// Registers have their names in lower case.
pub type Registers = BTreeSet<String>;

#[derive(Serialize, Deserialize)]
pub struct Machine {
    pub instructions: BTreeMap<String, Instruction>,
    pub registers: BTreeMap<String, Register>,
    /// The registers of each mask, by its name in lower case.
    pub preserved: BTreeMap<String, Registers>,
}

/// Positions count the results, and then the operands, as MIR has them.
#[derive(Default, PartialEq, Serialize, Deserialize)]
pub struct Instruction {
    /// A result, and the operand that it is tied to.
    pub ties: BTreeSet<(usize, usize)>,
    pub early: BTreeSet<usize>,
    pub reads: Registers,
    pub writes: Registers,
}

#[derive(Serialize, Deserialize)]
pub struct Register {
    pub number: u32,
    pub parts: Registers,
}

/// The JSON of a description. `file` is in LLVM's `lib/Target`, or has an absolute path.
pub fn dump(file: &Path) -> Result<PathBuf> {
    let root = llvm_descriptions()?;
    let file = root.join("lib/Target").join(file);
    cached("records.json", (&file, read(&file)?), |json| {
        let mut tblgen = TBLGEN.command()?;
        tblgen.current_dir(&root).args(["--dump-json", "-Iinclude", "-I"]).args(file.parent());
        run(tblgen.arg(&file).arg("-o").arg(json)).map(drop)
    })
}

/// `folder` is the target's in `lib/Target`, and `file` its top description.
pub fn machine(folder: &str, file: &str) -> Result<Machine> {
    remembered("tablegen", (folder, file, include_str!("tablegen.rs")), || {
        let json = read(&dump(&Path::new(folder).join(file))?)?;
        Records(serde_json::from_slice(&json)?).machine()
    })
}

/// Few of them are needed, so each is parsed when it is.
struct Records<'a>(HashMap<String, &'a RawValue>);

/// The fields of a record that matter here.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
struct Record {
    out_operand_list: Value,
    in_operand_list: Value,
    #[serde(rename = "MIOperandInfo")]
    operand_parts: Value,
    constraints: Value,
    uses: Value,
    defs: Value,
    #[serde(rename = "HWEncoding")]
    encoding: Value,
    sub_regs: Value,
    save_list: Value,
    other_preserved: Value,
}

fn members(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn names(list: &Value) -> Registers {
    members(list).filter_map(|member| member["def"].as_str()).map(str::to_lowercase).collect()
}

impl Records<'_> {
    fn get<T: for<'de> Deserialize<'de>>(&self, name: &str) -> Result<T> {
        Ok(serde_json::from_str(
            self.0.get(name).with_context(|| format!("no record is named {name}"))?.get(),
        )?)
    }

    fn machine(&self) -> Result<Machine> {
        let classes: HashMap<String, Vec<String>> = self.get("!instanceof")?;
        let all = |class: &str| {
            classes[class].iter().map(|name| anyhow::Ok((name, self.get::<Record>(name)?)))
        };
        let mut machine = Machine {
            instructions: BTreeMap::new(),
            registers: BTreeMap::new(),
            preserved: BTreeMap::new(),
        };
        for found in all("Instruction") {
            let (name, record) = found?;
            machine
                .instructions
                .insert(name.clone(), self.instruction(&record).context(name.clone())?);
        }
        for found in all("Register") {
            let (name, record) = found?;
            let bits = members(&record.encoding)
                .zip(0..)
                .map(|(bit, position)| (bit.as_u64().unwrap_or(0) as u32) << position);
            machine.registers.insert(
                name.to_lowercase(),
                Register { number: bits.sum(), parts: names(&record.sub_regs) },
            );
        }
        for found in all("CalleeSavedRegs") {
            let (name, record) = found?;
            // Some masks that no target here uses have operators that `set` does not know.
            if let (Ok(saved), Ok(others)) =
                (self.set(&record.save_list), self.set(&record.other_preserved))
            {
                machine.preserved.insert(name.to_lowercase(), &saved | &others);
            }
        }
        Ok(machine)
    }

    fn set(&self, value: &Value) -> Result<Registers> {
        let arguments: Vec<&Value> = members(&value["args"]).map(|pair| &pair[0]).collect();
        Ok(match (value["def"].as_str(), value["operator"]["def"].as_str(), &arguments[..]) {
            _ if value.is_null() => Registers::new(),
            (Some(name), ..) => match self.get::<Record>(name)?.save_list {
                Value::Null => [name.to_lowercase()].into(),
                list => self.set(&list)?,
            },
            (_, Some("add"), _) => arguments
                .iter()
                .try_fold(Registers::new(), |all, part| anyhow::Ok(&all | &self.set(part)?))?,
            (_, Some("sequence"), [Value::String(pattern), first, last]) => {
                let [first, last] = [first, last].map(|end| end.as_u64().unwrap_or(0));
                let name = |number: u64| {
                    pattern.to_lowercase().replace("%u", "%d").replace("%d", &number.to_string())
                };
                (first.min(last)..=first.max(last)).map(name).collect()
            }
            _ => bail!("{value} is no set of registers"),
        })
    }

    /// The position of each name that an operand, or a part of one, has.
    fn positions(&self, record: &Record) -> Result<HashMap<String, usize>> {
        let (mut positions, mut next) = (HashMap::new(), 0);
        for operand in members(&record.out_operand_list["args"])
            .chain(members(&record.in_operand_list["args"]))
        {
            let (kind, name) = (&operand[0], operand[1].as_str().unwrap_or_default());
            let declared = kind["def"]
                .as_str()
                .or(kind["operator"]["def"].as_str())
                .context("an operand has no kind")?;
            let parts = self.get::<Record>(declared)?.operand_parts;
            positions.insert(name.to_owned(), next);
            for (list, prefix) in [(&parts, format!("{name}.")), (kind, String::new())] {
                let named = (next..).zip(members(&list["args"]));
                positions.extend(
                    named.filter_map(|(at, part)| {
                        Some((format!("{prefix}{}", part[1].as_str()?), at))
                    }),
                );
            }
            next += members(&parts["args"]).count().max(1);
        }
        Ok(positions)
    }

    fn instruction(&self, record: &Record) -> Result<Instruction> {
        let mut instruction = Instruction {
            reads: names(&record.uses),
            writes: names(&record.defs),
            ..Instruction::default()
        };
        let constraints = record.constraints.as_str().unwrap_or_default();
        if constraints.trim().is_empty() {
            return Ok(instruction);
        }
        let positions = self.positions(record)?;
        let position = |name: &str| {
            positions
                .get(name.trim().trim_start_matches('$'))
                .copied()
                .with_context(|| format!("no operand is named {name}"))
        };
        for constraint in constraints.split(',').map(str::trim).filter(|text| !text.is_empty()) {
            if let Some((a, b)) = constraint.split_once('=') {
                let (a, b) = (position(a)?, position(b)?);
                instruction.ties.insert((a.min(b), a.max(b)));
            } else {
                instruction.early.insert(position(constraint.trim_start_matches("@earlyclobber"))?);
            }
        }
        Ok(instruction)
    }
}
