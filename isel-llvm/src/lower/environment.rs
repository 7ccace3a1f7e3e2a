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
    let mut environment = Environment {
        system: Some(module.machine.triple.system.clone()),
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
            environment.group_size = attached_numbers(module, &mut lexer)?;
        } else if lexer.rest().starts_with(b"!llvm.amdgcn.lds.kernel.id") {
            environment.kernel_id = attached_numbers(module, &mut lexer)?.map(|[id]| id);
        } else {
            attribute(&mut lexer, &mut environment)?;
        }
    }
    environment.attributes.retain(|(key, _)| Some(key.as_str()) != module.contents.overruled);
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

/// Reads `!kind !7`, and gives the numbers in that node.
fn attached_numbers<const N: usize>(
    module: &Module,
    lexer: &mut Lexer,
) -> Result<Option<[u32; N]>> {
    lexer.skip_token()?;
    let node = (lexer.peek() == b'!').then(|| lexer.number(1)).transpose()?;
    let at = node.and_then(|node: u32| module.contents.metadata.get(node));
    Ok(at.and_then(|at| numbers(module.text, at)))
}

/// `!{i32 x, i32 y, i32 z}`.
fn numbers<const N: usize>(text: &[u8], at: Offset) -> Option<[u32; N]> {
    let (mut lexer, mut numbers) = (Lexer::new(text, at), [0; N]);
    (lexer.eat(b'!') && lexer.eat(b'{')).then_some(())?;
    for (index, number) in numbers.iter_mut().enumerate() {
        *number = lexer.eat_word("i32").then(|| lexer.number(0).ok())??;
        lexer.eat(if index + 1 < N { b',' } else { b'}' }).then_some(())?;
    }
    Some(numbers)
}
