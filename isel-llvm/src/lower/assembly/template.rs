//! A condition, and the label that `asm goto` takes, become further outputs, which a few
//! instructions after the template set.

use super::{Destination, Draft, Lowering};
use crate::error::{Fault, Result};
use isel_core::__private::{Snippet, Tables};
use isel_core::machine::{AssemblyOperand, AssemblyPlace};

pub(super) fn filled(snippet: Snippet, words: &[&str]) -> String {
    let fill = |text: String, (number, word)| text.replace(&format!("@{number}"), word);
    format!("\n{}", (0..).zip(words.iter().copied()).fold(snippet.text.to_owned(), fill))
}

impl Lowering<'_, '_> {
    fn pair_modifier(
        &self,
        draft: &Draft,
        number: usize,
        reference: &[u8],
    ) -> Option<&'static str> {
        let position = if let AssemblyOperand::Tied(to) = draft.assembly.operands[number] {
            to
        } else {
            number
        };
        let (AssemblyOperand::Output { place: AssemblyPlace::Pair(..), .. }
        | AssemblyOperand::Input(AssemblyPlace::Pair(..))) = draft.assembly.operands[position]
        else {
            return None;
        };
        let mut all = Tables::of(self.module.target()).llc.runtime.pair_modifiers.iter();
        all.find_map(|own| match **own {
            [old, new] if reference.ends_with(format!(":{old}}}").as_bytes()) => Some(new),
            _ => None,
        })
    }

    /// The whole template. Its labels lead to the instructions that say which was taken.
    pub(super) fn with_exits(
        &self,
        draft: &mut Draft,
        template: &[u8],
        labels: usize,
    ) -> Result<Vec<u8>> {
        let first = draft.assembly.operands.len();
        let label = |number: usize| format!("${{:private}}isel.exit.${{:uid}}.{number}");
        let (mut text, mut rest) = (Vec::new(), template);
        while let Some(dollar) = rest.iter().position(|&byte| byte == b'$') {
            let (reference, number) = operand_reference(&rest[dollar..]);
            text.extend(&rest[..dollar]);
            match number {
                Some(number) if number >= first + labels => {
                    return Err(self.fault(format!("the assembly has no operand {number}")));
                }
                Some(number) if number >= first => text.extend(label(number - first + 1).bytes()),
                // Both take it for a symbol, and here it is a register in brackets.
                Some(number)
                    if matches!(draft.assembly.operands[number], AssemblyOperand::Memory(..))
                        && (reference.ends_with(b":P}")
                            || rest[dollar + reference.len()..].starts_with(b"[")) =>
                {
                    return Err(Fault::unsupported(
                        self.at,
                        "a memory operand with an index or as a bare address",
                    ));
                }
                Some(number) if let Some(other) = self.pair_modifier(draft, number, reference) => {
                    text.extend(
                        format!("${{{number}{}{other}}}", if other.is_empty() { "" } else { ":" })
                            .bytes(),
                    )
                }
                _ => text.extend(reference),
            }
            rest = &rest[dollar + reference.len()..];
        }
        text.extend(rest);
        if labels == 0 {
            return Ok([&text, draft.ending.as_bytes()].concat());
        }
        let (name, exit) = (
            self.module.target().name(),
            Tables::of(self.module.target()).llc.runtime.assembly_exit,
        );
        let exit =
            exit.ok_or_else(|| Fault::unsupported(self.at, format_args!("`asm goto` on {name}")))?;
        for number in 0..=labels {
            let leaving =
                filled(exit, &[&first.to_string(), &number.to_string(), &label(labels + 1)]);
            text.extend(format!("\n{}:{}{leaving}", label(number), draft.ending).bytes());
        }
        text.extend(format!("\n{}:", label(labels + 1)).bytes());
        draft.outputs.push((first, exit.ty, Destination::Result(exit.ty)));
        let place = AssemblyPlace::Class(exit.class);
        draft.assembly.operands.push(AssemblyOperand::Output { place, is_early: false });
        Ok(text)
    }
}

/// What a dollar sign starts, and the operand that it names: `$1`, `${1:w}`, or none in `$$`.
fn operand_reference(text: &[u8]) -> (&[u8], Option<usize>) {
    let digits = |text: &[u8]| text.iter().take_while(|byte| byte.is_ascii_digit()).count();
    let (length, number) = match &text[1..] {
        [b'{', inner @ ..] => (
            2 + inner.iter().position(|&byte| byte == b'}').map_or(0, |end| end + 1),
            &inner[..digits(inner)],
        ),
        rest => (1 + digits(rest).max(rest.len().min(1)), &rest[..digits(rest)]),
    };
    (&text[..length], str::from_utf8(number).ok().and_then(|own| own.parse().ok()))
}
