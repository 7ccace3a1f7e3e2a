#[path = "../../../isel-macros/tests/support/forms.rs"]
mod forms;

#[test]
fn every_form_of_every_operation_is_selected() {
    forms::check(
        &isel_arm::ARM,
        &["register class", "cannot pass f", "to f128 is not supported", "thread-local"],
    );
}
