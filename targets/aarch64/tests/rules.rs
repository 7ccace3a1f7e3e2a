//! Tries every rule, and every form of every operation.

#[test]
fn every_rule_keeps_the_meaning_of_its_pattern() {
    isel_eval::test_rules(&isel_aarch64::AARCH64);
}

#[test]
fn every_form_of_every_operation_is_selected() {
    isel_eval::test_operations(&isel_aarch64::AARCH64, &["needs the feature"]);
}
