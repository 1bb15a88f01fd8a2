//! Uniform random points under constraints, at a cost that does not depend on how little room they leave.
//!
//! Darts are thrown at a shape that holds all of the free area, and each is tested by true distance. So a dart that
//! stays is uniform over exactly what is free, whatever that shape is. When too many miss, the shape becomes a
//! [`Cover`] and is tightened, with an effort in proportion to the darts wasted. An empty cover proves that no room
//! is left.

mod clearance;
mod cover;
mod discs;
mod free_area;
mod margin;
mod obstacle;
mod patience;
mod spacing;
mod target;

pub(crate) use margin::Margin;
pub(crate) use obstacle::Disc;

use super::{Bounds, Budget, Exhausted, Point, Precision, Region, Rng, Seed};
use cover::{Cover, Triangle};
use free_area::FreeArea;
use patience::Patience;
use target::{Quiver, Target};

/// The target is tightened when its misses pass this many for each hit, and the fixed cost of doing so.
const MISSES_PER_HIT: usize = 3;
const FEWEST_MISSES: usize = 64;

/// Copying this many triangles into a new cover costs about as much as a miss.
const TRIANGLES_PER_MISS: usize = 4;

/// How finely to tighten, for each dart that was wasted.
const PROBES_PER_MISS: usize = 8;
const MOST_PROBES: usize = 1 << 20;

/// With `min_distance`, a count may be far more than there is room for.
const FIRST_CAPACITY: usize = 1 << 14;

const STEPS_PER_DART: usize = 4;

/// Where points may lie.
#[derive(Clone, Copy)]
pub(crate) struct Constraints<'a> {
    pub region: &'a Region,
    /// Made from `region`.
    pub margin: Option<&'a Margin>,
    pub near: Option<Disc>,
    pub avoid: &'a [Disc],
    /// Zero for none.
    pub min_distance: f64,
    pub precision: Precision,
}

impl<'a> Constraints<'a> {
    /// The whole of `region`.
    pub fn none(region: &'a Region, precision: Precision) -> Self {
        Self { region, margin: None, near: None, avoid: &[], min_distance: 0.0, precision }
    }

    /// `count` points, or fewer if the room runs out. A smaller count gives the first of them.
    ///
    /// `keep` makes the result for each point. It may refuse only those that are within rounding of a boundary.
    pub fn scatter<T, E: From<Exhausted>>(
        self,
        count: usize,
        seed: Seed,
        keep: impl FnMut(Point, &mut Budget) -> Result<Option<T>, E>,
        budget: &mut Budget,
    ) -> Result<Vec<T>, E> {
        match self.first_target(budget)? {
            Some(target) if count > 0 => self.throw_at(target, count, &mut seed.stream(0), keep, budget),
            _ => Ok(Vec::new()),
        }
    }

    /// One point from among `triangles`, which are some of the region's.
    pub fn draw_among(
        self,
        triangles: Vec<Triangle>,
        rng: &mut Rng,
        budget: &mut Budget,
    ) -> Result<Option<Point>, Exhausted> {
        let Some(cover) = Cover::new(triangles, budget)? else { return Ok(None) };
        Ok(self.throw_at(Target::Own(cover), 1, rng, |point, _| Ok::<_, Exhausted>(Some(point)), budget)?.pop())
    }

