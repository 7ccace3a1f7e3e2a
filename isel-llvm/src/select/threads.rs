//! Works through a module's functions on any number of threads, and hands on the results in order.

use super::Worker;
use crate::error::Result;
use crate::module::Definition;
use crate::{Error, Module, Stats};
use std::sync::mpsc::sync_channel;
use std::sync::{Mutex, PoisonError};
use std::thread;

/// Threads take functions, and results are handed on, in batches of about this much IR.
pub const BATCH_BYTES: usize = 64 << 10;
/// How many batches each thread may be ahead of the results.
const BATCHES_AHEAD: usize = 16;

type Batch<'m> = &'m [Definition<'m>];

impl<'m> Module<'m> {
    /// `work` gets each batch, with a thread's own state. `consume` first gets nothing, once the
    /// threads are under way, and then each result.
    pub(crate) fn in_batches<State: Default, T: Send>(
        &'m self,
        stats: &mut Stats,
        work: impl Fn(&mut Worker<'m>, &mut State, Batch<'m>) -> Result<T> + Sync,
        mut consume: impl FnMut(Option<T>, &mut Stats) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let batches = batches(&self.contents.definitions);
        let threads = self.options.threads.map_or(1, usize::from).min(batches.len());
        let work = &work;
        let start = || {
            let (mut worker, mut state) = (Worker::new(self), State::default());
            move |batch| {
                work(&mut worker, &mut state, batch)
                    .map(|result| (result, std::mem::take(&mut worker.stats)))
            }
        };
        let mut consume_all = |outcomes: &mut dyn Iterator<Item = Result<(T, Stats)>>| {
            consume(None, stats)?;
            for outcome in outcomes {
                let (result, batch_stats) = outcome.map_err(|fault| fault.locate(self.text))?;
                stats.add(&batch_stats);
                consume(Some(result), stats)?;
            }
            Ok(())
        };
        if threads <= 1 {
            return consume_all(&mut batches.into_iter().map(start()));
        }
        // Each thread that takes a batch queues a channel for its result, so the queue is in order.
        let (queue, results) = sync_channel(threads * BATCHES_AHEAD);
        let remaining = Mutex::new(batches.iter().zip(std::iter::repeat_n(queue, batches.len())));
        let take = || {
            let mut remaining = remaining.lock().unwrap_or_else(PoisonError::into_inner);
            let ((&batch, queue), (sender, receiver)) = (remaining.next()?, sync_channel(1));
            queue.send(receiver).ok().map(|()| (batch, sender))
        };
        thread::scope(|scope| {
            for _ in 0..threads {
                scope.spawn(|| {
                    let mut work = start();
                    std::iter::from_fn(take)
                        .for_each(|(batch, sender)| _ = sender.send(work(batch)));
                });
            }
            // Leaving the scope closes the queue, which stops the threads. If one of them
            // panics, its channel closes, and the scope passes the panic on.
            consume_all(&mut results.into_iter().map_while(|result| result.recv().ok()))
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
