//! What a navigator does on a region, where a point alone says where it is.

use std::ops::ControlFlow;

use super::sight::Walls;
use super::{Avoidance, Footing, Mesh, MeshPoint, MoveError, NavMesh, Navigator, Search};
use crate::budget::{Budget, Exhausted};
use crate::geometry::index::edge_index::STEPS_PER_DESCENT;
use crate::geometry::patched_region::PatchedRegion;
use crate::geometry::query::round_inward::Accept;
use crate::geometry::{Boundary, Bounds, Nearest, Point, Precision, Region};

impl Footing for PatchedRegion<'_> {
    fn bounds(self) -> Bounds {
        self.base.bounds()
    }

    fn sheet_of(self, _: u32) -> u32 {
        0
    }

    fn find(self, point: Point, _: u32, budget: &mut Budget) -> Result<Option<u32>, Exhausted> {
        budget.spend(self.base.locate_cost())?;
        self.triangle_at(point, budget)
    }

    fn triangles_near(self, center: Point, radius: f64, budget: &mut Budget) -> Result<Vec<u32>, Exhausted> {
        let mut near = Vec::new();
        let add = |triangle| {
            near.push(triangle);
            ControlFlow::Continue(())
        };
        self.visit_triangles(|bounds| bounds.distance_squared(center) <= radius * radius, budget, add)?;
        Ok(near)
    }

    fn locate_beside(
        self,
        mesh: Mesh,
        point: Point,
        nearby: u32,
        budget: &mut Budget,
    ) -> Result<Option<u32>, Exhausted> {
        budget.spend(self.base.locate_cost())?;
        let Some(triangle) = self.triangle_at(point, budget)? else { return Ok(None) };
        for triangle in mesh.triangles_at(MeshPoint { point, triangle }) {
            budget.spend(1)?;
            if mesh.island(triangle) == mesh.island(nearby) {
                return Ok(Some(triangle));
            }
        }
        Ok(None)
    }

    fn admits(self, _: MeshPoint, point: Point, precision: Precision, budget: &mut Budget) -> Result<bool, Exhausted> {
        self.contains_as(point, precision, budget)
    }

    fn round(
        self,
        rough: MeshPoint,
        precision: Precision,
        budget: &mut Budget,
        accept: impl Accept,
    ) -> Result<Option<Point>, Exhausted> {
        self.round_inward(rough.point, Some(rough.triangle), precision, budget, accept)
    }
}

impl<'a> Navigator<'a> {
    /// `mesh` must have been built from `region`.
    pub(crate) fn new(region: &'a Region, mesh: &'a NavMesh, precision: Precision) -> Self {
        let (region, path_index, hints, mesh) = (region.into(), Some(&mesh.path_index), Some(&mesh.hints), mesh.view());
        Self { region, mesh, path_index, hints, inset_from: None, avoided: None, precision, search: Search::default() }
    }

    /// Says that the region is what lies `margin` inside `boundary`, so that no start is moved through that.
    pub(crate) fn inset_from(self, boundary: Boundary<'a>, margin: f64) -> Self {
        Self { inset_from: Some((boundary, margin)), ..self }
    }

    /// Keeps out of obstacles, which must have been laid over this mover's region and mesh.
    pub(crate) fn avoiding(mut self, avoidance: &'a Avoidance) -> Self {
        if let Some((patch, mesh_patch)) = &avoidance.patches {
            self.region.patch = Some(patch);
            self.mesh = self.mesh.patched(mesh_patch);
            (self.path_index, self.hints) = (None, None);
        }
        Self { avoided: Some(&avoidance.regions), ..self }
    }

    /// The closest point of the region, whatever lies between. `None` if it holds no point of the mover's precision.
    pub(crate) fn nearest(&self, point: Point, budget: &mut Budget) -> Result<Option<Nearest>, Exhausted> {
        self.region.nearest(point, self.precision, budget)
    }

    /// The nearest point of the region that no wall hides, in doubles.
    pub(crate) fn enter(&self, point: Point, budget: &mut Budget) -> Result<MeshPoint, MoveError> {
        if let Some(located) = self.locate(point, budget)? {
            return Ok(located);
        }
        let nearest = self.region.nearest(point, Precision::F64, budget)?.ok_or(MoveError::NothingInSight)?.point;
        let entry = match self.walls(budget)? {
            Some(walls) => walls.entry(point, nearest, self.region, budget)?.ok_or(MoveError::NothingInSight)?,
            None => nearest,
        };
        self.locate(entry, budget)?.ok_or(MoveError::NoPointFits)
    }

    /// What a start may not be moved through. `None` if the region's own boundary is all that there is.
    fn walls(&self, budget: &mut Budget) -> Result<Option<Walls<'a>>, Exhausted> {
        let (boundary, margin) = match (self.inset_from, self.avoided) {
            (Some(inset_from), _) => inset_from,
            (None, Some(_)) => (self.region.base.edges_within(budget)?.into(), 0.0),
            (None, None) => return Ok(None),
        };
        Ok(Some(Walls { boundary, obstacles: self.avoided.unwrap_or_default(), margin }))
    }

    /// `point` with a triangle that holds it, if any does.
    fn locate(&self, point: Point, budget: &mut Budget) -> Result<Option<MeshPoint>, Exhausted> {
        budget.spend(STEPS_PER_DESCENT)?;
        if let Some(triangle) = self.hints.and_then(|hints| hints.get()?.find(&self.mesh, point)) {
            return Ok(Some(MeshPoint { point, triangle }));
        }
        Ok(self.region.find(point, 0, budget)?.map(|triangle| MeshPoint { point, triangle }))
    }
}
