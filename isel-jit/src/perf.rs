//! The file in which `perf` looks for the names of a process's own code.

use isel_codegen::__private::Image;
use isel_core::{Error, ErrorKind};
use std::fs::OpenOptions;
use std::io::Write;

pub fn append_to_map(image: &Image) -> Result<(), Error> {
    let lines = image.defined().filter(|own| own.is_code).map(|own| {
        let (start, end) = (own.addresses.start, own.addresses.end);
        format!("{start:x} {:x} {}\n", end - start, own.name.escape_ascii())
    });
    let (path, lines) = (format!("/tmp/perf-{}.map", std::process::id()), String::from_iter(lines));
    let file = OpenOptions::new().create(true).append(true).open(&path);
    file.and_then(|mut file| file.write_all(lines.as_bytes()))
        .map_err(|error| Error::new(ErrorKind::System, format!("cannot write {path}: {error}")))
}
