//! What the divergence analysis finds, by the names in the IR.

use crate::select::Worker;
use crate::{Error, Module};

/// Whether a value is the same in all work items that run together.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Uniformity {
    /// The name of the function, without `@`.
    pub function: String,
    /// The name of an instruction's result, without `%`.
    pub value: String,
    /// It may differ between them.
    pub is_divergent: bool,
}

impl Module<'_> {
    /// Selects each function, and tells of each result that is still computed then.
    pub fn uniformity(&self) -> Result<Vec<Uniformity>, Error> {
        let mut all = Vec::new();
        let mut worker = Worker::new(self);
        worker.keep_values();
        for definition in &self.contents.definitions {
            let name = self.contents.name_of(definition);
            let values =
                worker.select_then(definition, |_, _, _| ()).and_then(|()| worker.divergence());
            for (value, is_divergent) in
                values.map_err(|fault| fault.in_function(name).locate(self.text))?
            {
                all.push(Uniformity { function: name.to_string(), value, is_divergent });
            }
        }
        Ok(all)
    }
}
