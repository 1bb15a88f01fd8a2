//! Slides each crossing of a stretch along its border, to where the way through it is cheapest.

use super::Slits;
use crate::budget::{Budget, Exhausted};
use crate::geometry::Point;
use crate::geometry::navigate::Footing;
use crate::geometry::navigate::mesh::{MeshPoint, next, previous};
use crate::geometry::navigate::path::Borders;
use crate::geometry::outline::left_normal;

/// It stops after this many passes, or one that saves less than this share of the cost.
const MOST_PASSES: usize = 48;
const LEAST_SAVING: f64 = 1e-5;

/// The cheapest point of a wall is found to within this power of a half of its length.
const BISECTIONS: usize = 24;

/// How often a slide that something blocks is halved.
const HALVINGS: usize = 4;

/// An end of a stretch on the pieces, a corner that it bends at, or a crossing.
#[derive(Clone, Copy)]
pub(super) struct Knot {
    /// Where the way arrives. At a crossing, its triangle is only beside it.
    pub before: MeshPoint,
    pub after: MeshPoint,
    pub wall: Option<u32>,
}

impl Knot {
    pub fn at(located: MeshPoint) -> Self {
        Self { before: located, after: located, wall: None }
    }
}

impl<F: Footing> Slits<'_, '_, F> {
    pub(super) fn knot(&self, wall: u32, near: Point, far: MeshPoint) -> Knot {
        let [a, b] = self.pieces.on_mesh.mesh.ends(wall);
        let before = MeshPoint { point: near + left_normal(b - a).0 * (self.hair() / 4.0), triangle: wall / 3 };
        Knot { before, after: far, wall: Some(wall) }
    }

    pub(super) fn relax(&self, knots: &mut Vec<Knot>, budget: &mut Budget) -> Result<(), Exhausted> {
        let mut cost = self.cost_of(knots);
        for _ in 0..if knots.iter().any(|knot| knot.wall.is_some()) { MOST_PASSES } else { 0 } {
            // A corner can only have gone slack beside a crossing, or beside a corner that went.
            let mut has_dropped = false;
            for index in (1..knots.len() - 1).rev() {
                let around @ [from, knot, to] = [knots[index - 1], knots[index], knots[index + 1]];
                if let Some(wall) = knot.wall {
                    knots[index] = self.slid(wall, around, budget)?.unwrap_or(knot);
                } else if (from.wall.is_some() || to.wall.is_some())
                    && self.pieces.on_mesh.sees(from.after, to.before, budget)?
                {
                    knots.remove(index);
                    has_dropped = true;
                }
            }
            let last = std::mem::replace(&mut cost, self.cost_of(knots));
            if !has_dropped && last - cost <= LEAST_SAVING * cost {
                break;
            }
        }
        Ok(())
    }

    fn cost_of(&self, knots: &[Knot]) -> f64 {
        let leg = |[from, to]: &[Knot; 2]| self.rate(from.after.triangle) * from.after.point.distance(to.before.point);
        knots.array_windows().map(leg).sum()
    }

    /// A cheaper place for the middle one of three knots, which is on `wall`: on that, or on the border next to it.
    fn slid(
        &self,
        wall: u32,
        around @ [from, knot, to]: [Knot; 3],
        budget: &mut Budget,
    ) -> Result<Option<Knot>, Exhausted> {
        let (on_mesh, cost) = (&self.pieces.on_mesh, self.cost_of(&around));
        let [first, last] = [wall, next(wall)].map(|side| on_mesh.mesh.corner(on_mesh.mesh.start(side)));
        let (best, fraction) = self.cheapest_on(wall, around, budget)?;
        let beside = match fraction {
            0.0 => Some(previous(first.last)),
            1.0 => Some(last.first),
            _ => None,
        };
        let mut tries = Vec::new();
        if let Some(beside) = beside.filter(|&beside| self.is_border(beside)) {
            tries.push((beside, self.cheapest_on(beside, around, budget)?.0));
        }
        let [a, b] = on_mesh.mesh.ends(wall);
        let here = knot.before.point.closest_on_segment(a, b);
        tries.extend((0..HALVINGS).map(|halvings| (wall, here.toward(best, 0.5f64.powi(halvings as i32)))));

        for (wall, point) in tries.into_iter().filter(|(_, point)| point.distance(here) > self.hair()) {
            let Some(far) = self.across(wall, point, budget)? else { continue };
            let moved = self.knot(wall, point, far);
            if self.cost_of(&[from, moved, to]) < cost
                && on_mesh.sees(from.after, moved.before, budget)?
                && on_mesh.sees(moved.after, to.before, budget)?
            {
                return Ok(Some(moved));
            }
        }
        Ok(None)
    }

    /// The best point of `wall` between two knots, and its fraction of the part that may be crossed. The cost is convex.
    fn cheapest_on(
        &self,
        wall: u32,
        [from, knot, to]: [Knot; 3],
        budget: &mut Budget,
    ) -> Result<(Point, f64), Exhausted> {
        budget.spend(4 * BISECTIONS)?;
        let [a, b] = self.pieces.on_mesh.mesh.ends(wall);
        let inset = (self.clearance() / a.distance(b)).min(0.5);
        let (a, b) = (a.toward(b, inset), b.toward(a, inset));
        let pulls =
            [(from.after.point, self.rate(from.after.triangle)), (to.before.point, self.rate(knot.after.triangle))];
        let rises_at = |fraction: f64| {
            let point = a.toward(b, fraction);
            let slope = |(end, rate): (Point, f64)| rate * (point - end).dot(b - a) / point.distance(end);
            slope(pulls[0]) + slope(pulls[1]) > 0.0
        };
        let fraction = match [0.0, 1.0].map(rises_at) {
            [true, _] => 0.0,
            [_, false] => 1.0,
            _ => (1..=BISECTIONS).fold(0.0, |low, halvings| {
                let middle = low + 0.5f64.powi(halvings as i32);
                if rises_at(middle) { low } else { middle }
            }),
        };
        Ok((a.toward(b, fraction), fraction))
    }
}
