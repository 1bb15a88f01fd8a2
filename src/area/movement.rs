//! Moving inside an area: who may start there, and the heights of the points that the geometry finds.

use super::handle::Area;
use super::layers::{Layers, Purpose};
use super::slope::slope_changes;
use crate::error::{Code, Error, Result};
use crate::geometry::{self, Budget, MoveError, Point, Precision, Region, Seed};
use crate::input::{Position, length};
use crate::zone::Place;

/// Forgives the rounding of a position that a game keeps in floats.
const DEFAULT_SNAP: f64 = 0.001;

/// Steps of budget for one point of an answer.
const STEPS_PER_POINT: usize = 16;

/// How a [`Mover`] moves.
#[derive(Clone, Debug, PartialEq)]
pub struct MoveOptions {
    precision: Precision,
    snap: f64,
}

impl Default for MoveOptions {
    fn default() -> Self {
        Self { precision: Precision::F64, snap: DEFAULT_SNAP }
    }
}

impl MoveOptions {
    /// With [`Precision::F32`], every returned point is still inside after a game has cast it to `f32`.
    #[must_use]
    pub fn precision(self, precision: Precision) -> Self {
        Self { precision, ..self }
    }

    /// How far outside the zone a start, or a path's goal, may be. The default is 0.001.
    #[must_use]
    pub fn snap(self, snap: f64) -> Self {
        Self { snap, ..self }
    }
}

/// The answer of [`Area::nearest`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Nearest {
    /// The given point if it is allowed, or else the closest that is.
    pub point: Position,
    /// From the given point to the area: 0 inside it.
    pub distance: f64,
    /// Whether the given point is in the area.
    pub inside: bool,
    /// From the given point to the area's boundary, from either side, in the plane.
    pub boundary_distance: f64,
}

/// The answer of [`Area::raycast`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Raycast {
    /// Whether the boundary stopped the step. Sliding along the boundary is no hit.
    pub hit: bool,
    /// Where the step ends.
    pub point: Position,
    /// With a hit, the boundary's unit normal there, pointing inward.
    pub normal: Option<Position>,
    /// How much of the step was taken, from 0 to 1.
    pub fraction: f64,
}

/// The answer of [`Area::path`] and [`Area::wander`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Path {
    /// False if the goal is on another island, in which case there are no points.
    pub found: bool,
    /// The start, each bend or change of slope, and the end.
    pub points: Vec<Position>,
    /// Measured in the plane.
    pub length: f64,
}

/// Answers movement queries on an [`Area`] with some [`MoveOptions`], each within a [`Budget`].
///
/// It keeps its working memory from one query to the next, so use one for all the moves of a tick.
pub struct Mover<'a> {
    area: &'a Area,
    layers: &'a Layers,
    /// The allowed area.
    region: &'a Region,
    precision: Precision,
    snap: f64,
    /// Made on first use, since `nearest` needs no mesh.
    on_mesh: Option<geometry::Mover<'a>>,
}

impl Area {
    /// The point of the area that is closest to `point`, which may be anywhere.
    pub fn nearest(&self, point: impl Into<Position>) -> Result<Nearest> {
        self.unbounded(|mover, budget| mover.nearest(point, budget))
    }

    /// How far a straight step from `from` toward `to` gets. The start is first moved to the nearest allowed point.
    pub fn raycast(&self, from: impl Into<Position>, to: impl Into<Position>) -> Result<Raycast> {
        self.unbounded(|mover, budget| mover.raycast(from, to, budget))
    }

    /// The true shortest way from `from` to `to`. Both are first moved to the nearest allowed point.
    ///
    /// It fails with [`Code::OutsideZone`] if either is outside the zone that the area is cut from.
    pub fn path(&self, from: impl Into<Position>, to: impl Into<Position>) -> Result<Path> {
        self.unbounded(|mover, budget| mover.path(from, to, budget))
    }

