//! Schedules the building of areas: each once, as a job, however many requests wait for it.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::area_state::Recent;
use crate::api::plan::Lane;
use crate::area::{Area, AreaSpec, Purpose};
use crate::budget::{Budget, Exhausted};
use crate::error::{Code, Error, Result};
use crate::server::app::App;
use crate::zone::WorldName;

/// The memory that a build works in, for each vertex of the area's zones. An inset turns each into several.
const WORKING_BYTES_PER_VERTEX: usize = 1024;

/// An area with more vertices than this is not worth trying to build as a brief job.
const BRIEF_VERTICES: usize = 5000;

/// No area is built while requests hold more than `--max-in-flight` divided by this, in areas that the cache does not.
const UNCACHED_SHARE: usize = 4;

const SWEEP_INTERVAL: Duration = Duration::from_secs(1);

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
        self.build(&area, purpose).await?;
        Ok(recent.insert(Recent { as_of, area: Arc::unwrap_or_clone(area) }).area.clone())
    }

    /// Builds what `purpose` needs of `area` itself, and not of a later snapshot's, unless the cache has it.
    pub async fn build(&self, area: &Arc<Area>, purpose: Purpose) -> Result<()> {
        if area.is_prepared(purpose) {
            return Ok(());
        }
        let planned = area.clone();
        let plan = self.attempt(Lane::Inline, 0, move |budget| planned.plan(purpose, budget)).await?;
        let Some(plan) = plan else { return Ok(()) };
        let turn = tokio::time::timeout_at(self.jobs.deadline().into(), self.areas.builds.take(plan.fingerprint));
        let _turn = turn.await.map_err(|_| Exhausted::Time)?;
        if area.is_prepared(purpose) {
            return Ok(());
        }
        let first = if plan.vertices <= BRIEF_VERTICES { Lane::Brief } else { Lane::Long };
        let (bytes, built) = (plan.vertices.saturating_mul(WORKING_BYTES_PER_VERTEX), area.clone());
        let (cache, room_outside) = (self.areas.cache.clone(), self.load.max_in_flight.get() / UNCACHED_SHARE);
        let build = move |budget: &mut Budget| {
            if cache.bytes_outside() > room_outside {
                let detail =
                    "other requests are using more areas than the cache has room for; retry, or raise --area-cache";
                return Err(Error::new(Code::Overloaded, detail));
            }
            built.prepare(purpose, budget)
        };
        let outcome = self.attempt(first, bytes, build).await;
        self.areas.count(area, &outcome);
        outcome
    }

    /// Frees, about once a second while there are writes, the areas of zones that have changed or gone.
    pub fn sweep_areas(&self) {
        let app = self.downgrade();
        tokio::spawn(async move {
            // A request may hold an old snapshot during one sweep, so a few more follow the last write.
            let (mut revision, mut sweeps_left) = (0, 0);
            loop {
                tokio::time::sleep(SWEEP_INTERVAL).await;
                let Some(app) = app() else { return };
                let latest = app.store.snapshot().revision();
                if std::mem::replace(&mut revision, latest) != latest {
                    sweeps_left = app.load.compute_timeout.as_secs().saturating_add(2);
                }
                if sweeps_left > 0 && app.areas.cache.bytes() > 0 {
                    let cache = app.areas.cache.clone();
                    drop(tokio::task::spawn_blocking(move || cache.drop_stale()));
                }
                sweeps_left = sweeps_left.saturating_sub(1);
            }
        });
    }
}
