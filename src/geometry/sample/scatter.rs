//! Uniform random points under constraints, at a cost that does not depend on how little room they leave.
//!
//! This is adaptive rejection sampling. Candidates are drawn uniformly from a [`Proposal`], a shape that holds all of
//! the free area, and each is tested by true distance. So an accepted candidate is uniform over exactly what is free,
//! whatever the proposal is. When too many miss, the proposal becomes a [`Cover`] of triangles and is tightened, with
//! an effort in proportion to the misses. An empty cover proves that no room is left.
//!
//! With a [`Density`], the proposal has that density too, and each piece cut from a triangle keeps its weight.
//!
//! With `min_distance` it is Poisson-disk sampling by dart throwing; Cline et al., "Dart Throwing on Surfaces" (2009),
//! also draw from triangles that are subdivided as they fill.

mod clearance;
mod cover;
mod discs;
mod free_area;
mod margin;
mod obstacle;
mod proposal;
mod regions;
mod spacing;
mod stopping_rule;

pub(crate) use margin::Margin;
pub(crate) use obstacle::Disc;

use crate::budget::{Budget, Exhausted};
use crate::geometry::{Bounds, Density, Point, Precision, Region, Rng, Seed};
use cover::{Cover, Triangle};
use free_area::FreeArea;
use proposal::{CandidateBuffer, Proposal};
use stopping_rule::StoppingRule;

/// The proposal is tightened when its misses pass this many for each hit, and the fixed cost of doing so.
const MISSES_PER_HIT: usize = 3;
const MIN_MISSES: usize = 64;

/// Copying this many triangles into a new cover costs about as much as a miss.
const TRIANGLES_PER_MISS: usize = 4;

/// How finely to tighten, for each candidate that was wasted.
const PROBES_PER_MISS: usize = 8;
const MAX_PROBES: usize = 1 << 20;

/// With `min_distance`, a count may be far more than there is room for.
const FIRST_CAPACITY: usize = 1 << 14;

const STEPS_PER_CANDIDATE: usize = 4;

/// Where points may lie.
#[derive(Clone, Copy)]
pub(crate) struct Constraints<'a> {
    pub region: &'a Region,
    /// Made from `region`.
    pub margin: Option<&'a Margin>,
    /// Made from `region`. Absent for uniform points.
    pub density: Option<&'a Density>,
    pub near: Option<Disc>,
    pub avoid: &'a [Disc],
    /// Points are outside these, and farther than `avoid_margin` from them.
    pub avoid_regions: &'a [&'a Region],
    pub avoid_margin: f64,
    /// Zero for none.
    pub min_distance: f64,
    pub precision: Precision,
}

