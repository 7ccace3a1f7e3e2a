//! Tries every rule, and every form of every operation.

#[test]
fn every_rule_keeps_the_meaning_of_its_pattern() {
    isel_eval::test_rules(&isel_nvptx::NVPTX);
}

/// What the machine lacks. Any other failure is a gap in the patterns.
const REFUSALS: &[&str] = &[
    "no library with",
    " to f128",
    " from f128",
    "constant memory cannot be written",
    "only global and shared memory is atomic",
    "an update has 32 or 64 bits",
    "atomic operations have up to 64 bits",
    "there are no computed branches",
    "there is no thread-local storage",
    "has no stack pointer",
];

#[test]
fn every_form_of_every_operation_is_selected_or_refused_with_a_reason() {
    isel_eval::test_operations(&isel_nvptx::NVPTX, REFUSALS);
}
