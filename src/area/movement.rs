//! Moving inside an area: the four queries, from a caller's points to the geometry and back.

mod answers;
mod climb;
mod options;
mod setting;

pub use answers::{Nearest, Path, Raycast};
pub use options::{HeightMode, MoveOptions};

use self::setting::{Setting, length_of};
use super::handle::Area;
use crate::budget::Budget;
use crate::error::{Code, Error, Result};
use crate::geometry::{self, MeshPoint, MoveError, Point, Search, Seed};
use crate::input::length;
use crate::position::Position;
use crate::zone::Place;

/// Answers movement queries on an [`Area`] with some [`MoveOptions`], each within a [`Budget`].
///
/// It keeps its working memory from one query to the next, so use one for all the moves of a tick.
pub struct Mover<'a> {
    setting: Setting<'a>,
    partial: bool,
    search: Search,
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
    /// It fails with [`Code::OutsideZone`] if either is outside the zone that the area is cut from.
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

    /// A mover in this area. It fails with [`Code::NoRoom`] if the margin and the exclusions leave nothing.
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
        Ok(Mover { setting: Setting::new(self, options, budget)?, partial: options.partial, search: Search::default() })
    }

    fn unbounded<T>(&self, query: impl FnOnce(&mut Mover, &mut Budget) -> Result<T>) -> Result<T> {
        let mut budget = Budget::unlimited();
        query(&mut self.mover(&MoveOptions::default(), &mut budget)?, &mut budget)
    }
}

impl Mover<'_> {
    /// As [`Area::nearest`].
    pub fn nearest(&mut self, point: impl Into<Position>, budget: &mut Budget) -> Result<Nearest> {
        let (setting, place) = (&self.setting, self.setting.place("point", point)?);
        let found = setting.nearest(place.point, budget)?;
        let (across, up) = (if found.inside { 0.0 } else { found.boundary_distance }, setting.height_gap(place));
        // Where the vertices give no ground to stand on, the nearest height is the point's own.
        let own_height = place.height.filter(|_| setting.keeps_height() || !setting.has_ground());
        Ok(Nearest {
            point: setting.position(found.point, own_height, budget)?,
            distance: if up > 0.0 { libm::hypot(across, up) } else { across },
            inside: found.inside && up == 0.0,
            boundary_distance: found.boundary_distance,
        })
    }

    /// As [`Area::raycast`].
    pub fn raycast(
        &mut self,
        from: impl Into<Position>,
        to: impl Into<Position>,
        budget: &mut Budget,
    ) -> Result<Raycast> {
        let setting = &self.setting;
        let (from, to) = (setting.admit("from", from, budget)?, setting.place("to", to)?);
        let (on_mesh, slack) = (setting.on_mesh(budget)?, setting.slack(budget)?);
        let cast = on_mesh.raycast_in_inset(from.point, to.point, slack, budget).map_err(|it| refusal(it, "from"))?;
        let (mut end, mut fraction) = (cast.point, cast.fraction);
        let mut normal = cast.normal.map(|point| Place { point, height: None });

        let climb = setting.climb(from, cast.start, to.height, budget)?;
        if let Some((reached, up)) = climb.and_then(|climb| climb.leaves(setting.heights()))
            && (normal.is_none() || reached < fraction)
        {
            let stop = cast.start + (to.point - cast.start) * reached;
            end = on_mesh.raycast_in_inset(cast.start, stop, slack, budget)?.point;
            (fraction, normal) = (reached, Some(Place { point: Point::default(), height: Some(up) }));
        }
        Ok(Raycast {
            hit: normal.is_some(),
            point: setting.position(end, climb.map(|climb| climb.at(fraction)), budget)?,
            normal: normal.map(|normal| setting.vector(normal)),
            fraction,
            start_moved: setting.moved(from.point, cast.start),
        })
    }

    /// As [`Area::path`].
    pub fn path(&mut self, from: impl Into<Position>, to: impl Into<Position>, budget: &mut Budget) -> Result<Path> {
        let (setting, to) = (&self.setting, to.into());
        let from = setting.admit("from", from, budget)?;
        let mut on_mesh = setting.on_mesh(budget)?;
        let goal = match setting.admit("to", to, budget).and_then(|to| enter(&on_mesh, "to", to, budget)) {
            Err(Error { code: Code::OutsideZone | Code::NoRoom, .. }) if self.partial => None,
            goal => Some(goal?),
        };
        let (start, to) = (enter(&on_mesh, "from", from, budget)?, setting.place("to", to)?);
        let (found, bends) = on_mesh.with_search(&mut self.search, |on_mesh| -> Result<_> {
            Ok(match goal.map_or(Ok(None), |goal| on_mesh.path_between(start, goal, budget))? {
                Some(bends) => (true, bends),
                None if self.partial => (false, on_mesh.path_toward(start, to.point, budget)?),
                None => (false, Vec::new()),
            })
        })?;
        let to_height = to.height.map(|height| setting.heights().clamp(height));
        let climb = setting.climb(from, start.point, to_height, budget)?;
        Ok(Path {
            found,
            points: setting.points_along(&bends, climb, budget)?,
            length: length_of(&bends),
            start_moved: setting.moved(from.point, start.point),
            goal_moved: goal.and_then(|goal| setting.moved(to.point, goal.point)),
        })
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
        let radius = radius.map_or(Ok(f64::INFINITY), |radius| length("radius", radius))?;
        let (setting, rng) = (&self.setting, &mut seed.stream(index));
        let from = setting.admit("point", from, budget)?;
        let mut on_mesh = setting.on_mesh(budget)?;
        let start = enter(&on_mesh, "point", from, budget)?;
        let bends = on_mesh.with_search(&mut self.search, |on_mesh| on_mesh.wander_from(start, radius, rng, budget))?;
        // The height is drawn last, so that it changes nothing else about a seed's walk.
        let climb = setting.climb(from, start.point, setting.random_height(rng), budget)?;
        Ok(Path {
            found: true,
            points: setting.points_along(&bends, climb, budget)?,
            length: length_of(&bends),
            start_moved: setting.moved(from.point, start.point),
            goal_moved: None,
        })
    }
}

impl std::fmt::Debug for Mover<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Mover").field(self.setting.area).finish()
    }
}

/// Moves the point that the caller calls `name` into the allowed area.
fn enter(on_mesh: &geometry::Navigator, name: &str, place: Place, budget: &mut Budget) -> Result<MeshPoint> {
    on_mesh.enter(place.point, budget).map_err(|cause| refusal(cause, name))
}

/// Names the point that no allowed point is in sight of.
fn refusal(cause: MoveError, name: &str) -> Error {
    let error = Error::from(cause);
    if cause == MoveError::NothingInSight { error.at(name) } else { error }
}
