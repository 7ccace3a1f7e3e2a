//! Wraps one instruction in a function that takes its operands from an area of memory, and leaves
//! its results there.

use fastrand::Rng;
use isel_conformance::Machine;
use isel_core::__private::{Argument, OperandInfo, Spelling, Tables};
use isel_core::machine::Role;
use isel_core::{Const, Target};

pub const AREA: usize = 256;
pub const SLOT: usize = 16;
pub const RESULTS: usize = 112;
/// This byte becomes 1 if the instruction branches.
pub const TAKEN: usize = 176;
/// Accesses go here, with bytes around them that must stay as they are.
pub const MEMORY: usize = 208;

/// What a machine adds. Its texts are lines of Machine IR, in which `%0` is the area's address.
pub struct Rig {
    pub machine: &'static Machine,
    pub target: &'static Target,
    pub attributes: &'static str,
    /// More fields of each function.
    pub fields: &'static str,
    pub prologue: &'static str,
    pub epilogue: &'static str,
    /// It goes to the block `{to}`.
    pub jump: &'static str,
    /// It sets the byte at `{at}` to 1.
    pub mark: &'static str,
    pub homes: &'static [Home],
    /// The opcode that gives the value of an operand of several parts. Other instructions get such
    /// an operand with only its first part.
    pub probe: &'static str,
    /// A value for a kind of immediate whose declaration allows more than the machine does.
    pub immediate: fn(&str, &mut Rng) -> Option<i64>,
    /// The instructions that only whole programs can exercise, and the classes whose instructions
    /// are left to them since a slot of the area is too small.
    pub left_to_programs: &'static [&'static str],
}

/// How the values of some classes or flags registers come from the area and go back.
pub struct Home {
    pub names: &'static [&'static str],
    /// It defines `%{r}` or the flags from the bytes at `{at}`. `%{r}1` and so on are spare.
    pub load: &'static str,
    /// It reads `%{r}`, which has the first of the classes, or the flags.
    pub store: &'static str,
    pub coding: Option<Coding>,
}

/// How flags stand in the area.
#[derive(Clone, Copy)]
pub struct Coding {
    /// The two words from which `load` makes these flags, if it can.
    pub encode: fn(u32) -> Option<[u32; 2]>,
    pub decode: fn(u32) -> u32,
}

pub const fn home(names: &'static [&'static str], load: &'static str, store: &'static str) -> Home {
    Home { names, load, store, coding: None }
}

impl Home {
    pub const fn coded(self, encode: fn(u32) -> Option<[u32; 2]>, decode: fn(u32) -> u32) -> Home {
        Home { coding: Some(Coding { encode, decode }), ..self }
    }
}

fn fill(text: &str, register: usize, offset: usize) -> String {
    text.replace("{r}", &register.to_string()).replace("{at}", &offset.to_string())
}

