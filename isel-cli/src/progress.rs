//! Progress on standard error, if that is a terminal.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use std::io::{self, Write};
use std::time::Duration;

/// A bar that clears itself when it is dropped.
pub fn bar(steps: usize) -> ProgressBar {
    start(ProgressBar::new(steps as u64), "{elapsed:>3} [{bar:30}] {pos}/{len} {wide_msg}")
}

/// The same for work of unknown length. `doing` may show a count as `{bytes}`.
pub fn spinner(doing: &str) -> ProgressBar {
    start(ProgressBar::no_length(), &format!("{{elapsed:>3}} {{spinner}} {doing}"))
}

fn start(bar: ProgressBar, template: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(template).expect("the template is well formed");
    let bar = bar.with_style(style.progress_chars("=> ")).with_finish(ProgressFinish::AndClear);
    if !bar.is_hidden() {
        bar.enable_steady_tick(Duration::from_millis(250));
    }
    bar
}

/// Standard output, with the bar out of its way.
pub struct Beside<'a>(pub &'a ProgressBar);

impl Write for Beside<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.suspend(|| io::stdout().write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.suspend(|| io::stdout().flush())
    }
}
