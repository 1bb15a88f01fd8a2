//! A flat area as one mover has it: who may start there, what is avoided, and the heights of the points that are found.

use super::climb::Climb;
use super::options::{HeightMode, MoveOptions};
use super::routes::Costs;
use super::{STEPS_PER_POINT, no_room, outside, too_flat};
use crate::area::handle::Area;
use crate::area::layers::{Layers, Purpose};
use crate::area::part::Part;
use crate::area::pieces::{PiecesPatch, Priced};
use crate::area::slope::slope_changes;
use crate::budget::Budget;
use crate::error::{Code, Error, Result};
use crate::geometry::{
    self, Avoidance, MeshPoint, MoveError, NavMesh, Outline, OutlineError, PatchedRegion, Point, Precision, Region,
    Rng, length_of,
};
use crate::input::length;
use crate::position::Position;
use crate::zone::{HeightRange, Place};

/// All that stays the same from one of a mover's queries to the next.
pub struct FlatMover<'a> {
    pub area: &'a Area,
    layers: &'a Layers,
    /// The allowed area, before anything is avoided.
    region: &'a Region,
    avoidance: Option<Box<Avoidance>>,
    /// What that changes of the pieces of the area's costs.
    pieces_patch: Option<Box<PiecesPatch>>,
    precision: Precision,
    snap: f64,
    height_mode: HeightMode,
    /// With [`HeightMode::Uniform`], the ends of the zone's range of heights.
    uniform_heights: Option<Climb>,
}

impl<'a> FlatMover<'a> {
    pub fn new(area: &'a Area, layers: &'a Layers, options: &MoveOptions, budget: &mut Budget) -> Result<Self> {
        let snap = length("snap", options.snap)?;
        let obstacles = area.obstacles(&options.avoid, budget)?;
        let region = layers.polygon(budget)?.ok_or_else(|| no_room(area))?;
        let (precision, height_mode) = (options.precision, options.height);
        let is_uniform = height_mode == HeightMode::Uniform;
        let ends = is_uniform.then(|| layers.base.height().both_ends(&area.base_name())).transpose()?;
        let uniform_heights = ends.map(|[from, to]| Climb { from, to });
        let mut setting = Self {
            area,
            layers,
            region,
            avoidance: None,
            pieces_patch: None,
            precision,
            snap,
            height_mode,
            uniform_heights,
        };
        if !options.avoid.is_empty() {
            let (mesh, mut margin) = (setting.mesh(budget)?, area.margin());
            if let Some(walls) = layers.walls(budget)? {
                margin = Outline::margin_around(obstacles.zones.iter().map(Part::outline), walls, margin, budget)?;
            }
            let lay = |region: &Region, mesh: &NavMesh, budget: &mut Budget| {
                let regions = obstacles.regions().cloned().collect();
                Avoidance::new(region, mesh, &obstacles.discs(), regions, margin, budget).map_err(too_intricate)
            };
            setting.avoidance = Some(Box::new(lay(region, mesh, budget)?));
            if let Some(priced) = setting.costs(budget)? {
                setting.pieces_patch = priced.patch(&setting.on_mesh(budget)?, lay, budget)?.map(Box::new);
            }
        }
        Ok(setting)
    }

