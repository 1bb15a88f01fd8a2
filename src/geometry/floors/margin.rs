//! Takes a margin off floors: from their walls, and never from a seam or from the walls of another floor.
//!
//! What is within the margin of a wall is a strip along it, or a wedge round a corner. Away from seams, each is simply
//! taken from its own sheet. Near one, its rays are followed from triangle to triangle, to find the sheets that it reaches.

use std::f64::consts::{FRAC_PI_2, TAU};
use std::ops::ControlFlow;
use std::sync::Arc;

use foldhash::HashSet;

use super::face::are_apart;
use super::layered::Layered;
use super::{Floors, Ground};
use crate::budget::{Budget, Exhausted};
use crate::geometry::navigate::{next, previous, sides_of};
use crate::geometry::outline::{arc, left_normal};
use crate::geometry::{Bounds, Outline, OutlineError, Point, orient};

const STEPS_PER_TRIANGLE: usize = 24;
const BYTES_PER_VERTEX: usize = 480;

/// The points that are within the margin of one wall or one corner, and nearer to no other part of either.
struct Border {
    /// Convex and counter-clockwise.
    polygon: Vec<Point>,
    rays: Rays,
    /// The sides across which its rays leave the triangles that they start in.
    exits: Vec<u32>,
}

/// Each ray has a number, which grows from right to left.
enum Rays {
    /// Square to a wall. The number is the distance back along it from `end`.
    Parallel { end: Point, back: Point, length: f64 },
    /// From a corner. The number is the angle from `middle`.
    Radial { corner: Point, middle: Point, half_angle: f64 },
}

impl Ground {
    /// What is at least `margin` from every wall of its own floor: never less, and at most 1% more.
    pub fn inset(&self, margin: f64, budget: &mut Budget) -> Result<Floors, OutlineError> {
        budget.releasing(|budget| {
            let (linked, floors) = (&self.linked, &self.floors);
            let (mut margin, rounding) = (margin, floors.relief.tolerances.rounding);
            for sheet in &floors.sheets {
                if let Some(narrower) = sheet.margin_through_tight_gaps(margin, rounding, budget)? {
                    margin = narrower;
                    break;
                }
            }
            let mut has_seam = vec![false; floors.sheets.len()];
            for side in 0..3 * linked.len() {
                let sheet = linked.sheet(side / 3);
                has_seam[sheet as usize] |= linked.twin(side).is_some_and(|twin| linked.sheet(twin / 3) != sheet);
            }
            // For each sheet, clockwise rings to take from it.
            let mut taken = vec![Vec::new(); floors.sheets.len()];
            let is_joined_wall = |&side: &u32| linked.twin(side).is_none() && has_seam[linked.sheet(side / 3) as usize];
            for wall in (0..3 * linked.len()).filter(is_joined_wall) {
                let wedge = Border::round_corner(linked, wall, margin + rounding);
                for border in [Border::along(linked, wall, margin + rounding, rounding)].into_iter().chain(wedge) {
                    self.take(&border, &mut taken, budget)?;
                }
            }

            let mut sheets = Vec::with_capacity(taken.len());
            for ((outline, mut rings), has_seam) in floors.sheets.iter().zip(taken).zip(has_seam) {
                sheets.push(Arc::new(if has_seam {
                    rings.extend(outline.paths().map(<[Point]>::to_vec));
                    Outline::wound_positively(&rings, usize::MAX, budget)?
                } else {
                    outline.inset(margin, budget)?
                }));
            }
            Ok(Floors { sheets, relief: floors.relief.clone() })
        })
    }

