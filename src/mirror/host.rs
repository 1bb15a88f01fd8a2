//! What the handlers ask of a server, done on the spot. Each item has the name and the meaning of the server's.
//!
//! Nothing here waits, so a handler's future is ready the first time that it is polled.

use std::hash::BuildHasher;
use std::ops::Deref;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::server::http::lane::Lane;
use super::server::http::memory;
use crate::area::{Area, AreaCache, AreaSpec, Purpose};
use crate::atlas::Atlas;
use crate::budget::{Budget, MemoryCap};
use crate::error::Result;
use crate::limits::Limits;
use crate::zone::WorldName;

const DEFAULT_MAX_IN_FLIGHT: usize = 512 << 20;
const AREA_CACHE_BYTES: usize = 256 << 20;

static RANDOM_STATE: AtomicU64 = AtomicU64::new(0);

pub fn seed_random(entropy: u64) {
    RANDOM_STATE.store(entropy, Relaxed);
}

pub fn random() -> u64 {
    foldhash::quality::FixedState::default().hash_one(RANDOM_STATE.fetch_add(1, Relaxed))
}

#[derive(Clone)]
pub struct App {
    pub store: Store,
    pub limits: Arc<Limits>,
    pub areas: Areas,
    memory: Arc<MemoryCap>,
}

#[derive(Clone)]
pub struct Areas {
    pub cache: AreaCache,
}

#[derive(Clone, Default)]
pub struct Store(Arc<Atlas>);

pub struct Snapshot<'a>(&'a Arc<Atlas>);

impl Store {
    pub fn snapshot(&self) -> Snapshot<'_> {
        Snapshot(&self.0)
    }
}

impl Deref for Snapshot<'_> {
    type Target = Arc<Atlas>;

    fn deref(&self) -> &Arc<Atlas> {
        self.0
    }
}

impl Default for App {
    fn default() -> Self {
        Self {
            store: Store::default(),
            limits: Arc::default(),
            areas: Areas { cache: AreaCache::new(AREA_CACHE_BYTES) },
            memory: MemoryCap::new(DEFAULT_MAX_IN_FLIGHT),
        }
    }
}

impl App {
    pub fn atlas(&self) -> &Atlas {
        &self.store.0
    }

    /// Queries read `atlas` from now on.
    pub fn publish(&mut self, atlas: Atlas) {
        self.store = Store(Arc::new(atlas));
        self.areas.cache.drop_stale();
    }

    pub fn budget(&self) -> Budget {
        memory::draw_on(&self.memory, DEFAULT_MAX_IN_FLIGHT, Budget::new(self.limits.work.max as u64))
    }

    pub async fn run<T>(&self, _steps: usize, job: impl FnOnce(&mut Budget) -> Result<T>) -> Result<T> {
        job(&mut self.budget())
    }

    pub async fn attempt<T>(&self, _: Lane, _bytes: usize, job: impl Fn(&mut Budget) -> Result<T>) -> Result<T> {
        job(&mut self.budget())
    }

    pub fn area(&self, world: &Option<WorldName>, spec: AreaSpec) -> Result<Area> {
        Ok(self.atlas().area(WorldName::or_default(world), spec)?.cached_in(&self.areas.cache))
    }

    pub async fn ask<T, F>(&self, area: Area, purpose: Purpose, _: Lane, query: F) -> Result<T>
    where
        F: Fn(&Area, &mut Budget) -> Result<T>,
    {
        self.prepare(&area, purpose)?;
        query(&area, &mut self.budget())
    }

    pub async fn build(&self, area: &Arc<Area>, purpose: Purpose) -> Result<()> {
        self.prepare(area, purpose)
    }

    /// As on a server, building an area has a budget of its own.
    pub fn prepare(&self, area: &Area, purpose: Purpose) -> Result<()> {
        if area.is_prepared(purpose) { Ok(()) } else { area.prepare(purpose, &mut self.budget()) }
    }

    pub async fn stream<F>(&self, mut write: F) -> Result<axum::body::Body>
    where
        F: FnMut(&mut Vec<u8>, &mut Budget) -> Result<bool>,
    {
        let (mut whole, mut chunk) = (Vec::new(), Vec::new());
        loop {
            let has_more = write(&mut chunk, &mut self.budget())?;
            self.budget().allocate(whole.len() + chunk.len())?;
            whole.append(&mut chunk);
            if !has_more {
                return Ok(whole.into());
            }
        }
    }
}

pub mod lanes {
    pub use crate::mirror::server::http::lane::Lane;

    /// All work is inline.
    pub const INLINE_STEPS: usize = 1 << 30;
}

pub mod stream {
    pub const CHUNK_BYTES: usize = 256 << 10;
}

pub mod body {
    use std::ops::Deref;

    use axum::extract::{FromRequest, Request};
    use bytes::Bytes;
    use http_body_util::BodyExt;
    use serde::de::DeserializeOwned;

    use super::App;
    use crate::error::{Error, Result};
    use crate::input;

    pub const PARSED_FACTOR: usize = 4;

    #[derive(Clone)]
    pub struct Body(Bytes);

    impl Body {
        pub async fn json<T: DeserializeOwned>(&self, app: &App) -> Result<T> {
            input::from_json(self, &app.limits)
        }
    }

    impl Deref for Body {
        type Target = [u8];

        fn deref(&self) -> &[u8] {
            &self.0
        }
    }

    impl FromRequest<App> for Body {
        type Rejection = Error;

        async fn from_request(request: Request, app: &App) -> Result<Self> {
            let bytes = request.into_body().collect().await.map_err(Error::internal)?.to_bytes();
            app.limits.body.check(bytes.len())?;
            Ok(Self(bytes))
        }
    }
}
