//! The first document: the input's own text, with stubs for the bodies of its functions.

use super::expressible::survives_assembly;
use super::text::{Escaped, Hex, Word, put};
use super::variadic;
use crate::Module;
use crate::error::Offset;
use crate::module::{Definition, Omission, StackGuard};
use crate::read::{FunctionFlags, Lexer, Name};
use isel_core::__private::{Spelling, Tables};
use isel_core::machine::Role;
use isel_core::{Opcode, Register};
use std::ops::Range;

const ROLES: [Role; 5] =
    [Role::Use, Role::Def, Role::ImplicitUse, Role::ImplicitDef, Role::Clobber];

/// How MIR refers to what the module and its target declare.
pub struct Spellings {
    /// By the numbers that the core knows them by: symbols, then block addresses.
    pub(super) globals: Vec<Word>,
    /// The IR block of each block address.
    pub(super) blocks: Vec<Vec<u8>>,
    pub(super) opcodes: Vec<Word>,
    /// For each opcode: its form, and whether that or the opcode needs special care.
    pub(super) forms: Vec<Spelling>,
    pub(super) endings: Vec<&'static str>,
    pub(super) is_unusual: Vec<bool>,
    pub(super) pinned: Option<Register>,
    /// Inline assembly cannot name some symbol.
    pub(super) has_awkward_names: bool,
    pub(super) classes: Vec<Word>,
    /// For each register, as an operand in each of the [`ROLES`].
    pub(super) registers: Vec<[Word; ROLES.len()]>,
}

impl Spellings {
    pub fn new(module: &Module) -> Spellings {
        let contents = &module.contents;
        let mut globals = vec![Vec::new(); contents.symbols.len() + contents.block_addresses.len()];
        let mut blocks = vec![Vec::new(); contents.block_addresses.len()];
        let (symbols, addresses) = globals.split_at_mut(contents.symbols.len());
        for (out, symbol) in symbols.iter_mut().zip(&contents.symbols) {
            put!(out, "@", symbol.name);
        }
        for definition in &contents.definitions {
            let own = contents.block_addresses_in(definition.symbol);
            if own.is_empty() {
                continue;
            }
            // llc numbers what has no name anew, without the gaps that the stub leaves.
            let is_unnamed = |name: &&Option<Name>| !matches!(name, Some(Name::Text(_)));
            let entry = [entry_label(module, definition)];
            let unnamed =
                definition.parameter_names.iter().chain(&entry).filter(is_unnamed).count();
            for (number, index) in (unnamed as u32..).zip(own) {
                match &contents.block_addresses[index].label {
                    Name::Number(_) => put!(&mut blocks[index], "%ir-block.", number),
                    name => put!(&mut blocks[index], "%ir-block.", *name),
                }
                let function = &symbols[definition.symbol as usize][..];
                put!(
                    &mut addresses[index],
                    "blockaddress(",
                    function,
                    ", ",
                    &blocks[index][..],
                    ")"
                );
            }
        }
        let (target, tables) = (module.target(), Tables::of(module.target()));
        let exists = |opcode: &Opcode| opcode.instruction() < Some(tables.instructions.len());
        let opcodes = (0..).map(Opcode).take_while(exists);
        let form = |opcode: Opcode| {
            let mut unusual = tables.llc.forms.iter();
            let own = unusual.find(|own| opcode.instruction() == Some(own.0 as usize));
            own.map_or(Spelling::Plain, |own| own.1)
        };
        let ending = |opcode: Opcode| {
            let has_it = |own: &&(_, &[u16])| {
                opcode
                    .instruction()
                    .is_some_and(|index| own.1.binary_search(&(index as u16)).is_ok())
            };
            tables.llc.endings.iter().find(has_it).map_or("", |own| own.0)
        };
        let is_unusual = |opcode| {
            matches!(opcode, Opcode::BARRIER | Opcode::FREEZE | Opcode::ASSEMBLY)
                || form(opcode) != Spelling::Plain
                || !ending(opcode).is_empty()
        };
        let in_roles = |register: Register| {
            ROLES.map(|role| {
                let is_pinned = Some(register) == tables.llc.runtime.pinned;
                let flags = match role {
                    Role::Use if is_pinned => "undef ",
                    Role::ImplicitUse if is_pinned => "implicit undef ",
                    Role::Def => "def ",
                    Role::ImplicitUse => "implicit ",
                    Role::ImplicitDef => "implicit-def ",
                    Role::Clobber => "implicit-def dead ",
                    _ => "",
                };
                Word::new([flags, "$", target.register_name(register)].concat())
            })
        };
        Spellings {
            forms: opcodes.clone().map(form).collect(),
            endings: opcodes.clone().map(ending).collect(),
            is_unusual: opcodes.clone().map(is_unusual).collect(),
            pinned: tables.llc.runtime.pinned,
            has_awkward_names: !contents.symbols.iter().all(|own| survives_assembly(&own.name)),
            globals: globals.iter().map(Word::new).collect(),
            blocks,
            opcodes: opcodes.map(|opcode| Word::new(target.opcode_name(opcode))).collect(),
            classes: tables.classes.iter().map(|class| Word::new(class.name)).collect(),
            registers: target.registers().map(in_roles).collect(),
        }
    }
}

