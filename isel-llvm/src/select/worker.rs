//! One thread's way through a function, from its text to its machine instructions.

use crate::error::{Fault, Offset, Result};
use crate::lower::{self, Function, core_fault};
use crate::module::Definition;
use crate::read::{FunctionAttributes, FunctionFlags, Parser};
use crate::write::Annotations;
use crate::{Module, Phase, Stats};
use isel_core::__private::Features;
use isel_core::machine::MachineFunction;
use isel_core::{Dag, Selector, Subtarget};
use rustc_hash::FxHashMap;

/// A function's CPU, its list of features, and those that its attributes turn on.
type Choice<'m> = (Option<&'m [u8]>, Option<&'m [u8]>, Features);

pub struct Worker<'m> {
    pub module: &'m Module<'m>,
    /// Changes what the IR and the options have chosen to select for.
    pub adapt: fn(Subtarget) -> Subtarget,
    pub(super) parser: Parser<'m>,
    buffers: lower::Buffers,
    pub(super) dag: Dag,
    selector: Selector,
    subtargets: FxHashMap<Choice<'m>, Subtarget>,
    /// Where the last function starts that turned out too long for jump tables.
    pub(super) too_long: Option<Offset>,
    pub stats: Stats,
}

impl<'m> Worker<'m> {
    pub fn new(module: &'m Module<'m>) -> Worker<'m> {
        Worker {
            module,
            adapt: |subtarget| subtarget,
            parser: module.parser(),
            buffers: lower::Buffers::default(),
            dag: Dag::new(),
            selector: Selector::new(),
            subtargets: FxHashMap::default(),
            too_long: None,
            stats: Stats::default(),
        }
    }

    /// Names the function in the error and in the warnings of `work`.
    pub fn within(
        &mut self,
        definition: &Definition,
        work: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let name = self.module.contents.name_of(definition);
        work(self).map_err(|fault| fault.in_function(name))?;
        self.stats
            .unlocated
            .extend(self.buffers.warnings.drain(..).map(|warning| warning.in_function(name)));
        Ok(())
    }

    fn subtarget(&mut self, at: Offset, attributes: &'m FunctionAttributes) -> Result<Subtarget> {
        let key = |own: &'m FunctionAttributes| (own.cpu, own.features, own.enabled);
        if let Some(&subtarget) = self.subtargets.get(&key(attributes)) {
            return Ok(subtarget);
        }
        let subtarget =
            self.module.machine.subtarget(attributes).map_err(|problem| Fault::new(at, problem))?;
        self.subtargets.insert(key(attributes), subtarget);
        Ok(subtarget)
    }

    /// Lets [`Worker::divergence`] tell of the functions that follow.
    pub fn keep_values(&mut self) {
        self.buffers.keeps_values = true;
    }

    /// For each result in the function that was selected last: its name, and whether it is divergent.
    pub fn divergence(&self) -> Result<Vec<(String, bool)>> {
        let body = &self.parser.body;
        let describe = |instruction: &crate::body::Instruction| {
            let local = body.locals.get(instruction.result as usize)?;
            let is_divergent = self.buffers.is_divergent(instruction.result, &self.dag)?;
            let mut lexer = crate::read::Lexer::new(self.module.text, local.first_mention);
            (lexer.peek() == b'%').then(|| Ok((lexer.name()?.to_string(), is_divergent)))
        };
        body.instructions.iter().filter_map(describe).collect()
    }

    /// Selects a function, and hands it to `finish`.
    pub fn select_then<T>(
        &mut self,
        definition: &'m Definition,
        finish: impl FnOnce(Annotations, &MachineFunction, &mut Stats) -> T,
    ) -> Result<T> {
        let prototype = self.module.contents.prototype_of(definition);
        let subtarget = (self.adapt)(self.subtarget(definition.at, &prototype.attributes)?);
        let Worker { module, parser, buffers, dag, selector, too_long, stats, .. } = self;
        stats.timed(Phase::Parse, || parser.parse_body(definition, prototype))?;
        let (body, types) = (&parser.body, &mut parser.types);
        let allows_jump_tables = *too_long != Some(definition.at)
            && !prototype.attributes.flags.contains(FunctionFlags::NO_JUMP_TABLES);
        let mut function = Function {
            module,
            definition,
            prototype,
            body,
            subtarget,
            allows_jump_tables,
            as_read: false,
        };
        let fault = |error| core_fault(&error, definition);
        let selected = loop {
            stats.timed(Phase::Build, || lower::lower(function, types, buffers, dag))?;
            stats.timed(Phase::Analyze, || selector.analyze(dag)).map_err(fault)?;
            stats.timed(Phase::Match, || selector.match_rules(dag)).map_err(fault)?;
            let selected = stats.timed(Phase::Emit, || selector.emit(dag)).map_err(fault)?;
            if !selected.outgrows_jump_tables() || !function.allows_jump_tables {
                break selected;
            }
            (function.allows_jump_tables, *too_long) = (false, Some(definition.at));
        };
        if prototype.attributes.flags.contains(FunctionFlags::NO_IMPLICIT_FLOAT) {
            super::implicit_floats::refuse(definition.at, body, types, selected)?;
        }
        if module.options.verify {
            stats.timed(Phase::Verify, || selected.verify()).map_err(fault)?;
        }
        if module.options.pressure {
            stats.note_pressure(&module.contents.name_of(definition).to_string(), selected);
        }
        stats.ir_instructions += body.instructions.len();
        stats.functions += 1;
        Ok(finish(
            Annotations { module, symbol: definition.symbol, body, homes: &buffers.homes },
            selected,
            stats,
        ))
    }
}
