#[path = "../../../isel-macros/tests/support/forms.rs"]
mod forms;

#[test]
fn every_form_of_every_operation_is_selected() {
    forms::check(
        &isel_hexagon::HEXAGON,
        &[
            "needs the feature `v67`",
            "cannot pass",
            "thread-local",
            "cmpxchg_pair",
            "to f128 is not supported",
        ],
    );
}
