//! Seeded randomness that is the same on every CPU and in every release.

use sha2::{Digest, Sha256};

use crate::geometry::Point;

/// SplitMix64's increment: 2^64 over the golden ratio.
const GAMMA: u64 = 0x9e37_79b9_7f4a_7c15;

/// The source of all the random choices in one reply.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Seed(u64);

impl Seed {
    /// For points that nobody will ask for again, and so need no text.
    #[inline]
    pub(crate) fn from_bits(bits: u64) -> Self {
        Self(bits)
    }

    /// The seed that the service uses for this text: the first eight bytes of its SHA-256, little-endian.
    pub fn from_text(text: &str) -> Self {
        let digest = Sha256::digest(text);
        Self(u64::from_le_bytes(std::array::from_fn(|index| digest[index])))
    }

    /// Each point or query has a stream of its own, so they can be worked out in any order, on any number of cores.
    #[inline]
    pub(crate) fn stream(self, index: u64) -> Rng {
        Rng(Rng(self.0.wrapping_add(index.wrapping_mul(GAMMA))).next())
    }
}

/// The SplitMix64 generator (Steele, Lea and Flood, "Fast Splittable Pseudorandom Number Generators", 2014).
#[derive(Clone, Debug)]
pub(crate) struct Rng(u64);

impl Rng {
    /// A stream for choices that must not depend on the seed.
    pub fn fixed() -> Self {
        Self(0)
    }

    #[inline]
    pub fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(GAMMA);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ mixed >> 31
    }

    /// Uniform from 0 up to, but not including, 1.
    #[inline]
    pub fn unit(&mut self) -> f64 {
        // Exactly the top 53 bits over 2^53. AVX2 cannot convert integers, so 52 go straight into a double.
        let bits = self.next();
        let last = f64::from_bits((bits >> 11 & 1).wrapping_neg() & (f64::EPSILON / 2.0).to_bits());
        (f64::from_bits(1f64.to_bits() | bits >> 12) - 1.0) + last
    }

    /// Uniform in a triangle.
    #[inline]
    pub fn point_in(&mut self, triangle: [Point; 3]) -> Point {
        point_in_triangle(triangle, [self.unit(), self.unit()])
    }

    /// Uniform among the whole numbers under `count`.
    #[cfg(test)]
    pub fn below(&mut self, count: usize) -> usize {
        ((u128::from(self.next()) * count as u128) >> 64) as usize
    }
}

/// Two cuts of the unit interval leave three pieces, which are the barycentric coordinates of a point.
#[inline]
pub(crate) fn point_in_triangle([a, b, c]: [Point; 3], [u, v]: [f64; 2]) -> Point {
    a + (b - a) * if u < v { u } else { v } + (c - a) * (u - v).abs()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_generator_gives_the_published_splitmix64_sequence() {
        let mut rng = Rng(1_234_567);
        assert_eq!([rng.next(), rng.next()], [6_457_827_717_110_365_317, 3_203_168_211_198_807_973]);
    }

    #[test]
    fn a_unit_is_the_top_53_bits_over_their_range() {
        let (mut units, mut bits) = (Rng(7), Rng(7));
        assert!((0..10_000).all(|_| units.unit() == (bits.next() >> 11) as f64 / (1u64 << 53) as f64));
    }

    #[test]
    fn a_seed_is_the_start_of_its_texts_sha256() {
        assert_eq!(Seed::from_text("abc"), Seed(0xba78_16bf_8f01_cfea_u64.swap_bytes()));
    }
}
