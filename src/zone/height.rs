//! The heights between which a zone holds a point.

/// Both ends are inclusive, and either may be open.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct HeightRange {
    pub min: Option<f64>,
    pub max: Option<f64>,
}

impl HeightRange {
    /// Whether neither end is set.
    pub fn is_unbounded(self) -> bool {
        self.min.is_none() && self.max.is_none()
    }

    /// A point that gives no height is never refused for it.
    #[inline]
    pub fn admits(self, height: Option<f64>) -> bool {
        height.is_none_or(|height| self.clamp(height) == height)
    }

    /// The nearest height in the range.
    #[inline]
    pub fn clamp(self, height: f64) -> f64 {
        height.max(self.min.unwrap_or(height)).min(self.max.unwrap_or(f64::INFINITY))
    }
}
