//! What darts are thrown at: a shape that holds all of the free area.

use super::cover::Cover;
use crate::geometry::{Bounds, Point, Rng, Sampler};

/// Darts are drawn up to this many at a time, which lets their cache misses overlap.
const MOST_DARTS: usize = 32;

pub(super) enum Target<'a> {
    Region(Sampler<'a>, f64),
    Box(Bounds),
    Shared(&'a Cover),
    Own(Cover),
}

impl Target<'_> {
    pub fn area(&self) -> f64 {
        match self {
            Self::Region(_, area) => *area,
            Self::Box(bounds) => bounds.size().x * bounds.size().y,
            Self::Shared(cover) => cover.area(),
            Self::Own(cover) => cover.area(),
        }
    }

    #[inline]
    fn fill(&self, rng: &mut Rng, darts: &mut [Point]) {
        match self {
            Self::Region(sampler, _) => darts.fill_with(|| sampler.draw(rng)),
            Self::Box(bounds) => {
                darts.fill_with(|| bounds.min + Point::new(bounds.size().x * rng.unit(), bounds.size().y * rng.unit()));
            }
            Self::Shared(cover) => cover.fill(rng, darts),
            Self::Own(cover) => cover.fill(rng, darts),
        }
    }
}

/// Darts drawn ahead from one target. How many depends on those thrown so far, never on how many points are wanted.
#[derive(Default)]
pub(super) struct Quiver {
    darts: [Point; MOST_DARTS],
    are_free: [bool; MOST_DARTS],
    left: usize,
    batch: usize,
}

impl Quiver {
    /// A dart, and what `is_free` said of it when it was drawn.
    #[inline]
    pub fn next(&mut self, target: &Target, is_free: impl Fn(Point) -> bool, rng: &mut Rng) -> (Point, bool) {
        if self.left == 0 {
            self.batch = (2 * self.batch).clamp(1, MOST_DARTS);
            target.fill(rng, &mut self.darts[..self.batch]);
            for (slot, &dart) in self.are_free.iter_mut().zip(&self.darts[..self.batch]) {
                *slot = is_free(dart);
            }
            self.left = self.batch;
        }
        self.left -= 1;
        (self.darts[self.left], self.are_free[self.left])
    }
}
