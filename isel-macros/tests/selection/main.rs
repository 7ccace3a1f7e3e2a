//! Small targets that use each feature of the language, selected through the library.

mod cisc;
mod conventions;
mod editing;
mod folding;
mod gpu;
mod listing;
mod pairs;
mod registers;
mod risc;
mod tuples;

#[test]
fn every_form_is_selected_on_a_soft_float_target() {
    // A 32-bit run-time library converts no integer of more than 64 bits.
    insta::assert_snapshot!("risc_refusals", isel_eval::try_operations(&risc::RISC));
}

#[test]
fn every_form_is_selected_on_a_divergent_target() {
    insta::assert_snapshot!("gpu_refusals", isel_eval::try_operations(&gpu::GPU));
}
