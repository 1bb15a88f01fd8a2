//! Moving inside an area: the four queries, from a caller's points to the geometry and back.

mod answers;
mod climb;
mod flat;
mod links;
mod options;
mod refusals;
mod routes;
mod setting;

pub use answers::{Nearest, Path, Raycast, TakenLink};
pub(super) use climb::Climb;
pub(super) use links::RecentlyJoined;
pub use options::{HeightMode, MoveOptions};
pub(super) use refusals::{no_room, outside, refusal, too_flat};
pub(super) use routes::Router;

use self::setting::FlatMover;
use super::floors::FloorMover;
use super::handle::Area;
use super::layers::Purpose;
use crate::budget::Budget;
use crate::error::Result;
use crate::geometry::Seed;
use crate::input::length;
use crate::position::Position;

/// Steps of budget for one point of an answer.
pub(super) const STEPS_PER_POINT: usize = 16;

/// Answers movement queries on an [`Area`] with some [`MoveOptions`], each within a [`Budget`].
///
/// It keeps its working memory from one query to the next, so use one for all the moves of a tick.
pub struct Mover<'a> {
    kind: Kind<'a>,
    router: Router,
}

enum Kind<'a> {
    Flat(FlatMover<'a>),
    Floors(FloorMover<'a>),
}

impl Area {
    /// The point of the area that is closest to `point`, which may be anywhere.
    ///
    /// ```
    /// # use zonekeeper::AreaSpec;
    /// # let atlas = zonekeeper::Atlas::load(include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/farm.json")))?;
    /// let barn = atlas.area("default", AreaSpec::zone("barn"))?;
    /// let corner = barn.nearest([50, 44])?;
    /// assert_eq!((corner.point.to_array(), corner.inside), ([51.0, 46.0, 0.0], false));
    /// # Ok::<(), zonekeeper::Error>(())
    /// ```
    pub fn nearest(&self, point: impl Into<Position>) -> Result<Nearest> {
        self.unbounded(|mover, budget| mover.nearest(point, budget))
    }

    /// How far a straight step from `from` toward `to` gets. The start is first moved to the nearest allowed point.
    ///
    /// ```
    /// # use zonekeeper::AreaSpec;
    /// # let atlas = zonekeeper::Atlas::load(include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/farm.json")))?;
    /// let dry = atlas.area("default", AreaSpec::zone("ground").exclude_tag(["water"]).margin(0.5))?;
    /// let dash = dry.raycast([5, 22], [15, 22])?;
    /// assert!(dash.hit && dash.fraction < 0.5);
    /// assert!(dry.contains(dash.point)?);
    /// # Ok::<(), zonekeeper::Error>(())
    /// ```
    pub fn raycast(&self, from: impl Into<Position>, to: impl Into<Position>) -> Result<Raycast> {
        self.unbounded(|mover, budget| mover.raycast(from, to, budget))
    }

    /// The true shortest way from `from` to `to`. Both are first moved to the nearest allowed point.
    ///
    /// It fails with [`OutsideZone`](crate::Code::OutsideZone) if either is outside the zone that the area is cut from, and
    /// with [`NeedsHeight`](crate::Code::NeedsHeight) if either has no height where there are several floors.
    ///
    /// ```
    /// # use zonekeeper::AreaSpec;
    /// # let atlas = zonekeeper::Atlas::load(include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/farm.json")))?;
    /// let for_cats = atlas.area("default", AreaSpec::zone("cat-ground").margin(0.5))?;
    /// let to_island = for_cats.path([45, 30], [25, 20])?;
    /// assert!(to_island.found && to_island.points.len() > 2);
    /// # Ok::<(), zonekeeper::Error>(())
    /// ```
    pub fn path(&self, from: impl Into<Position>, to: impl Into<Position>) -> Result<Path> {
        self.unbounded(|mover, budget| mover.path(from, to, budget))
    }

    /// The shortest way to a random target, which is uniform over all that can be reached from `from`, within `radius`
    /// of it in a straight line if that is given. The same `seed` gives the same walk, on any CPU.
    ///
    /// ```
    /// # use zonekeeper::AreaSpec;
    /// # let atlas = zonekeeper::Atlas::load(include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/farm.json")))?;
    /// let dry = atlas.area("default", AreaSpec::zone("ground").exclude_tag(["water"]).margin(0.5))?;
    /// let walk = dry.wander([5, 20], Some(8.0), "cat 1, tick 42")?;
    /// assert!(dry.contains(*walk.points.last().unwrap())?);
    /// # Ok::<(), zonekeeper::Error>(())
    /// ```
    pub fn wander(&self, from: impl Into<Position>, radius: Option<f64>, seed: &str) -> Result<Path> {
        self.unbounded(|mover, budget| mover.wander(from, radius, Seed::from_text(seed), 0, budget))
    }

    /// A mover in this area. It fails with [`NoRoom`](crate::Code::NoRoom) if the margin and the exclusions leave nothing.
    ///
    /// ```
    /// # use zonekeeper::{AreaSpec, Avoid, Budget, MoveOptions, Precision};
    /// # let atlas = zonekeeper::Atlas::load(include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/farm.json")))?;
    /// let dry = atlas.area("default", AreaSpec::zone("ground").exclude_tag(["water"]).margin(0.5))?;
    /// let mut budget = Budget::new(1_000_000);
    /// let options = MoveOptions::default().precision(Precision::F32).avoid([Avoid::zone("barn")]);
    /// let mut mover = dry.mover(&options, &mut budget)?;
    /// for cat in [[48.0f32, 50.0], [60.0, 40.0]] {
    ///     assert!(mover.path(cat, [70, 50], &mut budget)?.found);
    /// }
    /// # Ok::<(), zonekeeper::Error>(())
    /// ```
    pub fn mover(&self, options: &MoveOptions, budget: &mut Budget) -> Result<Mover<'_>> {
        let layers = self.layers(Purpose::Nearest, budget)?.ok_or_else(|| no_room(self))?;
        let kind = match &layers.floors {
            None => Kind::Flat(FlatMover::new(self, layers, options, budget)?),
            Some(floors) => Kind::Floors(FloorMover::new(self, (floors, &layers.costs), options, budget)?),
        };
        let choice = (options, &layers.joined);
        let links = options.links.as_ref().map(|_| match &kind {
            Kind::Flat(mover) => self.joined(
                choice,
                &mover.on_mesh(budget)?,
                |end, reach, budget| mover.join(end, reach, budget),
                budget,
            ),
            Kind::Floors(mover) => self.joined(
                choice,
                &mover.on_mesh(budget)?,
                |end, reach, budget| mover.join(end, reach, budget),
                budget,
            ),
        });
        Ok(Mover { kind, router: Router::new(options, links.transpose()?, self.plane())? })
    }

    fn unbounded<T>(&self, query: impl FnOnce(&mut Mover, &mut Budget) -> Result<T>) -> Result<T> {
        let mut budget = Budget::unlimited();
        query(&mut self.mover(&MoveOptions::default(), &mut budget)?, &mut budget)
    }
}

