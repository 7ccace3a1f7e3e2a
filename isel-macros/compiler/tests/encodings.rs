//! What encodings must not lack. In a target under construction these are among other warnings, so
//! `tests/ui` cannot show them alone.

mod support;

/// What is said about the smallest machine with encodings, and `rules`.
fn messages(rules: &str) -> Vec<String> {
    let machine = support::in_workspace("isel-macros/tests/support/encoded.rs");
    let machine = std::fs::read_to_string(machine).unwrap();
    let sets = support::sets_in(&format!("{machine} patterns! {{ rules: {rules} }}"));
    support::compile("#[under_construction]", sets)
        .messages
        .into_iter()
        .map(|(_, message)| message)
        .collect()
}

fn is_reported(rules: &str, start: &str) -> bool {
    messages(rules).iter().any(|message| message.starts_with(start))
}

#[test]
fn an_instruction_that_can_be_selected_needs_an_encoding() {
    let message = "`ADD` can be selected, but has no encoding";
    let add = "inst ADD(a: gpr, b: gpr) -> gpr = add(a, b)";
    assert!(is_reported(&format!("{add};"), message));
    assert!(!is_reported(&format!("{add} encodes Two(5, d, a, b);"), message));
}

#[test]
fn a_class_must_be_moved_spilled_and_reloaded() {
    let class = "class fpr: [f32] = [s0..=s7]; numbers [s0..=s7];";
    let instructions = [
        ("moved", "inst FMOVE(x: fpr) -> fpr means x encodes Two(5, d, x, 0);"),
        (
            "spilled",
            "inst FSTORE(x: fpr, base: gpr | slot, c: Small) means store(x, add(base, c))
                encodes Two(6, x, base, c);",
        ),
        (
            "reloaded",
            "inst FLOAD(base: gpr | slot, c: Small) -> fpr means load(add(base, c))
                encodes Two(7, d, base, c);",
        ),
    ];
    let without = |verb: &str| {
        let kept = instructions.iter().filter(|(own, _)| *own != verb);
        kept.fold(class.to_owned(), |rules, (_, instruction)| rules + instruction)
    };
    for (verb, _) in instructions {
        assert!(is_reported(&without(verb), &format!("`fpr` cannot be {verb}")), "{verb}");
    }
    assert!(!is_reported(&without(""), "`fpr` cannot be"));
}

#[test]
fn a_target_has_no_more_relocations_than_an_operand_can_name() {
    let declare = |count| {
        String::from_iter((0..count).map(|own| format!("relocation r{own}(a) = \"r{own}\";")))
    };
    let message = "a target may have 256 relocations";
    assert!(is_reported(&declare(257), message) && !is_reported(&declare(200), message));
}
