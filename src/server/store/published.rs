//! What the writer shows to everyone else: the snapshot, the stream of changes, and its health.

use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

use arc_swap::{ArcSwap, Guard};
use parking_lot::Mutex;
use tokio::sync::watch;

use super::backend::Fault;
use super::feed::{Feed, Subscription};
use crate::atlas::{Atlas, Changed};
use crate::budget::MemoryCap;

pub enum Event {
    /// In revision order.
    Changes(Vec<Changed>),
    /// Anything may have changed.
    Reset,
}

#[derive(Clone, Copy, Debug)]
pub struct Health {
    /// Whether the back end's last operation worked.
    pub available: bool,
    /// The time since the snapshot was last known to be the latest. Zero unless replicas share the store.
    pub staleness: Duration,
    /// Commits by this server. Concurrent writes share one.
    pub commits: u64,
}

pub struct Published {
    atlas: ArcSwap<Atlas>,
    revision: watch::Sender<u64>,
    feed: Arc<Feed>,
    status: Mutex<Status>,
}

struct Status {
    available: bool,
    /// Absent when no one else can write.
    confirmed: Option<Instant>,
    commits: u64,
    /// The last reading of the store's clock, and when it was taken.
    clock: (SystemTime, Instant),
}

impl Published {
    pub fn new(atlas: Atlas, has_replicas: bool, now: SystemTime, memory: Arc<MemoryCap>) -> Self {
        let (confirmed, clock) = (has_replicas.then(Instant::now), (now, Instant::now()));
        Self {
            revision: watch::Sender::new(atlas.revision()),
            atlas: ArcSwap::from_pointee(atlas),
            feed: Feed::new(memory),
            status: Mutex::new(Status { available: true, confirmed, commits: 0, clock }),
        }
    }

    pub fn atlas(&self) -> Guard<Arc<Atlas>> {
        self.atlas.load()
    }

    pub async fn reached(&self, revision: u64) {
        // The sender is in `self`, so the channel cannot close.
        self.revision.subscribe().wait_for(|&latest| latest >= revision).await.ok();
    }

    pub fn subscribe(&self) -> Subscription {
        self.feed.subscribe()
    }

    pub fn now(&self) -> SystemTime {
        let (reading, read_at) = self.status.lock().clock;
        reading + read_at.elapsed()
    }

    pub fn note_time(&self, now: SystemTime) {
        self.status.lock().clock = (now, Instant::now());
    }

    pub fn health(&self) -> Health {
        let Status { available, confirmed, commits, .. } = *self.status.lock();
        Health { available, staleness: confirmed.map_or(Duration::ZERO, |at| at.elapsed()), commits }
    }

    pub fn publish(&self, atlas: Arc<Atlas>, event: Event) {
        let revision = atlas.revision();
        // Freeing the old snapshot can take a while, so it waits until everyone has been told.
        let _old = self.atlas.swap(atlas);
        self.revision.send_replace(revision);
        match event {
            Event::Changes(changes) => self.feed.append(changes),
            Event::Reset => self.feed.reset(),
        }
    }

    /// The snapshot is the latest.
    pub fn note_current(&self) {
        if let Some(confirmed) = &mut self.status.lock().confirmed {
            *confirmed = Instant::now();
        }
    }

    pub fn note_commit(&self) {
        self.status.lock().commits += 1;
        self.note_current();
        self.note_available();
    }

    pub fn note_available(&self) {
        let was_available = std::mem::replace(&mut self.status.lock().available, true);
        if !was_available {
            tracing::info!("the store is available again");
        }
    }

    /// Warns once for each outage, however long it lasts.
    pub fn note_fault(&self, fault: &Fault) {
        let was_available = std::mem::replace(&mut self.status.lock().available, false);
        if was_available {
            tracing::warn!(cause = fault.0, "the store is unavailable; queries go on, and writes get 503");
        } else {
            tracing::debug!(cause = fault.0, "the store is still unavailable");
        }
    }
}
