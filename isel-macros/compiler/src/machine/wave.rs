//! What an operation declares about divergence.

use super::Broken;
use crate::diagnostics::{Outcome, counted, fail};
use crate::syntax::{self, Item};
use isel_ops::signature::Slot;
use isel_ops::wave::WaveRole;

/// What `#[wave(...)]` says.
pub(super) fn role(item: &Item, operands: &[Slot], results: &[Slot]) -> Outcome<Option<WaveRole>> {
    let Some(name) = item.arguments("wave").next() else { return Ok(None) };
    let Some(&(_, role)) = WaveRole::NAMED.iter().find(|named| named.0 == name.text) else {
        let known = WaveRole::NAMED.iter().map(|named| named.0);
        return Err(Broken::default().unknown("role", name, known));
    };
    if role.branches() && operands.last() != Some(&Slot::Label) {
        return fail(name.span, "such an operation has a label as its last operand");
    }
    let count = if role == WaveRole::Chosen { 2 } else { 1 };
    if !role.has_masks() && (operands.len(), results.len()) != (count, 1) {
        return fail(
            name.span,
            format!("such an operation has {} and one result", counted(count, "operand")),
        );
    }
    Ok(Some(role))
}

/// A bit for each operand that `#[uniform(...)]` names.
pub(super) fn uniform_operands(item: &Item, operation: &syntax::Operation) -> Outcome<u64> {
    let names = || operation.operands.iter().take(64).map(|operand| operand.0.text.as_str());
    item.arguments("uniform").try_fold(0, |bits, name| {
        let position = names().position(|own| own == name.text);
        Ok(bits
            | 1 << position.ok_or_else(|| Broken::default().unknown("operand", name, names()))?)
    })
}