    /// The shortest way to a random target, which is uniform over all that can be reached from `from`, within `radius`
    /// of it in a straight line if that is given. The same `seed` gives the same walk, on any CPU.
    pub fn wander(&self, from: impl Into<Position>, radius: Option<f64>, seed: &str) -> Result<Path> {
        self.unbounded(|mover, budget| mover.wander(from, radius, Seed::from_text(seed), 0, budget))
    }

    /// A mover in this area. It fails with [`Code::NoRoom`] if the margin and the exclusions leave nothing.
    pub fn mover(&self, options: &MoveOptions, budget: &mut Budget) -> Result<Mover<'_>> {
        let snap = length("snap", options.snap)?;
        let no_room = || {
            let detail = format!("nothing is left of {}; lower the margin, or exclude less", self.base_name());
            Error::new(Code::NoRoom, detail)
        };
        let layers = self.layers(Purpose::Nearest, budget)?.ok_or_else(no_room)?;
        let region = layers.polygon(budget)?.ok_or_else(no_room)?;
        Ok(Mover { area: self, layers, region, precision: options.precision, snap, on_mesh: None })
    }

    fn unbounded<T>(&self, query: impl FnOnce(&mut Mover, &mut Budget) -> Result<T>) -> Result<T> {
        let mut budget = Budget::unlimited();
        query(&mut self.mover(&MoveOptions::default(), &mut budget)?, &mut budget)
    }
}

impl<'a> Mover<'a> {
    /// As [`Area::nearest`].
    pub fn nearest(&mut self, point: impl Into<Position>, budget: &mut Budget) -> Result<Nearest> {
        let (base, place) = (&self.layers.base, self.place("point", point)?);
        let found = self.region.nearest(place.point, self.precision, budget)?.ok_or(MoveError::NoPointFits)?;
        let (across, up) = (if found.inside { 0.0 } else { found.boundary_distance }, self.height_gap(place));
        // Where the vertices give no ground to stand on, the nearest height is the point's own.
        let height = match place.height {
            Some(height) if !base.has_ground() => Some(base.height().clamp(height)),
            _ => base.height_at(found.point, budget)?,
        };
        Ok(Nearest {
            point: self.rounded(Place { point: found.point, height })?,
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
        let (from, to) = (self.admit("from", from, budget)?, self.place("to", to)?.point);
        let slack = self.slack(budget)?;
        let cast = self.on_mesh(budget)?.raycast_in_inset(from, to, slack, budget)?;
        Ok(Raycast {
            hit: cast.normal.is_some(),
            point: self.on_ground(cast.point, budget)?,
            normal: cast.normal.map(|point| self.area.plane().position(Place { point, height: None })),
            fraction: cast.fraction,
        })
    }

    /// As [`Area::path`].
    pub fn path(&mut self, from: impl Into<Position>, to: impl Into<Position>, budget: &mut Budget) -> Result<Path> {
        let (from, to) = (self.admit("from", from, budget)?, self.admit("to", to, budget)?);
        let bends = self.on_mesh(budget)?.path(from, to, budget)?;
        self.path_through(&bends.unwrap_or_default(), budget)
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
        let from = self.admit("point", from, budget)?;
        let bends = self.on_mesh(budget)?.wander(from, radius, &mut seed.stream(index), budget)?;
        self.path_through(&bends, budget)
    }

    fn on_mesh(&mut self, budget: &mut Budget) -> Result<&mut geometry::Mover<'a>> {
        match &mut self.on_mesh {
            Some(mover) => Ok(mover),
            unmade => {
                self.area.prepare(Purpose::Move, budget)?;
                let mesh = self.layers.mesh(budget)?.ok_or(MoveError::NoPointFits)?;
                Ok(unmade.insert(geometry::Mover::new(self.region, mesh, self.precision)))
            }
        }
    }

    /// The point that the caller calls `name`, in the plane.
    fn place(&self, name: &str, point: impl Into<Position>) -> Result<Place> {
        self.area.plane().checked(point).map_err(|error| error.within(name))
    }

    /// The region that the area is cut from.
    fn base(&self, budget: &mut Budget) -> Result<&'a Region> {
        Ok(self.layers.base.region(budget)?.ok_or(MoveError::NoPointFits)?)
    }