fn entry_label<'a>(module: &Module<'a>, definition: &Definition) -> Option<Name<'a>> {
    Lexer::new(module.text, definition.body.start + 1).label().ok()?
}

pub fn write_module(module: &Module, out: &mut Vec<u8>) {
    let first_group = module.contents.groups.keys().max().map_or(0, |&last| last as u64 + 1);
    let mut writer = ModuleWriter { module, out, groups: Vec::new(), first_group };
    let triple = Escaped(module.machine.triple.text.as_bytes());
    put!(writer.out, "--- |\n  target triple = \"", triple, "\"\n  ");
    let mut done = 0;
    for omission in &module.contents.omissions {
        done = match omission {
            Omission::DataLayout(_) if !module.machine.is_retargeted => done,
            Omission::Text(range) | Omission::DataLayout(range) => {
                writer.copy(done..range.start);
                range.end
            }
            Omission::Overruled(range) => {
                writer.copy(done..range.start);
                // A group may not be left empty.
                put!(writer.out, "\"overruled\"");
                range.end
            }
            Omission::Body(index) => {
                writer.stub(done, &module.contents.definitions[*index as usize])
            }
        };
    }
    writer.copy(done..module.text.len() as Offset);
    if let Some(number) = super::annotated::empty_expression(module) {
        writer.end_line();
        put!(writer.out, "!", number, " = !DIExpression()");
        writer.end_line();
    }
    writer.finish();
}

struct ModuleWriter<'w> {
    module: &'w Module<'w>,
    out: &'w mut Vec<u8>,
    /// The CPU and features of each attribute group that is added to override the input's.
    groups: Vec<(String, Option<String>)>,
    first_group: u64,
}

