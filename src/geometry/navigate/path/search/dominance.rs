//! Which cones can be dropped or narrowed, because another way is shorter to all that they lead to.
//!
//! Without this, a long lane is swept again from each corner along it.

use super::SURELY_SHORTER;
use super::run::Run;
use crate::geometry::navigate::mesh::next;
use crate::geometry::navigate::path::cone::{Cone, Ray};
use crate::geometry::{Point, orient};

impl<const PLAIN: bool> Run<'_, PLAIN> {
    /// Whether a way of length `walked` can be part of no shortest path, since one of length `other` ends where it does.
    #[inline]
    pub fn is_beaten(&self, walked: f64, other: f64) -> bool {
        self.taut && other < SURELY_SHORTER * walked
    }

    /// Whether a way through one end of the cone's side is shorter to all of the cone's part of it.
    ///
    /// This is the filter of Xin and Wang, "Improving Chen and Han's algorithm on the discrete geodesic problem" (2009).
    #[inline]
    pub fn is_dominated(&self, cone: &Cone) -> bool {
        let (mesh, root) = (self.mesh, &self.memory.waypoints[cone.root as usize]);
        let ends = mesh.ends(cone.side);
        let [right, left] = cone.interval(root.point, ends).excess_over_ends();
        // Added to both ways, it keeps the margin for rounding in proportion to the lengths that were subtracted.
        let rate = self.rate(cone.root);
        let length = rate * ends[0].distance(ends[1]);
        let is_beaten_through = |end: u32, excess: f64| {
            let Some(end) = self.known(mesh.start(end)) else { return false };
            self.is_beaten(root.walked + rate * excess + length, end.least_walked + length)
        };
        is_beaten_through(cone.side, right) || is_beaten_through(next(cone.side), left)
    }

    /// Narrows a cone whose right limit passes a corner to which a shorter way comes from `rival`, on its left. Says
    /// whether any of the cone is left.
    ///
    /// That way is also shorter to each point where it crosses a ray of the cone, so those rays are of no use. This is
    /// the "one angle, one split" rule of Chen and Han, "Shortest paths on a polyhedron" (1990).
    pub fn trim_right(&self, cone: &mut Cone, rival: Point) -> bool {
        if !self.is_before_side(cone, rival) {
            return true;
        }
        let root = self.memory.waypoints[cone.root as usize].point;
        cone.right = Ray::toward(rival);
        cone.left.side_of(root, rival).is_lt()
    }

    /// The mirror image of [`Self::trim_right`].
    pub fn trim_left(&self, cone: &mut Cone, rival: Point) -> bool {
        if !self.is_before_side(cone, rival) {
            return true;
        }
        let root = self.memory.waypoints[cone.root as usize].point;
        cone.left = Ray::toward(rival);
        cone.right.side_of(root, rival).is_gt()
    }

    /// Whether `point` is short of the line of the cone's side. A way from beyond it meets the cone's rays only further
    /// on, and they are needed until then.
    fn is_before_side(&self, cone: &Cone, point: Point) -> bool {
        let [right, left] = self.mesh.ends(cone.side);
        orient(right, left, point).is_ge()
    }
}
