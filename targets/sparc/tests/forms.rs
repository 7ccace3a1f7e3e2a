#[path = "../../../isel-macros/tests/support/forms.rs"]
mod forms;

#[test]
fn every_form_of_every_operation_is_selected() {
    forms::check(
        &isel_sparc::SPARC,
        &[
            "cannot pass",
            "compare and swap",
            "thread_local",
            "soft-mul-div",
            "to f128 is not supported",
        ],
    );
}
