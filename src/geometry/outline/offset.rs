//! The raw offset curve of one ring: the ring moved to its left, with a polygonal arc around each reflex corner.

use std::cmp::Ordering;
use std::f64::consts::{FRAC_PI_2, PI};

use super::sides;
use crate::geometry::{Point, orient};

/// The most that one side of an arc turns. Its ends then lie 1 / cos(7.5°), or 0.86%, beyond the margin.
const ARC_STEP: f64 = PI / 12.0;

/// A turn of up to this many radians, which is more than a right angle, gets one vertex in a mitred curve.
const MITRE_STEP: f64 = 2.0;

/// The widest notch in the boundary that is closed off first, in margins. A disc reaches so little way into it that
/// the inset changes by sqrt(1 + (0.26 / 2)²), or 0.84%. This error and that of the arcs never add up: both are measured
/// from true vertices.
const MAX_NOTCH_WIDTH: f64 = 0.26;

/// How far from the ring, in margins, one vertex may lie that stands for several gentle corners.
const MAX_REACH: f64 = 1.0095;

/// The sines of the least and the greatest turn that such a vertex makes. Lines that are nearer parallel have no sure
/// crossing.
const SHARED_TURNS: std::ops::Range<f64> = 1e-6..0.27;

/// The curve that keeps `margin` from `ring`, and at most 1% more, besides `rounding`.
pub(super) fn at_margin(ring: &[Point], margin: f64, rounding: f64) -> Vec<Point> {
    let (kept, closes_notch) = without_notches(ring, MAX_NOTCH_WIDTH * margin);
    let moved = MovedRing::new(&kept, margin + rounding);
    // Fine arcs cannot be drawn at a size that rounding blurs.
    if margin <= 16.0 * rounding {
        return moved.curve(FRAC_PI_2, |_| None);
    }
    moved.curve(ARC_STEP, |corner| moved.shared_vertex(corner, &closes_notch, MAX_REACH * margin))
}

/// The curve at `distance` from the edges of `ring`, and further at its corners.
pub(super) fn mitred(ring: &[Point], distance: f64) -> Vec<Point> {
    MovedRing::new(ring, distance).curve(MITRE_STEP, |_| None)
}

/// Cuts off each corner of the interior whose neighbours are within `max_width` of each other, until none is left.
/// On a very detailed boundary this leaves a few edges for each margin of length, however much detail it had.
///
/// Also says, for each vertex that is kept, whether the edge to it is such a cut.
fn without_notches(ring: &[Point], max_width: f64) -> (Vec<Point>, Vec<bool>) {
    let (mut kept, mut is_cut) = (Vec::<Point>::with_capacity(ring.len()), Vec::with_capacity(ring.len()));
    for (index, &next) in ring.iter().enumerate() {
        while let [.., before, corner] = kept[..]
            && kept.len() + ring.len() - index > 3
            && before.distance_squared(next) <= max_width * max_width
            && orient(before, corner, next) != Ordering::Less
        {
            kept.pop();
        }
        let has_cut = kept.len() < is_cut.len();
        is_cut.truncate(kept.len());
        is_cut.push(has_cut);
        kept.push(next);
    }
    (kept, is_cut)
}

/// A ring whose edges are each moved to their left. Edge `i` starts at corner `i`.
struct MovedRing<'a> {
    ring: &'a [Point],
    /// Of each edge: its left normal, and its length.
    normals: Vec<(Point, f64)>,
    distance: f64,
}

impl<'a> MovedRing<'a> {
    fn new(ring: &'a [Point], distance: f64) -> Self {
        Self { ring, normals: sides(ring).map(|[from, to]| left_normal(to - from)).collect(), distance }
    }

    fn before(&self, corner: usize) -> usize {
        corner.checked_sub(1).unwrap_or(self.ring.len() - 1)
    }

    fn is_reflex(&self, corner: usize) -> bool {
        let after = self.ring.get(corner + 1).unwrap_or(&self.ring[0]);
        orient(self.ring[self.before(corner)], self.ring[corner], *after) == Ordering::Less
    }

