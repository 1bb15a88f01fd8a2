//! Admits heavy work, and runs it within its deadline, away from the threads that answer requests.

use std::any::Any;
use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use tokio::sync::{OwnedSemaphorePermit, Semaphore, oneshot};
use tokio::time::timeout_at;

use super::deadline;
use super::pool::Pool;
use crate::api::plan::Lane;
use crate::budget::{Budget, Exhausted};
use crate::error::{Code, Error, Result};
use crate::server::flags::LoadFlags;
use crate::server::net::problem;

/// A job that works in less memory than this never waits for it: there are too few threads for it to add up.
const MODEST_BYTES: usize = 16 << 20;

/// A job's result, with its type erased so that queueing and waiting are compiled once, and not for each handler.
pub type Output = Box<dyn Any + Send>;

type Job = Box<dyn FnOnce(&mut Budget) -> Result<Output> + Send>;

/// The result of a job whose [`Output`] is known to be a `T`.
pub async fn typed<T: 'static>(job: BoxFuture<'_, Result<Output>>) -> Result<T> {
    job.await?.downcast().map(|output| *output).map_err(|_| Error::internal("a job gave a result of another type"))
}

fn erased<T: Send + 'static>(job: impl FnOnce(&mut Budget) -> Result<T> + Send + 'static) -> Job {
    Box::new(|budget| Ok(Box::new(job(budget)?)))
}

/// Brief and long jobs have a queue and threads each, so that no backlog of long ones delays a brief one.
pub struct Jobs {
    brief: Pool,
    long: Pool,
    places: Arc<Semaphore>,
    /// Long jobs leave an eighth of the places to brief ones, so that a backlog of them cannot lock out a game's ticks.
    long_places: Arc<Semaphore>,
    max: usize,
    /// The working memory that large jobs take turns in, a permit for each MiB.
    workspace: Arc<Semaphore>,
    workspace_mib: u32,
    timeout: Duration,
}

impl Jobs {
    pub fn start(load: &LoadFlags) -> io::Result<Self> {
        let (brief, long) = (Pool::start("brief job", None)?, Pool::start("long job", Some(load.job_priority))?);
        let max = load.max_jobs.get().min(Semaphore::MAX_PERMITS);
        let workspace_mib = u32::try_from(load.job_memory.get().div_ceil(1 << 20)).unwrap_or(u32::MAX);
        let [places, long_places, workspace] =
            [max, max - max / 8, workspace_mib as usize].map(|permits| Arc::new(Semaphore::new(permits)));
        Ok(Self { brief, long, places, long_places, max, workspace, workspace_mib, timeout: load.compute_timeout })
    }

    /// How many jobs are running or waiting.
    pub fn admitted(&self) -> usize {
        self.max - self.places.available_permits()
    }

    /// When the current request must have finished its jobs, and its waits for those of other requests.
    pub fn deadline(&self) -> Instant {
        deadline::current(self.timeout)
    }

    /// Runs a new job, if there is a place for it, once there is room for the `bytes` that it works in. One that needs
    /// more than all the room runs alone. Dropping the future cancels the job.
    pub fn run<T, F>(&self, lane: Lane, bytes: usize, budget: Budget, job: F) -> impl Future<Output = Result<T>>
    where
        T: Send + 'static,
        F: FnOnce(&mut Budget) -> Result<T> + Send + 'static,
    {
        typed(self.admit(lane, bytes, budget, erased(job)).boxed())
    }

    /// As [`Self::run`], for a job whose type is erased.
    pub async fn admit(&self, lane: Lane, bytes: usize, budget: Budget, job: Job) -> Result<Output> {
        let take = |places: &Arc<Semaphore>| {
            places.clone().try_acquire_owned().map_err(|_| {
                let detail =
                    format!("the server has {} heavy jobs already; retry, or raise --max-jobs", self.admitted());
                Error::new(Code::Overloaded, detail)
            })
        };
        let long_place = (lane == Lane::Long).then(|| take(&self.long_places)).transpose()?;
        let place = take(&self.places)?;
        let deadline = self.deadline();
        let mut room = None;
        if bytes > MODEST_BYTES {
            let mib = (bytes >> 20).min(self.workspace_mib as usize) as u32;
            let turn = timeout_at(deadline.into(), self.workspace.clone().acquire_many_owned(mib));
            room = turn.await.map_err(|_| Exhausted::Time)?.ok();
        }
        self.submit(lane, [long_place, Some(place), room], deadline, budget, job).await
    }

    /// Queues, at once, the next part of a long job that was admitted earlier, and so can no longer be refused.
    pub fn resume<T, F>(&self, budget: Budget, job: F) -> impl Future<Output = Result<T>> + use<T, F>
    where
        T: Send + 'static,
        F: FnOnce(&mut Budget) -> Result<T> + Send + 'static,
    {
        typed(self.submit(Lane::Long, [None, None, None], Instant::now() + self.timeout, budget, erased(job)).boxed())
    }

