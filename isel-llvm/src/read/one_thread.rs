//! Thread-local variables of a module that has only one thread.

use super::top_level::TopLevel;
use crate::module::Omission;
use crate::options::Machine;
use isel_core::__private::Tables;

/// Makes them ordinary variables, unless some function has the features that threads need.
pub(super) fn drop_thread_models(top: &mut TopLevel, machine: &Machine) {
    if top.details.iter().all(|own| own.thread_model.is_none()) || has_threads(top, machine) {
        return;
    }
    for details in top.details.iter_mut().filter(|own| own.thread_model.is_some()) {
        details.thread_model = None;
        top.contents.omissions.push(Omission::Text(details.thread_words.clone()));
    }
    top.contents.sort_omissions();
    top.contents.has_plain_thread_locals = true;
}

fn has_threads(top: &TopLevel, machine: &Machine) -> bool {
    let (needed, plain) =
        (Tables::of(machine.target).runtime.threads_only_with, Default::default());
    let prototypes = top.contents.symbols.iter().filter_map(|symbol| symbol.prototype.as_ref());
    let mut all = prototypes.map(|own| &own.attributes).chain([&plain]);
    // A function with unknown features is refused later.
    all.any(|own| machine.subtarget(own).map_or(true, |own| own.feature_set().contains(needed)))
}
