//! The `SDNodeXForm`s, as functions in Rust.

use super::features::{FeatureSet, Features};
use crate::cause::{Cause, CauseKind, Outcome};
use crate::cpp::rust;
use crate::names::identifier;
use crate::own::Own;
use crate::records::{Record, Records};
use std::collections::HashMap;

/// What a transform computes its number from.
#[derive(Clone, PartialEq)]
pub enum Input {
    Constant,
    /// These features of the subtarget.
    Cpu(FeatureSet),
}

#[derive(Clone)]
pub struct Transform {
    pub input: Input,
    pub name: String,
    /// `None` if the user supplies the function.
    pub body: Option<String>,
}

/// Those that can be read, or are supplied.
pub struct Transforms<'a>(HashMap<&'a str, Transform>);

impl<'a> Transforms<'a> {
    pub fn new(records: &'a Records<'a>, features: &Features, own: &Own) -> Self {
        let read = |record: Record<'a>| {
            let (name, code) = (identifier(record.name), record.text("XFormFunction"));
            let (input, body) = if own.declares("fn", &name) {
                (Input::Constant, None)
            } else if let Some((read, body)) = features.transform(code) {
                (Input::Cpu(read), Some(body))
            } else {
                (Input::Constant, Some(rust::transform(code)?))
            };
            Some((record.name, Transform { input, name, body }))
        };
        Transforms(records.of_class("SDNodeXForm").filter_map(read).collect())
    }

    pub fn get(&self, record: Record) -> Outcome<&Transform> {
        self.0.get(record.name).ok_or_else(|| Cause::of(CauseKind::Transform, record))
    }
}
