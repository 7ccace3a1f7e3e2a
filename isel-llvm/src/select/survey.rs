//! Selects one function at a time and keeps its names, for tools that show what happened.

use super::Worker;
use crate::error::{Fault, Offset};
use crate::read::{Name, unescape};
use crate::{Error, Module};
use isel_core::Dag;
use isel_core::machine::MachineFunction;

/// Functions go by their position among the definitions.
pub struct Survey<'m> {
    module: &'m Module<'m>,
    worker: Worker<'m>,
}

/// A function as it is written. Names are as [`plain_name`] gives them.
#[derive(Clone, Default)]
pub struct Outline {
    pub blocks: Vec<String>,
    /// In the order of the text.
    pub statements: Vec<Statement>,
}

#[derive(Clone)]
pub struct Statement {
    /// Where it starts in the text, which is the location of its nodes.
    pub at: u32,
    pub result: Option<String>,
}

impl Module<'_> {
    #[doc(hidden)]
    pub fn survey<T>(&self, work: impl FnOnce(&mut Survey) -> T) -> T {
        work(&mut Survey { module: self, worker: Worker::new(self) })
    }
}

impl Survey<'_> {
    pub fn functions(&self) -> Vec<String> {
        let contents = &self.module.contents;
        contents.definitions.iter().map(|own| spell(contents.name_of(own))).collect()
    }

    /// By their numbers in the core. Those of block addresses lie beyond.
    pub fn globals(&self) -> Vec<String> {
        self.module.contents.symbols.iter().map(|symbol| spell(&symbol.name)).collect()
    }

    pub fn outline(&mut self, function: usize) -> Result<Outline, Error> {
        let definition = &self.module.contents.definitions[function];
        let parsed = self
            .worker
            .parser
            .parse_body(definition, self.module.contents.prototype_of(definition));
        parsed.map_err(|fault| self.error(function, fault))?;
        let parser = &self.worker.parser;
        let mut names = vec![String::new(); parser.body.locals.len()];
        let mut blocks = vec![String::new(); parser.body.blocks.len()];
        for (name, id) in parser.names.all() {
            match blocks.get_mut(parser.body.locals[id as usize].block as usize) {
                Some(block) => *block = spell(&name),
                None => names[id as usize] = spell(&name),
            }
        }
        let statement =
            |at: Offset, id: u32| Statement { at, result: names.get(id as usize).cloned() };
        let statements = parser.body.instructions.iter().map(|own| statement(own.at, own.result));
        Ok(Outline { blocks, statements: statements.collect() })
    }

    /// Calls `start` before the attempt that counts, and before any that is thrown away.
    pub fn select(
        &mut self,
        function: usize,
        mut start: impl FnMut(),
    ) -> Result<MachineFunction, Error> {
        let definition = &self.module.contents.definitions[function];
        loop {
            start();
            let known = self.worker.too_long;
            let selected = self.worker.select_then(definition, |_, selected, _| selected.clone());
            if self.worker.too_long == known {
                return selected.map_err(|fault| self.error(function, fault));
            }
        }
    }

    /// The graph of the function that was selected last.
    pub fn dag(&self) -> &Dag {
        &self.worker.dag
    }

    fn error(&self, function: usize, fault: Fault) -> Error {
        let contents = &self.module.contents;
        fault
            .in_function(contents.name_of(&contents.definitions[function]))
            .locate(self.module.text)
    }
}

/// A name without its quotes, in which only what cannot be printed stays escaped.
pub fn plain_name(written: &str) -> String {
    match written.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
        Some(quoted) => spell(&Name::Text(unescape(quoted.as_bytes()))),
        None => written.to_owned(),
    }
}

fn spell(name: &Name) -> String {
    let Name::Text(bytes) = name else { return name.to_string() };
    let escaped =
        |bytes: &[u8]| bytes.iter().map(|byte| format!("\\{byte:02X}")).collect::<String>();
    let mut text = String::new();
    for chunk in bytes.utf8_chunks() {
        for c in chunk.valid().chars() {
            match c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}') {
                true => text += &escaped(c.to_string().as_bytes()),
                false => text.push(c),
            }
        }
        text += &escaped(chunk.invalid());
    }
    text
}
