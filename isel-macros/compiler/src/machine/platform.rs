//! What a target knows of attributes, features, module flags and triples.

use super::{Machine, Source};
use crate::diagnostics::Outcome;
use crate::syntax::{ItemKind, Name, platform as written};
use isel_ops::platform::{Stance, Topic};

#[derive(Default)]
pub struct Platform {
    pub triple: Option<String>,
    pub data_layout: Option<String>,
    pub entries: Vec<(Topic, Vec<String>, Stance<String>)>,
}

impl<'s> Machine<'s> {
    /// Runs once the features are closed.
    pub(super) fn declare_platform(&mut self, source: Source<'s>) -> Outcome<()> {
        let ItemKind::Platform(written) = &source.item.kind else { return Ok(()) };
        let text = |name: &Name| name.text.clone();
        let mut platform = self.platform.take().unwrap_or_default();
        platform.triple = written.triple.as_ref().map(text).or(platform.triple);
        platform.data_layout = written.data_layout.as_ref().map(text).or(platform.data_layout);
        for entry in &written.entries {
            let stance = match &entry.stance {
                written::Stance::Harmless(reason) => Stance::Harmless(text(reason)),
                written::Stance::LeftToLlc => Stance::LeftToLlc,
                written::Stance::Refused(reason) => Stance::Refused(text(reason)),
                written::Stance::DataLayout(layout) => Stance::DataLayout(text(layout)),
                written::Stance::Enables(feature) => {
                    Stance::Enables(self.feature_mask([feature].into_iter())?)
                }
            };
            platform.entries.push((entry.topic, entry.names.iter().map(text).collect(), stance));
        }
        self.platform = Some(platform);
        Ok(())
    }
}
