//! Finds which faces share an edge.

use foldhash::HashMap;

use super::face::Spot;
use super::relief::{Tally, Tolerances, Traced};
use crate::budget::{Budget, Exhausted};
use crate::geometry::navigate::{WALL, next, previous};
use crate::geometry::patched_region::point_key;

const STEPS_PER_SIDE: usize = 12;

/// The spot that `side` starts from.
pub(super) fn start(faces: &[Traced], side: u32) -> Spot {
    faces[side as usize / 3].0.0[side as usize % 3]
}

pub(super) fn ends(faces: &[Traced], side: u32) -> [Spot; 2] {
    [start(faces, side), start(faces, next(side))]
}

/// For each side, the one that runs back along it within a step of its height, or `WALL`.
///
/// Where there is a choice, as at the foot of a ramp that stands on a floor, the upper surface goes on.
pub(super) fn twins(faces: &[Traced], tolerances: &Tolerances, budget: &mut Budget) -> Result<Vec<u32>, Exhausted> {
    let count = 3 * faces.len() as u32;
    budget.spend(count as usize * STEPS_PER_SIDE)?;
    let mut numbers = HashMap::with_capacity_and_hasher(faces.len(), Default::default());
    let number = |side| {
        let unused = numbers.len() as u32;
        *numbers.entry(point_key(start(faces, side).point)).or_insert(unused)
    };
    let vertices: Vec<u32> = (0..count).map(number).collect();
    let edge = |side: u32| {
        let (from, to) = (vertices[side as usize], vertices[next(side) as usize]);
        (u64::from(from.min(to)) << 32 | u64::from(from.max(to)), from < to, side)
    };
    let mut sides = Vec::from_iter((0..count).map(edge));
    sides.sort_unstable();

    let (mut twins, mut pairs) = (vec![WALL; count as usize], Vec::new());
    for along_edge in sides.chunk_by(|one, other| one.0 == other.0) {
        let (backward, forward) = along_edge.split_at(along_edge.partition_point(|side| !side.1));
        budget.spend(backward.len() * forward.len())?;
        pairs.clear();
        for &(.., one) in backward {
            let meets = |&other: &u32| gaps(faces, one, other).iter().all(|&gap| tolerances.can_step(0.0, gap));
            pairs.extend(forward.iter().map(|side| side.2).filter(meets).map(|other| [one, other]));
        }
        budget.spend(pairs.len() * STEPS_PER_SIDE)?;
        let total =
            |measure: fn(&[Traced], u32) -> f64, [one, other]: [u32; 2]| measure(faces, one) + measure(faces, other);
        let by = |measure, one: &[u32; 2], other: &[u32; 2]| total(measure, *other).total_cmp(&total(measure, *one));
        pairs.sort_by(|one, other| by(height, one, other).then_with(|| by(rise, one, other)));
        for &[one, other] in &pairs {
            if twins[one as usize] == WALL && twins[other as usize] == WALL {
                (twins[one as usize], twins[other as usize]) = (other, one);
            }
        }
    }
    Ok(twins)
}

/// The edges that were joined across a difference in height.
pub(super) fn steps(faces: &[Traced], twins: &[u32], tolerances: &Tolerances) -> Tally {
    let mut steps = Tally::default();
    for (side, &twin) in (0..).zip(twins).filter(|&(side, &twin)| twin != WALL && side < twin) {
        if gaps(faces, side, twin).iter().any(|gap| gap.abs() > tolerances.blur) {
            steps.add(faces[side as usize / 3].1);
        }
    }
    steps
}

/// The differences in height at the ends of two sides that run back along each other.
fn gaps(faces: &[Traced], one: u32, other: u32) -> [f64; 2] {
    let ([a, b], [c, d]) = (ends(faces, one), ends(faces, other));
    [a.height - d.height, b.height - c.height]
}

fn height(faces: &[Traced], side: u32) -> f64 {
    ends(faces, side).iter().map(|spot| spot.height).sum()
}

/// The slope of a face, straight away from one of its sides.
fn rise(faces: &[Traced], side: u32) -> f64 {
    let ([from, to], apex) = (ends(faces, side), start(faces, previous(side)));
    let along = to.point - from.point;
    let foot = from.toward(to, (apex.point - from.point).dot(along) / along.dot(along));
    (apex.height - foot.height) / foot.point.distance(apex.point)
}
