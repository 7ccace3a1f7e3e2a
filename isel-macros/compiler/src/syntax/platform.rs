//! Parses the settings of a `platform`.

use super::Name;
use super::expression::keyword;
use super::item::{after, in_brackets, name};
use super::settings::{each_setting, unknown_setting};
use crate::diagnostics::suggestion;
use isel_ops::platform::Topic;
use syn::Token;
use syn::parse::ParseStream;

#[derive(Default)]
pub struct Platform {
    pub triple: Option<Name>,
    pub data_layout: Option<Name>,
    pub entries: Vec<Entry>,
}

pub struct Entry {
    pub topic: Topic,
    pub names: Vec<Name>,
    pub stance: Stance,
}

pub enum Stance {
    Harmless(Name),
    LeftToLlc,
    Refused(Name),
    Enables(Name),
    DataLayout(Name),
}

pub fn platform(input: ParseStream) -> syn::Result<Platform> {
    const SETTINGS: &[&str] =
        &["triple", "data_layout", "harmless", "needs_llc", "refuses", "enables"];
    let mut own = Platform::default();
    each_setting(input, |setting, input| {
        let with_reason = |stance: fn(Name) -> Stance| {
            let names = topic_and_names(input)?;
            after::<Token![,], _>(input, name).map(|reason| (names, stance(reason)))
        };
        let ((topic, names), stance) = match setting.text.as_str() {
            "harmless" => with_reason(Stance::Harmless)?,
            "needs_llc" => (topic_and_names(input)?, Stance::LeftToLlc),
            "refuses" => with_reason(Stance::Refused)?,
            "enables" => {
                let feature = name(input)?;
                (after::<Token![:], _>(input, topic_and_names)?, Stance::Enables(feature))
            }
            "triple" => return name(input).map(|triple| own.triple = Some(triple)),
            "data_layout" => {
                let layout = name(input)?;
                if !keyword(input, "on") {
                    own.data_layout = Some(layout);
                    return Ok(());
                }
                ((Topic::Systems, in_brackets(input, name)?), Stance::DataLayout(layout))
            }
            _ => return Err(unknown_setting("a platform", &setting, SETTINGS)),
        };
        own.entries.push(Entry { topic, names, stance });
        Ok(())
    })?;
    Ok(own)
}

fn topic_and_names(input: ParseStream) -> syn::Result<(Topic, Vec<Name>)> {
    let word = name(input)?;
    let Some(&(_, topic)) = Topic::NAMED.iter().find(|named| named.0 == word.text) else {
        let hint = suggestion(&word.text, Topic::NAMED.iter().map(|named| named.0));
        return Err(syn::Error::new(word.span, format!("IR has no `{}`{hint}", word.text)));
    };
    Ok((topic, in_brackets(input, name)?))
}
