//! What llc must be told to make an object of a module's Machine IR.

use crate::Module;
use crate::read::FunctionAttributes;
use isel_core::__private::Tables;

impl Module<'_> {
    /// llc's flags, without those that name its input and its output. There are none if the target
    /// does not say where llc goes on.
    #[doc(hidden)]
    pub fn llc_flags(&self) -> Option<Vec<String>> {
        let own =
            Some(Tables::of(self.target()).llc.runtime.llc_flags).filter(|own| !own.is_empty())?;
        // What describes the whole file, such as its ABI, follows these and not the functions.
        let first =
            self.contents.definitions.first().map(|own| self.contents.prototype_of(own).attributes);
        let (cpu, features) = self.machine.cpu_and_features(&first.unwrap_or_default());
        let is_everywhere = |feature: &&str| {
            let has_it = |attributes: &FunctionAttributes| {
                self.machine.cpu_and_features(attributes).1.split(',').any(|own| own == *feature)
            };
            self.contents
                .definitions
                .iter()
                .all(|own| has_it(&self.contents.prototype_of(own).attributes))
        };
        let features = features
            .split(',')
            .filter(|own| !crate::options::is_own_feature(own))
            // llc reads `-mattr` in lower case, so only the functions can name `fast-MFLR`.
            .filter(|own| !own.contains(char::is_uppercase))
            .filter(is_everywhere)
            .collect::<Vec<_>>()
            .join(",");
        let flags = [
            (!own.iter().any(|flag| flag.starts_with("-filetype=")))
                .then(|| "-filetype=obj".to_owned()),
            (!cpu.is_empty()).then(|| format!("-mcpu={cpu}")),
            (!features.is_empty()).then(|| format!("-mattr={features}")),
            self.target().device().has_library.then(|| {
                format!(
                    "-relocation-model={}",
                    if self.machine.is_pic() { "pic" } else { "static" }
                )
            }),
            self.options.function_sections.then(|| "-function-sections".to_owned()),
            self.options.data_sections.then(|| "-data-sections".to_owned()),
        ];
        Some(own.iter().map(|&flag| flag.to_owned()).chain(flags.into_iter().flatten()).collect())
    }

    /// Whether `llc` can also write assembly. With an exception index, a function that has landing
    /// pads starts twice, which only llc's own assembler takes.
    #[doc(hidden)]
    pub fn can_be_assembly(&self) -> bool {
        !Tables::of(self.target()).llc.runtime.has_exception_index
            || self
                .contents
                .definitions
                .iter()
                .all(|own| self.details[own.symbol as usize].personality.is_none())
    }
}
