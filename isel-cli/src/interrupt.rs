//! Removes temporary files when a signal ends the process.

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::iterator::Signals;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::{fs, io, thread};

static PATHS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// `path` is a file or a folder.
pub fn remove_if_interrupted(path: &Path) -> io::Result<()> {
    let mut paths = PATHS.lock().unwrap_or_else(PoisonError::into_inner);
    if paths.is_empty() {
        let mut signals = Signals::new([SIGINT, SIGTERM])?;
        thread::spawn(move || {
            for signal in signals.forever() {
                for path in PATHS.lock().unwrap_or_else(PoisonError::into_inner).iter() {
                    _ = fs::remove_file(path).or_else(|_| fs::remove_dir_all(path));
                }
                _ = signal_hook::low_level::emulate_default_handler(signal);
            }
        });
    }
    paths.push(path.into());
    Ok(())
}
