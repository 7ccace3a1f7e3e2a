//! Selecting all functions of a module, and writing them in order.

mod functions;
mod graphs;
mod implicit_floats;
pub(crate) mod survey;
mod threads;
mod worker;

use crate::error::{Fault, Result};
use crate::module::Definition;
use crate::read::Name;
use crate::write::{Spellings, check_expressible, write_function, write_module};
use crate::{Error, Module, Phase, Stats};
pub use functions::Selected;
use std::io::Write;
pub(crate) use worker::Worker;

impl<'m> Module<'m> {
    /// Selects each function, and writes the MIR to `out` in large pieces.
    ///
    /// An error is that of the first function that has one. Part of the MIR is written by then.
    pub fn select(&self, out: &mut impl Write) -> Result<Stats, Error> {
        let mut stats = self.stats.clone();
        let spellings = stats.timed(Phase::Write, || Spellings::new(self));
        self.in_batches(
            &mut stats,
            |worker, (), batch| {
                let mut text = Vec::with_capacity(2 * threads::BATCH_BYTES);
                batch
                    .iter()
                    .try_for_each(|own| {
                        worker.within(own, |worker| {
                            write_selected(worker, own, &spellings, &mut text)
                        })
                    })
                    .map(|()| text)
            },
            |text, stats| {
                let first_document = || {
                    let mut text = Vec::new();
                    stats.timed(Phase::Write, || write_module(self, &mut text));
                    text
                };
                out.write_all(&text.unwrap_or_else(first_document)).map_err(Error::Output)
            },
        )?;
        stats.locate_warnings(self.text);
        Ok(stats)
    }
}

fn write_selected<'m>(
    worker: &mut Worker<'m>,
    definition: &'m Definition,
    spellings: &Spellings,
    out: &mut Vec<u8>,
) -> Result<()> {
    let module = worker.module;
    // MIR finds a function by a name in YAML.
    let name = if let Name::Text(name) = module.contents.name_of(definition) {
        str::from_utf8(name).ok()
    } else {
        None
    };
    let name = name
        .ok_or_else(|| Fault::unsupported(definition.at, "a function without a name in UTF-8"))?;
    worker.select_then(definition, |notes, selected, stats| {
        check_expressible(module, definition, selected, spellings)?;
        stats.machine_instructions +=
            stats.timed(Phase::Write, || write_function(name, notes, selected, spellings, out));
        Ok(())
    })?
}
