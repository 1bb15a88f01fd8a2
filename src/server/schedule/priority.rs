//! What the kernel's scheduler is told about the threads for jobs and for requests. Only Linux is told anything.

use std::time::Duration;

/// The shortest time slice that Linux grants.
const REQUEST_SLICE: Duration = Duration::from_micros(100);
/// Longer than a request's, so that requests go first. It is still short, for a core that another program shares too.
const JOB_SLICE: Duration = Duration::from_micros(300);

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Priority {
    /// Share the cores evenly with other programs
    Normal,
    /// Run only on an idle core, on Linux: long jobs starve on a busy machine
    Low,
}

/// Lets the calling thread interrupt a job as soon as it wakes, and not when that job's time slice ends.
pub fn prefer_low_latency() {
    schedule(None, REQUEST_SLICE);
}

/// Has the calling thread, which runs jobs, give way to requests. With no `priority` it keeps the process's.
pub fn give_way_to_requests(priority: Option<Priority>) {
    schedule(priority, JOB_SLICE);
}

/// Sets the calling thread's policy and time slice, which new threads inherit. Its niceness stays as the operator set it.
///
/// A `SCHED_BATCH` thread gets a full share of its core, but does not interrupt another thread when it wakes: see
/// sched(7). Since Linux 6.12 a thread that asks for a shorter slice goes first, and gets no more of the core for it: see
/// `Documentation/scheduler/sched-eevdf.rst`. Earlier kernels ignore the slice.
#[cfg(target_os = "linux")]
#[expect(unsafe_code, reason = "no library sets a time slice")]
fn schedule(priority: Option<Priority>, slice: Duration) {
    // SAFETY: the attributes are plain integers, for which zero is valid.
    let mut attributes: libc::sched_attr = unsafe { std::mem::zeroed() };
    // SAFETY: the call writes no more than the size that it is given.
    let status = unsafe { libc::syscall(libc::SYS_sched_getattr, 0, &raw mut attributes, size_of_val(&attributes), 0) };
    // Any other policy is the operator's choice, and stays.
    if status != 0 || ![libc::SCHED_OTHER, libc::SCHED_BATCH].contains(&(attributes.sched_policy as i32)) {
        return;
    }
    match priority {
        Some(Priority::Normal) => attributes.sched_policy = libc::SCHED_BATCH as u32,
        Some(Priority::Low) => attributes.sched_policy = libc::SCHED_IDLE as u32,
        None => {}
    }
    attributes.sched_runtime = slice.as_nanos() as u64;
    // SAFETY: the call only reads the attributes, within the size that the kernel has put in them.
    if unsafe { libc::syscall(libc::SYS_sched_setattr, 0, &raw const attributes, 0) } != 0 {
        // A sandbox may forbid it, which costs only latency.
        tracing::debug!(cause = %std::io::Error::last_os_error(), "could not set a thread's scheduling");
    }
}

#[cfg(not(target_os = "linux"))]
fn schedule(_: Option<Priority>, _: Duration) {}
