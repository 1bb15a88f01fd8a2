//! The state that every handler shares.

use std::io;
use std::ops::Deref;
use std::sync::Arc;

use tokio_util::sync::CancellationToken;

use super::flags::LoadFlags;
use super::jobs::Jobs;
use super::memory::{Memory, Reservation};
use super::metrics::Metrics;
use crate::area::AreaCache;
use crate::error::{Code, Result};
use crate::geometry::Budget;
use crate::limits::Limits;
use crate::store::Store;

/// Work of up to this many steps, a tenth of a millisecond, costs less than handing it to another thread would.
pub(super) const ON_THE_SPOT: usize = 16_384;

/// The most bytes of definitions worth trying to compile on the spot, and as a modest job.
const SMALL_DEFINITIONS: usize = 4096;
const MODEST_DEFINITIONS: usize = 1 << 20;

/// Compiling fills two or three bytes a step, so a job of this many needs no turn in `--job-memory`.
const MODEST_STEPS: usize = 8_000_000;
const COMPILE_BYTES_PER_VERTEX: usize = 280;

/// A handler's `State`. Cheap to clone.
#[derive(Clone)]
pub struct App(Arc<Shared>);

pub struct Shared {
    pub store: Store,
    pub limits: Arc<Limits>,
    pub(super) areas: AreaCache,
    pub(super) load: LoadFlags,
    pub(super) jobs: Jobs,
    pub(super) memory: Arc<Memory>,
    pub(super) metrics: Metrics,
    /// Cancelled once the server has been told to stop.
    pub(super) stopping: CancellationToken,
}

impl Deref for App {
    type Target = Shared;

    fn deref(&self) -> &Shared {
        &self.0
    }
}

impl App {
    pub fn new(store: Store, limits: Arc<Limits>, load: LoadFlags) -> io::Result<Self> {
        Ok(Self(Arc::new(Shared {
            areas: AreaCache::new(load.area_cache),
            jobs: Jobs::start(&load)?,
            memory: Memory::new(load.max_in_flight.get()),
            metrics: Metrics::default(),
            stopping: CancellationToken::new(),
            store,
            limits,
            load,
        })))
    }

    /// Runs `job` within one request's budget of work: on the spot if `steps`, an estimate from above, is small, and
    /// otherwise as a heavy job. That has a low priority and a deadline, is cancelled if the client goes, and is a 503
    /// when too many wait. Pass `usize::MAX` for a job of unknown size.
    ///
    /// Encode a large reply inside the job, and move large inputs into it, so that they are freed there too.
    pub async fn run<T, F>(&self, steps: usize, job: F) -> Result<T>
    where
        T: Send + 'static,
        F: FnOnce(&mut Budget) -> Result<T> + Send + 'static,
    {
        if steps <= ON_THE_SPOT { job(&mut self.budget()) } else { self.run_in(0, job).await }
    }

    /// Runs a heavy job that works in up to `bytes` of memory, once those before it have left that much of
    /// `--job-memory`.
    pub async fn run_in<T, F>(&self, bytes: usize, job: F) -> Result<T>
    where
        T: Send + 'static,
        F: FnOnce(&mut Budget) -> Result<T> + Send + 'static,
    {
        self.jobs.run(bytes, self.budget(), job).await
    }

    /// Runs a job that compiles `bytes` of definitions. Their size bounds neither its work nor its memory, since a
    /// circle or a scribble is short to write. So it is tried on the spot, then as a modest job, and only then given
    /// room for the largest zone, each try that runs out having cost little beside the next.
    pub async fn compile<T, F>(&self, bytes: usize, job: F) -> Result<T>
    where
        T: Send + 'static,
        F: Fn(&mut Budget) -> Result<T> + Send + Sync + 'static,
    {
        let is_final = |outcome: &Result<T>| !outcome.as_ref().is_err_and(|error| error.code == Code::TooLarge);
        let job = Arc::new(job);
        if bytes <= SMALL_DEFINITIONS
            && let outcome = job(&mut self.budget_of(ON_THE_SPOT))
            && is_final(&outcome)
        {
            return outcome;
        }
        if bytes <= MODEST_DEFINITIONS {
            let job = job.clone();
            let outcome = self.jobs.run(0, self.budget_of(MODEST_STEPS), move |budget| job(budget)).await;
            if is_final(&outcome) {
                return outcome;
            }
        }
        let vertices = self.limits.vertices.max.max(self.limits.crossings.max);
        self.run_in(vertices.saturating_mul(COMPILE_BYTES_PER_VERTEX), move |budget| job(budget)).await
    }

    /// As [`Self::run`], for a job that is usually small but cannot tell beforehand. It is tried on the spot, and if it
    /// proves too long for that, started again as a heavy job.
    pub async fn attempt<T, F>(&self, job: F) -> Result<T>
    where
        T: Send + 'static,
        F: Fn(&mut Budget) -> Result<T> + Send + 'static,
    {
        match job(&mut self.budget_of(ON_THE_SPOT)) {
            Err(error) if error.code == Code::TooLarge => {}
            outcome => return outcome,
        }
        self.run(usize::MAX, job).await
    }

    /// Counts `bytes` of working memory against `--max-in-flight` until the result is dropped, or gives a 503. Move it
    /// into the job that uses the memory. A body with its parsed form, and a finished reply, are counted already.
    pub fn reserve(&self, bytes: usize) -> Result<Reservation> {
        self.memory.reserve(bytes)
    }

    pub(super) fn budget(&self) -> Budget {
        self.budget_of(usize::MAX)
    }

    pub(super) fn budget_of(&self, steps: usize) -> Budget {
        Budget::new(steps.min(self.limits.work.max) as u64)
    }
}

#[cfg(test)]
impl App {
    pub async fn in_memory() -> Self {
        let limits = Arc::<Limits>::default();
        let store = Store::open("memory".parse().unwrap(), limits.clone()).await.unwrap();
        Self::new(store, limits, LoadFlags::parse(&[])).unwrap()
    }
}
