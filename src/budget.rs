//! A cap on the work, time and memory of one job, which another thread can also cancel.

mod bytes;
mod memory_cap;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use self::bytes::Bytes;
pub use self::memory_cap::Reservation;
#[cfg(any(feature = "server", test))]
pub use self::memory_cap::{CapReached, MemoryCap};

/// Reading the clock costs about as much as ten steps, so it is read once in this many.
const STEPS_BETWEEN_CHECKS: u64 = 1 << 16;

/// Why a job stopped early.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Exhausted {
    /// It took all of its steps.
    #[error("the job used up its budget of work")]
    Work,
    /// Its deadline passed.
    #[error("the job ran past its deadline")]
    Time,
    /// Its flag was raised.
    #[error("the job was cancelled")]
    Cancelled,
    /// It needed more than [`Budget::with_max_bytes`] allows.
    #[error("the job used up its budget of memory")]
    Memory,
    /// Other jobs held the memory that it needed. A later try may succeed.
    #[error("other jobs hold the memory that this one needs")]
    SharedMemory,
}

/// What a job may still spend. A step is about one edge test: five to ten nanoseconds.
#[derive(Clone, Debug)]
pub struct Budget {
    steps_left: u64,
    next_check: u64,
    deadline: Option<Instant>,
    cancelled: Option<Arc<AtomicBool>>,
    bytes: Bytes,
    /// Whether a job that runs out of steps is started again with more.
    is_trial: bool,
}

impl Budget {
    /// A budget of `steps`, with no deadline and no limit on memory.
    pub fn new(steps: u64) -> Self {
        Self {
            steps_left: steps,
            next_check: steps.saturating_sub(STEPS_BETWEEN_CHECKS),
            deadline: None,
            cancelled: None,
            bytes: Bytes::UNLIMITED,
            is_trial: false,
        }
    }

    /// A budget that never runs out.
    pub fn unlimited() -> Self {
        Self::new(u64::MAX)
    }

    /// Also stops the job at `deadline`.
    pub fn until(self, deadline: Instant) -> Self {
        Self { deadline: Some(deadline), ..self }
    }

    /// Also stops the job once `flag` is true.
    pub fn cancelled_by(self, flag: Arc<AtomicBool>) -> Self {
        Self { cancelled: Some(flag), ..self }
    }

    /// Says that the job will be started again, with a larger budget, if it runs out of steps.
    #[cfg(feature = "server")]
    pub(crate) fn for_trial(self) -> Self {
        Self { is_trial: true, ..self }
    }

    /// Ends a trial at once if it has fewer than `steps` left, so that it does no work that would be thrown away.
    /// Any other job goes on, so `steps` may be a guess.
    pub(crate) fn end_trial_unless_left(&mut self, steps: usize) -> Result<(), Exhausted> {
        if self.is_trial && self.steps_left < steps as u64 { self.spend(steps) } else { Ok(()) }
    }

    /// Takes `steps` from the budget, or says why the job must stop.
    #[inline]
    pub(crate) fn spend(&mut self, steps: usize) -> Result<(), Exhausted> {
        let Some(left) = self.steps_left.checked_sub(steps as u64) else {
            self.steps_left = 0;
            return Err(Exhausted::Work);
        };
        self.steps_left = left;
        if left < self.next_check { self.check() } else { Ok(()) }
    }

    pub(crate) fn steps_left(&self) -> u64 {
        self.steps_left
    }

    /// Leaves no step, as work that is known to be too much would.
    pub(crate) fn spend_all(&mut self) {
        self.steps_left = 0;
    }

    /// Whether no step is left, as after a call to [`Self::spend`] that asked for too many.
    pub(crate) fn is_spent(&self) -> bool {
        self.steps_left == 0
    }

    #[cold]
    fn check(&mut self) -> Result<(), Exhausted> {
        if self.cancelled.as_ref().is_some_and(|flag| flag.load(Ordering::Relaxed)) {
            return Err(Exhausted::Cancelled);
        }
        if self.deadline.is_some_and(|deadline| Instant::now() > deadline) {
            return Err(Exhausted::Time);
        }
        self.next_check = self.steps_left.saturating_sub(STEPS_BETWEEN_CHECKS);
        Ok(())
    }
}
