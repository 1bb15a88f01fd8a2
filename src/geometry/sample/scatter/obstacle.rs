//! The convex shapes that a constraint keeps points out of.

use crate::geometry::outline::sides;
use crate::geometry::{Bounds, Point};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Disc {
    pub center: Point,
    pub radius: f64,
}

impl Disc {
    /// The rim counts as inside.
    pub fn holds(self, point: Point) -> bool {
        self.center.distance_squared(point) <= self.radius * self.radius
    }

    pub fn bounds(self) -> Bounds {
        Bounds { min: self.center, max: self.center }.grown(self.radius)
    }

    /// The half-plane that touches the disc and holds `point`, if that is outside the disc.
    pub(super) fn outside_at(self, point: Point) -> Option<Obstacle> {
        (!self.holds(point)).then(|| Obstacle::HalfPlane {
            disc: self,
            direction: (point - self.center) * (1.0 / self.center.distance(point)),
        })
    }

    /// The greatest `t` at which `from + step * t` is on the rim, or 0 if the line misses the disc.
    fn exit(self, from: Point, step: Point) -> f64 {
        let (to_center, length_squared) = (self.center - from, step.dot(step));
        let miss = to_center.cross(step);
        let half_chord_squared = self.radius * self.radius * length_squared - miss * miss;
        if half_chord_squared < 0.0 { 0.0 } else { (to_center.dot(step) + half_chord_squared.sqrt()) / length_squared }
    }
}

/// Since an obstacle is convex, it holds all that lies between any of its points.
#[derive(Clone, Copy, Debug)]
pub(super) enum Obstacle {
    Disc(Disc),
    /// What is within `radius` of an edge.
    Capsule {
        edge: [Point; 2],
        radius: f64,
    },
    /// What lies further than the disc's rim along the unit vector `direction`.
    HalfPlane {
        disc: Disc,
        direction: Point,
    },
    /// A counter-clockwise triangle, with its sides moved out by `slack`, so that no sliver is left between two.
    Triangle {
        corners: [Point; 3],
        slack: f64,
    },
}

impl Obstacle {
    #[inline]
    pub fn holds(&self, point: Point) -> bool {
        match *self {
            Self::Disc(disc) => disc.holds(point),
            Self::Capsule { edge: [a, b], radius } => {
                Disc { center: point.closest_on_segment(a, b), radius }.holds(point)
            }
            Self::HalfPlane { disc, direction } => (point - disc.center).dot(direction) > disc.radius,
            Self::Triangle { corners, slack } => sides(&corners).all(|side| depth_inside(side, point) + slack >= 0.0),
        }
    }

    /// Where the segment from a point inside to a point outside leaves the obstacle.
    #[inline]
    pub fn exit(&self, inside: Point, outside: Point) -> Point {
        let step = outside - inside;
        let fraction = match *self {
            Self::Disc(disc) => disc.exit(inside, step),
            Self::Capsule { edge, radius } => edge
                .map(|center| Disc { center, radius }.exit(inside, step))
                .into_iter()
                .fold(side_exit(edge, radius, inside, step), f64::max),
            Self::HalfPlane { disc, direction } => {
                (disc.radius - (inside - disc.center).dot(direction)) / step.dot(direction)
            }
            // A triangle is subtracted whole, so nothing is lost by leaving it at once.
            Self::Triangle { .. } => 0.0,
        };
        // A fraction that is not a number, from a step too short to square, takes nothing away.
        if fraction > 0.0 { inside + step * fraction.min(1.0) } else { inside }
    }
}

/// How far `point` is to the left of the line along a side.
pub(super) fn depth_inside([a, b]: [Point; 2], point: Point) -> f64 {
    (b - a).cross(point - a) / a.distance(b)
}

/// The `t` at which `from + step * t` leaves through a straight side of the capsule, or 0 if it does not.
fn side_exit([a, b]: [Point; 2], radius: f64, from: Point, step: Point) -> f64 {
    let along = b - a;
    let drift = along.cross(step);
    let t = ((radius * a.distance(b)).copysign(drift) - along.cross(from - a)) / drift;
    if (0.0..=along.dot(along)).contains(&along.dot(from - a + step * t)) { t } else { 0.0 }
}