    /// Joins the moved edges. For a reflex corner, `shared` may give one vertex, and the last corner that it stands for.
    fn curve(&self, arc_step: f64, shared: impl Fn(usize) -> Option<(Point, usize)>) -> Vec<Point> {
        let (mut curve, distance, mut index) = (Vec::with_capacity(2 * self.ring.len()), self.distance, 0);
        while let Some(&corner) = self.ring.get(index) {
            let ((from, length_in), (to, length_out)) = (self.normals[self.before(index)], self.normals[index]);
            let (sine, cosine) = (from.cross(to).abs(), from.dot(to));
            let offset_edges_meet = cosine >= 0.0 && distance * sine < length_in.min(length_out);
            if self.is_reflex(index) {
                if let Some((vertex, last)) = shared(index) {
                    curve.push(vertex);
                    index = last;
                } else {
                    curve.extend(arc_in_steps(corner, [from, to], distance, arc_step));
                }
            } else if index > 0 && offset_edges_meet {
                // Both edges cover the loop through the corner, so it can go. One loop stays in each ring, since a ring
                // with none turns inside out when it is too small for the margin.
                curve.push(corner + (from + to) * (distance / (1.0 + cosine)));
            } else {
                curve.extend([corner + from * distance, corner, corner + to * distance]);
            }
            index += 1;
        }
        curve
    }

    /// One vertex for as many reflex corners from `first` on as leave it within `reach` of the ring, and the last of them.
    ///
    /// It is where the moved edges before and after them meet. The corners make a convex chain, which those lines keep
    /// their distance from, and no point of them is further from it than that vertex is.
    fn shared_vertex(&self, first: usize, closes_notch: &[bool], reach: f64) -> Option<(Point, usize)> {
        let (ring, (from, _)) = (self.ring, self.normals[self.before(first)]);
        let (onward, start) = (Point::new(from.y, -from.x), ring[first] + from * self.distance);
        let (mut found, mut nearest) = (None, first);
        for last in first..ring.len() {
            let (to, _) = self.normals[last];
            let sine = onward.dot(to);
            if !SHARED_TURNS.contains(&sine) || from.dot(to) <= 0.0 {
                break;
            }
            let short_of_line = to.dot(ring[last] - ring[first]) + 0.5 * self.distance * from.distance_squared(to);
            let vertex = start + onward * (short_of_line / sine);
            let from_edge =
                |edge: usize| vertex.distance_squared(vertex.closest_on_segment(ring[edge], ring[last.min(edge + 1)]));
            let mut distance_squared = from_edge(nearest);
            while nearest + 1 < last
                && let next = from_edge(nearest + 1)
                && next <= distance_squared
            {
                (nearest, distance_squared) = (nearest + 1, next);
            }
            if distance_squared > reach * reach {
                break;
            }
            found = Some((vertex, last));
            // An edge that closes a notch has used up the room already.
            if closes_notch.get(last + 1) != Some(&false) || !self.is_reflex(last + 1) {
                break;
            }
        }
        found
    }
}

/// The vertices of a polygon outside the arc of radius `distance` round `corner`, clockwise from one normal to another.
pub(in crate::geometry) fn arc(corner: Point, normals: [Point; 2], distance: f64) -> impl Iterator<Item = Point> {
    arc_in_steps(corner, normals, distance, ARC_STEP)
}

fn arc_in_steps(corner: Point, [from, to]: [Point; 2], distance: f64, step: f64) -> impl Iterator<Item = Point> {
    let turn = libm::atan2(from.cross(to).abs(), from.dot(to));
    let sides = (turn / step).ceil().max(1.0);
    let reach = distance / libm::cos(0.5 * turn / sides);
    (0..sides as usize).map(move |side| {
        let (sine, cosine) = libm::sincos((side as f64 + 0.5) * turn / sides);
        corner + Point::new(from.x * cosine + from.y * sine, from.y * cosine - from.x * sine) * reach
    })
}

/// The unit vector to the left of `edge`, and the length of `edge`.
pub(in crate::geometry) fn left_normal(edge: Point) -> (Point, f64) {
    let length = libm::hypot(edge.x, edge.y);
    (Point::new(-edge.y / length, edge.x / length), length)
}
