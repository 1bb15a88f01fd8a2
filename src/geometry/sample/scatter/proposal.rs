//! The proposal of the rejection sampler: a shape that holds all of the free area, and is easy to draw from.

use super::cover::Cover;
use crate::geometry::{Bounds, Point, Rng, Sampler};

/// Candidates are drawn up to this many at a time, which lets their cache misses overlap.
const MAX_BATCH: usize = 32;

pub(super) enum Proposal<'a> {
    /// The whole region, and its area.
    Region(Sampler<'a>, f64),
    /// The square around `near`.
    Box(Bounds),
    /// The cover that was built once for a margin.
    Margin(&'a Cover),
    /// A cover that belongs to this request.
    Tightened(Cover),
}

impl Proposal<'_> {
    pub fn area(&self) -> f64 {
        match self {
            Self::Region(_, area) => *area,
            Self::Box(bounds) => bounds.size().x * bounds.size().y,
            Self::Margin(cover) => cover.area(),
            Self::Tightened(cover) => cover.area(),
        }
    }

    #[inline]
    fn fill(&self, rng: &mut Rng, candidates: &mut [Point]) {
        match self {
            Self::Region(sampler, _) => candidates.fill_with(|| sampler.draw(rng)),
            Self::Box(bounds) => {
                candidates
                    .fill_with(|| bounds.min + Point::new(bounds.size().x * rng.unit(), bounds.size().y * rng.unit()));
            }
            Self::Margin(cover) => cover.fill(rng, candidates),
            Self::Tightened(cover) => cover.fill(rng, candidates),
        }
    }
}

/// Candidates drawn ahead from one proposal. The size of a batch depends only on how many came before it, and never on
/// how many points are wanted, so that a smaller count gives the first points of a larger one.
#[derive(Default)]
pub(super) struct CandidateBuffer {
    candidates: [Point; MAX_BATCH],
    are_free: [bool; MAX_BATCH],
    left: usize,
    batch: usize,
}

impl CandidateBuffer {
    /// A candidate, and what `is_free` said of it when it was drawn.
    #[inline]
    pub fn next(&mut self, proposal: &Proposal, is_free: impl Fn(Point) -> bool, rng: &mut Rng) -> (Point, bool) {
        if self.left == 0 {
            self.batch = (2 * self.batch).clamp(1, MAX_BATCH);
            proposal.fill(rng, &mut self.candidates[..self.batch]);
            for (slot, &candidate) in self.are_free.iter_mut().zip(&self.candidates[..self.batch]) {
                *slot = is_free(candidate);
            }
            self.left = self.batch;
        }
        self.left -= 1;
        (self.candidates[self.left], self.are_free[self.left])
    }
}
