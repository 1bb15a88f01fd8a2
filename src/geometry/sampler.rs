//! Uniform random points in a region: a triangle by area, then a point in it.

use super::vectors::with_widest_vectors;
use super::{AliasTable, Bounds, Point, Precision, Region, Rng, Seed};

/// A region takes floats if this many draws of the first `PROBES` land inside.
const PROBE_HITS: usize = 4;
const PROBES: usize = 256;

/// How many points are drawn side by side.
const RUN: usize = 64;

/// Coordinates under this size round as if they were this large, floats being subnormal not far below.
const SMALLEST_MAGNITUDE: f64 = 1e-30;

/// What a region keeps for sampling.
#[derive(Clone, Debug)]
pub(super) struct Odds {
    pub triangles: AliasTable,
    /// For each triangle, the size of its coordinates over its least altitude: how much rounding matters in it.
    thinness: Vec<f32>,
}

impl Odds {
    pub fn new(corners: impl Iterator<Item = [Point; 3]>, areas: Vec<f64>) -> Self {
        let thinness = |([a, b, c], area): ([Point; 3], &f64)| {
            let longest = a.distance_squared(b).max(b.distance_squared(c)).max(c.distance_squared(a)).sqrt();
            let magnitude = Bounds::around([a, b, c]).magnitude().max(SMALLEST_MAGNITUDE);
            if longest > 0.0 { (magnitude / (2.0 * area / longest)) as f32 } else { f32::INFINITY }
        };
        Self { thinness: corners.zip(&areas).map(thinness).collect(), triangles: AliasTable::new(areas) }
    }

    pub fn heap_bytes(&self) -> usize {
        self.triangles.heap_bytes() + size_of_val(&*self.thinness)
    }
}

/// Draws uniform points from a [`Region`], every one of them inside it.
#[derive(Clone, Copy, Debug)]
pub struct Sampler<'a> {
    region: &'a Region,
    precision: Precision,
    /// Bounds how far rounding moves a point, relative to the size of its coordinates.
    rounding: f64,
    /// How many draws a point gets before `last_resort` stands in for it.
    draws: usize,
    /// For a region so thin that hardly any number of this precision lies inside.
    last_resort: Point,
}

impl Region {
    /// A sampler, or `None` if the region is too small, this far from the origin, to hold floats.
    pub fn sampler(&self, precision: Precision) -> Option<Sampler<'_>> {
        let vertex = self.outline().vertices()[0];
        let sampler =
            Sampler { region: self, precision, rounding: 32.0 * f64::EPSILON, draws: 32, last_resort: vertex };
        if precision == Precision::F64 {
            return Some(sampler);
        }
        let sampler = Sampler { rounding: 4.0 * f64::from(f32::EPSILON), draws: PROBES, ..sampler };
        let mut rng = Rng::fixed();
        let last_resort = (0..PROBES).filter_map(|_| sampler.try_draw(&mut rng)).nth(PROBE_HITS - 1)?;
        Some(Sampler { last_resort, ..sampler })
    }
}

impl Sampler<'_> {
    /// Fills `points` with those that `seed` gives, from number `first` on. They are the service's own.
    pub fn fill(&self, seed: Seed, first: u64, points: &mut [Point]) {
        if let [point] = points {
            *point = self.draw(&mut seed.stream(first));
            return;
        }
        with_widest_vectors(
            #[inline(always)]
            || self.fill_portably(seed, first, points),
        );
    }

    /// Takes a run one stage at a time, so that the random numbers vectorise and the cache misses overlap.
    #[inline(always)]
    fn fill_portably(&self, seed: Seed, first: u64, points: &mut [Point]) {
        let (mut bits, mut lows, mut highs, mut triangles) = ([0; RUN], [0.0; RUN], [0.0; RUN], [0; RUN]);
        for (start, points) in (0u64..).step_by(RUN).zip(points.chunks_mut(RUN)) {
            let stream = |index: usize| seed.stream(first.wrapping_add(start + index as u64));
            for index in 0..RUN {
                (bits[index], [lows[index], highs[index]]) = throw(&mut stream(index));
            }
            for (triangle, &bits) in triangles.iter_mut().zip(&bits[..points.len()]) {
                *triangle = self.region.odds().triangles.pick_by(bits);
            }
            let (landing, mut are_clear) = (self.landing(), [true; RUN]);
            for (index, (point, is_clear)) in points.iter_mut().zip(&mut are_clear).enumerate() {
                (*point, *is_clear) = landing.land(triangles[index], [lows[index], highs[index]]);
            }
            if self.precision == Precision::F32 {
                points.iter_mut().for_each(|point| *point = Precision::F32.round(*point));
            }
            if are_clear != [true; RUN] {
                for (index, point) in points.iter_mut().enumerate().filter(|&(index, _)| !are_clear[index]) {
                    *point = self.draw(&mut stream(index));
                }
            }
        }
    }

    #[inline(never)]
    pub(crate) fn draw(&self, rng: &mut Rng) -> Point {
        (0..self.draws).find_map(|_| self.try_draw(rng)).unwrap_or(self.last_resort)
    }

    /// `None` if rounding pushed the point out.
    #[inline]
    fn try_draw(&self, rng: &mut Rng) -> Option<Point> {
        let (bits, cuts) = throw(rng);
        let (point, is_clear) = self.landing().land(self.region.odds().triangles.pick_by(bits), cuts);
        let point = self.precision.round(point);
        (is_clear || self.region.contains_as(point, self.precision)).then_some(point)
    }

    #[inline(always)]
    fn landing(&self) -> Landing<'_> {
        let (triangles, vertices) = (self.region.triangles(), self.region.outline().vertices());
        Landing { triangles, vertices, thinness: &self.region.odds().thinness, rounding: self.rounding }
    }
}

/// What turns a triangle and two cuts into a point, in a form that a loop can keep in registers.
struct Landing<'a> {
    triangles: &'a [[u32; 3]],
    vertices: &'a [Point],
    thinness: &'a [f32],
    rounding: f64,
}

impl Landing<'_> {
    /// The point, and whether it is too far from the triangle's sides for rounding to matter.
    #[inline(always)]
    fn land(&self, triangle: usize, [low, high]: [f64; 2]) -> (Point, bool) {
        let [a, b, c] = self.triangles[triangle];
        let [a, b, c] = [self.vertices[a as usize], self.vertices[b as usize], self.vertices[c as usize]];
        let point = a + (b - a) * low + (c - a) * (high - low);
        let clearance = lesser(lesser(low, high - low), 1.0 - high);
        (point, clearance > self.rounding * f64::from(self.thinness[triangle]))
    }
}

/// Bits that pick a triangle, and two cuts of the unit interval, whose three pieces are uniform weights for its corners.
#[inline(always)]
fn throw(rng: &mut Rng) -> (u64, [f64; 2]) {
    let (bits, u, v) = (rng.next(), rng.unit(), rng.unit());
    (bits, [lesser(u, v), if u < v { v } else { u }])
}

/// Unlike `f64::min`, one instruction.
#[inline]
fn lesser(a: f64, b: f64) -> f64 {
    if a < b { a } else { b }
}
