//! Takes from each face what another hides, so that no ground is there twice.

use std::ops::ControlFlow;

use super::face::{Face, Spot, are_apart, clip, fan_of, left_of};
use super::relief::{MAX_FLOORS, MeshError, Tally, Tolerances, Traced, has_width};
use crate::budget::{Budget, Exhausted};
use crate::geometry::exact::orient::triangle_holds;
use crate::geometry::outline::sides;
use crate::geometry::{Bounds, BoxTree};

const STEPS_PER_PAIR: usize = 6;
const STEPS_PER_CLIP: usize = 60;
const BYTES_PER_PIECE: usize = 640;

/// A face that hides another wherever it is from `least` to `most` above it.
struct Cover {
    face: Face,
    least: f64,
    most: f64,
}

/// Of two faces of one part that overlap within `weld` of the same height, the first stays whole. Of two parts, the upper one does,
/// wherever they are within a step.
pub(super) fn without_overlaps(
    faces: Vec<Traced>,
    part_of: impl Fn(u32) -> usize,
    tolerances: &Tolerances,
    overlapped: &mut Tally,
    budget: &mut Budget,
) -> Result<Vec<Traced>, MeshError> {
    let Tolerances { step, weld, blur, rounding } = *tolerances;
    let tree = BoxTree::new(&Vec::from_iter(faces.iter().map(|(face, _)| face.bounds())));
    let (mut kept, mut covers) = (Vec::with_capacity(faces.len()), Vec::new());
    for &(face, origin) in &faces {
        let (around, corners, [lowest, highest]) = (face.bounds(), face.corners(), face.heights());
        let middle = (corners[0] + corners[1] + corners[2]) * (1.0 / 3.0);
        let (mut pairs, mut floors) = (0, 0);
        covers.clear();
        let visit = |index: u32| {
            let (other, other_origin) = faces[index as usize];
            pairs += 1;
            floors += usize::from(other.bounds().contains(middle) && triangle_holds(other.corners(), middle));
            let is_same_part = part_of(other_origin) == part_of(origin);
            let [below, most] = if is_same_part { [weld; 2] } else { [blur, step.max(blur)] };
            let [other_lowest, other_highest] = other.heights();
            let may_hide = (other_origin < origin || !is_same_part)
                && other_lowest <= highest + most
                && other_highest >= lowest - below
                && !are_apart(&corners, &other.corners(), -blur);
            if may_hide && (!is_same_part || are_level(&face, &other, weld)) {
                let least = if is_same_part || other_origin > origin { -below } else { blur };
                covers.push(Cover { face: other, least, most });
            }
            if floors > MAX_FLOORS { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        if tree.search(|bounds| have_common_interior(*bounds, around), visit).is_break() {
            return Err(MeshError::TooManyFloors(origin as usize));
        }
        budget.spend(pairs * STEPS_PER_PAIR)?;
        if covers.is_empty() {
            kept.push((face, origin));
            continue;
        }
        overlapped.add(origin);
        for piece in uncovered(face, &covers, blur, budget)? {
            budget.allocate(piece.len() * BYTES_PER_PIECE)?;
            kept.extend(fan_of(&piece).filter(|face| has_width(face, rounding)).map(|face| (face, origin)));
        }
    }
    Ok(kept)
}

fn have_common_interior(one: Bounds, other: Bounds) -> bool {
    (one.min.x < other.max.x) & (other.min.x < one.max.x) & (one.min.y < other.max.y) & (other.min.y < one.max.y)
}

/// Whether two faces have the same height wherever they overlap.
fn are_level(one: &Face, other: &Face, tolerance: f64) -> bool {
    one.within(other.corners()).iter().all(|spot| (other.height_at(spot.point) - spot.height).abs() <= tolerance)
}

/// Convex pieces that tile what `covers` leave of `face`.
fn uncovered(face: Face, covers: &[Cover], blur: f64, budget: &mut Budget) -> Result<Vec<Vec<Spot>>, Exhausted> {
    let mut pieces = vec![face.0.to_vec()];
    for cover in covers {
        let around = cover.face.bounds();
        budget.spend(pieces.len())?;
        let is_near =
            |piece: &mut Vec<Spot>| have_common_interior(Bounds::around(piece.iter().map(|spot| spot.point)), around);
        for piece in Vec::from_iter(pieces.extract_if(.., is_near)) {
            budget.spend(STEPS_PER_CLIP)?;
            match cover.outside(&piece, blur) {
                Some(outside) => pieces.extend(outside),
                None => pieces.push(piece),
            }
        }
    }
    Ok(pieces)
}

impl Cover {
    /// The parts of a convex `piece` that it does not hide. `None` if it hides next to nothing.
    fn outside(&self, piece: &[Spot], blur: f64) -> Option<Vec<Vec<Spot>>> {
        let (mut rest, mut outside) = (piece.to_vec(), Vec::new());
        let mut cut_off = |depth: &dyn Fn(Spot) -> f64| {
            if rest.iter().any(|&spot| depth(spot) < 0.0) {
                outside.push(clip(&rest, |spot| -depth(spot)));
                rest = clip(&rest, depth);
            }
        };
        sides(&self.face.corners()).for_each(|side| cut_off(&left_of(side)));
        let above = |spot: Spot| self.face.height_at(spot.point) - spot.height;
        cut_off(&|spot| above(spot) - self.least);
        cut_off(&|spot| self.most - above(spot));
        fan_of(&rest).any(|face| has_width(&face, blur / 2.0)).then_some(outside)
    }
}
