//! The points of each border that a search tries whatever its grid, since the ground changes there.
//!
//! They are its own corners, those of the pieces across it, and the points across from a corner where a piece is narrowest.

use super::Slits;
use crate::budget::{Budget, Exhausted};
use crate::geometry::Point;
use crate::geometry::navigate::Footing;
use crate::geometry::navigate::mesh::{next, previous, sides_of};
use crate::geometry::navigate::path::Borders;

/// A wall, and a fraction of it.
pub(super) type Mark = (u32, f64);

impl<F: Footing> Slits<'_, '_, F> {
    /// Those that the borders among `walls` give rise to, in order.
    pub(super) fn find_marks(&self, walls: std::ops::Range<u32>, budget: &mut Budget) -> Result<Vec<Mark>, Exhausted> {
        let (mesh, mut marks) = (self.pieces.on_mesh.mesh, Vec::new());
        for wall in walls.filter(|&wall| self.is_border(wall)) {
            let ([a, b], corner) = (mesh.ends(wall), mesh.start(wall));
            let [first, last] = [corner, mesh.start(next(wall))].map(|corner| mesh.corner(corner));
            let begins = !self.is_border(previous(first.last));
            // A corner is marked on both of its walls, since either may be hidden, or lead to another piece.
            if begins || heading(a - mesh.before_and_after(first)[0]) != heading(b - a) {
                self.mark((wall, 0.0), &mut marks, budget)?;
                if !begins {
                    self.mark((previous(first.last), 1.0), &mut marks, budget)?;
                }
                if first.is_reflex && self.rate(wall / 3) > self.pieces.rates.least {
                    self.mark_necks(corner, &mut marks, budget)?;
                }
            }
            if !self.is_border(last.first) {
                self.mark((wall, 1.0), &mut marks, budget)?;
            }
        }
        marks.sort_by(|one, other| one.0.cmp(&other.0).then(one.1.total_cmp(&other.1)));
        // Two marks that face each other have each been mirrored.
        marks.dedup_by(|later, kept| {
            let [a, b] = mesh.ends(kept.0);
            later.0 == kept.0 && (later.1 - kept.1) * a.distance(b) < self.clearance() / 2.0
        });
        Ok(marks)
    }

    /// The points straight across from a corner, on the borders of the triangles around it and of those next to them.
    fn mark_necks(&self, corner: u32, marks: &mut Vec<Mark>, budget: &mut Budget) -> Result<(), Exhausted> {
        let mesh = self.pieces.on_mesh.mesh;
        let opposite = mesh.fan(corner).map(next);
        let around = opposite.flat_map(|side| mesh.twin(side).map_or([side; 3], |twin| sides_of(twin / 3)));
        let mut walls = Vec::from_iter(around.filter(|&side| self.is_border(side)));
        walls.dedup();
        for wall in walls {
            let [a, b] = mesh.ends(wall);
            let fraction = mesh.corner(corner).point.fraction_along(a, b);
            if 0.0 < fraction && fraction < 1.0 {
                self.mark((wall, fraction), marks, budget)?;
            }
        }
        Ok(())
    }

    /// Adds a mark, and the one that faces it across the slit.
    fn mark(&self, (wall, fraction): Mark, marks: &mut Vec<Mark>, budget: &mut Budget) -> Result<(), Exhausted> {
        let mesh = self.pieces.on_mesh.mesh;
        let [a, b] = mesh.ends(wall);
        let inset = (self.clearance() / a.distance(b)).min(0.5);
        let fraction = fraction.clamp(inset, 1.0 - inset);
        let point = a.toward(b, fraction);
        let Some(far) = self.across(wall, point, budget)? else { return Ok(()) };
        let facing = mesh.wall_toward(far, point, budget)?.map(|other| {
            let [a, b] = mesh.ends(other);
            (other, point.fraction_along(a, b))
        });
        budget.reserve(marks, 2)?;
        marks.extend([(wall, fraction)].into_iter().chain(facing));
        Ok(())
    }
}

/// Which of sixteen points of the compass a direction is nearest to. A curve has a corner wherever that changes.
fn heading(direction: Point) -> [[bool; 2]; 4] {
    const NORMALS: [(f64, f64); 4] = [(1.0, 0.2), (1.0, 0.67), (0.67, 1.0), (0.2, 1.0)];
    NORMALS.map(|(x, y)| [y, -y].map(|y| direction.dot(Point::new(x, y)) > 0.0))
}
