//! Tries every rule, and every form of every operation.

#[test]
fn every_rule_keeps_the_meaning_of_its_pattern() {
    isel_eval::test_rules(&isel_x86_64::X86_64);
}

#[test]
fn every_form_of_every_operation_is_selected() {
    let refusals = [
        "it needs BMI2",
        "it needs SSE4.1",
        "it needs AVX2",
        "needs the feature",
        "which has no register class",
        "the CPU lacks its extension",
        "in a register class",
        "only a store shows",
    ];
    isel_eval::test_operations(&isel_x86_64::X86_64, &refusals);
}