impl ModuleWriter<'_> {
    /// Copies IR into the block scalar, without comments, and with no byte that YAML would change.
    fn copy(&mut self, range: Range<Offset>) {
        let mut rest = &self.module.text[range.start as usize..range.end as usize];
        let mut in_string = false;
        while let Some(length) =
            rest.iter().position(|b| matches!(b, 0..b' ' | b'"' | b';' | b'\\' | 127..))
        {
            self.out.extend_from_slice(&rest[..length]);
            let byte = rest[length];
            rest = &rest[length + 1..];
            match byte {
                b'"' => {
                    in_string = !in_string;
                    self.out.push(byte);
                }
                b';' if in_string => self.out.push(byte),
                // One that starts no escape would, with the escape of the next byte.
                b'\\' => match rest {
                    [b'\\', after @ ..] => {
                        put!(self.out, "\\\\");
                        rest = after;
                    }
                    [high, low, ..] if high.is_ascii_hexdigit() && low.is_ascii_hexdigit() => {
                        self.out.push(byte)
                    }
                    _ => put!(self.out, "\\5C"),
                },
                _ if in_string => put!(self.out, "\\", Hex::<2>(byte as u64)),
                b';' => rest = &rest[memchr::memchr(b'\n', rest).unwrap_or(rest.len())..],
                b'\n' => self.end_line(),
                b'\r' if rest.starts_with(b"\n") => {}
                _ => self.out.push(b' '),
            }
        }
        self.out.extend_from_slice(rest);
    }

    fn end_line(&mut self) {
        self.out.truncate(self.out.trim_ascii_end().len());
        put!(self.out, "\n  ");
    }

    /// Copies up to a function's body, writes its stub, and says where the body ends.
    fn stub(&mut self, from: Offset, definition: &Definition) -> Offset {
        let Module { contents, machine, .. } = self.module;
        self.copy(from..definition.attributes_end);
        let attributes = &contents.prototype_of(definition).attributes;
        // Without a CPU, llc would take its own default, which may lack the selected instructions.
        let lacks_cpu = attributes.cpu.is_none() && machine.target.cpus().next().is_some();
        if machine.overrides_attributes() || lacks_cpu {
            // A function's last group overrides those before it.
            let (cpu, features) = machine.cpu_and_features(attributes);
            let group = (cpu, machine.overrides_attributes().then_some(features));
            let index = self.groups.iter().position(|known| *known == group).unwrap_or_else(|| {
                self.groups.push(group);
                self.groups.len() - 1
            });
            put!(self.out, " #", self.first_group + index as u64, " ");
        }
        self.copy(definition.attributes_end..definition.prologue_at);
        variadic::write_prologue(self.module, definition, self.out);
        self.copy(definition.prologue_at..definition.body.start);
        self.section_prefix(definition);
        put!(self.out, "{ ");
        let taken = &contents.block_addresses[contents.block_addresses_in(definition.symbol)];
        if let Some(entry) = entry_label(self.module, definition).filter(|_| !taken.is_empty()) {
            put!(self.out, entry, ": ");
        }
        put!(self.out, "unreachable");
        for block in taken {
            // llc wants a use of each address, and the code may have none left.
            let function = &contents.symbols[definition.symbol as usize].name;
            put!(self.out, "\n  ", block.label, ": indirectbr ptr blockaddress(@", *function);
            put!(self.out, ", %", block.label, "), [label %", block.label, "]");
        }
        put!(self.out, " }");
        definition.body.end
    }

    /// One of llc's passes on IR would sort `hot` and `cold` functions into sections of their own.
    fn section_prefix(&mut self, definition: &Definition) {
        let flags = self.module.contents.prototype_of(definition).attributes.flags;
        let prefix = match flags {
            _ if !self.module.target().device().has_library => return,
            _ if flags.contains(FunctionFlags::HOT) => "hot",
            _ if flags.contains(FunctionFlags::COLD) => "unlikely",
            _ => return,
        };
        let attachments =
            &self.module.text[definition.prologue_at as usize..definition.body.start as usize];
        if memchr::memmem::find(attachments, b"!section_prefix").is_none() {
            put!(self.out, " !section_prefix !{!\"section_prefix\", !\"", prefix, "\"} ");
        }
    }

    /// The stubs hide all uses of symbols, so a variable that llc does not emit states them. Else llc
    /// would take no address to be significant, leave internal functions without landing pads and
    /// callee-saved registers, drop constants that only hold an address, and declare too little.
    fn list_symbols(&mut self) {
        let Module { contents, .. } = self.module;
        let device = self.module.target().device();
        let mut symbols: Vec<_> = match device.has_library || device.has_records {
            true => contents.symbols.iter().collect(),
            // Elsewhere, a use outside of code would change where variables and kernels may be.
            false => (contents.definitions.iter().filter(|definition| definition.is_internal))
                .map(|definition| &contents.symbols[definition.symbol as usize])
                .collect(),
        };
        symbols.retain(|it| !matches!(&it.name, Name::Text(name) if name.starts_with(b"llvm.")));
        if symbols.is_empty() {
            return;
        }
        self.end_line();
        put!(self.out, "@llvm.isel.used = private constant");
        for has_values in [false, true] {
            put!(self.out, " {");
            for (index, symbol) in symbols.iter().enumerate() {
                put!(
                    self.out,
                    if index == 0 { " " } else { ", " },
                    "ptr addrspace(",
                    symbol.space as u32,
                    ")"
                );
                if has_values {
                    put!(self.out, " @", symbol.name);
                }
            }
            put!(self.out, " }");
        }
        put!(self.out, ", section \"llvm.metadata\"");
    }

    /// Atomic operations and thread-local variables that became plain ones are right only in memory that no thread shares.
    fn forbid_sharing(&mut self) {
        const ATOMIC: [&[u8]; 5] =
            [b"atomicrmw ", b"cmpxchg ", b"load atomic ", b"store atomic ", b"fence "];
        let (module, tables) = (self.module, Tables::of(self.module.target()));
        let flag = tables.llc.runtime.unshared_flag;
        let has = |text: &[u8], word: &[u8]| memchr::memmem::find(text, word).is_some();
        let is_made_plain = |definition: &Definition| {
            let subtarget =
                module.machine.subtarget(&module.contents.prototype_of(definition).attributes);
            let body = &module.text[definition.body.start as usize..definition.body.end as usize];
            ATOMIC.iter().any(|word| has(body, word))
                && subtarget
                    .is_ok_and(|own| !own.feature_set().contains(tables.runtime.threads_only_with))
        };
        let has_plain = || {
            module.contents.has_plain_thread_locals
                || module.contents.definitions.iter().any(is_made_plain)
        };
        if flag.is_empty() || !has_plain() || has(module.text, flag.as_bytes()) {
            return;
        }
        // The list may be given in pieces. The number of its node lies beyond those of any input.
        self.end_line();
        put!(self.out, "!llvm.module.flags = !{!4000000000}");
        self.end_line();
        put!(self.out, "!4000000000 = !{i32 1, !\"", flag, "\", i32 45}");
    }

    fn finish(&mut self) {
        variadic::write_shared_code(self.module, self.out);
        if self.module.contents.lacks_stack_guard {
            self.end_line();
            let binding = if self.module.machine.flags.is_pic { "" } else { "dso_local " };
            put!(self.out, "@", StackGuard::NAME, " = external ", binding, "global ptr");
        }
        self.list_symbols();
        self.forbid_sharing();
        for (number, (cpu, features)) in (self.first_group..).zip(std::mem::take(&mut self.groups))
        {
            self.end_line();
            put!(
                self.out,
                "attributes #",
                number,
                " = { \"target-cpu\"=\"",
                Escaped(cpu.as_bytes())
            );
            if let Some(features) = features {
                put!(self.out, "\" \"target-features\"=\"", Escaped(features.as_bytes()));
            }
            put!(self.out, "\" }");
        }
        self.out.truncate(self.out.trim_ascii_end().len());
        put!(self.out, "\n...\n");
    }
}