impl<'a> Constraints<'a> {
    /// The whole of `region`.
    pub fn none(region: &'a Region, precision: Precision) -> Self {
        Self {
            region,
            margin: None,
            density: None,
            near: None,
            avoid: &[],
            avoid_regions: &[],
            avoid_margin: 0.0,
            min_distance: 0.0,
            precision,
        }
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
        match self.first_proposal(budget)? {
            Some(proposal) if count > 0 => self.draw_from(proposal, count, &mut seed.stream(0), keep, budget),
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
        Ok(self
            .draw_from(Proposal::Tightened(cover), 1, rng, |point, _| Ok::<_, Exhausted>(Some(point)), budget)?
            .pop())
    }

    fn draw_from<T, E: From<Exhausted>>(
        self,
        mut proposal: Proposal,
        count: usize,
        rng: &mut Rng,
        mut keep: impl FnMut(Point, &mut Budget) -> Result<Option<T>, E>,
        budget: &mut Budget,
    ) -> Result<Vec<T>, E> {
        let mut points = Vec::with_capacity(if self.min_distance > 0.0 { count.min(FIRST_CAPACITY) } else { count });
        let mut free = FreeArea::new(self, proposal.area() / count as f64, budget)?;
        let near_area = self.near.map_or(f64::INFINITY, |near| near.radius * near.radius);
        let mut stopping_rule = StoppingRule::new(proposal.area().min(near_area));
        let (mut misses, mut miss_limit) = (0, self.miss_limit(&proposal));
        let mut candidates = CandidateBuffer::default();
        while points.len() < count {
            budget.spend(STEPS_PER_CANDIDATE)?;
            let (candidate, is_free) = candidates.next(&proposal, |candidate| free.is_surely_free(candidate), rng);
            if is_free || free.is_unobstructed(candidate, budget)? {
                let kept = if is_free {
                    keep(self.precision.round(candidate), budget)?
                } else {
                    free.take(candidate, &mut keep, budget)?
                };
                if let Some(point) = kept {
                    points.push(point);
                    stopping_rule.reset();
                    miss_limit += MISSES_PER_HIT;
                    continue;
                }
                // A box reaches outside the region, so a candidate from it can fail for more than rounding.
                let failed_by_rounding = !matches!(proposal, Proposal::Box(_));
                if failed_by_rounding && !stopping_rule.allows_rounding_failure() {
                    break;
                }
            }
            misses += 1;
            if misses > miss_limit {
                let probes = MAX_PROBES.min(PROBES_PER_MISS * misses);
                let cover = match proposal {
                    Proposal::Tightened(cover) => Some(cover),
                    _ => self.first_cover(budget)?,
                };
                let Some(cover) = cover.filter(|cover| stopping_rule.allows_tightening(cover)) else { break };
                let obstacle_at = |point, budget: &mut Budget| free.obstacle_at(point, budget);
                let Some(cover) = cover.tightened(probes, obstacle_at, rng, budget)? else { break };
                (proposal, candidates) = (Proposal::Tightened(cover), CandidateBuffer::default());
                (misses, miss_limit) = (0, self.miss_limit(&proposal));
            }
        }
        Ok(points)
    }

    /// The smallest of the shapes that cost nothing to make.
    fn first_proposal(&self, budget: &mut Budget) -> Result<Option<Proposal<'a>>, Exhausted> {
        let whole = match (self.margin, self.density) {
            (Some(margin), None) => Some(Proposal::Margin(&margin.cover)),
            (_, density) => {
                let sampler = self.region.sampler_by(density, Precision::F64);
                sampler.map(|sampler| Proposal::Region(sampler, self.region.area()))
            }
        };
        let Some(near) = self.near else { return Ok(whole) };
        budget.spend(self.avoid.len())?;
        let covers_near = |disc: &Disc| disc.center.distance(near.center) + near.radius <= disc.radius;
        if near.radius == 0.0 || !near.bounds().intersects(self.bounds()) || self.avoid.iter().any(covers_near) {
            return Ok(None);
        }
        let square = Proposal::Box(near.bounds());
        Ok(whole.map(|whole| if self.density.is_none() && square.area() < whole.area() { square } else { whole }))
    }

    /// The misses that are cheaper than tightening `proposal`.
    fn miss_limit(&self, proposal: &Proposal) -> usize {
        let triangles = match (proposal, self.margin) {
            (Proposal::Tightened(cover), _) => cover.triangles().len(),
            _ if let Some(density) = self.density => density.triangles.len(),
            // Most triangles are only compared with the box.
            (Proposal::Box(_), _) => self.region.triangles().len() / 8,
            (_, Some(margin)) => margin.cover.triangles().len(),
            (_, None) => self.region.triangles().len(),
        };
        MIN_MISSES + triangles / TRIANGLES_PER_MISS
    }

    fn bounds(&self) -> Bounds {
        self.margin.map_or(self.region.bounds(), Margin::bounds)
    }

    /// The triangles of the allowed area that reach into the box around `near`.
    fn first_cover(&self, budget: &mut Budget) -> Result<Option<Cover>, Exhausted> {
        let window = self.near.map_or(self.bounds(), Disc::bounds);
        let reaches = |triangle: &Triangle| Bounds::around(*triangle).intersects(window);
        if let Some(density) = self.density {
            budget.spend(density.triangles.len())?;
            let all = density.weights.iter().enumerate().map(|(triangle, &weight)| (density.corners(triangle), weight));
            let (triangles, weights) = all.filter(|(triangle, _)| reaches(triangle)).unzip();
            return Cover::weighted(triangles, weights, budget);
        }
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
