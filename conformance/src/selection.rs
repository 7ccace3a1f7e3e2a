//! What a program's comments say about the instructions that it selects.

use anyhow::{Context, Result, ensure};

#[derive(Clone, Debug)]
pub struct Selection {
    /// From `// selects: WORDS`: what the Machine IR must hold.
    words: Vec<String>,
    /// From `// only FUNCTION: OPCODES`: all that a function may have, besides copies.
    limits: Vec<(String, Vec<String>)>,
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

impl Selection {
    pub(crate) fn asked_by(source: &str) -> Result<Selection> {
        let after = |start| source.lines().filter_map(move |line: &str| line.strip_prefix(start));
        let limit = |line: &str| {
            let (function, opcodes) = line.split_once(':').context("`only` needs a colon")?;
            Ok((function.to_owned(), words(opcodes).map(Into::into).collect()))
        };
        let words: Vec<String> = after("// selects:").flat_map(words).map(Into::into).collect();
        ensure!(!words.is_empty(), "it names no instruction");
        Ok(Selection { words, limits: after("// only ").map(limit).collect::<Result<_>>()? })
    }

    pub(crate) fn check(&self, mir: &str) -> Result<()> {
        let is_missing = |wanted: &&String| !words(mir).any(|word| word == *wanted);
        let missing: Vec<_> = self.words.iter().filter(is_missing).collect();
        ensure!(missing.is_empty(), "the Machine IR lacks {missing:?}");
        for (function, allowed) in &self.limits {
            let is_named = |own: &&str| words(own).take(2).eq(["name", function]);
            let document = mir.split("\n---").find(is_named).context("a function is missing")?;
            let body = document.split_once("\nbody:").context("a body is missing")?.1;
            for line in body.lines() {
                let opcode = words(line).find(|word| word.starts_with(char::is_uppercase));
                let is_allowed = |own| own == "COPY" || allowed.iter().any(|it| it == own);
                ensure!(opcode.is_none_or(is_allowed), "`{function}` has `{}`", line.trim());
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::Selection;

    #[test]
    fn missing_and_surplus_instructions_are_named() {
        let mir =
            "\n---\nname: f\nbody: |\n  bb.0:\n    %0:gpr = COPY $r0\n    %1:gpr = ADD %0, 1\n";
        let outcome = |source| Selection::asked_by(source)?.check(mir);
        let error = |source| outcome(source).unwrap_err().to_string();
        outcome("// selects: ADD gpr\n// only f: ADD").unwrap();
        assert_eq!(error("// selects: ADD AD"), r#"the Machine IR lacks ["AD"]"#);
        assert_eq!(error("// selects: ADD\n// only f: SUB"), "`f` has `%1:gpr = ADD %0, 1`");
    }
}