    /// More than rounding has added to the margin, and much less than the margin, so never enough to cross a wall.
    fn slack(&self, budget: &mut Budget) -> Result<f64> {
        Ok((4.0 * self.base(budget)?.bounds().rounding()).min(self.area.margin() / 16.0))
    }

    /// How far `place` is above or below the zone.
    fn height_gap(&self, place: Place) -> f64 {
        place.height.map_or(0.0, |height| (height - self.layers.base.height().clamp(height)).abs())
    }

    /// The point that the caller calls `name`, if it is in the zone or within `snap` of it.
    fn admit(&self, name: &str, point: impl Into<Position>, budget: &mut Budget) -> Result<Point> {
        let place = self.place(name, point)?;
        let (snap, gap) = (self.snap, self.height_gap(place));
        let reach = if gap > 0.0 { ((snap - gap) * (snap + gap)).sqrt() } else { snap };
        if gap <= snap && self.base(budget)?.is_within(place.point, reach, budget)? {
            return Ok(place.point);
        }
        let (side, zone) = (if gap > snap { "above or below" } else { "outside" }, self.area.base_name());
        let detail = format!("{name} is more than {snap} {side} {zone}; raise snap, or move it in with /nearest");
        Err(Error::new(Code::OutsideZone, detail).at(name))
    }

    /// The path with these bends, and with a point wherever the slope changes between two of them.
    fn path_through(&self, bends: &[Point], budget: &mut Budget) -> Result<Path> {
        let mut points = budget.vec_with_capacity(bends.len())?;
        let mut add = |point, budget: &mut Budget| -> Result<()> {
            budget.reserve(&mut points, 1)?;
            points.push(self.on_ground(point, budget)?);
            Ok(())
        };
        let mut length = 0.0;
        bends.first().map_or(Ok(()), |&start| add(start, budget))?;
        for &[from, to] in bends.array_windows() {
            for rough in slope_changes(&self.layers.base, [from, to], self.precision, budget)? {
                let inside = self.region.nearest(rough, self.precision, budget)?.map(|nearest| nearest.point);
                inside.filter(|point| ![from, to].contains(point)).map_or(Ok(()), |point| add(point, budget))?;
            }
            add(to, budget)?;
            length += from.distance(to);
        }
        Ok(Path { found: !bends.is_empty(), points, length })
    }

    /// A point of the area, with the height of the ground there.
    fn on_ground(&self, point: Point, budget: &mut Budget) -> Result<Position> {
        budget.spend(STEPS_PER_POINT)?;
        self.rounded(Place { point, height: self.layers.base.height_at(point, budget)? })
    }

    /// `place` must be in the area, height and all, and its point of the mover's precision.
    fn rounded(&self, place: Place) -> Result<Position> {
        let too_flat = || {
            Error::new(
                Code::NoRoom,
                "no float lies between height.min and height.max; widen them, or use precision=f64",
            )
        };
        let place = self.layers.base.height().round_place(place, self.precision).ok_or_else(too_flat)?;
        Ok(self.area.plane().position(place))
    }
}

impl std::fmt::Debug for Mover<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Mover").field(self.area).finish()
    }
}

impl From<MoveError> for Error {
    fn from(cause: MoveError) -> Self {
        match cause {
            MoveError::Exhausted(cause) => cause.into(),
            MoveError::NoPointFits => Self::new(
                Code::NoRoom,
                "the allowed area there is too thin, this far from the origin, to hold a float; use precision=f64",
            ),
        }
    }
}
