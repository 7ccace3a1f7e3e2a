//! Any text is either compiled or refused with its line, in bounded time and memory.

#![no_main]

mod mutate;

use isel_aarch64::AARCH64;
use isel_core::Target;
use isel_llvm::{Error, Module, Options};
use isel_x86_64::X86_64;
use libfuzzer_sys::{fuzz_mutator, fuzz_target};
use std::io;

type Route = fn(&Module) -> Result<(), Error>;

const TO_MIR: Route = |module| module.select(&mut io::sink()).map(drop);
const TO_OBJECT: Route = |module| module.compile().map(drop);

fuzz_target!(|text: &[u8]| {
    for (target, route) in [(&AARCH64, TO_MIR), (&AARCH64, TO_OBJECT), (&X86_64, TO_OBJECT)] {
        if let Err(Error::Input(refusal)) = run(text, target, route, true) {
            assert!(!refusal.message.contains('\n'), "several lines: {refusal}");
            let unverified = run(text, target, route, false);
            assert!(unverified.is_err(), "only the verifier objects: {refusal}");
        }
    }
});

fuzz_mutator!(|data: &mut [u8], size: usize, room: usize, seed: u32| {
    mutate::mutate(data, size, room, seed)
});

fn run(text: &[u8], target: &'static Target, route: Route, verify: bool) -> Result<(), Error> {
    let mut options = Options::default();
    options.target = Some(target.name().into());
    options.verify = verify;
    route(&Module::scan(text, &[target], &options)?)
}
