//! Allowed areas, and what is derived from them: each built once, as a heavy job, and cached.

use std::sync::Arc;

use super::App;
use super::lanes::Lane;
use crate::area::{AreaSpec, Cut, Inset, Key, Parts, Weigh};
use crate::atlas::Atlas;
use crate::error::Result;
use crate::geometry::{Budget, Exhausted, Margin, Region};
use crate::zone::Zone;

/// An inset has a few vertices for each of its region, and each is cut and compiled.
const WORKING_BYTES_PER_VERTEX: usize = 1024;

/// An area with more vertices than this is not worth trying to build as a brief job.
const BRIEF_VERTICES: usize = 5000;

impl App {
    /// The allowed area as a polygon, or `None` if there is no room. It is never closer to a boundary than the margin,
    /// and at most 1% further. All of it passes the zone's `contains`, and none of it an excluded zone's.
    pub async fn allowed_area(
        &self,
        atlas: &Arc<Atlas>,
        zone: &Arc<Zone>,
        spec: &AreaSpec,
    ) -> Result<Option<Arc<Region>>> {
        if spec.is_whole() {
            return Ok(Some(zone.region().clone()));
        }
        let (atlas, zone, spec) = (atlas.clone(), zone.clone(), spec.clone());
        let parts = self.attempt(Lane::Spot, 0, move |budget| Parts::of_zone(&atlas, &zone, &spec, budget)).await?;
        let margin = parts.clearance();
        match self.cut(parts).await? {
            Some(region) if margin > 0.0 => {
                let inset =
                    self.derived_with(&region, margin, move |region, budget| Inset::new(region, margin, budget));
                Ok(inset.await?.0.clone())
            }
            region => Ok(region),
        }
    }

    /// The allowed area by true distance, for sampling, or `None` if there is no room.
    pub async fn exact_area(&self, parts: Parts) -> Result<Option<(Arc<Region>, Arc<Option<Margin>>)>> {
        let margin = parts.clearance();
        let Some(region) = self.cut(parts).await? else { return Ok(None) };
        if margin == 0.0 {
            return Ok(Some((region, Arc::new(None))));
        }
        let margin = self.derived_with(&region, margin, move |region, budget| Ok(Margin::new(region, margin, budget)?));
        let margin = margin.await?;
        Ok(margin.is_some().then_some((region, margin)))
    }

    /// The `T` that `build` makes from this very region. It must not hold the region, whose bytes it does not count.
    pub async fn derived<T, F>(&self, region: &Arc<Region>, build: F) -> Result<Arc<T>>
    where
        T: Weigh,
        F: Fn(&Region, &mut Budget) -> Result<T> + Send + 'static,
    {
        self.derived_with(region, 0.0, build).await
    }

    async fn derived_with<T, F>(&self, region: &Arc<Region>, margin: f64, build: F) -> Result<Arc<T>>
    where
        T: Weigh,
        F: Fn(&Region, &mut Budget) -> Result<T> + Send + 'static,
    {
        let (key, region) = (Key::new([region], margin.to_bits()), region.clone());
        self.cached(key, region.outline().vertices().len(), move |budget| build(&region, budget)).await
    }

    async fn cut(&self, parts: Parts) -> Result<Option<Arc<Region>>> {
        if let Some(region) = parts.only_region() {
            return Ok(Some(region.clone()));
        }
        let cut: Arc<Cut> = self.cached(parts.key(), parts.vertex_count(), move |budget| parts.cut(budget)).await?;
        Ok(cut.0.clone())
    }

    /// A build that fails is taken up by the next request that waits for it, so the wait ends at the request's deadline.
    async fn cached<T, F>(&self, key: Key, vertices: usize, build: F) -> Result<Arc<T>>
    where
        T: Weigh,
        F: Fn(&mut Budget) -> Result<T> + Send + 'static,
    {
        let first = if vertices <= BRIEF_VERTICES { Lane::Brief } else { Lane::Long };
        let built = self.areas.get_or_build(key, self.attempt(first, vertices * WORKING_BYTES_PER_VERTEX, build));
        tokio::time::timeout_at(self.jobs.deadline().into(), built).await.map_err(|_| Exhausted::Time)?
    }
}
