//! A fixed number of threads that take tasks from one queue.
//!
//! A task wakes exactly one thread, which a channel behind a lock does not promise. A second one would stay runnable
//! behind the first, and Linux then lets a request thread in only at its next timer tick, milliseconds later.

use std::collections::VecDeque;
use std::sync::Arc;
use std::{io, thread};

use parking_lot::{Condvar, Mutex};

use super::priority::{Priority, give_way_to_requests};

/// With more threads than cores, a short job need not wait for a few long ones to end.
const SPARE_THREADS: usize = 3;

type Task = Box<dyn FnOnce() + Send>;

/// Once it is dropped, its threads finish the queue and end.
pub struct Pool(Arc<Shared>);

#[derive(Default)]
struct Shared {
    queue: Mutex<Queue>,
    changed: Condvar,
}

#[derive(Default)]
struct Queue {
    tasks: VecDeque<Task>,
    is_closed: bool,
}

impl Pool {
    pub fn threads() -> usize {
        thread::available_parallelism().map_or(1, usize::from) + SPARE_THREADS
    }

    pub fn start(name: &str, priority: Option<Priority>) -> io::Result<Self> {
        let pool = Self(Arc::default());
        for _ in 0..Self::threads() {
            let shared = pool.0.clone();
            thread::Builder::new().name(name.into()).spawn(move || {
                give_way_to_requests(priority);
                while let Some(task) = shared.next_task() {
                    task();
                }
            })?;
        }
        Ok(pool)
    }

    pub fn queue(&self, task: Task) {
        self.0.queue.lock().tasks.push_back(task);
        self.0.changed.notify_one();
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        self.0.queue.lock().is_closed = true;
        self.0.changed.notify_all();
    }
}

impl Shared {
    /// Waits for a task. `None` means that no more will come.
    fn next_task(&self) -> Option<Task> {
        let mut queue = self.queue.lock();
        self.changed.wait_while(&mut queue, |queue| queue.tasks.is_empty() && !queue.is_closed);
        queue.tasks.pop_front()
    }
}

#[cfg(test)]
mod tests {
    use std::sync::{Barrier, mpsc};

    use super::*;

    #[test]
    fn all_threads_work_at_once_and_a_dropped_pool_finishes_its_queue() {
        let pool = Pool::start("test", None).unwrap();
        let (all_at_work, (done, reports)) = (Arc::new(Barrier::new(Pool::threads())), mpsc::channel());
        for _ in 0..3 * Pool::threads() {
            let (all_at_work, done) = (all_at_work.clone(), done.clone());
            pool.queue(Box::new(move || done.send(all_at_work.wait()).unwrap()));
        }
        drop((pool, done));
        assert_eq!(reports.iter().count(), 3 * Pool::threads());
    }
}
