//! From a module to an object file, with no other program.

mod attributes;
mod data;
mod jit;
mod symbols;

use crate::body::NONE;
use crate::error::{Fault, Offset, Result};
use crate::lower::core_fault;
use crate::module::Definition as Function;
use crate::read::{FunctionAttributes, FunctionFlags, Linkage as Stated};
use crate::select::Worker;
use crate::{Error, Module, Phase, Stats, debug};
use attributes::Wishes;
use isel_codegen::{
    Code, Compiler, Declaration, Definition, FunctionOptions, Linkage, ObjectOptions, SymbolId,
    for_machine_code,
};
use isel_core::machine::MachineFunction;
use isel_core::{Block, ErrorKind, Opcode};
pub use jit::compile_for_jit;
use rustc_hash::FxHashMap;
use std::fmt::Display;

/// The lists of metadata that ask for something in the object.
const LISTS_LEFT_TO_LLC: [&str; 5] = [
    "llvm.commandline",
    "llvm.dependent-libraries",
    "llvm.embedded.objects",
    "llvm.linker.options",
    "llvm.pseudo_probe_desc",
];

/// What [`Module::compile`] makes.
#[non_exhaustive]
pub struct Compiled {
    /// A relocatable ELF file.
    pub object: Vec<u8>,
    /// Its instructions as text, if [`Options::listing`](crate::Options::listing) is set.
    pub listing: String,
    /// What it took.
    pub stats: Stats,
}

/// The error for what only `llc` can do.
pub(crate) fn refusal(at: Offset, what: impl Display) -> Fault {
    Fault::new(at, format!("{what} is not supported without llc; use `--via llc`"))
}

fn back_half_fault(error: &isel_core::Error, at: Offset) -> Fault {
    let advice = if error.kind() == ErrorKind::Unsupported { "; try `--via llc`" } else { "" };
    Fault::new(at, format!("{error}{advice}"))
}

type BackHalf<'a> = dyn Fn(&mut Compiler, &MachineFunction, &FunctionOptions) -> Result<Code, isel_core::Error>
    + Sync
    + 'a;

/// What some functions come to.
type Batch = (Vec<(SymbolId, Definition)>, Vec<debug::Function>);

/// What a thread keeps from one function to the next.
#[derive(Default)]
struct Buffers<'m> {
    compiler: Compiler,
    /// By the text of the attributes.
    wishes: FxHashMap<&'m [u8], Wishes>,
}

impl<'m> Module<'m> {
    /// Selects and compiles each function, and gives the object file. The target must
    /// [have encodings](isel_core::Target::has_encodings).
    ///
    /// The bytes are the same for any number of threads.
    pub fn compile(&self) -> Result<Compiled, Error> {
        self.compile_with(&Compiler::compile)
    }

    /// The same, with what stands in for [`Compiler::compile`]. It is for benchmarks.
    #[doc(hidden)]
    pub fn compile_with(&self, back_half: &BackHalf) -> Result<Compiled, Error> {
        let (module, mut stats) = self.machine_code(back_half)?;
        let locate = |fault: Fault| fault.locate(self.text);
        let mut options = ObjectOptions::default();
        (options.function_sections, options.data_sections) =
            (self.options.function_sections, self.options.data_sections);
        options.is_absolute = self.machine.flags.are_stated && !self.machine.is_pic();
        options.source_name =
            self.contents.source_name.map(|at| self.string_at(at)).transpose().map_err(locate)?;
        let object = stats
            .timed(Phase::Write, || module.object(&options))
            .map_err(|error| locate(self.object_fault(&error)))?;
        Ok(Compiled { object, listing: module.listing(), stats })
    }

    fn machine_code(&self, back_half: &BackHalf) -> Result<(isel_codegen::Module, Stats), Error> {
        let (mut stats, locate) = (self.stats.clone(), |fault: Fault| fault.locate(self.text));
        if !self.target().has_encodings() {
            return Err(Error::Options(format!(
                "{} has no encodings; use `--via llc`",
                self.target().name()
            )));
        }
        let subtarget =
            self.machine.subtarget(&FunctionAttributes::default()).map_err(Error::Options)?;
        let (mut module, mut described) = (isel_codegen::Module::new(subtarget), Vec::new());
        self.in_batches(
            &mut stats,
            |worker, buffers, batch| {
                let mut definitions = Batch::default();
                batch
                    .iter()
                    .try_for_each(|own| {
                        worker.within(own, |worker| {
                            self.compile_function(
                                worker,
                                (buffers, back_half),
                                own,
                                &mut definitions,
                            )
                        })
                    })
                    .map(|()| definitions)
            },
            |definitions, stats| {
                let (definitions, functions) = match definitions {
                    Some(batch) => batch,
                    None => (self.declare_all(&mut module, stats).map_err(locate)?, Vec::new()),
                };
                described.extend(functions);
                definitions
                    .into_iter()
                    .try_for_each(|(symbol, own)| module.define(symbol, own))
                    .map_err(|error| locate(self.object_fault(&error)))
            },
        )?;
        if !self.options.strips_debug_info {
            module.debug_sections =
                stats.timed(Phase::Write, || debug::sections(self, &described)).map_err(locate)?;
        }
        stats.locate_warnings(self.text);
        Ok((module, stats))
    }

