//! Floors that are ready for queries: which floor a point is on, and how high the ground is there.

use std::sync::Arc;

use super::headroom::Headroom;
use super::layered::Layered;
use super::link::link;
use super::relief::Relief;
use super::sheets::speck_radius;
use super::{Face, Floors};
use crate::budget::{Budget, Exhausted};
use crate::geometry::exact::orient::doubled_area;
use crate::geometry::region::compensated_sum;
use crate::geometry::{Bounds, EdgeIndex, Location, MeshPoint, Outline, OutlineError, Point, Precision};

pub(crate) struct Ground {
    pub floors: Floors,
    /// Triangles that tile `floors`, with no more vertices than their outlines have. A [`MeshPoint`] is on one of these.
    pub linked: Layered,
    pub headroom: Headroom,
    /// Of all its floors, in the plane.
    pub area: f64,
    is_whole: bool,
}

/// Where a point stands.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Stance {
    pub at: MeshPoint,
    /// The height of the ground there.
    pub ground: f64,
    /// Whether the point has no height to choose by, and there is another floor.
    pub is_in_doubt: bool,
}

impl Ground {
    pub fn new(floors: Floors, headroom: Headroom, budget: &mut Budget) -> Result<Self, OutlineError> {
        let linked = budget.releasing(|budget| link(&floors, budget))?;
        let is_whole = floors.is_whole();
        let tiles = if is_whole { &floors.relief.layered } else { &linked };
        let areas =
            (0..tiles.len()).map(|triangle| tiles.corners(triangle)).map(|[a, b, c]| doubled_area(a, b, c) / 2.0);
        Ok(Self { area: compensated_sum(&Vec::from_iter(areas)), is_whole, floors, linked, headroom })
    }

    #[inline]
    pub fn relief(&self) -> &Relief {
        &self.floors.relief
    }

    pub fn is_empty(&self) -> bool {
        self.linked.len() == 0
    }

    /// Where a point lies, exactly, on the floor that it takes. With no height, any floor will do.
    #[inline]
    pub fn locate(&self, point: Point, height: Option<f64>, budget: &mut Budget) -> Result<Location, Exhausted> {
        let relief = self.relief();
        let (layered, at, ground) = if self.is_whole {
            let Some((face, ground)) = relief.floor_at(point, height, self.headroom, 0.0, budget)? else {
                return Ok(Location::Exterior);
            };
            (&relief.layered, MeshPoint { point, triangle: face }, ground)
        } else {
            let Some(stance) = self.stand(point, height, 0.0, budget)? else { return Ok(Location::Exterior) };
            (&self.linked, stance.at, stance.ground)
        };
        Ok(match height.is_none_or(|height| self.headroom.gap(height, ground) == 0.0) {
            false => Location::Exterior,
            true if layered.is_on_wall(at) => Location::Boundary,
            true => Location::Interior,
        })
    }

    /// Where a point stands, if the floor that it takes comes within `reach` of it in the plane.
    ///
    /// The floor is chosen among all of the relief. So a point in an obstacle does not fall to the floor beneath.
    #[inline]
    pub fn stand(
        &self,
        point: Point,
        height: Option<f64>,
        reach: f64,
        budget: &mut Budget,
    ) -> Result<Option<Stance>, Exhausted> {
        let (relief, mut level) = (self.relief(), None);
        if height.is_some() {
            let Some((face, ground)) = relief.floor_at(point, height, self.headroom, reach, budget)? else {
                return Ok(None);
            };
            if let Some(triangle) = self.linked.in_sheet(relief.layered.sheet(face), point, budget)? {
                return Ok(Some(Stance { at: MeshPoint { point, triangle }, ground, is_in_doubt: false }));
            }
            level = Some(ground);
        }
        let speck = speck_radius(relief.layered.bounds(), &relief.tolerances);
        let reach = if self.is_whole { reach.max(2.0 * speck) } else { reach };
        let around = Bounds::around([point]).grown(reach);
        let mut candidates = Vec::new();
        for triangle in self.linked.all_near(|bounds| bounds.intersects(around), budget)? {
            let at = MeshPoint { point: self.linked.closest(triangle, point), triangle };
            if self.linked.holds(triangle, point) || (reach > 0.0 && point.distance(at.point) <= reach) {
                candidates.push((point.distance(at.point), self.height_at(at, budget)?, triangle));
            }
        }
        candidates.retain(|&(_, ground, _)| level.is_none_or(|level| relief.tolerances.can_step(level, ground)));
        // The nearest, and of those the highest.
        let best = candidates.iter().min_by(|one, other| one.0.total_cmp(&other.0).then(other.1.total_cmp(&one.1)));
        let Some(&(distance, ground, triangle)) = best else { return Ok(None) };
        let is_other_floor =
            |&(away, other, _): &(f64, f64, u32)| away <= distance && !relief.tolerances.can_step(ground, other);
        let is_in_doubt = height.is_none() && candidates.iter().any(is_other_floor);
        Ok(Some(Stance { at: self.linked.enter(triangle, point, budget)?, ground, is_in_doubt }))
    }

