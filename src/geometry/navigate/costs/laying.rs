//! Lays a stretch of the pieces on the whole mesh, with as few points as keep it off dearer ground.

use super::Slits;
use super::relax::Knot;
use crate::budget::{Budget, Exhausted};
use crate::geometry::Point;
use crate::geometry::navigate::Footing;
use crate::geometry::navigate::mesh::MeshPoint;
use crate::geometry::navigate::path::Borders;

impl<F: Footing> Slits<'_, '_, F> {
    /// The points that the stretch passes. Its `ends` may be in a slit, beside the first and the last of its knots.
    pub(super) fn points_of(
        &self,
        mut knots: Vec<Knot>,
        [start, end]: [MeshPoint; 2],
        budget: &mut Budget,
    ) -> Result<Vec<MeshPoint>, Exhausted> {
        let is_away_from = |end: MeshPoint, knot: &Knot| knot.after.point.distance(end.point) > 2.0 * self.clearance();
        let first = knots.iter().position(|knot| is_away_from(start, knot)).unwrap_or(knots.len() - 1).max(1);
        let leaving = self.straight_from(start, knots[first].before, budget)?;
        if let Some(leaving) = leaving {
            knots.splice(..first, [Knot::at(leaving)]);
        }
        let last = knots.iter().rposition(|knot| is_away_from(end, knot)).unwrap_or(0).min(knots.len() - 2);
        let arriving = self.straight_from(end, knots[last].after, budget)?;
        if let Some(arriving) = arriving {
            knots.splice(last + 1.., [Knot::at(arriving)]);
        }

        let mut points = vec![start];
        for index in usize::from(leaving.is_some())..knots.len() - usize::from(arriving.is_some()) {
            let knot @ Knot { before, after, wall } = knots[index];
            let single = match wall {
                Some(wall) => self.in_line(wall, [knots[index - 1], knot, knots[index + 1]], budget)?,
                None => Some((knot, before)),
            };
            knots[index] = single.map_or(knot, |(knot, _)| knot);
            for point in single.map_or(vec![before, after], |(_, point)| vec![point]) {
                points.extend(self.whole.counterpart(point, &self.pieces.on_mesh, budget)?);
            }
        }
        points.push(end);
        Ok(points)
    }

    /// Where a straight walk from a point of the whole mesh comes on to the piece of `to`, if it does so at once, and stays.
    fn straight_from(
        &self,
        from: MeshPoint,
        to: MeshPoint,
        budget: &mut Budget,
    ) -> Result<Option<MeshPoint>, Exhausted> {
        let own = self.pieces.on_mesh.counterpart(from, self.whole, budget)?;
        let onward = from.point.toward(to.point, (self.clearance() / from.point.distance(to.point)).min(1.0));
        for located in [own, self.step(from, onward, budget)?].into_iter().flatten() {
            if self.pieces.on_mesh.sees(located, to, budget)? {
                return Ok(Some(located));
            }
        }
        Ok(None)
    }

    /// `to` on the pieces, if a mover on the whole mesh can go straight there.
    pub(super) fn step(&self, from: MeshPoint, to: Point, budget: &mut Budget) -> Result<Option<MeshPoint>, Exhausted> {
        let reached = self.whole.mesh.walk_to(from, to, budget)?;
        reached.map_or(Ok(None), |reached| self.pieces.on_mesh.counterpart(reached, self.whole, budget))
    }

    /// A crossing as one point, which is on its cheaper side: a way runs along a border only there. The knot has its dearer
    /// side moved in line with that. `None` if the way would then graze other ground.
    fn in_line(
        &self,
        wall: u32,
        [from, knot, to]: [Knot; 3],
        budget: &mut Budget,
    ) -> Result<Option<(Knot, MeshPoint)>, Exhausted> {
        let (on_mesh, Knot { before, after, .. }) = (&self.pieces.on_mesh, knot);
        let gets_cheaper = self.rate(after.triangle) <= self.rate(wall / 3);
        let (kept, other, toward) = if gets_cheaper { (after, before, from.after) } else { (before, after, to.before) };
        let across = other.point - kept.point;
        let fraction = across.dot(across) / across.dot(toward.point - kept.point);
        let point = kept.point.toward(toward.point, fraction);
        if !(0.0 < fraction && fraction <= 1.0 && point.distance(kept.point) <= self.clearance()) {
            return Ok(None);
        }
        if gets_cheaper {
            let before = MeshPoint { point, ..before };
            return Ok(on_mesh.sees(from.after, before, budget)?.then_some((Knot { before, ..knot }, kept)));
        }
        let Some(after) = on_mesh.mesh.walk_to(after, point, budget)? else { return Ok(None) };
        Ok(on_mesh.sees(after, to.before, budget)?.then_some((Knot { after, ..knot }, kept)))
    }
}
