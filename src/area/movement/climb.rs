//! The height of a flyer or a swimmer, which changes evenly along its move.

use crate::zone::HeightRange;

/// The heights at the two ends of a move. The first is within the zone's range.
#[derive(Clone, Copy)]
pub struct Climb {
    pub from: f64,
    pub to: f64,
}

impl Climb {
    /// The height after `fraction` of the move, which is exact at both ends.
    pub fn at(self, fraction: f64) -> f64 {
        if fraction < 1.0 { self.from + (self.to - self.from) * fraction } else { self.to }
    }

    /// If it would leave `range`: after what fraction of the move, and whether the way back in is up (1) or down (-1).
    pub fn leaves(self, range: HeightRange) -> Option<(f64, f64)> {
        let limit = range.clamp(self.to);
        let fraction = || ((limit - self.from) / (self.to - self.from)).abs();
        (limit != self.to).then(|| (fraction(), (limit - self.to).signum()))
    }
}
