#[path = "../../../isel-macros/tests/support/forms.rs"]
mod forms;

#[test]
fn every_form_of_every_operation_is_selected() {
    forms::check(&isel_powerpc::POWERPC, &["cannot pass f", "thread-local", "cmpxchg_pair"]);
}
