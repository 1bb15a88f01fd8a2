//! Uniform random points in a region: a triangle by area, then a point in it.
//!
//! A point so near a side of its triangle that rounding could move it out is tested exactly, and drawn again if it is
//! outside. The draws that a seed gives are a promise of every release, so their order must not change.

use super::sampling_table::SamplingTable;
use crate::budget::Budget;
use crate::geometry::vectors::with_widest_vectors;
use crate::geometry::{Density, Point, Precision, Region, Rng, Seed};

/// A region can be sampled in floats if this many draws of the first `PROBES` fall inside.
const PROBE_HITS: usize = 4;
const PROBES: usize = 256;

/// How many points are drawn side by side.
const CHUNK: usize = 64;

/// Draws uniform points from a [`Region`], every one of them inside it.
///
/// Each point depends only on the seed and its own number, so a long sequence can be drawn in parts:
///
/// ```
/// # use zonekeeper::geometry::{Budget, Fill, Outline, Point, Precision, Region, Seed, Shape};
/// # let ring = vec![Point::new(0.0, 0.0), Point::new(10.0, 0.0), Point::new(0.0, 10.0)];
/// # let (outline, _) = Outline::repair(&Shape::Paths(vec![ring], Fill::NonZero), 0, &mut Budget::unlimited())?;
/// # let pond = Region::new(outline, &mut Budget::unlimited())?;
/// let (sampler, seed) = (pond.sampler(Precision::F64).unwrap(), Seed::from_text("ducks"));
/// let (mut all, mut last_two) = ([Point::default(); 5], [Point::default(); 2]);
/// sampler.fill(seed, 0, &mut all);
/// sampler.fill(seed, 3, &mut last_two);
/// assert_eq!(all[3..], last_two);
/// # Ok::<(), zonekeeper::geometry::OutlineError>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Sampler<'a> {
    region: &'a Region,
    /// Made from `region`. Its triangles are drawn from in place of the region's own.
    density: Option<&'a Density>,
    precision: Precision,
    /// Bounds how far rounding moves a point, relative to the size of its coordinates.
    rounding: f64,
    /// How many draws a point gets before `fallback` stands in for it.
    max_draws: usize,
    /// For a region so thin that hardly any number of this precision lies inside.
    fallback: Point,
}

impl Region {
    /// A sampler, or `None` if the region is too small, this far from the origin, to hold floats.
    pub fn sampler(&self, precision: Precision) -> Option<Sampler<'_>> {
        if self.outline().is_empty() {
            return None;
        }
        let sampler = Sampler::unprobed(self, None, precision);
        if precision == Precision::F64 { Some(sampler) } else { sampler.probed() }
    }

    /// As [`Self::sampler`], but by `density`, which was made from this region, if there is one.
    pub(crate) fn sampler_by<'a>(&'a self, density: Option<&'a Density>, precision: Precision) -> Option<Sampler<'a>> {
        match density {
            // A vertex may have a weight of zero, so even in doubles the fallback has to be looked for.
            Some(_) => Sampler::unprobed(self, density, precision).probed(),
            None => self.sampler(precision),
        }
    }
}

impl<'a> Sampler<'a> {
    /// A sampler whose fallback is a vertex.
    fn unprobed(region: &'a Region, density: Option<&'a Density>, precision: Precision) -> Self {
        let (rounding, max_draws) = match precision {
            Precision::F64 => (32.0 * f64::EPSILON, 32),
            Precision::F32 => (4.0 * f64::from(f32::EPSILON), PROBES),
        };
        Self { region, density, precision, rounding, max_draws, fallback: region.outline().vertices()[0] }
    }

    /// The same with a drawn point as its fallback, or `None` if too few draws succeed.
    fn probed(self) -> Option<Self> {
        let mut rng = Rng::fixed();
        let fallback = (0..PROBES).filter_map(|_| self.try_draw(&mut rng)).nth(PROBE_HITS - 1)?;
        Some(Self { fallback, ..self })
    }

    /// Fills `points` with those that `seed` gives, from number `first` on. A server gives the same points.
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

