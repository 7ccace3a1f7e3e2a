//! The intrinsics `llvm.hexagon.*`, which are named after their instructions.

pub mod fixed_point;
pub mod long;
pub mod packed;
pub mod plain;
pub mod predicated;
pub mod system;
pub mod unstated;