    /// Adds to `taken` the parts of `border` that lie on each sheet.
    fn take(&self, border: &Border, taken: &mut [Vec<Vec<Point>>], budget: &mut Budget) -> Result<(), OutlineError> {
        let (linked, relief) = (&self.linked, &*self.floors.relief);
        let own = |sheet: &u32| border.exits.iter().any(|&side| linked.sheet(side / 3) == *sheet);
        let (around, mut steps) = (Bounds::around(border.polygon.iter().copied()), STEPS_PER_TRIANGLE);
        let is_own_seam = |seam: u32| {
            steps += border.exits.len();
            if relief.seams[seam as usize].sheets.iter().any(own) {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        };
        let is_near_seam = relief.seam_tree.search(|bounds| bounds.intersects(around), is_own_seam).is_break();
        budget.spend(steps)?;
        let mut add = |sheet: u32, ring: &[Point], budget: &mut Budget| {
            taken[sheet as usize].push(ring.iter().rev().copied().collect());
            budget.allocate(ring.len() * BYTES_PER_VERTEX)
        };
        if !is_near_seam {
            return Ok(add(linked.sheet(border.exits[0] / 3), &border.polygon, budget)?);
        }

        let reached = border.reached(linked, budget)?;
        let mut touched = linked.touching(&border.polygon, budget)?;
        touched.sort_by_key(|&triangle| linked.sheet(triangle));
        for of_sheet in touched.chunk_by(|&one, &other| linked.sheet(one) == linked.sheet(other)) {
            // A sheet can come back past itself, as one turn of a spiral does.
            let spared = Vec::from_iter(of_sheet.iter().copied().filter(|triangle| !reached.contains(triangle)));
            if spared.is_empty() {
                add(linked.sheet(of_sheet[0]), &border.polygon, budget)?;
            } else if spared.len() < of_sheet.len() {
                let clockwise = |&triangle: &u32| linked.corners(triangle).into_iter().rev().collect();
                let rings = Vec::from_iter(spared.iter().map(clockwise).chain([border.polygon.clone()]));
                let part = Outline::wound_positively(&rings, usize::MAX, budget)?;
                part.paths().try_for_each(|ring| add(linked.sheet(of_sheet[0]), ring, budget))?;
            }
        }
        Ok(())
    }
}

impl Border {
    /// It reaches past the wall and its ends by `overlap`, so that rounding leaves no crack beside it.
    fn along(linked: &Layered, wall: u32, margin: f64, overlap: f64) -> Self {
        let [from, to] = linked.ends(wall);
        let (normal, length) = left_normal(to - from);
        let back = Point::new(-normal.y, normal.x);
        let (start, end) = (from + back * overlap, to - back * overlap);
        let polygon =
            vec![start - normal * overlap, end - normal * overlap, end + normal * margin, start + normal * margin];
        Self { polygon, rays: Rays::Parallel { end: to, back, length }, exits: vec![next(wall), previous(wall)] }
    }

    /// Round the start of `wall`, if the floor spans more than half a turn there.
    fn round_corner(linked: &Layered, wall: u32, margin: f64) -> Option<Self> {
        let exits = Vec::from_iter(linked.fan_from(wall).map(next));
        let (before, [corner, after]) = (linked.point(next(*exits.last()?)), linked.ends(wall));
        if !orient(before, corner, after).is_lt() {
            return None;
        }
        let (from, to) = (left_normal(corner - before).0, left_normal(after - corner).0);
        let mut polygon = vec![corner + from * margin];
        polygon.extend(arc(corner, [from, to], margin));
        polygon.extend([corner + to * margin, corner]);
        polygon.reverse();
        let half_angle = 0.5 * libm::atan2(from.cross(to).abs(), from.dot(to));
        let (sine, cosine) = libm::sincos(half_angle);
        let middle = to * cosine + Point::new(-to.y, to.x) * sine;
        Some(Self { polygon, rays: Rays::Radial { corner, middle, half_angle }, exits })
    }

    /// The triangles that its rays reach, and those that it covers on the way from them within their sheets.
    fn reached(&self, linked: &Layered, budget: &mut Budget) -> Result<HashSet<u32>, Exhausted> {
        let across = |side: u32| linked.twin(side).filter(|_| !are_apart(&self.polygon, &linked.ends(side), 0.0));
        let mut lit = Vec::from_iter(self.exits.iter().map(|side| side / 3));
        let mut beams = Vec::from_iter(self.exits.iter().map(|&side| (side, self.rays.all())));
        while let Some((side, [right, left])) = beams.pop() {
            budget.spend(STEPS_PER_TRIANGLE)?;
            let Some([least, most]) = self.rays.through(linked.ends(side)) else { continue };
            let beam = [right.max(least), left.min(most)];
            if let Some(twin) = across(side).filter(|_| beam[0] < beam[1]) {
                lit.push(twin / 3);
                beams.extend([(next(twin), beam), (previous(twin), beam)]);
            }
        }
        let mut reached = HashSet::default();
        while let Some(triangle) = lit.pop() {
            if reached.insert(triangle) {
                budget.spend(STEPS_PER_TRIANGLE)?;
                let neighbours = sides_of(triangle).into_iter().filter_map(across).map(|twin| twin / 3);
                lit.extend(neighbours.filter(|&other| linked.sheet(other) == linked.sheet(triangle)));
            }
        }
        Ok(reached)
    }
}

impl Rays {
    fn all(&self) -> [f64; 2] {
        match *self {
            Self::Parallel { length, .. } => [0.0, length],
            Self::Radial { half_angle, .. } => [-half_angle, half_angle],
        }
    }

    /// The numbers of the rays that leave a triangle through its side from `right` to `left`, if any could.
    fn through(&self, [right, left]: [Point; 2]) -> Option<[f64; 2]> {
        match *self {
            Self::Parallel { end, back, .. } => Some([right, left].map(|point| (point - end).dot(back))),
            Self::Radial { corner, middle, .. } => {
                let angle = |point: Point| libm::atan2(middle.cross(point - corner), middle.dot(point - corner));
                let (least, most) = (angle(right), angle(left));
                // A side that passes behind the corner has one end among the rays at most.
                let unwrapped = match least <= most {
                    true => [least, most],
                    false if most > -FRAC_PI_2 => [least - TAU, most],
                    false => [least, most + TAU],
                };
                orient(corner, right, left).is_gt().then_some(unwrapped)
            }
        }
    }
}
