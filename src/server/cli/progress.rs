//! Shows, on standard error, that a long job is still going.

use std::io::{IsTerminal, stderr};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

/// A job that is quicker than this shows nothing.
const TICK: Duration = Duration::from_secs(1);
/// A log keeps every line, so it gets fewer.
const TICKS_PER_LOG_LINE: u64 = 5;

/// Reports until it is dropped.
pub struct Progress(Option<(Sender<()>, JoinHandle<()>)>);

impl Progress {
    pub fn start(job: String) -> Self {
        let (stop, stopped) = mpsc::channel();
        let ticker = thread::spawn(move || {
            let (start, on_terminal, mut ticks) = (Instant::now(), stderr().is_terminal(), 0);
            while stopped.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
                let line = format!("{job}… {} s", start.elapsed().as_secs());
                if on_terminal {
                    eprint!("\r{line}");
                } else if ticks % TICKS_PER_LOG_LINE == 0 {
                    eprintln!("{line}");
                }
                ticks += 1;
            }
            if on_terminal && ticks > 0 {
                eprintln!();
            }
        });
        Self(Some((stop, ticker)))
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if let Some((stop, ticker)) = self.0.take() {
            drop(stop);
            // It can fail only to write to standard error, where nothing more could be said.
            let _ = ticker.join();
        }
    }
}
