#[path = "../../../isel-macros/tests/support/forms.rs"]
mod forms;

#[test]
fn every_form_of_every_operation_is_selected() {
    forms::check(
        &isel_systemz::SYSTEMZ,
        &["needs the feature `vector`", "cannot pass f16", "thread-local"],
    );
}
