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
        &examples("docs/machine.md"),
        &examples("docs/encodings.md"),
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
    let files = [
        "main",
        "machine",
        "integers",
        "memory",
        "control",
        "floats",
        "formats",
        "frame",
        "../examples/first",
    ];
    let read = |file| {
        let path = support::in_workspace(&format!("examples/riscv/src/{file}.rs"));
        std::fs::read_to_string(path).unwrap()
    };
    let (sources, examples) = (files.map(read).concat(), examples("docs/tutorial.md"));
    assert!(examples.len() > 10);
    for line in examples.iter().flat_map(|example| example.lines()) {
        // The first steps leave the encodings out.
        let is_shown =
            |own: &str| own == line || own.split(" encodes ").next() == line.strip_suffix(';');
        assert!(sources.lines().any(is_shown), "the target lacks: {line}");
    }
}

#[test]
fn a_library_call_that_no_function_does_is_a_gap() {
    let machine =
        "patterns! { machine: class byte: [i8]; class word: [i32]; class single: [f32]; }";
    let narrow = "patterns! { rules: expand narrow: fptosi(_): i8 => library; }";
    let gap = "`narrow` calls the library, which has no function for these types";
    let report =
        |sets: &[&str]| messages(&Vec::from_iter(sets.iter().map(|&set| set.to_owned()))).concat();
    // The report lists only the first operations in full.
    let rest = "patterns! { rest:
        for OP in [add, sub, and, or, xor, shl, srl, sra, icmp, fcmp, mul] { unsupported binary: OP(_, _) => \"\"; } }";
    assert!(report(&[machine, narrow, rest]).contains(gap), "{}", report(&[machine, narrow, rest]));
    assert!(!report(&[machine, rest]).contains("calls the library"));
}