impl Rig {
    /// The name of an operand's class or flags register.
    pub fn place(&self, kind: OperandInfo) -> Option<&'static str> {
        match kind {
            OperandInfo::Register(class)
            | OperandInfo::Base(class)
            | OperandInfo::Fixed(_, class) => Some(self.target.class_name(class)),
            OperandInfo::Flags(register) => Some(self.target.register_name(register)),
            OperandInfo::Immediate(_) | OperandInfo::Label => None,
        }
    }

    pub fn home(&self, kind: OperandInfo) -> Option<&Home> {
        let name = self.place(kind)?;
        let home = self.homes.iter().find(|own| own.names.contains(&name));
        Some(home.unwrap_or_else(|| panic!("the rig cannot load `{name}`")))
    }

    /// The operands that an instruction's meaning has. One of several parts stands as its first.
    pub fn operands(&self, index: usize) -> Vec<OperandInfo> {
        let described = &self.target.description().instructions;
        let mut parts = Tables::of(self.target).instructions[index].operands.iter();
        let first = |compound: &Option<usize>| {
            let count = compound.map_or(1, |own| described[own].compounds.len());
            *Vec::from_iter(parts.by_ref().take(count))[0]
        };
        described[index].compounds.iter().map(first).collect()
    }

    pub fn results(&self, index: usize) -> &'static [OperandInfo] {
        let info = &Tables::of(self.target).instructions[index];
        if info.is_compound { &info.operands[..1] } else { info.results }
    }

    /// The bytes from one of an instruction's operands or results in the area to the next.
    pub fn slot(&self, index: usize) -> usize {
        let tables = Tables::of(self.target);
        let bytes = |kind: &OperandInfo| match *kind {
            OperandInfo::Register(class) => tables.classes[class.index()].bits as usize / 8,
            _ => 0,
        };
        self.operands(index).iter().chain(self.results(index)).map(bytes).fold(SLOT, usize::max)
    }

    /// The register that an operand always is.
    pub fn fixed(&self, index: usize, position: usize) -> Option<&'static str> {
        let info = &Tables::of(self.target).instructions[index];
        let is_varied = info.is_compound
            && self
                .place(info.operands[position])
                .is_some_and(|own| !self.left_to_programs.contains(&own));
        let described = &self.target.description().instructions[index];
        described.default_registers[position].as_deref().filter(|_| !is_varied)
    }

    /// The parts of an operand after its first, at their defaults.
    fn other_parts(&self, compound: usize) -> impl Iterator<Item = String> {
        let described = &self.target.description().instructions[compound];
        let defaults = described.defaults.iter().zip(&described.default_registers).skip(1);
        defaults.map(|default| match default {
            (Some(number), _) => number.to_string(),
            (_, register) => format!("${}", register.as_deref().unwrap_or("noreg")),
        })
    }

    pub fn spelling(&self, index: usize) -> Option<Spelling> {
        let mut all = Tables::of(self.target).llc.forms.iter();
        all.find(|own| own.0 as usize == index).map(|own| own.1)
    }

    /// The body of a function. `immediates` has a value at the position of each immediate operand.
    pub fn body(&self, index: usize, immediates: &[i64]) -> String {
        let tables = Tables::of(self.target);
        let info = &tables.instructions[index];
        let described = &self.target.description().instructions[index];
        let (mut before, mut flags, mut after) = (Vec::new(), Vec::new(), Vec::new());
        let (mut copied_in, mut copied_out) = (Vec::new(), Vec::new());
        let (mut results, mut operands, mut implicit) = (Vec::new(), Vec::new(), Vec::new());
        for (position, &kind) in self.results(index).iter().enumerate() {
            let (Some(name), Some(home)) = (self.place(kind), self.home(kind)) else { continue };
            let (own, copy) = (30 + position, 40 + position);
            let store = fill(home.store, copy, RESULTS + position * self.slot(index));
            if let OperandInfo::Flags(_) = kind {
                implicit.push(format!("implicit-def ${name}"));
                after.insert(0, store);
            } else if let OperandInfo::Fixed(register, _) = kind {
                let register = self.target.register_name(register);
                implicit.push(format!("implicit-def ${register}"));
                copied_out.push(format!("%{copy}:{} = COPY ${register}", home.names[0]));
                after.push(store);
            } else {
                results.push(format!("%{own}:{name}"));
                after.extend([format!("%{copy}:{} = COPY %{own}", home.names[0]), store]);
            }
        }
        for (position, kind) in self.operands(index).into_iter().enumerate() {
            let (name, loaded, copy) =
                (self.place(kind).unwrap_or(""), 10 + position, 20 + position);
            let fixed = self.fixed(index, position);
            let home = fixed.is_none().then(|| self.home(kind)).flatten();
            let load = home.map(|home| fill(home.load, loaded, position * self.slot(index)));
            match (kind, fixed) {
                (_, Some("undef")) => operands.push(format!("undef %{copy}:{name}")),
                (_, Some(register)) => operands.push(format!("${register}")),
                (OperandInfo::Register(_) | OperandInfo::Base(_), _) => {
                    before.extend(
                        load.into_iter().chain([format!("%{copy}:{name} = COPY %{loaded}")]),
                    );
                    operands.push(format!("%{copy}"));
                    operands.extend(
                        described.compounds[position]
                            .into_iter()
                            .flat_map(|own| self.other_parts(own)),
                    );
                }
                (OperandInfo::Immediate(field), _) => {
                    let field = &tables.fields[field as usize];
                    let value = Const::new(immediates[position], field.ty.bits());
                    operands.extend(field.encode.is_empty().then(|| spelled(field.ty, value)));
                    let encoded = field.encode.iter().map(|own| own(&[Argument::Const(value)]));
                    operands.extend(encoded.map(|number| number.to_string()));
                }
                (OperandInfo::Fixed(register, _), _) => {
                    let register = self.target.register_name(register);
                    before.extend(load);
                    copied_in.push(format!("${register} = COPY %{loaded}"));
                    implicit.push(format!("implicit ${register}"));
                }
                (OperandInfo::Label, _) => operands.push("%bb.2".to_owned()),
                (OperandInfo::Flags(_), _) => {
                    flags.extend(load);
                    implicit.push(format!("implicit ${name}"));
                }
            }
        }
        for &(register, role) in info.implicit {
            let role = if role == Role::ImplicitUse { "implicit" } else { "implicit-def dead" };
            implicit.push(format!("{role} ${}", self.target.register_name(register)));
        }
        let endings = tables.llc.endings.iter().filter(|own| own.1.contains(&(index as u16)));
        operands.extend(endings.map(|own| own.0.to_owned()).filter(|own| !own.is_empty()));
        let mut moved = || implicit.remove(0).replace("implicit-", "").replace("implicit ", "");
        match self.spelling(index) {
            Some(Spelling::RegisterFirst) => results.push(moved().replace("def ", "")),
            Some(Spelling::RegisterLast) => operands.push(moved()),
            _ => {}
        }
        let assignment =
            if results.is_empty() { String::new() } else { results.join(", ") + " = " };
        let opcode = if info.is_compound { self.probe } else { info.name };
        let line = format!("{assignment}{opcode} {}", [operands, implicit].concat().join(", "));
        let code = [before, flags, copied_in, vec![line], copied_out, after].concat().join("\n");
        let Rig { prologue, epilogue, .. } = self;
        let (jump, mark) = (self.jump.replace("{to}", "%bb.1"), fill(self.mark, 50, TAKEN));
        let taken = format!("bb.2:\n{mark}\n{epilogue}");
        match info.kind.is_terminator() {
            false => format!("bb.0:\n{prologue}\n{code}\n{epilogue}"),
            true if jump.split(' ').next() == Some(info.name) => {
                format!("bb.0:\n{prologue}\n{code}\n{taken}")
            }
            true => format!("bb.0:\n{prologue}\n{code}\n{jump}\nbb.1:\n{epilogue}\n{taken}"),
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
                "---\nname: {name}\ntracksRegLiveness: true\nnoPhis: false\n{}\nbody: |\n  {}\n...\n",
                self.fields,
                body.replace('\n', "\n  ")
            )
        };
        text.extend(names.zip(bodies).map(document));
        text
    }
}

fn spelled(ty: isel_core::Type, value: Const) -> String {
    match ty.bits() {
        _ if !ty.is_float() => value.signed().to_string(),
        32 => {
            format!("float 0x{:016X}", (f32::from_bits(value.unsigned() as u32) as f64).to_bits())
        }
        _ => format!("double 0x{:016X}", value.unsigned()),
    }
}