    fn throw_at<T, E: From<Exhausted>>(
        self,
        mut target: Target,
        count: usize,
        rng: &mut Rng,
        mut keep: impl FnMut(Point, &mut Budget) -> Result<Option<T>, E>,
        budget: &mut Budget,
    ) -> Result<Vec<T>, E> {
        let mut points = Vec::with_capacity(if self.min_distance > 0.0 { count.min(FIRST_CAPACITY) } else { count });
        let mut free = FreeArea::new(self, target.area() / count as f64, budget)?;
        let mut patience =
            Patience::new(target.area().min(self.near.map_or(f64::INFINITY, |near| near.radius * near.radius)));
        let (mut misses, mut allowance) = (0, self.allowance(&target));
        let mut quiver = Quiver::default();
        while points.len() < count {
            budget.spend(STEPS_PER_DART)?;
            let (dart, is_free) = quiver.next(&target, |dart| free.is_surely_free(dart), rng);
            if is_free || free.is_unobstructed(dart, budget)? {
                let kept = if is_free {
                    keep(self.precision.round(dart), budget)?
                } else {
                    free.take(dart, &mut keep, budget)?
                };
                if let Some(point) = kept {
                    points.push(point);
                    patience.renew();
                    allowance += MISSES_PER_HIT;
                    continue;
                }
                if !matches!(target, Target::Box(_)) && !patience.allows_spoiled_dart() {
                    break;
                }
            }
            misses += 1;
            if misses > allowance {
                let probes = MOST_PROBES.min(PROBES_PER_MISS * misses);
                let cover = match target {
                    Target::Own(cover) => Some(cover),
                    _ => self.first_cover(budget)?,
                };
                let Some(cover) = cover.filter(|cover| patience.allows_tightening(cover)) else { break };
                let obstacle_at = |point, budget: &mut Budget| free.obstacle_at(point, budget);
                let Some(cover) = cover.tightened(probes, obstacle_at, rng, budget)? else { break };
                (target, quiver) = (Target::Own(cover), Quiver::default());
                (misses, allowance) = (0, self.allowance(&target));
            }
        }
        Ok(points)
    }

    /// The smallest of the shapes that cost nothing to make.
    fn first_target(&self, budget: &mut Budget) -> Result<Option<Target<'a>>, Exhausted> {
        let whole = match self.margin {
            Some(margin) => Some(Target::Shared(&margin.cover)),
            None => self.region.sampler(Precision::F64).map(|sampler| Target::Region(sampler, self.region.area())),
        };
        let Some(near) = self.near else { return Ok(whole) };
        budget.spend(self.avoid.len())?;
        let hides_it = |disc: &Disc| disc.center.distance(near.center) + near.radius <= disc.radius;
        if near.radius == 0.0 || !near.bounds().intersects(self.bounds()) || self.avoid.iter().any(hides_it) {
            return Ok(None);
        }
        let square = Target::Box(near.bounds());
        Ok(whole.map(|whole| if square.area() < whole.area() { square } else { whole }))
    }

    /// The misses that are cheaper than tightening `target`.
    fn allowance(&self, target: &Target) -> usize {
        let triangles = match (target, self.margin) {
            (Target::Own(cover), _) => cover.triangles().len(),
            // Most triangles are only compared with the box.
            (Target::Box(_), _) => self.region.triangles().len() / 8,
            (_, Some(margin)) => margin.cover.triangles().len(),
            (_, None) => self.region.triangles().len(),
        };
        FEWEST_MISSES + triangles / TRIANGLES_PER_MISS
    }

    fn bounds(&self) -> Bounds {
        self.margin.map_or(self.region.bounds(), Margin::bounds)
    }

    /// The triangles of the allowed area that reach into the box around `near`.
    fn first_cover(&self, budget: &mut Budget) -> Result<Option<Cover>, Exhausted> {
        let window = self.near.map_or(self.bounds(), Disc::bounds);
        let reaches = |triangle: &Triangle| Bounds::around(*triangle).intersects(window);
        budget.spend(self.region.triangles().len())?;
        let triangles = match self.margin {
            Some(margin) => margin.cover.triangles().iter().copied().filter(reaches).collect(),
            None => triangles_of(self.region).filter(reaches).collect(),
        };
        Cover::new(triangles, budget)
    }
}

fn triangles_of(region: &Region) -> impl Iterator<Item = Triangle> {
    (0..region.triangles().len()).map(|triangle| region.corners(triangle))
}
