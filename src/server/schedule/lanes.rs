//! Chooses the lane for a piece of work, and runs it there.
//!
//! Work that is not inline is a job: it has a deadline, is cancelled if its client goes, and is a 503 when too many wait.

use std::time::Duration;

use futures_util::FutureExt;

use super::jobs::Output;
use super::{deadline, jobs, memory};
use crate::api::plan::{INLINE_STEPS, Lane};
use crate::api::route::large_budget;
use crate::budget::Budget;
use crate::error::Result;
use crate::server::app::App;
use crate::server::container::DEFAULT_POOLS;

/// A few hundredths of a second. Work fills two or three bytes a step, so this much needs no turn in `--job-memory`.
const BRIEF_STEPS: usize = 8_000_000;

/// The most bytes of definitions worth trying to compile inline, and as a brief job.
const DEFINITION_BYTES: [usize; 2] = [4096, 1 << 20];
const COMPILE_BYTES_PER_VERTEX: usize = 280;

const LARGE_TIMEOUT: Duration = Duration::from_secs(24 * 60 * 60);

type RepeatableJob = Box<dyn Fn(&mut Budget) -> Result<Output> + Send>;

impl App {
    /// Runs `job` within one request's budget of work, in the lane for `steps`, which is an estimate from above.
    ///
    /// Encode a large reply inside the job, and move large inputs into it, so that they are freed there too.
    pub async fn run<T, F>(&self, steps: usize, job: F) -> Result<T>
    where
        T: Send + 'static,
        F: FnOnce(&mut Budget) -> Result<T> + Send + 'static,
    {
        self.run_in(Lane::of(steps, [INLINE_STEPS, BRIEF_STEPS]), job).await
    }

    /// As [`Self::run`], in a given lane.
    pub async fn run_in<T, F>(&self, lane: Lane, job: F) -> Result<T>
    where
        T: Send + 'static,
        F: FnOnce(&mut Budget) -> Result<T> + Send + 'static,
    {
        match lane {
            Lane::Inline => job(&mut self.budget()),
            lane => self.jobs.run(lane, 0, self.budget(), job).await,
        }
    }

    /// Runs a job whose size is not known beforehand. It starts in the lane `first`, and starts again in the next lane
    /// whenever it runs out of steps. Each lane's budget is far larger than the last, so little work is wasted. As a
    /// long job, it waits for `bytes` of `--job-memory`.
    pub async fn attempt<T, F>(&self, first: Lane, bytes: usize, job: F) -> Result<T>
    where
        T: Send + 'static,
        F: Fn(&mut Budget) -> Result<T> + Send + 'static,
    {
        if first == Lane::Inline
            && let Some(done) = self.try_inline(&job)?
        {
            return Ok(done);
        }
        let job = Box::new(move |budget: &mut Budget| Ok(Box::new(job(budget)?) as Output));
        jobs::typed(self.attempt_as_job(first, bytes, job).boxed()).await
    }

    /// Runs `job` on this thread. `None` if it needs more steps than are allowed here.
    pub fn try_inline<T>(&self, job: impl Fn(&mut Budget) -> Result<T>) -> Result<Option<T>> {
        try_within(&mut self.budget_of(INLINE_STEPS).for_trial(), job)
    }

    async fn attempt_as_job(&self, first: Lane, bytes: usize, mut job: RepeatableJob) -> Result<Output> {
        if first != Lane::Long {
            let brief = move |budget: &mut Budget| Ok(try_within(budget, &job)?.ok_or(job));
            match self.jobs.run(Lane::Brief, 0, self.budget_of(BRIEF_STEPS).for_trial(), brief).await? {
                Ok(done) => return Ok(done),
                Err(unfinished) => job = unfinished,
            }
        }
        self.jobs.admit(Lane::Long, bytes, self.budget(), Box::new(job)).await
    }

    /// Attempts a job that compiles `bytes` of definitions. Their size bounds neither its work nor its memory, since a
    /// circle, or a ring that crosses itself often, is short to write. So as a long job it is given room for the largest
    /// zone.
    pub async fn compile<T, F>(&self, bytes: usize, job: F) -> Result<T>
    where
        T: Send + 'static,
        F: Fn(&mut Budget) -> Result<T> + Send + 'static,
    {
        let vertices = self.limits.vertices.max.max(self.limits.crossings.max);
        self.attempt(Lane::of(bytes, DEFINITION_BYTES), vertices.saturating_mul(COMPILE_BYTES_PER_VERTEX), job).await
    }

    /// Runs a job that compiles a [large body](crate::server::net::body::Body::large) of `bytes`. Only the limits on all zones bound
    /// its work and its time, and its body has taken its share of the memory cap for it.
    pub async fn compile_large<T, F>(&self, bytes: usize, job: F) -> Result<T>
    where
        T: Send + 'static,
        F: FnOnce(&mut Budget) -> Result<T> + Send + 'static,
    {
        let budget = large_budget(self.memory.max(), bytes);
        deadline::scope(async {
            deadline::current(LARGE_TIMEOUT);
            self.jobs.run(Lane::Long, usize::MAX, budget, job).await
        })
        .await
    }

    pub fn budget(&self) -> Budget {
        self.budget_of(usize::MAX)
    }

    fn budget_of(&self, steps: usize) -> Budget {
        let budget = Budget::new(steps.min(self.limits.work.max) as u64);
        // A lower cap than the default makes large requests take turns. It does not refuse what the default would serve.
        memory::draw_on(&self.memory, self.load.max_in_flight.get().max(DEFAULT_POOLS.lone_request), budget)
    }
}

/// `None` if the job failed for want of steps.
fn try_within<T>(budget: &mut Budget, job: impl Fn(&mut Budget) -> Result<T>) -> Result<Option<T>> {
    match job(budget) {
        Err(_) if budget.is_spent() => Ok(None),
        outcome => outcome.map(Some),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::error::{Code, Error};

    fn thread_name() -> String {
        std::thread::current().name().unwrap_or_default().to_owned()
    }

    #[tokio::test]
    async fn work_ends_in_the_first_lane_that_it_fits() {
        let (app, own) = (App::in_memory().await, thread_name());
        for (steps, thread) in [(INLINE_STEPS, &*own), (INLINE_STEPS + 1, "brief job"), (BRIEF_STEPS + 1, "long job")] {
            let job = move |budget: &mut Budget| Ok(budget.spend(steps).map(|()| thread_name())?);
            assert_eq!(app.run(steps, job).await.unwrap(), thread);
            assert_eq!(app.attempt(Lane::Inline, 0, job).await.unwrap(), thread);
            assert_eq!(app.attempt(Lane::Long, 0, job).await.unwrap(), "long job");
        }
        let endless = app.attempt(Lane::Inline, 0, |budget| Ok(budget.spend(usize::MAX)?));
        assert_eq!(endless.await.unwrap_err().code, Code::TooLarge);
    }

    #[tokio::test]
    async fn a_refusal_for_another_limit_is_not_tried_again() {
        let refuse = |_: &mut Budget| Err::<(), _>(Error::new(Code::TooLarge, thread_name()));
        assert_eq!(App::in_memory().await.attempt(Lane::Inline, 0, refuse).await.unwrap_err().detail, thread_name());
    }
}
