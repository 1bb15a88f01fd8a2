//! Schedules the building of areas: each once, as a job, however many requests wait for it.

use std::sync::Arc;
use std::time::Instant;

use super::App;
use super::lanes::Lane;
use super::turns::Turns;
use crate::area::{Area, AreaCache, AreaSpec, Purpose};
use crate::error::Result;
use crate::geometry::{Budget, Exhausted};
use crate::zone::WorldName;

/// An inset has a few vertices for each of its region, and each is cut and compiled.
const WORKING_BYTES_PER_VERTEX: usize = 1024;

/// An area with more vertices than this is not worth trying to build as a brief job.
const BRIEF_VERTICES: usize = 5000;

pub struct Areas {
    pub cache: AreaCache,
    /// Requests for the same area of one world. Each that builds it leaves it for the rest.
    requests: Turns<(String, AreaSpec, Purpose), Option<Recent>>,
    /// Builds from the same zones, which copies of a world share.
    builds: Turns<u64, ()>,
}

struct Recent {
    /// The area shows every write that was answered before this.
    as_of: Instant,
    area: Area,
}

impl Areas {
    pub fn new(max_bytes: usize) -> Self {
        Self { cache: AreaCache::new(max_bytes), requests: Turns::default(), builds: Turns::default() }
    }
}

impl App {
    /// An area of the latest snapshot. Nothing is built yet.
    pub fn area(&self, world: &Option<WorldName>, spec: AreaSpec) -> Result<Area> {
        Ok(self.store.snapshot().area(WorldName::or_default(world), spec)?.cached_in(&self.areas.cache))
    }

    /// Builds what `purpose` needs, if it is not cached, and then attempts `query`, starting in the lane `first`.
    ///
    /// After a wait, `query` gets the same area of a later snapshot.
    pub async fn ask<T, F>(&self, area: Area, purpose: Purpose, first: Lane, query: F) -> Result<T>
    where
        T: Send + 'static,
        F: Fn(&Area, &mut Budget) -> Result<T> + Send + 'static,
    {
        if area.is_prepared(purpose) {
            return self.attempt(first, 0, move |budget| query(&area, budget)).await;
        }
        // Boxed, so that the future of a request that finds its area cached stays small.
        let answer = Box::pin(async {
            let area = self.prepared(area, purpose).await?;
            self.attempt(first, 0, move |budget| query(&area, budget)).await
        });
        tokio::time::timeout_at(self.jobs.deadline().into(), answer).await.map_err(|_| Exhausted::Time)?
    }

    /// One request at a time builds an area, from the latest snapshot, and that serves all who had arrived by then. So
    /// a request waits for two builds at most, however fast the zones change. A build stops if its request is given up,
    /// and the next in line takes over.
    async fn prepared(&self, area: Area, purpose: Purpose) -> Result<Area> {
        let arrived = Instant::now();
        let (world, spec) = (area.world().map(|world| world.name().clone()), area.spec().clone());
        drop(area);
        let key = (WorldName::or_default(&world).to_owned(), spec.clone(), purpose);
        let mut recent = self.areas.requests.take(key).await;
        if let Some(recent) = recent.as_ref().filter(|recent| recent.as_of > arrived) {
            return Ok(recent.area.clone());
        }
        let (as_of, area) = (Instant::now(), Arc::new(self.area(&world, spec)?));
        if !area.is_prepared(purpose) {
            self.build(area.clone(), purpose).await?;
        }
        Ok(recent.insert(Recent { as_of, area: Arc::unwrap_or_clone(area) }).area.clone())
    }

    async fn build(&self, area: Arc<Area>, purpose: Purpose) -> Result<()> {
        let planned = area.clone();
        let plan = self.attempt(Lane::Inline, 0, move |budget| planned.plan(budget)).await?;
        let _turn = self.areas.builds.take(plan.fingerprint).await;
        let first = if plan.vertices <= BRIEF_VERTICES { Lane::Brief } else { Lane::Long };
        let bytes = plan.vertices.saturating_mul(WORKING_BYTES_PER_VERTEX);
        self.attempt(first, bytes, move |budget| area.prepare(purpose, budget)).await
    }
}
