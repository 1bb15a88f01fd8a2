//! The triangles of a mesh, mended and joined, and what is asked of them alone.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::face::{Face, Spot, clip, indexed};
use super::headroom::Headroom;
use super::layered::Layered;
use super::sheets::{Seam, Sheets};
use super::{hide, join, zip};
use crate::budget::{Budget, Exhausted};
use crate::geometry::query::round_inward::Rounder;
use crate::geometry::query::triangles_along::span_in;
use crate::geometry::{Bounds, BoxTree, MeshPoint, Outline, OutlineError, Point, Precision, QueryShape};

/// The most triangles over one point. Each is compared with all the others there.
pub(crate) const MAX_FLOORS: usize = 1000;

/// The memory that mending works in, and the least work that it takes, for each triangle.
const BYTES_PER_FACE: usize = 640;
const STEPS_PER_FACE: usize = 200;

/// Closing gaps can turn a thin triangle over, and leaving that out opens another.
const ZIP_ROUNDS: usize = 3;

/// How untidy a mesh may be.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tolerances {
    /// The greatest difference in height across which triangles join.
    pub step: f64,
    /// The widest gap that is closed.
    pub weld: f64,
    /// How far a vertex may be from where it was meant to be, having been a float or a short decimal.
    pub blur: f64,
    /// More than arithmetic moves a point by.
    pub rounding: f64,
}

impl Tolerances {
    pub fn new(faces: &[Face], step: f64, weld: f64) -> Self {
        let bounds = Bounds::around(faces.iter().flat_map(Face::corners));
        let (size, rounding) = (bounds.size().x.max(bounds.size().y), 8.0 * bounds.rounding());
        let written = (2.0 * f64::from(f32::EPSILON) * bounds.magnitude()).max(1e-3);
        let blur = written.min(1e-4 * size).max(4.0 * rounding);
        Self { step, weld: weld.max(blur), blur, rounding }
    }

    /// For the triangles of a region, which need no mending.
    pub fn of_exact(faces: &[Face]) -> Self {
        let rounding = Self::new(faces, 0.0, 0.0).rounding;
        Self { step: 0.0, weld: 4.0 * rounding, blur: 4.0 * rounding, rounding }
    }

    /// Whether a mover can step from one height to the other. A step of just the limit counts, however it was rounded.
    pub fn can_step(&self, from: f64, to: f64) -> bool {
        (to - from).abs() <= self.step + self.blur
    }
}

/// What had to be mended: how often, and the first triangle, by its place in the input.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Tally {
    pub count: usize,
    pub first: usize,
}

