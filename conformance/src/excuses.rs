//! Why a program cannot run on a machine. Such a program is still tried, and must fail in the way
//! that its [exact list](crate::exact) says.

use anyhow::Result;

use crate::exact::{self, Extent, Outcomes};
use crate::tool::CLANG;

/// Gives a test's result, unless that failed for a reason that the list may hold.
pub fn require(list: &str, name: &str, result: Result<()>) -> Result<()> {
    let reason = match result {
        Ok(()) => None,
        Err(error) => Some(excuse(&error).ok_or(error)?),
    };
    exact::require(list, Extent::Sample, &Outcomes::from([(name.into(), reason)]))
}

/// Each entry of the list must be one of these names, if it is in a folder that they are in.
pub fn require_known<'n>(list: &str, names: impl Iterator<Item = &'n str>) -> Result<()> {
    let names: Vec<_> = names.collect();
    let is_gone = |entry: &String| {
        !names.contains(&&**entry)
            && names.iter().any(|name| name.split('/').next() == entry.split('/').next())
    };
    let gone = exact::names(list)?.into_iter().filter(is_gone);
    let gone: Outcomes = gone.map(|entry| (entry, None)).collect();
    if gone.is_empty() { Ok(()) } else { exact::require(list, Extent::Sample, &gone) }
}

/// Wrong output, a crash and llc's complaints about code have none.
fn excuse(error: &anyhow::Error) -> Option<String> {
    let causes: Vec<_> = error.chain().map(ToString::to_string).collect();
    let [.., command, complaint] = &causes[..] else { return None };
    let words: Vec<_> = command.strip_prefix("this command failed: ")?.split(' ').collect();
    let errors = complaint.strip_prefix("exit status: 1\n")?;
    let markers = ["undefined symbol: ", "undefined reference to `"];
    if let Some((_, rest)) = markers.iter().find_map(|marker| errors.split_once(marker)) {
        return Some(format!("the runtime lacks `{}`", rest.split(['\n', '\'']).next()?));
    }
    match words[..] {
        // Variables reach llc as they were written.
        _ if errors.contains("error: unsupported expression in static initializer") => {
            Some("llc cannot emit one of its initializers".into())
        }
        [_, "select" | "compile", ..] => Some(format!("refused: {}", without_place(errors)?)),
        [_, "run", ..] => {
            let message = without_place(errors).or(errors.strip_prefix("error: "))?;
            // A declaration's line moves with each edit above it.
            let message = message.split("; it is declared at ").next()?;
            Some(format!("the evaluator stops: {message}"))
        }
        [program, ..] if program == CLANG.name && words.iter().any(|it| it.ends_with(".c")) => {
            Some("clang cannot compile it".into())
        }
        _ => None,
    }
}

/// The message of a clear error, which is one line that starts with the file and a line number.
pub(crate) fn without_place(errors: &str) -> Option<&str> {
    let (place, message) = errors.strip_prefix("error: ")?.trim_end().split_once(": ")?;
    let has_line = place.split(':').nth(1).is_some_and(|line| line.parse::<u32>().is_ok());
    let in_function = message.strip_prefix("in function `").and_then(|rest| rest.split_once("`: "));
    (has_line && !message.contains('\n')).then(|| in_function.map_or(message, |halves| halves.1))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_one_line_with_a_place_is_a_clear_error() {
        assert_eq!(without_place("error: a.ll:3: in function `f`: no: way\n"), Some("no: way"));
        assert_eq!(without_place("error: a.ll:3:7: no\n"), Some("no"));
        assert_eq!(without_place("error: cannot write the output: full\n"), None);
        assert_eq!(without_place("error: a.ll:3: no\nthread 'main' panicked\n"), None);
    }

    #[test]
    fn a_refusal_and_a_missing_helper_are_excuses_but_a_crash_is_not() {
        let of = |command: &str, complaint: &str| {
            let error = anyhow::anyhow!("{complaint}");
            excuse(&error.context(format!("this command failed: {command}")))
        };
        let refusal = "exit status: 1\nerror: a.ll:3: no";
        assert_eq!(of("isel select a.ll", refusal).unwrap(), "refused: no");
        assert_eq!(
            of("ld a.o", "exit status: 1\nld: error: undefined symbol: sin\n>>> a.o").unwrap(),
            "the runtime lacks `sin`"
        );
        assert_eq!(of("llc-22 a.mir", refusal), None);
        assert_eq!(of("isel select a.ll", "exit status: 101\nerror: a.ll:3: no"), None);
    }
}
