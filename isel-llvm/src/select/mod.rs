//! Selecting all functions of a module, on any number of threads, and writing them in order.

mod functions;
mod graphs;
mod implicit_floats;
pub(crate) mod survey;
mod worker;

use crate::error::Fault;
use crate::module::Definition;
use crate::write::{Spellings, write_module};
use crate::{Error, Module, Phase, Stats};
pub use functions::Selected;
use std::io::Write;
use std::sync::mpsc::sync_channel;
use std::sync::{Mutex, PoisonError};
use std::thread;
pub(crate) use worker::Worker;

/// Threads take functions, and output is written, in batches of about this much IR.
const BATCH_BYTES: usize = 64 << 10;
/// How many batches each thread may be ahead of the output.
const BATCHES_AHEAD: usize = 16;

type Batch<'m> = &'m [Definition<'m>];

impl Module<'_> {
    /// Selects each function, and writes the MIR to `out` in large pieces.
    ///
    /// An error is that of the first function that has one. Part of the MIR is written by then.
    pub fn select(&self, out: &mut impl Write) -> Result<Stats, Error> {
        let mut stats = self.stats.clone();
        let spellings = stats.timed(Phase::Write, || Spellings::new(self));
        let batches = batches(&self.contents.definitions);
        let threads = self.options.threads.map_or(1, usize::from).min(batches.len());
        if threads > 1 {
            stats.add(&self.select_in_parallel(&batches, threads, &spellings, out)?);
        } else {
            self.select_in_turn(&batches, &spellings, &mut stats, out)?;
        }
        stats.warnings = Fault::locate_all(std::mem::take(&mut stats.unlocated), self.text);
        Ok(stats)
    }

    fn select_in_turn(
        &self,
        batches: &[Batch],
        spellings: &Spellings,
        stats: &mut Stats,
        out: &mut dyn Write,
    ) -> Result<(), Error> {
        let mut text = self.write_first_document(stats, out)?;
        let mut worker = Worker::new(self, spellings);
        for batch in batches {
            text.clear();
            worker.select_all(batch, &mut text).map_err(|fault| fault.locate(self.text))?;
            out.write_all(&text).map_err(Error::Output)?;
        }
        stats.add(&worker.stats);
        Ok(())
    }

    /// Gives its buffer for further use.
    fn write_first_document(
        &self,
        stats: &mut Stats,
        out: &mut dyn Write,
    ) -> Result<Vec<u8>, Error> {
        let mut text = Vec::new();
        stats.timed(Phase::Write, || write_module(self, &mut text));
        out.write_all(&text).map(|()| text).map_err(Error::Output)
    }

    /// Each thread that takes a batch queues a channel for its result, so the queue is in order.
    fn select_in_parallel(
        &self,
        batches: &[Batch],
        threads: usize,
        spellings: &Spellings,
        out: &mut dyn Write,
    ) -> Result<Stats, Error> {
        let (queue, results) = sync_channel(threads * BATCHES_AHEAD);
        let remaining = Mutex::new(batches.iter().zip(std::iter::repeat_n(queue, batches.len())));
        let take = || {
            let mut remaining = remaining.lock().unwrap_or_else(PoisonError::into_inner);
            let ((batch, queue), (sender, receiver)) = (remaining.next()?, sync_channel(1));
            queue.send(receiver).ok().map(|()| (batch, sender))
        };
        let work = || {
            let mut worker = Worker::new(self, spellings);
            while let Some((batch, sender)) = take() {
                let mut text = Vec::with_capacity(2 * BATCH_BYTES);
                let outcome = worker.select_all(batch, &mut text);
                _ = sender.send(outcome.map(|()| (text, std::mem::take(&mut worker.stats))));
            }
        };
        thread::scope(|scope| {
            for _ in 0..threads {
                scope.spawn(work);
            }
            let mut stats = Stats::default();
            // Leaving the scope closes the queue, which stops the threads. If one of them
            // panics, its channel closes, and the scope passes the panic on.
            let outcomes = results.into_iter().map_while(|result| result.recv().ok());
            self.write_first_document(&mut stats, out)?;
            for outcome in outcomes {
                let (text, batch_stats) = outcome.map_err(|fault| fault.locate(self.text))?;
                out.write_all(&text).map_err(Error::Output)?;
                stats.add(&batch_stats);
            }
            Ok(stats)
        })
    }
}

fn batches<'m>(mut rest: Batch<'m>) -> Vec<Batch<'m>> {
    let mut batches = Vec::new();
    while let Some(first) = rest.first() {
        let length = rest.partition_point(|next| ((next.at - first.at) as usize) < BATCH_BYTES);
        batches.extend(rest.split_off(..length));
    }
    batches
}
