//! Any text is either selected or refused with its line, in bounded time and memory.

#![no_main]

mod mutate;

use isel_aarch64::AARCH64;
use isel_llvm::{Error, Module, Options};
use libfuzzer_sys::{fuzz_mutator, fuzz_target};
use std::io;

fuzz_target!(|text: &[u8]| {
    if let Err(Error::Input(refusal)) = select(text, true) {
        assert!(!refusal.message.contains('\n'), "several lines: {refusal}");
        assert!(select(text, false).is_err(), "only the verifier objects: {refusal}");
    }
});

fuzz_mutator!(|data: &mut [u8], size: usize, room: usize, seed: u32| {
    mutate::mutate(data, size, room, seed)
});

fn select(text: &[u8], verify: bool) -> Result<(), Error> {
    let mut options = Options::default();
    options.target = Some(AARCH64.name().into());
    options.verify = verify;
    Module::scan(text, &[&AARCH64], &options)?.select(&mut io::sink()).map(drop)
}
