//! The targets whose programs run under an emulator.

use isel_core::Target;

pub const CPUS: [&Target; 8] = [
    &isel_aarch64::AARCH64,
    &isel_arm::ARM,
    &isel_hexagon::HEXAGON,
    &isel_powerpc::POWERPC,
    &isel_sparc::SPARC,
    &isel_systemz::SYSTEMZ,
    &isel_wasm::WASM,
    &isel_x86_64::X86_64,
];
