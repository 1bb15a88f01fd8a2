//! Triangles that hold all of the free area, and less and less else as they are tightened.

use super::obstacle::{Obstacle, depth_inside};
use crate::budget::{Budget, Exhausted};
use crate::geometry::outline::sides;
use crate::geometry::sample::random::point_in_triangle;
use crate::geometry::{AliasTable, Bounds, Point, Rng, prefetch};

pub(crate) type Triangle = [Point; 3];

/// Bounds the memory of one cover, to about 250 MB.
const MAX_TRIANGLES: usize = 4_000_000;

/// A triangle is trimmed only if that leaves at most this share of it. Otherwise it is halved.
const TRIMMED_SHARE: f64 = 0.875;

/// The steps of work in cutting a triangle, or in storing it.
const STEPS_PER_TRIANGLE: usize = 6;

/// How many points are drawn side by side.
const CHUNK: usize = 32;

/// Triangles that do not overlap, at least one of them.
pub(super) struct Cover {
    triangles: Vec<Triangle>,
    /// The density in each triangle, or nothing if it is 1 in all. A triangle's mass is its area times that.
    weights: Vec<f64>,
    by_mass: AliasTable,
    area: f64,
    mass: f64,
    /// The last tightening did not cut triangles with less mass than this.
    cut_threshold: f64,
}

impl Cover {
    /// `None` if the triangles have no area.
    pub fn new(triangles: Vec<Triangle>, budget: &mut Budget) -> Result<Option<Self>, Exhausted> {
        Self::weighted(triangles, Vec::new(), budget)
    }

    /// As [`Self::new`], with a weight for each triangle or for none.
    pub fn weighted(
        mut triangles: Vec<Triangle>,
        mut weights: Vec<f64>,
        budget: &mut Budget,
    ) -> Result<Option<Self>, Exhausted> {
        budget.spend(STEPS_PER_TRIANGLE * triangles.len())?;
        let mut owners = triangles.iter();
        weights.retain(|_| owners.next().is_some_and(|&triangle| !is_lost_in_rounding(triangle)));
        triangles.retain(|&triangle| !is_lost_in_rounding(triangle));
        triangles.shrink_to_fit();
        let mut masses: Vec<f64> = triangles.iter().map(|&triangle| area(triangle)).collect();
        let area = masses.iter().sum();
        masses.iter_mut().zip(&weights).for_each(|(mass, weight)| *mass *= weight);
        let mass = masses.iter().sum();
        Ok((mass > 0.0).then(|| Self {
            triangles,
            weights,
            by_mass: AliasTable::new(masses),
            area,
            mass,
            cut_threshold: mass,
        }))
    }

    pub fn triangles(&self) -> &[Triangle] {
        &self.triangles
    }

    pub fn area(&self) -> f64 {
        self.area
    }

    pub fn heap_bytes(&self) -> usize {
        size_of_val(&self.triangles[..]) + size_of_val(&self.weights[..]) + self.by_mass.heap_bytes()
    }

    /// A point, by mass.
    #[inline]
    pub fn draw(&self, rng: &mut Rng) -> Point {
        let triangle = self.triangles[self.by_mass.pick(rng)];
        rng.point_in(triangle)
    }

    /// The points that [`Self::draw`] would give one by one, found a stage at a time so that cache misses overlap.
    #[inline]
    pub fn fill(&self, rng: &mut Rng, points: &mut [Point]) {
        for points in points.chunks_mut(CHUNK) {
            let mut draws = [(0, [0.0; 2]); CHUNK];
            let draws = &mut draws[..points.len()];
            draws.fill_with(|| (rng.next(), [rng.unit(), rng.unit()]));
            for (choice, _) in &mut *draws {
                *choice = self.by_mass.pick_by(*choice) as u64;
                let [first, _, last] = &self.triangles[*choice as usize];
                [first, last].into_iter().for_each(prefetch);
            }
            for (point, &(choice, cuts)) in points.iter_mut().zip(&*draws) {
                *point = point_in_triangle(self.triangles[choice as usize], cuts);
            }
        }
    }

