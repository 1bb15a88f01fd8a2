//! Shows, on a terminal's standard error, that a long job is still going.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

const TICK: Duration = Duration::from_millis(200);

/// Shows `job` and the time that it has taken, until the result is dropped.
pub fn show(job: String) -> ProgressBar {
    let style = ProgressStyle::with_template("{spinner} {msg}… {elapsed}").expect("the template is valid");
    let spinner = ProgressBar::new_spinner().with_style(style).with_message(job);
    spinner.enable_steady_tick(TICK);
    spinner
}

/// A bar for `files`, which the caller advances.
pub fn count(files: usize) -> ProgressBar {
    let style =
        ProgressStyle::with_template("{bar:30} {pos} of {len} files, {elapsed}").expect("the template is valid");
    ProgressBar::new(files as u64).with_style(style)
}
