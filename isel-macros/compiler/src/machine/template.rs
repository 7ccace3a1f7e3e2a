//! The template of an instruction that is written as inline assembly.

use crate::diagnostics::{Outcome, fail};
use crate::syntax::{Instruction, Name};

/// Joins the parts, and puts LLVM's numbers in place of each `${name}`.
pub(super) fn template<'a>(
    first: &Name,
    parts: impl Iterator<Item = &'a Name>,
    instruction: &Instruction,
) -> Outcome<String> {
    let whole: String = parts.map(|part| part.text.as_str()).collect();
    let mut pieces = whole.split("${");
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        // LLVM's own forms start with a digit or a colon.
        let named = piece.split_once('}').filter(|_| piece.starts_with(char::is_alphabetic));
        let Some((name, rest)) = named else {
            text = text + "${" + piece;
            continue;
        };
        let list: Vec<_> = numbers(name, instruction).iter().map(|it| format!("${it}")).collect();
        if list.is_empty() {
            return fail(first.span, format!("`{}` has no operand `{name}`", instruction.name));
        }
        text = text + &list.join(", ") + rest;
    }
    Ok(text)
}

/// Those of all results, of one operand, or of the operands `NAME0`, `NAME1` and so on.
fn numbers(name: &str, instruction: &Instruction) -> Vec<usize> {
    let results = instruction.results.len();
    if name == "results" {
        return (0..results).collect();
    }
    let is_named = |operand: &str| {
        operand.strip_prefix(name).is_some_and(|rest| rest.bytes().all(|it| it.is_ascii_digit()))
    };
    let operands = (results..).zip(&instruction.operands);
    operands.filter(|(_, operand)| is_named(&operand.name.text)).map(|(number, _)| number).collect()
}