impl Tally {
    pub(super) fn add(&mut self, triangle: u32) {
        self.first = if self.count == 0 { triangle as usize } else { self.first.min(triangle as usize) };
        self.count += 1;
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Mended {
    /// Triangles that stand upright, or have no width.
    pub left_out: Tally,
    /// Those that wind against the greater part.
    pub turned: Tally,
    /// Those that lie partly or wholly in others, at the same height.
    pub overlapped: Tally,
    /// Edges that meet another along only a part of it, or across a gap.
    pub zipped: Tally,
    /// Edges that meet another at a different height.
    pub stepped: Tally,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum MeshError {
    /// More than [`MAX_FLOORS`] triangles lie over the middle of this one.
    TooManyFloors(usize),
    Outline(OutlineError),
}

impl From<OutlineError> for MeshError {
    fn from(cause: OutlineError) -> Self {
        Self::Outline(cause)
    }
}

impl From<Exhausted> for MeshError {
    fn from(cause: Exhausted) -> Self {
        Self::Outline(cause.into())
    }
}

/// A face, and the place in the input of the triangle that it is all or a part of.
pub(super) type Traced = (Face, u32);

pub(crate) struct Relief {
    pub(super) layered: Layered,
    /// Of the corners of each of its triangles.
    heights: Vec<[f64; 3]>,
    /// The outline of each sheet: as its faces give it, and as movers have it. See [`Sheets`].
    pub(super) drawn: Vec<Arc<Outline>>,
    pub(super) sheets: Vec<Arc<Outline>>,
    pub(super) seams: Vec<Seam>,
    pub(super) seam_tree: BoxTree,
    pub tolerances: Tolerances,
    /// The lowest height and the highest.
    pub extent: [f64; 2],
    pub vertex_count: usize,
}

impl Relief {
    /// `part_of` says which zone each of `faces` is from. Where those of two zones overlap within a step of each other,
    /// the upper one is the ground. It has no triangles if none of `faces` has any area.
    pub fn new(
        faces: Vec<Face>,
        part_of: impl Fn(u32) -> usize,
        tolerances: Tolerances,
        budget: &mut Budget,
    ) -> Result<(Self, Mended), MeshError> {
        budget.releasing(|budget| {
            budget.spend(faces.len().saturating_mul(STEPS_PER_FACE))?;
            budget.allocate(faces.len().saturating_mul(BYTES_PER_FACE))?;
            let mut mended = Mended::default();
            let faces = wound_alike(faces, tolerances.rounding, &mut mended);
            let mut faces = hide::without_overlaps(faces, part_of, &tolerances, &mut mended.overlapped, budget)?;
            let mut twins = join::twins(&faces, &tolerances, budget)?;
            for _ in 0..ZIP_ROUNDS {
                let Some(zipped) = zip::zipped(&faces, &twins, &tolerances, &mut mended.zipped, budget)? else { break };
                (twins, faces) = (join::twins(&zipped, &tolerances, budget)?, zipped);
            }
            mended.stepped = join::steps(&faces, &twins, &tolerances);
            Ok((Self::of_joined(&faces, twins, tolerances, budget)?, mended))
        })
    }

    fn of_joined(
        faces: &[Traced],
        twins: Vec<u32>,
        tolerances: Tolerances,
        budget: &mut Budget,
    ) -> Result<Self, OutlineError> {
        let heights = Vec::from_iter(faces.iter().map(|(face, _)| face.0.map(|spot| spot.height)));
        let layered = Layered::new(faces.iter().map(|(face, _)| face.corners()).collect(), twins, budget)?;
        let Sheets { of_triangles, drawn, blunted, seams } = Sheets::new(&layered, &heights, &tolerances, budget)?;
        let boxes = Vec::from_iter(seams.iter().map(|seam| Bounds::around(seam.ends).grown(tolerances.rounding)));
        let all = || heights.as_flattened().iter().copied();
        let extent = [all().fold(f64::INFINITY, f64::min), all().fold(f64::NEG_INFINITY, f64::max)];
        let (layered, seam_tree) = (layered.with_sheets(of_triangles), BoxTree::new(&boxes));
        let vertex_count = indexed(faces.iter().map(|&(face, _)| face)).0.len();
        Ok(Self { layered, heights, drawn, sheets: blunted, seams, seam_tree, tolerances, extent, vertex_count })
    }

    pub fn face_count(&self) -> usize {
        self.heights.len()
    }

    #[inline(always)]
    pub fn face(&self, index: u32) -> Face {
        let ([a, b, c], [at_a, at_b, at_c]) = (self.layered.corners(index), self.heights[index as usize]);
        Face([Spot { point: a, height: at_a }, Spot { point: b, height: at_b }, Spot { point: c, height: at_c }])
    }

    /// The height of a floor that a point has just stepped off, if there is one: its edge is within two steps in the plane,
    /// and less than half as far in space as `ground`, which is straight above or below.
    ///
    /// A baked mesh ends short of the walls, so a character that leans on one is beside its own floor, and over another.
    #[inline]
    pub fn floor_beside(
        &self,
        point: Point,
        height: f64,
        ground: f64,
        headroom: Headroom,
        budget: &mut Budget,
    ) -> Result<Option<f64>, Exhausted> {
        let gap = headroom.gap(height, ground);
        if self.tolerances.can_step(height, ground) || (headroom.is_relative && gap == 0.0) {
            return Ok(None);
        }
        let reach = gap.max(2.0 * self.tolerances.step);
        let level = |face| self.face(face).height_at(self.layered.closest(face, point));
        let cost = |face, _: &mut Budget| {
            let across = point.distance(self.layered.closest(face, point));
            Ok((across <= reach).then(|| across.powi(2) + (level(face) - height).powi(2)))
        };
        let nearest = self.layered.cheapest(point, (height - ground).abs() / 2.0, budget, cost)?;
        Ok(nearest.map(|(face, _)| level(face)))
    }

    /// The face that a point takes, and the height of the ground there. Of the floors within `reach` of it in the plane,
    /// and whose `headroom` is nearest to its height, that is the nearest. With no height, it takes the top floor.
    #[inline]
    pub fn floor_at(
        &self,
        point: Point,
        height: Option<f64>,
        headroom: Headroom,
        reach: f64,
        budget: &mut Budget,
    ) -> Result<Option<(u32, f64)>, Exhausted> {
        let wanted = height.unwrap_or(self.extent[1]);
        let mut best = (None, [f64::INFINITY; 2]);
        let consider = |index, best: &mut (Option<(u32, f64)>, [f64; 2])| {
            let ground = self.face(index).height_at(point);
            let rank = [height.map_or(0.0, |height| headroom.gap(height, ground)), (wanted - ground).abs()];
            if rank < best.1 {
                *best = (Some((index, ground)), rank);
            }
            ControlFlow::<()>::Continue(())
        };
        self.layered.holding(point, |_| true, budget, |index| consider(index, &mut best))?;
        // A floor that the point is on cannot be bettered by one that it is only near.
        if reach > 0.0 && (best.1[0] > 0.0 || best.1[1] > self.tolerances.step) {
            let around = Bounds { min: point, max: point }.grown(reach);
            for index in self.layered.all_near(|bounds| bounds.intersects(around), budget)? {
                if point.distance(self.layered.closest(index, point)) <= reach {
                    let _ = consider(index, &mut best);
                }
            }
        }
        Ok(best.0)
    }

    /// The face of `sheet` that holds `point`, or else the nearest.
    #[inline]
    pub(super) fn face_in(&self, sheet: u32, point: Point, budget: &mut Budget) -> Result<u32, Exhausted> {
        let layered = &self.layered;
        if let Some(face) = layered.in_sheet(sheet, point, budget)? {
            return Ok(face);
        }
        let distance = |face| point.distance_squared(layered.closest(face, point));
        let cost = |face, _: &mut Budget| Ok((layered.sheet(face) == sheet).then(|| distance(face)));
        Ok(layered.cheapest(point, f64::INFINITY, budget, cost)?.map_or(0, |(face, _)| face))
    }

    /// Whether `point`, which is just outside `face`, is on a face that goes on from it with no step.
    #[inline]
    pub(super) fn holds_level_with(&self, face: u32, point: Point, budget: &mut Budget) -> Result<bool, Exhausted> {
        let layered = &self.layered;
        let other = match layered.neighbours(face).find(|&other| layered.holds(other, point)) {
            None => layered.locate_beside(point, face, budget)?,
            neighbour => neighbour,
        };
        let height = |face| self.face(face).height_at(point);
        Ok(other.is_some_and(|other| (height(other) - height(face)).abs() <= self.tolerances.blur))
    }

    /// The closest point of the relief and its `headroom`, if it is no farther than `within`, and how far it is.
    pub fn closest(
        &self,
        point: Point,
        height: Option<f64>,
        headroom: Headroom,
        within: f64,
        budget: &mut Budget,
    ) -> Result<Option<(Point, f64)>, Exhausted> {
        let gap = |face, at| height.map_or(0.0, |height| headroom.gap(height, self.face(face).height_at(at)));
        // No face is nearer in height than this, so leaving it out keeps the search small.
        let least_gap = height.map_or(0.0, |it| headroom.gap(it, it.clamp(self.extent[0], self.extent[1])));
        let least_gap = if headroom.is_relative && headroom.gap(0.0, 0.0) > 0.0 { 0.0 } else { least_gap };
        let cost = |face, _: &mut Budget| {
            let at = self.layered.closest(face, point);
            Ok(Some(point.distance_squared(at) + (gap(face, at).powi(2) - least_gap.powi(2)).max(0.0)))
        };
        let Some((face, _)) = self.layered.cheapest(point, within, budget, cost)? else { return Ok(None) };
        let MeshPoint { point: inside, .. } = self.layered.enter(face, point, budget)?;
        let distance = libm::hypot(point.distance(self.layered.closest(face, point)), gap(face, inside));
        let distance = if inside == point { distance } else { distance.max(f64::MIN_POSITIVE) };
        Ok((distance <= within).then_some((inside, distance)))
    }

    /// Whether `shape` touches ground whose height is from `lowest` to `highest`.
    pub fn overlaps(
        &self,
        shape: &QueryShape,
        [lowest, highest]: [f64; 2],
        budget: &mut Budget,
    ) -> Result<bool, Exhausted> {
        for index in self.layered.all_near(|&bounds| shape.may_meet(bounds), budget)? {
            let high_enough = clip(&self.face(index).0, |spot| spot.height - lowest);
            let part = clip(&high_enough, |spot| highest - spot.height);
            if shape.meets_convex(&Vec::from_iter(part.iter().map(|spot| spot.point)), budget)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether a straight step is ever within the relative `headroom` of a face that it passes over.
    pub fn is_passed(&self, [from, to]: [Spot; 2], headroom: Headroom, budget: &mut Budget) -> Result<bool, Exhausted> {
        let segment = [from.point, to.point];
        for index in self.layered.all_near(|bounds| bounds.meets_segment(from.point, to.point), budget)? {
            let face = self.face(index);
            let span = if from.point == to.point {
                self.layered.holds(index, from.point).then_some([0.0, 1.0])
            } else {
                span_in(face.corners(), segment).map(|[enters, leaves]| [enters.max(0.0), leaves.min(1.0)])
            };
            let Some(span) = span.filter(|[enters, leaves]| enters < leaves) else { continue };
            let [first, last] = span.map(|it| from.toward(to, it)).map(|spot| spot.height - face.height_at(spot.point));
            if first.min(last) <= headroom.max && first.max(last) >= headroom.min {
                return Ok(true);
            }
        }
        Ok(false)
    }

    pub(super) fn rounder(&self, precision: Precision) -> Rounder {
        Rounder::new(self.layered.bounds(), precision)
    }

    pub fn heap_bytes(&self) -> usize {
        let blunted = self.sheets.iter().zip(&self.drawn).filter(|(one, other)| !Arc::ptr_eq(one, other));
        let outlines = self.drawn.iter().chain(blunted.map(|(outline, _)| outline));
        outlines.map(|outline| size_of::<Outline>() + outline.heap_bytes()).sum::<usize>()
            + self.layered.heap_bytes()
            + size_of_val(&*self.heights)
            + size_of_val(&*self.seams)
            + self.seam_tree.heap_bytes()
    }
}

/// Whether a counter-clockwise face is wider than `rounding`.
pub(super) fn has_width(face: &Face, rounding: f64) -> bool {
    let [a, b, c] = face.corners();
    2.0 * face.area() > rounding * a.distance_squared(b).max(b.distance_squared(c)).max(c.distance_squared(a)).sqrt()
}

/// The faces that have any area, each counter-clockwise.
fn wound_alike(faces: Vec<Face>, rounding: f64, mended: &mut Mended) -> Vec<Traced> {
    let (mut kept, mut by_winding) = (Vec::with_capacity(faces.len()), [Tally::default(); 2]);
    for (given, index) in faces.into_iter().zip(0..) {
        let (face, is_clockwise) = (given.counter_clockwise(), given.area() < 0.0);
        if has_width(&face, rounding) {
            by_winding[usize::from(is_clockwise)].add(index);
            kept.push((face, index));
        } else {
            mended.left_out.add(index);
        }
    }
    mended.turned = std::cmp::min_by_key(by_winding[0], by_winding[1], |winding| winding.count);
    kept
}
