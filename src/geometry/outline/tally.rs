//! A count of flaws of one kind.

use crate::geometry::Point;

/// How often something was found, and the first place.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Tally {
    pub count: usize,
    pub first: Point,
}

impl Tally {
    pub fn add(&mut self, at: Point) {
        if self.count == 0 {
            self.first = at;
        }
        self.count += 1;
    }
}
