//! The heights at which floors hold a point.

/// A height of the ground is interpolated, so one that is measured from it may be off by this share of its size.
const INTERPOLATION: f64 = 1e-9;

/// A closed range, whose ends may be infinite.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Headroom {
    pub min: f64,
    pub max: f64,
    /// Whether it is measured from the ground.
    pub is_relative: bool,
}

impl Headroom {
    pub const ANY: Self = Self { min: f64::NEG_INFINITY, max: f64::INFINITY, is_relative: false };

    /// What it is measured from, where the ground is at `ground`.
    #[inline]
    pub fn origin(self, ground: f64) -> f64 {
        if self.is_relative { ground } else { 0.0 }
    }

    /// The height in the range that is nearest to `height`.
    #[inline]
    pub fn clamp(self, height: f64, ground: f64) -> f64 {
        height.max(self.origin(ground) + self.min).min(self.origin(ground) + self.max)
    }

    /// How far `height` is above or below the range.
    #[inline]
    pub fn gap(self, height: f64, ground: f64) -> f64 {
        let gap = (height - self.clamp(height, ground)).abs();
        if self.is_relative && gap <= INTERPOLATION * ground.abs().max(1.0) { 0.0 } else { gap }
    }
}
