//! The state that every handler shares.

use std::io;
use std::ops::Deref;
use std::sync::Arc;

use tokio::sync::Semaphore;
use tokio_util::sync::CancellationToken;

use super::flags::LoadFlags;
use super::metrics::Metrics;
use super::schedule::area_state::Areas;
use super::schedule::jobs::Jobs;
use super::schedule::memory::Reservation;
use crate::budget::MemoryCap;
use crate::error::Result;
use crate::limits::Limits;
use crate::server::store::Store;

/// A handler's `State`. Cheap to clone.
#[derive(Clone)]
pub struct App(Arc<Shared>);

pub struct Shared {
    pub store: Store,
    pub limits: Arc<Limits>,
    pub(super) areas: Areas,
    pub(super) load: LoadFlags,
    pub(super) jobs: Jobs,
    pub(super) memory: Arc<MemoryCap>,
    /// A place for each request that waits on `/changes`.
    pub(super) followers: Semaphore,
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
    pub fn new(
        store: Store,
        limits: Arc<Limits>,
        memory: Arc<MemoryCap>,
        load: LoadFlags,
        metrics: Metrics,
    ) -> io::Result<Self> {
        Ok(Self(Arc::new(Shared {
            areas: Areas::new(load.area_cache),
            jobs: Jobs::start(&load)?,
            memory,
            followers: Semaphore::new(max_followers(&load)),
            metrics,
            stopping: CancellationToken::new(),
            store,
            limits,
            load,
        })))
    }

    /// For a task in the background, which must not keep the server alive. It gives the app for as long as there is one.
    pub(super) fn downgrade(&self) -> impl Fn() -> Option<Self> + Send + use<> {
        let shared = Arc::downgrade(&self.0);
        move || shared.upgrade().map(Self)
    }

    /// Counts `bytes` against `--max-in-flight` until the result is dropped, or gives a 503. Inside a job, count through
    /// its budget instead. A body with its parsed form, and a finished reply, are counted already.
    pub fn reserve(&self, bytes: usize) -> Result<Reservation> {
        Ok(self.memory.reserve(bytes)?)
    }
}

/// Requests that wait on `/changes` may take half of the connections.
pub(super) fn max_followers(load: &LoadFlags) -> usize {
    load.max_connections.get().div_ceil(2).min(Semaphore::MAX_PERMITS)
}

#[cfg(test)]
impl App {
    pub async fn in_memory() -> Self {
        let limits = Arc::<Limits>::default();
        let load = LoadFlags::parse(&[]);
        let memory = MemoryCap::new(load.max_in_flight.get());
        let store = Store::open("memory".parse().unwrap(), limits.clone(), memory.clone()).await.unwrap();
        Self::new(store, limits, memory, load, Metrics::default()).unwrap()
    }
}
