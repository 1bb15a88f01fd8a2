//! What to draw from an area.

use crate::area::{Avoid, MoveOptions, ball_in};
use crate::error::Result;
use crate::geometry::{Ball, Precision, Seed};
use crate::input::length;
use crate::limits::Limits;
use crate::position::Position;
use crate::zone::Plane;

/// What [`Area::sample_with`](crate::Area::sample_with) draws.
#[derive(Clone, Debug, PartialEq)]
pub struct SampleOptions {
    pub(crate) count: usize,
    pub(crate) seed: Seed,
    pub(crate) precision: Precision,
    pub(crate) near: Option<(Position, f64)>,
    pub(crate) avoid: Vec<Avoid>,
    pub(crate) reachable_from: Vec<Position>,
    /// How the mover from there gets about.
    pub(crate) walking: MoveOptions,
    pub(crate) min_distance: f64,
    pub(crate) has_uniform_height: bool,
}

impl SampleOptions {
    /// `count` points, with no constraint. The same `seed` gives the same points, and a smaller count the first of them.
    pub fn new(count: usize, seed: &str) -> Self {
        let (seed, precision) = (Seed::from_text(seed), Precision::F64);
        Self {
            count,
            seed,
            precision,
            near: None,
            avoid: Vec::new(),
            reachable_from: Vec::new(),
            walking: MoveOptions::default(),
            min_distance: 0.0,
            has_uniform_height: false,
        }
    }

    /// With [`Precision::F32`], every point is still inside after a game has cast it to `f32`.
    #[must_use]
    pub fn precision(self, precision: Precision) -> Self {
        Self { precision, ..self }
    }

    /// Keeps points within `radius` of `point`. On floors, that is a distance in space if `point` has a height.
    #[must_use]
    pub fn near(self, point: impl Into<Position>, radius: f64) -> Self {
        Self { near: Some((point.into(), radius)), ..self }
    }

    /// Also keeps points out of these.
    #[must_use]
    pub fn avoid(mut self, avoid: impl IntoIterator<Item = Avoid>) -> Self {
        self.avoid.extend(avoid);
        self
    }

    /// Keeps points on ground that a mover with the area's margin can walk to from one of `starts`, if there are any.
    ///
    /// A start may lie outside a territory: it then walks on those of the area's zone and its `within` zones that hold it.
    #[must_use]
    pub fn reachable_from(mut self, starts: impl IntoIterator<Item = impl Into<Position>>) -> Self {
        self.reachable_from.extend(starts.into_iter().map(Into::into));
        self
    }

    /// The mover of [`Self::reachable_from`] may take the world's links: those with any of these tags, or with none all.
    #[must_use]
    pub fn links(self, tags: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { walking: self.walking.link_tag(tags), ..self }
    }

    /// Keeps each point at least this far from the earlier ones: in the plane, or on floors in space.
    #[must_use]
    pub fn min_distance(self, min_distance: f64) -> Self {
        Self { min_distance, ..self }
    }

    /// Gives each point a random height, uniform over its zone's range of heights, which must have both ends.
    #[must_use]
    pub fn uniform_height(self) -> Self {
        Self { has_uniform_height: true, ..self }
    }

    /// Checks what can be checked without an area.
    pub(crate) fn check(&self, limits: &Limits) -> Result<()> {
        let is_spaced = length("min_distance", self.min_distance)? > 0.0;
        limits.points.check(self.count).map_err(|error| error.at("n"))?;
        if is_spaced {
            limits.spaced_points.check(self.count).map_err(|error| error.at("n"))?;
        }
        limits.avoid.check(self.avoid.len()).map_err(|error| error.at("avoid"))
    }

    /// Whether any point of the area may be refused.
    pub(super) fn is_constrained(&self) -> bool {
        self.near.is_some() || !self.avoid.is_empty() || self.min_distance != 0.0 || !self.reachable_from.is_empty()
    }

    pub(super) fn near_ball(&self, plane: Plane) -> Result<Option<Ball>> {
        self.near.map(|(center, radius)| ball_in(plane, "near", center, radius)).transpose()
    }
}
