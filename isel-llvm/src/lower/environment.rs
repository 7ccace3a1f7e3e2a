//! The attributes and metadata of a function, for a target that plans its launch from them.

use super::{Function, Lowering};
use crate::Module;
use crate::body::{Operand, Source};
use crate::error::{Offset, Result};
use crate::module::Definition;
use crate::read::{Lexer, Passing};
use crate::types::Types;
use isel_core::__private::launch::Environment;

#[cold]
pub fn environment(function: Function, types: &mut Types) -> Result<Environment> {
    let Function { module, definition, prototype, .. } = function;
    let system = module.machine.triple.text.split('-').nth(2).unwrap_or_default();
    let mut environment = Environment {
        system: Some(system.to_owned()),
        declared_parameters: Some(prototype.parameters.len()),
        declared_vector_parameters: Some(
            prototype.parameters.iter().filter(|it| !it.passing.contains(Passing::INREG)).count(),
        ),
        ..Environment::default()
    };
    for parameter in &prototype.parameters {
        let own =
            types.layout(definition.at, parameter.byref.unwrap_or(parameter.ty))?.align as u32;
        let align = parameter.byref.and(parameter.align).unwrap_or(own);
        environment.argument_align = environment.argument_align.max(align);
    }
    read_attributes(module, definition, environment)
}

impl Lowering<'_, '_> {
    /// The attributes of a callee that the module defines.
    #[cold]
    pub(super) fn callee_environment(&self, callee: &Operand) -> Result<Option<Box<Environment>>> {
        let (Source::Global(id), contents) = (callee.source, &self.module.contents) else {
            return Ok(None);
        };
        let prototype = contents.symbols[id as usize].prototype.as_ref();
        let read = |index: u32| {
            let definition = &contents.definitions[index as usize];
            read_attributes(self.module, definition, Environment::default()).map(Box::new)
        };
        prototype.and_then(|prototype| prototype.definition).map(read).transpose()
    }
}

fn read_attributes(
    module: &Module,
    definition: &Definition,
    mut environment: Environment,
) -> Result<Environment> {
    let mut lexer = Lexer::new(module.text, definition.at);
    while lexer.peek() != 0 && lexer.at() < definition.body.start {
        if lexer.peek() == b'#' {
            let group = module.contents.groups.get(&lexer.number(1)?);
            let text = group.map_or(0..0, |group| group.text.0..group.text.1);
            let mut inner = Lexer::new(module.text, text.start);
            while inner.peek() != 0 && inner.at() < text.end {
                attribute(&mut inner, &mut environment)?;
            }
        } else if lexer.rest().starts_with(b"!reqd_work_group_size") {
            lexer.skip_token()?;
            let node = (lexer.peek() == b'!').then(|| lexer.number(1)).transpose()?;
            let at = node.and_then(|node: u32| module.contents.short_tuples.get(&node));
            environment.group_size = at.and_then(|&at| three_numbers(module.text, at));
        } else {
            attribute(&mut lexer, &mut environment)?;
        }
    }
    Ok(environment)
}

/// Reads a string attribute, or else passes over one token.
fn attribute(lexer: &mut Lexer, environment: &mut Environment) -> Result<()> {
    if lexer.peek() != b'"' {
        return lexer.skip_token();
    }
    let key = lexer.string()?;
    let value = if lexer.eat(b'=') { lexer.string()? } else { &[] };
    let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
    environment.attributes.push((text(key), text(value)));
    Ok(())
}

/// `!{i32 x, i32 y, i32 z}`.
fn three_numbers(text: &[u8], at: Offset) -> Option<[u32; 3]> {
    let mut lexer = Lexer::new(text, at);
    (lexer.eat(b'!') && lexer.eat(b'{')).then_some(())?;
    let mut number =
        |after| lexer.eat_word("i32").then(|| lexer.number(0).ok())?.filter(|_| lexer.eat(after));
    Some([number(b',')?, number(b',')?, number(b'}')?])
}
