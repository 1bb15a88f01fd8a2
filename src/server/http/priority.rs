//! What the kernel's scheduler is told about the threads for jobs and for requests. Only Linux is told anything.

use std::io;

/// The shortest time slice that Linux grants.
const REQUEST_SLICE_NANOS: u64 = 100_000;
/// Longer than a request's, so that requests go first.
const JOB_SLICE_NANOS: u64 = 300_000;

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

/// Lets the calling thread interrupt a job as soon as it wakes, and not when that job's time slice ends.
pub fn prefer_low_latency() {
    ask_for_time_slice(REQUEST_SLICE_NANOS);
}

/// Has the calling thread, which runs jobs, give way sooner when it shares a core with requests and another program.
pub fn prefer_short_turns() {
    ask_for_time_slice(JOB_SLICE_NANOS);
}

/// Since Linux 6.12 a thread that asks for a shorter slice goes first, and gets no more of the core for it: see
/// `Documentation/scheduler/sched-eevdf.rst`. Earlier kernels ignore the request. New threads inherit it.
#[cfg(target_os = "linux")]
#[expect(unsafe_code, reason = "the C library does not offer these calls")]
fn ask_for_time_slice(nanos: u64) {
    // SAFETY: the attributes are plain integers, for which zero is valid, and each call stays within their size.
    unsafe {
        let mut attributes: libc::sched_attr = std::mem::zeroed();
        let is_read = libc::syscall(libc::SYS_sched_getattr, 0, &raw mut attributes, size_of_val(&attributes), 0) == 0;
        if is_read && [libc::SCHED_OTHER, libc::SCHED_BATCH].contains(&(attributes.sched_policy as i32)) {
            attributes.sched_runtime = nanos;
            // A sandbox may forbid it, which costs only latency.
            libc::syscall(libc::SYS_sched_setattr, 0, &raw const attributes, 0);
        }
    }
}

#[cfg(not(target_os = "linux"))]
fn ask_for_time_slice(_: u64) {}