impl Mover<'_> {
    /// As [`Area::nearest`].
    pub fn nearest(&mut self, point: impl Into<Position>, budget: &mut Budget) -> Result<Nearest> {
        match &self.kind {
            Kind::Flat(mover) => mover.nearest(point.into(), budget),
            Kind::Floors(mover) => mover.nearest(point.into(), budget),
        }
    }

    /// As [`Area::raycast`].
    pub fn raycast(
        &mut self,
        from: impl Into<Position>,
        to: impl Into<Position>,
        budget: &mut Budget,
    ) -> Result<Raycast> {
        match &self.kind {
            Kind::Flat(mover) => mover.raycast(from.into(), to.into(), budget),
            Kind::Floors(mover) => mover.raycast(from.into(), to.into(), budget),
        }
    }

    /// As [`Area::path`].
    pub fn path(&mut self, from: impl Into<Position>, to: impl Into<Position>, budget: &mut Budget) -> Result<Path> {
        let ends = [from.into(), to.into()];
        match &self.kind {
            Kind::Flat(mover) => mover.path(ends, &mut self.router, budget),
            Kind::Floors(mover) => mover.path(ends, &mut self.router, budget),
        }
    }

    /// As [`Area::wander`]. Each `index` gives a walk of its own from one seed: a server's batch numbers its queries
    /// from 0.
    pub fn wander(
        &mut self,
        from: impl Into<Position>,
        radius: Option<f64>,
        seed: Seed,
        index: u64,
        budget: &mut Budget,
    ) -> Result<Path> {
        let (radius, rng) =
            (radius.map_or(Ok(f64::INFINITY), |radius| length("radius", radius))?, &mut seed.stream(index));
        match &self.kind {
            Kind::Flat(mover) => mover.wander(from.into(), radius, rng, &mut self.router, budget),
            Kind::Floors(mover) => mover.wander(from.into(), radius, rng, &mut self.router, budget),
        }
    }

    /// A warning if some of the links that it may take join nothing of its area.
    pub fn warnings(&self) -> &[String] {
        self.router.links.as_ref().map_or(&[], |links| &links.warnings)
    }

    /// Fails with `OutsideZone` unless `point` could be a start.
    pub(super) fn admits(&mut self, point: Position, budget: &mut Budget) -> Result<()> {
        match &self.kind {
            Kind::Flat(mover) => mover.admit("reachable_from", point, budget).map(drop),
            Kind::Floors(mover) => mover.admit("reachable_from", point, budget).map(drop),
        }
    }

    /// The islands that it can get to from a start, which the caller calls `name`.
    pub(super) fn islands_from(&mut self, name: &str, point: Position, budget: &mut Budget) -> Result<Vec<u32>> {
        match &self.kind {
            Kind::Flat(mover) => mover.islands_from(name, point, self.router.hops(), budget),
            Kind::Floors(mover) => mover.islands_from(name, point, self.router.hops(), budget),
        }
    }

    /// Each island, with a point of it.
    pub(super) fn islands(&mut self, budget: &mut Budget) -> Result<Vec<(u32, Position)>> {
        let middles = match &self.kind {
            Kind::Flat(mover) => mover.island_middles(budget),
            Kind::Floors(mover) => mover.island_middles(budget),
        };
        Ok((0..).zip(middles?).collect())
    }
}

impl std::fmt::Debug for Mover<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (Kind::Flat(FlatMover { area, .. }) | Kind::Floors(FloorMover { area, .. })) = &self.kind;
        f.debug_tuple("Mover").field(area).finish()
    }
}
