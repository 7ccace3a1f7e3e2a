//! Compiles the examples of the manual as targets. Their Rust is checked by the doctests of
//! `isel-macros`.

mod support;

/// The blocks of Rust in a page, apart from those that rustc is to refuse.
fn examples(page: &str) -> Vec<String> {
    let text = std::fs::read_to_string(support::in_workspace(page)).unwrap();
    let block = |rest: &str| rest.split("```").next().unwrap().to_owned();
    text.split("```rust\n").skip(1).map(block).collect()
}

fn messages(sources: &[String]) -> Vec<String> {
    let sets = sources.iter().flat_map(|source| support::sets_in(source)).collect();
    support::compile("", sets).messages.into_iter().map(|message| message.1).collect()
}

#[test]
fn the_examples_of_the_language_lack_only_coverage() {
    // The first example is a target of its own.
    let language = examples("docs/language.md");
    for sources in [
        &language[1..],
        &examples("docs/vectors.md"),
        &examples("docs/devices.md"),
        &examples("docs/conventions.md"),
        &examples("docs/platforms.md"),
    ] {
        let messages = messages(sources);
        assert!(
            matches!(&messages[..], [only] if only.starts_with("`TEST` cannot select")),
            "{messages:#?}"
        );
    }
}

#[test]
fn the_examples_of_tuples_lack_only_coverage() {
    let messages = messages(&examples("docs/tuples.md"));
    assert!(
        matches!(&messages[..], [only] if only.starts_with("`TEST` cannot select")),
        "{messages:#?}"
    );
}

#[test]
fn the_examples_of_the_checks_give_their_errors() {
    let examples = examples("docs/checks.md");
    let (machine, mistakes) = examples.split_first().unwrap();
    assert!(!mistakes.is_empty());
    for mistake in mistakes {
        let expected = mistake.lines().next().unwrap().strip_prefix("// error: ").unwrap();
        let messages = messages(&[machine.clone(), mistake.clone()]);
        assert!(messages[0].starts_with(expected), "{mistake}\n{messages:#?}");
    }
}

#[test]
fn the_code_of_the_tutorial_is_that_of_its_target() {
    let files = ["main", "machine", "integers", "memory", "control", "floats", "../examples/first"];
    let read = |file| {
        let path = support::in_workspace(&format!("examples/riscv/src/{file}.rs"));
        std::fs::read_to_string(path).unwrap()
    };
    let (sources, examples) = (files.map(read).concat(), examples("docs/tutorial.md"));
    assert!(examples.len() > 10);
    for line in examples.iter().flat_map(|example| example.lines()) {
        assert!(sources.lines().any(|own| own == line), "the target lacks: {line}");
    }
}
