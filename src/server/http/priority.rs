//! The scheduling priority of the threads that do long jobs.

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Priority {
    /// Give way at once to small queries, and to other programs
    Low,
    /// Share evenly: for a machine that is always busy
    Normal,
}

impl Priority {
    /// Gives the calling thread this priority. A sandbox may forbid it, which costs only latency.
    pub fn apply(self) {
        if self == Self::Low
            && let Err(cause) = lower()
        {
            tracing::debug!(?cause, "could not lower a thread's priority");
        }
    }
}

/// A thread that is merely nice finishes its time slice before a waking one runs; an idle one is preempted at once.
#[cfg(target_os = "linux")]
#[expect(unsafe_code, reason = "the standard library does not offer this call")]
fn lower() -> std::io::Result<()> {
    // SAFETY: the parameter is plain integers, and outlives the call, which only reads it.
    let outcome = unsafe { libc::sched_setscheduler(0, libc::SCHED_IDLE, &std::mem::zeroed()) };
    if outcome == 0 { Ok(()) } else { Err(std::io::Error::last_os_error()) }
}

#[cfg(not(target_os = "linux"))]
fn lower() -> std::io::Result<()> {
    Err(std::io::ErrorKind::Unsupported.into())
}