    /// The nearest point in space, among the triangles that pass `is_wanted`. It does not go to a floor that has another
    /// between it and `height`, unless there is no other.
    pub fn nearest(
        &self,
        point: Point,
        height: Option<f64>,
        is_wanted: impl Fn(u32) -> bool,
        budget: &mut Budget,
    ) -> Result<Option<MeshPoint>, Exhausted> {
        let relief = self.relief();
        let floor = |point, budget: &mut Budget| -> Result<_, Exhausted> {
            Ok(relief.floor_at(point, height, self.headroom, 0.0, budget)?.map(|(_, ground)| ground))
        };
        let mut own_floor = floor(point, budget)?;
        if let Some((height, ground)) = height.zip(own_floor) {
            own_floor = relief.floor_beside(point, height, ground, self.headroom, budget)?.or(own_floor);
        }
        let level = height.map(|height| own_floor.unwrap_or(height.clamp(relief.extent[0], relief.extent[1])));
        for may_be_covered in [false, true] {
            let cost = |triangle, budget: &mut Budget| {
                let at = MeshPoint { point: self.linked.closest(triangle, point), triangle };
                let Some(level) = level.filter(|_| is_wanted(triangle)) else {
                    return Ok(is_wanted(triangle).then(|| point.distance_squared(at.point)));
                };
                let (ground, taken) = (self.height_at(at, budget)?, floor(at.point, budget)?);
                // Rounding can put `at` just off its own floor, and the floor that it then takes may be further away.
                let is_between = |taken: f64| height.is_some_and(|it| (taken - it).abs() < (ground - it).abs());
                let is_covered = taken.is_some_and(|it| is_between(it) && !relief.tolerances.can_step(it, ground));
                let is_open = may_be_covered || !is_covered;
                Ok(is_open.then(|| point.distance_squared(at.point) + (ground - level).powi(2)))
            };
            if let Some((triangle, _)) = self.linked.cheapest(point, f64::INFINITY, budget, cost)? {
                return self.linked.enter(triangle, point, budget).map(Some);
            }
        }
        Ok(None)
    }

    /// The point of `part`, which was cut from this ground, that is nearest to `from` by a straight walk on this ground.
    /// `is_hidden` may refuse the walk to a point for reasons of its own.
    pub fn step_into(
        &self,
        part: &Self,
        from: MeshPoint,
        is_hidden: impl Fn(Point, &mut Budget) -> Result<bool, Exhausted>,
        budget: &mut Budget,
    ) -> Result<Option<MeshPoint>, Exhausted> {
        if let Some(triangle) = part.linked.in_sheet(self.linked.sheet(from.triangle), from.point, budget)? {
            return Ok(Some(MeshPoint { triangle, ..from }));
        }
        let in_sight = |triangle: u32, budget: &mut Budget| -> Result<_, Exhausted> {
            let mut corners = part.linked.corners(triangle);
            corners.sort_by(|one, other| one.distance(from.point).total_cmp(&other.distance(from.point)));
            for point in [part.linked.closest(triangle, from.point)].into_iter().chain(corners) {
                let end = self.linked.walk(from, part.linked.off_the_wall(MeshPoint { point, triangle }), budget)?;
                if end.is_some_and(|end| self.linked.sheet(end) == part.linked.sheet(triangle))
                    && !is_hidden(point, budget)?
                {
                    return Ok(Some(point));
                }
            }
            Ok(None)
        };
        let cost =
            |triangle, budget: &mut Budget| Ok(in_sight(triangle, budget)?.map(|it| it.distance_squared(from.point)));
        let Some((triangle, _)) = part.linked.cheapest(from.point, f64::INFINITY, budget, cost)? else {
            return Ok(None);
        };
        in_sight(triangle, budget)?.map(|point| part.linked.enter(triangle, point, budget)).transpose()
    }

    /// The height that answers give to a point of the shadow: that of the floor which it takes, within the headroom.
    pub fn height_over(
        &self,
        point: Point,
        height: Option<f64>,
        budget: &mut Budget,
    ) -> Result<Option<f64>, Exhausted> {
        let ground = match self.stand(point, height, 0.0, budget)? {
            Some(stance) => Some(stance.ground),
            None => self.nearest(point, height, |_| true, budget)?.map(|at| self.height_at(at, budget)).transpose()?,
        };
        Ok(ground.map(|ground| self.headroom.clamp(ground, ground)))
    }

