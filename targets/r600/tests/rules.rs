//! Tries every rule, and every form of every operation.

#[test]
fn every_rule_keeps_the_meaning_of_its_pattern() {
    isel_eval::test_rules(&isel_r600::R600);
}

/// What the machine lacks. Any other failure is a gap in the patterns.
const REFUSALS: &[&str] = &[
    "no library with",
    "to f64 is not supported",
    "to f128 is not supported",
    "half precision needs Evergreen",
    "cannot read that address space",
    "cannot write that address space",
    "an atomic load must be relaxed",
    "an atomic store must be relaxed",
    "an update needs Evergreen",
    "an update of global memory needs Evergreen",
    "atomic operations have 32 bits",
    "there are no fences",
    "cannot make this call",
    "there are no computed branches",
    "there are no traps",
    "there is no thread-local storage",
    "has no dynamic stack objects",
    "a barrier needs Evergreen",
    "writing an image needs Evergreen",
    "the stream buffers are 0 to 3",
];

#[test]
fn every_form_of_every_operation_is_selected_or_refused_with_a_reason() {
    isel_eval::test_operations(&isel_r600::R600, REFUSALS);
}