    /// Takes a chunk one stage at a time, so that the random numbers vectorise and the cache misses overlap.
    #[inline(always)]
    pub(in crate::geometry) fn fill_portably(&self, seed: Seed, first: u64, points: &mut [Point]) {
        let (mut bits, mut triangles, mut thinness) = ([0; CHUNK], [0; CHUNK], [0.0; CHUNK]);
        let (mut of_second, mut of_third, mut clearances) = ([0.0; CHUNK], [0.0; CHUNK], [0.0; CHUNK]);
        let (table, triangle_map) = (self.table(), self.triangle_map());
        for (start, points) in (0u64..).step_by(CHUNK).zip(points.chunks_mut(CHUNK)) {
            let stream = |index: usize| seed.stream(first.wrapping_add(start + index as u64));
            for index in 0..CHUNK {
                Draw {
                    bits: bits[index],
                    weights: [of_second[index], of_third[index]],
                    clearance: clearances[index],
                } = Draw::new(&mut stream(index));
            }
            for (triangle, &bits) in triangles.iter_mut().zip(&bits[..points.len()]) {
                *triangle = table.triangles.pick_by(bits);
            }
            for (index, point) in (0..CHUNK).zip(&mut *points) {
                let triangle = triangles[index];
                *point = triangle_map.point_in(triangle, [of_second[index], of_third[index]]);
                thinness[index] = triangle_map.thinness[triangle];
            }
            if self.precision == Precision::F32 {
                points.iter_mut().for_each(|point| *point = Precision::F32.round(*point));
            }
            let is_clear = |index: usize| self.is_clear(clearances[index], thinness[index]);
            // Counting vectorises, where stopping at the first would not.
            if (0..CHUNK).filter(|&index| is_clear(index)).count() < CHUNK {
                for (index, point) in points.iter_mut().enumerate().filter(|&(index, _)| !is_clear(index)) {
                    *point = self.draw(&mut stream(index));
                }
            }
        }
    }

    #[inline(never)]
    pub(crate) fn draw(&self, rng: &mut Rng) -> Point {
        (0..self.max_draws).find_map(|_| self.try_draw(rng)).unwrap_or(self.fallback)
    }

    /// `None` if rounding pushed the point out.
    #[inline]
    fn try_draw(&self, rng: &mut Rng) -> Option<Point> {
        let (Draw { bits, weights, clearance }, triangle_map) = (Draw::new(rng), self.triangle_map());
        let triangle = self.table().triangles.pick_by(bits);
        let point = self.precision.round(triangle_map.point_in(triangle, weights));
        (self.is_clear(clearance, triangle_map.thinness[triangle]) || self.admits(point)).then_some(point)
    }

    /// Whether a point is too far from its triangle's sides for rounding to matter.
    #[inline(always)]
    fn is_clear(&self, clearance: f64, thinness: f32) -> bool {
        clearance > self.rounding * f64::from(thinness)
    }

    fn admits(&self, point: Point) -> bool {
        let has_weight =
            |density: &Density| density.admits(point, self.precision, &mut Budget::unlimited()) == Ok(true);
        self.region.contains_as(point, self.precision) && self.density.is_none_or(has_weight)
    }

    #[inline(always)]
    fn table(&self) -> &SamplingTable {
        self.density.map_or(self.region.sampling_table(), |density| &density.table)
    }

    #[inline(always)]
    fn triangle_map(&self) -> TriangleMap<'_> {
        let (triangles, vertices) = match self.density {
            Some(density) => (&density.triangles[..], &density.vertices[..]),
            None => (self.region.triangles(), self.region.outline().vertices()),
        };
        // Slices of one length share a bounds check.
        TriangleMap { triangles, vertices, thinness: &self.table().thinness[..triangles.len()] }
    }
}

/// The triangles that are drawn from, in a form that a loop can keep in registers.
struct TriangleMap<'a> {
    triangles: &'a [[u32; 3]],
    vertices: &'a [Point],
    thinness: &'a [f32],
}

impl TriangleMap<'_> {
    #[inline(always)]
    fn point_in(&self, triangle: usize, [of_b, of_c]: [f64; 2]) -> Point {
        let [a, b, c] = self.triangles[triangle];
        let [a, b, c] = [self.vertices[a as usize], self.vertices[b as usize], self.vertices[c as usize]];
        a + (b - a) * of_b + (c - a) * of_c
    }
}

/// The random numbers of one point.
struct Draw {
    /// These pick the triangle.
    bits: u64,
    /// The barycentric coordinates of its second and third corners.
    weights: [f64; 2],
    /// The least of all three, which says how near the point is to a side.
    clearance: f64,
}

impl Draw {
    /// Two cuts of the unit interval leave three pieces, which are the barycentric coordinates.
    #[inline(always)]
    fn new(rng: &mut Rng) -> Self {
        let (bits, u, v) = (rng.next(), rng.unit(), rng.unit());
        let (low, high) = (lesser(u, v), if u < v { v } else { u });
        Self { bits, weights: [low, high - low], clearance: lesser(lesser(low, high - low), 1.0 - high) }
    }
}

/// Unlike `f64::min`, one instruction.
#[inline]
fn lesser(a: f64, b: f64) -> f64 {
    if a < b { a } else { b }
}
