//! Tries every rule, and every form of every operation.

#[test]
fn every_rule_keeps_the_meaning_of_its_pattern() {
    isel_eval::test_rules(&isel_amdgcn::AMDGCN);
}

#[test]
fn every_form_of_every_operation_is_selected_or_listed() {
    insta::assert_snapshot!("refusals", isel_eval::try_operations(&isel_amdgcn::AMDGCN));
}