    /// The `permits` are held until the job has really stopped, which may be after its caller has gone.
    fn submit(
        &self,
        lane: Lane,
        permits: [Option<OwnedSemaphorePermit>; 3],
        deadline: Instant,
        budget: Budget,
        job: Job,
    ) -> impl Future<Output = Result<Output>> + use<> {
        let cancel = CancelOnDrop(Arc::default());
        let mut budget = budget.until(deadline).cancelled_by(cancel.0.clone());
        let (sender, receiver) = oneshot::channel();
        let pool = if lane == Lane::Long { &self.long } else { &self.brief };
        // A task that is never run, or panics, drops its sender, which the receiver reports.
        pool.queue(Box::new(move || {
            if !sender.is_closed()
                && let Ok(outcome) = catch_unwind(AssertUnwindSafe(|| job(&mut budget)))
            {
                drop(permits);
                let _ = sender.send(outcome);
            }
        }));
        async move {
            let _cancel = cancel;
            match timeout_at(deadline.into(), receiver).await {
                Ok(Ok(outcome)) => outcome,
                Ok(Err(_)) => Err(problem::panicked()),
                Err(_) => Err(Exhausted::Time.into()),
            }
        }
    }
}

struct CancelOnDrop(Arc<AtomicBool>);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use std::pin::pin;
    use std::sync::mpsc;
    use std::thread;

    use super::*;

    fn jobs(flags: &[&str]) -> Jobs {
        Jobs::start(&LoadFlags::parse(flags)).unwrap()
    }

    fn endless(budget: &mut Budget) -> Result<()> {
        loop {
            budget.spend(1)?;
        }
    }

    /// Starts a job that runs until the result is dropped.
    fn occupy(jobs: &Jobs, bytes: usize) -> impl Future<Output = Result<()>> {
        let (started, has_started) = mpsc::channel();
        let mut running = Box::pin(jobs.run(Lane::Long, bytes, Budget::unlimited(), move |budget| {
            started.send(()).unwrap();
            endless(budget)
        }));
        assert!(running.as_mut().now_or_never().is_none());
        has_started.recv().unwrap();
        running
    }

    #[tokio::test]
    async fn a_job_past_the_cap_is_refused_until_another_is_abandoned() {
        let jobs = jobs(&["--max-jobs", "1", "--compute-timeout", "1000"]);
        let first = occupy(&jobs, 0);
        let refusal = jobs.run(Lane::Long, 0, Budget::unlimited(), endless).await.unwrap_err();
        assert_eq!(refusal.code, Code::Overloaded);
        assert!(refusal.detail.contains("--max-jobs"));

        drop(first);
        drop(tokio::time::timeout(Duration::from_secs(60), jobs.places.acquire()).await.unwrap());
        assert_eq!(jobs.run(Lane::Long, 0, Budget::unlimited(), |_| Ok(7)).await, Ok(7));
    }

    #[tokio::test]
    async fn a_backlog_of_long_jobs_leaves_a_place_for_a_brief_one() {
        let jobs = jobs(&["--max-jobs", "8", "--compute-timeout", "1000"]);
        let _running = occupy(&jobs, usize::MAX);
        let long = || Box::pin(jobs.run(Lane::Long, usize::MAX, Budget::unlimited(), endless));
        let mut waiting: Vec<_> = (0..6).map(|_| long()).collect();
        assert!(waiting.iter_mut().all(|job| job.now_or_never().is_none()));
        assert_eq!(long().await.unwrap_err().code, Code::Overloaded);
        assert_eq!(jobs.run(Lane::Brief, 0, Budget::unlimited(), |_| Ok(7)).await, Ok(7));
    }

    #[tokio::test]
    async fn large_jobs_take_turns_in_memory_and_modest_ones_pass_them() {
        let jobs = jobs(&["--compute-timeout", "1000"]);
        let first = occupy(&jobs, usize::MAX);
        let mut second = pin!(jobs.run(Lane::Long, 2 * MODEST_BYTES, Budget::unlimited(), |_| Ok(2)));
        assert!(tokio::time::timeout(Duration::from_millis(50), second.as_mut()).await.is_err());
        assert_eq!(jobs.run(Lane::Long, MODEST_BYTES, Budget::unlimited(), |_| Ok(3)).await, Ok(3));
        drop(first);
        assert_eq!(second.await, Ok(2));
    }

    #[tokio::test]
    async fn a_job_is_given_up_at_its_deadline() {
        let jobs = jobs(&["--compute-timeout", "0.02"]);
        assert_eq!(jobs.run(Lane::Long, 0, Budget::unlimited(), endless).await, Err(Exhausted::Time.into()));
    }

    #[tokio::test]
    async fn the_jobs_of_one_request_share_its_deadline() {
        let jobs = jobs(&["--compute-timeout", "1000"]);
        let request = || {
            deadline::scope(async {
                let first = jobs.deadline();
                let nap = |_: &mut Budget| {
                    thread::sleep(Duration::from_millis(20));
                    Ok(())
                };
                jobs.run(Lane::Brief, 0, Budget::unlimited(), nap).await.unwrap();
                assert_eq!(jobs.deadline(), first);
                first
            })
        };
        assert!(request().await < request().await);

        let late = deadline::scope(async {
            deadline::current(Duration::ZERO);
            jobs.run(Lane::Long, 0, Budget::new(1 << 30), endless).await
        });
        assert_eq!(late.await, Err(Exhausted::Time.into()));
    }

    #[tokio::test]
    async fn a_panic_is_a_500_and_costs_the_pool_no_thread() {
        let jobs = jobs(&[]);
        for _ in 0..=Pool::threads() {
            let outcome: Result<()> = jobs.run(Lane::Long, 0, Budget::unlimited(), |_| panic!("on purpose")).await;
            assert_eq!(outcome.unwrap_err().code, Code::Internal);
        }
        assert_eq!(jobs.run(Lane::Long, 0, Budget::unlimited(), |_| Ok(7)).await, Ok(7));
    }
}