    /// Its location is the number of a symbol.
    fn object_fault(&self, error: &isel_core::Error) -> Fault {
        back_half_fault(
            error,
            error
                .location()
                .and_then(|symbol| self.details.get(symbol as usize))
                .map_or(0, |details| details.at),
        )
    }

    /// Gives the definitions of all that is no function.
    fn declare_all(
        &self,
        module: &mut isel_codegen::Module,
        stats: &mut Stats,
    ) -> Result<Vec<(SymbolId, Definition)>> {
        let contents = &self.contents;
        if let Some((at, key)) = &self.machine.flags.left_to_llc {
            return Err(refusal(*at, format_args!("the module flag `{key}`")));
        }
        for (at, name) in contents.metadata_lists.iter().map(|(at, name)| (*at, name.to_string())) {
            if LISTS_LEFT_TO_LLC.contains(&&*name) {
                return Err(refusal(at, format_args!("`!{name}`")));
            }
        }
        let declarations = contents
            .symbols
            .iter()
            .zip(&self.details)
            .map(|(symbol, details)| self.declaration(symbol, details));
        let mut declarations: Vec<Declaration> = declarations.collect::<Result<_>>()?;
        let mut variables = stats.timed(Phase::Write, || self.variables(&mut declarations))?;
        for index in 0..contents.block_addresses.len() {
            declarations.push_mut(Declaration::new(format!("block{index}"))).linkage =
                Linkage::Private;
        }
        if self.machine.is_jit {
            self.emulate_thread_locals(&mut declarations, &mut variables.definitions)?;
        }
        for (at, name) in self.names_in_assembly()? {
            match declarations.iter().find(|own| own.name == name) {
                None => declarations.push_mut(Declaration::new(name)).is_retained = true,
                Some(own) if own.linkage == Linkage::Global => {}
                Some(_) => return Err(refusal(at, "assembly")),
            }
        }
        declarations.into_iter().for_each(|own| _ = module.declare(own));
        variables.constructors.into_iter().for_each(|own| module.add_constructor(own));
        Ok(variables.definitions)
    }

    fn compile_function(
        &'m self,
        worker: &mut Worker<'m>,
        (buffers, back_half): (&mut Buffers<'m>, &BackHalf),
        function: &'m Function,
        (out, described_functions): &mut Batch,
    ) -> Result<()> {
        let (symbol, details) =
            (SymbolId(function.symbol), &self.details[function.symbol as usize]);
        if details.linkage == Stated::AvailableExternally {
            return Ok(());
        }
        let text = &self.text[details.attributes as usize..function.attributes_end as usize];
        let Wishes { mut options, frame_limit } = match buffers.wishes.get(text) {
            Some(known) => known.clone(),
            None => buffers
                .wishes
                .entry(text)
                .or_insert(Wishes::of(
                    self,
                    details.attributes,
                    function.at,
                    &self.contents.prototype_of(function).attributes,
                )?)
                .clone(),
        };
        worker.adapt = for_machine_code;
        worker.select_then(function, |notes, selected, stats| {
            let body = notes.body;
            if let Some(own) = selected
                .blocks()
                .filter(|_| !selected.assemblies().is_empty())
                .flat_map(|block| block.instructions())
                .find(|own| own.opcode() == Opcode::ASSEMBLY)
            {
                return Err(Fault::new(
                    own.location(),
                    "inline assembly needs an assembler, which only llc has; use `--via llc`",
                ));
            }
            let subprogram = details.subprogram.filter(|_| !self.options.strips_debug_info);
            if subprogram.is_some() {
                (options.is_traced, options.followed) =
                    (true, debug::followed(selected, notes.homes));
            }
            options.returns_twice = body.callee_flags.contains(FunctionFlags::RETURNS_TWICE);
            let code = stats
                .timed(Phase::Compile, || back_half(&mut buffers.compiler, selected, &options));
            let mut code =
                code.map_err(|error| back_half_fault(&error, core_fault(&error, function).at()))?;
            if let Some(limit) = frame_limit.filter(|&limit| code.frame_bytes() > limit) {
                let warning = Fault::new(
                    function.at,
                    format!(
                        "its frame has {} bytes, which is more than {limit}",
                        code.frame_bytes()
                    ),
                );
                stats.unlocated.push(warning.in_function(self.contents.name_of(function)));
            }
            stats.machine_instructions +=
                selected.blocks().map(|block| block.instructions().len()).sum::<usize>();
            if let Some((subprogram, trace)) = subprogram.zip(code.take_trace()) {
                let length = code.bytes().len() as u32;
                let described = stats
                    .timed(Phase::Write, || debug::Function::of(notes, subprogram, length, &trace));
                described_functions.push(described?);
            }
            out.push((symbol, code.into()));
            for (block, own) in (0..).zip(&body.blocks).filter(|own| own.1.address != NONE) {
                out.push((
                    SymbolId(self.contents.symbols.len() as u32 + own.address),
                    Definition::Block(symbol, Block(block)),
                ));
            }
            Ok(())
        })?
    }
}
