//! The targets on which the rule test and the prover are tested.

pub mod bare;
pub mod planted;
