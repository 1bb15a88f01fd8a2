//! The heights between which a zone holds a point.

use super::Place;
use crate::error::{Error, Result};
use crate::geometry::{Ground, Headroom, Point, Precision};

/// Both ends are inclusive, and either may be open.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct HeightRange {
    pub min: Option<f64>,
    pub max: Option<f64>,
}

impl HeightRange {
    /// An infinite end is an open one.
    pub fn between(min: f64, max: f64) -> Self {
        Self { min: min.is_finite().then_some(min), max: max.is_finite().then_some(max) }
    }

    /// The ends of `headroom`, whatever they are measured from.
    pub fn of(headroom: Headroom) -> Self {
        Self::between(headroom.min, headroom.max)
    }

    /// Holds every height at which `ground` holds a point.
    pub fn around(ground: &Ground) -> Self {
        let (Headroom { min, max, is_relative }, relief) = (ground.headroom, ground.relief());
        let ([lowest, highest], blur) = (relief.extent, relief.tolerances.blur);
        if is_relative { Self::between(lowest + min - blur, highest + max + blur) } else { Self::between(min, max) }
    }

    pub fn headroom(self, is_relative: bool) -> Headroom {
        Headroom { min: self.min.unwrap_or(f64::NEG_INFINITY), max: self.max.unwrap_or(f64::INFINITY), is_relative }
    }

    /// Whether neither end is set.
    pub fn is_unbounded(self) -> bool {
        self.min.is_none() && self.max.is_none()
    }

    /// Whether some height is in both ranges.
    pub fn meets(self, other: Self) -> bool {
        let is_below = |low: Self, high: Self| low.max.zip(high.min).is_some_and(|(max, min)| max < min);
        !is_below(self, other) && !is_below(other, self)
    }

    /// The least and the greatest height, as `height=uniform` needs them. `owner` is how an error names the zone.
    pub fn both_ends(self, owner: &str) -> Result<[f64; 2]> {
        let detail = || format!("height=uniform needs both height.min and height.max of {owner}");
        self.min.zip(self.max).map(Into::into).ok_or_else(|| Error::invalid("height", detail()))
    }

    /// A point that gives no height is never refused for it.
    #[inline]
    pub fn admits(self, height: Option<f64>) -> bool {
        height.is_none_or(|height| self.clamp(height) == height)
    }

    /// How far `height` is above or below the range.
    #[inline]
    pub fn gap(self, height: Option<f64>) -> f64 {
        height.map_or(0.0, |height| (height - self.clamp(height)).abs())
    }

    /// A height of `precision` next to `height`, that is in the range however a client reads it, if there is one.
    #[inline]
    pub fn round(self, height: f64, precision: Precision) -> Option<f64> {
        if precision == Precision::F64 {
            return Some(height);
        }
        let is_admitted = |&height: &f64| {
            self.is_unbounded()
                || precision.readings(Point::new(height, 0.0)).iter().all(|reading| self.admits(Some(reading.x)))
        };
        let near = height as f32;
        let (up, down) = (near.next_up(), near.next_down());
        [near, up, down, up.next_up(), down.next_down()].into_iter().map(f64::from).find(is_admitted)
    }

    /// `place` with its height, if it has one, rounded by [`Self::round`].
    #[inline]
    pub fn round_place(self, place: Place, precision: Precision) -> Option<Place> {
        let Some(height) = place.height else { return Some(place) };
        Some(Place { height: Some(self.round(height, precision)?), ..place })
    }

    /// The nearest height in the range.
    #[inline]
    pub fn clamp(self, height: f64) -> f64 {
        height.max(self.min.unwrap_or(height)).min(self.max.unwrap_or(f64::INFINITY))
    }
}
