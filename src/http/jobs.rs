//! The bounded pool of threads that does heavy work, away from those that answer requests.

use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use tokio::sync::{OwnedSemaphorePermit, Semaphore, oneshot};

use super::flags::LoadFlags;
use super::problem;
use crate::error::{Code, Error, Result};
use crate::geometry::{Budget, Exhausted};

/// With more threads than cores, a short job need not wait for a few long ones to end.
const SPARE_THREADS: usize = 3;

type Task = Box<dyn FnOnce() + Send>;

/// Not a rayon pool: a thread that waits there steals other work, so a short job could end up behind a long one.
pub struct Jobs {
    queue: mpsc::Sender<Task>,
    places: Arc<Semaphore>,
    max: usize,
    timeout: Duration,
}

impl Jobs {
    /// Starts the threads, which end when this is dropped.
    pub fn start(load: &LoadFlags) -> io::Result<Self> {
        let (queue, tasks) = mpsc::channel::<Task>();
        let tasks = Arc::new(Mutex::new(tasks));
        for _ in 0..thread::available_parallelism().map_or(1, usize::from) + SPARE_THREADS {
            let (tasks, priority) = (tasks.clone(), load.job_priority);
            thread::Builder::new().name("job".into()).spawn(move || {
                priority.apply();
                std::iter::from_fn(|| tasks.lock().recv().ok()).for_each(|task| task());
            })?;
        }
        let max = load.max_jobs.get().min(Semaphore::MAX_PERMITS);
        Ok(Self { queue, places: Arc::new(Semaphore::new(max)), max, timeout: load.compute_timeout })
    }

    /// How many jobs are running or waiting.
    pub fn admitted(&self) -> usize {
        self.max - self.places.available_permits()
    }

    /// Queues a new job, if there is a place for it. Dropping the future cancels it.
    pub fn admit<T, F>(&self, budget: Budget, job: F) -> Result<impl Future<Output = Result<T>> + use<T, F>>
    where
        T: Send + 'static,
        F: FnOnce(&mut Budget) -> Result<T> + Send + 'static,
    {
        let place = self.places.clone().try_acquire_owned().map_err(|_| {
            let detail = format!("the server has {} heavy jobs already; retry, or raise --max-jobs", self.max);
            Error::new(Code::Overloaded, detail)
        })?;
        Ok(self.submit(Some(place), budget, job))
    }

    /// Queues the next part of a job that was admitted earlier, and so can no longer be refused.
    pub fn resume<T, F>(&self, budget: Budget, job: F) -> impl Future<Output = Result<T>> + use<T, F>
    where
        T: Send + 'static,
        F: FnOnce(&mut Budget) -> Result<T> + Send + 'static,
    {
        self.submit(None, budget, job)
    }

    fn submit<T, F>(
        &self,
        place: Option<OwnedSemaphorePermit>,
        budget: Budget,
        job: F,
    ) -> impl Future<Output = Result<T>> + use<T, F>
    where
        T: Send + 'static,
        F: FnOnce(&mut Budget) -> Result<T> + Send + 'static,
    {
        let deadline = Instant::now() + self.timeout;
        let cancel = CancelOnDrop(Arc::default());
        let mut budget = budget.until(deadline).cancelled_by(cancel.0.clone());
        let (sender, receiver) = oneshot::channel();
        // A task that is never run, or panics, drops its sender, which the receiver reports.
        let _ = self.queue.send(Box::new(move || {
            if !sender.is_closed()
                && let Ok(outcome) = catch_unwind(AssertUnwindSafe(|| job(&mut budget)))
            {
                drop(place);
                let _ = sender.send(outcome);
            }
        }));
        async move {
            let _cancel = cancel;
            match tokio::time::timeout_at(deadline.into(), receiver).await {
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
    use super::*;

    fn jobs(flags: &[&str]) -> Jobs {
        Jobs::start(&LoadFlags::parse(&[flags, &["--job-priority", "normal"]].concat())).unwrap()
    }

    fn endless(budget: &mut Budget) -> Result<()> {
        loop {
            budget.spend(1)?;
        }
    }

    #[tokio::test]
    async fn a_job_past_the_cap_is_refused_until_another_is_abandoned() {
        let jobs = jobs(&["--max-jobs", "1", "--compute-timeout", "1000"]);
        let (started, has_started) = mpsc::channel();
        let first = jobs.admit(Budget::unlimited(), move |budget| {
            started.send(()).unwrap();
            endless(budget)
        });
        has_started.recv().unwrap();
        let refusal = jobs.admit(Budget::unlimited(), endless).err().unwrap();
        assert_eq!(refusal.code, Code::Overloaded);
        assert!(refusal.detail.contains("--max-jobs"));

        drop(first);
        drop(tokio::time::timeout(Duration::from_secs(60), jobs.places.acquire()).await.unwrap());
        assert_eq!(jobs.admit(Budget::unlimited(), |_| Ok(7)).unwrap().await, Ok(7));
    }

    #[tokio::test]
    async fn a_job_is_given_up_at_its_deadline() {
        let jobs = jobs(&["--compute-timeout", "0.02"]);
        assert_eq!(jobs.admit(Budget::unlimited(), endless).unwrap().await, Err(Exhausted::Time.into()));
    }

    #[tokio::test]
    async fn a_panic_is_a_500_and_costs_the_pool_no_thread() {
        let jobs = jobs(&[]);
        for _ in 0..=thread::available_parallelism().unwrap().get() + SPARE_THREADS {
            let outcome: Result<()> = jobs.admit(Budget::unlimited(), |_| panic!("on purpose")).unwrap().await;
            assert_eq!(outcome.unwrap_err().code, Code::Internal);
        }
        assert_eq!(jobs.admit(Budget::unlimited(), |_| Ok(7)).unwrap().await, Ok(7));
    }
}
