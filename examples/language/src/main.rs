//! A small language: `language-example PROGRAM` runs it, and `PROGRAM OBJECT.o` compiles it.

mod function;
mod tokens;

use function::{Callee, Function, header};
use isel_jit::{Compiler, Declaration, FunctionOptions, Jit, Linkage, Module, Signature, Type};
use std::collections::HashMap;
use std::process::ExitCode;
use tokens::{Result, Tokens};

/// Declares all functions first, so that each can call any other.
fn compile(text: &str, module: &mut Module) -> Result<()> {
    let (mut tokens, mut callees, mut bodies) = (Tokens::new(text), HashMap::new(), Vec::new());
    while !tokens.peek().is_empty() {
        tokens.expect("fn")?;
        let name = tokens.name()?;
        let (parameters, signature) = header(&mut tokens)?;
        let (has_body, mut declaration) = (!tokens.eat(";"), Declaration::new(name));
        if has_body && name != "main" {
            declaration.linkage = Linkage::Private;
        }
        if callees.insert(name, Callee { symbol: module.declare(declaration), signature }).is_some()
        {
            return tokens.fail(format!("`{name}` is declared twice"));
        } else if has_body {
            bodies.push((name, parameters, tokens.clone()));
            tokens.skip_block()?;
        }
    }
    let main = bodies.iter().find(|own| own.0 == "main").map(|own| &callees[own.0].signature);
    if main != Some(&Signature::new(&[], &[Type::I64])) {
        return Err("the program needs `fn main() -> int`".into());
    }
    let mut compiler = Compiler::new();
    for (name, parameters, tokens) in bodies {
        let Callee { symbol, signature } = &callees[name];
        let builder = compiler.builder(module.subtarget(), signature);
        Function::new(builder, module, &callees, tokens, signature.results[0].ty())
            .build(&parameters)?;
        module.define(*symbol, compiler.compile_built(&FunctionOptions::default())?)?;
    }
    Ok(())
}

fn run(program: &str, object: Option<&String>) -> Result<u8> {
    let jit = Jit::new()?;
    let mut module = jit.module();
    compile(&std::fs::read_to_string(program)?, &mut module)?;
    if let Some(path) = object {
        std::fs::write(path, module.object(&Default::default())?)?;
        return Ok(0);
    }
    // SAFETY: there are no constructors, `compile` has checked the signature of `main`, and the
    // program is trusted with the C functions that it declares.
    let loaded = unsafe { jit.load(&module)? };
    let main: extern "C" fn() -> i64 = unsafe { loaded.function(module.symbol("main"))? };
    Ok(main() as u8)
}

fn main() -> ExitCode {
    let outcome = match &std::env::args().skip(1).collect::<Vec<_>>()[..] {
        [program, object @ ..] if object.len() < 2 => {
            run(program, object.first()).map_err(|error| format!("{program}: {error}"))
        }
        _ => Err("give a program, and perhaps the object to write".into()),
    };
    outcome.inspect_err(|error| eprintln!("error: {error}")).map_or(ExitCode::FAILURE, Into::into)
}
