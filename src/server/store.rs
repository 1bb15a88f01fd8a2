//! The one write path, and the snapshot that queries read.
//!
//! A single thread, the [`writer`], owns the [`backend`]. Queries never meet either: they load the latest published
//! [`Atlas`].

mod backend;
mod load;
mod location;
mod postgres;
mod published;
mod sqlite;
mod stage;
#[cfg(test)]
mod tests;
mod writer;

use std::sync::Arc;

use arc_swap::Guard;
use tokio::sync::{broadcast, oneshot};

pub use self::location::StoreLocation;
use self::published::Published;
pub use self::published::{Event, Health};
pub use self::sqlite::back_up;
use self::writer::{Job, Mailbox};
pub use crate::atlas::Changed;
use crate::atlas::{Atlas, Transaction};
use crate::error::{Code, Error, Result};
use crate::limits::Limits;

/// Why a store cannot be used, and how to mend it. It never holds a password.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct OpenError(String);

/// The outcome of a write.
pub struct Written {
    /// The first revision at which the write can be seen.
    pub revision: u64,
    pub before: Arc<Atlas>,
    pub after: Arc<Atlas>,
    /// How many zones were put or deleted.
    pub zones_changed: usize,
}

impl Written {
    /// Returns the revision. After a deletion this may be the last hold on a million zones, which take a while to free.
    pub fn free_elsewhere(self) -> u64 {
        let revision = self.revision;
        tokio::task::spawn_blocking(move || drop(self));
        revision
    }
}

/// A handle on the zones. Clones share one store.
#[derive(Clone)]
pub struct Store(Arc<Shared>);

struct Shared {
    published: Arc<Published>,
    writer: Mailbox,
}

impl Drop for Shared {
    fn drop(&mut self) {
        self.writer.close();
    }
}

impl Store {
    /// Opens the store, creating or migrating it as needed, and compiles its zones on all cores.
    pub async fn open(location: StoreLocation, limits: Arc<Limits>) -> Result<Self, OpenError> {
        let (writer, published) = writer::start(location, limits).await?;
        Ok(Self(Arc::new(Shared { published, writer })))
    }

    /// Finishes the writes that are waiting, then lets go of the file or the database.
    pub async fn close(&self) {
        // An error means that the writer had stopped already.
        self.0.writer.close().await.ok();
    }

    /// All zones as of now. Clone the `Arc` out of the guard to keep it for long.
    pub fn snapshot(&self) -> Guard<Arc<Atlas>> {
        self.0.published.atlas()
    }

    /// Returns once the snapshot has reached `revision`, which may be never.
    pub async fn wait_for(&self, revision: u64) {
        if self.snapshot().revision() < revision {
            self.0.writer.wake();
            self.0.published.reached(revision).await;
        }
    }

    /// The changes from now on, in order. Each is in the snapshot before it is announced.
    pub fn subscribe(&self) -> broadcast::Receiver<Event> {
        self.0.published.subscribe()
    }

    pub fn health(&self) -> Health {
        self.0.published.health()
    }

    /// Makes all of the changes of `plan`, or none, and answers once they are durable.
    ///
    /// The plan sees the true latest zones, and no other write on any replica comes between it and its changes. Every
    /// other write waits for it, so compile zones beforehand.
    pub async fn write(&self, plan: impl FnOnce(&mut Transaction) -> Result<()> + Send + 'static) -> Result<Written> {
        let (reply, outcome) = oneshot::channel();
        self.0.writer.submit(Job { plan: Box::new(plan), reply });
        outcome.await.unwrap_or_else(|_| Err(Error::new(Code::StoreUnavailable, "the store is closed; retry")))
    }

    /// What [`write`](Self::write) would answer on the current snapshot. Nothing is stored, so no revision is taken.
    pub async fn rehearse(
        &self,
        plan: impl FnOnce(&mut Transaction) -> Result<()> + Send + 'static,
    ) -> Result<Written> {
        let before = Arc::clone(&self.snapshot());
        let rehearsal = tokio::task::spawn_blocking(move || {
            let mut transaction = Transaction::new(&before);
            plan(&mut transaction)?;
            let commit = transaction.finish()?;
            let (after, zones_changed) = (Arc::new(commit.atlas), commit.changed.len());
            Ok(Written { revision: before.revision(), before, after, zones_changed })
        });
        rehearsal.await.map_err(Error::internal)?
    }
}
