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
fn lower() -> Result<(), thread_priority::Error> {
    use thread_priority::{NormalThreadSchedulePolicy, ThreadPriority, ThreadSchedulePolicy};
    let policy = ThreadSchedulePolicy::Normal(NormalThreadSchedulePolicy::Idle);
    thread_priority::set_thread_priority_and_policy(thread_priority::thread_native_id(), ThreadPriority::Min, policy)
}

#[cfg(not(target_os = "linux"))]
fn lower() -> Result<(), thread_priority::Error> {
    thread_priority::set_current_thread_priority(thread_priority::ThreadPriority::Min)
}
