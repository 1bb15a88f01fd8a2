//! What a navigator does differently on floors, where a point means nothing without its triangle.

use super::{Footing, Mesh, MeshPoint, MoveError, NavMesh, Navigator, Search};
use crate::budget::{Budget, Exhausted};
use crate::geometry::floors::{Ground, Station};
use crate::geometry::query::round_inward::{Accept, Rounder};
use crate::geometry::query::triangles_along::span_in;
use crate::geometry::{Bounds, Point, Precision};

impl Footing for &Ground {
    fn bounds(self) -> Bounds {
        self.floors.bounds()
    }

    fn sheet_of(self, triangle: u32) -> u32 {
        self.linked.sheet(triangle)
    }

    fn find(self, point: Point, sheet: u32, budget: &mut Budget) -> Result<Option<u32>, Exhausted> {
        self.linked.in_sheet(sheet, point, budget)
    }

    fn triangles_near(self, center: Point, radius: f64, budget: &mut Budget) -> Result<Vec<u32>, Exhausted> {
        self.linked.all_near(|bounds| bounds.distance_squared(center) <= radius * radius, budget)
    }

    fn locate_beside(self, _: Mesh, point: Point, nearby: u32, budget: &mut Budget) -> Result<Option<u32>, Exhausted> {
        self.linked.locate_beside(point, nearby, budget)
    }

    fn admits(
        self,
        rough: MeshPoint,
        point: Point,
        precision: Precision,
        budget: &mut Budget,
    ) -> Result<bool, Exhausted> {
        for point in precision.readings(point) {
            let is_held = self.linked.holds(rough.triangle, point);
            if !is_held && self.linked.locate_beside(point, rough.triangle, budget)?.is_none() {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn round(
        self,
        rough: MeshPoint,
        precision: Precision,
        budget: &mut Budget,
        mut accept: impl Accept,
    ) -> Result<Option<Point>, Exhausted> {
        let accept =
            |point, budget: &mut Budget| Ok(self.admits(rough, point, precision, budget)? && accept(point, budget)?);
        Rounder::new(self.bounds(), precision).round(rough.point, self.linked.corners(rough.triangle), budget, accept)
    }
}

impl<'a> Navigator<'a, &'a Ground> {
    /// `mesh` must have been built from `ground`.
    pub(crate) fn on_floors(ground: &'a Ground, mesh: &'a NavMesh, precision: Precision) -> Self {
        let (path_index, mesh) = (Some(&mesh.path_index), mesh.view());
        Self {
            region: ground,
            mesh,
            path_index,
            hints: None,
            inset_from: None,
            avoided: None,
            precision,
            search: Search::default(),
        }
    }

    /// The point of some `islands`, which are in order, that is nearest to a goal.
    pub(crate) fn nearest_on_islands(
        &self,
        islands: &[u32],
        goal: Point,
        height: Option<f64>,
        budget: &mut Budget,
    ) -> Result<MeshPoint, MoveError> {
        let is_wanted = |triangle| islands.binary_search(&self.mesh.island(triangle)).is_ok();
        self.round_on_island(
            self.region.nearest(goal, height, is_wanted, budget)?.ok_or(MoveError::NoPointFits)?,
            budget,
        )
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
