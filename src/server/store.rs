//! The one write path, and the snapshot that queries read.
//!
//! A single thread, the [`writer`], owns the [`backend`]. Queries never meet either: they load the latest published
//! [`Atlas`].

mod adoption;
mod backend;
mod feed;
mod grace;
mod history;
mod load;
mod location;
mod postgres;
mod published;
mod rows;
mod sqlite;
#[cfg(test)]
mod tests;
mod writer;

use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

use arc_swap::Guard;
use tokio::sync::oneshot;

use self::backend::Fault;
pub use self::feed::{Missed, Subscription};
pub use self::history::{Cursor, Difference, History};
pub use self::location::StoreLocation;
pub use self::published::Health;
use self::writer::{Handles, QueuedWrite};
pub use crate::api::plan::Written;
use crate::atlas::{Atlas, Transaction};
use crate::budget::MemoryCap;
use crate::error::{Code, Error, Result};
use crate::limits::Limits;

/// Why a store cannot be used, and how to mend it. It never holds a password.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct OpenError(String);

/// A handle on the zones. Clones share one store.
#[derive(Clone)]
pub struct Store(Arc<Handles>);

impl Drop for Handles {
    fn drop(&mut self) {
        self.mailbox.close();
    }
}

impl Store {
    /// Opens the store, creating or migrating it as needed, and compiles its zones on all cores. What it keeps for
    /// listeners counts against `memory`.
    pub async fn open(location: StoreLocation, limits: Arc<Limits>, memory: Arc<MemoryCap>) -> Result<Self, OpenError> {
        Ok(Self(Arc::new(writer::start(location, limits, memory).await?)))
    }

    /// Finishes the writes that are waiting, then lets go of the file or the database.
    pub async fn close(&self) {
        // An error means that the writer had stopped already.
        self.0.mailbox.close().await.ok();
    }

    /// All zones as of now. Clone the `Arc` out of the guard to keep it for long.
    pub fn snapshot(&self) -> Guard<Arc<Atlas>> {
        self.0.published.atlas()
    }

    /// Returns once the snapshot has reached `revision`, which may be never.
    pub async fn wait_for(&self, revision: u64) {
        if self.snapshot().revision() < revision {
            self.0.mailbox.wake();
            self.0.published.reached(revision).await;
        }
    }

    /// The changes from now on, in order. Each is in the snapshot before it is announced.
    pub fn subscribe(&self) -> Subscription {
        self.0.published.subscribe()
    }

    pub fn history(&self) -> &History {
        &self.0.history
    }

    /// If another replica may have given out `cursor` and is ahead of this one, waits until this one is as far, or has
    /// asked the database since. A follower is thus never sent back in time by a replica that merely lags.
    pub async fn catch_up_with(&self, cursor: Cursor) -> Result<()> {
        const PATIENCE: Duration = Duration::from_secs(2);
        const PAUSE: Duration = Duration::from_millis(2);
        let (started, mut confirmations) = (Instant::now(), 0);
        let mut since = started;
        while self.0.has_replicas && self.0.history.cursor().serial < cursor.serial {
            // The first reading to end may have begun before the cursor was given out, so it takes two.
            if self.health().staleness < since.elapsed() {
                (confirmations, since) = (confirmations + 1, Instant::now());
            }
            if confirmations == 2 {
                break;
            } else if started.elapsed() > PATIENCE {
                return Err(Error::new(Code::NotReady, "this server has not yet caught up with the cursor; retry"));
            }
            self.0.mailbox.wake();
            tokio::time::sleep(PAUSE).await;
        }
        Ok(())
    }

    /// The time by the store's clock, which decides when worlds expire.
    pub fn now(&self) -> SystemTime {
        self.0.published.now()
    }

    pub fn health(&self) -> Health {
        self.0.published.health()
    }

    /// Makes all of the changes of `plan`, or none, and answers once they are durable.
    ///
    /// The plan is given the true latest zones and the store's time, and no other write on any replica comes between it
    /// and its changes. Every other write waits for it, so compile zones beforehand.
    pub async fn write<T: Send + 'static>(
        &self,
        plan: impl FnOnce(&mut Transaction, SystemTime) -> Result<T> + Send + 'static,
    ) -> Result<(Written, T)> {
        let ((reply, outcome), (send_report, report)) = (oneshot::channel(), oneshot::channel());
        let plan =
            move |transaction: &mut Transaction, now| plan(transaction, now).map(|it| drop(send_report.send(it)));
        self.0.mailbox.submit(QueuedWrite { plan: Box::new(plan), reply });
        let closed = |_| Error::new(Code::StoreUnavailable, "the store is closed; retry");
        Ok((outcome.await.map_err(closed)??, report.await.map_err(closed)?))
    }

    /// What [`Self::write`] would answer on the current snapshot. Nothing is stored, so no revision is taken.
    pub async fn rehearse<T: Send + 'static>(
        &self,
        plan: impl FnOnce(&mut Transaction, SystemTime) -> Result<T> + Send + 'static,
    ) -> Result<(Written, T)> {
        let (before, now) = (Arc::clone(&self.snapshot()), self.now());
        let rehearsal = tokio::task::spawn_blocking(move || Written::rehearsed(before, plan, now));
        rehearsal.await.map_err(Error::internal)?
    }
}

/// Writes a checked copy of a SQLite store to `target`, which must not exist, and returns how many zones it holds.
pub fn back_up(store: &StoreLocation, target: &Path) -> Result<usize, OpenError> {
    let copied = match store {
        StoreLocation::Sqlite(source) => sqlite::back_up(source, target),
        StoreLocation::Memory => Err(Fault("it has no file; use `zonekeeper export`".into())),
        StoreLocation::Postgres(_) => Err(Fault("it has no file; use pg_dump".into())),
    };
    copied.map_err(|fault| OpenError(format!("cannot back up the store {store} to {}: {fault}", target.display())))
}
