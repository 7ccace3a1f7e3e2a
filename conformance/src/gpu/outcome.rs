//! What becomes of a set of programs, and the exact list of those that do not go all the way.

use anyhow::{Result, ensure};

use crate::exact::{self, Extent, Outcomes};

pub enum Outcome<T> {
    /// clang or llc itself refuses it.
    NotTaken,
    /// The error of `isel`, from its line number on.
    Refused(String),
    /// llc finished it. `left_out` says what of it was not evaluated.
    Finished { result: T, left_out: Option<String> },
}

/// None may have failed, and `list` must name the exceptions. Gives the results of the finished.
pub fn require_listed<'a, T>(
    list: &str,
    outcomes: impl Iterator<Item = (&'a String, Result<Outcome<T>>)>,
) -> Result<Vec<T>> {
    let (mut exceptions, mut finished, mut failures) = (Outcomes::new(), Vec::new(), String::new());
    let mut refused = 0;
    for (name, outcome) in outcomes {
        let exception = match outcome {
            Ok(Outcome::NotTaken) => Some("clang or llc refuses it".to_owned()),
            Ok(Outcome::Refused(error)) => {
                refused += 1;
                Some(format!("refused{}", error.trim_start_matches(|it: char| it.is_ascii_digit())))
            }
            Ok(Outcome::Finished { result, left_out }) => {
                finished.push(result);
                left_out
            }
            Err(error) => {
                failures += &format!("{name}: {error:#}\n");
                continue;
            }
        };
        exceptions.insert(name.clone(), exception);
    }
    println!(
        "{list}: of {}, {} finish and {refused} are refused",
        exceptions.len(),
        finished.len()
    );
    ensure!(failures.is_empty(), "{failures}");
    exact::require(list, Extent::Whole, &exceptions)?;
    Ok(finished)
}