    /// Cuts away what the obstacles hold, looking at about `probes` places, and more finely than the last time.
    /// `obstacle_at` gives an obstacle that holds a point, if any does: the deeper it holds it, the better.
    pub fn tightened(
        &self,
        probes: usize,
        mut obstacle_at: impl FnMut(Point, &mut Budget) -> Result<Option<Obstacle>, Exhausted>,
        rng: &mut Rng,
        budget: &mut Budget,
    ) -> Result<Option<Self>, Exhausted> {
        let cut_threshold = (0.5 * self.cut_threshold).min(self.mass / probes as f64);
        let mut kept = Vec::with_capacity(self.triangles.len());
        let (mut kept_weights, mut pending) = (Vec::new(), Vec::new());
        // Triangles smaller than the threshold are never cut, so they would pile up if none were ever looked at.
        let checks_small_triangles = probes >= self.triangles.len();
        for (index, &triangle) in self.triangles.iter().enumerate() {
            let weight = self.weights.get(index).copied();
            let mass = |triangle| area(triangle) * weight.unwrap_or(1.0);
            if checks_small_triangles && mass(triangle) <= cut_threshold {
                let obstacle = obstacle_at(center(triangle), budget)?;
                if obstacle.is_some_and(|obstacle| triangle.iter().all(|&corner| obstacle.holds(corner))) {
                    continue;
                }
            }
            pending.push(triangle);
            while let Some(triangle) = pending.pop() {
                budget.spend(STEPS_PER_TRIANGLE)?;
                let mut obstacle = None;
                if mass(triangle) > cut_threshold && !is_lost_in_rounding(triangle) {
                    obstacle = obstacle_at(center(triangle), budget)?;
                    if obstacle.is_none() {
                        // A free centre may be all that is free.
                        obstacle = obstacle_at(rng.point_in(triangle), budget)?;
                    }
                }
                match obstacle {
                    Some(obstacle) => cut(triangle, &obstacle, &mut pending),
                    None if kept.len() < MAX_TRIANGLES => kept.push(triangle),
                    None => return Err(Exhausted::Work),
                }
            }
            if let Some(weight) = weight {
                kept_weights.resize(kept.len(), weight);
            }
        }
        Ok(Self::weighted(kept, kept_weights, budget)?.map(|cover| Self { cut_threshold, ..cover }))
    }
}

/// Adds smaller triangles to `pieces` that hold all of `triangle` that `obstacle` does not.
#[inline]
fn cut(triangle: Triangle, obstacle: &Obstacle, pieces: &mut Vec<Triangle>) {
    if let Obstacle::Triangle { corners, slack } = *obstacle {
        return subtract(triangle, corners, slack, pieces);
    }
    let held = triangle.map(|corner| obstacle.holds(corner));
    let most_left = TRIMMED_SHARE * area(triangle);
    let starting_at = |first: usize| [0, 1, 2].map(|k| triangle[(first + k) % 3]);
    match held {
        [true, true, true] => return,
        [false, false, false] => {}
        _ => {
            let odd_one_out = if held[0] == held[1] {
                2
            } else if held[0] == held[2] {
                1
            } else {
                0
            };
            let [a, b, c] = starting_at(odd_one_out);
            if held[odd_one_out] {
                let (on_ab, on_ac) = (obstacle.exit(a, b), obstacle.exit(a, c));
                let left = if on_ab.distance_squared(c) < on_ac.distance_squared(b) {
                    [[on_ab, b, c], [on_ab, c, on_ac]]
                } else {
                    [[on_ab, b, on_ac], [b, c, on_ac]]
                };
                if area(left[0]) + area(left[1]) <= most_left {
                    return pieces.extend(left);
                }
            } else {
                let left = [a, obstacle.exit(b, a), obstacle.exit(c, a)];
                if area(left) <= most_left {
                    return pieces.push(left);
                }
            }
        }
    }
    let [ab, bc, ca] = sides_squared(triangle);
    // Trimming would take too little, so bisect the longest side.
    let longest = if ab >= bc.max(ca) {
        0
    } else if ca > bc {
        2
    } else {
        1
    };
    let [a, b, c] = starting_at(longest);
    let middle = (a + b) * 0.5;
    pieces.extend([[a, middle, c], [middle, b, c]]);
}

/// Adds to `pieces` what lies more than `slack` outside any side of `corners`, by Sutherland–Hodgman clipping.
///
/// Trimming and halving would only close in on a straight side, and never finish with it.
fn subtract(triangle: Triangle, corners: Triangle, slack: f64, pieces: &mut Vec<Triangle>) {
    let mut rest = triangle.to_vec();
    for side in sides(&corners) {
        let (mut inside, mut outside) = (Vec::new(), Vec::new());
        for [from, to] in sides(&rest) {
            let [from_depth, to_depth] = [from, to].map(|point| depth_inside(side, point) + slack);
            if from_depth >= 0.0 {
                inside.push(from)
            } else {
                outside.push(from)
            }
            if (from_depth >= 0.0) != (to_depth >= 0.0) {
                let crossing = from + (to - from) * (from_depth / (from_depth - to_depth));
                inside.push(crossing);
                outside.push(crossing);
            }
        }
        pieces.extend((2..outside.len()).map(|corner| [outside[0], outside[corner - 1], outside[corner]]));
        rest = inside;
    }
}

fn center([a, b, c]: Triangle) -> Point {
    (a + b + c) * (1.0 / 3.0)
}

fn area([a, b, c]: Triangle) -> f64 {
    0.5 * (b - a).cross(c - a).abs()
}

fn sides_squared([a, b, c]: Triangle) -> [f64; 3] {
    [a.distance_squared(b), b.distance_squared(c), c.distance_squared(a)]
}

/// Whether the triangle is only a few doubles wide, so that cutting it could not make it smaller.
fn is_lost_in_rounding(triangle: Triangle) -> bool {
    let [ab, bc, ca] = sides_squared(triangle);
    area(triangle) <= ab.max(bc).max(ca).sqrt() * Bounds::around(triangle).magnitude() * f64::EPSILON
}
