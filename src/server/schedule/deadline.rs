//! The one deadline that all the jobs of a request share, and all its waits for the jobs of others.

use std::cell::Cell;
use std::time::{Duration, Instant};

tokio::task_local! {
    /// Unset until the request first needs it, so that a small query does not read the clock.
    static DEADLINE: Cell<Option<Instant>>;
}

/// Runs `request` with a deadline of its own.
pub fn scope<F: Future>(request: F) -> impl Future<Output = F::Output> {
    DEADLINE.scope(Cell::new(None), request)
}

/// The current request's deadline, which is `timeout` after it was first asked for. Outside a request, as for a later
/// chunk of a streamed reply, it is `timeout` from now.
pub fn current(timeout: Duration) -> Instant {
    let from_now = || Instant::now() + timeout;
    let of_request = DEADLINE.try_with(|deadline| {
        let instant = deadline.get().unwrap_or_else(from_now);
        deadline.set(Some(instant));
        instant
    });
    of_request.unwrap_or_else(|_| from_now())
}
