//! Tries every rule, and every form of every operation.

#[test]
fn every_rule_keeps_the_meaning_of_its_pattern() {
    isel_eval::test_rules(&isel_amdgcn::AMDGCN);
}

/// What the machine lacks. Any other failure is a gap in the patterns.
const REFUSALS: &[&str] = &[
    "no library with",
    "to f128 is not supported",
    "it needs a loop, which preparing the IR makes",
    "atomic operations have up to 64 bits",
    "private memory has no atomic pairs",
    "constant memory cannot be written",
    "must be the same in all work items",
    "work items may take this branch in different ways",
    "a policy may only be",
    "there are no computed branches",
    "there is no thread-local storage",
    "has no dynamic stack objects",
];

#[test]
fn every_form_of_every_operation_is_selected_or_refused_with_a_reason() {
    isel_eval::test_operations(&isel_amdgcn::AMDGCN, REFUSALS);
}
