//! The DAGs of a module, for benchmarks.

use super::Worker;
use crate::{Error, Module};
use isel_core::Dag;

impl Module<'_> {
    /// The DAG of each function.
    #[doc(hidden)]
    pub fn dags(&self) -> Result<Vec<Dag>, Error> {
        let mut worker = Worker::new(self);
        let dag = |definition| {
            let selected = worker.select_then(definition, |_, _, _| ());
            selected
                .map(|()| std::mem::take(&mut worker.dag))
                .map_err(|fault| fault.locate(self.text))
        };
        self.contents.definitions.iter().map(dag).collect()
    }
}
