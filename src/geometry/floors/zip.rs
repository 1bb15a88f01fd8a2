//! Closes T-junctions and gaps: gives the same vertices to edges that run along each other.

use foldhash::HashMap;
use std::collections::BTreeMap;

use super::face::{Face, Spot};
use super::join::ends;
use super::relief::{Tally, Tolerances, Traced, has_width};
use crate::budget::Budget;
use crate::geometry::navigate::{WALL, sides_of};
use crate::geometry::patched_region::point_key;
use crate::geometry::triangulate::triangulate;
use crate::geometry::union_find::UnionFind;
use crate::geometry::{Bounds, BoxTree, Outline, OutlineError, Point};

const STEPS_PER_PAIR: usize = 8;
const BYTES_PER_SPLIT: usize = 640;

/// The changes that make loose sides meet.
struct Zipper {
    /// The ends of loose sides, and each one's place among them.
    points: Vec<Point>,
    numbers: HashMap<[u64; 2], usize>,
    merged: UnionFind,
    /// For some sides, the points that they are to pass through.
    splits: BTreeMap<u32, Vec<Point>>,
}

/// `None` if no two sides without a twin run along each other.
pub(super) fn zipped(
    faces: &[Traced],
    twins: &[u32],
    tolerances: &Tolerances,
    tally: &mut Tally,
    budget: &mut Budget,
) -> Result<Option<Vec<Traced>>, OutlineError> {
    let loose = Vec::from_iter((0..twins.len() as u32).filter(|&side| twins[side as usize] == WALL));
    let bounds = |side| Bounds::around(ends(faces, side).map(|spot| spot.point));
    let tree = BoxTree::new(&Vec::from_iter(loose.iter().map(|&side| bounds(side))));
    let (mut zipper, count_before) = (Zipper::new(faces, &loose), tally.count);
    for &side in &loose {
        let (around, mut pairs, mut meetings) = (bounds(side).grown(tolerances.weld), 1, 0);
        let visit = |index: u32| {
            let other = loose[index as usize];
            pairs += 1;
            if other / 3 != side / 3 && run_together(ends(faces, side), ends(faces, other), tolerances) {
                meetings += usize::from(zipper.take(side, ends(faces, side), ends(faces, other), tolerances.weld));
            }
        };
        tree.for_each(|bounds| bounds.intersects(around), visit);
        budget.spend(pairs * STEPS_PER_PAIR)?;
        budget.allocate(meetings * BYTES_PER_SPLIT)?;
        if meetings > 0 {
            tally.add(faces[side as usize / 3].1);
        }
    }
    if tally.count == count_before {
        return Ok(None);
    }
    let mut zipped = Vec::with_capacity(faces.len());
    for (&(face, origin), triangle) in faces.iter().zip(0..) {
        let pieces = zipper.mended(face, triangle, budget)?.into_iter();
        zipped.extend(pieces.filter(|face| has_width(face, tolerances.rounding)).map(|face| (face, origin)));
    }
    Ok(Some(zipped))
}

/// Whether two sides face each other along some length, and are near enough to join at both ends of that.
fn run_together([a, b]: [Spot; 2], [c, d]: [Spot; 2], tolerances: &Tolerances) -> bool {
    let along = b.point - a.point;
    let length = along.dot(along).sqrt();
    let [of_c, of_d] = [c, d].map(|spot| (spot.point - a.point).dot(along) / along.dot(along));
    let shared = [of_d.max(0.0), of_c.min(1.0)];
    // Sides that only meet at a corner share no more than the blur of that corner.
    let least = (2.0 * tolerances.blur).min(0.5 * length.min(c.point.distance(d.point)));
    let is_parallel = (of_c - of_d) * length > 0.7 * c.point.distance(d.point);
    let is_near = |&fraction: &f64| {
        let (here, there) = (a.toward(b, fraction), d.toward(c, (fraction - of_d) / (of_c - of_d)));
        let gap = along.cross(here.point - there.point) / length;
        (-tolerances.blur..=tolerances.weld).contains(&gap) && tolerances.can_step(here.height, there.height)
    };
    is_parallel && (shared[1] - shared[0]) * length > least && shared.iter().all(is_near)
}

impl Zipper {
    fn new(faces: &[Traced], loose: &[u32]) -> Self {
        let (mut points, mut numbers) = (Vec::new(), HashMap::default());
        for Spot { point, .. } in loose.iter().flat_map(|&side| ends(faces, side)) {
            numbers.entry(point_key(point)).or_insert_with(|| {
                points.push(point);
                points.len() - 1
            });
        }
        Self { merged: UnionFind::new(points.len()), points, numbers, splits: BTreeMap::new() }
    }

    /// Makes `side` meet the ends of another that runs back along it. Says whether that changes anything.
    fn take(&mut self, side: u32, [a, b]: [Spot; 2], [c, d]: [Spot; 2], weld: f64) -> bool {
        let (along, length) = (b.point - a.point, a.point.distance(b.point));
        let slack = weld.min(0.25 * length.min(c.point.distance(d.point)));
        let mut has_changed = false;
        for (own, other) in [(a.point, d.point), (b.point, c.point)].into_iter().filter(|(own, other)| own != other) {
            if ((other - own).dot(along) / length).abs() <= slack {
                self.merged.join(self.numbers[&point_key(own)], self.numbers[&point_key(other)]);
                has_changed = true;
            } else if (other - a.point).dot(along) > 0.0 && (b.point - other).dot(along) > 0.0 {
                self.splits.entry(side).or_default().push(other);
                has_changed = true;
            }
        }
        has_changed
    }

    fn moved(&mut self, point: Point) -> Point {
        self.numbers.get(&point_key(point)).map_or(point, |&number| self.points[self.merged.root(number)])
    }

    /// The faces that take the place of one.
    fn mended(&mut self, face: Face, triangle: u32, budget: &mut Budget) -> Result<Vec<Face>, OutlineError> {
        let mut ring = Vec::with_capacity(3);
        for (corner, side) in sides_of(triangle).into_iter().enumerate() {
            let (from, to) = (face.0[corner], face.0[(corner + 1) % 3]);
            let fraction = |point: Point| point.fraction_along(from.point, to.point);
            let mut splits = self.splits.remove(&side).unwrap_or_default();
            splits.sort_by(|&one, &other| fraction(one).total_cmp(&fraction(other)));
            ring.push(from);
            ring.extend(splits.into_iter().map(|point| Spot { point, ..from.toward(to, fraction(point)) }));
        }
        ring.iter_mut().for_each(|spot| spot.point = self.moved(spot.point));
        if let [a, b, c] = ring[..] {
            return Ok(vec![Face([a, b, c])]);
        }
        let heights = HashMap::from_iter(ring.iter().map(|spot| (point_key(spot.point), spot.height)));
        let outline = Outline::wound_positively(&[ring.iter().map(|spot| spot.point).collect()], usize::MAX, budget)?;
        let spot = |vertex: u32| {
            let point = outline.vertices()[vertex as usize];
            Spot { point, height: heights.get(&point_key(point)).copied().unwrap_or_else(|| face.height_at(point)) }
        };
        Ok(triangulate(&outline, budget)?.into_iter().map(|vertices| Face(vertices.map(spot))).collect())
    }
}
