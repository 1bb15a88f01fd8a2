//! What the kernel's scheduler is told about the threads that do long jobs. Only Linux is told anything.

use std::io;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Priority {
    /// Share the cores evenly with other programs
    Normal,
    /// Run only on an idle core, on Linux: long jobs starve on a busy machine
    Low,
}

impl Priority {
    /// Gives the calling thread this priority. A sandbox may forbid it, which costs only latency.
    pub fn apply(self) {
        if let Err(cause) = set_policy(self) {
            tracing::debug!(%cause, "could not set a thread's scheduling policy");
        }
    }
}

/// A `SCHED_BATCH` thread gets a full share of its core, but does not interrupt another thread when it wakes: see
/// sched(7).
#[cfg(target_os = "linux")]
#[expect(unsafe_code, reason = "the standard library does not offer this call")]
fn set_policy(priority: Priority) -> io::Result<()> {
    let policy = match priority {
        Priority::Normal => libc::SCHED_BATCH,
        Priority::Low => libc::SCHED_IDLE,
    };
    // SAFETY: the parameters are plain integers, for which zero is valid, and the call only reads them.
    let outcome = unsafe { libc::pthread_setschedparam(libc::pthread_self(), policy, &std::mem::zeroed()) };
    if outcome == 0 { Ok(()) } else { Err(io::Error::from_raw_os_error(outcome)) }
}

#[cfg(not(target_os = "linux"))]
fn set_policy(_: Priority) -> io::Result<()> {
    Ok(())
}
