//! A path in single precision. Its bends are vertices, which a float may not be able to name, so each is moved a
//! little way out from its corner, and each segment is then checked under both readings.

use crate::budget::{Budget, Exhausted};
use crate::geometry::navigate::mesh::MeshPoint;
use crate::geometry::navigate::raycast::unit;
use crate::geometry::navigate::{Footing, MoveError, Navigator};
use crate::geometry::{Point, orient};

/// How many rounding steps a bend is moved out by. Two are more than rounding on both axes under both readings.
const CLEARANCES: [f64; 3] = [2.0, 1.0, 4.0];
/// Detours allowed for each segment. Only a gap too narrow for any float uses them all.
const DETOURS: usize = 6;

impl<F: Footing> Navigator<'_, F> {
    pub(super) fn round_path(&mut self, exact: &[MeshPoint], budget: &mut Budget) -> Result<Vec<MeshPoint>, MoveError> {
        let [start, .., goal] = *exact else { return Ok(Vec::new()) };
        let start = self.mesh.facing(start, exact[1].point, budget)?;
        let goal = self.mesh.facing(goal, exact[exact.len() - 2].point, budget)?;
        let mut ahead = vec![self.round_in_sight(goal, false, budget)?];
        self.push_bends(exact, &mut ahead, budget)?;
        ahead.push(self.round_in_sight(start, false, budget)?);
        let unchecked = Vec::from_iter(ahead.iter().rev().copied());

        let (mut points, mut detours) = (Vec::<MeshPoint>::new(), DETOURS * ahead.len());
        while let Some(here) = ahead.pop() {
            // A path always has a start and a goal, even where they round to one point.
            let is_only_goal = ahead.is_empty() && points.len() == 1;
            if points.last().is_none_or(|last| last.point != here.point) || is_only_goal {
                points.push(here);
            }
            while let Some(&target) = ahead.last()
                && let Some(detour) = self.detour(here, target, budget)?
            {
                let Some(fewer) = detours.checked_sub(1) else { return Ok(unchecked) };
                detours = fewer;
                self.push_bends(&detour, &mut ahead, budget)?;
            }
        }
        Ok(points)
    }

    /// The way round whatever the segment clips under either reading, now that its ends have moved.
    fn detour(
        &mut self,
        from: MeshPoint,
        to: MeshPoint,
        budget: &mut Budget,
    ) -> Result<Option<Vec<MeshPoint>>, Exhausted> {
        for (start, goal) in self.precision.readings(from.point).into_iter().zip(self.precision.readings(to.point)) {
            if let Some(start) = self.locate_near(start, from.triangle, budget)?
                && !self.mesh.sees(self.mesh.facing(start, goal, budget)?, goal, budget)?
                && let Some(goal) = self.locate_near(goal, to.triangle, budget)?
            {
                return self.shortest(start, goal, f64::INFINITY, budget);
            }
        }
        Ok(None)
    }

    /// Rounds the bends of `path` onto a stack, the first on top.
    fn push_bends(&self, path: &[MeshPoint], stack: &mut Vec<MeshPoint>, budget: &mut Budget) -> Result<(), MoveError> {
        for &[before, bend, after] in path.array_windows().rev() {
            stack.push(self.round_bend(before.point, bend, after.point, budget)?);
        }
        Ok(())
    }

    fn round_bend(
        &self,
        before: Point,
        bend: MeshPoint,
        after: Point,
        budget: &mut Budget,
    ) -> Result<MeshPoint, MoveError> {
        if self.precision.readings(self.precision.round(bend.point)) == [bend.point; 2] {
            return Ok(bend);
        }
        let (arriving, leaving) =
            (unit(bend.point - before).unwrap_or_default(), unit(after - bend.point).unwrap_or_default());
        // Both terms point out of the bend. One vanishes when it is nearly straight, and the other at a hairpin.
        let along = (arriving + leaving) * if orient(before, bend.point, after).is_gt() { 1.0 } else { -1.0 };
        let outward = unit(arriving - leaving + Point::new(along.y, -along.x)).unwrap_or_default();
        let step = self.rounding_step(bend.point);
        for clearance in CLEARANCES {
            let point = self.precision.round(bend.point + outward * (clearance * step.x.max(step.y)));
            if self.sees_rounded(bend, point, budget)?
                && let Some(located) = self.locate_near(point, bend.triangle, budget)?
            {
                return Ok(located);
            }
        }
        self.round_in_sight(bend, false, budget)
    }
}