    /// The face of the relief under `at`.
    #[inline]
    pub fn face_under(&self, at: MeshPoint, budget: &mut Budget) -> Result<u32, Exhausted> {
        self.relief().face_in(self.linked.sheet(at.triangle), at.point, budget)
    }

    pub fn height_at(&self, at: MeshPoint, budget: &mut Budget) -> Result<f64, Exhausted> {
        Ok(self.relief().face(self.face_under(at, budget)?).height_at(at.point))
    }

    /// A point of `precision` beside `rough`, which is on `face` but for rounding, that [`Self::locate`] finds inside
    /// however a client reads it. `is_allowed` says that `rough` is already such a point of the linked triangles.
    #[inline]
    pub fn settle(
        &self,
        rough: Point,
        face: u32,
        is_allowed: bool,
        precision: Precision,
        budget: &mut Budget,
    ) -> Result<Option<(Point, Face)>, Exhausted> {
        let (relief, sheet) = (self.relief(), self.relief().layered.sheet(face));
        let is_inside = |candidate: Point, budget: &mut Budget| {
            let readings = precision.readings(candidate);
            for &point in &readings[..if readings[0] == readings[1] { 1 } else { 2 }] {
                let is_known = self.is_whole || (is_allowed && candidate == rough);
                let is_on_face = relief.layered.holds(face, point) || relief.holds_level_with(face, point, budget)?;
                if !is_on_face || !(is_known || self.linked.in_sheet(sheet, point, budget)?.is_some()) {
                    return Ok(false);
                }
            }
            Ok(true)
        };
        if let Some(point) = relief.rounder(precision).round(rough, relief.layered.corners(face), budget, is_inside)? {
            return Ok(Some((point, relief.face(face))));
        }
        // No such point is on that face, which is too thin or hardly allowed. So the nearest triangle with room will do.
        let point_in = |triangle: u32, budget: &mut Budget| {
            let (corners, rough) = (self.linked.corners(triangle), self.linked.closest(triangle, rough));
            let holds =
                |point, _: &mut Budget| Ok(precision.readings(point).iter().all(|&it| self.linked.holds(triangle, it)));
            let point = relief.rounder(precision).round(rough, corners, budget, holds)?;
            let Some(at) = point.map(|point| MeshPoint { point, triangle }) else { return Ok(None) };
            Ok(Some((at.point, relief.face(self.face_under(at, budget)?))))
        };
        let level = relief.face(face).height_at(rough);
        let cost = |triangle, budget: &mut Budget| {
            let found: Option<(Point, Face)> = point_in(triangle, budget)?;
            Ok(found.map(|(point, face)| point.distance_squared(rough) + (face.height_at(point) - level).powi(2)))
        };
        let nearest = self.linked.cheapest(rough, f64::INFINITY, budget, cost)?;
        nearest.map_or(Ok(None), |(triangle, _)| point_in(triangle, budget))
    }

    /// Of all its floors, as seen from above.
    pub fn walls(&self, budget: &mut Budget) -> Result<EdgeIndex, Exhausted> {
        budget.spend(16 * self.linked.len() as usize)?;
        let walls = (0..3 * self.linked.len()).filter(|&side| self.linked.twin(side).is_none());
        Ok(EdgeIndex::of_edges(walls.map(|side| self.linked.ends(side)).collect()))
    }

    /// The floors that those of the linked triangles make up which pass `is_kept`.
    pub fn keeping(&self, is_kept: impl Fn(u32) -> bool, budget: &mut Budget) -> Result<Floors, OutlineError> {
        let (linked, mut edges) = (&self.linked, vec![Vec::new(); self.floors.sheets.len()]);
        budget.spend(4 * linked.len() as usize)?;
        for side in (0..3 * linked.len()).filter(|side| is_kept(side / 3)) {
            let sheet = linked.sheet(side / 3);
            if linked.twin(side).is_none_or(|twin| linked.sheet(twin / 3) != sheet) {
                edges[sheet as usize].push(linked.ends(side));
            }
        }
        let sheets = edges.into_iter().map(|edges| Outline::of_edges(edges, budget).map(Arc::new));
        Ok(Floors { sheets: sheets.collect::<Result<_, _>>()?, relief: self.floors.relief.clone() })
    }

    /// Without the relief.
    pub fn heap_bytes(&self) -> usize {
        size_of::<Self>() + self.floors.heap_bytes() + self.linked.heap_bytes()
    }
}