    /// The geometry's mover. The mesh is built on first use, since `nearest` alone needs none.
    pub fn on_mesh(&self, budget: &mut Budget) -> Result<geometry::Navigator<'_>> {
        let mut mover = geometry::Navigator::new(self.region, self.mesh(budget)?, self.precision);
        if let Some(walls) = self.layers.walls(budget)?.filter(|_| self.area.margin() > 0.0) {
            mover = mover.inset_from(walls, self.area.margin());
        }
        if let Some(avoidance) = &self.avoidance {
            mover = mover.avoiding(avoidance);
        }
        Ok(mover)
    }

    /// `None` if the area has no costs.
    pub fn priced(&self, budget: &mut Budget) -> Result<Option<Costs<'_, PatchedRegion<'_>>>> {
        Ok(self.costs(budget)?.map(|priced| (&priced.tariff, priced.pieces(self.pieces_patch.as_deref()))))
    }

    fn costs(&self, budget: &mut Budget) -> Result<Option<&'a Priced<Region>>> {
        if self.layers.costs.is_empty() {
            return Ok(None);
        }
        self.area.prepare(Purpose::path_in(self.precision), budget)?;
        self.layers.priced(self.precision, budget)
    }

    /// The nearest allowed point in sight of a link's end, unless that is plainly further than `reach`.
    pub fn join(&self, end: Place, reach: f64, budget: &mut Budget) -> Result<Option<MeshPoint>> {
        if self.heights().gap(end.height) > reach || !self.region.is_within(end.point, reach, budget)? {
            return Ok(None);
        }
        Ok(Some(self.on_mesh(budget)?.enter(end.point, budget)?))
    }

    pub fn nearest_in_plane(&self, point: Point, budget: &mut Budget) -> Result<geometry::Nearest> {
        if self.avoidance.is_none() {
            return Ok(self.region.nearest(point, self.precision, budget)?.ok_or(MoveError::NoPointFits)?);
        }
        let no_room = || Error::new(Code::NoRoom, format!("avoid leaves no room in {}", self.area.base_name()));
        self.on_mesh(budget)?.nearest(point, budget)?.ok_or_else(no_room)
    }

    /// The point that the caller calls `name`, in the plane.
    pub fn place(&self, name: &str, point: impl Into<Position>) -> Result<Place> {
        self.area.plane().checked(point).map_err(|error| error.within(name))
    }

    /// The point that the caller calls `name`, if it is in the zone or within `snap` of it.
    pub fn admit(&self, name: &str, point: impl Into<Position>, budget: &mut Budget) -> Result<Place> {
        let place = self.place(name, point)?;
        let (snap, gap) = (self.snap, self.heights().gap(place.height));
        let reach = if gap > 0.0 { ((snap - gap) * (snap + gap)).sqrt() } else { snap };
        let is_in_hole = |budget: &mut Budget| match &self.layers.clumps {
            Some(clumps) => clumps.is_deep_in_base_holes(place.point, reach, budget),
            None => Ok(false),
        };
        if gap <= snap && self.base(budget)?.is_within(place.point, reach, budget)? && !is_in_hole(budget)? {
            return Ok(place);
        }
        Err(outside(self.area, name, snap, gap > snap))
    }

    /// How far a start or a goal was moved, if that is more than `snap`.
    pub fn moved(&self, given: Point, entered: Point) -> Option<f64> {
        Some(given.distance(entered)).filter(|&distance| distance > self.snap)
    }

    /// More than rounding has added to the margin, and much less than the margin, so never enough to cross a wall.
    pub fn slack(&self, budget: &mut Budget) -> Result<f64> {
        Ok((4.0 * self.base(budget)?.bounds().rounding()).min(self.area.margin() / 16.0))
    }

    pub fn heights(&self) -> HeightRange {
        self.layers.base.height()
    }

    /// Whether the zone's vertices give it a ground to stand on.
    pub fn has_ground(&self) -> bool {
        self.layers.base.has_ground()
    }

    pub fn keeps_height(&self) -> bool {
        self.height_mode != HeightMode::Ground
    }

    /// The height of a random target, if it has one of its own.
    pub fn random_height(&self, rng: &mut Rng) -> Option<f64> {
        self.uniform_heights.map(|range| range.at(rng.unit()))
    }

    /// The heights of a move that was asked for at `from` and sets out at `start`, unless it follows the ground.
    pub fn climb(&self, from: Place, start: Point, to: Option<f64>, budget: &mut Budget) -> Result<Option<Climb>> {
        if !self.keeps_height() {
            return Ok(None);
        }
        let from = if from.height.is_some() { from.height } else { self.layers.base.height_at(start, budget)? };
        let from = from.map(|height| self.heights().clamp(height));
        Ok(from.map(|from| Climb { from, to: to.unwrap_or(from) }))
    }

    /// The points of a path with these bends. On the ground, it also has one wherever the slope changes.
    pub fn points_along(
        &self,
        bends: &[MeshPoint],
        climb: Option<Climb>,
        budget: &mut Budget,
    ) -> Result<Vec<Position>> {
        let mut points = budget.vec_with_capacity(bends.len())?;
        let mut add = |point, height, budget: &mut Budget| -> Result<()> {
            budget.reserve(&mut points, 1)?;
            points.push(self.position(point, height, budget)?);
            Ok(())
        };
        let segments = || bends.array_windows().map(|[from, to]| [from.point, to.point]);
        let Some(&start) = bends.first() else { return Ok(Vec::new()) };
        add(start.point, climb.map(|climb| climb.from), budget)?;
        if let Some(climb) = climb {
            let (length, mut walked) = (length_of(bends), 0.0);
            for [from, to] in segments() {
                walked += from.distance(to);
                add(to, Some(climb.at(if walked < length { walked / length } else { 1.0 })), budget)?;
            }
            return Ok(points);
        }
        for [from, to] in segments() {
            for rough in slope_changes(&self.layers.base, [from, to], self.precision, budget)? {
                let inside = self.nearest_in_plane(rough, budget)?.point;
                if inside != from && inside != to {
                    add(inside, None, budget)?;
                }
            }
            add(to, None, budget)?;
        }
        Ok(points)
    }

    /// A point of the area, of the mover's precision, at `height` within the zone's range, or else on the ground.
    pub fn position(&self, point: Point, height: Option<f64>, budget: &mut Budget) -> Result<Position> {
        budget.spend(STEPS_PER_POINT)?;
        let height = match height {
            Some(height) => Some(self.heights().clamp(height)),
            None => self.layers.base.height_at(point, budget)?,
        };
        Ok(self.vector(self.heights().round_place(Place { point, height }, self.precision).ok_or_else(too_flat)?))
    }

    /// In world axes.
    pub fn vector(&self, place: Place) -> Position {
        self.area.plane().position(place)
    }

    pub fn mesh(&self, budget: &mut Budget) -> Result<&'a NavMesh> {
        self.area.prepare(Purpose::Move, budget)?;
        Ok(self.layers.mesh(budget)?.ok_or(MoveError::NoPointFits)?)
    }

    /// The region that the area is cut from.
    fn base(&self, budget: &mut Budget) -> Result<&'a Region> {
        Ok(self.layers.base.region(budget)?.ok_or(MoveError::NoPointFits)?)
    }
}

fn too_intricate(cause: OutlineError) -> Error {
    match cause {
        OutlineError::Exhausted(cause) => cause.into(),
        _ => Error::new(Code::TooLarge, "the entries of avoid cross at too many points; send fewer").at("avoid"),
    }
}
