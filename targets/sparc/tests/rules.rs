//! Compares the pattern and the result of every rule.

#[test]
fn every_rule_keeps_the_meaning_of_its_pattern() {
    isel_eval::test_rules(&isel_sparc::SPARC);
}
