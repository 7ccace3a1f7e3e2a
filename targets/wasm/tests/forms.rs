#[path = "../../../isel-macros/tests/support/forms.rs"]
mod forms;

#[test]
fn every_form_of_every_operation_is_selected() {
    forms::check(
        &isel_wasm::WASM,
        &[
            "a block has no address",
            "the feature `atomics`",
            "thread-local",
            "cmpxchg_pair",
            "to f128 is not supported",
        ],
    );
}
