//! Wraps one instruction in a function that takes its operands from an area of memory, and leaves
//! its results there.

use isel_conformance::Machine;
use isel_core::__private::{Argument, OperandInfo, Tables};
use isel_core::machine::{Operand, Role};
use isel_core::{Class, Const, Target};

pub const AREA: usize = 256;
pub const SLOT: usize = 16;
pub const RESULTS: usize = 112;
/// This byte becomes 1 if the instruction branches.
pub const TAKEN: usize = 176;
/// Accesses go here, with bytes around them that must stay as they are.
pub const MEMORY: usize = 208;

/// What a machine adds: lines of Machine IR, given a register, its class and width, and an offset.
pub struct Rig {
    pub machine: &'static Machine,
    pub target: &'static Target,
    pub attributes: &'static str,
    pub prologue: &'static str,
    pub epilogue: &'static str,
    pub jump: &'static str,
    pub load: fn(usize, &str, u32, usize) -> String,
    pub store: fn(usize, &str, u32, usize) -> String,
    /// A class of the same registers that loads and stores take.
    pub plain_class: fn(&str, u32) -> String,
    pub set_flags: fn(usize) -> String,
    pub store_flags: fn(usize) -> String,
    pub mark: fn(usize) -> String,
    /// The largest value for a small immediate that declares no range.
    pub largest_code: i64,
    /// The instructions that only whole programs can exercise.
    pub left_to_programs: &'static [&'static str],
    /// Classes whose instructions are left to programs too, since a slot of the area is too small.
    pub tuples: &'static [&'static str],
}

impl Rig {
    fn class(&self, class: Class) -> (&'static str, String, u32) {
        let (name, bits) = (self.target.class_name(class), self.target.class_bits(class));
        (name, (self.plain_class)(name, bits), bits)
    }

    /// The body of a function. `immediates` has a value at the position of each immediate operand.
    pub fn body(&self, index: usize, immediates: &[i64]) -> String {
        let tables = Tables::of(self.target);
        let info = &tables.instructions[index];
        let (mut before, mut flags, mut after) = (Vec::new(), Vec::new(), Vec::new());
        let (mut results, mut operands, mut implicit) = (Vec::new(), Vec::new(), Vec::new());
        for (position, &operand) in info.operands.iter().enumerate() {
            match operand {
                OperandInfo::Register(class) | OperandInfo::Base(class) => {
                    let ((name, plain, bits), loaded, copy) =
                        (self.class(class), 10 + position, 20 + position);
                    before.extend([
                        (self.load)(loaded, &plain, bits, position * SLOT),
                        format!("%{copy}:{name} = COPY %{loaded}"),
                    ]);
                    operands.push(format!("%{copy}"));
                }
                OperandInfo::Immediate(field) => {
                    let field = &tables.fields[field as usize];
                    let value = Const::new(immediates[position], field.ty.bits());
                    operands.extend(field.encode.is_empty().then(|| value.signed().to_string()));
                    operands.extend(
                        field
                            .encode
                            .iter()
                            .map(|encode| encode(&[Argument::Const(value)]).to_string()),
                    );
                }
                OperandInfo::Label => operands.push("%bb.2".to_owned()),
                OperandInfo::Flags(register) => {
                    flags.push((self.set_flags)(position * SLOT));
                    implicit.push(format!("implicit ${}", self.target.register_name(register)));
                }
            }
        }
        for (position, &result) in info.results.iter().enumerate() {
            let offset = RESULTS + position * SLOT;
            if let OperandInfo::Register(class) = result {
                let ((name, plain, bits), own, copy) =
                    (self.class(class), 30 + position, 40 + position);
                results.push(format!("%{own}:{name}"));
                after.extend([
                    format!("%{copy}:{plain} = COPY %{own}"),
                    (self.store)(copy, &plain, bits, offset),
                ]);
            } else if let OperandInfo::Flags(register) = result {
                implicit.push(format!("implicit-def ${}", self.target.register_name(register)));
                after.insert(0, (self.store_flags)(offset));
            }
        }
        for operand in info.implicit {
            if let Operand::Physical(register, role) = *operand {
                let role = if role == Role::ImplicitUse { "implicit" } else { "implicit-def dead" };
                implicit.push(format!("{role} ${}", self.target.register_name(register)));
            }
        }
        let assignment =
            if results.is_empty() { String::new() } else { results.join(", ") + " = " };
        let line =
            format!("{assignment}{} {}", info.name, [operands, implicit].concat().join(", "));
        let code = [before, flags, vec![line], after].concat().join("\n");
        let Rig { prologue, epilogue, jump, .. } = self;
        let taken = format!("bb.2:\n{}\n{epilogue}", (self.mark)(TAKEN));
        match info.is_terminator {
            false => format!("bb.0:\n{prologue}\n{code}\n{epilogue}"),
            true if info.name == *jump => format!("bb.0:\n{prologue}\n{code}\n{taken}"),
            true => format!("bb.0:\n{prologue}\n{code}\n{jump} %bb.1\nbb.1:\n{epilogue}\n{taken}"),
        }
    }

    /// A module with these functions, and a table of them.
    pub fn module(&self, bodies: &[String]) -> String {
        let names = (0..bodies.len()).map(|index| format!("f{index}"));
        let table: Vec<String> = names.clone().map(|name| format!("ptr @{name}")).collect();
        let mut text = format!(
            "--- |\n  @functions = constant [{} x ptr] [{}]\n",
            bodies.len(),
            table.join(", ")
        );
        text.extend(
            names
                .clone()
                .map(|name| format!("  define void @{name}(ptr %area) #0 {{ unreachable }}\n")),
        );
        text += &format!("  attributes #0 = {{ nounwind {} }}\n...\n", self.attributes);
        let document = |(name, body): (String, &String)| {
            format!(
                "---\nname: {name}\ntracksRegLiveness: true\nnoPhis: false\nbody: |\n  {}\n...\n",
                body.replace('\n', "\n  ")
            )
        };
        text.extend(names.zip(bodies).map(document));
        text
    }
}
