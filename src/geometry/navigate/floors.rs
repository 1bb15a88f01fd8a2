//! What a navigator does differently on floors, where a point means nothing without its triangle.

use super::leash::TargetTable;
use super::{Footing, Mesh, MeshPoint, MoveError, NavMesh, Navigator, Search};
use crate::budget::{Budget, Exhausted};
use crate::geometry::floors::{Ground, Station};
use crate::geometry::query::round_inward::{Accept, Rounder};
use crate::geometry::query::triangles_along::span_in;
use crate::geometry::{Bounds, Point, Precision, Rng};

/// Draws from the whole island, before closing in on the square round the disc.
const SIMPLE_DRAWS: usize = 8;
/// Draws from that square, before the mover stays where it is.
const CLOSE_DRAWS: usize = 256;

impl Footing for &Ground {
    fn bounds(self) -> Bounds {
        self.floors.bounds()
    }

    fn locate_beside(self, _: Mesh, point: Point, nearby: u32, budget: &mut Budget) -> Result<Option<u32>, Exhausted> {
        self.linked.locate_beside(point, nearby, budget)
    }

    fn nudge(
        self,
        rough: MeshPoint,
        precision: Precision,
        budget: &mut Budget,
        accept: impl Accept,
    ) -> Result<Option<Point>, Exhausted> {
        Rounder::new(self.bounds(), precision).nudge(rough.point, budget, beside(self, rough, precision, accept))
    }

    fn round(
        self,
        rough: MeshPoint,
        precision: Precision,
        budget: &mut Budget,
        accept: impl Accept,
    ) -> Result<Option<Point>, Exhausted> {
        let (corners, accept) = (self.linked.corners(rough.triangle), beside(self, rough, precision, accept));
        Rounder::new(self.bounds(), precision).round(rough.point, corners, budget, accept)
    }
}

/// Accepts what `accept` does, if both of its readings are on the floor of `rough`.
fn beside(ground: &Ground, rough: MeshPoint, precision: Precision, mut accept: impl Accept) -> impl Accept {
    move |candidate: Point, budget: &mut Budget| {
        for point in precision.readings(candidate) {
            let is_held = ground.linked.holds(rough.triangle, point);
            if !is_held && ground.linked.locate_beside(point, rough.triangle, budget)?.is_none() {
                return Ok(false);
            }
        }
        accept(candidate, budget)
    }
}

impl<'a> Navigator<'a, &'a Ground> {
    /// `mesh` must have been built from `ground`.
    pub(crate) fn on_floors(ground: &'a Ground, mesh: &'a NavMesh, precision: Precision) -> Self {
        let (path_index, mesh) = (Some(&mesh.path_index), mesh.view());
        Self { region: ground, mesh, path_index, inset_from: None, avoided: None, precision, search: Search::default() }
    }

    /// The point of the island of `start` that is nearest to a goal.
    pub(crate) fn nearest_on_island(
        &self,
        start: MeshPoint,
        goal: Point,
        height: Option<f64>,
        budget: &mut Budget,
    ) -> Result<MeshPoint, MoveError> {
        let is_on_island = |triangle| self.mesh.island(triangle) == self.mesh.island(start.triangle);
        self.round_on_island(self.region.nearest(goal, height, is_on_island, budget)?.unwrap_or(start), budget)
    }

    /// A uniform random point of the island of `start`, on any floor, no farther than `radius` in the plane.
    pub(crate) fn random_target(
        &self,
        start: MeshPoint,
        radius: f64,
        rng: &mut Rng,
        budget: &mut Budget,
    ) -> Result<MeshPoint, Exhausted> {
        let (linked, island) = (&self.region.linked, self.mesh.island(start.triangle));
        let cover = self.mesh.cover_of(island);
        for _ in 0..SIMPLE_DRAWS {
            let triangle = cover.at(rng.unit());
            if let Some(target) = self.as_target(rng.point_in(linked.corners(triangle)), triangle, start.point, radius)
            {
                return Ok(target);
            }
        }
        let mut near = linked.all_near(|bounds| bounds.distance_squared(start.point) <= radius * radius, budget)?;
        near.retain(|&triangle| self.mesh.island(triangle) == island);
        budget.spend(32 * near.len())?;
        let Some(table) = TargetTable::new(self.pieces_around(start, near, radius)) else { return Ok(start) };
        Ok((0..CLOSE_DRAWS).find_map(|_| table.draw(self, start.point, radius, rng)).unwrap_or(start))
    }

    /// Replaces `stations` by where a straight walk enters and leaves each face of the relief, in order.
    pub(crate) fn find_stations(
        &self,
        from: MeshPoint,
        to: MeshPoint,
        stations: &mut Vec<Station>,
        budget: &mut Budget,
    ) -> Result<(), Exhausted> {
        let (ground, segment) = (self.region, [from.point, to.point]);
        stations.clear();
        if ground.relief().follow(segment, ground.face_under(from, budget)?, stations, budget)?
            && ground.relief().tolerances.can_step(stations[stations.len() - 1].height, ground.height_at(to, budget)?)
        {
            return Ok(());
        }
        // Each sheet on the way, and the fraction of the walk at which it is entered.
        let mut sheets = vec![(ground.linked.sheet(from.triangle), 0.0)];
        self.mesh.visit_along(from, to.point, budget, |triangle| {
            let (sheet, (last, since)) = (ground.linked.sheet(triangle), sheets[sheets.len() - 1]);
            if sheet != last {
                let enters = span_in(ground.linked.corners(triangle), segment).map_or(since, |[enters, _]| enters);
                sheets.push((sheet, enters.clamp(since, 1.0)));
            }
        })?;
        stations.clear();
        for (index, &(sheet, start)) in sheets.iter().enumerate() {
            let end = sheets.get(index + 1).map_or(1.0, |&(_, end)| end);
            if start < end {
                ground.relief().add_stations(segment, sheet, [start, end], stations, budget)?;
            }
        }
        Ok(())
    }
}
